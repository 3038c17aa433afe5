//! Writes the run's folder as the run goes.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::json;

use super::earlier::{MAP_FILE, MapLine};
use crate::agent::{Note, Reflection};
use crate::events::{self, Appender, Event, EventLog, ModelCall};
use crate::map::Change;
use crate::memory::{self, journal};
use crate::model::Exchange;
use crate::report::Live;

pub const HITS_FOLDER: &str = "coverage";
/// So that the folder of even a very long run can be kept as a CI job's artifact.
const MAX_PICTURE_BYTES: usize = 150 << 20;
/// A process that has just been killed may still be letting go.
const LOCK_PATIENCE: Duration = Duration::from_secs(2);

/// One device's way to write. Those of a run share its files.
pub struct Recorder {
    shared: Arc<Shared>,
    device: u32,
    /// These two are opened when they are first needed.
    logcat: Option<Appender>,
    hits: Option<Appender>,
}

struct Shared {
    /// None if nothing is kept.
    folder: Option<PathBuf>,
    events: Mutex<EventLog>,
    memory: Mutex<Appender>,
    map: Mutex<Appender>,
    live: Live,
    picture_bytes: AtomicUsize,
    model_calls: AtomicU64,
}

impl Recorder {
    /// Fails with `AlreadyExists` if the folder holds a run.
    pub fn create(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder).map_err(io::Error::other)?;
        // What is left of a run is not written over either.
        if ["summary.json", "report.html", journal::FILE].iter().any(|name| folder.join(name).exists()) {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        let file = Appender::create_new(&folder.join(events::FILE))?;
        file.try_lock();
        Self::in_folder(folder, EventLog::new(file, &[]))
    }

