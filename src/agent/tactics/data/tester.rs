//! Adds, edits, deletes and searches for the entries of one form. Each operation returns the steps that it took.

use std::collections::BTreeSet;

use super::Form;
use super::controls::{self, Row, asks_for, buttons, shows};
use crate::action::{Action, Expectation, Key, ScriptStep};
use crate::agent::acting::Agent;
use crate::agent::environment::Stop;
use crate::agent::fields;
use crate::agent::rules::is_empty;
use crate::screen::{Ability, Direction, Locator, Role, Screen, Widget};
use crate::text::without_digits;
use crate::vocabulary::Concept;

pub type Steps = Vec<Action>;

/// Titles, in words that no app shows by itself.
pub const FIRST: &str = "Damson";
pub const SECOND: &str = "Loquat";
pub const THIRD: &str = "Medlar";
pub const FOURTH: &str = "Quince";
const TITLES: [&str; 4] = [FIRST, SECOND, THIRD, FOURTH];
/// What the entry of each title gets for a description.
const DETAILS: [&str; 4] = ["Sorrel", "Chervil", "Lovage", "Borage"];
/// Longer than an offer to undo, which may hold a deletion back.
const SETTLING_MILLIS: u64 = 12_000;
const LAUNCH_WAITS_MILLIS: [u64; 2] = [2000, 5000];
const MAX_BACK_PRESSES: usize = 3;
/// From the list, as through a menu.
const MAX_STEPS_TO_FORM: usize = 2;
const MAX_SCROLLS: usize = 3;
/// From a row to its editor or its deletion.
const MAX_TOUCHES: usize = 4;
const MAX_SCREENS_FOR_MODEL: usize = 6;
const REASON: &str = "It tests what the app keeps.";

/// How to get from an entry's row to what can be done with the entry.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Button,
    Menu,
    Touch,
    LongTouch,
    Swipe(Direction),
}

pub struct Tester<'a, 'b> {
    pub agent: &'a mut Agent<'b>,
    pub form: &'a mut Form,
    /// How many of the task's steps came before the launch that it began with.
    start: usize,
    /// From that launch to the list.
    pub lead_in: Steps,
    /// From the list to the form. It is empty if the list has the form's fields.
    opening: Steps,
    /// The last control on the way to the form.
    opener: Option<Locator>,
    title_field: Locator,
    pub details_field: Option<Locator>,
    /// The screen that showed the first entry.
    pub list: Screen,
    /// Whether the list shows a title as a text of its own.
    shows_bare_titles: bool,
    pub last_save: Save,
}

#[derive(Clone, Default)]
pub struct Save {
    /// None if the form was saved with Enter or Back.
    pub button: Option<Widget>,
    /// The button closed or emptied the form, with no Back.
    pub was_accepted: bool,
    pub toasts: Vec<String>,
}

/// Ends a test that this app does not lend itself to.
pub fn give_up<T>(why: &str) -> Result<T, Stop> {
    tracing::debug!(why, "a test of data was given up");
    Err(Stop::Refused)
}

impl<'a, 'b> Tester<'a, 'b> {
    /// With the form on the screen. It adds the first entry, which shows where the list is, and returns its steps too.
    pub fn start(agent: &'a mut Agent<'b>, form: &'a mut Form, start: usize) -> Result<(Self, Steps), Stop> {
        let list = agent.screen().clone();
        let Some(title) = controls::title_field(&list) else { return Err(Stop::Missed) };
        let title_field = title.locator.clone();
        let details_field = controls::details_field(&list, title).map(|field| field.locator.clone());
        let mut tester = Self {
            lead_in: agent.tally.steps[start..].to_vec(),
            opener: agent.tally.steps[start..].iter().rev().find_map(Action::target).map(|(target, _)| target.clone()),
            agent,
            form,
            start,
            opening: Vec::new(),
            title_field,
            details_field,
            list,
            shows_bare_titles: false,
            last_save: Save::default(),
        };
        tester.type_entry(FIRST)?;
        tester.save(FIRST, true)?;
        let (kept, opening) = tester.find_list()?;
        let added = tester.steps_since(kept);
        tester.lead_in.truncate(kept);
        tester.opening = opening;
        tester.list = tester.screen().clone();
        tester.shows_bare_titles = Expectation::named(FIRST).holds_on(&tester.list);
        Ok((tester, added))
    }

    pub fn screen(&self) -> &Screen {
        self.agent.screen()
    }

