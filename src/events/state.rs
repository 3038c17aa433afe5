//! The fold of a run's events.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{Author, Entry, Event, ModelCall, Outcome, Start};
use crate::action::Action;
use crate::crash::{Crash, Gap};
use crate::device::DeviceInfo;
use crate::model::Role;

#[derive(Debug, Default)]
pub struct RunState {
    pub start: Start,
    pub device: Option<DeviceInfo>,
    pub actions: u64,
    pub screens: BTreeSet<String>,
    /// Only counted activities, in the order reached.
    pub reached: Vec<String>,
    pub tasks: Vec<TaskRecord>,
    pub crashes: Vec<CrashRecord>,
    pub gaps: Vec<GapRecord>,
    pub usage: BTreeMap<Role, Usage>,
    pub notices: Vec<String>,
    pub rules_matched: BTreeSet<String>,
    pub stopped_because: String,
    pub ready_ms: Option<u64>,
    pub elapsed_ms: u64,
    could_not_test: bool,
    is_void: bool,
    task_is_open: bool,
    since_launch: Vec<Action>,
}

#[derive(Debug, Serialize)]
pub struct TaskRecord {
    pub goal: String,
    pub outcome: Outcome,
    pub by: Author,
    pub actions: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<String>,
    #[serde(skip)]
    pub is_goal: bool,
}

#[derive(Debug)]
pub struct CrashRecord {
    pub crash: Crash,
    pub hits: u64,
    pub needs_real_device: bool,
    /// The actions since the app was launched, when it first happened.
    pub steps: Vec<Action>,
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Clean,
    Crashed,
    CouldNotTest,
    GateFailed,
}

impl RunState {
    pub fn of<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let mut state = Self::default();
        entries.into_iter().for_each(|entry| state.apply(entry));
        state
    }

    pub fn apply(&mut self, entry: &Entry) {
        self.elapsed_ms = entry.elapsed_ms;
        match &entry.event {
            Event::RunStarted(start) => self.start = (**start).clone(),
            Event::DeviceReady { info } => (self.device, self.ready_ms) = (Some(info.clone()), Some(entry.elapsed_ms)),
            Event::AppLaunched { .. } => self.since_launch.clear(),
            Event::ActivityReached { name } => {
                self.reached.extend(self.start.counted.iter().find(|counted| *counted == name).cloned())
            }
            Event::ScreenFound { screen, .. } => _ = self.screens.insert(screen.clone()),
            Event::TaskStarted { goal, by, is_goal, .. } => {
                self.task_is_open = true;
                self.tasks.push(TaskRecord {
                    goal: goal.clone(),
                    outcome: Outcome::Abandoned,
                    by: *by,
                    actions: 0,
                    evidence: None,
                    is_goal: *is_goal,
                });
            }
            Event::Action { action, .. } => {
                self.actions += 1;
                self.since_launch.push(action.clone());
                if let Some(task) = self.open_task() {
                    task.actions += 1;
                }
            }
            Event::RuleMatched { rule } => _ = self.rules_matched.insert(rule.clone()),
            Event::Refused { .. } => _ = self.since_launch.pop(),
            Event::TaskEnded { outcome, evidence, .. } => {
                if let Some(task) = self.open_task() {
                    (task.outcome, task.evidence) = (*outcome, evidence.clone());
                }
                self.task_is_open = false;
            }
            Event::Crash { crash, needs_real_device } => self.add_crash(crash, *needs_real_device),
            Event::DeviceGap(gap) => match self.gaps.iter_mut().find(|known| known.gap.cause == gap.cause) {
                Some(known) => known.hits += 1,
                None => self.gaps.push(GapRecord { gap: gap.clone(), hits: 1 }),
            },
            Event::ModelCall(call) => self.usage.entry(call.role).or_default().add(Usage::of(call)),
            Event::Notice { text } if !self.notices.contains(text) => self.notices.push(text.clone()),
            Event::RunEnded { stopped_because, could_not_test, is_void } => {
                self.is_void = *is_void;
                (self.stopped_because, self.could_not_test) = (stopped_because.clone(), *could_not_test);
            }
            Event::Notice { .. }
            | Event::Observation { .. }
            | Event::Critique { .. }
            | Event::TaskRefused { .. }
            | Event::Unknown => {}
        }
    }

    /// A crash that was found stands, however the run ended, unless that made it void as an experiment.
    pub fn verdict(&self) -> Verdict {
        match self.crashes.iter().any(|record| !record.needs_real_device) {
            _ if self.is_void => Verdict::CouldNotTest,
            true => Verdict::Crashed,
            false if self.could_not_test => Verdict::CouldNotTest,
            false if !self.failed_gates().is_empty() => Verdict::GateFailed,
            false => Verdict::Clean,
        }
    }

    /// The percentage of the counted activities that were reached.
    pub fn coverage(&self) -> f64 {
        match self.start.counted.len() {
            0 => 100.0,
            counted => self.reached.len() as f64 * 100.0 / counted as f64,
        }
    }

    /// Each is a clause that says what fell short.
    pub fn failed_gates(&self) -> Vec<String> {
        let undone = self.goals().filter(|(_, outcome)| self.start.gates.goals_done && *outcome != Some(Outcome::Done));
        undone.map(|(goal, _)| format!("the goal \"{goal}\" was not done")).collect()
    }

    /// The user's goals. One that was never begun has no outcome.
    pub fn goals(&self) -> impl Iterator<Item = (&str, Option<Outcome>)> {
        let outcome =
            |goal: &str| self.tasks.iter().rfind(|task| task.is_goal && task.goal == goal).map(|task| task.outcome);
        self.start.goals.iter().map(move |goal| (goal.as_str(), outcome(goal)))
    }

    /// The user's deny rules that never matched, which may be misspelt.
    pub fn rules_unmatched(&self) -> Vec<&str> {
        self.start.deny.iter().filter(|rule| !self.rules_matched.contains(*rule)).map(String::as_str).collect()
    }

    pub fn total_usage(&self) -> Usage {
        let mut total = Usage::default();
        self.usage.values().for_each(|usage| total.add(*usage));
        total
    }

    fn open_task(&mut self) -> Option<&mut TaskRecord> {
        self.tasks.last_mut().filter(|_| self.task_is_open)
    }

    fn add_crash(&mut self, crash: &Crash, needs_real_device: bool) {
        match self.crashes.iter_mut().find(|known| known.crash.id == crash.id) {
            Some(known) => {
                known.hits += 1;
                known.needs_real_device &= needs_real_device;
            }
            None => self.crashes.push(CrashRecord {
                crash: crash.clone(),
                hits: 1,
                needs_real_device,
                steps: self.since_launch.clone(),
            }),
        }
    }
}

impl Usage {
    fn of(call: &ModelCall) -> Self {
        let ModelCall { prompt_tokens, completion_tokens, usable, millis, .. } = *call;
        Self { calls: 1, prompt_tokens, completion_tokens, unusable_replies: u64::from(!usable), millis }
    }

    pub fn tokens(&self) -> u64 {
        self.prompt_tokens.saturating_add(self.completion_tokens)
    }

    fn add(&mut self, other: Self) {
        self.calls += other.calls;
        self.prompt_tokens = self.prompt_tokens.saturating_add(other.prompt_tokens);
        self.completion_tokens = self.completion_tokens.saturating_add(other.completion_tokens);
        self.unusable_replies += other.unusable_replies;
        self.millis += other.millis;
    }
}
