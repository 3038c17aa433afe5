//! An entry that has been added must stay, once, and as it was typed.

use super::controls::{self, text_around};
use super::fault::{Fault, Outcome};
use super::tester::{FIRST, FOURTH, SECOND, Steps, THIRD, Tester, expect_count, give_up};
use super::{editing, searching};
use crate::action::Action;

/// With what SQL, JSON, HTML, paths and separated lists must escape. It begins with the fourth title.
const ODD_TITLE: &str = "Quince's \"5%\" a/b, & é🍵";
const ODD_QUERY: &str = "Quince's";
/// What escaping that is never undone, or the wrong encoding, leaves in that title.
const DAMAGE: [&str; 12] = ["''", "\"\"", "\\", "&amp;", "&quot;", "&apos;", "&#", "%2", "%C3", "\u{fffd}", "?", "Ã"];

/// The first experiment, which also shows whether the form is worth the others.
pub fn keep(tester: &mut Tester, first: &[Action], both: Steps) -> Outcome {
    let button = tester.last_save.button.clone();
    if controls::awaits_saving(tester.screen(), button.as_ref()) {
        return give_up("the list is a part of a form");
    }
    tester.form.makes_entries = true;
    let (mark, count) = (tester.mark(), tester.count(FIRST));
    let restart = tester.restart()?;
    if tester.lacks(FIRST)? {
        // Every other experiment would meet the same loss.
        tester.form.experiments.clear();
        let third = tester.add(THIRD)?;
        if tester.lacks(THIRD)? || !tester.lacks(FIRST)? || !tester.is_on_same_list() {
            return give_up("the restart led to another list");
        }
        // A message that is sent, or a name that is added to a calculation, need not outlast the process.
        let is_meant_to_last = button.as_ref().is_some_and(controls::says_save) || tester.makes_records();
        let keeps_second = tester.shows(SECOND);
        let added = if keeps_second { &both } else { first };
        let kept = [tester.expect(FIRST)];
        let detail = format!("The list showed \"{FIRST}\". After a restart it shows a new entry, and not that one.");
        return Fault::new("lost-entry", "A saved entry is gone after a restart", detail)
            .after(&[], tester.lead_in.len())
            .certain_if(is_meant_to_last || keeps_second)
            .shown_by(&[added, &kept, &restart, &third, &[tester.expect(THIRD)], &kept], &[&both, &kept]);
    }
    if [FIRST, SECOND].iter().all(|title| tester.count(title) == 2 * count) {
        let once = [expect_count(FIRST, count)];
        let detail = format!("\"{FIRST}\" and \"{SECOND}\" were each added once.");
        return Fault::new("duplicate", "Each entry is listed twice after a restart", detail)
            .after(&both, mark)
            .shown_by(&[&once, &restart, &once], &[&once]);
    }
    tester.form.known.has_checkboxes = tester.row(FIRST).is_some_and(|row| row.checkbox().is_some());
    tester.form.screens = vec![tester.screen().clone()];
    let preparation = [both, restart].concat();
    if let Some(fault) = editing::reopen_and_cancel(tester, &preparation)? {
        return Ok(Some(fault));
    }
    searching::search(tester, &preparation, FIRST, &FIRST.to_lowercase(), "A search in lower case misses an entry")
}

/// The first entry has been saved, and the screen that it was added from does not show it.
pub fn unlisted(tester: &mut Tester, first: Steps) -> Outcome {
    if !tester.lacks(FIRST)? {
        return give_up("the list shows entries only after a while");
    }
    let restart = tester.restart()?;
    if !tester.shows(FIRST) {
        return give_up("no list showed the entry");
    }
    let (preparation, mark) = ([first, restart].concat(), tester.mark());
    let second = tester.add(SECOND)?;
    let was_missing = tester.lacks(SECOND)? && tester.shows(FIRST);
    let restart = tester.restart()?;
    if !was_missing || !tester.shows(SECOND) || !tester.shows(FIRST) {
        return give_up("the list does not show two entries");
    }
    tester.form.makes_entries = true;
    // Every other experiment would meet the same fault.
    tester.form.experiments.clear();
    let (old, new) = ([tester.expect(FIRST)], [tester.expect(SECOND)]);
    let detail = format!("\"{SECOND}\" was saved, and the list lacks it until a restart.");
    Fault::new("stale-list", "The list does not show a new entry", detail)
        .after(&preparation, mark)
        .shown_by(&[&second, &old, &new], &[&second, &restart, &old, &new])
}

