//! What a run's state holds for each screen, task and gap.

use std::collections::BTreeSet;

use serde::Serialize;

use super::history::{History, Position, RecordedStep};
use super::{Author, ModelCall, Outcome, Reproduction, RunState};
use crate::action::Action;
use crate::apk::ChangedMethod;
use crate::configuration::Configuration;
use crate::crash::Gap;

/// What one of the run's devices has done.
#[derive(Debug, Default)]
pub struct DeviceRecord {
    pub name: Option<String>,
    pub actions: u64,
    /// Why it dropped out of the run.
    pub lost: Option<String>,
    pub history: History,
    /// An index into the run's tasks.
    pub(super) open_task: Option<usize>,
    /// It belongs to the next action.
    pub(super) critique: Option<String>,
    /// Where it began the latest of the user's checks.
    pub(super) check_began: Option<Position>,
    pub(super) last_action_used_a_control: bool,
    /// The screen on which a password has just been typed.
    pub(super) password_screen: Option<String>,
    /// Its last action, other than a wait, asked to be signed in.
    pub(super) is_signing_in: bool,
}

#[derive(Debug)]
pub struct ScreenRecord {
    pub activity: Option<String>,
    pub screenshot: Option<String>,
    pub is_web_page: bool,
    /// The screen and the action that first led to it.
    pub found_by: Option<(String, Action)>,
    /// How many were found before it.
    pub order: usize,
    pub position: Position,
    /// Its pictures under other settings.
    pub variants: Vec<(Configuration, String)>,
    /// If it looks different on the base build, its pictures on this build and on that.
    pub difference: Option<[String; 2]>,
}

/// How the app differs from the base build.
#[derive(Debug, Default)]
pub struct ChangesRecord {
    pub methods: Vec<ChangedMethod>,
    pub resources: Vec<String>,
    /// The keys of those methods that have run.
    pub ran: BTreeSet<String>,
}

impl ChangesRecord {
    pub fn missed(&self) -> impl Iterator<Item = &ChangedMethod> {
        self.methods.iter().filter(|method| !self.ran.contains(&method.key))
    }

    pub fn covered(&self) -> usize {
        self.methods.len() - self.missed().count()
    }
}

/// Times are from the start of exploring.
#[derive(Debug, Clone, Copy)]
pub struct CoveragePoint {
    pub actions: u64,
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
    pub steps: Vec<TaskStepRecord>,
    /// Where in the history a task of the model's began.
    pub began: Option<Position>,
    /// Its last part's, if every part has one.
    pub assertion: Option<Action>,
    /// Those that are done. Only a user's goal has more than one.
    pub parts: Vec<PartRecord>,
    /// How the replays of its test went.
    pub test: Option<Reproduction>,
}

#[derive(Debug)]
pub struct PartRecord {
    pub text: String,
    /// It changes nothing, so its assertion may hold before it too.
    pub only_checks: bool,
    pub assertion: Option<Action>,
    pub ended: Position,
}

#[derive(Debug, Serialize)]
pub struct TaskStepRecord {
    pub action: String,
    pub reason: String,
    pub critique: Option<String>,
    pub observation: Option<String>,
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

impl DeviceRecord {
    pub(super) fn note_ready(&mut self, name: Option<String>) {
        self.name = name;
        self.lost = None;
        self.close_task();
        // If the run is being resumed, the device's last action may never have been carried out.
        self.history.note_death();
    }

    pub(super) fn close_task(&mut self) {
        self.open_task = None;
        self.critique = None;
    }
}

impl TaskRecord {
    pub(super) fn new(goal: String, end_condition: String, by: Author, is_goal: bool, began: Position) -> Self {
        Self {
            goal,
            end_condition,
            by,
            is_goal,
            outcome: Outcome::Abandoned,
            summary: String::new(),
            evidence: None,
            lessons: Vec::new(),
            actions: 0,
            steps: Vec::new(),
            began: (by == Author::Model).then_some(began),
            assertion: None,
            parts: Vec::new(),
            test: None,
        }
    }

    /// For a task of several parts, a line for each with its assertion.
    pub fn part_descriptions(&self) -> Vec<String> {
        let parts = self.parts.iter().zip(1..).filter(|_| self.parts.len() > 1);
        let describe = |(part, number): (&PartRecord, usize)| {
            Some(format!("Part {number}: {} ({})", part.text, part.assertion.as_ref()?))
        };
        parts.filter_map(describe).collect()
    }

    /// All that was done for it, with each part's assertion.
    pub fn steps_as_taken(&self, state: &RunState) -> Vec<RecordedStep> {
        let Some(mut from) = self.began.as_ref() else { return Vec::new() };
        let history = state.history_of(from);
        let mut steps = Vec::new();
        for (index, part) in self.parts.iter().enumerate() {
            let path_of = if index == 0 { History::path_through } else { History::steps_between };
            steps.extend(path_of(history, from, &part.ended));
            steps.extend(part.assertion.clone().map(RecordedStep::new));
            from = &part.ended;
        }
        steps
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
