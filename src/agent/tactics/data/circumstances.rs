//! An edit or a deletion that has worked must work in other circumstances too. An app that knows an entry by its place in
//! the list, or keeps the entry that is being edited only in memory, then changes the wrong one.

use std::fmt;

use super::Form;
use super::controls::field_holding;
use super::fault::{Fault, Outcome};
use super::tester::{FIRST, FOURTH, SECOND, Steps, THIRD, Tester, expect_value, give_up};
use crate::action::Action;
use crate::agent::environment::Stop;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Change {
    Edit,
    Delete,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Circumstance {
    Search,
    /// Of the list's first entry.
    Deletion,
    /// These two happen in the editor.
    Rotation,
    ProcessDeath,
}

impl Change {
    pub fn works(self, form: &Form) -> bool {
        match self {
            Self::Edit => form.known.keeps_edits,
            Self::Delete => form.known.keeps_deletions,
        }
    }
}

impl Circumstance {
    pub fn is_possible(self, form: &Form) -> bool {
        match self {
            Self::Search => form.known.has_search,
            Self::Deletion => form.known.keeps_deletions,
            Self::Rotation | Self::ProcessDeath => true,
        }
    }

    fn steps_in_editor(self) -> Steps {
        match self {
            Self::Search | Self::Deletion => Vec::new(),
            Self::Rotation => vec![Action::Rotate, Action::Rotate],
            Self::ProcessDeath => vec![Action::Kill],
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Edit => "an edit",
            Self::Delete => "a deletion",
        })
    }
}

impl fmt::Display for Circumstance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Search => "after a search",
            Self::Deletion => "after another deletion",
            Self::Rotation => "after its editor is rotated",
            Self::ProcessDeath => "after process death in its editor",
        })
    }
}

/// Changes the middle one of three entries.
pub fn change_after(tester: &mut Tester, both: Steps, circumstance: Circumstance, change: Change) -> Outcome {
    let preparation = [both, tester.add(THIRD)?].concat();
    let [top, own, bottom] = tester.in_order([FIRST, SECOND, THIRD])?;
    let mark = tester.mark();
    let (before, others) = match circumstance {
        Circumstance::Search => (tester.search_by_start(own)?, vec![top, bottom]),
        Circumstance::Deletion => (offered(tester.delete(top)?)?, vec![bottom]),
        Circumstance::Rotation | Circumstance::ProcessDeath => (Vec::new(), vec![top, bottom]),
    };
    let fault = |rule, what: &str, detail: String| {
        Fault::new(rule, &format!("{what} {circumstance}"), detail).after(&preparation, mark)
    };

    let (changed, done) = match change {
        Change::Delete => (offered(tester.delete(own)?)?, format!("\"{own}\" was deleted.")),
        Change::Edit => {
            let opened = offered(tester.open_editor(own)?)?;
            if let Some(other) = tester.edited_title().filter(|_| field_holding(tester.screen(), own).is_none()) {
                let detail = format!("The row of \"{own}\" opened the editor of \"{other}\".");
                return fault("other-entry", "A row opens another entry", detail)
                    .shown_by(&[&before, &opened, &[expect_value(own)]], &[&before, &[tester.expect(own)]]);
            }
            let in_editor = circumstance.steps_in_editor();
            in_editor.iter().try_for_each(|step| tester.take(step.clone()))?;
            // An editor that has closed or been emptied is lost state.
            if field_holding(tester.screen(), own).is_none() {
                return Ok(None);
            }
            let edited = [opened, in_editor, tester.retitle(own, FOURTH)?, tester.save_edit(FOURTH)?].concat();
            (edited, format!("\"{own}\" was changed to \"{FOURTH}\" and saved."))
        }
    };
    let restart = tester.restart()?;

    let test = [&before[..], &changed, &restart].concat();
    let control = [&before[..], &restart].concat();
    let kept = Vec::from_iter(others.iter().map(|other| tester.expect(other)));
    let mut lost: Vec<&str> = Vec::new();
    for other in &others {
        lost.extend(tester.lacks(other)?.then_some(*other));
    }
    let (has_old, has_new) = (tester.shows(own), tester.shows(FOURTH));
    match lost[..] {
        [] if !has_old && (has_new || change == Change::Delete) => Ok(None),
        [other] if has_old || has_new || others.len() > 1 => {
            let what = if change == Change::Edit { "An edit changes" } else { "A deletion removes" };
            fault(
                "other-entry",
                &format!("{what} another entry"),
                format!("{done} After a restart \"{other}\" is gone."),
            )
            .shown_by(&[&kept, &test, &kept], &[&control, &kept])
        }
        [] if has_new => fault("duplicate", "An edit makes a second entry", format!("{done} The list has both."))
            .shown_by(&[&test, &kept, &[tester.expect(FOURTH), tester.expect_not(own)]], &[&control, &kept]),
        [] if change == Change::Edit => {
            fault("lost-edit", "An edit is not kept", format!("{done} The list lacks that."))
                .certain_if(tester.last_save.was_accepted)
                .shown_by(&[&test, &kept, &[tester.expect(FOURTH)]], &[&control, &kept])
        }
        [] => fault("deleted-entry", "A deletion is not kept", format!("{done} After a restart the list has it."))
            .shown_by(&[&test, &kept, &[tester.expect_not(own)]], &[&control, &kept]),
        _ => give_up("the restart led to another list"),
    }
}

fn offered(steps: Option<Steps>) -> Result<Steps, Stop> {
    steps.map_or_else(|| give_up("the row lacks its usual controls"), Ok)
}
