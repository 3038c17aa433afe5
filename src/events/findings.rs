//! What a run's state holds for each crash and other finding.

use std::collections::BTreeSet;

use super::history::Position;
use super::{Problem, ProblemKind, RecordedStep, Reproduction, RunState};
use crate::action::Action;
use crate::crash::{Crash, Doubt};
use crate::oracle::Finding;
use crate::screen::Role;

const MAX_LATER_POSITIONS: usize = 3;

#[derive(Debug, Clone)]
pub struct FindingRecord {
    /// As first seen. It has a doubt only if every sighting had one.
    pub finding: Finding,
    pub hits: u64,
    /// These four are of its first sighting.
    pub millis: u64,
    pub screen: Option<String>,
    pub picture: Option<String>,
    /// Where the steps end that lead up to it, or to its own test.
    pub position: Position,
    /// The next few times that it was seen.
    pub later_positions: Vec<Position>,
    /// For one that the model reported, where its task began.
    pub task_began: Option<Position>,
    /// For a crash in a listener, the controls that it was seen on.
    pub controls: BTreeSet<String>,
    pub reproduction: Option<Reproduction>,
    /// The gap without which its steps did not lead to it.
    pub needed_gap: Option<Doubt>,
    pub on_base: OnBase,
    /// It is of wrong data, and its test or its control went otherwise in a replay.
    pub failed_confirmation: bool,
}

/// What came of trying a finding's steps on the base build.
#[derive(Debug, Clone, PartialEq)]
pub enum OnBase {
    /// With the reason, if that is not a lack of time.
    NotTried(Option<String>),
    /// The base build cannot take the steps, for this reason.
    StepsNotTaken(String),
    /// It took them, and `met_gap` if it met the gap that the crash is blamed on.
    DidNotHappen {
        met_gap: bool,
    },
    Happened,
}

impl OnBase {
    pub fn happened(&self) -> Option<bool> {
        match self {
            Self::Happened => Some(true),
            Self::DidNotHappen { .. } => Some(false),
            Self::NotTried(_) | Self::StepsNotTaken(_) => None,
        }
    }

    pub fn is_tried(&self) -> bool {
        !matches!(self, Self::NotTried(_))
    }
}

impl FindingRecord {
    pub fn id(&self) -> &str {
        self.finding.id()
    }

    pub fn is_models_opinion(&self) -> bool {
        self.finding.problem_kind() == Some(ProblemKind::Functional)
    }

    /// While exploring and in every replay together.
    pub fn times_seen(&self) -> u64 {
        let again =
            self.reproduction.as_ref().map_or(0, |reproduction| reproduction.sightings + reproduction.reproduced);
        self.hits + u64::from(again)
    }

    /// How its replays went, in a few words.
    pub fn replays(&self) -> String {
        match &self.reproduction {
            None | Some(Reproduction { replays: 0, .. }) => "not replayed".to_owned(),
            Some(Reproduction { could_not_replay: Some(_), .. }) => "could not replay".to_owned(),
            Some(Reproduction { reproduced: 0, .. }) if self.times_seen() > 1 => {
                format!("not reproduced, but seen {} times", self.times_seen())
            }
            Some(Reproduction { reproduced: 0, .. }) => "not reproduced".to_owned(),
            Some(Reproduction { replays, reproduced, .. }) => format!("reproduced {reproduced} of {replays}"),
        }
    }

    pub fn could_not_replay(&self) -> Option<&str> {
        self.reproduction.as_ref()?.could_not_replay.as_deref()
    }

    /// Whether its script starts with the data that the app has.
    pub fn keeps_data(&self) -> bool {
        self.reproduction.as_ref().map_or(!self.position.began_fresh, |reproduction| reproduction.keeps_data)
    }

    /// The gap that it has been linked to. What its replays showed counts before what exploring did.
    pub fn doubt(&self) -> Option<&Doubt> {
        let seen = match &self.reproduction {
            Some(Reproduction { reproduced: 1.., doubt, .. }) => doubt,
            _ => &self.finding.doubt,
        };
        seen.as_ref().or(self.needed_gap.as_ref())
    }

    /// It is of wrong data, and has not been confirmed. Such a finding is replayed only once its control has passed.
    fn awaits_control(&self) -> bool {
        let is_confirmed = |replays: &Reproduction| replays.replays > 0 && replays.reproduced == replays.replays;
        self.finding.comparison().is_some() && !self.reproduction.as_ref().is_some_and(is_confirmed)
    }

    /// It is of wrong data, and has been neither confirmed nor disproved.
    pub fn is_undecided(&self) -> bool {
        self.awaits_control() && !self.failed_confirmation
    }

