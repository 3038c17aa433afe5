//! `droidagent run` and `droidagent demo`.

mod config;
mod findings;
mod gates;
mod goals;
mod method;
mod resume;
mod settings;

pub use config::{DenyArgs, RunConfig};

use std::path::Path;
use std::sync::Arc;

use super::baseline::Baseline;
use super::terminal::Terminal;
use super::{Failure, logging, publish, warn};
use crate::events::{RunState, Verdict};
use crate::explore::Settings;
use crate::interrupt::Interrupt;
use crate::model::Source;
use crate::report::ReportContext;
use crate::run::{Caller, RunOutcome, RunRequest};
use crate::store::Monitor;
use crate::text::count;

pub fn run(config: &RunConfig) -> Result<Verdict, Failure> {
    let request = config.request()?;
    run_in_terminal(config, request, &super::interrupt()?.expiring(config.deadline))
}

pub(super) fn run_in_terminal(
    config: &RunConfig,
    request: RunRequest,
    interrupt: &Interrupt,
) -> Result<Verdict, Failure> {
    let terminal = Arc::new(Terminal::new());
    let outcome = run_and_update_baseline(config, request, terminal.clone(), interrupt)?;
    terminal.finish();
    let verdict = publish::conclude(&outcome.state(), &outcome.summary, &outcome.saved);
    if interrupt.is_set() && !interrupt.has_expired() {
        let folder = outcome.folder().to_string_lossy();
        warn(&format!("To go on: droidagent run --resume {}", shlex::try_quote(&folder).unwrap_or_default()));
    }
    verdict
}

pub(super) fn run_and_update_baseline(
    config: &RunConfig,
    request: RunRequest,
    monitor: Arc<dyn Monitor>,
    interrupt: &Interrupt,
) -> Result<RunOutcome, Failure> {
    let mut outcome = crate::run::run(request, config, monitor, interrupt)?;
    if let Some(path) = config.gates.baseline_to_update().filter(|_| outcome.saved.is_ok()) {
        let added = Baseline::update(path, &outcome.state());
        match added {
            Ok(added) => outcome.summary += &format!("Added {} to {}", describe_added(added), path.display()),
            Err(why) => outcome.saved = Err(why),
        }
    }
    Ok(outcome)
}

fn describe_added([crashes, findings]: [usize; 2]) -> String {
    let crashes = count(crashes, "crash", "crashes");
    if findings == 0 {
        crashes
    } else {
        format!("{crashes} and {}", count(findings, "other finding", "other findings"))
    }
}

impl Caller for RunConfig {
    fn on_start(&self, folder: &Path) {
        logging::write_to_folder(folder);
    }

    fn stored_options(&self, settings: &Settings, folder: &Path) -> serde_json::Value {
        let mut config = self.clone();
        config.subject.launcher = Some(settings.launcher.clone());
        config.out = Some(folder.to_owned());
        config.seed = Some(settings.seed);
        config.device.now = settings.targets[0].start_time();
        config.strategy = Some(settings.strategy);
        let text_goals = settings.method.goals.iter().filter(|goal| !settings.method.test_goals.contains(goal));
        config.method.goal = self.test_paths().into_iter().chain(text_goals.cloned()).collect();
        config.model.model = settings.model.as_ref().map(|model| model.model.clone());
        config.server.base_url = settings.model.as_ref().and_then(|model| match &model.source {
            Source::Server(server) => Some(server.shown_url()),
            Source::Saved(_) => None,
        });
        super::config::to_record(&config)
    }

    fn report_context<'a>(&self, state: &RunState, folder: &'a Path) -> Result<ReportContext<'a>, Failure> {
        publish::report_context(state, folder)
    }
}
