//! Turns the way that exploring stopped into the run's ending, which says whether anything was tested.

use std::io;

use crate::device::DeviceError;
use crate::events::{Ending, LimitCause, RunState, Status, StopReason};
use crate::interrupt::Interrupt;
use crate::memory::StoreError;
use crate::model::ModelError;
use crate::session::SessionError;
use crate::text::one_line;

/// Why a worker stopped before it reached a limit of its own.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Memory(#[from] StoreError),
}

impl From<DeviceError> for RunError {
    fn from(error: DeviceError) -> Self {
        Self::Session(error.into())
    }
}

impl From<io::Error> for RunError {
    fn from(error: io::Error) -> Self {
        Self::Session(error.into())
    }
}

impl RunError {
    pub fn reason(&self) -> StopReason {
        match self {
            Self::Session(SessionError::Device(DeviceError::Interrupted)) => StopReason::Interrupted,
            Self::Session(SessionError::Device(_) | SessionError::DataKept) => StopReason::DeviceFailed,
            Self::Session(SessionError::Write(_)) => StopReason::FolderUnwritable,
            Self::Session(SessionError::AppDoesNotStart(_)) => StopReason::AppDoesNotStart,
            Self::Session(SessionError::BlockedAtLogin(_)) => StopReason::BlockedAtLogin,
            Self::Session(SessionError::SetupFailed(_)) => StopReason::SetupFailed,
            Self::Model(ModelError::BudgetSpent) => StopReason::TokenLimit,
            Self::Model(ModelError::OutOfTime) => StopReason::TimeLimit,
            Self::Model(ModelError::RepliesUsedUp) => StopReason::SavedRepliesUsedUp,
            Self::Model(ModelError::Interrupted) => StopReason::Interrupted,
            Self::Model(_) => StopReason::ModelFailed,
            Self::Memory(_) => StopReason::MemoryFailed,
        }
    }

    /// The run's other devices would meet it too.
    pub fn ends_every_device(&self) -> bool {
        matches!(
            self.reason(),
            StopReason::Interrupted | StopReason::FolderUnwritable | StopReason::ModelFailed | StopReason::MemoryFailed
        )
    }

    /// The device still works, so crashes can be replayed.
    pub fn leaves_device_usable(&self) -> bool {
        use SessionError::{AppDoesNotStart, BlockedAtLogin, SetupFailed};
        matches!(self, Self::Model(_) | Self::Session(AppDoesNotStart(_) | BlockedAtLogin(_) | SetupFailed(_)))
    }
}

pub fn ending_of(result: Result<StopReason, RunError>, state: &RunState, interrupt: &Interrupt) -> Ending {
    let reason = match &result {
        Ok(reason) => *reason,
        Err(_) if interrupt.has_expired() => StopReason::Deadline,
        Err(_) if interrupt.is_set() => StopReason::Interrupted,
        Err(error) => error.reason(),
    };
    let Some(limit) = limit_message(reason) else {
        let message = result.err().map_or("another device met a failure".to_owned(), |error| error.to_string());
        return Ending::failed(reason, clearer_message(reason, state).unwrap_or(message));
    };
    if state.actions == 0 && reason == StopReason::Deadline {
        return Ending::failed(reason, format!("{limit} before the first action; raise it"));
    }
    if !state.has_found_a_control {
        return Ending::failed(StopReason::NoControlFound, no_control_message(state));
    }
    if state.controls_used > 0 {
        return Ending::finished(reason, limit);
    }
    let fatal_gap = state.gaps.iter().rfind(|record| record.gap.trace.is_some());
    if let Some(record) = fatal_gap.filter(|_| state.controls_lost_to_gaps > 0) {
        let cause = one_line(&record.gap.cause, 200);
        let message = format!("the JVM device stopped the app at each control ({cause}); use a phone or an emulator");
        return Ending::failed(StopReason::DeviceFailed, message);
    }
    if state.actions == 0 || reason == StopReason::Deadline {
        return Ending::failed(reason, format!("{limit} before any control was used; raise it"));
    }
    Ending::finished(reason, limit)
}

/// For a failure whose cause the run knows better than the session that met it.
fn clearer_message(reason: StopReason, state: &RunState) -> Option<String> {
    match reason {
        StopReason::BlockedAtLogin => state.sign_in_host().map(|host| {
            format!(
                "blocked at login: the sign-in needs a network to reach {host}; pass --app-network or --mock-network"
            )
        }),
        StopReason::AppDoesNotStart => {
            let (record, crash) = state.crashes().into_iter().max_by_key(|(record, _)| record.millis)?;
            let is_own = state.status(record) != Status::NeedsRealDevice && state.fatal_gap_count() == 0;
            is_own.then(|| format!("the app crashes as it starts: {}", crash.headline()))
        }
        _ => None,
    }
}

/// None for a failure, whose error has the message.
fn limit_message(reason: StopReason) -> Option<&'static str> {
    Some(match reason {
        StopReason::NothingLeft => "nothing was left to try",
        StopReason::AllActivitiesReached => "every activity was reached",
        StopReason::GoalsTried => "every goal was tried",
        StopReason::ActionLimit => "the action limit was reached",
        StopReason::TimeLimit => "the time limit was reached",
        StopReason::TokenLimit => "the token limit was reached",
        StopReason::SavedRepliesUsedUp => "the saved replies were used up",
        StopReason::Deadline => "the --deadline passed",
        _ => return None,
    })
}

fn no_control_message(state: &RunState) -> String {
    let is_simulated = state.device.as_ref().is_some_and(|device| device.is_simulated());
    let next_step = if !state.rules_matched.is_empty() {
        "every control that it showed is denied; drop a --deny rule, or pass --no-default-deny"
    } else if is_simulated && state.limited_by().first().is_some_and(|limit| limit.cause != LimitCause::Network) {
        "its screenshots are in the report; use a phone or an emulator"
    } else if is_simulated {
        "its screenshots are in the report; if it waits for a server pass --app-network, or else use a phone or an emulator"
    } else {
        "its screenshots are in the report; if it draws its own interface, use a model with --vision"
    };
    format!("the app never showed a control to act on: {next_step}")
}
