//! The app, who uses it, and on what: the options of every command that drives an app.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::config::ConfigFileArgs;
use super::target::DeviceArgs;
use super::{Failure, bad_input, logging, warn};
use crate::action::{Script, Values};
use crate::apk::{App, find_apk};
use crate::cli::config::serde_as;
use crate::configuration::Configuration;
use crate::crash::Mapping;
use crate::device::{DeviceKind, Target, cache_root, jvm};
use crate::persona::{Persona, Secrets};
use crate::run::Subject;
use crate::text::{printable, raw_variable};

#[derive(Args, Clone, Serialize, Deserialize)]
pub struct SubjectArgs {
    /// The app to test: an APK, Gradle's output folder or an .apks set; for splits, repeat it
    #[arg(long, value_name = "FILE")]
    #[serde(serialize_with = "serde_as::paths")]
    pub apk: Vec<PathBuf>,
    /// Test an app that is installed on the phone, with the data that it has
    #[arg(long, value_name = "NAME", conflicts_with_all = ["apk", "reinstall"])]
    package: Option<String>,
    /// Who uses the app: jade, dash, haruto, ingrid, layla, tomas, or a YAML file
    #[arg(long, value_name = "NAME|FILE", default_value = "jade", value_hint = ValueHint::AnyPath)]
    pub persona: String,
    /// An environment variable to type wherever ${NAME} stands, and to show nowhere; repeatable
    #[arg(long, value_name = "NAME", value_parser = secret_name)]
    pub secret: Vec<String>,
    /// A value for ${NAME} in scripts and Maestro flows, which reports may show; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = named_value)]
    #[serde(default)]
    env: Vec<String>,
    /// A script or a Maestro flow that signs in, played at the start and whenever the app is signed out
    #[arg(long, value_name = "SCRIPT")]
    #[serde(serialize_with = "serde_as::optional_path")]
    setup: Option<PathBuf>,
    /// The activity to start from [default: the app's launcher]
    #[arg(long, value_name = "ACTIVITY")]
    pub launcher: Option<String>,
    /// R8's mapping.txt, to deobfuscate a release build's traces
    #[arg(long, value_name = "FILE")]
    #[serde(serialize_with = "serde_as::optional_path")]
    mapping: Option<PathBuf>,
    /// The source map of the app's JavaScript, to restore the names in its errors
    #[arg(long, value_name = "FILE")]
    #[serde(default, serialize_with = "serde_as::optional_path")]
    source_map: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub file: ConfigFileArgs,
}

/// An APK, Gradle's output, a base with its splits, or a set of them, which is unpacked into the cache.
pub fn open_app(paths: &[PathBuf], cache_dir: Option<PathBuf>) -> Result<App, Failure> {
    let files = paths.iter().map(|path| find_apk(path)).collect::<Result<Vec<_>, _>>().map_err(bad_input)?;
    for found in files.iter().filter(|file| !paths.contains(file)) {
        warn(&format!("Using {}", printable(&found.to_string_lossy())));
    }
    let folder = || {
        let folder =
            cache_root(cache_dir).map_err(std::io::Error::other)?.join("sets").join(jvm::sha256_of(&files[0])?);
        jvm::mark_used(&folder);
        Ok(folder)
    };
    App::assemble(&files, folder).map_err(bad_input)
}

/// An earlier build of the app, and the activity that it starts from.
pub fn open_base(path: &Path, app: &App, launcher: &str, cache_dir: Option<PathBuf>) -> Result<(App, String), Failure> {
    let base = open_app(&[path.to_owned()], cache_dir)?;
    if base.package != app.package {
        return Err(bad_input(format!(
            "--base-apk is {}, and not {}; name a build of the same app",
            base.package, app.package
        )));
    }
    let launcher = base.find_enabled(launcher).or(base.launcher()).map(str::to_owned);
    Ok((base, launcher.ok_or_else(|| bad_input("--base-apk has no launcher; name another build"))?))
}

/// Says at once what will keep the app's engine from running on the JVM device.
fn check_engine(app: &App, device: &DeviceArgs) -> Result<(), Failure> {
    if let Some(why) = jvm::why_engine_cannot_run(app) {
        warn(&format!("warning: {why}"));
    } else if app.needs().metro && !device.jvm_options().app_network {
        return Err(bad_input(
            "this React Native build has no JavaScript bundle, and would ask Metro for one; build it with `./gradlew \
             assembleRelease`, or set `debuggableVariants = []` in the `react` block of app/build.gradle",
        ));
    }
    Ok(())
}

