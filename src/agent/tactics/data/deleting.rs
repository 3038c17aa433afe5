//! A deletion must remove its own entry for good, and no other.

use super::circumstances::Change;
use super::fault::{Fault, Outcome};
use super::tester::{FIRST, SECOND, Steps, THIRD, Tester, expect_count, give_up};

const COMES_BACK: &str = "A deleted entry comes back after a restart";
const REMOVES_OTHER: &str = "A deletion removes another entry";

pub fn delete(tester: &mut Tester, both: Steps) -> Outcome {
    let (mark, count) = (tester.mark(), tester.count(FIRST));
    let Some(deleted) = tester.delete(FIRST)? else { return Ok(None) };
    let (own, other, gone) = ([tester.expect(FIRST)], [tester.expect(SECOND)], [tester.expect_not(FIRST)]);
    let fault = |rule, title, seen: &str| {
        Fault::new(rule, title, format!("\"{FIRST}\" was deleted. {seen}")).after(&both, mark)
    };
    // Until the deletion has worked, the other experiments could not tell what its control does.
    let ways = std::mem::take(&mut tester.form.ways_to_delete);
    if tester.lacks(SECOND)? {
        // If both have gone, the control may have been one for the whole list.
        return fault("other-entry", REMOVES_OTHER, &format!("\"{SECOND}\" went from the list."))
            .certain_if(tester.shows(FIRST))
            .shown_by(&[&own, &other, &deleted, &other], &[&own, &other]);
    }
    let left = tester.count(FIRST);
    let restart = tester.restart()?;
    if left > 0 {
        if left != count || !tester.lacks(FIRST)? || !tester.shows(SECOND) {
            return give_up("the entry was not deleted");
        }
        return fault("stale-list", "The list still shows a deleted entry", "It stays in the list until a restart.")
            .shown_by(&[&own, &deleted, &other, &gone], &[&own, &deleted, &restart, &other, &gone]);
    }
    tester.form.ways_to_delete = ways;
    if tester.keeps_showing(FIRST)? {
        tester.form.experiments.retain(|experiment| *experiment != super::Experiment::DeleteOnlyEntry);
        if tester.lacks(SECOND)? {
            return fault(
                "other-entry",
                REMOVES_OTHER,
                &format!("After a restart it is back, and \"{SECOND}\" is gone."),
            )
            .shown_by(&[&other, &deleted, &gone, &restart, &other], &[&restart, &other]);
        }
        return fault("deleted-entry", COMES_BACK, "It went from the list, and is there again after a restart.")
            .shown_by(&[&own, &deleted, &other, &gone, &restart, &other, &gone], &[&own, &deleted, &other, &gone]);
    }
    // An app that numbers its entries by their count now gives a number out twice.
    let was_kept = !tester.lacks(SECOND)?;
    tester.form.known.keeps_deletions = was_kept;
    let third = tester.add(THIRD)?;
    if tester.lacks(THIRD)? || !tester.lacks(SECOND)? || !(was_kept || tester.is_on_same_list()) {
        return Ok(None);
    }
    let title = if was_kept { "A new entry replaces another after a deletion" } else { REMOVES_OTHER };
    let last = [tester.expect(THIRD), tester.expect(SECOND)];
    fault("other-entry", title, &format!("After a restart and a new entry, \"{SECOND}\" is gone too."))
        .shown_by(&[&other, &deleted, &restart, &third, &last], &[&restart, &third, &last])
}

/// Some apps do not store a list that is empty.
pub fn delete_only_entry(tester: &mut Tester, first: Steps) -> Outcome {
    let mark = tester.mark();
    let Some(deleted) = tester.delete(FIRST)?.filter(|_| !tester.shows(FIRST)) else { return Ok(None) };
    let restart = tester.restart()?;
    if !tester.keeps_showing(FIRST)? {
        return Ok(None);
    }
    let (own, gone) = ([tester.expect(FIRST)], [tester.expect_not(FIRST)]);
    let detail = format!("\"{FIRST}\" was the only entry. It went from the list, and is there again after a restart.");
    Fault::new("deleted-entry", COMES_BACK, detail)
        .after(&first, mark)
        .shown_by(&[&own, &deleted, &gone, &restart, &gone], &[&own, &deleted, &gone])
}

pub fn undo(tester: &mut Tester, both: Steps) -> Outcome {
    let mark = tester.mark();
    let (deleted, undone) = tester.delete_and_undo(FIRST)?;
    let was_shown = tester.shows(FIRST);
    let restart = tester.restart()?;
    if !tester.lacks(FIRST)? || !tester.shows(SECOND) {
        return Ok(None);
    }
    let (own, other) = ([tester.expect(FIRST)], [tester.expect(SECOND)]);
    let seen = if was_shown { "The list shows it until a restart." } else { "It does not come back." };
    let detail = format!("\"{FIRST}\" was deleted, and that was undone. {seen}");
    Fault::new("lost-entry", "An entry is gone although its deletion was undone", detail)
        .after(&both, mark)
        .shown_by(&[&own, &deleted, &undone, &restart, &other, &own], &[&restart, &other, &own])
}

/// An app that knows an entry by its title cannot tell two of one title apart.
pub fn same_title(tester: &mut Tester, both: Steps, change: Change) -> Outcome {
    let count = tester.count(SECOND);
    let twin = tester.add(SECOND)?;
    tester.settle()?;
    if tester.count(SECOND) != 2 * count {
        return Ok(None);
    }
    let (preparation, mark) = ([both, twin].concat(), tester.mark());
    let (changed, title) = match change {
        Change::Delete => (tester.delete(SECOND)?, "Deleting an entry removes another of the same title"),
        Change::Edit => (tester.edit(SECOND, THIRD)?, "Editing an entry changes another of the same title"),
    };
    let Some(changed) = changed else { return Ok(None) };
    let restart = if tester.shows(SECOND) { tester.restart()? } else { Vec::new() };
    if !tester.lacks(SECOND)? || !tester.shows(FIRST) {
        return Ok(None);
    }
    let twice = [expect_count(SECOND, 2 * count)];
    let when = if restart.is_empty() { "" } else { " after a restart" };
    let detail = format!("Two entries were called \"{SECOND}\". Only one was to go, and neither is left{when}.");
    Fault::new("other-entry", title, detail)
        .after(&preparation, mark)
        .shown_by(&[&twice, &changed, &restart, &[tester.expect(FIRST), tester.expect(SECOND)]], &[&restart, &twice])
}
