//! A flow for Maestro.

use serde_json::{Value, json};

use super::{Flow, Selector, escaped, swipe_of, without_role};
use crate::action::{Action, Expectation, Key, TouchStyle};
use crate::apk::Intent;
use crate::events::RecordedStep;
use crate::screen::{MAX_TEXT, Point};
use crate::text::{to_yaml, yaml_comments};

/// Maestro has no plain wait, so it waits for this text, which never appears.
const NEVER_SHOWN: &str = "droidagent-wait";

/// Maestro ignores case unless a pattern starts with this, and an expectation does not.
const SAME_CASE: &str = "(?-i)";

/// Unless told, Maestro erases only 50.
const ERASED_CHARACTERS: u32 = 500;

pub fn flow(flow: &Flow) -> String {
    let mut comments = flow.comments.clone();
    comments.push("Maestro does not fail on every crash: `droidagent inspect log` on the device's logcat does.".into());
    if let Some(launcher) = flow.launcher {
        comments.push(format!("The steps start from {launcher}, which Maestro cannot launch."));
    }
    let mut all = vec![json!({"launchApp": {"clearState": !flow.keeps_data}})];
    let mut is_landscape = false;
    for (index, step) in flow.steps.iter().enumerate() {
        // Stopping the app turns our devices upright.
        if is_landscape && step.action.starts_afresh() {
            is_landscape = false;
            all.push(orientation(false));
        }
        is_landscape ^=
            matches!(step.action, Action::Rotate | Action::SpecialTouch { style: TouchStyle::TouchAndRotate, .. });
        all.extend(commands(step, flow, is_landscape));
        let is_enter_next = flow.steps.get(index + 1).is_some_and(|next| next.action == Action::Key(Key::Enter));
        if step.action.typing().is_some() && !is_enter_next {
            all.push(json!("hideKeyboard"));
        }
    }
    all.push(json!({"assertNotVisible": ".*(keeps stopping|has stopped|isn't responding).*"}));
    format!("{}{}---\n{}", yaml_comments(&comments), to_yaml(&json!({"appId": flow.package})), to_yaml(&all))
}

