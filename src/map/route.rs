//! The cheapest known way to a control.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::{Control, Kind, Map, ViewId};

/// In actions. A restart is one action, but slower, and it loses what is half done.
const RESTART_COST: u32 = 12;
const DESTRUCTIVE_COST: u32 = 20;
/// A control that leads somewhere else every time is little use on a route.
const MAX_SURPRISE_COST: u32 = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// The control with this key, in the view where the route starts.
    Use(u64),
    Restart,
    /// The way in from outside that was last used.
    Reopen,
}

pub struct Route<'a> {
    pub target: &'a Control,
    pub first_step: Step,
}

impl Map {
    /// The control for which the way there plus its price is least. One with no price is not wanted.
    pub fn route(&self, from: ViewId, mut price: impl FnMut(&Control) -> Option<u32>) -> Option<Route<'_>> {
        let mut queue = BinaryHeap::from([Reverse((0, from, None))]);
        queue.extend(self.home.map(|home| Reverse((RESTART_COST, home, Some(Step::Restart)))));
        queue.extend(self.opened_at.map(|view| Reverse((RESTART_COST, view, Some(Step::Reopen)))));
        let mut settled = BTreeSet::new();
        let mut best: Option<(u32, Route)> = None;
        while let Some(Reverse((distance, view, first_step))) = queue.pop() {
            if best.as_ref().is_some_and(|(cost, _)| distance >= *cost) {
                break;
            }
            if !settled.insert(view) {
                continue;
            }
            for control in &self.views[view].controls {
                let first_step = first_step.unwrap_or(Step::Use(control.key));
                if let Some(cost) = price(control).map(|price| distance + price)
                    && best.as_ref().is_none_or(|(least, _)| cost < *least)
                {
                    best = Some((cost, Route { target: control, first_step }));
                }
                if let Some((next, cost)) = self.edge(view, control) {
                    queue.push(Reverse((distance + cost, next, Some(first_step))));
                }
            }
        }
        best.map(|(_, route)| route)
    }

    /// Where the control is expected to lead, and what that is worth in actions.
    fn edge(&self, view: ViewId, control: &Control) -> Option<(ViewId, u32)> {
        let record = self.record_of(control.key);
        if record.withdrawn || control.kind.is_a_shake() {
            return None;
        }
        let caution = if control.is_destructive { DESTRUCTIVE_COST } else { 0 };
        let cost = 1 + caution + record.surprises.min(MAX_SURPRISE_COST);
        match record.leads_to {
            Some(next) => Some((next, cost)),
            None if record.tries > 0 => None,
            None => match self.views[view].came_from.filter(|_| control.kind == Kind::Back) {
                Some(parent) => Some((parent, cost)),
                None => self.hearsay.get(&control.key).map(|said| (said.to, cost)),
            },
        }
    }
}
