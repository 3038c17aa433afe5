//! What is done with a form's entries, and the rules for what must then show.
//!
//! An entry counts as gone only where another one shows, so that a filter or another page is never taken for a loss.

use super::controls::{self, text_around};
use super::tester::{DETAILS, Steps, TITLES, Tester, give_up};
use crate::action::{Action, Expectation};
use crate::agent::environment::Stop;
use crate::vocabulary::Concept;

const FIRST: &str = TITLES[0];
const SECOND: &str = TITLES[1];
const THIRD: &str = TITLES[2];
const ODD: &str = TITLES[3];
/// With what SQL, JSON, HTML, paths and separated lists must escape.
const ODD_TITLE: &str = "Quince's \"5%\" a/b, & é🍵";
const ODD_QUERY: &str = "Quince's";
/// What escaping that is never undone, or the wrong encoding, leaves in that title.
const DAMAGE: [&str; 13] =
    ["''", "\\", "&amp;", "&quot;", "&apos;", "&#", "%2", "%C3", "\u{fffd}", "?", "Ã", "ð", "\"\""];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Experiment {
    Keep,
    Edit,
    Delete,
    OddText,
    SameTitle,
    Update,
}

/// Something that the app did, and the steps that show it.
pub struct Fault {
    pub rule: &'static str,
    pub title: &'static str,
    pub detail: String,
    /// Otherwise an app may well mean it, and only a model can tell.
    pub is_certain: bool,
    /// What the test needs, from the list on.
    pub preparation: Steps,
    /// Where the test began among the steps that were really taken.
    pub mark: usize,
    /// Its last step fails.
    pub test: Steps,
    /// The test without its cause, which passes.
    pub control: Steps,
}

type Outcome = Result<Option<Fault>, Stop>;

impl Experiment {
    pub const ALL: [Self; 6] = [Self::Keep, Self::Edit, Self::Delete, Self::OddText, Self::SameTitle, Self::Update];

    pub fn goal(self) -> &'static str {
        match self {
            Self::Keep => "See that entries are kept",
            Self::Edit => "See that an edit is kept",
            Self::Delete => "See that a deletion is kept",
            Self::OddText => "See that quotes and emoji are kept",
            Self::SameTitle => "See that entries of one title are kept apart",
            Self::Update => "See that entries are kept through the update",
        }
    }

    /// The first entry has been added by these steps.
    pub fn run(self, tester: &mut Tester, first: Steps) -> Outcome {
        if self == Self::OddText {
            return odd_text(tester, first);
        }
        let second = tester.add(SECOND, DETAILS[1])?;
        if tester.lacks(SECOND)? || !tester.shows(FIRST) {
            return give_up("the list does not show two entries");
        }
        tester.form.makes_entries = true;
        let both = [&first[..], &second].concat();
        match self {
            Self::Keep => keep(tester, first, both),
            Self::Edit => edit(tester, both),
            Self::Delete => delete(tester, both),
            Self::SameTitle => same_title(tester, both),
            _ => update(tester, both),
        }
    }
}

impl Fault {
    fn new(rule: &'static str, title: &'static str, detail: String) -> Self {
        let none = Vec::new;
        Self { rule, title, detail, is_certain: true, preparation: none(), mark: 0, test: none(), control: none() }
    }

    fn after(self, preparation: &[Action], mark: usize) -> Self {
        Self { preparation: preparation.to_vec(), mark, ..self }
    }

    fn certain_if(self, is_certain: bool) -> Self {
        Self { is_certain, ..self }
    }

    fn shown_by(self, test: &[&[Action]], control: &[&[Action]]) -> Outcome {
        Ok(Some(Self { test: test.concat(), control: control.concat(), ..self }))
    }
}

