//! Plays the user's setup script at the start, and again whenever the app is signed out.

use std::borrow::Cow;
use std::time::Duration;

use super::{FlowError, FlowObserver, FlowOptions, Listener, Origin, Session, SessionError};
use crate::action::maestro::Flow;
use crate::action::{Action, Block, Cursor, MatchQuality, Next, Script, ScriptStep};
use crate::screen::{Screen, ScreenId};
use crate::text::simple_name;

/// For each step's control. A sign-in waits for a server.
pub const SETUP_TIMEOUT: Duration = Duration::from_secs(15);
/// In a row, so that no account is locked.
const MAX_FAILURES: u32 = 2;

pub struct Setup<'a> {
    flow: Option<&'a Flow>,
    /// For a flow, the steps that it came to when it was last played.
    steps: Cow<'a, [ScriptStep]>,
    blocks: &'a [Block],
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
    /// A step could not be taken.
    Stuck {
        step: String,
        /// No step after the one that shows that the app is signed out has been come to.
        is_at_start: bool,
    },
    SignInRefused,
    AppDied,
}

/// Keeps the actions that a flow comes to.
#[derive(Default)]
struct FlowActions(Vec<Action>);

impl<L> FlowObserver<L> for FlowActions {
    fn before_action(&mut self, action: &Action, _: &Screen) {
        self.0.push(action.clone());
    }
}

impl<'a> Setup<'a> {
    pub fn new(script: Option<&'a Script>) -> Self {
        let steps = script.map_or(&[][..], |script| &script.steps);
        Self {
            flow: script.and_then(|script| script.flow.as_ref()),
            steps: steps.into(),
            blocks: script.map_or(&[][..], |script| &script.blocks),
            marker_step: marker_among(steps),
            marker_screen: None,
            played_at_launch: None,
            has_worked: false,
            failures: 0,
        }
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
        let Some(from) = from.filter(|_| !self.steps.is_empty() || self.flow.is_some()) else { return Ok(screen) };
        self.played_at_launch = Some(session.fresh_launches);
        let may_be_signed_in = is_first && session.fresh_launches == 0;
        let attempt = match self.flow.filter(|_| has_no_data) {
            Some(flow) => self.play_flow(session, flow)?,
            None => self.play(session, from)?,
        };
        match attempt {
            Attempt::Done => {
                self.has_worked = true;
                self.failures = 0;
            }
            Attempt::Stuck { is_at_start: true, .. } if may_be_signed_in => {
                session.notify("The setup script was not needed at the start: the app seems to be signed in.");
            }
            Attempt::Stuck { step, .. } => {
                let advice = if self.flow.is_some() {
                    "replay the flow to see why"
                } else {
                    "record it again with `droidagent shell`"
                };
                self.fail(format!("{step}; {advice}"), session)?;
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

    fn play_flow<L: Listener>(&mut self, session: &mut Session<L>, flow: &Flow) -> Result<Attempt, SessionError> {
        let options = FlowOptions {
            origin: Origin::Setup,
            is_first_launch: session.fresh_launches > 0,
            screenshot_folder: None,
            updates_screenshots: false,
            seed: 0,
        };
        let mut actions = FlowActions::default();
        match session.play_flow(flow, options, &mut actions) {
            Ok(()) => {}
            Err(FlowError::AppDied) => return Ok(Attempt::AppDied),
            Err(FlowError::Session(error)) => return Err(error),
            Err(FlowError::Failed(failure)) => {
                let step = format!("a command of the setup flow failed: {}", failure.step);
                return Ok(Attempt::Stuck { step, is_at_start: !actions.0.iter().any(Action::uses_a_control) });
            }
        }
        self.steps = ScriptStep::recorded(actions.0).into();
        self.marker_step = marker_among(&self.steps);
        self.await_sign_in(session)
    }

    fn play<L: Listener>(&mut self, session: &mut Session<L>, from: usize) -> Result<Attempt, SessionError> {
        let mut cursor = Cursor::new(self.blocks, from..self.steps.len());
        let stuck = |index: usize| Attempt::Stuck {
            step: format!("step {} of the setup script could not be taken: {}", index + 1, self.steps[index]),
            is_at_start: self.marker_step.is_some_and(|marker| index <= marker),
        };
        loop {
            let index = match cursor.advance(|condition| session.meets(condition, Origin::Setup))? {
                Next::Step(index) => index,
                Next::Endless(index) => return Ok(stuck(index)),
                Next::End => return self.await_sign_in(session),
            };
            let step = &self.steps[index];
            let timeout = step.timeout.unwrap_or(SETUP_TIMEOUT);
            let ready = session.wait_until(timeout, Origin::Setup, |screen| step.on(screen).is_some())?;
            let Some(screen) = ready else { return Ok(Attempt::AppDied) };
            let Some(action) = step.on(&screen) else {
                if step.is_optional {
                    continue;
                }
                return Ok(stuck(index));
            };
            if self.marker_step == Some(index) {
                self.marker_screen = Some(screen.id);
            }
            if step.match_quality(&action) == MatchQuality::Loose {
                session.notify(&format!("Step {} of the setup script, {step}, was taken as: {action}", index + 1));
            }
            if session.perform(action, Origin::Setup)?.was_refused() && !step.is_optional {
                return Ok(stuck(index));
            }
        }
    }

    /// After the last step.
    fn await_sign_in<L: Listener>(&mut self, session: &mut Session<L>) -> Result<Attempt, SessionError> {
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

/// The step whose control shows that the app is signed out.
fn marker_among(steps: &[ScriptStep]) -> Option<usize> {
    if steps.iter().any(ScriptStep::types_secret) {
        steps.iter().position(is_typing)
    } else {
        steps.iter().position(|step| step.action.target().is_some() && !step.is_optional)
    }
}

fn is_typing(step: &ScriptStep) -> bool {
    step.action.typing().is_some()
}
