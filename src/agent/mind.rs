//! What the loop asks of whoever is playing.

use crate::action::Action;
use crate::events::{Author, Outcome};
use crate::map::{Effect, Map, Place};
use crate::model::{Exchange, ModelError};
use crate::screen::Diff;

/// A task belongs to one mind from its plan to its reflection.
pub trait Mind {
    /// A new task, or None if this mind has nothing to do.
    fn plan(&mut self, situation: &Situation, notes: &mut Vec<Note>) -> Result<Option<Plan>, ModelError>;

    /// What the action changed, in a sentence.
    fn observe(&mut self, _: &Situation, _: &Action, diff: &Diff, _: &mut Vec<Note>) -> Result<String, ModelError> {
        Ok(diff.to_string())
    }

    fn act(&mut self, situation: &Situation, task: &Task, notes: &mut Vec<Note>) -> Result<Move, ModelError>;

    fn reflect(&mut self, situation: &Situation, task: &Task, notes: &mut Vec<Note>) -> Result<Reflection, ModelError>;
}

pub struct Situation<'a> {
    pub place: &'a Place,
    pub map: &'a Map,
}

pub struct Plan {
    pub goal: String,
    pub end_condition: String,
    pub first: Choice,
    pub max_actions: usize,
}

#[derive(Debug, Clone)]
pub struct Choice {
    pub action: Action,
    pub reason: String,
}

pub enum Move {
    Do(Choice),
    EndTask,
}

pub struct Reflection {
    pub outcome: Outcome,
    pub summary: String,
    pub lessons: Vec<String>,
}

/// The open task, with its working memory.
pub struct Task {
    pub goal: String,
    pub end_condition: String,
    pub by: Author,
    pub max_actions: usize,
    pub steps: Vec<TaskStep>,
    /// Set while the last actions form a loop.
    pub warning: Option<String>,
    pub loops: u32,
}

pub struct TaskStep {
    pub action: Action,
    /// The key of the control that it worked.
    pub control: Option<u64>,
    pub effect: Effect,
    pub observation: String,
}

/// What the agent has to say, for the run's log.
#[derive(Debug)]
pub enum Note {
    TaskStarted { goal: String, end_condition: String, by: Author },
    Observation(String),
    Critique(String),
    TaskEnded { outcome: Outcome, summary: String, lessons: Vec<String> },
    ModelCall(Exchange),
    Notice(String),
}

impl Choice {
    pub fn new(action: Action, reason: &str) -> Self {
        Self { action, reason: reason.to_owned() }
    }
}

impl Task {
    pub fn new(plan: &Plan, by: Author) -> Self {
        Self {
            goal: plan.goal.clone(),
            end_condition: plan.end_condition.clone(),
            by,
            max_actions: plan.max_actions,
            steps: Vec::new(),
            warning: None,
            loops: 0,
        }
    }
}
