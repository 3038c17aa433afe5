//! Plays a script or a Maestro flow from a file, with its conditions and loops, and keeps what each step came to.

use std::mem::take;
use std::path::Path;

use super::player::{MAX_PICTURES, Player};
use super::replay::{ReplayOptions, ReplayOutcome};
use crate::action::maestro::Flow;
use crate::action::{Action, MAX_ROUNDS, MatchQuality, Next, ScreenshotExpectation, Script, ScriptStep};
use crate::device::Device;
use crate::events::StepLog;
use crate::oracle::Collector;
use crate::screen::{Picture, Rect, Screen};
use crate::session::{
    FlowError, FlowObserver, FlowOptions, Mismatch, Origin, ScreenshotCheck, Session, SessionConfig, SessionError,
    StepFailure,
};
use crate::store::PICTURE_SIZE;

/// Less than a person sees, and more than rounding makes.
const COLOR_TOLERANCE: f64 = 0.02;

#[derive(Clone, Copy)]
pub struct ScriptOptions<'a> {
    pub replay: ReplayOptions<'a>,
    /// The script's own file.
    pub path: &'a Path,
    pub has_no_data: bool,
    /// Keeps each step's picture, log lines and requests.
    pub keeps_evidence: bool,
    /// For a flow's `takeScreenshot`.
    pub screenshot_folder: &'a Path,
    pub updates_screenshots: bool,
    /// Is told of each step as it is taken.
    pub announce: &'a dyn Fn(&str),
}

pub struct ScriptReplay {
    /// In the order in which they were come to.
    pub steps: Vec<PlayedStep>,
    pub launch_log: StepLog,
    pub last_picture: Option<Picture>,
    pub outcome: Result<ReplayOutcome, Box<StepFailure>>,
    pub notices: Vec<String>,
}

pub struct PlayedStep {
    /// From 1. In a flow, commands are counted as they are played.
    pub number: usize,
    pub text: String,
    /// It was optional or was tried again, and could not be taken.
    pub is_skipped: bool,
    /// Of the screen before it. Only the last steps of a long replay keep one.
    pub picture: Option<Picture>,
    pub area: Option<Rect>,
    pub log: StepLog,
}

struct Record<'a> {
    options: ScriptOptions<'a>,
    steps: Vec<PlayedStep>,
    launch_log: StepLog,
}

pub fn play_script(
    device: &mut dyn Device,
    config: SessionConfig,
    script: &Script,
    options: ScriptOptions,
) -> Result<ScriptReplay, SessionError> {
    let mut player = Player::new(device, config, options.replay);
    let mut record = Record { options, steps: Vec::new(), launch_log: StepLog::default() };
    let outcome = match record.play(&mut player, script) {
        Ok(outcome) => Ok(outcome),
        // A crash matters more than the step that it made fail.
        Err(FlowError::Failed(failure)) => player.finding().ok_or(failure),
        Err(FlowError::AppDied) => Ok(player.finding().unwrap_or_else(|| player.other_death())),
        Err(FlowError::Session(error)) => Ok(player.outcome_of(error)?),
    };
    let mut last_picture = None;
    if options.keeps_evidence {
        // The screen before the last step stands for that of an app that has died.
        last_picture = player.session.picture()?.or_else(|| record.steps.last().and_then(|step| step.picture.clone()));
    }
    record.collect_log(&mut player.session);
    let Record { steps, launch_log, .. } = record;
    Ok(ScriptReplay { steps, launch_log, last_picture, outcome, notices: player.session.listener.notices })
}

