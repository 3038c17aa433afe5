//! Gestures, composed from the helper's three general operations: pointer paths, a key, and accessibility actions.

use serde_json::{Value, json};

use super::{Link, LinkError, keys};
use crate::device::Gesture;
use crate::screen::{Direction, Node, Point, Rect};

const TAP_MILLIS: i32 = 40;
/// Well past the long-press threshold, which users can lengthen.
const LONG_TAP_MILLIS: i32 = 1100;
/// Two taps of this length, and the gap between them, fit in one frame.
const DOUBLE_TAP_MILLIS: i32 = 5;
const SWIPE_STEPS: i32 = 8;
const SWIPE_STEP_MILLIS: i32 = 30;

// The ids of Android's `AccessibilityAction`s that scroll.
const SCROLL_FORWARD: i32 = 0x1000;
const SCROLL_BACKWARD: i32 = 0x2000;
const SCROLL_UP: i32 = 0x0102_0038;
const SCROLL_LEFT: i32 = 0x0102_0039;
const SCROLL_DOWN: i32 = 0x0102_003a;
const SCROLL_RIGHT: i32 = 0x0102_003b;

/// Android's other `AccessibilityAction`s, with their ids.
#[derive(Clone, Copy)]
pub enum NodeAction {
    Focus = 0x1,
    Click = 0x10,
    LongClick = 0x20,
    SetText = 0x20_0000,
    SetProgress = 0x0102_003d,
    ImeEnter = 0x0102_0054,
}

impl NodeAction {
    pub fn is_offered_by(self, node: &Node) -> bool {
        node.actions.contains(&(self as i32))
    }
}

/// What a gesture needs to know of a node in the last snapshot.
pub struct Target {
    bounds: Rect,
    scroll_actions: Vec<(Direction, i32)>,
}

impl Target {
    /// Only lists and fields are acted on by more than a touch.
    pub fn of(node: &Node) -> Option<Self> {
        if !node.scrollable && !node.editable {
            return None;
        }
        let directions = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
        let offered = directions.into_iter().filter_map(|direction| Some((direction, scroll_action(node, direction)?)));
        Some(Self { bounds: node.bounds, scroll_actions: offered.collect() })
    }

    pub fn scroll_directions(&self) -> Vec<Direction> {
        self.scroll_actions.iter().map(|(direction, _)| *direction).collect()
    }
}

impl Link {
    pub fn perform(&mut self, gesture: &Gesture) -> Result<(), LinkError> {
        match gesture {
            Gesture::QuickTap { node, at } => {
                self.command(without_settling(pointers(*node, &[press(*at, TAP_MILLIS)])))
            }
            Gesture::DoubleTap { node, at } => {
                let tap = press(*at, DOUBLE_TAP_MILLIS);
                self.command(pointers(*node, &[tap.clone(), delayed(tap, 2 * DOUBLE_TAP_MILLIS)]))
            }
            Gesture::TwoFingerTap { node, at, other } => {
                self.command(pointers(*node, &[press(*at, TAP_MILLIS), press(*other, TAP_MILLIS)]))
            }
            Gesture::Swipe { node, from, to } => self.command(pointers(*node, &[swipe(*from, *to)])),
            Gesture::Drag { node, from, to } => {
                let path = [press(*from, 0), delayed(swipe(*from, *to), LONG_TAP_MILLIS)].concat();
                self.command(pointers(*node, &[path]))
            }
            Gesture::SetProgress { node, value } => {
                let arguments = json!({"android.view.accessibility.action.ARGUMENT_PROGRESS_VALUE": value});
                let action = json!({"id": NodeAction::SetProgress as i32, "arguments": arguments, "optional": true});
                self.command(actions(node.ok_or(LinkError::Stale)?, &[action]))
            }
            Gesture::CustomAction { node, id } => {
                self.command(actions(node.ok_or(LinkError::Stale)?, &[json!({"id": id})]))
            }
            Gesture::TypeKeys { node, text } | Gesture::InsertText { node, text } => {
                self.type_keys(node.ok_or(LinkError::Stale)?, text, matches!(gesture, Gesture::TypeKeys { .. }))
            }
            Gesture::Stroke { from, to, millis, times, pause_millis } => {
                let request = pointers(None, &[stroke(*from, *to, millis.cast_signed())]);
                for _ in 1..*times {
                    self.command(without_settling(request.clone()))?;
                    self.command(without_settling(json!({"op": "wait", "millis": pause_millis})))?;
                }
                self.command(request)
            }
            Gesture::Tap { node, at } | Gesture::CancelledTap { node, at } => {
                self.command(pointers(*node, &[press(*at, TAP_MILLIS)]))
            }
            Gesture::LongTap { node, at } => self.command(pointers(*node, &[press(*at, LONG_TAP_MILLIS)])),
            Gesture::Scroll { node, direction } => self.scroll(node.ok_or(LinkError::Stale)?, *direction),
            Gesture::SetText { node, text } => self.set_text(node.ok_or(LinkError::Stale)?, text),
            Gesture::Key(code) => self.command(json!({"op": "key", "code": code.0})),
            Gesture::Rotate => self.command(json!({"op": "rotate"})),
            Gesture::Wait { millis } => self.command(json!({"op": "wait", "millis": millis})),
        }
    }

