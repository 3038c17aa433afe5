//! The arguments of the `act` tool, which stand for one step of a script.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::action::{ActionKind, Parameter};
use crate::apk::VIEW;
use crate::text::one_line;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ActArguments {
    action: String,
    target: Option<Target>,
    text: Option<String>,
    direction: Option<String>,
    percent: Option<u8>,
    x: Option<u16>,
    y: Option<u16>,
    millis: Option<u64>,
    activity: Option<String>,
    uri: Option<String>,
    control: Option<String>,
    killed: Option<bool>,
    configuration: Option<Map<String, Value>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a target is a ref, a name, or an object such as {\"role\": \"checkbox\"}")]
enum Target {
    RefOrName(String),
    Keys(Map<String, Value>),
}

impl ActArguments {
    /// The step as a script writes it, with only the arguments that its action takes.
    pub fn to_step(&self) -> Result<Value, String> {
        let kind = ActionKind::named(&self.action).ok_or_else(|| {
            format!("there is no action {}; the description of `action` lists them", one_line(&self.action, 40))
        })?;
        let lacks = |argument: &str| format!("{} needs {argument}", kind.name);
        let value: Value = match (kind.parameters, &self.target) {
            ([], _) => return Ok(kind.name.into()),
            ([Parameter::Text], _) => self.text.clone().ok_or_else(|| lacks("a text"))?.into(),
            ([Parameter::Direction], _) => self.direction.clone().ok_or_else(|| lacks("a direction"))?.into(),
            ([Parameter::Duration], _) => format!("{}ms", self.millis.ok_or_else(|| lacks("millis"))?).into(),
            ([Parameter::Configuration], _) => self.configuration.clone().unwrap_or_default().into(),
            ([Parameter::Target(_), ..] | [Parameter::Entry], None) => return Err(lacks("a target")),
            (parameters, _) => self.keys_for(parameters).into(),
        };
        Ok(json!({kind.name: value}))
    }

    fn keys_for(&self, parameters: &[Parameter]) -> Map<String, Value> {
        let mut keys = Map::new();
        for parameter in parameters {
            let name = match &self.target {
                Some(Target::RefOrName(name)) => Some(name),
                _ => None,
            };
            let reference = name.filter(|name| super::refs::is_ref(name));
            let own = match parameter {
                Parameter::Target(_) | Parameter::Expectation if reference.is_some() => json!({"ref": reference}),
                Parameter::Target(_) => json!({"name": name}),
                Parameter::Text | Parameter::Share => json!({"text": self.text}),
                Parameter::Direction => json!({"direction": self.direction}),
                Parameter::Point => json!({"x": self.x, "y": self.y}),
                Parameter::Percent => json!({"percent": self.percent}),
                Parameter::Intent => {
                    json!({"activity": self.activity, "uri": self.uri, "action": self.uri.as_ref().map(|_| VIEW)})
                }
                Parameter::Entry => {
                    json!({"name": name, "control": self.control, "reply": self.text, "killed": self.killed})
                }
                Parameter::Fields(_) => json!({}),
                _ => json!({"name": self.text.as_ref().or(name)}),
            };
            keys.extend(own.as_object().cloned().into_iter().flatten().filter(|(_, value)| !value.is_null()));
        }
        if let Some(Target::Keys(given)) = &self.target {
            keys.extend(given.clone());
        }
        keys
    }
}

/// Those that an agent is told to give for this parameter.
pub fn argument_names(parameter: &Parameter) -> &'static str {
    match parameter {
        Parameter::Target(_) => "target",
        Parameter::Text | Parameter::Share => "text",
        Parameter::Entry => "target, control, killed",
        Parameter::Direction => "direction",
        Parameter::Point => "x, y",
        Parameter::Percent => "percent",
        Parameter::Duration => "millis",
        Parameter::Intent => "activity, uri",
        Parameter::Configuration => "configuration",
        Parameter::Fields(_) => "target as an object",
        Parameter::Expectation => "text or target",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::action::{KINDS, Script};

    #[test]
    fn the_arguments_that_are_named_for_an_action_make_a_step_of_it() {
        let examples = json!({
            "target": "Save", "text": "Tea", "control": "Later", "killed": true, "direction": "up", "x": 1, "y": 1000,
            "percent": 80, "millis": 1500, "activity": ".Main", "uri": "notes://1", "configuration": {"dark": true},
        });
        for kind in KINDS {
            let names = kind.parameters.iter().flat_map(|parameter| argument_names(parameter).split([',', ' ']));
            let mut arguments =
                Map::from_iter(names.filter_map(|name| Some((name.into(), examples.get(name)?.clone()))));
            arguments.insert("action".into(), kind.name.into());
            match (kind.name, kind.parameters) {
                (_, [Parameter::Fields(example)]) => arguments["target"] = serde_saphyr::from_str(example).unwrap(),
                ("press", _) => arguments["text"] = "del".into(),
                ("add_media", _) => arguments["text"] = "docs/report.png".into(),
                _ => {}
            }
            let step = serde_json::from_value::<ActArguments>(arguments.into()).unwrap().to_step().unwrap();
            let script = Script::from_json_steps(&[step]).unwrap_or_else(|why| panic!("{}: {why}", kind.name));
            assert_eq!(script.steps[0].action.kind().name, kind.name);
        }
    }
}
