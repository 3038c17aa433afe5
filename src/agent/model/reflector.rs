//! The Reflector: whether the task was done, a summary, and lessons for later tasks.

use serde_json::{Value, json};

use super::{MAX_SENTENCE, ModelMind, sentence, sentence_schema, task_facts};
use crate::agent::mind::{Note, Reflection, Situation, Task};
use crate::events::Outcome;
use crate::model::{ModelError, Role};
use crate::text::one_line;

const MAX_LESSONS: usize = 2;

pub fn reflect(
    mind: &mut ModelMind,
    situation: &Situation,
    task: &Task,
    notes: &mut Vec<Note>,
) -> Result<Reflection, ModelError> {
    let fields = vec![
        ("summary", sentence_schema()),
        ("done", json!({"type": "boolean"})),
        ("lessons", json!({"type": "array", "items": sentence_schema(), "maxItems": MAX_LESSONS})),
    ];
    let reflection =
        mind.ask(Role::Reflector, task_facts(situation, task), fields, read, notes)?.unwrap_or_else(|| Reflection {
            outcome: Outcome::Abandoned,
            summary: "The model gave no usable verdict.".to_owned(),
            lessons: Vec::new(),
        });
    let verdict = if reflection.outcome == Outcome::Done { "done" } else { "not done" };
    mind.results.push(format!("{} ({verdict})", task.goal));
    mind.lessons.extend(reflection.lessons.iter().cloned());
    Ok(reflection)
}

fn read(reply: &Value) -> Result<Reflection, String> {
    let done = reply["done"].as_bool().ok_or("\"done\" must be true or false")?;
    let lessons = reply["lessons"].as_array().into_iter().flatten().filter_map(Value::as_str);
    Ok(Reflection {
        outcome: if done { Outcome::Done } else { Outcome::Failed },
        summary: sentence(reply, "summary")?,
        lessons: lessons
            .map(|lesson| one_line(lesson, MAX_SENTENCE))
            .filter(|lesson| !lesson.is_empty())
            .take(MAX_LESSONS)
            .collect(),
    })
}
