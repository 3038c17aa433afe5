//! The app, who uses it, and on what: the options of every command that drives an app.

use std::path::PathBuf;

use clap::Args;

use super::target::DeviceArgs;
use super::{Failure, bad_input};
use crate::apk::App;
use crate::crash::Mapping;
use crate::device::{Target, adb};
use crate::persona::{Persona, Secrets};

#[derive(Args)]
pub struct SubjectArgs {
    /// The app to test; for splits, the base first and then once for each
    #[arg(long, value_name = "FILE")]
    pub apk: Vec<PathBuf>,
    /// Test an app that is installed on the phone, with the data that it has
    #[arg(long, value_name = "NAME", conflicts_with_all = ["apk", "reinstall"])]
    package: Option<String>,
    /// Who uses the app: jade, or a YAML file
    #[arg(long, value_name = "NAME|FILE", default_value = "jade")]
    persona: String,
    /// An environment variable to type wherever ${NAME} stands, and to show nowhere; repeatable
    #[arg(long, value_name = "NAME", value_parser = secret_name)]
    secret: Vec<String>,
    /// The activity to start from [default: the app's launcher]
    #[arg(long, value_name = "ACTIVITY")]
    pub launcher: Option<String>,
    /// R8's mapping.txt, to give a release build's traces their names back
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,
}

pub struct Subject {
    pub app: App,
    pub launcher: String,
    pub mapping: Option<Mapping>,
    pub persona: Persona,
    pub secrets: Secrets,
    pub target: Target,
}

impl SubjectArgs {
    pub fn resolve(&self, device: &DeviceArgs) -> Result<Subject, Failure> {
        if self.apk.is_empty() && self.package.is_none() {
            return Err(bad_input("name the app with --apk FILE, or with --package NAME if it is on a phone"));
        }
        // Files are checked before any device is looked for.
        let given = self.apk.first().map(|base| App::open(base)).transpose().map_err(bad_input)?;
        let (persona, secrets) = self.person()?;
        let mapping = self.mapping.as_deref().map(Mapping::load).transpose().map_err(bad_input)?;
        let target = device.choose(&self.apk)?;
        let app = given.map_or_else(|| self.installed_app(&target), Ok)?;
        Ok(Subject { launcher: self.launcher(&app)?, app, mapping, persona, secrets, target })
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
