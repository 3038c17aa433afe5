//! Tests in plain language, each with the script that is saved beside it.

mod files;
mod saved;

use std::path::{Path, PathBuf};

pub use files::{is_test_path, load};
pub use saved::{SavedScript, StepEdit, script_text};

use crate::text::{short_id, stable_hash};

pub struct GoalTest {
    /// Its file, and its heading if it has one.
    pub name: String,
    pub goal: String,
    pub script_path: PathBuf,
    pub saved: Option<SavedScript>,
}

impl GoalTest {
    /// None if there is no script, or if it was made for another wording.
    pub fn current_script(&self) -> Option<&SavedScript> {
        self.saved.as_ref().filter(|saved| saved.was_made_for(&self.goal))
    }

    /// Within a run's folder, for a script or a diff that is offered.
    pub fn offer_path(&self, extension: &str) -> String {
        let stem = self.script_path.file_stem().unwrap_or_default().to_string_lossy();
        format!("tests/{stem}-{}.{extension}", &short_id(stable_hash([&self.name]))[..6])
    }

    /// From the saved script to this one, in the form that `git apply` takes.
    pub fn diff_to(&self, yaml: &str) -> String {
        let path = shown(&self.script_path);
        let diff = similar::TextDiff::from_lines(self.saved.as_ref().map_or("", |saved| saved.yaml.as_str()), yaml);
        let prefixed = |side: &str| format!("{side}/{}", path.trim_start_matches('/'));
        diff.unified_diff().header(&prefixed("a"), &prefixed("b")).to_string()
    }
}

/// The same on every system, so that a CI server can follow a test by its name.
fn shown(path: &Path) -> String {
    path.strip_prefix(".").unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
