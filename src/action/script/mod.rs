//! A script: steps in a YAML file that a person can read and edit.

mod blocks;
mod find;
mod ignore;
mod json;
mod read;
mod short_form;
mod step;
mod values;
mod write;

#[cfg(test)]
mod tests;

pub use blocks::{Block, Condition, Cursor, MAX_ROUNDS, Next};
pub(super) use ignore::lower_case_without_digits;
pub(super) use read::SubFlows;
pub use values::Values;

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use self::ignore::Ignore;
use super::maestro::{self, Flow};
use super::{Action, Expectation};
use crate::screen::{Locator, Role, Screen};
use crate::start_time::StartTime;
use crate::text::{one_line, read_small_file};

const LATEST_FORMAT: u32 = 3;
/// Long enough for a weekly alarm.
pub const LONGEST_WAIT: Duration = Duration::from_secs(8 * 24 * 3600);

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Script {
    /// What reports call it.
    pub name: Option<String>,
    pub tags: Vec<String>,
    /// The package that it was made for.
    pub app: Option<String>,
    pub launcher: Option<String>,
    /// When a simulated device's clock starts.
    pub now: Option<StartTime>,
    /// Of the app's own randomness, on a simulated device.
    pub seed: Option<u64>,
    /// It needs the data that the app has, such as a session, and so must not start by clearing it.
    pub keep_data: bool,
    /// Its first steps are those of the run's setup.
    pub includes_setup: bool,
    /// The id of a finding other than a crash. The script fails if that shows again.
    pub finding: Option<String>,
    /// What the screen must show for it to apply.
    pub when: Option<Expectation>,
    /// Its `let`, by name.
    pub values: BTreeMap<String, values::Source>,
    /// With those of its sub-flows in their places.
    pub steps: Vec<ScriptStep>,
    pub blocks: Vec<Block>,
    /// A Maestro flow has this in place of steps.
    pub flow: Option<Flow>,
    /// The files that it runs, as canonical paths.
    pub sub_flows: Vec<PathBuf>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ScriptStep {
    pub action: Action,
    /// The script names no role, so the one in the action's locator means nothing.
    any_role: bool,
    ignore: Option<Ignore>,
    /// The pattern and the relations that its control must have.
    filter: Option<Box<Expectation>>,
    /// It is skipped if it cannot be taken.
    pub is_optional: bool,
    pub timeout: Option<Duration>,
    /// The file name of the sub-flow that it is from.
    pub source: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MatchQuality {
    Exact,
    OtherCase,
    /// The name differs in what the step ignores, or is one of a row's texts.
    Loose,
}

impl Script {
    /// Reads a script or a Maestro flow, with these values in place of their placeholders.
    pub fn load(path: &Path, values: &Values) -> Result<Self, String> {
        let text = read_small_file(path);
        if let Some(text) = text.as_ref().ok().filter(|text| maestro::is_flow(text)) {
            return maestro::read(text, path, values)
                .map_err(|why| format!("{} cannot be played: {why}", path.display()));
        }
        text.and_then(|text| Self::read(&text, path, values)).map_err(|why| {
            format!(
                "{} cannot be used: {why}. A script has `steps:` and then lines like `- touch: Save`; \
                 `droidagent shell` records one",
                path.display()
            )
        })
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor::new(&self.blocks, 0..self.steps.len())
    }

    /// Its steps are taken one after another, and need no other file.
    pub fn is_plain_list(&self) -> bool {
        self.blocks.is_empty() && self.flow.is_none() && self.sub_flows.is_empty() && !self.compares_screenshots()
    }

    pub fn compares_screenshots(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.action, Action::ExpectScreenshot(_)))
            || self.flow.as_ref().is_some_and(|flow| flow.compares_screenshots)
    }

    pub fn signs_in(&self) -> bool {
        self.steps.iter().any(ScriptStep::types_secret)
            || self.flow.as_ref().is_some_and(|flow| !flow.secrets.is_empty())
    }

    /// Its first steps are for the base build.
    pub fn updates(&self) -> bool {
        self.steps.iter().any(|step| step.action == Action::Update)
    }

    /// Whether it does the setup's work itself, as the script of a crash behind a login does.
    pub fn includes(&self, setup: &Self) -> bool {
        if self.includes_setup || setup.signs_in() || self.flow.is_some() || setup.flow.is_some() {
            return self.includes_setup || (setup.signs_in() && self.signs_in());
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
        Self { any_role: false, ignore, ..Self::in_any_role(action) }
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
        Self { action, any_role: true, ignore: None, filter: None, is_optional: false, timeout: None, source: None }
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
            if let Some(filter) = &self.filter {
                shown = format!("{shown} {}{filter}", if filter.matches.is_some() { "with " } else { "" });
            }
            text = text.replace(&target.to_string(), &shown);
        }
        f.write_str(&one_line(&text, 300))?;
        self.source.as_ref().map_or(Ok(()), |source| write!(f, " ({})", one_line(source, 100)))
    }
}
