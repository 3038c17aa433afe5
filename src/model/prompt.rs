//! The roles and their prompt templates.

use std::fmt;

use minijinja::Environment;
use minijinja::value::Serde;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ModelError;

/// How to read a screen and name an action, which two roles share.
const ACTIONS: &str = include_str!("../../prompts/actions.txt");

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Planner,
    Observer,
    Actor,
    Reflector,
}

/// What does not change goes in `system`, so that a server can cache it.
#[derive(Deserialize)]
pub struct Prompt {
    pub system: String,
    pub user: String,
}

impl Role {
    pub fn render(self, facts: &Value) -> Result<Prompt, ModelError> {
        let broken = |error: &dyn fmt::Display| ModelError::Template(self, error.to_string());
        let template: Prompt = serde_saphyr::from_str(self.template()).map_err(|error| broken(&error))?;
        let mut environment = Environment::new();
        environment.add_global("actions", ACTIONS.trim_end());
        let render = |source: &str| {
            // A line that holds only a tag leaves no blank line behind.
            environment.render_str(&source.replace("%}\n", "%}"), Serde(facts)).map_err(|error| broken(&error))
        };
        Ok(Prompt { system: render(&template.system)?, user: render(&template.user)? })
    }

    fn template(self) -> &'static str {
        match self {
            Self::Planner => include_str!("../../prompts/planner.yaml"),
            Self::Observer => include_str!("../../prompts/observer.yaml"),
            Self::Actor => include_str!("../../prompts/actor.yaml"),
            Self::Reflector => include_str!("../../prompts/reflector.yaml"),
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["planner", "observer", "actor", "reflector"][*self as usize])
    }
}
