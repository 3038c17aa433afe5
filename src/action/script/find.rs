//! Finds a step's control on a screen that may be another device's, or another day's.

use regex::Regex;

use super::ScriptStep;
use super::ignore::{Ignore, lower_case_without_digits, without_dates};
use crate::action::{Action, Expectation};
use crate::screen::{Ability, Locator, Role, Screen, Widget};
use crate::text::words;

impl ScriptStep {
    /// The action on the row most like its own, in a list that other steps have filled with other data.
    pub fn on_similar_row(&self, screen: &Screen) -> Option<Action> {
        let (wanted, ability) = self.action.target().filter(|(wanted, _)| wanted.role == Role::Row)?;
        let own = words(&wanted.name);
        let shared = |row: &Widget| words(&row.locator.name).iter().filter(|word| own.contains(word)).count();
        let rows = screen.widgets.iter().rev().filter(|widget| widget.locator.role == Role::Row && widget.can(ability));
        let closest = rows.filter(|row| row.locator.resource_id == wanted.resource_id).max_by_key(|row| shared(row))?;
        // A menu's rows have a word or two, and are not interchangeable.
        (shared(closest) >= own.len().div_ceil(2).max(2)).then(|| self.action.aimed_at(closest.locator.clone()))
    }

    /// For a target with no name, the action on the widget that its `nth` counts to among those of its role and id.
    pub fn on_same_place(&self, screen: &Screen) -> Option<Action> {
        let (wanted, ability) = self.action.target().filter(|(wanted, _)| wanted.name.is_empty())?;
        let found = screen.widgets_like(wanted).nth(wanted.nth).filter(|widget| widget.can(ability))?;
        Some(self.action.aimed_at(found.locator.clone()))
    }

    /// The step's control, which may be a denied one. A way of matching is tried only if no stricter one finds any.
    pub(super) fn find<'a>(&self, wanted: &Locator, ability: Ability, screen: &'a Screen) -> Option<&'a Widget> {
        let mut widgets = screen.all_widgets();
        if let Some(filter) = &self.filter {
            widgets = nearest_first(widgets, filter, screen);
        }
        let matches = |way| Vec::from_iter(widgets.iter().copied().filter(|widget| self.fits(way, wanted, widget)));
        let candidates = WAYS.into_iter().map(matches).find(|found| found.iter().any(|widget| widget.can(ability)))?;
        let with_id: Vec<_> = candidates.iter().copied().filter(|widget| has_id(wanted, widget)).collect();
        let found = match with_id[..] {
            [only] if !wanted.resource_id.is_empty() && !only.in_list => Some(only),
            _ if self.any_role || self.filter.is_some() => {
                with_id.into_iter().filter(|widget| widget.can(ability)).nth(wanted.nth)
            }
            _ => candidates.get(wanted.nth).copied(),
        };
        let found = found.filter(|widget| widget.can(ability))?;
        // A row, its text and its checkbox may share a name. If one of them is denied, the others do not stand in.
        let is_meant_too = |denied: &&Widget| {
            self.any_role
                && !denied.bounds.intersection(found.bounds).is_empty()
                && widgets.iter().any(|candidate| std::ptr::eq(*candidate, *denied))
                && WAYS.into_iter().any(|way| self.fits(way, wanted, denied))
        };
        Some(screen.denied.iter().map(|denied| &denied.widget).find(is_meant_too).unwrap_or(found))
    }

    fn fits(&self, way: Way, wanted: &Locator, widget: &Widget) -> bool {
        let found = &widget.locator;
        let has_role = self.any_role || found.role == wanted.role;
        let has_similar_role = self.any_role || role_family(found.role) == role_family(wanted.role);
        let has_id = has_id(wanted, widget);
        let are_named = !wanted.name.is_empty() && !found.name.is_empty();
        let ignores = |part| self.ignore >= Some(part);
        let is_same = |simplified: fn(&str) -> String| simplified(&found.name) == simplified(&wanted.name);
        match way {
            Way::SameName if self.filter.is_some() && wanted.name.is_empty() => has_role && has_id,
            Way::SameName => has_role && found.name == wanted.name && (are_named || has_id),
            Way::OtherCaseOrRole => has_id && are_named && is_same(str::to_lowercase),
            Way::OneOfItsTexts => self.any_role && has_id && widget.labels.contains(&wanted.name),
            Way::OtherDates => ignores(Ignore::Dates) && has_role && has_id && are_named && is_same(without_dates),
            Way::OtherDigits => {
                ignores(Ignore::Digits) && has_role && has_id && are_named && is_same(lower_case_without_digits)
            }
            Way::SameId => {
                (wanted.name.is_empty() || ignores(Ignore::Name))
                    && has_role
                    && has_id
                    && !wanted.resource_id.is_empty()
            }
            Way::OtherDigitsAndRole => {
                ignores(Ignore::Digits) && has_similar_role && has_id && are_named && is_same(lower_case_without_digits)
            }
            Way::NoTextOfItsOwn => {
                let is_unlabelled = wanted.name == wanted.resource_id;
                let has_no_text = widget.has_borrowed_label || widget.labels.is_empty();
                ignores(Ignore::Name) && has_similar_role && has_id && is_unlabelled && has_no_text
            }
            Way::FieldLabel => {
                let has_label = wanted.name.split(", ").any(|text| text == found.name);
                ignores(Ignore::Name) && has_role && has_id && are_named && found.role == Role::Textbox && has_label
            }
        }
    }
}

/// The widgets that have the filter's pattern and relations.
fn nearest_first<'a>(mut widgets: Vec<&'a Widget>, filter: &Expectation, screen: &Screen) -> Vec<&'a Widget> {
    let Ok(pattern) = filter.matches.as_deref().map(Regex::new).transpose() else { return Vec::new() };
    let distance = filter.distances(&screen.elements);
    widgets.retain(|widget| {
        let mut texts = widget.labels.iter().chain([&widget.locator.name]);
        distance(widget.bounds).is_some()
            && pattern.as_ref().is_none_or(|pattern| texts.any(|text| pattern.is_match(text)))
    });
    widgets.sort_by_key(|widget| distance(widget.bounds));
    widgets
}

/// A way in which a widget can fit a step's control. Those that change the name need the step's `ignore`.
#[derive(Clone, Copy)]
enum Way {
    SameName,
    /// Another theme or reader may give these.
    OtherCaseOrRole,
    /// A row's name joins all of its texts, and a script that gives no role may name it by one.
    OneOfItsTexts,
    OtherDates,
    OtherDigits,
    SameId,
    OtherDigitsAndRole,
    /// For a step whose control has no label.
    NoTextOfItsOwn,
    /// The step's name joins a field's label to its placeholder or its counter.
    FieldLabel,
}

/// Strictest first.
const WAYS: [Way; 9] = [
    Way::SameName,
    Way::OtherCaseOrRole,
    Way::OneOfItsTexts,
    Way::OtherDates,
    Way::OtherDigits,
    Way::SameId,
    Way::OtherDigitsAndRole,
    Way::NoTextOfItsOwn,
    Way::FieldLabel,
];

fn has_id(wanted: &Locator, widget: &Widget) -> bool {
    wanted.resource_id.is_empty() || widget.locator.resource_id == wanted.resource_id
}

/// The role that a reader gives if it cannot see Compose's own roles.
fn role_family(role: Role) -> Role {
    match role {
        Role::Radio | Role::Switch => Role::Checkbox,
        Role::Row | Role::Tab | Role::Dropdown => Role::Button,
        other => other,
    }
}
