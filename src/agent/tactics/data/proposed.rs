//! Plays a check that the model has proposed.

use super::fault::{Fault, Outcome};
use super::tester::{FIRST, SECOND, Steps, Tester, give_up};
use crate::action::{Action, Key, ScriptStep};
use crate::agent::model::{ProposedCheck, ProposedStep};
use crate::screen::{Ability, Locator};

pub fn play(check: &ProposedCheck, tester: &mut Tester, both: Steps) -> Outcome {
    let mark = tester.mark();
    for step in &check.steps {
        let action = match step {
            ProposedStep::Touch { name } => on_screen(tester, name, Ability::Touch, |target| Action::Touch { target }),
            ProposedStep::LongTouch { name } => {
                on_screen(tester, name, Ability::LongTouch, |target| Action::LongTouch { target })
            }
            ProposedStep::Back {} => Some(Action::Key(Key::Back)),
            ProposedStep::Restart {} => {
                tester.restart()?;
                continue;
            }
        };
        action.map_or_else(|| give_up("the screen lacks a control of the check"), |action| tester.take(action))?;
    }
    tester.return_to_list()?;
    let steps = tester.steps_since(mark);
    let has_failed = if check.entry_is_shown { tester.lacks(FIRST)? } else { tester.keeps_showing(FIRST)? };
    if !has_failed || !tester.shows(SECOND) {
        return Ok(None);
    }
    let (own, other) = ([tester.expect(FIRST)], [tester.expect(SECOND)]);
    let (title, seen, last) = if check.entry_is_shown {
        ("An entry is gone that should be kept", "lacks", tester.expect(FIRST))
    } else {
        ("An entry is kept that should be gone", "still shows", tester.expect_not(FIRST))
    };
    let detail = format!("The model proposed to check this: {} The list {seen} \"{FIRST}\".", check.claim);
    Fault::new("proposed-check", title, detail)
        .after(&both, mark)
        .certain_if(false)
        .shown_by(&[&own, &steps, &other, &[last]], &[&own, &other])
}

/// The first entry's title stands for its row.
fn on_screen(tester: &Tester, name: &str, ability: Ability, action: fn(Locator) -> Action) -> Option<Action> {
    match tester.row(FIRST).filter(|_| name == FIRST) {
        Some(row) => row.widget(ability).map(|widget| action(widget.locator.clone())),
        None => ScriptStep::in_any_role(action(ScriptStep::bare_name(name))).on(tester.screen()),
    }
}
