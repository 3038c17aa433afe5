//! Whether a crash on the JVM device follows from one of its gaps.

use super::Crash;

/// The gaps that the app has met and run on from.
#[derive(Default)]
pub struct RecentGaps {
    in_step: Vec<String>,
}

impl RecentGaps {
    pub fn note(&mut self, cause: &str) {
        self.in_step.push(cause.to_owned());
    }

    pub fn begin_step(&mut self) {
        self.in_step.clear();
    }

    pub fn behind(&self, _: &Crash) -> Option<String> {
        self.in_step.last().cloned()
    }
}
