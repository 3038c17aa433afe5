//! What the roles share: the client, the method, and the user's goals.

use std::collections::VecDeque;

use serde_json::Value;

use super::moves::{Moves, Offer};
use super::parts::{OpenGoal, Part};
use super::reflector::Judgement;
use super::schema::escaped;
use super::screenshots::Screenshots;
use crate::agent::method::Method;
use crate::agent::task::{AgentContext, Choice, Note, Situation};
use crate::model::{Client, ClientEvent, ModelError, Question, Role};
use crate::text::one_line;

/// What every prompt may say of the app and its user. No secret is in it.
#[derive(Default)]
pub struct PromptContext {
    pub app: String,
    pub persona: String,
    pub activities: Vec<String>,
}

pub struct ModelPolicy {
    pub(super) client: Client,
    pub(super) method: Method,
    pub(super) prompt_context: PromptContext,
    /// The user's tasks that have not been started.
    pub(super) goals: VecDeque<String>,
    pub(super) open_goal: Option<OpenGoal>,
    /// The Actor's latest critique of the open task.
    pub(super) critique: Option<String>,
    pub(super) screenshots: Screenshots,
    /// Under `--strategy model`: every role works at every step, and there are no rules to fall back on.
    pub(super) plays_every_role: bool,
    /// Why the rules have given the model the next task, if they have.
    pub handover: Option<&'static str>,
    /// What is left of a reply that filled in a form.
    pub(super) queued: VecDeque<Choice>,
    /// The Actor has said that its last step should finish the task.
    pub(super) expects_end: bool,
    /// The Reflector's judgement of the open task, if it has been asked already.
    pub(super) judgement: Option<Judgement>,
    /// Why the Reflector found the task unfinished, until the Actor has been told.
    pub(super) rejection: Option<String>,
}

impl ModelPolicy {
    pub fn new(client: Client, method: Method, prompt_context: PromptContext, plays_every_role: bool) -> Self {
        let goals = method.goals.iter().cloned().collect();
        Self {
            client,
            method,
            prompt_context,
            goals,
            open_goal: None,
            critique: None,
            screenshots: Screenshots::default(),
            plays_every_role,
            handover: None,
            queued: VecDeque::new(),
            expects_end: false,
            judgement: None,
            rejection: None,
        }
    }

    pub fn has_goals(&self) -> bool {
        !self.goals.is_empty()
    }

    pub fn next_goal_is_test(&self) -> bool {
        self.goals.front().is_some_and(|goal| self.method.test_goals.contains(goal))
    }

    /// The part of a user's goal that is under way.
    pub fn open_part(&self) -> Option<&Part> {
        self.open_goal.as_ref()?.open_part()
    }

    pub fn has_vision(&self) -> bool {
        self.method.vision
    }

    pub fn tokens_spent(&self) -> u64 {
        self.client.tokens_spent()
    }

    /// For a call that `hybrid` may save. A run that is being repeated makes the calls that the saved one made.
    pub(super) fn should_call(&self, role: Role, is_needed: bool) -> bool {
        self.plays_every_role || self.client.saved().map_or(is_needed, |saved| saved.next_role() == Some(role))
    }

    /// Returns the reply's first action, and keeps the rest.
    pub(super) fn begin(&mut self, moves: Moves) -> Option<Choice> {
        self.queued = moves.choices;
        self.expects_end = moves.should_finish;
        self.queued.pop_front()
    }

    pub(super) fn offer<'a>(&mut self, situation: &Situation<'a>, may_end: bool) -> Offer<'a> {
        Offer {
            screen: &situation.place.screen,
            may_end,
            may_tap_points: self.may_tap_points(situation),
            may_batch: !self.plays_every_role,
        }
    }

    pub(super) fn ask<T>(
        &mut self,
        mut question: Question,
        check: impl Fn(&Value) -> Result<T, String>,
        context: &mut AgentContext,
    ) -> Result<Option<T>, ModelError> {
        question.facts["app"] = one_line(&escaped(&self.prompt_context.app), 100).into();
        question.facts["persona"] = self.prompt_context.persona.as_str().into();
        let answer = self.client.ask(question, check);
        for event in self.client.take_events() {
            match event {
                ClientEvent::Exchange(exchange) => context.notes.push(Note::ModelCall(exchange)),
                ClientEvent::Notice(text) => context.notes.push(Note::Notice(text)),
                ClientEvent::MethodChanged(text) => context.warnings.push(text),
            }
        }
        answer
    }
}
