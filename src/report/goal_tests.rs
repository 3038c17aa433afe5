//! What each report says of the user's plain-language tests.

use std::path::Path;
use std::time::Duration;

use console::style;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus};
use serde_json::{Value, json};

use super::junit::with_message;
use crate::events::{RunState, TestResult, TestStatus, Verdict};
use crate::screen::wire_name;
use crate::text::{one_line, printable};

/// Of a screen. A diff is shown whole, since it is there to be reviewed.
const LINES_SHOWN: usize = 15;
const TESTS_IN_SUMMARY: usize = 5;

/// Such as "3 passed, 1 repaired". None for a run with no tests.
pub fn totals(state: &RunState) -> Option<String> {
    let mut counts: Vec<(TestStatus, usize)> = Vec::new();
    for status in state.test_results().iter().map(|result| result.status) {
        match counts.iter_mut().find(|(known, _)| *known == status) {
            Some((_, count)) => *count += 1,
            None => counts.push((status, 1)),
        }
    }
    counts.into_iter().map(|(status, count)| format!("{count} {status}")).reduce(|all, next| format!("{all}, {next}"))
}

/// For the terminal: one for each test that did more than pass.
pub fn sections(state: &RunState, folder: &Path) -> Vec<String> {
    let section = |result: TestResult| {
        let mut lines = vec![style(format!("{}: {}", result.name, result.status)).bold().to_string()];
        lines.push(one_line(&result.message, 1000));
        let limit = if result.offer.is_some() { usize::MAX } else { LINES_SHOWN };
        lines.extend(printable(&result.detail).lines().take(limit).map(str::to_owned));
        lines.extend(how_to_accept(&result, folder));
        format!("- {}", lines.join("\n  "))
    };
    remarkable(state).map(section).collect()
}

/// For `summary.md`: the totals, and a line for each of the first tests that did more than pass.
pub fn facts(state: &RunState) -> Vec<(&'static str, String)> {
    let line = |result: TestResult| {
        ("Test", one_line(&format!("{}, {}: {}", result.name, result.status, result.message), 400))
    };
    let totals = totals(state).map(|totals| ("Tests", totals));
    totals.into_iter().chain(remarkable(state).take(TESTS_IN_SUMMARY).map(line)).collect()
}

fn remarkable(state: &RunState) -> impl Iterator<Item = TestResult> {
    state.test_results().into_iter().filter(|result| result.status != TestStatus::Passed)
}

pub fn cases(state: &RunState, folder: &Path) -> Vec<TestCase> {
    let case = |result: TestResult| {
        let not_passed = |kind| {
            let mut status = with_message(TestCaseStatus::non_success(kind), &result.message);
            let lines =
                [result.message.clone(), result.detail.clone()].into_iter().chain(how_to_accept(&result, folder));
            status.set_type(wire_name(&result.status)).set_description(printable(&Vec::from_iter(lines).join("\n")));
            status
        };
        let status = match result.status.verdict() {
            Verdict::Clean => TestCaseStatus::success(),
            Verdict::CouldNotTest => not_passed(NonSuccessKind::Error),
            Verdict::Crashed | Verdict::GateFailed => not_passed(NonSuccessKind::Failure),
        };
        let mut case = TestCase::new(printable(&result.name), status);
        case.set_time(Duration::from_millis(result.millis));
        case
    };
    state.test_results().into_iter().map(case).collect()
}

/// For `report.html`.
pub fn for_page(state: &RunState, folder: &Path) -> Value {
    let fields = |result: TestResult| {
        let tone = match result.status.verdict() {
            Verdict::Clean => "done",
            Verdict::CouldNotTest => "abandoned",
            Verdict::Crashed | Verdict::GateFailed => "failed",
        };
        let detail = result.detail.clone() + &how_to_accept(&result, folder).unwrap_or_default();
        let status = result.status.to_string();
        json!({"name": result.name, "status": status, "tone": tone, "message": result.message, "detail": detail})
    };
    state.test_results().into_iter().map(fields).collect()
}

fn how_to_accept(result: &TestResult, folder: &Path) -> Option<String> {
    let offer = folder.join(result.offer.as_ref()?);
    let command = shlex::try_join(["cp", &offer.to_string_lossy(), &result.script]).ok()?;
    Some(printable(&format!("To accept it: {command}")))
}
