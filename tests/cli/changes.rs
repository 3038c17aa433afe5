//! Comparing a build with its base.

use serde_json::json;

use crate::support::*;

#[test]
fn the_changed_methods_are_counted_and_those_that_never_ran_are_named() {
    let run = Run::of(
        FIXED,
        &format!("{ONE_CRASH} --repro-time 1m --base-apk {SAMPLE} --fail-under-changed 90 --crashes-only"),
    );
    let changed = &run.assert_exit(4).summary()["changed_methods"];
    assert_eq!(
        (&changed["covered"], &changed["counted"], &changed["resources"]),
        (&json!(1), &json!(3), &json!([])),
        "{changed}"
    );
    let missed = changed["missed"]
        .as_array()
        .unwrap()
        .iter()
        .find(|method| method["method"] == "droidagent.notes.NoteActivity.print");
    assert!(missed.is_some_and(|method| method["file"] == "NoteActivity.java" && method["line"].is_u64()), "{changed}");
    assert!(run.stdout.contains("ran 1 of the 3 methods that differ"), "{}", run.stdout);
    assert!(run.events("screen_differs").is_empty());
}

#[test]
fn findings_that_the_base_build_lacks_are_new_and_its_other_look_is_shown() {
    let options = "--max-actions 1 --repro-time 2m --fail-on accessibility --base-apk";
    let run = Run::of(FLAWS, &format!("{options} tests/apps/flaws-fixed.apk"));
    assert!(run.assert_exit(4).of_findings("on_base").as_array().unwrap().iter().all(|happened| happened == false));
    assert!(
        run.stdout.contains("1 screen looks different")
            && run.read("report.html").contains("The base build</figcaption>")
    );

    let unchanged = Run::of(FLAWS, &format!("{options} {FLAWS}"));
    assert_eq!(unchanged.assert_exit(0).summary()["changed_methods"]["counted"], 0);
}

#[test]
fn a_field_named_l_is_read_and_kotlins_module_suffixes_are_no_change() {
    let run = Run::of(
        "tests/apps/variants-release.apk",
        "--max-actions 1 --repro-time 1m --crashes-only --base-apk tests/apps/variants.apk",
    );
    let changed = &run.assert_exit(0).summary()["changed_methods"];
    let missed = changed["missed"].as_array().unwrap().iter();
    let mut names = Vec::from_iter(missed.map(|method| method["method"].as_str().unwrap().rsplit('.').next().unwrap()));
    names.sort();
    assert_eq!(names, ["changedCall", "changedField", "changedNumber$app_fossRelease"]);
    assert_eq!(changed["counted"], 3);
}
