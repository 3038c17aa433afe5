//! Reads a flow's file, and those that it runs.

mod arguments;
mod commands;

use std::path::Path;

use super::variables::{self, Unresolved};
use super::yaml::{self, Fields, Value, Yaml};
use super::{Command, CommandKind, Condition, Flow, Group};
use crate::action::script::SubFlows;
use crate::action::{MAX_ROUNDS, Script, Values};
use crate::text::one_line;

const MAX_RETRIES: u32 = 3;
/// With those of its sub-flows.
const MAX_COMMANDS: usize = 100_000;

#[derive(Default)]
struct Reader {
    flow: Flow,
    /// The first that the flow names.
    app: Option<String>,
    sub_flows: SubFlows,
    commands: usize,
}

/// The file whose commands are being read.
#[derive(Clone)]
struct Scope<'a> {
    path: &'a Path,
    is_sub_flow: bool,
    values: Values,
    /// That of its header, unless it is a variable with no value.
    app: Option<String>,
}

pub fn read(text: &str, path: &Path, values: &Values) -> Result<Script, String> {
    let mut values = values.clone();
    let file_name = path.file_stem().unwrap_or_default().to_string_lossy();
    let built_in = [("FILENAME", &*file_name), ("DEVICE_UDID", "droidagent"), ("SHARD_ID", "1"), ("SHARD_INDEX", "0")];
    for (name, value) in built_in {
        values.set(&format!("MAESTRO_{name}"), value.to_owned());
    }
    let mut reader = Reader::default();
    let (mut header, commands) = reader.read_file(text, Scope { path, is_sub_flow: false, values, app: None })?;
    let tags = header.take("tags").unwrap_or_default().into_list()?;
    Ok(Script {
        name: header.take("name").map(|name| name.to_string()),
        tags: tags.iter().map(|tag| tag.scalar().map(str::to_owned)).collect::<Result<_, _>>()?,
        app: reader.app,
        flow: Some(Flow { commands, ..reader.flow }),
        sub_flows: reader.sub_flows.opened,
        ..Script::default()
    })
}

impl Reader {
    /// Returns the rest of its header too, in which Maestro allows any key.
    fn read_file(&mut self, text: &str, mut scope: Scope) -> Result<(Fields, Group), String> {
        let Ok([header, commands]) = <[Yaml; 2]>::try_from(yaml::documents(text)?) else {
            return Err(
                "a flow has a header with `appId`, then a line with ---, and then a list of commands".to_owned()
            );
        };
        let mut header = header.into_fields("");
        if let Some(url) = header.take("url") {
            return Err(url.fault("`url` makes this a flow for a browser; name an Android app with `appId`"));
        }
        scope.values = self.with_variables(header.take("env"), &scope)?;
        scope.app = self.value_or_none(&header.require("appId")?, &scope)?;
        if !scope.is_sub_flow {
            self.app.clone_from(&scope.app);
        }
        let mut all = self.read_commands(header.take("onFlowStart").unwrap_or_default(), &scope)?;
        all.extend(self.read_commands(commands, &scope)?);
        if all.is_empty() {
            return Err("it has no commands".to_owned());
        }
        let on_complete = self.read_commands(header.take("onFlowComplete").unwrap_or_default(), &scope)?;
        Ok((header, Group { commands: all, on_complete }))
    }

    /// The scope's values, and those that an `env` defines in terms of them.
    fn with_variables(&self, env: Option<Yaml>, scope: &Scope) -> Result<Values, String> {
        let mut values = scope.values.clone();
        for (name, value) in env.unwrap_or_default().into_entries()? {
            let text = variables::evaluate(value.scalar()?, &scope.values).map_err(|why| value.fault(why))?;
            values.set(&name, text);
        }
        Ok(values)
    }

    /// None if it needs a variable that has no value.
    fn value_or_none(&self, yaml: &Yaml, scope: &Scope) -> Result<Option<String>, String> {
        match variables::evaluate(yaml.scalar()?, &scope.values) {
            Ok(value) => Ok(Some(value)),
            Err(Unresolved::NoValue(_)) => Ok(None),
            Err(why) => Err(yaml.fault(why)),
        }
    }

    fn read_commands(&mut self, list: Yaml, scope: &Scope) -> Result<Vec<Command>, String> {
        list.into_list()?.into_iter().map(|command| self.read_command(command, scope)).collect()
    }

