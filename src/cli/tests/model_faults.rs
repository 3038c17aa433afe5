//! Servers that misbehave.

use std::sync::Mutex;
use std::time::Duration;

use serde_json::{Value, json};

use super::rig::*;

fn error(status: u16, message: &str, code: &str) -> Answer {
    (status, json!({"error": {"message": message, "code": code}}))
}

fn fault(kind: usize, number: usize, request: &Value) -> Answer {
    match kind {
        0 => error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", ""),
        1 => error(400, "'temperature' does not support 0.5 with this model", ""),
        2 => says(request, &json!(format!("{{hmm}}</think>{}", fitting(number, request)))),
        3 => (200, json!({"choices": [{"message": {"content": null}, "finish_reason": "length"}]})),
        4 => says(request, &json!({"step": {"action": "touch", "ref": "e99"}})),
        5 => error(200, "the provider hiccuped", "502"),
        6 => (200, json!({"choices": []})),
        7 => error(429, "Rate limit reached", "rate_limit_exceeded"),
        8 => error(400, "This model's maximum context length is 4096 tokens", "context_length_exceeded"),
        9 => error(400, "The response was filtered", "content_filter"),
        10 => error(400, "response_format of type json_schema is not supported", ""),
        _ => {
            std::thread::sleep(Duration::from_secs(5));
            obeys_schema(number, request)
        }
    }
}

#[test]
fn a_server_that_fails_every_fifth_request_does_not_end_a_run() {
    for (strategy, actions) in [("model", 40), ("hybrid", 150)] {
        let server = Server::start(|number, request| match (number % 5, number / 5) {
            (4, kind @ 0..12) => fault(kind, number, request),
            (4, round) => fault(2 + round % 8, number, request),
            _ => obeys_schema(number, request),
        });
        let goals: String = (1..=12).map(|number| format!("--goal {number} ")).collect();
        let run = server.run(&format!(
            "--strategy {strategy} --max-actions {actions} --temperature 0.5 --model-timeout 2s {goals}"
        ));
        let summary = run.summary();
        assert!(matches!(run.code, Some(0 | 1)) && summary["actions"] == actions, "{}", run.stderr);
        assert!(server.requests().iter().filter(|request| request["messages"].is_array()).count() > 60);
        let notices = summary["notices"].to_string();
        for expected in ["refuses --temperature", "content filter", "too long", "refuses a JSON schema"] {
            assert!(notices.contains(expected), "{notices}");
        }
        assert!(!notices.contains("rules alone") && server.all_text().contains("\"max_completion_tokens\":8192"));
    }
}

#[test]
fn a_plain_server_is_stepped_down_to_and_a_bad_ref_is_named() {
    let server = Server::start(|number, request| match number {
        _ if request["response_format"].is_object() => error(400, "no response_format", ""),
        3 => says(request, &json!({"task": "t", "end_condition": "c", "action": "touch", "ref": "e99"})),
        _ => obeys_schema(number, request),
    });
    let summary = server.run("--strategy model --max-actions 3").summary();
    assert_eq!((&summary["actions"], &summary["model"]["unusable_replies"]), (&json!(3), &json!(1)));
    assert!(server.all_text().contains("the screen has no e99"));
    assert_eq!(server.requests().iter().filter(|request| request["response_format"].is_object()).count(), 2);
}

#[test]
fn when_the_server_gives_out_hybrid_goes_on_by_rules_and_model_stops() {
    let server = Server::start(|number, request| match role(request) {
        "actor" => error(429, "You exceeded your current quota", "insufficient_quota"),
        _ => obeys_schema(number, request),
    });
    let run = server.run("");
    let summary = run.assert_exit(1).summary();
    assert_eq!((&summary["strategy"], strings(&summary["activities"]["reached"]).len()), (&json!("hybrid"), 7));
    assert!(run.stdout.contains("went on by rules alone") && run.stderr.contains(&server.url));
    assert_eq!(server.requests_to("actor").len(), 1, "a spent quota is not tried again");

    assert!(server.run("--strategy model").assert_exit(3).stderr.contains("exceeded your current quota"));
    let spent = server.run("--max-tokens 1 --max-actions 60");
    assert!(spent.summary()["notices"][0].as_str().unwrap().ends_with("the token limit was reached"));
}

#[test]
fn a_prompt_is_shrunk_when_refused_and_one_that_is_cut_is_reported() {
    let length = |request: &Value| request["messages"].to_string().len();
    let refused = Mutex::new(false);
    let server = Server::start(move |number, request| match role(request) {
        "planner" if !std::mem::replace(&mut refused.lock().unwrap(), true) => {
            error(400, "exceeds the context size", "")
        }
        _ => obeys_schema(number, request),
    });
    server.run("--strategy model --max-actions 1").assert_exit(0);
    let sent = server.requests_to("planner");
    assert!(length(&sent[1]) < length(&sent[0]));

    let cutting = Server::start(|number, request| {
        let (status, mut body) = obeys_schema(number, request);
        body["usage"]["prompt_tokens"] = body["usage"]["prompt_tokens"].as_u64().min(Some(100)).into();
        (status, body)
    });
    assert!(cutting.run("--strategy model").assert_exit(3).stderr.contains("read only part of a prompt"));
    assert!(cutting.run("--max-actions 20").summary()["notices"].to_string().contains("read only part of a prompt"));
}

#[test]
fn a_filtered_prompt_is_not_sent_again() {
    let server = Server::start(|number, request| match role(request) {
        "planner" => error(400, "filtered", "content_filter"),
        _ => obeys_schema(number, request),
    });
    let run = server.run("--strategy model");
    assert!(run.assert_exit(3).stdout.contains("content filter blocked a prompt to the planner"));
    let sent = server.requests_to("planner");
    assert!(sent.iter().enumerate().all(|(index, request)| !sent[..index].contains(request)));
}

