//! Runs each test from its saved script, and has the model repair a step that no longer fits.

use std::collections::BTreeMap;
use std::time::Instant;

use super::player::{Obstacle, Player};
use super::{record, with_offer};
use crate::action::{Action, Script, ScriptStep};
use crate::agent::{Fix, Shard, StuckStep};
use crate::device::Device;
use crate::events::{RunState, Status, TestResult, TestStatus};
use crate::explore::RunError;
use crate::explore::explorer::WorkerContext;
use crate::explore::listener::RunListener;
use crate::goals::{GoalTest, SavedScript, StepEdit};
use crate::model::{Client, ClientEvent, ModelError, ModelOptions};
use crate::oracle::Oracles;
use crate::screen::Screen;
use crate::session::{Origin, Session};
use crate::store::Recorder;
use crate::text::{count, printable, simple_name};

/// For one test. With more, little of it would be left.
const MAX_FIXES: usize = 8;

struct TestRunner<'a> {
    worker: WorkerContext<'a>,
    recorder: &'a Recorder,
    deadline: Instant,
    /// It is connected when a repair first needs it, unless the agent's is.
    client: &'a mut Option<Client>,
    /// After it, no other test asks the model.
    model_failure: Option<ModelError>,
}

/// One play of one test.
struct Attempt<'a> {
    test: &'a GoalTest,
    player: Player<'a>,
    steps: Vec<ScriptStep>,
    edits: BTreeMap<usize, StepEdit>,
}

/// Plays this device's share of the tests, and leaves the device as it was found.
pub fn play_saved_scripts(
    worker: WorkerContext,
    client: &mut Option<Client>,
    device: &mut dyn Device,
    recorder: &Recorder,
    deadline: Instant,
) -> Result<(), RunError> {
    let settings = worker.settings;
    let saved = Vec::from_iter(settings.tests.iter().filter_map(|test| Some((test, test.current_script()?))));
    let mut own = Shard { index: worker.index as u64, count: settings.targets.len() as u64 }.share_of(saved);
    own.retain(|(test, _)| !recorder.state().has_settled_test(&test.name));
    if own.is_empty() {
        return Ok(());
    }
    if !device.capabilities().may_clear_data {
        recorder.notify("The tests ran with the data that the app had; --allow-clear-data starts each from none.")?;
    }
    let mut runner = TestRunner { worker, recorder, deadline, client, model_failure: None };
    let played: Result<(), RunError> = own.into_iter().try_for_each(|(test, saved)| {
        let began = Instant::now();
        let result = runner.run(test, saved, device)?;
        Ok(record(
            TestResult { millis: began.elapsed().as_millis() as u64, ..result },
            test,
            &settings.secrets,
            recorder,
        )?)
    });
    let now = settings.targets[worker.index].start_time().unwrap_or_default();
    let restored = device.stop().and_then(|()| device.set_start(now, settings.seed));
    played?;
    restored?;
    if device.capabilities().may_clear_data {
        device.clear_data()?;
    }
    Ok(())
}

