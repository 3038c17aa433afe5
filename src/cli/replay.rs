//! `droidagent replay`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use console::style;
use serde::{Deserialize, Serialize};

use super::config::serde_as;
use super::scripts::load_scripts;
use super::subject::{SubjectArgs, open_base};
use super::target::DeviceArgs;
use super::terminal::Terminal;
use super::{Failure, bad_input, duration, interrupt, print};
use crate::action::{DenyRules, Script};
use crate::apk::App;
use crate::device::Progress;
use crate::events::Verdict;
use crate::interrupt::Interrupt;
use crate::report::ScriptResult;
use crate::run::{ReplayNews, ReplayRequest, ScriptToPlay, Subject};
use crate::text::one_line;

#[derive(Args)]
pub struct ReplayArgs {
    /// A script such as a run's crashes/ID/steps.yaml, a Maestro flow, or a folder of them
    #[arg(value_name = "SCRIPT|DIR", required = true)]
    pub scripts: Vec<PathBuf>,
    /// A folder for junit.xml and report.html
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    _config: ReplayConfig,
}

#[derive(Args, Serialize, Deserialize)]
pub struct ReplayConfig {
    #[command(flatten)]
    #[serde(flatten)]
    pub subject: SubjectArgs,
    /// The previous build, on which a script plays until its update step
    #[arg(long, value_name = "FILE", conflicts_with = "package")]
    #[serde(serialize_with = "serde_as::optional_path")]
    pub base_apk: Option<PathBuf>,
    /// How long to wait for each step's control
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = duration)]
    #[serde(with = "serde_as::duration")]
    pub step_timeout: Duration,
    /// Play each script this many times, and report one that passes only sometimes as flaky
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..=1000))]
    pub repeat: u32,
    /// Play only the scripts that have this tag; repeat it for any of several
    #[arg(long, value_name = "NAME")]
    pub tag: Vec<String>,
    /// Leave out the scripts that have this tag; repeatable
    #[arg(long, value_name = "NAME")]
    pub exclude_tag: Vec<String>,
    /// Store the screen wherever a script's picture is missing or differs
    #[arg(long)]
    pub update_screenshots: bool,
    /// Give up after this long, setting up included
    #[arg(long, value_name = "TIME", value_parser = duration)]
    #[serde(with = "serde_as::optional_duration")]
    pub deadline: Option<Duration>,
    #[command(flatten, next_help_heading = "Device")]
    #[serde(flatten)]
    pub device: DeviceArgs,
}

/// A replay with its files loaded and its device chosen.
pub struct LoadedReplay {
    pub subject: Subject,
    base: Option<(App, String)>,
    scripts: Vec<ScriptToPlay>,
    step_timeout: Duration,
    repeat: u32,
    updates_screenshots: bool,
}

pub fn replay(arguments: &ReplayArgs, config: &ReplayConfig) -> Result<Verdict, Failure> {
    let loaded = config.load(&arguments.scripts)?;
    loaded.play(arguments.out.as_deref(), &Terminal::new(), print, &interrupt()?.expiring(config.deadline))
}

impl ReplayConfig {
    /// Checks every script against the app.
    pub fn load(&self, paths: &[PathBuf]) -> Result<LoadedReplay, Failure> {
        let loaded = self.with_tags(load_scripts(paths, &self.subject.values())?)?;
        let subject = self.subject.resolve(&self.device.within(self.deadline).first_only(), None, false)?;
        let base = match &self.base_apk {
            _ if !loaded.iter().any(|(_, script)| script.updates()) => None,
            Some(path) => Some(open_base(path, &subject.app, &subject.launcher, self.device.cache_dir.clone())?),
            None => return Err(bad_input("a script has an update step; name the build before it with --base-apk")),
        };
        let mut scripts = Vec::new();
        for (path, mut script) in loaded {
            script.now = self.device.now.or(script.now);
            let launcher = check(&script, &subject, self.subject.launcher.is_some());
            let launcher = launcher.map_err(|why| bad_input(format!("in {}, {why}", path.display())))?.to_owned();
            scripts.push(ScriptToPlay { path, script, launcher });
        }
        Ok(LoadedReplay {
            subject,
            base,
            scripts,
            step_timeout: self.step_timeout,
            repeat: self.repeat,
            updates_screenshots: self.update_screenshots,
        })
    }

    fn with_tags(&self, mut scripts: Vec<(PathBuf, Script)>) -> Result<Vec<(PathBuf, Script)>, Failure> {
        let all = BTreeSet::from_iter(scripts.iter().flat_map(|(_, script)| &script.tags).map(|tag| one_line(tag, 40)));
        scripts.retain(|(_, script)| {
            let has_any = |wanted: &[String]| wanted.iter().any(|tag| script.tags.contains(tag));
            (self.tag.is_empty() || has_any(&self.tag)) && !has_any(&self.exclude_tag)
        });
        if scripts.is_empty() {
            let all = if all.is_empty() { "none".to_owned() } else { Vec::from_iter(all).join(", ") };
            return Err(bad_input(format!("no script is left to play; choose among the tags that they have: {all}")));
        }
        Ok(scripts)
    }
}

impl LoadedReplay {
    /// `show` gets each script's result as text, and then the totals.
    pub fn play(
        self,
        out: Option<&Path>,
        progress: &dyn Progress,
        mut show: impl FnMut(&str),
        interrupt: &Interrupt,
    ) -> Result<Verdict, Failure> {
        let Self { subject, base, scripts, step_timeout, repeat, updates_screenshots } = self;
        let no_rules = DenyRules::default();
        let request = ReplayRequest {
            scripts,
            app: &subject.app,
            base: base.as_ref().map(|(app, launcher)| (app, launcher.as_str())),
            target: subject.targets[0].as_ref(),
            session: subject.session_config(&no_rules),
            setup: subject.setup.as_ref(),
            step_timeout,
            repeat,
            updates_screenshots,
            out,
        };
        let tell = |news: ReplayNews| match news {
            ReplayNews::Result(result) => show(&describe(result)),
            ReplayNews::Totals(totals) => show(&format!("{}\n", style(totals).bold())),
        };
        crate::run::replay(&request, progress, tell, interrupt)
    }
}

/// Returns the activity that the script starts from.
fn check<'a>(script: &Script, subject: &'a Subject, launcher_was_given: bool) -> Result<&'a str, String> {
    subject.check(script)?;
    match script.launcher.as_ref().filter(|_| !launcher_was_given) {
        Some(name) => subject
            .app
            .find_enabled(name)
            .ok_or_else(|| "the launcher is not an activity of the app; change it".to_owned()),
        None => Ok(&subject.launcher),
    }
}

fn describe(ScriptResult { script, name, verdict, heading, detail, .. }: &ScriptResult) -> String {
    let coloured = match verdict {
        Verdict::Crashed | Verdict::GateFailed => style(heading).red(),
        Verdict::Clean => style(heading).green(),
        Verdict::CouldNotTest => style(heading).yellow(),
    };
    let name = name.as_ref().map(|name| format!(" ({})", one_line(name, 100))).unwrap_or_default();
    format!("{script}{name}: {}\n{detail}", coloured.bold())
}
