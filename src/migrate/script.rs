//! Scripts and checks of formats 1 and 2, which did not say where a name may differ from the one on the screen.

use serde_json::Value;

/// A script with no `format` line has this one.
const FORMAT_OF_UNMARKED_SCRIPT: u32 = 2;

/// The `ignore` that format 3 would write for a step's control, which is given as the file has it.
///
/// Those formats matched every name loosely. This is not for a script that asserts something, which could then pass
/// on the wrong control.
pub fn ignore_of(control: &Value, format: Option<u32>) -> Option<&'static str> {
    let format = format.unwrap_or(FORMAT_OF_UNMARKED_SCRIPT);
    if format > 2 {
        return None;
    }
    let [role, name, id] = ["role", "name", "resource_id"].map(|key| control[key].as_str().unwrap_or_default());
    let is_found_by_id = !id.is_empty() && ["dropdown", "textbox", "list"].contains(&role);
    // Format 1 dates from before a control was named for the text beside it, and a Compose field for its label alone.
    let may_have_new_name = format == 1 && (name == id || role == "textbox");
    Some(if is_found_by_id || may_have_new_name { "name" } else { "digits" })
}
