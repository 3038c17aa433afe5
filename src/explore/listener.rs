//! Shows each of a session's steps to the oracles, and has the step and its crashes recorded.

use std::collections::BTreeSet;
use std::io;

use super::coordinator::Coordinator;
use crate::action::Action;
use crate::apk::{ChangeIds, Changes};
use crate::crash::LogEntry;
use crate::events::Event;
use crate::oracle::{Finding, Oracles};
use crate::screen::Screen;
use crate::session::{Listener, Origin, Step};
use crate::store::{Recorder, StepRecorder};

pub struct RunListener<'a> {
    steps: StepRecorder,
    oracles: Oracles,
    coordinator: &'a Coordinator,
    changes: Option<&'a Changes>,
    /// Why the explorer is taking its next action.
    reason: String,
    actions: u64,
    is_setup: bool,
    /// What the oracles found on the current screen. Each is recorded once the explorer has taken its picture.
    problems: Vec<Finding>,
    /// The changed methods that newly run code was near.
    near_changes: Option<ChangeIds>,
}

impl<'a> RunListener<'a> {
    pub fn new(
        recorder: Recorder,
        oracles: Oracles,
        coordinator: &'a Coordinator,
        changes: Option<&'a Changes>,
    ) -> Self {
        Self {
            steps: StepRecorder::new(recorder),
            oracles,
            coordinator,
            changes,
            reason: String::new(),
            actions: 0,
            is_setup: false,
            problems: Vec::new(),
            near_changes: None,
        }
    }

    pub fn recorder(&self) -> &Recorder {
        self.steps.recorder()
    }

    /// Those of this session.
    pub fn actions(&self) -> u64 {
        self.actions
    }

    pub fn explain_next_action(&mut self, reason: &str) {
        reason.clone_into(&mut self.reason);
    }

    /// The findings other than crashes since the last action.
    pub fn take_problems(&mut self) -> Vec<Finding> {
        std::mem::take(&mut self.problems)
    }

    /// None if no code near a change has run for the first time since the last call.
    pub fn take_near_changes(&mut self) -> Option<ChangeIds> {
        self.near_changes.take()
    }

    fn note_progress(&self, step: &Step) {
        let was_ended_by_gap =
            step.log.entries.iter().any(|entry| matches!(entry, LogEntry::Gap(gap) if gap.trace.is_some()));
        let uses_a_control = step.action.as_ref().is_some_and(Action::uses_a_control) && !self.is_setup;
        let mut discoveries = self.coordinator.discoveries();
        discoveries.has_used_a_control |= uses_a_control && !step.was_refused() && !was_ended_by_gap;
        if !step.follows_intent {
            discoveries.activities.extend(step.activities.iter().cloned());
        }
    }

    fn record_changed_methods(&mut self, step: &Step) -> io::Result<()> {
        let Some(changes) = self.changes.filter(|_| !step.new_methods.is_empty()) else { return Ok(()) };
        if let Some(near) = changes.near_to(&step.new_methods) {
            self.near_changes.get_or_insert_default().extend(near);
        }
        let ran = BTreeSet::from_iter(&step.new_methods);
        let mut keys =
            Vec::from_iter(changes.methods.iter().map(|method| &method.key).filter(|key| ran.contains(key)).cloned());
        keys.retain(|key| self.coordinator.discoveries().changed_methods.insert(key.clone()));
        if keys.is_empty() { Ok(()) } else { self.recorder().emit(Event::ChangedMethodsRan { keys }) }
    }
}

impl Listener for RunListener<'_> {
    fn before_action(&mut self, action: &Action, origin: Origin, screen: &Screen) -> io::Result<()> {
        self.actions += 1;
        self.is_setup = origin == Origin::Setup;
        self.problems.clear();
        let reason = if self.is_setup { "It is a step of the setup script." } else { &self.reason };
        self.steps.record_action(action, reason, self.is_setup, screen)
    }

    fn wants_screenshot(&self, screen: &Screen) -> bool {
        self.steps.wants_screenshot(screen)
    }

    fn after_step(&mut self, step: &Step) -> io::Result<()> {
        let (mut crashes, problems): (Vec<_>, Vec<_>) =
            self.oracles.check(step).into_iter().partition(Finding::is_crash);
        for crash in &mut crashes {
            self.coordinator.discoveries().add(crash);
        }
        self.problems.extend(problems);
        self.note_progress(step);
        self.steps.record_step(step, crashes)?;
        self.record_changed_methods(step)
    }
}
