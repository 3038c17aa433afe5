//! Refs in steps. A script has none, so each becomes the keys that describe its control.

use serde_json::{Value, json};

use crate::action::{ActionKind, Expectation, Parameter};
use crate::screen::Screen;
use crate::text::one_line;

pub fn is_ref(text: &str) -> bool {
    text.strip_prefix('e').is_some_and(|number| !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()))
}

/// For a step such as `{"touch": "e3"}` or `{"set_text": {"ref": "e3", "text": "Tea"}}`. Returns whether it had a ref.
pub fn replace_ref(step: &mut Value, screen: &Screen) -> Result<bool, String> {
    let mut actions = step.as_object_mut().into_iter().flatten();
    let Some((kind, value)) = actions.find_map(|(name, value)| Some((ActionKind::named(name)?, value))) else {
        return Ok(false);
    };
    if !matches!(kind.parameters, [Parameter::Target(_) | Parameter::Expectation, ..]) {
        return Ok(false);
    }
    if value.as_str().is_some_and(is_ref) {
        *value = json!({"ref": value});
    }
    let Some(keys) = value.as_object_mut() else { return Ok(false) };
    let Some(reference) = keys.shift_remove("ref") else { return Ok(false) };
    let widget = reference.as_str().and_then(|reference| screen.by_ref(reference)).ok_or_else(|| {
        format!(
            "there is no control {} here; read the screen, and use one of its refs",
            one_line(&reference.to_string(), 40)
        )
    })?;
    let description = match kind.ability() {
        Some(ability) if !widget.can(ability) => {
            return Err(format!("{} cannot take {}; choose another control", widget.locator, kind.name));
        }
        Some(_) => json!(widget.locator),
        None => json!(Expectation::of(widget)),
    };
    for (key, value) in description.as_object().into_iter().flatten() {
        keys.entry(key).or_insert_with(|| value.clone());
    }
    Ok(true)
}
