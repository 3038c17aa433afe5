//! What an agent can do, and what it may not.

mod deny;

pub use deny::{DenyRules, Rule};

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::screen::{Ability, Direction, Locator};

/// Widgets are named by locator and secrets by placeholder, so an action can be logged and replayed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Action {
    Touch {
        target: Locator,
    },
    LongTouch {
        target: Locator,
    },
    SetText {
        target: Locator,
        text: String,
    },
    Scroll {
        target: Locator,
        direction: Direction,
    },
    /// On a screen with nothing to name, in thousandths of the way across and down.
    Tap {
        x: u16,
        y: u16,
    },
    Back,
    Enter,
    Rotate,
    Wait {
        millis: u64,
    },
    /// Stops the app and launches it again, with its data.
    Restart,
}

impl Action {
    /// The widget that it acts on, and what that widget must be able to do.
    pub fn target(&self) -> Option<(&Locator, Ability)> {
        match self {
            Self::Touch { target } => Some((target, Ability::Touch)),
            Self::LongTouch { target } => Some((target, Ability::LongTouch)),
            Self::SetText { target, .. } => Some((target, Ability::SetText)),
            Self::Scroll { target, .. } => Some((target, Ability::Scroll)),
            Self::Tap { .. } | Self::Back | Self::Enter | Self::Rotate | Self::Wait { .. } | Self::Restart => None,
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Touch { target } => write!(f, "touch {target}"),
            Self::LongTouch { target } => write!(f, "long-touch {target}"),
            Self::SetText { target, text } => write!(f, "type \"{}\" into {target}", crate::text::one_line(text, 60)),
            Self::Scroll { target, direction } => write!(f, "scroll {target} {}", direction.name()),
            Self::Tap { x, y } => write!(f, "tap {}% across and {}% down", f64::from(*x) / 10.0, f64::from(*y) / 10.0),
            Self::Back => f.write_str("press Back"),
            Self::Enter => f.write_str("press Enter"),
            Self::Rotate => f.write_str("rotate the screen"),
            Self::Wait { millis } => write!(f, "wait {} s", *millis as f64 / 1000.0),
            Self::Restart => f.write_str("restart the app"),
        }
    }
}
