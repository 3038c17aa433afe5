//! A script: steps in a YAML file that a person can read and edit.

mod find;

#[cfg(test)]
mod tests;

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;

use super::Action;
use crate::apk::Entrance;
use crate::screen::{Direction, Locator, Role, Screen, THOUSANDTHS, wire_name};
use crate::text::{one_line, quoted, read_small_file, yaml_fault};

const FORMAT: u32 = 1;
/// Long enough for a weekly alarm.
pub const LONGEST_WAIT: Duration = Duration::from_secs(8 * 24 * 3600);

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Script {
    /// The package that it was made for.
    pub app: Option<String>,
    pub launcher: Option<String>,
    /// It needs the data that the app has, such as a session, and so must not start by clearing it.
    pub keep_data: bool,
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    pub action: Action,
    /// The script names no role, so the one in the action's locator means nothing.
    any_role: bool,
}

#[derive(Deserialize)]
struct Version {
    format: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: Option<u32>,
    app: Option<String>,
    launcher: Option<String>,
    #[serde(default)]
    keep_data: bool,
    steps: Vec<Written>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Written {
    Touch(Fields),
    LongTouch(Fields),
    SetText(Fields),
    Scroll(Fields),
    Tap { x: u16, y: u16 },
    Wait(String),
    Back,
    Enter,
    Rotate,
    Restart,
    Background,
    Open(Entrance),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a control, such as {role: button, name: Save}")]
struct Fields {
    role: Option<Role>,
    name: Option<String>,
    nth: Option<usize>,
    resource_id: Option<String>,
    text: Option<String>,
    direction: Option<Direction>,
}

impl Script {
    pub fn load(path: &Path) -> Result<Self, String> {
        let script = read_small_file(path).and_then(|text| Self::parse(&text));
        script.map_err(|why| format!("{} cannot be used: {why}; see docs/crashes.md for the format", path.display()))
    }

    fn parse(yaml: &str) -> Result<Self, String> {
        if !yaml.split(['\n', '\r']).any(|line| line.trim_start().starts_with(|c| c != '#')) {
            return Err("it has no steps".to_owned());
        }
        if let Some(format) =
            serde_saphyr::from_str::<Version>(yaml).map_err(yaml_fault)?.format.filter(|&format| format != FORMAT)
        {
            return Err(format!("it has format {format}, and this droidagent reads format {FORMAT}"));
        }
        let File { app, launcher, keep_data, steps, .. } = serde_saphyr::from_str(yaml).map_err(yaml_fault)?;
        let steps =
            steps.into_iter().zip(1..).map(|(step, number)| step.read().map_err(|why| format!("step {number} {why}")));
        Ok(Self { app, launcher, keep_data, steps: steps.collect::<Result<_, _>>()? })
    }

    pub fn signs_in(&self) -> bool {
        self.steps.iter().any(Step::types_secret)
    }

    /// Whether it does the setup's work itself, as the script of a crash behind a login does.
    pub fn stands_in_for(&self, setup: &Self) -> bool {
        let first_name =
            |script: &Self| script.steps.iter().find_map(|step| Some(step.action.target()?.0.name.to_lowercase()));
        if setup.signs_in() { self.signs_in() } else { first_name(self) == first_name(setup) }
    }

    /// `comments` go at the top, a line each.
    pub fn to_yaml(&self, comments: &[String]) -> String {
        let mut lines: Vec<_> = comments.iter().map(|comment| format!("# {}", one_line(comment, 400))).collect();
        lines.push(format!("format: {FORMAT}"));
        lines.extend(self.app.iter().map(|app| format!("app: {}", quoted(app))));
        lines.extend(self.launcher.iter().map(|launcher| format!("launcher: {}", quoted(launcher))));
        lines.extend(self.keep_data.then(|| "keep_data: true".to_owned()));
        lines.push(if self.steps.is_empty() { "steps: []" } else { "steps:" }.to_owned());
        lines.extend(self.steps.iter().map(|step| format!("  - {}", step.to_yaml())));
        lines.join("\n") + "\n"
    }
}

impl Written {
    fn read(self) -> Result<Step, &'static str> {
        let aimed = |fields: Fields, action: &dyn Fn(Locator) -> Option<Action>, complaint| {
            let Fields { role, name, nth, resource_id, .. } = fields;
            if role.is_none() && name.is_none() && resource_id.is_none() {
                return Err("names no control: it needs a name, a resource_id or a role");
            }
            let (name, resource_id) = (name.unwrap_or_default(), resource_id.unwrap_or_default());
            let target = Locator { role: role.unwrap_or(Role::Button), name, nth: nth.unwrap_or(0), resource_id };
            Ok(Step { action: action(target).ok_or(complaint)?, any_role: role.is_none() })
        };
        Ok(Step::from(match self {
            Self::Touch(fields) | Self::LongTouch(fields) if fields.text.is_some() || fields.direction.is_some() => {
                return Err("is a touch, which takes no text or direction: what a control says is its name");
            }
            Self::Touch(fields) => return aimed(fields, &|target| Some(Action::Touch { target }), ""),
            Self::LongTouch(fields) => return aimed(fields, &|target| Some(Action::LongTouch { target }), ""),
            Self::SetText(mut fields) => {
                let text = fields.text.take();
                return aimed(fields, &|target| Some(Action::SetText { target, text: text.clone()? }), "needs a text");
            }
            Self::Scroll(fields) => {
                let direction = fields.direction;
                return aimed(
                    fields,
                    &|target| Some(Action::Scroll { target, direction: direction? }),
                    "needs a direction",
                );
            }
            Self::Tap { x, y } if x.max(y) <= THOUSANDTHS => Action::Tap { x, y },
            Self::Tap { .. } => return Err("needs x and y from 0 to 1000"),
            Self::Wait(time) => {
                let time = humantime::parse_duration(&time).ok().filter(|time| *time <= LONGEST_WAIT);
                Action::Wait {
                    millis: time.ok_or("needs a time such as 2s or 500ms, up to 8 days")?.as_millis() as u64,
                }
            }
            Self::Back => Action::Back,
            Self::Enter => Action::Enter,
            Self::Rotate => Action::Rotate,
            Self::Restart => Action::Restart,
            Self::Background => Action::Background,
            Self::Open(entrance) => Action::Open(entrance),
        }))
    }
}

impl From<Action> for Step {
    fn from(action: Action) -> Self {
        Self { action, any_role: false }
    }
}

impl Step {
    /// It types a secret, or into what is called a password.
    pub fn types_secret(&self) -> bool {
        matches!(&self.action, Action::SetText { target, text } if text.contains("${") || super::is_for_password(target, ""))
    }

