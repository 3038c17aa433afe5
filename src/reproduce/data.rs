//! Confirms findings of wrong data: the test must fail, and after the same steps its control must pass.

use std::time::{Duration, Instant};

use super::case::{Case, StepGroup};
use super::replay::{ReplayOptions, ReplayOutcome};
use super::seek::Attempt;
use super::{Build, Reproducer, STEP_TIMEOUT};
use crate::events::{Event, RecordedStep};
use crate::session::{AppData, SessionError};
use crate::text::count;

/// The steps are few to begin with, and the time is better spent on the next finding.
const TIME_FOR_SHORTENING: Duration = Duration::from_secs(8);

impl Reproducer<'_> {
    /// For those that fail the run, or for the others. One that is not confirmed is never reported.
    pub(super) fn confirm_wrong_data(&mut self, are_gated: bool) -> Result<(), SessionError> {
        let cases = {
            let state = self.recorder.state();
            let records = state.findings_with_disproved().iter();
            let open = records.filter(|record| record.is_undecided() && state.is_gated(record) == are_gated);
            Vec::from_iter(open.filter_map(|record| Case::of(record, &state)))
        };
        let mut undecided = 0;
        for case in &cases {
            self.recorder.progress().detail(&format!("Confirming: {}", case.finding.title()));
            match self.confirm_with_control(case)? {
                Some(true) => {}
                Some(false) => self.recorder.emit(Event::FindingDisproved { id: case.id().to_owned() })?,
                None => undecided += 1,
            }
        }
        if undecided > 0 {
            let signs = count(undecided, "sign of wrong data was", "signs of wrong data were");
            self.recorder.notify(&format!("{signs} not reported, for lack of time to replay; see --repro-time."))?;
        }
        Ok(())
    }

    /// None if the time ran out.
    fn confirm_with_control(&mut self, case: &Case) -> Result<Option<bool>, SessionError> {
        let attempt = &mut Attempt::new(case, AppData::Cleared, self.deadline);
        let Some(found) = self.seek(attempt)? else { return Ok(attempt.is_complete.then_some(false)) };
        match self.passes_control(case, &found)? {
            Some(true) => {}
            other => return Ok(other),
        }
        attempt.deadline = Instant::now() + TIME_FOR_SHORTENING.min(self.time_left() / 4);
        let (short, is_shortest) = self.shorten(attempt, found.clone())?;
        let is_sound = short == found || self.passes_control(case, &short)? == Some(true);
        let (groups, is_shortest) = if is_sound { (short, is_shortest) } else { (found, false) };
        let confirmation = self.confirm(attempt, groups.concat(), is_shortest)?;
        let replays = confirmation.map(|confirmation| confirmation.reproduction).filter(|it| it.replays > 0);
        Ok(replays.map(|it| it.reproduced == it.replays))
    }

    /// None if the time ran out.
    fn passes_control(&mut self, case: &Case, path: &[StepGroup]) -> Result<Option<bool>, SessionError> {
        let control = case.finding.comparison().into_iter().flat_map(|comparison| &comparison.control);
        let steps = Vec::from_iter(path.concat().into_iter().chain(control.cloned().map(RecordedStep::new)));
        let options = ReplayOptions { last_wait: Duration::ZERO, ..ReplayOptions::new(AppData::Cleared, STEP_TIMEOUT) };
        let replay = self.play_in_time(Build::Tested, &steps, options)?;
        Ok(replay.map(|replay| matches!(replay.outcome, ReplayOutcome::NothingFound)))
    }
}