fn keep(tester: &mut Tester, first: Steps, both: Steps) -> Outcome {
    let save = tester.last_save.clone();
    if controls::awaits_saving(tester.screen(), save.button.as_ref()) {
        tester.form.experiments.clear();
        return give_up("the list is a part of a form");
    }
    let restart = tester.restart()?;
    if tester.lacks(FIRST)? {
        tester.form.experiments.retain(|experiment| *experiment != Experiment::Update);
        let third = tester.add(THIRD, DETAILS[2])?;
        if tester.lacks(THIRD)? || !tester.lacks(FIRST)? {
            return give_up("the restart led to another list");
        }
        // A message that is sent, or a name that is added to a calculation, need not outlast the process.
        let was_saved =
            save.button.is_some_and(|button| button.asks_for(Concept::Store) && !button.mentions(Concept::Create));
        let detail = format!("The list showed \"{FIRST}\". After a restart it shows a new entry, and not that one.");
        let kept = [tester.expect(FIRST)];
        let (added, test_added) = if tester.shows(SECOND) { (&both, &both) } else { (&both, &first) };
        return Fault::new("lost-entry", "A saved entry is gone after a restart", detail)
            .after(&[], tester.lead_in.len())
            .certain_if(was_saved || tester.shows(SECOND) || tester.form.has_own_page)
            .shown_by(&[test_added, &kept, &restart, &third, &[tester.expect(THIRD)], &kept], &[added, &kept]);
    }
    let preparation = [both, restart].concat();
    let mark = tester.mark();
    if let Some(opened) = tester.open_editor(FIRST)? {
        if let Some(fault) = lost_details(tester, &opened)? {
            return Ok(Some(fault.after(&preparation, mark)));
        }
        if let Some((typed, cancelled)) = tester.cancel_edit(FIRST, THIRD)?
            && tester.keeps_showing(THIRD)?
            && tester.shows(SECOND)
        {
            let detail =
                format!("\"{FIRST}\" was changed to \"{THIRD}\" and that was cancelled, yet the list shows it.");
            let unchanged = [tester.expect(SECOND), tester.expect_not(THIRD)];
            return Fault::new("cancelled-edit", "A cancelled edit is kept", detail)
                .after(&preparation, mark)
                .shown_by(&[&opened, &typed, &cancelled, &unchanged], &[&opened, &cancelled, &unchanged]);
        }
        tester.return_to_list()?;
    }
    search(tester, &preparation, (FIRST, &FIRST.to_lowercase()), "A search in lower case misses an entry")
}

/// In the first entry's editor.
fn lost_details(tester: &Tester, opened: &[Action]) -> Outcome {
    let screen = tester.screen();
    let Some(field) = tester.details_field.as_ref().and_then(|field| screen.locate(field)) else { return Ok(None) };
    if controls::field_holding(screen, DETAILS[0]).is_some() || tester.shows(DETAILS[0]) {
        return Ok(None);
    }
    let holds = |text: &str| {
        [Action::Expect { that: Box::new(Expectation { value: Some(text.to_owned()), ..Expectation::default() }) }]
    };
    let detail = format!("\"{FIRST}\" was saved with \"{}\", and its editor has {}.", DETAILS[0], field.describe());
    Fault::new("lost-field", "A saved field is gone from its entry", detail)
        .shown_by(&[opened, &holds(FIRST), &holds(DETAILS[0])], &[opened, &holds(FIRST)])
}

fn edit(tester: &mut Tester, both: Steps) -> Outcome {
    let mark = tester.mark();
    let Some(opened) = tester.open_editor(FIRST)? else { return Ok(None) };
    let typed = tester.retitle(FIRST, THIRD)?;
    let saved = tester.save_edit(THIRD)?;
    let save = tester.last_save.clone();
    let edited = [&opened[..], &typed, &saved].concat();
    let (other, new) = ([tester.expect(SECOND)], [tester.expect(THIRD)]);
    let is_shown = !tester.lacks(THIRD)?;
    if is_shown && tester.lacks(SECOND)? {
        let detail = format!("\"{FIRST}\" was changed to \"{THIRD}\", and \"{SECOND}\" went from the list.");
        return Fault::new("other-entry", "An edit changes another entry", detail)
            .after(&both, mark)
            .shown_by(&[&other, &edited, &new, &other], &[&other]);
    }
    let restart = tester.restart()?;
    if tester.lacks(THIRD)? && tester.shows(SECOND) {
        let seen: &[Action] = if is_shown { &new } else { &[] };
        let was_saved = save.was_accepted && save.button.is_some_and(|button| button.asks_for(Concept::Store));
        let detail = format!("\"{FIRST}\" was changed to \"{THIRD}\" and saved. After a restart the list lacks that.");
        let control = [&opened[..], &saved, &restart, &[tester.expect(FIRST)]].concat();
        return Fault::new("lost-edit", "A saved edit is gone after a restart", detail)
            .after(&both, mark)
            .certain_if(is_shown || was_saved)
            .shown_by(
                &[&edited, seen, &restart, &other, &new],
                &[&if is_shown { [&edited[..], &new].concat() } else { control }],
            );
    }
    if tester.shows(THIRD) && tester.lacks(SECOND)? {
        let detail = format!("\"{FIRST}\" was changed to \"{THIRD}\". After a restart \"{SECOND}\" is gone.");
        return Fault::new("other-entry", "An edit changes another entry", detail)
            .after(&both, mark)
            .shown_by(&[&other, &edited, &restart, &new, &other], &[&restart, &other]);
    }
    search(tester, &[both, edited, restart].concat(), (THIRD, THIRD), "A search misses an entry that was edited")
}

