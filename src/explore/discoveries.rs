//! What all of a run's devices have reached and found, as far as that steers them.

use std::collections::BTreeSet;

use crate::events::RunState;
use crate::oracle::FindingIds;

#[derive(Default)]
pub struct Discoveries {
    /// Those that the interface has led to.
    pub activities: BTreeSet<String>,
    /// The keys of the changed methods that have run.
    pub changed_methods: BTreeSet<String>,
    pub findings: FindingIds,
    pub has_found_a_control: bool,
    pub has_used_a_control: bool,
}

impl Discoveries {
    /// What a run that is being resumed had discovered. Empty for a new one.
    pub fn of(earlier: &RunState) -> Self {
        let mut findings = FindingIds::default();
        for record in earlier.findings_with_disproved() {
            findings.insert(&record.finding);
        }
        Self {
            activities: earlier.reached.iter().cloned().collect(),
            changed_methods: earlier.changes.as_ref().map(|changes| changes.ran.clone()).unwrap_or_default(),
            findings,
            has_found_a_control: earlier.has_found_a_control,
            has_used_a_control: earlier.controls_used > 0,
        }
    }
}