    /// How many steps have been taken since the first launch.
    pub fn mark(&self) -> usize {
        self.agent.tally.steps.len() - self.start
    }

    pub fn steps_since(&self, mark: usize) -> Steps {
        self.agent.tally.steps[self.start + mark..].to_vec()
    }

    pub fn steps_before(&self, mark: usize) -> Steps {
        self.agent.tally.steps[self.start..][..mark].to_vec()
    }

    /// Tells this form from the activity's others, on any build.
    pub fn form_name(&self) -> String {
        format!("{} {}", self.title_field.resource_id, self.title_field.stable_name())
    }

    /// Whether the form's own words say that it makes something which people keep, such as a task or a note.
    pub fn makes_records(&self) -> bool {
        let button = self.last_save.button.as_ref().map(|button| &button.locator);
        let mut controls = self.opener.iter().chain([&self.title_field]).chain(button);
        controls.any(|it| Concept::Record.is_in(&it.name) || Concept::Record.is_in(&it.resource_id))
    }

    pub fn shows(&self, text: &str) -> bool {
        shows(self.screen(), text)
    }

    pub fn row(&self, title: &str) -> Option<Row<'_>> {
        Row::of(self.screen(), title, &TITLES)
    }

    pub fn count(&self, text: &str) -> usize {
        matching(text).count_on(self.screen())
    }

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

    pub fn settle(&mut self) -> Result<(), Stop> {
        self.take(Action::Wait { millis: SETTLING_MILLIS })
    }

    pub fn expect(&self, text: &str) -> Action {
        Action::Expect { that: Box::new(self.expectation(text)) }
    }

    pub fn expect_not(&self, text: &str) -> Action {
        Action::ExpectNot { that: Box::new(self.expectation(text)) }
    }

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

    /// None if the entry has no editor that can be found.
    pub fn open_editor(&mut self, title: &str) -> Result<Option<Steps>, Stop> {
        for way in self.form.ways_to_edit.clone() {
            let (mark, list) = (self.mark(), self.screen().clone());
            let Some(first) = self.first_step(way, title, Concept::Edit) else { continue };
            self.take(first)?;
            for _ in 0..MAX_TOUCHES {
                if controls::field_holding(self.screen(), title).is_some() {
                    self.form.ways_to_edit = vec![way];
                    return Ok(Some(self.steps_since(mark)));
                }
                let Some((_, next)) = self.new_button(&list, title, &[Concept::Edit, Concept::More]) else { break };
                self.take(next)?;
            }
            self.form.ways_to_edit.retain(|other| *other != way);
            self.return_to_entry(title, way, &list)?;
        }
        self.form.ways_to_edit.clear();
        Ok(None)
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

    /// None if the entry has no control for that, and no swipe takes it off the list.
    pub fn delete(&mut self, title: &str) -> Result<Option<Steps>, Stop> {
        for way in self.form.ways_to_delete.clone() {
            let (mark, list) = (self.mark(), self.screen().clone());
            let Some(first) = self.first_step(way, title, Concept::Delete) else { continue };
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
                let confirmation = controls::confirming_button(self.screen(), Concept::Delete);
                if let Some(confirmation) = confirmation.filter(|_| !self.is_at_list()).map(touch) {
                    self.take(confirmation)?;
                }
                self.return_to_list()?;
                self.settle()?;
                // A swipe may only have turned the page.
                let is_left = |other: &&str| *other == title || self.shows(other) == shows(&list, other);
                let has_gone = self.count(title) < matching(title).count_on(&list) && TITLES.iter().all(is_left);
                if has_gone || !matches!(way, Way::Swipe(_)) {
                    self.form.ways_to_delete = vec![way];
                    return Ok(Some(self.steps_since(mark)));
                }
            }
            self.form.ways_to_delete.retain(|other| *other != way);
            self.return_to_entry(title, way, &list)?;
        }
        self.form.ways_to_delete.clear();
        Ok(None)
    }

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

    pub fn shows_only(&self, title: &str) -> bool {
        TITLES.iter().all(|other| self.shows(other) == (*other == title))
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

    pub fn take(&mut self, action: Action) -> Result<(), Stop> {
        let was_done = self.agent.try_step(action, REASON)?;
        let (screen, seen) = (self.agent.screen(), &mut self.form.screens);
        if (1..MAX_SCREENS_FOR_MODEL).contains(&seen.len()) && seen.iter().all(|earlier| earlier.id != screen.id) {
            seen.push(screen.clone());
        }
        if was_done && !self.agent.tally.has_left_app { Ok(()) } else { give_up("a step was refused or left the app") }
    }

    /// Takes a step of an earlier screen.
    pub fn play(&mut self, step: Action) -> Result<(), Stop> {
        self.on_screen(&step).map_or_else(|| give_up("a control has gone"), |step| self.take(step))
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
    /// lead-in come before it.
    fn find_list(&mut self) -> Result<(usize, Steps), Stop> {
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
                _ if !self.shows(FIRST) => {}
                Some(field) if is_empty(field) || is_in_row => return Ok((length, Vec::new())),
                Some(_) => {}
                // The entry's own page may have a button like the list's.
                None if screen.activity != self.form.opener_activity => {}
                None => {
                    let is_here = |&&index: &&usize| {
                        let step = &self.lead_in[index];
                        (step.target().is_some() || *step == Action::Key(Key::Menu))
                            && self.opening_step(step).is_some()
                    };
                    if let Some(&index) = openers.iter().find(is_here) {
                        return Ok((index, self.lead_in[index..].to_vec()));
                    }
                    // The button of an empty list has gone.
                    if let Some((&index, button)) = openers.first().zip(create_button(screen)) {
                        return Ok((index, vec![button]));
                    }
                }
            }
        }
        give_up("no list showed the entry")
    }

    fn opening_here(&self) -> Option<Steps> {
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

    fn type_entry(&mut self, title: &str) -> Result<(), Stop> {
        self.type_into(self.title_field.clone(), title)?;
        self.details_field.clone().map_or(Ok(()), |field| self.type_into(field, details_of(title)))
    }

    fn save(&mut self, title: &str, fills_other_fields: bool) -> Result<(), Stop> {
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
    fn type_into(&mut self, target: Locator, text: &str) -> Result<(), Stop> {
        self.play(Action::SetText { target, text: text.to_owned() })?;
        controls::field_holding(self.screen(), text).map_or_else(|| give_up("a field changed the text"), |_| Ok(()))
    }

    /// If the app then asks whether to save, it is told to.
    fn go_back(&mut self) -> Result<(), Stop> {
        let had_overlay = self.screen().overlay.is_some();
        self.take(Action::Key(Key::Back))?;
        let asks = !had_overlay && self.screen().overlay.is_some();
        let save = buttons(self.screen()).find(|button| asks && button.asks_for(Concept::Store)).map(touch);
        save.map_or(Ok(()), |save| self.take(save))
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

    fn scroll(&self, direction: Direction) -> Option<Action> {
        let lists = self
            .screen()
            .widgets
            .iter()
            .filter(|list| list.locator.role == Role::List && list.scrolls.contains(&direction));
        lists
            .max_by_key(|list| list.bounds.area())
            .map(|list| Action::Scroll { target: list.locator.clone(), direction })
    }

    fn on_screen(&self, step: &Action) -> Option<Action> {
        ScriptStep::from(step.clone()).on(self.screen())
    }

    fn target_of(&self, step: &Action) -> Option<&Widget> {
        self.screen().locate(self.on_screen(step)?.target()?.0)
    }

    fn expectation(&self, text: &str) -> Expectation {
        if self.shows_bare_titles { Expectation::named(text) } else { matching(text) }
    }
}

pub fn details_of(title: &str) -> &'static str {
    DETAILS[TITLES.iter().position(|known| title.starts_with(known)).unwrap_or_default()]
}

pub fn expect_part(text: &str) -> Action {
    Action::Expect { that: Box::new(matching(text)) }
}

pub fn expect_count(text: &str, count: usize) -> Action {
    Action::Expect { that: Box::new(Expectation { count: Some(count), ..matching(text) }) }
}

/// That a field holds this.
pub fn expect_value(text: &str) -> Action {
    Action::Expect { that: Box::new(Expectation { value: Some(text.to_owned()), ..Expectation::default() }) }
}

/// Any text that has this in it, in any case.
fn matching(text: &str) -> Expectation {
    Expectation { matches: Some(format!("(?i){}", regex::escape(text))), ..Expectation::default() }
}

fn create_button(screen: &Screen) -> Option<Action> {
    buttons(screen).rfind(|button| asks_for(button, Concept::Create)).map(touch)
}

fn touch(widget: &Widget) -> Action {
    Action::Touch { target: widget.locator.clone() }
}
