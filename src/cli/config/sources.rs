//! Reads options as text from `DROIDAGENT_*` variables and from a TOML file.

use std::path::Path;

use clap::{Arg, ArgAction};
use serde_json::Value;

use super::{Options, is_path, is_switch};
use crate::text::{no_break_space_fault, one_line, read_small_file, variable};

const FORMAT: &str = "1";
const BACKSLASH_HELP: &str = r"write a Windows path in single quotes, as in 'C:\apps\app.apk', or with / for each \";
const VARIABLE_PREFIX: &str = "DROIDAGENT_";

/// `DROIDAGENT_MAX_TIME` for `--max-time`, and so on.
pub fn environment(known: &[Arg]) -> Result<Options, String> {
    let mut options = Options::new();
    for option in known {
        let name = format!("{VARIABLE_PREFIX}{}", option.get_id().as_str().to_uppercase());
        let Some(text) = variable(&name) else { continue };
        let value = match text.to_lowercase().as_str() {
            _ if !is_switch(option) => text.into(),
            "1" | "true" | "yes" => true.into(),
            "0" | "false" | "no" => false.into(),
            _ => return Err(format!("{name} is a switch; set it to true or false")),
        };
        options.insert(option.get_id().to_string(), value);
    }
    Ok(options)
}

pub fn file(path: &Path, known: &[Arg]) -> Result<Options, String> {
    let mut options = read_small_file(path).and_then(|text| parse(&text, known)).map_err(|why| {
        format!("{} cannot be used: {why}. Its keys are the flags that `droidagent run --help` lists", path.display())
    })?;
    // Other tools' variables are the environment too, and are read where they are used.
    if variable("OPENAI_BASE_URL").is_some() {
        options.remove("base_url");
    }
    if variable("ANDROID_SERIAL").is_some() && options.get("device").is_some_and(|device| device != "jvm") {
        options.remove("device");
    }
    Ok(options)
}

fn parse(text: &str, known: &[Arg]) -> Result<Options, String> {
    let mut table: toml::Table = text.parse().map_err(|error| toml_fault(text, &error))?;
    if let Some(format) = table.remove("format").filter(|format| scalar(format.clone()) != Some(FORMAT.into())) {
        return Err(format!("it has format {format}, and this droidagent reads format {FORMAT}"));
    }
    let mut options = Options::new();
    for (key, value) in table {
        let name = key.replace('-', "_");
        let option = known.iter().find(|option| option.get_id() == name.as_str() && name != "config");
        let option = option.ok_or_else(|| unknown(&key, known))?;
        let value = match (value, option.get_action()) {
            (toml::Value::Boolean(is_on), ArgAction::SetTrue) => Some(is_on.into()),
            (_, ArgAction::SetTrue) => return Err(format!("{key} is a switch; write true or false, without quotes")),
            (toml::Value::Array(values), ArgAction::Append) => values.into_iter().map(scalar).collect(),
            (value, _) => scalar(value),
        };
        let value =
            value.ok_or_else(|| format!("{key} takes a text or a number, as --{} does", name.replace('_', "-")))?;
        // In double quotes, TOML reads the `\t` of `build\test.apk` as a tab.
        if is_path(option) && texts(&value).any(|path| path.contains(char::is_control)) {
            return Err(format!("{key} has a backslash in double quotes; {BACKSLASH_HELP}"));
        }
        if options.insert(option.get_id().to_string(), value).is_some() {
            return Err(format!("{key} is there twice; keep one"));
        }
    }
    Ok(options)
}

/// Without the error's own excerpt of the file, which may hold a password.
fn toml_fault(text: &str, error: &toml::de::Error) -> String {
    let index = error.span().map_or(0, |span| text.bytes().take(span.start).filter(|&byte| byte == b'\n').count());
    let line = text.lines().nth(index).unwrap_or_default();
    let number = index + 1;
    if let Some(fault) = no_break_space_fault(line, number) {
        fault
    } else if line.split('"').skip(1).step_by(2).any(|quoted| quoted.contains('\\')) {
        format!("line {number} has a backslash in double quotes; {BACKSLASH_HELP}")
    } else {
        let why = one_line(error.message(), 200);
        format!("line {number} is not TOML ({why}); put text in quotes, as in max_time = \"10m\"")
    }
}

fn texts(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::cli::file_options;

    fn parse(text: &str) -> Result<Options, String> {
        super::parse(text, &file_options())
    }

    #[test]
    fn numbers_and_dates_need_no_quotes() {
        let options = parse("format = 1\r\nmax-time = 90\r\ndeny = [2025550142, 1992-04-17]\r\nvision = true").unwrap();
        assert_eq!(
            Value::from(options),
            json!({"deny": ["2025550142", "1992-04-17"], "max_time": "90", "vision": true})
        );
    }

    #[test]
    fn a_key_may_be_written_with_hyphens_but_only_once() {
        assert_eq!(Value::from(parse("no-repro = true").unwrap()), json!({"no_repro": true}));
        assert!(parse("repro-time = 1\nrepro_time = 2").unwrap_err().contains("is there twice"));
    }

    #[test]
    fn the_format_may_be_in_quotes() {
        assert_eq!(parse("format = '1'\nseed = 2").unwrap()["seed"], "2");
    }

    #[test]
    fn every_option_has_its_flags_name() {
        for option in file_options() {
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
            ("seed = 1\nmax_time\u{a0}= 5", "line 2 has a no-break space"),
            ("seed =\u{a0}1", "line 1 has a no-break space"),
            (r#"apk = "C:\Users\hunter2\app.apk""#, "line 1 has a backslash in double quotes"),
            (r#"apk = ["build\test.apk"]"#, "apk has a backslash in double quotes"),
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
