//! What `expect` and `expect_not` say of a screen.

use std::collections::BTreeSet;
use std::fmt;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::relation::{Relation, anchor};
use crate::screen::{Element, Entry, EntryKind, Locator, MAX_MESSAGE, Rect, Role, Screen, State, Widget, wire_name};
use crate::text::one_line;

/// Describes text or a control. Every part that is given must fit.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expectation {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    /// The whole of a text, a description, a hint, a toast or a widget's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// A regular expression that is found in one of those.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matches: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource_id: Option<String>,
    /// What a field holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enabled: Option<bool>,
    /// Without it, one or more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
    #[serde(rename = "in", default, deserialize_with = "anchor", skip_serializing_if = "Option::is_none")]
    pub within: Option<Box<Self>>,
    #[serde(default, deserialize_with = "anchor", skip_serializing_if = "Option::is_none")]
    pub below: Option<Box<Self>>,
    #[serde(default, deserialize_with = "anchor", skip_serializing_if = "Option::is_none")]
    pub above: Option<Box<Self>>,
    #[serde(default, deserialize_with = "anchor", skip_serializing_if = "Option::is_none")]
    pub left_of: Option<Box<Self>>,
    #[serde(default, deserialize_with = "anchor", skip_serializing_if = "Option::is_none")]
    pub right_of: Option<Box<Self>>,
}

impl Expectation {
    pub fn named(name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..Self::default() }
    }

    /// The widget as it is now: its name, and its value or whether it is checked.
    pub fn of(widget: &Widget) -> Self {
        let role = widget.locator.role;
        let can_be_checked = matches!(role, Role::Checkbox | Role::Radio | Role::Switch) || widget.is(State::Checked);
        let unless_empty = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
        let value = widget.field.as_ref().map(|field| field.value.clone());
        let Locator { name, resource_id, .. } = &widget.locator;
        Self {
            role: name.is_empty().then_some(role),
            name: unless_empty(name),
            resource_id: unless_empty(resource_id).filter(|id| name.is_empty() || name == id),
            // A long value has been cut short.
            value: value.filter(|value| !value.ends_with('…')),
            checked: can_be_checked.then(|| widget.is(State::Checked)),
            ..Self::default()
        }
    }

    /// The error continues "step 3 …".
    pub fn validate(&self) -> Result<(), String> {
        if [&self.name, &self.matches, &self.resource_id, &self.value].iter().all(|part| part.is_none())
            && self.role.is_none()
        {
            return Err("describes nothing: it needs a name, matches, a resource_id, a value or a role".to_owned());
        }
        if self.name.as_ref().is_some_and(|name| name.trim().is_empty()) {
            return Err("has an empty name".to_owned());
        }
        self.validate_conditions()
    }

    /// The same for one that only narrows down a step's controls, and so need not name any.
    pub(super) fn validate_conditions(&self) -> Result<(), String> {
        self.matches.as_deref().map_or(Ok(()), check_pattern)?;
        self.relations().try_for_each(|(_, anchor)| anchor.validate())
    }

    /// The same for one that is about notifications.
    pub(super) fn validate_for_notification(&self) -> Result<(), String> {
        let Self { name, matches, count, .. } = self.clone();
        if *self == Self::default() || *self != (Self { name, matches, count, ..Self::default() }) {
            return Err("takes a name, matches or count".to_owned());
        }
        self.validate_conditions()
    }

    pub fn relations(&self) -> impl Iterator<Item = (Relation, &Self)> {
        let all = [
            (Relation::In, &self.within),
            (Relation::Below, &self.below),
            (Relation::Above, &self.above),
            (Relation::LeftOf, &self.left_of),
            (Relation::RightOf, &self.right_of),
        ];
        all.into_iter().filter_map(|(relation, anchor)| Some((relation, anchor.as_deref()?)))
    }

    /// A function that says how far something is from what the relations refer to, or None if one does not hold.
    pub(super) fn distances<'a>(&self, elements: &'a [Element]) -> impl Fn(Rect) -> Option<i64> + use<'a> {
        let anchors = Vec::from_iter(self.relations().map(|(relation, anchor)| (relation, anchor.among(elements))));
        move |bounds| {
            let nearest = |(relation, anchors): &(Relation, Vec<&Element>)| {
                anchors.iter().filter_map(|anchor| relation.distance(bounds, anchor)).min()
            };
            anchors.iter().map(nearest).sum()
        }
    }

    pub fn holds_on(&self, screen: &Screen) -> bool {
        self.is_met_by(self.count_on(screen))
    }

    pub(super) fn is_met_by(&self, found: usize) -> bool {
        self.count.map_or(found > 0, |wanted| found == wanted)
    }

    pub(super) fn count_notifications(&self, screen: &Screen) -> usize {
        let notifications = screen.entries.iter().filter(|entry| entry.kind == EntryKind::Notification);
        let element = |entry: &Entry| Element {
            names: Vec::from_iter(entry.all_texts().map(|text| one_line(text, MAX_MESSAGE))),
            ..Element::default()
        };
        self.among(&Vec::from_iter(notifications.map(element))).len()
    }

    pub fn count_on(&self, screen: &Screen) -> usize {
        let toast = |text: &String| Element { names: vec![text.clone()], enabled: true, ..Element::default() };
        let toasts: Vec<_> = screen.toasts.iter().map(toast).collect();
        let groups: BTreeSet<_> = self.among(&screen.elements).iter().map(|element| element.group).collect();
        groups.len() + self.among(&toasts).len()
    }

    /// Those that fit.
    pub fn among<'a>(&self, elements: &'a [Element]) -> Vec<&'a Element> {
        let Ok(pattern) = self.matches.as_deref().map(Regex::new).transpose() else { return Vec::new() };
        let [name, value] = [&self.name, &self.value].map(|text| text.as_ref().map(|text| one_line(text, MAX_MESSAGE)));
        let distance = self.distances(elements);
        let fits = |element: &&Element| {
            name.as_ref().is_none_or(|name| element.names.contains(name))
                && pattern.as_ref().is_none_or(|pattern| element.names.iter().any(|name| pattern.is_match(name)))
                && self.role.is_none_or(|role| element.role == Some(role))
                && self.resource_id.as_ref().is_none_or(|id| element.resource_id == *id)
                && (value.is_none() || element.value == value)
                && self.checked.is_none_or(|checked| element.checked == checked)
                && self.enabled.is_none_or(|enabled| element.enabled == enabled)
                && distance(element.bounds).is_some()
        };
        elements.iter().filter(fits).collect()
    }
}

