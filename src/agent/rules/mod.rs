//! The rules policy. It shares its actions between untried controls, harder uses of known ones, and random walks.

mod checkpoints;
mod edge_cases;
mod follow_up;
mod forms;
mod frontier;
mod hints;
mod job;
mod pickers;
mod selection;
mod stress;
mod walk;

use std::collections::{BTreeMap, VecDeque};

use self::checkpoints::CheckpointKeeper;
use self::forms::Forms;
use self::hints::Hints;
use self::job::{Job, Knowledge};
use self::stress::{Stress, Usage};
use super::aim::Aim;
use super::config::AgentConfig;
use super::policy::{AgentContext, Choice, Move, Outcome, Plan, Policy, Purpose, Reflection, Situation, Task};
use crate::action::{Action, LONGEST_WAIT, TouchStyle};
use crate::apk::{ChangeIds, Intent};
use crate::map::{Control, ControlKind, Effect, Route};
use crate::model::ModelError;

/// Room for a long route, a long form and a walk.
const MAX_ACTIONS: usize = 60;
/// A control that two tasks could not get to is left for the next round.
const MAX_FAILURES: u32 = 2;
/// For each route that has failed to reach a control's view since the control was last seen.
const UNREACHED_COST: u32 = 10;
/// Actions between the first two waits for an alarm. It doubles, since some apps always have one set.
const FIRST_ALARM_GAP: u64 = 20;
/// For a control on the launch screen that belongs to another shard, so that it is tried when little else is left.
const OTHER_SHARD_COST: u32 = 40;
/// Where nothing can give the data back.
const UNPROTECTED_COST: u32 = 14;
/// For a control on a screen where no code near the change under test has run.
const OFF_AIM_COST: u32 = 24;
/// For one that is near only changes which have run already.
const COVERED_CHANGE_COST: u32 = 12;
const MAX_LOCKED_ACTIONS: u64 = 30;
const WALK_STEPS: usize = 25;
/// Once nothing is untried, a round has this many more walks.
const WALKS_TO_END_A_ROUND: u32 = 4;
/// One walk in this many starts from an earlier checkpoint.
const MILESTONE_ODDS: u32 = 5;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Discover,
    Stress,
    Walk,
}

/// Each mode's share of the actions in percent, and the actions that it is taken to have had at the start.
const SHARES: [(Mode, u64, u64); 3] = [(Mode::Discover, 50, 0), (Mode::Stress, 33, 6), (Mode::Walk, 17, 50)];
const AIMING_SHARES: [(Mode, u64, u64); 3] = [(Mode::Discover, 84, 0), (Mode::Stress, 15, 0), (Mode::Walk, 1, 0)];

pub struct RulesPolicy {
    known: Knowledge,
    hints: Hints,
    /// For what has changed since the base build, if the run aims at that.
    change_hints: Hints,
    job: Job,
    mode: Mode,
    /// The open task's control, by its `activity_key`.
    target: Option<u64>,
    target_key: Option<u64>,
    /// The keys of all the controls in the target's view.
    target_view: Vec<u64>,
    /// By a control's key, the routes that have failed to reach its view.
    unreached: BTreeMap<u64, u32>,
    /// The actions of each mode.
    spent: [u64; 3],
    /// By round and control.
    failures: BTreeMap<(u32, u64), u32>,
    /// By round.
    closing_walks: BTreeMap<u32, u32>,
    is_turned: bool,
    /// The run's last action after which the app showed something other than a sign-in.
    last_unlocked: Option<u64>,
    intents: VecDeque<Intent>,
    /// No alarm is waited for until the run has taken this many actions.
    next_alarm_wait: u64,
    alarm_gap: u64,
}

impl RulesPolicy {
    pub fn new(config: AgentConfig) -> Self {
        Self {
            hints: Hints::new(&config.activity_labels),
            change_hints: Hints::new(config.changed_labels.iter().map(|(label, _)| label)),
            job: Job::default(),
            mode: Mode::Discover,
            target: None,
            target_key: None,
            target_view: Vec::new(),
            unreached: BTreeMap::new(),
            spent: SHARES.map(|(_, _, head_start)| head_start),
            failures: BTreeMap::new(),
            closing_walks: BTreeMap::new(),
            is_turned: false,
            last_unlocked: None,
            intents: config.intents.clone().into(),
            next_alarm_wait: 0,
            alarm_gap: FIRST_ALARM_GAP,
            known: Knowledge {
                rng: fastrand::Rng::with_seed(config.seed),
                forms: Forms::default(),
                stress: Stress::new(config.is_state_tested),
                checkpoints: CheckpointKeeper::new(config.has_checkpoints),
                last_intent: None,
                config,
            },
        }
    }

