//! Looks for steps that lead to a finding again, and for the fewest that do.

use std::time::Instant;

use super::case::{Case, StepGroup, group_steps, without_locale};
use super::replay::{Replay, ReplayOptions, ReplayOutcome};
use super::shorten::{Trial, shorten};
use super::sign_ins::count_sign_ins;
use super::{Build, REPLAYS, Reproducer, SHORT_STEP_TIMEOUT};
use crate::action::Action;
use crate::crash::Gap;
use crate::events::{Event, RecordedStep, Reproduction};
use crate::session::{AppData, SessionError};

/// A crash that no path leads to may be intermittent. If its status depends on that, it gets more tries, within both.
const MAX_RETRIES: usize = 30;
const MAX_RETRY_STEPS: usize = 300;
const BASE_REPLAYS_PER_MISS: usize = 5;
/// Tried in place of a script's last step, which may only have let a timer run out.
const TIMER_WAIT_MILLIS: u64 = 15_000;

/// One try at reproducing a case, from one state of the app's data.
pub struct Attempt<'a> {
    pub case: &'a Case,
    pub data: AppData,
    /// For seeking and shortening. Confirming may go on after it.
    pub deadline: Instant,
    /// Sign-ins that later attempts need for their replays.
    pub reserved_sign_ins: u32,
    pub sightings: u32,
    /// No trial was left out for lack of time or sign-ins.
    pub is_complete: bool,
    /// Those that the app met on the way, when it last showed the finding.
    pub gaps: Vec<Gap>,
}

impl<'a> Attempt<'a> {
    pub fn new(case: &'a Case, data: AppData, deadline: Instant) -> Self {
        Self { case, data, deadline, reserved_sign_ins: 0, sightings: 0, is_complete: true, gaps: Vec::new() }
    }

    /// With its data the app is signed in already, so sign-ins are left out.
    pub fn groups_of(&self, path: &[RecordedStep]) -> Vec<StepGroup> {
        let mut groups = group_steps(path);
        if self.data == AppData::Kept {
            groups.retain(|group| count_sign_ins(group) == 0);
        }
        groups
    }

    /// Of these steps, before any of the last replays.
    pub fn reproduction(&self, steps: Vec<RecordedStep>) -> Reproduction {
        Reproduction {
            id: self.case.id().to_owned(),
            steps,
            keeps_data: self.data == AppData::Kept,
            sightings: self.sightings,
            ..Reproduction::default()
        }
    }
}

