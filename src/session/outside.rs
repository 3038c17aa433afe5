//! What happens to the app from outside: the system's events, new files, and an update.

use std::path::Path;

use super::{Listener, Session, SessionError};
use crate::action::media_destination;
use crate::device::{MAX_SEED_BYTES, SystemEvent};
use crate::files::read_limited;
use crate::map::Effect;
use crate::screen::Screen;

impl<L: Listener> Session<'_, L> {
    /// Lets the event happen while the app is in the background, and then returns to the app.
    pub(super) fn cause(
        &mut self,
        event: &SystemEvent,
        kills: bool,
        screen: Screen,
    ) -> Result<Option<Screen>, SessionError> {
        if !self.capabilities().is_simulated {
            self.step.effect = Effect::Refused("only the JVM device can do that".to_owned());
            return Ok(Some(screen));
        }
        self.follows_intent &= *event != SystemEvent::Reboot;
        self.leave_and_return(|device| {
            if kills {
                device.kill()?;
            }
            device.cause(event)
        })
    }

    pub(super) fn add_media(&mut self, file: &str, screen: Screen) -> Result<Option<Screen>, SessionError> {
        match media_destination(file).and_then(|path| Ok((path, read_limited(Path::new(file), MAX_SEED_BYTES)?))) {
            Ok((path, bytes)) => {
                let added = self.call_or_refuse(|device| device.add_file(&path, &bytes))?;
                self.added_media.retain(|(earlier, _)| *earlier != path);
                self.added_media.extend(added.map(|()| (path, bytes)));
            }
            Err(why) => self.step.effect = Effect::Refused(format!("the file cannot be used: {why}")),
        }
        Ok(Some(screen))
    }

    pub(super) fn update(&mut self) -> Result<Option<Screen>, SessionError> {
        // What the base build does as it is stopped is no fault of the update.
        self.call(|device| device.stop())?;
        self.step.log.entries.clear();
        self.death = None;
        let was_on_base_build = std::mem::take(&mut self.is_on_base_build);
        if self.call_or_refuse(|device| device.update())?.is_none() {
            self.is_on_base_build = was_on_base_build;
        }
        self.follows_intent = false;
        if self.death.is_some() { Ok(None) } else { self.start(None, false) }
    }
}
