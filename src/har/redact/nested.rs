//! Text within text, in base64.

use std::ops::Range;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use regex::bytes::Regex;

use super::bytes_regex;
use super::unescape::View;

static BASE64: LazyLock<Regex> = LazyLock::new(|| bytes_regex(r"[\w+/-]{6,}={0,2}"));

pub struct Nested {
    pub range: Range<usize>,
    pub decoded: Vec<u8>,
}

/// Each run of base64 that holds text.
pub fn texts(text: &[u8]) -> impl Iterator<Item = Nested> {
    BASE64.find_iter(text).filter_map(|run| Some(Nested { range: run.range(), decoded: decode(run.as_bytes())? }))
}

/// Whether this is base64 for JSON, XML or prose, and not for a single value.
pub fn is_document(run: &[u8]) -> bool {
    decode(run).is_some_and(|text| text.iter().any(|byte| b" \n{<".contains(byte)))
}

fn decode(run: &[u8]) -> Option<Vec<u8>> {
    let run = run.strip_suffix(b"==").or(run.strip_suffix(b"=")).unwrap_or(run);
    let text = String::from_utf8(STANDARD_NO_PAD.decode(run).or_else(|_| URL_SAFE_NO_PAD.decode(run)).ok()?).ok()?;
    text.chars().all(|c| !c.is_control() || c.is_ascii_whitespace()).then(|| text.into())
}

impl Nested {
    /// Puts a text of the same length in this one's place. `view` is the view of `source` in which it was found.
    pub fn rewrite(&self, text: &[u8], view: &View, source: &mut [u8]) {
        let is_standard = view.bytes[self.range.clone()].iter().any(|byte| b"+/=".contains(byte));
        let encoded = if is_standard { STANDARD_NO_PAD.encode(text) } else { URL_SAFE_NO_PAD.encode(text) };
        for (at, byte) in self.range.clone().zip(encoded.bytes()).filter(|&(at, byte)| view.bytes[at] != byte) {
            source[view.source(at..at + 1)].fill(byte);
        }
    }
}
