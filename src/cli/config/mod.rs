//! A command's typed options, from layers: flags over an earlier run or a preset, the environment, a file, and defaults.

pub mod serde_as;
mod sources;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueHint};
use figment::Figment;
use figment::providers::Serialized;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Failure, bad_input, warn};
use crate::persona::Persona;
use crate::text::without_password;

pub const DEFAULT_FILE: &str = "droidagent.toml";

/// Values by their options' names, in snake case.
pub type Options = Map<String, Value>;

/// A command's options. clap reads them from text, and serde stores and merges them, under the same names.
pub trait Config: Args + FromArgMatches + Serialize + DeserializeOwned {}

impl<T: Args + FromArgMatches + Serialize + DeserializeOwned> Config for T {}

#[derive(Args, Clone, Serialize, Deserialize)]
pub struct ConfigFileArgs {
    /// A TOML file of options, which flags and DROIDAGENT_* variables override [default: droidagent.toml, if it is here]
    #[arg(long, value_name = "FILE")]
    #[serde(serialize_with = "serde_as::optional_path")]
    pub config: Option<PathBuf>,
}

/// The command line, to which layers are added from the top down.
pub struct Layers<T> {
    command: Command,
    flags: ArgMatches,
    below_flags: Figment,
    /// The options that a flag or a layer has turned on or given a value.
    in_use: BTreeSet<String>,
    config: std::marker::PhantomData<T>,
}

impl<T: Config> Layers<T> {
    pub fn new(matches: &ArgMatches) -> Self {
        let command = command_of::<T>();
        let mut flags = matches.clone();
        let mut in_use = BTreeSet::new();
        for id in command.get_arguments().map(|option| option.get_id().as_str()) {
            match matches.value_source(id) {
                None | Some(ValueSource::DefaultValue) => _ = flags.try_clear_id(id),
                Some(_) => _ = in_use.insert(id.to_owned()),
            }
        }
        Self { command, flags, below_flags: Figment::new(), in_use, config: std::marker::PhantomData }
    }

    /// The flags over the environment and the config file.
    pub fn configured(matches: &ArgMatches) -> Result<T, Failure> {
        let mut layers = Self::new(matches);
        layers.add_environment_and_file(true)?;
        layers.config()
    }

    pub fn config(&self) -> Result<T, Failure> {
        self.check_flags_for_tilde()?;
        let all = self.below_flags.clone().join(Serialized::defaults(to_options(&defaults::<T>())));
        let mut config: T = all.extract().map_err(|error| bad_input(unreadable_record(&error)))?;
        config.update_from_arg_matches(&self.flags).map_err(bad_input)?;
        Ok(config)
    }

    /// Takes from the layer each option that no higher layer has, and that conflicts with none that is in use.
    pub fn add(&mut self, mut layer: Options) {
        layer.retain(|name, value| !value.is_null() && *value != json!([]) && !self.is_in_conflict(name));
        self.in_use.extend(layer.iter().filter(|(_, value)| **value != false).map(|(name, _)| name.clone()));
        self.below_flags = std::mem::take(&mut self.below_flags).join(Serialized::defaults(layer));
    }

    /// The environment, then the file that `--config` names or, if `finds_file`, the one in the working folder.
    pub fn add_environment_and_file(&mut self, finds_file: bool) -> Result<(), Failure> {
        let known = super::file_options();
        let environment = sources::environment(&known).map_err(bad_input)?;
        let named =
            self.flags.get_one("config").cloned().or_else(|| environment.get("config")?.as_str().map(expand_tilde));
        self.add(self.parse(environment).map_err(|why| bad_input(format!("in a DROIDAGENT_ variable, {why}")))?);
        let found = (finds_file && Path::new(DEFAULT_FILE).exists()).then(|| PathBuf::from(DEFAULT_FILE));
        let Some(path) = named.or(found) else { return Ok(()) };
        let file = sources::file(&path, &known).map_err(bad_input)?;
        warn(&format!("Reading options from {}", path.display()));
        let mut layer = self.parse(file).map_err(|why| bad_input(format!("in {}, {why}", path.display())))?;
        resolve_paths::<T>(&mut layer, path.parent().unwrap_or(Path::new("")));
        layer.insert("config".into(), path.to_string_lossy().into());
        self.add(layer);
        Ok(())
    }

    /// Turns text into typed values with the flags' own parsers. Other commands' and overridden options are dropped.
    fn parse(&self, mut texts: Options) -> Result<Options, String> {
        texts
            .retain(|name, _| self.option(name).is_some() && !self.in_use.contains(name) && !self.is_in_conflict(name));
        change_paths::<T>(&mut texts, |_, path| expand_tilde(path));
        let flags = texts.iter().flat_map(|(name, value)| flags_for(name, value));
        let words = flags.map(|(flag, text)| text.map_or(flag.clone(), |text| format!("{flag}={text}")));
        let parsed = self.command.clone().try_get_matches_from(words).and_then(|matches| T::from_arg_matches(&matches));
        let first_line = |error: clap::Error| {
            error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned()
        };
        let mut layer = to_options(&parsed.map_err(first_line)?);
        layer.retain(|name, _| texts.contains_key(name));
        Ok(layer)
    }

