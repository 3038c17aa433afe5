//! `droidagent run` and `droidagent demo`.

mod config;
mod findings;
mod gates;
mod method;
mod opening;
mod resume;
mod settings;

pub use config::{DenyArgs, RunConfig};

use std::sync::Arc;

use super::baseline::Baseline;
use super::publish::publish;
use super::terminal::Terminal;
use super::{Failure, folder, logging, print, warn};
use crate::events::{Event, RunInfo, Verdict};
use crate::explore::{self, Settings};
use crate::interrupt::Interrupt;
use crate::session::SessionError;
use crate::text::count;

pub fn run(config: &RunConfig) -> Result<Verdict, Failure> {
    let known_crashes = config.gates.known_crashes()?;
    let settings = config.settings()?;
    run_with(config, settings, known_crashes, &super::interrupt()?.expiring(config.deadline))
}

/// Makes or takes over the run's folder, explores, and writes the reports.
pub(super) fn run_with(
    config: &RunConfig,
    mut settings: Settings,
    known_crashes: Vec<String>,
    interrupt: &Interrupt,
) -> Result<Verdict, Failure> {
    let terminal = Arc::new(Terminal::new());
    let recorder = match &config.resume {
        Some(folder) => resume::open(folder, terminal.clone())?,
        None => folder::create(config.out.as_deref(), &settings.app.package, terminal.clone())?,
    };
    let model_notice = settings.fall_back_to_rules(interrupt);
    let mut info = RunInfo { known_crashes, ..opening::run_info(config, &settings, recorder.folder()) };
    if let Some(folder) = &config.resume {
        resume::take_over(folder, &recorder.state(), &mut info, &mut settings)?;
    }
    for (index, target) in settings.targets.iter_mut().enumerate() {
        target.keep_data_as(format!("{}-{index}", info.id));
    }
    logging::write_to_folder(recorder.folder());
    tracing::debug!(options = %info.settings, "starting the run");
    terminal.say(&opening::lines(config, &settings, &recorder.state()));

    let beginning = if config.resume.is_some() { Event::RunResumed } else { Event::RunStarted };
    let logged = recorder
        .emit(beginning(Box::new(info)))
        .and_then(|()| model_notice.map_or(Ok(()), |text| recorder.notify(&text)))
        .and_then(|()| explore::execute(&mut settings, &recorder, interrupt));
    terminal.finish();
    let state = recorder.state();
    let written = publish(&state, recorder.folder())?;
    if interrupt.is_set() && !interrupt.has_expired() {
        let folder = recorder.folder().to_string_lossy();
        warn(&format!("To go on: droidagent run --resume {}", shlex::try_quote(&folder).unwrap_or_default()));
    }
    let mut saved = logged.and(written).map_err(|error| SessionError::Write(error).to_string());
    if let Some(path) = config.gates.baseline_to_update().filter(|_| saved.is_ok()) {
        let added = Baseline::update(path, &state);
        saved = added.map(|[crashes, findings]| {
            let others = if findings > 0 {
                format!(" and {}", count(findings, "other finding", "other findings"))
            } else {
                String::new()
            };
            print(&format!("Added {}{others} to {}", count(crashes, "crash", "crashes"), path.display()));
        });
    }
    super::publish::verdict(&state, saved)
}
