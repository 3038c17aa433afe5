//! Everything that a run needs, with its files loaded and its devices chosen.

use std::time::Duration;

use crate::action::{DenyRules, Script};
use crate::agent::{Check, Method, Shard, Strategy};
use crate::apk::{App, Changes};
use crate::configuration::{Configuration, NetworkFault};
use crate::crash::Mapping;
use crate::device::{Install, Progress, Target};
use crate::goals::GoalTest;
use crate::interrupt::Interrupt;
use crate::map;
use crate::memory::{self, Location};
use crate::model::{Embeddings, ModelOptions};
use crate::persona::{Persona, Secrets};
use crate::reproduce::BaseBuild;
use crate::session::SessionConfig;

pub struct Settings {
    pub app: App,
    pub apk_sha256: String,
    pub launcher: String,
    pub mapping: Option<Mapping>,
    pub base: Option<BaseBuild>,
    pub tests_update: bool,
    pub persona: Persona,
    pub secrets: Secrets,
    pub deny: DenyRules,
    pub strategy: Strategy,
    pub method: Method,
    /// The goal of each that needs a new script is among the method's, if there is a model.
    pub tests: Vec<GoalTest>,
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
    pub configuration: Configuration,
    pub checks: Vec<Check>,
    /// Whether to look for more than crashes and failed checks.
    pub finds_problems: bool,
    /// The share of the actions that may go to testing what the app keeps.
    pub data_share: f64,
    /// Those that the explorer tries.
    pub network_faults: Vec<NetworkFault>,
    /// How the app differs from the base build, once that is known.
    pub changes: Option<Changes>,
    pub aims_at_changes: bool,
    pub shard: Shard,
    /// At least one, and all of one kind.
    pub targets: Vec<Box<dyn Target>>,
}

pub struct Limits {
    pub max_time: Duration,
    pub max_actions: u64,
    pub until_covered: bool,
    pub goals_only: bool,
    /// For shortening and replaying what was found. None to skip that.
    pub repro_time: Option<Duration>,
}

impl Settings {
    /// Switches to rules if the model is one that the user did not name and that cannot be used. Returns the notice.
    pub fn fall_back_to_rules(&mut self, interrupt: &Interrupt) -> Option<String> {
        let why = self.model.as_mut()?.reason_to_fall_back(interrupt)?;
        self.strategy = Strategy::Rules;
        self.model = None;
        self.embeddings = None;
        Some(format!("The run uses rules alone, because {why}"))
    }

    /// The model has nothing to do, unless a saved test needs a repair.
    pub fn needs_model_only_for_repairs(&self) -> bool {
        self.limits.goals_only && self.method.goals.is_empty()
    }

    pub(super) fn session_config(&self) -> SessionConfig<'_> {
        SessionConfig {
            package: &self.app.package,
            secrets: &self.secrets,
            deny: &self.deny,
            mapping: self.mapping.as_ref(),
            translations: &self.app.translations,
            configuration: &self.configuration,
        }
    }

    pub(super) fn install<'a>(&'a self, interrupt: &'a Interrupt, progress: &'a dyn Progress) -> Install<'a> {
        let base = self.base_for_update().map(|base| (&base.app, base.launcher.as_str()));
        Install { app: &self.app, launcher: &self.launcher, base, interrupt, progress }
    }

    /// Android refuses to install a lower version over a higher one.
    pub(super) fn base_for_update(&self) -> Option<&BaseBuild> {
        let is_earlier = |base: &&BaseBuild| !base.is_same_file && base.app.version_code <= self.app.version_code;
        self.base.as_ref().filter(is_earlier).filter(|_| self.tests_update)
    }
}
