//! The ways to use a notification, a widget or a shortcut.

use serde::{Deserialize, Serialize};

use super::script::lower_case_without_digits;
use crate::screen::{Entry, EntryKind, Screen};
use crate::text::{one_line, simple_name};

/// Each has a row in the table of actions under its own name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryUse {
    TouchNotification,
    DismissNotification,
    AddWidget,
    UpdateWidget,
    TouchWidget,
    RemoveWidget,
    Shortcut,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a name, or a map such as {name: Tea, control: Later}")]
pub struct EntryTarget {
    pub name: String,
    /// One of a notification's actions, or the id of a view.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub control: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
    /// The app's process is killed first.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub killed: bool,
}

impl EntryUse {
    pub fn name(self) -> &'static str {
        match self {
            Self::TouchNotification => "touch_notification",
            Self::DismissNotification => "dismiss_notification",
            Self::AddWidget => "add_widget",
            Self::UpdateWidget => "update_widget",
            Self::TouchWidget => "touch_widget",
            Self::RemoveWidget => "remove_widget",
            Self::Shortcut => "shortcut",
        }
    }

    pub fn is_of_widget(self) -> bool {
        matches!(self, Self::AddWidget | Self::UpdateWidget | Self::TouchWidget | Self::RemoveWidget)
    }

    fn fits(self, entry: &Entry) -> bool {
        match self {
            Self::TouchNotification | Self::DismissNotification => entry.kind == EntryKind::Notification,
            Self::AddWidget => entry.kind == EntryKind::Widget,
            Self::UpdateWidget | Self::TouchWidget | Self::RemoveWidget => {
                entry.kind == EntryKind::Widget && entry.in_use
            }
            Self::Shortcut => entry.kind == EntryKind::Shortcut,
        }
    }

    pub(super) fn describe(self, target: &EntryTarget) -> String {
        let (name, widget) = (one_line(&target.name, 60), one_line(simple_name(&target.name), 60));
        let control = target.control.as_ref().map(|control| format!("\"{}\" in ", one_line(control, 60)));
        let control = control.unwrap_or_default();
        let what = match (self, &target.reply) {
            (Self::TouchNotification, Some(reply)) => {
                format!("reply \"{}\" with {control}the notification \"{name}\"", one_line(reply, 60))
            }
            (Self::TouchNotification, None) => format!("touch {control}the notification \"{name}\""),
            (Self::DismissNotification, _) => format!("dismiss the notification \"{name}\""),
            (Self::AddWidget, _) => format!("put the widget {widget} on the home screen"),
            (Self::UpdateWidget, _) => format!("let Android update the widget {widget}"),
            (Self::TouchWidget, _) => format!("touch {control}the widget {widget}"),
            (Self::RemoveWidget, _) => format!("remove the widget {widget}"),
            (Self::Shortcut, _) => format!("use the shortcut \"{name}\""),
        };
        if target.killed { format!("{what} after the app's process was killed") } else { what }
    }
}

impl EntryTarget {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// With the names that the device has now. The very name comes first, then one that holds it, whatever its digits.
    pub(super) fn on(&self, kind: EntryUse, screen: &Screen) -> Option<Self> {
        let control_of = |entry: &Entry| match &self.control {
            Some(wanted) => entry
                .controls
                .iter()
                .find(|it| lower_case_without_digits(&it.name) == lower_case_without_digits(wanted))
                .map(|it| Some(it.name.clone())),
            None => Some(None),
        };
        let fitting = screen.entries.iter().filter(|entry| {
            kind.fits(entry) && lower_case_without_digits(&entry.name).contains(&lower_case_without_digits(&self.name))
        });
        let (entry, control) = fitting
            .filter_map(|entry| Some((entry, control_of(entry)?)))
            .min_by_key(|(entry, _)| (entry.name != self.name, entry.name.len()))?;
        Some(Self { name: entry.name.clone(), control, ..self.clone() })
    }
}
