//! Finds the way from an entry's row to its editor and its deletion.

use super::{Steps, TITLES, Tester, Way, give_up, matching, touch};
use crate::action::Action;
use crate::agent::environment::Stop;
use crate::agent::tactics::data::controls::{self, asks_for, buttons, shows};
use crate::screen::{Ability, Screen, Widget};
use crate::vocabulary::Concept;

/// From a row to its editor or its deletion.
const MAX_TOUCHES: usize = 4;

impl Tester<'_, '_> {
    /// None if the entry has no editor that can be found. Once the way there is known, the editor may be another entry's.
    pub fn open_editor(&mut self, title: &str) -> Result<Option<Steps>, Stop> {
        let start = self.mark();
        for way in self.form.ways_to_edit.clone() {
            let (mark, list) = (self.mark(), self.screen().clone());
            let Some(first) = self.first_step(way, title, Concept::Edit) else { continue };
            self.take(first)?;
            for _ in 0..MAX_TOUCHES {
                let is_new = |held: &&str| controls::field_holding(&list, held).is_none();
                let holds_other = self.form.known.has_editor && self.edited_title().as_ref().is_some_and(is_new);
                if holds_other || controls::field_holding(self.screen(), title).is_some() {
                    self.form.ways_to_edit = vec![way];
                    self.form.known.has_editor = true;
                    return self.steps_of_way(start, mark);
                }
                let Some((_, next)) = self.new_button(&list, title, &[Concept::Edit, Concept::More]) else { break };
                self.take(next)?;
            }
            if self.form.known.has_editor {
                return give_up("the editor did not open this time");
            }
            self.form.ways_to_edit.retain(|other| *other != way);
            self.return_to_entry(title, way, &list)?;
        }
        if !self.form.known.has_editor {
            self.form.ways_to_edit.clear();
        }
        Ok(None)
    }

    /// The title that a field holds.
    pub fn edited_title(&self) -> Option<&'static str> {
        TITLES.into_iter().find(|title| controls::field_holding(self.screen(), title).is_some())
    }

    /// None if the entry has no control for that, and no swipe takes it off the list.
    pub fn delete(&mut self, title: &str) -> Result<Option<Steps>, Stop> {
        let start = self.mark();
        for way in self.form.ways_to_delete.clone() {
            let (mark, list) = (self.mark(), self.screen().clone());
            let Some(first) = self.first_step(way, title, Concept::Delete) else { continue };
            if self.ask_to_delete(title, way, first)? {
                let undo = controls::undo_button(self.screen());
                self.form.known.offers_undo = undo.is_some_and(|undo| list.locate(&undo.locator).is_none());
                self.settle()?;
                // A swipe may only have turned the page.
                let is_left = |other: &&str| *other == title || self.shows(other) == shows(&list, other);
                let has_gone = self.count(title) < matching(title).count_on(&list) && TITLES.iter().all(is_left);
                if has_gone || self.form.known.keeps_deletions || !matches!(way, Way::Swipe(_)) {
                    self.form.ways_to_delete = vec![way];
                    return self.steps_of_way(start, mark);
                }
            }
            if self.form.known.keeps_deletions {
                return give_up("the deletion was not offered this time");
            }
            self.form.ways_to_delete.retain(|other| *other != way);
            self.return_to_entry(title, way, &list)?;
        }
        if !self.form.known.keeps_deletions {
            self.form.ways_to_delete.clear();
        }
        Ok(None)
    }

    /// By the way that has worked before. Returns the steps of the deletion, and those that undo it.
    pub fn delete_and_undo(&mut self, title: &str) -> Result<(Steps, Steps), Stop> {
        let (mark, way) = (self.mark(), self.form.ways_to_delete[0]);
        let Some(first) = self.first_step(way, title, Concept::Delete) else { return give_up("the row has gone") };
        self.ask_to_delete(title, way, first)?;
        let (deleted, mark) = (self.steps_since(mark), self.mark());
        let Some(undo) = controls::undo_button(self.screen()).map(touch) else { return give_up("Undo has gone") };
        self.take(undo)?;
        self.settle()?;
        Ok((deleted, self.steps_since(mark)))
    }

    /// Returns whether the way led to a deletion. If so, it ends on the list.
    fn ask_to_delete(&mut self, title: &str, way: Way, first: Action) -> Result<bool, Stop> {
        let list = self.screen().clone();
        self.take(first)?;
        let mut is_asked = matches!(way, Way::Button | Way::Swipe(_));
        for _ in 0..MAX_TOUCHES {
            let offers = [Concept::Delete, Concept::More, Concept::Edit];
            let next = self.new_button(&list, title, &offers).filter(|_| !is_asked);
            let Some((concept, next)) = next else { break };
            is_asked = concept == Concept::Delete;
            self.take(next)?;
        }
        if is_asked {
            let screen = self.screen();
            let is_new = |button: &&Widget| screen.overlay != list.overlay || list.locate(&button.locator).is_none();
            let confirmation = controls::confirming_button(screen, Concept::Delete).filter(is_new);
            if let Some(confirmation) = confirmation.filter(|_| !self.is_at_list()).map(touch) {
                self.take(confirmation)?;
            }
            self.return_to_list()?;
        }
        Ok(is_asked)
    }

    /// Those since the mark. Ways that were tried between the start and the mark may have changed the entry, so then the
    /// experiment begins again.
    fn steps_of_way(&self, start: usize, mark: usize) -> Result<Option<Steps>, Stop> {
        if start == mark { Ok(Some(self.steps_since(mark))) } else { give_up("other ways were tried first") }
    }

    /// After a way that led nowhere. A folder that has opened, or a selection, looks much like the list.
    fn return_to_entry(&mut self, title: &str, way: Way, list: &Screen) -> Result<(), Stop> {
        self.return_to_list()?;
        let has_new_button = buttons(self.screen()).any(|it| !it.in_list && list.locate(&it.locator).is_none());
        if (way == Way::Touch && !TITLES.iter().any(|title| self.shows(title)))
            || (way == Way::LongTouch && has_new_button)
        {
            self.go_back()?;
        }
        if self.shows(title) { Ok(()) } else { give_up("the entry went while its controls were sought") }
    }

    fn first_step(&self, way: Way, title: &str, concept: Concept) -> Option<Action> {
        let row = self.row(title)?;
        let target = |ability| row.widget(ability).map(|widget| widget.locator.clone());
        match way {
            Way::Button => row.button(concept).map(touch),
            Way::Menu => row.button(Concept::More).map(touch),
            Way::Touch => target(Ability::Touch).map(|target| Action::Touch { target }),
            Way::LongTouch => target(Ability::LongTouch).map(|target| Action::LongTouch { target }),
            Way::Swipe(direction) => target(Ability::Swipe).map(|target| Action::Swipe { target, direction }),
        }
    }

    /// A button for the first of these concepts that has one. It has come since the list, and so is about the entry.
    fn new_button(&self, list: &Screen, title: &str, concepts: &[Concept]) -> Option<(Concept, Action)> {
        let screen = self.screen();
        let shows_others = TITLES.iter().any(|other| *other != title && shows(screen, other));
        let is_other_page = screen.overlay != list.overlay || (!shows_others && !self.is_at_list());
        let is_new = |button: &Widget| is_other_page || list.locate(&button.locator).is_none();
        concepts.iter().find_map(|&concept| {
            let button = buttons(screen).find(|button| asks_for(button, concept) && is_new(button))?;
            Some((concept, touch(button)))
        })
    }
}