fn commands(step: &RecordedStep, flow: &Flow, is_landscape: bool) -> Vec<Value> {
    match &step.action {
        Action::Touch { .. } => vec![json!({"tapOn": selector(step)})],
        Action::LongTouch { .. } => vec![json!({"longPressOn": selector(step)})],
        Action::SetText { text, .. } | Action::TypeKeys { text, .. } => {
            let mut commands = vec![json!({"tapOn": selector(step)}), json!({"eraseText": ERASED_CHARACTERS})];
            if !text.is_empty() {
                commands.push(json!({"inputText": typed(text, flow)}));
            }
            commands
        }
        Action::InsertText { text, .. } => vec![json!({"inputText": typed(text, flow)})],
        Action::ClearData => vec![json!({"launchApp": {"clearState": true}})],
        Action::Scroll { .. }
        | Action::Swipe { .. }
        | Action::SwipeScreen { .. }
        | Action::Drag { .. }
        | Action::SetProgress { .. } => {
            let swipe = |(from, to): (Point, Point)| json!({"swipe": {"start": point(from.x / 10, from.y / 10), "end": point(to.x / 10, to.y / 10)}});
            Vec::from_iter(swipe_of(step).map(swipe))
        }
        Action::ScrollTo { text } => {
            vec![json!({"scrollUntilVisible": {"element": {"text": exact_pattern(text, flow)}}})]
        }
        Action::Choose { text, .. } => {
            vec![json!({"tapOn": selector(step)}), json!({"tapOn": {"text": escaped(text)}})]
        }
        Action::Expect { that } => assertions(that, true, flow),
        Action::ExpectNot { that } => assertions(that, false, flow),
        Action::SpecialTouch { style, .. } => {
            let tap = json!({"tapOn": selector(step)});
            match style {
                TouchStyle::DoubleTouch => vec![json!({"doubleTapOn": selector(step)})],
                TouchStyle::TouchWithNext => unsupported("touch with two fingers"),
                TouchStyle::TouchAndCancel => vec![tap, json!("back")],
                TouchStyle::TouchAndRotate => vec![tap, orientation(is_landscape)],
                TouchStyle::TouchAndLeave => vec![tap, home(), come_back()],
            }
        }
        Action::Configure { to } => unsupported(&format!("switch to {to}")),
        Action::CustomAction { .. } => unsupported("use a custom accessibility action"),
        Action::Recreate | Action::Kill => vec![home(), json!("killApp"), come_back()],
        Action::Tap { x, y } => vec![json!({"tapOn": {"point": point(i32::from(x / 10), i32::from(y / 10))}})],
        Action::Key(Key::Back) => vec![json!("back")],
        Action::Key(Key::Enter) => vec![json!({"pressKey": "Enter"})],
        Action::Key(Key::Menu) => vec![json!({"pressKey": "Remote Menu"})],
        Action::Rotate => vec![orientation(is_landscape)],
        Action::Wait { millis } => {
            vec![json!({"extendedWaitUntil": {"visible": NEVER_SHOWN, "timeout": millis, "optional": true}})]
        }
        Action::Restart => vec![json!("launchApp")],
        Action::Background => vec![home(), come_back()],
        Action::Open(Intent { uri: Some(uri), keep_running, clear_data, .. }) => {
            let before = (!keep_running).then(|| json!(if *clear_data { "clearState" } else { "stopApp" }));
            before.into_iter().chain([json!({"openLink": uri.replace("${", "$%7B")})]).collect()
        }
        Action::Open(Intent { activity: Some(activity), .. }) => {
            unsupported(&format!("open {}", activity.replace('$', ".")))
        }
        Action::Open(_)
        | Action::Share { .. }
        | Action::UseEntry { .. }
        | Action::WaitKilled { .. }
        | Action::Broadcast { .. }
        | Action::Stroke(_)
        | Action::Press { .. }
        | Action::AddMedia { .. }
        | Action::ExpectNotification { .. }
        | Action::ExpectIntent(_)
        | Action::ExpectScreenshot(_)
        | Action::Reboot
        | Action::Update => unsupported(&format!("take the step {}", step.action.kind().name)),
    }
}

fn orientation(is_landscape: bool) -> Value {
    json!({"setOrientation": if is_landscape { "LANDSCAPE_LEFT" } else { "PORTRAIT" }})
}

fn home() -> Value {
    json!({"pressKey": "Home"})
}

fn come_back() -> Value {
    json!({"launchApp": {"stopApp": false}})
}

/// A step that fails, so that the flow cannot pass without it.
fn unsupported(what: &str) -> Vec<Value> {
    vec![json!({"assertTrue": {"condition": "${false}", "label": format!("Maestro cannot {what}")}})]
}

/// Commands that fail wherever the script's `expect`, or its `expect_not` if not `is_met`, would.
fn assertions(that: &Expectation, is_met: bool, flow: &Flow) -> Vec<Value> {
    if that.relations().next().is_some() {
        return unsupported("check where a control is");
    }
    let Some(that) = without_role(that, is_met) else { return unsupported("check a role") };
    if that.value.as_deref() == Some("") {
        return unsupported("check that a field is empty");
    }
    let selector = |text: Option<&String>, index: usize| -> Value {
        let fields = [
            ("text", json!(text)),
            ("id", json!(that.resource_id.as_deref().map(escaped))),
            ("checked", json!(that.checked)),
            ("enabled", json!(that.enabled)),
            ("index", json!((index > 0).then_some(index))),
        ];
        fields.into_iter().filter(|(_, value)| !value.is_null()).collect()
    };
    let texts = text_patterns(&that, flow);
    let visible = |index| {
        let texts = if texts.is_empty() { vec![None] } else { texts.iter().map(Some).collect() };
        Vec::from_iter(texts.into_iter().map(|text| json!({"assertVisible": selector(text, index)})))
    };
    // If one of the texts is missing, so is the whole.
    let not_visible = |index| vec![json!({"assertNotVisible": selector(texts.first(), index)})];
    match (is_met, that.count) {
        (true, None) | (false, Some(0)) => visible(0),
        (true, Some(0)) | (false, None) => not_visible(0),
        (true, Some(count)) => [visible(count - 1), not_visible(count)].concat(),
        (false, Some(count)) => not_visible(count - 1),
    }
}

