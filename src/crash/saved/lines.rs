//! Finds the log entry in a line of text, whatever stands before it.
//!
//! A line with a known header is read by that. In any other format, a report is found by the words that open it. What
//! stands before those words is the prefix, and the report continues on the lines that have the same prefix.

use std::sync::LazyLock;

use regex::Regex;

use super::prefix::Prefix;
use crate::crash::logcat::{self, Line};
use crate::crash::records::{exception_class, is_named_like_exception, is_of_trace};

const TOMBSTONE_TAG: &str = "DEBUG";

/// The words that open each kind of report, and the tag that it is logged with.
const OPENINGS: [(&str, &str); 7] = [
    (r"FATAL EXCEPTION: |Process: \S+, PID: [0-9]", "AndroidRuntime"),
    (r"ANR in [\w.:]+(?: \(.*\))?$", "ActivityManager"),
    (r"pid: [0-9]+, .*>>> ", TOMBSTONE_TAG),
    (r"Fatal signal [0-9]+ \(SIG", "libc"),
    (r"\[ERROR:flutter/.*Unhandled Exception:", "flutter"),
    (r"ACRA caught a ", "ACRA"),
    (r"App has crashed", "CustomActivityOnCrash"),
];

/// In a format that is not known, the level is among this many of a line's first words.
const HEADER_WORDS: usize = 8;
const LEVELS: [&str; 8] = ["Verbose", "Debug", "Info", "Warn", "Warning", "Error", "Fatal", "Assert"];

pub enum Parsed<'a> {
    /// The line has a header, and so is surely from a log.
    Entry(Line<'a>),
    /// `E Tag: message`, which prose can look like too.
    PossibleEntry(Line<'a>),
    /// It has no header of its own, but opens a report or continues the last entry.
    Continuation(Line<'a>),
    /// A log line in an unknown format, which is not part of a report.
    UnknownFormat,
    Text,
}

#[derive(Default)]
pub struct LineParser {
    last: Option<LastEntry>,
    prefix: Prefix,
    /// The columns of the last entry that may be part of a report, up to its level, if it is in Android Studio's layout.
    columns: String,
    /// The last line with a header was in an unknown format, so the indented lines after it are part of no report.
    is_in_unknown_entry: bool,
}

/// The header that the lines without one belong to.
#[derive(Default)]
struct LastEntry {
    pid: String,
    process: String,
    level: String,
    tag: String,
    /// The format `long`, in which no message shares its line with a header.
    is_long: bool,
}

impl LineParser {
    pub fn parse<'a>(&'a mut self, text: &'a str) -> Parsed<'a> {
        if let Some((prefix, line)) = find_header(text) {
            self.set_prefix(prefix, text);
            self.remember(&line, line.message.is_empty() && text.ends_with(']'));
            let is_certain =
                !line.pid.is_empty() || text[prefix.len()..].contains(&format!("{}/{}", line.level, line.tag));
            return if is_certain { Parsed::Entry(line) } else { Parsed::PossibleEntry(line) };
        }
        let mut message = self.strip_same_columns(text).or_else(|| self.prefix.strip(text));
        let is_indented = message.is_some_and(|message| text[..text.len() - message.len()].trim().is_empty());
        if !self.is_within_message(message.unwrap_or(text))
            && let Some((start, tag)) = find_opening(text)
        {
            let is_same_tag = self.last.as_ref().is_some_and(|last| last.tag == tag);
            // Indentation alone is part of the message, unless it stands for the columns of the report's first line.
            let start = if text[..start].trim().is_empty() { 0 } else { start };
            if start > 0 || !is_same_tag || !is_indented || self.is_in_unknown_entry {
                self.set_prefix(&text[..start], text);
                message = Some(&text[start..]);
            }
            if !is_same_tag {
                self.remember(&Line { tag, ..Line::default() }, false);
            }
        }
        if (message.is_none() || self.last.is_none()) && level_in_unknown_format(text).is_some() {
            self.is_in_unknown_entry = true;
            return Parsed::UnknownFormat;
        }
        self.is_in_unknown_entry &= is_indented;
        if self.is_in_unknown_entry && self.last.is_some() {
            return Parsed::UnknownFormat;
        }
        match &self.last {
            Some(LastEntry { pid, process, level, tag, .. }) => {
                Parsed::Continuation(Line { pid, process, level, tag, message: message.unwrap_or(text) })
            }
            None => Parsed::Text,
        }
    }

    /// For the line that begins an entry or a report.
    fn set_prefix(&mut self, prefix: &str, line: &str) {
        self.prefix.set(prefix);
        split_after_level(line).map_or("", |(columns, _)| columns).clone_into(&mut self.columns);
        self.is_in_unknown_entry = false;
    }

    /// The message of a later entry with the same tag and level. Android logs a long trace as several entries, and
    /// Android Studio may leave a column blank where it would repeat.
    fn strip_same_columns<'a>(&self, text: &'a str) -> Option<&'a str> {
        let last = self.last.as_ref().filter(|_| !self.columns.is_empty())?;
        let (columns, message) = split_after_level(text)?;
        let is_time = |word: &str| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains(':');
        let is_same =
            |word| is_time(word) || word == last.tag || self.columns.split_whitespace().any(|own| own == word);
        columns.split_whitespace().all(is_same).then_some(message)
    }

    /// Whether the line is part of a message of several lines, in which an app may quote a report.
    fn is_within_message(&self, text: &str) -> bool {
        self.last.as_ref().is_some_and(|last| last.is_long || (!last.level.is_empty() && text.starts_with([' ', '\t'])))
    }

    fn remember(&mut self, line: &Line, is_long: bool) {
        let last = self.last.get_or_insert_default();
        line.pid.clone_into(&mut last.pid);
        line.process.clone_into(&mut last.process);
        line.level.clone_into(&mut last.level);
        line.tag.clone_into(&mut last.tag);
        last.is_long = is_long;
    }
}

