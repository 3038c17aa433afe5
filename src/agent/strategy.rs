//! Which mind gets the next task.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::mind::{Mind, Note, Plan, Situation};
use super::model::ModelMind;
use super::random::RandomMind;
use super::rules::RulesMind;
use crate::apk::App;
use crate::events::Author;
use crate::model::{Client, ModelError};
use crate::persona::Persona;
use crate::screen::{ScreenId, State};

/// Actions without a new screen, after which the rules hand the model a task.
const STALL: u32 = 60;
/// Once the rules have run out, the model gets this many tasks to find a new screen in.
const LAST_TASKS: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Strategy {
    /// Rules alone, with no model
    Rules,
    /// The model plays every role at every step
    Model,
    /// Rules, with the model for forms and dead ends
    Hybrid,
    /// Chance alone, as a baseline
    Random,
}

pub struct Minds {
    /// The rules or chance.
    local: Box<dyn Mind>,
    model: Option<ModelMind>,
    strategy: Strategy,
    forms_offered: BTreeSet<ScreenId>,
    /// Doubles each time that the model is called in and nothing new follows.
    stall_limit: u32,
    screens_at_last_task: usize,
    last_tasks_left: u32,
}

impl Strategy {
    pub fn needs_model(self) -> bool {
        matches!(self, Self::Model | Self::Hybrid)
    }
}

impl Minds {
    /// `client` is given exactly when the strategy needs a model.
    pub fn new(strategy: Strategy, seed: u64, persona: &Persona, app: &App, client: Option<Client>) -> Self {
        let local: Box<dyn Mind> = match strategy {
            Strategy::Random => Box::new(RandomMind::new(seed, persona.clone())),
            _ => Box::new(RulesMind::new(seed, persona.clone())),
        };
        Self {
            local,
            model: client.map(|client| ModelMind::new(client, persona, app)),
            strategy,
            forms_offered: BTreeSet::new(),
            stall_limit: STALL,
            screens_at_last_task: 0,
            last_tasks_left: LAST_TASKS,
        }
    }

    pub(super) fn of(&mut self, author: Author) -> &mut dyn Mind {
        match (&mut self.model, author) {
            (Some(model), Author::Model) => model,
            _ => self.local.as_mut(),
        }
    }

    pub(super) fn has_rules(&self) -> bool {
        self.strategy != Strategy::Model
    }

    pub(super) fn plan(
        &mut self,
        situation: &Situation,
        notes: &mut Vec<Note>,
    ) -> Result<Option<(Author, Plan)>, ModelError> {
        if situation.map.screen_count() > self.screens_at_last_task {
            (self.stall_limit, self.last_tasks_left) = (STALL, LAST_TASKS);
        }
        self.screens_at_last_task = situation.map.screen_count();
        if (!self.has_rules() || self.calls_for_model(situation))
            && let Some(plan) = self.plan_by(Author::Model, situation, notes)?
        {
            return Ok(Some(plan));
        }
        if !self.has_rules() {
            return Err(ModelError::NoUsableReply);
        }
        match self.plan_by(Author::Rules, situation, notes)? {
            None if self.last_tasks_left > 0 => {
                self.last_tasks_left -= 1;
                self.plan_by(Author::Model, situation, notes)
            }
            plan => Ok(plan),
        }
    }

    /// A hybrid run goes on by rules. A model run must not change its method, so the error stands.
    pub(super) fn carry_on_without_model(
        &mut self,
        error: ModelError,
        notes: &mut Vec<Note>,
    ) -> Result<(), ModelError> {
        if !self.has_rules() || matches!(error, ModelError::Interrupted | ModelError::OutOfTime) {
            return Err(error);
        }
        self.model = None;
        notes.push(Note::Notice(format!("The run went on by rules alone, because {error}")));
        Ok(())
    }

    fn plan_by(
        &mut self,
        author: Author,
        situation: &Situation,
        notes: &mut Vec<Note>,
    ) -> Result<Option<(Author, Plan)>, ModelError> {
        if author == Author::Model && self.model.is_none() {
            return Ok(None);
        }
        Ok(self.of(author).plan(situation, notes)?.map(|plan| (author, plan)))
    }

    fn calls_for_model(&mut self, situation: &Situation) -> bool {
        if situation.map.actions_since_discovery >= self.stall_limit {
            self.stall_limit = situation.map.actions_since_discovery.saturating_mul(2);
            return true;
        }
        let screen = &situation.place.screen;
        let fields: Vec<_> = screen.widgets.iter().filter(|widget| widget.field.is_some()).collect();
        let is_form = fields.len() > 1 || fields.iter().any(|field| field.is(State::Password));
        is_form && self.forms_offered.insert(screen.id)
    }
}
