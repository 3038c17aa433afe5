//! `droidagent compare`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::{Failure, bad_input, duration, print, warn};
use crate::events::{self, Verdict};
use crate::report::{Comparison, Cut};

/// Enough for `runs/APP/VARIANT/SEED`.
const DEPTH: usize = 4;

#[derive(Args)]
pub struct CompareArgs {
    /// Runs' folders, or folders that hold them
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Count only each run's first N actions
    #[arg(long, value_name = "N", conflicts_with = "at_time")]
    at_actions: Option<u64>,
    /// Count only this much of each run's exploring
    #[arg(long, value_name = "TIME", value_parser = duration)]
    at_time: Option<Duration>,
    /// Print CSV
    #[arg(long)]
    csv: bool,
}

pub fn compare(arguments: &CompareArgs) -> Result<Verdict, Failure> {
    let mut comparison = Comparison::new(arguments.at_actions.map(Cut::Actions).or(arguments.at_time.map(Cut::Time)));
    for run in runs_under(&arguments.folders)? {
        comparison.add(&run.to_string_lossy(), &events::read_run(&run).map_err(bad_input)?);
    }
    print(&if arguments.csv { comparison.to_csv() } else { comparison.to_text() });
    comparison.warnings().iter().for_each(|warning| warn(&format!("warning: {warning}")));
    Ok(Verdict::Clean)
}

/// Each run once, however often it is named.
pub fn runs_under(folders: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let (mut runs, mut seen) = (Vec::new(), std::collections::BTreeSet::new());
    for folder in folders {
        let found = find(folder, DEPTH);
        if found.is_empty() {
            return Err(bad_input(format!("{} holds no run; name a folder with an events.jsonl", folder.display())));
        }
        runs.extend(found.into_iter().filter(|run| seen.insert(run.canonicalize().unwrap_or_else(|_| run.clone()))));
    }
    Ok(runs)
}

fn find(folder: &Path, depth: usize) -> Vec<PathBuf> {
    if folder.join("events.jsonl").is_file() {
        return vec![folder.to_owned()];
    }
    let mut inner: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    inner.sort();
    inner.iter().filter(|_| depth > 0).flat_map(|path| find(path, depth - 1)).collect()
}
