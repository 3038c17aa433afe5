//! After exploring: first whose fault each finding is, and then a short script for it that has been replayed three times.

mod base;
mod blame;
mod case;
mod checkpoints;
mod confirm;
mod data;
mod looks;
mod player;
mod polish;
mod replay;
mod script_player;
mod seek;
mod shorten;
mod sign_ins;
mod simplify;
mod spares;
mod task;
mod task_script;
mod trial;

#[cfg(test)]
mod tests;

pub use base::BaseBuild;
pub use replay::{LAST_WAIT, Replay, ReplayOptions, ReplayOutcome};
pub use script_player::{ScriptOptions, ScriptReplay, play_script};
pub use spares::Spares;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use self::case::Case;
use self::seek::{Attempt, Search};
use self::sign_ins::SignInBudget;
use crate::device::{Capabilities, Device, DeviceError};
use crate::events::{Checkpoint, FindingRecord, RecordedStep, RunState, Status};
use crate::session::{AppData, SessionConfig, SessionError};
use crate::store::Recorder;
use crate::text::{count, one_line};

const REPLAYS: u32 = 3;
pub const STEP_TIMEOUT: Duration = Duration::from_secs(10);
/// While shortening, most controls that are missing will never come.
const SHORT_STEP_TIMEOUT: Duration = Duration::from_secs(3);
/// Work that does not bear on the verdict gets half as long as exploring took, and at least this.
const LEAST_OPTIONAL_TIME: Duration = Duration::from_secs(20);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Build {
    Tested,
    Base,
}

pub trait Builds {
    /// On a phone, a change of build is an installation, and loses the app's data.
    fn device_with(&mut self, build: Build) -> Result<&mut dyn Device, DeviceError>;
}

pub struct Reproducer<'a> {
    builds: &'a mut dyn Builds,
    capabilities: Capabilities,
    recorder: &'a Recorder,
    config: SessionConfig<'a>,
    base: Option<&'a BaseBuild>,
    deadline: Instant,
    sign_ins: SignInBudget,
    /// Those that the device with the build under test saved while it explored, oldest first.
    checkpoints: Vec<Checkpoint>,
    spares: Spares,
    /// Those that did not lead to their finding, each with its id and whether the data was kept.
    failed_searches: BTreeSet<(String, bool, Search)>,
}

impl<'a> Reproducer<'a> {
    pub fn new(
        builds: &'a mut dyn Builds,
        recorder: &'a Recorder,
        config: SessionConfig<'a>,
        base: Option<&'a BaseBuild>,
        deadline: Instant,
    ) -> Result<Self, SessionError> {
        let capabilities = builds.device_with(Build::Tested)?.capabilities();
        Ok(Self {
            builds,
            capabilities,
            recorder,
            config,
            base,
            deadline,
            sign_ins: SignInBudget::default(),
            checkpoints: Vec::new(),
            spares: Spares::default(),
            failed_searches: BTreeSet::new(),
        })
    }

    pub fn with_checkpoints(self, checkpoints: Vec<Checkpoint>) -> Self {
        Self { checkpoints, ..self }
    }

    pub fn with_spares(self, spares: Spares) -> Self {
        Self { spares, ..self }
    }

    pub fn reproduce_all(&mut self) -> Result<(), SessionError> {
        self.settle_without_base()?;
        // Clearing the data signs the app out, so all that may need it comes first.
        self.reproduce_with_kept_data()?;
        self.judge(|state, record| record.finding.is_crash() && state.status(record) != Status::Known)?;
        self.confirm_wrong_data(true)?;
        self.judge(|state, record| {
            !record.finding.is_crash() && state.is_gated(record) && state.status(record) == Status::NotCompared
        })?;
        self.polish_crashes()?;
        self.polish_problems(
            |state, record| state.is_gated(record) && state.status(record) != Status::Known,
            self.deadline,
        )?;
        self.replay_tasks()?;
        self.confirm_wrong_data(false)?;
        if self.base.is_some() {
            let cases =
                self.cases(|state, record| !state.is_gated(record) && state.status(record) == Status::NotCompared);
            self.compare_others(&cases, self.optional_deadline())?;
        }
        // On a phone each replay takes long, and so is spent only on what decides the verdict.
        if self.capabilities.has_virtual_clock {
            self.polish_problems(|state, record| state.status(record) != Status::Known, self.optional_deadline())?;
        }
        self.compare_looks()?;
        self.warn_of_shortfalls()
    }

