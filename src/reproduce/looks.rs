//! Takes the same steps on two builds, to list the screens that look different.

use std::time::Instant;

use super::replay::{ReplayOptions, ReplayOutcome};
use super::{Build, Reproducer, SHORT_STEP_TIMEOUT};
use crate::events::{Event, RecordedStep};
use crate::screen::Picture;
use crate::session::{AppData, SessionError};
use crate::store::PICTURE_SIZE;

const MAX_SCREENS: usize = 15;

impl Reproducer<'_> {
    /// Of the screens that were found first. A phone's pictures always differ, by its clock.
    pub(super) fn compare_looks(&mut self) -> Result<(), SessionError> {
        if self.base.is_none() || !self.capabilities.is_simulated {
            return Ok(());
        }
        let deadline = self.optional_deadline();
        for (screen, steps) in self.paths_to_first_screens() {
            let Some(tested) = self.picture_after(Build::Tested, &steps, deadline)? else { continue };
            let base = self.picture_after(Build::Base, &steps, self.deadline)?;
            if let Some(base) = base.filter(|base| base.differs_from(&tested)) {
                let save = |build: &str, picture: &Picture| {
                    self.recorder
                        .save_picture(format!("screens/{screen}-{build}.jpg"), &picture.scaled(PICTURE_SIZE).to_jpeg())
                };
                let (screenshot, base_screenshot) = (save("new", &tested)?, save("base", &base)?);
                self.recorder.emit(Event::ScreenDiffers { screen, screenshot, base_screenshot })?;
            }
        }
        Ok(())
    }

    fn paths_to_first_screens(&self) -> Vec<(String, Vec<RecordedStep>)> {
        let state = self.recorder.state();
        let mut screens: Vec<_> = state.screens.iter().filter(|(_, record)| record.order < MAX_SCREENS).collect();
        screens.sort_by_key(|(_, record)| record.order);
        screens
            .into_iter()
            .map(|(id, record)| (id.clone(), state.history_of(&record.position).first_path_to(&record.position)))
            .collect()
    }

    fn picture_after(
        &mut self,
        build: Build,
        steps: &[RecordedStep],
        deadline: Instant,
    ) -> Result<Option<Picture>, SessionError> {
        let options = ReplayOptions {
            takes_last_picture: true,
            deadline: Some(deadline),
            ..ReplayOptions::new(AppData::Cleared, SHORT_STEP_TIMEOUT)
        };
        let replay = self.play_in_time(build, steps, options)?;
        Ok(replay
            .filter(|replay| matches!(replay.outcome, ReplayOutcome::NothingFound))
            .and_then(|replay| replay.last_picture))
    }
}
