//! Plays scripts with no model, one after another on one device.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{Failure, bad_input};
use crate::action::{Action, MatchQuality, Script};
use crate::apk::App;
use crate::device::{Device, Install, Progress, Target};
use crate::events::{StepLog, Verdict};
use crate::files::write_atomically;
use crate::interrupt::Interrupt;
use crate::oracle::Evidence;
use crate::report::{ScriptResult, StepOutcome, StepResult, write_replay_reports};
use crate::reproduce::{self, ReplayOptions, ReplayOutcome};
use crate::screen::Picture;
use crate::session::{AppData, Origin, SessionConfig, SessionError};
use crate::store::{EVENTS_FILE, PICTURE_SIZE};
use crate::text::{count, printable, simple_name};

pub struct ReplayRequest<'a> {
    pub scripts: Vec<ScriptToPlay>,
    pub app: &'a App,
    /// For the scripts that have an `update` step, with its launcher.
    pub base: Option<(&'a App, &'a str)>,
    pub target: &'a dyn Target,
    pub session: SessionConfig<'a>,
    pub setup: Option<&'a Script>,
    pub step_timeout: Duration,
    /// The folder for the reports, if any are wanted.
    pub out: Option<&'a Path>,
}

/// A script that has been checked against the app.
pub struct ScriptToPlay {
    pub path: PathBuf,
    pub script: Script,
    /// The activity that it starts from.
    pub launcher: String,
}

struct ScriptRunner<'a> {
    request: &'a ReplayRequest<'a>,
    progress: &'a dyn Progress,
    interrupt: &'a Interrupt,
    results: Vec<ScriptResult>,
    /// With the activity that it launches.
    device: Option<(String, Box<dyn Device>)>,
}

/// `on_result` is called as each script ends.
pub fn replay(
    request: &ReplayRequest,
    progress: &dyn Progress,
    mut on_result: impl FnMut(&ScriptResult),
    interrupt: &Interrupt,
) -> Result<Verdict, Failure> {
    let ReplayRequest { scripts, app, out, .. } = request;
    if let Some(folder) = out.filter(|folder| folder.join(EVENTS_FILE).exists()) {
        return Err(bad_input(format!(
            "{} holds a run, whose reports would be lost; name another folder with --out",
            folder.display()
        )));
    }
    let mut runner = ScriptRunner { request, progress, interrupt, results: Vec::new(), device: None };
    let played: Result<(), Failure> = scripts.iter().try_for_each(|script| {
        let result = runner.play(script)?;
        on_result(&result);
        runner.results.push(result);
        Ok(())
    });
    runner.results.extend(scripts[runner.results.len()..].iter().map(|script| not_played(&script.path)));
    if let Some(folder) = out {
        write_replay_reports(folder, &app.package, &runner.results).map_err(unwritable)?;
    }
    if played.is_err() && interrupt.has_expired() {
        return Err(Failure::CouldNotTest("the --deadline passed; raise it".into()));
    }
    played?;
    let count_of = |verdict: Verdict| runner.results.iter().filter(|result| result.verdict == verdict).count();
    if let Some(verdict) = [Verdict::Crashed, Verdict::GateFailed].into_iter().find(|&verdict| count_of(verdict) > 0) {
        return Ok(verdict);
    }
    match count_of(Verdict::CouldNotTest) {
        0 => Ok(Verdict::Clean),
        unfinished => Err(Failure::CouldNotTest(format!(
            "could not replay {} to the end; edit the steps to fit the app, or raise --step-timeout",
            count(unfinished, "script", "scripts")
        ))),
    }
}

fn not_played(path: &Path) -> ScriptResult {
    ScriptResult {
        script: path.display().to_string(),
        verdict: Verdict::CouldNotTest,
        heading: "could not replay: the command ended first".to_owned(),
        detail: String::new(),
        launch_log: StepLog::default(),
        steps: Vec::new(),
        picture: None,
        time: Duration::ZERO,
    }
}

fn unwritable(error: std::io::Error) -> Failure {
    Failure::CouldNotTest(format!("the reports cannot be written ({error}); name another folder with --out"))
}

