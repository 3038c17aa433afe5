//! Finds the line that the model quotes among all that the app showed during a task, and makes an assertion of it.

use crate::action::{Action, Expectation};
use crate::agent::task::Task;
use crate::screen::Screen;
use crate::text::{has_whole_words, one_line};

pub const NONE: &str = "none";
/// Evidence from the screenshot, which cannot be checked here.
pub const PICTURE: &str = "the picture";
/// Comes before a line that the app no longer shows.
const GONE: &str = "gone:";
const MAX_LENGTH: usize = 200;
/// A shorter line would be found within almost any quotation.
const MIN_PARTIAL_MATCH: usize = 4;

#[derive(Clone)]
pub struct Evidence {
    pub line: String,
    pub assertion: Action,
}

/// The lines that fit the quotation, best first. The last screen's come before earlier ones, and those of the
/// screens `before_task` last.
pub fn quoted_by(quotation: &str, task: &Task, last: &Screen, before_task: &[Screen]) -> Vec<Evidence> {
    let quotation = plain(quotation);
    let earlier = task.steps.iter().rev().filter_map(|step| step.after.as_ref()).chain([&task.first_screen]);
    let earlier = earlier.chain(before_task.iter().rev());
    let (quotation, candidates): (_, Vec<_>) = match quotation.strip_prefix(GONE) {
        Some(line) => (line.trim(), earlier.flat_map(lines_of).filter_map(|shown| gone_from(last, shown)).collect()),
        None => (&*quotation, [last].into_iter().chain(earlier).flat_map(lines_of).collect()),
    };
    if quotation.is_empty() || quotation == NONE {
        return Vec::new();
    }
    // A model quotes a little more or less than a line.
    let distance = |evidence: &Evidence| {
        let line = plain(evidence.line.trim_start_matches(GONE));
        let is_near =
            line == quotation || (line.contains(quotation) && quotation.len() > 1) || is_much_of(&line, quotation);
        is_near.then(|| line.len().abs_diff(quotation.len()))
    };
    let mut fitting: Vec<_> =
        candidates.into_iter().filter_map(|evidence| Some((distance(&evidence)?, evidence))).collect();
    fitting.sort_by_key(|(distance, _)| *distance);
    let best = fitting.first().map(|(distance, _)| *distance);
    fitting.into_iter().filter(|(distance, _)| Some(*distance) == best).map(|(_, evidence)| evidence).collect()
}

impl Evidence {
    /// What was there before the task proves nothing, unless the task was to see that it lasts.
    /// Nor does text that stays in its field after the form was sent, as it does when the app rejects it, or
    /// that was in its field only on the way.
    pub fn proves(&self, task: &Task, last: &Screen) -> bool {
        if task.steps.iter().any(|step| matches!(step.action, Action::Restart | Action::Rotate | Action::Background)) {
            return true;
        }
        let on_last_screen =
            task.steps.iter().rev().take_while(|step| step.after.as_ref().is_some_and(|after| after.id == last.id));
        let mut typed = on_last_screen.filter_map(|step| step.action.typing()).map(|(_, text)| text);
        let value = self.assertion.arguments().that.and_then(|that| that.value);
        let was_sent = task.steps.last().is_none_or(|step| step.action.typing().is_none());
        let was_only_on_the_way = value.is_some() && !self.assertion.holds_on(last);
        let is_left_over =
            was_only_on_the_way || (was_sent && value.is_some_and(|value| typed.any(|text| text == value)));
        let was_gone = matches!(self.assertion, Action::ExpectNot { .. });
        // A dialog that asks whether to delete something hides it too.
        let is_only_covered = was_gone && last.overlay.is_some() && task.first_screen.overlay.is_none();
        (was_gone || !self.assertion.holds_on(&task.first_screen)) && !is_left_over && !is_only_covered
    }
}

/// Whether the line is whole words of the quotation, and at least a third of it.
fn is_much_of(line: &str, quotation: &str) -> bool {
    line.len() >= MIN_PARTIAL_MATCH && line.len() * 3 >= quotation.len() && has_whole_words(quotation, line)
}

fn lines_of(screen: &Screen) -> Vec<Evidence> {
    let expect = |line: &str, that: Expectation| Evidence {
        line: one_line(line, MAX_LENGTH),
        assertion: Action::Expect { that: Box::new(that) },
    };
    let texts = screen.toasts.iter().chain(screen.elements.iter().flat_map(|element| &element.names));
    let widgets = screen.widgets.iter().map(|widget| expect(&widget.describe(), Expectation::of(widget)));
    let errors = screen
        .widgets
        .iter()
        .filter_map(|widget| Some((widget, &widget.field.as_ref()?.error)))
        .filter(|(_, error)| !error.is_empty());
    let errors = errors.map(|(widget, error)| expect(&widget.describe(), Expectation::named(error)));
    errors.chain(widgets).chain(texts.map(|text| expect(text, Expectation::named(text)))).collect()
}

fn gone_from(screen: &Screen, shown: Evidence) -> Option<Evidence> {
    let assertion = shown.assertion.negation().filter(|absence| absence.holds_on(screen))?;
    Some(Evidence { line: format!("{GONE} {}", shown.line), assertion })
}

/// Without what a prompt adds around a line, or a model drops from it.
fn plain(line: &str) -> String {
    let line = line.trim_start();
    let line = line.strip_prefix("[e").and_then(|rest| rest.split_once(']')).map_or(line, |(_, rest)| rest);
    one_line(&line.replace(['"', '\'', '\\'], "").replace('‹', "<").to_lowercase(), MAX_LENGTH)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agent::task::{Choice, Plan, Purpose};
    use crate::screen::build::screen;

    #[test]
    fn a_line_that_a_dialog_only_covers_is_not_gone() {
        let plan = Plan {
            goal: "Delete the note".into(),
            end_condition: String::new(),
            purpose: Purpose::UsersGoal,
            first: Choice::new(Action::Restart, ""),
            max_actions: 1,
        };
        let task = Task::new(&plan, screen("Button 'Tea'"));
        let mut last = screen("Button 'Yes'");
        let proves =
            |last: &Screen| quoted_by("gone: Tea", &task, last, &[]).iter().any(|line| line.proves(&task, last));
        assert!(proves(&last));
        last.overlay = Some("dialog".into());
        assert!(!proves(&last));
    }
}
