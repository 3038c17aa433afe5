//! Crashes, from a log's lines or from the JVM device's reports, and that device's gaps.

mod fingerprint;
mod gap;
mod hosts;
mod identity;
mod java;
mod javascript;
mod logcat;
mod mapping;
mod r8;
mod records;
mod report;
mod saved;
mod scanner;
mod signals;
mod source_map;

#[cfg(test)]
mod tests;

pub use gap::{Doubt, Gap, GapKind};
pub use logcat::parse as parse_logcat;
pub use logcat::{Line as LogLine, parse as parse_log};
pub use mapping::Mapping;
pub use report::CrashReport;
pub use saved::{SavedLog, read_saved_log};
pub use scanner::scan;

use serde::{Deserialize, Serialize};

use crate::text::{one_line, simple_name};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Crash {
    /// The same for every occurrence of one bug, in any build.
    pub id: String,
    pub kind: Kind,
    /// Empty if the log does not say whose process it was.
    pub package: String,
    /// The outermost exception's class, or the signal.
    pub exception: Option<String>,
    /// The innermost exception's class.
    pub root_cause: Option<String>,
    /// The innermost exception's message, or what the system said.
    pub message: String,
    /// For a native crash, a library.
    pub top_app_frame: Option<String>,
    pub trace: String,
    /// The exception that `top_app_frame` belongs to, where that is not the root cause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wrapper: Option<Wrapper>,
    /// The gap whose result or exception the JVM device has seen reach it.
    #[serde(skip)]
    pub doubt: Option<Doubt>,
}

/// An exception that has another as its cause.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Wrapper {
    pub class: String,
    /// Empty if it only repeats the cause.
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Java,
    Native,
    Anr,
    Flutter,
    /// An uncaught error in a web page, after which the app runs on.
    JavaScript,
    /// The app ended its own process with a status other than 0.
    Exit,
}

#[derive(Debug, Clone, PartialEq)]
pub enum LogEntry {
    Crash(Crash),
    Gap(Gap),
}

/// A part of a report, fit for one line of output.
fn tidy(text: &str) -> String {
    one_line(text, 300)
}

impl LogEntry {
    /// The parts that can quote what the app held.
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Crash(crash) => {
                let wrapper_message = crash.wrapper.as_mut().map(|wrapper| &mut wrapper.message);
                let gap = crash.doubt.as_mut().map(|doubt| &mut doubt.gap);
                [Some(&mut crash.message), Some(&mut crash.trace), wrapper_message, gap].into_iter().flatten().collect()
            }
            Self::Gap(gap) => std::iter::once(&mut gap.cause).chain(&mut gap.subject).chain(&mut gap.trace).collect(),
        }
    }
}

impl Crash {
    /// How long after its last step it may take to show, if that is long. A frozen app is reported after five seconds
    /// of unanswered input, and some more to gather its trace.
    pub fn delay(&self) -> Option<std::time::Duration> {
        (self.kind == Kind::Anr).then_some(std::time::Duration::from_secs(15))
    }

    /// What was thrown, and where, in one line. It ends with the exception that `message` is from.
    pub fn headline(&self) -> String {
        let what = match (self.root_cause.as_ref().or(self.exception.as_ref()), self.kind) {
            (Some(name), _) => simple_name(name),
            (None, Kind::Anr) => "Not responding",
            (None, Kind::Exit) => "Exit",
            (None, _) => "Crash",
        };
        let Some(frame) = &self.top_app_frame else { return what.to_owned() };
        let Some(wrapper) = &self.wrapper else { return format!("{what} at {frame}") };
        let class = simple_name(&wrapper.class);
        if wrapper.message.is_empty() {
            format!("{class} at {frame}, caused by {what}")
        } else {
            format!("{class} \"{}\" at {frame}, caused by {what}", one_line(&wrapper.message, 120))
        }
    }

    fn blank(kind: Kind, package: &str, lines: &[&str]) -> Self {
        Self {
            id: String::new(),
            kind,
            package: tidy(package),
            exception: None,
            root_cause: None,
            message: String::new(),
            top_app_frame: None,
            trace: lines.join("\n"),
            wrapper: None,
            doubt: None,
        }
    }
}
