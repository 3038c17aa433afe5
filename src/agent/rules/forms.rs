//! Fills in a form and submits it with its own button.

use std::collections::{BTreeMap, BTreeSet};

use super::edge_cases::EdgeCase;
use crate::action::{Action, Key};
use crate::agent::fields;
use crate::map::{Control, ControlKind, Map, Place};
use crate::persona::Persona;
use crate::screen::{Direction, Role, Screen, State, Widget};
use crate::text::stable_hash;
use crate::vocabulary::Concept;

/// A button that scores this much is used only on a filled form.
const LIKELY_BUTTON: i32 = 3;
/// One that scores this much is named as a form's button is.
const CERTAIN_BUTTON: i32 = 5;
const MAX_SCROLLS: u32 = 4;
const MAX_BOXES: usize = 8;
/// So that no account is locked.
const MAX_REFUSED_SIGN_INS: u32 = 3;

/// How one filling of a form differs from a valid one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Variation {
    Value(EdgeCase),
    AllEmpty,
    AllChecked,
    KeyByKey,
}

/// What has been learned of the app's forms. Controls are known by their `activity_key`.
#[derive(Default)]
pub struct Forms {
    /// How often each button changed nothing on a valid form.
    misses: BTreeMap<u64, i32>,
    /// The fields that may still hold an edge case.
    varied: BTreeSet<u64>,
    /// Counted only where a server could lock the account.
    refused_sign_ins: u32,
    /// By its button, each form whose text the app has shown afterwards.
    pub entries: BTreeMap<u64, EntryForm>,
    /// For each dialog with one field, a hash of its other texts.
    dialogs: BTreeSet<u64>,
}

pub struct EntryForm {
    /// The control that opened it for its first entry. Later the same form may only edit one.
    pub opener: Option<u64>,
    pub button: Control,
    pub made: u32,
}

/// One filling, from its first field to its button.
pub struct Filling {
    /// The field that it is for, which is typed into whatever it holds.
    field: Option<u64>,
    variation: Option<Variation>,
    button: Button,
    /// Fields and boxes.
    handled: BTreeSet<u64>,
    scrolls: u32,
    handled_at_last_scroll: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Button {
    Likeliest,
    This(u64),
    Enter,
}

pub enum FormStep<'a> {
    Fill(Action),
    /// With the button's control, unless it is Enter.
    Submit(Action, Option<&'a Control>),
}

impl Forms {
    pub fn count_miss(&mut self, button: u64) {
        *self.misses.entry(button).or_default() += 1;
    }

    pub fn count_entry(&mut self, button: &Control, opener: Option<u64>) {
        let form = self.entries.entry(button.activity_key).or_insert_with(|| EntryForm {
            opener,
            button: button.clone(),
            made: 0,
        });
        form.made += u32::from(form.opener == opener);
    }

    /// Whether the screen is a dialog whose title or message no earlier one had.
    pub fn note_dialog(&mut self, place: &Place) -> bool {
        place.screen.overlay.is_some() && self.dialogs.insert(stable_hash(place.screen.plain_texts()))
    }

    pub fn count_refused_sign_in(&mut self) {
        self.refused_sign_ins += 1;
    }

    pub fn is_closed(&self, screen: &Screen) -> bool {
        self.refused_sign_ins >= MAX_REFUSED_SIGN_INS && is_sign_in(screen)
    }

    /// Whether the control may submit a form that has an empty or a varied field.
    pub fn needs_filling(&self, control: &Control, place: &Place, map: &Map) -> bool {
        let is_due =
            |(field, widget): (&Control, &Widget)| !fields::is_search(widget) && self.is_due(field, widget, map);
        fields_of(place).any(is_due) && self.score(control, place).is_some_and(|score| score >= LIKELY_BUTTON)
    }

    /// Whether the field needs a valid value. One that crashes the app as it is typed into is left as it is.
    fn is_due(&self, field: &Control, widget: &Widget, map: &Map) -> bool {
        (is_empty(widget) || self.varied.contains(&field.activity_key)) && !map.stats(field.activity_key).excluded
    }

    /// Each entry gets a title of its own, since many apps refuse a second of one name.
    fn valid_text(&self, field: &Widget, persona: &Persona) -> String {
        let text = fields::text_for(field, persona);
        match self.entries.values().map(|form| form.made).sum::<u32>() {
            made @ 1.. if fields::takes_title(field) && !text.contains("${") => format!("{text} {}", made + 1),
            _ => text,
        }
    }

    fn likeliest_button<'a>(&self, place: &'a Place) -> Option<(i32, &'a Control)> {
        let scored = place.controls.iter().rev().filter_map(|control| Some((self.score(control, place)?, control)));
        scored.filter(|(score, _)| *score > 0).max_by_key(|(score, _)| *score)
    }

