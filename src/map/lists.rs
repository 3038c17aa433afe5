//! How far each list has been scrolled.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::controls::{Control, ControlKind};
use super::place::Place;
use crate::action::Action;
use crate::screen::Direction;

/// Scrolls in one list with no new screen found from it, after which it counts as endless.
const SCROLL_CAP: u32 = 12;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct ListState {
    /// Pages from the top.
    pub position: u32,
    pub bottom_reached: bool,
    /// The last scroll moved it, so another may show more.
    pub still_moving: bool,
    scrolls_since_new_screen: u32,
}

/// Lists are known by activity and name, so one keeps its state while scrolling changes the screen.
#[derive(Default)]
pub struct Lists {
    states: BTreeMap<u64, ListState>,
}

impl ListState {
    pub fn is_capped(&self) -> bool {
        self.scrolls_since_new_screen >= SCROLL_CAP
    }
}

impl Lists {
    pub fn state(&self, scroll: &Control) -> ListState {
        self.states.get(&scroll.list).copied().unwrap_or_default()
    }

    pub fn set(&mut self, id: u64, state: ListState) {
        self.states.insert(id, state);
    }

    /// Updates the lists of the screen that was acted on. Returns those whose state changed.
    pub fn record(
        &mut self,
        before: &Place,
        action: &Action,
        after: &Place,
        found_screen: bool,
    ) -> Vec<(u64, ListState)> {
        let old_states: BTreeMap<_, _> =
            before.controls.iter().map(|control| (control.list, self.states.get(&control.list).copied())).collect();
        if let Some(control) = before.control_for(action)
            && let ControlKind::Scroll(direction) = control.kind
        {
            self.record_scroll(control, direction, before, after);
        } else if found_screen {
            for control in &before.controls {
                self.states.entry(control.list).and_modify(|list| list.scrolls_since_new_screen = 0);
            }
        }
        let if_changed = |(id, old_state)| {
            let state = *self.states.get(&id)?;
            (Some(state) != old_state).then_some((id, state))
        };
        old_states.into_iter().filter_map(if_changed).collect()
    }

    fn record_scroll(&mut self, control: &Control, direction: Direction, before: &Place, after: &Place) {
        let moved = !before.screen.content().eq(after.screen.content());
        let can_continue =
            moved && after.controls.iter().any(|next| next.list == control.list && next.kind == control.kind);
        let list = self.states.entry(control.list).or_default();
        list.still_moving = can_continue && direction.is_forward();
        list.scrolls_since_new_screen += 1;
        if direction.is_forward() {
            list.position += u32::from(moved);
            list.bottom_reached |= !can_continue;
        } else {
            list.position = if can_continue { list.position.saturating_sub(1) } else { 0 };
        }
    }
}
