//! Fills in, saves and cancels the form.

use super::{MAX_SCROLLS, REASON, Save, Steps, Tester, details_of, give_up, touch};
use crate::action::{Action, Key};
use crate::agent::environment::Stop;
use crate::agent::fields;
use crate::agent::rules::is_empty;
use crate::agent::tactics::data::controls;
use crate::screen::{Direction, Locator, Widget};

impl Tester<'_, '_> {
    pub fn add(&mut self, title: &str) -> Result<Steps, Stop> {
        Ok([self.open_and_type(title)?, self.save_new(title)?].concat())
    }

    pub fn open_and_type(&mut self, title: &str) -> Result<Steps, Stop> {
        let mark = self.mark();
        let Some(opening) = self.opening_here() else { return give_up("the form cannot be opened again") };
        for step in opening {
            self.play(step)?;
        }
        self.type_entry(title)?;
        Ok(self.steps_since(mark))
    }

    /// Fills in the rest of the form, in which this title has been typed, and saves it.
    pub fn save_new(&mut self, title: &str) -> Result<Steps, Stop> {
        let mark = self.mark();
        self.save(title, true)?;
        self.return_to_list()?;
        Ok(self.steps_since(mark))
    }

    /// From the list and back to it. None if the entry has no editor.
    pub fn edit(&mut self, old: &str, new: &str) -> Result<Option<Steps>, Stop> {
        let Some(opened) = self.open_editor(old)? else { return Ok(None) };
        Ok(Some([opened, self.retitle(old, new)?, self.save_edit(new)?].concat()))
    }

    /// In the editor, puts a new title in the place of the old one.
    pub fn retitle(&mut self, old: &str, new: &str) -> Result<Steps, Stop> {
        let mark = self.mark();
        let Some(field) = controls::field_holding(self.screen(), old) else { return give_up("the editor has gone") };
        self.type_into(field.locator.clone(), new)?;
        Ok(self.steps_since(mark))
    }

    /// Saves the editor, in which this title has been typed.
    pub fn save_edit(&mut self, title: &str) -> Result<Steps, Stop> {
        let mark = self.mark();
        self.save(title, false)?;
        self.return_to_list()?;
        Ok(self.steps_since(mark))
    }

    /// None unless the editor has a button that saves and one that cancels.
    pub fn cancel_edit(&mut self, old: &str, new: &str) -> Result<Option<(Steps, Steps)>, Stop> {
        if controls::cancel_button(self.screen()).and(self.save_button()).is_none() {
            return Ok(None);
        }
        let typed = self.retitle(old, new)?;
        let mark = self.mark();
        let Some(cancel) = controls::cancel_button(self.screen()).map(touch) else { return give_up("Cancel has gone") };
        self.take(cancel)?;
        self.return_to_list()?;
        // A dialog that asks what to do with the changes may have been told to save them.
        Ok(Some((typed, self.steps_since(mark))).filter(|(_, cancelled)| cancelled.len() == 1))
    }

    pub(super) fn type_entry(&mut self, title: &str) -> Result<(), Stop> {
        self.type_into(self.title_field.clone(), title)?;
        self.details_field.clone().map_or(Ok(()), |field| self.type_into(field, details_of(title)))
    }

    pub(super) fn save(&mut self, title: &str, fills_other_fields: bool) -> Result<(), Stop> {
        for scrolls in 0..=MAX_SCROLLS {
            let is_due = |field: &&Widget| fills_other_fields && is_empty(field) && !fields::is_search(field);
            for field in Vec::from_iter(self.screen().widgets.iter().filter(is_due).cloned()) {
                let text = fields::text_for(&field, &self.agent.config.persona);
                if let Some(step) = self.on_screen(&Action::SetText { target: field.locator, text }) {
                    self.agent.try_step(step, REASON)?;
                }
            }
            let has_button = self.save_button().is_some_and(|button| Some(&button.locator) != self.opener.as_ref());
            let Some(scroll) = self.scroll(Direction::Down).filter(|_| !has_button && scrolls < MAX_SCROLLS) else {
                break;
            };
            self.take(scroll)?;
        }
        let form = self.screen().clone();
        let button = self.save_button().cloned();
        let has_one_field = form.widgets.iter().filter(|widget| widget.field.is_some()).count() == 1;
        match &button {
            Some(button) => self.take(touch(button))?,
            None if has_one_field && !form.is_enter_denied => self.take(Action::Key(Key::Enter))?,
            None => {}
        }
        let screen = self.screen();
        let has_closed = screen.id != form.id && screen.overlay.is_none();
        let is_emptied = screen.locate(&self.title_field).is_some_and(is_empty);
        self.last_save = Save {
            was_accepted: button.is_some()
                && controls::field_holding(screen, title).is_none()
                && (has_closed || is_emptied),
            toasts: screen.toasts.clone(),
            button,
        };
        Ok(())
    }

    fn save_button(&self) -> Option<&Widget> {
        controls::save_button(self.screen(), self.form.button.as_ref(), self.opener.as_ref())
    }

    /// The field must take the text as it is.
    pub(super) fn type_into(&mut self, target: Locator, text: &str) -> Result<(), Stop> {
        self.play(Action::SetText { target, text: text.to_owned() })?;
        controls::field_holding(self.screen(), text).map_or_else(|| give_up("a field changed the text"), |_| Ok(()))
    }
}
