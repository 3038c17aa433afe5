//! Steps that a program sends as JSON, in the form that a script's file has them.

use serde_json::Value;

use super::{LATEST_FORMAT, Script};

impl Script {
    /// JSON is YAML too. Each step gets a line of its own, so that an error's line is its step's number.
    pub fn from_json_steps(steps: &[Value]) -> Result<Self, String> {
        let lines = Vec::from_iter(steps.iter().map(Value::to_string));
        Self::parse(&format!("{{format: {LATEST_FORMAT}, steps: [{}]}}", lines.join(",\n ")))
    }
}
