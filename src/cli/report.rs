//! `droidagent report`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::compare::runs_under;
use super::publish::{conclude, report_context};
use super::terminal::Terminal;
use super::{Failure, bad_input};
use crate::events::Verdict;
use crate::report::{closing_summary, write_files};
use crate::run::folder;
use crate::store::merge::{self, Part};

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
    let unwritable =
        |error| format!("the report cannot be written ({error}); free some space, or name another folder with --out");
    let mut parts = runs_under(&arguments.folders)?
        .into_iter()
        .map(Part::read)
        .collect::<Result<Vec<_>, _>>()
        .map_err(bad_input)?;
    // An earlier merge, in the folder that holds its parts, would count them twice.
    if parts.iter().any(|part| part.state.info.merged_from.is_empty()) {
        parts.retain(|part| part.state.info.merged_from.is_empty() || arguments.folders.contains(&part.folder));
    }
    let (state, folder) = match (parts.len(), &arguments.out) {
        (1, None) => parts.pop().map(|part| (part.state, part.folder)).unwrap_or_default(),
        (_, out) => {
            merge::check_same_build(&parts).map_err(bad_input)?;
            let folder = folder::create(out.as_deref(), "merged", Arc::new(Terminal::new()))?.folder().to_owned();
            let merged = merge::merge(&parts, &folder).map_err(|error| Failure::CouldNotTest(unwritable(error)))?;
            (merged, folder)
        }
    };
    let context = report_context(&state, &folder)?;
    let saved = write_files(&state, &context).map_err(unwritable);
    conclude(&state, &closing_summary(&state, &context), &saved)
}
