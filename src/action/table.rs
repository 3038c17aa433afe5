//! The one table of action kinds. Scripts, the shell and the model's schema all read it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Action, EntryTarget, Expectation};
use crate::apk::{Intent, Share};
use crate::configuration::Configuration;
use crate::screen::{Ability, Direction, Locator};
use crate::text::one_line;

const TOUCH: &[Parameter] = &[Parameter::Target(Ability::Touch)];

const ENTRY: &[Parameter] = &[Parameter::Entry];

pub static KINDS: &[ActionKind] = &[
    ActionKind {
        name: "touch",
        shell_name: "tap",
        parameters: &[Parameter::Target(Ability::Touch)],
        help: "touch a control",
        model_use: ModelUse::Always,
    },
    ActionKind {
        name: "long_touch",
        shell_name: "hold",
        parameters: &[Parameter::Target(Ability::LongTouch)],
        help: "touch and hold a control",
        model_use: ModelUse::Always,
    },
    ActionKind {
        name: "set_text",
        shell_name: "type",
        parameters: &[Parameter::Target(Ability::SetText), Parameter::Text],
        help: "replace a field's text; ${password} and ${NAME} stand for secrets",
        model_use: ModelUse::Always,
    },
    ActionKind {
        name: "scroll",
        shell_name: "scroll",
        parameters: &[Parameter::Target(Ability::Scroll), Parameter::Direction],
        help: "scroll a list down, up, left or right",
        model_use: ModelUse::Always,
    },
    ActionKind {
        name: "scroll_to",
        shell_name: "scroll_to",
        parameters: &[Parameter::Text],
        help: "scroll until this text is on the screen",
        model_use: ModelUse::OnLists,
    },
    ActionKind {
        name: "choose",
        shell_name: "choose",
        parameters: &[Parameter::Target(Ability::Touch), Parameter::Text],
        help: "open a drop-down or a menu, and touch the option with this text",
        model_use: ModelUse::OnDropdowns,
    },
    ActionKind::new(
        "type_keys",
        &[Parameter::Target(Ability::SetText), Parameter::Text],
        "replace a field's text key by key, in ASCII",
        ModelUse::Never,
    ),
    ActionKind::new(
        "insert_text",
        &[Parameter::Target(Ability::SetText), Parameter::Text],
        "type at a field's cursor key by key, in ASCII",
        ModelUse::Never,
    ),
    ActionKind::new(
        "swipe",
        &[Parameter::Target(Ability::Swipe), Parameter::Direction],
        "move a finger across a control, as to dismiss a row or to refresh a list",
        ModelUse::OnLists,
    ),
    ActionKind::new("swipe_screen", &[Parameter::Direction], "move a finger across the screen", ModelUse::Always),
    ActionKind::new(
        "drag",
        &[Parameter::Target(Ability::Swipe), Parameter::Point],
        "hold a control and move it to a point",
        ModelUse::Never,
    ),
    ActionKind::new(
        "set_progress",
        &[Parameter::Target(Ability::SetProgress), Parameter::Percent],
        "set a slider, from 0 to 100",
        ModelUse::Always,
    ),
    ActionKind::new(
        "custom_action",
        &[Parameter::Target(Ability::CustomAction), Parameter::Text],
        "use a control's own accessibility action",
        ModelUse::Always,
    ),
    ActionKind::new("double_touch", TOUCH, "touch a control twice before the app can react", ModelUse::Never),
    ActionKind::new("touch_with_next", TOUCH, "touch a control and the next one with two fingers", ModelUse::Never),
    ActionKind::new("touch_and_cancel", TOUCH, "touch a control, and cancel the picker that it opens", ModelUse::Never),
    ActionKind::new(
        "touch_and_rotate",
        TOUCH,
        "touch a control, and rotate while its work is pending",
        ModelUse::Never,
    ),
    ActionKind::new(
        "touch_and_leave",
        TOUCH,
        "touch a control, leave while its work is pending, and come back",
        ModelUse::Never,
    ),
    ActionKind {
        name: "tap",
        shell_name: "tap",
        parameters: &[Parameter::Point],
        help: "touch a point, in thousandths of the screen",
        model_use: ModelUse::WithoutWidgets,
    },
    ActionKind::new(
        "stroke",
        &[Parameter::Fields("{from: [500, 800], to: [500, 200], millis: 400}")],
        "hold or move a finger for a time",
        ModelUse::Never,
    ),
    ActionKind::new("press", &[Parameter::Text], "press another key, such as del, tab or dpad_down", ModelUse::Never),
    ActionKind::plain("back", "press Back", ModelUse::Always),
    ActionKind::plain("enter", "press Enter", ModelUse::Always),
    ActionKind::plain("menu", "press the menu key", ModelUse::Always),
    ActionKind {
        name: "wait",
        shell_name: "wait",
        parameters: &[Parameter::Duration],
        help: "let time pass",
        model_use: ModelUse::Always,
    },
    ActionKind::plain("rotate", "rotate the screen", ModelUse::Always),
    ActionKind::plain("background", "leave the app and come back", ModelUse::Always),
    ActionKind::plain("recreate", "leave the app and come back to recreated activities", ModelUse::Never),
    ActionKind::plain("kill", "leave the app and come back after its process was killed", ModelUse::Never),
    ActionKind::new(
        "configure",
        &[Parameter::Configuration],
        "change the device's settings, such as locale, dark or time_zone; with none, set them back",
        ModelUse::Never,
    ),
    ActionKind::plain("restart", "restart the app", ModelUse::Always),
    ActionKind::plain("clear_data", "clear the app's data and launch it", ModelUse::Never),
    ActionKind::new("add_media", &[Parameter::Text], "put this picture, video or sound on the device", ModelUse::Never),
    ActionKind {
        name: "open",
        shell_name: "open",
        parameters: &[Parameter::Intent],
        help: "start an activity as another app would, with a link if one is given",
        model_use: ModelUse::Never,
    },
    ActionKind::new("share", &[Parameter::Share], "share a text or a file with the app", ModelUse::Never),
    ActionKind::new("touch_notification", ENTRY, "touch a notification, or one of its actions", ModelUse::Never),
    ActionKind::new("dismiss_notification", ENTRY, "swipe a notification away", ModelUse::Never),
    ActionKind::new("add_widget", ENTRY, "put a widget on the home screen", ModelUse::Never),
    ActionKind::new("update_widget", ENTRY, "let Android ask for a widget's update", ModelUse::Never),
    ActionKind::new("touch_widget", ENTRY, "touch a view of a widget", ModelUse::Never),
    ActionKind::new("remove_widget", ENTRY, "take a widget off the home screen", ModelUse::Never),
    ActionKind::new("shortcut", ENTRY, "use one of the shortcuts of the app's icon", ModelUse::Never),
    ActionKind::new(
        "wait_killed",
        &[Parameter::Duration],
        "let time pass with the app's process killed, so that alarms and jobs start a new one",
        ModelUse::Never,
    ),
    ActionKind::new(
        "broadcast",
        &[Parameter::Text],
        "let Android broadcast this action with the app's process killed",
        ModelUse::Never,
    ),
    ActionKind::plain("reboot", "reboot the device", ModelUse::Never),
    ActionKind::plain("update", "install this build over the old one", ModelUse::Never),
    ActionKind {
        name: "expect",
        shell_name: "expect",
        parameters: &[Parameter::Expectation],
        help: "fail unless the screen shows this text, or a control as it is now",
        model_use: ModelUse::Never,
    },
    ActionKind {
        name: "expect_not",
        shell_name: "expect_not",
        parameters: &[Parameter::Expectation],
        help: "fail if the screen shows this text",
        model_use: ModelUse::Never,
    },
    ActionKind::new(
        "expect_notification",
        &[Parameter::Expectation],
        "fail unless a notification has this text",
        ModelUse::Never,
    ),
    ActionKind::new(
        "expect_intent",
        &[Parameter::Fields("{action: SEND, matches: Tea}")],
        "fail unless the last action sent this intent to another app",
        ModelUse::Never,
    ),
    ActionKind::new(
        "expect_screenshot",
        &[Parameter::Fields("{name: list}")],
        "in a replay, fail unless the screen looks as in a stored picture",
        ModelUse::Never,
    ),
];