    /// Finds out whether the base build has each of these findings, and whether a gap is behind it.
    fn judge(&mut self, is_wanted: impl Fn(&RunState, &FindingRecord) -> bool) -> Result<(), SessionError> {
        let is_open = |state: &RunState, record: &FindingRecord| is_wanted(state, record) && !record.on_base.is_tried();
        if self.base.is_some() && self.capabilities.is_simulated {
            // Most findings are old, which one replay on the base build shows.
            self.look_on_base(&self.cases(is_open), Instant::now() + self.time_left() / 2)?;
        }
        let mut cases = self.cases(is_open);
        cases.retain(|case| self.base.is_some() || self.may_need_gap(case));
        // A change of build is free on a simulated device, so there each finding gets its answer before the next.
        let batch = if self.capabilities.is_simulated { 1 } else { cases.len().max(1) };
        for cases in cases.chunks(batch) {
            let mut searches = Vec::new();
            for case in cases.iter().filter(|case| self.is_open(case)).collect::<Vec<_>>() {
                self.recorder.progress().detail(&format!("Finding the steps to {}", case.finding.title()));
                // One answer may decide the run, so each search may take long, and leaves time for the base build.
                let attempt = &mut Attempt::new(case, self.starting_data(), Instant::now() + self.time_left() / 2);
                let base_replays = self.show(attempt)?;
                searches.extend((base_replays.is_some() || attempt.is_complete).then_some((case.id(), base_replays)));
            }
            for (id, base_replays) in searches {
                // It is read again, for the steps that have just been found.
                for case in self.cases(|_, record| record.id() == id) {
                    self.compare(&case, base_replays)?;
                }
            }
        }
        Ok(())
    }

    /// In the order of `RunState::findings`.
    fn cases(&self, is_wanted: impl Fn(&RunState, &FindingRecord) -> bool) -> Vec<Case> {
        let state = self.recorder.state();
        let records = state.findings().into_iter().filter(|record| is_wanted(&state, record));
        records.filter_map(|record| Case::of(record, &state)).collect()
    }

    /// None if the steps would sign in, and no more of that is allowed. `reserved` sign-ins are kept for later.
    fn play(
        &mut self,
        build: Build,
        steps: &[RecordedStep],
        options: ReplayOptions,
        reserved: u32,
    ) -> Result<Option<Replay>, SessionError> {
        let mapping = match self.base {
            Some(base) if build == Build::Base => base.mapping.as_ref(),
            _ => self.config.mapping,
        };
        let device = self.builds.device_with(build)?;
        self.sign_ins.replay(device, SessionConfig { mapping, ..self.config }, steps, options, reserved)
    }

    /// As `play`, and None too if the replay did not end by its deadline.
    fn play_in_time(
        &mut self,
        build: Build,
        steps: &[RecordedStep],
        options: ReplayOptions,
    ) -> Result<Option<Replay>, SessionError> {
        let deadline = options.deadline.unwrap_or(self.deadline);
        if Instant::now() >= deadline {
            return Ok(None);
        }
        let replay = self.play(build, steps, ReplayOptions { deadline: Some(deadline), ..options }, 0)?;
        Ok(replay.filter(|replay| !matches!(replay.outcome, ReplayOutcome::OutOfTime)))
    }

    fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// The deadline for the first of this many jobs. Most take far less than their share. Half of the time is always
    /// left, since the last replays can take as long as shortening did.
    fn share_of_time(&self, jobs: usize) -> Instant {
        let left = self.time_left();
        Instant::now() + (left / 2).min(left * 2 / (jobs as u32 + 1))
    }

    /// For work that does not bear on the verdict.
    fn optional_deadline(&self) -> Instant {
        let exploring = Duration::from_millis(self.recorder.state().exploring_ms());
        self.deadline.min(Instant::now() + LEAST_OPTIONAL_TIME.max(exploring / 2))
    }

    fn starting_data(&self) -> AppData {
        if self.capabilities.may_clear_data { AppData::Cleared } else { AppData::Kept }
    }

    fn warn_of_shortfalls(&self) -> Result<(), SessionError> {
        if self.sign_ins.was_refused_too_often() {
            self.recorder.notify("The app refused two sign-ins while crashes were replayed, so no more were tried.")?;
        }
        let was_replayed = |record: &FindingRecord| record.reproduction.as_ref().is_some_and(|found| found.replays > 0);
        let left = self.recorder.state().crashes().iter().filter(|(record, _)| !was_replayed(record)).count();
        if left > 0 {
            let crashes = count(left, "crash was", "crashes were");
            let notice = format!("{crashes} not replayed to the end, for lack of time or sign-ins; see --repro-time.");
            self.recorder.notify(&notice)?;
        }
        Ok(())
    }
}

/// What kept a replay from taking all of its steps, if anything did.
fn obstacle(replay: &Replay, steps: &[RecordedStep]) -> Option<String> {
    let not_taken = |index: usize| format!("step {} could not be taken: {}", index + 1, steps[index].action);
    let next = replay.first_skipped.as_ref().map_or(replay.taken.len(), |(index, _)| *index);
    match &replay.outcome {
        ReplayOutcome::Stuck(index) => Some(not_taken(*index)),
        ReplayOutcome::Gap(cause) => Some(format!("the JVM device stopped the app: {}", one_line(cause, 200))),
        ReplayOutcome::OutOfTime => Some("the time ran out".to_owned()),
        _ if next >= steps.len() => None,
        ReplayOutcome::Found(other) => Some(format!("another crash came before step {}: {}", next + 1, other.title())),
        ReplayOutcome::NothingFound | ReplayOutcome::DidNotStart(_) | ReplayOutcome::DoesNotApply(_) => {
            Some(not_taken(next))
        }
    }
}
