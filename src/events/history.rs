//! The actions that were taken on one device, and the paths to a position among them.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::action::{Action, Key};
use crate::configuration::Configuration;
use crate::screen::{Rect, Role};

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
    /// Of the screen before it, relative to the run's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub screenshot: Option<String>,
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
    pub(super) device: u32,
    earlier: Vec<Range<usize>>,
    start: usize,
    launch: usize,
    end: usize,
    /// The entry that led here, which the history itself replaces if it killed the app.
    last: Option<HistoryEntry>,
    pub began_fresh: bool,
}

/// What was done from the start of the app's data up to a position. Every path begins with the whole setup.
struct Span<'a> {
    setup: Vec<RecordedStep>,
    entries: Vec<&'a HistoryEntry>,
    /// Where each of `entries` is in the history.
    indexes: Vec<usize>,
    /// For each of `entries`, the `configure` entry that was in force, unless that only set things back.
    configured_by: Vec<Option<usize>>,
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
            screenshot: None,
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
            let opened_no_window = last.ended_in_launch && matches!(last.step.action, Action::Open(_));
            last.ended_in_launch = true;
            // A path to a later position must not stop at this crash, or at an activity that opened no window.
            if died || opened_no_window {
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

impl Span<'_> {
    fn count_before(&self, history_index: usize) -> usize {
        self.indexes.partition_point(|&index| index < history_index)
    }

    /// Each under the configuration that it was taken in.
    fn steps(&self, indexes: Vec<usize>) -> Vec<RecordedStep> {
        let usual = RecordedStep::new(Action::Configure { to: Configuration::default() });
        let mut steps = self.setup.clone();
        let mut in_force = &usual;
        for index in indexes {
            let needed = self.configured_by[index].map_or(&usual, |at| &self.entries[at].step);
            if needed.action != in_force.action {
                steps.push(needed.clone());
                in_force = needed;
            }
            let step = &self.entries[index].step;
            if matches!(step.action, Action::Configure { .. }) {
                in_force = step;
            }
            steps.push(step.clone());
        }
        steps
    }

    /// Every entry from `cut` on, after the entries that first led to its view.
    fn all_from(&self, cut: usize) -> Vec<RecordedStep> {
        self.all_after_first_arrival(cut, |entry| &entry.view)
    }

    fn all_after_first_arrival(&self, cut: usize, place_of: fn(&HistoryEntry) -> &str) -> Vec<RecordedStep> {
        let mut parts = vec![Vec::from_iter(cut + 1..self.entries.len())];
        let mut at = cut;
        loop {
            parts.push(self.with_its_form(at));
            match self.entries.iter().position(|earlier| place_of(earlier) == place_of(self.entries[at])) {
                Some(arrival @ 1..) => at = arrival - 1,
                _ => return self.steps(parts.into_iter().rev().flatten().collect()),
            }
        }
    }

    /// The entry, after those that filled in its screen.
    fn with_its_form(&self, index: usize) -> Vec<usize> {
        let entries = &self.entries;
        let is_same_visit =
            |&earlier: &usize| entries[earlier].view == entries[index].view && !entries[earlier].ended_in_launch;
        let fills_in = |&earlier: &usize| match &entries[earlier].step.action {
            Action::Touch { target } => matches!(target.role, Role::Checkbox | Role::Radio | Role::Switch),
            action => action.typing().is_some(),
        };
        let mut indexes = vec![index];
        indexes.extend((0..index).rev().take_while(is_same_visit).filter(fills_in));
        indexes.reverse();
        indexes
    }

    /// To the view where this entry's step was taken.
    fn shortest_path(&self, goal: usize) -> Vec<usize> {
        let mut exits: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, entry) in self.entries[..goal].iter().enumerate() {
            // Where these lead depends on how the view was reached.
            let varies = entry.ended_in_launch || matches!(entry.step.action, Action::Key(Key::Back) | Action::Rotate);
            let configuration = |index: usize| self.configured_by[index].map(|at| &self.entries[at].step.action);
            let needs_other_configuration =
                configuration(index + 1).is_some_and(|needed| Some(needed) != configuration(goal));
            if !varies && !needs_other_configuration {
                exits.entry(&entry.view).or_default().push(index);
            }
        }
        let first = self.entries[0].view.as_str();
        let mut paths = BTreeMap::from([(first, Vec::new())]);
        let mut queue = VecDeque::from([first]);
        while let Some(view) = queue.pop_front() {
            for &index in exits.get(view).into_iter().flatten() {
                let next = self.entries[index + 1].view.as_str();
                if !paths.contains_key(next) {
                    paths.insert(next, [paths[view].clone(), self.with_its_form(index)].concat());
                    queue.push_back(next);
                }
            }
        }
        paths.remove(self.entries[goal].view.as_str()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::Locator;

    /// Each word is a view's letter and what was done there. `!` is a crash, `=` starts a typed text, and `*` ends a
    /// step of the setup.
    fn history(words: &str) -> History {
        let mut history = History::default();
        history.note_launch(true);
        for word in words.split(' ') {
            if word == "save" {
                history.note_save(1);
                continue;
            }
            if word == "restore" {
                history.note_restore(1);
                continue;
            }
            if word == "!" {
                history.note_death();
                history.note_launch(false);
                continue;
            }
            let (view, name) = word.split_at(1);
            let target = Locator { role: Role::Button, name: name.into(), nth: 0, resource_id: String::new() };
            let action = match name {
                "back" => Action::Key(Key::Back),
                _ if name.starts_with('=') => Action::SetText { target, text: String::new() },
                _ => Action::Touch { target },
            };
            let step = RecordedStep { is_setup: name.ends_with('*'), ..RecordedStep::new(action) };
            history.entries.push(HistoryEntry { step, screen: view.into(), view: view.into(), ended_in_launch: false });
        }
        history
    }

    fn names(path: &[RecordedStep]) -> String {
        let name = |step: &RecordedStep| {
            step.action.target().map_or(step.action.to_string(), |(target, _)| target.name.clone())
        };
        path.iter().map(name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn the_paths_to_a_crash_go_from_the_shortest_to_all_that_was_done() {
        let history = history("Hsync ! Hnew Eback Hmenu Mnew2 E=title Esave Lrow Nprint");
        let paths: Vec<_> = history.paths_to(&history.position(0)).iter().map(|path| names(path)).collect();
        assert_eq!(paths[0], "new =title save row print");
        assert_eq!(paths[paths.len() - 1], "restart the app new press Back menu new2 =title save row print");
    }

    #[test]
    fn a_path_can_keep_a_change_and_its_undoing() {
        let history = history("Hmenu Mback Hadd D=title Dturn Hturn");
        assert_eq!(names(&history.paths_ending_with(2, &history.position(0))[0]), "add =title turn turn");
    }

    #[test]
    fn data_is_made_again_for_a_view_that_a_setting_brought_about() {
        let mut history =
            history("Hsettings Slarge Sback Hnew E=title Esave Lsettings Ssmall Sback Ma Mb Mc Mrow Nsend");
        for entry in history.entries.iter_mut().filter(|entry| entry.view == "M") {
            entry.screen = "L".into();
        }
        let paths = history.paths_to(&history.position(0));
        assert!(paths.iter().any(|path| names(path) == "new =title save b c row send"));
    }

    #[test]
    fn data_that_back_saved_before_a_restart_is_made_again() {
        let history = history("Hnew E=title Eback Lsync ! Lrow Nprint");
        assert_eq!(names(&history.path_since_launch(&history.position(0))), "new =title press Back row print");
    }

    #[test]
    fn every_path_begins_with_the_whole_setup() {
        let history = history("Hnew* E=title* Esave* Hmenu Mback Hprint");
        let paths = history.paths_to(&history.position(0));
        assert_eq!(names(&paths[0]), "new* =title* save* print");
        assert!(paths.iter().all(|path| names(path).starts_with("new* =title* save* ")));
    }

    #[test]
    fn what_was_undone_by_restoring_a_checkpoint_is_on_no_path() {
        let history = history("Hnew Esave save Ldelete Hmenu restore Lrow Nprint");
        assert_eq!(names(history.paths_to(&history.position(0)).last().unwrap()), "new save row print");
    }
}
