//! The device's configuration: language, theme, font, screen, time, place, permissions, network and API level.

mod location;

pub use location::Location;

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::start_time::{StartTime, TimeZone};

const DEFAULT_LOCALE: &str = "en-US";
const SIDES_IN_DP: std::ops::RangeInclusive<u16> = 200..=2000;
const NAMED_SCREENS: [(&str, ScreenSize); 3] =
    [("phone", ScreenSize::PHONE), ("small", ScreenSize::SMALL), ("tablet", ScreenSize { width: 800, height: 1280 })];

/// What is not set stays as the device has it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "settings, such as {locale: de-DE, dark: true}")]
pub struct Configuration {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locale: Option<Locale>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dark: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub font_scale: Option<FontScale>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub screen: Option<ScreenSize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permissions: Option<Permissions>,
    /// The exceptions to `permissions`, by their full names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub permission: BTreeMap<String, Permissions>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network: Option<NetworkFault>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<TimeZone>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_format: Option<TimeFormat>,
    /// The clock is set to this, and runs on from there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<StartTime>,
    /// An on-screen keyboard shows whenever a field has the focus.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keyboard: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api_level: Option<ApiLevel>,
}

/// A clock of 12 or of 24 hours.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub struct TimeFormat(u8);

/// Of an older Android that the app is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
pub struct ApiLevel(u32);

/// A language tag, such as `de-DE`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Locale(String);

/// In percent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "f64", try_from = "f64")]
pub struct FontScale(u16);

/// In dp, upright.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ScreenSize {
    pub width: u16,
    pub height: u16,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Permissions {
    #[default]
    Grant,
    Ask,
    Deny,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NetworkFault {
    Offline,
    Slow,
    ServerError,
    Unauthorized,
    EmptyList,
    MissingField,
    NotJson,
}

impl Configuration {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// These settings, and the other's where these have none.
    pub fn or(&self, other: &Self) -> Self {
        Self {
            locale: self.locale.clone().or_else(|| other.locale.clone()),
            dark: self.dark.or(other.dark),
            font_scale: self.font_scale.or(other.font_scale),
            screen: self.screen.or(other.screen),
            permissions: self.permissions.or(other.permissions),
            permission: other.permission.clone().into_iter().chain(self.permission.clone()).collect(),
            location: self.location.or(other.location),
            network: self.network.or(other.network),
            time_zone: self.time_zone.clone().or_else(|| other.time_zone.clone()),
            time_format: self.time_format.or(other.time_format),
            now: self.now.or(other.now),
            keyboard: self.keyboard.or(other.keyboard),
            api_level: self.api_level.or(other.api_level),
        }
    }

    pub fn has_permissions_of(&self, other: &Self) -> bool {
        self.permissions.unwrap_or_default() == other.permissions.unwrap_or_default()
            && self.permission == other.permission
    }

    /// Permissions are granted whether or not that is said.
    pub fn is_same_in_effect(&self, other: &Self) -> bool {
        self.has_permissions_of(other) && Self { permissions: other.permissions, ..self.clone() } == *other
    }

    pub fn overrides_any_of(&self, other: &Self) -> bool {
        json!(self).as_object().is_some_and(|own| own.keys().any(|name| json!(other).get(name).is_some()))
    }

    /// It is meant to change how a screen looks.
    pub fn changes_looks(&self) -> bool {
        self.locale.is_some() || self.dark.is_some() || self.font_scale.is_some() || self.screen.is_some()
    }

    /// Reads settings whose values are all text, as a shell line and a persona have them.
    pub fn from_pairs<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self, String> {
        let typed = |(name, text): (&str, &str)| {
            (name.replace('-', "_"), serde_json::from_str(text).unwrap_or_else(|_| Value::from(text)))
        };
        let fields: Map<_, _> = pairs.into_iter().map(typed).collect();
        serde_json::from_value(fields.into()).map_err(|error| crate::text::one_line(&error.to_string(), 300))
    }
}

impl fmt::Display for Configuration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |value: Value| value.as_str().unwrap_or_default().replace('-', " ");
        let parts = [
            self.locale.as_ref().map(|locale| format!("locale {locale}")),
            self.dark.map(|dark| if dark { "dark mode" } else { "light mode" }.to_owned()),
            self.font_scale.map(|scale| format!("font scale {}", f64::from(scale))),
            self.screen.map(|size| format!("a {} screen", String::from(size))),
            self.permissions.map(|permissions| format!("permissions: {}", word(json!(permissions)))),
            self.location.map(|location| format!("the location {}", String::from(location))),
            self.network.map(|fault| format!("network: {}", word(json!(fault)))),
            self.time_zone.as_ref().map(|zone| format!("the time zone {zone}")),
            self.time_format.map(|format| format!("a {}-hour clock", format.0)),
            self.now.map(|now| format!("the time {now}")),
            self.keyboard.map(|shows| if shows { "a keyboard" } else { "no keyboard" }.to_owned()),
            self.api_level.map(|level| format!("API level {}", level.0)),
        ];
        let exceptions = self
            .permission
            .iter()
            .map(|(name, mode)| format!("{}: {}", crate::text::simple_name(name), word(json!(mode))));
        match Vec::from_iter(parts.into_iter().flatten().chain(exceptions)) {
            parts if parts.is_empty() => f.write_str("the usual configuration"),
            parts => f.write_str(&parts.join(", ")),
        }
    }
}

impl Default for Locale {
    fn default() -> Self {
        Self(DEFAULT_LOCALE.to_owned())
    }
}

