//! Joins one agent and one session, until a limit is reached.

use std::time::{Duration, Instant};

use super::agent_builder::{AgentBuilder, AgentParts};
use super::aim::Aiming;
use super::checkpoints::CheckpointLog;
use super::coordinator::{Coordinator, SharedUpdates, WorkerState};
use super::goal_tests::play_saved_scripts;
use super::listener::RunListener;
use super::sign_in::{SignInAttempts, SignInDetector};
use super::{RunError, Settings};
use crate::action::Action;
use crate::agent::{self, AgentContext, Directions, Environment, Feedback, Halt, NothingLeft};
use crate::crash::{GapKind, LogEntry};
use crate::device::{Device, DeviceError};
use crate::events::{Event, StopReason};
use crate::interrupt::Interrupt;
use crate::map::{Effect, Map};
use crate::oracle::{Finding, Oracles};
use crate::screen::{Picture, Screen};
use crate::session::{AppData, Origin, Session, SessionError, Setup};
use crate::store::{PICTURE_SIZE, Recorder};

/// To try a finding on the base build takes about as long as this many actions, with its launches and wrong paths.
const ACTIONS_PER_COMPARISON: u32 = 60;
const IDLE_POLL: Duration = Duration::from_millis(20);

/// One device's place in the run.
#[derive(Clone, Copy)]
pub struct WorkerContext<'a> {
    pub settings: &'a Settings,
    pub coordinator: &'a Coordinator,
    pub index: usize,
    pub interrupt: &'a Interrupt,
}

pub(super) struct Explorer<'a> {
    worker: WorkerContext<'a>,
    pub session: Session<'a, RunListener<'a>>,
    setup: Setup<'a>,
    checkpoints: &'a mut CheckpointLog,
    sign_in_detector: SignInDetector,
    sign_in_attempts: SignInAttempts,
    aiming: Aiming,
    /// No other device is working, so no more will be added to the map.
    is_alone: bool,
    /// This device took actions before the run was resumed.
    is_resumed: bool,
    began: Instant,
    deadline: Instant,
    /// Why the agent was halted.
    ending: Option<Result<StopReason, RunError>>,
}

pub fn explore(
    worker: WorkerContext,
    mut builder: AgentBuilder,
    device: &mut dyn Device,
    checkpoints: &mut CheckpointLog,
    recorder: &Recorder,
    time: Duration,
) -> Result<StopReason, RunError> {
    let WorkerContext { settings, index, .. } = worker;
    let deadline = Instant::now() + time;
    recorder.emit(Event::DeviceReady { info: device.info(), name: Some(settings.targets[index].name().to_owned()) })?;
    let is_resumed = recorder.state().devices[&(index as u32)].actions > 0;
    if is_resumed && device.began_fresh() {
        recorder.notify("The app's data from before the run was resumed is gone, so it starts with none.")?;
    }
    play_saved_scripts(worker, &mut builder.client, device, recorder, deadline)?;
    let oracles = Oracles::new(settings.finds_problems);
    let listener = RunListener::new(recorder.for_device(index), oracles, worker.coordinator, settings.changes.as_ref());
    let parts = builder.build(settings, device.capabilities(), deadline);
    let mut explorer = Explorer {
        worker,
        session: Session::new(device, settings.session_config(), listener),
        setup: Setup::new(settings.setup.as_ref()),
        checkpoints,
        sign_in_detector: SignInDetector::default(),
        sign_in_attempts: SignInAttempts::default(),
        aiming: Aiming::default(),
        is_alone: true,
        is_resumed,
        began: Instant::now(),
        deadline,
        ending: None,
    };
    let reason = explorer.run(parts).and_then(|reason| explorer.check_sign_in(reason))?;
    if explorer.session.is_on_base_build() {
        device.clear_data()?;
    }
    // It is only for information, so a device that fails at it has not failed the run.
    match device.unguarded_calls() {
        Ok(calls) if !calls.is_empty() => recorder.emit(Event::UnguardedCalls { calls })?,
        other => tracing::debug!(?other, "no unguarded calls are listed"),
    }
    Ok(reason)
}

