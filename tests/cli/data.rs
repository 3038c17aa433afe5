//! Wrong data, on the JVM device. Each rule has a test of its own on a scripted device.

use crate::support::*;

const FAULTY: &str = "tests/apps/recipes.apk";
const FIXED_TWIN: &str = "tests/apps/recipes-fixed.apk";

#[test]
fn a_planted_fault_has_a_script_that_passes_on_the_fixed_build() {
    let run = Run::of(FAULTY, "--fail-on data --max-actions 50 --repro-time 5m");
    let found = &run.assert_exit(4).summary()["findings"][0];
    assert_eq!((found["rule"].as_str(), found["reproduced"].as_u64()), (Some("cancelled-edit"), Some(3)));
    let mut replay = droidagent();
    replay
        .arg("replay")
        .arg(run.path(found["script"].as_str().unwrap()))
        .args(["--device", "jvm", "--apk", FIXED_TWIN]);
    let output = finish(replay);
    assert_eq!(output.status.code(), Some(0), "{}", text(&output.stdout));
}
