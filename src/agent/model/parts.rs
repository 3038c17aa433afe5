//! A user's goal in parts. Each is carried out and judged as a task of its own, and gives an assertion.

use std::collections::VecDeque;

use serde_json::{Value, json};

use super::schema::{object, sentence, sentence_schema};
use crate::agent::task::{Note, Outcome, Reflection, Task};
use crate::screen::Screen;

const MAX_PARTS: usize = 12;

pub struct Part {
    pub text: String,
    /// It changes nothing, so what was on the screen before it counts as evidence.
    pub only_checks: bool,
}

/// The goal that is under way.
pub struct OpenGoal {
    /// The first is the open one.
    parts: VecDeque<Part>,
    done: Vec<Reflection>,
    /// All that the app showed during the parts that are done.
    screens: Vec<Screen>,
}

pub fn schema() -> Value {
    let part = object(vec![("task", sentence_schema()), ("only_checks", json!({"type": "boolean"}))]);
    json!({"type": "array", "items": part, "maxItems": MAX_PARTS})
}

impl OpenGoal {
    /// From the Planner's reply. A goal of one part keeps the user's words.
    pub fn read(goal: &str, reply: &Value) -> Result<Self, String> {
        let read_part =
            |part: &Value| Ok(Part { text: sentence(part, "task")?, only_checks: part["only_checks"] == true });
        let listed = reply["parts"].as_array().into_iter().flatten();
        let mut parts = listed.map(read_part).collect::<Result<VecDeque<_>, String>>()?;
        if parts.len() > MAX_PARTS {
            return Err(format!("there may be at most {MAX_PARTS} parts"));
        }
        if parts.len() <= 1 {
            let only_checks = parts.pop_front().is_some_and(|part| part.only_checks);
            parts.push_back(Part { text: goal.to_owned(), only_checks });
        }
        Ok(Self { parts, done: Vec::new(), screens: Vec::new() })
    }

    pub fn open_part(&self) -> Option<&Part> {
        self.parts.front()
    }

    pub fn earlier_screens(&self) -> &[Screen] {
        &self.screens
    }

    /// Returns the whole goal's reflection, unless another part is to follow.
    pub fn end_part(&mut self, task: Task, reflection: Reflection, notes: &mut Vec<Note>) -> Option<Reflection> {
        if reflection.outcome != Outcome::Done {
            return Some(self.stopped_by(reflection));
        }
        let Part { text, only_checks } = self.parts.pop_front()?;
        notes.push(Note::PartDone { text, only_checks, assertion: reflection.assertion.clone() });
        self.screens.push(task.first_screen);
        self.screens.extend(task.steps.into_iter().filter_map(|step| step.after));
        self.done.push(reflection);
        self.parts.is_empty().then(|| self.finished())
    }

    /// The goal's reflection, given that of an open part that is not done.
    pub fn stopped_by(&self, mut reflection: Reflection) -> Reflection {
        let count = self.done.len() + self.parts.len();
        if let Some(part) = self.open_part().filter(|_| count > 1) {
            let number = self.done.len() + 1;
            reflection.summary = format!("Part {number} of {count}, \"{}\": {}", part.text, reflection.summary);
        }
        reflection.lessons.splice(..0, self.lessons());
        reflection
    }

    fn finished(&self) -> Reflection {
        let summaries = Vec::from_iter(self.done.iter().map(|part| part.summary.as_str()));
        let evidence: Option<Vec<_>> = self.done.iter().map(|part| part.evidence.as_deref()).collect();
        let assertions: Option<Vec<_>> = self.done.iter().map(|part| part.assertion.clone()).collect();
        Reflection {
            outcome: Outcome::Done,
            summary: summaries.join(" "),
            evidence: evidence.map(|lines| lines.join("; ")),
            // A test is made only if every part has an assertion.
            assertion: assertions.and_then(|mut all| all.pop()),
            lessons: self.lessons(),
        }
    }

    fn lessons(&self) -> Vec<String> {
        self.done.iter().flat_map(|part| part.lessons.clone()).collect()
    }
}
