//! The interface between the agent's loop and whatever chooses its actions.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::aim::Aim;
use crate::action::Action;
use crate::map::{Effect, Map, Place};
use crate::memory::Memory;
use crate::model::{Exchange, ModelError};
use crate::screen::{Diff, Picture, Screen};

/// A task belongs to one policy from its plan to its reflection.
pub trait Policy {
    /// A new task, or None if this policy has nothing to do.
    fn plan(&mut self, situation: &Situation, context: &mut AgentContext) -> Result<Option<Plan>, ModelError>;

    /// What the action changed, in a sentence.
    fn observe(&mut self, _: &Action, diff: &Diff, _: &mut AgentContext) -> Result<String, ModelError> {
        Ok(diff.to_string())
    }

    fn act(&mut self, situation: &Situation, task: &Task, context: &mut AgentContext) -> Result<Move, ModelError>;

    fn reflect(
        &mut self,
        situation: &Situation,
        task: &Task,
        context: &mut AgentContext,
    ) -> Result<Reflection, ModelError>;
}

pub struct Situation<'a> {
    pub place: &'a Place,
    pub map: &'a Map,
    pub take_screenshot: TakeScreenshot<'a>,
    /// Little of the run's time or actions is left.
    pub is_near_limit: bool,
    pub aim: &'a Aim,
    /// No other device is running, so no more will be added to the map.
    pub is_alone: bool,
}

/// Takes a screenshot of the current screen, with its secrets blacked out.
pub type TakeScreenshot<'a> = &'a dyn Fn(&Screen) -> Option<Picture>;

/// What a policy writes to.
pub struct AgentContext {
    pub memory: Memory,
    pub notes: Vec<Note>,
    /// Each says in a sentence how this step differed from the configured method.
    pub warnings: Vec<String>,
    /// The last few actions with what came of them, oldest first.
    pub recent: VecDeque<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    UsersGoal,
    /// The policy chose the task itself.
    Own,
    /// A random walk, which may well repeat itself.
    Walk,
    /// It only drives the loop, and is not reported as a task.
    None,
}

pub struct Plan {
    pub goal: String,
    pub end_condition: String,
    pub purpose: Purpose,
    pub first: Choice,
    pub max_actions: usize,
    /// The key of a control that other devices should leave to this one.
    pub claim: Option<u64>,
}

#[derive(Debug, Clone)]
pub struct Choice {
    pub action: Action,
    pub reason: String,
    pub checkpoints: Checkpoints,
}

/// What is done with the app's data before an action: first the saving, then the restoring.
#[derive(Debug, Clone, Copy, Default)]
pub struct Checkpoints {
    pub save: Option<u32>,
    pub restore: Option<u32>,
}

/// How the last action ended.
#[derive(Clone)]
pub struct Feedback {
    pub effect: Effect,
    pub ran_new_code: bool,
    /// What the device lacked during the action.
    pub gap: Option<String>,
}

impl From<Effect> for Feedback {
    fn from(effect: Effect) -> Self {
        Self { effect, ran_new_code: false, gap: None }
    }
}

pub enum Move {
    Do(Choice),
    EndTask,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Author {
    Model,
    Rules,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Done,
    Failed,
    Abandoned,
}

#[derive(Debug)]
pub struct Reflection {
    pub outcome: Outcome,
    pub summary: String,
    /// The text on the screen that shows that the task is done.
    pub evidence: Option<String>,
    /// The step that tests for the evidence.
    pub assertion: Option<Action>,
    pub lessons: Vec<String>,
}

/// Wrong behaviour, in the model's opinion.
#[derive(Debug)]
pub struct ProblemReport {
    pub expected: String,
    pub saw: String,
    /// A line that the app showed.
    pub evidence: String,
    /// A step that fails for as long as the last screen shows that.
    pub assertion: Option<Action>,
}

/// The open task, with its working memory.
pub struct Task {
    pub goal: String,
    pub end_condition: String,
    pub by: Author,
    pub purpose: Purpose,
    pub max_actions: usize,
    pub steps: Vec<ActionResult>,
    /// Set while the last actions form a loop.
    pub warning: Option<String>,
    pub loops: u32,
    pub first_screen: Screen,
    /// The device lacked something during the task, so what happened may say nothing about the app.
    pub met_gap: bool,
}

pub struct ActionResult {
    pub action: Action,
    pub reason: String,
    pub toasts: Vec<String>,
    pub effect: Effect,
    pub observation: String,
    /// In a task of the model's.
    pub after: Option<Screen>,
}

/// What the agent reports to the run's event log.
#[derive(Debug)]
pub enum Note {
    TaskStarted { goal: String, end_condition: String, by: Author, is_goal: bool },
    TaskRefused { goal: String, like: String },
    Observation(String),
    Critique(String),
    Problem(ProblemReport),
    TaskEnded(Reflection),
    ModelCall(Box<Exchange>),
    Notice(String),
}

impl Choice {
    pub fn new(action: Action, reason: &str) -> Self {
        Self { action, reason: reason.to_owned(), checkpoints: Checkpoints::default() }
    }
}

impl Reflection {
    pub fn new(outcome: Outcome, summary: &str) -> Self {
        Self { outcome, summary: summary.to_owned(), evidence: None, assertion: None, lessons: Vec::new() }
    }
}

impl Task {
    pub fn new(plan: &Plan, by: Author, first_screen: Screen) -> Self {
        Self {
            goal: plan.goal.clone(),
            end_condition: plan.end_condition.clone(),
            by,
            purpose: plan.purpose,
            max_actions: plan.max_actions,
            steps: Vec::new(),
            warning: None,
            loops: 0,
            first_screen,
            met_gap: false,
        }
    }
}
