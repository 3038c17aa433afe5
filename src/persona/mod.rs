//! Who uses the app.

mod secrets;

pub use secrets::Secrets;

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::text::{one_line, read_small_file};

const FORMAT: u32 = 1;
const BUILT_IN: [(&str, &str); 1] = [("jade", include_str!("../../resources/personas/jade.yaml"))];

/// Stands for the persona's password everywhere except on the way into a field.
pub const PASSWORD_PLACEHOLDER: &str = "${password}";

#[derive(Debug, Clone)]
pub struct Persona {
    pub name: String,
    pub password: Option<String>,
    /// Every other field, by its key. Only a list has more than one value.
    facts: BTreeMap<String, Vec<String>>,
}

#[derive(Debug, thiserror::Error)]
pub enum PersonaError {
    #[error("there is no persona or file named {0}; use jade, or the path of a YAML file (see docs/personas.md)")]
    NotFound(String),
    #[error("the persona {0} cannot be used: {1}; see docs/personas.md for the format")]
    Invalid(String, String),
}

impl Persona {
    pub fn load(name_or_path: &str) -> Result<Self, PersonaError> {
        let invalid = |why: String| PersonaError::Invalid(name_or_path.to_owned(), one_line(&why, 300));
        let path = Path::new(name_or_path);
        let text = match BUILT_IN.iter().find(|(name, _)| name.eq_ignore_ascii_case(name_or_path)) {
            Some((_, text)) => (*text).to_owned(),
            None if !path.is_file() => return Err(PersonaError::NotFound(name_or_path.to_owned())),
            None => read_small_file(path).map_err(invalid)?,
        };
        Self::parse(&text).map_err(invalid)
    }

    fn parse(yaml: &str) -> Result<Self, String> {
        let mut facts = read_fields(yaml)?;
        let mut take = |key: &str| facts.remove(key).and_then(|values| values.into_iter().next());
        if let Some(format) = take("format").filter(|format| *format != FORMAT.to_string()) {
            return Err(format!("it has format {format}, and this droidagent reads format {FORMAT}"));
        }
        Ok(Self { name: take("name").ok_or("it has no name")?, password: take("password"), facts })
    }

    /// Gives the persona a field for the secret, so that a form's field of that name gets it.
    pub fn learn_secret(&mut self, name: &str) {
        let placeholder = format!("${{{name}}}");
        if !self.facts.values().flatten().chain(&self.password).any(|value| value.contains(&placeholder)) {
            match name.to_lowercase() {
                key if key == "password" => self.password = Some(placeholder),
                key => _ = self.facts.insert(key, vec![placeholder]),
            }
        }
    }

    pub fn fact(&self, key: &str) -> Option<&str> {
        self.list(key).first().map(String::as_str)
    }

    pub fn list(&self, key: &str) -> &[String] {
        self.facts.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.facts.keys().map(String::as_str)
    }

    /// For a prompt, with the password as its placeholder.
    pub fn describe(&self) -> String {
        let mut lines = vec![format!("name: {}", self.name)];
        lines.extend(self.facts.iter().map(|(key, values)| format!("{key}: {}", values.join(", "))));
        lines.extend(self.password.iter().map(|_| format!("password: {PASSWORD_PLACEHOLDER}")));
        lines.join("\n")
    }
}

/// Every scalar is read as the text that was written, so that `0123` and `+1555` keep their form.
fn read_fields(yaml: &str) -> Result<BTreeMap<String, Vec<String>>, String> {
    struct Fields<'a>(&'a serde_json::Map<String, serde_json::Value>);

    impl<'de> serde::de::Visitor<'de> for Fields<'_> {
        type Value = BTreeMap<String, Vec<String>>;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("fields such as `name: Jade`")
        }

        fn visit_map<A: serde::de::MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let mut fields = BTreeMap::new();
            while let Some(key) = map.next_key::<String>()? {
                let values: Vec<String> = match self.0.get(&key) {
                    Some(serde_json::Value::Array(_)) => map.next_value()?,
                    _ => map.next_value::<Option<String>>()?.into_iter().collect(),
                };
                let values: Vec<_> =
                    values.iter().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty()).collect();
                if !values.is_empty() {
                    fields.insert(key.to_lowercase(), values);
                }
            }
            Ok(fields)
        }
    }

    // An error's later lines quote the file, which holds a password.
    let first_line = |error: serde_saphyr::Error| error.without_snippet().to_string();
    let shapes = serde_saphyr::from_str::<Shapes>(yaml).map_err(first_line)?;
    serde_saphyr::with_deserializer_from_str(yaml, |file| serde::Deserializer::deserialize_map(file, Fields(&shapes.0)))
        .map_err(first_line)
}

/// A first reading, which tells lists from scalars.
#[derive(Deserialize)]
#[serde(transparent)]
struct Shapes(serde_json::Map<String, serde_json::Value>);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unquoted_numbers_keep_their_form() {
        let persona =
            Persona::parse("name: Al\r\nphone: +4930123\r\npostal_code: 01067\r\npassword: 1e3\r\npets: [no, 007]")
                .unwrap();
        assert_eq!(persona.fact("phone"), Some("+4930123"));
        assert_eq!(persona.fact("postal_code"), Some("01067"));
        assert_eq!(persona.password.as_deref(), Some("1e3"));
        assert_eq!(persona.list("pets"), ["no", "007"]);
    }

    #[test]
    fn r2_neither_a_description_nor_an_error_shows_the_password() {
        let jade = Persona::load("jade").unwrap();
        assert!(jade.describe().contains("password: ${password}"));
        assert!(!jade.describe().contains(jade.password.as_deref().unwrap()));
        assert!(!Persona::parse("name: Al\npassword: hunter2\nbad: [").unwrap_err().contains("hunter2"));
    }

    #[test]
    fn a_later_format_and_a_missing_name_are_refused() {
        assert!(Persona::parse("format: 2\nname: Al").unwrap_err().contains("format 2"));
        assert_eq!(Persona::parse("email: a@example.com").unwrap_err(), "it has no name");
    }
}
