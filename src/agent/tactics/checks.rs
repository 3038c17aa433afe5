//! Plays the user's checks wherever they apply.

use std::collections::BTreeMap;

use super::{Candidate, Tactic};
use crate::action::{Action, Next, Script, ScriptStep};
use crate::agent::acting::Agent;
use crate::agent::environment::Stop;
use crate::agent::task::Note;
use crate::oracle::{Problem, ProblemKind};
use crate::screen::Screen;
use crate::text::{short_id, stable_hash};

/// For a step's control to appear, or for an expectation to be met.
const WAITS_MILLIS: [u64; 2] = [1000, 2000];
/// Each play of a check adds this many actions to the wait for the next.
const BACKOFF: u64 = 8;

#[derive(Default)]
pub struct Checks {
    /// By a check's index: how often it has been played, and the action from which it is due again.
    plays: BTreeMap<usize, (u64, u64)>,
}

impl Checks {
    fn least_played(&self, agent: &Agent) -> Option<usize> {
        let checks = &agent.config.checks;
        let is_due = |&index: &usize| {
            self.plays.get(&index).is_none_or(|&(_, from)| agent.directions.actions >= from)
                && applies(&checks[index].script, agent.screen())
        };
        (0..checks.len()).filter(is_due).min_by_key(|index| self.plays.get(index))
    }
}

impl Tactic for Checks {
    fn candidate(&mut self, agent: &Agent) -> Option<Candidate> {
        self.least_played(agent).map(|_| Candidate::HERE)
    }

    fn run(&mut self, agent: &mut Agent) -> Result<(), Stop> {
        let Some(index) = self.least_played(agent) else { return Ok(()) };
        let result = play(index, agent);
        let (plays, due_from) = self.plays.entry(index).or_default();
        *plays += 1;
        // A check that has failed is not played again.
        *due_from =
            if matches!(result, Ok(false)) { u64::MAX } else { agent.directions.actions + 1 + *plays * BACKOFF };
        result.map(drop)
    }
}

/// False if the check has failed. A step that cannot be taken only shows that it does not apply here.
fn play(index: usize, agent: &mut Agent) -> Result<bool, Stop> {
    let check = &agent.config.checks[index];
    let Some(script) = check.script.with_values(&agent.place.screen, &mut agent.rng) else { return Ok(true) };
    agent.context.notes.push(Note::CheckStarted(check.name.clone()));
    let reason = format!("It is a step of the check {}.", check.name);
    let mut test = Vec::from_iter(check.script.when.clone().map(|when| Action::Expect { that: Box::new(when) }));
    let mut has_passed = true;
    let mut cursor = script.cursor();
    loop {
        let (step, number) = match cursor.advance(|condition| Ok::<_, Stop>(condition.holds_on(agent.screen())))? {
            Next::Step(index) => (&script.steps[index], index + 1),
            Next::Endless(_) => return Ok(true),
            Next::End => break,
        };
        match take_step(step, agent, &reason)? {
            Some(action) => test.push(action),
            None if step.is_optional => {}
            None if step.action.is_assertion() => {
                test.push(step.action.clone());
                agent.context.notes.push(Note::CheckFailed(Box::new(Problem {
                    id: short_id(stable_hash(["check", &check.name])),
                    title: format!("The check {} failed", check.name),
                    detail: format!("Its step {number} did not hold: {step}"),
                    test,
                    ..Problem::new(ProblemKind::Check, "check", &check.name, agent.screen())
                })));
                has_passed = false;
                break;
            }
            None => return Ok(true),
        }
    }
    agent.context.notes.push(Note::CheckFinished(check.name.clone()));
    Ok(has_passed)
}

/// The action that the step came to, or None if it could not be taken.
fn take_step(step: &ScriptStep, agent: &mut Agent, reason: &str) -> Result<Option<Action>, Stop> {
    let waits =
        step.timeout.map_or(WAITS_MILLIS, |timeout| [timeout / 3, timeout * 2 / 3].map(|it| it.as_millis() as u64));
    for millis in waits {
        if step.on(agent.screen()).is_none() {
            agent.try_step(Action::Wait { millis }, reason)?;
        }
    }
    match step.on(agent.screen()) {
        // These change nothing, and would only lengthen the steps to other findings.
        Some(met) if met.count_on(agent.screen()).is_some() => Ok(Some(met)),
        None => Ok(None),
        Some(action) => Ok(agent.try_step(action.clone(), reason)?.then_some(action)),
    }
}

/// With no `when`, a check applies wherever its first step can be taken.
fn applies(script: &Script, screen: &Screen) -> bool {
    match &script.when {
        Some(when) => when.holds_on(screen),
        None => script.steps.first().is_some_and(|step| step.action.is_assertion() || step.on(screen).is_some()),
    }
}
