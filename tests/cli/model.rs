//! The model's mind, against a loopback server that answers from each request's own schema.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::*;

pub struct Server {
    url: String,
    requests: Arc<Mutex<Vec<Value>>>,
}

impl Server {
    /// `answer` gets each request's number and body, and gives the status and body of the response.
    pub fn start(answer: impl Fn(usize, &Value) -> (u16, Value) + Send + 'static) -> Self {
        let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", server.server_addr());
        let requests = Arc::<Mutex<Vec<Value>>>::default();
        let seen = Arc::clone(&requests);
        std::thread::spawn(move || {
            for (number, mut request) in server.incoming_requests().enumerate() {
                assert_eq!(request.url(), "/v1/chat/completions");
                let body: Value = serde_json::from_reader(request.as_reader()).unwrap();
                let (status, response) = answer(number, &body);
                seen.lock().unwrap().push(body);
                let no_wait = tiny_http::Header::from_bytes("Retry-After", "0").unwrap();
                let _ = request.respond(
                    tiny_http::Response::from_string(response.to_string())
                        .with_status_code(status)
                        .with_header(no_wait),
                );
            }
        });
        Self { url, requests }
    }

    pub fn run(&self, options: &str) -> Run {
        Run::of(SAMPLE, &format!("--model tiny --base-url {} {options}", self.url))
    }

    fn all_requests(&self) -> String {
        json!(*self.requests.lock().unwrap()).to_string()
    }
}

fn says(content: &Value) -> (u16, Value) {
    (
        200,
        json!({"choices": [{"message": {"content": content.to_string()}}], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}),
    )
}

pub fn obeys_schema(number: usize, request: &Value) -> (u16, Value) {
    says(&instance(&request["response_format"]["json_schema"]["schema"], &mut fastrand::Rng::with_seed(number as u64)))
}

fn instance(schema: &Value, rng: &mut fastrand::Rng) -> Value {
    if let Some(options) = schema["anyOf"].as_array() {
        return instance(&options[rng.usize(..options.len())], rng);
    }
    match (schema["enum"].as_array(), schema["type"].as_str()) {
        (Some(options), _) => options[rng.usize(..options.len())].clone(),
        (_, Some("object")) => schema["properties"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, part)| (name.clone(), instance(part, rng)))
            .collect(),
        (_, Some("array")) => json!(["a lesson learned"]),
        (_, Some("boolean")) => rng.bool().into(),
        _ => "${password}".into(),
    }
}

#[test]
fn all_four_roles_play_a_model_run() {
    let server = Server::start(obeys_schema);
    let run = server.run("--strategy model --max-actions 50");
    let summary = run.summary();
    assert_eq!((&summary["actions"], &summary["model"]["unusable_replies"]), (&json!(50), &json!(0)));
    for role in ["planner", "observer", "actor", "reflector"] {
        assert!(summary["model"]["by_role"][role]["calls"].as_u64() > Some(0), "{role}");
    }
    let calls = summary["model"]["calls"].as_u64().unwrap();
    assert_eq!(summary["model"]["prompt_tokens"], calls * 100);
    assert_eq!(std::fs::read_dir(run.path("prompts")).unwrap().count() as u64, calls);
    assert!(
        summary["tasks"]
            .as_array()
            .unwrap()
            .iter()
            .all(|task| task["by"] == "model" && task["actions"].as_u64() <= Some(13))
    );
    assert!(!run.events("critique").is_empty());

    let sent = server.all_requests();
    assert!(sent.contains("Jade Marlow") && sent.contains("- a lesson learned") && sent.contains("[e1] "));
    assert!(!sent.contains("Tea-and-maps-42"));
}

#[test]
fn with_a_model_the_default_is_hybrid_and_it_survives_the_servers_death() {
    let server =
        Server::start(|number, request| if number < 12 { obeys_schema(number, request) } else { (503, json!({})) });
    let run = server.run("");
    let summary = run.assert_exit(1).summary();
    assert_eq!((&summary["strategy"], strings(&summary["activities"]["reached"]).len()), (&json!("hybrid"), 7));
    assert!(summary["tasks"].as_array().unwrap().iter().any(|task| task["by"] == "model"));
    assert!(run.stdout.contains("went on by rules alone") && run.stderr.contains(&server.url));
}

#[test]
fn m1_m3_m4_m5_refusals_and_bad_replies_are_got_past() {
    let server = Server::start(|number, request| match number {
        _ if request["max_tokens"].is_number() => (400, json!({"error": {"message": "use max_completion_tokens"}})),
        _ if request["response_format"].is_object() => (400, json!({"error": {"message": "no response_format"}})),
        4 => (429, json!({})),
        5 => (200, json!({"error": {"message": "upstream hiccup"}})),
        6 => says(&json!({"task": "t", "end_condition": "c", "action": "touch", "ref": "e99"})),
        _ => says(&json!({"task": "t", "end_condition": "c", "action": "touch", "ref": "e1"})),
    });
    let summary = server.run("--strategy model --max-actions 1").assert_exit(0).summary();
    assert_eq!((&summary["actions"], &summary["model"]["unusable_replies"]), (&json!(1), &json!(1)));
    assert!(server.all_requests().contains("the screen has no e99"));
}

#[test]
fn e6_a_model_that_repeats_itself_is_warned_and_runs_out_of_tokens() {
    let reply = json!({"task": "t", "end_condition": "c", "action": "wait", "summary": "s", "done": false});
    let server = Server::start(move |_, _| says(&reply));
    let summary = server.run("--strategy model --max-tokens 1500").assert_exit(0).summary();
    assert_eq!(summary["stopped_because"], "the token limit was reached");
    assert_eq!(summary["tasks"][0], json!({"goal": "t", "outcome": "failed", "by": "model", "actions": 6}));
    assert!(server.all_requests().contains("was done three times and changed nothing"));
}

#[test]
fn m8_a_wrong_key_is_found_before_the_device_is_touched() {
    let server = Server::start(|_, _| (401, json!({"error": {"message": "bad key sk-12345"}})));
    let run = Run::with(SAMPLE, &format!("--base-url {}", server.url), |command| {
        _ = command.env("OPENAI_API_KEY", "sk-12345")
    });
    assert!(run.assert_exit(3).events("device_ready").is_empty());
    let said = run.stdout.clone() + &run.stderr + &run.read("events.jsonl");
    assert!(said.contains("it answered 401 (bad key") && !said.contains("sk-12345"), "{said}");
}
