//! The one writer of `events.jsonl`, and its reader.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::time::Instant;

use serde::de::DeserializeOwned;

use super::appender::Appender;
use crate::events::{Event, FORMAT, LoggedEvent, RunState};
use crate::migrate;

pub const EVENTS_FILE: &str = "events.jsonl";
const MAX_LINE_BYTES: u64 = 64 << 20;

/// A run's events. The error names the next step.
pub fn read_run(folder: &Path) -> Result<Vec<LoggedEvent>, String> {
    let unusable =
        |why: String| format!("{} is not a run that can be read ({why}); name a run's folder", folder.display());
    let parse = |line: &[u8]| {
        let mut event = serde_json::from_slice(line)?;
        migrate::events::upgrade(&mut event);
        serde_json::from_value::<LoggedEvent>(event)
    };
    let entries =
        parse_lines(&folder.join(EVENTS_FILE), parse).map_err(|why| unusable(format!("events.jsonl: {why}")))?;
    match entries.first().map(|entry| &entry.event) {
        Some(Event::RunStarted(start)) if start.format == FORMAT => Ok(entries),
        Some(Event::RunStarted(start)) => {
            Err(format!("{} has format {}; read it with a later droidagent", folder.display(), start.format))
        }
        _ => Err(unusable("events.jsonl has no beginning".to_owned())),
    }
}

/// A file of JSON lines. A last line that a kill cut short is dropped.
pub fn read_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, String> {
    parse_lines(path, |line| serde_json::from_slice(line))
}

fn parse_lines<T>(path: &Path, parse: impl Fn(&[u8]) -> serde_json::Result<T>) -> Result<Vec<T>, String> {
    let mut file = BufReader::new(File::open(path).map_err(|error| error.to_string())?);
    let mut items = Vec::new();
    let mut line = Vec::new();
    loop {
        line.clear();
        let length =
            (&mut file).take(MAX_LINE_BYTES).read_until(b'\n', &mut line).map_err(|error| error.to_string())?;
        if length as u64 == MAX_LINE_BYTES {
            return Err(format!("line {} is longer than {} MiB", items.len() + 1, MAX_LINE_BYTES >> 20));
        }
        match parse(&line) {
            Ok(item) => items.push(item),
            Err(_) if file.fill_buf().is_ok_and(<[u8]>::is_empty) => return Ok(items),
            Err(error) => return Err(format!("line {} is damaged: {error}", items.len() + 1)),
        }
    }
}

/// Dereferences to the state that its events fold into.
pub struct EventLog {
    file: Appender,
    began: Instant,
    /// Before the run was resumed. The time between is not counted.
    earlier_ms: u64,
    pub seq: u64,
    state: RunState,
}

impl EventLog {
    /// `earlier` is what the file holds already.
    pub fn new(file: Appender, earlier: &[LoggedEvent]) -> Self {
        let state = RunState::of(earlier);
        let seq = earlier.last().map_or(0, |last| last.seq);
        Self { file, began: Instant::now(), earlier_ms: state.elapsed_ms, seq, state }
    }

    pub fn append(&mut self, device: u32, event: Event) -> io::Result<LoggedEvent> {
        let step = self.state.actions + u64::from(matches!(event, Event::Action { .. }));
        let elapsed_ms = self.earlier_ms + self.began.elapsed().as_millis() as u64;
        let entry = LoggedEvent { seq: self.seq + 1, device, step, elapsed_ms, event };
        // The terminal's summary should have it even if the disk is full.
        self.state.apply(&entry);
        self.file.append_json(&entry)?;
        self.seq += 1;
        Ok(entry)
    }
}

impl std::ops::Deref for EventLog {
    type Target = RunState;

    fn deref(&self) -> &RunState {
        &self.state
    }
}
