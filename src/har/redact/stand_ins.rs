//! Stand-ins: random text with a credential's length and shape, the same wherever that credential is.

use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use super::unescape::View;

/// A shorter stand-in is not listed, since it could not be told from the text around it.
const MIN_LISTED_BYTES: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Kind {
    /// Keeps its punctuation, by which an app may take it apart.
    Token,
    /// Loses its punctuation too, which is part of the secret.
    Password,
}

/// Which bytes of a text belong to a credential.
pub struct Marks(Vec<Option<Kind>>);

impl Marks {
    pub fn new(length: usize) -> Self {
        Self(vec![None; length])
    }

    pub fn set(&mut self, range: Range<usize>, kind: Kind) {
        self.0[range].iter_mut().filter(|mark| **mark < Some(kind)).for_each(|mark| *mark = Some(kind));
    }

    pub fn clear(&mut self, range: Range<usize>) {
        self.0[range].fill(None);
    }

    pub fn any(&self, range: Range<usize>) -> bool {
        self.0[range].iter().any(Option::is_some)
    }
}

/// Its key is random and never stored, so a guess at a credential cannot be checked against its stand-in.
#[derive(Default)]
pub struct StandIns(RandomState);

impl StandIns {
    /// Overwrites the marked bytes of `source`, of which `view` is the unescaped form. Returns the stand-ins.
    ///
    /// Each run of letters and digits is replaced by itself, and no escape changes those. So a credential gets the
    /// same stand-in however it is escaped, and as a part of a longer one.
    pub fn write(&self, marks: &Marks, view: &View, source: &mut [u8]) -> Vec<String> {
        if !marks.any(0..source.len()) {
            return Vec::new();
        }
        let is_replaced = |at: usize| match marks.0[view.source(at..at + 1).start] {
            Some(Kind::Password) => true,
            Some(Kind::Token) => view.bytes[at].is_ascii_alphanumeric() || !view.bytes[at].is_ascii(),
            None => false,
        };
        for run in runs(view.bytes.len(), is_replaced) {
            for (at, byte) in run.clone().zip(self.stand_in(&view.bytes[run])) {
                view.source(at..at + 1).filter(|&at| marks.0[at].is_some()).for_each(|at| source[at] = byte);
            }
        }
        let listed =
            runs(source.len(), |at| marks.0[at].is_some()).into_iter().filter(|run| run.len() >= MIN_LISTED_BYTES);
        listed.map(|run| String::from_utf8_lossy(&source[run]).into_owned()).collect()
    }

    fn stand_in(&self, run: &[u8]) -> Vec<u8> {
        let mut random = fastrand::Rng::with_seed(self.0.hash_one(run));
        let letters = if run.iter().all(u8::is_ascii_hexdigit) { 6 } else { 26 };
        let is_long_number = run.len() >= 10 && run.iter().all(u8::is_ascii_digit);
        let mut replace = |(at, byte): (usize, &u8)| match byte {
            // A number must still fit an int or a long, and JSON allows no leading zero.
            b'0'..=b'9' if at == 0 && is_long_number => b'1',
            b'0'..=b'9' => random.u8(if at == 0 { b'1' } else { b'0' }..=b'9'),
            b'A'..=b'Z' => b'A' + random.u8(..letters),
            _ => b'a' + random.u8(..letters),
        };
        loop {
            let stand_in: Vec<u8> = run.iter().enumerate().map(&mut replace).collect();
            if stand_in != run {
                return stand_in;
            }
        }
    }
}

/// The longest ranges below `length` whose every position passes the test.
fn runs(length: usize, test: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for at in (0..length).filter(|&at| test(at)) {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    runs
}
