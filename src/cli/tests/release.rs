//! Every flag, config key and variable of the first release still means what it did. What that release stored is
//! opened in `tests/cli/release.rs`.

use clap::error::ErrorKind;

use super::rig::*;
use crate::cli::config::{self, Config, Layers, Options};
use crate::cli::{Failure, doctor, replay, run, shell};

const REMOVED: [&str; 2] = ["--proof-time", "--no-proof"];

/// The command, the flag, and its value unless it is a switch.
fn released_flags() -> impl Iterator<Item = (&'static str, &'static str, Option<&'static str>)> {
    let rows = include_str!("../../../tests/fixtures/f88a833/flags.tsv").lines().skip(1);
    rows.filter(|row| !REMOVED.iter().any(|flag| row.split('\t').nth(1) == Some(flag))).map(|row| {
        let mut columns = row.split('\t');
        (columns.next().unwrap(), columns.next().unwrap(), columns.next())
    })
}

#[test]
fn every_released_flag_still_parses() {
    assert!(released_flags().count() > 200);
    for (command, flag, value) in released_flags() {
        if let Err(error) = parse(&format!("{command} {flag} {}", value.unwrap_or_default())) {
            assert_eq!(error.kind(), ErrorKind::MissingRequiredArgument, "{command} {flag}: {error}");
        }
    }
}

#[test]
fn a_removed_flag_is_refused_and_has_its_upgrade_step() {
    for flag in REMOVED {
        assert_eq!(parse(&format!("run {flag}")).unwrap_err().kind(), ErrorKind::UnknownArgument);
        assert!(include_str!("../../../CHANGELOG.md").contains(flag), "{flag}");
    }
}

fn options_of<T: Config>(words: &[&str]) -> Options {
    match Layers::<T>::configured(&config::command_of::<T>().try_get_matches_from(words).unwrap()) {
        Ok(config) => config::to_options(&config).into_iter().filter(|(name, _)| name != "config").collect(),
        Err(Failure::BadInput(why) | Failure::CouldNotTest(why)) => panic!("{words:?}: {why}"),
    }
}

fn assert_keys_and_variables_equal_flags<T: Config>(wanted: &str) {
    for (_, flag, value) in released_flags().filter(|(command, flag, _)| *command == wanted && *flag != "--config") {
        let by_flag = options_of::<T>(&[&[flag], value.as_slice()].concat());
        let key = flag.trim_start_matches('-').replace('-', "_");

        let file = file_with(&format!("{key} = {}", value.map_or("true".to_owned(), |value| format!("'{value}'"))));
        assert_eq!(options_of::<T>(&["--config", file.path().to_str().unwrap()]), by_flag, "{wanted}: {key}");

        let variable = format!("DROIDAGENT_{}", key.to_uppercase());
        set_variable(&variable, value.unwrap_or("true"));
        assert_eq!(options_of::<T>(&[]), by_flag, "{wanted}: {variable}");
        set_variable(&variable, "");
    }
}

#[test]
fn every_released_config_key_and_variable_does_what_its_flag_does() {
    assert_keys_and_variables_equal_flags::<run::RunConfig>("run");
    assert_keys_and_variables_equal_flags::<replay::ReplayConfig>("replay");
    assert_keys_and_variables_equal_flags::<shell::ShellConfig>("shell");
    assert_keys_and_variables_equal_flags::<doctor::DoctorConfig>("doctor");
}
