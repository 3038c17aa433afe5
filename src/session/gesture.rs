//! An action in a device's terms.

use crate::action::{Action, Key, KeyCode, TouchStyle};
use crate::device::Gesture;
use crate::persona::Secrets;
use crate::screen::{Ability, Point, Role, Screen, Widget};

/// Why a deny rule forbids the action, if one does. `widget` is its target, if that is on the screen and not denied.
pub fn denial(action: &Action, widget: Option<&Widget>, screen: &Screen) -> Option<String> {
    if *action == Action::Key(Key::Enter) {
        let rule = screen.rule_against_enter()?;
        return Some(format!("Enter could do the work of a control that is denied by the rule \"{rule}\""));
    }
    if let (Some((target, _)), None) = (action.target(), widget) {
        let denied = screen.denied.iter().find(|denied| denied.widget.locator.same_place(target))?;
        return Some(format!("it is denied by the rule \"{}\"", denied.rule()));
    }
    let point = match (action, widget) {
        (Action::Tap { x, y } | Action::Drag { x, y, .. }, _) => screen.point_at(*x, *y),
        (Action::Stroke(stroke), _) => screen.point_at(stroke.from[0], stroke.from[1]),
        (Action::SwipeScreen { direction }, _) => screen.display.swipe(*direction).0,
        (Action::Swipe { direction, .. }, Some(widget)) => widget.bounds.swipe(*direction).0,
        (Action::Touch { .. } | Action::LongTouch { .. } | Action::SpecialTouch { .. }, Some(widget))
            if screen.aim(widget).is_none() =>
        {
            widget.bounds.at_tenths(5, 5)
        }
        _ => return None,
    };
    let denied = screen.denied_at(point)?;
    Some(format!("it would touch {}, which is denied by the rule \"{}\"", denied.widget.locator, denied.rule()))
}

/// None if the action is no one gesture, or needs a widget that is not there or cannot take it.
pub fn of(action: &Action, widget: Option<&Widget>, screen: &Screen, secrets: &Secrets) -> Option<Gesture> {
    if let Some((_, ability)) = action.target() {
        return on_widget(action, widget.filter(|widget| widget.can(ability))?, screen, secrets);
    }
    Some(match action {
        Action::Tap { x, y } => Gesture::Tap { node: None, at: screen.point_at(*x, *y) },
        Action::SwipeScreen { direction } => {
            let (from, to) = screen.display.swipe(*direction);
            Gesture::Swipe { node: None, from, to }
        }
        Action::Key(key) => Gesture::Key(key.code()),
        Action::Press { text } => Gesture::Key(KeyCode::named(text).ok()?),
        Action::Stroke(stroke) => {
            let [from, to] = [stroke.from, stroke.to.unwrap_or(stroke.from)].map(|[x, y]| screen.point_at(x, y));
            let (times, pause_millis) = (stroke.times.unwrap_or(1), stroke.pause_millis.unwrap_or_default());
            Gesture::Stroke { from, to, millis: stroke.millis, times, pause_millis }
        }
        Action::Rotate => Gesture::Rotate,
        Action::Wait { millis } => Gesture::Wait { millis: *millis },
        _ => return None,
    })
}

fn on_widget(action: &Action, widget: &Widget, screen: &Screen, secrets: &Secrets) -> Option<Gesture> {
    let node = widget.node;
    Some(match action {
        Action::Touch { .. } => Gesture::Tap { node, at: screen.aim(widget)? },
        Action::LongTouch { .. } => Gesture::LongTap { node, at: screen.aim(widget)? },
        Action::SetText { text, .. } => Gesture::SetText { node, text: secrets.reveal(text) },
        Action::TypeKeys { text, .. } => Gesture::TypeKeys { node, text: secrets.reveal(text) },
        Action::InsertText { text, .. } => Gesture::InsertText { node, text: secrets.reveal(text) },
        Action::Scroll { direction, .. } => Gesture::Scroll { node, direction: *direction },
        Action::Swipe { direction, .. } => {
            let (from, to) = widget.bounds.swipe(*direction);
            Gesture::Swipe { node, from, to }
        }
        Action::Drag { x, y, .. } => Gesture::Drag { node, from: screen.aim(widget)?, to: screen.point_at(*x, *y) },
        Action::SetProgress { percent, .. } => Gesture::SetProgress { node, value: widget.range?.value_at(*percent) },
        Action::CustomAction { text, .. } => {
            let (id, _) = widget.custom_actions.iter().find(|(_, label)| label == text)?;
            Gesture::CustomAction { node, id: *id }
        }
        Action::SpecialTouch { style, .. } => {
            let at = screen.aim(widget)?;
            match style {
                TouchStyle::DoubleTouch => Gesture::DoubleTap { node, at },
                TouchStyle::TouchWithNext => Gesture::TwoFingerTap { node, at, other: neighbour(widget, screen)? },
                TouchStyle::TouchAndCancel => Gesture::CancelledTap { node, at },
                TouchStyle::TouchAndRotate | TouchStyle::TouchAndLeave => Gesture::QuickTap { node, at },
            }
        }
        _ => return None,
    })
}

/// Where to touch the next control, or the one before if this is the last.
fn neighbour(widget: &Widget, screen: &Screen) -> Option<Point> {
    let index = screen.widgets.iter().position(|other| other.reference == widget.reference)?;
    let others = screen.widgets[index + 1..].iter().chain(screen.widgets[..index].iter().rev());
    others
        .filter(|other| other.can(Ability::Touch) && other.locator.role != Role::List)
        .find_map(|other| other.touch_point)
}
