//! Finds a step's control on a screen that may be another device's, or another day's.

use super::ScriptStep;
use crate::action::Action;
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

    /// Each way of matching is tried only if no control at all matches in a stricter way.
    pub(super) fn find<'a>(&self, wanted: &Locator, ability: Ability, screen: &'a Screen) -> Option<&'a Widget> {
        let has_role = |found: &Locator| self.any_role || found.role == wanted.role;
        let has_id = |found: &Locator| wanted.resource_id.is_empty() || found.resource_id == wanted.resource_id;
        let letters =
            |name: &str| name.chars().filter(|c| !c.is_numeric()).flat_map(char::to_lowercase).collect::<String>();
        // A drop-down is named for its choice, and other readers see no hint in a field.
        let name_varies = matches!(wanted.role, Role::Dropdown | Role::Textbox | Role::List) || wanted.name.is_empty();
        let ways: [&dyn Fn(&Widget) -> bool; 5] = [
            &|Widget { locator: found, .. }| {
                has_role(found) && found.name == wanted.name && (!wanted.name.is_empty() || has_id(found))
            },
            // Another theme or reader may give another case or role.
            &|Widget { locator: found, .. }| {
                has_id(found) && !wanted.name.is_empty() && found.name.to_lowercase() == wanted.name.to_lowercase()
            },
            // A row's name joins all of its texts, and a script that gives no role may name it by one.
            &|widget| self.any_role && has_id(&widget.locator) && widget.labels.contains(&wanted.name),
            // Dates, times and counts move on.
            &|Widget { locator: found, .. }| {
                has_role(found)
                    && has_id(found)
                    && !wanted.name.is_empty()
                    && letters(&found.name) == letters(&wanted.name)
            },
            &|Widget { locator: found, .. }| {
                has_role(found) && has_id(found) && name_varies && !wanted.resource_id.is_empty()
            },
        ];
        let matches =
            |way: &dyn Fn(&Widget) -> bool| Vec::from_iter(screen.widgets.iter().filter(|widget| way(widget)));
        let candidates = ways.into_iter().map(matches).find(|found| found.iter().any(|widget| widget.can(ability)))?;
        let with_id: Vec<_> = candidates.iter().copied().filter(|widget| has_id(&widget.locator)).collect();
        let found = match with_id[..] {
            [only] if !wanted.resource_id.is_empty() && !only.in_list => Some(only),
            _ if self.any_role => with_id.into_iter().filter(|widget| widget.can(ability)).nth(wanted.nth),
            _ => candidates.get(wanted.nth).copied(),
        };
        found.filter(|widget| widget.can(ability))
    }
}