    /// Undoes what the last task left behind.
    fn clean_up(&mut self) -> Option<Plan> {
        if let Some(checkpoints) = self.known.checkpoints.take_restore() {
            let choice = Choice { checkpoints, ..Choice::new(Action::Restart, "The app gets its data back.") };
            return Some(self.single_action_plan(choice));
        }
        self.is_turned.then(|| self.single_action_plan(Choice::new(Action::Rotate, "Rotating the screen back.")))
    }

    /// An app that was open, and now only asks for a password, has been given a lock by the run itself.
    fn undo_lock(&mut self, situation: &Situation) -> Option<Plan> {
        let actions = situation.map.actions;
        if !forms::is_sign_in(&situation.place.screen) {
            self.last_unlocked = Some(actions);
        }
        if actions - self.last_unlocked? < MAX_LOCKED_ACTIONS
            || !situation
                .place
                .controls
                .iter()
                .any(|control| control.is_field && situation.map.is_on_launch_view(control))
        {
            return None;
        }
        self.last_unlocked = None;
        let checkpoints = self.known.checkpoints.start_over()?;
        Some(self.single_action_plan(Choice {
            checkpoints,
            ..Choice::new(Action::Restart, "The app has locked itself, so it gets its first data back.")
        }))
    }

    /// Opens the next deep link or exported activity. A link is worth trying even if its activity has been seen.
    fn send_next_intent(&mut self, situation: &Situation) -> Option<Plan> {
        let is_new =
            |intent: &Intent| intent.uri.is_some() || !situation.map.activity_visits().contains_key(&intent.activity);
        let action = Action::Open(std::iter::from_fn(|| self.intents.pop_front()).find(is_new)?);
        self.known.last_intent = Some(action.clone());
        Some(self.single_action_plan(Choice::new(action, "Other apps can send this intent.")))
    }

    fn wait_for_alarm(&mut self, situation: &Situation) -> Option<Plan> {
        let actions = situation.map.actions;
        let millis = situation.place.screen.last_alarm?.div_ceil(1000).saturating_mul(1000);
        if actions < self.next_alarm_wait || u128::from(millis) > LONGEST_WAIT.as_millis() {
            return None;
        }
        self.next_alarm_wait = actions + self.alarm_gap;
        self.alarm_gap *= 2;
        Some(
            self.single_action_plan(Choice::new(
                Action::Wait { millis },
                "The app has set an alarm or a job for then.",
            )),
        )
    }

    fn single_action_plan(&mut self, first: Choice) -> Plan {
        self.job = Job::default();
        self.target = None;
        Plan { max_actions: 1, ..plan(format!("Try: {}", first.action), first) }
    }

    fn discovery_cost(&self, control: &Control, situation: &Situation) -> Option<u32> {
        let Situation { map, aim, .. } = *situation;
        let config = &self.known.config;
        if control.changes_language && (!config.has_checkpoints || map.stats(control.group_key).tries > 1) {
            return None;
        }
        let has_hint = self.hints.names_unvisited_activity(control, map) || !self.changes_named_by(control).is_empty();
        let cost = frontier::cost(control, map, config, has_hint)? + self.off_aim_cost(control, aim);
        let is_other_shards = !config.shard.owns(control.activity_key)
            && control.kind == ControlKind::Touch
            && map.is_on_launch_view(control);
        let is_unprotected = control.is_destructive && !config.has_checkpoints;
        Some(cost + u32::from(is_other_shards) * OTHER_SHARD_COST + u32::from(is_unprotected) * UNPROTECTED_COST)
    }

    /// The changed methods that each of the changes which the control is named like may lead to.
    fn changes_named_by(&self, control: &Control) -> Vec<&ChangeIds> {
        let labels = &self.known.config.changed_labels;
        self.change_hints.named_by(control).into_iter().map(|index| &labels[index].1).collect()
    }

