//! Parses a script's YAML.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, Deserializer, EnumAccess, VariantAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::ignore::Ignore;
use super::short_form::{Form, Written};
use super::values::Source;
use super::{LATEST_FORMAT, LONGEST_WAIT, Script, ScriptStep};
use crate::action::{Action, ActionKind, Arguments, EntryTarget, Expectation, KINDS, Parameter};
use crate::apk::{Intent, Share};
use crate::configuration::Configuration;
use crate::migrate;
use crate::screen::{Direction, Locator, Role, THOUSANDTHS};
use crate::start_time::StartTime;
use crate::text::{one_line, yaml_fault};

#[derive(Deserialize)]
struct Version {
    format: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScriptFile {
    #[serde(rename = "format")]
    _format: Option<u32>,
    app: Option<String>,
    launcher: Option<String>,
    now: Option<StartTime>,
    seed: Option<u64>,
    #[serde(default)]
    keep_data: bool,
    finding: Option<String>,
    when: Option<Written<Expectation>>,
    #[serde(default, rename = "let")]
    values: BTreeMap<String, Written<Expectation>>,
    steps: Vec<WrittenStep>,
}

/// A step as the file has it, before it is checked.
struct WrittenStep {
    kind: &'static ActionKind,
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
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a control, such as {role: button, name: Save}")]
struct ControlFields {
    role: Option<Role>,
    name: Option<String>,
    nth: Option<usize>,
    resource_id: Option<String>,
    ignore: Option<Ignore>,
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

impl Script {
    pub fn parse(yaml: &str) -> Result<Self, String> {
        if !yaml.split(['\n', '\r']).any(|line| line.trim_start().starts_with(|c| c != '#')) {
            return Err("it has no steps".to_owned());
        }
        let version: Version = serde_saphyr::from_str(yaml).map_err(yaml_fault)?;
        if let Some(format) = version.format.filter(|format| !(1..=LATEST_FORMAT).contains(format)) {
            return Err(format!("it has format {format}, and this droidagent reads formats up to {LATEST_FORMAT}"));
        }
        let file: ScriptFile = serde_saphyr::from_str(yaml).map_err(yaml_fault)?;
        let has_assertion = file.steps.iter().any(|step| step.kind.is_assertion());
        let implied_ignore = |control: &ControlFields| {
            let ignore = migrate::script::ignore_of(&json!(control), version.format, has_assertion)?;
            serde_json::from_value(ignore.into()).ok()
        };
        let mut steps = Vec::new();
        for (step, number) in file.steps.into_iter().zip(1..) {
            steps.push(step.check(yaml, implied_ignore).map_err(|why| format!("step {number} {why}"))?);
        }
        if steps.iter().filter(|step| step.action == Action::Update).count() > 1 {
            return Err("it has `update` twice, and there is only one base build".to_owned());
        }
        let when =
            file.when.map(|when| expectation(when.form(yaml))).transpose().map_err(|why| format!("`when` {why}"))?;
        let mut values = BTreeMap::new();
        for (name, written) in file.values {
            let source = source(written.form(yaml)).map_err(|why| format!("`let: {}` {why}", one_line(&name, 40)))?;
            values.insert(name, source);
        }
        let script = Self {
            app: file.app,
            launcher: file.launcher,
            now: file.now,
            seed: file.seed,
            keep_data: file.keep_data,
            finding: file.finding,
            when,
            values,
            steps,
        };
        for (step, number) in script.steps.iter().zip(1..) {
            if let Some(that) = step.action.arguments().that {
                let matches = that.matches.as_ref().map(|pattern| script.without_values(pattern));
                Expectation { matches, ..that }.validate().map_err(|why| format!("step {number} {why}"))?;
            }
        }
        Ok(script)
    }
}

fn expectation(form: Form<Expectation>) -> Result<Expectation, String> {
    let expectation = unchecked_expectation(form)?;
    expectation.validate().map(|()| expectation)
}

fn unchecked_expectation(form: Form<Expectation>) -> Result<Expectation, String> {
    form.or_bare(|name| Expectation::named(&name))
}

fn source(form: Form<Expectation>) -> Result<Source, String> {
    const SOURCES: &str = "needs word, text, number, a list of choices, or what to read, such as {resource_id: title}";
    match form {
        Form::Bare(name) => Source::generator(&name).ok_or_else(|| SOURCES.to_owned()),
        Form::List(choices) if choices.is_empty() => Err(SOURCES.to_owned()),
        Form::List(choices) => Ok(Source::OneOf(choices)),
        shown @ Form::Full(_) => Ok(Source::Shown(Box::new(expectation(shown)?))),
    }
}

impl WrittenStep {
    fn check(
        self,
        yaml: &str,
        implied_ignore: impl Fn(&ControlFields) -> Option<Ignore>,
    ) -> Result<ScriptStep, String> {
        let (mut any_role, mut ignore) = (false, None);
        let arguments = match self.value {
            StepValue::None => Arguments::default(),
            StepValue::Configuration(to) => Arguments { to: Some(to.unwrap_or_default()), ..Arguments::default() },
            StepValue::Text(text) => Arguments { text: Some(text), ..Arguments::default() },
            StepValue::Direction(direction) => Arguments { direction: Some(direction), ..Arguments::default() },
            StepValue::Expectation(written) => {
                Arguments { that: Some(unchecked_expectation(written.form(yaml))?), ..Arguments::default() }
            }
            StepValue::Control(written) => {
                let fields = written
                    .form(yaml)
                    .or_bare(|name| ControlFields { name: Some(name), ..ControlFields::default() })?;
                any_role = fields.role.is_none();
                ignore = fields.ignore.or_else(|| implied_ignore(&fields));
                fields.check(self.kind)?
            }
            StepValue::Point(PointFields { x, y }) if x.max(y) <= THOUSANDTHS => {
                Arguments { x: Some(x), y: Some(y), ..Arguments::default() }
            }
            StepValue::Point(_) => return Err("needs x and y from 0 to 1000".to_owned()),
            StepValue::Duration(text) => {
                let time = humantime::parse_duration(&text).ok().filter(|time| *time <= LONGEST_WAIT);
                let time = time.ok_or("needs a time such as 2s or 500ms, up to 8 days")?;
                Arguments { millis: Some(time.as_millis() as u64), ..Arguments::default() }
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
        Ok(ScriptStep { action: self.kind.build(&arguments)?, any_role, ignore })
    }
}

impl ControlFields {
    fn check(self, kind: &ActionKind) -> Result<Arguments, String> {
        if kind.parameters.len() == 1 && (self.text.is_some() || self.direction.is_some()) {
            return Err(format!(
                "is a {}, which takes no text or direction: what a control says is its name",
                kind.name
            ));
        }
        if self.role.is_none() && self.name.is_none() && self.resource_id.is_none() {
            return Err("names no control: it needs a name, a resource_id or a role".to_owned());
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

/// A step is written as serde writes an enum, with the table's names for variants.
impl<'de> Deserialize<'de> for WrittenStep {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum("step", &[], StepVisitor)
    }
}

struct StepVisitor;

impl<'de> Visitor<'de> for StepVisitor {
    type Value = WrittenStep;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a step, such as `back` or `touch: {name: Save}`")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, step: A) -> Result<WrittenStep, A::Error> {
        let (name, rest): (String, _) = step.variant()?;
        let Some(kind) = ActionKind::named(&name) else {
            let names: Vec<_> = KINDS.iter().map(|kind| kind.name).collect();
            let unknown = format!("there is no action `{}`; write one of {}", one_line(&name, 40), names.join(", "));
            return Err(de::Error::custom(unknown));
        };
        let value = match kind.parameters.first() {
            None => rest.unit_variant().map(|()| StepValue::None)?,
            Some(Parameter::Point) => StepValue::Point(rest.newtype_variant()?),
            Some(Parameter::Duration) => StepValue::Duration(rest.newtype_variant()?),
            Some(Parameter::Intent) => StepValue::Intent(rest.newtype_variant()?),
            Some(Parameter::Share) => StepValue::Share(rest.newtype_variant()?),
            Some(Parameter::Entry) => StepValue::Entry(rest.newtype_variant()?),
            Some(Parameter::Configuration) => StepValue::Configuration(rest.newtype_variant()?),
            Some(Parameter::Text) => StepValue::Text(rest.newtype_variant()?),
            Some(Parameter::Expectation) => StepValue::Expectation(rest.newtype_variant()?),
            Some(Parameter::Direction) => StepValue::Direction(rest.newtype_variant()?),
            Some(Parameter::Target(_) | Parameter::Percent) => StepValue::Control(rest.newtype_variant()?),
        };
        Ok(WrittenStep { kind, value })
    }
}
