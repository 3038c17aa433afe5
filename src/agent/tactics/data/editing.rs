//! An editor must show what was saved. An edit must change its own entry for good, unless it is cancelled.

use super::controls::field_holding;
use super::fault::{Fault, Outcome};
use super::searching;
use super::tester::{FIRST, SECOND, Steps, THIRD, Tester, details_of, expect_value, give_up};
use crate::action::Action;

/// With the first two entries. Unless there is a fault, it ends on the list.
pub fn reopen_and_cancel(tester: &mut Tester, preparation: &[Action]) -> Outcome {
    let mark = tester.mark();
    let Some(opened) = tester.open_editor(FIRST)? else { return Ok(None) };
    if field_holding(tester.screen(), FIRST).is_none() {
        return give_up("the editor is another entry's");
    }
    let (details, title) = (details_of(FIRST), [expect_value(FIRST)]);
    let screen = tester.screen();
    if let Some(field) = tester.details_field.as_ref().and_then(|field| screen.locate(field))
        && field_holding(screen, details).is_none()
        && !tester.shows(details)
    {
        let detail = format!("\"{FIRST}\" was saved with \"{details}\", and its editor has {}.", field.describe());
        // The typing is a part of the test, so that shortening cannot drop it.
        return Fault::new("lost-field", "A saved field is gone from its entry", detail)
            .after(&[], tester.lead_in.len())
            .shown_by(&[preparation, &opened, &title, &[expect_value(details)]], &[preparation, &opened, &title]);
    }
    tester.form.known.keeps_details = field_holding(tester.screen(), details).is_some();
    if let Some((typed, cancelled)) = tester.cancel_edit(FIRST, THIRD)?
        && tester.keeps_showing(THIRD)?
        && tester.shows(SECOND)
    {
        let unchanged = [tester.expect(SECOND), tester.expect_not(THIRD)];
        let detail = format!("\"{FIRST}\" was changed to \"{THIRD}\" and that was cancelled, yet the list shows it.");
        return Fault::new("cancelled-edit", "A cancelled edit is kept", detail)
            .after(preparation, mark)
            .shown_by(&[&opened, &typed, &cancelled, &unchanged], &[&opened, &cancelled, &unchanged]);
    }
    tester.return_to_list()?;
    Ok(None)
}

pub fn edit(tester: &mut Tester, both: Steps) -> Outcome {
    let mark = tester.mark();
    let Some(edited) = tester.edit(FIRST, THIRD)? else { return Ok(None) };
    let was_accepted = tester.last_save.was_accepted;
    let (other, new) = ([tester.expect(SECOND)], [tester.expect(THIRD)]);
    let change = format!("\"{FIRST}\" was changed to \"{THIRD}\" and saved.");
    let fault = |rule, title, seen: &str| Fault::new(rule, title, format!("{change} {seen}")).after(&both, mark);
    let was_shown = !tester.lacks(THIRD)?;
    if was_shown && tester.lacks(SECOND)? {
        return fault("other-entry", "An edit changes another entry", &format!("\"{SECOND}\" went from the list."))
            .shown_by(&[&other, &edited, &new, &other], &[&other]);
    }
    let was_stale = !was_shown && tester.shows(FIRST) && tester.shows(SECOND);
    let restart = tester.restart()?;
    if tester.lacks(THIRD)? && tester.shows(SECOND) {
        let lost = fault("lost-edit", "A saved edit is gone after a restart", "After a restart the list lacks that.");
        if was_shown {
            return lost.shown_by(&[&edited, &new, &restart, &other, &new], &[&edited, &new]);
        }
        // A list may go on calling an entry by its first words, so the editor decides.
        if tester.open_editor(FIRST)?.is_none() || field_holding(tester.screen(), THIRD).is_some() {
            return Ok(None);
        }
        return fault("lost-edit", "A saved edit is not kept", "After a restart its editor has the old text.")
            .certain_if(was_accepted)
            .shown_by(&[&edited, &restart, &other, &new], &[&restart, &other, &[tester.expect(FIRST)]]);
    }
    if tester.shows(THIRD) && tester.lacks(SECOND)? {
        return fault(
            "other-entry",
            "An edit changes another entry",
            &format!("After a restart \"{SECOND}\" is gone."),
        )
        .shown_by(&[&other, &edited, &restart, &new, &other], &[&restart, &other]);
    }
    if was_stale && tester.shows(THIRD) {
        return fault("stale-list", "The list does not show an edit", "The list has the old text until a restart.")
            .shown_by(&[&edited, &other, &new], &[&edited, &restart, &new]);
    }
    if tester.shows(THIRD) && tester.shows(FIRST) {
        let has_copy = tester.open_editor(FIRST)?.is_some() && field_holding(tester.screen(), THIRD).is_none();
        let gone = [tester.expect_not(FIRST)];
        return fault("duplicate", "An edit makes a second entry", "After a restart the list has both.")
            .shown_by(&[&edited, &restart, &new, &gone], &[&restart, &other, &[tester.expect_not(THIRD)]])
            .map(|fault| fault.filter(|_| has_copy));
    }
    tester.form.known.keeps_edits = tester.shows(THIRD) && tester.shows(SECOND);
    if tester.form.known.keeps_details
        && let Some(reopened) = tester.open_editor(THIRD)?
    {
        let (details, kept) = (details_of(FIRST), [expect_value(THIRD)]);
        if field_holding(tester.screen(), THIRD).is_some() && field_holding(tester.screen(), details).is_none() {
            // The typing is a part of the test, so that shortening cannot drop it.
            let steps = [&both[..], &edited, &restart, &reopened, &kept].concat();
            return fault("lost-field", "An edit loses another field", &format!("Its editor now lacks \"{details}\"."))
                .after(&[], tester.lead_in.len())
                .shown_by(&[&steps, &[expect_value(details)]], &[&steps]);
        }
        tester.return_to_list()?;
    }
    searching::search(
        tester,
        &[both, edited, restart].concat(),
        THIRD,
        THIRD,
        "A search misses an entry that was edited",
    )
}

/// An editor may save as it is left, or drop the edit. It must not do each by half.
pub fn leave_edit(tester: &mut Tester, both: Steps) -> Outcome {
    let mark = tester.mark();
    let Some(opened) = tester.open_editor(FIRST)? else { return Ok(None) };
    let typed = tester.retitle(FIRST, THIRD)?;
    let typed_at = tester.mark();
    tester.return_to_list()?;
    let left = [opened, typed, tester.steps_since(typed_at)].concat();
    if !tester.keeps_showing(THIRD)? {
        return Ok(None);
    }
    let restart = tester.restart()?;
    if !tester.lacks(THIRD)? || !tester.shows(SECOND) {
        return Ok(None);
    }
    let (other, new) = ([tester.expect(SECOND)], [tester.expect(THIRD)]);
    let detail =
        format!("\"{FIRST}\" was changed to \"{THIRD}\" and left with Back. The list shows that until a restart.");
    Fault::new("lost-edit", "An edit that the list shows is not saved", detail)
        .after(&both, mark)
        .shown_by(&[&left, &new, &restart, &other, &new], &[&left, &new])
}
