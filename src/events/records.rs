//! What a run's state holds for each screen, task, crash and gap.

use serde::Serialize;

use super::trail::{Mark, Trail};
use super::{Author, ModelCall, Outcome, Proof};
use crate::action::Action;
use crate::crash::{Crash, Gap};

/// What one of the run's devices has done.
#[derive(Debug, Default)]
pub struct Lane {
    pub name: Option<String>,
    pub actions: u64,
    /// Why it dropped out of the run.
    pub lost: Option<String>,
    pub trail: Trail,
    /// An index into the run's tasks.
    pub(super) open_task: Option<usize>,
    /// It belongs to the next action.
    pub(super) critique: Option<String>,
}

#[derive(Debug)]
pub struct ScreenRecord {
    pub activity: Option<String>,
    pub screenshot: Option<String>,
    /// The screen and the action that first led to it.
    pub found_by: Option<(String, Action)>,
    /// How many were found before it.
    pub order: usize,
}

/// Times are from the start of exploring.
#[derive(Debug, Clone, Copy)]
pub struct Progress {
    pub millis: u64,
    pub activities: usize,
    pub screens: usize,
}

#[derive(Debug)]
pub struct TaskRecord {
    pub goal: String,
    pub end_condition: String,
    pub by: Author,
    pub is_goal: bool,
    pub outcome: Outcome,
    pub summary: String,
    pub evidence: Option<String>,
    pub lessons: Vec<String>,
    pub actions: u64,
    pub steps: Vec<TaskStep>,
    /// Where on the trail a task of the model's began and ended.
    pub began: Option<Mark>,
    pub ended: Option<Mark>,
}

#[derive(Debug, Serialize)]
pub struct TaskStep {
    pub action: String,
    pub reason: String,
    pub critique: Option<String>,
    pub observation: Option<String>,
}

#[derive(Debug, Clone)]
pub struct CrashRecord {
    pub crash: Crash,
    pub hits: u64,
    /// These three are of its first occurrence.
    pub millis: u64,
    pub screen: Option<String>,
    pub mark: Mark,
    /// The JVM device could vouch for none of its occurrences.
    pub is_doubtful: bool,
    pub follows_gap: Option<String>,
    pub proof: Option<Proof>,
    /// Whether it happened on the base build, if it was tried there.
    pub on_base: Option<bool>,
}

#[derive(Debug)]
pub struct GapRecord {
    pub gap: Gap,
    pub hits: u64,
}

#[derive(Debug, Default, Clone, Copy, Serialize)]
pub struct Usage {
    pub calls: u64,
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
    pub unusable_replies: u64,
    pub millis: u64,
}

impl TaskRecord {
    pub(super) fn new(goal: String, end_condition: String, by: Author, is_goal: bool, began: Mark) -> Self {
        let (summary, evidence, lessons, actions, steps, ended) = Default::default();
        let (outcome, began) = (Outcome::Abandoned, (by == Author::Model).then_some(began));
        Self { goal, end_condition, by, is_goal, outcome, summary, evidence, lessons, actions, steps, began, ended }
    }
}

impl CrashRecord {
    /// How its replays went, in a few words.
    pub fn replays(&self) -> String {
        match &self.proof {
            None | Some(Proof { replays: 0, .. }) => "not replayed".to_owned(),
            Some(Proof { reproduced: 0, .. }) => "not reproduced".to_owned(),
            Some(Proof { replays, reproduced, .. }) => format!("reproduced {reproduced} of {replays}"),
        }
    }
}

impl Usage {
    pub(super) fn of(call: &ModelCall) -> Self {
        let ModelCall { prompt_tokens, completion_tokens, usable, millis, .. } = *call;
        Self { calls: 1, prompt_tokens, completion_tokens, unusable_replies: u64::from(!usable), millis }
    }

    pub fn tokens(&self) -> u64 {
        self.prompt_tokens.saturating_add(self.completion_tokens)
    }

    pub(super) fn add(&mut self, other: Self) {
        self.calls += other.calls;
        self.prompt_tokens = self.prompt_tokens.saturating_add(other.prompt_tokens);
        self.completion_tokens = self.completion_tokens.saturating_add(other.completion_tokens);
        self.unusable_replies += other.unusable_replies;
        self.millis = self.millis.saturating_add(other.millis);
    }
}
