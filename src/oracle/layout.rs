//! Layout rules: text that is cut off, controls that overlap, and controls that are out of reach.

use super::view::View;
use super::{Control, Harm, Problem, ProblemKind};
use crate::configuration::Configuration;
use crate::screen::{Ability, Screen, Widget};

const KIND: ProblemKind = ProblemKind::Layout;
/// Longer text is mostly what the explorer has typed, and no layout is meant to hold that.
const MAX_TEXT: usize = 80;
/// Controls in the top part of the screen, of this many, may move into the app bar's menu.
const APP_BAR_PART: i32 = 7;

pub fn cut_text(view: &View, config_override: &Configuration) -> Vec<Problem> {
    let is_cut = |&index: &usize| {
        let node = view.node(index);
        // An icon font's glyph has no letters, and the window's title bar is Android's.
        let is_words = node.text.contains(char::is_alphanumeric) && node.text.chars().count() < MAX_TEXT;
        node.text_cut && is_words && node.resource_id != "android:id/title"
    };
    let problem = |index: usize| Problem {
        title: format!("{} is cut off{}", view.describe(index), condition(config_override)),
        detail: "Its text needs more room than the view has. Let the view grow with its content.".to_owned(),
        causes: view.causes_of_size(index),
        ..view.problem(KIND, "cut-text", &view.key(index), index, harm_under(config_override))
    };
    view.own_nodes().filter(is_cut).map(problem).collect()
}

/// A control that lies wholly on another, as a field's icon does, is meant to.
pub fn overlaps(view: &View, config_override: &Configuration) -> Vec<Problem> {
    let controls: Vec<_> = view.controls().filter(|&index| !view.node(index).text.is_empty()).collect();
    let mut problems = Vec::new();
    for (place, &first) in controls.iter().enumerate() {
        for &second in
            controls[place + 1..].iter().filter(|&&second| view.outline.parent(second) == view.outline.parent(first))
        {
            let (a, b) = (view.node(first).bounds, view.node(second).bounds);
            let (shared, smaller) = (a.intersection(b).area(), a.area().min(b.area()));
            if shared * 4 > smaller && shared < smaller {
                problems.push(Problem {
                    title: format!(
                        "{} overlaps {}{}",
                        view.describe(second),
                        view.describe(first),
                        condition(config_override)
                    ),
                    detail: format!("{}% of the smaller one lies under or over the other.", shared * 100 / smaller),
                    ..view.problem(KIND, "overlap", &view.key(first), second, harm_under(config_override))
                });
            }
        }
    }
    problems
}

/// The first control that a system bar mostly covers. What scrolls is meant to pass under the bars.
pub fn under_system_bars(view: &View) -> Option<Problem> {
    let is_covered = |&index: &usize| {
        let bounds = view.node(index).bounds;
        view.screen.system_bars.iter().any(|bar| bar.intersection(bounds).area() * 2 > bounds.area())
            && !view.with_ancestors(index).any(|node| node.scrollable)
    };
    let index = view.controls().find(is_covered)?;
    Some(Problem {
        title: format!("{} lies under a system bar", view.describe(index)),
        detail: "The app is drawn edge to edge. Pad the layout by the system bars' window insets.".to_owned(),
        ..view.problem(KIND, "system-bar", &view.key(index), index, Harm::High)
    })
}

/// The field that is being typed in, or else the only button, if the keyboard mostly covers it.
pub fn under_keyboard(view: &View) -> Option<Problem> {
    let keyboard = view.screen.keyboard?;
    let is_covered = |&index: &usize| {
        let bounds = view.node(index).bounds;
        keyboard.intersection(bounds).area() * 2 > bounds.area()
    };
    let field = view.own_nodes().find(|&index| view.node(index).editable && view.node(index).focused)?;
    let buttons: Vec<_> = view.controls().filter(|&index| !view.node(index).editable).collect();
    let only_button = match buttons[..] {
        [button] if !view.with_ancestors(button).any(|node| node.scrollable) => Some(button),
        _ => None,
    };
    let index = std::iter::once(field).chain(only_button).find(is_covered)?;
    Some(Problem {
        title: format!("The keyboard covers {}", view.describe(index)),
        detail: "Pad the layout by the keyboard's window insets, or set windowSoftInputMode to adjustResize."
            .to_owned(),
        ..view.problem(KIND, "keyboard", &view.key(index), index, Harm::Medium)
    })
}

/// The first control that is on the screen before and after a change, and neither there nor to be scrolled to during it.
pub fn unreachable([before, during, after]: [&Screen; 3], config_override: &Configuration) -> Option<Problem> {
    let is_same = |a: &Widget, b: &Widget| match (&a.locator.resource_id, &b.locator.resource_id) {
        (own, others) if !own.is_empty() => own == others,
        _ => a.locator.role == b.locator.role && a.locator.stable_name() == b.locator.stable_name(),
    };
    let is_on = |widget: &Widget, screen: &Screen| screen.widgets.iter().any(|other| is_same(widget, other));
    let can_scroll = during.widgets.iter().any(|widget| widget.can(Ability::Scroll));
    let takes_room = config_override.font_scale.is_some() || config_override.screen.is_some();
    if !takes_room
        || can_scroll
        || during.activity != before.activity
        || during.overlay != before.overlay
        || after.id != before.id
    {
        return None;
    }
    let (kept, lost): (Vec<_>, Vec<_>) =
        after.widgets.iter().filter(|widget| is_on(widget, before)).partition(|widget| is_on(widget, during));
    let is_content = |widget: &&&Widget| {
        !widget.in_list && widget.can(Ability::Touch) && widget.bounds.1 > after.display.3 / APP_BAR_PART
    };
    let widget = lost.iter().find(is_content).filter(|_| !kept.is_empty())?;
    Some(Problem {
        title: format!("{} cannot be reached{}", widget.locator, condition(config_override)),
        detail: "It is then off the screen, and nothing scrolls.".to_owned(),
        area: after.in_thousandths(widget.bounds),
        control: Control::of_widget(widget, after).map(Box::new),
        judged_harm: Some(Harm::High),
        ..Problem::new(KIND, "unreachable", &after.id.to_string(), after)
    })
}

/// What shows only under other settings meets fewer users.
fn harm_under(config_override: &Configuration) -> Harm {
    if config_override.is_default() { Harm::Medium } else { Harm::Low }
}

fn condition(config_override: &Configuration) -> String {
    if config_override.is_default() { String::new() } else { format!(" with {config_override}") }
}