impl TestRunner<'_> {
    fn run(&mut self, test: &GoalTest, saved: &SavedScript, device: &mut dyn Device) -> Result<TestResult, RunError> {
        let ended = |status, message: &str| TestResult::new(&test.name, status, message.to_owned());
        if Instant::now() >= self.deadline {
            return Ok(ended(TestStatus::NotTested, "no time was left for it; raise --max-time or --deadline"));
        }
        self.recorder.progress().detail(&format!("Playing {}", test.name));
        let (result, edits) = self.play(test, &saved.script, true, device)?;
        let Some(&first) = edits.keys().next().filter(|_| result.status == TestStatus::Passed) else {
            return Ok(result);
        };
        let fault = format!("step {} no longer fits ({})", first + 1, saved.script.steps[first]);
        let Some(repaired) = saved.edited(&edits) else {
            let advice = "a repair passed, but cannot be written into this script; give each step a line of its own";
            return Ok(ended(TestStatus::Failed, &format!("{fault}, and {advice}")));
        };
        let (again, _) = self.play(test, &repaired.script, false, device)?;
        if again.status != TestStatus::Passed {
            return Ok(ended(TestStatus::Failed, &format!("{fault}, and the repair did not pass when played again")));
        }
        let result = ended(TestStatus::Repaired, &format!("{fault}; this repair passes, with the same assertions"));
        Ok(with_offer(result, test, &repaired.yaml, &self.worker.settings.secrets, self.recorder)?)
    }

    /// Also returns the edits that the model made on the way.
    fn play(
        &mut self,
        test: &GoalTest,
        script: &Script,
        may_repair: bool,
        device: &mut dyn Device,
    ) -> Result<(TestResult, BTreeMap<usize, StepEdit>), RunError> {
        let WorkerContext { settings, coordinator, index, .. } = self.worker;
        let now = script.now.or(settings.targets[index].start_time()).unwrap_or_default();
        device.set_start(now, script.seed.unwrap_or_default())?;
        let recorder = self.recorder.for_device(index);
        let listener = RunListener::new(recorder, Oracles::new(false), coordinator, settings.changes.as_ref());
        let session = Session::new(device, settings.session_config(), listener);
        let mut player = Player { session, secrets: &settings.secrets };
        let Some(steps) = player.start(script, settings.setup.as_ref())? else {
            let why = "the first screen lacks what its `when` or its `let` needs".to_owned();
            return Ok((TestResult::new(&test.name, TestStatus::NotTested, why), BTreeMap::new()));
        };
        let mut attempt = Attempt { test, player, steps, edits: BTreeMap::new() };
        Ok((self.play_to_end(&mut attempt, may_repair)?, attempt.edits))
    }

    fn play_to_end(&mut self, attempt: &mut Attempt, may_repair: bool) -> Result<TestResult, RunError> {
        let name = &attempt.test.name;
        let ended = |status, message: String| TestResult::new(name, status, message);
        let stops_before = stops_by_device(&self.recorder.state());
        let mut next = 0;
        let mut fixes = 0;
        loop {
            let (index, screen) = match attempt.player.play_from(next, &attempt.steps)? {
                None => return Ok(ended(TestStatus::Passed, count(attempt.steps.len(), "step", "steps"))),
                Some(Obstacle::Stuck(index, screen)) => (index, screen),
                Some(Obstacle::AppStopped) if stops_by_device(&self.recorder.state()) > stops_before => {
                    let why = "a gap in the JVM device stopped the app; use a phone or an emulator";
                    return Ok(ended(TestStatus::NotTested, why.to_owned()));
                }
                Some(Obstacle::AppStopped) => return Ok(ended(TestStatus::Failed, "the app stopped".to_owned())),
            };
            let (number, step) = (index + 1, attempt.steps[index].clone());
            let stuck = |status, message| Ok(TestResult { detail: shown(&screen), ..ended(status, message) });
            if step.action.is_assertion() {
                let after = attempt.edits.keys().next().map(|first| format!(", after a repair of step {}", first + 1));
                return stuck(TestStatus::Failed, format!("step {number} failed{}: {step}", after.unwrap_or_default()));
            }
            let fault = format!("step {number} no longer fits ({step})");
            let Some(model) = self.worker.settings.model.as_ref().filter(|_| may_repair) else {
                let advice = "edit the script, or for a repair set OPENAI_API_KEY or --base-url";
                return stuck(TestStatus::NotTested, format!("{fault}; {advice}"));
            };
            fixes += 1;
            if fixes > MAX_FIXES {
                return stuck(TestStatus::Failed, format!("{fault}, even after {MAX_FIXES} fixes"));
            }
            // The model is not shown the controls that deny rules keep it from.
            let allowed = attempt.player.session.read_as(Origin::Explorer)?.cloned();
            let Some(allowed) = allowed else { return stuck(TestStatus::Failed, fault) };
            let fix = match attempt.earlier_fix(index, &allowed) {
                Some(fix) => Ok(fix),
                None => self.ask(model, attempt, index, &allowed)?,
            };
            let (action, is_removed) = match fix {
                Ok(Fix::Replace(action)) => (Some(action), true),
                Ok(Fix::Insert(action)) => (Some(action), false),
                Ok(Fix::Drop) => (None, true),
                Ok(Fix::GiveUp(why)) => {
                    return stuck(TestStatus::Failed, format!("{fault}, and the model found no repair: {why}"));
                }
                Err(error @ ModelError::Interrupted) => return Err(error.into()),
                Err(error) => return stuck(TestStatus::NotTested, format!("{fault}, and {error}")),
            };
            if !attempt.apply(index, action, is_removed)? {
                return stuck(TestStatus::Failed, format!("{fault}, and the model's fix could not be carried out"));
            }
            next = index + usize::from(is_removed);
        }
    }

    /// The inner error is the model's, which ends only this test.
    fn ask(
        &mut self,
        model: &ModelOptions,
        attempt: &Attempt,
        index: usize,
        screen: &Screen,
    ) -> Result<Result<Fix, ModelError>, RunError> {
        let WorkerContext { settings, interrupt, .. } = self.worker;
        if let Some(error) = &self.model_failure {
            return Ok(Err(error.clone()));
        }
        let connected = self.client.take().map_or_else(|| Client::connect(model.clone(), None, interrupt.clone()), Ok);
        let client = match connected {
            Ok(client) => self.client.insert(client),
            Err(error) => return Ok(Err(self.model_failure.insert(error).clone())),
        };
        client.set_deadline(self.deadline);
        let redacted = |lines: Vec<String>| Vec::from_iter(lines.iter().map(|line| settings.secrets.redacted(line)));
        let stuck = StuckStep {
            app: &settings.app.label,
            goal: &attempt.test.goal,
            earlier: &redacted(attempt.taken_before(index)),
            step: &settings.secrets.redacted(&attempt.steps[index].to_string()),
            typed: attempt.steps[index].action.typing().map(|(_, text)| settings.secrets.redacted(text)),
            later: &redacted(attempt.steps[index + 1..].iter().map(ToString::to_string).collect()),
            screen,
        };
        let fix = stuck.ask_for_fix(client);
        for event in client.take_events() {
            match event {
                ClientEvent::Exchange(exchange) => self.recorder.save_exchange(*exchange)?,
                ClientEvent::Notice(text) | ClientEvent::MethodChanged(text) => self.recorder.notify(&text)?,
            }
        }
        self.model_failure = fix.as_ref().err().filter(|error| !matches!(error, ModelError::NoUsableReply)).cloned();
        Ok(fix)
    }
}

