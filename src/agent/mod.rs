//! The loop: Plan → Observe → Act → Observe → … → Reflect → Plan.
//!
//! The agent is given screens and returns actions and notes. It touches no device and no file.

mod aim;
mod config;
mod fields;
mod loading;
mod loops;
mod method;
mod model;
mod policy;
mod random;
mod rules;
mod strategy;

#[cfg(test)]
mod tests;

pub use config::{AgentConfig, Shard};
pub use method::Method;
pub use model::PromptContext;
pub use policy::{Author, Checkpoints, Choice, Feedback, Note, Outcome, Reflection};
pub use strategy::{Policies, Strategy};

use self::aim::Aim;
use self::loading::LoadingWaiter;
use self::loops::LoopGuard;
use self::policy::{ActionResult, AgentContext, Move, Purpose, Situation, TakeScreenshot, Task};
use crate::action::{Action, Key};
use crate::apk::ChangeIds;
use crate::map::{ControlKind, Effect, Map, Place};
use crate::memory::{Content, Kind, Memory};
use crate::model::ModelError;
use crate::screen::{Diff, Screen};
use crate::text::one_line;

/// A task ends once it has looped this often.
const MAX_LOOPS: u32 = 2;
/// Steps in a row that may be skipped because the model gave no usable plan.
const MAX_SKIPS: u32 = 2;
const RECENT_ACTIONS: usize = 3;
const MAX_REMEMBERED_OBSERVATION: usize = 160;

pub struct Agent {
    policies: Policies,
    map: Map,
    guard: LoopGuard,
    loading: LoadingWaiter,
    task: Option<Task>,
    /// The action that has been handed out and not yet observed.
    pending: Option<Pending>,
    /// Where the agent was when it last had nothing to do.
    idle_at: Option<Place>,
    skips: u32,
    context: AgentContext,
    aim: Aim,
}

/// What the explorer knows of the whole run.
#[derive(Default)]
pub struct Directions {
    /// The explorer wants the device once the open task and the user's goals are over.
    pub should_pause: bool,
    /// Little of the run's time or actions is left.
    pub is_near_limit: bool,
    /// Another device is running, and may add to the map.
    pub others_are_running: bool,
    /// The changed methods that are still to be run. Empty once the run stops aiming.
    pub missed_changes: ChangeIds,
    /// The changed methods that the code was near which has run since the last decision.
    pub near_changes: Option<ChangeIds>,
}

struct Pending {
    place: Place,
    action: Action,
    reason: String,
    effect: Effect,
    ran_new_code: bool,
    gap: Option<String>,
    toasts: Vec<String>,
}

pub enum Decision {
    Do(Choice),
    /// There is nothing to do until another device adds to the map.
    Idle,
    /// As the explorer asked. Its own actions count as one wait.
    Paused,
    NothingLeft,
}

impl Agent {
    pub fn new(policies: Policies, memory: Memory) -> Self {
        let mut map = Map::default();
        for content in memory.all(Kind::Exit) {
            if let Content::Exit(transition) = content {
                map.add_remembered(transition);
            }
        }
        let context = AgentContext { memory, notes: Vec::new(), warnings: Vec::new(), recent: Default::default() };
        Self {
            policies,
            map,
            guard: LoopGuard::default(),
            loading: LoadingWaiter::default(),
            task: None,
            pending: None,
            idle_at: None,
            skips: 0,
            context,
            aim: Aim::default(),
        }
    }

    pub fn map(&mut self) -> &mut Map {
        &mut self.map
    }

