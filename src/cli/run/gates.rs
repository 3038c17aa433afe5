//! The options that say what fails a run.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};

use super::RunConfig;
use crate::apk::App;
use crate::cli::baseline::Baseline;
use crate::cli::config::serde_as;
use crate::cli::{Failure, bad_input};
use crate::crash::Mapping;
use crate::device::DeviceKind;
use crate::events::{Gates, KnownFinding, ProblemKind};
use crate::reproduce::BaseBuild;

#[derive(Args, Clone, Serialize, Deserialize)]
pub struct GateArgs {
    /// A file of known crashes and findings, which are reported and do not fail the run
    #[arg(long, value_name = "FILE")]
    #[serde(serialize_with = "serde_as::optional_path")]
    baseline: Option<PathBuf>,
    /// Add this run's crashes and findings to the baseline
    #[arg(long)]
    update_baseline: bool,
    /// The previous build, as an APK or Gradle's output folder; the run aims at what changed, and what happens there too does not fail the run
    #[arg(long, value_name = "FILE", conflicts_with_all = ["package", "no_repro"])]
    #[serde(serialize_with = "serde_as::optional_path")]
    pub base_apk: Option<PathBuf>,
    /// R8's mapping file for --base-apk
    #[arg(long, value_name = "FILE")]
    #[serde(serialize_with = "serde_as::optional_path")]
    base_mapping: Option<PathBuf>,
    /// The source map for --base-apk
    #[arg(long, value_name = "FILE")]
    #[serde(default, serialize_with = "serde_as::optional_path")]
    base_source_map: Option<PathBuf>,
    /// Do not use --base-apk and then install this build over its data
    #[arg(long)]
    pub no_update: bool,
    /// Exit 4 if less than this share of the activities was reached
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    fail_under: Option<f64>,
    /// With --base-apk, exit 4 if less than this share of the changed methods ran
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    fail_under_changed: Option<f64>,
    /// Exit 4 if fewer screens were seen
    #[arg(long, value_name = "N")]
    min_screens: Option<u64>,
    /// Exit 4 if no screen showed this text, and no activity of this name was reached; repeatable
    #[arg(long, value_name = "TEXT", value_parser = some_text)]
    must_reach: Vec<String>,
    /// Exit 4 on these too, separated by commas
    #[arg(long, value_enum, value_name = "WHAT", value_delimiter = ',')]
    #[serde(with = "serde_as::one_or_many")]
    pub fail_on: Vec<FailOn>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FailOn {
    /// A --goal that was not judged done
    Goal,
    /// A crash that needs a real device to confirm
    Suspected,
    /// Saved data that is lost or changed wrongly
    Data,
    /// State that is lost on rotation, a change of settings or process death
    StateLoss,
    /// A missing or repeated label, a small touch target or low contrast
    Accessibility,
    /// Text that is cut off, and controls that overlap or cannot be reached
    Layout,
    /// Wrong behaviour, in the model's opinion
    Functional,
}

impl FailOn {
    fn kind(self) -> Option<ProblemKind> {
        match self {
            Self::Goal | Self::Suspected => None,
            Self::Data => Some(ProblemKind::Data),
            Self::StateLoss => Some(ProblemKind::StateLoss),
            Self::Accessibility => Some(ProblemKind::Accessibility),
            Self::Layout => Some(ProblemKind::Layout),
            Self::Functional => Some(ProblemKind::Functional),
        }
    }
}

impl GateArgs {
    /// Checks the options that need others, which may have come from any layer.
    pub fn check(&self, run: &RunConfig) -> Result<(), Failure> {
        if self.update_baseline && self.baseline.is_none() {
            return Err(bad_input("--update-baseline needs a file to update; name it with --baseline"));
        }
        for (option, file) in [("--base-mapping", &self.base_mapping), ("--base-source-map", &self.base_source_map)] {
            if file.is_some() && self.base_apk.is_none() {
                return Err(bad_input(format!("{option} needs the build that it belongs to; name it with --base-apk")));
            }
        }
        if self.fail_under_changed.is_some() && self.base_apk.is_none() {
            return Err(bad_input("--fail-under-changed needs a build to compare with; name it with --base-apk"));
        }
        let is_rules_finding = |what: &FailOn| what.kind().is_some_and(|kind| kind != ProblemKind::Functional);
        if run.findings.crashes_only && self.fail_on.iter().any(is_rules_finding) {
            return Err(bad_input("--fail-on names what --crashes-only does not look for; leave one of them out"));
        }
        if self.fail_on.contains(&FailOn::Data) {
            let device = &run.device;
            if device.app_network || device.mock_network.is_some() || device.record_network.is_some() {
                return Err(bad_input(
                    "--fail-on data cannot test what a server keeps; leave out --app-network, --mock-network and --record-network",
                ));
            }
            if run.no_repro {
                return Err(bad_input("--fail-on data needs replays to confirm its findings; leave out --no-repro"));
            }
            if !run.chosen_strategy().0.has_rules() || run.budget.goals_only {
                return Err(bad_input(
                    "--fail-on data needs the rules to explore; use --strategy rules or hybrid, without --goals-only",
                ));
            }
        }
        if self.fail_on.contains(&FailOn::Functional) && !run.chosen_strategy().0.needs_model() {
            return Err(bad_input("--fail-on functional needs a model; set OPENAI_API_KEY or --base-url"));
        }
        // A shard's share of the goals may be none, and that is what a run stores.
        let may_lack_goals = run.shard.is_some() && (run.resume.is_some() || run.replay_model.is_some());
        if self.fail_on.contains(&FailOn::Goal) && run.method.goal.is_empty() && !may_lack_goals {
            return Err(bad_input("--fail-on goal needs a goal; give one with --goal"));
        }
        if run.budget.goals_only && run.method.goal.is_empty() && !may_lack_goals {
            return Err(bad_input("--goals-only needs a goal; give one with --goal"));
        }
        if self.fail_on.contains(&FailOn::Goal) && run.ablations.no_reflector {
            return Err(bad_input("--fail-on goal needs the Reflector's judgement; leave out --no-reflector"));
        }
        Ok(())
    }

