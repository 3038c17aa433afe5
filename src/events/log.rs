//! The one writer of `events.jsonl`.

use std::fs::File;
use std::io::{self, Write};
use std::time::Instant;

use super::{Entry, Event, RunState};

pub struct EventLog {
    file: File,
    began: Instant,
    seq: u64,
    state: RunState,
}

impl EventLog {
    pub fn new(file: File) -> Self {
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
