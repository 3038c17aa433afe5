//! A script: steps in a YAML file that a person can read and edit.

mod find;
mod ignore;
mod json;
mod read;
mod short_form;
mod values;
mod write;

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::time::Duration;

use self::ignore::Ignore;
use super::{Action, Expectation};
use crate::screen::{Locator, Role, Screen};
use crate::start_time::StartTime;
use crate::text::{one_line, read_small_file};

const LATEST_FORMAT: u32 = 3;
/// Long enough for a weekly alarm.
pub const LONGEST_WAIT: Duration = Duration::from_secs(8 * 24 * 3600);

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Script {
    /// The package that it was made for.
    pub app: Option<String>,
    pub launcher: Option<String>,
    /// When a simulated device's clock starts.
    pub now: Option<StartTime>,
    /// Of the app's own randomness, on a simulated device.
    pub seed: Option<u64>,
    /// It needs the data that the app has, such as a session, and so must not start by clearing it.
    pub keep_data: bool,
    /// The id of a finding other than a crash. The script fails if that shows again.
    pub finding: Option<String>,
    /// What the screen must show for it to apply.
    pub when: Option<Expectation>,
    /// Its `let`, by name.
    pub values: BTreeMap<String, values::Source>,
    pub steps: Vec<ScriptStep>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ScriptStep {
    pub action: Action,
    /// The script names no role, so the one in the action's locator means nothing.
    any_role: bool,
    ignore: Option<Ignore>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MatchQuality {
    Exact,
    OtherCase,
    /// The name differs in what the step ignores, or is one of a row's texts.
    Loose,
}

impl Script {
    pub fn load(path: &Path) -> Result<Self, String> {
        read_small_file(path).and_then(|text| Self::parse(&text)).map_err(|why| {
            format!(
                "{} cannot be used: {why}. A script has `steps:` and then lines like `- touch: Save`; \
                 `droidagent shell` records one",
                path.display()
            )
        })
    }

    pub fn signs_in(&self) -> bool {
        self.steps.iter().any(ScriptStep::types_secret)
    }

    /// Its first steps are for the base build.
    pub fn updates(&self) -> bool {
        self.steps.iter().any(|step| step.action == Action::Update)
    }

    /// Whether it does the setup's work itself, as the script of a crash behind a login does.
    pub fn includes(&self, setup: &Self) -> bool {
        if setup.signs_in() {
            return self.signs_in();
        }
        let first_target =
            |script: &Self| script.steps.iter().find_map(|step| step.action.target()).map(|(target, _)| target.clone());
        match (first_target(self), first_target(setup)) {
            (Some(own), Some(wanted)) if wanted.name.is_empty() => own.resource_id == wanted.resource_id,
            (Some(own), Some(wanted)) => own.name.to_lowercase() == wanted.name.to_lowercase(),
            (own, wanted) => own.is_none() && wanted.is_none(),
        }
    }
}

impl From<Action> for ScriptStep {
    /// A step on the way to a crash or a finding, whose control is found whatever numbers it shows.
    fn from(action: Action) -> Self {
        let ignore = action.target().and_then(|(target, _)| Ignore::for_replay(target));
        Self { action, any_role: false, ignore }
    }
}

impl ScriptStep {
    /// The steps that repeat these actions. With an assertion among them, only a name's dates and times may differ.
    pub fn recorded(actions: impl IntoIterator<Item = Action>) -> Vec<Self> {
        let mut steps: Vec<Self> = actions.into_iter().map(Self::from).collect();
        if steps.iter().any(|step| step.action.is_assertion()) {
            for step in &mut steps {
                step.ignore = step.action.target().and_then(|(target, _)| Ignore::for_test(target));
            }
        }
        steps
    }

    /// The action, whose target is to be found by its name or id whatever its role.
    pub fn in_any_role(action: Action) -> Self {
        Self { action, any_role: true, ignore: None }
    }

    pub fn touching(name: &str) -> Self {
        Self::in_any_role(Action::Touch { target: Self::bare_name(name) })
    }

    /// The target of a step that is made by `in_any_role`.
    pub fn bare_name(name: &str) -> Locator {
        Locator { role: Role::Button, name: name.to_owned(), nth: 0, resource_id: String::new() }
    }

    /// It types a secret, or into what is called a password.
    pub fn types_secret(&self) -> bool {
        let Some((target, text)) = self.action.typing() else { return false };
        text.contains("${") || super::is_for_password(target, "")
    }

    /// The action as it applies to this screen. None if its target is not there, or its expectation is not met.
    ///
    /// A denied target is found too, so that the session refuses it and no other control is taken for it.
    pub fn on(&self, screen: &Screen) -> Option<Action> {
        if let Action::UseEntry { kind, entry } = &self.action {
            return Some(Action::UseEntry { kind: *kind, entry: entry.on(*kind, screen)? });
        }
        let Some((wanted, ability)) = self.action.target() else {
            let is_ready = match &self.action {
                Action::ScrollTo { text } => {
                    screen.widgets.iter().any(|widget| !widget.scrolls.is_empty())
                        || Expectation::named(text).holds_on(screen)
                }
                action => action.holds_on(screen),
            };
            return is_ready.then(|| self.action.clone());
        };
        let widget = self.find(wanted, ability, screen)?;
        Some(self.action.aimed_at(widget.locator.clone()))
    }

    /// How well the control that `on` found fits the name in the script.
    pub fn match_quality(&self, resolved: &Action) -> MatchQuality {
        let (Some((wanted, _)), Some((found, _))) = (self.action.target(), resolved.target()) else {
            return MatchQuality::Exact;
        };
        if wanted.name.is_empty() || wanted.name == found.name {
            MatchQuality::Exact
        } else if wanted.name.to_lowercase() == found.name.to_lowercase() {
            MatchQuality::OtherCase
        } else {
            MatchQuality::Loose
        }
    }
}

impl fmt::Display for ScriptStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = self.action.to_string();
        if let Some((target, _)) = self.action.target() {
            let mut shown = target.to_string();
            if self.any_role {
                shown = shown.replacen("button", "control", 1);
            }
            if target.name.is_empty() && !target.resource_id.is_empty() {
                shown = format!("{shown} with id {}", target.resource_id);
            }
            text = text.replace(&target.to_string(), &shown);
        }
        f.write_str(&one_line(&text, 300))
    }
}
