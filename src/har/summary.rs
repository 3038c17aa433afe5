//! One line about a request of the app's, for a report.

use serde::Deserialize;

use super::redact::key_ranges;
use crate::persona::Secrets;
use crate::text::{one_line, without_password};

const MAX_TARGET_CHARACTERS: usize = 200;

#[derive(Debug, Clone, Deserialize)]
pub struct RequestSummary {
    /// None if the app could not connect, so that only the host is known.
    method: Option<String>,
    /// A URL or a host.
    target: String,
    /// 0 if no answer came.
    status: u16,
}

impl RequestSummary {
    /// Without the query, and without whatever else in the URL may be a credential.
    pub fn redacted(&self, secrets: &Secrets) -> String {
        let mut target = secrets.redacted(&without_password(&self.target));
        target.truncate(target.find(['?', '#', ';']).unwrap_or(target.len()));
        while let Some(key) = key_ranges(target.as_bytes()).pop() {
            target.replace_range(key, "…");
        }
        let target = one_line(&target, MAX_TARGET_CHARACTERS);
        match (&self.method, self.status) {
            (None, _) => format!("{target}: no network"),
            (Some(method), 0) => format!("{method} {target}: no answer"),
            (Some(method), status) => format!("{method} {target}: {status}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_shown_without_its_credentials() {
        let line = |method: Option<&str>, target: &str, status| {
            let request = RequestSummary { method: method.map(str::to_owned), target: target.to_owned(), status };
            request.redacted(&Secrets::default())
        };
        let url = "https://ann:hunter2@example.org/hooks/k3Jf9xQa7Lm2Zp8Rt5Vw1Yb4/notes?token=abc";
        assert_eq!(line(Some("GET"), url, 200), "GET https://example.org/hooks/…/notes: 200");
        assert_eq!(line(Some("POST"), "http://example.org/", 0), "POST http://example.org/: no answer");
        assert_eq!(line(None, "example.org", 0), "example.org: no network");
    }
}
