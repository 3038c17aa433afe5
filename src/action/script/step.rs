//! One step as a script's file has it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ignore::Ignore;
use super::short_form::{Form, Written};
use super::{LONGEST_WAIT, ScriptStep};
use crate::action::relation::anchor;
use crate::action::{ActionKind, Arguments, EntryTarget, Expectation, KINDS, Parameter};
use crate::apk::{Intent, Share};
use crate::configuration::Configuration;
use crate::screen::{Direction, Locator, Role, THOUSANDTHS};
use crate::text::one_line;

/// The keys that any step may have beside its action.
pub const OPTIONS: [&str; 7] = ["optional", "timeout", "if", "unless", "repeat", "while", "until"];

pub struct WrittenStep {
    pub body: Body,
    pub options: StepOptions,
}

pub enum Body {
    Action(Box<WrittenAction>),
    Run(Written<Run>),
    Steps(Vec<WrittenStep>),
}

#[derive(Default)]
pub struct StepOptions {
    pub is_optional: bool,
    pub timeout: Option<String>,
    pub repeat: Option<u32>,
    /// Each with its key.
    pub conditions: Vec<(String, Written<Expectation>)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a file name, or a map such as {file: add-note.yaml, with: {title: Tea}}")]
pub struct Run {
    pub file: PathBuf,
    #[serde(default)]
    pub with: BTreeMap<String, String>,
}

pub struct WrittenAction {
    pub kind: &'static ActionKind,
    value: StepValue,
}

/// What follows the action's name. The kind's first parameter says which to expect.
enum StepValue {
    None,
    Control(Written<ControlFields>),
    Text(String),
    Direction(Direction),
    Expectation(Written<Expectation>),
    Point(PointFields),
    Duration(String),
    Intent(Intent),
    Share(Written<Share>),
    Entry(Written<EntryTarget>),
    Configuration(Option<Configuration>),
    Fields(Value),
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a control, such as {role: button, name: Save}")]
pub struct ControlFields {
    role: Option<Role>,
    name: Option<String>,
    nth: Option<usize>,
    resource_id: Option<String>,
    ignore: Option<Ignore>,
    matches: Option<String>,
    #[serde(rename = "in", default, deserialize_with = "anchor")]
    within: Option<Box<Expectation>>,
    #[serde(default, deserialize_with = "anchor")]
    below: Option<Box<Expectation>>,
    #[serde(default, deserialize_with = "anchor")]
    above: Option<Box<Expectation>>,
    #[serde(default, deserialize_with = "anchor")]
    left_of: Option<Box<Expectation>>,
    #[serde(default, deserialize_with = "anchor")]
    right_of: Option<Box<Expectation>>,
    text: Option<String>,
    direction: Option<Direction>,
    percent: Option<u8>,
    x: Option<u16>,
    y: Option<u16>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a point, such as {x: 500, y: 250}")]
struct PointFields {
    x: u16,
    y: u16,
}

impl WrittenAction {
    pub fn into_step(
        self,
        yaml: &str,
        implied_ignore: impl Fn(&ControlFields) -> Option<Ignore>,
    ) -> Result<ScriptStep, String> {
        let (mut any_role, mut ignore, mut filter) = (false, None, None);
        let arguments = match self.value {
            StepValue::None => Arguments::default(),
            StepValue::Configuration(to) => Arguments { to: Some(to.unwrap_or_default()), ..Arguments::default() },
            StepValue::Fields(fields) => Arguments { fields: Some(fields), ..Arguments::default() },
            StepValue::Text(text) => Arguments { text: Some(text), ..Arguments::default() },
            StepValue::Direction(direction) => Arguments { direction: Some(direction), ..Arguments::default() },
            StepValue::Expectation(written) => {
                Arguments { that: Some(expectation(written.form(yaml))?), ..Arguments::default() }
            }
            StepValue::Control(written) => {
                let fields = written
                    .form(yaml)
                    .or_bare(|name| ControlFields { name: Some(name), ..ControlFields::default() })?;
                any_role = fields.role.is_none();
                filter = fields.filter();
                ignore = fields.ignore.or_else(|| implied_ignore(&fields).filter(|_| filter.is_none()));
                fields.check(self.kind)?
            }
            StepValue::Point(PointFields { x, y }) if x.max(y) <= THOUSANDTHS => {
                Arguments { x: Some(x), y: Some(y), ..Arguments::default() }
            }
            StepValue::Point(_) => return Err("needs x and y from 0 to 1000".to_owned()),
            StepValue::Duration(text) => {
                Arguments { millis: Some(duration(&text)?.as_millis() as u64), ..Arguments::default() }
            }
            StepValue::Intent(intent) => Arguments { intent: Some(intent), ..Arguments::default() },
            StepValue::Share(written) => {
                let what = written.form(yaml).or_bare(|text| Share { text: Some(text), ..Share::default() })?;
                Arguments { what: Some(what), ..Arguments::default() }
            }
            StepValue::Entry(written) => {
                let entry = written.form(yaml).or_bare(|name| EntryTarget::named(&name))?;
                Arguments { entry: Some(entry), ..Arguments::default() }
            }
        };
        Ok(ScriptStep { any_role, ignore, filter, ..ScriptStep::in_any_role(self.kind.build(&arguments)?) })
    }
}

impl ControlFields {
    fn filter(&self) -> Option<Box<Expectation>> {
        let filter = Expectation {
            matches: self.matches.clone(),
            within: self.within.clone(),
            below: self.below.clone(),
            above: self.above.clone(),
            left_of: self.left_of.clone(),
            right_of: self.right_of.clone(),
            ..Expectation::default()
        };
        (filter != Expectation::default()).then(|| Box::new(filter))
    }

