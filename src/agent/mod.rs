//! The loop: Plan → Observe → Act → Observe → … → Reflect → Plan.
//!
//! The agent is given screens and returns actions and notes. It touches no device and no file.

mod loading;
mod loops;
mod mind;
mod model;
mod random;
mod rules;
mod strategy;

#[cfg(test)]
mod tests;

pub use mind::{Choice, Note};
pub use strategy::{Minds, Strategy};

use self::loading::Patience;
use self::loops::LoopGuard;
use self::mind::{Move, Situation, Task, TaskStep};
use crate::action::Action;
use crate::events::Outcome;
use crate::map::{Effect, Map, Place};
use crate::model::ModelError;
use crate::screen::{Diff, Screen};

/// A task that goes in circles this often is given up.
const MAX_LOOPS: u32 = 2;

pub struct Agent {
    minds: Minds,
    map: Map,
    guard: LoopGuard,
    patience: Patience,
    task: Option<Task>,
    /// The action that has been handed out and not yet observed.
    pending: Option<Pending>,
    notes: Vec<Note>,
}

struct Pending {
    place: Place,
    action: Action,
    effect: Effect,
    toasts: Vec<String>,
}

pub enum Decision {
    Do(Choice),
    /// There is no more to do, for this reason.
    Stop(&'static str),
}

impl Agent {
    pub fn new(minds: Minds) -> Self {
        let (map, guard, patience) = Default::default();
        Self { minds, map, guard, patience, task: None, pending: None, notes: Vec::new() }
    }

    /// Takes the screen as it is now and how the last action ended, and says what to do next.
    pub fn next(&mut self, mut screen: Screen, effect: Effect) -> Result<Decision, ModelError> {
        if let Some(pending) = &mut self.pending {
            pending.toasts.append(&mut screen.toasts);
            screen.toasts.clone_from(&pending.toasts);
            if pending.effect == Effect::Done {
                pending.effect = effect;
            }
        }
        let just_launched = self.pending.as_ref().is_none_or(Pending::was_followed_by_launch);
        if let Some(millis) = self.patience.wait_for(&screen, just_launched) {
            return Ok(Decision::Do(Choice::new(Action::Wait { millis }, "The screen is still loading.")));
        }
        let before = self.pending.take();
        let arrival = before.as_ref().filter(|before| !before.was_followed_by_launch());
        let place = self.map.visit(screen, arrival.map(|before| (&before.place, &before.action)));
        let observed = before.map_or(Ok(()), |before| self.observe(before, &place));
        let decision = match observed.and_then(|()| self.decide(&place)) {
            Ok(decision) => decision,
            Err(error) => {
                self.abandon_task("The model could not go on.");
                self.minds.carry_on_without_model(error, &mut self.notes)?;
                self.decide(&place)?
            }
        };
        if let Decision::Do(choice) = &decision {
            self.pending =
                Some(Pending { place, action: choice.action.clone(), effect: Effect::Done, toasts: Vec::new() });
        }
        Ok(decision)
    }

    pub fn take_notes(&mut self) -> Vec<Note> {
        std::mem::take(&mut self.notes)
    }

    pub fn abandon_task(&mut self, why: &str) {
        if self.task.take().is_some() {
            self.notes.push(Note::TaskEnded {
                outcome: Outcome::Abandoned,
                summary: why.to_owned(),
                lessons: Vec::new(),
            });
        }
    }

    fn observe(&mut self, before: Pending, place: &Place) -> Result<(), ModelError> {
        let Pending { place: from, action, effect, .. } = before;
        self.map.record(&from, &action, &effect, place);
        let looped = self.guard.record(&from.screen, &action);
        if looped.is_some() {
            self.map.withdraw(&from, &action);
        }
        let Some(task) = &mut self.task else { return Ok(()) };
        let observation = match &effect {
            Effect::Done => {
                let diff = Diff::between(&from.screen, &place.screen);
                let situation = Situation { place, map: &self.map };
                self.minds.of(task.by).observe(&situation, &action, &diff, &mut self.notes)?
            }
            Effect::Refused(why) => format!("Not done: {why}."),
            Effect::Detour => "It led out of bounds, and Back returned from there.".to_owned(),
            Effect::LeftApp => "The app went out of sight and was opened again.".to_owned(),
            Effect::Crashed => "The app stopped and was launched again.".to_owned(),
        };
        self.notes.push(Note::Observation(observation.clone()));
        task.loops += u32::from(looped.is_some());
        task.warning = looped;
        task.steps.push(TaskStep {
            control: from.control_for(&action).map(|control| control.key),
            action,
            effect,
            observation,
        });
        Ok(())
    }

    fn decide(&mut self, place: &Place) -> Result<Decision, ModelError> {
        if let Some(choice) = self.continue_task(place)? {
            return Ok(Decision::Do(choice));
        }
        loop {
            let situation = Situation { place, map: &self.map };
            if let Some((by, plan)) = self.minds.plan(&situation, &mut self.notes)? {
                self.notes.push(Note::TaskStarted {
                    goal: plan.goal.clone(),
                    end_condition: plan.end_condition.clone(),
                    by,
                });
                self.task = Some(Task::new(&plan, by));
                return Ok(Decision::Do(plan.first));
            }
            if !self.minds.has_rules() || !self.map.start_new_round() {
                return Ok(Decision::Stop("nothing was left to try"));
            }
        }
    }

    /// The open task's next action. If it has none, it is reflected on and closed.
    fn continue_task(&mut self, place: &Place) -> Result<Option<Choice>, ModelError> {
        let Some(task) = &self.task else { return Ok(None) };
        let situation = Situation { place, map: &self.map };
        let mind = self.minds.of(task.by);
        if task.steps.len() < task.max_actions
            && task.loops < MAX_LOOPS
            && let Move::Do(choice) = mind.act(&situation, task, &mut self.notes)?
        {
            return Ok(Some(choice));
        }
        let reflection = mind.reflect(&situation, task, &mut self.notes)?;
        self.notes.push(Note::TaskEnded {
            outcome: reflection.outcome,
            summary: reflection.summary,
            lessons: reflection.lessons,
        });
        self.task = None;
        Ok(None)
    }
}

impl Pending {
    fn was_followed_by_launch(&self) -> bool {
        self.action == Action::Restart || matches!(self.effect, Effect::LeftApp | Effect::Crashed)
    }
}
