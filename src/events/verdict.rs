//! What a run's state comes to: each crash's status, the gates, and the verdict.

use serde::Serialize;

use super::{CrashRecord, Outcome, Proof, RunState};
use crate::device::DeviceKind;
use crate::text::{count, one_line};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Clean,
    Crashed,
    CouldNotTest,
    GateFailed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    New,
    Known,
    NeedsRealDevice,
}

pub struct Gate {
    /// As the user asked for it.
    pub name: String,
    /// A clause that says what fell short.
    pub shortfall: Option<String>,
}

impl RunState {
    /// A new crash stands however the run ended, unless that made it void.
    pub fn verdict(&self) -> Verdict {
        match &self.ending {
            Some(ending) if ending.is_void => Verdict::CouldNotTest,
            _ if self.count_of(Status::New) > 0 => Verdict::Crashed,
            _ if !self.was_tested() => Verdict::CouldNotTest,
            _ if !self.failed_gates().is_empty() => Verdict::GateFailed,
            _ => Verdict::Clean,
        }
    }

    pub fn was_tested(&self) -> bool {
        self.ending.as_ref().is_some_and(|ending| !ending.could_not_test)
    }

    /// With the reason, for one that does not fail the run.
    pub fn status(&self, record: &CrashRecord) -> (Status, Option<String>) {
        match self.doubt(record) {
            _ if self.start.known_crashes.contains(&record.crash.id) => {
                (Status::Known, Some("it is in the baseline".into()))
            }
            Some(doubt) => (Status::NeedsRealDevice, Some(doubt)),
            None if record.on_base == Some(true) => (Status::Known, Some("it happens on the base build too".into())),
            None => (Status::New, None),
        }
    }

    pub fn count_of(&self, status: Status) -> usize {
        self.crashes.iter().filter(|record| self.status(record).0 == status).count()
    }

    /// Those that fail the run come first.
    pub fn crashes_by_status(&self) -> Vec<&CrashRecord> {
        let mut records: Vec<_> = self.crashes.iter().collect();
        records.sort_by_key(|record| self.status(record).0);
        records
    }

    /// Why the JVM device cannot vouch for the crash.
    fn doubt(&self, record: &CrashRecord) -> Option<String> {
        self.device.as_ref().filter(|device| device.kind == DeviceKind::Jvm)?;
        let gap = match &record.proof {
            Some(Proof { replays: 1.., reproduced: 0, .. }) => return Some("it did not happen again".to_owned()),
            Some(Proof { reproduced: 1.., is_doubtful, follows_gap, .. }) => is_doubtful.then_some(follows_gap)?,
            _ => record.is_doubtful.then_some(&record.follows_gap)?,
        };
        Some(
            gap.as_ref()
                .map_or("it came before the app's first screen".to_owned(), |gap| format!("it follows a gap: {gap}")),
        )
    }

    pub fn gates(&self) -> Vec<Gate> {
        let (asked, screens) = (&self.start.gates, self.screens.len());
        let gate = |name: String, has_failed: bool, shortfall: String| Gate {
            name,
            shortfall: has_failed.then_some(shortfall),
        };
        let coverage = asked.fail_under.map(|least| {
            let reached = (self.coverage() * 10.0).floor() / 10.0;
            gate(
                format!("--fail-under {least}"),
                self.coverage() < least,
                format!("it reached {reached}% of the activities, under {least}%"),
            )
        });
        let screens = asked.min_screens.map(|least| {
            let seen = count(screens, "screen", "screens");
            gate(
                format!("--min-screens {least}"),
                (screens as u64) < least,
                format!("it saw {seen}, fewer than {least}"),
            )
        });
        let texts = asked.must_reach.iter().map(|text| {
            let shown = one_line(text, 100);
            gate(
                format!("--must-reach {shown}"),
                !self.texts_reached.contains(text),
                format!("it never reached \"{shown}\""),
            )
        });
        let goals = self.goals().filter(|_| asked.goals_done).map(|(goal, outcome)| {
            let shown = one_line(goal, 100);
            gate(
                format!("--goal {shown}"),
                outcome != Some(Outcome::Done),
                format!("the goal \"{shown}\" was not done"),
            )
        });
        coverage.into_iter().chain(screens).chain(texts).filter(|_| !self.start.is_shard).chain(goals).collect()
    }

    pub fn failed_gates(&self) -> Vec<String> {
        self.gates().into_iter().filter_map(|gate| gate.shortfall).collect()
    }

    /// The user's goals. One that was never begun has no outcome.
    pub fn goals(&self) -> impl Iterator<Item = (&str, Option<Outcome>)> {
        let outcome =
            |goal: &str| self.tasks.iter().rfind(|task| task.is_goal && task.goal == goal).map(|task| task.outcome);
        self.start.goals.iter().map(move |goal| (goal.as_str(), outcome(goal)))
    }
}
