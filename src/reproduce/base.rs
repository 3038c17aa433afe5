//! Replays a run's findings on an earlier build, to tell which the change under test brought.

use std::time::{Duration, Instant};

use super::case::Case;
use super::replay::{Replay, ReplayOptions};
use super::{Build, REPLAYS, Reproducer, SHORT_STEP_TIMEOUT, STEP_TIMEOUT, obstacle};
use crate::apk::App;
use crate::crash::Mapping;
use crate::events::{Event, OnBase, RecordedStep};
use crate::oracle::Finding;
use crate::screen::Screen;
use crate::session::{AppData, SessionError};

/// Of each finding, before any is sought on the build under test.
const PATHS_LOOKED_AT: usize = 3;
const KEEPS_DATA: &str = "the base build would replace the app's data; pass --allow-clear-data";
const NO_STEPS: &str =
    "no replay showed it on either build; fix it, or accept it with --baseline and --update-baseline";
const NO_SIGN_INS: &str = "no more sign-ins were allowed for the base build; sign in to a test account with --setup";

pub struct BaseBuild {
    pub app: App,
    pub launcher: String,
    pub mapping: Option<Mapping>,
    /// It has the bytes of the build under test, as when a change touched no code, and so has all of its bugs.
    pub is_same_file: bool,
}

