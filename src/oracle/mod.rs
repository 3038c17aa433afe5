//! Oracles look at each step and say what is wrong with the app.

mod accessibility;
mod crash;
mod layout;
mod problem;
mod screen;
mod state_loss;
mod view;

#[cfg(test)]
mod tests;

pub use problem::{Problem, ProblemKind};

use std::collections::VecDeque;
use std::io;

use self::crash::CrashOracle;
use self::screen::ScreenOracle;
pub use self::state_loss::LEAST_FIELDS_OF_DRAFT;
use self::state_loss::StateLossOracle;
use crate::crash::{Crash, Gap, LogEntry};
use crate::device::Capabilities;
use crate::screen::Screen;
use crate::session::{Listener, Step};

const LOG_LINES_KEPT: usize = 1000;

/// Finds one kind of fault. It is shown every step of one session, in order.
pub trait Oracle {
    fn check(&mut self, step: &Step) -> Vec<Finding>;
}

/// One occurrence of a fault.
#[derive(Debug, Clone)]
pub struct Finding {
    /// The same for every occurrence of one bug, in any run and on any build.
    pub id: String,
    pub evidence: Evidence,
    /// Why it may be the device's fault.
    pub doubt: Option<Doubt>,
}

/// What was seen, for each kind of finding.
#[derive(Debug, Clone)]
pub enum Evidence {
    /// An uncaught exception, a native crash, an ANR or an exit with a failure status.
    Crash(Crash),
    Problem(Problem),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Doubt {
    /// This gap in the device could have caused it.
    Gap(String),
    BeforeFirstScreen,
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
    pub notices: Vec<String>,
    /// The last lines of the device's log.
    pub log: VecDeque<String>,
}

impl Finding {
    /// What is wrong and where, in one line.
    pub fn title(&self) -> String {
        match &self.evidence {
            Evidence::Crash(crash) => crash.headline(),
            Evidence::Problem(problem) => problem.title.clone(),
        }
    }

    pub fn is_crash(&self) -> bool {
        matches!(self.evidence, Evidence::Crash(_))
    }

    pub fn follows_gap(&self) -> Option<String> {
        match &self.doubt {
            Some(Doubt::Gap(cause)) => Some(cause.clone()),
            _ => None,
        }
    }
}

impl From<Problem> for Finding {
    fn from(problem: Problem) -> Self {
        Self { id: problem.id.clone(), evidence: Evidence::Problem(problem), doubt: None }
    }
}

impl Oracles {
    /// Without `finds_problems`, they find only crashes.
    pub fn new(capabilities: Capabilities, finds_problems: bool) -> Self {
        let mut oracles: Vec<Box<dyn Oracle>> = vec![Box::new(CrashOracle::new(capabilities))];
        if finds_problems {
            oracles.push(Box::new(StateLossOracle::default()));
            oracles.push(Box::new(ScreenOracle::default()));
        }
        Self(oracles)
    }

    pub fn check(&mut self, step: &Step) -> Vec<Finding> {
        self.0.iter_mut().flat_map(|oracle| oracle.check(step)).collect()
    }
}

impl Collector {
    pub fn new(capabilities: Capabilities, finds_problems: bool) -> Self {
        Self {
            oracles: Oracles::new(capabilities, finds_problems),
            wants_screenshots: false,
            findings: Vec::new(),
            fatal_gaps: Vec::new(),
            notices: Vec::new(),
            log: VecDeque::new(),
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
            if let LogEntry::Gap(gap @ Gap { trace: Some(_), .. }) = entry {
                self.fatal_gaps.push(gap.clone());
            }
        }
        self.log.extend(step.log.lines.iter().cloned());
        self.log.drain(..self.log.len().saturating_sub(LOG_LINES_KEPT));
        for notice in &step.log.notices {
            if !self.notices.contains(notice) {
                self.notices.push(notice.clone());
            }
        }
        Ok(())
    }
}
