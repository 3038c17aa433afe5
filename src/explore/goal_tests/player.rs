//! Plays a test's steps in a session that the run records, so that its screens and crashes count as any others do.

use std::time::Duration;

use crate::action::{Action, Script, ScriptStep};
use crate::explore::listener::RunListener;
use crate::persona::Secrets;
use crate::reproduce::{LAST_WAIT, STEP_TIMEOUT};
use crate::screen::Screen;
use crate::session::{AppData, Origin, Session, SessionError, Setup};

pub struct Player<'a> {
    pub session: Session<'a, RunListener<'a>>,
    pub secrets: &'a Secrets,
}

/// Why a script was not played to its end.
pub enum Obstacle {
    /// The step of this index could not be taken on this screen.
    Stuck(usize, Box<Screen>),
    AppStopped,
}

impl Player<'_> {
    /// Launches the app for the script, and returns its steps with the values of its `let`. None if it does not apply.
    pub fn start(&mut self, script: &Script, setup: Option<&Script>) -> Result<Option<Vec<ScriptStep>>, SessionError> {
        let clears = !script.keep_data && self.session.capabilities().may_clear_data;
        if self.session.launch_with(if clears { AppData::Cleared } else { AppData::Kept }, Origin::User)?.is_none() {
            return Err(self.session.does_not_start());
        }
        let setup = setup.filter(|setup| !script.includes(setup));
        let screen = Setup::new(setup).play_if_needed(&mut self.session, Origin::User)?;
        let applies = script.when.as_ref().is_none_or(|when| when.holds_on(&screen));
        Ok(script.with_values(&screen, &mut fastrand::Rng::new()).filter(|_| applies).map(|script| script.steps))
    }

    pub fn play_from(&mut self, first: usize, steps: &[ScriptStep]) -> Result<Option<Obstacle>, SessionError> {
        self.session.listener.explain_next_action("It is a step of a saved test.");
        for (index, step) in steps.iter().enumerate().skip(first) {
            let Some(screen) = self.wait_until(STEP_TIMEOUT, |screen| step.on(screen).is_some())? else {
                return Ok(Some(Obstacle::AppStopped));
            };
            let was_taken = match step.on(&screen) {
                // These change nothing, and would only lengthen the steps to a crash.
                Some(Action::Expect { .. } | Action::ExpectNot { .. }) => true,
                Some(action) => self.perform(action)?,
                None => false,
            };
            if !was_taken {
                return Ok(Some(Obstacle::Stuck(index, Box::new(screen))));
            }
        }
        Ok(self.wait_until(LAST_WAIT, |_| false)?.is_none().then_some(Obstacle::AppStopped))
    }

    /// Returns whether it was carried out.
    fn perform(&mut self, mut action: Action) -> Result<bool, SessionError> {
        // The action is logged, and a person may have written a secret out.
        if let Action::SetText { text, .. } | Action::TypeKeys { text, .. } = &mut action {
            self.secrets.redact(text);
        }
        Ok(!self.session.perform(action, Origin::User)?.was_refused())
    }

    fn wait_until(
        &mut self,
        timeout: Duration,
        is_ready: impl Fn(&Screen) -> bool,
    ) -> Result<Option<Screen>, SessionError> {
        self.session.wait_until(timeout, Origin::User, is_ready)
    }
}