    /// How likely the control is to submit the screen's form. None if it cannot.
    fn score(&self, control: &Control, place: &Place) -> Option<i32> {
        let widget = place
            .widget_of(control)
            .filter(|_| control.kind == ControlKind::Touch && !control.is_field && !control.is_destructive)?;
        let is_button = matches!(widget.locator.role, Role::Button | Role::Image | Role::Text | Role::Row);
        if !is_button || widget.mentions(Concept::Cancel) || widget.locator.resource_id == "button2" {
            return None;
        }
        let has_password = fields_of(place).any(|(_, field)| field.is(State::Password));
        let is_named = [Concept::Submit, Concept::SignIn].iter().any(|&concept| widget.mentions(concept));
        let evidence = [
            // A dialog's positive button.
            (widget.locator.resource_id == "button1", 6),
            (is_named, 4),
            (has_password && widget.mentions(Concept::SignIn), 2),
            (has_password && widget.mentions(Concept::BesideSignIn), -3),
            (fields_of(place).all(|(field, _)| field.widget < control.widget), 2),
            (widget.locator.role == Role::Button, 1),
            (widget.locator.role == Role::Row, -2),
        ];
        let score: i32 = evidence.iter().filter(|(holds, _)| *holds).map(|(_, points)| points).sum();
        Some(score - 2 * self.misses.get(&control.activity_key).unwrap_or(&0))
    }
}

impl Filling {
    /// For a field, its Enter key, or a form's button.
    pub fn starting_with(control: &Control, place: &Place, variation: Option<Variation>) -> Self {
        let field = fields_of(place).find(|(field, _)| field.widget == control.widget);
        let button = match field {
            None => Button::This(control.activity_key),
            Some((_, widget)) if control.kind == ControlKind::Submit || fields::is_search(widget) => Button::Enter,
            Some(_) => Button::Likeliest,
        };
        Self {
            field: field.map(|(field, _)| field.activity_key),
            variation,
            button,
            handled: BTreeSet::new(),
            scrolls: 0,
            handled_at_last_scroll: 0,
        }
    }

    pub fn is_valid(&self) -> bool {
        self.variation.is_none()
    }

    /// None if the form has gone, or has no way to be submitted.
    pub fn next<'a>(
        &mut self,
        place: &'a Place,
        map: &Map,
        forms: &mut Forms,
        persona: &Persona,
    ) -> Option<FormStep<'a>> {
        if (self.scrolls == 0 && fields_of(place).next().is_none()) || forms.is_closed(&place.screen) {
            return None;
        }
        if let Some(action) = self.check_next_box(place).or_else(|| self.type_next_field(place, map, forms, persona)) {
            return Some(FormStep::Fill(action));
        }
        let touch =
            |control: &'a Control| FormStep::Submit(control.action(&place.screen, |_| String::new()), Some(control));
        let enter = (!place.screen.is_enter_denied).then_some(FormStep::Submit(Action::Key(Key::Enter), None));
        match self.button {
            Button::Enter => enter,
            Button::This(key) => place.controls.iter().find(|control| control.activity_key == key).map(touch),
            Button::Likeliest => {
                let best = forms.likeliest_button(place);
                let may_have_more = self.handled.len() > self.handled_at_last_scroll
                    || best.is_none_or(|(score, _)| score < CERTAIN_BUTTON);
                if let Some(scroll) = scroll_of_form(place).filter(|_| may_have_more && self.scrolls < MAX_SCROLLS) {
                    self.scrolls += 1;
                    self.handled_at_last_scroll = self.handled.len();
                    return Some(FormStep::Fill(scroll.action(&place.screen, |_| String::new())));
                }
                best.map(|(_, control)| touch(control)).or(enter)
            }
        }
    }

    fn check_next_box(&mut self, place: &Place) -> Option<Action> {
        // A box beside a field often says whether the field counts.
        let own_field =
            fields_of(place).find(|(field, _)| Some(field.activity_key) == self.field).map(|(_, widget)| widget.bounds);
        let is_beside_field = |control: &Control| {
            own_field
                .zip(place.widget_of(control))
                .is_some_and(|(field, widget)| (field.1..field.3).contains(&widget.bounds.at_tenths(5, 5).y))
        };
        let is_due = |control: &&Control| match self.variation {
            Some(Variation::AllChecked) => self.handled.len() < MAX_BOXES,
            Some(Variation::Value(_)) => is_beside_field(control),
            _ => false,
        };
        let unchecked =
            unchecked_boxes(place).filter(is_due).find(|control| !self.handled.contains(&control.activity_key))?;
        self.handled.insert(unchecked.activity_key);
        Some(unchecked.action(&place.screen, |_| String::new()))
    }

    fn type_next_field(&mut self, place: &Place, map: &Map, forms: &mut Forms, persona: &Persona) -> Option<Action> {
        let is_own = |field: &Control| Some(field.activity_key) == self.field;
        let is_searching = fields_of(place).any(|(field, widget)| is_own(field) && fields::is_search(widget));
        let is_due = |(field, widget): &(&Control, &Widget)| match self.variation {
            _ if self.handled.contains(&field.activity_key) => false,
            Some(Variation::AllEmpty) => !is_empty(widget),
            _ if is_own(field) => !map.stats(field.activity_key).excluded,
            // A search would hide the rest of the screen, and needs none of it.
            _ if is_searching || fields::is_search(widget) => false,
            _ => forms.is_due(field, widget, map),
        };
        // The field that Enter is for comes last, so that it keeps the focus.
        let (field, widget) =
            fields_of(place).filter(is_due).min_by_key(|(field, _)| self.button == Button::Enter && is_own(field))?;
        let edge_case = match self.variation {
            Some(Variation::AllEmpty) => Some(EdgeCase::Empty),
            Some(Variation::Value(edge_case)) if is_own(field) => Some(edge_case),
            _ => None,
        };
        let text = edge_case.map_or_else(|| forms.valid_text(widget, persona), EdgeCase::text);
        let is_key_by_key = self.variation == Some(Variation::KeyByKey) && is_own(field) && text.is_ascii();
        self.handled.insert(field.activity_key);
        if edge_case.is_some() {
            forms.varied.insert(field.activity_key);
        } else {
            forms.varied.remove(&field.activity_key);
        }
        let target = widget.locator.clone();
        Some(if is_key_by_key { Action::TypeKeys { target, text } } else { Action::SetText { target, text } })
    }
}

