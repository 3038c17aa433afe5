//! What an experiment has seen the app do, and the steps that show it.

use super::tester::Steps;
use crate::action::Action;
use crate::agent::environment::Stop;

pub struct Fault {
    pub rule: &'static str,
    pub title: String,
    pub detail: String,
    /// Otherwise an app may well mean it, and only a model can tell.
    pub is_certain: bool,
    /// What the test needs, from the list on.
    pub preparation: Steps,
    /// Where the test began among the steps that were really taken.
    pub mark: usize,
    /// Its last step fails.
    pub test: Steps,
    /// The test without its cause, which passes.
    pub control: Steps,
}

/// Of an experiment, which ends at its first fault.
pub type Outcome = Result<Option<Fault>, Stop>;

impl Fault {
    pub fn new(rule: &'static str, title: &str, detail: String) -> Self {
        Self {
            rule,
            title: title.to_owned(),
            detail,
            is_certain: true,
            preparation: Vec::new(),
            mark: 0,
            test: Vec::new(),
            control: Vec::new(),
        }
    }

    pub fn after(self, preparation: &[Action], mark: usize) -> Self {
        Self { preparation: preparation.to_vec(), mark, ..self }
    }

    pub fn certain_if(self, is_certain: bool) -> Self {
        Self { is_certain, ..self }
    }

    /// The test and the control are each given in parts.
    pub fn shown_by(self, test: &[&[Action]], control: &[&[Action]]) -> Outcome {
        Ok(Some(Self { test: test.concat(), control: control.concat(), ..self }))
    }
}
