//! What a run's state comes to: the gates and the verdict.

use serde::Serialize;

use super::{Outcome, ProblemKind, RunState, Status};
use crate::screen::wire_name;
use crate::text::{count, one_line};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Clean,
    Crashed,
    CouldNotTest,
    GateFailed,
}

pub struct Gate {
    /// As the user asked for it.
    pub name: String,
    /// A clause that says what fell short.
    pub shortfall: Option<String>,
}

impl Gate {
    fn new(name: String, has_failed: bool, shortfall: String) -> Self {
        Self { name, shortfall: has_failed.then_some(shortfall) }
    }
}

impl RunState {
    /// A new crash stands however the run ended, unless the ending overrides it.
    pub fn verdict(&self) -> Verdict {
        match &self.ending {
            Some(ending) if ending.overrides_crashes => Verdict::CouldNotTest,
            _ if self.count_crashes(Status::New) > 0 => Verdict::Crashed,
            _ if !self.was_tested() => Verdict::CouldNotTest,
            _ if !self.failed_gates().is_empty() => Verdict::GateFailed,
            _ if self.count_not_compared() > 0 || self.why_undecided().is_some() => Verdict::CouldNotTest,
            _ => Verdict::Clean,
        }
    }

    pub fn was_tested(&self) -> bool {
        self.ending.as_ref().is_some_and(|ending| !ending.could_not_test)
    }

    /// For a run that could not test, the cause and the next step.
    pub fn why_not_tested(&self) -> String {
        let not_compared = self.findings().into_iter().filter(|record| self.is_gated(record));
        let mut reasons = not_compared.filter_map(|record| match self.explained_status(record) {
            (Status::NotCompared, why) if self.was_tested() => why,
            _ => None,
        });
        match reasons.next() {
            Some(why) => {
                let findings = count(self.count_not_compared(), "finding", "findings");
                format!("{findings} would fail the run if new, but {why}")
            }
            None => match self.why_undecided().filter(|_| self.was_tested()) {
                Some((cause, next_step)) => format!("{cause}; {next_step}"),
                None => self.stopped_because().to_owned(),
            },
        }
    }

    /// What was left open that could have failed the run, and the next step.
    pub fn why_undecided(&self) -> Option<(String, &'static str)> {
        match self.count_undecided() {
            0 => self.untested_tests().map(|untested| (untested, "the report says what each needs")),
            undecided => {
                let signs = count(undecided, "sign of wrong data was", "signs of wrong data were");
                Some((format!("{signs} not replayed in time"), "allow more with --deadline or --repro-time"))
            }
        }
    }

    pub fn gates(&self) -> Vec<Gate> {
        let mut gates = if self.info.is_shard { Vec::new() } else { self.coverage_gates() };
        if self.info.gates.no_suspected_crash {
            let suspected = self.count_crashes(Status::NeedsRealDevice);
            let shortfall = format!("{} a real device to confirm", count(suspected, "crash needs", "crashes need"));
            gates.push(Gate::new("--fail-on suspected".to_owned(), suspected > 0, shortfall));
        }
        gates.extend(self.finding_gates());
        if self.info.gates.goals_done {
            for (goal, outcome) in self.goals() {
                let goal = one_line(goal, 100);
                let shortfall = format!("the goal \"{goal}\" was not done");
                gates.push(Gate::new(format!("--goal {goal}"), outcome != Some(Outcome::Done), shortfall));
            }
        }
        gates
    }

    fn finding_gates(&self) -> Vec<Gate> {
        let problems = self.problems();
        let failing =
            |kind| problems.iter().filter(|(record, problem)| problem.kind == kind && self.fails_run(record)).count();
        let mut gates = Vec::new();
        if !self.info.checks.is_empty() {
            let failed = failing(ProblemKind::Check);
            let shortfall = format!("{} failed", count(failed, "check", "checks"));
            gates.push(Gate::new("--check".to_owned(), failed > 0, shortfall));
        }
        for &kind in &self.info.gates.fail_on {
            let (name, new) = (wire_name(&kind), failing(kind));
            let shortfall = format!("it has {new} new {name} {}", if new == 1 { "finding" } else { "findings" });
            gates.push(Gate::new(format!("--fail-on {name}"), new > 0, shortfall));
        }
        gates
    }

    fn coverage_gates(&self) -> Vec<Gate> {
        let mut gates = Vec::new();
        if let Some(least) = self.info.gates.fail_under {
            let reached = (self.coverage() * 10.0).floor() / 10.0;
            let shortfall = format!("it reached {reached}% of the activities, under {least}%");
            gates.push(Gate::new(format!("--fail-under {least}"), self.coverage() < least, shortfall));
        }
        if let Some(least) = self.info.gates.fail_under_changed {
            let (covered, counted) =
                self.changes.as_ref().map_or((0, 0), |changes| (changes.covered(), changes.methods.len()));
            let has_failed = self.changes.is_none() || (covered as f64) * 100.0 < least * counted as f64;
            let shortfall = format!("it ran {covered} of the {counted} changed methods, under {least}%");
            gates.push(Gate::new(format!("--fail-under-changed {least}"), has_failed, shortfall));
        }
        if let Some(least) = self.info.gates.min_screens {
            let seen = self.screens.len();
            let shortfall = format!("it saw {}, fewer than {least}", count(seen, "screen", "screens"));
            gates.push(Gate::new(format!("--min-screens {least}"), (seen as u64) < least, shortfall));
        }
        for text in &self.info.gates.must_reach {
            let shown = one_line(text, 100);
            let shortfall = format!("it never reached \"{shown}\"");
            gates.push(Gate::new(format!("--must-reach {shown}"), !self.texts_reached.contains(text), shortfall));
        }
        gates
    }

    pub fn failed_gates(&self) -> Vec<String> {
        self.gates().into_iter().filter_map(|gate| gate.shortfall).chain(self.test_shortfalls()).collect()
    }

    /// The user's goals. One that was never begun has no outcome.
    pub fn goals(&self) -> impl Iterator<Item = (&str, Option<Outcome>)> {
        let outcome =
            |goal: &str| self.tasks.iter().rfind(|task| task.is_goal && task.goal == goal).map(|task| task.outcome);
        self.info.goals.iter().map(move |goal| (goal.as_str(), outcome(goal)))
    }
}
