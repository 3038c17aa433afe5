//! A run's state, for people and for CI.

mod closing;
mod compare;
mod components;
mod export;
mod goal_tests;
mod groups;
mod html;
mod junit;
mod location;
mod markdown;
mod phrases;
mod replays;
mod statistics;
mod summary;

pub use closing::closing_summary;
pub use compare::{Comparison, Cut, Variant, aligned, csv};
pub use markdown::markdown;
pub use phrases::short_headline;
pub use replays::{ScriptResult, StepOutcome, StepResult, write_replay_reports};

use std::io;
use std::path::Path;

use crate::events::RunState;
use crate::files::write_atomically;

/// What the reports need to know besides the run's events.
pub struct ReportContext<'a> {
    pub folder: &'a Path,
    /// What follows a script's path in its `droidagent replay` command.
    pub replay_flags: Vec<String>,
    /// The names that `--secret` gave.
    pub secret_names: Vec<String>,
    /// The run's options, by name.
    pub options: serde_json::Map<String, serde_json::Value>,
}

/// Tries every file, so that one that fails does not cost the rest, and returns the first failure.
pub fn write_files(state: &RunState, context: &ReportContext) -> io::Result<()> {
    let mut files = vec![
        ("summary.json".to_owned(), Ok(format!("{:#}\n", summary::of(state)))),
        ("junit.xml".to_owned(), junit::junit(state, context)),
        ("summary.md".to_owned(), Ok(markdown(state))),
    ];
    files.extend(export::files(state, &context.secret_names).into_iter().map(|(name, text)| (name, Ok(text))));
    files.push(("report.html".to_owned(), html::html(state, context)));
    let results = files.into_iter().map(|(name, text)| write_atomically(&context.folder.join(name), text?));
    results.fold(Ok(()), Result::and)
}