/// None for a password or a sign-in, since failed attempts lock accounts.
pub fn variations_of(field: &Control, place: &Place) -> Vec<Variation> {
    let Some(widget) =
        place.widget_of(field).filter(|widget| !widget.is(State::Password) && !is_sign_in(&place.screen))
    else {
        return Vec::new();
    };
    let mut variations: Vec<_> = EdgeCase::all_for(widget).into_iter().map(Variation::Value).collect();
    if fields_of(place).next().is_some_and(|(first, _)| first.key == field.key) {
        variations.insert(2.min(variations.len()), Variation::KeyByKey);
        if unchecked_boxes(place).next().is_some() {
            variations.insert(0, Variation::AllChecked);
        }
        if fields_of(place).count() > 1 {
            variations.insert(0, Variation::AllEmpty);
        }
    }
    variations
}

/// A form with a password is one unless its button stores something and nothing on it speaks of signing in.
pub fn is_sign_in(screen: &Screen) -> bool {
    let stores = || screen.widgets.iter().any(|widget| widget.field.is_none() && widget.mentions(Concept::Store));
    screen.has_password() && (!stores() || screen.mentions(Concept::SignIn))
}

pub fn fields_of(place: &Place) -> impl Iterator<Item = (&Control, &Widget)> {
    let fields = place.controls.iter().filter(|control| control.kind == ControlKind::Type && !control.is_in_picker);
    fields.filter_map(|control| Some((control, place.widget_of(control)?)))
}

/// The words in the form's fields that nothing else on the screen shows.
pub fn unseen_texts(place: &Place) -> Vec<String> {
    let typed = fields_of(place).filter(|(_, widget)| !fields::is_search(widget) && !is_sign_in(&place.screen));
    let values = typed.filter_map(|(_, widget)| Some(widget.field.as_ref()?.value.clone()));
    values.filter(|value| value.contains(char::is_alphabetic) && !place.screen.says(value)).collect()
}

pub fn is_empty(widget: &Widget) -> bool {
    widget.field.as_ref().is_some_and(|field| field.value.is_empty())
}

fn unchecked_boxes(place: &Place) -> impl Iterator<Item = &Control> {
    let is_unchecked =
        |widget: &Widget| matches!(widget.locator.role, Role::Checkbox | Role::Switch) && !widget.is(State::Checked);
    place
        .controls
        .iter()
        .filter(move |control| control.kind == ControlKind::Touch && place.widget_of(control).is_some_and(is_unchecked))
}

/// The scroll that shows more of whatever holds the form's fields.
fn scroll_of_form(place: &Place) -> Option<&Control> {
    let holds_field =
        |list: &Widget| fields_of(place).any(|(_, field)| list.bounds.intersection(field.bounds) == field.bounds);
    place.controls.iter().find(|control| {
        control.kind == ControlKind::Scroll(Direction::Down) && place.widget_of(control).is_some_and(holds_field)
    })
}
