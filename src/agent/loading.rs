//! Waiting out screens that are still loading.

use std::collections::BTreeSet;

use crate::screen::{Screen, ScreenId};

const WAITS_MILLIS: [u64; 3] = [1000, 2000, 4000];

#[derive(Default)]
pub struct Patience {
    waits: usize,
    /// Screens that looked as busy after the last wait as before: blank pages, or spinners on show.
    never_ready: BTreeSet<ScreenId>,
}

impl Patience {
    /// How long to wait before looking again, or None to go on with the screen as it is.
    pub fn wait_for(&mut self, screen: &Screen) -> Option<u64> {
        if screen.looks_busy() && !self.never_ready.contains(&screen.id) {
            if let Some(&millis) = WAITS_MILLIS.get(self.waits) {
                self.waits += 1;
                return Some(millis);
            }
            self.never_ready.insert(screen.id);
        }
        self.waits = 0;
        None
    }
}
