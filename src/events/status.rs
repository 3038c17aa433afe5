//! Whose fault each finding is, and whether it fails the run.

use serde::Serialize;

use super::findings::OnBase;
use super::{FindingRecord, Reproduction, RunState};

const NO_TIME: &str = "there was no time to try the base build; allow more with --deadline or --repro-time";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    New,
    /// The run has a base build, and did not get to try the finding there.
    NotCompared,
    Known,
    NeedsRealDevice,
}

impl RunState {
    pub fn status(&self, record: &FindingRecord) -> Status {
        self.explained_status(record).0
    }

    /// With the reason, for any but a new one.
    pub fn explained_status(&self, record: &FindingRecord) -> (Status, Option<String>) {
        if self.info.baseline.iter().any(|entry| entry.covers(record, self)) {
            return (Status::Known, Some("it is in the baseline".to_owned()));
        }
        match (&record.on_base, self.why_device_is_needed(record)) {
            (OnBase::Happened, _) => (Status::Known, Some("it happens on the base build too".to_owned())),
            (OnBase::NotTried(why), doubt)
                if self.info.has_base_build && (doubt.is_none() || self.info.gates.no_suspected_crash) =>
            {
                (Status::NotCompared, Some(why.as_deref().unwrap_or(NO_TIME).to_owned()))
            }
            (_, Some(doubt)) => (Status::NeedsRealDevice, Some(doubt)),
            (_, None) => (Status::New, None),
        }
    }

    /// Whether a finding of its kind fails the run when it is new.
    pub fn is_gated(&self, record: &FindingRecord) -> bool {
        self.info.gates.apply_to(&record.finding)
    }

    pub fn fails_run(&self, record: &FindingRecord) -> bool {
        self.is_gated(record) && self.status(record) == Status::New
    }

    /// How many findings would fail the run unless the base build has them too, and were not tried there.
    pub fn count_not_compared(&self) -> usize {
        let gated = self.findings().into_iter().filter(|record| self.is_gated(record));
        gated.filter(|record| self.status(record) == Status::NotCompared).count()
    }

    /// How many findings of wrong data would fail the run if confirmed, and were not replayed in time.
    pub fn count_undecided(&self) -> usize {
        let undecided = self.findings_with_disproved().iter().filter(|record| record.is_undecided());
        undecided.filter(|record| self.is_gated(record) && self.status(record) != Status::Known).count()
    }

    pub fn count_crashes(&self, status: Status) -> usize {
        self.crashes().into_iter().filter(|(record, _)| self.status(record) == status).count()
    }

    fn why_device_is_needed(&self, record: &FindingRecord) -> Option<String> {
        self.device.as_ref().filter(|device| device.is_simulated() && record.finding.is_crash())?;
        // If the base build lives with the gap, it is this build's fault that it does not.
        if let Some(doubt) = record.doubt().filter(|_| record.on_base != OnBase::DidNotHappen { met_gap: true }) {
            return Some(format!("it follows a gap: {doubt}"));
        }
        let was_replayed =
            matches!(record.reproduction, Some(Reproduction { replays: 1.., could_not_replay: None, .. }));
        (was_replayed && record.times_seen() == 1)
            .then(|| "it was seen once, and did not happen when its steps were replayed".to_owned())
    }
}
