//! Drives the agent and a device: limits, recovery, replays, and the run's folder.

mod base;
mod driver;
pub mod earlier;
mod explore;
mod findings;
pub mod player;
mod proof;
mod recorder;
mod shorten;
mod sightings;

#[cfg(test)]
mod host_work;
#[cfg(test)]
mod proof_tests;
#[cfg(test)]
mod tests;

pub use base::Base;
pub use driver::Stage;
pub use recorder::Recorder;

use std::io;
use std::time::{Duration, Instant};

use self::proof::Prover;
use crate::action::DenyRules;
use crate::agent::{Method, Strategy};
use crate::apk::App;
use crate::crash::Mapping;
use crate::device::{Device, DeviceError, Target};
use crate::events::{Event, Status};
use crate::interrupt::Interrupt;
use crate::memory::{self, Location, Memory, StoreError};
use crate::model::{Client, Embedder, Embeddings, ModelError, ModelOptions};
use crate::persona::{Persona, Secrets};
use crate::screen::Picture;

const MEMORY_FILE: &str = "memory.sqlite";
/// Some vision models refuse a picture that is smaller than one of their patches.
const PROBE_PICTURE_SIDE: u32 = 64;
/// Of the time that `--deadline` leaves, the shares for exploring and then for replays. The rest is for the last step.
const EXPLORING_SHARE: f64 = 0.7;
const PROOF_SHARE: f64 = 0.9;
/// Of the time for replays, when the base build needs some too.
const SHORTENING_SHARE: f64 = 0.7;
const DEADLINE_PASSED: &str = "the --deadline passed";

/// Everything that a run needs, checked.
pub struct Settings {
    pub app: App,
    pub launcher: String,
    pub mapping: Option<Mapping>,
    pub base: Option<Base>,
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
    /// For shortening and replaying crashes. None if they are not to be.
    pub proof_time: Option<Duration>,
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
    #[error("the app must start with no data, and what it has is not droidagent's to clear; pass --allow-clear-data")]
    DataKept,
}

impl Settings {
    fn stage(&self) -> Stage<'_> {
        Stage { package: &self.app.package, secrets: &self.secrets, deny: &self.deny, mapping: self.mapping.as_ref() }
    }
}

/// Runs to the end, whatever happens, and logs how it ended.
pub fn execute(settings: &Settings, recorder: &mut Recorder, interrupt: &Interrupt) -> io::Result<()> {
    let ending = explore_and_prove(settings, recorder, interrupt);
    let model_failed = matches!(&ending, Err(RunError::Model(_))) && !interrupt.is_set();
    let has_acted = recorder.state().actions > 0;
    let (stopped_because, could_not_test) = match ending {
        Ok(why) => (why.to_owned(), false),
        Err(_) if interrupt.has_expired() && has_acted => (DEADLINE_PASSED.to_owned(), false),
        Err(_) if interrupt.has_expired() => (format!("{DEADLINE_PASSED} before the first action; raise it"), true),
        Err(RunError::Model(limit @ (ModelError::BudgetSpent | ModelError::OutOfTime | ModelError::RepliesUsedUp))) => {
            (limit.to_string(), !has_acted)
        }
        Err(error) => (error.to_string(), true),
    };
    recorder.emit(Event::RunEnded { stopped_because, could_not_test, is_void: could_not_test && model_failed })
}

fn explore_and_prove(
    settings: &Settings,
    recorder: &mut Recorder,
    interrupt: &Interrupt,
) -> Result<&'static str, RunError> {
    let picture = settings.method.vision.then(|| Picture::blank(PROBE_PICTURE_SIDE).to_jpeg());
    let client =
        settings.model.clone().map(|options| Client::connect(options, picture, interrupt.clone())).transpose()?;
    let memory = open_memory(settings, recorder, interrupt)?;
    let mut device = settings.target.start(&settings.app, &settings.launcher, interrupt, recorder.live())?;
    let share = if settings.limits.proof_time.is_some() { EXPLORING_SHARE } else { PROOF_SHARE };
    let time = settings.limits.max_time.min(interrupt.time_left().mul_f64(share));
    let ending = explore::explore(settings, device.as_mut(), client, memory, recorder, Instant::now() + time);
    recorder.emit(Event::ExploringEnded)?;
    let device_is_well = matches!(ending, Ok(_) | Err(RunError::Model(_))) && !interrupt.is_set();
    if let Some(time) = settings.limits.proof_time.filter(|_| device_is_well && !recorder.state().crashes.is_empty()) {
        match prove(settings, device, recorder, time.min(interrupt.time_left().mul_f64(PROOF_SHARE)), interrupt) {
            Err(error @ RunError::Folder(_)) => return Err(error),
            Err(error) if interrupt.is_set() && !interrupt.has_expired() => return Err(error),
            Err(error) => {
                let why = if interrupt.has_expired() { DEADLINE_PASSED.to_owned() } else { error.to_string() };
                recorder.notify(&format!(
                    "Replaying the crashes was cut short: {}",
                    why.lines().next().unwrap_or_default()
                ))?;
            }
            Ok(()) => {}
        }
    }
    ending
}

fn prove(
    settings: &Settings,
    mut device: Box<dyn Device>,
    recorder: &mut Recorder,
    time: Duration,
    interrupt: &Interrupt,
) -> Result<(), RunError> {
    let (began, share) = (Instant::now(), if settings.base.is_some() { SHORTENING_SHARE } else { 1.0 });
    let mut prover = Prover::new(device.as_mut(), recorder, settings.stage(), began + time.mul_f64(share));
    prover.prove_all()?;
    let sign_ins = prover.sign_ins;
    let Some(base) = settings.base.as_ref().filter(|_| recorder.state().count_of(Status::New) > 0) else {
        return Ok(());
    };
    if !device.may_clear_data() {
        return Ok(recorder.notify(
            "The base build was not tried, since it would replace the app's data; pass --allow-clear-data.",
        )?);
    }
    drop(device);
    base::try_crashes(base, settings, recorder, (sign_ins, began + time), interrupt)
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
        Err(text) => recorder.notify(&text).map(|()| None)?,
    };
    let mut memory = Memory::open(store, embedder, &settings.app.package, interrupt.clone())?;
    recorder.journal(None, memory.take_changes())?;
    Ok(memory)
}
