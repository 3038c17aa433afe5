//! What a server's error means. Servers agree on neither its shape nor its words.

use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;
use serde_json::Value;

use super::error::Cause;
use crate::text::one_line;

const FILTERED: &[&str] = &["content_filter", "content management policy", "responsibleaipolicy", "invalid_prompt"];
const TOO_LONG: &[&str] =
    &["context_length", "context length", "context size", "context window", "exceed_context", "too long", "too large"];
const QUOTA_EXHAUSTED: &[&str] = &["insufficient_quota", "perday", "per day", "per-day", "daily"];
/// Gemini uses these words for a per-minute limit too, but then it also mentions how long to wait.
const BILLING: &[&str] = &["billing", "credit"];
/// For servers that answer an unknown model with another status than 404.
const MISSING_MODEL: &[&str] =
    &["model_not_found", "model not found", "unknown model", "invalid model", "valid model id", "decommissioned"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ApiErrorKind {
    /// The same request may work later, after the wait if the server named one.
    Transient(Option<Duration>),
    /// Some parameter is not accepted.
    Rejected,
    TooLong,
    Filtered,
    Permanent,
}

#[derive(Debug)]
pub struct ApiError {
    pub kind: ApiErrorKind,
    pub cause: Cause,
    pub why: String,
}

impl ApiError {
    pub fn read(status: u16, retry_after: Option<Duration>, text: &str) -> Self {
        let body: Value = serde_json::from_str(text).unwrap_or_default();
        let places = [&body["error"], &body[0]["error"], &body["choices"][0]["error"]];
        let error = places.into_iter().find(|error| !error.is_null()).unwrap_or(&body);
        let message = error["message"].as_str().or(error.as_str()).unwrap_or(text);
        let lower = text.to_lowercase();
        let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
        let wait = retry_after.or_else(|| stated_wait(&lower));
        let effective_status = if status == 200 { inner_status(error) } else { status };
        let cause = match effective_status {
            200 | 429 if mentions(QUOTA_EXHAUSTED) || (mentions(BILLING) && wait.is_none()) => Cause::SpentQuota,
            402 => Cause::SpentQuota,
            401 => Cause::RefusedKey,
            _ if mentions(MISSING_MODEL) => Cause::MissingModel,
            404 | 410 if mentions(&["model", "deployment"]) => Cause::MissingModel,
            404 => Cause::WrongPath,
            _ => Cause::Unknown,
        };
        let kind = match effective_status {
            _ if cause != Cause::Unknown => ApiErrorKind::Permanent,
            200 | 400 | 403 if mentions(FILTERED) => ApiErrorKind::Filtered,
            200 | 400 | 422 | 500 if mentions(TOO_LONG) => ApiErrorKind::TooLong,
            413 => ApiErrorKind::TooLong,
            400 | 422 => ApiErrorKind::Rejected,
            200 | 408 | 409 | 429 | 500.. => ApiErrorKind::Transient(wait),
            _ => ApiErrorKind::Permanent,
        };
        Self { kind, cause, why: format!("it answered {status} ({})", one_line(message, 300)) }
    }
}

/// A gateway passes on its provider's status inside a 200.
fn inner_status(error: &Value) -> u16 {
    let code = &error["code"];
    let number = code.as_u64().or_else(|| code.as_str()?.parse().ok());
    number.and_then(|number| u16::try_from(number).ok()).filter(|number| (400..600).contains(number)).unwrap_or(200)
}

fn stated_wait(lower_case_body: &str) -> Option<Duration> {
    static WAIT: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r#"(?:retrydelay"\s*:\s*"|retry in |retry after |again in )([\d.]+) ?(ms|s)"#).ok()
    });
    let found = WAIT.as_ref()?.captures(lower_case_body)?;
    let unit = if &found[2] == "ms" { 0.001 } else { 1.0 };
    Duration::try_from_secs_f64(found[1].parse::<f64>().ok()? * unit).ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_error_is_classified() {
        let after = |millis| ApiErrorKind::Transient(Some(Duration::from_millis(millis)));
        let cases = [
            (200, r#"{"error": {"code": 401, "message": "no key"}}"#, ApiErrorKind::Permanent),
            (200, r#"{"error": {"code": "400", "message": "no temperature"}}"#, ApiErrorKind::Rejected),
            (200, r#"{"choices": null}"#, ApiErrorKind::Transient(None)),
            (429, r#"[{"error": {"message": "check billing", "details": [{"retryDelay": "1.5s"}]}}]"#, after(1500)),
            (429, r#"{"error": {"message": "Please try again in 20ms."}}"#, after(20)),
            (
                429,
                r#"{"error": {"details": [{"quotaId": "RequestsPerDay", "retryDelay": "9s"}]}}"#,
                ApiErrorKind::Permanent,
            ),
            (429, r#"{"error": {"message": "check your plan and billing"}}"#, ApiErrorKind::Permanent),
            (400, r#"{"error": {"type": "exceed_context_size_error"}}"#, ApiErrorKind::TooLong),
            (400, r#"{"error": {"code": "content_filter"}}"#, ApiErrorKind::Filtered),
            (502, "<html>Bad gateway</html>", ApiErrorKind::Transient(None)),
        ];
        for (status, body, expected) in cases {
            assert_eq!(ApiError::read(status, None, body).kind, expected, "{body}");
        }
    }

    #[test]
    fn a_missing_model_is_told_from_a_wrong_path_and_a_rejected_parameter() {
        let cases = [
            (404, r#"{"error": {"message": "model 'x' not found, try pulling it first"}}"#, Cause::MissingModel),
            (404, r#"{"error": {"code": "DeploymentNotFound"}}"#, Cause::MissingModel),
            (403, r#"{"error": {"message": "no access", "code": "model_not_found"}}"#, Cause::MissingModel),
            (400, r#"{"error": {"message": "x is not a valid model ID"}}"#, Cause::MissingModel),
            (404, "404 page not found", Cause::WrongPath),
            (400, r#"{"error": {"message": "this model does not support 'minimal'"}}"#, Cause::Unknown),
        ];
        for (status, body, expected) in cases {
            assert_eq!(ApiError::read(status, None, body).cause, expected, "{body}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn any_body_gives_one_printable_line(status: u16, body in "(retry in [0-9.]{0,400}s)?\\PC*[\n\u{1b}]?") {
            prop_assert!(!ApiError::read(status, None, &body).why.contains(char::is_control));
        }
    }
}
