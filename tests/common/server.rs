//! A loopback model server that answers from each request's own schema.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::strings;

const WORDS: &str = "open add change remove find show the a my note page list setting account title entry menu option \
    screen button garden plan weekend hike tea photo folder reminder colour theme date time name so that it appears \
    with from after before new saved first last empty full";

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Value>>>,
}

pub type Answer = (u16, Value);

impl Server {
    /// `answer` gets each chat request's number and body. An embedding has as many dimensions as its model's name
    /// has letters, and there are none from a model called `broken`, or after the first from `flaky`.
    pub fn start(answer: impl Fn(usize, &Value) -> Answer + Send + Sync + 'static) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        // A reply that is written in two parts would otherwise wait 40 ms for the first to be acknowledged.
        #[cfg(unix)]
        rustix::net::sockopt::set_tcp_nodelay(&listener, true).unwrap();
        let server = tiny_http::Server::from_listener(listener, None).unwrap();
        let url = format!("http://{}/v1", server.server_addr());
        let (requests, answer) = (Arc::<Mutex<Vec<Value>>>::default(), Arc::new(answer));
        let seen = Arc::clone(&requests);
        std::thread::spawn(move || {
            let mut chats = 0;
            for mut request in server.incoming_requests() {
                let body: Value = serde_json::from_reader(request.as_reader()).unwrap();
                seen.lock().unwrap().push(body.clone());
                let (answer, number) = (Arc::clone(&answer), chats);
                chats += usize::from(body["messages"].is_array());
                std::thread::spawn(move || {
                    let (status, response) = match request.url() {
                        "/v1/chat/completions" => answer(number, &body),
                        "/v1/embeddings" => embeddings(&body),
                        _ => (404, json!({"error": "no such page"})),
                    };
                    let no_wait = tiny_http::Header::from_bytes("Retry-After", "0").unwrap();
                    let response = tiny_http::Response::from_string(response.to_string()).with_status_code(status);
                    let _ = request.respond(response.with_header(no_wait));
                });
            }
        });
        Self { url, requests }
    }

    pub fn options(&self, more: &str) -> String {
        let embeddings =
            if more.contains("--embedding") { "" } else { "--embedding-model a-stand-in-with-room-for-many-words" };
        format!("--model tiny --base-url {} {embeddings} {more}", self.url)
    }

    pub fn requests(&self) -> Vec<Value> {
        self.requests.lock().unwrap().clone()
    }

    pub fn requests_to(&self, wanted: &str) -> Vec<Value> {
        self.requests().into_iter().filter(|request| role(request) == wanted).collect()
    }

    pub fn all_text(&self) -> String {
        json!(self.requests()).to_string()
    }
}

pub fn role(request: &Value) -> &str {
    request["response_format"]["json_schema"]["name"].as_str().unwrap_or_default()
}

pub fn user_text(request: &Value) -> &str {
    let content = &request["messages"][1]["content"];
    content.as_str().or(content[0]["text"].as_str()).unwrap()
}

/// With a token for every four bytes of the request.
pub fn says(request: &Value, content: &Value) -> Answer {
    let content = content.as_str().map_or(content.to_string(), str::to_owned);
    let texts = request["messages"].as_array().unwrap().iter().map(|message| &message["content"]);
    let bytes: usize = texts.map(|content| content.as_str().or(content[0]["text"].as_str()).unwrap().len()).sum();
    let usage = json!({"prompt_tokens": bytes / 4, "completion_tokens": content.len() / 4});
    (200, json!({"choices": [{"message": {"content": content}}], "usage": usage}))
}

pub fn obeys_schema(number: usize, request: &Value) -> Answer {
    says(request, &fitting(number, request))
}

/// A reply that fits the request's schema, wherever in the request that is.
pub fn fitting(number: usize, request: &Value) -> Value {
    let last = request["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap_or_default();
    let in_prompt = last.split_once("JSON schema: ").map(|(_, schema)| serde_json::from_str::<Value>(schema).unwrap());
    let schema = in_prompt.as_ref().unwrap_or(&request["response_format"]["json_schema"]["schema"]);
    instance("", schema, &mut fastrand::Rng::with_seed(number as u64))
}

fn instance(name: &str, schema: &Value, rng: &mut fastrand::Rng) -> Value {
    if let Some(options) = schema["anyOf"].as_array() {
        return instance(name, &options[rng.usize(..options.len())], rng);
    }
    match (schema["enum"].as_array(), schema["type"].as_str()) {
        (Some(options), _) => options[rng.usize(..options.len())].clone(),
        (_, Some("object")) => {
            let parts = schema["properties"].as_object().unwrap().iter();
            parts.map(|(name, part)| (name.clone(), instance(name, part, rng))).collect()
        }
        (_, Some("array")) => json!([instance(name, &schema["items"], rng), instance(name, &schema["items"], rng)]),
        (_, Some("boolean")) => rng.bool().into(),
        (_, Some("integer")) => 750.into(),
        _ if name == "text" => "${password}".into(),
        // As long as a capable model's sentences are.
        _ => {
            let words: Vec<_> = WORDS.split(' ').collect();
            let length = if schema["maxLength"].as_u64() < Some(100) { 8 } else { 20 };
            (0..length).map(|_| words[rng.usize(..words.len())]).collect::<Vec<_>>().join(" ").into()
        }
    }
}

fn embeddings(request: &Value) -> Answer {
    let model = request["model"].as_str().unwrap();
    let texts = strings(&request["input"]);
    if model == "broken" || (model == "flaky" && texts != ["OK"]) || texts.iter().any(|text| text.len() > 512) {
        return (500, json!({"error": {"message": "failed"}}));
    }
    let vector = |text: &&str| {
        let seed = text.bytes().fold(0_u64, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        let mut rng = fastrand::Rng::with_seed(seed);
        json!({"embedding": model.chars().map(|_| rng.f32() - 0.5).collect::<Vec<_>>()})
    };
    (200, json!({"data": texts.iter().map(vector).collect::<Vec<_>>()}))
}
