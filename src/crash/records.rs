//! Gathers the lines of each report, between which other processes' lines can come.

use std::collections::BTreeMap;

use super::logcat::Line;

const MAX_RECORD_LINES: usize = 3000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Opening {
    /// Android's own record of an uncaught Java exception.
    Fatal,
    /// The same from a crash reporter inside the app.
    Reporter,
    Tombstone,
    /// The dying process's last line, which a tombstone usually follows.
    Signal,
    Anr,
    Flutter,
    Gap,
}

pub struct Record<'a> {
    pub opening: Opening,
    /// Messages, from the one that opened it.
    pub lines: Vec<&'a str>,
    /// Of the process that it is about. Empty where the log does not say.
    pub pid: &'a str,
    pub process: &'a str,
}

pub fn gather<'a>(lines: impl Iterator<Item = Line<'a>>) -> Vec<Record<'a>> {
    let mut records: Vec<Record> = Vec::new();
    let mut open: BTreeMap<_, usize> = BTreeMap::new();
    let mut processes = BTreeMap::new();
    for line in lines.filter(|line| !line.message.trim().is_empty()) {
        processes.extend(process_start(&line));
        let current = open.get(&line.source()).map(|&index| &mut records[index]);
        match (opening(&line), current) {
            (Some(Opening::Fatal), Some(record)) if record.awaits_process_line(&line) => record.add(line.message),
            (Some(opening), _) => {
                let named = Some(line.process).filter(|name| name.contains('.')).or(processes.get(line.pid).copied());
                // The system writes these about another process.
                let about_writer = !matches!(opening, Opening::Tombstone | Opening::Anr);
                let (pid, process) = if about_writer { (line.pid, named.unwrap_or_default()) } else { ("", "") };
                let mut record = Record { opening, lines: Vec::new(), pid, process };
                record.add(line.message);
                open.insert(line.source(), records.len());
                records.push(record);
            }
            (None, Some(record)) if record.continues_with(line.message) => record.add(line.message),
            (None, _) => _ = open.remove(&line.source()),
        }
    }
    records
}

fn opening(line: &Line) -> Option<Opening> {
    let text = line.message.trim_start();
    let names_process = text.starts_with("Process: ") && text.contains(", PID: ");
    Some(match line.tag {
        "DeviceGap" if text.starts_with("GAP: ") => Opening::Gap,
        _ if line.may_be_from("DEBUG") && text.starts_with("pid: ") && text.contains(">>> ") => Opening::Tombstone,
        _ if !line.is_error() => return None,
        _ if line.may_be_from("AndroidRuntime") && (text.starts_with("FATAL EXCEPTION: ") || names_process) => {
            Opening::Fatal
        }
        _ if line.may_be_from("ActivityManager") && text.starts_with("ANR in ") => Opening::Anr,
        "libc" if text.starts_with("Fatal signal ") => Opening::Signal,
        "flutter" if text.contains("Unhandled Exception:") => Opening::Flutter,
        "ACRA" if text.starts_with("ACRA caught a ") => Opening::Reporter,
        "CustomActivityOnCrash" if text.starts_with("App has crashed") => Opening::Reporter,
        // An app's own reporter, logging under the name of its class.
        tag if !line.process.is_empty()
            && tag.contains(line.process)
            && tag.contains("crash")
            && starts_trace(text) =>
        {
            Opening::Reporter
        }
        _ => return None,
    })
}

/// Whether the line is an exception's class, with or without a message.
fn starts_trace(text: &str) -> bool {
    let class = text.trim().split(':').next().unwrap_or_default();
    class.contains('.') && !class.contains(' ')
}

/// The pid and name in `Start proc 123:name/u0a1 …`.
fn process_start<'a>(line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    let (pid, rest) =
        line.message.strip_prefix("Start proc ").filter(|_| line.tag == "ActivityManager")?.split_once(':')?;
    Some((pid, rest.split(['/', ' ']).next()?))
}

impl<'a> Record<'a> {
    fn awaits_process_line(&self, line: &Line) -> bool {
        self.opening == Opening::Fatal && self.lines.len() == 1 && line.message.trim_start().starts_with("Process: ")
    }

    /// No report has an end marker. A Java trace is over when something else follows a frame.
    fn continues_with(&self, message: &str) -> bool {
        let is_frame = |line: &str| ["at ", "... "].iter().any(|start| line.trim_start().starts_with(start));
        let is_of_trace = is_frame(message)
            || ["Caused by: ", "Suppressed: "].iter().any(|start| message.trim_start().starts_with(start));
        self.lines.len() < MAX_RECORD_LINES
            && match self.opening {
                Opening::Fatal | Opening::Reporter => {
                    is_of_trace || !self.lines.last().is_some_and(|last| is_frame(last))
                }
                Opening::Signal => false,
                Opening::Tombstone | Opening::Anr | Opening::Flutter | Opening::Gap => true,
            }
    }

    fn add(&mut self, message: &'a str) {
        let text = message.trim_start();
        let between = |start: &str, end: char| text.split_once(start).and_then(|(_, rest)| rest.split(end).next());
        let (pid, process) = match (self.opening, self.lines.len()) {
            (Opening::Fatal, 0 | 1) if text.starts_with("Process: ") => {
                (between("PID: ", ' '), between("Process: ", ','))
            }
            (Opening::Reporter, 0) if text.starts_with("ACRA") => (None, between(" for ", ' ')),
            (Opening::Tombstone, 0) => (between("pid: ", ','), between(">>> ", ' ')),
            (Opening::Anr, 0) => (None, between("ANR in ", ' ')),
            _ => (None, None),
        };
        (self.pid, self.process) = (pid.unwrap_or(self.pid), process.unwrap_or(self.process));
        self.lines.push(message);
    }
}