impl Reproducer<'_> {
    /// Records steps that lead to the finding, without shortening them, and tries whether they need a gap. Returns how
    /// many replays on the base build must pass before it can be called new, or None if no steps led to it.
    pub(super) fn show(&mut self, attempt: &mut Attempt) -> Result<Option<usize>, SessionError> {
        let Some(groups) = self.seek(attempt)? else {
            if attempt.is_complete {
                self.confirm(attempt, attempt.groups_of(&attempt.case.best_steps).concat(), false)?;
            }
            return Ok(None);
        };
        let steps = groups.concat();
        self.look_on_base_by(attempt.case, &steps)?;
        let mut base_replays = 0;
        if self.is_open(attempt.case) {
            self.try_without_gaps(attempt, &steps)?;
            base_replays = if self.base.is_some() { self.base_replays_needed(attempt, &groups)? } else { 0 };
        }
        let earlier = attempt.case.reproduction.as_ref();
        if earlier.is_none_or(|earlier| earlier.reproduced == 0) {
            let mut reproduction = attempt.reproduction(steps);
            reproduction.sightings += earlier.map_or(0, |earlier| earlier.sightings);
            self.recorder.emit(Event::replayed(&attempt.case.finding, reproduction))?;
        }
        Ok(Some(base_replays))
    }

    /// The less often the steps show it here, the more often the base build may pass them by chance.
    fn base_replays_needed(&mut self, attempt: &mut Attempt, groups: &[StepGroup]) -> Result<usize, SessionError> {
        let (mut sightings, mut misses) = (0, 0);
        while sightings < REPLAYS as usize - 1 && misses < MAX_RETRIES {
            match self.trial(attempt, groups, attempt.reserved_sign_ins)? {
                Trial::Found(_) => sightings += 1,
                Trial::NotFound => misses += 1,
                Trial::Unknown | Trial::OutOfTime => break,
            }
        }
        Ok(REPLAYS as usize + misses * BASE_REPLAYS_PER_MISS)
    }

    /// The steps that were taken on the first path that showed the finding again.
    pub(super) fn seek(&mut self, attempt: &mut Attempt) -> Result<Option<Vec<StepGroup>>, SessionError> {
        let case = attempt.case;
        for (index, path) in case.paths.iter().enumerate() {
            let key = (case.id().to_owned(), attempt.data == AppData::Kept, index);
            if self.failed_paths.contains(&key) {
                continue;
            }
            match self.trial(attempt, &attempt.groups_of(path), REPLAYS)? {
                Trial::Found(taken) => return Ok(Some(taken)),
                Trial::NotFound => _ = self.failed_paths.insert(key),
                Trial::Unknown | Trial::OutOfTime => attempt.is_complete = false,
            }
        }
        let needs_steps_for_base = self.base.is_some() && !case.is_tried_on_base;
        if !case.finding.is_crash()
            || (case.times_seen > 1 && !needs_steps_for_base)
            || !self.capabilities.has_virtual_clock
        {
            return Ok(None);
        }
        let groups = attempt.groups_of(&case.best_steps);
        for _ in 0..MAX_RETRIES.min(MAX_RETRY_STEPS / case.best_steps.len().max(1)) {
            match self.trial(attempt, &groups, attempt.reserved_sign_ins)? {
                Trial::Found(taken) => return Ok(Some(taken)),
                Trial::NotFound => {}
                Trial::Unknown | Trial::OutOfTime => break,
            }
        }
        Ok(None)
    }

    /// Also returns whether it is sure that no group can be dropped.
    pub(super) fn shorten(
        &mut self,
        attempt: &mut Attempt,
        groups: Vec<StepGroup>,
    ) -> Result<(Vec<StepGroup>, bool), SessionError> {
        let reserved = attempt.reserved_sign_ins;
        let (mut groups, mut is_shortest) = shorten(groups, |rest| self.trial(attempt, rest, reserved))?;
        if let Some(untranslated) = without_locale(&groups)
            && let Trial::Found(taken) = self.trial(attempt, &untranslated, reserved)?
        {
            (groups, is_shortest) = shorten(taken, |rest| self.trial(attempt, rest, reserved))?;
        }
        let [earlier @ .., _] = &groups[..] else { return Ok((groups, is_shortest)) };
        if earlier.is_empty() || !attempt.case.finding.is_crash() || !self.capabilities.has_virtual_clock {
            return Ok((groups, is_shortest));
        }
        let wait = vec![RecordedStep::new(Action::Wait { millis: TIMER_WAIT_MILLIS })];
        match self.trial(attempt, &[earlier, &[wait]].concat(), reserved)? {
            Trial::Found(taken) => shorten(taken, |rest| self.trial(attempt, rest, reserved)),
            _ => Ok((groups, is_shortest)),
        }
    }

    fn trial(
        &mut self,
        attempt: &mut Attempt,
        groups: &[StepGroup],
        reserved_sign_ins: u32,
    ) -> Result<Trial<StepGroup>, SessionError> {
        if Instant::now() >= attempt.deadline {
            return Ok(Trial::OutOfTime);
        }
        let case = attempt.case;
        let options = ReplayOptions {
            deadline: Some(attempt.deadline),
            ..case.seeking_options(Build::Tested, attempt.data, SHORT_STEP_TIMEOUT)
        };
        let steps = groups.concat();
        tracing::debug!(id = case.id(), steps = steps.len(), "trying steps");
        let Some(replay) = self.play(Build::Tested, &case.with_test(&steps), options, reserved_sign_ins)? else {
            return Ok(Trial::Unknown);
        };
        if let Some(taken) = case.shown_by(&replay, &steps, Build::Tested) {
            let groups = group_steps(taken);
            attempt.sightings += 1;
            attempt.gaps = replay.gaps;
            return Ok(Trial::Found(groups));
        }
        Ok(match replay {
            Replay { outcome: ReplayOutcome::OutOfTime, .. } => Trial::OutOfTime,
            Replay { sign_ins_refused: 1.., .. } if self.capabilities.has_network => Trial::Unknown,
            _ => Trial::NotFound,
        })
    }
}