impl Environment for Explorer<'_> {
    fn perform(&mut self, action: Action, reason: &str) -> Result<Feedback, Halt> {
        self.or_halt(|explorer| explorer.act(action, reason))
    }

    fn save_checkpoint(&mut self, checkpoint: u32) -> Result<(), Halt> {
        self.or_halt(|explorer| {
            if explorer.session.save_checkpoint(checkpoint)? {
                explorer.recorder().emit(Event::DataSaved { checkpoint })?;
            }
            Ok(())
        })
    }

    fn restore_checkpoint(&mut self, checkpoint: u32) -> Result<(), Halt> {
        self.or_halt(|explorer| {
            if explorer.session.restore_checkpoint(checkpoint)? {
                explorer.checkpoints.note_restore();
                explorer.recorder().emit(Event::DataRestored { checkpoint })?;
            }
            Ok(())
        })
    }

    fn launch_base_build(&mut self) -> Result<Feedback, Halt> {
        self.or_halt(|explorer| {
            explorer.checkpoints.note_restore();
            if explorer.session.launch_with(AppData::OfBaseBuild, Origin::Explorer)?.is_none() {
                explorer.give_up_base_build(&explorer.session.does_not_start())?;
            }
            let screen = explorer.next_screen()?;
            Ok(Feedback {
                is_on_base_build: explorer.session.is_on_base_build(),
                ..Feedback::new(screen, Effect::Done)
            })
        })
    }

    fn launch_with_no_data(&mut self) -> Result<Feedback, Halt> {
        self.or_halt(|explorer| {
            explorer.checkpoints.note_restore();
            let data = if explorer.session.capabilities().may_clear_data { AppData::Cleared } else { AppData::Kept };
            explorer.session.launch_with(data, Origin::Explorer)?;
            Ok(Feedback::new(explorer.next_screen()?, Effect::Done))
        })
    }

    fn picture(&mut self) -> Option<Picture> {
        self.or_halt(|explorer| Ok(explorer.session.picture()?)).ok().flatten()
    }

    fn publish(&mut self, map: &mut Map, context: &mut AgentContext) -> Result<(), Halt> {
        self.or_halt(|explorer| explorer.publish_updates(map, context))
    }

    fn receive(&mut self, map: &mut Map, context: &mut AgentContext, is_idle: bool) -> Result<Directions, Halt> {
        let WorkerContext { coordinator, index, interrupt, .. } = self.worker;
        loop {
            let may_have_work = self.receive_updates(map, context);
            if let Some(reason) = self.limit_reached(context.has_goals) {
                self.ending = Some(Ok(reason));
                return Err(Halt);
            }
            // One that has used its share stays, in case another device is lost with some left.
            if !self.has_used_its_share() && (!is_idle || may_have_work) {
                coordinator.set_state(index, WorkerState::Working);
                return Ok(self.directions());
            }
            coordinator.set_state(index, WorkerState::Idle);
            self.or_halt(|_| Ok(interrupt.sleep(IDLE_POLL).map_err(|_| DeviceError::Interrupted)?))?;
        }
    }
}

