//! What the user had on the screen, and no longer has after a rotation, a change of settings or a stay elsewhere.

use std::collections::{BTreeMap, BTreeSet};

use super::{Cause, Control, Finding, Harm, Oracle, Problem, ProblemKind};
use crate::action::{Action, Key};
use crate::map::Effect;
use crate::screen::{Locator, Role, Screen, ScreenId, State, Widget};
use crate::session::Step;
use crate::text::{one_line, simple_name};
use crate::vocabulary::Concept;

/// A single field is more often a search than work to keep.
pub const LEAST_FIELDS_OF_DRAFT: usize = 2;

#[derive(Default)]
pub struct StateLossOracle {
    /// The controls that the user has worked since the app was started. Any other may change by itself.
    used: BTreeSet<String>,
    /// In the order of their first sighting.
    screens: Vec<ScreenId>,
    /// If the last action was a change that the next may undo, the screen before it.
    last_change: Option<(Screen, Action)>,
    /// By the screen that it led to, the last touch that did, and what the screen before showed.
    openings: BTreeMap<ScreenId, (Action, Vec<String>)>,
}

struct Loss<'a> {
    rule: &'static str,
    key: String,
    what: &'static str,
    detail: String,
    widget: Option<&'a Widget>,
}

impl Oracle for StateLossOracle {
    fn check(&mut self, step: &Step) -> Vec<Finding> {
        let problem = self.problem_in(step);
        if let Some((before, action, after)) = step.opening() {
            self.openings.insert(after.id, (action.clone(), before.content().collect()));
        }
        if let Some(screen) = step.after.as_ref().filter(|screen| !self.screens.contains(&screen.id)) {
            self.screens.push(screen.id);
        }
        Vec::from_iter(problem.map(Finding::from))
    }
}

impl StateLossOracle {
    fn problem_in(&mut self, step: &Step) -> Option<Problem> {
        if step.launch.is_some() && step.action.as_ref().is_none_or(Action::starts_afresh) {
            self.used.clear();
            self.last_change = None;
        }
        let action = step.action.as_ref()?;
        let last_change = self.last_change.take();
        let (before, after) = step.before.as_ref().zip(step.after.as_ref()).filter(|_| step.effect == Effect::Done)?;
        if let Some((target, _)) = action.target() {
            self.used.insert(key_of(target, before));
        }
        let (before, cause) = match (action, &last_change) {
            (Action::Rotate, Some((first, Action::Rotate))) if before.landscape != after.landscape => {
                (first, "rotating".to_owned())
            }
            (Action::Configure { to }, Some((first, Action::Configure { to: changed })))
                if to.is_default() && changed.permissions.is_none() && changed.network.is_none() =>
            {
                (first, format!("a switch to {changed}"))
            }
            (Action::Touch { .. }, Some((form, Action::Key(Key::Back))))
                if self.reopens_draft(form, before, action, after) =>
            {
                (form, "Back, with no warning".to_owned())
            }
            (Action::Rotate | Action::Configure { .. } | Action::Key(Key::Back), _) => {
                self.last_change = Some((before.clone(), action.clone()));
                return None;
            }
            (Action::Background, _) => (before, "leaving the app".to_owned()),
            (Action::Recreate, _) => (before, "its activity is recreated".to_owned()),
            (Action::Kill, _) => (before, "process death".to_owned()),
            _ => return None,
        };
        let loss = self.loss(before, after)?;
        let rule = if matches!(action, Action::Touch { .. }) { "draft" } else { loss.rule };
        // Android seldom destroys an activity or a process that the user soon comes back to.
        let is_rare = matches!(action, Action::Recreate | Action::Kill);
        let harm = match loss.widget {
            Some(widget) if widget.field.is_some() => {
                if is_rare {
                    Harm::Medium
                } else {
                    Harm::High
                }
            }
            Some(list) if list.locator.role == Role::List => Harm::Low,
            _ => {
                if is_rare || loss.rule == "dialog" {
                    Harm::Low
                } else {
                    Harm::Medium
                }
            }
        };
        Some(Problem {
            title: format!("{} is lost after {cause}", loss.what),
            detail: loss.detail,
            area: loss.widget.and_then(|widget| after.in_thousandths(widget.bounds)),
            control: loss.widget.and_then(|widget| Control::of_widget(widget, after)).map(Box::new),
            judged_harm: Some(harm),
            causes: Vec::from_iter(before.activity.clone().filter(|_| loss.widget.is_none()).map(Cause::Activity)),
            ..Problem::new(ProblemKind::StateLoss, rule, &loss.key, before)
        })
    }

    /// Whether a form that Back left filled is opened again just as before. Had the app saved it, `parent` would differ.
    fn reopens_draft(&self, form: &Screen, parent: &Screen, action: &Action, after: &Screen) -> bool {
        let is_lost = |old: &&Widget| {
            let was_typed = old.field.is_some() && self.used.contains(&key_of(&old.locator, form));
            was_typed && counterpart(old, form, after).is_some_and(|new| lost_in(old, new).is_some())
        };
        let is_as_before =
            |(opener, content): &(Action, Vec<String>)| opener == action && parent.content().eq(content.clone());
        form.overlay.is_none()
            && !form.has_password()
            && self.openings.get(&after.id).is_some_and(is_as_before)
            && form.widgets.iter().filter(is_lost).count() >= LEAST_FIELDS_OF_DRAFT
    }

