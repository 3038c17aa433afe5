//! Plays scripts with no model, one after another on one device.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::script_result::{Totals, not_played, result_of, unwritable};
use super::{Failure, bad_input};
use crate::action::Script;
use crate::apk::App;
use crate::device::{Device, Install, Progress, Target};
use crate::events::Verdict;
use crate::interrupt::Interrupt;
use crate::report::{ScriptResult, write_replay_reports};
use crate::reproduce::{ReplayOptions, ReplayOutcome, ScriptOptions, ScriptReplay, play_script};
use crate::session::{AppData, SessionConfig, SessionError};
use crate::store::EVENTS_FILE;
use crate::text::count;

pub struct ReplayRequest<'a> {
    pub scripts: Vec<ScriptToPlay>,
    pub app: &'a App,
    /// For the scripts that have an `update` step, with its launcher.
    pub base: Option<(&'a App, &'a str)>,
    pub target: &'a dyn Target,
    pub session: SessionConfig<'a>,
    pub setup: Option<&'a Script>,
    pub step_timeout: Duration,
    /// How often each script is played.
    pub repeat: u32,
    pub updates_screenshots: bool,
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

pub enum ReplayNews<'a> {
    Result(&'a ScriptResult),
    Totals(Totals),
}

struct ScriptRunner<'a> {
    request: &'a ReplayRequest<'a>,
    progress: &'a dyn Progress,
    interrupt: &'a Interrupt,
    results: Vec<ScriptResult>,
    /// With the activity that it launches.
    device: Option<(String, Box<dyn Device>)>,
}

/// `show` gets each script's result as it ends, and then the totals.
pub fn replay(
    request: &ReplayRequest,
    progress: &dyn Progress,
    mut show: impl FnMut(ReplayNews),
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
        let result = runner.play_repeatedly(script)?;
        show(ReplayNews::Result(&result));
        runner.results.push(result);
        Ok(())
    });
    runner.results.extend(scripts[runner.results.len()..].iter().map(|script| not_played(&script.path)));
    show(ReplayNews::Totals(Totals::of(&runner.results)));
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

impl ScriptRunner<'_> {
    /// The result is that of the first play that failed, or of the first crash.
    fn play_repeatedly(&mut self, to_play: &ScriptToPlay) -> Result<ScriptResult, Failure> {
        let ReplayRequest { repeat, out, session, .. } = *self.request;
        let began = Instant::now();
        let passes = |replay: &ScriptReplay| matches!(replay.outcome, Ok(ReplayOutcome::NothingFound));
        let severity = |replay: &ScriptReplay| (matches!(replay.outcome, Ok(ReplayOutcome::Found(_))), !passes(replay));
        let (mut worst, mut worst_round) = (self.play(to_play, 0)?, 0);
        let mut passed = u32::from(passes(&worst));
        for round in 1..repeat {
            let replay = self.play(to_play, round)?;
            passed += u32::from(passes(&replay));
            if severity(&replay) > severity(&worst) {
                (worst, worst_round) = (replay, round);
            }
        }
        let mut result = result_of(worst, to_play, out, self.results.len() + 1, session.secrets)?;
        result.time = began.elapsed();
        if (1..repeat).contains(&passed) {
            let seed = seed_of(&to_play.script, worst_round);
            result.heading = format!("flaky, passed {passed} of {repeat} times; with seed {seed}, {}", result.heading);
            result.is_flaky = true;
            if result.verdict == Verdict::CouldNotTest {
                result.verdict = Verdict::GateFailed;
            }
        } else if repeat > 1 {
            result.heading +=
                &if passed == 0 { format!(", and failed all {repeat} times") } else { format!(", {repeat} times") };
        }
        Ok(result)
    }

    fn play(
        &mut self,
        ScriptToPlay { path, script, launcher }: &ScriptToPlay,
        round: u32,
    ) -> Result<ScriptReplay, Failure> {
        let ReplayRequest { app, base, target, session, setup, step_timeout, out, repeat, .. } = *self.request;
        let secrets = session.secrets;
        let running = self.device.take().and_then(|(its_launcher, mut device)| {
            (its_launcher == *launcher || device.set_launcher(launcher)).then_some(device)
        });
        let is_unused = running.is_none();
        let install = Install { app, launcher, base, interrupt: self.interrupt, progress: self.progress };
        let mut device = running.map_or_else(|| target.start(install), Ok)?;
        let is_new_install = is_unused && device.began_fresh();
        let now = script.now.or(target.start_time()).unwrap_or_default();
        let has_other_start = device.set_start(now, seed_of(script, round))?;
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
        let which = if repeat > 1 { format!(" ({} of {repeat})", round + 1) } else { String::new() };
        self.progress.step(&format!("Replaying {}{which}{note}", path.display()));
        let announce = |line: &str| {
            if round == 0 {
                self.progress.step(&secrets.redacted(line))
            } else {
                self.progress.detail(&secrets.redacted(line))
            }
        };
        let options = ScriptOptions {
            replay: ReplayOptions {
                setup: setup.filter(|setup| !script.includes(setup)),
                problem: script.finding.as_deref(),
                ..ReplayOptions::new(if clears { AppData::Cleared } else { AppData::Kept }, step_timeout)
            },
            path,
            has_no_data: clears || is_new_install,
            keeps_evidence: out.is_some(),
            screenshot_folder: out.unwrap_or(Path::new("")),
            updates_screenshots: self.request.updates_screenshots && round == 0,
            announce: &announce,
        };
        let replay = play_script(device.as_mut(), session, script, options)?;
        self.device = Some((launcher.to_owned(), device));
        for notice in &replay.notices {
            self.progress.step(notice);
        }
        Ok(replay)
    }
}

/// The JVM device would play a script alike each time, so one with no seed of its own gets another in each round.
fn seed_of(script: &Script, round: u32) -> u64 {
    script.seed.unwrap_or(round.into())
}
