//! A flow's `${…}`. Maestro runs these as JavaScript, of which a name, a default and a comparison are supported.

use std::sync::LazyLock;

use regex::Regex;

use crate::action::Values;
use crate::text::one_line;

/// It stays in a text until the flow is played.
pub const COPIED_TEXT: &str = "${maestro.copiedText}";

static EXPRESSION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\\?)\$\{([^$]*?)\}").expect("the pattern is valid"));

static TERMS: LazyLock<Regex> = LazyLock::new(|| {
    let term = r#"([A-Za-z_]\w*|maestro\.(?:copiedText|platform)|-?\d+(?:\.\d+)?|"[^"\\]*"|'[^'\\]*')"#;
    Regex::new(&format!(r"^\s*{term}\s*(?:(\|\||[=!]==?)\s*{term}\s*)?$")).expect("the pattern is valid")
});

#[derive(Debug, PartialEq)]
pub enum Unresolved {
    NoValue(String),
    JavaScript(String),
}

impl std::fmt::Display for Unresolved {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::NoValue(name) => {
                write!(f, "${{{name}}} has no value; pass --env {name}=VALUE, or for a secret --secret {name}")
            }
            Self::JavaScript(code) => {
                write!(f, "${{{}}} is JavaScript, which is not supported; use a variable", one_line(code, 60))
            }
        }
    }
}

/// The text with the value of each expression in its place.
pub fn evaluate(text: &str, values: &Values) -> Result<String, Unresolved> {
    let mut result = String::new();
    let mut done = 0;
    for found in EXPRESSION.captures_iter(text) {
        let whole = found.get_match();
        result += &text[done..whole.start()];
        done = whole.end();
        if !found[1].is_empty() {
            result += &whole.as_str()[1..];
        } else if !found[2].trim().is_empty() {
            result += &value_of(&found[2], values)?;
        }
    }
    Ok(result + &text[done..])
}

/// As Maestro judges the value of a condition.
pub fn is_true(value: &str) -> bool {
    let value = value.trim();
    !["", "undefined", "null"].contains(&value) && !value.eq_ignore_ascii_case("false") && value.parse() != Ok(0.0)
}

fn value_of(code: &str, values: &Values) -> Result<String, Unresolved> {
    let unsupported = || Unresolved::JavaScript(code.to_owned());
    let terms = TERMS.captures(code).ok_or_else(unsupported)?;
    let left = term(&terms[1], values);
    let (Some(operator), Some(right)) = (terms.get(2), terms.get(3)) else { return left };
    let right = term(right.as_str(), values);
    if operator.as_str() == "||" {
        return left.ok().filter(|value| !value.is_empty()).map_or(right, Ok);
    }
    // A secret and the copied text have no value yet.
    if [&left, &right].into_iter().flatten().any(|value| value.contains("${")) {
        return Err(unsupported());
    }
    Ok(((left.ok() == right.ok()) == operator.as_str().starts_with('=')).to_string())
}

fn term(term: &str, values: &Values) -> Result<String, Unresolved> {
    match term {
        "maestro.copiedText" => Ok(COPIED_TEXT.to_owned()),
        "maestro.platform" => Ok("android".to_owned()),
        "true" | "false" => Ok(term.to_owned()),
        _ if term.starts_with(['"', '\'']) => Ok(term[1..term.len() - 1].to_owned()),
        _ if term.starts_with(|c: char| c == '-' || c.is_numeric()) => Ok(term.to_owned()),
        name => values.get(name).map(str::to_owned).ok_or_else(|| Unresolved::NoValue(name.to_owned())),
    }
}