/// The error continues "step 3 …".
pub(super) fn check_pattern(pattern: &str) -> Result<(), String> {
    Regex::new(pattern).map(drop).map_err(|error| {
        format!("has a faulty regular expression ({})", error.to_string().lines().last().unwrap_or_default())
    })
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |text: &String| format!("\"{}\"", one_line(text, 100));
        let parts = [
            self.role.map(|role| wire_name(&role)),
            self.name.as_ref().map(quoted),
            self.matches.as_ref().map(|pattern| format!("text matching {}", quoted(pattern))),
            self.resource_id.as_ref().map(|id| format!("id={}", one_line(id, 100))),
            self.value.as_ref().map(|value| format!("with the value {}", quoted(value))),
            self.checked.map(|checked| if checked { "checked" } else { "unchecked" }.to_owned()),
            self.enabled.map(|enabled| if enabled { "enabled" } else { "disabled" }.to_owned()),
            self.count.map(|count| crate::text::count(count, "time", "times")),
        ];
        let relations = self.relations().map(|(relation, anchor)| format!("{} {anchor}", relation.word()));
        f.write_str(&parts.into_iter().flatten().chain(relations).collect::<Vec<_>>().join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::build::screen;

    #[test]
    fn every_part_that_is_given_must_fit() {
        let mut screen = screen(
            "ListView\n LinearLayout\n  TextView 'Tea' #title\n  TextView '9 May'\n TextView 'Tea'\n\
             EditText 'Milk' hint=Title\nCheckBox 'Pinned' checked\nButton 'Save' disabled",
        );
        screen.toasts.push("Saved".into());
        let cases = [
            ("{name: Tea, count: 2}", true),
            ("{name: Tea, count: 1}", false),
            ("{name: Tea, resource_id: title, role: row, count: 1}", true),
            ("{name: 'Tea, 9 May'}", true),
            ("{name: Te}", false),
            ("{name: tea}", false),
            (r"{matches: '^\d+ May'}", true),
            ("{name: Milk}", false),
            ("{name: Title, value: Milk}", true),
            ("{name: Title, value: ''}", false),
            ("{name: Pinned, checked: true}", true),
            ("{name: Pinned, checked: false}", false),
            ("{name: Save, enabled: false}", true),
            ("{name: Save, enabled: true}", false),
            ("{name: Saved}", true),
            ("{name: Coffee, count: 0}", true),
        ];
        for (yaml, holds) in cases {
            assert_eq!(serde_saphyr::from_str::<Expectation>(yaml).unwrap().holds_on(&screen), holds, "{yaml}");
        }
    }
}
