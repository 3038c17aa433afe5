//! Failures that are no plain exception, or that come with a gap, through a whole run.

use crate::support::*;

#[test]
fn a_freeze_an_exit_and_a_crash_beside_a_web_view_fail_the_run_with_steps() {
    let run = Run::of("tests/apps/faults.apk", "--max-actions 12 --repro-time 5m");
    let summary = run.assert_exit(1).summary();
    let crashes = summary["crashes"].as_array().unwrap();
    let mut kinds: Vec<_> = crashes.iter().map(|crash| crash["kind"].as_str().unwrap()).collect();
    kinds.sort();
    assert_eq!(kinds, ["anr", "exit", "java"], "{}", run.stdout);
    for crash in crashes {
        assert_eq!(crash["status"], "new", "{crash}");
        assert_eq!(crash["reproduced"], 3, "{crash}");
    }
}

#[test]
fn a_gap_excuses_only_the_crashes_that_need_it() {
    let run = Run::of("tests/apps/faults.apk", "--launcher AfterGaps --crashes-only --max-actions 15 --repro-time 5m");
    let summary = run.assert_exit(1).summary();
    for (method, change) in [
        ("pingAndShowTitle", None),
        ("showAnswer", Some("every request was answered")),
        ("showEvent", Some("the system's providers had rows")),
        ("showCamera", Some("a camera was listed")),
        ("showVersion", Some("native methods returned")),
    ] {
        let is_its = |crash: &&serde_json::Value| crash["top_app_frame"].as_str().unwrap().contains(method);
        let crash = summary["crashes"].as_array().unwrap().iter().find(is_its).expect(method);
        assert_eq!(crash["status"], if change.is_some() { "needs-real-device" } else { "new" }, "{crash}");
        assert!(change.is_none_or(|change| crash["status_because"].as_str().unwrap().ends_with(change)), "{crash}");
    }
}
