//! The one writer of `events.jsonl`, and its reader.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::time::Instant;

use serde::de::DeserializeOwned;

use super::{Entry, Event, FORMAT, RunState};

/// A run's events. The error names the next step.
pub fn read_run(folder: &Path) -> Result<Vec<Entry>, String> {
    let unusable =
        |why: String| format!("{} is not a run that can be read ({why}); name a run's folder", folder.display());
    let entries: Vec<Entry> =
        read_lines(&folder.join("events.jsonl")).map_err(|why| unusable(format!("events.jsonl: {why}")))?;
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
    let mut lines = BufReader::new(File::open(path).map_err(|error| error.to_string())?).split(b'\n').peekable();
    let mut items = Vec::new();
    while let Some(line) = lines.next() {
        match serde_json::from_slice(&line.map_err(|error| error.to_string())?) {
            Ok(item) => items.push(item),
            Err(_) if lines.peek().is_none() => {}
            Err(error) => return Err(format!("line {} is damaged: {error}", items.len() + 1)),
        }
    }
    Ok(items)
}

pub struct EventLog {
    file: Box<dyn Write>,
    began: Instant,
    seq: u64,
    state: RunState,
}

impl EventLog {
    pub fn new(file: Box<dyn Write>) -> Self {
        Self { file, began: Instant::now(), seq: 0, state: RunState::default() }
    }

    /// Each line is one unbuffered write, so a kill loses nothing that was logged.
    pub fn append(&mut self, event: Event) -> io::Result<Entry> {
        self.seq += 1;
        let step = self.state.actions + u64::from(matches!(event, Event::Action { .. }));
        let entry =
            Entry { seq: self.seq, device: 0, step, elapsed_ms: self.began.elapsed().as_millis() as u64, event };
        self.state.apply(&entry);
        let mut line = serde_json::to_vec(&entry)?;
        line.push(b'\n');
        self.file.write_all(&line)?;
        Ok(entry)
    }

    pub fn state(&self) -> &RunState {
        &self.state
    }
}
