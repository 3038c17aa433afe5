//! Writes the run's folder as the run goes.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::json;

use super::appender::Appender;
use super::earlier::{MAP_FILE, MapLine};
use super::log::{EVENTS_FILE, EventLog, read_run};
use crate::device::Progress;
use crate::events::{Event, ModelCall, RunState};
use crate::files::write_atomically;
use crate::map::Change;
use crate::memory::{self, journal};
use crate::model::Exchange;

const COVERAGE_FOLDER: &str = "coverage";
/// So that the folder of even a very long run can be kept as a CI job's artifact.
const MAX_PICTURE_BYTES: usize = 150 << 20;
/// A process that has just been killed may still hold the lock.
const LOCK_TIMEOUT: Duration = Duration::from_secs(2);

/// Shows a run's progress to whoever is waiting for it.
pub trait Monitor: Progress + Send + Sync {
    /// `state` already includes the event.
    fn show(&self, event: &Event, state: &RunState);
}

/// One device's writer. Those of a run share its files.
pub struct Recorder {
    shared: Arc<Shared>,
    device: u32,
    /// These two are opened when they are first needed.
    logcat: Option<Appender>,
    coverage: Option<Appender>,
}

struct Shared {
    folder: PathBuf,
    events: Mutex<EventLog>,
    memory: Mutex<Appender>,
    map: Mutex<Appender>,
    monitor: Arc<dyn Monitor>,
    picture_bytes: AtomicUsize,
    model_calls: AtomicU64,
}

