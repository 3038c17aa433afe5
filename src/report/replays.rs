//! The reports of `droidagent replay --out`: a JUnit case for each script, and a page with a picture of any failure.

use std::io;
use std::path::Path;
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus};
use serde::Serialize;

use super::{html, junit};
use crate::events::{StepLog, Verdict};
use crate::files::write_atomically;
use crate::screen::Rect;
use crate::text::printable;

#[derive(Serialize)]
pub struct ScriptResult {
    pub script: String,
    pub name: Option<String>,
    pub verdict: Verdict,
    /// It passed only some of the times that it was played.
    pub is_flaky: bool,
    pub heading: String,
    pub detail: String,
    /// Up to the first step.
    pub launch_log: StepLog,
    pub steps: Vec<StepResult>,
    /// Of the last screen, within the reports' folder.
    pub picture: Option<String>,
    /// Of how a screenshot differs from the stored one, there too.
    pub difference: Option<String>,
    #[serde(skip)]
    pub time: Duration,
}

#[derive(Serialize)]
pub struct StepResult {
    pub number: usize,
    pub text: String,
    pub outcome: StepOutcome,
    /// Of the screen before it, within the reports' folder. Only a script that failed has pictures and logs.
    pub picture: Option<String>,
    /// Its target, in thousandths of the screen.
    pub area: Option<Rect>,
    pub log: StepLog,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum StepOutcome {
    Taken,
    Skipped,
    Failed,
    NotReached,
}

pub fn write_replay_reports(folder: &Path, package: &str, results: &[ScriptResult]) -> io::Result<()> {
    let cases = results.iter().map(|result| case(result, folder)).collect();
    write_atomically(
        &folder.join("junit.xml"),
        junit::to_xml(package, cases, results.iter().map(|result| result.time).sum())?,
    )?;
    write_atomically(&folder.join("report.html"), html::replays_page(package, results)?)
}

fn case(result: &ScriptResult, folder: &Path) -> TestCase {
    let failed = |kind| {
        let mut status = junit::with_message(TestCaseStatus::non_success(kind), &result.heading);
        status.set_description(printable(&result.detail));
        status
    };
    let status = match result.verdict {
        Verdict::Clean => TestCaseStatus::success(),
        Verdict::Crashed | Verdict::GateFailed => failed(NonSuccessKind::Failure),
        Verdict::CouldNotTest => failed(NonSuccessKind::Error),
    };
    let mut case = TestCase::new(printable(result.name.as_ref().unwrap_or(&result.script)), status);
    if result.name.is_some() {
        case.set_classname(printable(&result.script));
    }
    case.set_time(result.time);
    if let Some(picture) = result.difference.as_ref().or(result.picture.as_ref()) {
        // Jenkins and GitLab show a file that is named in this way.
        case.set_system_out(printable(&format!("[[ATTACHMENT|{}]]", folder.join(picture).display())));
    }
    case
}