impl Record<'_> {
    fn play(&mut self, player: &mut Player, script: &Script) -> Result<ReplayOutcome, FlowError> {
        player.launch(script.updates(), Origin::User)?;
        if let Some(flow) = &script.flow {
            self.play_flow(player, flow, script.seed)?;
        } else if let Some(screen) = player.session.screen() {
            if let Some(when) = script.when.as_ref().filter(|when| !when.holds_on(screen)) {
                let why = format!("the first screen does not show {when}, which its `when` needs");
                return Ok(ReplayOutcome::DoesNotApply(why));
            }
            let Some(script) = script.with_values(screen, &mut fastrand::Rng::new()) else {
                return Ok(ReplayOutcome::DoesNotApply("the first screen lacks what its `let` reads".to_owned()));
            };
            if let Some(outcome) = self.play_steps(player, &script)? {
                return Ok(outcome);
            }
        }
        Ok(player.finish(Origin::User)?)
    }

    fn play_flow(&mut self, player: &mut Player, flow: &Flow, seed: Option<u64>) -> Result<(), FlowError> {
        let options = FlowOptions {
            origin: Origin::User,
            is_first_launch: self.options.has_no_data && self.options.replay.setup.is_none(),
            screenshot_folder: Some(self.options.screenshot_folder),
            updates_screenshots: self.options.updates_screenshots,
            seed: seed.unwrap_or_else(|| fastrand::u64(..)),
        };
        player.session.play_flow(flow, options, self)
    }

    /// Some if the replay ended early.
    fn play_steps(&mut self, player: &mut Player, script: &Script) -> Result<Option<ReplayOutcome>, FlowError> {
        let mut cursor = script.cursor();
        loop {
            if let Some(outcome) = player.early_outcome(Origin::User)? {
                return Ok(Some(outcome));
            }
            let (index, result) = match cursor.advance(|condition| player.session.meets(condition, Origin::User))? {
                Next::End => return Ok(None),
                Next::Step(index) => (index, self.take(player, index, &script.steps[index])?),
                Next::Endless(index) => {
                    self.add_step(&mut player.session, index + 1, script.steps[index].to_string())?;
                    let why = format!("Its loop has not ended after {MAX_ROUNDS} rounds.");
                    return Err(failure(&script.steps[index], why.into(), &player.session));
                }
            };
            match result {
                Ok(()) => {}
                Err(_) if script.steps[index].is_optional && player.session.screen().is_some() => self.skipped(),
                Err(mismatch) => return Err(failure(&script.steps[index], mismatch, &player.session)),
            }
        }
    }

    fn take(
        &mut self,
        player: &mut Player,
        index: usize,
        step: &ScriptStep,
    ) -> Result<Result<(), Mismatch>, SessionError> {
        let timeout = step.timeout.unwrap_or(self.options.replay.step_timeout);
        let ready = player.session.wait_until(timeout, Origin::User, |screen| step.on(screen).is_some())?;
        // An app that died during the wait did so at the step before.
        let Some(screen) = ready else { return Ok(Err(String::new().into())) };
        let action = step.on(&screen);
        let loose = action.as_ref().filter(|action| step.match_quality(action) != MatchQuality::Exact);
        let found_as = loose.and_then(Action::target).map(|(found, _)| format!(", found as {found}"));
        self.add_step(&mut player.session, index + 1, step.to_string() + &found_as.unwrap_or_default())?;
        let Some(action) = action else { return Ok(Err(String::new().into())) };
        self.before_action(&action, &screen);
        if let Action::ExpectScreenshot(that) = &action {
            return player.session.check_screenshot(&self.screenshot_check(that, &screen), timeout, Origin::User);
        }
        if let Err(why) = player.perform(action, &screen, Origin::User)? {
            return Ok(Err(format!("It was refused, because {why}.").into()));
        }
        player.await_sign_in(Origin::User).map(Ok)
    }

    fn screenshot_check(&self, that: &ScreenshotExpectation, screen: &Screen) -> ScreenshotCheck {
        let part = that.of.as_ref().and_then(|part| Some(part.among(&screen.elements).first()?.bounds));
        ScreenshotCheck {
            stored: that.path_for(self.options.path),
            area: part.unwrap_or_else(|| ScreenshotCheck::area_of_app(screen)),
            tolerance: that.tolerance(),
            color_tolerance: COLOR_TOLERANCE,
            updates: self.options.updates_screenshots,
        }
    }

    fn add_step(&mut self, session: &mut Session<Collector>, number: usize, text: String) -> Result<(), SessionError> {
        (self.options.announce)(&format!("  {number}. {text}"));
        let picture = if self.options.keeps_evidence { session.picture()? } else { None };
        self.collect_log(session);
        let picture = picture.map(|picture| picture.scaled(PICTURE_SIZE));
        self.steps.push(PlayedStep { number, text, is_skipped: false, picture, area: None, log: StepLog::default() });
        if let Some(oldest) = self.steps.iter_mut().nth_back(MAX_PICTURES) {
            oldest.picture = None;
        }
        Ok(())
    }

    /// Gives what has been logged since the last call to the latest step, or else to the launch.
    fn collect_log(&mut self, session: &mut Session<Collector>) {
        if self.options.keeps_evidence {
            let Collector { log, requests, .. } = &mut session.listener;
            let owner = self.steps.last_mut().map_or(&mut self.launch_log, |step| &mut step.log);
            owner.append(StepLog::new(&Vec::from(take(log)), &Vec::from(take(requests))));
        }
    }
}

impl FlowObserver<Collector> for Record<'_> {
    fn before_command(&mut self, session: &mut Session<Collector>, description: &str) -> Result<(), SessionError> {
        self.add_step(session, self.steps.len() + 1, description.to_owned())
    }

    fn before_action(&mut self, action: &Action, screen: &Screen) {
        if let Some(step) = self.steps.last_mut() {
            step.area = step.area.or_else(|| action.area_on(screen));
        }
    }

    fn skipped(&mut self) {
        (self.options.announce)("     It failed, and the script goes on.");
        if let Some(step) = self.steps.last_mut() {
            step.is_skipped = true;
        }
    }
}

fn failure(step: &ScriptStep, mismatch: Mismatch, session: &Session<Collector>) -> FlowError {
    let Some(screen) = session.screen().cloned() else { return FlowError::AppDied };
    let is_assertion = step.action.is_assertion();
    FlowError::Failed(Box::new(StepFailure { step: step.to_string(), is_assertion, mismatch, screen: Some(screen) }))
}
