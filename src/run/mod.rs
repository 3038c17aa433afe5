//! Drives the agent and a device: limits, recovery, and the run's folder.

mod driver;
pub mod earlier;
mod explore;
mod recorder;

#[cfg(test)]
mod host_work;
#[cfg(test)]
mod tests;

pub use recorder::Recorder;

use std::io;
use std::time::Duration;

use crate::action::DenyRules;
use crate::agent::{Method, Strategy};
use crate::apk::App;
use crate::device::{DeviceError, Target};
use crate::events::Event;
use crate::interrupt::Interrupt;
use crate::memory::{self, Location, Memory, StoreError};
use crate::model::{Client, Embedder, Embeddings, ModelError, ModelOptions};
use crate::persona::{Persona, Secrets};
use crate::screen::Picture;

const MEMORY_FILE: &str = "memory.sqlite";
/// Some vision models refuse a picture that is smaller than one of their patches.
const PROBE_PICTURE_SIDE: u32 = 64;

/// Everything that a run needs, checked.
pub struct Settings {
    pub app: App,
    pub launcher: String,
    pub persona: Persona,
    pub secrets: Secrets,
    pub deny: DenyRules,
    pub strategy: Strategy,
    pub method: Method,
    pub seed: u64,
    pub limits: Limits,
    pub model: Option<ModelOptions>,
    pub embeddings: Option<Embeddings>,
    /// None for a file in the run's folder.
    pub memory: Option<Location>,
    /// What the run that is being repeated began with.
    pub inherited_memory: Vec<memory::Entry>,
    pub needs_fresh_app: bool,
    pub target: Target,
}

pub struct Limits {
    pub max_time: Duration,
    pub max_actions: u64,
    pub until_covered: bool,
}

/// Why a run ended before its time.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Device(#[from] DeviceError),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Memory(#[from] StoreError),
    #[error("the run's folder cannot be written ({0}); free some space, or name another with --out")]
    Folder(#[from] io::Error),
    #[error("{0}")]
    AppDoesNotStart(String),
    #[error("this run needs the app fresh, and it has data that is not the run's to clear; pass --allow-clear-data")]
    DataKept,
}

/// Runs to the end, whatever happens, and logs how it ended.
pub fn execute(settings: &Settings, recorder: &mut Recorder, interrupt: &Interrupt) -> io::Result<()> {
    let ending = prepare_and_explore(settings, recorder, interrupt);
    let model_failed = matches!(&ending, Err(RunError::Model(error)) if !matches!(error, ModelError::Interrupted));
    let (stopped_because, could_not_test) = match ending {
        Ok(why) => (why.to_owned(), false),
        Err(RunError::Model(limit @ (ModelError::BudgetSpent | ModelError::OutOfTime | ModelError::RepliesUsedUp))) => {
            (limit.to_string(), recorder.state().actions == 0)
        }
        Err(error) => (error.to_string(), true),
    };
    recorder.emit(Event::RunEnded { stopped_because, could_not_test, is_void: could_not_test && model_failed })
}

fn prepare_and_explore(
    settings: &Settings,
    recorder: &mut Recorder,
    interrupt: &Interrupt,
) -> Result<&'static str, RunError> {
    let picture = settings.method.vision.then(|| Picture::blank(PROBE_PICTURE_SIDE).to_jpeg());
    let client =
        settings.model.clone().map(|options| Client::connect(options, picture, interrupt.clone())).transpose()?;
    let memory = open_memory(settings, recorder, interrupt)?;
    let mut device = settings.target.start(&settings.app, &settings.launcher, interrupt, recorder.live())?;
    explore::explore(settings, device.as_mut(), client, memory, recorder)
}

fn open_memory(settings: &Settings, recorder: &mut Recorder, interrupt: &Interrupt) -> Result<Memory, RunError> {
    let own_file = Location::File(recorder.folder().join(MEMORY_FILE));
    let mut store = settings.memory.as_ref().unwrap_or(&own_file).open()?;
    store.put(&settings.inherited_memory)?;
    let opened =
        settings.embeddings.as_ref().map(|source| Embedder::open(source, interrupt, &|text| recorder.live().say(text)));
    let embedder = match opened.transpose().map_err(|why| memory::keywords_warning(&why)) {
        Ok(embedder) => embedder,
        Err(_) if interrupt.is_set() => return Err(ModelError::Interrupted.into()),
        Err(text) if settings.strategy == Strategy::Model => return Err(ModelError::MethodChanged(text).into()),
        Err(text) => recorder.emit(Event::Notice { text }).map(|()| None)?,
    };
    let mut memory = Memory::open(store, embedder, &settings.app.package, interrupt.clone())?;
    recorder.journal(None, memory.take_changes())?;
    Ok(memory)
}
