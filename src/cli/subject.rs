//! The app, who uses it, and on what: the options of every command that drives an app.

use std::path::PathBuf;

use clap::Args;

use super::config::ConfigArgs;
use super::target::DeviceArgs;
use super::{Failure, bad_input, warn};
use crate::action::{Action, Script};
use crate::apk::App;
use crate::crash::Mapping;
use crate::device::{Target, adb, cache_root, jvm};
use crate::persona::{Persona, Secrets};
use crate::text::printable;

#[derive(Args)]
pub struct SubjectArgs {
    /// The app to test: an APK, an .apks set, or once for the base and each split
    #[arg(long, value_name = "FILE")]
    pub apk: Vec<PathBuf>,
    /// Test an app that is installed on the phone, with the data that it has
    #[arg(long, value_name = "NAME", conflicts_with_all = ["apk", "reinstall"])]
    package: Option<String>,
    /// Who uses the app: jade, dash, haruto, ingrid, layla, tomas, or a YAML file
    #[arg(long, value_name = "NAME|FILE", default_value = "jade")]
    persona: String,
    /// An environment variable to type wherever ${NAME} stands, and to show nowhere; repeatable
    #[arg(long, value_name = "NAME", value_parser = secret_name)]
    secret: Vec<String>,
    /// A script that signs in, played at the start and whenever the app is signed out
    #[arg(long, value_name = "SCRIPT")]
    setup: Option<PathBuf>,
    /// The activity to start from [default: the app's launcher]
    #[arg(long, value_name = "ACTIVITY")]
    pub launcher: Option<String>,
    /// R8's mapping.txt, to give a release build's traces their names back
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,
    #[command(flatten)]
    _config: ConfigArgs,
}

pub struct Subject {
    pub app: App,
    pub launcher: String,
    pub mapping: Option<Mapping>,
    pub persona: Persona,
    pub secrets: Secrets,
    pub setup: Option<Script>,
    /// At least one.
    pub targets: Vec<Target>,
}

/// An APK, a base with its splits, or a set of them, which is unpacked into the cache.
pub fn open_app(files: &[PathBuf], cache_dir: Option<PathBuf>) -> Result<App, Failure> {
    let room =
        || Ok(cache_root(cache_dir).map_err(std::io::Error::other)?.join("sets").join(jvm::sha256_of(&files[0])?));
    App::assemble(files, room).map_err(bad_input)
}

impl Subject {
    /// Whether the script was made for this app, and has its secrets.
    pub fn check(&self, script: &Script) -> Result<(), String> {
        for step in &script.steps {
            match &step.action {
                Action::SetText { text, .. } => self.secrets.check(text)?,
                Action::Open(entrance) if self.app.find_enabled(&entrance.activity) != Some(&entrance.activity) => {
                    return Err(format!(
                        "the app has no activity {}; write its name in full",
                        printable(&entrance.activity)
                    ));
                }
                _ => {}
            }
        }
        let package = &self.app.package;
        // A debug build's package often has a suffix.
        let is_related = |app: &&String| {
            app.starts_with(&format!("{package}.")) || format!("{package}.").starts_with(&format!("{app}."))
        };
        match script.app.as_ref().filter(|app| !is_related(app)) {
            Some(other) => Err(format!(
                "the app is {}, and not {package}; name that app, or change the script's",
                printable(other)
            )),
            None => Ok(()),
        }
    }
}

impl SubjectArgs {
    pub fn resolve(&self, device: &DeviceArgs, jobs: Option<u64>) -> Result<Subject, Failure> {
        if !self.names_an_app() {
            return Err(bad_input("name the app with --apk FILE, or with --package NAME if it is on a phone"));
        }
        // Files are checked before any device is looked for.
        let given = (!self.apk.is_empty()).then(|| open_app(&self.apk, device.cache_dir.clone())).transpose()?;
        let (persona, secrets) = self.person()?;
        let mapping = self.mapping.as_deref().map(Mapping::load).transpose().map_err(bad_input)?;
        let setup = self.setup.as_deref().map(Script::load).transpose().map_err(bad_input)?;
        if given.as_ref().is_some_and(|app| app.needs_splits && app.splits.is_empty()) {
            warn(
                "warning: this base APK needs splits that are missing; give each with another --apk, or name the .apks set",
            );
        }
        let targets = device.choose(&given.as_ref().map(App::files).unwrap_or_default(), jobs)?;
        let app = given.map_or_else(|| self.installed_app(&targets[0]), Ok)?;
        let subject = Subject { launcher: self.launcher(&app)?, app, mapping, persona, secrets, setup, targets };
        if let (Some(script), Some(path)) = (&subject.setup, &self.setup) {
            subject.check(script).map_err(|why| bad_input(format!("in {}, {why}", path.display())))?;
        }
        Ok(subject)
    }

    pub fn names_an_app(&self) -> bool {
        !self.apk.is_empty() || self.package.is_some()
    }

    fn person(&self) -> Result<(Persona, Secrets), Failure> {
        let mut persona = Persona::load(&self.persona).map_err(bad_input)?;
        let mut named = Vec::new();
        for name in &self.secret {
            let value = std::env::var(name).ok().filter(|value| !value.trim().is_empty());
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

    fn installed_app(&self, target: &Target) -> Result<App, Failure> {
        let (Some(package), Target::Adb(options)) = (&self.package, target) else {
            return Err(bad_input("name the app with --apk"));
        };
        let copy = tempfile::NamedTempFile::new()
            .map_err(|error| Failure::CouldNotTest(format!("no temporary file can be made ({error}); set TMPDIR")))?;
        adb::fetch_installed(&options.adb, package, copy.path())?;
        App::open(copy.path()).map_err(bad_input)
    }
}

fn secret_name(text: &str) -> Result<String, String> {
    match !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        true => Ok(text.to_owned()),
        false => Err("give the name of an environment variable, and not its value".to_owned()),
    }
}
