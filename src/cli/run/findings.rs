//! The options that say what a run looks for besides crashes.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use serde::{Deserialize, Serialize};

use crate::action::Values;
use crate::agent::Check;
use crate::cli::config::serde_as;
use crate::cli::scripts::load_scripts;
use crate::cli::{Failure, bad_input};
use crate::run::Subject;

#[derive(Args, Clone, Serialize, Deserialize)]
pub struct FindingArgs {
    /// A script, or a folder of them, to play wherever its `when` holds; a failed `expect` is exit 4; repeatable
    #[arg(long, value_name = "FILE|DIR", value_hint = ValueHint::AnyPath)]
    #[serde(serialize_with = "serde_as::paths")]
    check: Vec<PathBuf>,
    /// Do not look for lost state or for faults of layout and accessibility, and keep to one configuration
    #[arg(long)]
    pub crashes_only: bool,
    /// With --base-apk, explore as if nothing were known of the change
    #[arg(long)]
    pub no_aim: bool,
}

impl FindingArgs {
    pub fn checks(&self, subject: &Subject, values: &Values) -> Result<Vec<Check>, Failure> {
        let mut checks: Vec<Check> = Vec::new();
        for (path, script) in load_scripts(&self.check, values)? {
            let unusable = |why: &str| bad_input(format!("in {}, {why}", path.display()));
            subject.check(&script).map_err(|why| unusable(&why))?;
            if script.flow.is_some() || script.compares_screenshots() {
                return Err(unusable("a check cannot be a Maestro flow or compare screenshots; play it with `replay`"));
            }
            if !script.steps.iter().any(|step| step.action.is_assertion()) {
                return Err(unusable("no step can fail; add an `expect` or an `expect_not`"));
            }
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if checks.iter().any(|other| other.name == name) {
                return Err(unusable("the name is another check's too; rename one of the files"));
            }
            checks.push(Check { name, script });
        }
        Ok(checks)
    }
}
