//! Finds the control that is cheapest to get to and try, and goes there.

use std::collections::BTreeMap;

use super::usages::Usage;
use crate::action::Action;
use crate::agent::acting::Agent;
use crate::agent::environment::Stop;
use crate::map::{Control, ControlKind, Place, RouteStep};
use crate::screen::{Screen, ScreenId};

/// A control that two tasks could not get to is left for the next round.
const MAX_FAILURES: u32 = 2;
/// For each route that has failed to reach a control's view since the control was last seen.
const UNREACHED_COST: u32 = 10;
/// A route is given up after this many steps that brought its end no closer. The app's data has usually changed.
const MAX_STEPS_NO_CLOSER: u32 = 5;

#[derive(Default)]
pub struct Routes {
    /// By round and control.
    failures: BTreeMap<(u32, u64), u32>,
    /// By a control's key, the routes that have failed to reach its view.
    unreached: BTreeMap<u64, u32>,
    /// By the screen that it led to, the last touch that did, and the screen that it was on.
    openers: BTreeMap<ScreenId, (ScreenId, Action)>,
    /// The last control that led to another screen, and that screen.
    last_opener: Option<(Control, ScreenId)>,
}

pub struct Target {
    pub control: Control,
    /// In actions.
    pub distance: u32,
    /// The keys of all the controls in its view.
    neighbours: Vec<u64>,
}

impl Routes {
    pub fn note_step(&mut self, from: &Place, action: &Action, to: &Place) {
        for control in &to.controls {
            self.unreached.remove(&control.key);
        }
        if !matches!(action, Action::Touch { .. } | Action::SwipeScreen { .. }) || from.screen.id == to.screen.id {
            return;
        }
        self.last_opener = from.control_for(action).map(|control| (control.clone(), to.screen.id));
        if from.screen.overlay.is_none() && action.uses_a_control() {
            self.openers.insert(to.screen.id, (from.screen.id, action.clone()));
        }
    }

    pub fn control_that_opened(&self, screen: &Screen) -> Option<&Control> {
        self.last_opener.as_ref().filter(|(_, opened)| *opened == screen.id).map(|(control, _)| control)
    }

    pub fn opener_of(&self, screen: &Screen) -> Option<(ScreenId, Action)> {
        self.openers.get(&screen.id).cloned()
    }

    pub fn count_failure(&mut self, round: u32, control: &Control) {
        *self.failures.entry((round, control.key)).or_default() += 1;
    }
}

impl Agent<'_> {
    /// The control for which the route's cost plus its own is least. One with no cost is not wanted.
    pub fn find_target(&self, cost_of: impl Fn(&Control) -> Option<u32>) -> Option<Target> {
        let Routes { failures, unreached, .. } = &self.routes;
        let route = self.map.route(self.place.view, |control| {
            let cost = cost_of(control)?;
            let has_failed = failures.get(&(self.map.round, control.key)) >= Some(&MAX_FAILURES);
            let misses = unreached.get(&control.key).copied().unwrap_or_default();
            (!has_failed && !self.map.is_claimed(control)).then_some(cost + misses * UNREACHED_COST)
        })?;
        let neighbours = route.end.iter().map(|control| control.key).collect();
        Some(Target { control: route.target.clone(), distance: route.distance, neighbours })
    }

    /// Returns the control as the screen has it now.
    pub fn go_to(&mut self, target: &Target) -> Result<Control, Stop> {
        match self.follow_route(&target.control) {
            Err(Stop::AppStopped | Stop::Refused | Stop::Missed | Stop::TooLong) => {
                self.routes.count_failure(self.map.round, &target.control);
                for &key in &target.neighbours {
                    *self.routes.unreached.entry(key).or_default() += 1;
                }
                Err(Stop::Missed)
            }
            result => result,
        }
    }

    /// The route is found again at each step, since the last one may have led somewhere unexpected.
    pub fn follow_route(&mut self, target: &Control) -> Result<Control, Stop> {
        // Otherwise any screen of the activity will do, which matters once the app's data has changed.
        let needs_its_screen = matches!(target.kind, ControlKind::Scroll(_))
            || (self.map.stats(target.key).tries == 0 && self.map.stats(target.activity_key).tries > 0);
        let is_target = |control: &Control| {
            control.key == target.key || (!needs_its_screen && control.activity_key == target.activity_key)
        };
        let (mut least_distance, mut steps_no_closer, mut has_restarted) = (u32::MAX, 0, false);
        loop {
            if let Some(control) = self.place.controls.iter().find(|control| is_target(control)) {
                return Ok(control.clone());
            }
            let route = self.map.route(self.place.view, |control| is_target(control).then_some(0));
            let (distance, step) = route.map(|route| (route.distance, route.first_step)).ok_or(Stop::Missed)?;
            steps_no_closer = if distance < least_distance { 0 } else { steps_no_closer + 1 };
            least_distance = least_distance.min(distance);
            match step {
                _ if steps_no_closer > MAX_STEPS_NO_CLOSER => return Err(Stop::Missed),
                RouteStep::Use(next) => {
                    let control = self.place.control(next).ok_or(Stop::Missed)?.clone();
                    self.use_control(&control, Usage::Plain, "It is on the way to something untried.")?;
                }
                RouteStep::Restart if std::mem::replace(&mut has_restarted, true) => return Err(Stop::Missed),
                RouteStep::Restart => {
                    self.perform(Action::Restart, "The shortest way there is from the first screen.")?
                }
            }
        }
    }
}
