//! Flags turned into each part's options. Each command has a file.

mod inspect;
mod run;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::events::Verdict;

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
    /// Show what droidagent reads from a file
    #[command(subcommand)]
    Inspect(inspect::Inspect),
}

const EXIT_CODES: &str = "Exit codes: 0 no crash, 1 the app crashed, 2 bad usage or input, 3 could not test";

/// A command that could not do its work. The message names the next step.
enum Failure {
    BadInput(String),
    CouldNotTest(String),
}

/// The whole program: parses the process's arguments and runs the command.
pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Run(arguments) => run::run(&arguments),
        Command::Inspect(what) => inspect::inspect(&what),
    };
    if let Err(Failure::BadInput(message) | Failure::CouldNotTest(message)) = &result {
        warn(&format!("{} {message}", console::style("error:").red().bold().for_stderr()));
    }
    ExitCode::from(match result {
        Ok(Verdict::Clean) => 0,
        Ok(Verdict::Crashed) => 1,
        Err(Failure::BadInput(_)) => 2,
        Ok(Verdict::CouldNotTest) | Err(Failure::CouldNotTest(_)) => 3,
    })
}

fn bad_input(error: impl std::fmt::Display) -> Failure {
    Failure::BadInput(error.to_string())
}

fn warn(text: &str) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

/// A reader that has gone, as `head` does, is not an error.
fn print(text: &str) {
    let _ = writeln!(std::io::stdout(), "{}", text.trim_end());
}
