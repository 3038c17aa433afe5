//! What the reproducer knows of a finding: its id, and the paths that may lead to it.

use std::time::Duration;

use super::REPLAYS;
use super::replay::{LAST_WAIT, Replay, ReplayOptions, ReplayOutcome};
use super::sign_ins::{count_sign_ins, forms, is_sign_in};
use crate::action::Action;
use crate::events::{CrashRecord, FindingRecord, ProblemKind, RecordedStep, RunState, Status};
use crate::screen::Locator;
use crate::session::AppData;

/// Steps that are kept or dropped together.
pub type StepGroup = Vec<RecordedStep>;

pub struct Case {
    pub id: String,
    pub title: String,
    /// None for a crash.
    pub kind: Option<ProblemKind>,
    /// The steps that follow any path, of which the last must fail. Without any, an oracle must see the finding.
    pub test: Vec<RecordedStep>,
    pub fails_run: bool,
    /// How long it may take to show after its last step.
    pub last_wait: Duration,
    /// Shortest first.
    pub paths: Vec<Vec<RecordedStep>>,
    /// What is known of it so far, to replay if no path leads to it.
    pub best_steps: Vec<RecordedStep>,
    pub is_behind_sign_in: bool,
    pub began_fresh: bool,
    pub times_seen: u64,
    /// How many of its replays showed it, in this run so far.
    pub reproduced: Option<u32>,
}

impl Case {
    pub fn with_status(state: &RunState, status: Status) -> Vec<Self> {
        let records = state.crashes.iter().filter(|record| state.status(record).0 == status);
        records.map(|record| Self::of(record, state)).collect()
    }

    fn of(record: &CrashRecord, state: &RunState) -> Self {
        let history = state.history_of(&record.position);
        let mut paths = history.paths_to(&record.position);
        // A later sighting may have come by a shorter way, or by one that is easier to take again.
        for position in record.later_positions.iter().filter(|later| later.began_fresh == record.position.began_fresh) {
            let path = state.history_of(position).first_path_to(position);
            let changes_settings = path.iter().any(|step| matches!(step.action, Action::Configure { .. }));
            if count_sign_ins(&path) == 0 && !changes_settings && !paths.contains(&path) {
                // Shortening drops most of the typing.
                let length = |path: &[RecordedStep]| path.iter().filter(|step| step.action.typing().is_none()).count();
                let longer = paths.iter().position(|other| length(other) > length(&path));
                paths.insert(longer.unwrap_or(paths.len()), path);
            }
        }
        Self {
            id: record.crash.id.clone(),
            title: record.crash.headline(),
            kind: None,
            test: Vec::new(),
            fails_run: state.status(record).0 == Status::New,
            last_wait: record.crash.delay().unwrap_or(LAST_WAIT),
            paths,
            best_steps: state.steps_to(record),
            is_behind_sign_in: count_sign_ins(&history.first_path_to(&record.position)) > 0,
            began_fresh: record.position.began_fresh,
            times_seen: record.times_seen(),
            reproduced: record.reproduction.as_ref().map(|reproduction| reproduction.reproduced),
        }
    }

    /// Those that fail the run come first. The model's opinion can be replayed only if it points to the screen.
    pub fn of_findings(state: &RunState, status: Status) -> Vec<Self> {
        let can_be_seen = |record: &&FindingRecord| !record.is_models_opinion() || !record.problem.test.is_empty();
        let records =
            state.findings().into_iter().filter(can_be_seen).filter(|record| state.finding_status(record).0 == status);
        let mut cases: Vec<_> = records.map(|record| Self::of_finding(record, state)).collect();
        cases.sort_by_key(|case| !case.fails_run);
        cases
    }

    fn of_finding(record: &FindingRecord, state: &RunState) -> Self {
        let history = state.history_of(&record.position);
        let best_steps = state.steps_to_finding(record);
        let mut paths = history.paths_to(&record.position);
        if record.is_models_opinion() {
            paths.retain(|path| path.len() > best_steps.len());
            paths.insert(0, best_steps.clone());
        }
        Self {
            id: record.problem.id.clone(),
            title: record.problem.title.clone(),
            kind: Some(record.problem.kind),
            test: record.problem.test.iter().cloned().map(RecordedStep::new).collect(),
            fails_run: state.fails_run(record),
            last_wait: Duration::ZERO,
            paths,
            is_behind_sign_in: count_sign_ins(&best_steps) > 0,
            best_steps,
            began_fresh: record.position.began_fresh,
            times_seen: 1,
            reproduced: record.reproduction.as_ref().map(|reproduction| reproduction.reproduced),
        }
    }

    pub fn options(&self, data: AppData, step_timeout: Duration) -> ReplayOptions<'_> {
        let has_oracle = self.kind.is_some() && self.test.is_empty();
        ReplayOptions {
            last_wait: self.last_wait,
            problem: has_oracle.then_some(&self.id),
            strict_steps: self.test.len(),
            ..ReplayOptions::new(data, step_timeout)
        }
    }

    pub fn with_test(&self, path: &[RecordedStep]) -> Vec<RecordedStep> {
        [path, &self.test].concat()
    }

    /// If the replay of a path and the test showed the finding, the steps of the path that were taken.
    pub fn shown_by<'a>(&self, replay: &'a Replay, path: &[RecordedStep]) -> Option<&'a [RecordedStep]> {
        match &replay.outcome {
            ReplayOutcome::Found(finding) if finding.id == self.id => Some(&replay.taken),
            ReplayOutcome::Stuck(index, _) if !self.test.is_empty() && index + 1 == path.len() + self.test.len() => {
                replay.taken.get(..(replay.taken.len() + 1).checked_sub(self.test.len())?)
            }
            _ => None,
        }
    }

    pub fn is_fully_reproduced(&self) -> bool {
        self.reproduced == Some(REPLAYS)
    }
}

/// The setup script's steps make one group. So does a sign-in, since half of one would be a wrong password.
pub fn group_steps(steps: &[RecordedStep]) -> Vec<StepGroup> {
    let mut groups = Vec::new();
    for run in steps.chunk_by(|a, b| a.is_setup == b.is_setup) {
        if run[0].is_setup {
            groups.push(run.to_vec());
            continue;
        }
        for form in forms(run) {
            let size = if is_sign_in(form) { form.len() } else { 1 };
            groups.extend(form.chunks(size).map(<[RecordedStep]>::to_vec));
        }
    }
    groups
}

/// The steps without their switches of language, if they have any. A control that was named in another language is
/// given by its place instead.
pub fn without_locale(groups: &[StepGroup]) -> Option<Vec<StepGroup>> {
    let mut steps = Vec::new();
    let mut is_translated = false;
    for step in groups.iter().flatten() {
        match (&step.action, step.action.target().zip(step.place)) {
            (Action::Configure { to }, _) => {
                is_translated = to.locale.is_some();
                steps.extend((!is_translated).then(|| step.clone()));
            }
            (action, Some(((target, _), nth))) if is_translated => {
                let action = action.aimed_at(Locator { name: String::new(), nth, ..target.clone() });
                steps.push(RecordedStep { action, ..step.clone() });
            }
            _ => steps.push(step.clone()),
        }
    }
    (steps.len() < groups.iter().flatten().count()).then(|| group_steps(&steps))
}
