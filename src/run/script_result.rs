//! What a script's replay came to, in words and pictures, and the totals of several.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use super::{Failure, ScriptToPlay};
use crate::action::Script;
use crate::events::{StepLog, Verdict};
use crate::files::write_atomically;
use crate::oracle::Evidence;
use crate::persona::Secrets;
use crate::report::{ScriptResult, StepOutcome, StepResult};
use crate::reproduce::{ReplayOutcome, ScriptReplay};
use crate::screen::Picture;
use crate::session::{StepFailure, save_picture};
use crate::store::PICTURE_SIZE;
use crate::text::{count, printable, simple_name};

pub struct Totals {
    scripts: usize,
    /// How many came to each end, with the words for it.
    ends: [(usize, &'static str); 5],
    time: Duration,
}

impl Totals {
    pub fn of(results: &[ScriptResult]) -> Self {
        let ended = |verdict| results.iter().filter(|result| result.verdict == verdict && !result.is_flaky).count();
        let ends = [
            (ended(Verdict::Clean), "passed"),
            (ended(Verdict::GateFailed), "failed"),
            (ended(Verdict::Crashed), "crashed"),
            (results.iter().filter(|result| result.is_flaky).count(), "flaky"),
            (ended(Verdict::CouldNotTest), "not played to the end"),
        ];
        Self { scripts: results.len(), ends, time: results.iter().map(|result| result.time).sum() }
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ends =
            self.ends.iter().filter(|(scripts, _)| *scripts > 0).map(|(scripts, end)| format!("{scripts} {end}"));
        let scripts = count(self.scripts, "script", "scripts");
        write!(f, "{scripts} in {:.1} s: {}", self.time.as_secs_f64(), Vec::from_iter(ends).join(", "))
    }
}

pub fn not_played(path: &Path) -> ScriptResult {
    ScriptResult {
        script: path.display().to_string(),
        name: None,
        verdict: Verdict::CouldNotTest,
        is_flaky: false,
        heading: "could not replay: the command ended first".to_owned(),
        detail: String::new(),
        launch_log: StepLog::default(),
        steps: Vec::new(),
        picture: None,
        difference: None,
        time: Duration::ZERO,
    }
}

pub fn unwritable(error: std::io::Error) -> Failure {
    Failure::CouldNotTest(format!("the reports cannot be written ({error}); name another folder with --out"))
}

/// Writes the pictures of a failure to `out`, under the script's `number`.
pub fn result_of(
    replay: ScriptReplay,
    ScriptToPlay { path, script, .. }: &ScriptToPlay,
    out: Option<&Path>,
    number: usize,
    secrets: &Secrets,
) -> Result<ScriptResult, Failure> {
    let last_number = replay.steps.last().map_or(0, |step| step.number);
    // A flow's onFlowComplete goes on after the command that failed.
    let failed = replay
        .outcome
        .as_ref()
        .err()
        .and_then(|it| replay.steps.iter().rposition(|step| step.text.starts_with(&it.step)));
    let (verdict, heading, mut detail) = match &replay.outcome {
        Ok(outcome) => describe(outcome, replay.steps.iter().filter(|step| !step.is_skipped).count(), script),
        Err(failure) => describe_failure(failure, failed.map_or(last_number, |index| replay.steps[index].number)),
    };
    let mut difference = None;
    if let Some((stored, picture)) = replay.outcome.as_ref().err().and_then(|it| it.mismatch.difference.as_ref()) {
        let name = difference.insert(format!("failure-{number}-difference.png"));
        let file = out.map_or_else(|| stored.with_extension("difference.png"), |folder| folder.join(name));
        let saved = save_picture(picture, &file).map(|()| format!("{} shows the difference.", file.display()));
        detail = format!("{}\n{detail}", saved.unwrap_or_else(|why| why));
    }
    let has_failed = verdict != Verdict::Clean;
    let save = |suffix: &str, picture: Option<&Picture>| {
        let Some((folder, picture)) = out.zip(picture).filter(|_| has_failed) else { return Ok(None) };
        let name = format!("failure-{number}{suffix}.jpg");
        write_atomically(&folder.join(&name), picture.scaled(PICTURE_SIZE).to_jpeg()).map_err(unwritable)?;
        Ok::<_, Failure>(Some(name))
    };
    let mut steps = Vec::new();
    for (index, step) in replay.steps.iter().enumerate() {
        let outcome = match step.is_skipped {
            _ if failed == Some(index) => StepOutcome::Failed,
            true => StepOutcome::Skipped,
            false => StepOutcome::Taken,
        };
        steps.push(StepResult {
            number: step.number,
            text: secrets.redacted(&step.text),
            outcome,
            picture: save(
                &format!("-step-{}", index + 1),
                step.picture.as_ref().filter(|_| outcome == StepOutcome::Taken),
            )?,
            area: step.area,
            log: if has_failed { step.log.clone() } else { StepLog::default() },
        });
    }
    steps.extend(script.steps.iter().zip(1..).skip(last_number).filter(|_| has_failed).map(|(step, number)| {
        StepResult {
            number,
            text: secrets.redacted(&step.to_string()),
            outcome: StepOutcome::NotReached,
            picture: None,
            area: None,
            log: StepLog::default(),
        }
    }));
    Ok(ScriptResult {
        name: script.name.clone(),
        verdict,
        heading: secrets.redacted(&heading),
        detail: secrets.redacted(&printable(&detail)),
        picture: save("", replay.last_picture.as_ref())?,
        launch_log: replay.launch_log,
        steps,
        difference,
        ..not_played(path)
    })
}

/// The verdict, a heading, and what goes under it.
fn describe(outcome: &ReplayOutcome, taken: usize, script: &Script) -> (Verdict, String, String) {
    let after = if script.flow.is_some() {
        format!("after {}", count(taken, "command", "commands"))
    } else if script.blocks.is_empty() {
        format!("after {taken} of {}", count(script.steps.len(), "step", "steps"))
    } else {
        format!("after {}", count(taken, "step", "steps"))
    };
    let unfinished =
        |why: String, detail: &str| (Verdict::CouldNotTest, format!("could not replay: {why}"), detail.to_owned());
    match outcome {
        ReplayOutcome::NothingFound if script.finding.is_some() => {
            (Verdict::Clean, format!("no crash and no sign of its finding {after}"), String::new())
        }
        ReplayOutcome::NothingFound => (Verdict::Clean, format!("no crash {after}"), String::new()),
        ReplayOutcome::Found(finding) => {
            let doubt = if finding.doubt.is_some() { ", which needs a real device to confirm" } else { "" };
            match &finding.evidence {
                Evidence::Crash(crash) => {
                    (Verdict::Crashed, format!("crash {} {after}{doubt}", crash.id), crash.trace.clone())
                }
                Evidence::Problem(problem) => {
                    (Verdict::GateFailed, format!("{} {after}", problem.title), problem.detail.clone())
                }
            }
        }
        ReplayOutcome::Stuck(index) => unfinished(format!("step {} could not be taken", index + 1), ""),
        ReplayOutcome::DoesNotApply(why) => unfinished(why.clone(), ""),
        ReplayOutcome::Gap(cause) => unfinished(format!("the JVM device met a gap {after}; use a real one"), cause),
        ReplayOutcome::DidNotStart(why) => unfinished(format!("no screen {after}"), why),
        ReplayOutcome::OutOfTime => unfinished(format!("out of time {after}"), ""),
    }
}

fn describe_failure(
    StepFailure { step, is_assertion, mismatch, screen }: &StepFailure,
    number: usize,
) -> (Verdict, String, String) {
    let shown = match screen {
        _ if mismatch.difference.is_some() => String::new(),
        None => "The app was not in front, and no other app can be seen.".to_owned(),
        Some(screen) => {
            let lines = Vec::from_iter(std::iter::once(screen.to_text()).chain(screen.lines_outside()));
            format!("{} showed:\n{}", simple_name(screen.activity.as_deref().unwrap_or("The app")), lines.join("\n"))
        }
    };
    let detail = format!("{}\n{shown}", mismatch.why).trim().to_owned();
    if *is_assertion {
        (Verdict::GateFailed, format!("step {number} failed: {step}"), detail)
    } else {
        (Verdict::CouldNotTest, format!("could not replay: step {number} could not be taken: {step}"), detail)
    }
}
