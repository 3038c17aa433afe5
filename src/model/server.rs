//! One request to the model server over HTTP, tried again where that can help.

use std::io::Read;
use std::time::{Duration, Instant};

use reqwest::blocking::Client as Http;
use serde_json::Value;

use super::api_error::{ApiError, ApiErrorKind};
use super::error::{Cause, ModelError};
use crate::interrupt::{Interrupt, WaitError};
use crate::text::without_password;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_REPLY_BYTES: u64 = 8 << 20;
const BACKOFF_SECONDS: [f64; 3] = [1.0, 2.0, 6.0];
/// A longer wait is treated as an exhausted quota.
const MAX_STATED_WAIT: Duration = Duration::from_secs(300);

#[derive(Clone)]
pub struct Server {
    pub base_url: String,
    pub api_key: Option<String>,
    /// For one reply.
    pub timeout: Duration,
}

#[derive(Clone)]
pub(super) struct Transport {
    http: Http,
    pub server: Server,
    pub interrupt: Interrupt,
    /// The run's deadline. There is none while the server is being probed.
    pub deadline: Option<Instant>,
}

pub(super) enum RequestError {
    /// The server will not take the request as it is.
    Rejected(ApiError),
    Fatal(ModelError),
}

struct Response {
    status: u16,
    retry_after: Option<Duration>,
    body: String,
}

impl Server {
    pub fn shown_url(&self) -> String {
        without_password(&self.base_url)
    }

    /// Some servers quote the key that they refuse.
    fn without_key(&self, text: &str) -> String {
        self.api_key.iter().filter(|key| key.len() > 4).fold(text.to_owned(), |text, key| text.replace(key, "…"))
    }

    pub(super) fn failure(&self, model: &str, error: &ApiError) -> ModelError {
        let cause = match error.cause {
            Cause::WrongPath if self.base_url.trim_end_matches('/').ends_with("/v1") => Cause::MissingModel,
            Cause::WrongPath if self.base_url.contains("/v1") => Cause::Unknown,
            cause => cause,
        };
        ModelError::Server { url: format!("{} (model {model})", self.shown_url()), why: error.why.clone(), cause }
    }
}

impl Transport {
    pub fn new(server: Server, interrupt: Interrupt) -> Result<Self, ModelError> {
        let http = Http::builder().timeout(server.timeout).connect_timeout(CONNECT_TIMEOUT).build();
        let http = http.map_err(|error| ModelError::Server {
            url: server.shown_url(),
            why: describe(error),
            cause: Cause::Unknown,
        })?;
        Ok(Self { http, server, interrupt, deadline: None })
    }

    /// Returns a body in which the array `field` holds at least one result.
    pub fn post(&self, path: &str, request: &Value, field: &str) -> Result<Value, RequestError> {
        let fatal = |error: &ApiError| {
            RequestError::Fatal(self.server.failure(request["model"].as_str().unwrap_or_default(), error))
        };
        let mut backoff = BACKOFF_SECONDS.into_iter();
        let url = format!("{}/{path}", self.server.shown_url().trim_end_matches('/'));
        let model = request["model"].as_str();
        loop {
            let started = Instant::now();
            let response = self.send(path, request).map_err(RequestError::Fatal)?;
            let millis = started.elapsed().as_millis();
            // Bodies are not logged, since a server may quote the prompt.
            match &response {
                Ok(response) => tracing::debug!(url, model, status = response.status, millis, "model request"),
                Err(error) => tracing::debug!(url, model, error = error.why, millis, "model request failed"),
            }
            let error = match response {
                Ok(Response { status, retry_after, body: text }) => {
                    let body: Value = serde_json::from_str(&text).unwrap_or_default();
                    if status == 200 && body[field][0].is_object() && body[field][0]["error"].is_null() {
                        return Ok(body);
                    }
                    ApiError::read(status, retry_after, &self.server.without_key(&text))
                }
                Err(error) => error,
            };
            let stated = match error.kind {
                ApiErrorKind::Transient(stated) if stated.is_none_or(|wait| wait <= MAX_STATED_WAIT) => stated,
                ApiErrorKind::Transient(_) | ApiErrorKind::Permanent => return Err(fatal(&error)),
                ApiErrorKind::Rejected | ApiErrorKind::TooLong | ApiErrorKind::Filtered => {
                    return Err(RequestError::Rejected(error));
                }
            };
            // The jitter keeps runs that share a key from coming back together.
            let seconds = backoff.next().ok_or_else(|| fatal(&error))? * (0.75 + fastrand::f64() / 2.0);
            let wait = stated.unwrap_or(Duration::from_secs_f64(seconds)).min(self.time_left());
            tracing::debug!(
                url,
                wait_millis = wait.as_millis(),
                retries_left = backoff.len(),
                "retrying model request"
            );
            self.interrupt.sleep(wait).map_err(|_| RequestError::Fatal(ModelError::Interrupted))?;
        }
    }

    /// Sends from another thread, so that Ctrl-C and the time limit do not wait for the server.
    fn send(&self, path: &str, request: &Value) -> Result<Result<Response, ApiError>, ModelError> {
        if self.time_left().is_zero() {
            return Err(ModelError::OutOfTime);
        }
        let mut post = self.http.post(format!("{}/{path}", self.server.base_url.trim_end_matches('/'))).json(request);
        if let Some(key) = &self.server.api_key {
            post = post.bearer_auth(key);
        }
        let (sender, receiver) = std::sync::mpsc::channel();
        let deadline = Instant::now() + self.time_left().min(self.server.timeout);
        std::thread::spawn(move || sender.send(post.send().map_err(describe).and_then(read)));
        match self.interrupt.receive(&receiver, deadline) {
            Ok(Ok(response)) if response.body.len() as u64 > MAX_REPLY_BYTES => {
                let why = format!("its reply is over {} MiB", MAX_REPLY_BYTES >> 20);
                Ok(Err(ApiError { kind: ApiErrorKind::Permanent, cause: Cause::Unknown, why }))
            }
            Ok(Ok(response)) => Ok(Ok(response)),
            Ok(Err(why)) if Instant::now() < deadline => {
                Ok(Err(ApiError { kind: ApiErrorKind::Transient(None), cause: Cause::Unreachable, why }))
            }
            Err(WaitError::Interrupted) => Err(ModelError::Interrupted),
            _ if self.time_left().is_zero() => Err(ModelError::OutOfTime),
            _ => Ok(Err(ApiError {
                kind: if self.deadline.is_some() {
                    ApiErrorKind::Transient(Some(Duration::ZERO))
                } else {
                    ApiErrorKind::Permanent
                },
                cause: Cause::Unreachable,
                why: format!(
                    "it gave no answer in {}, which --model-timeout can raise",
                    humantime::format_duration(self.server.timeout)
                ),
            })),
        }
    }

    fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
    }
}

fn read(response: reqwest::blocking::Response) -> Result<Response, String> {
    let seconds = response.headers().get("retry-after").and_then(|value| value.to_str().ok()?.parse().ok());
    let status = response.status().as_u16();
    let mut body = Vec::new();
    response.take(MAX_REPLY_BYTES + 1).read_to_end(&mut body).map_err(|error| error.to_string())?;
    let retry_after = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    Ok(Response { status, retry_after, body: String::from_utf8_lossy(&body).into_owned() })
}

/// The innermost cause, such as "Connection refused", is the one that helps.
fn describe(error: reqwest::Error) -> String {
    crate::text::root_cause(&error.without_url())
}