impl SubjectArgs {
    pub fn resolve(&self, device: &DeviceArgs, jobs: Option<u64>, code_coverage: bool) -> Result<Subject, Failure> {
        if !self.names_an_app() {
            return Err(bad_input("name the app with --apk FILE, or with --package NAME if it is on a phone"));
        }
        // Files are checked before any device is looked for.
        let given = (!self.apk.is_empty()).then(|| open_app(&self.apk, device.cache_dir.clone())).transpose()?;
        let (persona, secrets) = self.person()?;
        logging::redact(&secrets);
        let mapping = Mapping::load(self.mapping.as_deref(), self.source_map.as_deref()).map_err(bad_input)?;
        let setup =
            self.setup.as_deref().map(|path| Script::load(path, &self.values())).transpose().map_err(bad_input)?;
        if given.as_ref().is_some_and(|app| app.needs_splits && app.splits.is_empty()) {
            warn(
                "warning: this base APK needs splits that are missing; give each with another --apk, or name the .apks set",
            );
        }
        let mut targets =
            device.choose(&given.as_ref().map(App::files).unwrap_or_default(), jobs, code_coverage, &secrets)?;
        let (apk_sha256, mut app) = match given {
            Some(app) => (sha256_of(&app)?, app),
            None => self.installed_app(targets[0].as_ref())?,
        };
        if let Some(mapping) = &mapping {
            app.mapped_classes = mapping.classes_in(&app.own_packages());
        }
        let is_simulated = targets[0].kind() == DeviceKind::Jvm;
        if is_simulated {
            check_engine(&app, device)?;
        }
        // A persona must not make a run fail on a phone that cannot take its settings, so there they are only options.
        let configuration = device.configuration.chosen().or(&if is_simulated {
            persona.device.clone()
        } else {
            Configuration::default()
        });
        targets.iter_mut().for_each(|target| target.set_time_zone(configuration.time_zone.clone()));
        let subject = Subject {
            launcher: self.launcher(&app)?,
            configuration,
            app,
            apk_sha256,
            mapping,
            persona,
            secrets,
            setup,
            targets,
        };
        if let (Some(script), Some(path)) = (&subject.setup, &self.setup) {
            subject.check(script).map_err(|why| bad_input(format!("in {}, {why}", path.display())))?;
            if script.when.is_some() || !script.values.is_empty() || script.compares_screenshots() {
                return Err(bad_input(format!(
                    "{} has `when` or `let`, or compares a screenshot, which a setup script cannot; remove that",
                    path.display()
                )));
            }
        }
        Ok(subject)
    }

    /// What `${NAME}` can stand for in a script.
    pub fn values(&self) -> Values {
        let mut values = Values::default();
        self.secret.iter().map(String::as_str).chain(["password"]).for_each(|name| values.declare(name));
        for (name, value) in self.env.iter().filter_map(|pair| pair.split_once('=')) {
            values.set(name, value.to_owned());
        }
        values
    }

    pub fn names_an_app(&self) -> bool {
        !self.apk.is_empty() || self.package.is_some()
    }

    fn person(&self) -> Result<(Persona, Secrets), Failure> {
        let mut persona = Persona::load(&self.persona).map_err(bad_input)?;
        for warning in persona.warnings() {
            super::warn(&warning);
        }
        let mut named = Vec::new();
        for name in &self.secret {
            let value = raw_variable(name).filter(|value| !value.trim().is_empty());
            let unset = || bad_input(format!("--secret {name}: that environment variable is empty or not set; set it"));
            // A value that came from a file often ends in a line break.
            named.push((name.clone(), value.ok_or_else(unset)?.trim_end_matches(['\r', '\n']).to_owned()));
            persona.learn_secret(name);
        }
        let secrets = Secrets::new(&persona, &named).map_err(|why| bad_input(format!("in the persona, {why}")))?;
        Ok((persona, secrets))
    }

    fn launcher(&self, app: &App) -> Result<String, Failure> {
        let apk = self.apk.first().map_or("FILE".into(), |base| base.to_string_lossy());
        let see_activities = format!("`droidagent inspect apk {apk}` lists its activities");
        let launcher = match &self.launcher {
            Some(name) => app
                .find_enabled(name)
                .ok_or_else(|| format!("the app has no enabled activity {name}; {see_activities}")),
            None => app
                .launcher()
                .ok_or_else(|| format!("the app has no launcher; name an activity with --launcher ({see_activities})")),
        };
        launcher.map(str::to_owned).map_err(bad_input)
    }

    /// With its hash.
    fn installed_app(&self, target: &dyn Target) -> Result<(String, App), Failure> {
        let copy = tempfile::NamedTempFile::new()
            .map_err(|error| Failure::CouldNotTest(format!("no temporary file can be made ({error}); set TMPDIR")))?;
        target.fetch_installed(self.package.as_deref().unwrap_or_default(), copy.path())?;
        let app = App::open(copy.path()).map_err(bad_input)?;
        Ok((sha256_of(&app)?, app))
    }
}

/// The APK's hash, or for splits the hash of all the parts' hashes, whatever their order.
pub fn sha256_of(app: &App) -> Result<String, Failure> {
    let hashes: Result<Vec<_>, _> = app.files().iter().map(|file| jvm::sha256_of(file)).collect();
    let mut hashes = hashes.map_err(|error| bad_input(format!("{} cannot be read ({error})", app.path.display())))?;
    hashes.sort();
    Ok(match &hashes[..] {
        [only] => only.clone(),
        _ => hex::encode(Sha256::digest(hashes.concat())),
    })
}

fn named_value(text: &str) -> Result<String, String> {
    let name = text.split_once('=').and_then(|(name, _)| secret_name(name).ok());
    name.map(|_| text.to_owned()).ok_or_else(|| "write it as NAME=VALUE".to_owned())
}

fn secret_name(text: &str) -> Result<String, String> {
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        return Err("give the name of an environment variable, and not its value".to_owned());
    }
    Ok(text.to_owned())
}