/// The ways to touch a control that test timing. Each has a row in the table under its own name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TouchStyle {
    DoubleTouch,
    TouchWithNext,
    TouchAndCancel,
    TouchAndRotate,
    TouchAndLeave,
}

impl TouchStyle {
    pub fn name(self) -> &'static str {
        match self {
            Self::DoubleTouch => "double_touch",
            Self::TouchWithNext => "touch_with_next",
            Self::TouchAndCancel => "touch_and_cancel",
            Self::TouchAndRotate => "touch_and_rotate",
            Self::TouchAndLeave => "touch_and_leave",
        }
    }
}

pub struct ActionKind {
    /// In scripts, in the model's replies and as `do` in events.
    pub name: &'static str,
    /// The shell takes `name` too.
    pub shell_name: &'static str,
    pub parameters: &'static [Parameter],
    /// For a kind with no parameters, this is also how reports describe the action.
    pub help: &'static str,
    pub model_use: ModelUse,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Parameter {
    /// A widget that has this ability.
    Target(Ability),
    Text,
    Direction,
    Point,
    Percent,
    Duration,
    Intent,
    Share,
    Entry,
    Expectation,
    Configuration,
    /// A map that only this kind of action takes, with an example in YAML.
    Fields(&'static str),
}

/// When the model is offered a kind of action.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ModelUse {
    Always,
    /// For a list or one of its rows.
    OnLists,
    OnDropdowns,
    /// With `--vision`, on a screen that has no widget to name.
    WithoutWidgets,
    Never,
}

/// The values of an action's parameters, under the field names that `Action` uses.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Arguments {
    pub target: Option<Locator>,
    pub text: Option<String>,
    pub direction: Option<Direction>,
    pub x: Option<u16>,
    pub y: Option<u16>,
    pub percent: Option<u8>,
    pub millis: Option<u64>,
    /// An `Action` has its fields beside the others.
    #[serde(skip)]
    pub intent: Option<Intent>,
    pub what: Option<Share>,
    pub entry: Option<EntryTarget>,
    pub that: Option<Expectation>,
    pub to: Option<Configuration>,
    /// An `Action` has these beside the others too.
    #[serde(skip)]
    pub fields: Option<Value>,
}

