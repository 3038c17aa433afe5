//! Whose fault a crash is: this build's, the base build's or the device's.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use super::rig::*;
use crate::crash::GapKind;
use crate::testing::{AppState, PACKAGE};

const NO_LINK: &str = "java.lang.NullPointerException: Cannot invoke \"String.trim()\"";
const NO_ROWS: &str = "java.lang.IndexOutOfBoundsException: Index 0";

/// One method sets the buttons' listeners, in this order. Each that has an exception throws it.
fn listeners(buttons: &'static [(&str, Option<&str>)]) -> ScriptedApp {
    let sketch = Vec::from_iter(buttons.iter().map(|(name, _)| format!("Button '{name}'"))).join("\n");
    ScriptedApp::one_screen(&sketch, move |app, input| {
        for (number, (name, exception)) in buttons.iter().enumerate() {
            if let Some(exception) = exception.filter(|_| input == Input::Touch(name)) {
                let listener = format!("{PACKAGE}.Main.lambda$onCreate${number}(Main.java:{})", 10 + number);
                app.throw(exception, &[&listener, "android.view.View.performClick(View.java:1)"]);
            }
        }
    })
}

fn against(app: ScriptedApp, base: ScriptedApp, options: &str) -> Run {
    Run::of(ScriptedTarget { base: Some(base), ..app.into() }, &format!("--base-apk {FIXED} {options}"))
}

/// Each crash's status, by the button that its script ends with.
fn statuses(run: &Run) -> Value {
    let status_by_button = |crash: &Value| {
        let script = run.read(crash["script"].as_str().unwrap());
        (script.rsplit('"').nth(1).unwrap().to_owned(), crash["status"].clone())
    };
    run.summary()["crashes"].as_array().unwrap().iter().map(status_by_button).collect()
}

#[test]
fn two_listeners_of_one_method_are_two_bugs_even_if_they_throw_the_same() {
    let run = Run::of(listeners(&[("Copy", Some(NO_ROWS)), ("Export", Some(NO_ROWS))]), "--repro-time 5m");
    assert_eq!(statuses(run.assert_exit(1)), json!({"Copy": "new", "Export": "new"}));
    assert_eq!(run.of_crashes("reproduced"), json!([3, 3]));
    assert_ne!(run.of_crashes("id")[0], run.of_crashes("id")[1]);
}

#[test]
fn another_buttons_crash_on_the_base_build_does_not_make_a_crash_known() {
    let base = || listeners(&[("Copy", Some(NO_ROWS)), ("Rename", None)]);
    let added_first = listeners(&[("Export", Some(NO_ROWS)), ("Copy", Some(NO_ROWS)), ("Rename", None)]);
    let moved = listeners(&[("Copy", None), ("Rename", None), ("Export", Some(NO_ROWS))]);
    let broken = listeners(&[("Copy", Some(NO_ROWS)), ("Rename", Some(NO_ROWS))]);
    for (app, expected) in [
        (added_first, json!({"Export": "new", "Copy": "known"})),
        (moved, json!({"Export": "new"})),
        (broken, json!({"Copy": "known", "Rename": "new"})),
    ] {
        assert_eq!(statuses(against(app, base(), "--repro-time 5m").assert_exit(1)), expected);
    }
}

#[test]
fn a_button_that_differs_by_a_digit_is_another_button() {
    let app = listeners(&[("Page 1", Some(NO_ROWS)), ("Page 2", Some(NO_ROWS))]);
    let run = against(app, listeners(&[("Page 1", Some(NO_ROWS))]), "--repro-time 5m");
    assert_eq!(statuses(run.assert_exit(1)), json!({"Page 1": "known", "Page 2": "new"}));
}

#[test]
fn a_renamed_button_keeps_its_known_crash_unless_it_now_fails_otherwise() {
    let base = || listeners(&[("Copy", Some(NO_LINK))]);
    against(listeners(&[("Copy link", Some(NO_LINK))]), base(), "--repro-time 5m").assert_exit(0);
    let other_null = listeners(&[("Copy", Some("java.lang.NullPointerException: Cannot invoke \"String.length()\""))]);
    against(other_null, base(), "--repro-time 5m").assert_exit(1);
}

