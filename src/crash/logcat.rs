//! Log lines in the formats of `adb logcat -v`, of Android Studio, and as people paste them.

use std::sync::LazyLock;

use regex::Regex;

/// No header is longer, and matching need not read a long message.
const MAX_HEADER_BYTES: usize = 400;

#[derive(Debug, Clone, Copy, Default)]
pub struct Line<'a> {
    pub pid: &'a str,
    /// Only Android Studio names the process.
    pub process: &'a str,
    level: &'a str,
    pub tag: &'a str,
    pub message: &'a str,
}

/// Each matches a line's header, and the message follows.
static HEADERS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let time = r"^\s*(?:(?:[0-9]{4}-)?[0-9]{2}-[0-9]{2} [0-9:]{8}|[0-9]+)\.[0-9]+(?: [+-][0-9]{4})?\s+";
    let (pid, level) = ("(?<pid>[0-9]+)", "(?<level>[VDIWEFA])");
    let formats = [
        // threadtime, with or without the user's id
        format!(r"{time}(?:\S+\s+)??{pid}\s+[0-9]+ {level} (?<tag>.*?)\s*:(?: |$)"),
        // time and brief
        format!(r"(?:{time}|^){level}/(?<tag>.*?)\s*\(\s*{pid}\):(?: |$)"),
        // long, whose message is on the lines that follow
        format!(r"^\[ [0-9-]+ [0-9:.]+\s+{pid}:\s*\S+ {level}/(?<tag>.*?)\s*\]$"),
        // Android Studio, before and since 2022
        format!(r"{time}{pid}-[0-9]+/(?<process>\S+) {level}/(?<tag>.*?)\s*[:﹕](?: |$)"),
        format!(r"{time}{pid}-[0-9]+\s+(?<tag>\S+)\s+(?<process>\S+)\s+{level}(?:  |$)"),
        // process and thread
        format!(r"^{level}\(\s*{pid}(?::\s*[0-9]+)?\) "),
        // tag, and lines pasted without their first columns
        format!(r"^[0-9]*{level}[/ ](?<tag>[^\s:]+)\s*:(?: |$)"),
    ];
    formats.iter().filter_map(|format| Regex::new(format).ok()).collect()
});

/// A line with no header continues the entry before it.
pub fn parse<'a>(lines: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = Line<'a>> {
    lines.into_iter().map(str::trim_end).scan(Line::default(), |last, text| {
        *last = Line::with_header(text).unwrap_or(Line { message: text, ..*last });
        Some(*last)
    })
}

impl<'a> Line<'a> {
    fn with_header(text: &'a str) -> Option<Self> {
        let start = &text[..text.floor_char_boundary(MAX_HEADER_BYTES)];
        let header = HEADERS.iter().find_map(|format| format.captures(start))?;
        let field = |name| header.name(name).map_or("", |found| found.as_str());
        let mut message = &text[header.get_match().end()..];
        let mut tag = field("tag");
        // The process format puts the tag last.
        if let Some((before, last)) =
            message.strip_suffix(')').and_then(|rest| rest.rsplit_once("  (")).filter(|_| tag.is_empty())
        {
            (message, tag) = (before, last);
        }
        Some(Self { pid: field("pid"), process: field("process"), level: field("level"), tag, message })
    }

    /// Whether it is from this tag, or has lost its tag.
    pub fn may_be_from(&self, tag: &str) -> bool {
        self.tag.is_empty() || self.tag == tag
    }

    pub fn is_error(&self) -> bool {
        matches!(self.level, "E" | "F" | "A" | "")
    }

    pub fn source(&self) -> (&'a str, &'a str) {
        (self.pid, self.tag)
    }
}
