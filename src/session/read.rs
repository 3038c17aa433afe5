//! Reads the screen and takes its picture, with secrets redacted and deny rules applied.

use std::time::{Duration, Instant};

use super::{Listener, Origin, Session, SessionError};
use crate::screen::{Picture, Screen, Tree};

/// A long toast, with its fading.
const TOAST_TIME: Duration = Duration::from_secs(5);
const MAX_SENT_INTENTS: usize = 100;

pub(super) enum Foreground {
    App(Box<Screen>),
    /// Another app, or an activity that is denied.
    Other,
    Nothing,
}

impl Foreground {
    pub(super) fn into_screen(self) -> Option<Screen> {
        match self {
            Self::App(screen) => Some(*screen),
            Self::Other | Self::Nothing => None,
        }
    }
}

impl<L: Listener> Session<'_, L> {
    /// A picture of the latest reading, with its secrets blacked out. None if the device gives none, or a blank one.
    pub fn picture(&mut self) -> Result<Option<Picture>, SessionError> {
        let mut picture = None;
        self.run_step(self.origin, |session| {
            let Some(screen) = session.screen.clone() else { return Ok(None) };
            let taken = session.screenshot()?.and_then(|png| Picture::from_png(&png));
            picture = taken.filter(|taken| !taken.is_blank()).map(|taken| taken.without_secrets(&screen));
            if picture.is_none() {
                session.notify("Some screens gave no picture, or a blank one.");
            }
            Ok(Some(screen))
        })?;
        Ok(picture)
    }

    pub(super) fn read(&mut self) -> Result<Foreground, SessionError> {
        let Some(mut tree) = self.call(|device| device.snapshot())? else { return Ok(Foreground::Nothing) };
        let toast_shows_secret = tree.redact(|text| self.config.secrets.redact(text));
        if toast_shows_secret && self.capabilities().draws_toasts {
            self.secret_toast_at = Some(Instant::now());
        }
        self.sent_intents.append(&mut tree.sent_intents);
        self.sent_intents.truncate(MAX_SENT_INTENTS);
        tree.sent_intents.clone_from(&self.sent_intents);
        if tree.cut {
            self.notify("A screen was deeper than 200 levels or had over 10,000 nodes, and was read only in part.");
        }
        self.add_activities(&tree);
        tracing::debug!(package = tree.front_package(), activity = tree.activity, "read the screen");
        self.other_app = tree.front_package().filter(|package| *package != self.config.package).map(str::to_owned);
        Ok(match tree.front_package() {
            _ if self.death.is_some() => Foreground::Nothing,
            None => Foreground::Nothing,
            Some(package) if package != self.config.package => Foreground::Other,
            Some(_) => {
                let mut screen = Screen::new(&tree);
                screen.translate(|label| self.config.translations.of(label));
                self.apply_deny_rules(screen)
            }
        })
    }

    /// Returns the screen, unless the app has died. Drawing for a screenshot runs the app's code too.
    pub(super) fn take_wanted_screenshot(&mut self, screen: Option<Screen>) -> Result<Option<Screen>, SessionError> {
        if !self.is_on_base_build && screen.as_ref().is_some_and(|screen| self.listener.wants_screenshot(screen)) {
            self.step.screenshot = self.screenshot()?;
        }
        Ok(screen.filter(|_| self.death.is_none()))
    }

    fn screenshot(&mut self) -> Result<Option<Vec<u8>>, SessionError> {
        if self.secret_toast_at.is_some_and(|shown| shown.elapsed() < TOAST_TIME) {
            return Ok(None);
        }
        Ok(self.call(|device| device.screenshot())?.flatten())
    }

    fn add_activities(&mut self, tree: &Tree) {
        let components = tree.opened.iter().chain(&tree.activity);
        for (package, name) in components.filter_map(|component| Tree::split_component(component)) {
            if package != self.config.package || self.step.activities.contains(&name) {
                continue;
            }
            match self.config.deny.against_activity(&name) {
                Some(rule) => self.step.rules_matched.push(rule.to_owned()),
                None => self.step.activities.push(name),
            }
        }
    }

    /// Takes the denied widgets off the explorer's screen.
    fn apply_deny_rules(&mut self, mut screen: Screen) -> Foreground {
        if self.origin != Origin::Explorer {
            return Foreground::App(Box::new(screen));
        }
        let deny = self.config.deny;
        screen.deny(|widget, screen| deny.against(widget, screen, &self.typed));
        let denials = screen.denied.iter().flat_map(|denied| &denied.denials);
        self.step.rules_matched.extend(denials.map(|denial| denial.rule.clone()));
        match screen.activity.as_deref().and_then(|activity| deny.against_activity(activity)) {
            Some(rule) => {
                self.step.left_by_rule = Some(rule.to_owned());
                Foreground::Other
            }
            None => Foreground::App(Box::new(screen)),
        }
    }
}
