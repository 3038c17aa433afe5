//! Options from somewhere other than the command line, such as a file or an earlier run, and the effective ones.
//!
//! Both are maps from an option's name, in snake case, to its value.

use std::any::TypeId;
use std::ffi::OsString;
use std::time::Duration;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use serde_json::{Map, Value};

use super::{Failure, bad_input, config, warn};

pub type Options = Map<String, Value>;

/// A subcommand's arguments, to which layers can be added underneath.
pub struct Layers {
    command: Command,
    words: Vec<OsString>,
    matches: ArgMatches,
}

impl Layers {
    /// The process's own arguments.
    pub fn of_process<A: Args>(name: &'static str) -> Self {
        let command = A::augment_args(Command::new(name).bin_name(format!("droidagent {name}")));
        let words: Vec<_> = std::env::args_os().skip(1).collect();
        Self { matches: parse(&command, &words).unwrap_or_else(|error| error.exit()), command, words }
    }

    /// The process's own arguments, over the environment and the config file.
    pub fn configured<A: Args>(name: &'static str) -> Result<A, Failure> {
        let mut layers = Self::of_process::<A>(name);
        layers.underlay_config(true)?;
        Ok(layers.finished())
    }

    /// A later layer may yet bring an option that one of these requires.
    pub fn arguments<A: FromArgMatches>(&self) -> A {
        A::from_arg_matches(&self.matches).unwrap_or_else(|error| error.exit())
    }

    pub fn finished<A: FromArgMatches>(&mut self) -> A {
        self.matches = self.command.clone().get_matches_from(&self.words);
        self.arguments()
    }

    /// The environment, then the file that is named or, if `looks_here`, the one in the working folder.
    pub fn underlay_config(&mut self, looks_here: bool) -> Result<(), Failure> {
        let environment = config::environment().map_err(bad_input)?;
        self.underlay(&environment).map_err(|why| bad_input(format!("in a DROIDAGENT_ variable, {why}")))?;
        let named = self.matches.get_one("config").cloned();
        let Some(path) = (if looks_here { config::find(named) } else { named }) else { return Ok(()) };
        let mut file = config::load(&path).map_err(bad_input)?;
        // A switch that a variable has turned off stays off.
        file.retain(|name, _| !environment.contains_key(name));
        file.insert("config".into(), path.to_string_lossy().into());
        warn(&format!("Reading options from {}", path.display()));
        self.underlay(&file).map_err(|why| bad_input(format!("in {}, {why}", path.display())))
    }

    /// Takes from the layer each option that is not set, and that conflicts with none that is.
    pub fn underlay(&mut self, layer: &Options) -> Result<(), String> {
        let is_set = |option: &Arg| {
            self.matches
                .value_source(option.get_id().as_str())
                .is_some_and(|source| source != ValueSource::DefaultValue)
        };
        let conflict = |a: &Arg, b: &Arg| self.command.get_arg_conflicts_with(a).contains(&b);
        let is_taken = |option: &Arg| {
            let mut set = self.command.get_arguments().filter(|other| is_set(other));
            set.any(|other| other == option || conflict(option, other) || conflict(other, option))
        };
        let mut added = Vec::new();
        for option in self.command.get_arguments().filter(|option| !is_taken(option)) {
            let (Some(value), Some(long)) = (layer.get(option.get_id().as_str()), option.get_long()) else { continue };
            for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                added.extend(match value {
                    Value::Null | Value::Bool(false) => None,
                    Value::Bool(true) => Some(format!("--{long}").into()),
                    Value::String(text) => Some(format!("--{long}={text}").into()),
                    other => Some(OsString::from(format!("--{long}={other}"))),
                });
            }
        }
        // Before the person's own words, which may end in `--` and files.
        self.words.splice(1..1, added);
        let matches = parse(&self.command, &self.words);
        let first_line =
            |error: clap::Error| error.to_string().lines().next().unwrap_or_default().replacen("error: ", "", 1);
        self.matches = matches.map_err(first_line)?;
        Ok(())
    }

    /// A password in a URL is left out.
    pub fn effective(&self) -> Options {
        self.command.get_arguments().map(|option| (option.get_id().to_string(), self.value_of(option))).collect()
    }

    fn value_of(&self, option: &Arg) -> Value {
        let (id, kind) = (option.get_id().as_str(), option.get_value_parser().type_id());
        let is_literal =
            [TypeId::of::<bool>(), TypeId::of::<u64>(), TypeId::of::<f64>()].iter().any(|literal| kind == *literal);
        let mut values = self.matches.get_raw(id).into_iter().flatten().map(|raw| raw.to_string_lossy()).map(|text| {
            match serde_json::from_str(&text) {
                Ok(literal) if is_literal => literal,
                _ if kind == TypeId::of::<Duration>() => {
                    self.matches.get_one(id).map(|time| humantime::format_duration(*time).to_string()).into()
                }
                _ => Value::from(crate::text::without_password(&text)),
            }
        });
        if matches!(option.get_action(), ArgAction::Append) {
            values.collect()
        } else {
            values.next().unwrap_or_default()
        }
    }
}

fn parse(command: &Command, words: &[OsString]) -> Result<ArgMatches, clap::Error> {
    command.clone().try_get_matches_from(words).or_else(|error| match error.kind() {
        ErrorKind::MissingRequiredArgument => command.clone().ignore_errors(true).try_get_matches_from(words),
        _ => Err(error),
    })
}
