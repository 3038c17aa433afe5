//! The model's mind. Each of the four roles has a file.

mod actor;
mod moves;
mod observer;
mod planner;
mod reflector;

use serde_json::{Map, Value, json};

use super::mind::{Mind, Move, Note, Plan, Reflection, Situation, Task};
use crate::action::Action;
use crate::apk::App;
use crate::map::Kind;
use crate::model::{Client, ModelError, Role};
use crate::persona::Persona;
use crate::screen::Diff;
use crate::text::{one_line, simple_name};

const MAX_SENTENCE: usize = 300;

pub struct ModelMind {
    client: Client,
    app: String,
    persona: String,
    activities: Vec<String>,
    /// How earlier tasks ended, oldest first.
    results: Vec<String>,
    lessons: Vec<String>,
    /// The Actor's latest critique of the open task.
    critique: Option<String>,
}

impl ModelMind {
    pub fn new(client: Client, persona: &Persona, app: &App) -> Self {
        Self {
            client,
            app: app.label.clone(),
            persona: persona.describe(),
            activities: app.counted(),
            results: Vec::new(),
            lessons: Vec::new(),
            critique: None,
        }
    }

    /// `fields` are the reply's JSON schema properties, in the order that the model should write them.
    fn ask<T>(
        &mut self,
        role: Role,
        mut facts: Value,
        fields: Vec<(&str, Value)>,
        check: impl Fn(&Value) -> Result<T, String>,
        notes: &mut Vec<Note>,
    ) -> Result<Option<T>, ModelError> {
        facts["app"] = self.app.as_str().into();
        facts["persona"] = self.persona.as_str().into();
        self.client.ask(role, &facts, &object(fields), check, |exchange| notes.push(Note::ModelCall(exchange)))
    }
}

impl Mind for ModelMind {
    fn plan(&mut self, situation: &Situation, notes: &mut Vec<Note>) -> Result<Option<Plan>, ModelError> {
        self.critique = None;
        planner::plan(self, situation, notes)
    }

    fn observe(
        &mut self,
        _: &Situation,
        action: &Action,
        diff: &Diff,
        notes: &mut Vec<Note>,
    ) -> Result<String, ModelError> {
        observer::observe(self, action, diff, notes)
    }

    fn act(&mut self, situation: &Situation, task: &Task, notes: &mut Vec<Note>) -> Result<Move, ModelError> {
        actor::act(self, situation, task, notes)
    }

    fn reflect(&mut self, situation: &Situation, task: &Task, notes: &mut Vec<Note>) -> Result<Reflection, ModelError> {
        reflector::reflect(self, situation, task, notes)
    }
}

/// A schema in the strict form: every field required, and no others.
fn object(fields: Vec<(&str, Value)>) -> Value {
    let properties: Map<_, _> = fields.into_iter().map(|(name, schema)| (name.to_owned(), schema)).collect();
    json!({"type": "object", "required": properties.keys().collect::<Vec<_>>(), "properties": properties, "additionalProperties": false})
}

fn sentence_schema() -> Value {
    json!({"type": "string", "maxLength": MAX_SENTENCE})
}

fn sentence(reply: &Value, field: &str) -> Result<String, String> {
    let text = reply[field].as_str().map(|text| one_line(text, MAX_SENTENCE)).filter(|text| !text.is_empty());
    text.ok_or_else(|| format!("\"{field}\" is missing or empty"))
}

/// The app's text, unable to close the fence that it stands in.
fn fenced(text: &str) -> String {
    text.replace("</", "< /")
}

fn screen_text(situation: &Situation) -> String {
    let screen = &situation.place.screen;
    let mut text =
        format!("Page: {}\n{}", simple_name(screen.activity.as_deref().unwrap_or("unknown")), screen.to_text());
    let mut scrolls: Vec<_> =
        situation.place.controls.iter().filter(|control| matches!(control.kind, Kind::Scroll(_))).collect();
    scrolls.dedup_by_key(|scroll| scroll.widget);
    for scroll in scrolls {
        if let Some(list) = scroll.widget {
            text += &format!("\n{} is {}", screen.widgets[list].reference, situation.map.list(scroll));
        }
    }
    format!("<screen>\n{}\n</screen>", fenced(&text))
}

/// What the Actor and the Reflector both see of a task.
fn task_facts(situation: &Situation, task: &Task) -> Value {
    let steps: Vec<_> =
        task.steps.iter().map(|step| fenced(&format!("{}: {}", step.action, step.observation))).collect();
    json!({"task": task.goal, "end_condition": task.end_condition, "steps": steps, "screen": screen_text(situation)})
}
