//! The Actor: the next action of a task, and now and then a critique of the steps so far.

use serde_json::Value;

use super::{ModelMind, moves, sentence, sentence_schema, task_facts};
use crate::agent::mind::{Move, Note, Situation, Task};
use crate::model::{ModelError, Role};

const CRITIQUE_EVERY: usize = 4;

pub fn act(
    mind: &mut ModelMind,
    situation: &Situation,
    task: &Task,
    notes: &mut Vec<Note>,
) -> Result<Move, ModelError> {
    let screen = &situation.place.screen;
    // Asked for in the same call as the action, which would otherwise send the screen twice.
    let wants_critique = task.steps.len().is_multiple_of(CRITIQUE_EVERY);
    let mut facts = task_facts(situation, task);
    facts["critique"] = mind.critique.clone().into();
    facts["warning"] = task.warning.clone().into();
    facts["wants_critique"] = wants_critique.into();
    let fields = wants_critique
        .then(|| ("critique", sentence_schema()))
        .into_iter()
        .chain(moves::fields(screen, true))
        .collect();
    let check =
        |reply: &Value| Ok((moves::read(reply, screen)?, sentence(reply, "critique").ok().filter(|_| wants_critique)));
    let (next, critique) = mind.ask(Role::Actor, facts, fields, check, notes)?.unwrap_or((Move::EndTask, None));
    if let Some(critique) = critique {
        notes.push(Note::Critique(critique.clone()));
        mind.critique = Some(critique);
    }
    Ok(next)
}