    fn off_aim_cost(&self, control: &Control, aim: &Aim) -> u32 {
        if self.known.config.changed_labels.is_empty() {
            return 0;
        }
        let near = self.changes_named_by(control).into_iter().chain(aim.near_to(control));
        let cost_of = |changes| if aim.has_missed_any(changes) { 0 } else { COVERED_CHANGE_COST };
        near.map(cost_of).min().unwrap_or(OFF_AIM_COST)
    }

    fn route<'a>(&self, mode: Mode, situation: &Situation<'a>) -> Option<Route<'a>> {
        let Situation { place, map, .. } = *situation;
        let is_available = |control: &Control| {
            let failures = self.failures.get(&(map.round, control.key));
            failures.is_none_or(|&count| count < MAX_FAILURES) && !map.is_claimed(control)
        };
        let route = |cost: &dyn Fn(&Control) -> Option<u32>| {
            map.route(place.view, |control| {
                let misses = self.unreached.get(&control.key).copied().unwrap_or_default();
                Some(cost(control).filter(|_| is_available(control))? + misses * UNREACHED_COST)
            })
        };
        if mode == Mode::Stress {
            return route(&|control| {
                Some(self.known.stress.cost(control, map)? + self.off_aim_cost(control, situation.aim))
            });
        }
        // The activities that an earlier run found come first.
        let remembered_cost = |control: &Control| {
            (map.led_to_unvisited_activity(control) && self.known.config.shard.owns(control.key)).then_some(0)
        };
        let remembered = if map.has_untried_remembered() { route(&remembered_cost) } else { None };
        remembered.or_else(|| route(&|control| self.discovery_cost(control, situation)))
    }

    fn plan_in(&mut self, mode: Mode, situation: &Situation) -> Option<Plan> {
        let Situation { place, map, .. } = *situation;
        self.mode = mode;
        if mode == Mode::Walk {
            return self.plan_walk(situation);
        }
        loop {
            let Route { target, end, .. } = self.route(mode, situation)?;
            self.target_view = end.iter().map(|control| control.key).collect();
            let usage = if mode == Mode::Stress { self.known.stress.take_next(target) } else { Usage::Plain };
            self.job = Job::reaching(target, usage);
            self.target = Some(target.activity_key);
            self.target_key = Some(target.key);
            let goal = match usage {
                Usage::Plain => "Try",
                Usage::Vary(_) => "Try with edge-case values",
                _ => "Try in another way",
            };
            match self.job.next(place, map, &mut self.known) {
                Some(first) => {
                    return Some(Plan { claim: Some(target.key), ..plan(format!("{goal}: {}", target.label), first) });
                }
                None => _ = self.failures.insert((map.round, target.key), MAX_FAILURES),
            }
        }
    }

    fn plan_walk(&mut self, situation: &Situation) -> Option<Plan> {
        if situation.map.is_on_plateau() || situation.map.has_sent_intent {
            return None;
        }
        self.job = Job::walking(WALK_STEPS);
        self.target = None;
        let Knowledge { rng, checkpoints, .. } = &mut self.known;
        let first = match (rng.u32(..MILESTONE_ODDS) == 0).then(|| checkpoints.visit_milestone(rng)).flatten() {
            Some(checkpoints) => Choice {
                checkpoints,
                ..Choice::new(Action::Restart, "The walk starts from data that the app had earlier.")
            },
            None => self.job.next(situation.place, situation.map, &mut self.known)?,
        };
        Some(Plan { purpose: Purpose::Walk, ..plan("Walk at random".to_owned(), first) })
    }

    /// The mode that is furthest behind its share goes first.
    fn plan_by_shares(&mut self, situation: &Situation) -> Option<Plan> {
        let mut modes = if situation.aim.missed.is_empty() { SHARES } else { AIMING_SHARES };
        modes.sort_by_key(|&(mode, share, _)| self.spent[mode as usize] * 100 / share);
        // Following what an earlier run found is quicker than anything else.
        if situation.map.is_following_memory() {
            modes = SHARES;
        }
        for (mode, ..) in modes {
            if mode == Mode::Walk
                && [Mode::Discover, Mode::Stress].iter().all(|&other| self.route(other, situation).is_none())
            {
                let walks = self.closing_walks.entry(situation.map.round).or_default();
                *walks += 1;
                if *walks > WALKS_TO_END_A_ROUND {
                    return None;
                }
            }
            if let Some(plan) = self.plan_in(mode, situation) {
                return Some(plan);
            }
        }
        None
    }
}

