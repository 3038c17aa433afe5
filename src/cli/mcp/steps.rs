//! The tools that take, list and drop steps.

use std::time::Duration;

use serde_json::Value;

use super::refs::replace_ref;
use super::request::Request;
use crate::action::Script;
use crate::device::Progress;
use crate::run::driver::{Driver, Outcome, Wording};
use crate::session::SessionError;
use crate::text::count;

pub const MAX_STEPS: usize = 100;
/// As long as `replay` waits by default.
const STEP_TIMEOUT: Duration = Duration::from_secs(10);

/// Stops at the first step that fails or ends the app. The inner error is the agent's to fix.
pub fn play(steps: &[Value], driver: &mut Driver, request: &Request) -> Result<Result<String, String>, SessionError> {
    let (script, wordings) = match parse(steps, driver) {
        Ok(parsed) => parsed,
        Err(why) => return Ok(Err(format!("nothing was done: {why}"))),
    };
    let total = script.steps.len();
    let mut remarks = String::new();
    for ((step, wording), number) in script.steps.iter().zip(wordings).zip(1..) {
        if request.interrupt.is_set() {
            break;
        }
        request.progress.detail(&format!("Step {number} of {total}"));
        let name = if total == 1 { format!("`{step}`") } else { format!("Step {number} of {total}, `{step}`,") };
        let rest = if number < total { " No later step was taken." } else { "" };
        match driver.take(step, wording, step.timeout.unwrap_or(STEP_TIMEOUT))? {
            Outcome::Done => {}
            Outcome::LeftApp => remarks += &format!("{name} left the app, which has been brought back.\n\n"),
            Outcome::Stopped { cause, trace } => {
                remarks +=
                    &format!("{name} stopped the app, which has been launched again.{rest}\n{cause}\n{trace}\n\n");
                break;
            }
            Outcome::Refused(why) if step.is_optional => remarks += &format!("{name} was skipped: {why}.\n\n"),
            Outcome::Refused(why) => {
                return Ok(Err(format!("{remarks}{name} failed: {why}.{rest}\n\n{}", super::screen_of(driver))));
            }
        }
    }
    Ok(Ok(remarks + &super::screen_of(driver)))
}

pub fn list(driver: &Driver) -> String {
    let lines = driver.numbered_steps();
    if lines.is_empty() { "There are no steps.".to_owned() } else { lines.join("\n") }
}

pub fn undo(number: usize, driver: &mut Driver) -> Result<String, String> {
    let taken = driver.step_count();
    if !(1..=taken).contains(&number) {
        return Err(format!("{number} cannot be dropped from a list of {}", count(taken, "step", "steps")));
    }
    for _ in 0..number {
        driver.undo();
    }
    Ok(format!("Dropped {}. The app is as it was.\n\n{}", count(number, "step", "steps"), list(driver)))
}

/// Every ref is one of the screen that the call begins on.
fn parse(steps: &[Value], driver: &Driver) -> Result<(Script, Vec<Wording>), String> {
    if !(1..=MAX_STEPS).contains(&steps.len()) {
        return Err(format!("give from 1 to {MAX_STEPS} steps"));
    }
    let mut steps = steps.to_vec();
    let mut wordings = Vec::new();
    for step in &mut steps {
        redact(step, driver);
        let had_ref = replace_ref(step, &driver.screen)?;
        wordings.push(if !had_ref && describes_its_control(step) { Wording::AsGiven } else { Wording::AsFound });
    }
    let script = Script::from_json_steps(&steps)?;
    if !script.is_plain_list() || script.steps.len() != steps.len() {
        return Err(
            "sub-flows, conditions, loops and screenshots need a script's file, which `replay` plays".to_owned()
        );
    }
    Ok((script, wordings))
}

/// By more than a name, as in "the checkbox in this row".
fn describes_its_control(step: &Value) -> bool {
    const PLAIN_KEYS: [&str; 6] = ["name", "text", "direction", "percent", "x", "y"];
    let values = step.as_object().into_iter().flat_map(|step| step.values());
    values.filter_map(Value::as_object).flatten().any(|(key, _)| !PLAIN_KEYS.contains(&key.as_str()))
}

/// The screen has placeholders for secrets, and so must the steps that are saved.
fn redact(value: &mut Value, driver: &Driver) {
    match value {
        Value::String(text) => _ = driver.secrets().redact(text),
        Value::Array(items) => items.iter_mut().for_each(|item| redact(item, driver)),
        Value::Object(keys) => keys.values_mut().for_each(|inner| redact(inner, driver)),
        _ => {}
    }
}
