//! After exploring: each finding is sought again by its id, its steps are shortened, and they are replayed three times.

mod base;
mod case;
mod findings;
mod looks;
mod replay;
mod shorten;
mod sign_ins;
mod task;

#[cfg(test)]
mod tests;

pub use base::BaseBuild;
pub use replay::{Replay, ReplayOptions, ReplayOutcome, replay};

use std::time::{Duration, Instant};

use self::case::{Case, StepGroup, group_steps, without_locale};
use self::replay::StepPictures;
use self::shorten::{Trial, shorten};
use self::sign_ins::{SignInBudget, count_sign_ins};
use crate::action::Action;
use crate::device::Device;
use crate::events::{Event, RecordedStep, Reproduction, Status};
use crate::session::{AppData, SessionConfig, SessionError};
use crate::store::Recorder;
use crate::text::{count, one_line};

const REPLAYS: u32 = 3;
const STEP_TIMEOUT: Duration = Duration::from_secs(10);
/// While shortening, most controls that are missing will never come.
const SHORT_STEP_TIMEOUT: Duration = Duration::from_secs(3);
/// A finding that was seen once, and that no path leads to, may be intermittent. It gets more tries, within both.
const MAX_RETRIES: usize = 30;
const MAX_RETRY_STEPS: usize = 300;
/// Tried in place of a script's last step, which may only have let a timer run out.
const TIMER_WAIT_MILLIS: u64 = 15_000;

pub struct Reproducer<'a> {
    device: &'a mut dyn Device,
    recorder: &'a Recorder,
    config: SessionConfig<'a>,
    deadline: Instant,
    has_cleared_data: bool,
    pub sign_ins: SignInBudget,
}

/// One try at reproducing a case, from one state of the app's data.
struct Attempt<'a> {
    case: &'a Case,
    data: AppData,
    /// For seeking and shortening. Confirming may go on after it.
    deadline: Instant,
    /// Sign-ins that later attempts need for their replays.
    reserved_sign_ins: u32,
    sightings: u32,
    /// No trial was left out for lack of time or sign-ins.
    is_complete: bool,
}

impl<'a> Reproducer<'a> {
    pub fn new(
        device: &'a mut dyn Device,
        recorder: &'a Recorder,
        config: SessionConfig<'a>,
        deadline: Instant,
    ) -> Self {
        Self { device, recorder, config, deadline, has_cleared_data: false, sign_ins: SignInBudget::default() }
    }

    /// The findings that fail the run come first, then those that a replay may show to be the app's, then known ones.
    pub fn reproduce_all(&mut self) -> Result<(), SessionError> {
        if !self.device.capabilities().may_clear_data && !self.recorder.state().crashes.is_empty() {
            self.recorder.notify(
                "Crashes were replayed with the data that the app has; --allow-clear-data starts each from none.",
            )?;
        }
        let by_priority = [Status::New, Status::NeedsRealDevice, Status::Known];
        for mut cases in by_priority.map(|status| Case::with_status(&self.recorder.state(), status)) {
            // A resumed run may have replayed some already.
            cases.retain(|case| !case.is_fully_reproduced());
            self.reproduce_each(&cases)?;
        }
        self.replay_tasks()?;
        self.reproduce_findings()?;
        self.warn_of_shortfalls()
    }

    fn reproduce_each(&mut self, cases: &[Case]) -> Result<(), SessionError> {
        let capabilities = self.device.capabilities();
        let may_need_data = |case: &&Case| {
            !capabilities.may_clear_data || !case.began_fresh || (case.is_behind_sign_in && capabilities.has_network)
        };
        // Clearing the data signs the app out, so all that may need it comes first.
        let with_data = cases.iter().filter(may_need_data).filter(|_| !self.has_cleared_data);
        let mut jobs: Vec<_> = with_data.map(|case| (case, AppData::Kept)).collect();
        if capabilities.may_clear_data {
            jobs.extend(cases.iter().map(|case| (case, AppData::Cleared)));
        }
        for (done, &(case, data)) in jobs.iter().enumerate() {
            let to_come = &jobs[done..];
            let signing_in = to_come.iter().filter(|(case, data)| case.is_behind_sign_in && *data == AppData::Cleared);
            // Most take far less than their share, and a part of each share is left for confirming.
            let left = self.deadline.saturating_duration_since(Instant::now());
            let share = left.mul_f64(0.8).min(left * 2 / (to_come.len() as u32 + 1));
            self.has_cleared_data |= data == AppData::Cleared;
            self.recorder.progress().detail(&format!("Shortening the steps to {}", case.title));
            self.reproduce(&mut Attempt {
                case,
                data,
                deadline: Instant::now() + share,
                reserved_sign_ins: REPLAYS * signing_in.count() as u32,
                sightings: 0,
                is_complete: true,
            })?;
        }
        Ok(())
    }

