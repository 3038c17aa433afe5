//! What fails a run, and what does not.

use serde_json::{Value, json};

use crate::crashes::MENDED;
use crate::support::*;

const RELEASE: &str = "tests/apps/notes-release.apk";
const MAPPING: &str = "tests/apps/notes-release.mapping";

fn fields(run: &Run, name: &str) -> Value {
    run.summary()["crashes"].as_array().unwrap().iter().map(|crash| crash[name].clone()).collect()
}

#[test]
fn a_baseline_grows_drops_nothing_and_knows_its_crashes_in_a_release_build() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ci/baseline.json");
    let baseline = format!("--baseline {}", path.display());
    assert!(Run::of(SAMPLE, &baseline).assert_exit(2).stderr.contains("--update-baseline makes it"));
    Run::of(SAMPLE, &format!("{baseline} --update-baseline {ONE_CRASH}")).assert_exit(1);

    let mut file: Value = serde_json::from_str(&std::fs::read_to_string(&path).unwrap()).unwrap();
    file["crashes"].as_array_mut().unwrap().push(json!({"id": "long-gone", "ticket": "42"}));
    std::fs::write(&path, format!("\u{feff}{file}")).unwrap();
    let debug = Run::of(SAMPLE, &format!("{baseline} --update-baseline"));
    assert_eq!(fields(debug.assert_exit(1), "status"), json!(["known", "new", "new"]));
    let grown: Value = serde_json::from_str(&std::fs::read_to_string(&path).unwrap()).unwrap();
    assert_eq!((grown["crashes"].as_array().unwrap().len(), &grown["crashes"][1]), (4, &file["crashes"][1]));

    let release = Run::of(RELEASE, &format!("{baseline} --mapping {MAPPING}"));
    assert_eq!(fields(release.assert_exit(0), "top_app_frame"), fields(&debug, "top_app_frame"));
    assert!(
        release.stdout.contains("Notes had no new crash") && release.read("junit.xml").matches("<skipped").count() == 3
    );
    assert!(!release.read("logcat.txt").contains("ListActivity.sync"), "the build is not obfuscated");

    std::fs::write(&path, "not JSON").unwrap();
    Run::of(SAMPLE, &format!("{baseline} --update-baseline")).assert_exit(2);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "not JSON");
    assert!(Run::of(RELEASE, "--mapping Cargo.toml").assert_exit(2).stderr.contains("not a mapping file"));
}

#[test]
fn a_crash_that_the_base_build_has_too_does_not_fail_the_run() {
    let against = |base: &str| Run::of(SAMPLE, &format!("{ONE_CRASH} --proof-time 5m --base-apk {base}"));
    assert_eq!(
        fields(against(&format!("{RELEASE} --base-mapping {MAPPING}")).assert_exit(0), "status"),
        json!(["known"])
    );
    assert_eq!(fields(against(MENDED).assert_exit(1), "on_base"), json!([false]));
    assert!(against(CHECKS).assert_exit(2).stderr.contains("a build of the same app"));
}

#[test]
fn a_run_that_saw_too_little_fails_its_gates() {
    let gates = "--fail-under 100 --min-screens 9 --must-reach signed --must-reach AboutActivity";
    assert_eq!(Run::of(MENDED, gates).assert_exit(0).summary()["failed_gates"], json!([]));
    let short = Run::of(MENDED, &format!("{gates} --max-actions 1"));
    assert_eq!(short.assert_exit(4).summary()["failed_gates"].as_array().unwrap().len(), 4);
    assert!(short.stdout.contains("did not crash, but it reached 14.2% of the activities, under 100%"));
    Run::of(SAMPLE, &format!("{ONE_CRASH} --fail-under 100")).assert_exit(1);
}

#[test]
fn the_deadline_ends_exploring_in_time_for_the_reports_and_a_hang_too() {
    let run = Run::of(MENDED, "--strategy random --max-actions 9999999 --deadline 25s");
    assert!(
        ["the time limit was reached", "the --deadline passed"]
            .contains(&run.assert_exit(0).summary()["stopped_because"].as_str().unwrap())
    );

    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let hung = Run::of(SAMPLE, &format!("--base-url http://{}/v1 --deadline 2s", silent.local_addr().unwrap()));
    assert!(
        hung.assert_exit(3).stderr.contains("--deadline passed before the first action")
            && hung.path("report.html").exists()
    );
}
