//! Assertions in scripts, and checks while exploring.

use serde_json::json;

use super::rig::*;

const SAVED_IS_LISTED: &str = "
when: New note
let: {title: text}
steps:
  - touch: New note
  - set_text: {name: Title, text: '${title}'}
  - touch: Save
  - expect: ${title}
";

/// It drops whatever is not a letter from a title.
fn mangling_notes() -> ScriptedApp {
    fixed_notes().and(|app, _| {
        if let Some(title) = app.data.get_mut("note") {
            title.retain(char::is_alphabetic);
        }
    })
}

fn folder_with(scripts: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, script) in scripts {
        std::fs::write(folder.path().join(name), script).unwrap();
    }
    folder
}

#[test]
fn a_failed_check_is_a_finding_that_is_shortened_replayed_and_fails_the_run() {
    let folder = folder_with(&[("saved.yaml", SAVED_IS_LISTED)]);
    let options = format!("--check {} --max-actions 80 --repro-time 5m --crashes-only", folder.path().display());
    let run = Run::of(mangling_notes(), &options);
    let finding = &run.assert_exit(4).summary()["findings"][0];
    assert_eq!(
        ["kind", "by", "steps", "reproduced"].map(|field| &finding[field]),
        [&json!("check"), &json!("rules"), &json!(5), &json!(3)]
    );
    assert_eq!(run.headline(), "Notes did not crash, but 1 check failed");
    let command = run.replay_command().strip_prefix("droidagent ").unwrap();
    assert!(Run::command(mangling_notes(), command).assert_exit(4).stdout.contains("step 5 failed"));
    Run::command(fixed_notes(), command).assert_exit(0);

    let sound = Run::of(fixed_notes(), &options);
    assert!(sound.assert_exit(0).summary()["checks"][0]["played"].as_u64() > Some(1));
}

#[test]
fn a_check_in_the_baseline_is_known_and_one_that_never_applied_is_named() {
    let folder = folder_with(&[("saved.yaml", SAVED_IS_LISTED), ("cart.yml", "when: Cart\nsteps: [expect: Total]")]);
    let baseline = file_with(r#"{"format": 1, "crashes": []}"#);
    let options = format!(
        "--check {} --max-actions 20 --crashes-only --baseline {}",
        folder.path().display(),
        baseline.path().display()
    );
    assert!(
        Run::of(mangling_notes(), &format!("{options} --update-baseline"))
            .assert_exit(4)
            .stdout
            .contains("and 1 other finding")
    );
    let run = Run::of(mangling_notes(), &options);
    assert_eq!(run.assert_exit(0).of_findings("status"), json!(["known"]));
    assert!(
        run.headline().contains("1 check was never played") && run.stdout.contains("the check cart was"),
        "{}",
        run.stdout
    );
}

#[test]
fn a_check_that_cannot_fail_is_refused() {
    let file = file_with("steps: [touch: New note]");
    assert!(
        Run::of(notes(), &format!("--check {}", file.path().display()))
            .assert_exit(2)
            .stderr
            .contains("no step can fail")
    );
}

#[test]
fn a_folder_of_scripts_gives_a_junit_case_for_each_and_a_picture_of_a_failure() {
    let folder =
        folder_with(&[("a.yaml", SAVED_IS_LISTED), ("b.yaml", "steps: [expect_not: No notes yet]"), ("notes.txt", "")]);
    let run = Run::command(
        fixed_notes(),
        &format!("replay {} --out {{out}} --device jvm --apk {SAMPLE}", folder.path().display()),
    );
    let junit = run.assert_exit(4).read("junit.xml");
    assert_eq!((junit.matches("<testcase").count(), junit.matches("<failure").count()), (2, 1), "{junit}");
    assert!(run.path("failure-2.jpg").exists() && run.read("report.html").contains("1 of 2 passed"));
}

#[test]
fn a_failed_script_shows_the_screen_of_each_step_that_it_took() {
    let script = file_with("steps: [touch: New note, expect: Nowhere, touch: Save]");
    let command = format!("replay {} --out {{out}} --device jvm --apk {SAMPLE}", script.path().display());
    let run = Run::command(fixed_notes(), &command);
    let page = run.assert_exit(4).read("report.html");
    assert!(run.path("failure-1-step-1.jpg").exists() && page.contains("The screen before step 1"), "{page}");
    assert!(page.contains("<b>2</b> <bdi>") && page.matches("(not reached)").count() == 1, "{page}");
}
