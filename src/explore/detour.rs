//! What the explorer does by itself between the agent's tasks, to give the oracles something to see.

use super::RunError;
use super::explorer::Explorer;
use super::schedule::Detour;
use crate::action::{Action, Key};
use crate::agent::Feedback;
use crate::configuration::Configuration;
use crate::map::Effect;
use crate::oracle::LEAST_FIELDS_OF_DRAFT;
use crate::screen::{Screen, State, Widget};

const FIELDS_FILLED: usize = 3;
const WALK_TOUCHES: usize = 4;
const INPUT_CLASS_MASK: u32 = 0xf;
const TEXT_INPUT_CLASS: u32 = 1;

/// Why a detour ended early.
pub enum Cut {
    LimitReached,
    AppStopped,
    Failed(RunError),
}

impl<E: Into<RunError>> From<E> for Cut {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

impl Explorer<'_> {
    /// Returns the screen that the agent goes on from, with the device's settings as they were.
    pub(super) fn take_detour(&mut self, detour: &Detour, screen: &Screen) -> Result<(Screen, Feedback), RunError> {
        let began = self.actions();
        let result = match detour {
            Detour::Check(index) => self.play_check(*index, screen),
            Detour::TestState => self.test_state(screen),
            Detour::Look(config_override) => self.look(config_override),
            Detour::Walk(config_override) => self.walk(config_override, screen),
        };
        let effect = match result {
            Ok(effect) => effect,
            Err(Cut::LimitReached) => return Ok((screen.clone(), Effect::Done.into())),
            Err(Cut::AppStopped) => {
                self.session.clear_config_override();
                self.next_screen()?;
                // The steps to any later finding must set things back too.
                if matches!(detour, Detour::Look(_) | Detour::Walk(_))
                    && let Err(Cut::Failed(error)) = self.set_back()
                {
                    return Err(error);
                }
                Effect::Crashed
            }
            Err(Cut::Failed(error)) => return Err(error),
        };
        let actions = self.actions();
        self.schedule.record(detour, screen, actions - began, actions);
        Ok((self.next_screen()?, effect.into()))
    }

    /// Returns the screen afterwards, and whether the action was carried out.
    pub(super) fn try_step(&mut self, action: Action, reason: &str) -> Result<(Screen, bool), Cut> {
        if self.has_used_its_share() || self.is_out_of_time() {
            return Err(Cut::LimitReached);
        }
        let step = self.perform(action, reason)?;
        let was_done = !step.was_refused();
        step.after.map(|screen| (screen, was_done)).ok_or(Cut::AppStopped)
    }

    fn step(&mut self, action: Action, reason: &str) -> Result<Screen, Cut> {
        self.try_step(action, reason).map(|(screen, _)| screen)
    }

    fn test_state(&mut self, start: &Screen) -> Result<Effect, Cut> {
        const REASON: &str = "The screen should keep its state through this.";
        let fields = self.fill_fields(start, REASON)?;
        let filled = self.session.screen().cloned().ok_or(Cut::AppStopped)?;
        self.step(Action::Rotate, REASON)?;
        let mut screen = self.step(Action::Rotate, REASON)?;
        if screen.content().eq(filled.content()) {
            screen = self.step(Action::Kill, REASON)?;
        }
        if has_draft(&screen)
            && let Some((parent, opener)) = self.schedule.opener_of(start)
        {
            screen = self.step(Action::Key(Key::Back), REASON)?;
            if screen.id == parent {
                screen = self.step(opener, REASON)?;
            }
        }
        for field in fields {
            if screen.locate(&field.locator).is_some_and(|field| !is_empty_field(field)) {
                screen = self.step(
                    Action::SetText { target: field.locator, text: String::new() },
                    "Emptying the field again.",
                )?;
            }
        }
        Ok(Effect::Done)
    }

    /// Returns the fields that were filled.
    fn fill_fields(&mut self, screen: &Screen, reason: &str) -> Result<Vec<Widget>, Cut> {
        let empty = screen.widgets.iter().filter(|widget| is_empty_field(widget) && !widget.is(State::Password));
        let fields: Vec<_> = empty.take(FIELDS_FILLED).cloned().collect();
        for widget in &fields {
            let takes_text =
                widget.field.as_ref().is_some_and(|field| field.input_type & INPUT_CLASS_MASK <= TEXT_INPUT_CLASS);
            let text = if takes_text { "Tea" } else { "12" }.to_owned();
            self.step(Action::SetText { target: widget.locator.clone(), text }, reason)?;
        }
        Ok(fields)
    }

    fn look(&mut self, config_override: &Configuration) -> Result<Effect, Cut> {
        self.step(Action::Configure { to: config_override.clone() }, "Some people have their phones set like this.")?;
        self.set_back()?;
        Ok(Effect::Done)
    }

    fn walk(&mut self, config_override: &Configuration, start: &Screen) -> Result<Effect, Cut> {
        let reason = format!("The app should work with {config_override}.");
        let (mut screen, is_configured) = self.try_step(Action::Configure { to: config_override.clone() }, &reason)?;
        if !is_configured {
            return Ok(Effect::Done);
        }
        // Many apps ask their server only as they start.
        if config_override.network.is_some() && self.first_screen == Some(start.id) {
            screen = self.step(Action::Restart, &reason)?;
        }
        let first = screen.id;
        for _ in 0..WALK_TOUCHES {
            // A sign-in that is sent half filled may count against the account.
            screen = match self.schedule.untouched(&screen, config_override).filter(|_| !screen.has_password()) {
                Some(widget) => {
                    self.schedule.record_touch(widget, &screen, config_override);
                    self.step(Action::Touch { target: widget.locator.clone() }, &reason)?
                }
                None if screen.id != first => self.step(Action::Key(Key::Back), &reason)?,
                None => break,
            };
        }
        if self.set_back()?.id == start.id {
            return Ok(Effect::Done);
        }
        self.step(Action::Restart, "Going back to a known place.")?;
        Ok(Effect::LeftApp)
    }

    fn set_back(&mut self) -> Result<Screen, Cut> {
        self.step(Action::Configure { to: Configuration::default() }, "Setting the device back.")
    }
}

fn has_draft(screen: &Screen) -> bool {
    let filled = screen.widgets.iter().filter(|widget| widget.field.is_some() && !is_empty_field(widget));
    screen.overlay.is_none() && !screen.has_password() && filled.count() >= LEAST_FIELDS_OF_DRAFT
}

fn is_empty_field(widget: &Widget) -> bool {
    widget.field.as_ref().is_some_and(|field| field.value.is_empty())
}