    /// A shell leaves `~` alone in quotes and after `=`, and the run would make a folder of that name.
    fn check_flags_for_tilde(&self) -> Result<(), Failure> {
        for option in self.command.get_arguments().filter(|option| is_path(option)) {
            let mut values = self.flags.try_get_raw(option.get_id().as_str()).ok().flatten().into_iter().flatten();
            if let Some(path) = values.find(|path| Path::new(path).starts_with("~"))
                && !Path::new("~").exists()
            {
                return Err(bad_input(format!(
                    "the shell did not expand the ~ in {}; write $HOME in its place",
                    path.display()
                )));
            }
        }
        Ok(())
    }

    fn option(&self, name: &str) -> Option<&Arg> {
        self.command.get_arguments().find(|option| option.get_id() == name)
    }

    fn is_in_conflict(&self, name: &str) -> bool {
        let Some(option) = self.option(name) else { return false };
        let excludes = |a: &Arg, b: &Arg| self.command.get_arg_conflicts_with(a).contains(&b);
        // A file's own keys are not in conflict with the option that names it.
        let mut in_use = self.in_use.iter().filter(|name| *name != "config").filter_map(|name| self.option(name));
        in_use.any(|other| excludes(option, other) || excludes(other, option))
    }
}

pub fn defaults<T: Config>() -> T {
    let matches = command_of::<T>().try_get_matches_from(std::iter::empty::<&str>());
    matches.and_then(|matches| T::from_arg_matches(&matches)).expect("no option is required")
}

pub fn to_options(config: &impl Serialize) -> Options {
    match json!(config) {
        Value::Object(options) => options,
        _ => Options::new(),
    }
}

/// As a run stores them: with no password in a URL.
pub fn to_record<T: Config>(config: &T) -> Value {
    let mut options = to_options(config);
    for value in options.values_mut() {
        if let Value::String(text) = value {
            *text = without_password(text);
        }
    }
    options.into()
}

pub fn from_record<T: Config>(record: &Value) -> Result<T, Failure> {
    let mut options = record.as_object().cloned().unwrap_or_default();
    options.retain(|_, value| !value.is_null());
    let all = Figment::from(Serialized::defaults(to_options(&defaults::<T>()))).merge(Serialized::defaults(options));
    all.extract().map_err(|error| bad_input(unreadable_record(&error)))
}

/// The flags that give these options, without those that have their default values.
pub fn to_flags<T: Config>(config: &T) -> Vec<String> {
    let defaults = to_options(&defaults::<T>());
    let mut words = Vec::new();
    for (name, value) in to_options(config).iter().filter(|(name, value)| defaults.get(*name) != Some(value)) {
        for (flag, text) in flags_for(name, value) {
            words.push(flag);
            words.extend(text);
        }
    }
    words
}

/// Makes the relative paths among the options mean what they meant in that folder.
pub fn resolve_paths<T: Config>(options: &mut Options, folder: &Path) {
    change_paths::<T>(options, |name, path| {
        let is_built_in = name == "persona" && Persona::is_built_in(path);
        if is_built_in || path.contains("://") { path.into() } else { folder.join(path) }
    });
    // A goal is a path only if there is such a file or folder.
    let goals = options.get_mut("goal").and_then(Value::as_array_mut).into_iter().flatten();
    for goal in goals {
        let path = goal.as_str().filter(|text| !text.is_empty()).map(|text| folder.join(expand_tilde(text)));
        if let Some(path) = path.filter(|path| path.exists()) {
            *goal = path.to_string_lossy().into();
        }
    }
}

/// No shell has seen a path in a config file or a CI job's variable, so `~` is still in it.
fn expand_tilde(path: &str) -> PathBuf {
    match (Path::new(path).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

/// `change` gets each path with its option's name.
fn change_paths<T: Config>(options: &mut Options, change: impl Fn(&str, &str) -> PathBuf) {
    for option in command_of::<T>().get_arguments().filter(|option| is_path(option)) {
        let name = option.get_id().as_str();
        let values = match options.get_mut(name) {
            Some(Value::Array(values)) => values.as_mut_slice(),
            value => value.map(std::slice::from_mut).unwrap_or_default(),
        };
        for value in values {
            if let Value::String(path) = value {
                *path = change(name, path).to_string_lossy().into_owned();
            }
        }
    }
}

/// It reads no variable, since the environment is a layer of its own.
pub fn command_of<T: Args>() -> Command {
    T::augment_args(Command::new("droidagent").no_binary_name(true)).mut_args(|option| option.env(None))
}

fn is_path(option: &Arg) -> bool {
    option.get_value_hint() == ValueHint::AnyPath
}

fn is_switch(option: &Arg) -> bool {
    matches!(option.get_action(), ArgAction::SetTrue)
}

/// The flag once for each value, with that value's text unless it is a switch.
fn flags_for(name: &str, value: &Value) -> Vec<(String, Option<String>)> {
    let flag = format!("--{}", name.replace('_', "-"));
    match value {
        Value::Null | Value::Bool(false) => Vec::new(),
        Value::Bool(true) => vec![(flag, None)],
        Value::String(text) => vec![(flag, Some(text.clone()))],
        Value::Array(values) => values.iter().flat_map(|value| flags_for(name, value)).collect(),
        other => vec![(flag, Some(other.to_string()))],
    }
}

fn unreadable_record(error: &figment::Error) -> String {
    format!("the run's stored options cannot be read ({}); use the droidagent that made it, or a later one", error.kind)
}
