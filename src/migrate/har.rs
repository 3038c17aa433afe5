//! Recordings from before a HAR file's log had a `_format`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
struct Archive {
    log: Origin,
}

#[derive(Deserialize)]
struct Origin {
    creator: Creator,
    #[serde(rename = "_format")]
    format: Option<u32>,
}

#[derive(Deserialize)]
struct Creator {
    name: String,
}

/// The recording in today's form. None for any other text.
///
/// A response's `text` was the bytes that the server sent, whatever their charset. Today it is transcoded, as HAR asks.
pub fn upgrade(text: &str) -> Option<Value> {
    let Archive { log } = serde_json::from_str(text).ok()?;
    if log.creator.name != "droidagent" || log.format.is_some() {
        return None;
    }
    let mut archive: Value = serde_json::from_str(text).ok()?;
    for entry in archive.pointer_mut("/log/entries")?.as_array_mut()? {
        if let Some(content) = entry.pointer_mut("/response/content").and_then(Value::as_object_mut)
            && let Some(text) = content.get("text").and_then(Value::as_str)
            && !content.contains_key("encoding")
        {
            content.insert("text".to_owned(), BASE64.encode(text).into());
            content.insert("encoding".to_owned(), "base64".into());
        }
    }
    Some(archive)
}
