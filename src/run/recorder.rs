//! Writes the run's folder as the run goes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::agent::Note;
use crate::events::{Event, EventLog, ModelCall, RunState};
use crate::model::Exchange;
use crate::report::Live;

pub struct Recorder {
    folder: PathBuf,
    events: EventLog,
    logcat: File,
    live: Live,
}

impl Recorder {
    /// Fails with `AlreadyExists` if the folder holds a run.
    pub fn create(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder).map_err(io::Error::other)?;
        let events = EventLog::new(File::create_new(folder.join("events.jsonl"))?);
        Ok(Self {
            folder: folder.to_owned(),
            events,
            logcat: File::create(folder.join("logcat.txt"))?,
            live: Live::new(),
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn state(&self) -> &RunState {
        self.events.state()
    }

    pub fn live(&self) -> &Live {
        &self.live
    }

    pub fn emit(&mut self, event: Event) -> io::Result<()> {
        let entry = self.events.append(event)?;
        self.live.show(&entry.event, self.events.state());
        Ok(())
    }

    pub(super) fn note_all(&mut self, notes: Vec<Note>) -> io::Result<()> {
        for note in notes {
            let event = match note {
                Note::TaskStarted { goal, end_condition, by } => Event::TaskStarted { goal, end_condition, by },
                Note::Observation(text) => Event::Observation { text },
                Note::Critique(text) => Event::Critique { text },
                Note::TaskEnded { outcome, summary, lessons } => Event::TaskEnded { outcome, summary, lessons },
                Note::ModelCall(exchange) => Event::ModelCall(self.save_exchange(exchange)?),
                Note::Notice(text) => Event::Notice { text },
            };
            self.emit(event)?;
        }
        Ok(())
    }

    pub(super) fn append_logcat(&mut self, lines: &[String]) -> io::Result<()> {
        self.logcat.write_all(lines.iter().flat_map(|line| [line, "\n"]).collect::<String>().as_bytes())
    }

    /// Returns the path within the run's folder.
    pub(super) fn save(&self, subfolder: &str, name: &str, bytes: &[u8]) -> io::Result<String> {
        fs::create_dir_all(self.folder.join(subfolder))?;
        fs::write(self.folder.join(subfolder).join(name), bytes)?;
        Ok(format!("{subfolder}/{name}"))
    }

    fn save_exchange(&self, exchange: Exchange) -> io::Result<ModelCall> {
        let Exchange { role, messages, reply, prompt_tokens, completion_tokens, millis, usable } = exchange;
        let name = format!("{:05}-{role}.json", self.state().total_usage().calls + 1);
        let text = format!("{:#}\n", json!({"format": 1, "role": role, "messages": messages, "reply": reply}));
        let transcript = self.save("prompts", &name, text.as_bytes())?;
        Ok(ModelCall { role, prompt_tokens, completion_tokens, millis, usable, transcript })
    }
}
