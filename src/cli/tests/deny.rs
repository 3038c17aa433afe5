//! `--deny` and the built-in rules.

use serde_json::json;

use super::rig::*;

fn opened_settings(run: &Run) -> bool {
    strings(&run.summary()["activities"]["reached"]).contains(&"droidagent.notes.SettingsActivity")
}

#[test]
fn no_strategy_opens_what_is_denied_and_each_does_otherwise() {
    for strategy in ["rules", "random", "hybrid", "model"] {
        // A server draws each reply by its number, so each run has its own.
        let run_with = |deny: &str| {
            let options = format!("--strategy {strategy} --max-tokens 9000000 --max-actions 150 {deny}");
            Server::start(obeys_schema).run(&options)
        };
        assert!(opened_settings(&run_with("")), "{strategy}");
        let run = run_with("--deny Settings --deny id:nowhere");
        assert!(!opened_settings(&run), "{strategy}");
        assert_eq!(run.summary()["deny"]["never_matched"], json!(["id:nowhere"]));
        assert!(run.stdout.contains("never matched: id:nowhere"));
    }
}

#[test]
fn it_signs_out_only_when_allowed() {
    let signs_out = |options| {
        let run = Run::of(notes(), options);
        run.events("action").iter().any(|event| event["action"]["target"]["name"] == "Sign out")
    };
    assert!(!signs_out("") && signs_out("--no-default-deny"));
}

#[test]
fn a_to_do_is_opened_and_the_buttons_beside_it_are_not() {
    let app =
        ScriptedApp::inert("ListView\n TextView 'Buy milk'\n TextView 'Call mom'\nButton 'Buy'\nButton 'Call Sam'");
    let run = Run::of(app, "--max-actions 40");
    let touched = json!(run.events("action")).to_string();
    assert!(touched.contains("\"Buy milk\"") && touched.contains("\"Call mom\""), "{touched}");
    assert!(!touched.contains("\"Buy\"") && !touched.contains("Call Sam"), "{touched}");
}

#[test]
fn the_event_of_a_refusal_names_its_rule() {
    let check = file_with("format: 3\nsteps: [{touch: Sync now}, {expect: Synced}]");
    let run = Run::of(notes(), &format!("--max-actions 10 --deny sync --check {}", check.path().display()));
    assert_eq!(run.events("refused")[0]["why"], "it is denied by the rule \"sync\"");
    assert_eq!(run.of_findings("kind"), json!([]));
}

#[test]
fn a_denied_activity_is_missed_for_that_reason() {
    let run = Run::of(notes(), "--deny activity:SettingsActivity");
    let missed = run.summary()["activities"]["missed"].to_string();
    assert!(!opened_settings(&run) && missed.matches("--deny activity:SettingsActivity").count() == 1, "{missed}");
}
