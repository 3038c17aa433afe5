//! Uses the list's search.

use super::{Steps, TITLES, Tester, give_up, touch};
use crate::action::{Action, Key};
use crate::agent::environment::Stop;
use crate::agent::tactics::data::controls::{self, buttons};
use crate::vocabulary::Concept;

impl Tester<'_, '_> {
    /// None if the list has no search.
    pub fn open_search(&mut self) -> Result<Option<Steps>, Stop> {
        let mark = self.mark();
        if controls::search_field(self.screen()).is_none() {
            let button = buttons(self.screen()).find(|button| button.asks_for(Concept::Search)).map(touch);
            let Some(button) = button else { return Ok(None) };
            self.take(button)?;
        }
        Ok(controls::search_field(self.screen()).map(|_| self.steps_since(mark)))
    }

    /// Presses Enter only if typing alone does not narrow the list to the entry with this title.
    pub fn search(&mut self, last_query: Option<&str>, query: &str, title: &str) -> Result<Steps, Stop> {
        let mark = self.mark();
        let filled = last_query.and_then(|last| controls::field_holding(self.screen(), last));
        let Some(field) = filled.or(controls::search_field(self.screen())) else { return give_up("the search closed") };
        self.type_into(field.locator.clone(), query)?;
        if !self.shows_only(title) {
            self.take(Action::Key(Key::Enter))?;
        }
        if !self.shows_only(title) {
            self.settle()?;
        }
        Ok(self.steps_since(mark))
    }

    /// Types only the start of the title, so that the search's field is never taken for the entry's editor.
    pub fn search_by_start(&mut self, title: &str) -> Result<Steps, Stop> {
        let Some(opened) = self.open_search()? else { return give_up("the list has no search") };
        Ok([opened, self.search(None, &title[..title.len() - 1], title)?].concat())
    }

    pub fn shows_only(&self, title: &str) -> bool {
        TITLES.iter().all(|other| self.shows(other) == (*other == title))
    }
}
