//! Tells the user's data, such as a to-do called "Buy milk", from a control that buys something.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::screen::{MAX_TEXT, Node, Role, Screen, Widget};
use crate::text::{one_line, simple_name, words};
use crate::vocabulary::Concept;

/// In the name of a string resource that holds example content.
const SAMPLE_WORDS: [&str; 5] = ["sample", "example", "demo", "seed", "dummy"];
/// The title of a row of Android's preference screens.
const PREFERENCE_TITLE: &str = "android:id/title";

static PRICE_OR_PHONE_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\p{Sc} ?\d|\d ?(\p{Sc}|元|円)|\d[.,]\d\d( |$)|(\d[ ().-]{0,2}){7}|^\D+ (911|112|999|110|119)$")
        .expect("the pattern is valid")
});

/// The lines that have been typed into the app, in lower case.
#[derive(Default)]
pub struct TypedTexts(BTreeSet<String>);

impl TypedTexts {
    pub fn add(&mut self, text: &str) {
        self.0.extend(text.lines().map(|line| one_line(line, MAX_TEXT).to_lowercase()));
    }

    /// Whether the words with which the label asks for this were typed. "Call mom" was not, if only "mom" was.
    fn explain(&self, label: &str, concept: Concept) -> bool {
        let label = label.to_lowercase();
        self.0.iter().any(|line| label.contains(line) && concept.is_asked_by(line) && !concept.is_all_of(line))
    }
}

/// Whether a widget that asks for this concept only shows data that happens to read that way.
pub fn is_data(widget: &Widget, concept: Concept, screen: &Screen, typed: &TypedTexts) -> bool {
    let requests: Vec<_> = widget.texts().filter(|text| concept.is_asked_by(text)).collect();
    if widget.has_resource_named(concept) || requests.iter().any(|text| concept.is_all_of(text)) {
        return false;
    }
    let looks_like_command = is_button(widget) || is_setting(widget, screen);
    // Data seldom asks for one of these, and a share sheet is a plain list.
    let reads_like_command = matches!(concept, Concept::SignOut | Concept::DeleteAccount | Concept::Share)
        || requests.iter().any(|text| Concept::CommandObject.is_in(text) || is_apps_own_string(text, widget))
        || widget.labels.iter().any(|label| PRICE_OR_PHONE_NUMBER.is_match(label));
    let was_typed = requests.iter().all(|text| typed.explain(text, concept));
    // A drop-down is named for its choice, and touching it only opens it.
    if was_typed || has_checkbox(widget, screen) || widget.locator.role == Role::Dropdown {
        !(looks_like_command && reads_like_command)
    } else {
        !looks_like_command && !reads_like_command && is_in_list_of_data(widget, screen)
    }
}

/// Any clickable layout has the role of a button, so its class is asked too.
fn is_button(widget: &Widget) -> bool {
    widget.class.ends_with("Button") || matches!(widget.locator.role, Role::Image | Role::Switch)
}

fn is_setting(widget: &Widget, screen: &Screen) -> bool {
    let is_preference_title =
        |node: &Node| node.resource_id == PREFERENCE_TITLE && widget.bounds.contains(node.bounds.at_tenths(5, 5));
    let activity = simple_name(screen.activity.as_deref().unwrap_or_default());
    screen.nodes.iter().any(is_preference_title)
        || Concept::Settings.is_in(activity)
        || widget.container_ids.iter().any(|id| Concept::Settings.is_in(id))
        || screen.plain_texts().next().is_some_and(|title| Concept::Settings.is_all_of(title))
}

/// `text` is one of the widget's labels, or the English variant of one.
fn is_apps_own_string(text: &str, widget: &Widget) -> bool {
    widget.translated_labels.iter().zip(&widget.translations).any(|(label, translation)| {
        let is_sample = words(&translation.resource).iter().any(|word| SAMPLE_WORDS.contains(&word.as_str()));
        !is_sample && (label == text || translation.english.as_deref() == Some(text))
    })
}

/// It is a checkbox, holds one, or is a text on the same line as one.
fn has_checkbox(widget: &Widget, screen: &Screen) -> bool {
    let is_checkbox =
        |node: &&Node| node.checkable && !["Switch", "Radio", "Toggle"].iter().any(|kind| node.class.contains(kind));
    let mut centres = screen.nodes.iter().filter(is_checkbox).map(|node| node.bounds.at_tenths(5, 5));
    let bounds = widget.bounds;
    centres.any(|centre| bounds.contains(centre) || (!is_button(widget) && (bounds.1..bounds.3).contains(&centre.y)))
}

/// It is in a list, or in a column of widgets that are built alike, and that is neither a menu nor an account's page.
fn is_in_list_of_data(widget: &Widget, screen: &Screen) -> bool {
    let is_alike = |other: &&Widget| other.shape == widget.shape && other.bounds.0 == widget.bounds.0;
    let rows: Vec<_> = screen.widgets.iter().filter(is_alike).collect();
    let is_menu_entry = |text: &String| {
        [Concept::Settings, Concept::SettingsEntry, Concept::SignOut, Concept::DeleteAccount]
            .iter()
            .any(|concept| concept.is_all_of(text))
    };
    (widget.in_list || rows.len() > 1)
        && screen.overlay.is_none()
        && !rows.iter().filter_map(|row| row.labels.first()).any(is_menu_entry)
}
