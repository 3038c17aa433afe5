//! The commands of a flow that touch the screen or type.

use std::time::Duration;

use super::{FlowError, FlowPlayer};
use crate::action::maestro::{COPIED_TEXT, Position, ScrollUntilVisible, Swipe, Tap};
use crate::action::{Action, Key, Stroke};
use crate::screen::{Ability, Direction, Node, Point, Rect, Role, Screen, State, Widget};
use crate::session::Listener;

const TAP_MILLIS: u32 = 40;
const LONG_PRESS_MILLIS: u32 = 3000;
/// What Maestro spends between two swipes on looking for the element, and on letting the screen settle.
const SCROLL_PAUSE: Duration = Duration::from_secs(1);
/// After this many swipes, an element that is visible but not centred is at the end of its list.
const MAX_CENTERING_SWIPES: u32 = 5;

impl<L: Listener> FlowPlayer<'_, '_, L> {
    pub(super) fn tap(&mut self, tap: &Tap, timeout: Duration) -> Result<(), FlowError> {
        let element = tap.selector.as_ref().map(|selector| self.require(selector, timeout)).transpose()?;
        if self.away.is_some() {
            return Ok(());
        }
        let screen = self.screen()?;
        let at = tap.point.unwrap_or(Position::CENTER).within(element.as_ref().map_or(screen.display, |it| it.bounds));
        let widget = widget_at(at, screen);
        let is_on_field = widget.is_some_and(|widget| widget.field.is_some());
        let ability = if tap.is_long { Ability::LongTouch } else { Ability::Touch };
        let named = widget.zip(element.as_ref()).filter(|(widget, element)| {
            tap.point.is_none() && tap.times == 1 && widget.can(ability) && stands_for(widget, element)
        });
        let [x, y] = screen.thousandths_at(at);
        let action = match named.map(|(widget, _)| widget.locator.clone()) {
            Some(target) if tap.is_long => Action::LongTouch { target },
            Some(target) => Action::Touch { target },
            None if !tap.is_long && tap.times == 1 => Action::Tap { x, y },
            None => Action::Stroke(Stroke {
                from: [x, y],
                to: None,
                millis: if tap.is_long { LONG_PRESS_MILLIS } else { TAP_MILLIS },
                times: Some(tap.times),
                pause_millis: Some(tap.delay_millis.min(LONG_PRESS_MILLIS * 10)),
            }),
        };
        let before = screen.nodes.clone();
        self.shows_keyboard |= is_on_field;
        self.perform(action.clone())?;
        if tap.retries_if_no_change && self.screen()?.nodes == before {
            self.perform(action)?;
        }
        Ok(())
    }

    pub(super) fn back(&mut self) -> Result<(), FlowError> {
        if std::mem::take(&mut self.shows_keyboard) || self.away.is_some() {
            return Ok(());
        }
        self.perform(Action::Key(Key::Back))
    }

    pub(super) fn with_copied_text(&self, text: &str) -> String {
        text.replace(COPIED_TEXT, &self.copied_text)
    }

    pub(super) fn input(&mut self, text: &str) -> Result<(), FlowError> {
        let text = self.with_copied_text(text);
        let Some((field, held)) = self.field_to_type_in()?.filter(|_| !text.is_empty()) else { return Ok(()) };
        let has_keys = self.session.config.secrets.reveal(&text).chars().all(|c| c == '\n' || (' '..='~').contains(&c));
        let target = field.locator.clone();
        let action = match (has_keys, held.is_empty()) {
            (true, true) => Action::TypeKeys { target, text },
            (true, false) => Action::InsertText { target, text },
            (false, false) if field.is(State::Password) => {
                return Err(self.failure("Only ASCII can be added to a password; erase it first.".to_owned()));
            }
            (false, _) => Action::SetText { target, text: held + &text },
        };
        self.shows_keyboard = true;
        self.perform(action)
    }

    pub(super) fn erase(&mut self, characters: usize) -> Result<(), FlowError> {
        let Some((field, held)) = self.field_to_type_in()? else { return Ok(()) };
        if characters >= self.session.config.secrets.reveal(&held).chars().count() {
            return self.perform(Action::SetText { target: field.locator, text: String::new() });
        }
        (0..characters).try_for_each(|_| self.perform(Action::Press { text: "del".to_owned() }))
    }

