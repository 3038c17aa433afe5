//! How each of the user's plain-language tests ended, and what that means for the run.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{RunState, Verdict};
use crate::screen::wire_name;
use crate::text::count;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TestStatus {
    /// From its saved script.
    Passed,
    /// It had no script. The model made one, which passed and was saved.
    Written,
    Failed,
    /// A step no longer fits, and a script with other steps is offered.
    Repaired,
    /// Its text has changed, and a script for the new text is offered.
    Rewritten,
    NotTested,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    pub status: TestStatus,
    /// A clause that says what happened, and any next step.
    pub message: String,
    /// The screen at a failure, or the diff of an offered script.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    /// The script that is offered, relative to the run's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offer: Option<String>,
    /// Where the test's script is saved.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub script: String,
    pub millis: u64,
}

impl TestStatus {
    /// An offered script fails the run until a person has accepted it.
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Passed | Self::Written => Verdict::Clean,
            Self::Failed | Self::Repaired | Self::Rewritten => Verdict::GateFailed,
            Self::NotTested => Verdict::CouldNotTest,
        }
    }
}

impl fmt::Display for TestStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&wire_name(self).replace('-', " "))
    }
}

impl TestResult {
    pub fn new(name: &str, status: TestStatus, message: String) -> Self {
        Self {
            name: name.to_owned(),
            status,
            message,
            detail: String::new(),
            offer: None,
            script: String::new(),
            millis: 0,
        }
    }
}

impl RunState {
    /// One for each of the run's tests, in their order.
    pub fn test_results(&self) -> Vec<TestResult> {
        let unreached =
            |name| TestResult::new(name, TestStatus::NotTested, "the run ended before this test did".into());
        self.info.tests.iter().map(|name| self.tests.get(name).cloned().unwrap_or_else(|| unreached(name))).collect()
    }

    /// Whether the test has ended in a way that a resumed run need not try again.
    pub fn has_settled_test(&self, name: &str) -> bool {
        self.tests.get(name).is_some_and(|result| result.status != TestStatus::NotTested)
    }

    /// A clause for each way in which tests fail the run.
    pub(super) fn test_shortfalls(&self) -> Vec<String> {
        let failed = self.count_tests(&[TestStatus::Failed]);
        let offered = self.count_tests(&[TestStatus::Repaired, TestStatus::Rewritten]);
        let clauses = [
            (failed, format!("{} failed", count(failed, "test", "tests"))),
            (offered, format!("{} a changed script to review", count(offered, "test has", "tests have"))),
        ];
        clauses.into_iter().filter(|(number, _)| *number > 0).map(|(_, clause)| clause).collect()
    }

    /// A clause that counts the tests with no outcome, if there are any.
    pub fn untested_tests(&self) -> Option<String> {
        let untested = self.count_tests(&[TestStatus::NotTested]);
        (untested > 0).then(|| format!("{} not be run to the end", count(untested, "test could", "tests could")))
    }

    fn count_tests(&self, statuses: &[TestStatus]) -> usize {
        self.test_results().iter().filter(|result| statuses.contains(&result.status)).count()
    }
}