    fn reproduce(&mut self, attempt: &mut Attempt) -> Result<(), SessionError> {
        let (groups, is_shortest) = match self.seek(attempt)? {
            Some(found) => self.shorten(attempt, found)?,
            None => (attempt.groups_of(&attempt.case.best_steps), false),
        };
        let (mut reproduction, pictures) = self.confirm(attempt, groups.concat())?;
        reproduction.is_shortest = is_shortest && reproduction.reproduced == REPLAYS;
        // It is called not reproduced only if even the whole of its history did not lead to it.
        let was_seen = reproduction.reproduced + reproduction.sightings > 0;
        let is_conclusive = was_seen || (attempt.is_complete && reproduction.replays > 0);
        let earlier = self.recorder.state().crash(&attempt.case.id).and_then(|record| record.reproduction.clone());
        reproduction.sightings += earlier.as_ref().map_or(0, |earlier| earlier.sightings);
        if is_conclusive && earlier.is_none_or(|earlier| reproduction.reproduced >= earlier.reproduced) {
            self.save(reproduction, pictures)?;
        }
        Ok(())
    }

    /// The steps that were taken on the first path that showed the finding again.
    fn seek(&mut self, attempt: &mut Attempt) -> Result<Option<Vec<StepGroup>>, SessionError> {
        let case = attempt.case;
        for path in &case.paths {
            match self.trial(attempt, &attempt.groups_of(path), REPLAYS)? {
                Trial::Found(taken) => return Ok(Some(taken)),
                Trial::NotFound => {}
                Trial::Unknown | Trial::OutOfTime => attempt.is_complete = false,
            }
        }
        if case.kind.is_some() || case.times_seen > 1 || !self.device.capabilities().has_virtual_clock {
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
    fn shorten(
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
        if earlier.is_empty() || attempt.case.kind.is_some() || !self.device.capabilities().has_virtual_clock {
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
            seeks: Some(&case.id),
            deadline: Some(attempt.deadline),
            ..case.options(attempt.data, SHORT_STEP_TIMEOUT)
        };
        let steps = groups.concat();
        tracing::debug!(id = attempt.case.id, steps = steps.len(), "trying steps");
        let replay =
            self.sign_ins.replay(self.device, self.config, &case.with_test(&steps), options, reserved_sign_ins)?;
        if let Some(taken) = replay.as_ref().and_then(|replay| case.shown_by(replay, &steps)) {
            attempt.sightings += 1;
            return Ok(Trial::Found(group_steps(taken)));
        }
        Ok(match replay {
            None => Trial::Unknown,
            Some(Replay { outcome: ReplayOutcome::OutOfTime, .. }) => Trial::OutOfTime,
            Some(Replay { sign_ins_refused: 1.., .. }) if self.device.capabilities().has_network => Trial::Unknown,
            Some(_) => Trial::NotFound,
        })
    }

    /// Plays the steps just as `droidagent replay` will. Also returns the pictures of a replay that showed it.
    fn confirm(
        &mut self,
        attempt: &Attempt,
        steps: Vec<RecordedStep>,
    ) -> Result<(Reproduction, StepPictures), SessionError> {
        let mut reproduction = Reproduction {
            id: attempt.case.id.clone(),
            steps,
            keeps_data: attempt.data == AppData::Kept,
            sightings: attempt.sightings,
            is_doubtful: true,
            ..Reproduction::default()
        };
        let mut pictures = Vec::new();
        let mut obstacles = Vec::new();
        while reproduction.replays < REPLAYS && Instant::now() < self.deadline {
            let is_first_from_none = attempt.data == AppData::Cleared && reproduction.replays == 0;
            let options = ReplayOptions {
                last_wait: attempt.case.last_wait,
                takes_pictures: reproduction.reproduced == 0,
                deadline: Some(self.deadline),
                ..ReplayOptions::new(if is_first_from_none { AppData::Reinstalled } else { attempt.data }, STEP_TIMEOUT)
            };
            let replay = self.sign_ins.replay(self.device, self.config, &reproduction.steps, options, 0)?;
            let Some(replay) = replay.filter(|replay| !matches!(replay.outcome, ReplayOutcome::OutOfTime)) else {
                break;
            };
            reproduction.replays += 1;
            match &replay.outcome {
                ReplayOutcome::Found(finding) if finding.id == attempt.case.id => {
                    reproduction.is_doubtful &= finding.doubt.is_some();
                    reproduction.follows_gap = finding.follows_gap().filter(|_| reproduction.is_doubtful);
                    reproduction.reproduced += 1;
                    if reproduction.reproduced == 1 {
                        reproduction.steps = replay.taken;
                        pictures = replay.pictures;
                    }
                }
                _ => obstacles.extend(obstacle(&replay, &reproduction.steps)),
            }
        }
        if obstacles.len() == reproduction.replays as usize {
            reproduction.could_not_replay = obstacles.pop();
        }
        Ok((reproduction, pictures))
    }

    fn save(&mut self, mut reproduction: Reproduction, pictures: StepPictures) -> Result<(), SessionError> {
        self.save_pictures("crashes", &mut reproduction, pictures)?;
        Ok(self.recorder.emit(Event::CrashReplayed(Box::new(reproduction)))?)
    }

    fn save_pictures(
        &self,
        folder: &str,
        reproduction: &mut Reproduction,
        pictures: StepPictures,
    ) -> Result<(), SessionError> {
        for ((step, jpeg), number) in reproduction.steps.iter_mut().zip(pictures).zip(1..) {
            let path = format!("{folder}/{}/step-{number}.jpg", reproduction.id);
            step.screenshot = jpeg.map(|jpeg| self.recorder.save_picture(path, &jpeg)).transpose()?;
        }
        Ok(())
    }

    /// What each replay of a finding or a task starts with.
    fn starting_data(&self) -> AppData {
        if self.device.capabilities().may_clear_data { AppData::Cleared } else { AppData::Kept }
    }

    fn warn_of_shortfalls(&self) -> Result<(), SessionError> {
        if self.sign_ins.was_refused_too_often() {
            self.recorder.notify("The app refused two sign-ins while crashes were replayed, so no more were tried.")?;
        }
        let left = self.recorder.state().crashes.iter().filter(|record| record.reproduction.is_none()).count();
        if left > 0 {
            let crashes = count(left, "crash was", "crashes were");
            let notice = format!("{crashes} not replayed to the end, for lack of time or sign-ins; see --repro-time.");
            self.recorder.notify(&notice)?;
        }
        Ok(())
    }
}

impl Attempt<'_> {
    /// With its data the app is signed in already, so sign-ins are left out.
    fn groups_of(&self, path: &[RecordedStep]) -> Vec<StepGroup> {
        let mut groups = group_steps(path);
        if self.data == AppData::Kept {
            groups.retain(|group| count_sign_ins(group) == 0);
        }
        groups
    }
}

/// What kept a replay from taking all of its steps, if anything did.
fn obstacle(replay: &Replay, steps: &[RecordedStep]) -> Option<String> {
    let not_taken = |index: usize| format!("step {} could not be taken: {}", index + 1, steps[index].action);
    let next = replay.first_skipped.as_ref().map_or(replay.taken.len(), |(index, _)| *index);
    match &replay.outcome {
        ReplayOutcome::Stuck(index, _) => Some(not_taken(*index)),
        ReplayOutcome::Gap(cause) => Some(format!("the JVM device stopped the app: {}", one_line(cause, 200))),
        ReplayOutcome::OutOfTime => Some("the time ran out".to_owned()),
        _ if next >= steps.len() => None,
        ReplayOutcome::Found(other) => Some(format!("another crash came before step {}: {}", next + 1, other.title())),
        ReplayOutcome::NothingFound | ReplayOutcome::DidNotStart(_) | ReplayOutcome::DoesNotApply(_) => {
            Some(not_taken(next))
        }
    }
}