    /// With all that it holds. Where no field has the focus, Maestro's keys go nowhere.
    fn field_to_type_in(&mut self) -> Result<Option<(Widget, String)>, FlowError> {
        let screen = self.screen()?;
        let Some(field) = focused_field(screen).filter(|_| self.away.is_none()) else {
            self.session.notify("A flow typed or erased where no field had the focus, which did nothing.");
            return Ok(None);
        };
        let node = screen.nodes.iter().chain(screen.nodes_behind.iter()).find(|node| node.editable && node.focused);
        let held = node.filter(|node| node.text != node.hint).map(|node| node.text.clone());
        Ok(Some((field.clone(), held.unwrap_or_default())))
    }

    pub(super) fn swipe(&mut self, swipe: &Swipe, timeout: Duration) -> Result<(), FlowError> {
        let display = self.screen()?.display;
        match swipe {
            Swipe::Between { from, to, millis } => self.stroke(from.within(display), to.within(display), *millis),
            Swipe::Toward { direction, from, millis } => {
                let start = match (from, direction) {
                    (Some((selector, point)), _) => {
                        point.unwrap_or(Position::CENTER).within(self.require(selector, timeout)?.bounds)
                    }
                    (None, Direction::Up) => display.at_tenths(5, 5),
                    (None, Direction::Down) => display.at_tenths(5, 2),
                    (None, Direction::Left) => display.at_tenths(9, 5),
                    (None, Direction::Right) => display.at_tenths(1, 5),
                };
                self.stroke(start, toward_edge(start, *direction, display), *millis)
            }
        }
    }

    pub(super) fn scroll_until_visible(&mut self, scroll: &ScrollUntilVisible) -> Result<(), FlowError> {
        let mut left = Some(scroll.timeout);
        let mut centering_swipes = 0;
        while let Some(time) = left {
            let element = self.wait_for(&scroll.selector, true, Duration::ZERO)?;
            let display = self.screen()?.display;
            if let Some(Node { bounds, .. }) = element {
                let is_placed = if scroll.centers && centering_swipes < MAX_CENTERING_SWIPES {
                    centering_swipes += 1;
                    is_near_center(bounds, scroll.direction, display)
                } else {
                    100 * bounds.intersection(display).area() >= scroll.visible_percent * bounds.area()
                };
                if is_placed {
                    return Ok(());
                }
            }
            let middle = display.at_tenths(5, 5);
            self.stroke(middle, toward_edge(middle, scroll.direction, display), scroll.swipe_millis)?;
            left = time.checked_sub(Duration::from_millis(scroll.swipe_millis.into()) + SCROLL_PAUSE);
        }
        Err(self.failure(String::new()))
    }

    fn stroke(&mut self, from: Point, to: Point, millis: u32) -> Result<(), FlowError> {
        if self.away.is_some() {
            return Ok(());
        }
        let screen = self.screen()?;
        let [from, to] = [from, to].map(|point| screen.thousandths_at(point));
        self.perform(Action::Stroke(Stroke { from, to: Some(to), millis, times: None, pause_millis: None }))
    }
}

pub fn focused_field(screen: &Screen) -> Option<&Widget> {
    screen.widgets.iter().find(|widget| widget.field.is_some() && widget.is(State::Focused))
}

/// The innermost that takes touches.
fn widget_at(point: Point, screen: &Screen) -> Option<&Widget> {
    let takes_touches = |widget: &&Widget| widget.can(Ability::Touch) && widget.touch_point.is_some();
    screen.widgets.iter().filter(takes_touches).filter(|it| it.bounds.contains(point)).min_by_key(|it| it.bounds.area())
}

/// Whether a touch on the widget does what one on the element does, so that the step can be recorded by name.
fn stands_for(widget: &Widget, element: &Node) -> bool {
    let is_itself = widget.node.is_some() && widget.node == element.key;
    let is_its_label = widget.labels.iter().any(|label| *label == element.text || *label == element.description);
    !matches!(widget.locator.role, Role::List | Role::Slider) && (is_itself || is_its_label)
}

fn toward_edge(from: Point, direction: Direction, display: Rect) -> Point {
    let (near, far) = (display.at_tenths(1, 1), display.at_tenths(9, 9));
    match direction {
        Direction::Up => Point { y: near.y, ..from },
        Direction::Down => Point { y: far.y, ..from },
        Direction::Left => Point { x: near.x, ..from },
        Direction::Right => Point { x: far.x, ..from },
    }
}

/// It has come to within a fifth of the screen of the middle, or past it.
fn is_near_center(bounds: Rect, finger: Direction, display: Rect) -> bool {
    let (middle, near, far) = (bounds.at_tenths(5, 5), display.at_tenths(3, 3), display.at_tenths(7, 7));
    match finger {
        Direction::Up => middle.y < far.y,
        Direction::Down => middle.y > near.y,
        Direction::Left => middle.x < far.x,
        Direction::Right => middle.x > near.x,
    }
}
