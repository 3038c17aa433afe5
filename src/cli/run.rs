//! `droidagent run`.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::model::ModelArgs;
use super::target::DeviceArgs;
use super::{Failure, bad_input, duration, print};
use crate::action::{DenyRules, Rule};
use crate::agent::Strategy;
use crate::apk::App;
use crate::device::{Target, adb};
use crate::events::{self, Event, Start, Verdict};
use crate::interrupt::Interrupt;
use crate::model::ModelOptions;
use crate::persona::Persona;
use crate::report;
use crate::run::{Limits, Recorder, RunError, Settings};
use crate::screen::wire_name;

const RUNS_FOLDER: &str = "droidagent-runs";

#[derive(Args)]
pub struct RunArgs {
    /// The app to test; for splits, the base first and then once for each
    #[arg(long, value_name = "FILE", required_unless_present = "package")]
    apk: Vec<PathBuf>,
    /// Test an app that is installed on the phone, with the data that it has
    #[arg(long, value_name = "NAME", conflicts_with_all = ["apk", "reinstall"])]
    package: Option<String>,
    /// Who uses the app: jade, or a YAML file
    #[arg(long, value_name = "NAME|FILE", default_value = "jade")]
    persona: String,
    /// The activity to start from [default: the app's launcher]
    #[arg(long, value_name = "ACTIVITY")]
    launcher: Option<String>,
    /// The run's folder [default: a new one under droidagent-runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Fixes every random choice [default: a new one, printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Who chooses the actions [default: hybrid with a model, otherwise rules]
    #[arg(long, value_enum)]
    strategy: Option<Strategy>,

    /// Never act on this: TEXT, text:TEXT, id:ID, activity:NAME or pattern:REGEX; repeatable
    #[arg(long, value_name = "RULE", help_heading = "Doing no harm")]
    deny: Vec<Rule>,
    /// Allow signing out, paying, calling, messaging, posting and the like
    #[arg(long, help_heading = "Doing no harm")]
    no_default_deny: bool,

    /// Stop exploring after this long
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = duration, help_heading = "Limits")]
    max_time: Duration,
    /// Stop after this many actions
    #[arg(long, value_name = "N", default_value_t = 8000, value_parser = clap::value_parser!(u64).range(1..), help_heading = "Limits")]
    max_actions: u64,
    /// Stop using the model after this many tokens
    #[arg(long, value_name = "N", default_value_t = 500_000, value_parser = clap::value_parser!(u64).range(1..), help_heading = "Limits")]
    max_tokens: u64,
    /// Stop once every activity has been reached
    #[arg(long, help_heading = "Limits")]
    until_covered: bool,

    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten, next_help_heading = "Device")]
    device: DeviceArgs,
}

pub fn run(arguments: &RunArgs) -> Result<Verdict, Failure> {
    let settings = arguments.resolve()?;
    let interrupt = Interrupt::on_signals()
        .map_err(|error| Failure::CouldNotTest(format!("signals cannot be handled ({error})")))?;
    let mut recorder = create_recorder(arguments.out.as_deref(), &settings.app)?;
    recorder.live().say(&opening_lines(arguments, &settings));
    let start = Event::RunStarted(Box::new(start_of(arguments, &settings, recorder.folder())));
    let logged = recorder.emit(start).and_then(|()| crate::run::execute(&settings, &mut recorder, &interrupt));
    let written = report::write_files(recorder.state(), recorder.folder());
    print(&report::closing_summary(recorder.state(), recorder.folder()));
    logged.and(written).map_err(|error| Failure::CouldNotTest(RunError::Folder(error).to_string()))?;
    match recorder.state().verdict() {
        Verdict::CouldNotTest => Err(Failure::CouldNotTest(recorder.state().stopped_because.clone())),
        verdict => Ok(verdict),
    }
}

impl RunArgs {
    fn resolve(&self) -> Result<Settings, Failure> {
        // Files are checked before any device is looked for.
        let given = self.apk.first().map(|base| App::open(base)).transpose().map_err(bad_input)?;
        let persona = Persona::load(&self.persona).map_err(bad_input)?;
        let target = self.device.choose(&self.apk)?;
        let app = given.map_or_else(|| self.installed_app(&target), Ok)?;
        let apk = self.apk.first().map_or("FILE".into(), |base| base.to_string_lossy());
        let see_activities = format!("`droidagent inspect apk {apk}` lists its activities");
        let launcher = match &self.launcher {
            Some(name) => app
                .find_enabled(name)
                .ok_or_else(|| format!("the app has no enabled activity {name}; {see_activities}")),
            None => app
                .launcher()
                .ok_or_else(|| format!("the app has no launcher; name an activity with --launcher ({see_activities})")),
        };
        let strategy =
            self.strategy.unwrap_or(if self.model.is_configured() { Strategy::Hybrid } else { Strategy::Rules });
        Ok(Settings {
            launcher: launcher.map_err(bad_input)?.to_owned(),
            persona,
            deny: self.deny_rules(&app, &target)?,
            strategy,
            // Small enough to type, and for any JSON reader to keep exact.
            seed: self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000)),
            limits: Limits {
                max_time: self.max_time,
                max_actions: self.max_actions,
                until_covered: self.until_covered,
            },
            model: strategy.needs_model().then(|| self.model.options(self.max_tokens)).transpose()?,
            target,
            app,
        })
    }

    fn installed_app(&self, target: &Target) -> Result<App, Failure> {
        let (Some(package), Target::Adb(options)) = (&self.package, target) else {
            return Err(bad_input("name the app with --apk"));
        };
        let copy = tempfile::NamedTempFile::new()
            .map_err(|error| Failure::CouldNotTest(format!("no temporary file can be made ({error}); set TMPDIR")))?;
        adb::fetch_installed(&options.adb, package, copy.path())?;
        App::open(copy.path()).map_err(bad_input)
    }

    fn deny_rules(&self, app: &App, target: &Target) -> Result<DenyRules, Failure> {
        let is_unknown = |rule: &&Rule| {
            rule.is_about_activities() && !app.activities.iter().any(|activity| rule.denies_activity(&activity.name))
        };
        if let Some(rule) = self.deny.iter().find(is_unknown) {
            return Err(bad_input(format!(
                "--deny {} names no activity of the app; `droidagent inspect apk` lists them",
                rule.source
            )));
        }
        Ok(DenyRules { user: self.deny.clone(), built_in: !self.no_default_deny, has_network: target.has_network() })
    }
}

