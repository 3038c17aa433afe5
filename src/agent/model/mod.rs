//! The model's policy. Each of the four roles has a file.

mod actor;
mod data;
mod evidence;
mod moves;
mod observer;
mod parts;
mod planner;
mod reflector;
mod repair;
mod schema;
mod screen_prompt;
mod screenshots;
mod state;
mod widgets;

pub use data::{ProposedCheck, ProposedStep};
pub use repair::{Fix, StuckStep};
pub use state::{ModelPolicy, PromptContext};

use self::schema::{object, sentence, sentence_schema};
use super::task::{AgentContext, Move, Outcome, Plan, Reflection, Situation, Task};
use crate::action::Action;
use crate::model::ModelError;
use crate::screen::Diff;

pub(super) enum AfterTask {
    NextPart(Plan),
    End(Reflection),
}

impl ModelPolicy {
    /// None if the model gave no usable plan.
    pub(super) fn plan(
        &mut self,
        situation: &Situation,
        context: &mut AgentContext,
    ) -> Result<Option<Plan>, ModelError> {
        self.critique = None;
        self.judgement = None;
        self.open_goal = None;
        if self.method.actor_only {
            actor::open_chat(self, situation, context)
        } else {
            planner::plan(self, situation, context)
        }
    }

    /// The task that follows one that has been judged, if that was a part of a goal with more to do.
    pub(super) fn after_task(
        &mut self,
        situation: &Situation,
        (task, reflection): (Task, Reflection),
        context: &mut AgentContext,
    ) -> Result<AfterTask, ModelError> {
        let Some(mut goal) = self.open_goal.take() else { return Ok(AfterTask::End(reflection)) };
        if let Some(whole) = goal.end_part(task, reflection, &mut context.notes) {
            return Ok(AfterTask::End(whole));
        }
        self.critique = None;
        let Some(plan) = planner::plan_part(self, &goal, situation, context)? else {
            let unplanned = Reflection::new(Outcome::Abandoned, "The model gave no usable plan.");
            return Ok(AfterTask::End(goal.stopped_by(unplanned)));
        };
        self.open_goal = Some(goal);
        Ok(AfterTask::NextPart(plan))
    }

    /// What the action changed, in a sentence.
    pub(super) fn observe(
        &mut self,
        action: &Action,
        diff: &Diff,
        context: &mut AgentContext,
    ) -> Result<String, ModelError> {
        observer::observe(self, action, diff, context)
    }

    pub(super) fn act(
        &mut self,
        situation: &Situation,
        task: &Task,
        context: &mut AgentContext,
    ) -> Result<Move, ModelError> {
        if self.method.actor_only {
            actor::chat(self, situation, task.warning.as_deref(), context)
        } else {
            actor::act(self, situation, task, context)
        }
    }

    pub(super) fn reflect(
        &mut self,
        situation: &Situation,
        task: &Task,
        context: &mut AgentContext,
    ) -> Result<Reflection, ModelError> {
        reflector::reflect(self, situation, task, context)
    }
}
