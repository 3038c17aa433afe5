//! The actions that were taken on one device, and the paths to a position among them.

mod last_steps;
mod span;

#[cfg(test)]
mod tests;

pub use last_steps::{Checkpoint, LastSteps};

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use self::span::Span;
use super::StepLog;
use crate::action::Action;
use crate::screen::Rect;

/// The longest ending that is also tried after the route on which its screen was found.
const MAX_STEPS_AFTER_SCREEN: usize = 16;

/// An action, with what a person needs to picture it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedStep {
    pub action: Action,
    /// It is a step of the user's setup script, so deny rules do not apply to it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_setup: bool,
    /// Its target, in thousandths of the screen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub area: Option<Rect>,
    /// How many other things with its target's label came before the target, where that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label_index: Option<usize>,
    /// In a replay, its target's place among the widgets of that role and id, which no language changes.
    #[serde(skip)]
    pub place: Option<usize>,
    /// In a replay, the names of all the controls that were there to choose from.
    #[serde(skip)]
    pub names_on_screen: Vec<String>,
    /// In a replay, the id of the screen that it was taken on.
    #[serde(skip)]
    pub screen: Option<String>,
    /// Of the screen before it, relative to the run's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub screenshot: Option<String>,
    /// From this step up to the next, in a replay that takes pictures.
    #[serde(default, skip_serializing_if = "StepLog::is_empty")]
    pub log: StepLog,
}

#[derive(Debug, Clone)]
pub struct HistoryEntry {
    pub step: RecordedStep,
    /// Where it was taken.
    pub screen: String,
    pub view: String,
    pub ended_in_launch: bool,
}

#[derive(Debug, Default)]
pub struct History {
    pub entries: Vec<HistoryEntry>,
    /// The entries that made the app's present data are these, and then all from `start` on.
    earlier: Vec<Range<usize>>,
    start: usize,
    /// For each checkpoint, the entries that made its data, and whether that began empty.
    checkpoints: BTreeMap<u32, (Vec<Range<usize>>, bool)>,
    began_fresh: bool,
    launch: usize,
    app_has_died: bool,
}

/// A point in a device's history.
#[derive(Debug, Clone, Default)]
pub struct Position {
    pub device: u32,
    earlier: Vec<Range<usize>>,
    start: usize,
    launch: usize,
    end: usize,
    /// The entry that led here, which the history itself replaces if it killed the app.
    last: Option<HistoryEntry>,
    pub began_fresh: bool,
}

impl RecordedStep {
    pub fn new(action: Action) -> Self {
        Self {
            action,
            is_setup: false,
            area: None,
            label_index: None,
            place: None,
            names_on_screen: Vec::new(),
            screen: None,
            screenshot: None,
            log: StepLog::default(),
        }
    }
}

impl History {
    pub(super) fn note_death(&mut self) {
        self.app_has_died = true;
    }

    /// For an action that was logged and then refused.
    pub(super) fn undo(&mut self) {
        self.entries.truncate(self.entries.len().saturating_sub(1).max(self.launch));
    }

    pub(super) fn note_launch(&mut self, fresh: bool) {
        let died = std::mem::take(&mut self.app_has_died);
        if let Some(last) = self.entries.last_mut() {
            let opened_no_window = last.ended_in_launch && last.step.action.intent().is_some();
            last.ended_in_launch = true;
            // A path to a later position must not stop at this crash, or at an activity that opened no window.
            if (died || opened_no_window) && last.step.action != Action::Update {
                last.step.action = Action::Restart;
                last.step.area = None;
            }
        }
        self.launch = self.entries.len();
        if fresh {
            self.earlier.clear();
            self.start = self.entries.len();
            self.began_fresh = true;
        }
    }

    pub(super) fn note_save(&mut self, checkpoint: u32) {
        let mut parts = self.earlier.clone();
        parts.push(self.start..self.entries.len());
        self.checkpoints.insert(checkpoint, (parts, self.began_fresh));
    }

    /// The restart that follows stands for the stop that came with the restoring.
    pub(super) fn note_restore(&mut self, checkpoint: u32) {
        if let Some((parts, began_fresh)) = self.checkpoints.get(&checkpoint) {
            self.earlier = parts.clone();
            self.began_fresh = *began_fresh;
            self.start = self.entries.len();
            self.launch = self.start;
        }
    }

    pub(super) fn position(&self, device: u32) -> Position {
        Position {
            device,
            earlier: self.earlier.clone(),
            start: self.start,
            launch: self.launch,
            end: self.entries.len(),
            last: self.entries[self.start..].last().cloned(),
            began_fresh: self.began_fresh,
        }
    }

