//! One app on one device: performs actions, recovers when the app leaves or dies, types secrets and applies deny rules.

mod configure;
mod flow;
mod gesture;
mod launch;
mod log;
mod outside;
mod read;
mod screenshot;
mod search;
mod setup;
mod step;

#[cfg(test)]
mod tests;

pub use flow::{FlowError, FlowObserver, FlowOptions, StepFailure};
pub use launch::AppData;
pub use screenshot::{Mismatch, ScreenshotCheck, save_picture};
pub use setup::{SETUP_TIMEOUT, Setup};
pub use step::{Listener, Origin, Step};

use std::io;
use std::time::{Duration, Instant};

use self::read::Foreground;
use crate::action::{Action, Condition, DenyRules, EntryTarget, KeyCode, TouchStyle, TypedTexts};
use crate::apk::Translations;
use crate::configuration::Configuration;
use crate::crash::Mapping;
use crate::device::{Capabilities, Device, DeviceError, Gesture, SystemEvent};
use crate::map::Effect;
use crate::persona::Secrets;
use crate::screen::{Screen, SentIntent};

/// How often Back is pressed to return from another app, before the app is launched again.
const MAX_BACK_PRESSES: usize = 2;
/// For a phone. On a virtual clock a long wait costs no more than a short one.
const FIRST_POLL: Duration = Duration::from_millis(250);
const LONGEST_POLL: Duration = Duration::from_secs(2);
/// On a virtual clock, polls grow with the time waited, so that a wait of hours takes few.
const POLLS_IN_TIME_WAITED: u32 = 8;

#[derive(Clone, Copy)]
pub struct SessionConfig<'a> {
    pub package: &'a str,
    pub secrets: &'a Secrets,
    pub deny: &'a DenyRules,
    pub mapping: Option<&'a Mapping>,
    pub translations: &'a Translations,
    /// What the device is set to, unless a `configure` step overrides it.
    pub configuration: &'a Configuration,
}

pub struct Session<'a, L> {
    pub listener: L,
    device: &'a mut dyn Device,
    config: SessionConfig<'a>,
    /// The latest reading. None if the app is not in front.
    screen: Option<Screen>,
    /// Whose the latest step was, which says whether `screen` lacks the denied controls.
    origin: Origin,
    /// The step that is under way.
    step: Step,
    /// What ended the app's process since its last launch, with the trace.
    death: Option<String>,
    /// Some crash reports name only a pid, which one of these log lines explains.
    process_starts: Vec<String>,
    /// The package that was in front at the latest reading, if that was not the app.
    other_app: Option<String>,
    follows_intent: bool,
    /// The settings of the latest `configure` step.
    config_override: Configuration,
    /// The device is showing the app an older Android.
    has_older_api_level: bool,
    is_on_base_build: bool,
    /// How often the app has started with no data.
    fresh_launches: u32,
    secret_toast_at: Option<Instant>,
    /// Built-in deny rules take these for the user's data.
    typed: TypedTexts,
    /// The files of `add_media` since the steps began, by their paths on the device.
    added_media: Vec<(String, Vec<u8>)>,
    /// As in `Screen`.
    sent_intents: Vec<SentIntent>,
}

