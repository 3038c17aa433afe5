//! Adds, edits, deletes and searches for the entries of one form. Each operation returns the steps that it took.

mod form;
mod list;
mod rows;
mod search;

use std::collections::BTreeMap;

use super::Form;
use super::controls::{self, Row, shows};
use crate::action::{Action, Expectation, ScriptStep};
use crate::agent::acting::Agent;
use crate::agent::environment::Stop;
use crate::screen::{Direction, Locator, Role, Screen, Widget};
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
const MAX_SCROLLS: usize = 3;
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
    /// The entries that the screen showed at each mark.
    entries_shown: BTreeMap<usize, Vec<&'static str>>,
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
            entries_shown: BTreeMap::new(),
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

    /// As the list has them.
    pub fn in_order<const N: usize>(&self, mut titles: [&'static str; N]) -> Result<[&'static str; N], Stop> {
        if titles.iter().any(|title| self.row(title).is_none()) {
            return give_up("the list does not show every entry");
        }
        titles.sort_by_key(|title| self.row(title).map(|row| row.place()));
        Ok(titles)
    }

    pub fn count(&self, text: &str) -> usize {
        matching(text).count_on(self.screen())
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

    /// That the screen shows the entries which it showed at this mark.
    pub fn expect_entries_of(&self, mark: usize) -> Steps {
        self.entries_shown.get(&mark).into_iter().flatten().map(|title| self.expect(title)).collect()
    }

    pub fn take(&mut self, action: Action) -> Result<(), Stop> {
        let was_done = self.agent.try_step(action, REASON)?;
        let entries = [FIRST, SECOND, THIRD].into_iter().filter(|title| self.shows(title)).collect();
        self.entries_shown.insert(self.mark(), entries);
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

    fn on_screen(&self, step: &Action) -> Option<Action> {
        ScriptStep::from(step.clone()).on(self.screen())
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

/// Of the checkbox in the row that has this text.
pub fn expect_checked(text: &str, is_checked: bool) -> Action {
    let checkbox = Expectation { role: Some(Role::Checkbox), checked: Some(is_checked), ..Expectation::default() };
    Action::Expect { that: Box::new(Expectation { within: Some(Box::new(matching(text))), ..checkbox }) }
}

/// That a field holds this.
pub fn expect_value(text: &str) -> Action {
    Action::Expect { that: Box::new(Expectation { value: Some(text.to_owned()), ..Expectation::default() }) }
}

/// Any text that has this in it, in any case.
fn matching(text: &str) -> Expectation {
    Expectation { matches: Some(format!("(?i){}", regex::escape(text))), ..Expectation::default() }
}

fn touch(widget: &Widget) -> Action {
    Action::Touch { target: widget.locator.clone() }
}
