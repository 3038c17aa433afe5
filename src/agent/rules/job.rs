//! One task of the rules, action by action: the route to a control, its use, and the walk that may follow.

use fastrand::Rng;

use super::checkpoints::CheckpointKeeper;
use super::follow_up::{FollowUp, FollowUpStep};
use super::forms::{self, Filling, FormStep, Forms};
use super::pickers::Picking;
use super::selection::Selection;
use super::stress::{Stress, Usage};
use super::walk;
use crate::action::{Action, TouchStyle};
use crate::agent::config::AgentConfig;
use crate::agent::policy::Choice;
use crate::map::{Control, ControlKind, Map, Place, RouteStep, ViewId};
use crate::screen::{Role, ScreenId, State};
use crate::text::stable_hash;
use crate::vocabulary::Concept;

/// The steps that use what is left after something was deleted.
const STEPS_AFTER_DELETING: usize = 5;
/// The steps that use a screen which was just rotated or recreated.
const STEPS_AFTER_LIFECYCLE: usize = 2;
/// A route is given up after this many steps that brought its end no closer. The app's data has usually changed.
const MAX_STEPS_NO_CLOSER: u32 = 5;
/// In actions, where each kind of usage starts in the order of `Stress`.
const VARIATION_COST: u32 = 1;
const SELECTION_COST: u32 = 2;
const PICKER_COST: u32 = 2;
const FIRST_DATA_COST: u32 = 3;
const TOGGLE_COST: u32 = 6;
const TIMING_COST: u32 = 6;
const DRAG_COST: u32 = 10;
/// Where a row is dragged to, in thousandths of the screen.
const DRAG_END: (u16, u16) = (500, 600);

/// What outlasts a task.
pub struct Knowledge {
    pub config: AgentConfig,
    pub rng: Rng,
    pub forms: Forms,
    pub stress: Stress,
    pub checkpoints: CheckpointKeeper,
    pub last_intent: Option<Action>,
}

#[derive(Default)]
pub struct Job {
    /// The control that is still to be reached.
    target: Option<(u64, Usage)>,
    has_restarted: bool,
    least_distance: Option<u32>,
    steps_no_closer: u32,
    filling: Option<Filling>,
    picking: Option<Picking>,
    selection: Option<Selection>,
    follow_up: Option<FollowUp>,
    /// The last action may have opened a dialog that asks whether to go ahead.
    may_confirm: bool,
    /// That goes for the target, whatever it is.
    must_confirm: bool,
    has_confirmed: bool,
    walk_steps: usize,
    last_use: Option<LastUse>,
}

/// The screen on which a control was just used.
struct LastUse {
    control: Control,
    view: ViewId,
    screen: ScreenId,
    content: u64,
    checked: usize,
    submitted_valid_form: bool,
    was_sign_in: bool,
    /// The data was saved just before.
    is_protected: bool,
    was_in_menu: bool,
    /// It was a row of a dialog that offers no options to check, which is a menu in all but looks.
    was_in_list_dialog: bool,
}

impl Job {
    pub fn reaching(control: &Control, usage: Usage) -> Self {
        Self { target: Some((control.key, usage)), ..Self::default() }
    }

    pub fn walking(steps: usize) -> Self {
        Self { walk_steps: steps, ..Self::default() }
    }

    pub fn missed_target(&self) -> Option<u64> {
        self.target.map(|(key, _)| key)
    }