    /// The action as it applies to this screen. None if its target is not there.
    pub fn on(&self, screen: &Screen) -> Option<Action> {
        let Some((wanted, ability)) = self.action.target() else { return Some(self.action.clone()) };
        Some(self.action.aimed_at(self.find(wanted, ability, screen)?.locator.clone()))
    }

    fn to_yaml(&self) -> String {
        let control = |target: &Locator, extra: String| {
            let mut fields = Vec::from_iter((!self.any_role).then(|| format!("role: {}", wire_name(&target.role))));
            fields.extend((!target.name.is_empty()).then(|| format!("name: {}", quoted(&target.name))));
            fields.extend((target.nth > 0).then(|| format!("nth: {}", target.nth)));
            fields.extend(
                (!target.resource_id.is_empty()).then(|| format!("resource_id: {}", quoted(&target.resource_id))),
            );
            format!("{{{}{extra}}}", fields.join(", "))
        };
        match &self.action {
            Action::Touch { target } => format!("touch: {}", control(target, String::new())),
            Action::LongTouch { target } => format!("long_touch: {}", control(target, String::new())),
            Action::SetText { target, text } => {
                format!("set_text: {}", control(target, format!(", text: {}", quoted(text))))
            }
            Action::Scroll { target, direction } => {
                format!("scroll: {}", control(target, format!(", direction: {}", direction.name())))
            }
            Action::Tap { x, y } => format!("tap: {{x: {x}, y: {y}}}"),
            Action::Wait { millis } => format!("wait: {}", humantime::format_duration(Duration::from_millis(*millis))),
            Action::Back => "back".to_owned(),
            Action::Enter => "enter".to_owned(),
            Action::Rotate => "rotate".to_owned(),
            Action::Restart => "restart".to_owned(),
            Action::Background => "background".to_owned(),
            Action::Open(Entrance { activity, action, uri }) => {
                let optional = [("action", action), ("uri", uri)]
                    .map(|(name, value)| value.as_ref().map(|value| format!(", {name}: {}", quoted(value))));
                format!(
                    "open: {{activity: {}{}}}",
                    quoted(activity),
                    optional.into_iter().flatten().collect::<String>()
                )
            }
        }
    }
}

impl std::fmt::Display for Step {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut text = self.action.to_string();
        if let Some((target, _)) = self.action.target() {
            let mut shown =
                if self.any_role { target.to_string().replacen("button", "control", 1) } else { target.to_string() };
            if target.name.is_empty() && !target.resource_id.is_empty() {
                write!(shown, " with id {}", target.resource_id)?;
            }
            text = text.replace(&target.to_string(), &shown);
        }
        f.write_str(&one_line(&text, 300))
    }
}
