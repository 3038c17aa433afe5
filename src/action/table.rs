//! The one table of action kinds. Scripts, the shell and the model's schema all read it.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Action, Expectation};
use crate::configuration::Configuration;
use crate::screen::{Ability, Direction, Locator};

const TOUCH: &[Parameter] = &[Parameter::Target(Ability::Touch)];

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
        "set locale, dark, font_scale, screen, permissions or network; with none, set them back",
        ModelUse::Never,
    ),
    ActionKind::plain("restart", "restart the app", ModelUse::Always),
    ActionKind {
        name: "open",
        shell_name: "open",
        parameters: &[Parameter::Intent],
        help: "start an activity as another app would, with a link if one is given",
        model_use: ModelUse::Never,
    },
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
];

/// One of the codes in Android's `KeyEvent`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct KeyCode(pub u16);

impl KeyCode {
    pub const HOME: Self = Self(3);
    pub const BACK: Self = Self(4);
    pub const ENTER: Self = Self(66);
    pub const MENU: Self = Self(82);
}

/// The keys that an action can press. Each has a row in the table under its own name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Key {
    Back,
    Enter,
    Menu,
}

impl Key {
    pub fn code(self) -> KeyCode {
        match self {
            Self::Back => KeyCode::BACK,
            Self::Enter => KeyCode::ENTER,
            Self::Menu => KeyCode::MENU,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Back => "back",
            Self::Enter => "enter",
            Self::Menu => "menu",
        }
    }
}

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
    Expectation,
    Configuration,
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
    pub activity: Option<String>,
    pub action: Option<String>,
    pub uri: Option<String>,
    pub that: Option<Expectation>,
    pub to: Option<Configuration>,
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
        self.parameters == [Parameter::Expectation] || self.name == "scroll_to"
    }

    /// Fails if an argument is missing.
    pub fn build(&self, arguments: &Arguments) -> Result<Action, String> {
        let mut fields = json!(arguments);
        if let Some(fields) = fields.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        fields["do"] = self.name.into();
        serde_json::from_value(fields).map_err(|_| format!("{} lacks an argument", self.name))
    }
}

impl Action {
    pub fn kind(&self) -> &'static ActionKind {
        ActionKind::named(self.name()).expect("every action has a row in the table")
    }

    pub fn arguments(&self) -> Arguments {
        serde_json::from_value(json!(self)).unwrap_or_default()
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
                    Parameter::Text => arguments.text = Some("Tea".into()),
                    Parameter::Direction => arguments.direction = Some(Direction::Left),
                    Parameter::Point => (arguments.x, arguments.y) = (Some(1), Some(1000)),
                    Parameter::Percent => arguments.percent = Some(80),
                    Parameter::Configuration => {
                        arguments.to = Configuration::from_pairs([("locale", "no"), ("font_scale", "1.5")]).ok();
                    }
                    Parameter::Duration => arguments.millis = Some(1500),
                    Parameter::Intent => arguments.activity = Some("app.Main".into()),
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
