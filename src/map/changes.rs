//! The map as a series of changes, so that other devices and a resumed run can build the same one.

use serde::{Deserialize, Serialize};

use super::controls::Control;
use super::lists::ListState;
use super::place::Novelty;

/// Views and controls are named by their keys.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Change {
    View {
        key: u64,
        screen: u64,
        controls: Vec<Control>,
        came_from: Option<u64>,
    },
    Visit {
        activity: String,
    },
    Try {
        /// Its `key`, `activity_key` and `group_key`.
        control: [u64; 3],
        led_to: Option<u64>,
        novelty: Novelty,
        /// It crashed the app, or opened another app or a denied activity.
        crashed_or_left: bool,
    },
    List {
        id: u64,
        state: ListState,
    },
    Exclusion {
        control: u64,
    },
    /// A device is on its way to this control. It holds only while that device is running.
    Claim {
        control: u64,
    },
    Round {
        number: u32,
    },
}
