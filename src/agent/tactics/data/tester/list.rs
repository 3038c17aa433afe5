//! Finds the list, returns to it, and looks through it.

use std::collections::BTreeSet;

use super::{DETAILS, FIRST, MAX_SCROLLS, SECOND, Steps, TITLES, Tester, give_up, touch};
use crate::action::{Action, Key};
use crate::agent::environment::Stop;
use crate::agent::rules::is_empty;
use crate::agent::tactics::data::controls::{self, asks_for, buttons};
use crate::screen::{Direction, Role, Screen, Widget};
use crate::text::without_digits;
use crate::vocabulary::Concept;

const LAUNCH_WAITS_MILLIS: [u64; 2] = [2000, 5000];
const MAX_BACK_PRESSES: usize = 3;
/// From the list, as through a menu.
const MAX_STEPS_TO_FORM: usize = 2;

impl Tester<'_, '_> {
    /// With one entry. A row on the way to the list may lead to another folder once the rows have changed places.
    pub fn is_on_same_list(&self) -> bool {
        let surroundings = |screen: &Screen| {
            let is_of_entry = |line: &String| TITLES.iter().chain(&DETAILS).any(|word| line.contains(word));
            let lines = screen.content().filter(|line| !is_of_entry(line));
            BTreeSet::from_iter(lines.map(|line| without_digits(line.trim_end_matches(" focused"))))
        };
        let has_row = self.lead_in.iter().filter_map(Action::target).any(|(target, _)| target.role == Role::Row);
        !has_row || self.shows(SECOND) || surroundings(self.screen()) == surroundings(&self.list)
    }

    /// Whether the screen lacks this, even after a wait. If it has only scrolled out of sight, the test ends.
    pub fn lacks(&mut self, text: &str) -> Result<bool, Stop> {
        if !self.shows(text) {
            self.settle()?;
        }
        for direction in [Direction::Down, Direction::Up].into_iter().filter(|_| !self.shows(text)).collect::<Vec<_>>()
        {
            if self.scroll(direction).is_some() {
                self.look_by_scrolling(text, direction)?;
            }
        }
        Ok(!self.shows(text))
    }

    /// Whether the screen shows this, even after a wait.
    pub fn keeps_showing(&mut self, text: &str) -> Result<bool, Stop> {
        if self.shows(text) {
            self.settle()?;
        }
        Ok(self.shows(text))
    }

    /// Goes to the home screen first, since an app may save only as it is left.
    pub fn restart(&mut self) -> Result<Steps, Stop> {
        self.relaunch_with(Action::Restart)
    }

    /// Leaves the app, launches it with this action, and goes to the list.
    pub fn relaunch_with(&mut self, launch: Action) -> Result<Steps, Stop> {
        let mark = self.mark();
        let has_met_gap = self.agent.tally.has_met_gap;
        self.take(Action::Background)?;
        self.take(launch)?;
        // Advertising and analytics meet gaps at every launch.
        self.agent.tally.has_met_gap = has_met_gap;
        let mut route = self.lead_in.clone();
        route.retain(Action::uses_a_control);
        let mut waits = LAUNCH_WAITS_MILLIS.into_iter();
        while !(self.is_at_list() && TITLES.iter().any(|title| self.shows(title))) {
            // Something that is made again is not the same thing.
            let makes_something = |step: &Action| self.target_of(step).is_some_and(|it| it.mentions(Concept::Create));
            let may_type = self.screen().has_password();
            let steps = route.iter().enumerate().filter(|(_, step)| may_type || step.typing().is_none());
            let next = steps.filter_map(|(index, step)| Some((index, self.on_screen(step)?))).next();
            match next.filter(|(_, step)| !makes_something(step)) {
                Some((index, step)) => {
                    route.drain(..=index);
                    self.take(step)?;
                }
                None if self.is_at_list() => break,
                None => match waits.next() {
                    Some(millis) => self.take(Action::Wait { millis })?,
                    None => return give_up("the list was not reached after a launch"),
                },
            }
        }
        Ok(self.steps_since(mark))
    }

    pub fn return_to_list(&mut self) -> Result<(), Stop> {
        for _ in 0..MAX_BACK_PRESSES {
            if self.is_at_list() {
                break;
            }
            self.go_back()?;
        }
        if self.is_at_list() { Ok(()) } else { give_up("Back did not lead to the list") }
    }

    pub fn is_at_list(&self) -> bool {
        let screen = self.screen();
        let has_form = screen.locate(&self.title_field).is_some();
        let has_editor = TITLES.iter().any(|title| controls::field_holding(screen, title).is_some());
        screen.activity == self.list.activity
            && screen.overlay == self.list.overlay
            && self.opening_here().is_some()
            && (self.opening.is_empty() || (!has_form && !has_editor))
    }

