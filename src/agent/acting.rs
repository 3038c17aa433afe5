//! The agent's state, and how it takes an action and learns from it.

use fastrand::Rng;

use super::aim::Aim;
use super::config::AgentConfig;
use super::environment::{Directions, Environment, Feedback, Stop};
use super::loading::LoadingWaiter;
use super::loops::LoopGuard;
use super::model::ModelPolicy;
use super::rules::{Checkpoints, Forms, PlatformUse, Routes, Usages};
use super::task::{ActionResult, AgentContext, Author, Note, Reflection};
use crate::action::{Action, TouchStyle};
use crate::map::{ControlKind, Effect, Map, Novelty, Place};
use crate::memory::{Content, Kind};
use crate::screen::{Diff, Screen};
use crate::text::one_line;

/// Room for a long route, a long form and a walk.
const MAX_ACTIONS_OF_TASK: u32 = 60;
/// A task ends once it has looped this often.
pub const MAX_LOOPS: u32 = 2;
const RECENT_ACTIONS: usize = 3;
const MAX_REMEMBERED_OBSERVATION: usize = 160;
/// In the time of a touch. It is nominal, so that a seed fixes a run whatever the machine's speed.
const LAUNCH_TIME: f64 = 3.0;

pub struct Agent<'a> {
    pub environment: &'a mut dyn Environment,
    pub config: &'a AgentConfig,
    pub map: &'a mut Map,
    pub context: &'a mut AgentContext,
    /// None under the rules alone, once a hybrid run has given it up, and during a task of the model's own.
    pub model: Option<ModelPolicy>,
    /// Where it is. After `try_step` it has no controls, until `return_to_map`.
    pub place: Place,
    pub directions: Directions,
    /// No tactic had anything left, and no further round is worthwhile.
    pub is_finishing: bool,
    pub tally: Tally,
    pub rng: Rng,
    pub aim: Aim,
    pub forms: Forms,
    pub usages: Usages,
    pub routes: Routes,
    pub checkpoints: Checkpoints,
    pub platform_use: PlatformUse,
    /// The screen has been rotated.
    pub is_turned: bool,
    /// A `configure` step is in force.
    pub is_configured: bool,
    /// Where it left the map, unless the app has been launched since.
    left_map_at: Option<Place>,
    is_on_map: bool,
    /// The task's start, which is noted with its first action.
    unnoted_start: Option<Note>,
    is_in_task: bool,
    guard: LoopGuard,
    loading: LoadingWaiter,
}

/// What the open task has cost and brought so far.
#[derive(Default)]
pub struct Tally {
    pub actions: u32,
    pub time: f64,
    pub loops: u32,
    /// It repeats itself on purpose.
    pub may_loop: bool,
    pub new_screens: u32,
    /// How many actions ran new code, and how many had a new finding.
    pub new_code: u32,
    pub new_findings: u32,
    pub has_made_entry: bool,
    /// The actions that were carried out.
    pub steps: Vec<Action>,
    /// For each of the steps, the activity that it was taken in.
    pub activities: Vec<Option<String>>,
    /// The device lacked something.
    pub has_met_gap: bool,
    pub has_left_app: bool,
}

/// An action that has been taken, and is yet to be put into words.
pub struct Taken {
    pub from: Place,
    pub result: ActionResult,
    pub has_stopped: bool,
    pub gap: Option<String>,
    /// Set if it completes a loop.
    pub warning: Option<String>,
}

impl<'a> Agent<'a> {
    pub fn new(
        environment: &'a mut dyn Environment,
        config: &'a AgentConfig,
        map: &'a mut Map,
        context: &'a mut AgentContext,
        first_screen: Screen,
    ) -> Self {
        for content in context.memory.all(Kind::Exit) {
            if let Content::Exit(transition) = content {
                map.add_remembered(transition);
            }
        }
        Self {
            environment,
            config,
            map,
            context,
            model: None,
            place: Place::off_map(first_screen),
            directions: Directions::default(),
            is_finishing: false,
            tally: Tally::default(),
            rng: Rng::with_seed(config.seed),
            aim: Aim::default(),
            forms: Forms::default(),
            usages: Usages::new(config.finds_problems),
            routes: Routes::default(),
            checkpoints: Checkpoints::default(),
            platform_use: PlatformUse::default(),
            is_turned: false,
            is_configured: false,
            left_map_at: None,
            is_on_map: false,
            unnoted_start: None,
            is_in_task: false,
            guard: LoopGuard::default(),
            loading: LoadingWaiter::default(),
        }
    }

    pub fn screen(&self) -> &Screen {
        &self.place.screen
    }

