//! Oracles look at each step and say what is wrong with the app.

mod accessibility;
mod cause;
mod control;
mod crash;
mod finding;
mod harm;
mod ids;
mod layout;
mod problem;
mod screen;
mod state_loss;
mod view;

#[cfg(test)]
mod tests;

pub use cause::Cause;
pub use control::Control;
pub use finding::{Evidence, Finding};
pub use harm::Harm;
pub use ids::FindingIds;
pub use problem::{Comparison, Problem, ProblemKind};

use std::collections::VecDeque;
use std::io;

use self::crash::CrashOracle;
use self::screen::ScreenOracle;
pub use self::state_loss::LEAST_FIELDS_OF_DRAFT;
use self::state_loss::StateLossOracle;
use crate::crash::{Gap, LogEntry};
use crate::screen::Screen;
use crate::session::{Listener, Step};

const LOG_LINES_KEPT: usize = 1000;

/// Finds one kind of fault. It is shown every step of one session, in order.
pub trait Oracle {
    fn check(&mut self, step: &Step) -> Vec<Finding>;
}

/// Every oracle, for one session.
pub struct Oracles(Vec<Box<dyn Oracle>>);

/// A listener that keeps what the oracles find, for a session that writes no run.
pub struct Collector {
    oracles: Oracles,
    /// For the rules that look at pixels.
    pub wants_screenshots: bool,
    pub findings: Vec<Finding>,
    /// The gaps that ended the app's process.
    pub fatal_gaps: Vec<Gap>,
    /// Those that it ran on from, each once.
    pub gaps: Vec<Gap>,
    pub notices: Vec<String>,
    /// The last lines of the device's log.
    pub log: VecDeque<String>,
    /// The app's last requests.
    pub requests: VecDeque<String>,
}

impl Oracles {
    /// Without `finds_problems`, they find only crashes.
    pub fn new(finds_problems: bool) -> Self {
        let mut oracles: Vec<Box<dyn Oracle>> = vec![Box::new(CrashOracle)];
        if finds_problems {
            oracles.push(Box::new(StateLossOracle::default()));
            oracles.push(Box::new(ScreenOracle::default()));
        }
        Self(oracles)
    }

    pub fn check(&mut self, step: &Step) -> Vec<Finding> {
        if step.is_on_base_build {
            return Vec::new();
        }
        self.0.iter_mut().flat_map(|oracle| oracle.check(step)).collect()
    }
}

impl Collector {
    pub fn new(finds_problems: bool) -> Self {
        Self {
            oracles: Oracles::new(finds_problems),
            wants_screenshots: false,
            findings: Vec::new(),
            fatal_gaps: Vec::new(),
            gaps: Vec::new(),
            notices: Vec::new(),
            log: VecDeque::new(),
            requests: VecDeque::new(),
        }
    }
}

impl Listener for Collector {
    fn wants_screenshot(&self, _: &Screen) -> bool {
        self.wants_screenshots
    }

    fn after_step(&mut self, step: &Step) -> io::Result<()> {
        self.findings.extend(self.oracles.check(step));
        for entry in &step.log.entries {
            match entry {
                LogEntry::Gap(gap) if gap.trace.is_some() => self.fatal_gaps.push(gap.clone()),
                LogEntry::Gap(gap) if !self.gaps.contains(gap) => self.gaps.push(gap.clone()),
                LogEntry::Gap(_) | LogEntry::Crash(_) => {}
            }
        }
        self.log.extend(step.log.lines.iter().cloned());
        self.log.drain(..self.log.len().saturating_sub(LOG_LINES_KEPT));
        self.requests.extend(step.log.requests.iter().cloned());
        self.requests.drain(..self.requests.len().saturating_sub(LOG_LINES_KEPT));
        for notice in &step.log.notices {
            if !self.notices.contains(notice) {
                self.notices.push(notice.clone());
            }
        }
        Ok(())
    }
}
