//! A task of the model's, and what the agent reports of any task.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::strategy::Strategy;
use crate::action::Action;
use crate::map::{Effect, Map, Place};
use crate::memory::Memory;
use crate::model::{Exchange, ModelError};
use crate::oracle::Problem;
use crate::screen::{Picture, Screen};

pub struct Situation<'a> {
    pub place: &'a Place,
    pub map: &'a Map,
    pub take_screenshot: TakeScreenshot<'a>,
}

/// Takes a screenshot of the current screen, with its secrets blacked out.
pub type TakeScreenshot<'a> = &'a dyn Fn(&Screen) -> Option<Picture>;

/// What an agent writes to.
pub struct AgentContext {
    pub memory: Memory,
    pub notes: Vec<Note>,
    /// Each says in a sentence how this step differed from the configured method.
    pub warnings: Vec<String>,
    /// The last few actions with what came of them, oldest first.
    pub recent: VecDeque<String>,
    /// One of the user's goals is under way or yet to come.
    pub has_goals: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    UsersGoal,
    /// The model chose the task itself.
    Own,
    /// It only drives the loop, and is not reported as a task.
    None,
}

pub struct Plan {
    pub goal: String,
    pub end_condition: String,
    pub purpose: Purpose,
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
    pub purpose: Purpose,
    pub max_actions: usize,
    pub steps: Vec<ActionResult>,
    /// Set while the last actions form a loop.
    pub warning: Option<String>,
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
    TaskStarted {
        goal: String,
        end_condition: String,
        by: Author,
        is_goal: bool,
    },
    TaskRefused {
        goal: String,
        like: String,
    },
    Observation(String),
    Critique(String),
    Problem(ProblemReport),
    PartDone {
        text: String,
        only_checks: bool,
        assertion: Option<Action>,
    },
    TaskEnded(Reflection),
    CheckStarted(String),
    CheckFinished(String),
    CheckFailed(Box<Problem>),
    /// A list in this activity has shown the entries that were made to test it.
    ListTested(Option<String>),
    WrongData(Box<Problem>),
    ModelCall(Box<Exchange>),
    Notice(String),
}

impl AgentContext {
    pub fn new(memory: Memory) -> Self {
        Self { memory, notes: Vec::new(), warnings: Vec::new(), recent: VecDeque::new(), has_goals: false }
    }

    /// They are errors under `--strategy model`, where an experiment must not continue with a degraded method.
    pub(super) fn check_warnings(&mut self, strategy: Strategy) -> Result<(), ModelError> {
        let mut warnings = std::mem::take(&mut self.warnings);
        warnings.extend(self.memory.take_warnings());
        for text in warnings {
            if strategy == Strategy::Model {
                return Err(ModelError::MethodChanged(text));
            }
            self.notes.push(Note::Notice(text));
        }
        Ok(())
    }
}

impl Choice {
    pub fn new(action: Action, reason: &str) -> Self {
        Self { action, reason: reason.to_owned() }
    }
}

impl Reflection {
    pub fn new(outcome: Outcome, summary: &str) -> Self {
        Self { outcome, summary: summary.to_owned(), evidence: None, assertion: None, lessons: Vec::new() }
    }
}

impl Task {
    pub fn new(plan: &Plan, first_screen: Screen) -> Self {
        Self {
            goal: plan.goal.clone(),
            end_condition: plan.end_condition.clone(),
            purpose: plan.purpose,
            max_actions: plan.max_actions,
            steps: Vec::new(),
            warning: None,
            first_screen,
            met_gap: false,
        }
    }
}
