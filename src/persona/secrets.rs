//! Values that are typed into the app and shown nowhere else.

use super::{PASSWORD_PLACEHOLDER, Persona};

#[derive(Default)]
pub struct Secrets {
    /// Placeholder and value.
    known: Vec<(String, String)>,
}

impl Secrets {
    pub fn of(persona: &Persona) -> Self {
        Self { known: persona.password.iter().map(|value| (PASSWORD_PLACEHOLDER.to_owned(), value.clone())).collect() }
    }

    /// The text to type.
    pub fn reveal(&self, text: &str) -> String {
        self.known.iter().fold(text.to_owned(), |text, (placeholder, value)| text.replace(placeholder, value))
    }

    /// Puts placeholders back into text that came from the device.
    pub fn redact(&self, text: &mut String) {
        for (placeholder, value) in &self.known {
            if text.contains(value) {
                *text = text.replace(value, placeholder);
            }
        }
    }
}
