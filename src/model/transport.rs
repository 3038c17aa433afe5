//! One chat completion over HTTP, tried again where that can help.

use std::time::{Duration, Instant};

use reqwest::blocking::Client as Http;
use serde_json::Value;

use super::{ModelError, ModelOptions};
use crate::interrupt::{Interrupt, WaitError};
use crate::text::one_line;

/// A local model can take minutes.
const REPLY_PATIENCE: Duration = Duration::from_secs(300);
const CONNECT_PATIENCE: Duration = Duration::from_secs(10);
const MAX_REPLY_BYTES: u64 = 8 << 20;
const BACKOFF_SECONDS: [u64; 3] = [1, 2, 6];
const MAX_RETRY_AFTER: Duration = Duration::from_secs(120);

pub struct Transport {
    http: Http,
    options: ModelOptions,
    interrupt: Interrupt,
    pub deadline: Option<Instant>,
}

pub enum Failure {
    /// The server does not accept the request as it is, and says why.
    Rejected(String),
    Fatal(ModelError),
}

struct Response {
    status: u16,
    retry_after: Option<Duration>,
    body: String,
}

impl Transport {
    pub fn new(options: ModelOptions, interrupt: Interrupt) -> Result<Self, ModelError> {
        let http = Http::builder().timeout(REPLY_PATIENCE).connect_timeout(CONNECT_PATIENCE).build();
        Ok(Self {
            http: http.map_err(|error| options.failure(&error.to_string()))?,
            options,
            interrupt,
            deadline: None,
        })
    }

    /// Returns a body that has at least one choice.
    pub fn complete(&self, request: &Value) -> Result<Value, Failure> {
        let mut backoff = BACKOFF_SECONDS.into_iter().map(Duration::from_secs);
        loop {
            let (why, stated_wait) = match self.send(request).map_err(Failure::Fatal)? {
                Ok(response) => {
                    let body: Value = serde_json::from_str(&response.body).unwrap_or_default();
                    if response.status == 200 && body["choices"][0].is_object() {
                        return Ok(body);
                    }
                    let said = body["error"]["message"].as_str().or(body["error"].as_str()).unwrap_or(&response.body);
                    let why = format!("it answered {} ({})", response.status, one_line(said, 300));
                    match response.status {
                        400 | 422 => return Err(Failure::Rejected(why)),
                        200 | 408 | 429 | 500.. if body["error"]["code"] != "insufficient_quota" => {
                            (why, response.retry_after)
                        }
                        _ => return Err(Failure::Fatal(self.options.failure(&why))),
                    }
                }
                Err(why) => (why, None),
            };
            let wait = backoff.next().ok_or_else(|| Failure::Fatal(self.options.failure(&why)))?;
            let wait = stated_wait.unwrap_or(wait).min(MAX_RETRY_AFTER).min(self.time_left());
            self.interrupt.sleep(wait).map_err(|_| Failure::Fatal(ModelError::Interrupted))?;
        }
    }

    /// Sends from another thread, so that Ctrl-C and the time limit do not wait for the server.
    fn send(&self, request: &Value) -> Result<Result<Response, String>, ModelError> {
        let mut post =
            self.http.post(format!("{}/chat/completions", self.options.base_url.trim_end_matches('/'))).json(request);
        if let Some(key) = &self.options.api_key {
            post = post.bearer_auth(key);
        }
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::spawn(move || sender.send(post.send().map_err(describe).and_then(read)));
        match self.interrupt.receive(&receiver, Instant::now() + self.time_left().min(REPLY_PATIENCE)) {
            Ok(response) => Ok(response),
            Err(WaitError::Interrupted) => Err(ModelError::Interrupted),
            Err(_) if self.time_left().is_zero() => Err(ModelError::OutOfTime),
            Err(_) => Err(self.options.failure(&format!("it gave no answer in {} s", REPLY_PATIENCE.as_secs()))),
        }
    }

    fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
    }
}

fn read(response: reqwest::blocking::Response) -> Result<Response, String> {
    use std::io::Read;
    let seconds = response.headers().get("retry-after").and_then(|value| value.to_str().ok()?.parse().ok());
    let (status, mut body) = (response.status().as_u16(), Vec::new());
    response.take(MAX_REPLY_BYTES).read_to_end(&mut body).map_err(|error| error.to_string())?;
    let retry_after = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    Ok(Response { status, retry_after, body: String::from_utf8_lossy(&body).into_owned() })
}

/// The innermost cause, such as "Connection refused", is the one that helps.
fn describe(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |cause| cause.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}
