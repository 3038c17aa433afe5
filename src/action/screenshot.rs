//! What `expect_screenshot` compares.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::Expectation;

const MAX_NAME: usize = 100;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a name, or a map such as {name: list, tolerance: 0.5}")]
pub struct ScreenshotExpectation {
    /// Of the stored picture's file, without its extension.
    pub name: String,
    /// Only this part of the screen is compared.
    #[serde(default, deserialize_with = "super::relation::anchor", skip_serializing_if = "Option::is_none")]
    pub of: Option<Box<Expectation>>,
    /// The percentage of its pixels that may differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    tolerance: Option<Number>,
}

impl ScreenshotExpectation {
    /// Where the script of this path keeps the picture.
    pub fn path_for(&self, script: &Path) -> PathBuf {
        let folder = script.with_file_name("screenshots").join(script.file_stem().unwrap_or_default());
        folder.join(format!("{}.png", self.name))
    }

    pub fn tolerance(&self) -> f64 {
        self.tolerance.as_ref().and_then(Number::as_f64).unwrap_or_default()
    }

    pub(super) fn validate(&self) -> Result<(), String> {
        let is_plain = self.name.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c));
        if !is_plain || !(1..=MAX_NAME).contains(&self.name.chars().count()) {
            return Err(format!("needs a name of up to {MAX_NAME} letters, digits, spaces, - and _"));
        }
        if !(0.0..100.0).contains(&self.tolerance()) {
            return Err("needs a tolerance of at least 0 and under 100".to_owned());
        }
        self.of.as_deref().map_or(Ok(()), Expectation::validate)
    }
}
