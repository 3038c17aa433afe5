//! Flags turned into each part's options. Each command has a file.

mod baseline;
mod compare;
mod config;
mod configuration;
mod doctor;
mod inspect;
mod logging;
mod mcp;
mod memory;
mod model;
mod output;
mod publish;
mod relay;
mod replay;
mod report;
mod run;
mod sample;
mod scripts;
mod shell;
mod subject;
mod target;
mod terminal;
mod value_enums;

#[cfg(test)]
mod tests;

use std::process::ExitCode;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use self::config::Layers;
use self::output::{print, print_error, warn};
use self::run::RunConfig;
use crate::events::Verdict;
use crate::interrupt::Interrupt;
use crate::run::{Failure, bad_input};
use crate::text::variable;

const LONGEST_RUN: Duration = Duration::from_secs(365 * 24 * 3600);

/// Uses an Android app as a curious person would, and reports what it reached and what crashed.
#[derive(Parser)]
#[command(version, after_help = examples(&["demo", "run --apk app.apk --persona jade", "doctor --apk app.apk"]))]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print diagnostics, such as each call to the device; -vv prints more, and DROIDAGENT_LOG takes a filter
    #[arg(short, long, action = ArgAction::Count, global = true, help_heading = "Diagnostics")]
    verbose: u8,
}

#[derive(Subcommand)]
enum Command {
    /// Explore an app
    #[command(after_help = examples(&[
        "run --apk app.apk --persona jade",
        "run --apk app.apk --secret PASSWORD --setup sign-in.yaml --deny 'Delete all'",
        "run --apk app.apks --device all --max-time 1h",
        "run --resume droidagent-runs/RUN",
    ]))]
    Run(Box<RunConfig>),
    /// Explore the built-in sample app, which has three crashes; it takes run's options
    #[command(after_help = examples(&["demo", "demo --persona layla --code-coverage"]))]
    Demo(Box<RunConfig>),
    /// Drive an app by hand, and save the steps as a script
    #[command(after_help = examples(&["shell --apk app.apk --secret PASSWORD --save sign-in.yaml"]))]
    Shell(Box<shell::ShellConfig>),
    /// Play scripts with no model; exits 1 on a crash, 4 on a failed expectation, and 3 if a step cannot be taken
    #[command(after_help = examples(&["replay RUN/crashes/ID/steps.yaml --apk app.apk", "replay tests --apk app.apk --out results"]))]
    Replay(Box<replay::ReplayArgs>),
    /// Let a coding agent drive an app, as an MCP server on standard input and output
    #[command(after_help = examples(&["mcp", "mcp --apk app.apk --secret PASSWORD"]))]
    Mcp(Box<mcp::McpConfig>),
    /// Write a run's reports again from its events, or merge several runs into one
    #[command(after_help = examples(&["report RUN", "report shard-1 shard-2 --out merged"]))]
    Report(report::ReportArgs),
    /// Print a table of runs, across strategies, ablations and seeds
    #[command(after_help = examples(&["compare runs --at-actions 500 --csv"]))]
    Compare(compare::CompareArgs),
    /// List, search or forget what has been learned about apps
    #[command(subcommand)]
    Memory(Box<memory::MemoryCommand>),
    /// Show what droidagent reads from a file
    #[command(subcommand)]
    Inspect(inspect::Inspect),
    /// Check this machine, the device and the model, and say how to fix what is wrong
    Doctor(Box<doctor::DoctorConfig>),
    /// Print a script that completes commands and flags in your shell
    #[command(after_help = examples(&["completions bash > ~/.local/share/bash-completion/completions/droidagent"]))]
    Completions { shell: clap_complete::Shell },
    #[command(hide = true)]
    RelayJvm(Box<relay::RelayArgs>),
}

const EXIT_CODES: &str =
    "Exit codes: 0 no new crash, 1 the app crashed, 2 bad usage or input, 3 could not test, 4 a gate failed";

