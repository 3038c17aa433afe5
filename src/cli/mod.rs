//! Flags turned into each part's options. Each command has a file.

mod baseline;
mod compare;
mod doctor;
mod inspect;
mod layers;
mod memory;
mod model;
mod relay;
mod replay;
mod report;
mod run;
mod subject;
mod target;

use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, Subcommand};

use crate::device::DeviceError;
use crate::events::Verdict;
use crate::interrupt::Interrupt;

const LONGEST_RUN: Duration = Duration::from_secs(365 * 24 * 3600);

/// Uses an Android app as a curious person would, and reports what it reached and what crashed.
#[derive(Parser)]
#[command(version, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Explore an app
    #[command(after_help = format!("Example:\n  droidagent run --apk app.apk --persona jade\n\n{EXIT_CODES}"))]
    Run(Box<run::RunArgs>),
    /// Play scripts with no model; exits 1 on a crash, and 3 if a step cannot be taken
    Replay(Box<replay::ReplayArgs>),
    /// Write a run's reports again from its events, as after a kill
    Report(report::ReportArgs),
    /// Print a table of runs, across strategies, ablations and seeds
    Compare(compare::CompareArgs),
    /// List, search or forget what has been learned about apps
    #[command(subcommand)]
    Memory(Box<memory::MemoryCommand>),
    /// Show what droidagent reads from a file
    #[command(subcommand)]
    Inspect(inspect::Inspect),
    /// Check this machine, the device and the model, and say how to mend what is wrong
    Doctor(Box<doctor::DoctorArgs>),
    #[command(hide = true)]
    RelayJvm(Box<relay::RelayArgs>),
}

const EXIT_CODES: &str =
    "Exit codes: 0 no new crash, 1 the app crashed, 2 bad usage or input, 3 could not test, 4 a gate failed";

/// A command that could not do its work. The message names the next step.
enum Failure {
    BadInput(String),
    CouldNotTest(String),
}

impl From<DeviceError> for Failure {
    fn from(error: DeviceError) -> Self {
        Self::CouldNotTest(error.to_string())
    }
}

/// The whole program: parses the process's arguments and runs the command.
pub fn main() -> ExitCode {
    std::sync::LazyLock::force(&crate::interrupt::PROCESS_START);
    let result = match Cli::parse().command {
        Command::Run(_) => run::run(),
        Command::Replay(arguments) => replay::replay(&arguments),
        Command::Report(arguments) => report::report(&arguments),
        Command::Compare(arguments) => compare::compare(&arguments),
        Command::Memory(command) => memory::memory(&command),
        Command::Inspect(what) => inspect::inspect(&what),
        Command::Doctor(arguments) => doctor::doctor(&arguments),
        Command::RelayJvm(arguments) => relay::relay(&arguments),
    };
    if let Err(Failure::BadInput(message) | Failure::CouldNotTest(message)) = &result {
        let message = crate::text::printable(message);
        warn(&format!("{} {message}", console::style("error:").red().bold().for_stderr()));
    }
    ExitCode::from(match result {
        Ok(Verdict::Clean) => 0,
        Ok(Verdict::Crashed) => 1,
        Err(Failure::BadInput(_)) => 2,
        Ok(Verdict::CouldNotTest) | Err(Failure::CouldNotTest(_)) => 3,
        Ok(Verdict::GateFailed) => 4,
    })
}

fn bad_input(error: impl std::fmt::Display) -> Failure {
    Failure::BadInput(error.to_string())
}

fn interrupt() -> Result<Interrupt, Failure> {
    Interrupt::on_signals().map_err(|error| Failure::CouldNotTest(format!("signals cannot be handled ({error})")))
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn duration(text: &str) -> Result<Duration, String> {
    let parsed = text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(text)).ok();
    parsed
        .filter(|time| !time.is_zero() && *time <= LONGEST_RUN)
        .ok_or_else(|| "write a time like 90s, 10m or 2h".to_owned())
}

fn warn(text: &str) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

/// A reader that has gone, as `head` does, is not an error.
fn print(text: &str) {
    let _ = writeln!(std::io::stdout(), "{}", text.trim_end());
}