fn delete(tester: &mut Tester, both: Steps) -> Outcome {
    let mark = tester.mark();
    let Some(deleted) = tester.delete(FIRST)? else { return Ok(None) };
    let (own, other) = ([tester.expect(FIRST)], [tester.expect(SECOND)]);
    let changes_other =
        |detail| Fault::new("other-entry", "A deletion removes another entry", detail).after(&both, mark);
    if tester.lacks(SECOND)? {
        // If both have gone, the control may have been one for the whole list.
        let is_left = tester.shows(FIRST);
        return changes_other(format!("\"{FIRST}\" was deleted, and \"{SECOND}\" went from the list."))
            .certain_if(is_left)
            .shown_by(&[&own, &other, &deleted, &other], &[&own, &other]);
    }
    if tester.shows(FIRST) {
        return give_up("the entry was not deleted");
    }
    let gone = [tester.expect_not(FIRST)];
    let restart = tester.restart()?;
    if tester.keeps_showing(FIRST)? {
        if tester.lacks(SECOND)? {
            return changes_other(format!(
                "\"{FIRST}\" was deleted. After a restart it is back, and \"{SECOND}\" is gone."
            ))
            .shown_by(&[&other, &deleted, &gone, &restart, &other], &[&restart, &other]);
        }
        let detail = format!("\"{FIRST}\" went from the list when it was deleted, and is there after a restart.");
        return Fault::new("deleted-entry", "A deleted entry comes back after a restart", detail)
            .after(&both, mark)
            .shown_by(&[&own, &deleted, &other, &gone, &restart, &other, &gone], &[&own, &deleted, &other, &gone]);
    }
    let was_kept = !tester.lacks(SECOND)?;
    let third = tester.add(THIRD, DETAILS[2])?;
    if tester.lacks(THIRD)? || !tester.lacks(SECOND)? {
        return Ok(None);
    }
    let detail = format!("\"{FIRST}\" was deleted. After a restart and a new entry, \"{SECOND}\" is gone too.");
    let title =
        if was_kept { "A new entry replaces another after a deletion" } else { "A deletion removes another entry" };
    let last = [tester.expect(THIRD), tester.expect(SECOND)];
    Fault::new("other-entry", title, detail)
        .after(&both, mark)
        .shown_by(&[&other, &deleted, &restart, &third, &last], &[&restart, &third, &last])
}

/// Apps that know an entry by its title cannot tell two of one title apart.
fn same_title(tester: &mut Tester, both: Steps) -> Outcome {
    let count = |tester: &Tester| super::tester::matching(SECOND).count_on(tester.screen());
    let single = count(tester);
    let twin = tester.add(SECOND, DETAILS[3])?;
    tester.settle()?;
    if count(tester) != 2 * single {
        return Ok(None);
    }
    let (preparation, mark) = ([both, twin].concat(), tester.mark());
    let twice =
        [Action::Expect { that: Box::new(Expectation { count: Some(2 * single), ..super::tester::matching(SECOND) }) }];
    let (changed, title) = if let Some(deleted) = tester.delete(SECOND)? {
        (deleted, "Deleting an entry removes another of the same title")
    } else if let Some(opened) = tester.open_editor(SECOND)? {
        let edited = [opened, tester.retitle(SECOND, THIRD)?, tester.save_edit(THIRD)?];
        (edited.concat(), "Editing an entry changes another of the same title")
    } else {
        return Ok(None);
    };
    let restart = if tester.shows(SECOND) { tester.restart()? } else { Vec::new() };
    if !tester.lacks(SECOND)? || !tester.shows(FIRST) {
        return Ok(None);
    }
    let when = if restart.is_empty() { "" } else { " after a restart" };
    let detail = format!("Two entries were called \"{SECOND}\". Only one was to go, and neither is left{when}.");
    Fault::new("other-entry", title, detail)
        .after(&preparation, mark)
        .shown_by(&[&twice, &changed, &restart, &[tester.expect(FIRST), tester.expect(SECOND)]], &[&restart, &twice])
}

