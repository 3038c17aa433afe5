//! The findings that are not crashes, ranked, with those of one cause together.

use std::collections::BTreeMap;

use super::phrases;
use crate::events::{FindingRecord, Problem, RunState, Status};
use crate::oracle::{Cause, Harm};
use crate::text::count;

pub type Found<'a> = (&'a FindingRecord, &'a Problem);

/// Findings of one rule and status.
pub struct Group<'a> {
    /// The worst first. Never empty.
    pub members: Vec<Found<'a>>,
    /// Some if there are several.
    pub cause: Option<&'a Cause>,
    pub status: Status,
    pub fails_run: bool,
}

impl<'a> Group<'a> {
    pub fn worst(&self) -> Found<'a> {
        self.members[0]
    }

    pub fn harm(&self) -> Harm {
        self.worst().1.harm()
    }

    /// Whether a summary gives it a line of its own.
    pub fn is_listed(&self, state: &RunState) -> bool {
        self.status != Status::Known && (!self.harm().is_minor() || state.is_gated(self.worst().0))
    }

    /// Such as "3 places share the style Chip".
    pub fn sharing(&self) -> Option<String> {
        self.cause.map(|cause| format!("{} places share {cause}", self.members.len()))
    }
}

/// Those that fail the run or may do so come first, and known ones last. Otherwise the worst is first.
pub fn ranked(state: &RunState) -> Vec<Group<'_>> {
    let mut left: Vec<_> = state.problems().into_iter().map(|found| (state.status(found.0), found)).collect();
    left.sort_by_key(|(status, (record, _))| {
        (*status == Status::Known, !state.is_gated(record), !state.fails_run(record))
    });
    let mut groups = Vec::new();
    while !left.is_empty() {
        let (status, (record, problem)) = left.remove(0);
        let shares = |cause: &Cause, (other_status, (_, other)): &(Status, Found)| {
            (*other_status, &other.rule) == (status, &problem.rule)
                && (other.harm() == Harm::Platform) == (problem.harm() == Harm::Platform)
                && other.causes.iter().any(|others| others.is_same_as(cause))
        };
        // Of equally common causes the last wins, so they are taken from the least telling on.
        let counted =
            problem.causes.iter().rev().map(|cause| (cause, left.iter().filter(|other| shares(cause, other)).count()));
        let cause = counted.filter(|(_, others)| *others > 0).max_by_key(|(_, others)| *others).map(|(cause, _)| cause);
        let others = left.extract_if(.., |other| cause.is_some_and(|cause| shares(cause, other)));
        let members = std::iter::once((record, problem)).chain(others.map(|(_, found)| found)).collect();
        groups.push(Group { members, cause, status, fails_run: state.fails_run(record) });
    }
    groups
}

/// How many findings these have, such as "2 findings of low harm, 5 near misses, 12 known findings". None if there are none.
pub fn counts<'a>(groups: impl IntoIterator<Item = &'a Group<'a>>) -> Option<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    for group in groups {
        let harm = Some(group.harm()).filter(|_| group.status != Status::Known);
        *counts.entry((harm.is_none(), harm)).or_default() += group.members.len();
    }
    let phrase = |((_, harm), number)| match harm {
        None => count(number, "known finding", "known findings"),
        Some(Harm::NearMiss) => count(number, "near miss", "near misses"),
        Some(Harm::Platform) => format!("{} in the platform's own widgets", count(number, "finding", "findings")),
        Some(harm) => format!("{} of {} harm", count(number, "finding", "findings"), phrases::harm(harm)),
    };
    counts.into_iter().map(phrase).reduce(|all, next| format!("{all}, {next}"))
}
