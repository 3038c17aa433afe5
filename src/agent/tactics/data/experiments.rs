//! The things that are tried with a form's entries. Each starts from the same data, and makes its own entries.
//!
//! An entry counts as gone only where another one shows, so that a filter or another page is never taken for a loss.

use super::circumstances::{self, Change, Circumstance};
use super::fault::Outcome;
use super::tester::{FIRST, SECOND, Steps, Tester, give_up};
use super::{Form, adding, checking, deleting, editing, proposed};
use crate::agent::model::ProposedCheck;

const MAX_PLAYS: u32 = 10;
/// Each play of a proposed check adds this many actions to the wait for the next.
const BACKOFF: u64 = 40;

#[derive(Debug, Clone, PartialEq)]
pub enum Experiment {
    Keep,
    Edit,
    Delete,
    OddText,
    SameTitle(Change),
    DeleteOnlyEntry,
    Rotate,
    Update,
    LeaveEdit,
    Undo,
    Check,
    ChangeAfter(Circumstance, Change),
    Proposed {
        check: ProposedCheck,
        plays: u32,
        /// The action from which it may be played.
        due_at: u64,
    },
}

impl Experiment {
    /// Each comes after those that it builds on.
    pub const ALL: [Self; 18] = [
        Self::Keep,
        Self::Edit,
        Self::Delete,
        Self::OddText,
        Self::SameTitle(Change::Delete),
        Self::DeleteOnlyEntry,
        Self::Rotate,
        Self::Update,
        Self::Check,
        Self::Undo,
        Self::ChangeAfter(Circumstance::Search, Change::Edit),
        Self::ChangeAfter(Circumstance::Search, Change::Delete),
        Self::ChangeAfter(Circumstance::Deletion, Change::Delete),
        Self::ChangeAfter(Circumstance::Deletion, Change::Edit),
        Self::ChangeAfter(Circumstance::Rotation, Change::Edit),
        Self::ChangeAfter(Circumstance::ProcessDeath, Change::Edit),
        Self::SameTitle(Change::Edit),
        Self::LeaveEdit,
    ];

    pub fn goal(&self) -> String {
        let claim = match self {
            Self::Keep => "entries are kept",
            Self::Edit => "an edit is kept",
            Self::Delete => "a deletion is kept",
            Self::OddText => "quotes and emoji are kept",
            Self::SameTitle(change) => return format!("See that {change} tells entries of one title apart"),
            Self::LeaveEdit => "an edit that is left unsaved is kept or dropped for good",
            Self::Undo => "a deletion can be undone",
            Self::Check => "a checked entry stays checked",
            Self::ChangeAfter(circumstance, change) => {
                return format!("See that {change} changes its own entry {circumstance}");
            }
            Self::DeleteOnlyEntry => "the only entry can be deleted",
            Self::Rotate => "a form that is rotated makes one entry",
            Self::Update => "entries are kept through the update",
            Self::Proposed { check, .. } => return format!("See that this holds: {}", check.claim),
        };
        format!("See that {claim}")
    }

    pub fn is_due(&self, actions: u64) -> bool {
        !matches!(self, Self::Proposed { due_at, .. } if actions < *due_at)
    }

    /// A check that is played again meets the data and the settings that exploring has brought since.
    pub fn needs_later_data(&self) -> bool {
        matches!(self, Self::Proposed { plays: 1.., .. })
    }

    /// The next play of a proposed check that has just passed.
    pub fn again(self, actions: u64) -> Option<Self> {
        let Self::Proposed { check, plays, .. } = self else { return None };
        let plays = plays + 1;
        (plays < MAX_PLAYS).then(|| Self::Proposed { check, plays, due_at: actions + u64::from(plays) * BACKOFF })
    }

    /// False if it needs a control that the form's entries have turned out to lack.
    pub fn applies_to(&self, form: &Form) -> bool {
        let (may_edit, may_delete) = (!form.ways_to_edit.is_empty(), !form.ways_to_delete.is_empty());
        match self {
            Self::Edit => may_edit,
            Self::Delete | Self::DeleteOnlyEntry | Self::SameTitle(Change::Delete) => may_delete,
            Self::SameTitle(Change::Edit) | Self::LeaveEdit => form.known.keeps_edits,
            Self::Undo => form.known.keeps_deletions && form.known.offers_undo,
            Self::Check => form.known.has_checkboxes,
            Self::ChangeAfter(circumstance, change) => circumstance.is_possible(form) && change.works(form),
            _ => true,
        }
    }

    /// The first entry has been added by these steps.
    pub fn run(&self, tester: &mut Tester, first: Steps) -> Outcome {
        let add_second = |tester: &mut Tester| {
            let second = tester.add(SECOND)?;
            if tester.lacks(SECOND)? || !tester.shows(FIRST) {
                return give_up("the list does not show two entries");
            }
            Ok([&first[..], &second].concat())
        };
        match self {
            Self::Keep if !tester.shows(FIRST) => adding::unlisted(tester, first),
            _ if !tester.shows(FIRST) => give_up("the list does not show the entry"),
            Self::Keep => add_second(tester).and_then(|both| adding::keep(tester, &first, both)),
            Self::Edit => add_second(tester).and_then(|both| editing::edit(tester, both)),
            Self::Delete => add_second(tester).and_then(|both| deleting::delete(tester, both)),
            Self::OddText => adding::odd_text(tester, first),
            Self::SameTitle(change) => add_second(tester).and_then(|both| deleting::same_title(tester, both, *change)),
            Self::LeaveEdit => add_second(tester).and_then(|both| editing::leave_edit(tester, both)),
            Self::Undo => add_second(tester).and_then(|both| deleting::undo(tester, both)),
            Self::Check => add_second(tester).and_then(|both| checking::check(tester, both)),
            Self::ChangeAfter(circumstance, change) => {
                add_second(tester).and_then(|both| circumstances::change_after(tester, both, *circumstance, *change))
            }
            Self::DeleteOnlyEntry => deleting::delete_only_entry(tester, first),
            Self::Rotate => adding::rotate(tester, first),
            Self::Update => add_second(tester).and_then(|both| adding::update(tester, both)),
            Self::Proposed { check, .. } => add_second(tester).and_then(|both| proposed::play(check, tester, both)),
        }
    }
}