pub fn odd_text(tester: &mut Tester, first: Steps) -> Outcome {
    let (mark, usual_toasts) = (tester.mark(), tester.last_save.toasts.clone());
    let added = tester.add(ODD_TITLE)?;
    let save = tester.last_save.clone();
    let was_shown = tester.shows(ODD_TITLE);
    let is_new_text = |text: &String| !tester.list.says(text) && !text.contains(char::is_numeric);
    let was_warned = save.toasts != usual_toasts || tester.screen().plain_texts().any(is_new_text);
    let restart = tester.restart()?;
    tester.lacks(FOURTH)?;
    if tester.shows(ODD_TITLE) {
        let preparation = [first, added, restart].concat();
        return searching::search(tester, &preparation, FOURTH, ODD_QUERY, "A search with a quote misses its entry");
    }
    let fault = match text_around(tester.screen(), FOURTH) {
        _ if !tester.shows(FIRST) => return give_up("the list has lost its entries"),
        Some(shown) if is_cut_short(shown) => return Ok(None),
        Some(shown) => {
            let detail = format!("It was saved as {ODD_TITLE}, and the list shows {shown}");
            // An app may drop what its file names or its markup cannot hold.
            Fault::new("changed-text", "Text with quotes and emoji comes back changed", detail)
                .certain_if(was_shown || DAMAGE.iter().any(|damage| shown.contains(damage)))
        }
        None => {
            let detail = format!("{ODD_TITLE} was saved, and the list lacks it. A plain title is kept.");
            Fault::new("changed-text", "An entry with quotes and emoji is not kept", detail)
                .certain_if(was_shown || (save.was_accepted && !was_warned))
        }
    };
    let plainly_added = Vec::from_iter(added.iter().map(|step| match step.typing() {
        Some((target, ODD_TITLE)) => Action::SetText { target: target.clone(), text: FOURTH.to_owned() },
        _ => step.clone(),
    }));
    let (other, exact) = ([tester.expect(FIRST)], [tester.expect(ODD_TITLE)]);
    let seen: &[Action] = if was_shown { &exact } else { &[] };
    fault.after(&first, mark).shown_by(
        &[&added, seen, &restart, &other, &exact],
        &[&plainly_added, &restart, &other, &[tester.expect(FOURTH)]],
    )
}

/// Whether the app shows only the start of the odd title, as a preview does.
fn is_cut_short(shown: &str) -> bool {
    let from_title = shown.find(FOURTH).map_or(shown, |at| &shown[at..]);
    from_title.split_once('…').or(from_title.split_once("...")).is_some_and(|(start, _)| ODD_TITLE.starts_with(start))
}

/// An editor that saves as it is left may save again for each rotation.
pub fn rotate(tester: &mut Tester, first: Steps) -> Outcome {
    let (mark, count) = (tester.mark(), tester.count(FIRST));
    let typed = tester.open_and_type(SECOND)?;
    let rotations = [Action::Rotate, Action::Rotate];
    rotations.iter().try_for_each(|rotation| tester.take(rotation.clone()))?;
    // Text that the form itself loses is lost state.
    if controls::field_holding(tester.screen(), SECOND).is_none() {
        return Ok(None);
    }
    let saved = tester.save_new(SECOND)?;
    let was_accepted = tester.last_save.was_accepted;
    let is_gone = tester.lacks(SECOND)?;
    if !tester.shows(FIRST) || (!is_gone && tester.count(SECOND) < 2 * count) {
        return Ok(None);
    }
    let restart = tester.restart()?;
    let fault = if tester.lacks(SECOND)? && is_gone && tester.shows(FIRST) {
        let detail = format!("The form still held \"{SECOND}\" and was saved, and the list lacks that.");
        Fault::new("lost-entry", "An entry is not saved after its form is rotated", detail).certain_if(was_accepted)
    } else if tester.count(SECOND) >= 2 * count {
        let detail = format!("\"{SECOND}\" was added once, and is listed {} times.", tester.count(SECOND) / count);
        Fault::new("duplicate", "Rotating a form saves its entry more than once", detail)
    } else {
        return Ok(None);
    };
    let once = [tester.expect(FIRST), expect_count(SECOND, count)];
    fault
        .after(&first, mark)
        .shown_by(&[&typed, &rotations, &saved, &restart, &once], &[&typed, &saved, &restart, &once])
}

/// The entries have been added on the base build.
pub fn update(tester: &mut Tester, both: Steps) -> Outcome {
    let restart = tester.restart()?;
    if tester.lacks(FIRST)? {
        return give_up("the base build does not keep entries");
    }
    let updated = tester.relaunch_with(Action::Update)?;
    if !tester.lacks(FIRST)? {
        return Ok(None);
    }
    let third = tester.add(THIRD)?;
    if tester.lacks(THIRD)? || !tester.lacks(FIRST)? || !tester.is_on_same_list() {
        return give_up("the update led to another list");
    }
    let kept = [tester.expect(FIRST)];
    let detail =
        format!("The base build kept \"{FIRST}\". After the update the list shows a new entry, and not that one.");
    Fault::new("lost-entry", "A saved entry is gone after the update", detail)
        .after(&[], tester.lead_in.len())
        .shown_by(
            &[&both, &restart, &kept, &updated, &third, &[tester.expect(THIRD)], &kept],
            &[&both, &restart, &kept],
        )
}