    /// None once the task is over.
    pub fn next(&mut self, place: &Place, map: &Map, known: &mut Knowledge) -> Option<Choice> {
        if let Some(last) = self.last_use.take() {
            learn(&last, place, map, known);
        }
        let continued = self
            .continue_form(place, map, known)
            .or_else(|| self.continue_picking(place, known))
            .or_else(|| self.continue_selection(place, map, known));
        if let Some(choice) = continued {
            return Some(choice);
        }
        if let Some((key, Usage::OnFirstData)) = self.target {
            self.target = Some((key, Usage::Plain));
            self.has_restarted = true;
            self.must_confirm = true;
            let checkpoints = known.checkpoints.visit_first_data()?;
            return Some(Choice {
                checkpoints,
                ..Choice::new(Action::Restart, "The command is tried on the data of the first launch.")
            });
        }
        if let Some((key, usage)) = self.target {
            let Some(control) = place.control(key) else { return self.follow_route(key, place, map, known) };
            self.target = None;
            self.may_confirm = self.must_confirm;
            return self.use_target(control, usage, place, map, known);
        }
        if std::mem::take(&mut self.may_confirm)
            && let Some(button) = confirming_button(place)
        {
            let choice = self.use_control(button, Usage::Plain, "It confirms the last action.", place, map, known);
            // A dialog that stays open would be confirmed again and again.
            self.may_confirm &= !std::mem::replace(&mut self.has_confirmed, true);
            return choice;
        }
        match self.follow_up.as_mut().and_then(|follow_up| follow_up.next(place, map)) {
            Some(FollowUpStep::Do(choice)) => return Some(choice),
            Some(FollowUpStep::Use(control)) => {
                return self.use_control(control, Usage::Plain, "A setting has just changed.", place, map, known);
            }
            None => {}
        }
        self.walk_steps = self.walk_steps.checked_sub(1)?;
        let is_closed = known.forms.is_closed(&place.screen);
        let has_checkpoints = known.config.has_checkpoints;
        let is_allowed = |control: &Control| {
            !(control.changes_language
                || (is_closed && control.is_field)
                || (control.is_destructive && !has_checkpoints))
        };
        let (control, usage) = walk::pick(place, map, &mut known.rng, is_allowed)?;
        self.use_control(control, usage, "Chosen at random, with a bias to what has run new code.", place, map, known)
    }

    /// The route is found again at each step, since the last one may have led somewhere unexpected.
    fn follow_route(&mut self, target: u64, place: &Place, map: &Map, known: &mut Knowledge) -> Option<Choice> {
        let route = map.route(place.view, |control| (control.key == target).then_some(0))?;
        if self.least_distance.is_none_or(|least| route.distance < least) {
            self.least_distance = Some(route.distance);
            self.steps_no_closer = 0;
        } else if self.steps_no_closer == MAX_STEPS_NO_CLOSER {
            return None;
        } else {
            self.steps_no_closer += 1;
        }
        match route.first_step {
            RouteStep::Use(key) => self.use_control(
                place.control(key)?,
                Usage::Plain,
                "It is on the way to something untried.",
                place,
                map,
                known,
            ),
            _ if std::mem::replace(&mut self.has_restarted, true) => None,
            RouteStep::Restart => {
                Some(Choice::new(Action::Restart, "The shortest way there is from the first screen."))
            }
            RouteStep::Reopen => Some(Choice::new(known.last_intent.clone()?, "The way there starts at this intent.")),
        }
    }

    fn use_target(
        &mut self,
        control: &Control,
        usage: Usage,
        place: &Place,
        map: &Map,
        known: &mut Knowledge,
    ) -> Option<Choice> {
        let edits_setting = matches!(usage, Usage::Vary(_))
            && place.screen.overlay.is_some()
            && matches!(forms::fields_of(place).collect::<Vec<_>>()[..], [(_, field)] if !forms::is_empty(field));
        if usage == Usage::ToggleAndLeave {
            self.follow_up = Some(FollowUp::of_toggle(known.stress.take_toggles_beside(control, place)));
        } else if edits_setting {
            self.follow_up = Some(FollowUp::of_edit());
        } else if usage == Usage::SelectSeveral || (control.is_destructive && !control.kind.is_guess()) {
            self.walk_steps = STEPS_AFTER_DELETING;
        } else if control.kind.is_lifecycle_test() {
            self.walk_steps = STEPS_AFTER_LIFECYCLE;
        }
        self.use_control(control, usage, "It has not been tried.", place, map, known)
    }

