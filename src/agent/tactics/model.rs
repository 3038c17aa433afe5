//! A task of the model's: Plan → Observe → Act → Observe → … → Reflect.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::{Candidate, Tactic};
use crate::action::{Action, Key};
use crate::agent::acting::{Agent, MAX_LOOPS};
use crate::agent::environment::Stop;
use crate::agent::model::{AfterTask, ModelPolicy};
use crate::agent::task::{
    AgentContext, Author, Choice, Move, Note, Outcome, Plan, Purpose, Reflection, Situation, Task,
};
use crate::map::Effect;
use crate::model::ModelError;
use crate::screen::{Diff, Screen, ScreenId, State};
use crate::text::one_line;

/// Actions without a new screen, after which the rules hand the model a task.
const STALL_ACTIONS: u32 = 60;
/// Once the rules have run out, the model gets this many tasks to find a new screen in.
const LAST_TASKS: u32 = 3;
/// While the run's tokens for each action are above this, hybrid uses the model only for goals and logins.
const TOKENS_PER_ACTION: u64 = 350;
/// Steps in a row that may be skipped because the model gave no usable plan.
const MAX_SKIPS: u32 = 2;

pub struct Model {
    /// Why the rules are giving it the next task, if they are.
    handover: Option<&'static str>,
    screens_given: BTreeSet<ScreenId>,
    /// Doubles each time that the model is given a task and nothing new follows.
    stall_limit: u32,
    screens_at_last_task: usize,
    last_tasks_left: u32,
    skips: u32,
}

impl Model {
    pub fn new() -> Self {
        Self {
            handover: None,
            screens_given: BTreeSet::new(),
            stall_limit: STALL_ACTIONS,
            screens_at_last_task: 0,
            last_tasks_left: LAST_TASKS,
            skips: 0,
        }
    }

    fn reason_for_handover(&mut self, agent: &Agent) -> Option<&'static str> {
        let (map, screen, policy) = (&agent.map, agent.screen(), agent.model.as_ref()?);
        if std::mem::replace(&mut self.screens_at_last_task, map.screen_count()) < map.screen_count() {
            self.stall_limit = STALL_ACTIONS;
            self.last_tasks_left = LAST_TASKS;
        }
        let can_afford = policy.tokens_spent() <= map.actions * TOKENS_PER_ACTION;
        if can_afford && map.actions_since_discovery >= self.stall_limit {
            self.stall_limit = map.actions_since_discovery.saturating_mul(2);
            return Some("they have found no new screen for a while");
        }
        let fields: Vec<_> = screen.widgets.iter().filter(|widget| widget.field.is_some()).collect();
        let is_login = fields.iter().any(|field| field.is(State::Password));
        let needs_judgement = fields.len() > 1 || (policy.has_vision() && screen.is_opaque());
        if (is_login || (can_afford && needs_judgement)) && self.screens_given.insert(screen.id) {
            return Some(if fields.is_empty() {
                "they cannot read this screen"
            } else {
                "this form needs sensible values"
            });
        }
        self.last_tasks_left = self.last_tasks_left.checked_sub(1).filter(|_| can_afford && agent.is_finishing)?;
        Some("they have tried every control that they know")
    }
}

impl Tactic for Model {
    fn candidate(&mut self, agent: &Agent) -> Option<Candidate> {
        self.handover = None;
        if agent.model.as_ref()?.has_goals() {
            return Some(Candidate::URGENT);
        }
        if agent.config.goals_only {
            return None;
        }
        if !agent.config.strategy.has_rules() {
            return Some(Candidate::HERE);
        }
        self.handover = Some(self.reason_for_handover(agent)?);
        Some(Candidate::URGENT)
    }

    fn run(&mut self, agent: &mut Agent) -> Result<(), Stop> {
        let Some(mut policy) = agent.model.take() else { return Ok(()) };
        policy.handover = self.handover;
        let result = run_task(&mut policy, agent);
        agent.context.has_goals = policy.has_goals();
        agent.model = Some(policy);
        // The model may have turned the screen for a later task.
        agent.is_turned = false;
        let error = match result {
            Err(Stop::Model(error)) => error,
            result => {
                self.skips = 0;
                return result;
            }
        };
        agent.end_task(Reflection::new(Outcome::Abandoned, "The model could not continue."));
        match error {
            ModelError::NoUsableReply if self.skips < MAX_SKIPS => {
                self.skips += 1;
                agent.act(Action::Key(Key::Back), "The model gave no usable plan for this screen.").map(drop)
            }
            error => agent.give_up_model(error),
        }
    }
}

