//! Small pieces of text handling that every part needs.

use std::path::Path;

use sha2::{Digest, Sha256};

#[cfg(test)]
pub use crate::testing::process::raw_variable;

const MAX_SMALL_FILE_BYTES: u64 = 1 << 20;

/// One printable line of at most `limit` characters. A cut line ends in an ellipsis.
pub fn one_line(text: &str, limit: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || is_unprintable(c)).filter(|word| !word.is_empty());
    let mut chars = words.flat_map(|word| std::iter::once(' ').chain(word.chars())).skip(1);
    let mut line: String = chars.by_ref().take(limit).collect();
    if chars.next().is_some() {
        line.pop();
        line.push('…');
    }
    line
}

/// An environment variable, trimmed. An empty one counts as unset.
pub fn variable(name: &str) -> Option<String> {
    raw_variable(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

#[cfg(not(test))]
pub fn raw_variable(name: &str) -> Option<String> {
    std::env::var(name).ok()
}

/// Without the lines that quote the file, which may hold a password.
pub fn yaml_fault(error: serde_saphyr::Error) -> String {
    if let serde_saphyr::Error::WithSnippet { regions, .. } = &error {
        let mut nearby_lines = regions.iter().flat_map(|region| region.text.lines().zip(region.start_line..));
        if let Some(fault) = nearby_lines.find_map(|(line, number)| no_break_space_fault(line, number)) {
            return fault;
        }
    }
    one_line(&error.without_snippet().to_string(), 300)
}

/// Text that is copied from a web page or a chat has these. They look like spaces, but not to YAML or TOML.
pub fn is_no_break_space(c: char) -> bool {
    matches!(c, '\u{a0}' | '\u{2007}' | '\u{202f}')
}

/// For a line of YAML or TOML that could not be read. A no-break space within a text is no fault.
pub fn no_break_space_fault(line: &str, number: usize) -> Option<String> {
    let is_misplaced = |(at, _): (usize, &str)| {
        let before = line[..at].trim_end();
        let is_in_quotes = before.matches('"').count() % 2 == 1 || before.matches('\'').count() % 2 == 1;
        let after = line[at..].trim_start();
        let is_beside_syntax = before.is_empty()
            || after.is_empty()
            || before.ends_with([':', '-', '=', ',', '[', '{'])
            || after.starts_with([':', '=', '#', ']', '}']);
        is_beside_syntax && !is_in_quotes
    };
    let has_fault = !line.starts_with('#') && line.match_indices(is_no_break_space).any(is_misplaced);
    has_fault.then(|| format!("line {number} has a no-break space; replace it with an ordinary space"))
}

/// A hash that is the same in every run and release, so it can be stored.
pub fn stable_hash<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> u64 {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part);
        hasher.update([0]);
    }
    hasher.finalize().iter().take(8).fold(0, |hash, &byte| hash << 8 | u64::from(byte))
}

/// Twelve hex digits: short enough to read out, long enough not to collide within an app.
pub fn short_id(hash: u64) -> String {
    format!("{:012x}", hash >> 16)
}

/// Lower-case words, also split at camel case and underscores: `userEmail_2` gives `user`, `email`.
pub fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for c in text.chars() {
        if !c.is_alphabetic() || (after_lower && c.is_uppercase()) {
            spaced.push(' ');
        }
        if c.is_alphabetic() {
            spaced.extend(c.to_lowercase());
        }
        after_lower = c.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// Whether the words contain the phrase's words, whole and in a row.
pub fn has_phrase(words: &[String], phrase: &str) -> bool {
    words.windows(phrase.split(' ').count()).any(|run| run.iter().map(String::as_str).eq(phrase.split(' ')))
}

/// Whether the text has the part, with no letter or digit just before or after it.
pub fn has_whole_words(text: &str, part: &str) -> bool {
    text.match_indices(part).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric) && !text[at + part.len()..].starts_with(char::is_alphanumeric)
    })
}

