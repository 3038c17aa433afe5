//! `summary.md`, for a pull request or a job's summary page.

use super::phrases;
use crate::events::{CrashRecord, RunState, Verdict};
use crate::text::{count, one_line, printable};

/// GitHub drops a step's summary that is over 1 MiB.
const CRASHES_SHOWN: usize = 30;
const LINES_SHOWN: usize = 25;

pub fn markdown(state: &RunState) -> String {
    let sign = match state.verdict() {
        Verdict::Clean => "✅",
        Verdict::Crashed => "❌",
        Verdict::GateFailed | Verdict::CouldNotTest => "⚠️",
    };
    let mut parts = vec![format!("## {sign} {}", inert(&phrases::verdict(state)))];
    let mut facts = phrases::reach(state);
    facts.push(("Explored", phrases::effort(state)));
    facts.extend(state.failed_gates().into_iter().map(|shortfall| ("Gate failed", shortfall)));
    facts.extend(state.goals().map(|(goal, outcome)| ("Goal", format!("{goal}: {}", phrases::goal(outcome)))));
    facts
        .extend((state.total_usage().calls > 0).then(|| ("Model", format!("{} tokens", state.total_usage().tokens()))));
    facts.extend((!state.gaps.is_empty()).then(|| ("JVM device", count(state.gaps.len(), "gap", "gaps"))));
    facts.extend(state.notices.iter().take(LINES_SHOWN).map(|notice| ("Note", notice.clone())));
    facts.push(("Stopped", state.stopped_because().lines().next().unwrap_or_default().to_owned()));
    parts.push(
        facts.iter().map(|(heading, text)| format!("- **{heading}:** {}", inert(text))).collect::<Vec<_>>().join("\n"),
    );
    parts.extend(state.crashes_by_status().into_iter().take(CRASHES_SHOWN).map(|record| crash(record, state)));
    parts.extend(
        state
            .crashes
            .len()
            .checked_sub(CRASHES_SHOWN + 1)
            .map(|more| format!("And {} more, in report.html.", more + 1)),
    );
    parts.join("\n\n") + "\n"
}

fn crash(record: &CrashRecord, state: &RunState) -> String {
    let ((status, why), steps) = (state.status(record), state.steps_to(record));
    let why = why.map_or(String::new(), |why| format!(" ({})", inert(&why)));
    let skipped = steps.len().saturating_sub(LINES_SHOWN);
    let steps: String = steps
        .iter()
        .zip(1..)
        .skip(skipped)
        .map(|(step, number)| format!("{number}. {}\n", inert(&step.action.to_string())))
        .collect();
    // Indented code has no fence for a trace to close.
    let trace = printable(&record.crash.trace);
    let trace: String = trace
        .lines()
        .take(LINES_SHOWN)
        .map(|line| format!("    {}\n", line.chars().take(300).collect::<String>()))
        .collect();
    format!(
        "### {}\n\n**{}**{why} · {} · `{}`\n\n{steps}\n<details><summary>Trace</summary>\n\n{trace}\n</details>",
        inert(&phrases::short_headline(record)),
        phrases::status(status),
        record.replays(),
        phrases::script_path(record),
    )
}

/// Text that can start no markup, link, formula or mention.
fn inert(text: &str) -> String {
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