/// The whole program: parses the process's arguments and runs the command.
pub fn main() -> ExitCode {
    std::sync::LazyLock::force(&crate::interrupt::PROCESS_START);
    // `console` would still colour under CLICOLOR_FORCE.
    if variable("NO_COLOR").is_some() {
        console::set_colors_enabled(false);
        console::set_colors_enabled_stderr(false);
    }
    let mut result = match Cli::command().try_get_matches() {
        Ok(matches) => dispatch(&matches),
        Err(error) if error.use_stderr() => error.exit(),
        // The help or the version was asked for.
        Err(text) => {
            output::note_result(text.print());
            Ok(Verdict::Clean)
        }
    };
    if let Some(error) = output::first_failure() {
        let why = format!("standard output cannot be written ({error}); free some space, or send it elsewhere");
        match result {
            Ok(Verdict::Clean) => result = Err(Failure::CouldNotTest(why)),
            _ => print_error(&why),
        }
    }
    if let Err(failure) = &result {
        print_error(&failure.to_string());
    }
    ExitCode::from(exit_code(&result))
}

fn exit_code(result: &Result<Verdict, Failure>) -> u8 {
    match result {
        Ok(Verdict::Clean) => 0,
        Ok(Verdict::Crashed) => 1,
        Err(Failure::BadInput(_)) => 2,
        Ok(Verdict::CouldNotTest) | Err(Failure::CouldNotTest(_)) => 3,
        Ok(Verdict::GateFailed) => 4,
    }
}

fn dispatch(matches: &ArgMatches) -> Result<Verdict, Failure> {
    let cli = Cli::from_arg_matches(matches).map_err(bad_input)?;
    logging::init(cli.verbose)?;
    // The commands that take a config file put its options under their flags.
    let flags = matches.subcommand().map_or(matches, |(_, flags)| flags);
    match cli.command {
        Command::Run(_) => run::run(&RunConfig::load(flags, false)?),
        Command::Demo(_) => run::run(&RunConfig::load(flags, true)?),
        Command::Shell(_) => shell::shell(&Layers::configured(flags)?),
        Command::Replay(arguments) => replay::replay(&arguments, &Layers::configured(flags)?),
        Command::Mcp(_) => mcp::serve(&Layers::configured(flags)?),
        Command::Doctor(_) => doctor::doctor(&Layers::configured(flags)?),
        Command::Report(arguments) => report::report(&arguments),
        Command::Compare(arguments) => compare::compare(&arguments),
        Command::Memory(command) => memory::memory(&command),
        Command::Inspect(what) => inspect::inspect(&what),
        Command::RelayJvm(arguments) => relay::relay(&arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "droidagent", &mut script);
            print(&String::from_utf8_lossy(&script));
            Ok(Verdict::Clean)
        }
    }
}

/// The options that a config file or a variable can set. Each command takes those that it has.
fn file_options() -> Vec<Arg> {
    let commands = [
        config::command_of::<RunConfig>(),
        config::command_of::<replay::ReplayConfig>(),
        config::command_of::<shell::ShellConfig>(),
        config::command_of::<mcp::McpConfig>(),
        config::command_of::<doctor::DoctorConfig>(),
    ];
    let mut options: Vec<_> = commands.iter().flat_map(|command| command.get_arguments().cloned()).collect();
    options.sort_by_key(|option| option.get_id().to_string());
    options.dedup_by_key(|option| option.get_id().to_string());
    options
}

fn examples(lines: &[&str]) -> String {
    let lines: String = lines.iter().map(|line| format!("  droidagent {line}\n")).collect();
    format!("Examples:\n{lines}\n{EXIT_CODES}")
}

fn interrupt() -> Result<Interrupt, Failure> {
    Interrupt::on_signals().map_err(|error| Failure::CouldNotTest(format!("signals cannot be handled ({error})")))
}

fn duration(text: &str) -> Result<Duration, String> {
    let parsed = text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(text)).ok();
    parsed
        .filter(|time| !time.is_zero() && *time <= LONGEST_RUN)
        .ok_or_else(|| "write a time like 90s, 10m or 2h".to_owned())
}
