//! `droidagent report`, and the writing of reports that ends a run.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::{Failure, bad_input, print, variable, warn};
use crate::events::{self, RunState, Verdict};
use crate::report;
use crate::run::RunError;

#[derive(Args)]
pub struct ReportArgs {
    /// A run's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn report(arguments: &ReportArgs) -> Result<Verdict, Failure> {
    let state = RunState::of(&events::read_run(&arguments.folder).map_err(bad_input)?);
    publish(&state, &arguments.folder).map_err(|error| Failure::CouldNotTest(RunError::Folder(error).to_string()))?;
    verdict(&state)
}

/// The terminal gets its summary even if no file can be written.
pub fn publish(state: &RunState, folder: &Path) -> io::Result<()> {
    let written = report::write_files(state, folder);
    print(&report::closing_summary(state, folder));
    if let Some(path) = variable("GITHUB_STEP_SUMMARY") {
        let file = std::fs::OpenOptions::new().create(true).append(true).open(&path);
        if let Err(error) = file.and_then(|mut file| writeln!(file, "\n{}", report::markdown(state))) {
            warn(&format!("warning: GITHUB_STEP_SUMMARY names {path}, which cannot be written ({error})"));
        }
    }
    written
}

pub fn verdict(state: &RunState) -> Result<Verdict, Failure> {
    match state.verdict() {
        Verdict::CouldNotTest => Err(Failure::CouldNotTest(state.stopped_because().to_owned())),
        verdict => Ok(verdict),
    }
}
