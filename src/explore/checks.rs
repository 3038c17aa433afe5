//! Plays one of the user's checks on the current screen.

use super::detour::Cut;
use super::explorer::Explorer;
use crate::action::{Action, ScriptStep};
use crate::events::{Event, Problem, ProblemKind};
use crate::map::Effect;
use crate::screen::Screen;
use crate::text::{short_id, stable_hash};

/// For a step's control to appear, or for an expectation to be met.
const WAITS_MILLIS: [u64; 2] = [1000, 2000];

impl Explorer<'_> {
    /// A step that cannot be taken only shows that the check does not apply here.
    pub(super) fn play_check(&mut self, index: usize, start: &Screen) -> Result<Effect, Cut> {
        let check = &self.worker.settings.checks[index];
        let Some(steps) = check.script.steps_with_values(start, &mut self.rng) else { return Ok(Effect::Done) };
        self.recorder().emit(Event::CheckStarted { name: check.name.clone() })?;
        let reason = format!("It is a step of the check {}.", check.name);
        let mut test = Vec::from_iter(check.script.when.clone().map(|when| Action::Expect { that: Box::new(when) }));
        let mut screen = start.clone();
        for (step, number) in steps.iter().zip(1..) {
            match self.take_check_step(step, &mut screen, &reason)? {
                Some(action) => test.push(action),
                None if step.action.is_assertion() => {
                    test.push(step.action.clone());
                    let problem = Problem {
                        id: short_id(stable_hash(["check", &check.name])),
                        title: format!("The check {} failed", check.name),
                        detail: format!("Its step {number} did not hold: {step}"),
                        test,
                        ..Problem::new(ProblemKind::Check, "check", &check.name, &screen)
                    };
                    self.record_problems(vec![problem.into()])?;
                    self.schedule.retire_check(index);
                    break;
                }
                None => return Ok(Effect::Done),
            }
        }
        self.recorder().emit(Event::CheckFinished { name: check.name.clone() })?;
        Ok(Effect::Done)
    }

    /// The action that the step came to, or None if it could not be taken.
    fn take_check_step(&mut self, step: &ScriptStep, screen: &mut Screen, reason: &str) -> Result<Option<Action>, Cut> {
        for millis in WAITS_MILLIS {
            if step.on(screen).is_none() {
                *screen = self.try_step(Action::Wait { millis }, reason)?.0;
            }
        }
        match step.on(screen) {
            // These change nothing, and would only lengthen the steps to other findings.
            met @ (None | Some(Action::Expect { .. } | Action::ExpectNot { .. })) => Ok(met),
            Some(action) => {
                let (after, was_done) = self.try_step(action.clone(), reason)?;
                *screen = after;
                Ok(was_done.then_some(action))
            }
        }
    }
}
