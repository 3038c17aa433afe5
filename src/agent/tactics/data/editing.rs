//! An editor must show what was saved. An edit must change its own entry for good, unless it is cancelled.

use super::controls::field_holding;
use super::fault::{Fault, Outcome};
use super::searching;
use super::tester::{FIRST, SECOND, Steps, THIRD, Tester, details_of, expect_value};
use crate::action::Action;

/// With the first two entries. Unless there is a fault, it ends on the list.
pub fn reopen_and_cancel(tester: &mut Tester, preparation: &[Action]) -> Outcome {
    let mark = tester.mark();
    let Some(opened) = tester.open_editor(FIRST)? else { return Ok(None) };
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
    let Some(opened) = tester.open_editor(FIRST)? else { return Ok(None) };
    let edited = [opened, tester.retitle(FIRST, THIRD)?, tester.save_edit(THIRD)?].concat();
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
    searching::search(
        tester,
        &[both, edited, restart].concat(),
        THIRD,
        THIRD,
        "A search misses an entry that was edited",
    )
}