/// A pattern for each text that must be on the screen. A selector takes only one.
fn text_patterns(that: &Expectation, flow: &Flow) -> Vec<String> {
    let found = that.matches.as_ref().map(|pattern| format!(".*(?:{pattern}).*"));
    let names = match (&that.name, found) {
        (None, found) => Vec::from_iter(found),
        (Some(name), Some(found)) => vec![format!("(?={found}){}", literal(name, flow))],
        (Some(name), None) if that.count > Some(0) => vec![literal(name, flow)],
        (Some(name), None) => label_patterns(name, flow),
    };
    let value = that.value.as_ref().map(|value| literal(value, flow));
    value.into_iter().chain(names).map(|pattern| format!("{SAME_CASE}{pattern}")).collect()
}

/// A name may be one text with commas, or join a row's texts. Each part is sought alone or with its neighbours.
fn label_patterns(name: &str, flow: &Flow) -> Vec<String> {
    let cut = name.strip_suffix('…').filter(|_| name.chars().count() >= MAX_TEXT);
    let mut parts: Vec<_> = cut.unwrap_or(name).split(", ").map(|part| literal(part, flow)).collect();
    if let Some(last) = parts.last_mut().filter(|_| cut.is_some()) {
        last.push_str(".*");
    }
    let pattern = |index: usize| {
        let before = parts[..index].iter().fold(String::new(), |earlier, part| format!("({earlier}{part}, )?"));
        let after = parts[index + 1..].iter().rev().fold(String::new(), |later, part| format!("(, {part}{later})?"));
        format!("{before}{}{after}", parts[index])
    };
    (0..parts.len()).map(pattern).collect()
}

fn exact_pattern(text: &str, flow: &Flow) -> String {
    format!("{SAME_CASE}{}", literal(text, flow))
}

/// A pattern for the text, with the value of any secret in it.
fn literal(text: &str, flow: &Flow) -> String {
    let piece = |(plain, secret): (&str, Option<&str>)| {
        escaped(plain) + &secret.map(|name| format!("\\Q${{{name}}}\\E")).unwrap_or_default()
    };
    flow.pieces(text).into_iter().map(piece).collect()
}

fn selector(step: &RecordedStep) -> Value {
    match step.action.target().map(|(target, _)| Selector::of(target, step)) {
        Some(Selector::Id(pattern, 0)) => json!({"id": pattern}),
        Some(Selector::Label(pattern, 0)) => json!({"text": pattern}),
        Some(Selector::Id(pattern, nth)) => json!({"id": pattern, "index": nth}),
        Some(Selector::Label(pattern, nth)) => json!({"text": pattern, "index": nth}),
        Some(Selector::Point(x, y)) => json!({"point": point(x, y)}),
        None => Value::Null,
    }
}

/// Maestro runs whatever stands in `${…}` as JavaScript, unless a backslash comes first.
fn typed(text: &str, flow: &Flow) -> String {
    let mut typed = String::new();
    for (plain, secret) in flow.pieces(text) {
        typed += &plain.replace("${", "\\${");
        if let Some(name) = secret {
            typed += &format!("${{{name}}}");
        }
    }
    typed
}

/// In percent of the screen.
fn point(x: i32, y: i32) -> String {
    format!("{x}%,{y}%")
}
