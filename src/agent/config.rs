//! What an agent knows before it sees a screen, and which part of the work is its own.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::apk::{ActivityLabel, ChangeIds, Intent};
use crate::persona::Persona;

const MAX_SHARDS: u64 = 1000;

pub struct AgentConfig {
    pub seed: u64,
    pub persona: Persona,
    pub intents: Vec<Intent>,
    pub activity_labels: Vec<ActivityLabel>,
    /// What has changed since the base build, if the run is to aim at that.
    pub changed_labels: Vec<(ActivityLabel, ChangeIds)>,
    pub shard: Shard,
    pub has_checkpoints: bool,
    /// The explorer rotates each screen and kills its process between the agent's tasks.
    pub is_state_tested: bool,
    /// A server may lock an account after too many refused sign-ins.
    pub has_network: bool,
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
