//! Drives the agent and a device: limits, recovery, replays, and the run's folder.

mod base;
mod crew;
mod driver;
pub mod earlier;
mod explore;
mod findings;
pub mod merge;
mod outfit;
pub mod player;
mod proof;
mod recorder;
mod setup;
mod shifts;
mod shorten;
mod sightings;
mod wall;

#[cfg(test)]
mod host_work;
#[cfg(test)]
mod proof_tests;
#[cfg(test)]
mod tests;

pub use base::Base;
pub use driver::{Driver, Stage};
pub use recorder::Recorder;
pub use setup::Setup;

use std::io;
use std::time::Duration;

use crate::action::{DenyRules, Script};
use crate::agent::{Method, Shard, Strategy};
use crate::apk::App;
use crate::crash::Mapping;
use crate::device::{DeviceError, Target, jvm};
use crate::events::{CodeCoverage, Event};
use crate::interrupt::Interrupt;
use crate::map;
use crate::memory::{self, Location, StoreError};
use crate::model::{Embeddings, ModelError, ModelOptions};
use crate::persona::{Persona, Secrets};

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
    /// What the run that is being repeated began with, or what the one that is being resumed had learned.
    pub inherited_memory: Vec<memory::Entry>,
    pub inherited_map: Vec<map::Change>,
    pub needs_fresh_app: bool,
    pub setup: Option<Script>,
    pub shard: Shard,
    /// At least one, and all of one kind.
    pub targets: Vec<Target>,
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
    #[error("the run's folder cannot be written ({0}); free some space, then go on with --resume")]
    Folder(#[from] io::Error),
    #[error("{0}")]
    AppDoesNotStart(String),
    #[error("the app must start with no data, and what it has is not droidagent's to clear; pass --allow-clear-data")]
    DataKept,
    #[error("blocked at login: {0}")]
    Blocked(String),
    #[error("{0}")]
    SetupFailed(String),
}

impl RunError {
    /// The run's other devices would fare no better.
    fn ends_every_device(&self) -> bool {
        match self {
            Self::Model(error) => !is_a_limit(error),
            error => matches!(error, Self::Folder(_) | Self::Memory(_) | Self::Device(DeviceError::Interrupted)),
        }
    }
}

fn is_a_limit(error: &ModelError) -> bool {
    matches!(error, ModelError::BudgetSpent | ModelError::OutOfTime | ModelError::RepliesUsedUp)
}

impl Settings {
    fn stage(&self) -> Stage<'_> {
        Stage { package: &self.app.package, secrets: &self.secrets, deny: &self.deny, mapping: self.mapping.as_ref() }
    }
}

/// Runs to the end, whatever happens, and logs how it ended.
pub fn execute(settings: &Settings, recorder: &mut Recorder, interrupt: &Interrupt) -> io::Result<()> {
    let ending = shifts::work(settings, recorder, interrupt);
    if !interrupt.is_set() && !matches!(ending, Err(RunError::Folder(_))) {
        count_methods(settings, recorder, interrupt)?;
    }
    let is_blocked = matches!(ending, Err(RunError::Blocked(_)));
    let model_failed = matches!(&ending, Err(RunError::Model(_))) && !interrupt.is_set();
    let has_acted = recorder.state().actions > 0;
    let (stopped_because, could_not_test) = match ending {
        Ok(why) => (why.to_owned(), false),
        Err(_) if interrupt.has_expired() && has_acted => (DEADLINE_PASSED.to_owned(), false),
        Err(_) if interrupt.has_expired() => (format!("{DEADLINE_PASSED} before the first action; raise it"), true),
        Err(RunError::Model(limit)) if is_a_limit(&limit) => (limit.to_string(), !has_acted),
        Err(error) => (error.to_string(), true),
    };
    let is_void = could_not_test && (model_failed || is_blocked);
    recorder.emit(Event::RunEnded { stopped_because, could_not_test, is_void, is_blocked })
}

fn count_methods(settings: &Settings, recorder: &mut Recorder, interrupt: &Interrupt) -> io::Result<()> {
    let Some(Target::Jvm(options)) = settings.targets.first() else { return Ok(()) };
    if !options.code_coverage || recorder.state().device.is_none() {
        return Ok(());
    }
    let hits = recorder.folder().join(recorder::HITS_FOLDER).read_dir().into_iter().flatten().flatten();
    let (hits, report) = (Vec::from_iter(hits.map(|file| file.path())), recorder.folder().join("coverage.xml"));
    match jvm::measure_coverage(&settings.app, options, (&hits, &report), interrupt, recorder.live()) {
        Ok((covered, counted)) => {
            recorder.emit(Event::CodeCovered(CodeCoverage { covered, counted, packages: settings.app.own_packages() }))
        }
        Err(error) => recorder.notify(&format!("No methods were counted, because {error}")),
    }
}
