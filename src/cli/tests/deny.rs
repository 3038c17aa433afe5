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
fn a_denied_activity_is_missed_for_that_reason() {
    let run = Run::of(notes(), "--deny activity:SettingsActivity");
    let missed = run.summary()["activities"]["missed"].to_string();
    assert!(!opened_settings(&run) && missed.matches("--deny activity:SettingsActivity").count() == 1, "{missed}");
}
