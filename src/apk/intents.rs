//! The intents that an app accepts from other apps: links, files, shares and exported activities.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Number;

use crate::text::{one_line, simple_name};

pub const VIEW: &str = "android.intent.action.VIEW";
pub(super) const SEND: &str = "android.intent.action.SEND";
pub(super) const SEND_MULTIPLE: &str = "android.intent.action.SEND_MULTIPLE";
pub(super) const PLAIN_TEXT: &str = "text/plain";

/// An intent with which another app can open an activity.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an intent, such as {uri: \"notes://1\"}")]
pub struct Intent {
    /// With none, the app's intent filters decide, unless there is nothing for them to match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub activity: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uri: Option<String>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub mime_type: Option<String>,
    /// The device adds a sample file of that type.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub with_file: bool,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub extras: BTreeMap<String, Extra>,
    /// The app is not stopped first.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub keep_running: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub clear_data: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a text, a number, true, false, {long: 5} or {float: 1.5}")]
pub enum Extra {
    Text(String),
    Boolean(bool),
    Int(i32),
    /// A double, or a long if it is whole.
    Number(Number),
    Long {
        long: i64,
    },
    Float {
        float: Number,
    },
}

impl Extra {
    /// The option of `am start` for its type.
    fn am_option(&self) -> &'static str {
        match self {
            Self::Text(_) => "--es",
            Self::Boolean(_) => "--ez",
            Self::Int(_) => "--ei",
            Self::Number(number) if number.is_f64() => "--ed",
            Self::Number(_) | Self::Long { .. } => "--el",
            Self::Float { .. } => "--ef",
        }
    }
}

impl fmt::Display for Extra {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Boolean(value) => value.fmt(f),
            Self::Int(number) => number.fmt(f),
            Self::Long { long } => long.fmt(f),
            Self::Number(number) | Self::Float { float: number } => number.fmt(f),
        }
    }
}

/// What another app shares with this one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "what to share, such as {text: Tea} or {file: image/jpeg}")]
pub struct Share {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// The type of a sample file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The file comes in a list.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub multiple: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub activity: Option<String>,
}

impl Intent {
    pub fn to_activity(name: &str) -> Self {
        Self { activity: Some(name.to_owned()), ..Self::default() }
    }

    pub fn is_for_launcher(&self) -> bool {
        self.activity.is_none() && self.action.is_none() && self.uri.is_none()
    }

    /// With the launcher as its activity, if it is for that.
    pub fn or_launcher(&self, launcher: &str) -> Self {
        let activity = if self.is_for_launcher() { Some(launcher.to_owned()) } else { self.activity.clone() };
        Self { activity, ..self.clone() }
    }

    pub fn carries_data(&self) -> bool {
        self.uri.is_some() || self.mime_type.is_some()
    }

    /// For `am start`, which cannot add a file.
    pub fn to_am_options(&self, package: &str) -> Vec<String> {
        let mut options = Vec::new();
        for (flag, value) in [("-a", &self.action), ("-d", &self.uri), ("-t", &self.mime_type)] {
            options.extend(value.iter().flat_map(|value| [flag.to_owned(), value.clone()]));
        }
        for (name, value) in &self.extras {
            options.extend([value.am_option().to_owned(), name.clone(), value.to_string()]);
        }
        options.extend(match &self.activity {
            Some(activity) => ["-n".to_owned(), format!("{package}/{activity}")],
            None => ["-p".to_owned(), package.to_owned()],
        });
        options
    }
}

impl Share {
    pub fn to_intent(&self) -> Intent {
        let extras = [("android.intent.extra.TEXT", &self.text), ("android.intent.extra.SUBJECT", &self.subject)];
        Intent {
            activity: self.activity.clone(),
            action: Some(if self.multiple { SEND_MULTIPLE } else { SEND }.to_owned()),
            mime_type: Some(self.file.as_deref().unwrap_or(PLAIN_TEXT).to_owned()),
            with_file: self.file.is_some(),
            extras: extras
                .into_iter()
                .filter_map(|(name, value)| Some((name.to_owned(), Extra::Text(value.clone()?))))
                .collect(),
            ..Intent::default()
        }
    }
}

impl fmt::Display for Intent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let activity = self.activity.as_deref().map_or("the app", simple_name);
        match (&self.uri, self.mime_type.as_ref().filter(|_| self.with_file)) {
            (Some(uri), _) => write!(f, "the link {}", one_line(uri, 100)),
            (None, Some(mime_type)) => write!(f, "a file of the type {mime_type} in {activity}"),
            (None, None) => write!(f, "{activity} with an intent"),
        }
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.file
                .as_ref()
                .map(|file| format!("{} of the type {file}", if self.multiple { "files" } else { "a file" })),
            self.text.as_ref().map(|text| format!("the text \"{}\"", one_line(text, 60))),
            self.subject.as_ref().map(|subject| format!("the subject \"{}\"", one_line(subject, 60))),
        ];
        f.write_str(&Vec::from_iter(parts.into_iter().flatten()).join(" and "))
    }
}
