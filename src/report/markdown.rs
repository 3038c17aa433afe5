//! `summary.md`: one screen, for a pull request or a job's summary page.

use super::groups::{self, Group};
use super::location::{self, Hint};
use super::{goal_tests, phrases};
use crate::crash::Crash;
use crate::events::{FindingRecord, RunState, Status, Verdict};
use crate::text::{count, one_line};

const ROWS_SHOWN: usize = 6;
/// Of each kind of fact, such as goals or changed methods.
const FACTS_SHOWN: usize = 3;
const STEPS_SHOWN: usize = 3;
const MAX_DETAIL: usize = 160;

/// A line of the table, in Markdown.
struct Row {
    harm: &'static str,
    status: Status,
    place: String,
    what: String,
}

pub fn markdown(state: &RunState) -> String {
    let sign = match state.verdict() {
        Verdict::Clean if !phrases::has_caveats(state) => "✅",
        Verdict::Crashed => "❌",
        _ => "⚠️",
    };
    let mut parts = vec![format!("## {sign} {}", escaped_text(&phrases::headline(state)))];
    parts.extend(findings(state));
    let facts = facts(state).into_iter().map(|(heading, text)| format!("- **{heading}:** {text}"));
    parts.push(facts.collect::<Vec<_>>().join("\n"));
    parts.join("\n\n") + "\n"
}

/// A table of the worst that is not known, and a count of the rest.
fn findings(state: &RunState) -> Vec<String> {
    let groups = groups::ranked(state);
    let mut crashes = phrases::crashes_by_status(state);
    let all_crashes = crashes.len();
    crashes.retain(|(record, _)| state.status(record) != Status::Known);
    let mut rest = Vec::new();
    if all_crashes > crashes.len() {
        rest.push(count(all_crashes - crashes.len(), "known crash", "known crashes"));
    }
    // What fails the run comes before a crash that does not.
    let failing_groups = groups.iter().filter(|group| group.fails_run).count();
    let room = ROWS_SHOWN.saturating_sub(failing_groups).max(state.count_crashes(Status::New)).min(ROWS_SHOWN);
    if crashes.len() > room {
        rest.insert(0, count(crashes.split_off(room).len(), "more crash", "more crashes"));
    }
    let mut rows: Vec<_> = crashes.iter().map(|(record, crash)| crash_row(record, crash, state)).collect();
    let mut unlisted = Vec::new();
    for group in &groups {
        if rows.len() < ROWS_SHOWN && group.is_listed(state) {
            rows.push(group_row(group));
        } else {
            unlisted.push(group);
        }
    }
    rows.sort_by_key(|row| row.status);
    rest.extend(groups::counts(unlisted));

    let mut parts = Vec::from_iter(introduction(&rows, &groups, state).map(str::to_owned));
    if !rows.is_empty() {
        let lines: String = rows.iter().map(Row::line).collect();
        parts.push(format!("| Harm | Where | What |\n|---|---|---|{lines}"));
    }
    if !rest.is_empty() {
        parts.push(format!("The report also has {}.", rest.join(" and ")));
    }
    parts
}

fn introduction(rows: &[Row], groups: &[Group], state: &RunState) -> Option<&'static str> {
    let is_all_known = rows.is_empty() && groups.iter().all(|group| group.status == Status::Known);
    match rows.first().map(|row| row.status) {
        Some(Status::New) if state.info.has_base_build => Some("**What this change brought**"),
        Some(Status::New) if !state.info.baseline.is_empty() => Some("**Not in the baseline**"),
        None if is_all_known && state.info.has_base_build && state.was_tested() => {
            Some("Nothing was found that this change brought.")
        }
        _ => None,
    }
}

impl Row {
    fn line(&self) -> String {
        let status =
            if self.status == Status::New { String::new() } else { format!(", {}", phrases::status(self.status)) };
        format!("\n| {}{status} | {} | {} |", self.harm, self.place, self.what)
    }
}

fn crash_row(record: &FindingRecord, crash: &Crash, state: &RunState) -> Row {
    let mut what = format!("**{}**", escaped_text(&phrases::crash_name(crash)));
    if !crash.message.is_empty() {
        what += &format!(": {}", escaped_text(&one_line(&crash.message, MAX_DETAIL)));
    }
    let path = phrases::path(&state.steps_to(record), STEPS_SHOWN);
    what += &format!("<br>{} ({})", escaped_text(&path), record.replays());
    Row { harm: "crash", status: state.status(record), place: place(&location::of_crash(crash, state)), what }
}

