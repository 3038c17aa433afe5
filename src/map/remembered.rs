//! The part of the map that outlasts a run: where controls led.

use serde::{Deserialize, Serialize};

use super::{Control, Kind, Map, Novelty, Place, View, ViewId, controls};
use crate::screen::Screen;

/// A view is likeliest to be reached the way it was first found, since other ways may need data that came later.
const INDIRECT_COST: u32 = 4;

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
    /// This is how its destination was first found.
    pub discovered: bool,
}

/// What an earlier run said of a control that this one has not tried.
pub(super) struct Hearsay {
    to: ViewId,
    activity: Option<String>,
    discovered: bool,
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
        self.hearsay.insert(exit.control, Hearsay { to, activity: exit.activity.clone(), discovered: exit.discovered });
    }

    /// For a control that is said to lead to an activity that this run has not seen, what doubt adds to the way there.
    pub fn promise(&self, control: &Control) -> Option<u32> {
        let is_new = |activity: &String| !self.activity_visits.contains_key(activity);
        self.hearsay.get(&control.key)?.activity.as_ref().filter(|activity| is_new(activity))?;
        self.edge_by_hearsay(control).map(|(_, doubt)| doubt)
    }

    /// Whether an earlier run settled on just this screen, which is then not one that is still loading.
    pub fn remembers(&self, screen: &Screen) -> bool {
        let view = self.has_hearsay().then(|| self.view_ids.get(&controls::of(screen).0)).flatten();
        view.is_some_and(|&view| !self.views[view].is_seen) && !screen.shows_progress && !screen.is_opaque()
    }

    pub fn has_hearsay(&self) -> bool {
        !self.hearsay.is_empty()
    }

    pub(super) fn edge_by_hearsay(&self, control: &Control) -> Option<(ViewId, u32)> {
        let said = self.hearsay.get(&control.key)?;
        Some((said.to, if said.discovered || self.views[said.to].is_seen { 0 } else { INDIRECT_COST }))
    }

    /// The exit to remember, if this use of the control tells more than the run's earlier ones.
    /// `after` is None if the control led nowhere in the app.
    pub(super) fn learn(&mut self, before: &Place, control: &Control, after: Option<&Place>) -> Option<Exit> {
        let was_expected_to_lead_on = self.hearsay.remove(&control.key).is_some();
        let novelty = after.map_or(Novelty::Nothing, |after| after.novelty);
        let after = after.unwrap_or(before);
        let is_news = self.exits_told.get(&control.key).is_none_or(|&told| novelty > told);
        let is_repeatable = match control.kind {
            Kind::Rotate => false,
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
            discovered: novelty > Novelty::Nothing,
        })
    }

    pub(super) fn view_id(&mut self, key: u64) -> ViewId {
        *self.view_ids.entry(key).or_insert_with(|| {
            self.views.push(View { key, controls: Vec::new(), came_from: None, is_seen: false });
            self.views.len() - 1
        })
    }
}
