//! Writes the run's folder as the run goes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::agent::{Note, Reflection};
use crate::events::{Event, EventLog, ModelCall, RunState};
use crate::memory::{self, journal};
use crate::model::Exchange;
use crate::report::Live;

/// So that the folder of even a very long run can be kept as a CI job's artifact.
const MAX_PICTURE_BYTES: usize = 150 << 20;

pub struct Recorder {
    /// None if nothing is kept.
    folder: Option<PathBuf>,
    events: EventLog,
    logcat: Box<dyn Write>,
    journal: Box<dyn Write>,
    live: Live,
    picture_bytes: usize,
}

impl Recorder {
    /// Fails with `AlreadyExists` if the folder holds a run.
    pub fn create(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder).map_err(io::Error::other)?;
        let events = EventLog::new(Box::new(File::create_new(folder.join("events.jsonl"))?));
        Ok(Self {
            folder: Some(folder.to_owned()),
            events,
            logcat: Box::new(File::create(folder.join("logcat.txt"))?),
            journal: Box::new(File::create(folder.join(journal::FILE))?),
            live: Live::new(),
            picture_bytes: 0,
        })
    }

    /// One that only keeps the state, for a replay.
    pub fn scratch() -> Self {
        let (events, logcat, journal) =
            (EventLog::new(Box::new(io::sink())), Box::new(io::sink()), Box::new(io::sink()));
        Self { folder: None, events, logcat, journal, live: Live::silent(), picture_bytes: 0 }
    }

    pub fn folder(&self) -> &Path {
        self.folder.as_deref().unwrap_or(Path::new(""))
    }

    pub fn keeps_pictures(&self) -> bool {
        self.folder.is_some() && self.picture_bytes < MAX_PICTURE_BYTES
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

    /// Says each thing once.
    pub fn notify(&mut self, text: &str) -> io::Result<()> {
        match self.state().notices.iter().any(|said| said == text) {
            true => Ok(()),
            false => self.emit(Event::Notice { text: text.to_owned() }),
        }
    }

    pub(super) fn note_all(&mut self, notes: Vec<Note>) -> io::Result<()> {
        for note in notes {
            let event = match note {
                Note::TaskStarted { goal, end_condition, by, is_goal } => {
                    Event::TaskStarted { goal, end_condition, by, is_goal }
                }
                Note::TaskRefused { goal, like } => Event::TaskRefused { goal, like },
                Note::Observation(text) => Event::Observation { text },
                Note::Critique(text) => Event::Critique { text },
                Note::TaskEnded(Reflection { outcome, summary, evidence, lessons }) => {
                    Event::TaskEnded { outcome, summary, evidence, lessons }
                }
                Note::ModelCall(exchange) => Event::ModelCall(self.save_exchange(*exchange)?),
                Note::Notice(text) => {
                    self.notify(&text)?;
                    continue;
                }
            };
            self.emit(event)?;
        }
        Ok(())
    }

    /// `step` is None for what memory held before the run.
    pub(super) fn journal(&mut self, step: Option<u64>, entries: Vec<memory::Entry>) -> io::Result<()> {
        let mut lines = Vec::new();
        for entry in entries {
            serde_json::to_writer(&mut lines, &journal::Line::new(step, entry))?;
            lines.push(b'\n');
        }
        self.journal.write_all(&lines)
    }

    pub(super) fn append_logcat(&mut self, lines: &[String]) -> io::Result<()> {
        self.logcat.write_all(lines.iter().flat_map(|line| [line, "\n"]).collect::<String>().as_bytes())
    }

    /// Returns the path within the run's folder, unless nothing is kept.
    pub(super) fn save_picture(&mut self, subfolder: &str, name: &str, bytes: &[u8]) -> io::Result<Option<String>> {
        let had_room = self.keeps_pictures();
        self.picture_bytes += bytes.len();
        if had_room && !self.keeps_pictures() {
            self.notify("The screenshots have reached 150 MB, so later screens have none.")?;
        }
        self.folder.is_some().then(|| self.save(subfolder, name, bytes)).transpose()
    }

    fn save(&self, subfolder: &str, name: &str, bytes: &[u8]) -> io::Result<String> {
        fs::create_dir_all(self.folder().join(subfolder))?;
        fs::write(self.folder().join(subfolder).join(name), bytes)?;
        Ok(format!("{subfolder}/{name}"))
    }

    fn save_exchange(&self, exchange: Exchange) -> io::Result<ModelCall> {
        let Exchange { role, model, messages, pictures, reply, prompt_tokens, completion_tokens, usable } = exchange;
        for (name, jpeg) in pictures {
            self.save("prompts/pictures", &name, &jpeg)?;
        }
        let record = json!({
            "format": 1,
            "role": role,
            "model": model,
            "step": self.state().actions,
            "messages": messages,
            "reply": reply.content,
            "ending": reply.ending,
            "prompt_tokens": prompt_tokens,
            "completion_tokens": completion_tokens,
            "millis": reply.millis,
        });
        let name = format!("{:05}-{role}.json", self.state().total_usage().calls + 1);
        let transcript = self.save("prompts", &name, format!("{record:#}\n").as_bytes())?;
        Ok(ModelCall { role, prompt_tokens, completion_tokens, millis: reply.millis, usable, transcript })
    }
}
