//! The app, who uses it, and on what, with the files loaded and the devices chosen.

use crate::action::{Action, DenyRules, Script};
use crate::apk::{App, Intent, Share};
use crate::configuration::Configuration;
use crate::crash::Mapping;
use crate::device::{DeviceKind, Target};
use crate::persona::{Persona, Secrets};
use crate::session::SessionConfig;
use crate::text::printable;

pub struct Subject {
    pub app: App,
    pub apk_sha256: String,
    pub launcher: String,
    pub mapping: Option<Mapping>,
    pub persona: Persona,
    pub secrets: Secrets,
    pub setup: Option<Script>,
    pub configuration: Configuration,
    /// At least one.
    pub targets: Vec<Box<dyn Target>>,
}

impl Subject {
    pub fn session_config<'a>(&'a self, deny: &'a DenyRules) -> SessionConfig<'a> {
        SessionConfig {
            package: &self.app.package,
            secrets: &self.secrets,
            deny,
            mapping: self.mapping.as_ref(),
            translations: &self.app.translations,
            configuration: &self.configuration,
        }
    }

    /// Whether the script was made for this app, and has its secrets.
    pub fn check(&self, script: &Script) -> Result<(), String> {
        script.typed_texts().iter().try_for_each(|text| self.secrets.check(text))?;
        let is_simulated = self.targets[0].kind() == DeviceKind::Jvm;
        for step in &script.steps {
            match &step.action {
                action if action.looks_outside_app() && !is_simulated => {
                    return Err(format!("`{}` works only on the JVM device; pass --device jvm", action.kind().name));
                }
                Action::Open(Intent { activity: Some(name), .. })
                | Action::Share { what: Share { activity: Some(name), .. } }
                    if self.app.find_enabled(name) != Some(name) =>
                {
                    return Err(format!("the app has no activity {}; write its name in full", printable(name)));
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
