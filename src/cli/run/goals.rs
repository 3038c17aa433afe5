//! What `--goal` was given: goals as text, and files of tests.

use std::path::PathBuf;

use super::RunConfig;
use crate::agent::{Method, Strategy};
use crate::cli::{Failure, bad_input};
use crate::goals::{self, GoalTest};
use crate::run::Subject;

impl RunConfig {
    pub(super) fn text_goals(&self) -> Vec<String> {
        self.method.goal.iter().filter(|goal| !goals::is_test_path(goal)).cloned().collect()
    }

    pub(super) fn test_paths(&self) -> Vec<String> {
        self.method.goal.iter().filter(|goal| goals::is_test_path(goal)).cloned().collect()
    }

    /// This shard's share of the tests, checked against the app.
    pub(super) fn goal_tests(&self, subject: &Subject) -> Result<Vec<GoalTest>, Failure> {
        let paths = Vec::from_iter(self.test_paths().into_iter().map(PathBuf::from));
        let mut tests = goals::load(&paths).map_err(bad_input)?;
        for test in &mut tests {
            subject.secrets.check(&test.goal).map_err(|why| bad_input(format!("in {}, {why}", test.name)))?;
            subject.secrets.redact(&mut test.goal);
            let Some(script) = test.saved.as_mut().map(|saved| &mut saved.script) else { continue };
            let unusable = |why: String| bad_input(format!("in {}, {why}", test.script_path.display()));
            subject.check(script).map_err(unusable)?;
            let is_other = |name: &&String| subject.app.find_enabled(name) != Some(&subject.launcher);
            if script.launcher.as_ref().filter(is_other).is_some() {
                return Err(unusable("the launcher is not the run's; name it with --launcher".to_owned()));
            }
            // A run stores its time whether or not the user chose it.
            if self.resume.is_none() && self.replay_model.is_none() {
                script.now = self.device.now.or(script.now);
            }
        }
        Ok(self.shard.unwrap_or_default().share_of(tests))
    }
}

/// Gives the model the tests that need a new script. With no model, those that have a script can still run.
pub fn add_goals_of_tests(method: &mut Method, tests: &[GoalTest], strategy: Strategy) -> Result<(), Failure> {
    let lacking = Vec::from_iter(tests.iter().filter(|test| test.current_script().is_none()));
    if !strategy.needs_model() {
        let Some(test) = lacking.first().filter(|_| lacking.len() == tests.len()) else { return Ok(()) };
        return Err(bad_input(format!(
            "{} has no script for its present text, and only a model can make one; set OPENAI_API_KEY or --base-url, \
             and use --strategy hybrid or model",
            test.name
        )));
    }
    for test in lacking {
        if !method.test_goals.contains(&test.goal) {
            method.test_goals.push(test.goal.clone());
        }
    }
    method.goals.splice(..0, method.test_goals.clone());
    Ok(())
}
