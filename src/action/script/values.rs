//! A script's `${name}` values. Those of `let` are generated, or read from the screen, each time that it is played.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use fastrand::Rng;
use regex::{Captures, Regex};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Condition, Script, ScriptStep};
use crate::action::Expectation;
use crate::screen::Screen;

const PUNCTUATION: &[u8] = b"!#%&'()*+,-./:;=?@_\"";
const OTHER_LETTERS: [char; 6] = ['é', 'ß', 'ñ', 'Ж', 'ש', '茶'];

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\{([^${}]+)\}").expect("the pattern is valid"));

/// By name. A value that is only known later, as a secret is, stands here as its own placeholder.
#[derive(Debug, Clone, Default)]
pub struct Values(BTreeMap<String, String>);

#[derive(Debug, Clone, PartialEq)]
pub enum Source {
    /// Letters alone.
    Word,
    /// Words with punctuation, and sometimes letters from outside ASCII.
    Text,
    Number,
    OneOf(Vec<String>),
    /// The text of something on the screen that fits, or its value if it is a field.
    Shown(Box<Expectation>),
}

impl Source {
    pub fn generator(name: &str) -> Option<Self> {
        match name {
            "word" => Some(Self::Word),
            "text" => Some(Self::Text),
            "number" => Some(Self::Number),
            _ => None,
        }
    }

    fn draw(&self, screen: &Screen, rng: &mut Rng) -> Option<String> {
        match self {
            Self::Word => Some(word(rng)),
            Self::Text => {
                let mark = char::from(*rng.choice(PUNCTUATION)?);
                let letter = rng.choice(OTHER_LETTERS).filter(|_| rng.bool()).map(String::from).unwrap_or_default();
                Some(format!("{}{mark} {}{letter}", word(rng), word(rng)))
            }
            Self::Number => Some(rng.u32(1..1000).to_string()),
            Self::OneOf(choices) => rng.choice(choices).cloned(),
            Self::Shown(wanted) => {
                let fitting = wanted.among(&screen.elements).into_iter();
                let texts = fitting.filter_map(|element| element.value.as_ref().or(element.names.first()));
                rng.choice(texts.collect::<Vec<_>>()).cloned()
            }
        }
    }
}

fn word(rng: &mut Rng) -> String {
    std::iter::once(rng.uppercase()).chain((0..6).map(|_| rng.lowercase())).collect()
}

impl Values {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn set(&mut self, name: &str, value: String) {
        self.0.insert(name.to_owned(), value);
    }

    /// Declares a name whose value is only known later.
    pub fn declare(&mut self, name: &str) {
        self.set(name, format!("${{{name}}}"));
    }

    /// The name of a placeholder among the texts that has no value.
    pub(super) fn missing_in(&self, texts: &impl Serialize) -> Option<String> {
        let json = json!(texts).to_string();
        PLACEHOLDER.captures_iter(&json).map(|found| found[1].to_owned()).find(|name| self.get(name).is_none())
    }

    /// The same with the values in all of its texts. A pattern matches them as they stand.
    pub(super) fn fill<T: Serialize + DeserializeOwned + Clone>(&self, texts: &T) -> T {
        let mut fields = json!(texts);
        self.fill_field(&mut fields, false);
        serde_json::from_value(fields).unwrap_or_else(|_| texts.clone())
    }

    fn fill_field(&self, field: &mut Value, is_pattern: bool) {
        match field {
            Value::String(text) => {
                let value_of = |found: &Captures| match self.get(&found[1]) {
                    Some(value) if is_pattern => self.escaped(value),
                    Some(value) => value.to_owned(),
                    None => found[0].to_owned(),
                };
                *text = PLACEHOLDER.replace_all(text, value_of).into_owned();
            }
            Value::Object(fields) => {
                fields.iter_mut().for_each(|(name, inner)| self.fill_field(inner, name == "matches"))
            }
            _ => {}
        }
    }

    /// As a pattern, in which the declared placeholders are still to be filled.
    fn escaped(&self, text: &str) -> String {
        let restore =
            |pattern: String, placeholder: String| pattern.replace(&regex::escape(&placeholder), &placeholder);
        self.declared_in(text).into_iter().fold(regex::escape(text), restore)
    }

    /// The placeholders in the text whose values are only known later.
    pub fn declared_in(&self, text: &str) -> Vec<String> {
        let declared = PLACEHOLDER.captures_iter(text).filter(|found| self.get(&found[1]) == Some(&found[0]));
        declared.map(|found| found[0].to_owned()).collect()
    }

    pub(super) fn fill_step(&self, step: &ScriptStep) -> ScriptStep {
        ScriptStep { action: self.fill(&step.action), filter: self.fill(&step.filter), ..step.clone() }
    }
}

impl Script {
    /// With a value in place of each `${name}` of `let`. None if the screen lacks one that is to be read.
    pub fn with_values(&self, screen: &Screen, rng: &mut Rng) -> Option<Self> {
        let mut values = Values::default();
        for (name, source) in &self.values {
            values.set(name, source.draw(screen, rng)?);
        }
        let mut script = Self { steps: self.steps.iter().map(|step| values.fill_step(step)).collect(), ..self.clone() };
        for Condition { that, .. } in script.blocks.iter_mut().filter_map(|block| block.condition.as_mut()) {
            *that = values.fill(that);
        }
        Some(script)
    }

    /// Stand-ins for the values of `let`, so that the placeholders left must be secrets.
    pub(super) fn sample_values(&self) -> Values {
        Values(self.values.keys().map(|name| (name.clone(), "x".to_owned())).collect())
    }

    /// What it types, without the placeholders of `let`.
    pub fn typed_texts(&self) -> Vec<String> {
        let samples = self.sample_values();
        let typed = self.steps.iter().filter_map(|step| Some(samples.fill(&step.action.typing()?.1.to_owned())));
        typed.chain(self.flow.iter().flat_map(|flow| flow.secrets.clone())).collect()
    }
}
