//! Starting the app, and starting it again when it has died.

use super::read::Foreground;
use super::step::Launch;
use super::{Listener, MAX_BACK_PRESSES, Origin, Session, SessionError};
use crate::action::KeyCode;
use crate::apk::Intent;
use crate::device::{DataVersion, Device, DeviceError, Gesture};
use crate::screen::Screen;

const LAUNCH_TRIES: usize = 2;
/// An app may start with no window, and open one a little later.
const LAUNCH_WAITS_MILLIS: [u64; 3] = [1000, 2000, 5000];
const TRACE_LINES_QUOTED: usize = 30;

/// What becomes of the app's data before a launch.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AppData {
    Kept,
    /// As it was when the checkpoint of this number was saved.
    Checkpoint(u32),
    Cleared,
    /// There is none, and the base build is installed until an `update` step.
    OfBaseBuild,
}

impl<L: Listener> Session<'_, L> {
    /// The first launch on a device that has just come up.
    pub fn launch(&mut self, needs_fresh_app: bool, origin: Origin) -> Result<Screen, SessionError> {
        let step = self.run_step(origin, |session| {
            let began_fresh = session.device.began_fresh();
            if needs_fresh_app && !began_fresh {
                session.clear_data()?;
            }
            session.apply_configuration()?;
            session.start(None, needs_fresh_app || began_fresh)
        })?;
        step.after.ok_or_else(|| self.does_not_start())
    }

    /// Stops the app and launches it. None if it does not start.
    pub fn launch_with(&mut self, data: AppData, origin: Origin) -> Result<Option<Screen>, SessionError> {
        let step = self.run_step(origin, |session| {
            // A process that has ended needs no stopping.
            if session.death.is_none() || session.capabilities().app_can_outlive_crash {
                session.call(|device| device.stop())?;
            }
            match data {
                AppData::Kept => {}
                AppData::Checkpoint(number) => _ = session.restore_checkpoint(number)?,
                AppData::Cleared => session.clear_data()?,
                AppData::OfBaseBuild => {
                    session.is_on_base_build = true;
                    if session.call_or_refuse(|device| device.install_base_build())?.is_none() {
                        return Ok(None);
                    }
                }
            }
            session.follows_intent = false;
            session.sent_intents.clear();
            session.added_media.clear();
            session.apply_configuration()?;
            session.start(None, matches!(data, AppData::Cleared | AppData::OfBaseBuild))
        })?;
        Ok(step.after)
    }

    /// Launches the app again, with its data.
    pub fn restart(&mut self, origin: Origin) -> Result<Screen, SessionError> {
        for _ in 0..LAUNCH_TRIES {
            if let Some(screen) = self.launch_with(AppData::Kept, origin)? {
                return Ok(screen);
            }
        }
        Err(self.does_not_start())
    }

    /// The app's screen, after launching it again if it is not running. Its data is cleared only as a last resort.
    pub fn recover(&mut self, origin: Origin) -> Result<Screen, SessionError> {
        if let Some(screen) = self.read_as(origin)? {
            return Ok(screen.clone());
        }
        match self.restart(origin) {
            Err(SessionError::AppDoesNotStart(_)) if self.capabilities().may_clear_data => {}
            restarted => return restarted,
        }
        let step = self.run_step(origin, |session| {
            if session.call(|device| device.clear_data())?.is_none() {
                return Ok(None);
            }
            session.is_on_base_build = false;
            session.notify("The app no longer started with the data that it had saved, so that was cleared.");
            session.start(None, true)
        })?;
        step.after.ok_or_else(|| self.does_not_start())
    }

    pub fn does_not_start(&self) -> SessionError {
        let cause = match (&self.death, &self.other_app) {
            (Some(death), _) => death.clone(),
            (None, Some(other)) => format!("It opened no window, or closed it at once: {other} is in front."),
            (None, None) => "It opened no window, or closed it at once.".to_owned(),
        };
        let quoted: Vec<_> = cause.lines().take(TRACE_LINES_QUOTED).collect();
        let advice = if self.capabilities().is_simulated {
            "on the JVM device; attach a phone or an emulator to test it"
        } else {
            "on this device; open it by hand to see why, or name another activity with --launcher"
        };
        SessionError::AppDoesNotStart(format!("the app does not start {advice}.\n{}", quoted.join("\n")))
    }

    pub fn data_version(&self) -> Option<DataVersion> {
        self.device.data_version()
    }

    /// Returns whether the device made a copy of the app's data.
    pub fn save_checkpoint(&mut self, number: u32) -> Result<bool, SessionError> {
        Ok(self.call(|device| device.save_checkpoint(number))?.is_some())
    }

    /// Returns whether the app has the checkpoint's data. It is not running until the next `restart` action.
    pub fn restore_checkpoint(&mut self, number: u32) -> Result<bool, SessionError> {
        self.is_on_base_build = false;
        Ok(self.call(|device| device.restore_checkpoint(number))?.is_some())
    }

    /// Goes to the home screen, does `meanwhile`, and returns to the app's task.
    pub(super) fn leave_and_return(
        &mut self,
        meanwhile: impl FnOnce(&mut dyn Device) -> Result<(), DeviceError>,
    ) -> Result<Option<Screen>, SessionError> {
        self.call(|device| device.perform(&Gesture::Key(KeyCode::HOME)))?;
        if self.death.is_none() {
            self.call_or_refuse(meanwhile)?;
        }
        if self.death.is_some() { Ok(None) } else { self.start(None, false) }
    }

    pub(super) fn stop_and_start(&mut self, intent: Option<&Intent>) -> Result<Option<Screen>, SessionError> {
        self.call(|device| device.stop())?;
        self.follows_intent = intent.is_some() && self.origin != Origin::Setup;
        self.start(intent, false)
    }

    /// It is a step like any other, and so no fresh launch: what came before it stays on the way to a finding.
    pub(super) fn clear_and_start(&mut self, intent: Option<&Intent>) -> Result<Option<Screen>, SessionError> {
        self.clear_data()?;
        // A simulated device clears its shared storage too.
        for (path, bytes) in self.added_media.clone() {
            self.call(|device| device.add_file(&path, &bytes))?;
        }
        self.stop_and_start(intent)
    }

    /// From the app's icon, unless an intent is given.
    pub(super) fn start(&mut self, intent: Option<&Intent>, fresh: bool) -> Result<Option<Screen>, SessionError> {
        tracing::debug!(fresh, "launching the app");
        self.death = None;
        self.fresh_launches += u32::from(fresh);
        self.step.launch = Some(Launch { fresh });
        if let Some(intent) = intent {
            self.call_or_refuse(|device| device.open(intent))?;
        }
        if intent.is_none() || self.step.was_refused() {
            self.follows_intent &= intent.is_none();
            self.call(|device| device.launch())?;
        }
        let mut waits = LAUNCH_WAITS_MILLIS.into_iter();
        let mut back_presses = 0;
        while self.death.is_none() {
            // Until the app has had a moment, the other app may be the one that it is replacing.
            let has_waited = waits.len() < LAUNCH_WAITS_MILLIS.len();
            let gesture = match self.read()? {
                Foreground::App(screen) => return Ok(Some(*screen)),
                Foreground::Other if has_waited && self.other_app.is_some() && back_presses < MAX_BACK_PRESSES => {
                    back_presses += 1;
                    Gesture::Key(KeyCode::BACK)
                }
                Foreground::Other | Foreground::Nothing => {
                    let Some(millis) = waits.next() else { break };
                    Gesture::Wait { millis }
                }
            };
            self.call(|device| device.perform(&gesture))?;
        }
        Ok(None)
    }

    fn clear_data(&mut self) -> Result<(), SessionError> {
        self.is_on_base_build = false;
        self.call(|device| device.clear_data())?.ok_or(SessionError::DataKept)
    }
}
