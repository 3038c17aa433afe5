//! Finds an entry on a screen, and the controls that save, edit, delete and search for entries.

use crate::agent::fields;
use crate::map::Control;
use crate::screen::{Ability, Locator, Rect, Role, Screen, Widget};
use crate::vocabulary::Concept;

/// Labels that are pictures, with what they stand for.
const SYMBOLS: [(Concept, &str); 4] =
    [(Concept::Edit, "✏✎🖊🖉"), (Concept::Delete, "🗑❌✕✖×"), (Concept::Create, "+➕＋"), (Concept::More, "⋮⋯")];

/// In any case. A toast does not count, and neither does what a field holds.
pub fn shows(screen: &Screen, text: &str) -> bool {
    text_around(screen, text).is_some()
}

/// The shortest of the screen's texts that has this in it.
pub fn text_around<'a>(screen: &'a Screen, text: &str) -> Option<&'a String> {
    let names = screen.elements.iter().flat_map(|element| &element.names);
    names.filter(|name| contains(name, text)).min_by_key(|name| name.len())
}

pub fn field_holding<'a>(screen: &'a Screen, text: &str) -> Option<&'a Widget> {
    screen.widgets.iter().find(|widget| widget.field.as_ref().is_some_and(|field| contains(&field.value, text)))
}

/// The field that names an entry. A form with a password has none, since it may sign in or lock the app.
pub fn title_field(screen: &Screen) -> Option<&Widget> {
    let is_named = |field: &Widget| field.mentions(Concept::Title) || field.mentions(Concept::Name);
    let offers_choices = |field: &Widget| field.class.contains("AutoComplete") || field.class.contains("Spinner");
    prose_fields(screen)
        .filter(|_| !screen.has_password())
        .min_by_key(|field| (offers_choices(field), !is_named(field)))
}

/// A further field for a description. One that offers to add something needs a button of its own.
pub fn details_field<'a>(screen: &'a Screen, title: &Widget) -> Option<&'a Widget> {
    prose_fields(screen).find(|field| {
        field.locator != title.locator && field.mentions(Concept::Details) && !field.mentions(Concept::Create)
    })
}

pub fn search_field(screen: &Screen) -> Option<&Widget> {
    screen.widgets.iter().find(|widget| widget.field.is_some() && fields::is_search(widget))
}

/// `known` has made an entry before. The form's `opener` may still show, as a tab does.
pub fn save_button<'a>(screen: &'a Screen, known: Option<&Control>, opener: Option<&Locator>) -> Option<&'a Widget> {
    let rank = |button: &Widget| {
        let locator = &button.locator;
        let creates = asks_for(button, Concept::Create);
        let ranks = [
            says_save(button),
            locator.resource_id == "button1" && screen.overlay.is_some(),
            known.is_some_and(|known| known.name == locator.name && known.resource_id == locator.resource_id),
            says_only(button, Concept::Submit),
            creates && Some(locator) != opener,
            creates,
            // An editor's own button may repeat its heading, as "Edit task" does.
            button.asks_for(Concept::Edit) && Concept::Record.is_in(&locator.name),
        ];
        ranks.iter().position(|&holds| holds)
    };
    let harmless = buttons(screen).rev().filter(|button| button.is_harmless_button() && !cancels(button));
    harmless.filter_map(|button| Some((rank(button)?, button))).min_by_key(|(rank, _)| *rank).map(|(_, button)| button)
}

/// As "Save" does, and "Add" does not.
pub fn says_save(button: &Widget) -> bool {
    button.asks_for(Concept::Store) && !button.mentions(Concept::Create)
}

/// Back and Close are not among these, since many editors save as they close.
pub fn cancel_button(screen: &Screen) -> Option<&Widget> {
    buttons(screen).find(|button| button.texts().any(|text| Concept::Discard.is_all_of(text)))
}

pub fn back_button(screen: &Screen) -> Option<&Widget> {
    buttons(screen).find(|button| button.texts().any(|text| Concept::GoBack.is_all_of(text)))
}

pub fn undo_button(screen: &Screen) -> Option<&Widget> {
    buttons(screen).find(|button| button.texts().any(|text| Concept::Undo.is_all_of(text)))
}

/// The button with which a dialog agrees to this.
pub fn confirming_button(screen: &Screen, concept: Concept) -> Option<&Widget> {
    let agrees = |button: &&Widget| button.locator.resource_id == "button1" || says_only(button, Concept::Submit);
    buttons(screen)
        .rfind(|button| asks_for(button, concept))
        .or_else(|| buttons(screen).filter(|button| !cancels(button)).rfind(agrees))
}

/// Whether the screen is itself a form, whose entries are kept only once it is saved.
pub fn awaits_saving(screen: &Screen, own_button: Option<&Widget>) -> bool {
    let is_own = |button: &Widget| own_button.is_some_and(|own| own.locator == button.locator);
    screen.overlay.is_some() || buttons(screen).any(|button| !button.in_list && !is_own(button) && says_save(button))
}

