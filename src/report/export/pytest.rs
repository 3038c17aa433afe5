//! A test for pytest and uiautomator2.

use super::{Flow, Selector, escaped, swipe_of, without_role};
use crate::action::{Action, Expectation, TouchStyle};
use crate::apk::Intent;
use crate::events::RecordedStep;
use crate::text::{is_unprintable, one_line};

const HELPERS: &str = include_str!("../../../resources/report/pytest_helpers.py");

pub fn test(flow: &Flow) -> String {
    // Python would take a "coding: …" in the first two lines for the file's encoding.
    let mut lines =
        vec!["# Run with pytest and uiautomator2. ANDROID_SERIAL chooses the device.".to_owned(), "#".to_owned()];
    lines.extend(flow.comments.iter().map(|comment| format!("# {}", one_line(comment, 400))));
    lines.extend([HELPERS.to_owned(), String::new(), format!("def test_{}() -> None:", flow.name)]);
    let launcher = flow.launcher.map_or("None".to_owned(), quoted);
    lines.push(format!(
        "    with App.launch({}, {launcher}, clear_data={}) as app:",
        quoted(flow.package),
        if flow.keeps_data { "False" } else { "True" }
    ));
    lines.extend(flow.steps.iter().map(|step| format!("        {}", statement(step, flow))));
    lines.push("        app.assert_no_crash()".to_owned());
    lines.join("\n") + "\n"
}

fn statement(step: &RecordedStep, flow: &Flow) -> String {
    let selector = step.action.target().map(|(target, _)| Selector::of(target, step));
    let control = match &selector {
        Some(Selector::Id(pattern, nth)) => format!("app.by_id({}, {nth})", quoted(pattern)),
        Some(Selector::Label(pattern, nth)) => format!("app.by_label({}, {nth})", quoted(pattern)),
        Some(Selector::Point(x, y)) => format!("app.field_at({}, {})", share(x * 10), share(y * 10)),
        None => String::new(),
    };
    match (&step.action, selector) {
        (Action::Touch { .. }, Some(Selector::Point(x, y))) => {
            format!("app.device.click({}, {})", share(x * 10), share(y * 10))
        }
        (Action::LongTouch { .. }, Some(Selector::Point(x, y))) => {
            format!("app.device.long_click({}, {})", share(x * 10), share(y * 10))
        }
        (Action::SpecialTouch { style, .. }, _) => match style {
            TouchStyle::DoubleTouch => format!("app.device.double_click(*{control}.center(), duration=0.01)"),
            TouchStyle::TouchWithNext => unsupported("touch with two fingers"),
            TouchStyle::TouchAndCancel => format!("{control}.click()\n        app.device.press(\"back\")"),
            TouchStyle::TouchAndRotate => format!("{control}.click()\n        app.rotate()"),
            TouchStyle::TouchAndLeave => format!("{control}.click()\n        app.leave_and_return()"),
        },
        (Action::Configure { to }, _) => unsupported(&format!("switch to {to}")),
        (Action::CustomAction { .. }, _) => unsupported("use a custom accessibility action"),
        (Action::Recreate | Action::Kill, _) => "app.leave_and_return(kill=True)".to_owned(),
        (Action::ScrollTo { text }, _) => format!("app.scroll_to({})", with_secrets(text, flow)),
        (Action::Choose { text, .. }, _) => {
            format!("{control}.click()\n        app.by_label({}, 0).click()", quoted(&escaped(text)))
        }
        (Action::Expect { that }, _) => expectation(that, true, flow),
        (Action::ExpectNot { that }, _) => expectation(that, false, flow),
        (Action::Touch { .. }, _) => format!("{control}.click()"),
        (Action::LongTouch { .. }, _) => format!("{control}.long_click()"),
        (Action::SetText { text, .. } | Action::TypeKeys { text, .. }, _) => {
            format!("app.type({control}, {})", with_secrets(text, flow))
        }
        (
            Action::Scroll { .. }
            | Action::Swipe { .. }
            | Action::SwipeScreen { .. }
            | Action::Drag { .. }
            | Action::SetProgress { .. },
            _,
        ) => {
            let method = if matches!(step.action, Action::Drag { .. }) { "drag" } else { "swipe" };
            let ends = swipe_of(step).into_iter().flat_map(|(from, to)| [from.x, from.y, to.x, to.y].map(share));
            format!("app.device.{method}({})", ends.collect::<Vec<_>>().join(", "))
        }
        (Action::Tap { x, y }, _) => format!("app.device.click({}, {})", share(i32::from(*x)), share(i32::from(*y))),
        (Action::Key(key), _) => format!("app.device.press({})", quoted(key.name())),
        (Action::Rotate, _) => "app.rotate()".to_owned(),
        (Action::Wait { millis }, _) => format!("time.sleep({})", *millis as f64 / 1000.0),
        (Action::Restart, _) => "app.restart()".to_owned(),
        (Action::Background, _) => "app.leave_and_return()".to_owned(),
        (Action::Open(intent), _) => open(intent, flow),
        (Action::Share { what }, _) => open(&what.to_intent(), flow),
        (
            Action::UseEntry { .. }
            | Action::WaitKilled { .. }
            | Action::Broadcast { .. }
            | Action::Stroke(_)
            | Action::Press { .. }
            | Action::AddMedia { .. }
            | Action::ExpectNotification { .. }
            | Action::ExpectIntent(_)
            | Action::ExpectScreenshot(_)
            | Action::InsertText { .. }
            | Action::ClearData
            | Action::Reboot
            | Action::Update,
            _,
        ) => unsupported(&step.action.to_string()),
    }
}

