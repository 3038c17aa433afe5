//! What happened when a control was tried.

use super::place::{Novelty, ViewId};

/// Kept for each of a control's three keys. The counts are for the current round.
#[derive(Debug, Clone, Copy, Default)]
pub struct ControlStats {
    pub tries: u32,
    /// First tries that showed no new control, since the last try that found a screen or ran new code.
    pub unproductive_tries: u32,
    /// First tries since the last try that found a screen or ran new code.
    pub tries_since_discovery: u32,
    /// It crashed the app, opened another app or a denied activity, or was part of a loop.
    pub excluded: bool,
    /// How many tries ran new code or found a screen, in any round.
    pub discoveries: u32,
    /// In any round.
    pub uses: u32,
    pub leads_to: Option<ViewId>,
    /// How often it led somewhere other than the time before.
    pub(super) destination_changes: u32,
}

impl ControlStats {
    pub(super) fn count_try(&mut self, destination: Option<ViewId>, novelty: Novelty, is_first_try: bool) {
        if self.leads_to.is_some() && self.leads_to != destination {
            self.destination_changes += 1;
        }
        // One crash does not make a route worthless.
        if destination.is_some() || self.destination_changes > 1 {
            self.leads_to = destination;
        }
        self.tries += 1;
        self.uses += 1;
        if novelty >= Novelty::NewCode {
            self.discoveries += 1;
            self.unproductive_tries = 0;
            self.tries_since_discovery = 0;
        } else if is_first_try {
            // Later uses are steps on a route, which say nothing about what else there is to find.
            self.tries_since_discovery += 1;
            if novelty < Novelty::NewControls {
                self.unproductive_tries += 1;
            }
        }
    }

    pub(super) fn reset_for_new_round(&mut self) {
        *self = Self { leads_to: self.leads_to, discoveries: self.discoveries, uses: self.uses, ..Self::default() };
    }
}