    fn loss<'a>(&self, before: &Screen, after: &'a Screen) -> Option<Loss<'a>> {
        let is_settled = |screen: &Screen| !screen.shows_progress && !screen.widgets.is_empty();
        // Android closes menus itself, and an app may lock itself on purpose.
        let is_expected = before.overlay.as_deref() == Some("menu") || (after.has_password() && !before.has_password());
        if is_expected || !is_settled(before) || !is_settled(after) || before.landscape != after.landscape {
            return None;
        }
        if before.overlay.as_deref() == Some("dialog") && after.overlay.as_deref() != Some("dialog") {
            // On another activity it is the page that is lost, which its own finding says once for all of its dialogs.
            return lost_dialog(before).filter(|_| before.activity == after.activity);
        }
        if before.id != after.id && !shares_most_controls(before, after) {
            return self.lost_page(before, after);
        }
        // The later screen is the same however far the earlier one was scrolled.
        let first_field = after.widgets.iter().find(|widget| widget.field.is_some());
        let key = first_field.map_or_else(|| after.id.to_string(), |field| key_of(&field.locator, after));
        let used = before.widgets.iter().filter(|widget| self.used.contains(&key_of(&widget.locator, before)));
        let losses = used.filter_map(|old| {
            let new = counterpart(old, before, after)?;
            let what = lost_in(old, new)?;
            let detail = format!("It was {}, and came back as {}.", state_of(old), state_of(new));
            Some(Loss { rule: "control", key: key.clone(), what, detail, widget: Some(new) })
        });
        losses.min_by_key(|loss| loss.widget.is_some_and(|widget| widget.field.is_none()))
    }

    /// Only a return to an earlier page counts, since a splash screen moves on by itself.
    fn lost_page<'a>(&self, before: &Screen, after: &Screen) -> Option<Loss<'a>> {
        let order = |screen: &Screen| self.screens.iter().position(|id| *id == screen.id);
        // A search that closes, or a page that scrolls, has another structure and is the same page.
        let was_searching =
            before.widgets.iter().any(|widget| widget.field.is_some() && widget.mentions(Concept::Search));
        let is_other_page =
            before.activity != after.activity || (!was_searching && heading_of(before) != heading_of(after));
        let has_overlay = before.overlay.is_some() || after.overlay.is_some();
        (is_other_page && !has_overlay && order(after)? < order(before)?).then(|| Loss {
            rule: "page",
            key: before.id.to_string(),
            what: "The open page",
            detail: format!("The app showed {}, and came back to {}.", heading_of(before), heading_of(after)),
            widget: None,
        })
    }
}

/// One with nothing but rows is a menu or a drop-down.
fn lost_dialog<'a>(before: &Screen) -> Option<Loss<'a>> {
    let asks_something =
        before.widgets.iter().any(|widget| matches!(widget.locator.role, Role::Button | Role::Textbox));
    asks_something.then(|| Loss {
        rule: "dialog",
        key: before.id.to_string(),
        what: "The open dialog",
        detail: format!("The dialog {} closed.", heading_of(before)),
        widget: None,
    })
}

fn lost_in(old: &Widget, new: &Widget) -> Option<&'static str> {
    if let (Some(typed), Some(shown)) = (&old.field, &new.field) {
        // An app may tidy what was typed when it saves it.
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let is_kept = letters(&shown.value).contains(&letters(&typed.value));
        return (!is_kept && !old.is(State::Password)).then_some("Typed text");
    }
    let is_scrolled = |list: &Widget| list.scrolls.iter().any(|way| !way.is_forward());
    match old.locator.role {
        Role::Checkbox | Role::Radio | Role::Switch if old.is(State::Checked) != new.is(State::Checked) => {
            Some("A checked state")
        }
        Role::Dropdown if old.locator.name != new.locator.name => Some("A drop-down's choice"),
        Role::Tab if old.is(State::Selected) && !new.is(State::Selected) => Some("The selected tab"),
        Role::List if is_scrolled(old) && !is_scrolled(new) && !new.scrolls.is_empty() => Some("The scroll position"),
        _ => None,
    }
}

/// The same control on the later screen, unless look-alikes have come or gone.
fn counterpart<'a>(old: &Widget, before: &Screen, after: &'a Screen) -> Option<&'a Widget> {
    let is_alike = |widget: &&Widget| key_of(&widget.locator, before) == key_of(&old.locator, before);
    let earlier: Vec<_> = before.widgets.iter().filter(is_alike).collect();
    let later: Vec<_> = after.widgets.iter().filter(is_alike).collect();
    let place = earlier.iter().position(|widget| widget.reference == old.reference)?;
    (earlier.len() == later.len()).then(|| later[place])
}

fn shares_most_controls(before: &Screen, after: &Screen) -> bool {
    let keys =
        |screen: &Screen| BTreeSet::from_iter(screen.widgets.iter().map(|widget| key_of(&widget.locator, screen)));
    let earlier = keys(before);
    earlier.intersection(&keys(after)).count() * 2 >= earlier.len()
}

fn key_of(control: &Locator, screen: &Screen) -> String {
    let activity = screen.activity.as_deref().unwrap_or_default();
    format!("{activity} {} {} {}", crate::screen::wire_name(&control.role), control.resource_id, control.stable_name())
}

fn state_of(widget: &Widget) -> String {
    match widget.locator.role {
        Role::List if widget.scrolls.iter().all(|way| way.is_forward()) => format!("{} at its start", widget.locator),
        Role::List => format!("{}, scrolled", widget.locator),
        _ => one_line(widget.describe().trim_end_matches(" focused"), 160),
    }
}

fn heading_of(screen: &Screen) -> String {
    let text = screen.nodes.iter().find(|node| !node.editable && !node.text.is_empty());
    text.map_or_else(
        || simple_name(screen.activity.as_deref().unwrap_or_default()).to_owned(),
        |node| format!("\"{}\"", one_line(&node.text, 60)),
    )
}
