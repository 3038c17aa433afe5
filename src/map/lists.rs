//! How far each list has been scrolled.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Control, Kind, Place};
use crate::action::Action;

/// Scrolls in one list with no new screen found from it, after which it counts as endless.
const SCROLL_CAP: u32 = 12;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct ListState {
    /// Pages from the top.
    pub position: u32,
    pub bottom_reached: bool,
    /// The last scroll moved it, so another may show more.
    pub still_moving: bool,
    fruitless_scrolls: u32,
}

/// Lists are known by activity and name, so one keeps its state while scrolling changes the screen.
#[derive(Default)]
pub struct Lists {
    pub(super) states: BTreeMap<u64, ListState>,
}

impl ListState {
    pub fn is_capped(&self) -> bool {
        self.fruitless_scrolls >= SCROLL_CAP
    }
}

impl fmt::Display for ListState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            0 => f.write_str("at the top")?,
            pages => write!(f, "{pages} pages from the top")?,
        }
        f.write_str(match (self.bottom_reached, self.is_capped()) {
            (true, _) => ", fully seen",
            (false, true) => ", endless: scroll no further",
            (false, false) => ", bottom not reached",
        })
    }
}

impl Lists {
    pub fn state(&self, scroll: &Control) -> ListState {
        self.states.get(&scroll.list).copied().unwrap_or_default()
    }

    pub fn record(&mut self, before: &Place, action: &Action, after: &Place, found_screen: bool) {
        let Some((control, Kind::Scroll(direction))) =
            before.control_for(action).map(|control| (control, control.kind))
        else {
            for control in before.controls.iter().filter(|_| found_screen) {
                self.states.entry(control.list).and_modify(|list| list.fruitless_scrolls = 0);
            }
            return;
        };
        let moved = !before.screen.content().eq(after.screen.content());
        let goes_on = moved && after.controls.iter().any(|next| next.list == control.list && next.kind == control.kind);
        let list = self.states.entry(control.list).or_default();
        list.still_moving = goes_on && direction.is_forward();
        list.fruitless_scrolls += 1;
        if direction.is_forward() {
            list.position += u32::from(moved);
            list.bottom_reached |= !goes_on;
        } else {
            list.position = if goes_on { list.position.saturating_sub(1) } else { 0 };
        }
    }
}
