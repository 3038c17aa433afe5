//! HTTP Archive files: the answers for `--mock-network`, and what `--record-network` writes.

mod body;
mod entry;
mod load;
mod recording;
mod redact;
mod summary;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use self::load::load;
pub use self::recording::Recording;
pub use self::summary::RequestSummary;

/// For a file, and for its bodies once they are unpacked. The JVM device holds them all in the app's heap.
const MAX_FILE_BYTES: usize = 100 << 20;
/// The same as in the JVM device's `Recorder`.
const MAX_RECORDED_BODY_BYTES: usize = 16 << 20;

/// One request with its response, as the JVM device reads and writes it. The bodies are in base64.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Exchange {
    /// The device reports an exchange several times as it goes on, always with the same id.
    id: String,
    method: String,
    url: String,
    request_headers: Vec<Header>,
    request_body: String,
    /// What the recorded request has in place of credentials, where the app may send the real ones.
    #[serde(default)]
    stand_ins: Vec<String>,
    /// 0 until the server has answered.
    status: u16,
    headers: Vec<Header>,
    /// None if the response had a body that was not kept.
    body: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Header {
    name: String,
    value: String,
}

impl Header {
    fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

/// The value of the first header with this name, or an empty one.
fn header<'a>(headers: &'a [Header], name: &str) -> &'a str {
    headers.iter().find(|header| header.is(name)).map_or("", |header| header.value.trim())
}
