//! Why a run ended.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StopReason {
    NothingLeft,
    AllActivitiesReached,
    GoalsTried,
    ActionLimit,
    TimeLimit,
    TokenLimit,
    SavedRepliesUsedUp,
    Deadline,
    Interrupted,
    NoControlFound,
    AppDoesNotStart,
    BlockedAtLogin,
    SetupFailed,
    DeviceFailed,
    OtherDeviceFailed,
    ModelFailed,
    MemoryFailed,
    FolderUnwritable,
    /// Merged runs that ended for different reasons, or a reason that this release does not know.
    #[serde(other)]
    Other,
}

/// The fields of `run_ended`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub reason: StopReason,
    /// For people, with the next step if there is one.
    #[serde(rename = "stopped_because")]
    pub message: String,
    pub could_not_test: bool,
    /// The model failed under `--strategy model`, or a login blocked the app. An earlier crash must not hide that.
    #[serde(rename = "is_void", default, skip_serializing_if = "std::ops::Not::not")]
    pub overrides_crashes: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_blocked: bool,
}

impl Ending {
    /// The run tested the app until this stopped it.
    pub fn finished(reason: StopReason, message: &str) -> Self {
        Self { reason, message: message.to_owned(), could_not_test: false, overrides_crashes: false, is_blocked: false }
    }

    pub fn failed(reason: StopReason, message: String) -> Self {
        let is_blocked = reason == StopReason::BlockedAtLogin;
        let overrides_crashes = is_blocked || reason == StopReason::ModelFailed;
        Self { reason, message, could_not_test: true, overrides_crashes, is_blocked }
    }
}
