//! Each crash and finding, and each task that the model finished, as a script and as other tools' tests.

mod maestro;
mod pytest;
#[cfg(test)]
mod tests;

use super::phrases;
use crate::action::{Action, Expectation, Script, ScriptStep};
use crate::crash::Crash;
use crate::events::{Author, FindingRecord, Outcome, RecordedStep, RunState, TaskRecord};
use crate::screen::{Locator, MAX_TEXT, Point, Rect, Role, THOUSANDTHS};
use crate::start_time::StartTime;
use crate::text::printable;

struct Flow<'a> {
    /// Fit to be a part of a file's or a function's name.
    name: String,
    comments: Vec<String>,
    package: &'a str,
    launcher: Option<&'a str>,
    /// The clock's start and the seed, if the run's device took them.
    start: Option<(StartTime, u64)>,
    keeps_data: bool,
    /// The names that `${NAME}` may have.
    secrets: Vec<&'a str>,
    steps: Vec<RecordedStep>,
}

/// How a tool that sees plain nodes can find a control.
enum Selector {
    Id(String, usize),
    /// A regular expression for its whole text, hint or description.
    Label(String, usize),
    /// In percent of the screen.
    Point(i32, i32),
}

/// Paths within the run's folder, and what goes in them.
pub fn files(state: &RunState, secret_names: &[String]) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for record in state.findings() {
        files.extend(finding_files(record, state, secret_names));
    }
    for (index, task) in state.tasks.iter().enumerate() {
        let (Some(folder), Some(last_part)) = (task_folder(task, index), task.parts.last()) else { continue };
        let mut comments = vec![task.goal.clone(), format!("The model judged this done. {}", phrases::task_test(task))];
        comments.extend(task.part_descriptions());
        let steps = task.test.as_ref().map_or_else(|| task.steps_as_taken(state), |test| test.steps.clone());
        let keeps_data = task.test.as_ref().map_or(!last_part.ended.began_fresh, |test| test.keeps_data);
        files.extend(
            Flow::new(state, secret_names, format!("task_{}", index + 1), comments, keeps_data, steps).files(&folder),
        );
    }
    files
}

fn finding_files(record: &FindingRecord, state: &RunState, secret_names: &[String]) -> Vec<(String, String)> {
    let (id, folder) = (record.id(), record.finding.folder());
    let crash = record.finding.crash();
    let noun = if crash.is_some() { "Crash" } else { "Finding" };
    let comments = vec![record.finding.title(), format!("{noun} {id}, {}.", record.replays())];
    let mut steps = phrases::finding_steps(record, state);
    if let Some(delay) = crash.and_then(Crash::delay) {
        steps.push(RecordedStep::new(Action::Wait { millis: delay.as_millis() as u64 }));
    }
    let flow =
        Flow::new(state, secret_names, format!("{}_{id}", noun.to_lowercase()), comments, record.keeps_data(), steps);
    if crash.is_none() && record.finding.test().is_empty() {
        // Only droidagent's own oracles can see it again.
        let finding = (!record.is_models_opinion()).then(|| id.to_owned());
        return vec![(phrases::script_path(record), Script { finding, ..flow.script() }.to_yaml(&flow.comments))];
    }
    let trace = crash.map(|crash| (format!("{folder}/trace.txt"), format!("{}\n", printable(&crash.trace))));
    trace.into_iter().chain(flow.files(&folder)).collect()
}

pub fn task_folder(task: &TaskRecord, index: usize) -> Option<String> {
    let has_failed_replay = task.test.as_ref().is_some_and(|test| test.reproduced < test.replays);
    (task.by == Author::Model && task.outcome == Outcome::Done && !has_failed_replay)
        .then(|| format!("tasks/{}", index + 1))
}

impl<'a> Flow<'a> {
    fn new(
        state: &'a RunState,
        secret_names: &'a [String],
        name: String,
        comments: Vec<String>,
        keeps_data: bool,
        steps: Vec<RecordedStep>,
    ) -> Self {
        Self {
            name,
            comments,
            package: &state.info.package,
            launcher: state.info.other_launcher.as_deref(),
            start: state.info.now.map(|now| (now, state.info.seed)),
            keeps_data,
            secrets: secret_names.iter().map(String::as_str).chain(["password"]).collect(),
            steps,
        }
    }