    /// Takes the screen as it is now and how the last action ended, and says what to do next.
    pub fn next(
        &mut self,
        mut screen: Screen,
        feedback: Feedback,
        directions: &Directions,
        take_screenshot: TakeScreenshot,
    ) -> Result<Decision, ModelError> {
        self.aim.update(&directions.missed_changes, directions.near_changes.as_ref());
        if let Some(pending) = &mut self.pending {
            pending.toasts.append(&mut screen.toasts);
            screen.toasts.clone_from(&pending.toasts);
            if pending.effect == Effect::Done {
                pending.effect = feedback.effect;
            }
            pending.ran_new_code |= feedback.ran_new_code;
            pending.gap = pending.gap.take().or(feedback.gap);
        }
        if let Some(place) = self.idle_at.take() {
            return self.decide_or_recover(place, Ok(()), directions, take_screenshot);
        }
        let just_launched = self.pending.as_ref().is_none_or(Pending::was_followed_by_launch);
        if screen.looks_busy() && self.map.is_known_as_loaded(&screen) {
            self.loading.never_wait_for(&screen);
        }
        if let Some(millis) = self.loading.wait_for(&screen, just_launched) {
            return Ok(Decision::Do(Choice::new(Action::Wait { millis }, "The screen is still loading.")));
        }
        let before = self.pending.take();
        let arrival = before.as_ref().filter(|before| !before.was_followed_by_launch());
        let place = self.map.visit(screen, arrival.map(|before| (&before.place, &before.action)));
        self.aim.note_arrival(arrival.map(|before| &before.place), &place);
        let observed = before.map_or(Ok(()), |before| self.observe(before, &place));
        self.decide_or_recover(place, observed, directions, take_screenshot)
    }

    /// Decides, and recovers from the model's errors where the strategy allows it.
    fn decide_or_recover(
        &mut self,
        place: Place,
        observed: Result<(), ModelError>,
        directions: &Directions,
        take_screenshot: TakeScreenshot,
    ) -> Result<Decision, ModelError> {
        let decision = match observed.and_then(|()| self.decide(&place, directions, take_screenshot)) {
            Ok(decision) => decision,
            Err(ModelError::NoUsableReply) if self.skips < MAX_SKIPS => {
                self.skips += 1;
                Decision::Do(Choice::new(Action::Key(Key::Back), "The model gave no usable plan for this screen."))
            }
            Err(error) => {
                self.abandon_task("The model could not continue.");
                self.policies.continue_without_model(error, &mut self.context)?;
                self.decide(&place, directions, take_screenshot)?
            }
        };
        self.report_warnings()?;
        match &decision {
            Decision::Do(choice) => self.pending = Some(Pending::new(place, choice.action.clone(), &choice.reason)),
            Decision::Paused => self.pending = Some(Pending::new(place, Action::Wait { millis: 0 }, "")),
            Decision::Idle | Decision::NothingLeft => self.idle_at = Some(place),
        }
        Ok(decision)
    }

    pub fn take_notes(&mut self) -> Vec<Note> {
        std::mem::take(&mut self.context.notes)
    }

    pub fn memory(&mut self) -> &mut Memory {
        &mut self.context.memory
    }

    /// Whether one of the user's goals is under way or yet to come.
    pub fn has_goals(&self) -> bool {
        self.policies.has_goals() || self.task.as_ref().is_some_and(|task| task.purpose == Purpose::UsersGoal)
    }

    pub fn abandon_task(&mut self, why: &str) {
        self.close_task(Reflection::new(Outcome::Abandoned, why));
    }

    fn close_task(&mut self, reflection: Reflection) {
        if self.task.take().is_some_and(|task| task.purpose != Purpose::None) {
            self.context.notes.push(Note::TaskEnded(reflection));
        }
    }

    /// They are errors under `--strategy model`, where an experiment must not continue with a degraded method.
    fn report_warnings(&mut self) -> Result<(), ModelError> {
        let mut warnings = std::mem::take(&mut self.context.warnings);
        warnings.extend(self.context.memory.take_warnings());
        for text in warnings {
            if !self.policies.has_rules() {
                return Err(ModelError::MethodChanged(text));
            }
            self.context.notes.push(Note::Notice(text));
        }
        Ok(())
    }

