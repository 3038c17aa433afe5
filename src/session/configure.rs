//! Changes the device's configuration.

use super::{Listener, Session, SessionError};
use crate::configuration::Configuration;
use crate::device::DeviceError;
use crate::screen::Screen;

impl<L: Listener> Session<'_, L> {
    /// Drops the settings of the last `configure` step from the next launch on, for an app that has died of them.
    pub fn clear_config_override(&mut self) {
        self.config_override = Configuration::default();
    }

    /// What the device is set to now.
    pub(super) fn configuration(&self) -> Configuration {
        self.config_override.or(self.config.configuration)
    }

    pub(super) fn configure(
        &mut self,
        config_override: &Configuration,
        screen: Screen,
    ) -> Result<Option<Screen>, SessionError> {
        let wanted = config_override.or(self.config.configuration);
        let current = self.configuration();
        let had_older_api_level = self.has_older_api_level;
        let keeps_process = wanted.has_permissions_of(&current) && wanted.api_level == current.api_level;
        let after = if keeps_process {
            self.call_or_refuse(|device| device.configure(&wanted))?;
            if self.step.was_refused() { Some(screen) } else { self.return_to_app()? }
        } else {
            // The user changes permissions in Android's settings, and Android then ends the app's process.
            self.has_older_api_level |= wanted.api_level.is_some();
            self.leave_and_return(|device| device.kill().and_then(|()| device.configure(&wanted)))?
        };
        if self.step.was_refused() {
            self.has_older_api_level = had_older_api_level;
        } else {
            self.has_older_api_level = wanted.api_level.is_some();
            self.config_override = config_override.clone();
        }
        Ok(after)
    }

    /// Before a launch.
    pub(super) fn apply_configuration(&mut self) -> Result<(), SessionError> {
        let wanted = self.configuration();
        self.has_older_api_level = wanted.api_level.is_some();
        self.call(|device| match device.configure(&wanted) {
            Err(DeviceError::Declined(why)) => Err(DeviceError::Unusable(format!(
                "the device cannot be set to {wanted}, because {why}; leave that out, or use --device jvm"
            ))),
            result => result,
        })?;
        Ok(())
    }
}
