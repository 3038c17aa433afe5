//! Undoes escapes while keeping track of where each byte came from, so that the original can be changed in place.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::bytes_regex;

/// For JSON in a URL in JSON.
const MAX_LAYERS: usize = 3;

const PERCENT: &str = "%[[:xdigit:]]{2}";
const BACKSLASH: &str = r#"\\u[dD][89abAB][[:xdigit:]]{2}\\u[[:xdigit:]]{4}|\\u[[:xdigit:]]{4}|\\["'\\/bfnrt]"#;
const ENTITY: &str = "&(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#[xX][[:xdigit:]]{1,6});";

pub static IN_URL: LazyLock<Regex> = LazyLock::new(|| bytes_regex(PERCENT));
/// In a string of JSON or JavaScript, or in XML or HTML.
pub static IN_QUOTES: LazyLock<Regex> = LazyLock::new(|| bytes_regex(&format!("{BACKSLASH}|{ENTITY}")));
pub static ANY: LazyLock<Regex> = LazyLock::new(|| bytes_regex(&format!("{PERCENT}|{BACKSLASH}|{ENTITY}")));

/// Some source text without its escapes.
pub struct View {
    pub bytes: Vec<u8>,
    /// Where each byte is in the source. None if this is the source.
    spans: Option<Vec<Range<u32>>>,
}

impl View {
    pub fn of(source: &[u8]) -> Self {
        Self { bytes: source.to_vec(), spans: None }
    }

    /// Where these bytes, of which there is at least one, are in the source.
    pub fn source(&self, range: Range<usize>) -> Range<usize> {
        self.spans
            .as_ref()
            .map_or(range.clone(), |spans| spans[range.start].start as usize..spans[range.end - 1].end as usize)
    }

    /// With one level of these escapes undone. None if it has none.
    pub fn without(&self, escapes: &Regex) -> Option<Self> {
        let mut found = escapes.find_iter(&self.bytes).peekable();
        found.peek()?;
        let span = |range| {
            let source = self.source(range);
            source.start as u32..source.end as u32
        };
        let (mut bytes, mut spans, mut done) = (Vec::new(), Vec::new(), 0);
        for escape in found {
            bytes.extend(&self.bytes[done..escape.start()]);
            spans.extend((done..escape.start()).map(|at| span(at..at + 1)));
            bytes.extend(decode(&String::from_utf8_lossy(escape.as_bytes())));
            spans.resize(bytes.len(), span(escape.range()));
            done = escape.end();
        }
        bytes.extend(&self.bytes[done..]);
        spans.extend((done..self.bytes.len()).map(|at| span(at..at + 1)));
        Some(Self { bytes, spans: Some(spans) })
    }
}

/// The source, and then the source with one more level of escapes undone each time.
pub fn layers(source: &[u8]) -> Vec<View> {
    std::iter::successors(Some(View::of(source)), |view| view.without(&ANY)).take(1 + MAX_LAYERS).collect()
}

/// A form has a plus for a space. Two texts are compared with neither telling them apart.
pub fn plus_as_space(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for at in memchr::memchr_iter(b'+', &bytes).collect::<Vec<_>>() {
        bytes[at] = b' ';
    }
    bytes
}

/// What one escape stands for, which is never nothing.
fn decode(escape: &str) -> Vec<u8> {
    let text = match escape {
        _ if escape.starts_with('%') => return percent_encoding::percent_decode_str(escape).collect(),
        r"\'" => Some("'".to_owned()),
        _ if escape.starts_with('\\') => serde_json::from_str(&format!("\"{escape}\"")).ok(),
        _ => quick_xml::escape::unescape(escape).ok().map(String::from),
    };
    text.unwrap_or_else(|| char::REPLACEMENT_CHARACTER.into()).into()
}
