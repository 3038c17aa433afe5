//! Changes the device's configuration.

use super::{Listener, Session, SessionError};
use crate::configuration::Configuration;
use crate::device::DeviceError;
use crate::map::Effect;
use crate::screen::Screen;

impl<L: Listener> Session<'_, L> {
    /// Drops the settings of the last `configure` step from the next launch on, for an app that has died of them.
    pub fn clear_config_override(&mut self) {
        self.config_override = Configuration::default();
    }

    pub(super) fn configure(
        &mut self,
        config_override: &Configuration,
        screen: Screen,
    ) -> Result<Option<Screen>, SessionError> {
        let wanted = config_override.or(self.config.configuration);
        let current = self.config_override.or(self.config.configuration);
        let mut refusal = None;
        let mut note_refusal = |result: Result<(), DeviceError>| {
            if let Err(DeviceError::Declined(why)) = &result {
                refusal = Some(why.clone());
            }
            result
        };
        let after = if wanted.permissions.unwrap_or_default() == current.permissions.unwrap_or_default() {
            self.call(|device| note_refusal(device.configure(&wanted)))?;
            if refusal.is_some() { Some(screen) } else { self.return_to_app()? }
        } else {
            // The user does this in Android's settings, and Android then ends the app's process.
            self.leave_and_return(|device| note_refusal(device.kill().and_then(|()| device.configure(&wanted))))?
        };
        match refusal {
            Some(why) => self.step.effect = Effect::Refused(why),
            None => self.config_override = config_override.clone(),
        }
        Ok(after)
    }

    /// Before a launch.
    pub(super) fn apply_configuration(&mut self) -> Result<(), SessionError> {
        let wanted = self.config_override.or(self.config.configuration);
        self.call(|device| match device.configure(&wanted) {
            Err(DeviceError::Declined(why)) => Err(DeviceError::Unusable(format!(
                "the device cannot be set to {wanted}, because {why}; leave that out, or use --device jvm"
            ))),
            result => result,
        })?;
        Ok(())
    }
}
