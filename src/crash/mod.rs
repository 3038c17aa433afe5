//! Log lines turned into the app's crashes and the device's gaps.

mod fingerprint;
mod java;
mod logcat;

#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use logcat::Line;

const CRASH_TAG: &str = "AndroidRuntime";
const GAP_TAG: &str = "DeviceGap";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Crash {
    /// The fingerprint: the same for every occurrence of one bug.
    pub id: String,
    pub kind: Kind,
    pub package: String,
    /// The outermost exception's class.
    pub exception: String,
    /// The innermost exception's class.
    pub root_cause: String,
    /// The innermost exception's message.
    pub message: String,
    pub top_app_frame: Option<String>,
    pub trace: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Java,
}

/// Something that the JVM device lacks and a phone has. It is never the app's fault.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Gap {
    pub cause: String,
    /// Present when the gap ended the app's process.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trace: Option<String>,
}

#[derive(Debug, PartialEq)]
pub enum Finding {
    Crash(Crash),
    Gap(Gap),
}

/// The lines of one report. Other processes' lines can come between them.
struct Record<'a> {
    first: Line<'a>,
    rest: Vec<&'a str>,
}

/// What the lines say about this package, in order. A report must not be split between two calls.
pub fn scan<'a>(lines: impl IntoIterator<Item = &'a str>, package: &str) -> Vec<Finding> {
    let mut records: Vec<Record> = Vec::new();
    for line in lines.into_iter().filter_map(Line::parse) {
        let opens = match line.tag {
            CRASH_TAG if line.is_error() => line.message.starts_with("FATAL EXCEPTION"),
            GAP_TAG => line.message.starts_with("GAP: "),
            _ => continue,
        };
        if opens {
            records.push(Record { first: line, rest: Vec::new() });
        } else if let Some(record) = records.iter_mut().rfind(|record| record.first.same_source(&line)) {
            record.rest.push(line.message);
        }
    }
    records.iter().filter_map(|record| record.finding(package)).collect()
}

impl Record<'_> {
    fn finding(&self, package: &str) -> Option<Finding> {
        if let Some(cause) = self.first.message.strip_prefix("GAP: ") {
            let trace = (!self.rest.is_empty()).then(|| self.rest.join("\n"));
            return Some(Finding::Gap(Gap { cause: crate::text::one_line(cause, 300), trace }));
        }
        let (header, trace) = self.rest.split_first()?;
        let process = header.strip_prefix("Process: ")?.split(',').next()?;
        is_process_of(process, package).then(|| Finding::Crash(java::parse(package, trace)))
    }
}

/// A bare prefix test would also take `package.debug`, which is another app.
fn is_process_of(process: &str, package: &str) -> bool {
    process.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with(':'))
}