/// The part of a class name after its package.
pub fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

pub fn without_digits(text: &str) -> String {
    text.replace(char::is_numeric, "")
}

pub fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

/// Text that a tool wrote, in UTF-8 or, with a byte-order mark, UTF-16. Bad bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// A file that a person wrote, such as a persona or a script. The error is a clause that says what is wrong.
pub fn read_small_file(path: &Path) -> Result<String, String> {
    read_text_file(path, MAX_SMALL_FILE_BYTES)
}

/// As `read_small_file`, with another limit.
pub fn read_text_file(path: &Path, max_bytes: u64) -> Result<String, String> {
    let bytes = crate::files::read_limited(path, max_bytes)?;
    let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(&bytes);
    if has_bad_bytes {
        let line = text.chars().take_while(|&c| c != char::REPLACEMENT_CHARACTER).filter(|&c| c == '\n').count() + 1;
        return Err(format!("line {line} is in another encoding; save it as UTF-8"));
    }
    Ok(text.into_owned())
}

pub fn to_yaml(value: &impl serde::Serialize) -> String {
    let options = serde_saphyr::ser_options! { compact_list_indent: false };
    serde_saphyr::to_string_with_options(value, options).expect("text, numbers, lists and maps can be written as YAML")
}

/// A comment line for each, whatever it holds.
pub fn yaml_comments(comments: &[String]) -> String {
    comments.iter().map(|comment| format!("# {}\n", one_line(comment, 400))).collect()
}

/// With its lines and tabs, and nothing that a terminal would obey or XML would refuse.
pub fn printable(text: &str) -> String {
    text.chars()
        .filter(|&c| c != '\r')
        .map(|c| if is_unprintable(c) && c != '\n' && c != '\t' { '\u{fffd}' } else { c })
        .collect()
}

/// Controls, line separators, overrides of the text's direction, and what is not a character.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// A URL that is fit to show.
pub fn without_password(url: &str) -> String {
    let Ok(mut parsed) = reqwest::Url::parse(url) else { return url.to_owned() };
    if parsed.username().is_empty() && parsed.password().is_none() {
        return url.to_owned();
    }
    let _ = (parsed.set_username(""), parsed.set_password(None));
    parsed.into()
}

pub fn root_cause(error: &dyn std::error::Error) -> String {
    std::iter::successors(Some(error), |cause| cause.source()).last().map(ToString::to_string).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_cut_between_characters_and_loses_its_escapes() {
        assert_eq!(one_line("🍞🍞🍞🍞", 3), "🍞🍞…");
        assert_eq!(one_line("abc", 3), "abc");
        assert_eq!(one_line(" a\n\tb\u{1b}[2J ", 100), "a b [2J");
    }

    #[test]
    fn a_yaml_error_names_a_no_break_space_only_where_it_can_be_the_cause() {
        type Steps = std::collections::BTreeMap<String, Vec<std::collections::BTreeMap<String, String>>>;
        let fault = |yaml: &str| yaml_fault(serde_saphyr::from_str::<Steps>(&yaml.replace('_', "\u{a0}")).unwrap_err());
        for yaml in ["steps:\n__- touch: Save", "steps:\n  -_touch: Save", "steps:\n  - touch:_Save"] {
            assert!(fault(yaml).starts_with("line 2 has a no-break space"), "{}", fault(yaml));
        }
        assert!(!fault("steps:\n  - touch: 10_km\n  - touch: \"Total_: 1\"\n  - [").contains("no-break"));
    }

    #[test]
    fn the_stable_hash_never_changes() {
        assert_eq!(short_id(stable_hash(["a", "b"])), "8fb20ef63ced");
    }

    #[test]
    fn phrases_match_whole_words() {
        let words = words("btnSignOut_2");
        assert!(has_phrase(&words, "sign out"));
        assert!(!has_phrase(&words, "sig"));
    }
}