    fn check(self, kind: &ActionKind) -> Result<Arguments, String> {
        if kind.parameters.len() == 1 && (self.text.is_some() || self.direction.is_some()) {
            return Err(format!(
                "is a {}, which takes no text or direction: what a control says is its name",
                kind.name
            ));
        }
        if self.role.is_none() && self.name.is_none() && self.resource_id.is_none() && self.matches.is_none() {
            return Err("names no control: it needs a name, matches, a resource_id or a role".to_owned());
        }
        if kind.parameters.contains(&Parameter::Text) && self.text.is_none() {
            return Err("needs a text".to_owned());
        }
        if kind.parameters.contains(&Parameter::Direction) && self.direction.is_none() {
            return Err("needs a direction".to_owned());
        }
        if kind.parameters.contains(&Parameter::Percent) && self.percent.is_none_or(|percent| percent > 100) {
            return Err("needs a percent from 0 to 100".to_owned());
        }
        if kind.parameters.contains(&Parameter::Point)
            && [self.x, self.y].iter().any(|at| at.is_none_or(|at| at > THOUSANDTHS))
        {
            return Err("needs x and y from 0 to 1000".to_owned());
        }
        let target = Locator {
            role: self.role.unwrap_or(Role::Button),
            name: self.name.unwrap_or_default(),
            nth: self.nth.unwrap_or(0),
            resource_id: self.resource_id.unwrap_or_default(),
        };
        Ok(Arguments {
            target: Some(target),
            text: self.text,
            direction: self.direction,
            percent: self.percent,
            x: self.x,
            y: self.y,
            ..Arguments::default()
        })
    }
}

pub fn expectation(form: Form<Expectation>) -> Result<Expectation, String> {
    form.or_bare(|name| Expectation::named(&name))
}

pub fn duration(text: &str) -> Result<Duration, String> {
    let time = humantime::parse_duration(text).ok().filter(|time| *time <= LONGEST_WAIT);
    time.ok_or_else(|| "needs a time such as 2s or 500ms, up to 8 days".to_owned())
}

impl<'de> Deserialize<'de> for WrittenStep {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(StepVisitor)
    }
}

struct StepVisitor;

impl<'de> Visitor<'de> for StepVisitor {
    type Value = WrittenStep;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a step, such as `back` or `touch: {name: Save}`")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<WrittenStep, E> {
        let kind = kind_named(name)?;
        let value = match kind.parameters {
            [] => StepValue::None,
            [Parameter::Configuration] => StepValue::Configuration(None),
            _ => return Err(E::custom(format!("`{name}` needs a colon and a value"))),
        };
        Ok(WrittenStep { body: Body::Action(Box::new(WrittenAction { kind, value })), options: StepOptions::default() })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<WrittenStep, A::Error> {
        let (mut body, mut options) = (None, StepOptions::default());
        while let Some(key) = fields.next_key::<String>()? {
            match key.as_str() {
                "optional" => options.is_optional = fields.next_value()?,
                "timeout" => options.timeout = Some(fields.next_value()?),
                "repeat" => options.repeat = Some(fields.next_value()?),
                "if" | "unless" | "while" | "until" => options.conditions.push((key, fields.next_value()?)),
                _ if body.is_some() => {
                    let (key, known) = (one_line(&key, 40), OPTIONS.join(", "));
                    return Err(de::Error::custom(format!(
                        "a step has one action, and beside it {known}, but not `{key}`"
                    )));
                }
                "run" => body = Some(Body::Run(fields.next_value()?)),
                "steps" => body = Some(Body::Steps(fields.next_value()?)),
                name => body = Some(Body::Action(Box::new(read_action(kind_named(name)?, &mut fields)?))),
            }
        }
        Ok(WrittenStep {
            body: body.ok_or_else(|| de::Error::custom("a step needs an action, `run` or `steps`"))?,
            options,
        })
    }
}

fn kind_named<E: de::Error>(name: &str) -> Result<&'static ActionKind, E> {
    ActionKind::named(name).ok_or_else(|| {
        let names: Vec<_> = KINDS.iter().map(|kind| kind.name).collect();
        E::custom(format!("there is no action `{}`; write one of {}", one_line(name, 40), names.join(", ")))
    })
}

fn read_action<'de, A: MapAccess<'de>>(kind: &'static ActionKind, fields: &mut A) -> Result<WrittenAction, A::Error> {
    let value = match kind.parameters.first() {
        None => fields.next_value().map(|()| StepValue::None)?,
        Some(Parameter::Fields(_)) => StepValue::Fields(fields.next_value()?),
        Some(Parameter::Point) => StepValue::Point(fields.next_value()?),
        Some(Parameter::Duration) => StepValue::Duration(fields.next_value()?),
        Some(Parameter::Intent) => StepValue::Intent(fields.next_value()?),
        Some(Parameter::Share) => StepValue::Share(fields.next_value()?),
        Some(Parameter::Entry) => StepValue::Entry(fields.next_value()?),
        Some(Parameter::Configuration) => StepValue::Configuration(fields.next_value()?),
        Some(Parameter::Text) => StepValue::Text(fields.next_value()?),
        Some(Parameter::Expectation) => StepValue::Expectation(fields.next_value()?),
        Some(Parameter::Direction) => StepValue::Direction(fields.next_value()?),
        Some(Parameter::Target(_) | Parameter::Percent) => StepValue::Control(fields.next_value()?),
    };
    Ok(WrittenAction { kind, value })
}