    pub fn check_device(&self, kind: DeviceKind) -> Result<(), Failure> {
        if self.fail_under_changed.is_some() && kind != DeviceKind::Jvm {
            return Err(bad_input("--fail-under-changed works only on the JVM device; pass --device jvm"));
        }
        if self.fail_on.contains(&FailOn::Data) && kind != DeviceKind::Jvm {
            return Err(bad_input("--fail-on data works only on the JVM device; pass --device jvm"));
        }
        Ok(())
    }

    pub fn gates(&self) -> Gates {
        Gates {
            goals_done: self.fail_on.contains(&FailOn::Goal),
            no_suspected_crash: self.fail_on.contains(&FailOn::Suspected),
            fail_under: self.fail_under,
            min_screens: self.min_screens,
            must_reach: self.must_reach.clone(),
            fail_on: self.fail_on.iter().filter_map(|what| what.kind()).collect(),
            fail_under_changed: self.fail_under_changed,
        }
    }

    pub fn known_findings(&self) -> Result<Vec<KnownFinding>, Failure> {
        let baseline = self.baseline.as_ref().map(|path| Baseline::load(path, self.update_baseline));
        Ok(baseline.transpose().map_err(bad_input)?.map(|baseline| baseline.entries).unwrap_or_default())
    }

    pub fn baseline_to_update(&self) -> Option<&PathBuf> {
        self.baseline.as_ref().filter(|_| self.update_baseline)
    }

    pub fn base(
        &self,
        (app, sha256): (&App, &str),
        launcher: &str,
        mapping: Option<&Mapping>,
        cache_dir: Option<PathBuf>,
    ) -> Result<Option<BaseBuild>, Failure> {
        let Some(path) = &self.base_apk else { return Ok(None) };
        let (mut base, launcher) = crate::cli::subject::open_base(path, app, launcher, cache_dir)?;
        let pairs = [
            ("mapping", mapping.is_some_and(|mapping| mapping.r8.is_some()), &self.base_mapping),
            ("source-map", mapping.is_some_and(|mapping| mapping.source_map.is_some()), &self.base_source_map),
        ];
        if let Some((name, ..)) = pairs.iter().find(|(_, is_given, of_base)| *is_given && of_base.is_none()) {
            return Err(bad_input(format!(
                "with --{name}, crashes of the base build can be recognised only with --base-{name}"
            )));
        }
        let mapping =
            Mapping::load(self.base_mapping.as_deref(), self.base_source_map.as_deref()).map_err(bad_input)?;
        if let Some(mapping) = &mapping {
            base.mapped_classes = mapping.classes_in(&base.own_packages());
        }
        let is_same_file = crate::cli::subject::sha256_of(&base)? == sha256;
        Ok(Some(BaseBuild { app: base, launcher, mapping, is_same_file }))
    }
}

fn percent(text: &str) -> Result<f64, String> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or_else(|| "write a number from 0 to 100".to_owned())
}

fn some_text(text: &str) -> Result<String, String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty()).ok_or_else(|| "write some text".to_owned())
}
