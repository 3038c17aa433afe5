//! `junit.xml`: a case for the exploring itself, and one for each crash, finding, test, gate and goal.

use std::io;
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{ReportContext, goal_tests, location, phrases};
use crate::crash::Crash;
use crate::events::{FindingRecord, Outcome, Problem, RecordedStep, RunState, Status};
use crate::text::{one_line, printable};

pub fn junit(state: &RunState, context: &ReportContext) -> io::Result<String> {
    let mut cases = vec![exploring(state)];
    cases.extend(
        phrases::crashes_by_status(state).into_iter().map(|(record, found)| crash(record, found, state, context)),
    );
    cases.extend(state.problems().into_iter().map(|(record, found)| problem(record, found, state, context)));
    cases.extend(goal_tests::cases(state, context.folder));
    cases.extend(state.gates().into_iter().map(|gate| {
        let failed = |why| with_message(TestCaseStatus::non_success(NonSuccessKind::Failure), why);
        TestCase::new(gate.name, gate.shortfall.as_deref().map_or_else(TestCaseStatus::success, failed))
    }));
    cases.extend(state.goals().filter(|_| !state.info.gates.goals_done).map(|(goal, outcome)| {
        let not_done = || with_message(TestCaseStatus::skipped(), phrases::goal(outcome));
        TestCase::new(
            format!("--goal {}", one_line(goal, 100)),
            if outcome == Some(Outcome::Done) { TestCaseStatus::success() } else { not_done() },
        )
    }));
    to_xml(&state.info.package, cases, Duration::from_millis(state.elapsed_ms))
}

pub fn to_xml(package: &str, mut cases: Vec<TestCase>, time: Duration) -> io::Result<String> {
    for case in &mut cases {
        // GitLab and Jenkins group by class, and some readers require a time.
        case.set_classname(printable(package)).time.get_or_insert(Duration::ZERO);
    }

    let mut suite = TestSuite::new(printable(package));
    suite.set_time(time).add_test_cases(cases);
    let mut report = Report::new("droidagent");
    let xml = report.set_time(time).add_test_suite(suite).to_string().map_err(io::Error::other)?;
    // Jenkins's schema allows this count on a suite, and not on the root.
    Ok(xml.replacen(&format!(" skipped=\"{}\"", report.skipped), "", 1))
}

fn exploring(state: &RunState) -> TestCase {
    let mut status = TestCaseStatus::success();
    if !state.was_tested() {
        status = with_message(TestCaseStatus::non_success(NonSuccessKind::Error), state.stopped_because());
    }
    let reach = phrases::reach(state).into_iter().map(|(heading, figure)| format!("{heading}: {figure}"));
    let mut lines = vec![phrases::headline(state)];
    lines.extend(reach);
    lines.push(phrases::effort(state));
    lines.extend(state.limited_by().into_iter().map(|limit| format!("Limited: {}", limit.detail)));
    lines.extend(state.notices.iter().cloned());
    let mut case = TestCase::new("explores the app", status);
    case.set_time(Duration::from_millis(state.exploring_ms())).set_system_out(printable(&lines.join("\n")));
    case
}

/// A failure if the finding fails the run, an error if that is not known, and otherwise skipped.
fn status_of(record: &FindingRecord, message: &str, state: &RunState) -> TestCaseStatus {
    let (status, why) = state.explained_status(record);
    let outcome = match status {
        Status::New if state.is_gated(record) => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::NotCompared if state.is_gated(record) => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::skipped(),
    };
    let why = why.map_or(String::new(), |why| format!("{}: {why}. ", phrases::status(status)));
    with_message(outcome, &format!("{why}{message}"))
}

fn how_to_replay(record: &FindingRecord, state: &RunState, context: &ReportContext) -> String {
    let steps = numbered(&phrases::finding_steps(record, state));
    let command = phrases::replay_command(&phrases::script_path(record), context);
    format!("Launch the app ({}).\n{steps}\n{command}", phrases::replays(record))
}

fn crash(record: &FindingRecord, crash: &Crash, state: &RunState, context: &ReportContext) -> TestCase {
    let mut status = status_of(record, &format!("{}: {}", crash.headline(), crash.message), state);
    let trace = crash.trace.replace('\t', "    ");
    status.set_description(printable(&format!("{}\n\n{trace}", how_to_replay(record, state, context))));
    if let TestCaseStatus::NonSuccess { .. } = status {
        status.set_type(printable(crash.root_cause.as_deref().or(crash.exception.as_deref()).unwrap_or("crash")));
    }
    // Without its line number, so that a CI server can follow it from build to build.
    let mut name = phrases::crash_name(crash);
    if let Some(frame) = phrases::short_frame(crash) {
        name += &format!(" at {}", frame.split('(').next().unwrap_or_default());
    }
    TestCase::new(printable(&format!("{name} [{}]", crash.id)), status)
}

fn problem(record: &FindingRecord, problem: &Problem, state: &RunState, context: &ReportContext) -> TestCase {
    let mut status = status_of(record, &problem.detail, state);
    let place = format!("Where: {}", location::in_words(problem));
    status
        .set_description(printable(&[problem.detail.clone(), place, how_to_replay(record, state, context)].join("\n")));
    TestCase::new(
        one_line(&format!("{}: {} [{}]", phrases::finding_kind(record), problem.title, problem.id), 500),
        status,
    )
}

fn numbered(steps: &[RecordedStep]) -> String {
    steps.iter().zip(1..).map(|(step, number)| format!("{number}. {}\n", step.action)).collect()
}

pub fn with_message(mut status: TestCaseStatus, message: &str) -> TestCaseStatus {
    status.set_message(one_line(message, 500)).set_description(printable(message));
    status
}