#[test]
fn a_wrong_key_url_or_model_is_found_before_the_device_is_touched() {
    let server = Server::start(|number, request| match request["model"].as_str().unwrap() {
        "locked" => error(401, "bad key sk-12345", ""),
        "misspelt" => error(404, "no such model", ""),
        "slow" => fault(11, number, request),
        _ => obeys_schema(number, request),
    });
    let cases = [
        (server.options("--actor-model locked"), "it answered 401 (bad key"),
        (server.options("--reflector-model misspelt"), "(model misspelt)"),
        (server.options("--actor-model slow --model-timeout 1s"), "--model-timeout"),
        (server.options("").replace("/v1", ""), "ends in /v1"),
    ];
    set_variable("OPENAI_API_KEY", "sk-12345");
    for (options, expected) in cases {
        let run = Run::of(notes(), &options);
        assert!(run.assert_exit(3).events("device_ready").is_empty());
        let said = run.stdout.clone() + &run.stderr + &run.read("events.jsonl");
        assert!(said.contains(expected) && !said.contains("sk-12345"), "{said}");
    }
}

#[test]
fn failing_embeddings_are_a_warning_in_hybrid_and_the_end_of_an_experiment() {
    let server = Server::start(obeys_schema);
    for model in ["broken", "flaky"] {
        let hybrid = server.run(&format!("--embedding-model {model} --goal one --goal two --max-actions 40"));
        assert!(hybrid.stdout.contains("searched by keywords") && hybrid.summary()["actions"] == 40);
        let strict = server.run(&format!("--embedding-model {model} --strategy model --max-actions 40"));
        assert!(strict.summary()["stopped_because"].as_str().unwrap().contains("must not change its method"));
    }
    assert!(server.run("--embedding-model none --strategy model --max-actions 20").summary()["notices"] == json!([]));
}

#[test]
fn a_reply_past_the_limit_is_refused_and_not_asked_for_again() {
    let server = Server::start(|_, request| says(request, &json!("x".repeat(9 << 20))));
    let run = server.run("--strategy model --embedding-model none");
    assert!(run.assert_exit(3).stderr.contains("its reply is over 8 MiB"), "{}", run.stderr);
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_reasoning_model_passes_the_probe_gets_its_effort_and_is_cut_short_only_once() {
    let server = Server::start(|number, request| match request["max_tokens"].as_u64().unwrap() {
        ..100 => error(400, "Could not finish the message because max_tokens was reached", ""),
        100..5000 if number > 0 => {
            (200, json!({"choices": [{"message": {"content": null}, "finish_reason": "length"}]}))
        }
        _ => obeys_schema(number, request),
    });
    let summary = server.run("--strategy model --max-actions 5 --reasoning-effort low").summary();
    assert_eq!((&summary["actions"], &summary["model"]["unusable_replies"]), (&json!(5), &json!(1)));
    assert_eq!(server.requests_to("actor")[0]["reasoning_effort"], "low");
}

#[test]
fn a_rejected_effort_or_temperature_is_dropped_whether_or_not_the_error_names_it() {
    let cases = [
        ("reasoning_effort", "'reasoning_effort' does not support 'minimal' with this model", "--reasoning-effort"),
        ("reasoning_effort", "tiny does not support thinking", "--reasoning-effort"),
        ("temperature", "Only the default (1) value is supported", "--temperature"),
    ];
    for (parameter, message, flag) in cases {
        let server = Server::start(move |number, request| match request[parameter] {
            Value::Null => obeys_schema(number, request),
            _ => error(400, message, ""),
        });
        let summary = server.run(&format!("--strategy model --max-actions 2 {flag} 1")).assert_exit(0).summary();
        assert_eq!(
            summary["notices"],
            json!([format!("The server refuses {flag} for tiny, so its own default is used.")])
        );
    }
}

#[test]
fn a_server_that_ignores_the_schema_is_shown_it_in_the_prompt() {
    let server = Server::start(|number, request| {
        let is_shown = request["messages"].to_string().contains("JSON schema: ");
        if is_shown { obeys_schema(number, request) } else { says(request, &json!({"answer": "Sure"})) }
    });
    let summary = server.run("--strategy model --max-actions 5").summary();
    assert_eq!((&summary["actions"], &summary["model"]["unusable_replies"]), (&json!(5), &json!(1)));
}

#[test]
fn a_server_that_rejects_limits_in_a_schema_still_gets_the_rest_of_it() {
    let server = Server::start(|number, request| {
        if request["response_format"].to_string().contains("maxLength") {
            return error(400, "Invalid schema: 'maxLength' is not permitted", "");
        }
        obeys_schema(number, request)
    });
    assert_eq!(server.run("--strategy model --max-actions 5").summary()["notices"], json!([]));
    assert_eq!(server.requests_to("actor")[0]["response_format"]["type"], "json_schema");
}

#[test]
fn a_prompt_that_is_counted_at_just_a_small_contexts_size_was_cut() {
    let server = Server::start(|number, request| {
        let (status, mut body) = obeys_schema(number, request);
        body["usage"]["prompt_tokens"] = body["usage"]["prompt_tokens"].as_u64().min(Some(2048)).into();
        (status, body)
    });
    let persona = file_with(&format!("name: Kim\nabout: {}", "many words ".repeat(700)));
    let run = server.run(&format!("--strategy model --max-actions 1 --persona {}", persona.path().display()));
    assert!(run.assert_exit(3).stderr.contains("read only part of a prompt"));
}
