//! Selects the last rows of a list, since deleting those is where indexes go out of bounds.

use crate::action::Action;
use crate::screen::{Ability, Direction, Screen, Widget};

const MAX_SCROLLS: u32 = 20;
/// About a screenful. A few positions often come out of a hash set in order, which hides a fault that more show.
const ROWS: usize = 10;

#[derive(Default)]
pub struct Selection {
    scrolls: u32,
    selected: usize,
}

impl Selection {
    /// None once the rows are selected.
    pub fn next(&mut self, screen: &Screen) -> Option<Action> {
        let list = screen.widgets.iter().rfind(|widget| widget.scrolls.contains(&Direction::Down));
        if let Some(list) = list.filter(|_| self.selected == 0 && self.scrolls < MAX_SCROLLS) {
            self.scrolls += 1;
            return Some(Action::Scroll { target: list.locator.clone(), direction: Direction::Down });
        }
        let is_row =
            |widget: &&Widget| widget.in_list && widget.can(Ability::LongTouch) && widget.touch_point.is_some();
        let row = screen.widgets.iter().filter(is_row).nth_back(self.selected).filter(|_| self.selected < ROWS)?;
        self.selected += 1;
        let target = row.locator.clone();
        Some(if self.selected == 1 { Action::LongTouch { target } } else { Action::Touch { target } })
    }
}
