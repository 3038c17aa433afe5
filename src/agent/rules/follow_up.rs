//! What follows a change to a setting: using what the setting may govern.

use std::collections::{BTreeSet, VecDeque};

use crate::action::{Action, Key};
use crate::agent::policy::Choice;
use crate::map::{Control, ControlKind, Map, Place};
use crate::screen::Role;
use crate::vocabulary::Concept;

const MAX_CONTROLS_OF_SCREEN: usize = 4;
const STAGES: usize = 3;

#[derive(Clone, Copy)]
enum Stage {
    /// The buttons beside the setting, such as one that refreshes.
    UseButtons,
    /// With the screen's own button if it has one, since Back may discard the change.
    Leave,
    Background,
    UseControls,
}

pub struct FollowUp {
    stages: VecDeque<Stage>,
    /// The controls that this stage has still to use, by their `activity_key`.
    unused: Vec<u64>,
    has_gone_back: bool,
}

pub enum FollowUpStep<'a> {
    Use(&'a Control),
    Do(Choice),
}

impl FollowUp {
    pub fn of_edit() -> Self {
        Self::new([Stage::UseButtons, Stage::Leave, Stage::UseControls])
    }

    /// The screen's other settings are changed first, so that one trip serves them all.
    pub fn of_toggle(others: Vec<u64>) -> Self {
        Self { unused: others, ..Self::new([Stage::Leave, Stage::Background, Stage::UseControls]) }
    }

    fn new(stages: [Stage; STAGES]) -> Self {
        Self { stages: stages.into(), unused: Vec::new(), has_gone_back: false }
    }

    /// None once it is over.
    pub fn next<'a>(&mut self, place: &'a Place, map: &Map) -> Option<FollowUpStep<'a>> {
        loop {
            if let Some(step) = self.use_next_control(place) {
                return Some(step);
            }
            match self.stages.pop_front()? {
                Stage::UseButtons => self.unused = one_of_each_group(place, |role| role == Role::Button),
                Stage::UseControls => {
                    self.unused = one_of_each_group(place, |role| !matches!(role, Role::Checkbox | Role::Switch));
                }
                Stage::Leave => match leave(place, map) {
                    Some(step) => return Some(step),
                    None => continue,
                },
                Stage::Background => {
                    let choice = Choice::new(Action::Background, "The setting should outlast an interruption.");
                    return Some(FollowUpStep::Do(choice));
                }
            }
        }
    }

    fn use_next_control<'a>(&mut self, place: &'a Place) -> Option<FollowUpStep<'a>> {
        let had_gone_back = std::mem::take(&mut self.has_gone_back);
        if let Some(control) = place.controls.iter().find(|control| self.unused.contains(&control.activity_key)) {
            self.unused.retain(|&key| key != control.activity_key);
            return Some(FollowUpStep::Use(control));
        }
        let is_toggling = self.stages.len() == STAGES;
        if self.unused.is_empty() || had_gone_back || is_toggling {
            self.unused.clear();
            return None;
        }
        self.has_gone_back = true;
        Some(FollowUpStep::Do(Choice::new(Action::Key(Key::Back), "The setting may govern other controls there.")))
    }
}

/// None on the app's first screen, where Back would close the app.
fn leave<'a>(place: &'a Place, map: &Map) -> Option<FollowUpStep<'a>> {
    let confirms = |control: &&Control| {
        let button = place.widget_of(control).filter(|widget| widget.locator.role == Role::Button);
        control.kind == ControlKind::Touch && button.is_some_and(|button| button.asks_for(Concept::Submit))
    };
    if let Some(button) = place.controls.iter().rfind(confirms) {
        return Some(FollowUpStep::Use(button));
    }
    let back = place.controls.iter().find(|control| control.kind == ControlKind::Back)?;
    let choice = Choice::new(Action::Key(Key::Back), "What was changed may govern another screen.");
    (!map.is_on_launch_view(back)).then_some(FollowUpStep::Do(choice))
}

/// Of the harmless touches, the last few, since an app bar comes before a screen's own content.
fn one_of_each_group(place: &Place, has_wanted_role: impl Fn(Role) -> bool) -> Vec<u64> {
    let mut groups = BTreeSet::new();
    let is_wanted = |control: &&Control| {
        let Some(widget) = place.widget_of(control).filter(|_| control.kind == ControlKind::Touch) else {
            return false;
        };
        let is_harmless = !(control.is_field || control.is_destructive || control.changes_language);
        let is_first_of_rows = !widget.in_list || groups.insert(control.group_key);
        is_harmless && is_first_of_rows && has_wanted_role(widget.locator.role) && !widget.mentions(Concept::Cancel)
    };
    let controls = place.controls.iter().rev().filter(is_wanted);
    controls.take(MAX_CONTROLS_OF_SCREEN).map(|control| control.activity_key).collect()
}