    /// A rule's finding that no replay showed came of something that changed by itself.
    fn is_disproved(&self) -> bool {
        let is_by_rule = !self.finding.is_crash() && self.finding.test().is_empty() && !self.is_models_opinion();
        self.awaits_control() || (is_by_rule && self.reproduction.is_some() && self.times_seen() == self.hits)
    }
}

impl RunState {
    /// The worst first, and equal ones in the order found.
    pub fn findings(&self) -> Vec<&FindingRecord> {
        let mut records: Vec<_> = self.findings.iter().filter(|record| !record.is_disproved()).collect();
        records.sort_by_key(|record| record.finding.rank());
        records
    }

    pub fn crashes(&self) -> Vec<(&FindingRecord, &Crash)> {
        self.findings.iter().filter_map(|record| Some((record, record.finding.crash()?))).collect()
    }

    pub fn problems(&self) -> Vec<(&FindingRecord, &Problem)> {
        self.findings().into_iter().filter_map(|record| Some((record, record.finding.problem()?))).collect()
    }

    pub fn findings_with_disproved(&self) -> &[FindingRecord] {
        &self.findings
    }

    /// Disproved ones too.
    pub fn finding(&self, id: &str) -> Option<&FindingRecord> {
        self.findings.iter().find(|record| record.id() == id)
    }

    /// The best steps known, without the finding's own test.
    pub fn steps_to(&self, record: &FindingRecord) -> Vec<RecordedStep> {
        let history = self.history_of(&record.position);
        match (&record.reproduction, &record.task_began) {
            (Some(reproduction), _) => reproduction.steps.clone(),
            (None, Some(began)) => history.path_through(began, &record.position),
            (None, None) if record.finding.is_static() => history.first_path_to(&record.position),
            (None, None) => history.path_since_launch(&record.position),
        }
    }

    /// The user's checks that were never played to their end.
    pub fn checks_not_finished(&self) -> Vec<&str> {
        self.info.checks.iter().filter(|name| !self.checks_finished.contains_key(*name)).map(String::as_str).collect()
    }

    pub(super) fn update_finding(&mut self, id: &str, update: impl FnOnce(&mut FindingRecord)) {
        if let Some(record) = self.findings.iter_mut().find(|record| record.id() == id) {
            update(record);
        }
    }

    /// Of merged runs, one that saw it on the base build outweighs the others, and any that tried those that did not.
    pub(super) fn add_base_result(&mut self, id: &str, result: OnBase) {
        self.update_finding(id, |record| {
            if record.on_base != OnBase::Happened && (result.is_tried() || !record.on_base.is_tried()) {
                record.on_base = result;
            }
        });
    }

    pub(super) fn add_finding(&mut self, finding: Finding, picture: Option<String>) {
        let kind = finding.problem_kind();
        let check_began = self.own_device().check_began.clone().filter(|_| kind == Some(ProblemKind::Check));
        let task_began = self.open_task().and_then(|task| task.began.clone());
        let test_began = task_began.clone().filter(|_| kind == Some(ProblemKind::Data));
        let position = check_began.or(test_began).unwrap_or_else(|| self.position());
        let history = &mut self.own_device().history;
        let last = history.entries.last().cloned();
        if finding.is_crash() {
            history.note_death();
        }
        let is_in_listener = finding.crash().is_some_and(Crash::is_in_listener);
        let control = last.as_ref().filter(|_| is_in_listener).and_then(|last| control_of(&last.step.action));
        let millis = self.exploring_ms();
        let Some(known) = self.findings.iter_mut().find(|record| record.id() == finding.id()) else {
            return self.findings.push(FindingRecord {
                finding,
                hits: 1,
                millis,
                screen: last.map(|last| last.screen),
                picture,
                position,
                later_positions: Vec::new(),
                task_began: task_began.filter(|_| kind == Some(ProblemKind::Functional)),
                controls: control.into_iter().collect(),
                reproduction: None,
                needed_gap: None,
                on_base: OnBase::NotTried(None),
                failed_confirmation: false,
            });
        };
        known.hits += 1;
        known.controls.extend(control);
        if finding.doubt.is_none() {
            known.finding.doubt = None;
        }
        if known.later_positions.len() < MAX_LATER_POSITIONS {
            known.later_positions.push(position);
        }
    }
}

/// A name for the action's control that another run would give it too. A row is named by its data, and so has none.
pub(super) fn control_of(action: &Action) -> Option<String> {
    let (control, _) = action.target().filter(|(control, _)| control.role != Role::Row)?;
    [&control.resource_id, &control.name].into_iter().find(|name| !name.is_empty()).cloned()
}
