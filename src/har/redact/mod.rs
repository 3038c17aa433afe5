//! Replaces the credentials in a recording with stand-ins, and leaves every other byte as it is.
//!
//! A credential is known by its name ([`names`]), by its shape ([`shapes`]), or because it was one somewhere else in
//! the recording ([`known`]).

mod fields;
mod headers;
mod known;
mod names;
mod nested;
mod part;
mod shapes;
mod stand_ins;
mod unescape;

use std::collections::HashSet;
use std::ops::Range;

use self::known::{Known, Learnt};
pub use self::names::is_credential_name;
use self::names::{Verdict, judge};
pub use self::part::{Form, Part, Side};
use self::stand_ins::{Kind, Marks, StandIns};
use crate::persona::Secrets;

/// For base64 within base64.
const MAX_DEPTH: usize = 3;

pub struct Redactor {
    secrets: Secrets,
    known: Known,
    /// Values that look like keys, and that a response gave as an id, a hash or a cursor.
    identifiers: HashSet<Vec<u8>>,
    /// The other values in responses that look like keys.
    keys: HashSet<Vec<u8>>,
    stand_ins: StandIns,
}

pub struct Redacted {
    pub bytes: Vec<u8>,
    pub stand_ins: Vec<String>,
}

impl Redactor {
    pub fn new(secrets: &Secrets) -> Self {
        let mut known = Known::default();
        secrets.values().for_each(|value| known.add_secret(value.as_bytes()));
        known.finish_learning(Vec::new());
        let (identifiers, keys) = Default::default();
        Self { secrets: secrets.clone(), known, identifiers, keys, stand_ins: StandIns::default() }
    }

    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    /// Notes the credentials in one exchange. The result finds the earlier parts that must be redacted again.
    pub fn learn<'a>(&mut self, parts: impl Iterator<Item = &'a Part>) -> Learnt {
        let mut former_keys = Vec::new();
        parts.for_each(|part| self.learn_from(part, 0, &mut former_keys));
        self.known.finish_learning(former_keys)
    }

    fn learn_from(&mut self, part: &Part, depth: usize, former_keys: &mut Vec<Vec<u8>>) {
        for field in part.fields() {
            match judge(field, part.side) {
                Verdict::Credential { kind, is_followed: true } => self.known.add(&field.value, kind),
                Verdict::Identifier => {
                    for key in shapes::keys(&field.value, false).into_iter().map(|range| &field.value[range]) {
                        former_keys.extend(self.keys.take(key));
                        self.identifiers.insert(key.to_vec());
                    }
                }
                Verdict::Credential { .. } | Verdict::Ordinary => {}
            }
        }
        if part.form == Form::Media {
            return;
        }
        let view = part.unescaped();
        for range in self.keys_in(part, &view.bytes) {
            match part.side {
                Side::Request => self.known.add(&view.bytes[range], Kind::Token),
                Side::Response => drop(self.keys.insert(view.bytes[range].to_vec())),
            }
        }
        for text in nested::texts(&view.bytes).filter(|_| depth < MAX_DEPTH) {
            self.learn_from(&Part::new(part.side, Form::Text, text.decoded), depth + 1, former_keys);
        }
    }

    pub fn redact(&self, part: &Part) -> Redacted {
        self.redact_at(part, 0)
    }

    fn redact_at(&self, part: &Part, depth: usize) -> Redacted {
        let view = part.unescaped();
        let mut marks = Marks::new(part.bytes().len());
        let (plain, mut encoded): (Vec<_>, Vec<_>) =
            self.known.find(part).into_iter().partition(|found| !found.is_encoded);
        plain.into_iter().for_each(|found| marks.set(found.range, found.kind));
        for field in part.fields() {
            if let Verdict::Credential { kind, .. } = judge(field, part.side) {
                marks.set(field.range.clone(), kind);
            }
        }
        let mut redacted = Redacted { bytes: part.bytes().to_vec(), stand_ins: Vec::new() };
        if part.form != Form::Media {
            self.keys_in(part, &view.bytes).into_iter().for_each(|key| marks.set(view.source(key), Kind::Token));
            shapes::public_parts(&view.bytes).into_iter().for_each(|range| marks.clear(view.source(range)));
            for text in nested::texts(&view.bytes).filter(|_| depth < MAX_DEPTH) {
                let source = view.source(text.range.clone());
                if marks.any(source.clone()) {
                    continue;
                }
                let inner = self.redact_at(&Part::new(part.side, Form::Text, text.decoded.clone()), depth + 1);
                if inner.bytes != text.decoded {
                    text.rewrite(&inner.bytes, &view, &mut redacted.bytes);
                    redacted.stand_ins.push(String::from_utf8_lossy(&redacted.bytes[source.clone()]).into_owned());
                    encoded.retain(|found| !source.contains(&found.range.start));
                }
            }
        }
        encoded.into_iter().for_each(|found| marks.set(found.range, Kind::Token));
        redacted.stand_ins.extend(self.stand_ins.write(&marks, &view, &mut redacted.bytes));
        redacted
    }

    /// What is a credential by its shape alone.
    fn keys_in(&self, part: &Part, unescaped: &[u8]) -> Vec<Range<usize>> {
        let mut keys = shapes::keys(unescaped, part.form == Form::Binary);
        keys.retain(|range| !self.identifiers.contains(&unescaped[range.clone()]));
        keys.extend(shapes::well_known(unescaped));
        keys
    }
}

/// Where a text has something that looks like a key.
pub fn key_ranges(text: &[u8]) -> Vec<Range<usize>> {
    [shapes::keys(text, false), shapes::well_known(text)].concat()
}

fn bytes_regex(pattern: &str) -> regex::bytes::Regex {
    regex::bytes::RegexBuilder::new(pattern).unicode(false).build().expect("the pattern is valid")
}
