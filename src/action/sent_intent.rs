//! What `expect_intent` says of the intents that the app has sent to other apps.

use std::collections::BTreeMap;
use std::fmt;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::expectation::check_pattern;
use crate::apk::Extra;
use crate::screen::{Screen, SentIntent};
use crate::text::{count, one_line};

/// Every part that is given must fit one intent.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an intent, such as {action: SEND, matches: Tea}")]
pub struct IntentExpectation {
    /// In full, or the part after its last dot. So are the names of extras.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uri: Option<String>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub mime_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub package: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub extras: BTreeMap<String, Extra>,
    /// A regular expression that is found in its URI or in one of its extras.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matches: Option<String>,
    /// Without it, one or more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
}

impl IntentExpectation {
    pub(super) fn validate(&self) -> Result<(), String> {
        if *self == Self::default() {
            return Err("describes nothing: it needs an action, a uri, a type, a package, extras or matches".to_owned());
        }
        self.matches.as_deref().map_or(Ok(()), check_pattern)
    }

    pub fn holds_on(&self, screen: &Screen) -> bool {
        let found = self.count_on(screen);
        self.count.map_or(found > 0, |wanted| found == wanted)
    }

    pub fn count_on(&self, screen: &Screen) -> usize {
        let Ok(pattern) = self.matches.as_deref().map(Regex::new).transpose() else { return 0 };
        let is_named = |full: &str, wanted: &str| full == wanted || full.ends_with(&format!(".{wanted}"));
        let fits = |sent: &&SentIntent| {
            let has_extra = |(name, value): (&String, &Extra)| {
                sent.extras.iter().any(|(full, text)| is_named(full, name) && *text == value.to_string())
            };
            let mut texts = sent.extras.values().chain([&sent.uri]);
            self.action.as_ref().is_none_or(|action| is_named(&sent.action, action))
                && self.uri.as_ref().is_none_or(|uri| sent.uri == *uri)
                && self.mime_type.as_ref().is_none_or(|mime_type| sent.mime_type == *mime_type)
                && self.package.as_ref().is_none_or(|package| sent.package == *package)
                && self.extras.iter().all(has_extra)
                && pattern.as_ref().is_none_or(|pattern| texts.any(|text| pattern.is_match(text)))
        };
        screen.sent_intents.iter().filter(fits).count()
    }
}

impl fmt::Display for IntentExpectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = [
            ("action", &self.action),
            ("uri", &self.uri),
            ("type", &self.mime_type),
            ("package", &self.package),
            ("text matching", &self.matches),
        ];
        let named = named.into_iter().filter_map(|(name, value)| Some((name, value.clone()?)));
        let extras = self.extras.iter().map(|(name, value)| (name.as_str(), value.to_string()));
        let parts =
            Vec::from_iter(named.chain(extras).map(|(name, value)| format!("{name} \"{}\"", one_line(&value, 100))));
        match self.count {
            None => f.write_str("an intent")?,
            Some(0) => f.write_str("no intent")?,
            Some(times) => f.write_str(&count(times, "intent", "intents"))?,
        }
        write!(f, " for another app{}{}", if parts.is_empty() { "" } else { " with " }, parts.join(", "))
    }
}
