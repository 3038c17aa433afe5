//! Runs a command line as `main` would, but on a scripted device and with its output kept.

use std::path::Path;

use clap::{ArgMatches, CommandFactory, FromArgMatches};

use crate::apk::App;
use crate::cli::config::{DEFAULT_FILE, Layers};
use crate::cli::replay::ReplayConfig;
use crate::cli::run::{RunConfig, run_in_terminal};
use crate::cli::target::DeviceArgs;
use crate::cli::terminal::Terminal;
use crate::cli::{self, Cli, Command, Failure, bad_input};
use crate::device::Target;
use crate::events::Verdict;
use crate::interrupt::Interrupt;
pub use crate::testing::apps::*;
pub use crate::testing::common::server::*;
pub use crate::testing::common::*;
use crate::testing::process;
pub use crate::testing::process::set_variable;
pub use crate::testing::{Input, ScriptedApp, ScriptedTarget};
use crate::text::simple_name;

impl Run {
    /// `droidagent run` with the sample's manifest, unless the options name another APK.
    pub fn of(target: impl Into<ScriptedTarget>, options: &str) -> Self {
        let apk = if options.contains("--apk") { String::new() } else { format!("--apk {SAMPLE}") };
        let seed = if options.contains("--seed") { "" } else { "--seed 1" };
        let options = Vec::from_iter(words(options)).join(" ");
        Self::command(target, &format!("run --device jvm --out {{out}} {apk} {seed} {options}"))
    }

    /// Any command. `{out}` stands for the folder that `path` and `summary` read.
    pub fn command(target: impl Into<ScriptedTarget>, line: &str) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let line = line.replace("{out}", &scratch.path().join("run").to_string_lossy());
        let mut run = Self { scratch, code: None, stdout: String::new(), stderr: String::new() };
        run.execute(&target.into(), &line);
        run
    }

    /// A command that uses no device.
    pub fn without_device(line: &str) -> Self {
        Self::command(ScriptedApp::inert(""), line)
    }

    pub fn resume(mut self, target: impl Into<ScriptedTarget>, options: &str) -> Self {
        let line = format!("run --resume {} {options}", self.folder());
        self.execute(&target.into(), &line);
        self
    }

    pub fn folder(&self) -> String {
        self.path("").display().to_string()
    }

    pub fn reached(&self) -> usize {
        self.summary()["activities"]["reached"].as_array().unwrap().len()
    }

    /// The script of the first crash.
    pub fn script(&self) -> String {
        self.read(self.of_crashes("script")[0].as_str().unwrap())
    }

    fn execute(&mut self, target: &ScriptedTarget, line: &str) {
        assert!(!Path::new(DEFAULT_FILE).exists(), "the tests would take their options from {DEFAULT_FILE}");
        console::set_colors_enabled(false);
        console::set_colors_enabled_stderr(false);
        cli::terminal::LIVE_LINES.set_draw_target(indicatif::ProgressDrawTarget::hidden());
        set_variable("HF_HUB_OFFLINE", "1");
        let result = parse(line).map_err(bad_input).and_then(|matches| dispatch(&matches, target));
        if let Err(Failure::BadInput(message) | Failure::CouldNotTest(message)) = &result {
            cli::print_error(message);
        }
        self.code = Some(cli::exit_code(&result).into());
        self.stdout = process::stdout().take_text();
        self.stderr = process::stderr().take_text();
    }
}

impl Server {
    /// A run of the notes app with this server's model.
    pub fn run(&self, options: &str) -> Run {
        Run::of(notes(), &self.options(options))
    }
}

/// Writes a file that lasts as long as the result does.
pub fn file_with(contents: &str) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, contents).unwrap();
    file
}

/// The words after `droidagent`. clap would read a few of the process's real variables, so it is given none.
pub fn parse(line: &str) -> Result<ArgMatches, clap::Error> {
    fn without_variables(command: clap::Command) -> clap::Command {
        command.mut_args(|option| option.env(None)).mut_subcommands(without_variables)
    }
    without_variables(Cli::command()).try_get_matches_from(shlex::split(&format!("droidagent {line}")).unwrap())
}

fn dispatch(matches: &ArgMatches, target: &ScriptedTarget) -> Result<Verdict, Failure> {
    let (name, flags) = matches.subcommand().unwrap();
    match Cli::from_arg_matches(matches).map_err(bad_input)?.command {
        Command::Run(_) => {
            let config = RunConfig::load(flags, false)?;
            assert_asks_no_adb(&config.device);
            let mut request = config.request()?;
            swap(target, &mut request.settings.targets, &mut request.settings.app);
            run_in_terminal(&config, request, &Interrupt::default())
        }
        Command::Replay(arguments) => {
            let config: ReplayConfig = Layers::configured(flags)?;
            assert_asks_no_adb(&config.device);
            let mut loaded = config.load(&arguments.scripts)?;
            swap(target, &mut loaded.subject.targets, &mut loaded.subject.app);
            loaded.play(arguments.out.as_deref(), &Terminal::new(), cli::print, &Interrupt::default())
        }
        Command::Report(arguments) => cli::report::report(&arguments),
        Command::Compare(arguments) => cli::compare::compare(&arguments),
        Command::Memory(command) => cli::memory::memory(&command),
        _ => panic!("{name} is tested through the binary"),
    }
}

fn assert_asks_no_adb(device: &DeviceArgs) {
    assert_eq!(device.device, ["jvm"], "choosing any other device would ask this machine's adb server");
}

fn swap(scripted: &ScriptedTarget, targets: &mut [Box<dyn Target>], app: &mut App) {
    targets.fill_with(|| Box::new(scripted.clone()));
    app.activities.retain(|activity| scripted.app.activities.contains(&simple_name(&activity.name)));
}
