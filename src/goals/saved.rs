//! A test's saved script as text: the comments that tie it to its goal, and edits that leave every other line alone.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use crate::action::{Action, Script, ScriptStep, Values};
use crate::text::read_small_file;

/// Before each line of the goal that the script was made for.
const GOAL_COMMENT: &str = "# Goal: ";

pub struct SavedScript {
    pub yaml: String,
    pub script: Script,
}

/// What a repair does at one step.
#[derive(Default)]
pub struct StepEdit {
    /// They come before the step, or in its place.
    pub added: Vec<Action>,
    pub is_removed: bool,
}

/// The text of a new script. `comments` follow the goal.
pub fn script_text(goal: &str, comments: &[String], script: &Script) -> String {
    goal.lines().map(|line| format!("{GOAL_COMMENT}{line}\n")).chain([script.to_yaml(comments)]).collect()
}

impl SavedScript {
    pub(super) fn load(path: &Path) -> Result<Self, String> {
        let script = Script::load(path, &Values::default())?;
        let unusable = |why: &str| format!("in {}, {why}", path.display());
        if !script.is_plain_list() || script.steps.iter().any(|step| step.is_optional || step.timeout.is_some()) {
            return Err(unusable("the steps are more than a plain list; play such a script with `droidagent replay`"));
        }
        if !script.steps.iter().any(|step| step.action.is_assertion()) {
            return Err(unusable("no step can fail; add an `expect`, or delete the file to have it made again"));
        }
        if script.updates() {
            return Err(unusable("a step is `update`; play such a script with `droidagent replay`"));
        }
        Ok(Self { yaml: read_small_file(path).map_err(|why| unusable(&why))?, script })
    }

    /// Spaces and line breaks do not count. A script that names no goal is a person's own, and fits any.
    pub(super) fn was_made_for(&self, goal: &str) -> bool {
        let lines = self.yaml.lines().filter_map(|line| line.strip_prefix(GOAL_COMMENT));
        let words = Vec::from_iter(lines.flat_map(str::split_whitespace));
        words.is_empty() || words.into_iter().eq(goal.split_whitespace())
    }

    /// With the edits, which are by the steps' indexes. None if the steps cannot be told apart in the text, or if an
    /// assertion would change.
    pub fn edited(&self, edits: &BTreeMap<usize, StepEdit>) -> Option<Self> {
        let mut lines = Vec::from_iter(self.yaml.split_inclusive('\n').map(str::to_owned));
        let ranges = step_ranges(&lines);
        if ranges.len() != self.script.steps.len() {
            return None;
        }
        let line_end = if self.yaml.contains("\r\n") { "\r\n" } else { "\n" };
        for (&index, edit) in edits.iter().rev() {
            let Range { start, end } = ranges[index];
            let indent = " ".repeat(indent_of(&lines[start]));
            let added = edit.added.iter().map(|action| format!("{indent}{}{line_end}", self.line_for(action)));
            lines.splice(start..if edit.is_removed { end } else { start }, added);
        }
        let yaml = lines.concat();
        let script = Script { now: self.script.now, ..Script::parse(&yaml).ok()? };
        assertions(&script).eq(assertions(&self.script)).then_some(Self { yaml, script })
    }

    fn line_for(&self, action: &Action) -> String {
        // Beside an assertion, it is recorded as strictly as a test's steps are.
        let in_test = assertions(&self.script).map(|step| step.action.clone()).chain([action.clone()]);
        let yaml = Script { steps: ScriptStep::recorded(in_test), ..Script::default() }.to_yaml(&[]);
        yaml.lines().last().unwrap_or_default().trim_start().to_owned()
    }
}

fn assertions(script: &Script) -> impl Iterator<Item = &ScriptStep> {
    script.steps.iter().filter(|step| step.action.is_assertion())
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// The lines of each item of the list under `steps:`, without the comments that follow it.
fn step_ranges(lines: &[String]) -> Vec<Range<usize>> {
    let under_steps = lines.iter().enumerate().skip_while(|(_, line)| !line.starts_with("steps:")).skip(1);
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut list_indent = None;
    for (index, line) in under_steps.filter(|(_, line)| !line.trim().is_empty() && !line.trim().starts_with('#')) {
        let list_indent = *list_indent.get_or_insert(indent_of(line));
        match ranges.last_mut() {
            Some(step) if indent_of(line) > list_indent => step.end = index + 1,
            _ if line.trim_start().starts_with('-') => ranges.push(index..index + 1),
            _ => break,
        }
    }
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;

    fn saved(yaml: &str) -> SavedScript {
        SavedScript { yaml: yaml.to_owned(), script: Script::parse(yaml).unwrap() }
    }

    fn edit(index: usize, is_removed: bool) -> BTreeMap<usize, StepEdit> {
        [(index, StepEdit { added: vec![Action::Restart], is_removed })].into()
    }

    #[test]
    fn an_edit_keeps_comments_layout_and_line_ends() {
        let own =
            saved("steps:\r\n# Ours\r\n- touch:\r\n    name: Save\r\n  # Why\r\n- expect: Tea # Listed\r\nseed: 1");
        let edited = |is_removed| own.edited(&edit(0, is_removed)).unwrap().yaml;
        assert_eq!(edited(true), "steps:\r\n# Ours\r\n- restart\r\n  # Why\r\n- expect: Tea # Listed\r\nseed: 1");
        assert_eq!(edited(false), own.yaml.replace("- touch", "- restart\r\n- touch"));
    }

    #[test]
    fn an_edit_of_an_assertion_or_of_steps_on_one_line_is_refused() {
        assert!(saved("steps:\n  - back\n  - expect: Tea\n").edited(&edit(1, true)).is_none());
        assert!(saved("steps: [back, {expect: Tea}]").edited(&edit(0, true)).is_none());
    }

    #[test]
    fn a_script_is_for_its_goal_however_that_is_wrapped() {
        let own = saved("steps:\n  - expect: Tea\n");
        let made = saved(&script_text("Add Tea.\nPin it.", &["Part 1".into()], &own.script));
        assert!(made.was_made_for("Add  Tea. Pin\nit.") && own.was_made_for("Anything"));
        assert!(!made.was_made_for("Add Tea.") && !made.was_made_for("Add tea. Pin it."));
    }
}
