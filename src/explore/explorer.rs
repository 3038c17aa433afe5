//! The loop that joins one agent and one session, until a limit is reached.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use super::agent_builder::AgentBuilder;
use super::coordinator::{Coordinator, SharedUpdates, WorkerState};
use super::schedule::Schedule;
use super::sign_in::{SignInAttempts, SignInDetector};
use super::{RunError, Settings};
use crate::action::Action;
use crate::agent::{Agent, Checkpoints, Choice, Decision, Feedback, Note, Reflection, Strategy};
use crate::device::{Device, DeviceError};
use crate::events::{Event, Problem, ProblemKind, StopReason};
use crate::interrupt::Interrupt;
use crate::map::Effect;
use crate::oracle::Oracles;
use crate::screen::{Screen, ScreenId};
use crate::session::{Origin, Session, SessionError, Setup, Step};
use crate::store::{PICTURE_SIZE, Recorder, StepRecorder};

/// The last twentieth of a run is for deep links and exported activities.
const FINAL_PART: u32 = 20;
const IDLE_POLL: Duration = Duration::from_millis(20);
/// After this many actions that ran nothing new near a change, the run goes on as an ordinary one.
const AIMING_PATIENCE: u64 = 150;

/// One device's place in the run.
#[derive(Clone, Copy)]
pub struct WorkerContext<'a> {
    pub settings: &'a Settings,
    pub coordinator: &'a Coordinator,
    pub index: usize,
    pub interrupt: &'a Interrupt,
}

pub(super) struct Explorer<'a> {
    pub worker: WorkerContext<'a>,
    agent: Agent,
    pub session: Session<'a, StepRecorder>,
    pub schedule: Schedule<'a>,
    /// For the values of the user's checks.
    pub rng: fastrand::Rng,
    pub first_screen: Option<ScreenId>,
    setup: Setup<'a>,
    sign_in_detector: SignInDetector,
    sign_in_attempts: SignInAttempts,
    follows_intent: bool,
    /// The last action in which a missed change, or code near one, ran for the first time.
    last_near_change: u64,
    /// Those of this device before the run was resumed.
    earlier_actions: u64,
    final_part_begins: Instant,
    deadline: Instant,
}

pub fn explore(
    worker: WorkerContext,
    builder: AgentBuilder,
    device: &mut dyn Device,
    recorder: &Recorder,
    time: Duration,
) -> Result<StopReason, RunError> {
    let WorkerContext { settings, index, .. } = worker;
    let deadline = Instant::now() + time;
    recorder.emit(Event::DeviceReady { info: device.info(), name: Some(settings.targets[index].name().to_owned()) })?;
    let earlier_actions = recorder.own_actions();
    if earlier_actions > 0 && device.began_fresh() {
        recorder.notify("The app's data from before the run was resumed is gone, so it starts with none.")?;
    }
    let step_recorder =
        StepRecorder::new(recorder.for_device(index), Oracles::new(device.capabilities(), settings.finds_problems));
    let mut explorer = Explorer {
        worker,
        agent: builder.build(settings, device.capabilities(), deadline),
        schedule: Schedule::new(settings, device.capabilities().is_simulated),
        rng: fastrand::Rng::with_seed(settings.seed),
        first_screen: None,
        session: Session::new(device, settings.session_config(), step_recorder),
        setup: Setup::new(settings.setup.as_ref()),
        sign_in_detector: SignInDetector::default(),
        sign_in_attempts: SignInAttempts::default(),
        follows_intent: false,
        last_near_change: 0,
        earlier_actions,
        final_part_begins: deadline - time / FINAL_PART,
        deadline,
    };
    let result = explorer.run();
    explorer.agent.abandon_task("The run ended.");
    let unsaved_warning = explorer.agent.memory().flush();
    explorer.publish_updates()?;
    if let Some(warning) = unsaved_warning {
        recorder.notify(&warning)?;
    }
    explorer.check_sign_in(result?)
}