impl Agent<'_> {
    /// Asks the model on behalf of the rules. None if there is no model, or it has just failed.
    pub(super) fn consult<T>(
        &mut self,
        question: impl FnOnce(&mut ModelPolicy, &Screen, &mut AgentContext) -> Result<T, ModelError>,
    ) -> Result<Option<T>, Stop> {
        let Some(policy) = &mut self.model else { return Ok(None) };
        match question(policy, &self.place.screen, self.context) {
            Ok(answer) => Ok(Some(answer)),
            Err(ModelError::NoUsableReply) => Ok(None),
            Err(error) => self.give_up_model(error).map(|()| None),
        }
    }

    fn give_up_model(&mut self, error: ModelError) -> Result<(), Stop> {
        match error {
            ModelError::Interrupted | ModelError::OutOfTime | ModelError::Diverged(_) => Err(error.into()),
            // An experiment must not change its method.
            _ if !self.config.strategy.has_rules() => Err(error.into()),
            _ => {
                self.model = None;
                self.context.has_goals = false;
                self.context.notes.push(Note::Notice(format!("The run went on by rules alone, because {error}")));
                Ok(())
            }
        }
    }
}

fn run_task(policy: &mut ModelPolicy, agent: &mut Agent) -> Result<(), Stop> {
    if policy.next_goal_is_test() {
        agent.start_with_no_data()?;
    }
    let Some(mut plan) = ask(agent, |situation, context| policy.plan(situation, context))? else {
        return if agent.config.strategy.has_rules() { Ok(()) } else { Err(ModelError::NoUsableReply.into()) };
    };
    if plan.purpose != Purpose::None {
        let is_goal = plan.purpose == Purpose::UsersGoal;
        agent.note_task(Note::TaskStarted {
            goal: plan.goal.clone(),
            end_condition: plan.end_condition.clone(),
            by: Author::Model,
            is_goal,
        });
    }
    loop {
        let judged = carry_out(plan, policy, agent)?;
        match ask(agent, |situation, context| policy.after_task(situation, judged, context))? {
            AfterTask::NextPart(next) => plan = next,
            AfterTask::End(reflection) => {
                agent.end_task(reflection);
                return Ok(());
            }
        }
    }
}

/// For a user's goal, the plan is that of its open part.
fn carry_out(plan: Plan, policy: &mut ModelPolicy, agent: &mut Agent) -> Result<(Task, Reflection), Stop> {
    let mut task = Task::new(&plan, agent.screen().clone());
    if let Some(part) = policy.open_part() {
        task.goal.clone_from(&part.text);
    }
    agent.tally.loops = 0;
    let mut next = Move::Do(plan.first);
    while let Move::Do(choice) = next {
        act_and_observe(policy, agent, &mut task, choice)?;
        if task.steps.len() >= task.max_actions || agent.tally.loops >= MAX_LOOPS {
            break;
        }
        next = ask(agent, |situation, context| policy.act(situation, &task, context))?;
    }
    let reflection = ask(agent, |situation, context| policy.reflect(situation, &task, context))?;
    Ok((task, reflection))
}

fn act_and_observe(policy: &mut ModelPolicy, agent: &mut Agent, task: &mut Task, choice: Choice) -> Result<(), Stop> {
    let mut taken = agent.act(choice.action, &choice.reason)?;
    // No tokens are spent once the run has reached a limit.
    agent.synchronize(false)?;
    agent.describe(&mut taken);
    if taken.result.effect == Effect::Done {
        let diff = Diff::between(&taken.from.screen, agent.screen());
        taken.result.observation = policy.observe(&taken.result.action, &diff, agent.context)?;
    }
    if let Some(gap) = &taken.gap {
        let gap = one_line(gap, 160);
        taken.result.observation +=
            &format!(" The test device fell short of a phone here, which is no fault of the app: {gap}.");
        task.met_gap = true;
    }
    agent.note(&taken);
    taken.result.after = Some(agent.screen().clone());
    task.warning = taken.warning;
    task.steps.push(taken.result);
    Ok(())
}

fn ask<T>(
    Agent { environment, place, map, context, .. }: &mut Agent,
    question: impl FnOnce(&Situation, &mut AgentContext) -> Result<T, ModelError>,
) -> Result<T, ModelError> {
    let environment = RefCell::new(environment);
    let take_screenshot = |_: &Screen| environment.borrow_mut().picture();
    question(&Situation { place, map, take_screenshot: &take_screenshot }, context)
}