    /// Paths from the app's first screen, shortest first. Each keeps more of what was really done, and the last
    /// keeps all of it.
    pub fn paths_to(&self, position: &Position) -> Vec<Vec<RecordedStep>> {
        let span = self.span(position);
        let Some(last) = span.entries.len().checked_sub(1) else { return vec![span.setup] };
        let lengths = std::iter::successors(Some(1), |length| Some(length * 4));
        let mut cuts: Vec<_> = lengths.map_while(|length| span.entries.len().checked_sub(length)).collect();
        cuts.extend([span.count_before(position.launch).min(last), 0]);
        cuts.sort_by(|a, b| b.cmp(a));
        let mut paths = vec![span.steps([span.shortest_path(last), span.with_its_form(last)].concat())];
        paths.extend(span.across_update(last));
        for cut in cuts {
            paths.push(span.all_from(cut));
            // A screen is first seen just after its data was made, and a view may owe its looks to a later setting.
            if span.entries.len() - cut <= MAX_STEPS_AFTER_SCREEN {
                paths.push(span.all_after_first_arrival(cut, |entry| &entry.screen));
            }
        }
        paths.push(span.all_from(0));
        paths.dedup();
        paths
    }

    /// The last steps, after the shortest route to where they began and after the route on which that was first found.
    pub fn paths_ending_with(&self, steps: usize, position: &Position) -> Vec<Vec<RecordedStep>> {
        let span = self.span(position);
        let Some(cut) = span.entries.len().checked_sub(steps) else { return Vec::new() };
        let ending = Vec::from_iter(cut + 1..span.entries.len());
        vec![span.steps([span.shortest_path(cut), span.with_its_form(cut), ending].concat()), span.all_from(cut)]
    }

    /// By the route on which each screen was first found, which passes through whatever made the data that it shows.
    pub fn first_path_to(&self, position: &Position) -> Vec<RecordedStep> {
        self.path_keeping_all_from(usize::MAX, position)
    }

    /// Every step since the earlier position, after a path to there.
    pub fn path_through(&self, earlier: &Position, position: &Position) -> Vec<RecordedStep> {
        self.path_keeping_all_from(earlier.end, position)
    }

    /// The steps from one position to a later one, and no others.
    pub fn steps_between(&self, earlier: &Position, position: &Position) -> Vec<RecordedStep> {
        let span = self.span(position);
        span.entries[span.count_before(earlier.end)..].iter().map(|entry| entry.step.clone()).collect()
    }

    /// Every step since the app was launched, after a path to the data that it then had.
    pub fn path_since_launch(&self, position: &Position) -> Vec<RecordedStep> {
        self.path_keeping_all_from(position.launch, position)
    }

    /// The shortest route from this screen to each other one, by the steps that led to a position.
    pub fn routes_from(&self, screen: &str, position: &Position) -> BTreeMap<String, Vec<RecordedStep>> {
        let span = self.span(position);
        let moves = span.moves_before(span.entries.len().saturating_sub(1));
        let steps = |route: Vec<usize>| route.into_iter().map(|index| span.entries[index].step.clone()).collect();
        let routes = span.routes_from(screen, moves, |entry| &entry.screen);
        routes.into_iter().map(|(screen, route)| (screen.to_owned(), steps(route))).collect()
    }

    /// The steps of the user's setup script, with which every path to the position begins.
    pub fn setup_before(&self, position: &Position) -> Vec<RecordedStep> {
        self.span(position).setup
    }

    fn path_keeping_all_from(&self, index: usize, position: &Position) -> Vec<RecordedStep> {
        let span = self.span(position);
        match span.entries.len().checked_sub(1) {
            Some(last) => span.all_from(span.count_before(index).min(last)),
            None => span.setup,
        }
    }

    fn span<'a>(&'a self, position: &'a Position) -> Span<'a> {
        let before_last = position.end.saturating_sub(1).clamp(position.start, self.entries.len().max(position.start));
        let ranges = position.earlier.iter().cloned().chain(std::iter::once(position.start..before_last));
        let mut indexes: Vec<_> = ranges.flatten().filter(|&index| index < self.entries.len()).collect();
        let mut setup: Vec<_> = indexes.iter().map(|&index| &self.entries[index]).chain(&position.last).collect();
        indexes.extend(position.last.as_ref().map(|_| before_last));
        let entries = setup.split_off(setup.iter().take_while(|entry| entry.step.is_setup).count());
        let indexes = indexes.split_off(setup.len());
        let mut in_force = None;
        let mut configured_by = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            configured_by.push(in_force);
            if let Action::Configure { to } = &entry.step.action {
                in_force = (!to.is_default()).then_some(index);
            }
        }
        Span { setup: setup.into_iter().map(|entry| entry.step.clone()).collect(), entries, indexes, configured_by }
    }
}