    fn observe(&mut self, before: Pending, place: &Place) -> Result<(), ModelError> {
        let Pending { place: from, action, reason, effect, ran_new_code, gap, toasts } = before;
        if let Some(transition) = self.map.record(&from, &action, &effect, ran_new_code, place) {
            self.context.memory.remember(Content::Exit(transition));
        }
        let may_repeat = self.task.as_ref().is_some_and(|task| task.purpose == Purpose::Walk);
        let looped = self.guard.record(&from.screen, &action).filter(|_| self.policies.has_guards && !may_repeat);
        if looped.is_some() {
            self.map.exclude(&from, &action);
        }
        let Some(task) = &mut self.task else { return Ok(()) };
        let mut observation = match &effect {
            Effect::Done => {
                let diff = Diff::between(&from.screen, &place.screen);
                self.policies.of(task.by).observe(&action, &diff, &mut self.context)?
            }
            Effect::Refused(why) => format!("Not done: {why}."),
            Effect::Detour => "It opened another app or a denied activity, and Back returned from there.".to_owned(),
            Effect::LeftApp => "The app left the foreground and was opened again.".to_owned(),
            Effect::Crashed => "The app stopped and was launched again.".to_owned(),
        };
        if let Some(gap) = gap.filter(|_| task.by == Author::Model) {
            observation += &format!(
                " The test device fell short of a phone here, which is no fault of the app: {}.",
                one_line(&gap, 160)
            );
            task.met_gap = true;
        }
        self.context.notes.push(Note::Observation(observation.clone()));
        self.context.recent.push_back(one_line(&format!("{action} => {observation}"), MAX_REMEMBERED_OBSERVATION));
        if self.context.recent.len() > RECENT_ACTIONS {
            self.context.recent.pop_front();
        }
        let used = action.target().and_then(|(target, _)| from.screen.locate(target)).zip(ControlKind::of(&action));
        if let Some((widget, kind)) = used.filter(|_| !matches!(effect, Effect::Refused(_)) && !task.met_gap) {
            let text = one_line(&format!("{}: {observation}", kind.verb()), MAX_REMEMBERED_OBSERVATION);
            let signature = from.screen.signature(widget);
            self.context.memory.record_use(&signature, from.screen.id.to_string(), text);
        }
        task.loops += u32::from(looped.is_some());
        task.warning = looped;
        let after = (task.by == Author::Model).then(|| place.screen.clone());
        task.steps.push(ActionResult { action, reason, toasts, effect, observation, after });
        Ok(())
    }

    fn decide(
        &mut self,
        place: &Place,
        directions: &Directions,
        take_screenshot: TakeScreenshot,
    ) -> Result<Decision, ModelError> {
        if let Some(choice) = self.continue_task(place, directions, take_screenshot)? {
            return Ok(Decision::Do(choice));
        }
        if directions.should_pause && !self.policies.has_goals() {
            return Ok(Decision::Paused);
        }
        loop {
            let situation = Situation {
                place,
                map: &self.map,
                take_screenshot,
                is_near_limit: directions.is_near_limit,
                aim: &self.aim,
                is_alone: !directions.others_are_running,
            };
            if let Some((by, plan)) = self.policies.plan(&situation, &mut self.context)? {
                if plan.purpose != Purpose::None {
                    self.context.notes.push(Note::TaskStarted {
                        goal: plan.goal.clone(),
                        end_condition: plan.end_condition.clone(),
                        by,
                        is_goal: plan.purpose == Purpose::UsersGoal,
                    });
                }
                self.skips = 0;
                if let Some(control) = plan.claim {
                    self.map.claim(control);
                }
                self.task = Some(Task::new(&plan, by, place.screen.clone()));
                return Ok(Decision::Do(plan.first));
            }
            if directions.others_are_running {
                return Ok(Decision::Idle);
            }
            if !self.policies.has_rules() || !self.map.start_new_round() {
                return Ok(Decision::NothingLeft);
            }
        }
    }

    /// The open task's next action. If it has none, it is reflected on and closed.
    fn continue_task(
        &mut self,
        place: &Place,
        directions: &Directions,
        take_screenshot: TakeScreenshot,
    ) -> Result<Option<Choice>, ModelError> {
        let Some(task) = &self.task else { return Ok(None) };
        let situation = Situation {
            place,
            map: &self.map,
            take_screenshot,
            is_near_limit: directions.is_near_limit,
            aim: &self.aim,
            is_alone: !directions.others_are_running,
        };
        let policy = self.policies.of(task.by);
        if task.steps.len() < task.max_actions
            && task.loops < MAX_LOOPS
            && let Move::Do(choice) = policy.act(&situation, task, &mut self.context)?
        {
            return Ok(Some(choice));
        }
        let reflection = policy.reflect(&situation, task, &mut self.context)?;
        self.close_task(reflection);
        Ok(None)
    }
}

impl Pending {
    fn new(place: Place, action: Action, reason: &str) -> Self {
        Self {
            place,
            action,
            reason: reason.to_owned(),
            effect: Effect::Done,
            ran_new_code: false,
            gap: None,
            toasts: Vec::new(),
        }
    }

    fn was_followed_by_launch(&self) -> bool {
        self.action == Action::Restart || matches!(self.effect, Effect::LeftApp | Effect::Crashed)
    }
}
