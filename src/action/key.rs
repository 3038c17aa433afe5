//! The keys that an action can press.

use serde::{Deserialize, Serialize};

/// For `press`, by their names in Android's `KeyEvent`.
const OTHER_KEYS: [(&str, u16); 27] = [
    ("del", 67),
    ("tab", 61),
    ("space", 62),
    ("escape", 111),
    ("search", 84),
    ("volume_up", 24),
    ("volume_down", 25),
    ("dpad_up", 19),
    ("dpad_down", 20),
    ("dpad_left", 21),
    ("dpad_right", 22),
    ("dpad_center", 23),
    ("media_play_pause", 85),
    ("media_stop", 86),
    ("media_next", 87),
    ("media_previous", 88),
    ("media_rewind", 89),
    ("media_fast_forward", 90),
    ("button_a", 96),
    ("button_b", 97),
    ("system_navigation_up", 280),
    ("system_navigation_down", 281),
    ("tv_input", 178),
    ("tv_input_hdmi_1", 243),
    ("tv_input_hdmi_2", 244),
    ("tv_input_hdmi_3", 245),
    ("forward_del", 112),
];

/// One of the codes in Android's `KeyEvent`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct KeyCode(pub u16);

impl KeyCode {
    pub const HOME: Self = Self(3);
    pub const BACK: Self = Self(4);
    pub const ENTER: Self = Self(66);
    pub const MENU: Self = Self(82);

    /// The error continues "step 3 …".
    pub fn named(name: &str) -> Result<Self, String> {
        let known = OTHER_KEYS.iter().find(|(known, _)| *known == name).map(|(_, code)| Self(*code));
        known.ok_or_else(|| format!("needs one of the keys {}", OTHER_KEYS.map(|(name, _)| name).join(", ")))
    }
}

/// The keys that have a row in the table of actions under their own names.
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
