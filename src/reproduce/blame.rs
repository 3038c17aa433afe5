//! Finds out whether a crash needs one of the device's gaps, by playing its steps with that gap changed.

use super::case::Case;
use super::seek::Attempt;
use super::{Build, Reproducer, SHORT_STEP_TIMEOUT, obstacle};
use crate::crash::{Crash, Doubt, Gap, GapKind};
use crate::device::DeviceError;
use crate::events::{Event, RecordedStep};
use crate::session::SessionError;

/// Of a replay with the gap changed and one without. One round might be chance, for an intermittent crash.
const ROUNDS: usize = 2;

impl Reproducer<'_> {
    /// Whether it is a crash that is not yet linked to a gap, and may have met one that can be changed.
    pub(super) fn may_need_gap(&self, case: &Case) -> bool {
        let has_changeable_gap = self.recorder.state().gaps.iter().any(|record| record.gap.kind.change().is_some());
        // The run does not record the nulls of system calls.
        let may_follow_null = |crash: &Crash| {
            self.capabilities.is_simulated
                && crash.root_cause.as_ref().is_some_and(|class| class.ends_with("NullPointerException"))
        };
        case.doubt.is_none() && case.finding.crash().is_some_and(|crash| has_changeable_gap || may_follow_null(crash))
    }

    /// The steps have just led to the crash, past the attempt's gaps.
    pub(super) fn try_without_gaps(&mut self, attempt: &Attempt, steps: &[RecordedStep]) -> Result<(), SessionError> {
        if !self.may_need_gap(attempt.case) {
            return Ok(());
        }
        let mut tried = Vec::new();
        // The latest gap of a kind is the likeliest, and so is the one to name.
        for Gap { kind, cause, .. } in attempt.gaps.iter().rev() {
            let Some(change) = kind.change().filter(|_| !tried.contains(kind)) else { continue };
            tried.push(*kind);
            if self.needs_gap(attempt, steps, *kind)? {
                let link = Some(format!("the same steps did not crash when {change}"));
                let doubt = Doubt { gap: cause.clone(), link };
                return Ok(self.recorder.emit(Event::CrashNeededGap { id: attempt.case.id().to_owned(), doubt })?);
            }
        }
        Ok(())
    }

    fn needs_gap(&mut self, attempt: &Attempt, steps: &[RecordedStep], kind: GapKind) -> Result<bool, SessionError> {
        for _ in 0..ROUNDS {
            if self.crashes_with(attempt, steps, Some(kind))? != Some(false)
                || self.crashes_with(attempt, steps, None)? != Some(true)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// None if the steps could not all be taken, or the app failed in another way, which shows nothing.
    fn crashes_with(
        &mut self,
        attempt: &Attempt,
        steps: &[RecordedStep],
        changed: Option<GapKind>,
    ) -> Result<Option<bool>, SessionError> {
        let options = attempt.case.seeking_options(Build::Tested, attempt.data, SHORT_STEP_TIMEOUT);
        if !self.change_gap(changed)? {
            return Ok(None);
        }
        let replay = self.play_in_time(Build::Tested, steps, options)?;
        self.change_gap(None)?;
        Ok(replay.and_then(|replay| {
            let has_crashed = attempt.case.shown_by(&replay, steps, Build::Tested).is_some();
            (has_crashed || (replay.seen.is_empty() && obstacle(&replay, steps).is_none())).then_some(has_crashed)
        }))
    }

    /// Returns whether the device did.
    fn change_gap(&mut self, kind: Option<GapKind>) -> Result<bool, SessionError> {
        match self.builds.device_with(Build::Tested)?.change_gap(kind) {
            Ok(()) => Ok(true),
            Err(DeviceError::Declined(_) | DeviceError::Restarted(_)) => Ok(false),
            Err(error) => Err(error.into()),
        }
    }
}