impl Attempt<'_> {
    /// The one action that replaced the same step earlier in the script, if it fits here too.
    fn earlier_fix(&self, index: usize, screen: &Screen) -> Option<Fix> {
        let is_same = |earlier: usize| self.steps[earlier] == self.steps[index];
        let (_, edit) = self.edits.range(..index).find(|(earlier, edit)| is_same(**earlier) && edit.is_removed)?;
        let [action] = &edit.added[..] else { return None };
        screen.locate(action.target()?.0).map(|_| Fix::Replace(action.clone()))
    }

    /// Returns whether the action, if there is one, was carried out.
    fn apply(&mut self, index: usize, action: Option<Action>, is_removed: bool) -> Result<bool, RunError> {
        let edit = self.edits.entry(index).or_default();
        edit.added.extend(action.clone());
        edit.is_removed = is_removed;
        let Some(action) = action else { return Ok(true) };
        self.player.session.listener.explain_next_action("The model chose it, to repair a saved test.");
        Ok(!self.player.session.perform(action, Origin::Explorer)?.was_refused())
    }

    /// With the repairs so far.
    fn taken_before(&self, index: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for (at, step) in self.steps[..=index].iter().enumerate() {
            let edit = self.edits.get(&at);
            lines.extend(edit.iter().flat_map(|edit| &edit.added).map(ToString::to_string));
            lines.extend((at < index && edit.is_none_or(|edit| !edit.is_removed)).then(|| step.to_string()));
        }
        lines
    }
}

/// How often the app has ended for a gap in the device, surely or perhaps.
fn stops_by_device(state: &RunState) -> u64 {
    let doubtful = state.crashes().into_iter().filter(|(record, _)| state.status(record) == Status::NeedsRealDevice);
    state.fatal_gap_count() + doubtful.map(|(record, _)| record.hits).sum::<u64>()
}

fn shown(screen: &Screen) -> String {
    printable(&format!(
        "{} showed:\n{}",
        simple_name(screen.activity.as_deref().unwrap_or("The app")),
        screen.to_text()
    ))
}
