//! A run's state, for people and for CI.

mod closing;
mod compare;
mod live;
mod summary;

pub use closing::closing_summary;
pub use compare::{Comparison, Cut};
pub use live::Live;

use std::fs;
use std::io;
use std::path::Path;

use crate::events::RunState;

/// Writes `summary.json` and each crash's folder.
pub fn write_files(state: &RunState, folder: &Path) -> io::Result<()> {
    // Renamed into place, so that a reader never sees half of it.
    let draft = folder.join("summary.json.part");
    fs::write(&draft, format!("{:#}\n", summary::of(state)))?;
    fs::rename(draft, folder.join("summary.json"))?;
    for record in &state.crashes {
        let crash_folder = folder.join("crashes").join(&record.crash.id);
        fs::create_dir_all(&crash_folder)?;
        fs::write(crash_folder.join("trace.txt"), format!("{}\n", record.crash.trace))?;
        let steps = record.steps.iter().enumerate().map(|(index, step)| format!("{}. {step}\n", index + 1));
        fs::write(crash_folder.join("steps.txt"), format!("Launch the app.\n{}", steps.collect::<String>()))?;
    }
    Ok(())
}
