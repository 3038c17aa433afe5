//! Maestro's names for keys and for groups of permissions.

use super::CommandKind;
use crate::action::{Action, Key, KeyCode};

/// Each group's permissions, without `android.permission.`.
const PERMISSION_GROUPS: [(&str, &[&str]); 11] = [
    ("bluetooth", &["BLUETOOTH_CONNECT", "BLUETOOTH_SCAN"]),
    ("calendar", &["READ_CALENDAR", "WRITE_CALENDAR"]),
    ("camera", &["CAMERA"]),
    ("contacts", &["READ_CONTACTS", "WRITE_CONTACTS"]),
    ("location", &["ACCESS_FINE_LOCATION", "ACCESS_COARSE_LOCATION"]),
    (
        "medialibrary",
        &[
            "READ_EXTERNAL_STORAGE",
            "WRITE_EXTERNAL_STORAGE",
            "READ_MEDIA_AUDIO",
            "READ_MEDIA_IMAGES",
            "READ_MEDIA_VIDEO",
        ],
    ),
    ("microphone", &["RECORD_AUDIO"]),
    ("notifications", &["POST_NOTIFICATIONS"]),
    ("phone", &["CALL_PHONE", "ANSWER_PHONE_CALLS"]),
    ("sms", &["READ_SMS", "RECEIVE_SMS", "SEND_SMS"]),
    ("storage", &["READ_EXTERNAL_STORAGE", "WRITE_EXTERNAL_STORAGE"]),
];

/// None for a key that Maestro lacks, and for those that lock the device.
pub fn press(key: &str) -> Option<CommandKind> {
    let name = key.to_lowercase();
    let action = match name.strip_prefix("remote ").unwrap_or(&name) {
        "back" => return Some(CommandKind::Back),
        "home" => return Some(CommandKind::Home),
        "enter" => Action::Key(Key::Enter),
        "menu" => Action::Key(Key::Menu),
        other => {
            let text = if other == "backspace" { "del".to_owned() } else { other.replace(' ', "_") };
            KeyCode::named(&text).ok()?;
            Action::Press { text }
        }
    };
    Some(CommandKind::Perform(vec![action]))
}

/// A name that is no group's is a permission's own.
pub fn permissions_named(name: &str) -> Vec<String> {
    match PERMISSION_GROUPS.iter().find(|(group, _)| *group == name) {
        Some((_, names)) => names.iter().map(|name| format!("android.permission.{name}")).collect(),
        None => vec![name.to_owned()],
    }
}
