//! The options that say what fails a run.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::apk::App;
use crate::cli::baseline::Baseline;
use crate::cli::{Failure, bad_input};
use crate::crash::Mapping;
use crate::events::Gates;
use crate::run::Base;

#[derive(Args)]
pub struct GateArgs {
    /// A file of known crashes, which are reported and do not fail the run
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Add this run's crashes to the baseline
    #[arg(long, requires = "baseline")]
    update_baseline: bool,
    /// The previous build; a crash that happens there too does not fail the run
    #[arg(long, value_name = "FILE", conflicts_with_all = ["package", "no_proof"])]
    base_apk: Option<PathBuf>,
    /// R8's mapping file for --base-apk
    #[arg(long, value_name = "FILE", requires = "base_apk")]
    base_mapping: Option<PathBuf>,
    /// Exit 4 if less than this share of the activities was reached
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    fail_under: Option<f64>,
    /// Exit 4 if fewer screens were seen
    #[arg(long, value_name = "N")]
    min_screens: Option<u64>,
    /// Exit 4 if no screen showed this text, and no activity of this name was reached; repeatable
    #[arg(long, value_name = "TEXT", value_parser = some_text)]
    must_reach: Vec<String>,
    /// Exit 4 on this too
    #[arg(long, value_enum, value_name = "WHAT", requires = "goal", conflicts_with = "no_reflector")]
    fail_on: Option<FailOn>,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    /// A --goal that was not judged done
    Goal,
}

impl GateArgs {
    pub fn gates(&self) -> Gates {
        let (fail_under, min_screens) = (self.fail_under, self.min_screens);
        Gates { goals_done: self.fail_on.is_some(), fail_under, min_screens, must_reach: self.must_reach.clone() }
    }

    pub fn known_crashes(&self) -> Result<Vec<String>, Failure> {
        let baseline = self.baseline.as_ref().map(|path| Baseline::load(path, self.update_baseline));
        Ok(baseline.transpose().map_err(bad_input)?.map(|baseline| baseline.ids()).unwrap_or_default())
    }

    pub fn baseline_to_update(&self) -> Option<&PathBuf> {
        self.baseline.as_ref().filter(|_| self.update_baseline)
    }

    pub fn base(
        &self,
        app: &App,
        launcher: &str,
        is_mapped: bool,
        cache_dir: Option<PathBuf>,
    ) -> Result<Option<Base>, Failure> {
        let Some(path) = &self.base_apk else { return Ok(None) };
        let base = crate::cli::subject::open_app(std::slice::from_ref(path), cache_dir)?;
        if base.package != app.package {
            return Err(bad_input(format!(
                "--base-apk is {}, and not {}; name a build of the same app",
                base.package, app.package
            )));
        }
        if is_mapped && self.base_mapping.is_none() {
            return Err(bad_input(
                "with --mapping, crashes of the base build can be recognised only with --base-mapping",
            ));
        }
        let launcher = base.find_enabled(launcher).or(base.launcher()).map(str::to_owned);
        let launcher = launcher.ok_or_else(|| bad_input("--base-apk has no launcher; name another build"))?;
        let mapping = self.base_mapping.as_deref().map(Mapping::load).transpose().map_err(bad_input)?;
        Ok(Some(Base { app: base, launcher, mapping }))
    }
}

fn percent(text: &str) -> Result<f64, String> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or_else(|| "write a number from 0 to 100".to_owned())
}

fn some_text(text: &str) -> Result<String, String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty()).ok_or_else(|| "write some text".to_owned())
}