impl Reproducer<'_> {
    /// Gives up the base build if it need not be tried, or cannot be installed.
    pub(super) fn settle_without_base(&mut self) -> Result<(), SessionError> {
        let result = match self.base {
            Some(base) if base.is_same_file => OnBase::Happened,
            Some(_) if !self.capabilities.may_clear_data => OnBase::NotTried(Some(KEEPS_DATA.to_owned())),
            _ => return Ok(()),
        };
        self.base = None;
        let findings = Vec::from_iter(self.recorder.state().findings().iter().map(|record| record.finding.clone()));
        findings.iter().try_for_each(|finding| self.record_base_result(finding, result.clone()))
    }

    /// Records those that their likeliest paths show on the base build, and says nothing of the rest.
    pub(super) fn look_on_base(&mut self, cases: &[Case], deadline: Instant) -> Result<(), SessionError> {
        for index in 0..PATHS_LOOKED_AT {
            for case in cases {
                if let Some(path) = case.paths.get(index).filter(|_| self.is_open(case)) {
                    self.try_on_base(case, path, SHORT_STEP_TIMEOUT, deadline)?;
                }
            }
        }
        Ok(())
    }

    /// One replay of steps that have just shown the finding, where a change of build costs nothing.
    pub(super) fn look_on_base_by(&mut self, case: &Case, steps: &[RecordedStep]) -> Result<(), SessionError> {
        if self.base.is_some() && self.capabilities.is_simulated {
            self.try_on_base(case, steps, SHORT_STEP_TIMEOUT, self.deadline)?;
        }
        Ok(())
    }

    /// For findings that cannot fail the run, which get one replay each.
    pub(super) fn compare_others(&mut self, cases: &[Case], deadline: Instant) -> Result<(), SessionError> {
        for case in cases {
            if self.is_open(case)
                && let Some(replay) = self.try_on_base(case, &case.best_steps, SHORT_STEP_TIMEOUT, deadline)?
            {
                self.record_base_result(&case.finding, result_of(case, &replay, &case.best_steps))?;
            }
        }
        Ok(())
    }

    /// For a finding that has been sought on the build under test. `replays` is None if no steps led to it there.
    pub(super) fn compare(&mut self, case: &Case, replays: Option<usize>) -> Result<(), SessionError> {
        if self.base.is_none() || !self.is_open(case) {
            return Ok(());
        }
        let whole_history = case.paths.last().filter(|_| case.steps_that_showed_it(AppData::Cleared).is_none());
        let mut result = None;
        for path in std::iter::repeat_n(&case.best_steps, replays.unwrap_or(REPLAYS as usize)).chain(whole_history) {
            let Some(replay) = self.try_on_base(case, path, STEP_TIMEOUT, self.deadline)? else {
                let why = (Instant::now() < self.deadline).then(|| NO_SIGN_INS.to_owned());
                return self.record_base_result(&case.finding, OnBase::NotTried(why));
            };
            let renamed = replay.first_skipped.as_ref().and_then(|(index, screen)| with_old_name(path, *index, screen));
            if let Some(renamed) = renamed.filter(|_| result.is_none() && self.is_open(case)) {
                self.try_on_base(case, &renamed, STEP_TIMEOUT, self.deadline)?;
            }
            if !self.is_open(case) {
                return Ok(());
            }
            if *path == case.best_steps && !matches!(result, Some(OnBase::DidNotHappen { .. })) {
                result = Some(result_of(case, &replay, path));
            }
        }
        // That the base build passes steps which this build passes too shows nothing.
        let is_conclusive = |result: &OnBase| {
            replays.is_some() || matches!(result, OnBase::StepsNotTaken(_) if case.could_be_replayed())
        };
        let result = result.filter(is_conclusive).unwrap_or_else(|| OnBase::NotTried(Some(NO_STEPS.to_owned())));
        self.record_base_result(&case.finding, result)
    }

    /// Records the case if the replay shows it, and so any other finding but a crash, whose id names its control.
    fn try_on_base(
        &mut self,
        case: &Case,
        path: &[RecordedStep],
        step_timeout: Duration,
        deadline: Instant,
    ) -> Result<Option<Replay>, SessionError> {
        self.recorder.progress().detail(&format!("On the base build: {}", case.finding.title()));
        // The earlier build may lack a step, such as a new introduction, and still have the bug.
        let options = ReplayOptions {
            deadline: Some(deadline),
            ..case.seeking_options(Build::Base, AppData::Cleared, step_timeout)
        };
        let Some(replay) = self.play_in_time(Build::Base, &case.with_test(path), options)? else { return Ok(None) };
        if case.shown_by(&replay, path, Build::Base).is_some() {
            self.record_base_result(&case.finding, OnBase::Happened)?;
        }
        for id in &replay.seen {
            let problem = self.recorder.state().finding(id).map(|record| record.finding.clone());
            if let Some(problem) = problem.filter(|finding| !finding.is_crash()) {
                self.record_base_result(&problem, OnBase::Happened)?;
            }
        }
        Ok(Some(replay))
    }

    pub(super) fn is_open(&self, case: &Case) -> bool {
        self.recorder.state().finding(case.id()).is_some_and(|record| !record.on_base.is_tried())
    }

    fn record_base_result(&self, finding: &Finding, result: OnBase) -> Result<(), SessionError> {
        let is_settled =
            self.recorder.state().finding(finding.id()).is_some_and(|record| record.on_base == OnBase::Happened);
        match Event::tried_on_base(finding, result).filter(|_| !is_settled) {
            Some(event) => Ok(self.recorder.emit(event)?),
            None => Ok(()),
        }
    }
}

/// Of a replay that did not show the finding.
fn result_of(case: &Case, replay: &Replay, path: &[RecordedStep]) -> OnBase {
    if let Some(why) = obstacle(replay, &case.with_test(path)) {
        return OnBase::StepsNotTaken(why);
    }
    let is_healthy = replay.last_screen.is_some();
    let met_gap = case.doubt.as_ref().is_some_and(|doubt| replay.gaps.iter().any(|gap| gap.cause == doubt.gap));
    OnBase::DidNotHappen { met_gap: met_gap && is_healthy }
}

/// The path with the step of this index aimed at the control that the base build has in its place, if the change has
/// only renamed that. One that the build under test still has is another control, and its crash another bug.
fn with_old_name(path: &[RecordedStep], index: usize, base_screen: &Screen) -> Option<Vec<RecordedStep>> {
    let step = path.get(index)?;
    let (wanted, ability) = step.action.target()?;
    let old = base_screen.widgets_like(wanted).nth(step.place?).filter(|widget| widget.can(ability))?;
    let renamed = RecordedStep::new(step.action.aimed_at(old.locator.clone()));
    (!step.names_on_screen.contains(&old.locator.name))
        .then(|| [&path[..index], &[renamed], &path[index + 1..]].concat())
}