pub fn buttons(screen: &Screen) -> impl DoubleEndedIterator<Item = &Widget> {
    screen.widgets.iter().filter(|widget| {
        widget.can(Ability::Touch)
            && widget.field.is_none()
            && widget.touch_point.is_some()
            && matches!(widget.locator.role, Role::Button | Role::Image | Role::Text | Role::Row)
    })
}

/// It must be about one entry: "Delete all" does not ask to delete.
pub fn asks_for(button: &Widget, concept: Concept) -> bool {
    let is_symbol = |(meaning, symbols): &(Concept, &str)| {
        let first_word = button.locator.name.split([' ', '\u{fe0f}']).next().unwrap_or_default();
        *meaning == concept && first_word.chars().count() == 1 && symbols.contains(first_word)
    };
    let is_asked = button.asks_for(concept) || SYMBOLS.iter().any(is_symbol);
    is_asked && !(concept == Concept::Delete && button.mentions(Concept::Everything))
}

/// The part of a list that belongs to one entry.
pub struct Row<'a> {
    screen: &'a Screen,
    title: Rect,
    area: Rect,
}

impl<'a> Row<'a> {
    /// The first with this title. It reaches as far as it can without the title of any other entry.
    pub fn of(screen: &'a Screen, title: &str, all_titles: &[&str]) -> Option<Self> {
        let places_of = |title: &str| {
            let labels = screen.nodes.iter().filter(|node| !node.editable && !node.bounds.is_empty());
            let texts = Vec::from_iter(labels.clone().filter(|node| contains(&node.text, title)));
            let described = labels.filter(|node| texts.is_empty() && contains(&node.description, title));
            Vec::from_iter(texts.iter().copied().chain(described).map(|node| node.bounds))
        };
        let title = *places_of(title).first()?;
        let mut others = Vec::from_iter(all_titles.iter().flat_map(|other| places_of(other)));
        others.retain(|other| other.intersection(title).is_empty());
        let is_own = |area: &Rect| {
            area.intersection(title) == title && others.iter().all(|other| other.intersection(*area).is_empty())
        };
        let area = screen.nodes.iter().map(|node| node.bounds).filter(is_own).max_by_key(|area| area.area())?;
        Some(Self { screen, title, area })
    }

    /// It grows in the order of reading.
    pub fn place(&self) -> (i32, i32) {
        (self.title.1, self.title.0)
    }

    /// None unless it has just one.
    pub fn checkbox(&self) -> Option<&'a Widget> {
        let is_its_box = |it: &&Widget| it.locator.role == Role::Checkbox && has_middle_of(self.area, it.bounds);
        let mut found = self.screen.widgets.iter().filter(is_its_box);
        found.next().filter(|_| found.next().is_none())
    }

    /// The smallest control around its title that can do this.
    pub fn widget(&self, ability: Ability) -> Option<&'a Widget> {
        let is_around = |widget: &&Widget| {
            widget.can(ability)
                && widget.touch_point.is_some()
                && widget.locator.role != Role::List
                && has_middle_of(widget.bounds, self.title)
                && has_middle_of(self.area, widget.bounds)
        };
        self.screen.widgets.iter().filter(is_around).min_by_key(|widget| widget.bounds.area())
    }

    /// Its only button for this. Where the tree has no node for the row, that lies beside the title.
    pub fn button(&self, concept: Concept) -> Option<&'a Widget> {
        let strip = Rect(0, self.area.1, self.screen.display.2, self.area.3);
        [self.area, strip].into_iter().find_map(|area| {
            let is_wanted = |button: &&Widget| has_middle_of(area, button.bounds) && asks_for(button, concept);
            let mut found = buttons(self.screen).filter(is_wanted);
            found.next().filter(|_| found.next().is_none())
        })
    }
}

fn has_middle_of(outer: Rect, inner: Rect) -> bool {
    let middle = inner.at_tenths(5, 5);
    (outer.0..outer.2).contains(&middle.x) && (outer.1..outer.3).contains(&middle.y)
}

fn prose_fields(screen: &Screen) -> impl Iterator<Item = &Widget> {
    screen.widgets.iter().filter(|widget| widget.field.is_some() && !widget.in_picker && fields::takes_prose(widget))
}

fn says_only(button: &Widget, concept: Concept) -> bool {
    button.has_resource_named(concept) || button.texts().any(|text| concept.is_all_of(text))
}

fn cancels(button: &Widget) -> bool {
    button.mentions(Concept::Cancel) || button.locator.resource_id == "button2"
}

fn contains(text: &str, part: &str) -> bool {
    text.to_lowercase().contains(&part.to_lowercase())
}