fn group_row(group: &Group) -> Row {
    let (record, problem) = group.worst();
    let mut what = format!("**{}** ({})", escaped_text(&problem.title), phrases::finding_kind(record));
    what += &format!("<br>{}", escaped_text(&one_line(&problem.detail, MAX_DETAIL)));
    if let Some(sharing) = group.sharing() {
        what += &format!(" {}.", escaped_text(&sharing));
    }
    Row { harm: phrases::harm(group.harm()), status: group.status, place: place(&location::hints(problem)), what }
}

/// The two best hints.
fn place(hints: &[Hint]) -> String {
    let hint = |hint: &Hint| format!("{} {}", hint.words, code(&hint.name)).trim_start().to_owned();
    hints.iter().take(2).map(hint).collect::<Vec<_>>().join("<br>")
}

/// Headings, and their texts in Markdown.
fn facts(state: &RunState) -> Vec<(&'static str, String)> {
    let mut facts = Vec::new();
    // Otherwise the headline has them.
    if state.verdict() == Verdict::Crashed {
        facts.extend(some_of(state.failed_gates()).map(|text| ("Gates failed", text)));
    }
    facts.extend(goal_tests::facts(state));
    let goals = state.goals().map(|(goal, outcome)| format!("{}: {}", one_line(goal, 100), phrases::goal(outcome)));
    facts.extend(some_of(goals.collect()).map(|text| ("Goals", text)));
    let mut facts: Vec<_> = facts.into_iter().map(|(heading, text)| (heading, escaped_text(&text))).collect();
    facts.extend(changed_methods(state).map(|text| ("Changed code", text)));
    facts.push(("Explored", escaped_text(&exploring(state))));
    facts.extend(some_of(state.notices.clone()).map(|text| ("Notes", escaped_text(&text))));
    facts
}

fn changed_methods(state: &RunState) -> Option<String> {
    let figure = phrases::changed_methods(state)?;
    let missed = state.changes.as_ref()?.missed().map(|changed| match (&changed.file, changed.line) {
        (Some(file), Some(line)) => code(&format!("{file}:{line}")),
        _ => code(&changed.method),
    });
    Some(some_of(missed.collect()).map_or(figure.clone(), |missed| format!("{figure}. Not run: {missed}")))
}

fn exploring(state: &RunState) -> String {
    let mut figures = vec![phrases::effort(state)];
    let reach =
        phrases::reach(state).into_iter().filter(|(heading, _)| ["Activities", "Screens", "Methods"].contains(heading));
    figures.extend(reach.map(|(heading, figure)| format!("{}: {figure}", heading.to_lowercase())));
    if !state.gaps.is_empty() {
        figures.push(format!("{} of the JVM device", count(state.gaps.len(), "gap", "gaps")));
    }
    if state.total_usage().calls > 0 {
        figures.push(format!("{} model tokens", state.total_usage().tokens()));
    }
    let stopped = state.stopped_because().lines().next().unwrap_or_default();
    format!("{}. Stopped: {stopped}", figures.join("; "))
}

/// The first few, and how many more there are. None if there are none.
fn some_of(mut texts: Vec<String>) -> Option<String> {
    if texts.len() > FACTS_SHOWN {
        let more = texts.split_off(FACTS_SHOWN).len();
        texts.push(format!("and {more} more"));
    }
    texts.into_iter().reduce(|all, next| format!("{}; {next}", all.trim_end_matches('.')))
}

/// Only a plain name goes between backticks, where nothing can be escaped.
fn code(name: &str) -> String {
    let is_plain = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.:/@$-".contains(c));
    if is_plain { format!("`{}`", one_line(name, 100)) } else { escaped_text(name) }
}

/// Text that can start no markup, link, formula or mention.
fn escaped_text(text: &str) -> String {
    let escaped = one_line(text, 500).chars().fold(String::new(), |escaped, c| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' | '!' => format!("{escaped}\\{c}"),
        '<' => escaped + "&lt;",
        '>' => escaped + "&gt;",
        '&' => escaped + "&amp;",
        '@' => escaped + "@&#8203;",
        _ => format!("{escaped}{c}"),
    });
    escaped.replace("://", ":&#8203;//").replace("www.", "www&#8203;.")
}
