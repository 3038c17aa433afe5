//! `droidagent report`, and the writing of reports that ends a run.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::compare::runs_under;
use super::run::folder;
use super::{Failure, bad_input, print, variable, warn};
use crate::events::{RunState, Verdict};
use crate::report;
use crate::run::merge::{self, Part};

#[derive(Args)]
pub struct ReportArgs {
    /// A run's folder, or several to merge, or a folder that holds them
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Where the merged run goes [default: a new folder under droidagent-runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn report(arguments: &ReportArgs) -> Result<Verdict, Failure> {
    let unwritable = |error| {
        Failure::CouldNotTest(format!(
            "the report cannot be written ({error}); free some space, or name another folder with --out"
        ))
    };
    let mut parts = runs_under(&arguments.folders)?
        .into_iter()
        .map(Part::read)
        .collect::<Result<Vec<_>, _>>()
        .map_err(bad_input)?;
    // An earlier merge, in the folder that holds its parts, would count them twice.
    if parts.iter().any(|part| part.state.start.merged_from.is_empty()) {
        parts.retain(|part| part.state.start.merged_from.is_empty() || arguments.folders.contains(&part.folder));
    }
    let (state, folder) = match (parts.len(), &arguments.out) {
        (1, None) => parts.pop().map(|part| (part.state, part.folder)).unwrap_or_default(),
        (_, out) => {
            merge::check_alike(&parts).map_err(bad_input)?;
            let folder = folder::create(out.as_deref(), "merged")?.folder().to_owned();
            (merge::merge(&parts, &folder).map_err(unwritable)?, folder)
        }
    };
    publish(&state, &folder).map_err(unwritable)?;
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