    /// Goes on after the folder's last event. Fails with `WouldBlock` if that run is still going.
    pub fn resume(folder: &Path) -> io::Result<Self> {
        let (file, began) = (Appender::open(&folder.join(events::FILE))?, Instant::now());
        while !file.try_lock() {
            if began.elapsed() > LOCK_PATIENCE {
                return Err(io::ErrorKind::WouldBlock.into());
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        let file = file.mended()?;
        let recorder =
            Self::in_folder(folder, EventLog::new(file, &events::read_run(folder).map_err(io::Error::other)?))?;
        let pictures = folder.join("screens").read_dir().into_iter().flatten().flatten();
        let bytes = pictures.filter_map(|picture| picture.metadata().ok()).map(|file| file.len() as usize).sum();
        recorder.shared.picture_bytes.store(bytes, Ordering::Relaxed);
        Ok(recorder)
    }

    /// One that only keeps the state, for a replay.
    pub fn scratch() -> Self {
        Self::of(None, EventLog::new(Appender::default(), &[]), Default::default(), Live::silent())
    }

    fn in_folder(folder: &Path, events: EventLog) -> io::Result<Self> {
        let open = |name| Appender::open(&folder.join(name))?.mended();
        let mut recorder =
            Self::of(Some(folder.to_owned()), events, [open(journal::FILE)?, open(MAP_FILE)?], Live::new());
        recorder.append_logcat(&[]).map(|()| recorder)
    }

    fn of(folder: Option<PathBuf>, events: EventLog, journals: [Appender; 2], live: Live) -> Self {
        let ([memory, map], model_calls) = (journals.map(Mutex::new), events.total_usage().calls.into());
        let shared =
            Shared { folder, events: Mutex::new(events), memory, map, live, picture_bytes: 0.into(), model_calls };
        Self { shared: Arc::new(shared), device: 0, logcat: None, hits: None }
    }

    pub fn for_device(&self, index: usize) -> Self {
        Self { shared: Arc::clone(&self.shared), device: index as u32, logcat: None, hits: None }
    }

    pub fn folder(&self) -> &Path {
        self.shared.folder.as_deref().unwrap_or(Path::new(""))
    }

    pub fn keeps_pictures(&self) -> bool {
        self.shared.folder.is_some() && self.shared.picture_bytes.load(Ordering::Relaxed) < MAX_PICTURE_BYTES
    }

    /// Every device waits while this is held, and so would a second call.
    pub fn state(&self) -> MutexGuard<'_, EventLog> {
        lock(&self.shared.events)
    }

    pub fn own_actions(&self) -> u64 {
        self.state().lanes.get(&self.device).map_or(0, |lane| lane.actions)
    }

    pub fn live(&self) -> &Live {
        &self.shared.live
    }

    pub fn emit(&mut self, event: Event) -> io::Result<()> {
        let mut events = self.state();
        let entry = events.append(self.device, event)?;
        self.live().show(&entry.event, &events);
        Ok(())
    }

    /// Says each thing once.
    pub fn notify(&mut self, text: &str) -> io::Result<()> {
        let is_known = self.state().notices.iter().any(|said| said == text);
        if is_known { Ok(()) } else { self.emit(Event::Notice { text: text.to_owned() }) }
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
        let mut file = lock(&self.shared.memory);
        entries.into_iter().try_for_each(|entry| file.append_json(&journal::Line::new(step, entry)))
    }

    pub(super) fn journal_map(&mut self, changes: Vec<Change>) -> io::Result<()> {
        if changes.is_empty() { Ok(()) } else { lock(&self.shared.map).append_json(&MapLine::new(changes)) }
    }

    pub(super) fn append_logcat(&mut self, lines: &[String]) -> io::Result<()> {
        let Some(folder) = &self.shared.folder else { return Ok(()) };
        let open = || Appender::open(&folder.join(logcat_name(self.device)))?.mended();
        let file = self.logcat.take().map_or_else(open, Ok)?;
        self.logcat.insert(file).append(lines.iter().flat_map(|line| [line, "\n"]).collect::<String>().as_bytes())
    }

    pub(super) fn append_hits(&mut self, hits: &[u8]) -> io::Result<()> {
        let Some(folder) = self.shared.folder.as_ref().filter(|_| !hits.is_empty()) else { return Ok(()) };
        let file = self.hits.take().map_or_else(
            || {
                fs::create_dir_all(folder.join(HITS_FOLDER))?;
                Appender::create_new(&folder.join(format!("{HITS_FOLDER}/{}-{}.exec", self.device, self.state().seq)))
            },
            Ok,
        )?;
        self.hits.insert(file).append(hits)
    }

    /// Returns the path within the run's folder, unless nothing is kept.
    pub(super) fn save_picture(&mut self, subfolder: &str, name: &str, bytes: &[u8]) -> io::Result<Option<String>> {
        let had_room = self.keeps_pictures();
        self.shared.picture_bytes.fetch_add(bytes.len(), Ordering::Relaxed);
        if had_room && !self.keeps_pictures() {
            self.notify("The screenshots have reached 150 MB, so later screens have none.")?;
        }
        self.shared.folder.is_some().then(|| self.save(subfolder, name, bytes)).transpose()
    }

    fn save(&self, subfolder: &str, name: &str, bytes: &[u8]) -> io::Result<String> {
        let folder = self.folder().join(subfolder);
        fs::create_dir_all(&folder)?;
        // Two devices may find a screen at once, and a full disk must leave no half of a file.
        let draft = folder.join(format!(".{}.part", self.device));
        fs::write(&draft, bytes)
            .and_then(|()| fs::rename(&draft, folder.join(name)))
            .inspect_err(|_| _ = fs::remove_file(&draft))?;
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
        let name = format!("{:05}-{role}.json", self.shared.model_calls.fetch_add(1, Ordering::Relaxed) + 1);
        let transcript = self.save("prompts", &name, format!("{record:#}\n").as_bytes())?;
        Ok(ModelCall { role, prompt_tokens, completion_tokens, millis: reply.millis, usable, transcript })
    }
}

pub fn logcat_name(device: u32) -> String {
    if device == 0 { "logcat.txt".to_owned() } else { format!("logcat-{device}.txt") }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