impl ScriptRunner<'_> {
    fn play(&mut self, ScriptToPlay { path, script, launcher }: &ScriptToPlay) -> Result<ScriptResult, Failure> {
        let ReplayRequest { app, base, target, session, setup, step_timeout, out, .. } = *self.request;
        let secrets = session.secrets;
        let running = self.device.take().and_then(|(its_launcher, mut device)| {
            (its_launcher == *launcher || device.set_launcher(launcher)).then_some(device)
        });
        let is_unused = running.is_none();
        let install = Install { app, launcher, base, interrupt: self.interrupt, progress: self.progress };
        let mut device = running.map_or_else(|| target.start(install), Ok)?;
        let is_new_install = is_unused && device.began_fresh();
        let now = script.now.or(target.start_time()).unwrap_or_default();
        let has_other_start = device.set_start(now, script.seed.unwrap_or_default())?;
        let needs_clearing = !is_new_install || has_other_start || script.updates();
        let clears = !script.keep_data && needs_clearing && device.capabilities().may_clear_data;
        if script.updates() && !script.keep_data && !clears {
            return Err(SessionError::DataKept.into());
        }
        let note = if script.keep_data && is_new_install {
            ", which expects data that this new install lacks"
        } else if !script.keep_data && !is_new_install && !clears {
            " with the data that the app has; --allow-clear-data starts it from none"
        } else {
            ""
        };
        self.progress.step(&format!("Replaying {}{note}", path.display()));
        let announce = |index: usize, action: &Action| {
            let step = &script.steps[index];
            let mut line = format!("  {}. {step}", index + 1);
            if let Some((found, _)) = action.target().filter(|_| step.match_quality(action) != MatchQuality::Exact) {
                line += &format!(", found as {found}");
            }
            self.progress.step(&secrets.redacted(&line));
        };
        let options = ReplayOptions {
            setup: setup.filter(|setup| !script.includes(setup)),
            on_step: Some(&announce),
            problem: script.finding.as_deref(),
            script: Some(script),
            takes_pictures: out.is_some(),
            takes_last_picture: out.is_some(),
            ..ReplayOptions::new(if clears { AppData::Cleared } else { AppData::Kept }, step_timeout)
        };
        let steps: Vec<_> = script.steps.iter().map(|step| (step.clone(), Origin::User)).collect();
        let began = Instant::now();
        let replay = reproduce::replay(device.as_mut(), session, &steps, options)?;
        self.device = Some((launcher.to_owned(), device));
        for notice in &replay.notices {
            self.progress.step(notice);
        }
        let stuck_at = if let ReplayOutcome::Stuck(index, _) = replay.outcome { Some(index) } else { None };
        let (verdict, heading, detail) = describe(replay.outcome, replay.taken.len(), script);
        let (heading, detail) = (secrets.redacted(&heading), secrets.redacted(&printable(&detail)));
        let has_failed = verdict != Verdict::Clean;
        let save = |suffix: &str, picture: Option<&Picture>| {
            let Some((folder, picture)) = out.zip(picture).filter(|_| has_failed) else { return Ok(None) };
            let name = format!("failure-{}{suffix}.jpg", self.results.len() + 1);
            write_atomically(&folder.join(&name), picture.scaled(PICTURE_SIZE).to_jpeg()).map_err(unwritable)?;
            Ok::<_, Failure>(Some(name))
        };
        let picture = save("", replay.last_picture.as_ref())?;
        let mut steps = Vec::new();
        for (index, step) in script.steps.iter().enumerate() {
            let taken = replay.taken.get(index);
            steps.push(StepResult {
                text: secrets.redacted(&step.to_string()),
                outcome: match taken {
                    Some(_) => StepOutcome::Taken,
                    None if stuck_at == Some(index) => StepOutcome::Failed,
                    None => StepOutcome::NotReached,
                },
                picture: save(&format!("-step-{}", index + 1), replay.pictures.get(index).and_then(Option::as_ref))?,
                area: taken.and_then(|taken| taken.area),
                log: taken.filter(|_| has_failed).map(|taken| taken.log.clone()).unwrap_or_default(),
            });
        }
        Ok(ScriptResult {
            script: path.display().to_string(),
            verdict,
            heading,
            detail,
            launch_log: replay.launch_log,
            steps,
            picture,
            time: began.elapsed(),
        })
    }
}

/// The verdict, a heading, and what goes under it.
fn describe(outcome: ReplayOutcome, taken: usize, script: &Script) -> (Verdict, String, String) {
    let after = format!("after {taken} of {}", count(script.steps.len(), "step", "steps"));
    let unfinished = |why: String, detail: String| (Verdict::CouldNotTest, format!("could not replay: {why}"), detail);
    match outcome {
        ReplayOutcome::NothingFound if script.finding.is_some() => {
            (Verdict::Clean, format!("no crash and no sign of its finding {after}"), String::new())
        }
        ReplayOutcome::NothingFound => (Verdict::Clean, format!("no crash {after}"), String::new()),
        ReplayOutcome::Found(finding) => {
            let doubt = if finding.doubt.is_some() { ", which needs a real device to confirm" } else { "" };
            match finding.evidence {
                Evidence::Crash(crash) => (Verdict::Crashed, format!("crash {} {after}{doubt}", crash.id), crash.trace),
                Evidence::Problem(problem) => {
                    (Verdict::GateFailed, format!("{} {after}", problem.title), problem.detail)
                }
            }
        }
        ReplayOutcome::Stuck(index, screen) => {
            let step = &script.steps[index];
            let shown = format!(
                "{} showed:\n{}",
                simple_name(screen.activity.as_deref().unwrap_or("The app")),
                screen.to_text()
            );
            if step.action.is_assertion() {
                (Verdict::GateFailed, format!("step {} failed: {step}", index + 1), shown)
            } else {
                unfinished(format!("step {} could not be taken: {step}", index + 1), shown)
            }
        }
        ReplayOutcome::DoesNotApply(why) => unfinished(why, String::new()),
        ReplayOutcome::Gap(cause) => unfinished(format!("the JVM device met a gap {after}; use a real one"), cause),
        ReplayOutcome::DidNotStart(why) => unfinished(format!("no screen {after}"), why),
        ReplayOutcome::OutOfTime => unfinished(format!("out of time {after}"), String::new()),
    }
}
