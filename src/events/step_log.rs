//! What the app logged and requested during one step, cut to what a report shows.

use serde::{Deserialize, Serialize};

use crate::crash::{LogLine, parse_log};
use crate::text::one_line;

const MAX_LINES: usize = 40;
const MAX_REQUESTS: usize = 20;
const MAX_LINE_CHARACTERS: usize = 300;
const FRAMES_OF_EACH_TRACE: usize = 3;
const PLATFORM_FRAMES: [&str; 7] = ["android.", "com.android.", "dalvik.", "java.", "jdk.", "libcore.", "sun."];
/// The starts of the tags under which Android logs its routine in every app. Their errors are kept.
const ROUTINE_TAGS: [&str; 17] = [
    "ActivityManager",
    "ActivityThread",
    "AutofillManager",
    "Configuration",
    "DesktopModeFlags",
    "DisplayManager",
    "DrawableCompat",
    "DrawableWrapperApi",
    "ImeTracker",
    "InsetsController",
    "OverlayConfig",
    "SystemFonts",
    "VRI[",
    "ViewRootImpl",
    "WindowOnBackDispatcher",
    "WrappedDrawableApi",
    "com.android.internal.protolog",
];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StepLog {
    /// Each is a level, a tag and a message.
    pub lines: Vec<String>,
    pub requests: Vec<String>,
}

impl StepLog {
    /// A crash's own trace is left out, since reports show it apart. Another trace keeps its first frames outside the platform.
    pub fn new(logcat: &[String], requests: &[String]) -> Self {
        let mut frames = 0;
        let shown = parse_log(logcat.iter().map(String::as_str)).filter(|line| {
            match line.message.trim_start().strip_prefix("at ") {
                Some(frame) if PLATFORM_FRAMES.iter().any(|start| frame.starts_with(start)) => return false,
                Some(_) => frames += 1,
                None => frames = 0,
            }
            frames <= FRAMES_OF_EACH_TRACE && line.tag != "AndroidRuntime" && !is_routine(line)
        });
        let text =
            |line: LogLine| one_line(&format!("{} {}: {}", line.level, line.tag, line.message), MAX_LINE_CHARACTERS);
        Self { lines: last(shown.map(text).collect(), MAX_LINES), requests: last(requests.to_vec(), MAX_REQUESTS) }
    }

    pub fn append(&mut self, later: Self) {
        self.lines.extend(later.lines);
        self.requests.extend(later.requests);
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.requests.is_empty()
    }
}

fn is_routine(line: &LogLine) -> bool {
    !line.is_error() && ROUTINE_TAGS.iter().any(|start| line.tag.starts_with(start))
}

/// Repeats become one line, and a first line says how many more were left out.
fn last(lines: Vec<String>, limit: usize) -> Vec<String> {
    let counted = |same: &[String]| match same {
        [line] => line.clone(),
        _ => format!("{} ({} times)", same[0], same.len()),
    };
    let mut lines: Vec<_> = lines.chunk_by(|a, b| a == b).map(counted).collect();
    if lines.len() > limit {
        let left_out = lines.len() - limit + 1;
        lines.splice(..left_out, [format!("({left_out} earlier ones are left out)")]);
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    fn log_of(entries: &[String]) -> Vec<String> {
        let lines: Vec<_> = entries.iter().map(|entry| format!("12-31 10:00:00.016  4001    16 {entry}")).collect();
        StepLog::new(&lines, &[]).lines
    }

    #[test]
    fn routine_repeats_long_traces_and_the_crash_itself_are_cut() {
        let mut entries = vec!["D ViewRootImpl: drawn", "I Sync    : begun", "I Sync    : begun", "W System.err: Oops"];
        entries.push("W System.err: \tat java.io.File.open");
        entries.extend(["W System.err: \tat a.B.c", "W System.err: \tat a.B.d", "W System.err: \tat a.B.e"]);
        entries.extend(["W System.err: \tat a.B.f", "E AndroidRuntime: FATAL EXCEPTION", "E ActivityThread: leaked"]);
        let lines = log_of(&entries.into_iter().map(str::to_owned).collect::<Vec<_>>());
        assert_eq!(lines[..3], ["I Sync: begun (2 times)", "W System.err: Oops", "W System.err: at a.B.c"]);
        assert_eq!(lines[4..], ["W System.err: at a.B.e", "E ActivityThread: leaked"]);
    }

    #[test]
    fn a_long_log_keeps_its_end_and_says_so() {
        let lines = log_of(&(1..=100).map(|number| format!("I Sync: {number}")).collect::<Vec<_>>());
        assert_eq!((lines.len(), &*lines[0], &*lines[39]), (40, "(61 earlier ones are left out)", "I Sync: 100"));
    }
}
