//! Asks the model what to do about a test's step that no longer fits the app.

use serde_json::{Value, json};

use super::moves::Offer;
use super::schema::{escaped, object, sentence};
use super::screen_prompt::page_of;
use crate::action::Action;
use crate::model::{Client, ModelError, Question, Template};
use crate::screen::Screen;
use crate::text::one_line;

const FIXES: [&str; 4] = ["replace", "insert", "drop", "give_up"];

/// A step that cannot be taken. It is never an assertion.
pub struct StuckStep<'a> {
    pub app: &'a str,
    /// The test in plain language.
    pub goal: &'a str,
    pub earlier: &'a [String],
    pub step: &'a str,
    /// The text that the step types, if it types any.
    pub typed: Option<String>,
    pub later: &'a [String],
    pub screen: &'a Screen,
}

pub enum Fix {
    /// This does what the step did.
    Replace(Action),
    /// This has to come before the step.
    Insert(Action),
    Drop,
    /// With the model's reason.
    GiveUp(String),
}

impl StuckStep<'_> {
    pub fn ask_for_fix(&self, client: &mut Client) -> Result<Fix, ModelError> {
        let offer = Offer { screen: self.screen, may_end: true, may_tap_points: false, may_batch: false };
        let mut fields = offer.fields();
        fields.insert(1, ("fix", json!({"type": "string", "enum": FIXES})));
        let escaped_all = |lines: &[String]| Vec::from_iter(lines.iter().map(|line| escaped(line)));
        let facts = json!({
            "app": one_line(&escaped(self.app), 100),
            "goal": self.goal,
            "earlier_steps": escaped_all(self.earlier),
            "step": escaped(self.step),
            "later_steps": escaped_all(self.later),
            "page": page_of(self.screen),
            "screen": escaped_all(&self.screen.nested_lines_with(|_| String::new())),
        });
        let question = Question { template: Template::Repair, facts, schema: object(fields), pictures: Vec::new() };
        client.ask(question, |reply| self.read(reply, &offer))?.ok_or(ModelError::NoUsableReply)
    }

    fn read(&self, reply: &Value, offer: &Offer) -> Result<Fix, String> {
        let action = || {
            let choice = offer.read(reply)?.choices.pop_front();
            choice.map(|choice| choice.action).ok_or_else(|| "this fix needs an action as its \"step\"".to_owned())
        };
        let fix = match reply["fix"].as_str() {
            Some("replace") => Fix::Replace(action()?),
            Some("insert") => return Ok(Fix::Insert(action()?)),
            Some("drop") => Fix::Drop,
            Some("give_up") => return Ok(Fix::GiveUp(sentence(reply, "reason")?)),
            _ => return Err(format!("\"fix\" must be one of {}", FIXES.join(", "))),
        };
        // What a test types is part of what it tests.
        let Some(text) = &self.typed else { return Ok(fix) };
        match &fix {
            Fix::Replace(action) if action.typing().is_some_and(|(_, typed)| typed == text) => Ok(fix),
            _ => Err(format!("the test must still type \"{}\"; if no field takes that, give up", escaped(text))),
        }
    }
}
