//! Plays the user's setup script at the start, and again whenever the app is signed out.

use std::time::Duration;

use super::{Listener, Origin, Session, SessionError};
use crate::action::{MatchQuality, Script, ScriptStep};
use crate::screen::{Screen, ScreenId};
use crate::text::simple_name;

/// For each step's control. A sign-in waits for a server.
pub const SETUP_TIMEOUT: Duration = Duration::from_secs(15);
/// In a row, so that no account is locked.
const MAX_FAILURES: u32 = 2;

pub struct Setup<'a> {
    steps: &'a [ScriptStep],
    /// The step whose control shows that the app is signed out.
    marker_step: Option<usize>,
    marker_screen: Option<ScreenId>,
    /// How often the app had been launched with no data when the script was last played.
    played_at_launch: Option<u32>,
    has_worked: bool,
    failures: u32,
}

enum Attempt {
    Done,
    /// The step of this index could not be taken.
    Stuck(usize),
    SignInRefused,
    AppDied,
}

impl<'a> Setup<'a> {
    pub fn new(script: Option<&'a Script>) -> Self {
        let steps = script.map_or(&[][..], |script| &script.steps);
        let marker_step = if script.is_some_and(Script::signs_in) {
            steps.iter().position(is_typing)
        } else {
            steps.iter().position(|step| step.action.target().is_some())
        };
        Self { steps, marker_step, marker_screen: None, played_at_launch: None, has_worked: false, failures: 0 }
    }

    /// Plays the script if the app needs it, and returns the screen that `origin` goes on from.
    pub fn play_if_needed<L: Listener>(
        &mut self,
        session: &mut Session<L>,
        origin: Origin,
    ) -> Result<Screen, SessionError> {
        let screen = session.recover(origin)?;
        let is_first = self.played_at_launch.is_none();
        let has_no_data = self.played_at_launch != Some(session.fresh_launches);
        let from = if has_no_data { Some(0) } else { self.marker_step.filter(|_| self.is_signed_out(&screen)) };
        let Some(from) = from.filter(|_| !self.steps.is_empty()) else { return Ok(screen) };
        self.played_at_launch = Some(session.fresh_launches);
        let may_be_signed_in = is_first && session.fresh_launches == 0;
        match self.play(session, from)? {
            Attempt::Done => {
                self.has_worked = true;
                self.failures = 0;
            }
            Attempt::Stuck(index) if may_be_signed_in && self.marker_step.is_some_and(|marker| index <= marker) => {
                session.notify("The setup script was not needed at the start: the app seems to be signed in.");
            }
            Attempt::Stuck(index) => {
                let why = format!("step {} of the setup script could not be taken: {}", index + 1, self.steps[index]);
                self.fail(format!("{why}; record it again with `droidagent shell`"), session)?;
            }
            Attempt::SignInRefused => {
                self.fail("the app refused the setup script's sign-in; check what it types".into(), session)?;
            }
            Attempt::AppDied => {
                self.fail("the app stopped during the setup script; replay it to see why".into(), session)?
            }
        }
        match session.refresh(origin)? {
            Some(screen) => Ok(screen),
            None => session.restart(origin),
        }
    }

    /// A script that has worked before may fail once.
    fn fail<L: Listener>(&mut self, mut why: String, session: &Session<L>) -> Result<(), SessionError> {
        self.failures += 1;
        if let Some(screen) = session.screen() {
            let activity = simple_name(screen.activity.as_deref().unwrap_or("The app"));
            why = format!("{why}.\n{activity} showed:\n{}", screen.to_text());
        }
        session.config.secrets.redact(&mut why);
        match (self.has_worked, session.screen()) {
            (true, _) if self.failures < MAX_FAILURES => Ok(()),
            (false, Some(_)) => Err(SessionError::BlockedAtLogin(why)),
            _ => Err(SessionError::SetupFailed(why)),
        }
    }

    fn play<L: Listener>(&mut self, session: &mut Session<L>, from: usize) -> Result<Attempt, SessionError> {
        for (index, step) in self.steps.iter().enumerate().skip(from) {
            let ready = session.wait_until(SETUP_TIMEOUT, Origin::Setup, |screen| step.on(screen).is_some())?;
            let Some(screen) = ready else { return Ok(Attempt::AppDied) };
            let Some(action) = step.on(&screen) else { return Ok(Attempt::Stuck(index)) };
            if self.marker_step == Some(index) {
                self.marker_screen = Some(screen.id);
            }
            if step.match_quality(&action) == MatchQuality::Loose {
                session.notify(&format!("Step {} of the setup script, {step}, was taken as: {action}", index + 1));
            }
            if session.perform(action, Origin::Setup)?.was_refused() {
                return Ok(Attempt::Stuck(index));
            }
        }
        let Some(screen) = session.screen() else { return Ok(Attempt::AppDied) };
        if !self.steps.iter().any(ScriptStep::types_secret) {
            // A control that is still there after the script says nothing about being signed out.
            if self.is_signed_out(screen) {
                self.marker_step = None;
            }
            return Ok(Attempt::Done);
        }
        let is_refusal = |screen: &Screen| self.is_signed_out(screen) || screen.has_password();
        let is_signed_in = |screen: &Screen| !is_refusal(screen) && !screen.shows_progress;
        Ok(match session.wait_until(SETUP_TIMEOUT, Origin::Setup, is_signed_in)? {
            Some(last) if is_refusal(&last) => Attempt::SignInRefused,
            Some(_) => Attempt::Done,
            None => Attempt::AppDied,
        })
    }

    /// The whole of the script's first form must be there, on the screen where it was before.
    fn is_signed_out(&self, screen: &Screen) -> bool {
        let Some(marker) = self.marker_step else { return false };
        let fields = self.steps[marker..].iter().take_while(|step| is_typing(step)).count();
        let form = &self.steps[marker..marker + fields.max(1)];
        self.marker_screen.is_none_or(|id| id == screen.id) && form.iter().all(|step| step.on(screen).is_some())
    }
}

fn is_typing(step: &ScriptStep) -> bool {
    step.action.typing().is_some()
}