impl Explorer<'_> {
    fn run(&mut self, AgentParts { config, model, memory }: AgentParts) -> Result<StopReason, RunError> {
        let settings = self.worker.settings;
        self.session.launch(settings.needs_fresh_app, Origin::Explorer)?;
        let screen = self.next_screen()?;
        self.sign_in_detector.see_launch(&screen);
        let (mut map, mut context) = (Map::default(), AgentContext::new(memory));
        map.merge(settings.inherited_map.clone());
        let result = agent::explore(self, &config, model, (&mut map, &mut context), screen);
        let unsaved_warning = context.memory.flush();
        self.publish_updates(&mut map, &mut context)?;
        if let Some(warning) = unsaved_warning {
            self.recorder().notify(&warning)?;
        }
        match (self.ending.take(), result?) {
            (Some(ending), _) => ending,
            (None, Some(NothingLeft)) if settings.limits.goals_only => Ok(StopReason::GoalsTried),
            (None, _) => Ok(StopReason::NothingLeft),
        }
    }

    /// After a failure, the agent gets no more work done.
    fn or_halt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, RunError>) -> Result<T, Halt> {
        if self.ending.is_some() {
            return Err(Halt);
        }
        work(self).map_err(|error| {
            self.ending = Some(Err(error));
            Halt
        })
    }

    fn act(&mut self, action: Action, reason: &str) -> Result<Feedback, RunError> {
        let WorkerContext { settings, coordinator, index, .. } = self.worker;
        // A script cannot start from data of the base build.
        if settings.limits.repro_time.is_some() && !self.session.is_on_base_build() {
            let entry = self.recorder().state().devices[&(index as u32)].history.entries.len();
            self.checkpoints.update(&mut self.session, index as u32, entry)?;
        }
        let findings = coordinator.discoveries().finding_count;
        self.session.listener.explain_next_action(reason);
        let step = self.session.perform(action.clone(), Origin::Explorer)?;
        self.record_problems_on_screen()?;
        match &step.effect {
            Effect::Refused(why) if action == Action::Update => self.give_up_base_build(why)?,
            _ if step.after.is_none() => self.session.clear_config_override(),
            _ => {}
        }
        let screen = self.next_screen()?;
        if let Some(before) =
            step.before.as_ref().filter(|_| !step.is_on_base_build && step.config_override.is_default())
        {
            self.sign_in_detector.see(before, &action, &step.effect, &screen);
            if let Some(event) = self.sign_in_attempts.see(before, &action, &step.effect, &screen) {
                self.recorder().emit(event)?;
            }
        }
        let gap = step.log.entries.iter().rev().find_map(|entry| match entry {
            LogEntry::Gap(gap) if gap.kind != GapKind::NullResult => Some(gap.cause.clone()),
            LogEntry::Gap(_) | LogEntry::Crash(_) => None,
        });
        Ok(Feedback {
            screen,
            effect: step.effect,
            has_stopped: step.after.is_none(),
            is_on_base_build: self.session.is_on_base_build(),
            ran_new_code: !step.new_methods.is_empty(),
            has_new_finding: coordinator.discoveries().finding_count > findings,
            near_changes: self.session.listener.take_near_changes().inspect(|near| self.aiming.note(near)),
            gap,
        })
    }

    fn give_up_base_build(&mut self, why: &dyn std::fmt::Display) -> Result<(), RunError> {
        let why = why.to_string();
        let why = why.lines().next().unwrap_or_default();
        self.recorder().notify(&format!("No update was tested. With the base build, {why}"))?;
        self.session.launch_with(AppData::Cleared, Origin::Explorer)?;
        Ok(())
    }

    fn record_problems_on_screen(&mut self) -> Result<(), RunError> {
        let problems = self.session.listener.take_problems();
        self.record_problems(problems)
    }

    /// Logs those that the run does not have yet, each with a picture of the screen that marks its control.
    pub(super) fn record_problems(&mut self, mut problems: Vec<Finding>) -> Result<(), RunError> {
        problems.retain_mut(|problem| self.worker.coordinator.discoveries().add(problem));
        let wants_picture = !problems.is_empty() && self.recorder().has_room_for_pictures();
        let taken = if wants_picture { self.session.picture()?.map(|taken| taken.scaled(PICTURE_SIZE)) } else { None };
        for finding in problems {
            let area = finding.problem().and_then(|problem| problem.area);
            let jpeg = taken.clone().map(|picture| picture.outlined(area).to_jpeg());
            let path = format!("{}/screen.jpg", finding.folder());
            let picture = jpeg.map(|jpeg| self.recorder().save_picture(path, &jpeg)).transpose()?;
            self.recorder().emit(Event::found(finding, picture))?;
        }
        Ok(())
    }

    fn directions(&mut self) -> Directions {
        let WorkerContext { settings, coordinator, index, .. } = self.worker;
        let (actions, share) = (self.actions(), coordinator.share(index));
        let time_used = self.began.elapsed().div_duration_f64(self.deadline.saturating_duration_since(self.began));
        let missed_changes = match settings.changes.as_ref().filter(|_| settings.aims_at_changes) {
            Some(changes) => self.aiming.missed(changes, &coordinator.discoveries().changed_methods, actions),
            None => Default::default(),
        };
        // A run with a model must be repeatable from its replies, whatever its limits were.
        let knows_limits = !settings.strategy.needs_model();
        Directions {
            actions,
            actions_left: if knows_limits { share.saturating_sub(actions) } else { u64::MAX },
            progress: if knows_limits { time_used.max(actions as f64 / share as f64) } else { 0.0 },
            others_are_running: !self.is_alone,
            missed_changes,
        }
    }

    /// The screen to go on from, once the app is running and signed in.
    fn next_screen(&mut self) -> Result<Screen, RunError> {
        let screen = match self.setup.play_if_needed(&mut self.session, Origin::Explorer).map_err(RunError::from) {
            Err(error) if self.session.is_on_base_build() && error.leaves_device_usable() => {
                self.give_up_base_build(&error)?;
                return self.next_screen();
            }
            result => result?,
        };
        self.record_problems_on_screen()?;
        if !screen.widgets.is_empty()
            && !std::mem::replace(&mut self.worker.coordinator.discoveries().has_found_a_control, true)
        {
            self.recorder().emit(Event::ControlFound)?;
        }
        Ok(screen)
    }

    /// To the run's folder and to the other devices.
    fn publish_updates(&mut self, map: &mut Map, context: &mut AgentContext) -> Result<(), RunError> {
        let updates = SharedUpdates { map: map.take_changes(), memory: context.memory.take_changes() };
        self.worker.coordinator.publish(self.worker.index, self.actions(), &updates);
        for note in std::mem::take(&mut context.notes) {
            self.record_note(note)?;
        }
        let step = self.recorder().state().actions;
        self.recorder().append_memory(Some(step), updates.memory)?;
        Ok(self.recorder().append_map(updates.map)?)
    }

    /// Applies the other devices' updates. False if an idle agent would still have nothing to do.
    fn receive_updates(&mut self, map: &mut Map, context: &mut AgentContext) -> bool {
        let (updates, is_alone) = self.worker.coordinator.receive(self.worker.index);
        let map_has_changed = !updates.map.is_empty();
        map.merge(updates.map);
        context.memory.merge(updates.memory);
        self.is_alone = is_alone;
        if is_alone {
            map.forget_claims();
        }
        map_has_changed || is_alone
    }

    pub(super) fn recorder(&self) -> &Recorder {
        self.session.listener.recorder()
    }

    fn actions(&self) -> u64 {
        self.session.listener.actions()
    }

    fn is_out_of_time(&self) -> bool {
        Instant::now() >= self.deadline || self.worker.interrupt.time_left() < self.time_for_base_build()
    }

    /// What it will take to try the findings so far on the base build, at this app's pace.
    fn time_for_base_build(&self) -> Duration {
        if self.worker.settings.base.as_ref().is_none_or(|base| base.is_same_file)
            || self.actions() < ACTIONS_PER_COMPARISON.into()
        {
            return Duration::ZERO;
        }
        let findings = self.worker.coordinator.discoveries().gated_findings;
        self.began.elapsed().div_f64(self.actions() as f64) * ACTIONS_PER_COMPARISON * findings
    }

    fn has_used_its_share(&self) -> bool {
        self.actions() >= self.worker.coordinator.share(self.worker.index)
    }

    fn limit_reached(&self, has_goals: bool) -> Option<StopReason> {
        let WorkerContext { settings, coordinator, .. } = self.worker;
        if coordinator.has(WorkerState::Halted) {
            Some(StopReason::OtherDeviceFailed)
        } else if settings.limits.until_covered && !has_goals && self.has_reached_all_activities() {
            Some(StopReason::AllActivitiesReached)
        } else if self.is_alone && self.has_used_its_share() {
            Some(StopReason::ActionLimit)
        } else if self.is_out_of_time() && (self.is_resumed || self.actions() > 0) {
            // A run that took no action tested nothing, however long the launch took.
            Some(StopReason::TimeLimit)
        } else {
            None
        }
    }

    /// An app of one activity has reached it at launch, when nothing has been tested yet.
    fn has_reached_all_activities(&self) -> bool {
        let is_denied = |name: &String| self.worker.settings.deny.against_activity(name).is_some();
        let has_used_a_control = self.worker.coordinator.discoveries().has_used_a_control;
        has_used_a_control && self.missed_activities().iter().all(is_denied)
    }

    fn missed_activities(&self) -> Vec<String> {
        let mut missed = self.worker.settings.app.counted();
        let reached = &self.worker.coordinator.discoveries().activities;
        missed.retain(|name| !reached.contains(name));
        missed
    }

    fn check_sign_in(&self, reason: StopReason) -> Result<StopReason, RunError> {
        let misses_activities = !self.missed_activities().is_empty();
        if self.sign_in_detector.blocks_the_app(reason == StopReason::NothingLeft, misses_activities) {
            let why = "the app's sign-in was never passed; check the persona's email and password, pass --secret \
                       PASSWORD, or record a script with `droidagent shell` and name it with --setup";
            return Err(SessionError::BlockedAtLogin(why.to_owned()).into());
        }
        Ok(reason)
    }
}
