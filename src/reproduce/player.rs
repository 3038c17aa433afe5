//! Plays steps on a device, with no model.

use std::mem::take;
use std::time::{Duration, Instant};

use super::replay::{Replay, ReplayOptions, ReplayOutcome, StepPictures};
use super::sign_ins::sends_sign_in;
use crate::action::{Action, ScriptStep};
use crate::device::Device;
use crate::events::{RecordedStep, StepLog};
use crate::map::Effect;
use crate::oracle::Collector;
use crate::screen::Screen;
use crate::session::{AppData, Origin, SETUP_TIMEOUT, Session, SessionConfig, SessionError, Setup};
use crate::store::PICTURE_SIZE;

/// Pictures are held in memory until it is known whether a report needs them.
pub(super) const MAX_PICTURES: usize = 50;

pub(super) struct Player<'a> {
    pub session: Session<'a, Collector>,
    options: ReplayOptions<'a>,
    taken: Vec<RecordedStep>,
    pictures: StepPictures,
    launch_log: StepLog,
    first_skipped: Option<(usize, Screen)>,
    sign_ins_refused: u32,
    /// A control was awaited in vain on a virtual clock, and nothing has been done since, so no wait would bring more.
    has_waited: bool,
    /// How many findings had shown before the last of the steps, once that is taken.
    findings_before_last_step: Option<usize>,
}

pub fn replay(
    device: &mut dyn Device,
    config: SessionConfig,
    steps: &[(ScriptStep, Origin)],
    options: ReplayOptions,
) -> Result<Replay, SessionError> {
    let mut player = Player::new(device, config, options);
    player.findings_before_last_step = steps.is_empty().then_some(0);
    let outcome = player.play(steps).or_else(|error| player.outcome_of(error))?;
    let mut last_picture = None;
    if options.takes_last_picture {
        // The screen before the last step stands for that of an app that has died.
        last_picture = player.session.picture()?.or_else(|| player.pictures.last().cloned().flatten());
    }
    player.collect_log();
    let Player { session, taken, pictures, launch_log, first_skipped, sign_ins_refused, .. } = player;
    let last_screen = session.screen().cloned();
    let seen = session.listener.findings.iter().map(|finding| finding.id().to_owned()).collect();
    Ok(Replay {
        taken,
        pictures,
        launch_log,
        first_skipped,
        last_screen,
        last_picture,
        seen,
        gaps: session.listener.gaps,
        outcome,
        sign_ins_refused,
    })
}

impl<'a> Player<'a> {
    pub fn new(device: &'a mut dyn Device, config: SessionConfig<'a>, options: ReplayOptions<'a>) -> Self {
        Self {
            session: Session::new(device, config, Collector::new(options.problem.is_some())),
            options,
            taken: Vec::new(),
            pictures: Vec::new(),
            launch_log: StepLog::default(),
            first_skipped: None,
            sign_ins_refused: 0,
            has_waited: false,
            findings_before_last_step: None,
        }
    }

    /// For an error that is the app's doing. Any other is passed on.
    pub fn outcome_of(&self, error: SessionError) -> Result<ReplayOutcome, SessionError> {
        match error {
            SessionError::AppDoesNotStart(why) | SessionError::SetupFailed(why) => {
                Ok(self.finding().unwrap_or(ReplayOutcome::DidNotStart(why)))
            }
            error => Err(error),
        }
    }

    /// Plays the setup too. With `updates`, the steps begin on the base build.
    pub fn launch(&mut self, updates: bool, origin: Origin) -> Result<(), SessionError> {
        let data = match self.options.data {
            AppData::Cleared if updates => AppData::OfBaseBuild,
            data => data,
        };
        if self.session.launch_with(data, origin)?.is_some() {
            Setup::new(self.options.setup).play_if_needed(&mut self.session, origin)?;
        }
        Ok(())
    }

    fn play(&mut self, steps: &[(ScriptStep, Origin)]) -> Result<ReplayOutcome, SessionError> {
        let mut origin = steps.first().map_or(Origin::User, |(_, origin)| *origin);
        self.launch(steps.iter().any(|(step, _)| step.action == Action::Update), origin)?;
        for (index, (step, own_origin)) in steps.iter().enumerate() {
            origin = *own_origin;
            if let Some(outcome) = self.early_outcome(origin)? {
                return Ok(outcome);
            }
            let earlier_findings = self.session.listener.findings.len();
            if self.take(step, origin)? {
                self.findings_before_last_step = (index + 1 == steps.len()).then_some(earlier_findings);
                self.await_sign_in(origin)?;
                continue;
            }
            match self.session.screen() {
                Some(_) if self.options.seeks.is_none() || index + self.options.strict_steps >= steps.len() => {
                    return Ok(ReplayOutcome::Stuck(index));
                }
                Some(screen) => _ = self.first_skipped.get_or_insert_with(|| (index, screen.clone())),
                None => {}
            }
        }
        self.finish(origin)
    }