    fn use_control(
        &mut self,
        control: &Control,
        usage: Usage,
        reason: &str,
        place: &Place,
        map: &Map,
        known: &mut Knowledge,
    ) -> Option<Choice> {
        let is_typing = matches!(control.kind, ControlKind::Type | ControlKind::Submit);
        let needs_filling = usage == Usage::Plain
            && !known.forms.is_closed(&place.screen)
            && known.forms.needs_filling(control, place, map);
        if is_typing || needs_filling {
            for (field, _) in forms::fields_of(place) {
                known.stress.add(
                    field,
                    forms::variations_of(field, place).into_iter().map(Usage::Vary),
                    VARIATION_COST,
                );
            }
            let variation = if let Usage::Vary(variation) = usage { Some(variation) } else { None };
            self.filling = Some(Filling::starting_with(control, place, variation));
            return self.continue_form(place, map, known);
        }
        self.picking = Picking::confirmed_by(control, place).filter(|_| usage == Usage::Plain);
        if let Some(choice) = self.continue_picking(place, known) {
            return Some(choice);
        }
        let target = place.widget_of(control).map(|widget| widget.locator.clone());
        let action = match (usage, target) {
            (Usage::SelectSeveral, _) => {
                self.selection = Some(Selection::default());
                return self.continue_selection(place, map, known);
            }
            (Usage::Touch(style), Some(target)) => Action::SpecialTouch { style, target },
            (Usage::Drag, Some(target)) => Action::Drag { target, x: DRAG_END.0, y: DRAG_END.1 },
            _ => {
                self.last_use = Some(LastUse::of(control, place, false));
                control.action(&place.screen, |_| String::new())
            }
        };
        let mut choice = Choice::new(action, reason);
        if map.may_destroy_data(place.view, control) || control.changes_language {
            choice.checkpoints.save = known.checkpoints.protect();
            if let Some(last) = &mut self.last_use {
                last.is_protected = choice.checkpoints.save.is_some();
            }
            self.may_confirm = self.target.is_none() && known.config.has_checkpoints;
        }
        Some(choice)
    }

    fn continue_form(&mut self, place: &Place, map: &Map, known: &mut Knowledge) -> Option<Choice> {
        let mut filling = self.filling.take()?;
        match filling.next(place, map, &mut known.forms, &known.config.persona)? {
            FormStep::Fill(action) => {
                self.filling = Some(filling);
                Some(Choice::new(action, "The form is filled in before it is submitted."))
            }
            FormStep::Submit(action, button) => {
                let control = button.or_else(|| place.control_for(&action));
                self.last_use = control.map(|control| LastUse::of(control, place, filling.is_valid()));
                Some(Choice::new(action, "It submits the form."))
            }
        }
    }

    fn continue_picking(&mut self, place: &Place, known: &mut Knowledge) -> Option<Choice> {
        match self.picking.as_mut()?.next(place, &mut known.rng) {
            Some(action) => Some(Choice::new(action, "Another value is picked before the picker is confirmed.")),
            None => Some(Choice::new(self.picking.take()?.confirm(), "It confirms the picker.")),
        }
    }

    fn continue_selection(&mut self, place: &Place, map: &Map, known: &mut Knowledge) -> Option<Choice> {
        if let Some(action) = self.selection.as_mut()?.next(&place.screen) {
            return Some(Choice::new(action, "The last rows are being selected."));
        }
        self.selection = None;
        self.use_control(deleting_control(place)?, Usage::Plain, "It acts on the selected rows.", place, map, known)
    }
}

impl LastUse {
    fn of(control: &Control, place: &Place, submitted_valid_form: bool) -> Self {
        Self {
            control: control.clone(),
            view: place.view,
            screen: place.screen.id,
            content: stable_hash(place.screen.content()),
            checked: count_checked(place),
            submitted_valid_form,
            is_protected: false,
            was_in_menu: place.screen.overlay.as_deref() == Some("menu"),
            was_in_list_dialog: place.screen.overlay.as_deref() == Some("dialog")
                && count_checked(place) == 0
                && place.widget_of(control).is_some_and(|widget| widget.locator.role == Role::Row),
            was_sign_in: submitted_valid_form && forms::is_sign_in(&place.screen),
        }
    }
}