    /// Goes back until the first entry shows beside a way to the form. Returns that way, after how many steps of the
    /// lead-in come before it. The app's first screen is taken for the list even if it lacks the entry.
    pub(super) fn find_list(&mut self) -> Result<(usize, Steps), Stop> {
        let length = self.lead_in.len();
        let touches = (0..length).rev().filter(|&index| !matches!(self.lead_in[index], Action::Wait { .. }));
        let openers = Vec::from_iter(touches.take(MAX_STEPS_TO_FORM));
        for presses in 0..=MAX_BACK_PRESSES {
            if presses > 0 {
                self.go_back()?;
            }
            if !self.shows(FIRST) && self.screen().shows_progress {
                self.settle()?;
            }
            let screen = self.screen();
            let is_in_row = screen.widgets.iter().any(|row| row.in_list && row.locator.name.contains(FIRST));
            match screen.locate(&self.title_field) {
                Some(field) if self.shows(FIRST) && (is_empty(field) || is_in_row) => return Ok((length, Vec::new())),
                Some(_) => {}
                None => {
                    let is_here = |&&index: &&usize| {
                        let step = &self.lead_in[index];
                        let may_open = matches!(step, Action::Key(Key::Menu) | Action::SwipeScreen { .. });
                        // The entry's own page may have a button like the list's.
                        (step.target().is_some() || may_open)
                            && self.activity_before(index) == screen.activity
                            && self.opening_step(step).is_some()
                    };
                    let index = openers.iter().find(is_here);
                    if let Some(&index) = index.filter(|&&index| self.shows(FIRST) || self.is_first_control(index)) {
                        return Ok((index, self.lead_in[index..].to_vec()));
                    }
                    // The button of an empty list has gone.
                    if let Some((&index, button)) = openers.first().zip(create_button(screen))
                        && self.shows(FIRST)
                        && self.activity_before(index) == screen.activity
                    {
                        return Ok((index, vec![button]));
                    }
                }
            }
        }
        give_up("no list showed the entry")
    }

    fn activity_before(&self, step: usize) -> Option<String> {
        self.agent.tally.activities[self.start + step].clone()
    }

    /// So the screen that has it is the app's first, where no filter can have been chosen.
    fn is_first_control(&self, step: usize) -> bool {
        !self.lead_in[..step].iter().any(Action::uses_a_control)
    }

    pub(super) fn opening_here(&self) -> Option<Steps> {
        match self.opening.first() {
            None => self.screen().locate(&self.title_field).map(|_| Vec::new()),
            Some(first) => Some([&[self.opening_step(first)?], &self.opening[1..]].concat()),
        }
    }

    /// An opener with no name is known by where it is, since each entry may bring more such controls.
    fn opening_step(&self, step: &Action) -> Option<Action> {
        match step.target().filter(|(target, _)| target.name.is_empty() && Some(*target) == self.opener.as_ref()) {
            Some((target, _)) => {
                let mut alike = self.screen().widgets_like(target);
                alike.find(|widget| Some(widget.bounds) == self.form.opener_bounds).map(touch)
            }
            None => self.on_screen(step),
        }
    }

    /// If the app then asks whether to save, it is told to.
    pub(super) fn go_back(&mut self) -> Result<(), Stop> {
        let before = self.screen().clone();
        self.take(Action::Key(Key::Back))?;
        let is_ignored = self.screen().id == before.id && self.screen().content().eq(before.content());
        if let Some(back) = controls::back_button(self.screen()).filter(|_| is_ignored).map(touch) {
            self.take(back)?;
        }
        let asks = before.overlay.is_none() && self.screen().overlay.is_some();
        let save = buttons(self.screen()).find(|button| asks && button.asks_for(Concept::Store)).map(touch);
        save.map_or(Ok(()), |save| self.take(save))
    }

    fn look_by_scrolling(&mut self, text: &str, direction: Direction) -> Result<(), Stop> {
        for _ in 0..MAX_SCROLLS {
            let Some(scroll) = self.scroll(direction) else { return Ok(()) };
            let before = Vec::from_iter(self.screen().content());
            self.take(scroll)?;
            if self.shows(text) {
                break;
            }
            if self.screen().content().eq(before) {
                return Ok(());
            }
        }
        give_up("the list is too long to see whole")
    }

    pub(super) fn scroll(&self, direction: Direction) -> Option<Action> {
        let lists = self
            .screen()
            .widgets
            .iter()
            .filter(|list| list.locator.role == Role::List && list.scrolls.contains(&direction));
        lists
            .max_by_key(|list| list.bounds.area())
            .map(|list| Action::Scroll { target: list.locator.clone(), direction })
    }

    fn target_of(&self, step: &Action) -> Option<&Widget> {
        self.screen().locate(self.on_screen(step)?.target()?.0)
    }
}

fn create_button(screen: &Screen) -> Option<Action> {
    buttons(screen).rfind(|button| asks_for(button, Concept::Create)).map(touch)
}