#[test]
fn a_baseline_knows_its_own_button_after_an_edit_and_no_other() {
    let baseline = file_with(r#"{"format": 1, "crashes": []}"#);
    let options = format!("--repro-time 5m --baseline {}", baseline.path().display());
    Run::of(listeners(&[("Copy", Some(NO_ROWS))]), &format!("{options} --update-baseline")).assert_exit(1);
    let edited = listeners(&[("Rename", None), ("Copy", Some(NO_ROWS)), ("Export", Some(NO_ROWS))]);
    assert_eq!(statuses(Run::of(edited, &options).assert_exit(1)), json!({"Copy": "known", "Export": "new"}));
    let in_its_place = listeners(&[("Export", Some(NO_ROWS)), ("Copy", None)]);
    assert_eq!(statuses(Run::of(in_its_place, &options).assert_exit(1)), json!({"Export": "new"}));
}

#[test]
fn merged_runs_keep_apart_two_bugs_that_each_found_under_one_id() {
    let app = || listeners(&[("Copy", Some(NO_ROWS)), ("Export", Some(NO_ROWS))]);
    let [first, second] = ["Copy", "Export"].map(|name| Run::of(app(), &format!("--repro-time 5m --deny {name}")));
    assert_eq!(first.of_crashes("id"), second.of_crashes("id"));
    let out = tempfile::tempdir().unwrap();
    let merged = out.path().join("merged");
    Run::without_device(&format!("report {} {} --out {}", first.folder(), second.folder(), merged.display()))
        .assert_exit(1);
    let summary: Value = serde_json::from_slice(&std::fs::read(merged.join("summary.json")).unwrap()).unwrap();
    let scripts = summary["crashes"].as_array().unwrap().iter().map(|crash| {
        assert_eq!(crash["reproduced"], 3);
        std::fs::read_to_string(merged.join(crash["script"].as_str().unwrap())).unwrap().contains("Copy")
    });
    assert_eq!(scripts.filter(|is_copy| *is_copy).count(), 1);
    assert_eq!(summary["crashes"].as_array().unwrap().len(), 2);
}

#[test]
fn what_there_was_no_time_to_try_on_the_base_build_is_not_compared() {
    static HAS_STALLED: AtomicBool = AtomicBool::new(false);
    let slow_base = notes().and(|_, _| {
        if !HAS_STALLED.swap(true, Ordering::Relaxed) {
            std::thread::sleep(std::time::Duration::from_millis(1100));
        }
    });
    let run = against(notes(), slow_base, &format!("{ONE_CRASH} --repro-time 1s"));
    assert_eq!(run.assert_exit(3).of_crashes("status"), json!(["not-compared"]));
    assert_eq!(run.headline(), "Notes could not be judged: 1 finding was not compared with the base build");
    assert!(run.stderr.contains("allow more with --deadline or --repro-time"), "{}", run.stderr);
    assert!(run.read("junit.xml").contains("<error message=\"not compared"));
}

#[test]
fn every_crash_is_tried_on_the_base_build_before_any_script_is_confirmed() {
    let run = against(notes(), fixed_notes(), "--repro-time 5m");
    let seqs = |name| {
        Vec::from_iter(
            run.events(name).into_iter().filter(|event| event["replays"] != 0).map(|event| event["seq"].as_u64()),
        )
    };
    assert_eq!(seqs("crash_tried_on_base").len(), 3);
    assert!(seqs("crash_tried_on_base").iter().max() < seqs("crash_replayed").iter().min());
    assert_eq!(run.assert_exit(1).of_crashes("reproduced"), json!([3, 3, 3]));
}

#[test]
fn an_intermittent_crash_gets_more_replays_on_the_base_build() {
    let status =
        |app, base| against(app, base, "--strategy random --max-actions 60 --repro-time 5m").of_crashes("status");
    let rare = || intermittent(|touch| touch % 10 == 9);
    assert_eq!(status(rare(), intermittent(|touch| touch == 25)), json!(["known"]));
    assert_eq!(status(rare(), intermittent(|_| false)), json!(["new"]));
    assert_eq!(status(intermittent(|touch| touch < 2), intermittent(|_| false)), json!(["not-compared"]));
}

#[test]
fn a_base_build_with_the_same_bytes_has_every_finding_and_is_not_started() {
    // The target has no base build to start.
    let run = Run::of(notes(), &format!("--base-apk {SAMPLE} --repro-time 5m --fail-on state-loss"));
    assert_eq!(run.assert_exit(0).of_crashes("status"), json!(["known", "known", "known"]));
}

fn crashes_at_launch() -> ScriptedApp {
    counter().and(|app, input| {
        if input == Input::Launch {
            app.crash("NumberFormatException", "onCreate");
        }
    })
}

#[test]
fn a_crash_at_launch_is_judged_as_any_other() {
    let run = Run::of(crashes_at_launch(), "--repro-time 5m");
    assert_eq!(run.assert_exit(1).headline(), "Notes crashed as it started: 1 crash found");
    assert_eq!(run.of_crashes("reproduced"), json!([3]));
    assert!(!run.stdout.contains("attach a phone"), "{}", run.stdout);
    against(crashes_at_launch(), counter(), "--repro-time 5m").assert_exit(1);
    let old = against(crashes_at_launch(), crashes_at_launch(), "--repro-time 5m");
    assert_eq!(old.assert_exit(3).of_crashes("status"), json!(["known"]));
}

/// Its button makes a request that fails, and then crashes if `crashes` says so.
fn with_request(crashes: fn(&AppState) -> bool) -> ScriptedApp {
    ScriptedApp::one_screen("Button 'Open'", move |app, input| {
        if input == Input::Touch("Open") {
            if app.changed_gap != Some(GapKind::Network) {
                app.meet_gap("network api.test", "there is no network to reach api.test");
            }
            if crashes(app) {
                app.crash("NullPointerException", "open");
            }
        }
    })
}

#[test]
fn a_gap_excuses_a_crash_only_if_the_steps_do_not_crash_without_it() {
    let needs_answer = Run::of(with_request(|app| app.changed_gap.is_none()), "--repro-time 5m");
    assert_eq!(
        needs_answer.assert_exit(0).of_crashes("status_because"),
        json!([
            "it follows a gap: there is no network to reach api.test, and the same steps did not crash when every request was answered"
        ])
    );
    assert_eq!(Run::of(with_request(|_| true), "--repro-time 5m").assert_exit(1).of_crashes("status"), json!(["new"]));
}

#[test]
fn a_gap_that_a_healthy_base_build_meets_too_excuses_nothing() {
    let app = || with_request(|app| app.changed_gap.is_none());
    let run = against(app(), with_request(|_| false), "--repro-time 5m");
    assert!(run.assert_exit(1).stdout.contains("The base build meets the same gap"), "{}", run.stdout);
    let makes_no_request = ScriptedApp::inert("Button 'Open'");
    assert_eq!(
        against(app(), makes_no_request, "--repro-time 5m").assert_exit(0).of_crashes("status"),
        json!(["needs-real-device"])
    );
    assert_eq!(
        against(app(), app(), "--repro-time 5m --fail-on suspected").assert_exit(0).of_crashes("status"),
        json!(["known"])
    );
}

#[test]
fn an_exit_that_a_control_announces_is_no_crash() {
    let app = ScriptedApp::one_screen("Button 'Restart now'\nButton 'Save'", |app, input| {
        if matches!(input, Input::Touch(_)) {
            app.exit(1);
        }
    });
    Run::of(app.clone(), "--deny Save").assert_exit(0);
    assert_eq!(Run::of(app, "--deny Restart").assert_exit(1).of_crashes("kind"), json!(["exit"]));
}
