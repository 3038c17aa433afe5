//! A flow for Maestro.

use super::{Flow, Selector};
use crate::action::Action;
use crate::apk::Entrance;
use crate::events::Step;
use crate::screen::{Direction, Rect};
use crate::text::{one_line, quoted};

/// Maestro has no plain wait, so it waits for this, which never comes.
const NEVER_SHOWN: &str = "droidagent-wait";

pub fn flow(flow: &Flow) -> String {
    let mut lines: Vec<_> = flow.comments.iter().map(|comment| format!("# {}", one_line(comment, 400))).collect();
    lines.push(
        "# Maestro does not fail on every crash: `droidagent inspect log` on the device's logcat does.".to_owned(),
    );
    lines.extend(
        flow.launcher.map(|launcher| {
            format!("# The steps start from {}, which Maestro cannot launch.", one_line(launcher, 300))
        }),
    );
    lines.extend([format!("appId: {}", quoted(flow.package)), "---".to_owned()]);
    lines.push(format!("- launchApp: {{clearState: {}}}", !flow.keeps_data));
    let mut is_turned = false;
    lines.extend(
        flow.steps.iter().flat_map(|step| commands(step, flow, &mut is_turned)).map(|command| format!("- {command}")),
    );
    lines.push(format!("- assertNotVisible: {}", quoted(".*(keeps stopping|has stopped|isn't responding).*")));
    lines.join("\n") + "\n"
}

fn commands(step: &Step, flow: &Flow, is_turned: &mut bool) -> Vec<String> {
    let selector = step.action.target().map_or(String::new(), |(target, _)| match Selector::of(target, step) {
        Selector::Id(pattern, 0) => format!("{{id: {}}}", quoted(&pattern)),
        Selector::Label(pattern, 0) => format!("{{text: {}}}", quoted(&pattern)),
        Selector::Id(pattern, nth) => format!("{{id: {}, index: {nth}}}", quoted(&pattern)),
        Selector::Label(pattern, nth) => format!("{{text: {}, index: {nth}}}", quoted(&pattern)),
        Selector::Point(x, y) => format!("{{point: \"{x}%,{y}%\"}}"),
    });
    vec![match &step.action {
        Action::Touch { .. } => format!("tapOn: {selector}"),
        Action::LongTouch { .. } => format!("longPressOn: {selector}"),
        Action::SetText { text, .. } => {
            // Maestro runs whatever stands in ${…} as JavaScript, unless a backslash comes first.
            let pieces = flow.pieces(text).into_iter();
            let typed: String = pieces
                .map(|(plain, secret)| {
                    plain.replace("${", "\\${") + &secret.map_or(String::new(), |name| format!("${{{name}}}"))
                })
                .collect();
            let input = (!typed.is_empty()).then(|| format!("inputText: {}", quoted(&typed)));
            return [format!("tapOn: {selector}"), "eraseText".to_owned()].into_iter().chain(input).collect();
        }
        Action::Scroll { direction, .. } => swipe(step.area.unwrap_or(Rect(0, 0, 1000, 1000)), *direction),
        Action::Tap { x, y } => format!("tapOn: {{point: \"{}%,{}%\"}}", x / 10, y / 10),
        Action::Back => "back".to_owned(),
        Action::Enter => "pressKey: Enter".to_owned(),
        Action::Rotate => {
            *is_turned = !*is_turned;
            format!("setOrientation: {}", if *is_turned { "LANDSCAPE_LEFT" } else { "PORTRAIT" })
        }
        Action::Wait { millis } => {
            format!("extendedWaitUntil: {{visible: {NEVER_SHOWN}, timeout: {millis}, optional: true}}")
        }
        Action::Restart => "launchApp".to_owned(),
        Action::Background => return vec!["pressKey: Home".to_owned(), "launchApp: {stopApp: false}".to_owned()],
        Action::Open(Entrance { uri: Some(uri), .. }) => {
            return vec!["stopApp".to_owned(), format!("openLink: {}", quoted(&uri.replace("${", "$%7B")))];
        }
        Action::Open(Entrance { activity, .. }) => {
            format!(
                "assertTrue: {{condition: \"${{false}}\", label: {}}}",
                quoted(&format!("Maestro cannot open {}", activity.replace('$', ".")))
            )
        }
    }]
}

fn swipe(area: Rect, direction: Direction) -> String {
    let (from, to) = area.drag_to_reveal(direction);
    format!("swipe: {{start: \"{}%,{}%\", end: \"{}%,{}%\"}}", from.x / 10, from.y / 10, to.x / 10, to.y / 10)
}
