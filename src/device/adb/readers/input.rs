//! Acting through Android's `input` command, for the readers that can only look.

use std::time::Duration;

use super::Reader;
use crate::device::adb::client::Adb;
use crate::device::adb::replies;
use crate::device::{DeviceError, Gesture};
use crate::screen::{Node, Point, Tree, Window, WindowKind};

const DELETE: &str = "67";
const MOVE_END: &str = "123";
/// Keeps a command within what old adb servers accept.
const MAX_DELETES: usize = 1000;
const HOLD_MILLIS: i32 = 1100;
/// Slow enough not to fling.
const SWIPE_MILLIS: i32 = 400;

pub trait TreeSource {
    /// The active window, once it has settled. Empty if it could not be read.
    fn tree(&mut self) -> Result<Tree, DeviceError>;
}

pub struct ShellReader<S> {
    adb: Adb,
    source: S,
    /// The last reading. A node's key is its place here.
    nodes: Vec<Node>,
}

impl<S: TreeSource> ShellReader<S> {
    pub fn new(adb: &Adb, source: S) -> Self {
        Self { adb: adb.clone(), source, nodes: Vec::new() }
    }

    /// The node, if a fresh reading still has it where it was.
    fn confirm(&mut self, key: Option<i32>) -> Result<Node, DeviceError> {
        let node = key.and_then(|key| self.nodes.get(key as usize)).ok_or(DeviceError::Stale)?;
        let fresh = self.source.tree()?.windows.into_iter().flat_map(|window| window.nodes);
        let same = |other: &Node| {
            (&other.class, &other.resource_id, other.bounds) == (&node.class, &node.resource_id, node.bounds)
                && other.label_without_digits() == node.label_without_digits()
        };
        fresh.into_iter().find(same).ok_or(DeviceError::Stale)
    }

    fn input(&self, arguments: &[&str]) -> Result<(), DeviceError> {
        Ok(self.adb.shell(&[&["input"], arguments].concat()).map(drop)?)
    }

    fn tap(&self, at: Point) -> Result<(), DeviceError> {
        self.input(&["tap", &at.x.to_string(), &at.y.to_string()])
    }

    fn swipe(&self, from: Point, to: Point, millis: i32) -> Result<(), DeviceError> {
        self.adb.script(&format!("input swipe {} {} {} {} {millis}", from.x, from.y, to.x, to.y))?;
        Ok(())
    }

    fn replace_text(&self, field: &Node, text: &str) -> Result<(), DeviceError> {
        if !text.is_ascii() {
            return Err(DeviceError::Declined("this reader can type only ASCII; use --reader helper".into()));
        }
        self.tap(field.bounds.at_tenths(5, 5))?;
        let deletes = std::iter::repeat_n(DELETE, field.text.chars().count().min(MAX_DELETES));
        self.input(&["keyevent", MOVE_END].into_iter().chain(deletes).collect::<Vec<_>>())?;
        // `input` turns %s into a space and has no escape for it, so the two never go in one call.
        for part in text.split_inclusive('%') {
            self.adb.input_text(part)?;
        }
        Ok(())
    }
}

impl<S: TreeSource> Reader for ShellReader<S> {
    fn read(&mut self) -> Result<Tree, DeviceError> {
        let mut tree = self.source.tree()?;
        self.nodes.clear();
        for node in tree.windows.iter_mut().flat_map(|window| &mut window.nodes) {
            node.key = Some(self.nodes.len() as i32);
            self.nodes.push(node.clone());
        }
        tree.activity = replies::foreground(&self.adb.shell(&["dumpsys", "activity", "activities"])?);
        let is_typing = self.nodes.iter().any(|node| node.editable && node.focused);
        if is_typing && replies::keyboard_is_shown(&self.adb.shell(&["dumpsys", "input_method"])?) {
            tree.windows.insert(0, Window { kind: WindowKind::Keyboard, ..Window::default() });
        }
        Ok(tree)
    }

    fn perform(&mut self, gesture: &Gesture) -> Result<(), DeviceError> {
        match gesture {
            Gesture::Swipe { node: None, from, to } => self.swipe(*from, *to, SWIPE_MILLIS),
            Gesture::Swipe { node, from, to } => self.confirm(*node).and_then(|_| self.swipe(*from, *to, SWIPE_MILLIS)),
            Gesture::Stroke { from, to, millis, times: 1, .. } => self.swipe(*from, *to, millis.cast_signed()),
            Gesture::Tap { node: None, at } => self.tap(*at),
            Gesture::Stroke { .. }
            | Gesture::InsertText { .. }
            | Gesture::DoubleTap { .. }
            | Gesture::TwoFingerTap { .. }
            | Gesture::Drag { .. }
            | Gesture::SetProgress { .. }
            | Gesture::CustomAction { .. } => {
                Err(DeviceError::Declined("this reader cannot do that; use --reader helper".into()))
            }
            Gesture::Tap { node, at } | Gesture::QuickTap { node, at } | Gesture::CancelledTap { node, at } => {
                self.confirm(*node).and_then(|_| self.tap(*at))
            }
            Gesture::LongTap { node, at } => self.confirm(*node).and_then(|_| self.swipe(*at, *at, HOLD_MILLIS)),
            Gesture::Scroll { node, direction } => {
                let (from, to) = self.confirm(*node)?.bounds.drag_to_reveal(*direction);
                self.swipe(from, to, SWIPE_MILLIS)
            }
            Gesture::SetText { node, text } | Gesture::TypeKeys { node, text } => {
                self.confirm(*node).and_then(|field| self.replace_text(&field, text))
            }
            Gesture::Key(code) => self.input(&["keyevent", &code.0.to_string()]),
            Gesture::Rotate => {
                let turned = self.adb.shell(&["settings", "get", "system", "user_rotation"])? == "1";
                Ok(self
                    .adb
                    .shell(&["settings", "put", "system", "user_rotation", if turned { "0" } else { "1" }])
                    .map(drop)?)
            }
            Gesture::Wait { millis } => Ok(self.adb.sleep(Duration::from_millis(*millis))?),
        }
    }
}
