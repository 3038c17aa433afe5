//! A search that finds one entry must find the others.

use super::fault::{Fault, Outcome};
use super::tester::{FIRST, SECOND, Tester, expect_part, give_up};
use crate::action::Action;

/// Looks for the entry with this title by this query. A plain title is sought first, to show that the search is one of
/// these entries.
pub fn search(tester: &mut Tester, preparation: &[Action], title: &str, query: &str, fault_title: &str) -> Outcome {
    let plain = if tester.shows(SECOND) { SECOND } else { FIRST };
    if !tester.form.may_have_search || !tester.shows(title) || !tester.shows(plain) {
        return Ok(None);
    }
    tester.form.may_have_search = false;
    let mark = tester.mark();
    let Some(opened) = tester.open_search()? else { return Ok(None) };
    let plainly_sought = tester.search(None, plain, plain)?;
    let (plain_is_shown, is_shown) = ([expect_part(plain)], [expect_part(title)]);
    if tester.lacks(plain)? {
        let detail = format!("The list has \"{plain}\", and a search for that does not show it.");
        return Fault::new("search", "A search misses an entry", detail)
            .after(preparation, mark)
            .certain_if(false)
            .shown_by(&[&plain_is_shown, &opened, &plainly_sought, &plain_is_shown], &[&plain_is_shown]);
    }
    tester.form.known.has_search = true;
    if !tester.shows_only(plain) {
        return give_up("the search does not narrow the list");
    }
    tester.form.may_have_search = true;
    let sought = tester.search(Some(plain), query, title)?;
    if !tester.lacks(title)? || tester.shows(plain) {
        return Ok(None);
    }
    // The first search stays in the test, since it may have changed the field's name.
    let detail = format!("A search for \"{plain}\" finds its entry, and one for \"{query}\" does not.");
    let control = [&is_shown[..], &opened, &plainly_sought, &plain_is_shown].concat();
    Fault::new("search", fault_title, detail)
        .after(preparation, mark)
        .shown_by(&[&control, &sought, &is_shown], &[&control])
}
