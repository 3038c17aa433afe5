//! Plays a Maestro flow as actions of our own, with Maestro's rules for waiting and for failure.

mod device;
mod input;

use std::path::Path;
use std::time::Duration;

use fastrand::Rng;

use self::device::Away;
use super::screenshot::{Mismatch, ScreenshotCheck, save_picture};
use super::{Listener, Origin, Session, SessionError};
use crate::action::maestro::{Command, CommandKind, Condition, Flow, Group, Selector};
use crate::action::{Action, MAX_ROUNDS};
use crate::map::Effect;
use crate::screen::{Node, Rect, Screen};

// Maestro's own.
const LOOKUP_TIMEOUT: Duration = Duration::from_secs(17);
const OPTIONAL_LOOKUP_TIMEOUT: Duration = Duration::from_secs(7);
const COLOR_TOLERANCE: f64 = 0.1;

/// So that loops within loops end too.
const MAX_COMMANDS_PLAYED: usize = 100_000;

#[derive(Clone, Copy)]
pub struct FlowOptions<'a> {
    pub origin: Origin,
    /// The app has just been launched with no data, which stands for the flow's first `launchApp`.
    pub is_first_launch: bool,
    /// For `takeScreenshot`, which with None does nothing.
    pub screenshot_folder: Option<&'a Path>,
    pub updates_screenshots: bool,
    /// Of the texts that `inputRandom…` types.
    pub seed: u64,
}

/// Is told of each command that has none of its own.
pub trait FlowObserver<L> {
    fn before_command(&mut self, _session: &mut Session<L>, _description: &str) -> Result<(), SessionError> {
        Ok(())
    }

    fn before_action(&mut self, _action: &Action, _screen: &Screen) {}

    /// The latest command failed, and the flow goes on.
    fn skipped(&mut self) {}
}

/// Why a flow did not reach its end.
pub enum FlowError {
    Failed(Box<StepFailure>),
    AppDied,
    Session(SessionError),
}

pub struct StepFailure {
    pub step: String,
    pub is_assertion: bool,
    pub mismatch: Mismatch,
    /// None if the app was not in front.
    pub screen: Option<Screen>,
}

struct FlowPlayer<'p, 'a, L> {
    session: &'p mut Session<'a, L>,
    observer: &'p mut dyn FlowObserver<L>,
    options: FlowOptions<'p>,
    rng: Rng,
    copied_text: String,
    /// Maestro counts its timeouts from the last interaction.
    waited: Duration,
    commands_played: usize,
    /// A session keeps the app in front, so leaving it is put off until the command that brings it back.
    away: Option<Away>,
    /// Something other than the device's settings has been changed.
    has_used_app: bool,
    has_prepared_device: bool,
    is_landscape: bool,
    /// A phone would be showing its keyboard, which takes the next Back.
    shows_keyboard: bool,
}

impl From<SessionError> for FlowError {
    fn from(error: SessionError) -> Self {
        Self::Session(error)
    }
}

impl<L: Listener> Session<'_, L> {
    pub fn play_flow(
        &mut self,
        flow: &Flow,
        options: FlowOptions,
        observer: &mut dyn FlowObserver<L>,
    ) -> Result<(), FlowError> {
        let mut player = FlowPlayer {
            session: self,
            observer,
            options,
            rng: Rng::with_seed(options.seed),
            copied_text: String::new(),
            waited: Duration::ZERO,
            commands_played: 0,
            away: None,
            has_used_app: !options.is_first_launch,
            has_prepared_device: false,
            is_landscape: false,
            shows_keyboard: false,
        };
        player.play_group(&flow.commands)
    }
}

impl<L: Listener> FlowPlayer<'_, '_, L> {
    fn play_group(&mut self, group: &Group) -> Result<(), FlowError> {
        let played = group.commands.iter().try_for_each(|command| self.play(command));
        if matches!(played, Err(FlowError::AppDied | FlowError::Session(_))) {
            return played;
        }
        match group.on_complete.iter().try_for_each(|command| self.play(command)) {
            Err(FlowError::Session(error)) => Err(error.into()),
            completed => played.and(completed),
        }
    }

