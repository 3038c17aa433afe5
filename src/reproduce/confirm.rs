//! Plays a finding's script three times, just as `droidagent replay` will, and records what came of it.

use super::replay::{Replay, ReplayOptions, ReplayOutcome};
use super::seek::Attempt;
use super::{Build, REPLAYS, Reproducer, STEP_TIMEOUT, obstacle};
use crate::device::DeviceError;
use crate::events::{Event, RecordedStep, Reproduction};
use crate::oracle::Finding;
use crate::session::SessionError;
use crate::store::PICTURE_SIZE;

pub struct Confirmation {
    pub reproduction: Reproduction,
    /// The ids of the findings that every replay showed.
    pub seen_each_time: Vec<String>,
}

impl Reproducer<'_> {
    /// None if the replays said less than was known before.
    pub(super) fn confirm(
        &mut self,
        attempt: &Attempt,
        steps: Vec<RecordedStep>,
        is_shortest: bool,
    ) -> Result<Option<Confirmation>, SessionError> {
        // It is called not reproduced only if even the whole of its history did not lead to it.
        let was_seen = attempt.sightings > 0 || attempt.case.steps_that_showed_it(attempt.data).is_some();
        if !was_seen && !attempt.is_complete && !attempt.case.finding.is_crash() {
            return Ok(None);
        }
        // A static that the device failed to reset must not be what shows it. A screen's looks do not depend on that.
        self.use_fresh_classes(!attempt.case.finding.is_static())?;
        let (mut confirmation, pictured) = self.replay_repeatedly(attempt, steps)?;
        self.use_fresh_classes(false)?;
        let reproduction = &mut confirmation.reproduction;
        reproduction.is_shortest = is_shortest && reproduction.reproduced == REPLAYS;
        let is_conclusive =
            was_seen || reproduction.reproduced > 0 || (attempt.is_complete && reproduction.replays > 0);
        let earlier = self.recorder.state().finding(attempt.case.id()).and_then(|record| record.reproduction.clone());
        if !is_conclusive || earlier.as_ref().is_some_and(|earlier| reproduction.reproduced < earlier.reproduced) {
            return Ok(None);
        }
        reproduction.sightings += earlier.map_or(0, |earlier| earlier.sightings);
        if let Some(replay) = pictured {
            self.save_pictures(&attempt.case.finding, reproduction, replay)?;
        }
        self.recorder.emit(Event::replayed(&attempt.case.finding, reproduction.clone()))?;
        Ok(Some(confirmation))
    }

    fn use_fresh_classes(&mut self, are_fresh: bool) -> Result<(), SessionError> {
        match self.builds.device_with(Build::Tested)?.use_fresh_classes(are_fresh) {
            // The device gives its new JVM the setting.
            Ok(()) | Err(DeviceError::Restarted(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    /// Also returns the first replay that showed the finding, which has the pictures.
    fn replay_repeatedly(
        &mut self,
        attempt: &Attempt,
        path: Vec<RecordedStep>,
    ) -> Result<(Confirmation, Option<Replay>), SessionError> {
        let case = attempt.case;
        let is_crash = case.finding.is_crash();
        let mut reproduction = attempt.reproduction(path);
        let mut seen_each_time: Option<Vec<String>> = None;
        let mut pictured = None;
        let mut obstacles = Vec::new();
        while reproduction.replays < REPLAYS {
            let takes_pictures = pictured.is_none() && (is_crash || self.recorder.has_room_for_pictures());
            let options = ReplayOptions {
                takes_pictures: takes_pictures && !case.finding.is_static(),
                takes_last_picture: takes_pictures && !is_crash,
                ..case.options(attempt.data, STEP_TIMEOUT)
            };
            let steps = case.with_test(&reproduction.steps);
            let Some(replay) = self.play_in_time(Build::Tested, &steps, options)? else { break };
            reproduction.replays += 1;
            seen_each_time.get_or_insert_with(|| replay.seen.clone()).retain(|id| replay.seen.contains(id));
            let Some(taken) = case.shown_by(&replay, &reproduction.steps, Build::Tested) else {
                obstacles.extend(obstacle(&replay, &steps));
                continue;
            };
            if let ReplayOutcome::Found(found) = &replay.outcome {
                let was_always_doubted = reproduction.reproduced == 0 || reproduction.is_doubtful;
                reproduction.doubt = found.doubt.clone().filter(|_| was_always_doubted);
                reproduction.is_doubtful = reproduction.doubt.is_some();
            }
            reproduction.reproduced += 1;
            if pictured.is_none() {
                reproduction.steps = taken.to_vec();
                pictured = Some(replay);
            }
        }
        if obstacles.len() == reproduction.replays as usize {
            reproduction.could_not_replay = obstacles.pop();
        }
        Ok((Confirmation { reproduction, seen_each_time: seen_each_time.unwrap_or_default() }, pictured))
    }

    fn save_pictures(
        &self,
        finding: &Finding,
        reproduction: &mut Reproduction,
        replay: Replay,
    ) -> Result<(), SessionError> {
        let save =
            |name: &str, jpeg: Vec<u8>| self.recorder.save_picture(format!("{}/{name}.jpg", finding.folder()), &jpeg);
        reproduction.test_steps = replay.taken.into_iter().skip(reproduction.steps.len()).collect();
        let steps = reproduction.steps.iter_mut().chain(&mut reproduction.test_steps);
        for ((step, picture), number) in steps.zip(replay.pictures).zip(1..) {
            step.screenshot = picture.map(|picture| save(&format!("step-{number}"), picture.to_jpeg())).transpose()?;
        }
        reproduction.launch_log = replay.launch_log;
        let last = replay.last_picture.map(|picture| picture.scaled(PICTURE_SIZE).to_jpeg());
        reproduction.last_screenshot = last.map(|jpeg| save("last", jpeg)).transpose()?;
        Ok(())
    }
}