    fn script(&self) -> Script {
        Script {
            app: Some(self.package.to_owned()),
            launcher: self.launcher.map(str::to_owned),
            now: self.start.map(|(now, _)| now),
            seed: self.start.map(|(_, seed)| seed),
            keep_data: self.keeps_data,
            includes_setup: self.steps.iter().any(|step| step.is_setup),
            steps: ScriptStep::recorded(self.steps.iter().map(|step| step.action.clone())),
            ..Script::default()
        }
    }

    fn files(&self, folder: &str) -> [(String, String); 3] {
        [
            (format!("{folder}/{}", phrases::SCRIPT), self.script().to_yaml(&self.comments)),
            (format!("{folder}/maestro.yaml"), maestro::flow(self)),
            (format!("{folder}/test_{}.py", self.name), pytest::test(self)),
        ]
    }

    /// The text in pieces, each either plain or a secret's name.
    fn pieces<'t>(&self, mut text: &'t str) -> Vec<(&'t str, Option<&'a str>)> {
        let mut pieces = Vec::new();
        loop {
            let found = self.secrets.iter().filter_map(|name| Some((text.find(&format!("${{{name}}}"))?, *name))).min();
            let Some((at, name)) = found else { return [pieces, vec![(text, None)]].concat() };
            pieces.push((&text[..at], Some(name)));
            text = &text[at + name.len() + 3..];
        }
    }
}

impl Selector {
    fn of(target: &Locator, step: &RecordedStep) -> Self {
        let Locator { name, nth, resource_id, .. } = target;
        let index = step.label_index.unwrap_or(*nth);
        match step.area {
            _ if target.is_known_by_id() => Self::Id(escaped(resource_id), index),
            Some(area) if name.is_empty() || name.contains("${") => {
                let percent = |from: i32, to: i32| (from + to) * 50 / i32::from(THOUSANDTHS);
                Self::Point(percent(area.0, area.2), percent(area.1, area.3))
            }
            _ => Self::Label(label_pattern(name), index),
        }
    }
}

/// A name may have been cut short, or be several labels joined, of which the first is enough.
fn label_pattern(name: &str) -> String {
    let pattern = |label: &str| {
        let cut = label.strip_suffix('…').filter(|_| name.chars().count() >= MAX_TEXT);
        let (kept, rest) = cut.map_or((label, ""), |kept| (kept, ".*"));
        escaped(kept) + rest
    };
    name.split_once(", ").map_or_else(|| pattern(name), |(first, _)| format!("{}|{}", pattern(name), pattern(first)))
}

/// The finger's path, in thousandths of the screen, for an action that is a swipe to other tools.
fn swipe_of(step: &RecordedStep) -> Option<(Point, Point)> {
    let whole = Rect(0, 0, THOUSANDTHS.into(), THOUSANDTHS.into());
    let area = step.area.unwrap_or(whole);
    Some(match step.action {
        Action::Scroll { direction, .. } => area.drag_to_reveal(direction),
        Action::Swipe { direction, .. } | Action::SwipeScreen { direction } => area.swipe(direction),
        Action::Drag { x, y, .. } => (area.at_tenths(5, 5), Point { x: x.into(), y: y.into() }),
        Action::SetProgress { percent, .. } => (area.at_tenths(5, 5), area.at_tenths((percent / 10).into(), 5)),
        _ => return None,
    })
}

/// The expectation as a tool that knows no roles can check it. None if it would then assert less.
fn without_role(that: &Expectation, is_met: bool) -> Option<Expectation> {
    let asserts_absence = if is_met { that.count == Some(0) } else { that.count.is_none() };
    let says_more = [&that.name, &that.matches, &that.resource_id, &that.value].iter().any(|part| part.is_some());
    // Only a field has a value.
    let is_implied = that.role.is_none() || (that.role == Some(Role::Textbox) && that.value.is_some());
    // What has no label is named for its id, which those tools do not take for its text.
    let name = that.name.clone().filter(|_| that.name != that.resource_id);
    (is_implied || (asserts_absence && says_more)).then(|| Expectation { role: None, name, ..that.clone() })
}

/// For Java's regular expressions, which both tools use.
fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| r"\.+*?()|[]{}^$".contains(c).then_some('\\').into_iter().chain([c])).collect()
}