    /// Trades news with the run, which halts the agent here at a limit.
    pub fn synchronize(&mut self, is_idle: bool) -> Result<(), Stop> {
        self.context.check_warnings(self.config.strategy)?;
        self.environment.publish(self.map, self.context)?;
        self.directions = self.environment.receive(self.map, self.context, is_idle)?;
        self.aim.missed.clone_from(&self.directions.missed_changes);
        Ok(())
    }

    /// For a task of the rules.
    pub fn begin_task(&mut self, goal: String) {
        let end_condition = "it has been tried".to_owned();
        self.note_task(Note::TaskStarted { goal, end_condition, by: Author::Rules, is_goal: false });
    }

    pub fn note_task(&mut self, start: Note) {
        self.unnoted_start = Some(start);
    }

    /// Does nothing unless a task has begun and has taken an action.
    pub fn end_task(&mut self, reflection: Reflection) {
        self.unnoted_start = None;
        if std::mem::take(&mut self.is_in_task) {
            self.context.notes.push(Note::TaskEnded(reflection));
        }
    }

    /// Takes an action for the rules. It fails unless the task can go on from the new place.
    pub fn perform(&mut self, action: Action, reason: &str) -> Result<(), Stop> {
        if self.tally.actions >= MAX_ACTIONS_OF_TASK || self.tally.loops >= MAX_LOOPS {
            return Err(Stop::TooLong);
        }
        let mut taken = self.act(action, reason)?;
        self.describe(&mut taken);
        self.note(&taken);
        match taken.result.effect {
            _ if taken.has_stopped => Err(Stop::AppStopped),
            Effect::Refused(_) if taken.result.action.typing().is_none() => Err(Stop::Refused),
            _ => Ok(()),
        }
    }

    /// Takes an action, waits for the screen to load, and adds what happened to the map.
    pub fn act(&mut self, action: Action, reason: &str) -> Result<Taken, Stop> {
        let feedback = self.send(action.clone(), reason)?;
        let was_launched = follows_launch(&action, &feedback);
        let feedback = self.wait_until_loaded(feedback, was_launched)?;
        let was_launched = follows_launch(&action, &feedback);
        let Feedback { screen, effect, has_stopped, ran_new_code, near_changes, gap, .. } = feedback;
        let origin = (!was_launched).then_some(&self.place);
        let place = self.map.visit(screen, origin.map(|origin| (origin, &action)));
        self.aim.note_arrival(origin, &place, near_changes);
        let from = std::mem::replace(&mut self.place, place);
        self.is_on_map = true;
        self.routes.note_step(&from, &action, &self.place);
        if !self.is_configured {
            self.platform_use.note(
                from.control_for(&action).filter(|_| !was_launched),
                &self.place.screen,
                was_launched,
            );
        }
        self.tally.new_screens += u32::from(self.place.novelty == Novelty::NewScreen);
        if let Some(transition) = self.map.record(&from, &action, &effect, ran_new_code, &self.place) {
            self.context.memory.remember(Content::Exit(transition));
        }
        let is_guarded = self.config.has_guards && !self.tally.may_loop;
        let warning = self.guard.record(&from.screen, &action).filter(|_| is_guarded);
        if warning.is_some() {
            self.map.exclude(&from, &action);
            self.tally.loops += 1;
        }
        let toasts = self.place.screen.toasts.clone();
        let result =
            ActionResult { action, reason: reason.to_owned(), toasts, effect, observation: String::new(), after: None };
        Ok(Taken { from, result, has_stopped, gap, warning })
    }

    /// Takes an action whose screens do not belong in the map. Returns whether it was carried out.
    pub fn try_step(&mut self, action: Action, reason: &str) -> Result<bool, Stop> {
        let feedback = self.send(action.clone(), reason)?;
        let was_launched = follows_launch(&action, &feedback);
        let earlier = std::mem::replace(&mut self.place, Place::off_map(feedback.screen));
        if feedback.effect == Effect::Done && (action.uses_a_control() || action.intent().is_some()) {
            self.context.notes.push(Note::Observation(Diff::between(&earlier.screen, &self.place.screen).to_string()));
        }
        if std::mem::take(&mut self.is_on_map) {
            self.left_map_at = Some(earlier);
        }
        self.left_map_at.take_if(|_| was_launched);
        if feedback.has_stopped { Err(Stop::AppStopped) } else { Ok(!matches!(feedback.effect, Effect::Refused(_))) }
    }

    /// Installs the base build with no data, until the task ends.
    pub fn visit_base_build(&mut self) -> Result<(), Stop> {
        self.protect_data()?;
        let launch = self.environment.launch_base_build()?;
        self.place = Place::off_map(launch.screen);
        (self.is_on_map, self.left_map_at) = (false, None);
        if launch.is_on_base_build { Ok(()) } else { Err(Stop::Refused) }
    }

    pub fn start_with_no_data(&mut self) -> Result<(), Stop> {
        self.place = Place::off_map(self.environment.launch_with_no_data()?.screen);
        (self.is_on_map, self.left_map_at, self.is_turned) = (false, None, false);
        self.guard = LoopGuard::default();
        self.return_to_map()
    }

