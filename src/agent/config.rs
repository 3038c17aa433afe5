//! What an agent knows before it sees a screen, and which part of the work is its own.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::strategy::Strategy;
use crate::action::Script;
use crate::apk::{ActivityLabel, ChangeIds, Intent, Share};
use crate::configuration::{Configuration, Locale, NetworkFault};
use crate::persona::Persona;
use crate::start_time::StartTime;

const MAX_SHARDS: u64 = 1000;

#[derive(Clone)]
pub struct AgentConfig {
    pub strategy: Strategy,
    pub seed: u64,
    pub persona: Persona,
    pub shard: Shard,
    pub app: AppFacts,
    /// What has changed since the base build, if the run is to aim at that.
    pub changed_labels: Vec<(ActivityLabel, ChangeIds)>,
    pub checks: Vec<Check>,
    pub network_faults: Vec<NetworkFault>,
    /// The settings that the user has chosen, which stay as they are.
    pub configuration: Configuration,
    /// When the clock starts, on a simulated device.
    pub now: Option<StartTime>,
    pub has_guards: bool,
    pub goals_only: bool,
    /// The run looks for more than crashes.
    pub finds_problems: bool,
    /// The share of the actions that may go to testing what the app keeps.
    pub data_share: f64,
    pub tests_update: bool,
    /// A phone is slow to reconfigure and is somebody's, so only a simulated device's settings are varied.
    pub is_simulated: bool,
    pub has_checkpoints: bool,
    /// A server may lock an account after too many refused sign-ins.
    pub has_network: bool,
}

impl AgentConfig {
    pub fn explores_by_rules(&self) -> bool {
        self.strategy.has_rules() && !self.goals_only
    }
}

/// What the APK says.
#[derive(Clone, Default)]
pub struct AppFacts {
    pub activity_labels: Vec<ActivityLabel>,
    /// This agent's part of them.
    pub intents: Vec<Intent>,
    pub shares: Vec<Share>,
    /// The actions that its own receivers are declared for.
    pub broadcasts: Vec<String>,
    pub locales: Vec<Locale>,
    pub permissions: Vec<String>,
    pub min_sdk: u32,
    pub target_sdk: u32,
}

/// A script of the user's, to be played wherever it applies.
#[derive(Clone)]
pub struct Check {
    pub name: String,
    pub script: Script,
}

/// One of several runs that share the work and cannot communicate.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    /// Counted from 0.
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub fn owns(self, number: u64) -> bool {
        number % self.count == self.index
    }

    /// Its share of a list that every shard has.
    pub fn share_of<T>(self, items: Vec<T>) -> Vec<T> {
        items.into_iter().zip(0..).filter(|(_, number)| self.owns(*number)).map(|(item, _)| item).collect()
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
        match numbers {
            Some((number @ 1.., count @ ..=MAX_SHARDS)) if number <= count => Ok(Self { index: number - 1, count }),
            _ => Err(format!("write it like 2/4, counting from 1, with at most {MAX_SHARDS} shards")),
        }
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        format!("{}/{}", shard.index + 1, shard.count)
    }
}