/// Why a session cannot go on. Each message names the next step.
#[derive(Debug, thiserror::Error)]
pub enum SessionError {
    #[error(transparent)]
    Device(#[from] DeviceError),
    #[error("the run's folder cannot be written ({0}); free some space, then go on with --resume")]
    Write(#[from] io::Error),
    #[error("{0}")]
    AppDoesNotStart(String),
    #[error("the app must start with no data, and what it has is not droidagent's to clear; pass --allow-clear-data")]
    DataKept,
    #[error("blocked at login: {0}")]
    BlockedAtLogin(String),
    #[error("{0}")]
    SetupFailed(String),
}

impl<'a, L: Listener> Session<'a, L> {
    /// The app is not launched until `launch` or `launch_with` is called.
    pub fn new(device: &'a mut dyn Device, config: SessionConfig<'a>, listener: L) -> Self {
        Self {
            listener,
            device,
            config,
            screen: None,
            origin: Origin::User,
            step: Step::default(),
            death: None,
            process_starts: Vec::new(),
            other_app: None,
            follows_intent: false,
            config_override: Configuration::default(),
            has_older_api_level: false,
            is_on_base_build: false,
            fresh_launches: 0,
            secret_toast_at: None,
            typed: TypedTexts::default(),
            added_media: Vec::new(),
            sent_intents: Vec::new(),
        }
    }

    pub fn capabilities(&self) -> Capabilities {
        self.device.capabilities()
    }

    /// The latest reading. None if the app is not in front.
    pub fn screen(&self) -> Option<&Screen> {
        self.screen.as_ref()
    }

    pub fn is_on_base_build(&self) -> bool {
        self.is_on_base_build
    }

    pub fn typed(&self) -> &TypedTexts {
        &self.typed
    }

    /// Acts on the latest reading. If the app dies, the step has no `after`, and `recover` launches it again.
    pub fn perform(&mut self, action: Action, origin: Origin) -> Result<Step, SessionError> {
        self.read_as(origin)?;
        self.run_step(origin, |session| {
            let Some(screen) = session.screen.clone() else {
                session.step.effect = Effect::Refused("the app is not running".to_owned());
                return Ok(None);
            };
            tracing::debug!(%action, ?origin, "performing");
            session.listener.before_action(&action, origin, &screen)?;
            session.step.action = Some(action.clone());
            if let Some((_, text)) = action.typing() {
                session.typed.add(text);
            }
            if !action.is_assertion() && !matches!(action, Action::Wait { .. }) {
                session.sent_intents.clear();
            }
            session.act(&action, screen)
        })
    }

    /// Reads the screen again.
    pub fn refresh(&mut self, origin: Origin) -> Result<Option<Screen>, SessionError> {
        Ok(self.run_step(origin, |session| Ok(session.read()?.into_screen()))?.after)
    }

    /// The latest reading as this origin may see it, which takes a new one if deny rules apply to only one of them.
    pub fn read_as(&mut self, origin: Origin) -> Result<Option<&Screen>, SessionError> {
        if self.screen.is_some() && (self.origin == Origin::Explorer) != (origin == Origin::Explorer) {
            self.refresh(origin)?;
        }
        Ok(self.screen())
    }

    /// Waits until the screen is ready or the time has passed, and returns the last screen. None if the app dies.
    pub fn wait_until(
        &mut self,
        timeout: Duration,
        origin: Origin,
        is_ready: impl Fn(&Screen) -> bool,
    ) -> Result<Option<Screen>, SessionError> {
        let is_virtual = self.capabilities().has_virtual_clock;
        let mut poll = if is_virtual { LONGEST_POLL } else { FIRST_POLL };
        let mut left = timeout;
        while !left.is_zero() && self.read_as(origin)?.is_some_and(|screen| !is_ready(screen)) {
            let began = Instant::now();
            let wait = poll.min(left);
            self.perform(Action::Wait { millis: wait.as_millis() as u64 }, origin)?;
            // Reading a phone's screen takes time too.
            left = left.saturating_sub(if is_virtual { wait } else { began.elapsed().max(wait) });
            poll = LONGEST_POLL.min(poll * 2);
            if is_virtual {
                poll = poll.max((timeout - left) / POLLS_IN_TIME_WAITED);
            }
        }
        Ok(self.screen.clone())
    }

    /// False if the app dies.
    pub fn meets(&mut self, condition: &Condition, origin: Origin) -> Result<bool, SessionError> {
        let screen = self.wait_until(condition.timeout, origin, |screen| condition.that.holds_on(screen))?;
        Ok(screen.is_some_and(|screen| condition.holds_on(&screen)))
    }

    /// Runs `work`, which returns the screen afterwards, and tells the listener what happened even if it fails.
    fn run_step(
        &mut self,
        origin: Origin,
        work: impl FnOnce(&mut Self) -> Result<Option<Screen>, SessionError>,
    ) -> Result<Step, SessionError> {
        self.origin = origin;
        let result = work(self).and_then(|after| self.take_wanted_screenshot(after));
        let mut step = std::mem::take(&mut self.step);
        step.after = result.as_ref().ok().cloned().flatten();
        step.before = std::mem::replace(&mut self.screen, step.after.clone());
        step.follows_intent = self.follows_intent;
        step.config_override = self.config_override.clone();
        step.is_on_base_build = self.is_on_base_build;
        if self.is_on_base_build {
            step.activities.clear();
            step.log.entries.clear();
        }
        if step.after.is_none() && self.death.is_some() {
            step.effect = Effect::Crashed;
        } else if step.after.is_none() && !step.was_refused() {
            step.effect = Effect::LeftApp;
        }
        let told = self.listener.after_step(&step);
        result?;
        told?;
        Ok(step)
    }

    fn act(&mut self, action: &Action, screen: Screen) -> Result<Option<Screen>, SessionError> {
        match action {
            Action::Restart => self.stop_and_start(None),
            Action::ClearData => self.clear_and_start(None),
            Action::Open(intent) if intent.clear_data => self.clear_and_start(Some(intent)),
            Action::Open(intent) if intent.keep_running => self.start(Some(intent), false),
            Action::Open(intent) => self.stop_and_start(Some(intent)),
            Action::AddMedia { text } => self.add_media(text, screen),
            Action::Share { what } => self.stop_and_start(Some(&what.to_intent())),
            Action::UseEntry { kind, entry } => {
                let reply = entry.reply.as_ref().map(|reply| self.config.secrets.reveal(reply));
                let event = SystemEvent::UseEntry(*kind, EntryTarget { reply, ..entry.clone() });
                self.cause(&event, entry.killed, screen)
            }
            Action::Broadcast { text } => self.cause(&SystemEvent::Broadcast(text.clone()), true, screen),
            Action::Reboot => self.cause(&SystemEvent::Reboot, false, screen),
            Action::WaitKilled { millis } => self.leave_and_return(|device| {
                device.kill()?;
                device.perform(&Gesture::Wait { millis: *millis })
            }),
            Action::Update => self.update(),
            Action::ScrollTo { text } => self.scroll_to(text, screen),
            Action::Choose { target, text } => self.choose(target, text, screen),
            _ if action.is_assertion() => {
                if let Some(why) = self.why_not_met(action, &screen) {
                    self.step.effect = Effect::Refused(why);
                }
                Ok(Some(screen))
            }
            Action::Configure { to } => self.configure(to, screen),
            Action::Background => self.leave_and_return(|_| Ok(())),
            Action::Recreate => self.leave_and_return(|device| device.destroy_activities()),
            Action::Kill => self.leave_and_return(|device| device.kill()),
            _ => {
                if let Some(why) = self.send_gesture(action, screen)? {
                    self.step.effect = Effect::Refused(why);
                } else if let Action::SpecialTouch { style, .. } = action
                    && self.death.is_none()
                {
                    match style {
                        TouchStyle::TouchAndLeave => return self.leave_and_return(|_| Ok(())),
                        TouchStyle::TouchAndRotate => _ = self.call(|device| device.perform(&Gesture::Rotate))?,
                        _ => {}
                    }
                }
                self.return_to_app()
            }
        }
    }

    fn why_not_met(&self, assertion: &Action, screen: &Screen) -> Option<String> {
        match assertion.count_on(screen) {
            None => Some("only `replay` compares screenshots".to_owned()),
            Some(_) if assertion.looks_outside_app() && !self.capabilities().is_simulated => {
                Some("only the JVM device can see that".to_owned())
            }
            Some(_) if assertion.holds_on(screen) => None,
            Some(found) => {
                let place = if assertion.looks_outside_app() { "device" } else { "screen" };
                Some(format!("the {place} has {}", crate::text::count(found, "match", "matches")))
            }
        }
    }

    /// Reads the screen. From another app or a denied activity it presses Back, and failing that launches the app.
    fn return_to_app(&mut self) -> Result<Option<Screen>, SessionError> {
        for presses in 0.. {
            match self.read()? {
                Foreground::App(screen) => {
                    if presses > 0 && !self.step.was_refused() {
                        self.step.effect = Effect::Detour;
                    }
                    return Ok(Some(*screen));
                }
                Foreground::Other if presses < MAX_BACK_PRESSES => {
                    self.call(|device| device.perform(&Gesture::Key(KeyCode::BACK)))?;
                }
                Foreground::Other | Foreground::Nothing => break,
            }
        }
        if self.death.is_some() {
            return Ok(None);
        }
        self.step.effect = Effect::LeftApp;
        self.start(None, false)
    }

    /// Returns why the action was not carried out, if it was not.
    fn send_gesture(&mut self, action: &Action, mut screen: Screen) -> Result<Option<String>, SessionError> {
        let mut widget = action.target().and_then(|(target, _)| screen.locate(target)).cloned();
        // First the node as it was read, which the helper checks; then once more, found on a new reading.
        for _ in 0..2 {
            if let Some(why) = gesture::denial(action, widget.as_ref(), &screen) {
                return Ok(Some(why));
            }
            let Some(gesture) = gesture::of(action, widget.as_ref(), &screen, self.config.secrets) else { break };
            match self.device.perform(&gesture) {
                Err(DeviceError::Stale) => {}
                Err(DeviceError::Declined(why)) => return Ok(Some(self.config.secrets.redacted(&why))),
                result => return self.process_log(result).map(|_| None),
            }
            let Some(fresh) = self.read()?.into_screen() else { break };
            widget = widget.and_then(|earlier| fresh.find_again(&earlier).cloned());
            screen = fresh;
        }
        Ok(Some("its target is no longer on the screen".to_owned()))
    }
}
