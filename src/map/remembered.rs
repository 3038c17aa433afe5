//! The part of the map that outlasts a run: where controls led.

use serde::{Deserialize, Serialize};

use super::{Control, Kind, Map, Novelty, Place, View, ViewId, controls};
use crate::screen::Screen;

/// Views and controls are named by their keys.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Exit {
    pub from: u64,
    pub control: u64,
    pub label: String,
    pub is_destructive: bool,
    pub to: u64,
    /// The class of the activity that it led to.
    pub activity: Option<String>,
}

/// What an earlier run said of a control that this one has not tried.
pub(super) struct Hearsay {
    pub to: ViewId,
    activity: Option<String>,
}

impl Map {
    pub fn recall(&mut self, exit: &Exit) {
        let (from, to) = (self.view_id(exit.from), self.view_id(exit.to));
        self.views[from].controls.push(Control {
            kind: Kind::Touch,
            label: exit.label.clone(),
            widget: None,
            key: exit.control,
            kin: exit.control,
            family: exit.control,
            list: 0,
            is_destructive: exit.is_destructive,
            is_field: false,
            is_hearsay: true,
        });
        self.hearsay.insert(exit.control, Hearsay { to, activity: exit.activity.clone() });
    }

    /// Whether the control is said to lead to an activity that this run has not seen.
    pub fn is_promising(&self, control: &Control) -> bool {
        let activity = self.hearsay.get(&control.key).and_then(|said| said.activity.as_ref());
        activity.is_some_and(|activity| !self.activity_visits.contains_key(activity))
    }

    /// Whether an earlier run settled on just this screen, which is then not one that is still loading.
    pub fn remembers(&self, screen: &Screen) -> bool {
        let view = self.has_hearsay().then(|| self.view_ids.get(&controls::of(screen).0)).flatten();
        view.is_some_and(|&view| !self.views[view].is_seen) && !screen.shows_progress && !screen.is_opaque()
    }

    pub fn has_hearsay(&self) -> bool {
        !self.hearsay.is_empty()
    }

    /// The exit to remember, if this use of the control tells more than the run's earlier ones.
    /// `after` is None if the control led nowhere in the app.
    pub(super) fn learn(&mut self, before: &Place, control: &Control, after: Option<&Place>) -> Option<Exit> {
        let was_expected_to_lead_on = self.hearsay.remove(&control.key).is_some();
        let novelty = after.map_or(Novelty::Nothing, |after| after.novelty);
        let after = after.unwrap_or(before);
        let is_news = self.exits_told.get(&control.key).is_none_or(|&told| novelty > told);
        let is_repeatable = match control.kind {
            kind if kind.is_a_shake() => false,
            // Where Back leads depends on the way there, unless leaving saved something.
            Kind::Back => novelty > Novelty::Nothing,
            _ => after.view != before.view,
        };
        if !is_news || !(is_repeatable || was_expected_to_lead_on) {
            return None;
        }
        self.exits_told.insert(control.key, novelty);
        Some(Exit {
            from: self.views[before.view].key,
            control: control.key,
            label: control.label.clone(),
            is_destructive: control.is_destructive,
            to: self.views[after.view].key,
            activity: after.screen.activity.clone(),
        })
    }

    pub(super) fn view_id(&mut self, key: u64) -> ViewId {
        *self.view_ids.entry(key).or_insert_with(|| {
            self.views.push(View { key, controls: Vec::new(), came_from: None, is_seen: false });
            self.views.len() - 1
        })
    }
}
