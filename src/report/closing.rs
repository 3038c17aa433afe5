//! The summary that ends a run in the terminal.

use std::path::Path;

use console::style;

use crate::events::{CrashRecord, Outcome, RunState, Verdict};
use crate::text::{count, one_line, simple_name};

const STEPS_SHOWN: usize = 5;
const NAMES_SHOWN: usize = 8;
const GAPS_SHOWN: usize = 5;

pub fn closing_summary(state: &RunState, folder: &Path) -> String {
    let mut sections = vec![verdict(state)];
    sections.extend(state.crashes.iter().enumerate().map(|(index, record)| crash(index + 1, record, folder)));
    sections.extend(gaps(state));
    sections.push(figures(state, folder));
    format!("\n{}\n", sections.join("\n\n"))
}

fn verdict(state: &RunState) -> String {
    let app = &state.start.label;
    let crashes = state.crashes.iter().filter(|record| !record.needs_real_device).count();
    match state.verdict() {
        Verdict::Crashed => {
            style(format!("{app} crashed: {} found", count(crashes, "crash", "different crashes"))).red()
        }
        Verdict::Clean => style(format!("{app} did not crash")).green(),
        Verdict::GateFailed => {
            style(format!("{app} did not crash, but {}", state.failed_gates().join(", and "))).yellow()
        }
        Verdict::CouldNotTest => style(format!("{app} could not be tested")).yellow(),
    }
    .bold()
    .to_string()
}

fn crash(number: usize, record: &CrashRecord, folder: &Path) -> String {
    let note = if record.needs_real_device { " (needs a real device)" } else { "" };
    let mut lines = vec![format!("{number}. {}{note}", style(record.crash.headline()).bold())];
    if !record.crash.message.is_empty() {
        lines.push(one_line(&record.crash.message, 160));
    }
    let (earlier, last) = record.steps.split_at(record.steps.len().saturating_sub(STEPS_SHOWN));
    let opening =
        if earlier.is_empty() { "launch".to_owned() } else { format!("… {}", count(earlier.len(), "step", "steps")) };
    lines.push(last.iter().fold(opening, |path, step| format!("{path} → {step}")));
    let files = folder.join("crashes").join(&record.crash.id);
    lines.push(
        style(format!("Seen {}; trace and steps in {}", count(record.hits as usize, "time", "times"), files.display()))
            .dim()
            .to_string(),
    );
    lines.join("\n   ")
}

fn gaps(state: &RunState) -> Option<String> {
    let mut lines: Vec<_> = state.gaps.iter().take(GAPS_SHOWN).map(|record| one_line(&record.gap.cause, 160)).collect();
    if state.gaps.len() > GAPS_SHOWN {
        lines.push(format!("and {} more, in summary.json", state.gaps.len() - GAPS_SHOWN));
    }
    (!lines.is_empty()).then(|| {
        format!("Where the JVM device fell short of a phone (not the app's fault):\n - {}", lines.join("\n - "))
    })
}

fn figures(state: &RunState, folder: &Path) -> String {
    let mut rows = Vec::new();
    if !state.screens.is_empty() {
        rows.extend(coverage(state));
        let seconds = (state.elapsed_ms - state.ready_ms.unwrap_or(0)) as f64 / 1000.0;
        let (screens, actions) =
            (count(state.screens.len(), "screen", "screens"), count(state.actions as usize, "action", "actions"));
        rows.push(("Explored", format!("{screens} with {actions} in {seconds:.0} s (seed {})", state.start.seed)));
    }
    if !state.rules_matched.is_empty() {
        rows.push(("Kept off", state.rules_matched.iter().map(String::as_str).collect::<Vec<_>>().join("; ")));
    }
    if state.actions > 0 && !state.rules_unmatched().is_empty() {
        rows.push(("Warning", format!("these --deny rules never matched: {}", state.rules_unmatched().join("; "))));
    }
    for (goal, outcome) in state.goals() {
        let verdict = match outcome {
            Some(Outcome::Done) => "done, in the model's judgement",
            Some(Outcome::Failed) => "failed, in the model's judgement",
            Some(Outcome::Abandoned) => "not finished",
            None => "not begun",
        };
        rows.push(("Goal", format!("{}: {verdict}", one_line(goal, 100))));
    }
    let usage = state.total_usage();
    if usage.calls > 0 {
        let tokens = usage.tokens();
        rows.push(("Model", format!("{}, {tokens} tokens", count(usage.calls as usize, "call", "calls"))));
    }
    rows.extend(state.notices.iter().map(|notice| ("Note", notice.clone())));
    // Otherwise the reason, with any trace, follows as an error.
    if state.verdict() != Verdict::CouldNotTest {
        rows.push(("Stopped", state.stopped_because.lines().next().unwrap_or_default().to_owned()));
    }
    rows.push(("Results", folder.display().to_string()));
    let row = |(heading, text): (&str, String)| format!("{} {text}", style(format!("{heading:<10}")).bold());
    rows.into_iter().map(row).collect::<Vec<_>>().join("\n")
}

fn coverage(state: &RunState) -> Vec<(&'static str, String)> {
    let counted = &state.start.counted;
    let percent = (state.reached.len() * 100).checked_div(counted.len()).unwrap_or(100);
    let mut rows = vec![("Activities", format!("{} of {} reached ({percent}%)", state.reached.len(), counted.len()))];
    let missed: Vec<_> =
        counted.iter().filter(|name| !state.reached.contains(name)).map(|name| simple_name(name)).collect();
    let (shown, rest) = missed.split_at(missed.len().min(NAMES_SHOWN));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    rows.extend((!shown.is_empty()).then(|| ("Missed", format!("{}{more}", shown.join(", ")))));
    rows
}
