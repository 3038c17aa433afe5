//! `summary.md`, for a pull request or a job's summary page.

use super::{goal_tests, phrases};
use crate::crash::Crash;
use crate::events::{FindingRecord, Problem, RecordedStep, RunState, Verdict};
use crate::text::{count, one_line, printable};

/// GitHub drops a step's summary that is over 1 MiB.
const CRASHES_SHOWN: usize = 30;
const LINES_SHOWN: usize = 25;

pub fn markdown(state: &RunState) -> String {
    let sign = match state.verdict() {
        Verdict::Clean if !phrases::has_caveats(state) => "✅",
        Verdict::Crashed => "❌",
        _ => "⚠️",
    };
    let mut parts = vec![format!("## {sign} {}", escaped_text(&phrases::headline(state)))];
    let mut facts = phrases::reach(state);
    facts.push(("Explored", phrases::effort(state)));
    facts.extend(state.failed_gates().into_iter().map(|shortfall| ("Gate failed", shortfall)));
    facts.extend(goal_tests::facts(state));
    facts.extend(state.goals().map(|(goal, outcome)| ("Goal", format!("{goal}: {}", phrases::goal(outcome)))));
    facts.extend(state.limited_by().into_iter().map(|limit| ("Limited", limit.detail)));
    if state.total_usage().calls > 0 {
        facts.push(("Model", format!("{} tokens", state.total_usage().tokens())));
    }
    if !state.gaps.is_empty() {
        facts.push(("JVM device", count(state.gaps.len(), "gap", "gaps")));
    }
    facts.extend(state.notices.iter().take(LINES_SHOWN).map(|notice| ("Note", notice.clone())));
    facts.push(("Stopped", state.stopped_because().lines().next().unwrap_or_default().to_owned()));
    parts.push(
        facts
            .iter()
            .map(|(heading, text)| format!("- **{heading}:** {}", escaped_text(text)))
            .collect::<Vec<_>>()
            .join("\n"),
    );
    let crashes = phrases::crashes_by_status(state);
    parts.extend(crashes.iter().take(CRASHES_SHOWN).map(|(record, found)| crash(record, found, state)));
    if crashes.len() > CRASHES_SHOWN {
        parts.push(format!("And {} more, in report.html.", crashes.len() - CRASHES_SHOWN));
    }
    parts.extend(findings(state));
    parts.extend(methods_not_run(state));
    parts.join("\n\n") + "\n"
}

fn crash(record: &FindingRecord, crash: &Crash, state: &RunState) -> String {
    let (status, why) = state.explained_status(record);
    let on_base = phrases::on_base(record).map_or(String::new(), |text| escaped_text(&text) + "\n\n");
    let why = why.map_or(String::new(), |why| format!(" ({})", escaped_text(&why)));
    let steps = on_base + &numbered(&state.steps_to(record));
    // Indented code has no fence for a trace to close.
    let trace = printable(&crash.trace);
    let trace: String = trace
        .lines()
        .take(LINES_SHOWN)
        .map(|line| format!("    {}\n", line.chars().take(300).collect::<String>()))
        .collect();
    format!(
        "### {}\n\n**{}**{why} · {} · `{}`\n\n{steps}\n<details><summary>Trace</summary>\n\n{trace}\n</details>",
        escaped_text(&phrases::short_headline(crash)),
        phrases::status(status),
        escaped_text(&phrases::replays(record)),
        phrases::script_path(record),
    )
}

fn numbered(steps: &[RecordedStep]) -> String {
    let lines = steps.iter().zip(1..).skip(steps.len().saturating_sub(LINES_SHOWN));
    lines.map(|(step, number)| format!("{number}. {}\n", escaped_text(&step.action.to_string()))).collect()
}

/// Those that fail the run come first, and are unfolded.
fn findings(state: &RunState) -> Vec<String> {
    let mut records = state.problems();
    records.sort_by_key(|(record, _)| (!state.fails_run(record), state.status(record)));
    let section = |&(record, problem): &(&FindingRecord, &Problem)| {
        let on_base = phrases::on_base(record).unwrap_or_default();
        format!(
            "**{}** ({} · {})\n<details{}><summary>Steps</summary>\n\n{}\n\n{}\n{} · `{}`\n\n</details>",
            escaped_text(&problem.title),
            phrases::finding_kind(record),
            phrases::status(state.status(record)),
            if state.fails_run(record) { " open" } else { "" },
            escaped_text(&format!("{} {on_base}", problem.detail)),
            numbered(&phrases::finding_steps(record, state)),
            record.replays(),
            phrases::script_path(record)
        )
    };
    let mut parts: Vec<_> = records.iter().take(CRASHES_SHOWN).map(section).collect();
    if records.len() > CRASHES_SHOWN {
        parts.push(format!("And {} more, in report.html.", records.len() - CRASHES_SHOWN));
    }
    if !parts.is_empty() {
        parts.insert(0, "### Findings".to_owned());
    }
    parts
}

fn methods_not_run(state: &RunState) -> Option<String> {
    let missed = state.changes.as_ref()?.missed().take(LINES_SHOWN);
    let lines: String =
        missed.map(|changed| format!("\n- {}", escaped_text(&phrases::changed_method(changed)))).collect();
    (!lines.is_empty()).then(|| format!("### Changed methods that never ran\n{lines}"))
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
