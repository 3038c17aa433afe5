//! The arguments of the `read_log` tool.

use regex::Regex;
use serde::Deserialize;

use crate::crash::parse_logcat;
use crate::text::{count, printable};

pub const DEFAULT_LINES: usize = 100;
/// From the least severe.
pub const LEVELS: [&str; 6] = ["V", "D", "I", "W", "E", "F"];

/// A line must fit every part that is given.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LogFilter {
    lines: Option<usize>,
    level: Option<String>,
    tag: Option<String>,
    matches: Option<String>,
}

impl LogFilter {
    /// The last of the lines that fit.
    pub fn apply(&self, log: &[&str]) -> Result<String, String> {
        let rank = |level: &str| LEVELS.iter().position(|known| known.eq_ignore_ascii_case(level));
        let unknown_level = || format!("the level is one of {}", LEVELS.join(", "));
        let least = self.level.as_deref().map(|level| rank(level).ok_or_else(unknown_level)).transpose()?;
        let pattern = self.matches.as_deref().map(Regex::new).transpose();
        let pattern = pattern.map_err(|error| format!("`matches` is not a regular expression: {error}"))?;

        let fitting = log.iter().zip(parse_logcat(log.iter().copied())).filter(|(text, line)| {
            rank(line.level) >= least
                && self.tag.as_ref().is_none_or(|tag| tag == line.tag)
                && pattern.as_ref().is_none_or(|pattern| pattern.is_match(text))
        });
        let fitting = Vec::from_iter(fitting.map(|(text, _)| *text));
        if fitting.is_empty() {
            return Ok(format!("Nothing fits in the log, which has {}.", count(log.len(), "line", "lines")));
        }
        let first = fitting.len().saturating_sub(self.lines.unwrap_or(DEFAULT_LINES));
        Ok(printable(&fitting[first..].join("\n")))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn the_last_lines_that_fit_every_part_are_given() {
        let log = [
            "01-02 10:00:00.100  40  1 D Sync    : begins",
            "01-02 10:00:00.200  40  1 E Sync    : failed with 503",
            "    at Sync.run",
            "01-02 10:00:00.300  40  1 W Store   : failed with 7",
            "01-02 10:00:00.400  40  1 I Store   : saved",
        ];
        let read = |filter: Value| serde_json::from_value::<LogFilter>(filter).unwrap().apply(&log);
        for (filter, lines) in [
            (json!({}), 0..5),
            (json!({"level": "w"}), 1..4),
            (json!({"level": "W", "lines": 1}), 3..4),
            (json!({"tag": "Sync"}), 0..3),
            (json!({"tag": "Store", "matches": r"with \d+"}), 3..4),
        ] {
            assert_eq!(read(filter), Ok(log[lines].join("\n")));
        }
        assert_eq!(read(json!({"tag": "Syn"})).unwrap(), "Nothing fits in the log, which has 5 lines.");
        assert!(read(json!({"level": "loud"})).is_err() && read(json!({"matches": "("})).is_err());
    }
}
