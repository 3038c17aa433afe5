//! Decides what to do in the app. One queue chooses among tactics, each of which carries out a task.
//!
//! The agent acts through an `Environment`, and touches no device and no file itself.

mod acting;
mod aim;
mod config;
mod environment;
mod fields;
mod loading;
mod loops;
mod method;
mod model;
mod queue;
mod rules;
mod strategy;
mod tactics;
mod task;

#[cfg(test)]
mod tests;

pub use config::{AgentConfig, AppFacts, Check, Shard};
pub use environment::{Directions, Environment, Feedback, Halt};
pub use method::Method;
pub use model::{Fix, ModelPolicy, PromptContext, StuckStep};
pub use strategy::Strategy;
pub use task::{AgentContext, Author, Note, Outcome, Reflection};

use self::acting::Agent;
use self::environment::Stop;
use self::queue::Queue;
use crate::map::Map;
use crate::model::ModelError;
use crate::screen::Screen;

/// Explores from the app's first screen. It returns None if the environment has halted it.
pub fn explore(
    environment: &mut dyn Environment,
    config: &AgentConfig,
    model: Option<ModelPolicy>,
    (map, context): (&mut Map, &mut AgentContext),
    first_screen: Screen,
) -> Result<Option<NothingLeft>, ModelError> {
    context.has_goals = model.as_ref().is_some_and(ModelPolicy::has_goals);
    let mut agent = Agent::new(environment, config, map, context, first_screen);
    agent.model = model;
    let result = Queue::new(tactics::all(config)).run(&mut agent);
    agent.end_task(Reflection::new(Outcome::Abandoned, "The run ended."));
    match result {
        Ok(()) => Ok(Some(NothingLeft)),
        Err(Stop::Model(error)) => Err(error),
        Err(_) => Ok(None),
    }
}

/// No tactic has anything more to try.
pub struct NothingLeft;
