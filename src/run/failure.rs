//! Why a run, a replay or a command could not do its work.

use crate::device::DeviceError;
use crate::session::SessionError;

/// The message names the next step.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    BadInput(String),
    #[error("{0}")]
    CouldNotTest(String),
}

impl From<DeviceError> for Failure {
    fn from(error: DeviceError) -> Self {
        Self::CouldNotTest(error.to_string())
    }
}

impl From<SessionError> for Failure {
    fn from(error: SessionError) -> Self {
        Self::CouldNotTest(error.to_string())
    }
}

pub fn bad_input(error: impl std::fmt::Display) -> Failure {
    Failure::BadInput(error.to_string())
}
