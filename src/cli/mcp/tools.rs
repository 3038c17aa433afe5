//! The tools that the server offers, and their arguments.

use rmcp::model::{Tool, ToolAnnotations};
use serde::Deserialize;
use serde_json::{Value, json};

use super::act::{ActArguments, argument_names};
use super::log::{DEFAULT_LINES, LEVELS, LogFilter};
use super::steps::MAX_STEPS;
use crate::action::{ActionKind, KINDS};

pub const MAX_SECONDS: u64 = 600;

const TARGET: &str = "A ref from the last screen, such as e3, a control's name, or an object with a script's keys for this \
    action. A control has role, name, matches (a regular expression), resource_id and nth. It may also be in, below, above, \
    left_of or right_of another: {\"role\": \"checkbox\", \"in\": {\"matches\": \"^Tea\"}}. For expect, there are also \
    value, checked, enabled and count";
const STEPS: &str = "Each is an action of act, as a script writes it: \"back\", {\"touch\": \"Save\"}, {\"set_text\": \
    {\"name\": \"Title\", \"text\": \"Tea\"}}, {\"wait\": \"2h\"}, {\"expect\": {\"name\": \"Tea\", \"count\": 1}}. A \
    control has the keys of act's target. Refs are those of the screen before the first step: {\"touch\": \"e3\"}, \
    {\"set_text\": {\"ref\": \"e2\", \"text\": \"Tea\"}}";

#[derive(Deserialize)]
#[serde(tag = "tool", content = "arguments", rename_all = "snake_case", deny_unknown_fields)]
pub enum Call {
    OpenApp {
        apk: Option<String>,
        #[serde(default)]
        keep_data: bool,
    },
    ReadScreen {},
    Act(Box<ActArguments>),
    PlaySteps {
        steps: Vec<Value>,
    },
    ListSteps {},
    UndoSteps {
        count: Option<usize>,
    },
    Screenshot {},
    ReadLog(LogFilter),
    Explore {
        seconds: u64,
        out: Option<String>,
    },
    Replay {
        path: String,
    },
    SaveScript {
        path: String,
    },
}

impl Call {
    pub fn keeps_data(&self) -> bool {
        matches!(self, Self::OpenApp { keep_data: true, .. })
    }
}

/// `is_isolated` says that the app can reach no phone, network or file of the user's, so that acting on it harms nothing.
pub fn all(is_isolated: bool) -> Vec<Tool> {
    let reads = ToolAnnotations::new().read_only(true).open_world(false);
    let changes_script = ToolAnnotations::new().read_only(false).destructive(false).open_world(false);
    let uses_app = ToolAnnotations::new().read_only(false).destructive(!is_isolated).open_world(!is_isolated);
    let text = |description: &str| json!({"type": "string", "description": description});
    let number = |description: &str| json!({"type": "integer", "description": description});
    let text_or_object = json!([{"type": "string"}, {"type": "object"}]);
    let tool = |name: &'static str,
                annotations: &ToolAnnotations,
                description: &'static str,
                required: &[&str],
                properties: Value| {
        let schema = json!({"type": "object", "properties": properties, "required": required});
        Tool::new(name, description, schema.as_object().cloned().unwrap_or_default())
            .with_annotations(annotations.clone())
    };
    let step = json!({
        "action": {"type": "string", "enum": KINDS.iter().map(|kind| kind.name).collect::<Vec<_>>(), "description": list_of_actions()},
        "target": {"anyOf": text_or_object, "description": TARGET},
        "text": text("What to type, choose, scroll to, expect, share or reply"),
        "direction": {"type": "string", "enum": ["up", "down", "left", "right"]},
        "percent": number("From 0 to 100"),
        "x": number("From 0 at the left to 1000"),
        "y": number("From 0 at the top to 1000"),
        "millis": number("How long to wait"),
        "activity": text("The activity to open"),
        "uri": text("A link to open it with"),
        "control": text("An action of the notification, or a view of the widget"),
        "killed": {"type": "boolean", "description": "Kill the app's process before its notification, widget or shortcut is used"},
        "configuration": {"type": "object", "description": "Such as {\"locale\": \"de-DE\", \"dark\": true, \"font_scale\": 2}"},
    });
    vec![
        tool(
            "open_app",
            &uses_app,
            "Install an Android app and launch it, which needs no emulator, and return its first screen. Call it again after each build. It begins a new list of steps.",
            &[],
            json!({
                "apk": text("The path of an APK, or of Gradle's output folder. Without it, the last one is read again"),
                "keep_data": {"type": "boolean", "description": "Install it over the open app, as an update, and keep that app's data"},
            }),
        ),
        tool(
            "read_screen",
            &reads,
            "Return the app's screen as text. Each control has a ref in brackets, which holds until the next action. One with no name also has its x and y, from 0 to 1000.",
            &[],
            json!({}),
        ),
        tool(
            "act",
            &uses_app,
            "Do one thing in the app, and return the new screen, with the trace of any crash. The description of `action` lists the actions and their arguments.",
            &["action"],
            step,
        ),
        tool(
            "play_steps",
            &uses_app,
            "Do several things in the app, and return the last screen. Each step waits for its control. It stops at the first that fails or crashes the app.",
            &["steps"],
            json!({"steps": {"type": "array", "items": {"anyOf": text_or_object}, "minItems": 1, "maxItems": MAX_STEPS, "description": STEPS}}),
        ),
        tool("list_steps", &reads, "Return the steps since open_app, which save_script would write.", &[], json!({})),
        tool(
            "undo_steps",
            &changes_script,
            "Drop the last steps from those that save_script would write, and return the rest. The app stays as it is, so first go back to where the remaining steps end.",
            &[],
            json!({"count": number("1 unless given")}),
        ),
        tool("screenshot", &reads, "Return a picture of the app's screen, with secrets blacked out.", &[], json!({})),
        tool(
            "read_log",
            &reads,
            "Return the last lines of the app's logcat that fit every filter given.",
            &[],
            json!({
                "lines": number(&format!("{DEFAULT_LINES} unless given")),
                "level": {"type": "string", "enum": LEVELS, "description": "This level and those above it"},
                "tag": text("The whole of a tag"),
                "matches": text("A regular expression that is found in the line"),
            }),
        ),
        tool(
            "explore",
            &uses_app,
            "Explore a new install of the app by rules, and return its crashes and other findings, each with replayed steps. It takes up to twice the time given.",
            &["seconds"],
            json!({"seconds": number(&format!("From 1 to {MAX_SECONDS}")), "out": text("A new folder for the reports")}),
        ),
        tool(
            "replay",
            &uses_app,
            "Play a script, or a folder of them, on a new install of the app, and say whether each crashed or failed an expectation.",
            &["path"],
            json!({"path": text("The script or the folder")}),
        ),
        tool(
            "save_script",
            &changes_script,
            "Write the steps since open_app as a script for replay. Use the action expect first, to give it an assertion.",
            &["path"],
            json!({"path": text("A new .yaml file")}),
        ),
    ]
}

/// It is not in the tool's description, which Claude Code cuts at 2,048 characters.
fn list_of_actions() -> String {
    let line = |kind: &ActionKind| {
        format!(
            "{}({}): {}",
            kind.name,
            Vec::from_iter(kind.parameters.iter().map(argument_names)).join(", "),
            kind.help
        )
    };
    Vec::from_iter(KINDS.iter().map(line)).join("\n")
}
