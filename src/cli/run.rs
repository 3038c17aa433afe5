//! `droidagent run`.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use serde::Serialize;
use serde_json::json;

use super::{Failure, bad_input, print};
use crate::action::{DenyRules, Rule};
use crate::agent::Strategy;
use crate::apk::App;
use crate::device::jvm::JvmOptions;
use crate::events::{self, Event, Start, Verdict};
use crate::interrupt::Interrupt;
use crate::model::ModelOptions;
use crate::persona::Persona;
use crate::report;
use crate::run::{Limits, Recorder, RunError, Settings};
use crate::screen::wire_name;

const DEFAULT_MODEL: &str = "gpt-4o-mini";
const DEFAULT_BASE_URL: &str = "https://api.openai.com/v1";
const RUNS_FOLDER: &str = "droidagent-runs";
const LONGEST_RUN: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Args)]
pub struct RunArgs {
    /// The app to test
    #[arg(long, value_name = "FILE")]
    apk: PathBuf,
    /// Who uses the app: jade, or a YAML file
    #[arg(long, value_name = "NAME|FILE", default_value = "jade")]
    persona: String,
    /// Where the app runs
    #[arg(long, value_enum, default_value = "auto")]
    device: DeviceChoice,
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

    /// The model's name; its key is read from OPENAI_API_KEY [default: gpt-4o-mini]
    #[arg(long, value_name = "NAME", help_heading = "Model")]
    model: Option<String>,
    /// Any OpenAI-compatible server [default: OPENAI_BASE_URL, or OpenAI's]
    #[arg(long, value_name = "URL", help_heading = "Model")]
    base_url: Option<String>,

    /// Let the app use the network
    #[arg(long, help_heading = "JVM device")]
    app_network: bool,
    /// Run the app's code with all of your rights, your files and the network included
    #[arg(long, help_heading = "JVM device")]
    unconfined: bool,
    /// Where jars and converted apps are kept [default: droidagent/ in your cache folder]
    #[arg(long, value_name = "DIR", env = "DROIDAGENT_CACHE_DIR", help_heading = "JVM device")]
    cache_dir: Option<PathBuf>,
    /// Fetch the jars from this Maven repository or folder, and not through mvn
    #[arg(
        long,
        value_name = "URL|DIR",
        env = "DROIDAGENT_JAR_REPOSITORY",
        hide_env_values = true,
        help_heading = "JVM device"
    )]
    jar_repository: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
enum DeviceChoice {
    /// The best that there is
    Auto,
    /// The built-in JVM device
    Jvm,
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
        let app = App::open(&self.apk).map_err(bad_input)?;
        let see_activities = format!("`droidagent inspect apk {}` lists its activities", self.apk.display());
        let launcher = match &self.launcher {
            Some(name) => app
                .find_enabled(name)
                .ok_or_else(|| format!("the app has no enabled activity {name}; {see_activities}")),
            None => app
                .launcher()
                .ok_or_else(|| format!("the app has no launcher; name an activity with --launcher ({see_activities})")),
        };
        let model_is_configured =
            self.model.is_some() || self.base_url.is_some() || variable("OPENAI_API_KEY").is_some();
        let strategy = self.strategy.unwrap_or(if model_is_configured { Strategy::Hybrid } else { Strategy::Rules });
        Ok(Settings {
            launcher: launcher.map_err(bad_input)?.to_owned(),
            persona: Persona::load(&self.persona).map_err(bad_input)?,
            deny: self.deny_rules(&app)?,
            strategy,
            // Small enough to type, and for any JSON reader to keep exact.
            seed: self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000)),
            limits: Limits {
                max_time: self.max_time,
                max_actions: self.max_actions,
                until_covered: self.until_covered,
            },
            model: strategy.needs_model().then(|| self.model_options()).transpose()?,
            jvm: JvmOptions {
                cache_dir: self.cache_dir.clone(),
                jar_repository: self.jar_repository.clone(),
                app_network: self.app_network,
                unconfined: self.unconfined,
            },
            app,
        })
    }

    fn deny_rules(&self, app: &App) -> Result<DenyRules, Failure> {
        let is_unknown = |rule: &&Rule| {
            rule.is_about_activities() && !app.activities.iter().any(|activity| rule.denies_activity(&activity.name))
        };
        if let Some(rule) = self.deny.iter().find(is_unknown) {
            return Err(bad_input(format!(
                "--deny {} names no activity of the app; `droidagent inspect apk` lists them",
                rule.source
            )));
        }
        Ok(DenyRules {
            user: self.deny.clone(),
            built_in: !self.no_default_deny,
            has_network: self.app_network || self.unconfined,
        })
    }

    fn model_options(&self) -> Result<ModelOptions, Failure> {
        let api_key = variable("OPENAI_API_KEY");
        let base_url = match self.base_url.clone().or_else(|| variable("OPENAI_BASE_URL")) {
            Some(url) if reqwest::Url::parse(&url).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) => url,
            Some(_) => {
                return Err(bad_input(
                    "the model's base URL is not an http(s) URL; write it like http://localhost:11434/v1",
                ));
            }
            None if api_key.is_some() => DEFAULT_BASE_URL.to_owned(),
            None => return Err(bad_input("a model needs a server; set OPENAI_API_KEY, or name one with --base-url")),
        };
        let model = self.model.clone().unwrap_or_else(|| DEFAULT_MODEL.to_owned());
        Ok(ModelOptions { model, base_url, api_key, max_tokens: self.max_tokens })
    }
}

fn now() -> String {
    humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string()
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
    lines.push(match (arguments.unconfined, arguments.app_network) {
        (true, _) => "Device: the JVM device, NOT confined: the app can reach your files and the network".to_owned(),
        (false, network) => {
            format!("Device: the JVM device, confined, {} network", if network { "with" } else { "with no" })
        }
    });
    if !app.native_libraries.is_empty() {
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
            "apk": [arguments.apk.to_string_lossy()],
            "persona": arguments.persona,
            "device": arguments.device,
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
            "app_network": arguments.app_network,
            "unconfined": arguments.unconfined,
            "cache_dir": arguments.cache_dir.as_ref().map(|folder| folder.to_string_lossy()),
        }),
        package: app.package.clone(),
        label: app.label.clone(),
        version: app.version.clone(),
        counted: app.counted(),
        excluded: app.excluded(),
        deny,
    }
}