impl Locale {
    pub fn language(&self) -> &str {
        self.0.split('-').next().unwrap_or_default()
    }
}

impl FromStr for Locale {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let tag = text.replace('_', "-");
        let (language, rest) = tag.split_once('-').map_or((&*tag, None), |(language, rest)| (language, Some(rest)));
        let is_subtag =
            |part: &str| (2..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let is_language = (2..=3).contains(&language.len()) && language.bytes().all(|byte| byte.is_ascii_alphabetic());
        if !is_language || rest.is_some_and(|rest| !rest.split('-').all(is_subtag)) {
            return Err("write a locale as a language tag, such as de-DE or ar".to_owned());
        }
        Ok(Self(tag))
    }
}

impl TryFrom<String> for Locale {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Locale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl FontScale {
    pub const NORMAL: Self = Self(100);
    /// The largest that Android's settings offer.
    pub const LARGEST: Self = Self(200);
}

impl TryFrom<f64> for FontScale {
    type Error = String;

    fn try_from(scale: f64) -> Result<Self, String> {
        if !(0.5..=3.0).contains(&scale) {
            return Err("write a font scale from 0.5 to 3.0".to_owned());
        }
        Ok(Self((scale * 100.0).round() as u16))
    }
}

impl FromStr for FontScale {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse().unwrap_or(f64::NAN).try_into()
    }
}

impl From<FontScale> for f64 {
    fn from(scale: FontScale) -> Self {
        f64::from(scale.0) / 100.0
    }
}

impl ScreenSize {
    pub const PHONE: Self = Self { width: 400, height: 880 };
    pub const SMALL: Self = Self { width: 320, height: 568 };
}

impl FromStr for ScreenSize {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.parse().ok().filter(|side| SIDES_IN_DP.contains(side));
        let named = NAMED_SCREENS.iter().find(|(name, _)| *name == text).map(|(_, size)| *size);
        let given = || {
            text.split_once('x').and_then(|(width, height)| Some(Self { width: side(width)?, height: side(height)? }))
        };
        let size = named.or_else(given).filter(|size| size.width <= size.height);
        size.ok_or_else(|| {
            "write a screen as phone, small, tablet, or its upright size in dp from 200 to 2000, such as 360x640"
                .to_owned()
        })
    }
}

impl TryFrom<String> for ScreenSize {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<ScreenSize> for String {
    fn from(size: ScreenSize) -> Self {
        let named = NAMED_SCREENS.iter().find(|(_, known)| *known == size);
        named.map_or_else(|| format!("{}x{}", size.width, size.height), |(name, _)| (*name).to_owned())
    }
}

impl TimeFormat {
    pub const HOURS_24: Self = Self(24);
}

impl TryFrom<u8> for TimeFormat {
    type Error = &'static str;

    fn try_from(hours: u8) -> Result<Self, Self::Error> {
        matches!(hours, 12 | 24).then_some(Self(hours)).ok_or("write a time format as 12 or 24")
    }
}

impl From<TimeFormat> for u8 {
    fn from(format: TimeFormat) -> Self {
        format.0
    }
}

impl ApiLevel {
    pub const OLDEST: u32 = 21;
    const NEWEST: u32 = 35;
}

impl TryFrom<u32> for ApiLevel {
    type Error = String;

    fn try_from(level: u32) -> Result<Self, String> {
        let is_known = (Self::OLDEST..=Self::NEWEST).contains(&level);
        is_known
            .then_some(Self(level))
            .ok_or_else(|| format!("write an API level from {} to {}", Self::OLDEST, Self::NEWEST))
    }
}

impl From<ApiLevel> for u32 {
    fn from(level: ApiLevel) -> Self {
        level.0
    }
}

impl NetworkFault {
    /// Those most likely to find a crash come first.
    pub const ALL: [Self; 7] = [
        Self::ServerError,
        Self::MissingField,
        Self::Offline,
        Self::EmptyList,
        Self::NotJson,
        Self::Unauthorized,
        Self::Slow,
    ];
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_written_as_text_get_their_types() {
        let pairs = [
            ("locale", "de_DE"),
            ("dark", "true"),
            ("font-scale", "2"),
            ("screen", "360x640"),
            ("network", "not-json"),
        ];
        let configuration = Configuration::from_pairs(pairs).unwrap();
        assert_eq!(
            configuration.to_string(),
            "locale de-DE, dark mode, font scale 2, a 360x640 screen, network: not json"
        );
    }

    #[test]
    fn a_wrong_setting_says_how_to_write_it() {
        let cases = [
            ("locale", "de; reboot", "language tag"),
            ("font_scale", "9", "0.5 to 3.0"),
            ("screen", "900x400", "upright"),
            ("time_zone", "Mars/Olympus", "such as Asia/Kolkata"),
            ("time_format", "13", "12 or 24"),
            ("api_level", "19", "21 to 35"),
            ("darkk", "true", "`dark`"),
        ];
        for (name, value, advice) in cases {
            let error = Configuration::from_pairs([(name, value)]).unwrap_err();
            assert!(error.contains(advice), "{error}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn what_is_accepted_is_stored_and_read_back(name in "locale|font_scale|screen", value in "[a-c0-9x.-]{0,8}") {
            if let Ok(configuration) = Configuration::from_pairs([(&*name, &*value)]) {
                assert_eq!(serde_json::from_value::<Configuration>(json!(configuration)).unwrap(), configuration);
            }
        }
    }
}