/// Gives the control the usages that its effect calls for.
fn learn(last: &LastUse, place: &Place, map: &Map, known: &mut Knowledge) {
    let LastUse { control, .. } = last;
    let screen = &place.screen;
    let changed_nothing = screen.toasts.is_empty() && stable_hash(screen.content()) == last.content;
    let was_harmless = control.is_destructive && !map.may_destroy_data(last.view, control);
    if last.is_protected && (changed_nothing || was_harmless) {
        known.checkpoints.release();
    }
    if last.submitted_valid_form && changed_nothing {
        known.forms.count_miss(control.activity_key);
    }
    if last.was_sign_in && known.config.has_network && forms::is_sign_in(screen) {
        known.forms.count_refused_sign_in();
    }
    let was_command = last.was_in_menu || (last.was_in_list_dialog && map.actions_since_progress == 0);
    let is_on_same_screen = screen.id == last.screen && !control.is_in_picker;
    let was_checked = is_on_same_screen && count_checked(place) != last.checked;
    // Some settings show their value only in their text, and so are another control for each value.
    let was_renamed = is_on_same_screen
        && place.control(control.key).is_none()
        && (map.actions_since_progress == 0 || place.controls.iter().any(|other| has_same_title(other, control)));
    let stress = &mut known.stress;
    match control.kind {
        ControlKind::Touch
            if was_command
                && known.config.has_checkpoints
                && !control.changes_language
                && !screen.follows_picker
                && !control.is_destructive =>
        {
            stress.add(
                control,
                [Usage::OnFirstData, Usage::Touch(TouchStyle::TouchAndLeave), Usage::Touch(TouchStyle::DoubleTouch)],
                FIRST_DATA_COST,
            )
        }
        ControlKind::Touch
            if control.is_field || control.is_destructive || control.changes_language || last.was_sign_in => {}
        ControlKind::Touch if screen.follows_picker => {
            stress.add(control, [TouchStyle::TouchAndCancel, TouchStyle::TouchAndRotate].map(Usage::Touch), PICKER_COST)
        }
        ControlKind::Touch if screen.id != last.screen && !Concept::Cancel.is_in(&control.name) => {
            stress.add_timed_touches(control, TIMING_COST)
        }
        ControlKind::Touch if was_renamed => stress.add(control, [Usage::ToggleAndLeave], TOGGLE_COST),
        // Once for each of its states.
        ControlKind::Touch if was_checked => stress.add(control, [Usage::ToggleAndLeave; 2], TOGGLE_COST),
        ControlKind::LongTouch if stress.count_in_group(control) == 0 => {
            let keeps_rows =
                screen.overlay.is_none() && place.controls.iter().any(|other| other.kind == ControlKind::LongTouch);
            if let Some(delete) = deleting_control(place).filter(|_| keeps_rows) {
                stress.add_selection(control, delete, SELECTION_COST);
            } else if keeps_rows {
                stress.add(control, [Usage::Drag], DRAG_COST);
            }
        }
        _ => {}
    }
}

/// A row's name is its title and then its summary.
fn has_same_title(a: &Control, b: &Control) -> bool {
    a.name.split_once(", ").zip(b.name.split_once(", ")).is_some_and(|((own, _), (others, _))| own == others)
}

fn deleting_control(place: &Place) -> Option<&Control> {
    place.controls.iter().find(|control| control.kind == ControlKind::Touch && control.is_destructive)
}

fn count_checked(place: &Place) -> usize {
    place.screen.widgets.iter().filter(|widget| widget.is(State::Checked)).count()
}

fn confirming_button(place: &Place) -> Option<&Control> {
    place.screen.overlay.as_ref()?;
    let confirms = |control: &&Control| {
        let widget = place.widget_of(control).filter(|_| control.kind == ControlKind::Touch);
        widget.is_some_and(|widget| {
            widget.locator.resource_id == "button1" || control.is_destructive || widget.asks_for(Concept::Submit)
        })
    };
    place.controls.iter().rfind(confirms)
}
