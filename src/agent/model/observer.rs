//! The Observer: one sentence on what an action changed.

use serde_json::json;

use super::{ModelMind, fenced, object, sentence, sentence_schema};
use crate::action::Action;
use crate::agent::mind::Desk;
use crate::model::{ModelError, Question, Template};
use crate::screen::Diff;

pub fn observe(mind: &mut ModelMind, action: &Action, diff: &Diff, desk: &mut Desk) -> Result<String, ModelError> {
    if diff.is_empty() || mind.method.no_observer || mind.method.actor_only {
        return Ok(diff.to_string());
    }
    let question = Question {
        template: Template::Observer,
        facts: json!({"action": fenced(&action.to_string()), "changes": fenced(&diff.to_string())}),
        schema: object(vec![("observation", sentence_schema())]),
        pictures: Vec::new(),
    };
    Ok(mind.ask(question, |reply| sentence(reply, "observation"), desk)?.unwrap_or_else(|| diff.to_string()))
}