    pub fn return_to_map(&mut self) -> Result<(), Stop> {
        if self.is_on_map {
            return Ok(());
        }
        let origin = self.left_map_at.take();
        let feedback = self.wait_until_loaded(Feedback::new(self.screen().clone(), Effect::Done), origin.is_none())?;
        let wait = Action::Wait { millis: 0 };
        self.place = self.map.visit(feedback.screen, origin.as_ref().map(|origin| (origin, &wait)));
        self.aim.note_arrival(origin.as_ref(), &self.place, feedback.near_changes);
        self.platform_use.note(None, &self.place.screen, origin.is_none());
        self.is_on_map = true;
        Ok(())
    }

    /// Says in a sentence what the action did, with no model.
    pub fn describe(&self, taken: &mut Taken) {
        taken.result.observation = match &taken.result.effect {
            Effect::Done => Diff::between(&taken.from.screen, self.screen()).to_string(),
            Effect::Refused(why) => format!("Not done: {why}."),
            Effect::Detour => "It opened another app or a denied activity, and Back returned from there.".to_owned(),
            Effect::LeftApp => "The app left the foreground and was opened again.".to_owned(),
            Effect::Crashed => "The app stopped and was launched again.".to_owned(),
        };
    }

    /// Passes its observation on to the run, to later prompts and, unless a gap has spoiled it, to memory.
    pub fn note(&mut self, Taken { from, result, gap, .. }: &Taken) {
        let ActionResult { action, effect, observation, .. } = result;
        self.context.notes.push(Note::Observation(observation.clone()));
        self.context.recent.push_back(one_line(&format!("{action} => {observation}"), MAX_REMEMBERED_OBSERVATION));
        if self.context.recent.len() > RECENT_ACTIONS {
            self.context.recent.pop_front();
        }
        let used = action.target().and_then(|(target, _)| from.screen.locate(target)).zip(ControlKind::of(action));
        if let Some((widget, kind)) = used.filter(|_| !matches!(effect, Effect::Refused(_)) && gap.is_none()) {
            let text = one_line(&format!("{}: {observation}", kind.verb()), MAX_REMEMBERED_OBSERVATION);
            self.context.memory.record_use(&from.screen.signature(widget), from.screen.id.to_string(), text);
        }
    }

    fn send(&mut self, action: Action, reason: &str) -> Result<Feedback, Stop> {
        self.synchronize(false)?;
        if let Some(start) = self.unnoted_start.take() {
            self.is_in_task = true;
            self.context.notes.push(start);
            self.environment.publish(self.map, self.context)?;
        }
        let feedback = self.environment.perform(action.clone(), reason)?;
        let was_done = !matches!(feedback.effect, Effect::Refused(_));
        self.is_turned = match &action {
            _ if action.starts_afresh() || feedback.has_stopped => false,
            Action::Rotate => was_done && !self.is_turned,
            Action::SpecialTouch { style: TouchStyle::TouchAndRotate, .. } => self.is_turned ^ was_done,
            _ => self.is_turned,
        };
        if let (Action::Configure { to }, true) = (&action, was_done) {
            self.is_configured = !to.is_default();
        }
        let is_slow =
            follows_launch(&action, &feedback) || !(action.uses_a_control() || matches!(action, Action::Key(_)));
        self.tally.actions += 1;
        self.tally.time += if is_slow { LAUNCH_TIME } else { 1.0 };
        self.tally.new_code += u32::from(feedback.ran_new_code);
        self.tally.new_findings += u32::from(feedback.has_new_finding);
        self.tally.has_met_gap |= feedback.gap.is_some();
        self.tally.has_left_app |= matches!(feedback.effect, Effect::LeftApp | Effect::Detour);
        if was_done {
            self.tally.steps.push(action);
            self.tally.activities.push(self.place.screen.activity.clone());
        }
        Ok(feedback)
    }

    fn wait_until_loaded(&mut self, mut feedback: Feedback, was_launched: bool) -> Result<Feedback, Stop> {
        loop {
            if feedback.screen.looks_busy() && self.map.is_known_as_loaded(&feedback.screen) {
                self.loading.never_wait_for(&feedback.screen);
            }
            let Some(millis) = self.loading.wait_for(&feedback.screen, was_launched) else { return Ok(feedback) };
            feedback = feedback.followed_by(self.send(Action::Wait { millis }, "The screen is still loading.")?);
        }
    }
}

/// The screen is the one that a launch from the app's icon shows.
fn follows_launch(action: &Action, feedback: &Feedback) -> bool {
    (action.starts_afresh() && action.intent().is_none())
        || matches!(feedback.effect, Effect::LeftApp | Effect::Crashed)
}
