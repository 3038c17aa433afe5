//! The Observer: one sentence on what an action changed.

use serde_json::json;

use super::{ModelMind, fenced, sentence, sentence_schema};
use crate::action::Action;
use crate::agent::mind::Note;
use crate::model::{ModelError, Role};
use crate::screen::Diff;

pub fn observe(
    mind: &mut ModelMind,
    action: &Action,
    diff: &Diff,
    notes: &mut Vec<Note>,
) -> Result<String, ModelError> {
    if diff.is_empty() {
        return Ok(diff.to_string());
    }
    let facts = json!({"action": action.to_string(), "changes": fenced(&diff.to_string())});
    let fields = vec![("observation", sentence_schema())];
    let observation = mind.ask(Role::Observer, facts, fields, |reply| sentence(reply, "observation"), notes)?;
    Ok(observation.unwrap_or_else(|| diff.to_string()))
}
