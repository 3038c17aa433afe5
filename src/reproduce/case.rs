//! What the reproducer knows of a finding, and the paths that may lead to it.

use std::time::Duration;

use super::Build;
use super::replay::{LAST_WAIT, Replay, ReplayOptions, ReplayOutcome, Sought};
use super::sign_ins::{count_sign_ins, forms, is_sign_in};
use crate::action::Action;
use crate::crash::{Crash, Doubt};
use crate::events::{FindingRecord, Position, ProblemKind, RecordedStep, Reproduction, RunState};
use crate::oracle::Finding;
use crate::screen::{Locator, Role};
use crate::session::AppData;

/// Steps that are kept or dropped together.
pub type StepGroup = Vec<RecordedStep>;

#[derive(Clone)]
pub struct Case {
    pub finding: Finding,
    /// Where it was first seen.
    pub position: Position,
    /// A new finding of its kind fails the run.
    pub is_gated: bool,
    /// Shortest first.
    pub paths: Vec<Vec<RecordedStep>>,
    /// What is known of it so far, to replay if no path leads to it.
    pub best_steps: Vec<RecordedStep>,
    pub is_behind_sign_in: bool,
    pub times_seen: u64,
    pub is_tried_on_base: bool,
    pub doubt: Option<Doubt>,
    /// What its replays have shown so far.
    pub reproduction: Option<Reproduction>,
}

impl Case {
    /// None for an opinion of the model's that points to nothing on the screen, which no replay can show.
    pub fn of(record: &FindingRecord, state: &RunState) -> Option<Self> {
        if record.is_models_opinion() && record.finding.test().is_empty() {
            return None;
        }
        let first_path = state.history_of(&record.position).first_path_to(&record.position);
        Some(Self {
            finding: record.finding.clone(),
            position: record.position.clone(),
            is_gated: state.is_gated(record),
            paths: paths_to(record, state),
            best_steps: state.steps_to(record),
            is_behind_sign_in: count_sign_ins(&first_path) > 0,
            times_seen: record.times_seen(),
            is_tried_on_base: record.on_base.is_tried(),
            doubt: record.doubt().cloned(),
            reproduction: record.reproduction.clone(),
        })
    }

    pub fn id(&self) -> &str {
        self.finding.id()
    }

    /// In an earlier replay that began with such data.
    pub fn steps_that_showed_it(&self, data: AppData) -> Option<&[RecordedStep]> {
        let earlier = self.reproduction.as_ref().filter(|earlier| earlier.keeps_data == (data == AppData::Kept))?;
        (earlier.reproduced > 0 || (earlier.replays == 0 && earlier.sightings > 0)).then_some(&earlier.steps)
    }

    /// Whether the build under test has taken its best steps, whatever came of them.
    pub fn could_be_replayed(&self) -> bool {
        self.reproduction.as_ref().is_some_and(|replays| replays.replays > 0 && replays.could_not_replay.is_none())
    }

    /// For playing its script as it is.
    pub fn options(&self, data: AppData, step_timeout: Duration) -> ReplayOptions<'_> {
        let has_oracle = !self.finding.is_crash() && self.finding.test().is_empty();
        ReplayOptions {
            last_wait: self.finding.crash().map_or(Duration::ZERO, |crash| crash.delay().unwrap_or(LAST_WAIT)),
            problem: has_oracle.then_some(self.id()),
            strict_steps: self.finding.test().len(),
            ..ReplayOptions::new(data, step_timeout)
        }
    }

    /// For playing steps that may need mending.
    pub fn seeking_options(&self, build: Build, data: AppData, step_timeout: Duration) -> ReplayOptions<'_> {
        ReplayOptions { seeks: Some(self.sought_on(build)), ..self.options(data, step_timeout) }
    }

    /// The path, and then the steps of the finding's own test, of which the last must fail.
    pub fn with_test(&self, path: &[RecordedStep]) -> Vec<RecordedStep> {
        path.iter().cloned().chain(self.finding.test().iter().cloned().map(RecordedStep::new)).collect()
    }

    /// If the replay of a path and the test showed the finding, the steps of the path that were taken.
    pub fn shown_by<'a>(&self, replay: &'a Replay, path: &[RecordedStep], build: Build) -> Option<&'a [RecordedStep]> {
        let test = self.finding.test().len();
        match &replay.outcome {
            ReplayOutcome::Found(_) if build == Build::Base && self.is_on_other_control(replay, path) => None,
            ReplayOutcome::Found(found) if self.sought_on(build).is(found, true) => Some(&replay.taken),
            ReplayOutcome::Stuck(index) if test > 0 && index + 1 == path.len() + test => {
                replay.taken.get(..(replay.taken.len() + 1).checked_sub(test)?)
            }
            _ => None,
        }
    }

    /// Whether the crash is a listener's, and the last step took a look-alike that the build under test may have too.
    fn is_on_other_control(&self, replay: &Replay, path: &[RecordedStep]) -> bool {
        let Some((wanted, taken)) = path.last().zip(replay.taken.last()) else { return false };
        let Some(((own, _), (other, _))) = wanted.action.target().zip(taken.action.target()) else { return false };
        self.finding.crash().is_some_and(Crash::is_in_listener)
            && own.role != Role::Row
            && own.name != other.name
            && (wanted.names_on_screen.is_empty() || wanted.names_on_screen.contains(&other.name))
    }

    fn sought_on(&self, build: Build) -> Sought<'_> {
        Sought { finding: &self.finding, is_on_other_build: build == Build::Base }
    }
}

fn paths_to(record: &FindingRecord, state: &RunState) -> Vec<Vec<RecordedStep>> {
    let history = state.history_of(&record.position);
    if let Some(comparison) = record.finding.comparison() {
        // Most tests of data need none from earlier.
        let mut starts = vec![history.setup_before(&record.position), history.first_path_to(&record.position)];
        starts.extend(history.paths_to(&record.position).pop());
        starts.dedup();
        let joined = |start: &[RecordedStep], lead: &[Action]| {
            Vec::from_iter(start.iter().cloned().chain(lead.iter().cloned().map(RecordedStep::new)))
        };
        return starts.iter().flat_map(|start| comparison.leads.iter().map(|lead| joined(start, lead))).collect();
    }
    let is_lost_state = record.finding.problem_kind() == Some(ProblemKind::StateLoss);
    // State is lost over a change and its undoing, such as two rotations.
    let mut paths = if is_lost_state { history.paths_ending_with(2, &record.position) } else { Vec::new() };
    paths.dedup();
    for path in history.paths_to(&record.position) {
        if !paths.contains(&path) {
            paths.push(path);
        }
    }
    if record.is_models_opinion() {
        let whole_task = state.steps_to(record);
        paths.retain(|path| path.len() > whole_task.len());
        paths.insert(0, whole_task);
    }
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
    paths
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