    fn play(&mut self, command: &Command) -> Result<(), FlowError> {
        self.session.screen().ok_or(FlowError::AppDied)?;
        if !command.kind.has_commands() {
            self.observer.before_command(self.session, &command.description)?;
        }
        self.commands_played += 1;
        let is_too_long = self.commands_played > MAX_COMMANDS_PLAYED;
        let result = if is_too_long {
            Err(self.failure(format!("A flow may play {MAX_COMMANDS_PLAYED} commands.")))
        } else {
            self.execute(&command.kind, command.is_optional)
        };
        match result {
            Err(FlowError::Failed(_)) if command.is_optional && !is_too_long => {
                self.observer.skipped();
                Ok(())
            }
            Err(FlowError::Failed(mut failure)) if failure.step.is_empty() => {
                (failure.step, failure.is_assertion) = (command.description.clone(), command.kind.is_assertion());
                Err(FlowError::Failed(failure))
            }
            result => result,
        }
    }

    fn execute(&mut self, command: &CommandKind, is_optional: bool) -> Result<(), FlowError> {
        let timeout = if is_optional { OPTIONAL_LOOKUP_TIMEOUT } else { LOOKUP_TIMEOUT };
        match command {
            CommandKind::Launch(launch) => self.launch(launch)?,
            CommandKind::Stop => self.leave(Away::Stopped),
            // `am kill` spares an app that is in front.
            CommandKind::Kill if self.away.is_none() => {}
            CommandKind::Kill => self.leave(Away::Killed),
            CommandKind::ClearState => self.leave(Away::Cleared),
            CommandKind::Home => self.leave(Away::Home),
            CommandKind::SetPermissions(permissions) => self.set_permissions(permissions)?,
            CommandKind::OpenLink(link) => self.open_link(link)?,
            CommandKind::SetLandscape(is_landscape) => self.set_landscape(*is_landscape)?,
            CommandKind::SetDarkMode(is_dark) => self.set_dark_mode(*is_dark)?,
            CommandKind::AssertDarkMode(is_dark) if self.is_dark() == *is_dark => {}
            CommandKind::AssertDarkMode(_) => return Err(self.failure("The device is in the other mode.".to_owned())),
            CommandKind::SetAirplaneMode(is_on) => self.set_airplane_mode(*is_on)?,
            CommandKind::Travel(route) => self.travel(route)?,
            CommandKind::Perform(actions) => actions.iter().try_for_each(|action| self.perform_as_given(action))?,
            CommandKind::Tap(tap) => self.tap(tap, timeout)?,
            CommandKind::Input(text) => self.input(text)?,
            CommandKind::InputRandom(kind) => {
                let text = kind.draw(&mut self.rng);
                self.input(&text)?;
            }
            CommandKind::Erase(characters) => self.erase(*characters)?,
            CommandKind::Back => self.back()?,
            CommandKind::HideKeyboard => self.shows_keyboard = false,
            CommandKind::Swipe(swipe) => self.swipe(swipe, timeout)?,
            CommandKind::ScrollUntilVisible(scroll) => self.scroll_until_visible(scroll)?,
            CommandKind::SetClipboard(text) => self.copied_text = self.with_copied_text(text),
            CommandKind::Copy(selector) => {
                let Node { text, hint, description, .. } = self.require(selector, timeout)?;
                self.copied_text = [text, hint].into_iter().find(|text| !text.is_empty()).unwrap_or(description);
            }
            CommandKind::WaitForAnimation(timeout) => {
                self.session.wait_until(*timeout, self.options.origin, |screen| !screen.shows_progress)?;
            }
            CommandKind::Assert(condition, timeout) => {
                if !self.is_met(condition, timeout.unwrap_or(LOOKUP_TIMEOUT))? {
                    return Err(self.failure(String::new()));
                }
            }
            CommandKind::TakeScreenshot { path, crop } => self.take_screenshot(path, crop.as_deref(), timeout)?,
            CommandKind::AssertScreenshot { paths: [given, beside_flow], crop, tolerance } => {
                let taken = self.options.screenshot_folder.map(|folder| folder.join(given));
                let stored =
                    [Some(beside_flow), taken.as_ref(), Some(given)].into_iter().flatten().find(|path| path.exists());
                let check = ScreenshotCheck {
                    stored: stored.unwrap_or(beside_flow).clone(),
                    area: self.area_of(crop.as_deref(), timeout)?,
                    tolerance: *tolerance,
                    color_tolerance: COLOR_TOLERANCE,
                    updates: self.options.updates_screenshots,
                };
                let checked = self.session.check_screenshot(&check, Duration::ZERO, self.options.origin)?;
                checked.map_err(|mismatch| self.failure(mismatch))?;
            }
            CommandKind::Run(condition, group) => {
                if self.is_met(condition, OPTIONAL_LOOKUP_TIMEOUT)? {
                    self.play_group(group)?;
                }
            }
            CommandKind::Repeat { times, condition, group } => self.repeat(*times, condition, group)?,
            CommandKind::Retry(retries, group) => self.retry(*retries, group)?,
        }
        Ok(())
    }

