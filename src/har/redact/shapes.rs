//! Judges a value by how it looks.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{bytes_regex, nested};

const MIN_KEY_CHARACTERS: usize = 20;
/// Shorter hexadecimal values are ids far more often than keys.
const MIN_HEX_KEY_CHARACTERS: usize = 32;
/// A longer run of base64 is a file.
const MAX_KEY_CHARACTERS: usize = 2048;

const JWT: &str = r"(?<claims>eyJ[\w-]{5,}\.[\w-]{2,})\.[\w-]+";

static CANDIDATE: LazyLock<Regex> =
    LazyLock::new(|| bytes_regex(r"(?<data>;base64,)?[\w+/-]{20,}(?<file>\.[A-Za-z0-9]{2,5}\b)?"));
static FILE_NAME: LazyLock<Regex> =
    LazyLock::new(|| bytes_regex(r"(?i)\.(png|jpe?g|gif|webp|avif|svg|ico|mp[34]|webm|ogg|pdf|css|js|woff2?|ttf)$"));
static WELL_KNOWN: LazyLock<Regex> = LazyLock::new(|| {
    let prefixed = r"\b(?:[sr]k_(?:live|test)_|sk-(?:proj|ant)-|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AIza|ya29\.|whsec_)[\w-]{10,}";
    let private_key = r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[^-]*";
    bytes_regex(&format!(
        r"{JWT}|{prefixed}|\bA[KS]IA[A-Z0-9]{{16}}|{private_key}|\bBearer (?<bearer>[\w.~+/-]*\d[\w.~+/-]{{5,}})"
    ))
});
static PUBLIC: LazyLock<Regex> = LazyLock::new(|| {
    let certificate = "-----BEGIN (?:CERTIFICATE|[A-Z ]*PUBLIC KEY)-----[^-]*";
    bytes_regex(&format!(r"{JWT}|{certificate}|-----(?:BEGIN|END) [A-Z ]+-----|\$\{{\w+\}}|\bBearer "))
});
static WORD: LazyLock<Regex> = LazyLock::new(|| bytes_regex("[A-Z]?[a-z]{3,}"));
static NOT_OPAQUE: LazyLock<Regex> =
    LazyLock::new(|| bytes_regex(r"\s|^\w+://|^\d{4}-\d\d-\d\d|^[^@]+@[\w-]+\.[\w.-]+$"));

/// Where the text has random-looking values. In binary data, a string's length may be the byte before it.
pub fn keys(text: &[u8], is_binary: bool) -> Vec<Range<usize>> {
    let mut keys = Vec::new();
    for found in CANDIDATE.captures_iter(text).filter(|found| found.name("data").is_none()) {
        let whole = found.get_match();
        let mut range = whole.start()..found.name("file").map_or(whole.end(), |extension| extension.start());
        let length = usize::from(text[range.start]);
        if is_binary && (length + 1..=length + 3).contains(&range.len()) {
            range = range.start + 1..range.start + 1 + length;
        }
        if range.len() > MAX_KEY_CHARACTERS || FILE_NAME.is_match(whole.as_bytes()) {
            continue;
        }
        // A slash is part of a key in base64, and between the segments of a path.
        let is_path = text[range.start] == b'/' || (range.start > 0 && b".:".contains(&text[range.start - 1]));
        if !is_path && is_key(&text[range.clone()]) {
            keys.push(range);
            continue;
        }
        let mut start = range.start;
        for segment in text[range].split(|&byte| byte == b'/') {
            keys.extend(is_key(segment).then_some(start..start + segment.len()));
            start += segment.len() + 1;
        }
    }
    keys
}

/// Where the text has credentials in a published format, whatever they are named.
pub fn well_known(text: &[u8]) -> Vec<Range<usize>> {
    WELL_KNOWN.captures_iter(text).map(|found| found.name("bearer").unwrap_or(found.get_match()).range()).collect()
}

/// What stays readable even within a credential: a signed JWT's claims, which apps read, PEM's labels and placeholders.
pub fn public_parts(text: &[u8]) -> Vec<Range<usize>> {
    PUBLIC.captures_iter(text).map(|found| found.name("claims").unwrap_or(found.get_match()).range()).collect()
}

/// Whether a value is no word, number, date, address or file name, and so could be a credential.
pub fn is_opaque(value: &[u8]) -> bool {
    let digits = |text: &[u8]| text.iter().filter(|byte| byte.is_ascii_digit()).count();
    let is_mixed = |text: &[u8]| digits(text) >= 2 && text.iter().any(u8::is_ascii_alphabetic);
    let looks_made_up = runs(value).any(is_mixed) || (value.len() >= 16 && is_mixed(value)) || is_key(value);
    value.len() >= 6 && looks_made_up && !NOT_OPAQUE.is_match(value) && !FILE_NAME.is_match(value)
}

fn is_key(value: &[u8]) -> bool {
    let characters: usize = runs(value).map(<[u8]>::len).sum();
    let longest_run = runs(value).map(<[u8]>::len).max().unwrap_or(0);
    if characters < MIN_KEY_CHARACTERS || !value.iter().any(u8::is_ascii_alphabetic) {
        return false;
    }
    if runs(value).any(|run| run.len() >= MIN_HEX_KEY_CHARACTERS && is_hex(run)) {
        return true;
    }
    let has_both_cases = value.iter().any(u8::is_ascii_uppercase) && value.iter().any(u8::is_ascii_lowercase);
    let has_other_run = runs(value).any(|run| run.len() >= 8 && !is_hex(run) && changes(run) >= 2);
    if !has_other_run || (longest_run < 16 && !has_both_cases) || nested::is_document(value) {
        return false;
    }
    // Random text changes between digits, capitals and small letters far more often than words do.
    let words = WORD.find_iter(value).filter(|word| word.as_bytes().iter().any(|byte| b"aeiouAEIOU".contains(byte)));
    let in_words: usize = words.map(|word| word.len()).sum();
    let changes: usize = runs(value).map(changes).sum();
    if !has_both_cases {
        // In one case, only digits make a change.
        return changes * 5 >= characters || (longest_run >= 28 && changes >= 3);
    }
    changes * 5 >= characters * 2 || (changes * 5 >= characters && in_words * 10 < characters * 6)
}

/// Each run of letters and digits.
fn runs(value: &[u8]) -> impl Iterator<Item = &[u8]> {
    value.split(|byte| !byte.is_ascii_alphanumeric())
}

fn is_hex(run: &[u8]) -> bool {
    run.iter().all(u8::is_ascii_hexdigit)
        && run.iter().any(u8::is_ascii_digit)
        && run.iter().any(u8::is_ascii_alphabetic)
}

/// How often a run changes between digits and letters, or from a small letter to a capital.
fn changes(run: &[u8]) -> usize {
    let is_change = |pair: &&[u8]| {
        pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
            || (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
    };
    run.windows(2).filter(is_change).count()
}
