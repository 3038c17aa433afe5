//! Crashes, ANRs and exits.

use super::{Evidence, Finding, Oracle};
use crate::crash::LogEntry;
use crate::session::Step;

pub struct CrashOracle;

impl Oracle for CrashOracle {
    fn check(&mut self, step: &Step) -> Vec<Finding> {
        let crashes = step.log.entries.iter().filter_map(|entry| match entry {
            LogEntry::Crash(crash) => Some(crash.clone()),
            LogEntry::Gap(_) => None,
        });
        crashes.map(|mut crash| Finding { doubt: crash.doubt.take(), evidence: Evidence::Crash(crash) }).collect()
    }
}
