//! Crashes, ANRs and exits.

use super::{Evidence, Finding, Oracle};
use crate::action::Action;
use crate::crash::{Crash, Kind, LogEntry};
use crate::session::Step;
use crate::vocabulary::Concept;

pub struct CrashOracle;

impl Oracle for CrashOracle {
    fn check(&mut self, step: &Step) -> Vec<Finding> {
        let crashes = step.log.entries.iter().filter_map(|entry| match entry {
            LogEntry::Crash(crash) if !is_requested_exit(crash, step) => Some(crash.clone()),
            LogEntry::Crash(_) | LogEntry::Gap(_) => None,
        });
        crashes.map(|mut crash| Finding { doubt: crash.doubt.take(), evidence: Evidence::Crash(crash) }).collect()
    }
}

/// The control said that it would end or restart the app, so the status that it exits with means nothing.
fn is_requested_exit(crash: &Crash, step: &Step) -> bool {
    let touched = step.action.as_ref().and_then(Action::target);
    crash.kind == Kind::Exit && touched.is_some_and(|(control, _)| Concept::Quit.is_asked_by(&control.name))
}