impl ActionKind {
    const fn new(
        name: &'static str,
        parameters: &'static [Parameter],
        help: &'static str,
        model_use: ModelUse,
    ) -> Self {
        Self { name, shell_name: name, parameters, help, model_use }
    }

    const fn plain(name: &'static str, help: &'static str, model_use: ModelUse) -> Self {
        Self::new(name, &[], help, model_use)
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.name == name)
    }

    /// What its target must be able to do, if it has one.
    pub fn ability(&self) -> Option<Ability> {
        self.parameters.iter().find_map(|parameter| match parameter {
            Parameter::Target(ability) => Some(*ability),
            _ => None,
        })
    }

    /// If it cannot be done, the app is not as a script says that it should be.
    pub fn is_assertion(&self) -> bool {
        self.name.starts_with("expect") || self.name == "scroll_to"
    }

    /// Fails if an argument is missing.
    pub fn build(&self, arguments: &Arguments) -> Result<Action, String> {
        if let (Some(intent), [Parameter::Intent]) = (&arguments.intent, self.parameters) {
            return open(intent.clone());
        }
        if let Some(fields) = arguments.fields.clone() {
            return self
                .with_fields(fields)
                .map_err(|error| format!("is faulty: {}", one_line(&error.to_string(), 300)));
        }
        if arguments.what.as_ref().is_some_and(|what| what.text.is_none() && what.file.is_none()) {
            return Err("shares nothing: it needs a text or a file".to_owned());
        }
        let mut fields = json!(arguments);
        if let Some(fields) = fields.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        fields["do"] = self.name.into();
        serde_json::from_value(fields).map_err(|_| format!("{} lacks an argument", self.name))
    }

    fn with_fields(&self, fields: Value) -> serde_json::Result<Action> {
        match self.name {
            "stroke" => serde_json::from_value(fields).map(Action::Stroke),
            "expect_intent" => serde_json::from_value(fields).map(Action::ExpectIntent),
            _ if fields.is_string() => self.with_fields(json!({"name": fields})),
            _ => serde_json::from_value(fields).map(Action::ExpectScreenshot),
        }
    }
}