impl Policy for RulesPolicy {
    fn plan(&mut self, situation: &Situation, _: &mut AgentContext) -> Result<Option<Plan>, ModelError> {
        let map = situation.map;
        for control in situation.place.controls.iter() {
            self.unreached.remove(&control.key);
        }
        let planned = self
            .clean_up()
            .or_else(|| self.undo_lock(situation))
            .or_else(|| if situation.is_near_limit { self.send_next_intent(situation) } else { None })
            .or_else(|| self.wait_for_alarm(situation))
            .or_else(|| self.plan_by_shares(situation));
        let Some(mut plan) = planned else {
            let is_ui_exhausted = map.has_sent_intent || (map.is_last_round() && situation.is_alone);
            return Ok(if is_ui_exhausted { self.send_next_intent(situation) } else { None });
        };
        let checkpoints = &mut plan.first.checkpoints;
        if checkpoints.save.is_none() && checkpoints.restore.is_none() {
            checkpoints.save = self.known.checkpoints.milestone(map);
        }
        Ok(Some(plan))
    }

    fn act(&mut self, situation: &Situation, task: &Task, _: &mut AgentContext) -> Result<Move, ModelError> {
        let has_failed = task.steps.last().is_some_and(|step| match step.effect {
            Effect::Refused(_) => task.purpose != Purpose::Walk && step.action.typing().is_none(),
            Effect::Crashed => true,
            _ => false,
        });
        let next = if has_failed { None } else { self.job.next(situation.place, situation.map, &mut self.known) };
        Ok(next.map_or(Move::EndTask, Move::Do))
    }

    fn reflect(&mut self, situation: &Situation, task: &Task, _: &mut AgentContext) -> Result<Reflection, ModelError> {
        let map = situation.map;
        let found_a_screen = (map.actions_since_discovery as usize) < task.steps.len();
        // An app's screens come first, for as long as they keep turning up.
        if !(found_a_screen && self.mode == Mode::Discover) {
            self.spent[self.mode as usize] += task.steps.len() as u64;
        }
        for step in &task.steps {
            self.is_turned = match (&step.action, &step.effect) {
                (Action::Restart | Action::Open(_), _) | (_, Effect::Crashed) => false,
                (Action::SpecialTouch { .. }, Effect::Refused(_)) => self.is_turned,
                (Action::Rotate, Effect::Refused(_)) => false,
                (Action::Rotate | Action::SpecialTouch { style: TouchStyle::TouchAndRotate, .. }, _) => !self.is_turned,
                _ => self.is_turned,
            };
        }
        if let Some(key) = self.job.missed_target() {
            *self.failures.entry((map.round, key)).or_default() += 1;
            for &key in &self.target_view {
                *self.unreached.entry(key).or_default() += 1;
            }
            return Ok(Reflection::new(Outcome::Failed, "The known route did not lead to it."));
        }
        // Typing can change a screen's identity, so that the control's use is counted for another.
        if let Some(key) =
            self.target_key.take().filter(|&key| self.mode == Mode::Discover && map.stats(key).tries == 0)
        {
            *self.failures.entry((map.round, key)).or_default() += 1;
        }
        let was_productive = map.actions_since_progress < task.steps.len() as u64;
        if let Some(key) = self.target.filter(|_| self.mode == Mode::Stress) {
            self.known.stress.rate(key, was_productive);
        }
        let summary = if found_a_screen {
            "It led to a new screen."
        } else if was_productive {
            "It ran new code."
        } else {
            "It showed no new screen."
        };
        Ok(Reflection::new(Outcome::Done, summary))
    }
}

fn plan(goal: String, first: Choice) -> Plan {
    Plan {
        goal,
        end_condition: "it has been tried".to_owned(),
        purpose: Purpose::Own,
        first,
        max_actions: MAX_ACTIONS,
        claim: None,
    }
}