impl Explorer<'_> {
    fn run(&mut self) -> Result<StopReason, RunError> {
        let WorkerContext { settings, coordinator, index, interrupt } = self.worker;
        self.session.launch(settings.needs_fresh_app, Origin::Explorer)?;
        let mut screen = self.next_screen()?;
        let mut feedback = Feedback::from(Effect::Done);
        self.sign_in_detector.see_launch(&screen);
        self.first_screen = Some(screen.id);
        let mut is_idle = false;
        loop {
            let may_have_work = self.receive_updates();
            if let Some(reason) = self.limit_reached() {
                return Ok(reason);
            }
            // One that has used its share stays, in case another device is lost with some left.
            if self.has_used_its_share() || (is_idle && !may_have_work) {
                coordinator.set_state(index, WorkerState::Idle);
                interrupt.sleep(IDLE_POLL).map_err(|_| DeviceError::Interrupted)?;
                continue;
            }
            self.update_aim();
            let is_agent_busy = !self.agent.aim.missed.is_empty() || self.agent.map().is_following_memory();
            let detour = self.schedule.due(&screen, self.actions(), is_agent_busy).filter(|_| !self.follows_intent);
            self.agent.should_pause = (detour.is_some() && !self.agent.is_near_limit) || settings.limits.goals_only;
            let decision = self.decide(&screen, feedback.clone())?;
            is_idle = matches!(decision, Decision::Idle);
            coordinator.set_state(index, if is_idle { WorkerState::Idle } else { WorkerState::Working });
            match decision {
                Decision::Do(choice) => (screen, feedback) = self.act(choice, &screen)?,
                Decision::Paused => match detour.filter(|_| !settings.limits.goals_only) {
                    Some(detour) => (screen, feedback) = self.take_detour(&detour, &screen)?,
                    None => return Ok(StopReason::GoalsTried),
                },
                Decision::Idle => {}
                Decision::NothingLeft => return Ok(StopReason::NothingLeft),
            }
        }
    }

    fn act(&mut self, choice: Choice, before: &Screen) -> Result<(Screen, Feedback), RunError> {
        self.use_checkpoints(choice.checkpoints)?;
        let step = self.perform(choice.action.clone(), &choice.reason)?;
        let gap = self.session.listener.last_gap.take();
        let screen = self.next_screen()?;
        self.sign_in_detector.see(before, &choice.action, &step.effect, &screen);
        if let Some(event) = self.sign_in_attempts.see(before, &choice.action, &step.effect, &screen) {
            self.recorder().emit(event)?;
        }
        Ok((screen, Feedback { effect: step.effect, ran_new_code: !step.new_methods.is_empty(), gap }))
    }

    pub(super) fn perform(&mut self, action: Action, reason: &str) -> Result<Step, RunError> {
        reason.clone_into(&mut self.session.listener.reason);
        self.session.listener.last_gap = None;
        let step = self.session.perform(action, Origin::Explorer)?;
        self.follows_intent = step.follows_intent;
        self.schedule.record_opening(&step);
        self.record_problems()?;
        Ok(step)
    }

    /// Logs the findings of the last step, with a picture of the screen.
    pub(super) fn record_problems(&mut self) -> Result<(), RunError> {
        let problems = std::mem::take(&mut self.session.listener.new_problems);
        let Some(first) = problems.first() else { return Ok(()) };
        let taken = if self.recorder().has_room_for_pictures() { self.session.picture()? } else { None };
        let path = format!("findings/{}/screen.jpg", first.id);
        let picture =
            taken.map(|taken| self.recorder().save_picture(path, &taken.scaled(PICTURE_SIZE).to_jpeg())).transpose()?;
        for problem in problems {
            self.recorder().emit(Event::Finding { problem: Box::new(problem), picture: picture.clone() })?;
        }
        Ok(())
    }

    /// Tells the agent what the latest code was near, and which changed methods are left.
    fn update_aim(&mut self) {
        let new_methods = std::mem::take(&mut self.session.listener.new_methods);
        let settings = self.worker.settings;
        let Some(changes) = settings.changes.as_ref().filter(|_| settings.aims_at_changes) else { return };
        if let Some(near) = changes.near_to(&new_methods) {
            if self.agent.aim.missed.is_empty() || !near.is_disjoint(&self.agent.aim.missed) {
                self.last_near_change = self.actions();
            }
            self.agent.aim.note_code_near(near);
        }
        let has_patience = self.actions() < self.last_near_change + AIMING_PATIENCE;
        let missed = self.recorder().state().changes.as_ref().map(|record| record.missed_ids());
        self.agent.aim.missed = missed.filter(|_| has_patience).unwrap_or_default();
    }

    fn use_checkpoints(&mut self, checkpoints: Checkpoints) -> Result<(), RunError> {
        if let Some(checkpoint) = checkpoints.save
            && self.session.save_checkpoint(checkpoint)?
        {
            self.recorder().emit(Event::DataSaved { checkpoint })?;
        }
        if let Some(checkpoint) = checkpoints.restore
            && self.session.restore_checkpoint(checkpoint)?
        {
            self.recorder().emit(Event::DataRestored { checkpoint })?;
        }
        Ok(())
    }

    /// The screen to go on from, once the app is running and signed in.
    pub(super) fn next_screen(&mut self) -> Result<Screen, RunError> {
        let screen = self.setup.play_if_needed(&mut self.session, Origin::Explorer)?;
        self.record_problems()?;
        if !screen.widgets.is_empty() && !self.recorder().state().has_found_a_control {
            self.recorder().emit(Event::ControlFound)?;
        }
        Ok(screen)
    }

    fn decide(&mut self, screen: &Screen, feedback: Feedback) -> Result<Decision, RunError> {
        // A run with a model must be repeatable from its replies, whatever its limits were.
        self.agent.is_near_limit = self.is_late() && self.worker.settings.strategy == Strategy::Rules;
        let session = RefCell::new(&mut self.session);
        let failure = RefCell::new(None);
        let take_picture = |_: &Screen| {
            session.borrow_mut().picture().unwrap_or_else(|error| {
                failure.replace(Some(error));
                None
            })
        };
        let decision = self.agent.next(screen.clone(), feedback, &take_picture);
        self.publish_updates()?;
        match failure.into_inner() {
            Some(error) => Err(error.into()),
            None => Ok(decision?),
        }
    }

    /// To the run's folder and to the other devices.
    fn publish_updates(&mut self) -> Result<(), RunError> {
        let updates =
            SharedUpdates { map: self.agent.map().take_changes(), memory: self.agent.memory().take_changes() };
        self.worker.coordinator.publish(self.worker.index, self.actions(), &updates);
        for note in self.agent.take_notes() {
            self.record_note(note)?;
        }
        let step = self.recorder().state().actions;
        self.recorder().append_memory(Some(step), updates.memory)?;
        Ok(self.recorder().append_map(updates.map)?)
    }

    fn record_note(&mut self, note: Note) -> Result<(), RunError> {
        let event = match note {
            Note::TaskStarted { goal, end_condition, by, is_goal } => {
                Event::TaskStarted { goal, end_condition, by, is_goal }
            }
            Note::TaskRefused { goal, like } => Event::TaskRefused { goal, like },
            Note::Observation(text) => Event::Observation { text },
            Note::Critique(text) => Event::Critique { text },
            Note::TaskEnded(Reflection { outcome, summary, evidence, assertion, lessons }) => {
                Event::TaskEnded { outcome, summary, evidence, lessons, assertion }
            }
            Note::Problem(report) => {
                let problem = self.session.screen().map(|screen| Problem {
                    title: report.saw.clone(),
                    detail: format!("Expected: {} Seen on the screen: {}", report.expected, report.evidence),
                    test: Vec::from_iter(report.assertion),
                    ..Problem::new(
                        ProblemKind::Functional,
                        "model",
                        &report.evidence.replace(char::is_numeric, ""),
                        screen,
                    )
                });
                self.session.listener.new_problems.extend(problem);
                return self.record_problems();
            }
            Note::ModelCall(exchange) => return Ok(self.recorder().save_exchange(*exchange)?),
            Note::Notice(text) => return Ok(self.recorder().notify(&text)?),
        };
        Ok(self.recorder().emit(event)?)
    }

    /// Applies the other devices' updates. False if an idle agent would still have nothing to do.
    fn receive_updates(&mut self) -> bool {
        let (updates, is_alone) = self.worker.coordinator.receive(self.worker.index);
        let map_has_changed = !updates.map.is_empty();
        self.agent.map().merge(updates.map);
        self.agent.memory().merge(updates.memory);
        self.agent.is_alone = is_alone;
        if is_alone {
            self.agent.map().forget_claims();
        }
        map_has_changed || is_alone
    }

    pub(super) fn recorder(&self) -> &Recorder {
        &self.session.listener.recorder
    }

    pub(super) fn actions(&self) -> u64 {
        self.recorder().own_actions() - self.earlier_actions
    }

    fn is_late(&self) -> bool {
        let share = self.worker.coordinator.share(self.worker.index);
        self.actions() >= share - share / u64::from(FINAL_PART) || Instant::now() >= self.final_part_begins
    }

    pub(super) fn is_out_of_time(&self) -> bool {
        Instant::now() >= self.deadline
    }

    pub(super) fn has_used_its_share(&self) -> bool {
        self.actions() >= self.worker.coordinator.share(self.worker.index)
    }

    fn limit_reached(&self) -> Option<StopReason> {
        let WorkerContext { settings, coordinator, .. } = self.worker;
        if coordinator.has(WorkerState::Halted) {
            Some(StopReason::OtherDeviceFailed)
        } else if settings.limits.until_covered && !self.agent.has_goals() && self.has_reached_all_activities() {
            Some(StopReason::AllActivitiesReached)
        } else if self.agent.is_alone && self.has_used_its_share() {
            Some(StopReason::ActionLimit)
        } else if self.is_out_of_time() && self.recorder().state().actions > 0 {
            // A run that took no action tested nothing, however long the launch took.
            Some(StopReason::TimeLimit)
        } else {
            None
        }
    }

    /// An app of one activity has reached it at launch, when nothing has been tested yet.
    fn has_reached_all_activities(&self) -> bool {
        let state = self.recorder().state();
        let is_denied = |name: &str| self.worker.settings.deny.against_activity(name).is_some();
        state.controls_used > 0 && state.info.counted.iter().all(|name| state.reached.contains(name) || is_denied(name))
    }

    fn check_sign_in(&self, reason: StopReason) -> Result<StopReason, RunError> {
        let misses_activities = self.recorder().state().coverage() < 100.0;
        if self.sign_in_detector.blocks_the_app(reason == StopReason::NothingLeft, misses_activities) {
            let why = "the app's sign-in was never passed; check the persona's email and password, pass --secret \
                       PASSWORD, or record a script with `droidagent shell` and name it with --setup";
            return Err(SessionError::BlockedAtLogin(why.to_owned()).into());
        }
        Ok(reason)
    }
}
