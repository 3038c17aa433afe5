//! The credentials met so far, and the search for them wherever else they turn up.

use std::collections::HashMap;
use std::ops::Range;

use aho_corasick::AhoCorasick;
use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};

use super::fields::{Field, Syntax};
use super::stand_ins::Kind;
use super::unescape::{self, plus_as_space};
use super::{Form, Part};

/// A shorter value is too likely to be something else when it turns up again.
const MIN_FOLLOWED_BYTES: usize = 4;
/// A shorter value is followed only where it is all of a string.
const MIN_SEARCHED_BYTES: usize = 6;
/// The matcher holds only this much of a value. The rest is compared where that is found.
const MAX_SEARCHED_BYTES: usize = 256;

#[derive(Default)]
pub struct Known {
    kinds: HashMap<Vec<u8>, Kind>,
    needles: Vec<Needle>,
    matcher: Option<AhoCorasick>,
    /// What has been added since the matcher was built.
    new: Vec<Vec<u8>>,
}

struct Needle {
    bytes: Vec<u8>,
    kind: Kind,
    is_encoded: bool,
}

pub struct Found {
    pub range: Range<usize>,
    pub kind: Kind,
    /// It was found in base64 or hexadecimal.
    pub is_encoded: bool,
}

/// The values that one exchange has added.
pub struct Learnt(Option<AhoCorasick>);

impl Learnt {
    pub fn is_in(&self, part: &Part) -> bool {
        self.0.as_ref().is_some_and(|matcher| matcher.is_match(&part.searchable))
    }
}

impl Known {
    pub fn add(&mut self, value: &[u8], kind: Kind) {
        for form in unescape::layers(value) {
            self.add_form(&form.bytes, kind, MIN_SEARCHED_BYTES);
        }
    }

    /// The user's own secrets are searched for even if they are short.
    pub fn add_secret(&mut self, value: &[u8]) {
        self.add_form(value, Kind::Password, MIN_FOLLOWED_BYTES);
        self.add(value, Kind::Password);
    }

    fn add_form(&mut self, value: &[u8], kind: Kind, min_searched_bytes: usize) {
        let bytes = plus_as_space(value);
        if value.len() < MIN_FOLLOWED_BYTES || self.kinds.get(&bytes).is_some_and(|&known| known >= kind) {
            return;
        }
        self.kinds.insert(bytes.clone(), kind);
        self.new.push(bytes.clone());
        if value.len() >= min_searched_bytes {
            self.needles.push(Needle { bytes, kind, is_encoded: false });
        }
        if value.len() >= MIN_SEARCHED_BYTES {
            for bytes in encodings(value).iter().map(|encoded| plus_as_space(encoded.as_bytes())) {
                self.new.push(bytes.clone());
                self.needles.push(Needle { bytes, kind, is_encoded: true });
            }
        }
    }

    /// Makes what was added searchable. The result finds that, and the `others`.
    pub fn finish_learning(&mut self, mut others: Vec<Vec<u8>>) -> Learnt {
        if !self.new.is_empty() {
            self.matcher = matcher(self.needles.iter().map(|needle| &needle.bytes));
        }
        others.append(&mut self.new);
        Learnt(matcher(others.iter()))
    }

    pub fn find(&self, part: &Part) -> Vec<Found> {
        let mut found: Vec<_> = part.fields().iter().filter_map(|field| self.find_as_whole(field)).collect();
        let Some(matcher) = self.matcher.as_ref().filter(|matcher| matcher.is_match(&part.searchable)) else {
            return found;
        };
        for view in unescape::layers(part.bytes()) {
            let text = plus_as_space(&view.bytes);
            for hit in matcher.find_overlapping_iter(&text) {
                let Needle { bytes, kind, is_encoded } = &self.needles[hit.pattern()];
                let range = hit.start()..hit.start() + bytes.len();
                let is_apart = *is_encoded || part.form != Form::Text || stands_apart(&text, &range);
                if text[hit.start()..].starts_with(bytes) && is_apart {
                    found.push(Found { range: view.source(range), kind: *kind, is_encoded: *is_encoded });
                }
            }
        }
        found
    }

    fn find_as_whole(&self, field: &Field) -> Option<Found> {
        let kind = *self.kinds.get(&plus_as_space(&field.value))?;
        let is_string = !matches!(field.syntax, Syntax::Number | Syntax::Loose);
        is_string.then(|| Found { range: field.range.clone(), kind, is_encoded: false })
    }
}

fn matcher<'a>(needles: impl ExactSizeIterator<Item = &'a Vec<u8>>) -> Option<AhoCorasick> {
    let is_empty = needles.len() == 0;
    let beginnings = needles.map(|needle| &needle[..needle.len().min(MAX_SEARCHED_BYTES)]);
    let mut builder = AhoCorasick::builder();
    // It is built again for each new credential, so building matters more than searching.
    builder.kind(Some(aho_corasick::AhoCorasickKind::NoncontiguousNFA));
    (!is_empty).then(|| builder.build(beginnings).expect("a recording has far fewer than 2^31 bytes of credentials"))
}

/// False for a word or a number that is only a part of a longer one, and for a word that is a field's name.
fn stands_apart(text: &[u8], range: &Range<usize>) -> bool {
    let value = &text[range.clone()];
    let is_word = value.iter().all(u8::is_ascii_alphabetic);
    let is_plain = is_word || value.iter().all(u8::is_ascii_digit);
    if value.len() >= if is_plain { 16 } else { 8 } {
        return true;
    }
    let (before, after) = (text[..range.start].last(), &text[range.end..]);
    let is_joined = |byte: &u8| byte.is_ascii_alphanumeric() || (is_word && *byte == b'_');
    let is_name = is_word && (after.starts_with(b"\":") || after.starts_with(b"="));
    let is_fraction =
        !is_word && before == Some(&b'.') && text[..range.start - 1].last().is_some_and(u8::is_ascii_digit);
    !before.is_some_and(is_joined) && !after.first().is_some_and(is_joined) && !is_name && !is_fraction
}

/// The value in hexadecimal, and in base64 at each of the three offsets that it can have in longer data.
fn encodings(value: &[u8]) -> Vec<String> {
    let mut encodings = vec![hex::encode(value), hex::encode_upper(value)];
    for offset in 0..3 {
        let data = [&[0; 2][..offset], value].concat();
        // Only the characters that no neighbouring byte has a share in.
        let own = (offset * 8).div_ceil(6)..data.len() * 8 / 6;
        encodings.extend([STANDARD_NO_PAD, URL_SAFE_NO_PAD].map(|engine| engine.encode(&data)[own.clone()].to_owned()));
    }
    encodings.dedup();
    encodings
}
