//! The tools that do the work of a whole command, on a new install of the app.

use std::path::PathBuf;
use std::time::Duration;

use clap::ArgMatches;

use super::McpConfig;
use super::request::{Reply, Request};
use super::tools::{Call, MAX_SECONDS};
use crate::cli::config::{self, Config, Layers};
use crate::cli::replay::ReplayConfig;
use crate::cli::run::{RunConfig, run_and_update_baseline};
use crate::cli::{Failure, bad_input, logging};

/// For getting a device ready, which the first time means fetching its jars.
const SETUP_SECONDS: u64 = 600;

pub fn is_command(call: &Call) -> bool {
    matches!(call, Call::Explore { .. } | Call::Replay { .. })
}

/// None for a call that is no command. A crash or a failed gate is a result, and not an error.
pub fn answer(request: &Request, config: &McpConfig) -> Option<Result<Reply, String>> {
    let mut config = config.clone();
    config.device.app_network |= config.device.record_network.take().is_some();
    let mut output = String::new();
    let result = match &request.call {
        Call::Explore { seconds, out } => explore(*seconds, out.as_deref(), &config, request, &mut output),
        Call::Replay { path } => replay(path, config, request, &mut output),
        _ => return None,
    };
    let output = console::strip_ansi_codes(output.trim()).into_owned();
    Some(match result {
        Ok(()) => Ok(Reply::Text(output)),
        Err(failure) => Err(format!("{output}\n\n{failure}").trim_start().to_owned()),
    })
}

fn explore(
    seconds: u64,
    out: Option<&str>,
    config: &McpConfig,
    request: &Request,
    output: &mut String,
) -> Result<(), Failure> {
    if !(1..=MAX_SECONDS).contains(&seconds) {
        return Err(bad_input(format!("seconds must be from 1 to {MAX_SECONDS}")));
    }
    let deadline = 2 * seconds + SETUP_SECONDS;
    let mut flags = config::to_flags(config);
    flags.extend(["--strategy=rules".to_owned(), format!("--deadline={deadline}")]);
    flags.extend(["--max-time", "--repro-time"].map(|flag| format!("{flag}={seconds}")));
    flags.extend(out.map(|out| format!("--out={out}")));
    let config = RunConfig::load(&parse::<RunConfig>(flags)?, false)?;
    let interrupt = request.interrupt.clone().expiring_after(Duration::from_secs(deadline));

    logging::reset();
    let outcome =
        config.request().and_then(|run| run_and_update_baseline(&config, run, request.progress.clone(), &interrupt));
    logging::reset();
    let outcome = outcome?;
    output.push_str(&outcome.summary);
    crate::run::verdict(&outcome.state(), &outcome.saved)?;
    if let Err(why) = &outcome.saved {
        output.push_str(why);
    }
    Ok(())
}

fn replay(path: &str, config: McpConfig, request: &Request, output: &mut String) -> Result<(), Failure> {
    let deadline = Duration::from_secs(MAX_SECONDS + SETUP_SECONDS);
    let given =
        ReplayConfig { subject: config.subject, device: config.device, deadline: Some(deadline), ..config::defaults() };
    let config: ReplayConfig = Layers::configured(&parse::<ReplayConfig>(config::to_flags(&given))?)?;
    let interrupt = request.interrupt.clone().expiring_after(deadline);
    let show = |result: &str| output.push_str(&format!("{}\n", result.trim_end()));
    config.load(&[PathBuf::from(path)])?.play(None, request.progress.as_ref(), show, &interrupt)?;
    Ok(())
}

/// As flags, the server's options go over those of the environment and the config file, such as a `baseline`.
fn parse<T: Config>(flags: Vec<String>) -> Result<ArgMatches, Failure> {
    config::command_of::<T>().try_get_matches_from(flags).map_err(bad_input)
}