    pub fn perform_action(&mut self, node: i32, action: NodeAction) -> Result<(), LinkError> {
        self.command(actions(node, &[json!({"id": action as i32})]))
    }

    /// Prefers the node's own action, which moves one page and never turns into a fling or a tap.
    fn scroll(&mut self, node: i32, direction: Direction) -> Result<(), LinkError> {
        let target = self.targets.get(&node).ok_or(LinkError::Stale)?;
        let (from, to) = target.bounds.drag_to_reveal(direction);
        if let Some(&(_, action)) = target.scroll_actions.iter().find(|(offered, _)| *offered == direction) {
            match self.command(actions(node, &[json!({"id": action})])) {
                Err(LinkError::Declined(_)) => {}
                result => return result,
            }
        }
        self.command(pointers(Some(node), &[swipe(from, to)]))
    }

    fn type_keys(&mut self, node: i32, text: &str, replaces: bool) -> Result<(), LinkError> {
        let presses: Option<Vec<_>> = text.chars().map(keys::press_for).collect();
        let presses = presses.ok_or_else(|| LinkError::Declined("only ASCII can be typed key by key".into()))?;
        if replaces {
            self.set_text(node, "")?;
        } else {
            self.command(actions(node, &[json!({"id": NodeAction::Focus as i32, "optional": true})]))?;
        }
        for (code, meta) in presses {
            self.command(without_settling(json!({"op": "key", "code": code, "meta": meta})))?;
        }
        self.command(json!({"op": "wait", "millis": 0}))
    }

    /// Replaces the field's whole text.
    fn set_text(&mut self, node: i32, text: &str) -> Result<(), LinkError> {
        // Enter goes to the focused field, and some toolkits take text only with focus.
        let focus = json!({"id": NodeAction::Focus as i32, "optional": true});
        let set_text =
            json!({"id": NodeAction::SetText as i32, "arguments": {"ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE": text}});
        match self.command(actions(node, &[focus, set_text])) {
            Err(LinkError::Declined(_)) => Err(LinkError::Declined("the field did not take the text".into())),
            result => result,
        }
    }
}

/// One finger's points: milliseconds since the gesture began, x and y.
type Path = Vec<[i32; 3]>;

fn press(at: Point, millis: i32) -> Path {
    vec![[0, at.x, at.y], [millis, at.x, at.y]]
}

fn delayed(path: Path, millis: i32) -> Path {
    path.into_iter().map(|[time, x, y]| [time + millis, x, y]).collect()
}

fn swipe(from: Point, to: Point) -> Path {
    stroke(from, to, SWIPE_STEPS * SWIPE_STEP_MILLIS)
}

fn stroke(from: Point, to: Point, millis: i32) -> Path {
    let steps = (millis / SWIPE_STEP_MILLIS).max(SWIPE_STEPS);
    let between = |from: i32, to: i32, step| from + to.saturating_sub(from).saturating_mul(step) / steps;
    let point = |step| [step * millis.max(steps) / steps, between(from.x, to.x, step), between(from.y, to.y, step)];
    (0..=steps).map(point).collect()
}

fn pointers(node: Option<i32>, paths: &[Path]) -> Value {
    let mut request = json!({"op": "pointers", "paths": paths});
    if let Some(node) = node {
        request["node"] = node.into();
    }
    request
}

fn without_settling(mut request: Value) -> Value {
    request["settle"] = false.into();
    request
}

fn actions(node: i32, actions: &[Value]) -> Value {
    json!({"op": "action", "node": node, "actions": actions})
}

/// The offered action that scrolls this way. Many lists offer only forward and backward.
fn scroll_action(node: &Node, direction: Direction) -> Option<i32> {
    let exact = match direction {
        Direction::Up => SCROLL_UP,
        Direction::Down => SCROLL_DOWN,
        Direction::Left => SCROLL_LEFT,
        Direction::Right => SCROLL_RIGHT,
    };
    if node.actions.contains(&exact) {
        return Some(exact);
    }
    let relative = if direction.is_forward() { SCROLL_FORWARD } else { SCROLL_BACKWARD };
    let is_on_this_axis = is_horizontal(node) == matches!(direction, Direction::Left | Direction::Right);
    (is_on_this_axis && node.actions.contains(&relative)).then_some(relative)
}

fn is_horizontal(node: &Node) -> bool {
    let offers = |action| node.actions.contains(&action);
    if offers(SCROLL_UP) || offers(SCROLL_DOWN) {
        return false;
    }
    offers(SCROLL_LEFT)
        || offers(SCROLL_RIGHT)
        || node.class.contains("Horizontal")
        || node.class.contains("Pager")
        || node.class.ends_with(".Gallery")
        || (node.rows == 1 && node.columns > 1)
}