/// A link is one to view, unless the intent says otherwise.
fn open(mut intent: Intent) -> Result<Action, String> {
    if intent.is_for_launcher() && intent.extras.is_empty() {
        return Err("opens nothing: it needs an activity, an action, a uri or extras".to_owned());
    }
    if intent.keep_running && intent.clear_data {
        return Err("cannot both keep the app running and clear its data".to_owned());
    }
    if intent.activity.is_none() && intent.action.is_none() && intent.uri.is_some() {
        intent.action = Some(crate::apk::VIEW.to_owned());
    }
    if intent.with_file && intent.mime_type.is_none() {
        return Err("needs a type for its file".to_owned());
    }
    Ok(Action::Open(intent))
}

impl Action {
    pub fn kind(&self) -> &'static ActionKind {
        ActionKind::named(self.name()).expect("every action has a row in the table")
    }

    pub fn arguments(&self) -> Arguments {
        let with_fields = |fields| Arguments { fields: Some(fields), ..Arguments::default() };
        match self {
            Self::Open(intent) => Arguments { intent: Some(intent.clone()), ..Arguments::default() },
            Self::Stroke(stroke) => with_fields(json!(stroke)),
            Self::ExpectIntent(that) => with_fields(json!(that)),
            Self::ExpectScreenshot(that) => with_fields(json!(that)),
            _ => serde_json::from_value(json!(self)).unwrap_or_default(),
        }
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::screen::Role;

    /// One action of each kind.
    pub fn examples() -> Vec<Action> {
        let example = |kind: &ActionKind| {
            let mut arguments = Arguments::default();
            for parameter in kind.parameters {
                match parameter {
                    Parameter::Target(_) => {
                        let name = "Save".to_owned();
                        arguments.target = Some(Locator { role: Role::Row, name, nth: 1, resource_id: "a".into() });
                    }
                    Parameter::Text if kind.name == "press" => arguments.text = Some("del".into()),
                    Parameter::Text if kind.name == "add_media" => arguments.text = Some("docs/report.png".into()),
                    Parameter::Text => arguments.text = Some("Tea".into()),
                    Parameter::Fields(example) => arguments.fields = serde_saphyr::from_str(example).ok(),
                    Parameter::Direction => arguments.direction = Some(Direction::Left),
                    Parameter::Point => (arguments.x, arguments.y) = (Some(1), Some(1000)),
                    Parameter::Percent => arguments.percent = Some(80),
                    Parameter::Configuration => {
                        arguments.to = Configuration::from_pairs([("locale", "no"), ("font_scale", "1.5")]).ok();
                    }
                    Parameter::Duration => arguments.millis = Some(1500),
                    Parameter::Intent => {
                        let extras = serde_saphyr::from_str("{on: 'No', id: {long: 7}, pinned: true}").unwrap();
                        arguments.intent = Some(Intent { extras, ..Intent::to_activity("app.Main") });
                    }
                    Parameter::Share => arguments.what = Some(Share { text: Some("007".into()), ..Share::default() }),
                    Parameter::Entry => {
                        arguments.entry = Some(EntryTarget { killed: true, ..EntryTarget::named("No") });
                    }
                    Parameter::Expectation if kind.name == "expect_notification" => {
                        arguments.that = Some(Expectation::named("No"));
                    }
                    Parameter::Expectation => {
                        arguments.that = Some(Expectation { checked: Some(true), ..Expectation::named("No") });
                    }
                }
            }
            kind.build(&arguments).unwrap()
        };
        KINDS.iter().map(example).collect()
    }

    #[test]
    fn every_row_builds_an_action_that_is_logged_under_its_name() {
        for (kind, action) in KINDS.iter().zip(examples()) {
            assert_eq!(action.kind().name, kind.name);
            assert_eq!(json!(action)["do"], kind.name);
            assert_eq!(kind.build(&action.arguments()), Ok(action));
        }
    }
}