fn odd_text(tester: &mut Tester, first: Steps) -> Outcome {
    let (mark, usual_toasts) = (tester.mark(), tester.last_save.toasts.clone());
    let added = tester.add(ODD_TITLE, DETAILS[3])?;
    let save = tester.last_save.clone();
    let plainly_added = Vec::from_iter(added.iter().map(|step| match step {
        Action::SetText { target, text } if text == ODD_TITLE => {
            Action::SetText { target: target.clone(), text: ODD.to_owned() }
        }
        step => step.clone(),
    }));
    let was_shown = tester.shows(ODD_TITLE);
    let is_new_text = |text: &String| !tester.list.says(text) && !text.contains(char::is_numeric);
    let was_warned = save.toasts != usual_toasts || tester.screen().plain_texts().any(is_new_text);
    let restart = tester.restart()?;
    let is_gone = tester.lacks(ODD)?;
    if tester.shows(ODD_TITLE) {
        return search(
            tester,
            &[first, added, restart].concat(),
            (ODD, ODD_QUERY),
            "A search with a quote misses its entry",
        );
    }
    let (anchor, exact) = ([tester.expect(FIRST)], [tester.expect(ODD_TITLE)]);
    let seen: &[Action] = if was_shown { &exact } else { &[] };
    let fault = match text_around(tester.screen(), ODD).filter(|_| !is_gone) {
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
    fault.after(&first, mark).shown_by(
        &[&added, seen, &restart, &anchor, &exact],
        &[&plainly_added, &restart, &anchor, &[tester.expect(ODD)]],
    )
}

/// Whether the app shows only the start of the odd title, as a preview does.
fn is_cut_short(shown: &str) -> bool {
    let start = shown.find(ODD).map_or(shown, |at| &shown[at..]);
    start.split_once('…').or(start.split_once("...")).is_some_and(|(start, _)| ODD_TITLE.starts_with(start))
}

/// Searches for a plain title first, which shows that the search is one of these entries.
fn search(tester: &mut Tester, preparation: &[Action], (title, query): (&str, &str), what: &'static str) -> Outcome {
    let plain = if tester.shows(SECOND) { SECOND } else { FIRST };
    if !tester.shows(title) || !tester.shows(plain) {
        return Ok(None);
    }
    let mark = tester.mark();
    let Some((opened, field)) = tester.open_search()? else { return Ok(None) };
    let plainly_sought = tester.search(&field, plain, plain)?;
    let (listed, found) = ([tester.expect(plain)], [Action::Expect { that: Box::new(super::tester::matching(title)) }]);
    if tester.lacks(plain)? {
        let detail = format!("The list has \"{plain}\", and a search for that does not show it.");
        return Fault::new("search", "A search misses an entry", detail)
            .after(preparation, mark)
            .certain_if(false)
            .shown_by(&[&listed, &opened, &plainly_sought, &listed], &[&listed]);
    }
    if !tester.shows_only(plain) {
        return give_up("the search does not narrow the list");
    }
    let sought = tester.search(&field, query, title)?;
    if !tester.lacks(title)? || tester.shows(plain) {
        return Ok(None);
    }
    let detail = format!("A search for \"{plain}\" finds its entry, and one for \"{query}\" does not.");
    Fault::new("search", what, detail)
        .after(preparation, mark)
        .shown_by(&[&found, &opened, &sought, &found], &[&found, &opened, &plainly_sought, &listed])
}

/// The entries have been added on the base build.
fn update(tester: &mut Tester, both: Steps) -> Outcome {
    let restart = tester.restart()?;
    if tester.lacks(FIRST)? {
        return give_up("the base build does not keep entries");
    }
    let updated = tester.relaunch_with(Action::Update)?;
    if !tester.lacks(FIRST)? {
        return Ok(None);
    }
    let third = tester.add(THIRD, DETAILS[2])?;
    if tester.lacks(THIRD)? || !tester.lacks(FIRST)? {
        return give_up("the update led to another list");
    }
    let detail =
        format!("The base build kept \"{FIRST}\". After the update the list shows a new entry, and not that one.");
    let kept = [tester.expect(FIRST)];
    Fault::new("lost-entry", "A saved entry is gone after the update", detail)
        .after(&[], tester.lead_in.len())
        .shown_by(
            &[&both, &restart, &kept, &updated, &third, &[tester.expect(THIRD)], &kept],
            &[&both, &restart, &kept],
        )
}