fn now() -> String {
    humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string()
}

fn create_recorder(out: Option<&Path>, app: &App) -> Result<Recorder, Failure> {
    let stem = format!("{}-{}", now().replace(':', ""), app.package);
    let mut folder = out.map_or_else(|| Path::new(RUNS_FOLDER).join(&stem), Path::to_owned);
    let mut number = 1;
    loop {
        match Recorder::create(&folder) {
            Ok(recorder) => return Ok(recorder),
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
                return Err(bad_input(format!(
                    "{} cannot be written ({error}); name another folder with --out",
                    folder.display()
                )));
            }
            Err(_) if out.is_some() => {
                return Err(bad_input(format!(
                    "{} holds an earlier run; name another folder with --out",
                    folder.display()
                )));
            }
            Err(_) => number += 1,
        }
        folder = Path::new(RUNS_FOLDER).join(format!("{stem}-{number}"));
    }
}

fn opening_lines(arguments: &RunArgs, settings: &Settings) -> String {
    let Settings { app, persona, launcher, seed, .. } = settings;
    let why = match (arguments.strategy, &settings.model) {
        (Some(_), _) => "as asked",
        (None, Some(_)) => "since a model is configured",
        (None, None) => "since no model is configured",
    };
    let mut lines = vec![
        format!("Testing {} ({}) as {}, from {launcher}", app.label, app.package, persona.name),
        format!("Strategy: {}, {why}. Seed: {seed}", wire_name(&settings.strategy)),
    ];
    lines.extend(settings.model.iter().map(|model| {
        format!(
            "Screens will be sent to {} at {}, for up to {} tokens",
            model.model,
            model.shown_url(),
            model.max_tokens
        )
    }));
    lines.push(match &settings.target {
        Target::Adb(options) => format!("Device: {}, read with {}", options.adb.serial, wire_name(&options.reader)),
        Target::Jvm(options) if options.unconfined => {
            "Device: the JVM device, NOT confined: the app can reach your files and the network".to_owned()
        }
        Target::Jvm(options) => format!(
            "Device: the JVM device, confined, {} network",
            if options.app_network { "with" } else { "with no" }
        ),
    });
    if matches!(settings.target, Target::Jvm(_)) && !app.native_libraries.is_empty() {
        lines.push(format!(
            "It cannot load the app's native libraries: {}",
            crate::text::one_line(&app.native_libraries.join(", "), 200)
        ));
    }
    lines.join("\n")
}

fn start_of(arguments: &RunArgs, settings: &Settings, folder: &Path) -> Start {
    let app = &settings.app;
    let deny: Vec<_> = arguments.deny.iter().map(|rule| rule.source.clone()).collect();
    Start {
        format: events::FORMAT,
        droidagent: env!("CARGO_PKG_VERSION").to_owned(),
        started_at: now(),
        seed: settings.seed,
        strategy: wire_name(&settings.strategy),
        settings: json!({
            "apk": arguments.apk.iter().map(|apk| apk.to_string_lossy()).collect::<Vec<_>>(),
            "package": arguments.package,
            "persona": arguments.persona,
            "device": arguments.device.device,
            "reader": arguments.device.reader,
            "reinstall": arguments.device.reinstall,
            "launcher": settings.launcher,
            "out": folder.to_string_lossy(),
            "seed": settings.seed,
            "strategy": settings.strategy,
            "deny": deny,
            "no_default_deny": arguments.no_default_deny,
            "max_time": humantime::format_duration(arguments.max_time).to_string(),
            "max_actions": arguments.max_actions,
            "max_tokens": arguments.max_tokens,
            "until_covered": arguments.until_covered,
            "model": settings.model.as_ref().map(|model| &model.model),
            "base_url": settings.model.as_ref().map(ModelOptions::shown_url),
            "app_network": arguments.device.app_network,
            "unconfined": arguments.device.unconfined,
            "cache_dir": arguments.device.cache_dir.as_ref().map(|folder| folder.to_string_lossy()),
        }),
        package: app.package.clone(),
        label: app.label.clone(),
        version: app.version.clone(),
        counted: app.counted(),
        excluded: app.excluded(),
        deny,
    }
}
