//! The map as a series of changes, so that other devices and a resumed run can build the same one.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Control, ListState, Map, Novelty, Record, View, lists};
use crate::screen::ScreenId;

/// Views and controls are named by their keys.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Change {
    View {
        key: u64,
        screen: u64,
        controls: Vec<Control>,
        came_from: Option<u64>,
    },
    Visit {
        activity: String,
    },
    Try {
        /// Its key, kin and family.
        control: [u64; 3],
        led_to: Option<u64>,
        novelty: Novelty,
        went_astray: bool,
    },
    List {
        id: u64,
        state: ListState,
    },
    Withdrawal {
        control: u64,
    },
    /// It holds only while the device that made it is at work.
    Claim {
        control: u64,
    },
    Round {
        number: u32,
    },
}

impl Map {
    /// What this map's own device has added since the last call.
    pub fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.changes)
    }

    pub(super) fn make(&mut self, change: Change) {
        self.apply(change.clone());
        self.changes.push(change);
    }

    /// Takes in what another device added, or this one before the run was resumed.
    pub fn adopt(&mut self, changes: Vec<Change>) {
        for change in changes {
            if let Change::Try { control: [key, ..], .. } = &change {
                self.hearsay.remove(key);
            }
            self.apply(change);
        }
    }

    fn apply(&mut self, change: Change) {
        match change {
            Change::View { key, screen, controls, came_from } => {
                let (view, came_from) = (self.view_id(key), came_from.map(|parent| self.view_id(parent)));
                self.screens.insert(ScreenId(screen));
                self.kins_seen
                    .extend(controls.iter().filter(|control| control.widget.is_some()).map(|control| control.kin));
                if !self.views[view].is_seen {
                    self.views[view] = View { key, is_seen: true, controls, came_from };
                }
            }
            Change::Visit { activity } => *self.activity_visits.entry(activity).or_default() += 1,
            Change::Try { control, led_to, novelty, went_astray } => {
                self.count_try(control, led_to, novelty, went_astray)
            }
            Change::List { id, state } => _ = self.lists.states.insert(id, state),
            Change::Withdrawal { control } => self.records.entry(control).or_default().withdrawn = true,
            Change::Claim { control } => _ = self.claimed.insert(control),
            Change::Round { number } if number > self.round => {
                (self.round, self.screens_before_round) = (number, self.screens.len());
                (self.lists, self.claimed) = (lists::Lists::default(), BTreeSet::new());
                for record in self.records.values_mut() {
                    *record = Record { leads_to: record.leads_to, ..Record::default() };
                }
            }
            Change::Round { .. } => {}
        }
    }

    /// For when the devices that made them have gone.
    pub fn forget_claims(&mut self) {
        self.claimed.clear();
    }

    fn count_try(&mut self, [key, kin, family]: [u64; 3], led_to: Option<u64>, novelty: Novelty, went_astray: bool) {
        let (destination, first_try) = (led_to.map(|view| self.view_id(view)), self.record_of(key).tries == 0);
        self.claimed.remove(&key);
        for id in BTreeSet::from([key, kin, family]) {
            let record = self.records.entry(id).or_default();
            record.surprises += u32::from(record.leads_to.is_some() && record.leads_to != destination);
            record.leads_to = destination;
            record.tries += 1;
            record.withdrawn |= went_astray && id != family;
            // Passing through on a route says nothing about what else is to be found.
            if novelty == Novelty::NewScreen {
                (record.barren, record.since_new_screen) = (0, 0);
            } else if first_try {
                record.since_new_screen += 1;
                record.barren += u32::from(novelty < Novelty::NewControls);
            }
        }
    }
}
