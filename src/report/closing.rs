//! The summary that ends a run in the terminal.

use console::style;

use super::groups::{self, Group};
use super::{ReportContext, export, goal_tests, location, phrases};
use crate::crash::Crash;
use crate::events::{FindingRecord, RunState, Verdict};
use crate::text::{count, one_line, simple_name};

const STEPS_SHOWN: usize = 6;
const NAMES_SHOWN: usize = 8;
const GAPS_SHOWN: usize = 5;

pub fn closing_summary(state: &RunState, context: &ReportContext) -> String {
    let verdict = match (state.verdict(), style(phrases::headline(state)).bold()) {
        (Verdict::Crashed, text) => text.red(),
        (Verdict::Clean, text) if !phrases::has_caveats(state) => text.green(),
        (_, text) => text.yellow(),
    };
    let mut sections = vec![verdict.to_string()];
    sections.extend(
        phrases::crashes_by_status(state)
            .into_iter()
            .zip(1..)
            .map(|(found, number)| crash(number, found, state, context)),
    );
    sections.extend(goal_tests::sections(state, context.folder));
    sections.extend(findings(state, context));
    sections.extend(gaps(state));
    sections.push(figures(state, context));
    format!("\n{}\n", sections.join("\n\n"))
}

fn crash(
    number: usize,
    (record, crash): (&FindingRecord, &Crash),
    state: &RunState,
    context: &ReportContext,
) -> String {
    format!(
        "{number}. {}",
        in_full(record, &crash.headline(), &one_line(&crash.message, 160), state, context).join("\n   ")
    )
}

fn in_full(
    record: &FindingRecord,
    heading: &str,
    detail: &str,
    state: &RunState,
    context: &ReportContext,
) -> Vec<String> {
    let mut lines = vec![style(heading).bold().to_string()];
    if let (status, Some(why)) = state.explained_status(record) {
        lines.push(style(format!("({}: {})", phrases::status(status), one_line(&why, 400))).yellow().to_string());
    }
    if !detail.is_empty() {
        lines.push(detail.to_owned());
    }
    lines.push(format!(
        "{} ({})",
        phrases::path(&phrases::finding_steps(record, state), STEPS_SHOWN),
        phrases::replays(record)
    ));
    lines.extend(phrases::on_base(record));
    lines.push(style(phrases::replay_command(&phrases::script_path(record), context)).dim().to_string());
    lines
}

/// Those that fail the run, or may, are shown in full, and the worst of the rest in a line each.
fn findings(state: &RunState, context: &ReportContext) -> Vec<String> {
    let heading = |group: &Group| {
        let (record, problem) = group.worst();
        let mut notes = vec![location::in_words(problem), phrases::finding_kind(record)];
        notes.extend(group.sharing());
        notes.retain(|note| !note.is_empty());
        one_line(&format!("[{}] {} ({})", phrases::harm(group.harm()), problem.title, notes.join("; ")), 400)
    };
    let groups = groups::ranked(state);
    let (mut sections, mut lines, mut unlisted) = (Vec::new(), Vec::new(), Vec::new());
    for group in &groups {
        let (record, problem) = group.worst();
        match (group.is_listed(state), state.is_gated(record)) {
            (true, true) if sections.len() < NAMES_SHOWN => {
                let lines = in_full(record, &heading(group), &one_line(&problem.detail, 400), state, context);
                sections.push(format!("- {}", lines.join("\n  ")));
            }
            (true, false) if lines.len() < NAMES_SHOWN => lines.push(heading(group)),
            _ => unlisted.push(group),
        }
    }
    if !lines.is_empty() {
        sections.push(format!("Findings that do not fail the run:\n - {}", lines.join("\n - ")));
    }
    sections.extend(groups::counts(unlisted).map(|counts| format!("The report also has {counts}.")));
    sections
}

fn gaps(state: &RunState) -> Option<String> {
    let mut lines: Vec<_> = state.gaps.iter().take(GAPS_SHOWN).map(|record| one_line(&record.gap.cause, 160)).collect();
    if state.gaps.len() > GAPS_SHOWN {
        lines.push(format!("and {} more, in the report", state.gaps.len() - GAPS_SHOWN));
    }
    (!lines.is_empty()).then(|| format!("What the JVM device lacks and a phone has:\n - {}", lines.join("\n - ")))
}

fn figures(state: &RunState, context: &ReportContext) -> String {
    let mut rows = Vec::new();
    if !state.screens.is_empty() {
        rows.extend(phrases::reach(state));
        let missed: Vec<_> = phrases::missed(state).map(|name| simple_name(name)).collect();
        let (shown, rest) = missed.split_at(missed.len().min(NAMES_SHOWN));
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        if !shown.is_empty() {
            rows.push(("Missed", format!("{}{more}", shown.join(", "))));
        }
        rows.push(("Explored", phrases::effort(state)));
    }
    rows.extend(
        state
            .changes
            .iter()
            .flat_map(|changes| changes.missed())
            .take(GAPS_SHOWN)
            .map(|changed| ("Not run", phrases::changed_method(changed))),
    );
    let different = state.screens.values().filter(|screen| screen.difference.is_some()).count();
    if different > 0 {
        rows.push((
            "Looks",
            format!("{} different from the base build", count(different, "screen looks", "screens look")),
        ));
    }
    rows.extend(
        state
            .checks_not_finished()
            .into_iter()
            .map(|name| ("Warning", format!("the check {name} was never played to its end"))),
    );
    rows.extend(state.limited_by().into_iter().map(|limit| ("Limited", limit.detail)));
    if state.verdict() == Verdict::Crashed {
        rows.extend(state.failed_gates().into_iter().map(|shortfall| ("Gate", shortfall)));
    }
    if !state.rules_matched.is_empty() {
        rows.push(("Denied", state.rules_matched.iter().map(String::as_str).collect::<Vec<_>>().join("; ")));
    }
    if state.actions > 0 && !state.rules_unmatched().is_empty() {
        rows.push(("Warning", format!("these --deny rules never matched: {}", state.rules_unmatched().join("; "))));
    }
    rows.extend(
        state.goals().map(|(goal, outcome)| ("Goal", format!("{}: {}", one_line(goal, 100), phrases::goal(outcome)))),
    );
    for (index, task) in state.tasks.iter().enumerate().filter(|(_, task)| task.is_goal && task.test.is_some()) {
        let script = export::task_folder(task, index)
            .map(|folder| format!(" {}", context.folder.join(folder).join(phrases::SCRIPT).display()));
        rows.push(("Test", phrases::task_test(task) + &script.unwrap_or_default()));
    }
    rows.extend(goal_tests::totals(state).map(|totals| ("Tests", totals)));
    let usage = state.total_usage();
    if usage.calls > 0 {
        rows.push(("Model", format!("{}, {} tokens", count(usage.calls as usize, "call", "calls"), usage.tokens())));
    }
    rows.extend(state.notices.iter().map(|notice| ("Note", notice.clone())));
    // Otherwise the reason, with any trace, follows as an error.
    if state.verdict() != Verdict::CouldNotTest || state.was_tested() {
        rows.push(("Stopped", state.stopped_because().lines().next().unwrap_or_default().to_owned()));
    }
    rows.push(("Report", context.folder.join("report.html").display().to_string()));
    let row = |(heading, text): (&str, String)| {
        format!("{} {}", style(format!("{heading:<10}")).bold(), one_line(&text, 1000))
    };
    rows.into_iter().map(row).collect::<Vec<_>>().join("\n")
}
