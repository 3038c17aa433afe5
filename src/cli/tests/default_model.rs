//! Runs in which the user named no model.

use serde_json::{Value, json};

use super::rig::*;

fn failing_server(status: u16, code: &'static str) -> Server {
    let server = Server::start(move |_, _| (status, json!({"error": {"message": "No.", "code": code}})));
    put_in_environment(&server);
    server
}

fn put_in_environment(server: &Server) {
    set_variable("OPENAI_API_KEY", "sk-12345");
    set_variable("OPENAI_BASE_URL", &server.url);
}

fn actions(run: &Run) -> Vec<Value> {
    run.events("action").iter().map(|event| event["action"].clone()).collect()
}

#[test]
fn with_only_a_key_any_failure_gives_a_rules_run_and_a_notice() {
    let by_rules = Run::of(notes(), "--max-actions 20");
    let failures = [
        (404, "model_not_found", "name a model that it has"),
        (401, "invalid_api_key", "a key that it accepts"),
        (429, "insufficient_quota", "billing"),
        (503, "", "it answered 503"),
    ];
    for (status, code, advice) in failures {
        let _server = failing_server(status, code);
        let run = Run::of(notes(), "--max-actions 20");
        let summary = run.summary();
        assert_eq!((run.code, actions(&run)), (by_rules.code, actions(&by_rules)), "{}", run.stderr);
        assert_eq!((&summary["strategy"], &summary["settings"]["model"]), (&json!("rules"), &Value::Null));
        let notices = strings(&summary["notices"]);
        assert!(notices.len() == 1 && notices[0].contains("rules alone") && notices[0].contains(advice), "{notices:?}");
        assert!(run.stdout.contains("rules alone") && !run.stderr.contains("will be sent"), "{}", run.stderr);
    }
}

#[test]
fn whatever_asks_for_a_model_fails_without_it() {
    let _server = failing_server(404, "model_not_found");
    let options =
        ["--model old", "--actor-model old", "--goal Look", "--vision", "--strategy model", "--fail-on functional"];
    for option in options {
        let run = Run::of(notes(), option);
        assert!(run.assert_exit(3).events("device_ready").is_empty());
        assert!(run.stderr.contains("name a model that it has") && !run.stderr.contains("ends in /v1"), "{option}");
    }
}

#[test]
fn a_chosen_server_may_lack_the_default_model_but_not_refuse_the_key() {
    for (status, strategy, code) in [(404, "rules", 0), (401, "hybrid", 3)] {
        let server = failing_server(status, "");
        for option in [format!("--base-url {}", server.url), "--strategy hybrid".to_owned()] {
            let run = Run::of(notes(), &format!("{option} --max-actions 1"));
            assert_eq!(run.assert_exit(code).summary()["strategy"], strategy, "{option}");
        }
        assert_eq!(server.requests().len(), 2, "each run probes once");
    }
}

#[test]
fn the_default_model_is_used_even_if_no_embedding_model_can_be_fetched() {
    let server = Server::start(obeys_schema);
    put_in_environment(&server);
    let cache = tempfile::tempdir().unwrap();
    let run = Run::of(notes(), &format!("--max-actions 80 --cache-dir {}", cache.path().display()));
    let summary = run.summary();
    assert_eq!((&summary["strategy"], &summary["actions"]), (&json!("hybrid"), &json!(80)));
    assert!(run.stdout.contains("searched by keywords") && !server.requests_to("planner").is_empty());
    assert!(server.requests().iter().all(|request| request["model"] == "gpt-6.1-terra"));
    assert_eq!(server.requests_to("").len(), 1, "it probes once");
}
