//! A YAML document as a tree that knows its lines, and each scalar as it was written.

use std::fmt;

use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::Spanned;

use crate::text::{one_line, yaml_fault};

#[derive(Debug, Clone, Default)]
pub struct Yaml {
    pub line: u64,
    pub value: Value,
}

#[derive(Debug, Clone, Default)]
pub enum Value {
    #[default]
    Null,
    Text(String),
    /// A number or a boolean.
    Literal(String),
    List(Vec<Yaml>),
    Map(Vec<(String, Yaml)>),
}

/// A map whose keys are taken one by one, so that those left over can be refused.
pub struct Fields {
    line: u64,
    entries: Vec<(String, Yaml)>,
}

/// As the parser gives it.
enum Parsed {
    Null,
    Text(String),
    Literal,
    List(Vec<Spanned<Parsed>>),
    Map(Vec<(String, Spanned<Parsed>)>),
}

pub fn documents(text: &str) -> Result<Vec<Yaml>, String> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins,
    };
    let parsed: Vec<Spanned<Parsed>> = serde_saphyr::from_multiple_with_options(text, options).map_err(yaml_fault)?;
    let characters = Vec::from_iter(text.chars());
    Ok(parsed.into_iter().map(|document| Yaml::of(document, &characters)).collect())
}

impl Yaml {
    fn of(parsed: Spanned<Parsed>, source: &[char]) -> Self {
        let value = match parsed.value {
            Parsed::Null => Value::Null,
            Parsed::Text(text) => Value::Text(text),
            Parsed::Literal => {
                let span = parsed.defined.span();
                Value::Literal(source.iter().skip(span.offset() as usize).take(span.len() as usize).collect())
            }
            Parsed::List(items) => Value::List(items.into_iter().map(|item| Self::of(item, source)).collect()),
            Parsed::Map(entries) => {
                Value::Map(entries.into_iter().map(|(key, value)| (key, Self::of(value, source))).collect())
            }
        };
        Self { line: parsed.referenced.line(), value }
    }

    /// An error about this part of the file.
    pub fn fault(&self, why: impl fmt::Display) -> String {
        format!("line {}: {why}", self.line)
    }

    pub fn scalar(&self) -> Result<&str, String> {
        match &self.value {
            Value::Text(text) | Value::Literal(text) => Ok(text),
            _ => Err(self.fault("a text, a number, true or false is needed here")),
        }
    }

    pub fn into_list(self) -> Result<Vec<Self>, String> {
        match self.value {
            Value::List(items) => Ok(items),
            Value::Null => Ok(Vec::new()),
            _ => Err(self.fault("a list is needed here")),
        }
    }

    pub fn into_entries(self) -> Result<Vec<(String, Self)>, String> {
        match self.value {
            Value::Map(entries) => Ok(entries),
            Value::Null => Ok(Vec::new()),
            _ => Err(self.fault("a map is needed here")),
        }
    }

    /// Anything but a map is short for a map with only the key `short_for`.
    pub fn into_fields(self, short_for: &str) -> Fields {
        let line = self.line;
        let entries = match self.value {
            Value::Map(entries) => entries,
            Value::Null => Vec::new(),
            _ => vec![(short_for.to_owned(), self)],
        };
        Fields { line, entries }
    }
}

/// On one line, and with no lists, which hold a command's own commands.
impl fmt::Display for Yaml {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Value::Null => Ok(()),
            Value::Text(text) | Value::Literal(text) => f.write_str(text),
            Value::List(_) => f.write_str("[…]"),
            Value::Map(entries) => {
                write!(
                    f,
                    "{{{}}}",
                    Vec::from_iter(entries.iter().map(|(key, value)| format!("{key}: {value}"))).join(", ")
                )
            }
        }
    }
}

impl Fields {
    /// A key with no value counts as absent.
    pub fn take(&mut self, key: &str) -> Option<Yaml> {
        let index = self.entries.iter().position(|(name, _)| name == key)?;
        Some(self.entries.remove(index).1).filter(|yaml| !matches!(yaml.value, Value::Null))
    }

    pub fn require(&mut self, key: &str) -> Result<Yaml, String> {
        self.take(key).ok_or_else(|| self.fault(format!("`{key}` is missing")))
    }

    pub fn fault(&self, why: impl fmt::Display) -> String {
        format!("line {}: {why}", self.line)
    }

    pub fn finish(self) -> Result<(), String> {
        match self.entries.first() {
            Some((key, yaml)) => Err(yaml.fault(format!("`{}` is not supported here; remove it", one_line(key, 40)))),
            None => Ok(()),
        }
    }
}

impl<'de> Deserialize<'de> for Parsed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ParsedVisitor)
    }
}

struct ParsedVisitor;

impl<'de> Visitor<'de> for ParsedVisitor {
    type Value = Parsed;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("YAML")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Parsed, E> {
        Ok(Parsed::Null)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Parsed, E> {
        Ok(Parsed::Text(text.to_owned()))
    }

    fn visit_bool<E: de::Error>(self, _: bool) -> Result<Parsed, E> {
        Ok(Parsed::Literal)
    }

    fn visit_i64<E: de::Error>(self, _: i64) -> Result<Parsed, E> {
        Ok(Parsed::Literal)
    }

    fn visit_u64<E: de::Error>(self, _: u64) -> Result<Parsed, E> {
        Ok(Parsed::Literal)
    }

    fn visit_f64<E: de::Error>(self, _: f64) -> Result<Parsed, E> {
        Ok(Parsed::Literal)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Parsed, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Parsed::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Parsed, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Parsed::Map)
    }
}
