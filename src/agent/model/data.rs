//! What the rules ask about the app's data: whether a suspicion is a bug, and what else to check.

use serde::Deserialize;
use serde_json::{Value, json};

use super::schema::{escaped, object, sentence, sentence_schema};
use super::state::ModelPolicy;
use crate::action::Action;
use crate::agent::task::AgentContext;
use crate::model::{ModelError, Question, Template};
use crate::screen::Screen;

const MAX_CHECKS: usize = 3;
const MAX_STEPS: usize = 8;
const MAX_LINES_OF_SCREEN: usize = 40;

/// Steps that start on a list, and whether the list must then show a certain entry.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ProposedCheck {
    pub claim: String,
    pub steps: Vec<ProposedStep>,
    pub entry_is_shown: bool,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum ProposedStep {
    Touch { name: String },
    LongTouch { name: String },
    Back {},
    Restart {},
}

impl ModelPolicy {
    /// The reason, if the model takes it for a bug that the last of these steps failed.
    pub fn judge_data(
        &mut self,
        steps: &[Action],
        seen: &str,
        screen: &Screen,
        context: &mut AgentContext,
    ) -> Result<Option<String>, ModelError> {
        let steps = Vec::from_iter(steps.iter().map(|step| escaped(&step.to_string())));
        let question = Question {
            template: Template::DataVerdict,
            facts: json!({"steps": steps, "seen": escaped(seen), "screen": lines_of(screen)}),
            schema: object(vec![("reason", sentence_schema()), ("is_bug", json!({"type": "boolean"}))]),
            pictures: Vec::new(),
        };
        let read = |reply: &Value| {
            let is_bug = reply["is_bug"].as_bool().ok_or("\"is_bug\" must be true or false")?;
            Ok(Some(sentence(reply, "reason")?).filter(|_| is_bug))
        };
        Ok(self.ask(question, read, context)?.flatten())
    }

    /// The first of the screens is a list with these two entries. The checks are about the first.
    pub fn propose_checks(
        &mut self,
        screens: &[Screen],
        [entry, other_entry]: [&str; 2],
        context: &mut AgentContext,
    ) -> Result<Vec<ProposedCheck>, ModelError> {
        let actions = json!({"type": "string", "enum": ["touch", "long_touch", "back", "restart"]});
        let step = object(vec![("action", actions), ("name", json!({"type": "string"}))]);
        let check = object(vec![
            ("claim", sentence_schema()),
            ("steps", json!({"type": "array", "items": step, "maxItems": MAX_STEPS})),
            ("entry_is_shown", json!({"type": "boolean"})),
        ]);
        let screens = Vec::from_iter(screens.iter().map(|screen| lines_of(screen).join("\n")));
        let question = Question {
            template: Template::DataChecks,
            facts: json!({"screens": screens, "entry": entry, "other_entry": other_entry, "most": MAX_CHECKS}),
            schema: object(vec![("checks", json!({"type": "array", "items": check, "maxItems": MAX_CHECKS}))]),
            pictures: Vec::new(),
        };
        let read = |reply: &Value| {
            let checks = reply["checks"].as_array().ok_or("\"checks\" must be a list")?;
            Ok(checks.iter().filter_map(check_in).take(MAX_CHECKS).collect())
        };
        Ok(self.ask(question, read, context)?.unwrap_or_default())
    }
}

fn check_in(reply: &Value) -> Option<ProposedCheck> {
    let check = ProposedCheck { claim: sentence(reply, "claim").ok()?, ..ProposedCheck::deserialize(reply).ok()? };
    (1..=MAX_STEPS).contains(&check.steps.len()).then_some(check)
}

fn lines_of(screen: &Screen) -> Vec<String> {
    screen.content().take(MAX_LINES_OF_SCREEN).map(|line| escaped(&line)).collect()
}
