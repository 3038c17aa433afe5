//! Which models a run uses, and whether it can do without them.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::error::{Cause, ModelError};
use super::probe::Probe;
use super::{Prompts, Role, SavedReplies, Server};
use crate::interrupt::Interrupt;

/// How long a run waits for a model that the user did not ask for. Under a deadline, it waits a share of the time left.
const UNREQUESTED_MODEL_TIMEOUT: Duration = Duration::from_secs(30);
const SHARE_OF_DEADLINE: f64 = 0.2;

#[derive(Clone)]
pub struct ModelOptions {
    pub model: String,
    /// The roles that have a model of their own.
    pub role_models: BTreeMap<Role, String>,
    pub source: Source,
    pub prompts: Prompts,
    pub temperature: Option<f64>,
    pub reasoning_effort: Option<String>,
    pub max_tokens: u64,
    /// The most that a prompt may take.
    pub context_tokens: u64,
    pub fallback: Fallback,
    /// Kept by `reason_to_fall_back`, so that the server is not probed twice.
    pub probe: Option<Result<Probe, ModelError>>,
}

#[derive(Clone)]
pub enum Source {
    Server(Server),
    Saved(SavedReplies),
}

/// When a run starts without its model, rather than fail.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fallback {
    /// The user named a model, or asked for something that needs one.
    Never,
    /// The user chose the server or the strategy, and left the model to us.
    IfModelIsMissing,
    /// The user only has a key in the environment.
    OnAnyFailure,
}

impl ModelOptions {
    pub(super) fn model_for(&self, role: Role) -> &str {
        self.role_models.get(&role).unwrap_or(&self.model)
    }

    /// Every model that some role uses.
    pub fn models(&self) -> BTreeSet<&str> {
        Role::ALL.into_iter().map(|role| self.model_for(role)).collect()
    }

    /// Probes a model that the run could do without, and returns a clause that says why it has to.
    /// Any other failure is left for `Client::connect` to report.
    pub fn reason_to_fall_back(&mut self, interrupt: &Interrupt) -> Option<String> {
        let Source::Server(server) = &self.source else { return None };
        let timeout = UNREQUESTED_MODEL_TIMEOUT.min(interrupt.time_left().mul_f64(SHARE_OF_DEADLINE));
        let probe_interrupt = match self.fallback {
            Fallback::Never => return None,
            Fallback::IfModelIsMissing => interrupt.clone(),
            Fallback::OnAnyFailure => interrupt.clone().expiring_after(timeout),
        };
        let probe = Probe::send(server, self, None, probe_interrupt);
        match self.probe.insert(probe).as_ref().err()? {
            _ if interrupt.is_set() => None,
            ModelError::Interrupted => Some(format!(
                "the model server at {} gave no answer in {:.0} s; to wait longer, name a model with --model",
                server.shown_url(),
                timeout.as_secs_f64()
            )),
            error @ ModelError::Server { cause: Cause::MissingModel, .. } => Some(error.to_string()),
            error => (self.fallback == Fallback::OnAnyFailure).then(|| error.to_string()),
        }
    }
}
