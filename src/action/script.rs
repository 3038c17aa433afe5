//! A script: steps in a YAML file that a person can read and edit.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;

use super::Action;
use crate::screen::{Ability, Direction, Locator, Role, Screen, THOUSANDTHS, Widget, wire_name};
use crate::text::{one_line, quoted, read_small_file};

const FORMAT: u32 = 1;
const LONGEST_WAIT: Duration = Duration::from_secs(3600);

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
        // An error's later lines quote the file, which may hold a password.
        let brief = |error: serde_saphyr::Error| one_line(&error.without_snippet().to_string(), 300);
        if let Some(format) =
            serde_saphyr::from_str::<Version>(yaml).map_err(brief)?.format.filter(|&format| format != FORMAT)
        {
            return Err(format!("it has format {format}, and this droidagent reads format {FORMAT}"));
        }
        let File { app, launcher, keep_data, steps, .. } = serde_saphyr::from_str(yaml).map_err(brief)?;
        let steps =
            steps.into_iter().zip(1..).map(|(step, number)| step.read().map_err(|why| format!("step {number} {why}")));
        Ok(Self { app, launcher, keep_data, steps: steps.collect::<Result<_, _>>()? })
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
                    millis: time.ok_or("needs a time such as 2s or 500ms, up to an hour")?.as_millis() as u64,
                }
            }
            Self::Back => Action::Back,
            Self::Enter => Action::Enter,
            Self::Rotate => Action::Rotate,
            Self::Restart => Action::Restart,
        }))
    }
}

impl From<Action> for Step {
    fn from(action: Action) -> Self {
        Self { action, any_role: false }
    }
}

impl Step {
    /// The action as it applies to this screen. None if its target is not there.
    pub fn on(&self, screen: &Screen) -> Option<Action> {
        let Some((wanted, ability)) = self.action.target() else { return Some(self.action.clone()) };
        Some(self.action.aimed_at(self.find(wanted, ability, screen)?.locator.clone()))
    }

    /// Each way of matching is tried only if no control at all matches in a stricter way.
    fn find<'a>(&self, wanted: &Locator, ability: Ability, screen: &'a Screen) -> Option<&'a Widget> {
        let has_role = |found: &Locator| self.any_role || found.role == wanted.role;
        let has_id = |found: &Locator| wanted.resource_id.is_empty() || found.resource_id == wanted.resource_id;
        let letters =
            |name: &str| name.chars().filter(|c| !c.is_numeric()).flat_map(char::to_lowercase).collect::<String>();
        // A drop-down is named for its choice, and other readers see no hint in a field.
        let name_varies = matches!(wanted.role, Role::Dropdown | Role::Textbox | Role::List) || wanted.name.is_empty();
        let ways: [&dyn Fn(&Locator) -> bool; 4] = [
            &|found| has_role(found) && found.name == wanted.name && (!wanted.name.is_empty() || has_id(found)),
            // Another theme or reader may give another case or role.
            &|found| {
                has_id(found) && !wanted.name.is_empty() && found.name.to_lowercase() == wanted.name.to_lowercase()
            },
            // Dates, times and counts move on.
            &|found| {
                has_role(found)
                    && has_id(found)
                    && !wanted.name.is_empty()
                    && letters(&found.name) == letters(&wanted.name)
            },
            &|found| has_role(found) && has_id(found) && name_varies && !wanted.resource_id.is_empty(),
        ];
        let matches = |way: &dyn Fn(&Locator) -> bool| {
            Vec::from_iter(screen.widgets.iter().filter(|widget| way(&widget.locator)))
        };
        let namesakes = ways.into_iter().map(matches).find(|found| found.iter().any(|widget| widget.can(ability)))?;
        let with_id: Vec<_> = namesakes.iter().copied().filter(|widget| has_id(&widget.locator)).collect();
        let found = match with_id[..] {
            [only] if !wanted.resource_id.is_empty() && !only.in_list => Some(only),
            _ if self.any_role => with_id.into_iter().filter(|widget| widget.can(ability)).nth(wanted.nth),
            _ => namesakes.get(wanted.nth).copied(),
        };
        found.filter(|widget| widget.can(ability))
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::screen::build::screen;

    /// The position of the widget that the step finds.
    fn found(step: &str, sketch: &str) -> Option<usize> {
        let (script, screen) = (Script::parse(&format!("steps:\n- {step}")).unwrap(), screen(sketch));
        let action = script.steps[0].on(&screen)?;
        screen.widgets.iter().position(|widget| widget.locator == *action.target().unwrap().0)
    }

    #[test]
    fn a_target_is_found_across_themes_days_and_readers_but_not_in_another_dialog() {
        assert_eq!(found("touch: {name: No}", "Button 'Yes'\nButton 'NO'"), Some(1));
        assert_eq!(
            found("touch: {role: button, name: Add, nth: 1}", "Button 'Add'\nCheckBox 'Add'\nButton 'Add'"),
            Some(2)
        );
        assert_eq!(found("touch: {role: button, name: Add, nth: 1}", "Button 'Add'"), None);
        assert_eq!(
            found("touch: {role: button, name: Add, resource_id: b}", "Button 'Add' #a\nButton 'Add' #b"),
            Some(1)
        );
        assert_eq!(found("touch: {role: button, name: '10:30'}", "Button 'Set'\nButton '11:45'"), Some(1));
        assert_eq!(found("touch: {resource_id: save}", "Button 'Keep'\nButton 'Speichern' #save"), Some(1));
        assert_eq!(found("set_text: {role: textbox, name: Email, resource_id: e, text: 007}", "EditText #e"), Some(0));
        assert_eq!(found("touch: {role: button, name: OK, resource_id: button1}", "Button 'Delete' #button1"), None);
    }

    #[test]
    fn a_faulty_script_says_what_is_wrong() {
        let cases = [
            ("format: 2\nstages: []", "format 2"),
            ("steps:\n- back\n- set_text: {name: Title}", "step 2 needs a text"),
            ("steps:\n- touch: {text: Save}", "is its name"),
            ("steps:\n- touch: {nmae: Save}", "nmae"),
            ("steps:\n- swipe", "swipe"),
            ("steps:\n- wait: 2", "such as 2s"),
            ("step: []", "step"),
        ];
        for (yaml, expected) in cases {
            assert!(Script::parse(yaml).unwrap_err().contains(expected), "{:?}", Script::parse(yaml));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn r3_whatever_an_app_says_a_script_reads_back_the_same(name in "(?s).*", text in "(?s).*", nth in 0..3_usize, millis in 0..99_000_u64) {
            let target = Locator { role: Role::Textbox, name: name.clone(), nth, resource_id: text.clone() };
            let actions = [Action::SetText { target, text }, Action::Wait { millis }, Action::Tap { x: 1, y: 1000 }, Action::Restart];
            let script = Script { app: Some("a.b".into()), launcher: None, keep_data: true, steps: actions.map(Step::from).into() };
            prop_assert_eq!(Script::parse(&script.to_yaml(&[name])), Ok(script));
        }

        #[test]
        fn any_text_is_read_or_refused(yaml in "(steps:\n- )?(touch|[ {}:,\n&*a-]|\\PC){0,30}") {
            prop_assert!(Script::parse(&yaml).err().is_none_or(|why| !why.is_empty() && !why.contains('\n')));
        }
    }
}