/// Also returns the prefix.
fn find_header(text: &str) -> Option<(&str, Line<'_>)> {
    let (prefix, line) = match Line::with_header(text) {
        Some(line) => ("", line),
        // An exception's message may quote a log line.
        None if is_of_trace(text) || exception_class(text).is_some_and(is_named_like_exception) => return None,
        None => Line::with_header_after_prefix(text)?,
    };
    // Binary data has such short headers by chance.
    let is_text = !line.tag.contains(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER);
    is_text.then_some((prefix, line))
}

/// Where the words that open a report start, and the report's tag.
fn find_opening(text: &str) -> Option<(usize, &'static str)> {
    static ANY: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(&OPENINGS.map(|(words, _)| format!("({words})")).join("|")).ok());
    let found = ANY.as_ref()?.captures(logcat::start_of(text))?;
    let (_, tag) = OPENINGS[found.iter().skip(1).position(|group| group.is_some())?];
    let prefix = &text[..found.get_match().start()];
    // Another tag at a lower level only quotes a report. Old releases log tombstones at the level Info.
    let is_quoted = level_in_unknown_format(prefix).is_some_and(|level| !"EFA".contains(level))
        && !prefix.contains(tag)
        && tag != TOMBSTONE_TAG;
    (!is_quoted).then_some((prefix.len(), tag))
}

/// Android Studio's columns end with the level's letter, which has two spaces on each side. Also returns the message.
fn split_after_level(text: &str) -> Option<(&str, &str)> {
    static LEVEL_COLUMN: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new("(?:^ ?|  )[VDIWEFA]  ").ok());
    Some(text.split_at(LEVEL_COLUMN.as_ref()?.find(logcat::start_of(text))?.end()))
}

/// The level's letter, if the line starts with a time, a pid and a level, or has the level in a column of its own.
fn level_in_unknown_format(text: &str) -> Option<char> {
    static TIME: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new("[0-9]:[0-9]{2}:[0-9]{2}").ok());
    if let Some((columns, _)) = split_after_level(text) {
        return columns.trim_end().chars().next_back();
    }
    let start = logcat::start_of(text);
    let after_time = &start[TIME.as_ref()?.find(start)?.end()..];
    let words = after_time.split_whitespace().skip(1).take(HEADER_WORDS);
    let words: Vec<_> = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric())).collect();
    let is_pid = |word: &&str| !word.is_empty() && word.chars().all(|c| c.is_ascii_digit() || c == '-');
    let is_level = |word: &&&str| LEVELS.iter().any(|level| level.eq_ignore_ascii_case(word) || level[..1] == ***word);
    let level = words.iter().find(is_level).filter(|_| words.iter().any(is_pid))?;
    level.chars().next().map(|letter| letter.to_ascii_uppercase())
}