fn open(intent: &Intent, flow: &Flow) -> String {
    if intent.with_file {
        return unsupported("hand the app a file");
    }
    if intent.keep_running || intent.clear_data || intent.is_for_launcher() {
        return unsupported(&format!("open {intent} in this way"));
    }
    let options = Vec::from_iter(intent.to_am_options(flow.package).iter().map(|word| quoted(word)));
    format!("app.open([{}])", options.join(", "))
}

fn unsupported(what: &str) -> String {
    format!("app.cannot({})", quoted(what))
}

fn expectation(that: &Expectation, is_met: bool, flow: &Flow) -> String {
    if that.relations().next().is_some() {
        return unsupported("check where a control is");
    }
    let Some(that) = without_role(that, is_met) else { return unsupported("check a role") };
    let text = |text: Option<String>| text.map(|text| with_secrets(&text, flow));
    let boolean = |value: bool| if value { "True" } else { "False" }.to_owned();
    let parts = [
        ("name", text(that.name)),
        ("matches", that.matches.as_deref().map(quoted)),
        ("resource_id", text(that.resource_id)),
        ("value", text(that.value)),
        ("checked", that.checked.map(boolean)),
        ("enabled", that.enabled.map(boolean)),
        ("times", that.count.map(|count| count.to_string())),
    ];
    let arguments: Vec<_> = parts.into_iter().filter_map(|(key, value)| Some(format!("{key}={}", value?))).collect();
    format!("app.expect({}, Expectation({}))", boolean(is_met), arguments.join(", "))
}

/// A Python expression for the text, which reads each secret from the environment.
fn with_secrets(text: &str, flow: &Flow) -> String {
    let mut pieces = Vec::new();
    for (plain, secret) in flow.pieces(text) {
        if !plain.is_empty() || text.is_empty() {
            pieces.push(quoted(plain));
        }
        if let Some(name) = secret {
            pieces.push(format!("secret({})", quoted(name)));
        }
    }
    pieces.join(" + ")
}

/// uiautomator2 takes a number under 1 as a share of the screen, and any other as pixels.
fn share(thousandths: i32) -> String {
    format!("0.{:03}", thousandths.clamp(1, 999))
}

/// A Python string literal. JSON's escapes are Python's too, but JSON leaves some unprintable characters as they are.
fn quoted(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    json.chars().map(|c| if is_unprintable(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }).collect()
}
