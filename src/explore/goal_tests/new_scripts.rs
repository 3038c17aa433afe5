//! Saves the script that the model has made for a test with none, and offers the one for a test whose text has changed.

use std::fs::File;
use std::io::{self, Write};

use super::{record, with_offer};
use crate::action::{Script, ScriptStep};
use crate::events::{Outcome, RunState, TestResult, TestStatus};
use crate::explore::Settings;
use crate::goals::{GoalTest, script_text};
use crate::persona::Secrets;
use crate::store::Recorder;

pub fn save_new_scripts(settings: &Settings, recorder: &Recorder) -> io::Result<()> {
    for test in settings.tests.iter().filter(|test| test.current_script().is_none()) {
        if recorder.state().has_settled_test(&test.name) {
            continue;
        }
        let made = new_script(test, settings.model.is_some(), &recorder.state());
        let result = match made {
            Ok(yaml) => save_or_offer(test, &yaml, &settings.secrets, recorder)?,
            Err((status, why)) => {
                let lack = if test.saved.is_some() { "its text has changed" } else { "it has no script" };
                TestResult::new(&test.name, status, format!("{lack}, and {why}"))
            }
        };
        record(result, test, &settings.secrets, recorder)?;
    }
    Ok(())
}

/// The error has a clause that says why there is none.
fn new_script(test: &GoalTest, has_model: bool, state: &RunState) -> Result<String, (TestStatus, String)> {
    let untested = |why: &str| Err((TestStatus::NotTested, why.to_owned()));
    let task = match state.tasks.iter().rfind(|task| task.is_goal && task.goal == test.goal) {
        Some(task) if task.outcome == Outcome::Done => task,
        Some(task) if task.outcome == Outcome::Failed => {
            return Err((TestStatus::Failed, format!("the model could not do it: {}", task.summary)));
        }
        _ if !has_model => return untested("only a model can make a script; set OPENAI_API_KEY or --base-url"),
        _ => return untested("the model did not finish it; see why the run stopped, and its notices"),
    };
    let replays = match &task.test {
        _ if task.assertion.is_none() => return untested("no text on the screen shows that it is done; reword it"),
        None => return untested("the model's steps were not replayed; raise --repro-time, and leave out --no-repro"),
        Some(replays) if replays.reproduced < replays.replays => {
            let why = replays.could_not_replay.as_deref().unwrap_or("they failed");
            return untested(&format!("the model's steps did not pass every replay: {why}"));
        }
        Some(replays) => replays,
    };
    let script = Script {
        app: Some(state.info.package.clone()),
        launcher: state.info.other_launcher.clone(),
        now: state.info.now,
        seed: state.info.now.map(|_| state.info.seed),
        keep_data: replays.keeps_data,
        steps: ScriptStep::recorded(replays.steps.iter().map(|step| step.action.clone())),
        ..Script::default()
    };
    Ok(script_text(&test.goal, &task.part_descriptions(), &script))
}

fn save_or_offer(test: &GoalTest, yaml: &str, secrets: &Secrets, recorder: &Recorder) -> io::Result<TestResult> {
    let ended = |status, message: String| TestResult::new(&test.name, status, message);
    let path = test.script_path.display();
    if test.saved.is_some() {
        let result = ended(TestStatus::Rewritten, "its text has changed; this script for the new text passes".into());
        return with_offer(result, test, yaml, secrets, recorder);
    }
    match File::create_new(&test.script_path).and_then(|mut file| file.write_all(yaml.as_bytes())) {
        Ok(()) => Ok(ended(TestStatus::Written, format!("its new script passes; review and commit {path}"))),
        Err(error) => {
            let result = ended(TestStatus::NotTested, format!("its new script cannot be saved as {path} ({error})"));
            with_offer(result, test, yaml, secrets, recorder)
        }
    }
}