    fn read_command(&mut self, yaml: Yaml, scope: &Scope) -> Result<Command, String> {
        self.commands += 1;
        if self.commands > MAX_COMMANDS {
            return Err(yaml.fault(format!("a flow may have {MAX_COMMANDS} commands")));
        }
        let line = yaml.line;
        let (name, value) = match yaml.value {
            Value::Text(name) => (name, Value::Null),
            Value::Map(mut entries) if entries.len() == 1 => match entries.remove(0) {
                (key, name) if key == "action" => (name.scalar()?.to_owned(), Value::Null),
                (name, value) => (name, value.value),
            },
            _ => return Err(yaml.fault("write one command here, with its options indented under it")),
        };
        let value = Yaml { line, value };
        let written = if matches!(value.value, Value::Null) { name.clone() } else { format!("{name}: {value}") };
        let mut fields = value.into_fields(commands::short_form_of(&name));
        let label = fields.take("label").map(|label| label.to_string());
        let mut is_optional = self.flag(fields.take("optional"), scope)?.unwrap_or_default();
        let kind = match name.as_str() {
            "runFlow" => self.read_run(&mut fields, scope)?,
            "repeat" => self.read_repeat(&mut fields, scope)?,
            "retry" => {
                let retries = self.number(fields.take("maxRetries"), scope)?.unwrap_or(1);
                CommandKind::Retry(MAX_RETRIES.min(retries), self.read_group(&mut fields, scope)?)
            }
            name => self.read_plain_command(name, &mut fields, &mut is_optional, scope)?,
        };
        fields.finish()?;
        let file = scope.path.file_name().filter(|_| scope.is_sub_flow).map(|name| format!("{}, ", name.display()));
        let description =
            format!("{} ({}line {line})", one_line(&label.unwrap_or(written), 200), file.unwrap_or_default());
        Ok(Command { description, is_optional, kind })
    }

    fn read_run(&mut self, fields: &mut Fields, scope: &Scope) -> Result<CommandKind, String> {
        let condition = self.read_condition(fields.take("when"), scope)?;
        if !condition.is_never_met {
            return Ok(CommandKind::Run(condition, self.read_group(fields, scope)?));
        }
        // Its commands may be for another platform.
        _ = ["file", "commands", "env"].map(|key| fields.take(key));
        Ok(CommandKind::Run(condition, Group::default()))
    }

    fn read_repeat(&mut self, fields: &mut Fields, scope: &Scope) -> Result<CommandKind, String> {
        let times = self.number(fields.take("times"), scope)?;
        if times > Some(MAX_ROUNDS) {
            return Err(fields.fault(format!("commands can be repeated up to {MAX_ROUNDS} times")));
        }
        let condition = self.read_condition(fields.take("while"), scope)?;
        let commands = self.read_commands(fields.require("commands")?, scope)?;
        Ok(CommandKind::Repeat { times, condition, group: Group { commands, on_complete: Vec::new() } })
    }

    fn read_group(&mut self, fields: &mut Fields, outer: &Scope) -> Result<Group, String> {
        let scope = Scope { values: self.with_variables(fields.take("env"), outer)?, ..outer.clone() };
        match (fields.take("file"), fields.take("commands")) {
            (None, Some(commands)) => {
                Ok(Group { commands: self.read_commands(commands, &scope)?, on_complete: Vec::new() })
            }
            (Some(file), None) => {
                let path = &outer.path.with_file_name(file.scalar()?);
                let text = self.sub_flows.enter(path);
                let read = text.and_then(|text| self.read_file(&text, Scope { path, is_sub_flow: true, ..scope }));
                let (_, group) =
                    read.map_err(|why| file.fault(format!("in {}: {why}", one_line(&file.to_string(), 200))))?;
                self.sub_flows.leave();
                Ok(group)
            }
            _ => Err(fields.fault("give either `file` or `commands`")),
        }
    }

    fn read_condition(&mut self, yaml: Option<Yaml>, scope: &Scope) -> Result<Condition, String> {
        let mut fields = yaml.unwrap_or_default().into_fields("a text");
        _ = ["label", "optional"].map(|key| fields.take(key));
        let is_for_other_platform = match fields.take("platform") {
            None => false,
            Some(platform) => match platform.scalar()?.to_lowercase().as_str() {
                "android" => false,
                "ios" | "web" => true,
                _ => return Err(platform.fault("the platform is Android, iOS or Web")),
            },
        };
        if is_for_other_platform || !fields.take("true").map_or(Ok(true), |value| self.is_true(&value, scope))? {
            return Ok(Condition { is_never_met: true, ..Condition::default() });
        }
        let condition = self.read_visibility(&mut fields, scope)?;
        fields.finish().map(|()| condition)
    }

    fn is_true(&self, yaml: &Yaml, scope: &Scope) -> Result<bool, String> {
        let value = self.value_or_none(yaml, scope)?.unwrap_or_default();
        if value.contains(variables::COPIED_TEXT) {
            return Err(yaml.fault("a condition on the copied text is not supported; use `assertVisible` or `visible`"));
        }
        Ok(variables::is_true(&value))
    }
}
