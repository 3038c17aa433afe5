//! An action as the model writes it: the schema that asks for one, and the check that reads it.

use std::collections::VecDeque;

use serde_json::{Value, json};

use super::{object, sentence, sentence_schema};
use crate::action::{Action, ActionKind, Arguments, KINDS, ModelUse, Parameter};
use crate::agent::task::Choice;
use crate::screen::{Ability, Role, Screen, THOUSANDTHS, Widget};

const WAIT_MILLIS: u64 = 2000;
const END_TASK: &str = "end_task";
const SET_TEXT: &str = "set_text";
const MAX_FILLED: usize = 20;
const MAX_TYPED: usize = 500;

/// What the model may choose from.
pub struct Offer<'a> {
    pub screen: &'a Screen,
    pub may_end: bool,
    pub may_tap_points: bool,
    /// One reply may fill in a form, and say that it finishes the task.
    pub may_batch: bool,
}

/// The actions of one reply. With none, the task ends.
#[derive(Default)]
pub struct Moves {
    pub choices: VecDeque<Choice>,
    pub should_finish: bool,
}

impl Offer<'_> {
    /// The fields `reason` and `step`. Each kind of step lists only the refs that it suits.
    pub fn fields(&self) -> Vec<(&'static str, Value)> {
        let offered = KINDS.iter().filter(|kind| self.includes(kind));
        let offered = offered.filter_map(|kind| Some((kind.name, self.parameter_fields(kind)?)));
        // A schema is paid for in tokens, so kinds with the same fields share one alternative.
        let mut alternatives: Vec<(Vec<&str>, Vec<_>)> = Vec::new();
        for (name, fields) in offered.chain(self.may_end.then(|| (END_TASK, Vec::new()))) {
            match alternatives.iter_mut().find(|(_, known)| *known == fields) {
                Some((names, _)) => names.push(name),
                None => alternatives.push((vec![name], fields)),
            }
        }
        let steps: Vec<_> = alternatives
            .into_iter()
            .map(|(names, fields)| object([vec![("action", one_of(&names))], fields].concat()))
            .collect();
        let mut fields = vec![("reason", sentence_schema())];
        let typing = ActionKind::named(SET_TEXT).and_then(|kind| self.parameter_fields(kind));
        fields.extend(
            typing.filter(|_| self.may_batch).map(|typing| ("fill", json!({"type": "array", "items": object(typing)}))),
        );
        fields.push(("step", json!({"anyOf": steps})));
        if self.may_batch {
            fields.push(("finishes", json!({"type": "boolean"})));
        }
        fields
    }

    pub fn read(&self, reply: &Value) -> Result<Moves, String> {
        let reason = sentence(reply, "reason").unwrap_or_default();
        let mut choices = VecDeque::new();
        for field in reply["fill"].as_array().into_iter().flatten().take(MAX_FILLED).filter(|_| self.may_batch) {
            choices.push_back(Choice::new(self.action(SET_TEXT, field)?, &reason));
        }
        // Without a schema to hold them to it, models often leave out the nesting.
        let step = if reply["step"].is_object() { &reply["step"] } else { reply };
        let name = step["action"].as_str().unwrap_or_default();
        let ends_task = name == END_TASK && self.may_end;
        if !ends_task {
            choices.push_back(Choice::new(self.action(name, step)?, &reason));
        }
        Ok(Moves { choices, should_finish: self.may_batch && (ends_task || reply["finishes"] == true) })
    }

    fn action(&self, name: &str, step: &Value) -> Result<Action, String> {
        let kind = ActionKind::named(name).filter(|kind| self.includes(kind));
        let kind = kind.ok_or_else(|| format!("there is no action \"{name}\" here"))?;
        kind.build(&self.arguments(kind, step)?)
    }

    fn includes(&self, kind: &ActionKind) -> bool {
        match kind.model_use {
            ModelUse::Always | ModelUse::OnLists | ModelUse::OnDropdowns => true,
            ModelUse::WithoutWidgets => self.may_tap_points,
            ModelUse::Never => false,
        }
    }

    /// None if no widget on the screen can take this kind of action.
    fn parameter_fields(&self, kind: &ActionKind) -> Option<Vec<(&'static str, Value)>> {
        let suited = || self.screen.widgets.iter().filter(|widget| suits(kind, widget));
        // `scroll_to` needs a list, but has no target whose lack of refs would rule it out below.
        if kind.model_use == ModelUse::OnLists {
            suited().next()?;
        }
        let mut fields = Vec::new();
        for parameter in kind.parameters {
            match *parameter {
                Parameter::Target(ability) => {
                    let able = suited().filter(|widget| widget.can(ability));
                    let refs: Vec<_> = able.map(|widget| widget.reference.as_str()).collect();
                    if refs.is_empty() {
                        return None;
                    }
                    fields.push(("ref", one_of(&refs)));
                }
                Parameter::Text => fields.push(("text", json!({"type": "string", "maxLength": MAX_TYPED}))),
                Parameter::Direction => fields.push(("direction", one_of(&["up", "down", "left", "right"]))),
                Parameter::Point => {
                    let coordinate = json!({"type": "integer", "minimum": 0, "maximum": THOUSANDTHS});
                    fields.extend([("x", coordinate.clone()), ("y", coordinate)]);
                }
                Parameter::Percent => fields.push(("percent", json!({"type": "integer"}))),
                Parameter::Duration
                | Parameter::Intent
                | Parameter::Share
                | Parameter::Entry
                | Parameter::Fields(_)
                | Parameter::Expectation
                | Parameter::Configuration => {}
            }
        }
        Some(fields)
    }

    fn arguments(&self, kind: &ActionKind, step: &Value) -> Result<Arguments, String> {
        let missing = |field: &str| format!("{} needs \"{field}\"", kind.name);
        let coordinate = |axis: &str| match step[axis].as_u64() {
            Some(number) if number <= u64::from(THOUSANDTHS) => Ok(number as u16),
            _ => Err(format!("{} from 0 to {THOUSANDTHS}", missing(axis))),
        };
        let mut arguments = Arguments::default();
        for parameter in kind.parameters {
            match *parameter {
                Parameter::Target(ability) => arguments.target = Some(self.widget(step, ability)?.locator.clone()),
                Parameter::Text => {
                    let text = step["text"].as_str().ok_or_else(|| missing("text"))?;
                    arguments.text = Some(text.chars().take(MAX_TYPED).collect());
                }
                Parameter::Direction => {
                    let direction = serde_json::from_value(step["direction"].clone());
                    arguments.direction = Some(direction.map_err(|_| missing("direction"))?);
                }
                Parameter::Point => {
                    arguments.x = Some(coordinate("x")?);
                    arguments.y = Some(coordinate("y")?);
                }
                Parameter::Percent => {
                    let percent = step["percent"].as_u64().ok_or_else(|| missing("percent"))?;
                    arguments.percent = Some(percent.min(100) as u8);
                }
                Parameter::Duration => arguments.millis = Some(WAIT_MILLIS),
                Parameter::Intent
                | Parameter::Share
                | Parameter::Entry
                | Parameter::Fields(_)
                | Parameter::Expectation
                | Parameter::Configuration => {}
            }
        }
        Ok(arguments)
    }

    fn widget(&self, step: &Value, ability: Ability) -> Result<&Widget, String> {
        let reference = step["ref"].as_str().ok_or("this action needs a \"ref\"")?;
        let widget = self.screen.by_ref(reference).ok_or_else(|| format!("the screen has no {reference}"))?;
        widget.can(ability).then_some(widget).ok_or_else(|| format!("{reference} does not take that action"))
    }
}

fn suits(kind: &ActionKind, widget: &Widget) -> bool {
    match kind.model_use {
        ModelUse::OnLists => widget.in_list || widget.can(Ability::Scroll),
        ModelUse::OnDropdowns => widget.locator.role == Role::Dropdown,
        _ => true,
    }
}

fn one_of(names: &[&str]) -> Value {
    json!({"type": "string", "enum": names})
}