impl Recorder {
    /// Fails with `AlreadyExists` if the folder holds a run.
    pub fn create(folder: &Path, monitor: Arc<dyn Monitor>) -> io::Result<Self> {
        fs::create_dir_all(folder).map_err(io::Error::other)?;
        // What is left of a run is not written over either.
        if ["summary.json", "report.html", journal::FILE].iter().any(|name| folder.join(name).exists()) {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        let file = Appender::create_new(&folder.join(EVENTS_FILE))?;
        file.try_lock();
        Self::open(folder, EventLog::new(file, &[]), monitor)
    }

    /// Goes on after the folder's last event. Fails with `WouldBlock` if that run is still going.
    pub fn resume(folder: &Path, monitor: Arc<dyn Monitor>) -> io::Result<Self> {
        let file = Appender::open(&folder.join(EVENTS_FILE))?;
        let deadline = Instant::now() + LOCK_TIMEOUT;
        while !file.try_lock() {
            if Instant::now() > deadline {
                return Err(io::ErrorKind::WouldBlock.into());
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        let file = file.repaired()?;
        let earlier = read_run(folder).map_err(io::Error::other)?;
        Self::open(folder, EventLog::new(file, &earlier), monitor)
    }

    fn open(folder: &Path, events: EventLog, monitor: Arc<dyn Monitor>) -> io::Result<Self> {
        let journal = |name| Appender::open(&folder.join(name))?.repaired().map(Mutex::new);
        let pictures = folder.join("screens").read_dir().into_iter().flatten().flatten();
        let picture_bytes: u64 = pictures.filter_map(|picture| picture.metadata().ok()).map(|file| file.len()).sum();
        let shared = Shared {
            folder: folder.to_owned(),
            model_calls: events.total_usage().calls.into(),
            events: Mutex::new(events),
            memory: journal(journal::FILE)?,
            map: journal(MAP_FILE)?,
            monitor,
            picture_bytes: (picture_bytes as usize).into(),
        };
        let mut recorder = Self { shared: Arc::new(shared), device: 0, logcat: None, coverage: None };
        recorder.append_logcat(&[])?;
        Ok(recorder)
    }

    pub fn for_device(&self, index: usize) -> Self {
        Self { shared: Arc::clone(&self.shared), device: index as u32, logcat: None, coverage: None }
    }

    pub fn folder(&self) -> &Path {
        &self.shared.folder
    }

    pub fn has_room_for_pictures(&self) -> bool {
        self.shared.picture_bytes.load(Ordering::Relaxed) < MAX_PICTURE_BYTES
    }

    /// Every device waits while this is held, and so would a second call.
    pub fn state(&self) -> MutexGuard<'_, EventLog> {
        lock(&self.shared.events)
    }

    pub fn progress(&self) -> &dyn Progress {
        &*self.shared.monitor
    }

    pub fn emit(&self, event: Event) -> io::Result<()> {
        let mut events = self.state();
        let logged = events.append(self.device, event)?;
        self.shared.monitor.show(&logged.event, &events);
        Ok(())
    }

    /// Says each thing once.
    pub fn notify(&self, text: &str) -> io::Result<()> {
        let is_known = self.state().notices.iter().any(|said| said == text);
        if is_known { Ok(()) } else { self.emit(Event::Notice { text: text.to_owned() }) }
    }

    /// `step` is None for what memory held before the run.
    pub fn append_memory(&self, step: Option<u64>, entries: Vec<memory::Entry>) -> io::Result<()> {
        let mut file = lock(&self.shared.memory);
        entries.into_iter().try_for_each(|entry| file.append_json(&journal::Line::new(step, entry)))
    }

    pub fn append_map(&self, changes: Vec<Change>) -> io::Result<()> {
        if changes.is_empty() { Ok(()) } else { lock(&self.shared.map).append_json(&MapLine::new(changes)) }
    }

    pub fn append_logcat(&mut self, lines: &[String]) -> io::Result<()> {
        let file = match self.logcat.take() {
            Some(file) => file,
            None => Appender::open(&self.folder().join(logcat_name(self.device)))?.repaired()?,
        };
        let text: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
        self.logcat.insert(file).append(text.as_bytes())
    }

    pub fn append_coverage(&mut self, hits: &[u8]) -> io::Result<()> {
        if hits.is_empty() {
            return Ok(());
        }
        let file = match self.coverage.take() {
            Some(file) => file,
            None => {
                let folder = self.folder().join(COVERAGE_FOLDER);
                fs::create_dir_all(&folder)?;
                Appender::create_new(&folder.join(format!("{}-{}.exec", self.device, self.state().seq)))?
            }
        };
        self.coverage.insert(file).append(hits)
    }

    /// Every device's files of hits.
    pub fn coverage_files(&self) -> Vec<PathBuf> {
        let files = self.folder().join(COVERAGE_FOLDER).read_dir().into_iter().flatten().flatten();
        files.map(|file| file.path()).collect()
    }

    /// `path` is within the run's folder, and is returned.
    pub fn save_picture(&self, path: String, bytes: &[u8]) -> io::Result<String> {
        let had_room = self.has_room_for_pictures();
        self.shared.picture_bytes.fetch_add(bytes.len(), Ordering::Relaxed);
        if had_room && !self.has_room_for_pictures() {
            self.notify("The screenshots have reached 150 MB, so later screens have none.")?;
        }
        write_atomically(&self.folder().join(&path), bytes)?;
        Ok(path)
    }

    /// Saves a request and its reply under `prompts/`, and logs the call.
    pub fn save_exchange(&self, exchange: Exchange) -> io::Result<()> {
        let Exchange { role, model, messages, pictures, reply, prompt_tokens, completion_tokens, usable } = exchange;
        for (name, jpeg) in pictures {
            write_atomically(&self.folder().join("prompts/pictures").join(name), jpeg)?;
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
        let number = self.shared.model_calls.fetch_add(1, Ordering::Relaxed) + 1;
        let transcript = format!("prompts/{number:05}-{role}.json");
        write_atomically(&self.folder().join(&transcript), format!("{record:#}\n"))?;
        let call = ModelCall { role, prompt_tokens, completion_tokens, millis: reply.millis, usable, transcript };
        self.emit(Event::ModelCall(call))
    }
}

pub fn logcat_name(device: u32) -> String {
    if device == 0 { "logcat.txt".to_owned() } else { format!("logcat-{device}.txt") }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
