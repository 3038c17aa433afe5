//! What a person sees of the app outside it: its notifications, widgets and shortcuts, and what it asks of other apps.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Entry {
    pub kind: EntryKind,
    /// A notification's title, the class of a widget's provider, or a shortcut's id.
    pub name: String,
    /// What a notification says under its title.
    #[serde(default)]
    pub texts: Vec<String>,
    /// A widget that is on the home screen, or the notification of a running service.
    pub in_use: bool,
    pub controls: Vec<EntryControl>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    Notification,
    Widget,
    Shortcut,
}

/// A notification's action, by its title, or a view that takes touches, by its id.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct EntryControl {
    pub name: String,
    /// It is a reply.
    pub takes_text: bool,
}

/// One with which the app has opened another app. A part that it lacks is empty.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct SentIntent {
    pub action: String,
    pub uri: String,
    #[serde(rename = "type")]
    pub mime_type: String,
    pub package: String,
    pub extras: BTreeMap<String, String>,
}

impl SentIntent {
    pub fn to_text(&self) -> String {
        let own = [&self.action, &self.uri, &self.mime_type, &self.package].into_iter().cloned();
        let parts = Vec::from_iter(own.chain(self.extras.iter().map(|(name, value)| format!("{name}=\"{value}\""))));
        crate::text::one_line(&format!("(intent) {}", parts.join(" ")), super::MAX_MESSAGE)
    }
}

impl Entry {
    pub fn all_texts(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.texts)
    }

    pub fn to_text(&self) -> String {
        let kind = match self.kind {
            EntryKind::Notification => "notification",
            EntryKind::Widget if self.in_use => "widget",
            EntryKind::Widget => "widget, not placed",
            EntryKind::Shortcut => "shortcut",
        };
        let controls: String = self.controls.iter().map(|control| format!(" [{}]", control.name)).collect();
        let texts: String = self.texts.iter().map(|text| format!(" \"{text}\"")).collect();
        crate::text::one_line(&format!("({kind}) {}{controls}{texts}", self.name), super::MAX_MESSAGE)
    }
}
