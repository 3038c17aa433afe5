//! Writes a script as YAML, with one line for each step.

use std::time::Duration;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value, json};
use serde_saphyr::{DoubleQuoted, FlowMap};

use super::{LATEST_FORMAT, Script, ScriptStep};
use crate::text::{to_yaml, yaml_comments};

/// The values of these keys are the script's own words.
const KEYWORDS: [&str; 3] = ["role", "ignore", "direction"];

/// The app's text is always quoted, so that no reader takes it for a number or a boolean.
type Text = DoubleQuoted<String>;

#[derive(serde::Serialize)]
struct ScriptOutput<'a> {
    format: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Text>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    app: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    launcher: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    now: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    keep_data: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    includes_setup: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    finding: Option<Text>,
    steps: &'a [ScriptStep],
}

/// A map, or one of its values, with all of its texts quoted.
struct Quoted<'a>(&'a Value);

impl Serialize for Quoted<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = match self.0 {
            Value::String(text) => return DoubleQuoted(text.clone()).serialize(serializer),
            Value::Object(fields) => fields,
            other => return other.serialize(serializer),
        };
        let mut map = serializer.serialize_map(Some(fields.len()))?;
        for (name, value) in fields {
            if KEYWORDS.contains(&name.as_str()) {
                map.serialize_entry(name, value)?;
            } else {
                map.serialize_entry(name, &Quoted(value))?;
            }
        }
        map.end()
    }
}

impl Script {
    /// `comments` go at the top, a line each. Only people write `when`, `let` and blocks, so those are left out.
    pub fn to_yaml(&self, comments: &[String]) -> String {
        let output = ScriptOutput {
            format: LATEST_FORMAT,
            name: self.name.clone().map(DoubleQuoted),
            tags: self.tags.iter().cloned().map(DoubleQuoted).collect(),
            app: self.app.clone().map(DoubleQuoted),
            launcher: self.launcher.clone().map(DoubleQuoted),
            now: self.now.map(|now| DoubleQuoted(now.to_string())),
            seed: self.seed,
            keep_data: self.keep_data,
            includes_setup: self.includes_setup,
            finding: self.finding.clone().map(DoubleQuoted),
            steps: &self.steps,
        };
        yaml_comments(comments) + &to_yaml(&output)
    }
}

impl Serialize for ScriptStep {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let name = self.action.kind().name;
        let value = self.value();
        if value.is_null() && !self.is_optional && self.timeout.is_none() {
            return serializer.serialize_str(name);
        }
        let time = |time| humantime::format_duration(time).to_string();
        let arguments = self.action.arguments();
        let mut step = serializer.serialize_map(None)?;
        if let Some(millis) = arguments.millis {
            step.serialize_entry(name, &time(Duration::from_millis(millis)))?;
        } else if let Some(to) = arguments.to {
            step.serialize_entry(name, &FlowMap(to))?;
        } else if value.is_object() {
            step.serialize_entry(name, &FlowMap(Quoted(&value)))?;
        } else if let Some(direction) = arguments.direction {
            step.serialize_entry(name, &direction)?;
        } else {
            step.serialize_entry(name, &Quoted(&value))?;
        }
        if self.is_optional {
            step.serialize_entry("optional", &true)?;
        }
        if let Some(timeout) = self.timeout {
            step.serialize_entry("timeout", &time(timeout))?;
        }
        step.end()
    }
}

impl ScriptStep {
    /// What follows the action's name.
    fn value(&self) -> Value {
        let arguments = self.action.arguments();
        if arguments.target.is_none() && arguments.x.is_none() {
            let only = [json!(arguments.intent), json!(arguments.fields)].into_iter();
            let others = json!(arguments).as_object().cloned().unwrap_or_default().into_values();
            return only.chain(others).find(|value| !value.is_null()).unwrap_or_default();
        }
        let target = arguments.target.as_ref();
        let control = json!({
            "role": target.filter(|_| !self.any_role).map(|target| target.role),
            "name": target.map(|target| &target.name).filter(|name| !name.is_empty()),
            "nth": target.map(|target| target.nth).filter(|&nth| nth > 0),
            "resource_id": target.map(|target| &target.resource_id).filter(|id| !id.is_empty()),
            "ignore": self.ignore,
        });
        let rest = json!({
            "text": arguments.text,
            "direction": arguments.direction,
            "percent": arguments.percent,
            "x": arguments.x,
            "y": arguments.y,
        });
        let parts = [control, json!(self.filter), rest];
        let fields = parts.iter().filter_map(Value::as_object).flat_map(Map::clone);
        fields.filter(|(_, value)| !value.is_null()).collect()
    }
}