    /// After the last step.
    pub fn finish(&mut self, origin: Origin) -> Result<ReplayOutcome, SessionError> {
        if self.options.problem.is_some() && self.session.screen().is_some() {
            self.session.listener.wants_screenshots = true;
            self.session.refresh(origin)?;
            self.session.listener.wants_screenshots = false;
        }
        if let Some(outcome) = self.early_outcome(origin)? {
            return Ok(outcome);
        }
        let waited = if self.has_waited { self.options.step_timeout } else { Duration::ZERO };
        let last_screen = self.session.wait_until(self.options.last_wait.saturating_sub(waited), origin, |_| false)?;
        Ok(match (self.finding(), last_screen) {
            (Some(found), _) => found,
            (None, Some(_)) => ReplayOutcome::NothingFound,
            (None, None) => self.other_death(),
        })
    }

    /// Some if the replay is over. Otherwise the app is running.
    pub fn early_outcome(&mut self, origin: Origin) -> Result<Option<ReplayOutcome>, SessionError> {
        if let Some(found) = self.finding() {
            return Ok(Some(found));
        }
        if self.session.screen().is_none() {
            let Some(last) = self.taken.last_mut().filter(|_| self.options.seeks.is_some()) else {
                return Ok(Some(self.other_death()));
            };
            // The steps that come of this must not stop at the other crash.
            if last.action != Action::Update {
                last.action = Action::Restart;
            }
            self.has_waited = false;
            self.session.restart(origin)?;
        }
        let is_late = self.options.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        Ok(is_late.then_some(ReplayOutcome::OutOfTime))
    }

    /// Returns whether the step was taken.
    fn take(&mut self, step: &ScriptStep, origin: Origin) -> Result<bool, SessionError> {
        let timeout = if self.has_waited { Duration::ZERO } else { self.timeout_for(origin) };
        self.session.read_as(origin)?;
        let ready = self.session.wait_until(timeout, origin, |screen| step.on(screen).is_some())?;
        let Some(screen) = ready else { return Ok(false) };
        let substitute =
            || self.options.seeks.and_then(|_| step.on_similar_row(&screen).or_else(|| step.on_same_place(&screen)));
        let action = step.on(&screen).or_else(substitute);
        self.has_waited = action.is_none() && self.session.capabilities().has_virtual_clock;
        let Some(action) = action else { return Ok(false) };
        Ok(self.perform(action, &screen, origin)?.is_ok())
    }

    /// The inner error says why the action was refused.
    pub fn perform(
        &mut self,
        action: Action,
        screen: &Screen,
        origin: Origin,
    ) -> Result<Result<(), String>, SessionError> {
        let picture = if self.options.takes_pictures { self.session.picture()? } else { None };
        let area = action.area_on(screen);
        let label_index = action.label_index_on(screen);
        let place = action.place_on(screen);
        self.collect_log();
        if let Effect::Refused(why) = self.session.perform(action.clone(), origin)?.effect {
            return Ok(Err(why));
        }
        self.taken.push(RecordedStep {
            action,
            is_setup: origin == Origin::Setup,
            area,
            label_index,
            place,
            names_on_screen: screen.widgets.iter().map(|widget| widget.locator.name.clone()).collect(),
            screen: Some(screen.id.to_string()),
            screenshot: None,
            log: StepLog::default(),
        });
        self.pictures.push(picture.map(|picture| picture.scaled(PICTURE_SIZE)));
        if let Some(oldest) = self.pictures.iter_mut().nth_back(MAX_PICTURES) {
            *oldest = None;
        }
        Ok(Ok(()))
    }

    /// Gives what has been logged since the last call to the latest step, or else to the launch.
    fn collect_log(&mut self) {
        let listener = &mut self.session.listener;
        if self.options.takes_pictures {
            let log = self.taken.last_mut().map_or(&mut self.launch_log, |step| &mut step.log);
            log.append(StepLog::new(&Vec::from(take(&mut listener.log)), &Vec::from(take(&mut listener.requests))));
        }
    }

    /// If the last step sent a sign-in, waits for its password field to go.
    pub fn await_sign_in(&mut self, origin: Origin) -> Result<(), SessionError> {
        if !sends_sign_in(&self.taken) {
            return Ok(());
        }
        let is_past = |screen: &Screen| !screen.has_password();
        let screen = self.session.wait_until(self.timeout_for(origin), origin, is_past)?;
        self.sign_ins_refused += u32::from(screen.is_some_and(|screen| !is_past(&screen)));
        Ok(())
    }

    fn timeout_for(&self, origin: Origin) -> Duration {
        if origin == Origin::Setup { SETUP_TIMEOUT } else { self.options.step_timeout }
    }

    pub fn finding(&self) -> Option<ReplayOutcome> {
        let mut findings = self.session.listener.findings.iter().enumerate();
        let (_, wanted) = findings.find(|(index, finding)| match self.options.seeks {
            Some(sought) => sought.is(finding, self.findings_before_last_step.is_some_and(|earlier| *index >= earlier)),
            None => finding.is_crash() || self.options.problem == Some(finding.id()),
        })?;
        Some(ReplayOutcome::Found(Box::new(wanted.clone())))
    }

    pub fn other_death(&self) -> ReplayOutcome {
        match self.session.listener.fatal_gaps.last() {
            Some(gap) => ReplayOutcome::Gap(gap.cause.clone()),
            None => ReplayOutcome::DidNotStart(self.session.does_not_start().to_string()),
        }
    }
}
