//! A run from its folder to its reports.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Failure, folder, opening, resume};
use crate::events::{Event, Gates, KnownFinding, RunInfo, RunState, Verdict};
use crate::explore::{self, Settings};
use crate::interrupt::Interrupt;
use crate::report::{self, ReportContext};
use crate::session::SessionError;
use crate::store::{Monitor, Recorder};

pub struct RunRequest {
    pub settings: Settings,
    /// Why the strategy was chosen, such as "as asked".
    pub strategy_reason: &'static str,
    pub folder: RunFolder,
    pub gates: Gates,
    pub baseline: Vec<KnownFinding>,
}

pub enum RunFolder {
    /// With no path, one is made under `droidagent-runs/`.
    New(Option<PathBuf>),
    Resumed(PathBuf),
}

/// What a run needs from whoever knows its options by name.
pub trait Caller {
    /// Called once, before the run's first event.
    fn on_start(&self, folder: &Path);
    /// The options to store, with the choices that were made for the user.
    fn stored_options(&self, settings: &Settings, folder: &Path) -> serde_json::Value;
    fn report_context<'a>(&self, state: &RunState, folder: &'a Path) -> Result<ReportContext<'a>, Failure>;
}

/// A run that has ended, in whatever way.
pub struct RunOutcome {
    recorder: Recorder,
    /// The closing summary. There is one even if no file could be written.
    pub summary: String,
    /// The error says why some of the results are not on disk.
    pub saved: Result<(), String>,
}

impl RunOutcome {
    pub fn state(&self) -> impl Deref<Target: Deref<Target = RunState>> {
        self.recorder.state()
    }

    pub fn folder(&self) -> &Path {
        self.recorder.folder()
    }
}

/// Makes or takes over the run's folder, explores, and writes the reports. It fails only if the run cannot begin.
pub fn run(
    mut request: RunRequest,
    caller: &dyn Caller,
    monitor: Arc<dyn Monitor>,
    interrupt: &Interrupt,
) -> Result<RunOutcome, Failure> {
    let recorder = match &request.folder {
        RunFolder::New(path) => folder::create(path.as_deref(), &request.settings.app.package, monitor)?,
        RunFolder::Resumed(path) => resume::open(path, monitor)?,
    };
    let folder = recorder.folder();
    if request.settings.model.is_some() {
        recorder.progress().detail("Checking the model");
    }
    let model_notice = request.settings.fall_back_to_rules(interrupt);
    if model_notice.is_some() {
        request.strategy_reason = "since the default model cannot be used";
    }
    let mut info =
        RunInfo { settings: caller.stored_options(&request.settings, folder), ..opening::run_info(&request) };
    let is_resumed = matches!(request.folder, RunFolder::Resumed(_));
    if is_resumed {
        resume::take_over(folder, &recorder.state(), &mut info, &mut request.settings)?;
    }
    for (index, target) in request.settings.targets.iter_mut().enumerate() {
        target.keep_data_as(format!("{}-{index}", info.id));
    }
    caller.on_start(folder);
    tracing::debug!(options = %info.settings, "starting the run");
    let opening_lines = opening::lines(&request, &recorder.state());
    recorder.progress().step(&opening_lines);

    let beginning = if is_resumed { Event::RunResumed } else { Event::RunStarted };
    let logged = recorder.emit(beginning(Box::new(info))).and_then(|()| {
        if let Some(text) = model_notice {
            recorder.notify(&text)?;
        }
        explore::execute(&mut request.settings, &recorder, interrupt)
    });

    let state = recorder.state();
    let context = caller.report_context(&state, folder)?;
    let saved = logged.and(report::write_files(&state, &context));
    let summary = report::closing_summary(&state, &context);
    drop(state);
    Ok(RunOutcome { recorder, summary, saved: saved.map_err(|error| SessionError::Write(error).to_string()) })
}

/// A crash decides the verdict even if the results could not be saved.
pub fn verdict(state: &RunState, saved: &Result<(), String>) -> Result<Verdict, Failure> {
    match (state.verdict(), saved) {
        (Verdict::Crashed, _) => Ok(Verdict::Crashed),
        (_, Err(why)) => Err(Failure::CouldNotTest(why.clone())),
        (Verdict::CouldNotTest, Ok(())) => Err(Failure::CouldNotTest(state.why_not_tested())),
        (verdict, Ok(())) => Ok(verdict),
    }
}
