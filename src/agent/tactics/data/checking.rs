//! A row's checkbox must belong to its own entry, and stay as it was left.

use super::controls::buttons;
use super::fault::{Fault, Outcome};
use super::tester::{FIRST, SECOND, Steps, Tester, expect_checked, give_up};
use crate::action::Action;
use crate::screen::State;

pub fn check(tester: &mut Tester, both: Steps) -> Outcome {
    let [own, other] = tester.in_order([FIRST, SECOND])?;
    let is_checked = |tester: &Tester, title| Some(tester.row(title)?.checkbox()?.is(State::Checked));
    if is_checked(tester, other) == Some(true) {
        return give_up("the other entry is checked");
    }
    let checkbox = tester.row(own).and_then(|row| row.checkbox()).filter(|checkbox| !checkbox.is(State::Checked));
    let Some(target) = checkbox.map(|checkbox| checkbox.locator.clone()) else { return give_up("it is checked") };
    let (mark, list) = (tester.mark(), tester.screen().clone());
    tester.take(Action::Touch { target })?;
    tester.settle()?;
    let touched = tester.steps_since(mark);
    if is_checked(tester, own) != Some(true) && is_checked(tester, other) != Some(true) {
        return Ok(None);
    }
    let (checked, unchecked) = ([expect_checked(own, true)], [expect_checked(other, false)]);
    let fault =
        |rule, title, seen: &str| Fault::new(rule, title, format!("\"{own}\" was checked. {seen}")).after(&both, mark);
    let other_is_checked = format!("\"{other}\" then shows as checked.");
    if is_checked(tester, other) == Some(true) {
        return fault("other-entry", "Checking an entry checks another", &other_is_checked)
            .shown_by(&[&unchecked, &touched, &unchecked], &[&unchecked]);
    }

    // A checkbox that selects its row brings buttons for what is selected.
    let may_select = buttons(tester.screen()).any(|button| !button.in_list && list.locate(&button.locator).is_none());
    let restart = tester.restart()?;
    match (is_checked(tester, own), is_checked(tester, other)) {
        (_, Some(true)) => fault("other-entry", "Checking an entry checks another", &other_is_checked)
            .shown_by(&[&touched, &restart, &unchecked], &[&restart, &unchecked]),
        (Some(false), _) => fault("lost-edit", "A checked entry is unchecked after a restart", "It does not stay so.")
            .certain_if(tester.makes_records() && !may_select)
            .shown_by(&[&touched, &checked, &restart, &checked], &[&touched, &checked]),
        (Some(true), Some(false)) if tester.form.known.keeps_deletions => {
            let Some(deleted) = tester.delete(own)? else { return Ok(None) };
            if is_checked(tester, other) != Some(true) {
                return Ok(None);
            }
            let seen = format!("After it was deleted, {other_is_checked}");
            fault("other-entry", "Deleting a checked entry checks another", &seen)
                .shown_by(&[&touched, &restart, &unchecked, &deleted, &unchecked], &[&touched, &restart, &unchecked])
        }
        _ => Ok(None),
    }
}
