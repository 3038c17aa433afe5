//! The commands of a flow that start and stop the app, or change the device's settings.

use std::time::Duration;

use super::{FlowError, FlowPlayer};
use crate::action::maestro::Launch;
use crate::action::{Action, Key};
use crate::apk::{Intent, VIEW};
use crate::configuration::{Configuration, Location, NetworkFault};
use crate::session::Listener;

/// How the app was left. Each does what those before it do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Away {
    /// By itself, as on Back. The session has already brought it back.
    Closed,
    Home,
    Killed,
    Stopped,
    Cleared,
}

impl<L: Listener> FlowPlayer<'_, '_, L> {
    pub(super) fn leave(&mut self, how: Away) {
        self.away = self.away.max(Some(how));
        self.shows_keyboard = false;
    }

    pub(super) fn launch(&mut self, launch: &Launch) -> Result<(), FlowError> {
        self.set_permissions(&launch.permissions.clone().unwrap_or_default())?;
        if launch.clears_state {
            self.leave(Away::Cleared);
        } else if launch.stops_app {
            self.leave(Away::Stopped);
        }
        let arguments = Intent { extras: launch.arguments.clone(), ..Intent::default() };
        self.come_back((!launch.arguments.is_empty()).then_some(arguments))
    }

    pub(super) fn open_link(&mut self, link: &str) -> Result<(), FlowError> {
        let uri = Some(self.with_copied_text(link));
        self.come_back(Some(Intent { action: Some(VIEW.to_owned()), uri, ..Intent::default() }))
    }

    /// Takes the one action that leaves the app as the flow has, and returns to it.
    fn come_back(&mut self, intent: Option<Intent>) -> Result<(), FlowError> {
        let mut away = self.away.take();
        self.shows_keyboard = false;
        if !self.has_used_app {
            // This is the app's first launch, so the one before it must leave no trace.
            away = (self.has_prepared_device || intent.is_some()).then_some(Away::Cleared);
        }
        self.has_used_app = true;
        let is_stopped = away >= Some(Away::Stopped);
        match (intent, away) {
            (Some(intent), _) => {
                if away == Some(Away::Killed) {
                    self.perform(Action::Kill)?;
                }
                self.perform(Action::Open(Intent {
                    keep_running: !is_stopped,
                    clear_data: away == Some(Away::Cleared),
                    ..intent
                }))?;
            }
            (None, Some(Away::Cleared)) => self.perform(Action::ClearData)?,
            (None, Some(Away::Stopped)) => self.perform(Action::Restart)?,
            (None, Some(Away::Killed)) => self.perform(Action::Kill)?,
            (None, Some(Away::Home)) => self.perform(Action::Background)?,
            (None, Some(Away::Closed) | None) => {}
        }
        // Stopping the app turns our devices upright.
        if is_stopped && self.is_landscape {
            self.perform(Action::Rotate)?;
        }
        Ok(())
    }

    pub(super) fn set_landscape(&mut self, is_landscape: bool) -> Result<(), FlowError> {
        if std::mem::replace(&mut self.is_landscape, is_landscape) != is_landscape {
            self.perform(Action::Rotate)?;
        }
        Ok(())
    }

    pub(super) fn set_permissions(&mut self, wanted: &Configuration) -> Result<(), FlowError> {
        let keeps_others = wanted.permissions.is_none() && !wanted.permission.is_empty();
        self.configure(|settings| {
            if !keeps_others {
                settings.permissions = wanted.permissions;
                settings.permission.clear();
            }
            settings.permission.extend(wanted.permission.clone());
        })
    }

    pub(super) fn is_dark(&self) -> bool {
        self.session.configuration().dark.unwrap_or_default()
    }

    pub(super) fn set_dark_mode(&mut self, is_dark: Option<bool>) -> Result<(), FlowError> {
        let is_dark = is_dark.unwrap_or(!self.is_dark());
        self.configure(|settings| settings.dark = Some(is_dark))
    }

    pub(super) fn set_airplane_mode(&mut self, is_on: Option<bool>) -> Result<(), FlowError> {
        let is_on = is_on.unwrap_or(self.session.configuration().network != Some(NetworkFault::Offline));
        self.configure(|settings| settings.network = is_on.then_some(NetworkFault::Offline))
    }

    pub(super) fn travel(&mut self, route: &[(Location, Duration)]) -> Result<(), FlowError> {
        for (location, time) in route {
            if !time.is_zero() {
                self.perform(Action::Wait { millis: time.as_millis() as u64 })?;
            }
            self.configure(|settings| settings.location = Some(*location))?;
        }
        Ok(())
    }

    pub(super) fn perform_as_given(&mut self, action: &Action) -> Result<(), FlowError> {
        if self.away.is_some() && !matches!(action, Action::AddMedia { .. }) {
            return Ok(());
        }
        // Enter has the work of the keyboard's Done.
        self.shows_keyboard &= *action != Action::Key(Key::Enter);
        self.perform(action.clone())
    }

    fn configure(&mut self, change: impl FnOnce(&mut Configuration)) -> Result<(), FlowError> {
        let mut to = self.session.config_override.clone();
        change(&mut to);
        if to.or(self.session.config.configuration).is_same_in_effect(&self.session.configuration()) {
            return Ok(());
        }
        self.perform(Action::Configure { to })
    }
}