    fn repeat(&mut self, times: Option<u32>, condition: &Condition, group: &Group) -> Result<(), FlowError> {
        for _ in 0..times.unwrap_or(MAX_ROUNDS) {
            if !self.is_met(condition, OPTIONAL_LOOKUP_TIMEOUT)? {
                return Ok(());
            }
            self.play_group(group)?;
        }
        times.map(drop).ok_or_else(|| self.failure(format!("It has not ended after {MAX_ROUNDS} rounds.")))
    }

    fn retry(&mut self, retries: u32, group: &Group) -> Result<(), FlowError> {
        for _ in 0..retries {
            match self.play_group(group) {
                Err(FlowError::Failed(_)) => self.observer.skipped(),
                result => return result,
            }
        }
        self.play_group(group)
    }

    fn take_screenshot(&mut self, path: &Path, crop: Option<&Selector>, timeout: Duration) -> Result<(), FlowError> {
        let area = self.area_of(crop, timeout)?;
        let Some(folder) = self.options.screenshot_folder else { return Ok(()) };
        let saved = self.session.picture_of(area)?.and_then(|picture| save_picture(&picture, &folder.join(path)));
        saved.map_err(|why| self.failure(why))
    }

    fn area_of(&mut self, crop: Option<&Selector>, timeout: Duration) -> Result<Rect, FlowError> {
        match crop {
            Some(selector) => Ok(self.require(selector, timeout)?.bounds),
            None => Ok(self.screen()?.display),
        }
    }

    fn is_met(&mut self, condition: &Condition, timeout: Duration) -> Result<bool, FlowError> {
        let mut is_met = !condition.is_never_met;
        for (selector, is_wanted) in [(&condition.visible, true), (&condition.not_visible, false)] {
            if let Some(selector) = selector.as_ref().filter(|_| is_met) {
                is_met = self.wait_for(selector, is_wanted, timeout)?.is_some() == is_wanted;
            }
        }
        Ok(is_met)
    }

    fn require(&mut self, selector: &Selector, timeout: Duration) -> Result<Node, FlowError> {
        self.wait_for(selector, true, timeout)?.ok_or_else(|| self.failure(String::new()))
    }

    /// Waits for the element to appear, or unless `is_wanted` to go, and returns it if it is there in the end.
    fn wait_for(&mut self, selector: &Selector, is_wanted: bool, timeout: Duration) -> Result<Option<Node>, FlowError> {
        if self.away.is_some() {
            return Ok(None);
        }
        let find = |screen: &Screen| selector.find(screen, &self.copied_text);
        let left = timeout.saturating_sub(self.waited);
        let screen =
            self.session.wait_until(left, self.options.origin, |screen| find(screen).is_some() == is_wanted)?;
        let found = find(&screen.ok_or(FlowError::AppDied)?);
        if found.is_some() != is_wanted {
            self.waited += left;
        }
        Ok(found)
    }

    fn screen(&self) -> Result<&Screen, FlowError> {
        self.session.screen().ok_or(FlowError::AppDied)
    }

    fn perform(&mut self, action: Action) -> Result<(), FlowError> {
        let before = self.session.screen().ok_or(FlowError::AppDied)?;
        self.observer.before_action(&action, before);
        let activity = before.activity.clone();
        let is_preparation = matches!(action, Action::Configure { .. } | Action::AddMedia { .. } | Action::Rotate);
        *if is_preparation { &mut self.has_prepared_device } else { &mut self.has_used_app } = true;
        self.waited = Duration::ZERO;
        match self.session.perform(action, self.options.origin)?.effect {
            Effect::Refused(why) => return Err(self.failure(format!("It was refused, because {why}."))),
            Effect::LeftApp => self.away = Some(Away::Closed),
            Effect::Done | Effect::Detour | Effect::Crashed => {}
        }
        let after = self.screen()?;
        self.shows_keyboard &= after.activity == activity && input::focused_field(after).is_some();
        Ok(())
    }

    /// `play` adds the command.
    fn failure(&self, why: impl Into<Mismatch>) -> FlowError {
        let Some(screen) = self.session.screen() else { return FlowError::AppDied };
        let screen = self.away.is_none().then(|| screen.clone());
        FlowError::Failed(Box::new(StepFailure {
            step: String::new(),
            is_assertion: false,
            mismatch: why.into(),
            screen,
        }))
    }
}
