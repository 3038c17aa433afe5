//! Options from `droidagent.toml` and from the environment, as layers.

use std::any::TypeId;
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, Args, CommandFactory};
use serde_json::Value;

use super::layers::Options;
use super::{Cli, variable};
use crate::persona::Persona;
use crate::text::{one_line, read_small_file};

const FILE: &str = "droidagent.toml";
const FORMAT: &str = "1";
const VARIABLE_PREFIX: &str = "DROIDAGENT_";
/// The commands that read the file. Each takes the options that it has.
const READERS: [&str; 4] = ["run", "replay", "shell", "doctor"];

#[derive(Args)]
pub struct ConfigArgs {
    /// A TOML file of options, which flags and DROIDAGENT_* variables override [default: droidagent.toml, if it is here]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

/// The file to read, if there is one.
pub fn find(named: Option<PathBuf>) -> Option<PathBuf> {
    named.or_else(|| Path::new(FILE).exists().then(|| FILE.into()))
}

/// `DROIDAGENT_MAX_TIME` for `--max-time`, and so on.
pub fn environment() -> Result<Options, String> {
    let mut options = Options::new();
    for option in all_options() {
        let name = format!("{VARIABLE_PREFIX}{}", option.get_id().as_str().to_uppercase());
        let Some(text) = variable(&name) else { continue };
        let value = match text.to_lowercase().as_str() {
            _ if !is_switch(&option) => text.into(),
            "1" | "true" | "yes" => true.into(),
            "0" | "false" | "no" => false.into(),
            _ => return Err(format!("{name} is a switch; set it to true or false")),
        };
        options.insert(option.get_id().to_string(), value);
    }
    Ok(options)
}

pub fn load(path: &Path) -> Result<Options, String> {
    let mut options = read_small_file(path)
        .and_then(|text| parse(&text))
        .map_err(|why| format!("{} cannot be used: {why}; see docs/configuration.md", path.display()))?;
    start_paths_from(path.parent().unwrap_or(Path::new("")), &mut options);
    // Other tools' variables are the environment too, and are read where they are used.
    if variable("OPENAI_BASE_URL").is_some() {
        options.remove("base_url");
    }
    if variable("ANDROID_SERIAL").is_some() && options.get("device").is_some_and(|device| device != "jvm") {
        options.remove("device");
    }
    Ok(options)
}

/// Makes the relative paths among the options mean what they meant in that folder.
pub fn start_paths_from(folder: &Path, options: &mut Options) {
    for option in all_options() {
        let id = option.get_id().as_str();
        let is_path = |text: &str| match id {
            "persona" => !Persona::is_built_in(text),
            "memory" | "jar_repository" => !text.contains("://"),
            _ => option.get_value_parser().type_id() == TypeId::of::<PathBuf>(),
        };
        let values = match options.get_mut(id) {
            Some(Value::Array(values)) => values.as_mut_slice(),
            value => value.map(std::slice::from_mut).unwrap_or_default(),
        };
        for value in values {
            if let Some(text) = value.as_str().filter(|text| is_path(text)) {
                *value = folder.join(text).to_string_lossy().into();
            }
        }
    }
}

fn parse(text: &str) -> Result<Options, String> {
    let mut table: toml::Table = text.parse().map_err(|error: toml::de::Error| {
        // The error's own text quotes the file, which may hold a password.
        let line =
            error.span().map_or(0, |span| text.bytes().take(span.start).filter(|&byte| byte == b'\n').count()) + 1;
        format!(
            "line {line} is not TOML ({}); put text in quotes, as in max_time = \"10m\"",
            one_line(error.message(), 200)
        )
    })?;
    if let Some(format) = table.remove("format").filter(|format| scalar(format.clone()) != Some(FORMAT.into())) {
        return Err(format!("it has format {format}, and this droidagent reads format {FORMAT}"));
    }
    let (known, mut options) = (all_options(), Options::new());
    for (key, value) in table {
        let id = key.replace('-', "_");
        let Some(option) = known.iter().find(|option| option.get_id() == id.as_str() && id != "config") else {
            return Err(unknown(&key, &known));
        };
        let value = match (value, option.get_action()) {
            (toml::Value::Boolean(is_on), ArgAction::SetTrue) => Some(is_on.into()),
            (_, ArgAction::SetTrue) => return Err(format!("{key} is a switch; write true or false, without quotes")),
            (toml::Value::Array(values), ArgAction::Append) => values.into_iter().map(scalar).collect(),
            (value, _) => scalar(value),
        };
        let value =
            value.ok_or_else(|| format!("{key} takes a text or a number, as --{} does", id.replace('_', "-")))?;
        if options.insert(id, value).is_some() {
            return Err(format!("{key} is there twice; keep one"));
        }
    }
    Ok(options)
}

fn scalar(value: toml::Value) -> Option<Value> {
    match value {
        toml::Value::String(text) => Some(text.into()),
        toml::Value::Integer(_) | toml::Value::Float(_) | toml::Value::Datetime(_) => Some(value.to_string().into()),
        _ => None,
    }
}

fn unknown(key: &str, known: &[Arg]) -> String {
    let written = key.to_lowercase().replace('-', "_");
    let likeness = |name: &&str| {
        (strsim::jaro_winkler(&written, name) + strsim::normalized_damerau_levenshtein(&written, name)) * 1e6
    };
    let nearest = known.iter().map(|option| option.get_id().as_str()).max_by_key(|name| likeness(name) as u64);
    format!("there is no option {}; the nearest is {}", one_line(key, 60), nearest.unwrap_or_default())
}

fn all_options() -> Vec<Arg> {
    let mut cli = Cli::command();
    cli.build();
    let readers = cli.get_subcommands().filter(|command| READERS.contains(&command.get_name()));
    let mut options: Vec<_> = readers.flat_map(|command| command.get_arguments().cloned()).collect();
    options.retain(|option| option.get_long().is_some_and(|name| name != "help"));
    options.sort_by_key(|option| option.get_id().to_string());
    options.dedup_by_key(|option| option.get_id().to_string());
    options
}

fn is_switch(option: &Arg) -> bool {
    matches!(option.get_action(), ArgAction::SetTrue)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn numbers_and_dates_need_no_quotes() {
        let options = parse("format = 1\r\nmax-time = 90\r\ndeny = [2025550142, 1992-04-17]\r\nvision = true").unwrap();
        assert_eq!(
            Value::from(options),
            json!({"deny": ["2025550142", "1992-04-17"], "max_time": "90", "vision": true})
        );
    }

    #[test]
    fn the_format_may_be_in_quotes() {
        assert_eq!(parse("format = '1'\nseed = 2").unwrap()["seed"], "2");
    }

    #[test]
    fn every_option_has_its_flags_name() {
        for option in all_options() {
            assert_eq!(option.get_long(), Some(option.get_id().as_str().replace('_', "-").as_str()));
        }
    }

    #[test]
    fn a_mistake_is_named_and_the_file_is_not_quoted() {
        let cases = [
            ("max_action = 5", "the nearest is max_actions"),
            ("Presona = 'jade'", "the nearest is persona"),
            ("vision = 'yes'", "vision is a switch"),
            ("seed = [1, 2]", "seed takes a text or a number"),
            ("seed = 1\nbase_url = http://me:hunter2@host", "line 2 is not TOML"),
            ("format = 2", "it has format 2"),
        ];
        for (text, expected) in cases {
            let error = parse(text).unwrap_err();
            assert!(error.contains(expected) && !error.contains("hunter2"), "{error}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(50))]

        #[test]
        fn a_text_arrives_as_it_was_written(text in "\\PC*") {
            let options = parse(&format!("goal = {}", toml::Value::from(text.as_str()))).unwrap();
            prop_assert_eq!(options["goal"].as_str(), Some(text.as_str()));
        }
    }
}
