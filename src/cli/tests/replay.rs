//! `droidagent replay`.

use super::rig::*;

fn replay(app: ScriptedApp, script: &str) -> Run {
    let file = file_with(script);
    Run::command(app, &format!("replay {} --device jvm --apk {SAMPLE}", file.path().display()))
}

#[test]
fn a_step_that_cannot_be_taken_is_exit_3_with_the_screen_that_was_there() {
    let run = replay(notes(), "steps: [{touch: {name: New note}}, {touch: {name: Print}}]");
    let said = &run.assert_exit(3).stdout;
    assert!(said.contains("could not replay: step 2 could not be taken"), "{said}");
    assert!(said.contains("EditorActivity showed:") && said.contains("button \"Save\"") && !said.contains("no crash"));
}

#[test]
fn a_loose_match_prints_what_it_touched() {
    let inbox = || ScriptedApp::inert("Button 'Delete 12 messages'");
    let loose = replay(inbox(), "steps: [{touch: {name: Delete 30 messages}}]");
    assert!(loose.assert_exit(0).stderr.contains(", found as button \"Delete 12 messages\""), "{}", loose.stderr);
    let exact = replay(inbox(), "steps: [{touch: {name: Delete 12 messages}}]");
    assert!(!exact.assert_exit(0).stderr.contains("found as"));
}

#[test]
fn a_faulty_script_is_refused_before_any_step() {
    let cases = [
        ("steps:\n- tuoch: {name: Save}", "tuoch"),
        ("app: com.other\nsteps: []", "the app is com.other"),
        ("steps:\n- set_text: {name: Key, text: '${API_KEY}'}", "--secret API_KEY"),
    ];
    for (script, expected) in cases {
        let run = replay(notes(), script);
        assert!(run.assert_exit(2).stderr.contains(expected) && !run.stderr.contains("Replaying"), "{}", run.stderr);
    }
}

#[test]
fn the_printed_command_has_the_options_that_it_needs_and_shows_the_crash_again() {
    set_variable("PIN", PASSWORD);
    let setup = file_with(super::login::SIGN_IN_SCRIPT);
    let needed = [
        format!("--apk {RELEASE}"),
        "--persona ingrid".to_owned(),
        "--secret PIN".to_owned(),
        format!("--setup {}", setup.path().display()),
        format!("--mapping {MAPPING}"),
        "--app-network".to_owned(),
    ];
    let run = Run::of(notes_behind_sign_in(), &format!("{} --deny Print --repro-time 5m", needed.join(" ")));
    let command = run.assert_exit(1).replay_command();
    assert!(needed.iter().all(|option| command.contains(option)) && command.contains("--device jvm"), "{command}");
    assert!(!command.contains("--deny") && !command.contains(PASSWORD), "{command}");

    let replayed = Run::command(notes_behind_sign_in(), command.strip_prefix("droidagent ").unwrap());
    let id = run.of_crashes("id")[0].as_str().unwrap().to_owned();
    assert!(replayed.assert_exit(1).stdout.contains(&format!("crash {id}")), "{}", replayed.stdout);
}

const NOTE_FLOW: &str = "appId: droidagent.notes\n---\n- launchApp\n- tapOn: New note\n";

#[test]
fn a_flow_fails_at_its_line_and_a_crash_matters_more_than_the_command_after_it() {
    let ends = [
        ("- assertVisible: Save\n- assertVisible: Print", 4, "step 4 failed: assertVisible: Print (line 6)"),
        ("- tapOn: Print", 3, "step 3 could not be taken: tapOn: Print (line 5)"),
        ("- back\n- tapOn: Sync now\n- tapOn: {text: Retry, optional: true}", 1, "crash "),
        ("- retry: {maxRetries: 1, commands: [back, assertNotVisible: New note]}", 0, "1 passed"),
    ];
    for (commands, exit, expected) in ends {
        let run = replay(notes(), &format!("{NOTE_FLOW}{commands}"));
        assert!(run.assert_exit(exit).stdout.contains(expected), "{}", run.stdout);
    }
    let refused = replay(notes(), &format!("{NOTE_FLOW}- runScript: a.js"));
    assert!(
        refused.assert_exit(2).stderr.contains("line 5: the command `runScript`")
            && !refused.stderr.contains("Replaying")
    );
}

#[test]
fn a_flow_is_a_setup_whose_steps_begin_the_script_of_a_crash() {
    let setup = file_with(NOTE_FLOW);
    let run = Run::of(notes(), &format!("--setup {}", setup.path().display()));
    assert!(
        run.assert_exit(1)
            .script()
            .contains("includes_setup: true\nsteps:\n  - touch: {role: button, name: \"New note\""),
        "{}",
        run.script()
    );
    Run::command(notes(), run.replay_command().strip_prefix("droidagent ").unwrap()).assert_exit(1);
}

#[test]
fn tags_choose_the_scripts_and_choosing_none_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    for (name, tags, step) in [("a", "[smoke]", "New note"), ("b", "[smoke, slow]", "Print"), ("c", "[]", "Print")] {
        std::fs::write(folder.path().join(format!("{name}.yaml")), format!("tags: {tags}\nsteps: [expect: {step}]"))
            .unwrap();
    }
    let play = |options| {
        Run::command(notes(), &format!("replay {} --device jvm --apk {SAMPLE} {options}", folder.path().display()))
    };
    assert!(play("--tag smoke").assert_exit(4).stdout.ends_with(" s: 1 passed, 1 failed\n"));
    assert!(play("--tag smoke --exclude-tag slow").assert_exit(0).stdout.contains("1 script in "));
    assert!(play("--tag smok").assert_exit(2).stderr.contains("slow, smoke"));
}
