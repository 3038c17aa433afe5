//! The `Device` trait, and its two implementations: adb and the JVM device.

pub mod adb;
mod helper;
pub mod jvm;
mod seed;
mod target;

pub use helper::read_lines;
pub use jvm::SharedData;
pub use seed::{MAX_SEED_BYTES, SeedData};
pub use target::{Install, MethodCount, Target};

use std::path::PathBuf;

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use crate::action::{EntryTarget, EntryUse, KeyCode};
use crate::apk::{Intent, UnguardedCall};
use crate::configuration::Configuration;
use crate::crash::{GapKind, LogEntry};
use crate::har::RequestSummary;
use crate::screen::{Direction, Point, Tree};
use crate::start_time::StartTime;

pub fn cache_root(chosen: Option<PathBuf>) -> Result<PathBuf, DeviceError> {
    let root = chosen.or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("droidagent")));
    root.ok_or_else(|| DeviceError::Unusable("there is no home folder; name a cache with --cache-dir".into()))
}

/// Every call has a deadline, and gives up when the user interrupts.
pub trait Device {
    fn info(&self) -> DeviceInfo;
    fn capabilities(&self) -> Capabilities;
    /// As a tap on the app's icon: starts the app, or brings it back to the front.
    fn launch(&mut self) -> Result<(), DeviceError>;
    /// Makes `launch` start this activity. Returns false on a device that must be started again for that.
    fn set_launcher(&mut self, _activity: &str) -> bool {
        false
    }
    /// As another app would. An activity that will not be opened is `Declined`.
    fn open(&mut self, _: &Intent) -> Result<(), DeviceError> {
        Err(DeviceError::Declined("this device opens only the launcher".into()))
    }
    /// Makes the calls that meet this kind of gap succeed with made-up results, from the app's next launch on.
    fn change_gap(&mut self, _kind: Option<GapKind>) -> Result<(), DeviceError> {
        Err(DeviceError::Declined("this device has no gaps".into()))
    }
    /// From the next launch on, each process loads the app's classes anew, on a device that otherwise keeps them.
    fn use_fresh_classes(&mut self, _are_fresh: bool) -> Result<(), DeviceError> {
        Ok(())
    }
    /// Sets the time at which the clock starts when the app's data is new, and the seed of the app's randomness. Returns
    /// whether that changed anything, which it cannot on a phone.
    fn set_start(&mut self, _now: StartTime, _seed: u64) -> Result<bool, DeviceError> {
        Ok(false)
    }
    /// Leaves the screen upright.
    fn stop(&mut self) -> Result<(), DeviceError>;
    /// Ends the process of an app that is in the background, as Android does for memory. Its task and saved state stay.
    fn kill(&mut self) -> Result<(), DeviceError>;

    /// Destroys the activities of an app that is in the background, as "Don't keep activities" does.
    fn destroy_activities(&mut self) -> Result<(), DeviceError> {
        self.kill()
    }

    /// None on a device that has no checkpoints, and for data with too many files to look at after each action.
    fn data_version(&self) -> Option<DataVersion> {
        None
    }

    /// Copies the app's data, on a device that `has_checkpoints`.
    fn save_checkpoint(&mut self, _number: u32) -> Result<(), DeviceError> {
        Err(DeviceError::Declined("this device has no checkpoints".into()))
    }

    /// Stops the app, and puts that copy in the place of its data.
    fn restore_checkpoint(&mut self, _number: u32) -> Result<(), DeviceError> {
        Err(DeviceError::Declined("this device has no checkpoints".into()))
    }

    /// Sets what is given, and puts back what is not. The app is in the background if its permissions change.
    fn configure(&mut self, configuration: &Configuration) -> Result<(), DeviceError>;

    /// Happens while the app is in the background, and starts its process if need be.
    fn cause(&mut self, _event: &SystemEvent) -> Result<(), DeviceError> {
        Err(DeviceError::Declined("only the JVM device can do that; use --device jvm".into()))
    }

    /// The path is within the app's data, or if it starts with `sdcard/` within the shared storage.
    fn add_file(&mut self, _path: &str, _bytes: &[u8]) -> Result<(), DeviceError> {
        Err(DeviceError::Declined("this device takes no files".into()))
    }

    /// Puts the base build in the app's place, with no data, until `update`, `clear_data` or `restore_checkpoint`.
    fn install_base_build(&mut self) -> Result<(), DeviceError> {
        self.clear_data()
    }

    /// Installs the build under test over whichever is there, and keeps the data. The app is not launched.
    fn update(&mut self) -> Result<(), DeviceError> {
        self.stop()
    }

    /// Stops the app and clears its data. A simulated device also forgets what the app has left in the system.
    fn clear_data(&mut self) -> Result<(), DeviceError>;
    fn snapshot(&mut self) -> Result<Tree, DeviceError>;
    /// Returns once the screen has settled.
    fn perform(&mut self, gesture: &Gesture) -> Result<(), DeviceError>;
    /// A PNG, or None if the device gives no picture.
    fn screenshot(&mut self) -> Result<Option<Vec<u8>>, DeviceError>;
    /// The logcat lines since the last call.
    fn drain_log(&mut self) -> Vec<String>;
    /// The crashes and gaps up to the last `drain_log`. None on a device where only the log's lines tell of them.
    fn drain_entries(&mut self) -> Option<Vec<LogEntry>> {
        None
    }
    /// The code that has run since the last call, in JaCoCo's format, if the device was asked to count it.
    fn drain_hits(&mut self) -> Vec<u8> {
        Vec::new()
    }
    /// The app's methods that have run for the first time, up to the last `drain_log`, if the device can tell.
    fn drain_new_methods(&mut self) -> Vec<String> {
        Vec::new()
    }
    /// The app's requests up to the last `drain_log`, if the device can tell.
    fn drain_requests(&mut self) -> Vec<RequestSummary> {
        Vec::new()
    }
    /// Those in the methods that have not run, if the device can tell.
    fn unguarded_calls(&mut self) -> Result<Vec<UnguardedCall>, DeviceError> {
        Ok(Vec::new())
    }
    /// No later run will go on with the app's data.
    fn stop_keeping_data(&mut self) {}
    /// Whether the app had no data when the device came up.
    fn began_fresh(&self) -> bool {
        true
    }
    /// What the user should know, since the last call.
    fn drain_notices(&mut self) -> Vec<String> {
        Vec::new()
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DataVersion {
    /// Changes whenever the app writes to its data.
    pub hash: u64,
    pub bytes: u64,
}

/// How devices differ, so that nothing above this module asks which kind it has.
#[derive(Debug, Clone, Copy)]
pub struct Capabilities {
    /// It only imitates Android, so it has gaps, and its own failure ends the app.
    pub is_simulated: bool,
    /// A wait costs no real time.
    pub has_virtual_clock: bool,
    /// The app can reach a server, which may lock an account after too many sign-ins.
    pub has_network: bool,
    /// False for an app that was there before the run, unless the user has allowed it.
    pub may_clear_data: bool,
    pub draws_toasts: bool,
    /// The app's data can be saved and restored, and each step says which methods ran.
    pub has_checkpoints: bool,
    /// The app's process may still be running after an ANR or a Dart error.
    pub app_can_outlive_crash: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DeviceInfo {
    pub kind: DeviceKind,
    pub api: u32,
}

impl DeviceInfo {
    /// As in `Capabilities`, for a run that is read from its folder.
    pub fn is_simulated(&self) -> bool {
        self.kind == DeviceKind::Jvm
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DeviceKind {
    Jvm,
    Adb,
}

/// An action in a device's terms. `node` is a key from the last snapshot.
#[derive(Debug, Clone, PartialEq)]
pub enum Gesture {
    Tap {
        node: Option<i32>,
        at: Point,
    },
    LongTap {
        node: Option<i32>,
        at: Point,
    },
    Scroll {
        node: Option<i32>,
        direction: Direction,
    },
    SetText {
        node: Option<i32>,
        text: String,
    },
    /// A tap that returns at once, while the app's reaction is still pending.
    QuickTap {
        node: Option<i32>,
        at: Point,
    },
    DoubleTap {
        node: Option<i32>,
        at: Point,
    },
    TwoFingerTap {
        node: Option<i32>,
        at: Point,
        other: Point,
    },
    /// A tap after which any picker comes back with nothing. On a phone, Back sees to that.
    CancelledTap {
        node: Option<i32>,
        at: Point,
    },
    Swipe {
        node: Option<i32>,
        from: Point,
        to: Point,
    },
    /// A swipe that begins with a long press.
    Drag {
        node: Option<i32>,
        from: Point,
        to: Point,
    },
    SetProgress {
        node: Option<i32>,
        value: f32,
    },
    /// An accessibility action of the app's own.
    CustomAction {
        node: Option<i32>,
        id: i32,
    },
    TypeKeys {
        node: Option<i32>,
        text: String,
    },
    InsertText {
        node: Option<i32>,
        text: String,
    },
    /// A swipe, or with its ends alike a touch, that takes this long and is made this many times.
    Stroke {
        from: Point,
        to: Point,
        millis: u32,
        times: u32,
        pause_millis: u32,
    },
    Key(KeyCode),
    Rotate,
    Wait {
        millis: u64,
    },
}

/// What reaches the app by way of the system, and not through its own windows.
#[derive(Debug, Clone, PartialEq)]
pub enum SystemEvent {
    UseEntry(EntryUse, EntryTarget),
    /// With this action.
    Broadcast(String),
    Reboot,
}

#[derive(Debug, thiserror::Error)]
pub enum DeviceError {
    /// Nothing was done, because the screen is not the one last read.
    #[error("the screen changed")]
    Stale,
    #[error("{0}")]
    Declined(String),
    /// The device failed and is back. The app has kept its data, and may not be running.
    #[error("{0}")]
    Restarted(String),
    /// The device cannot be used. The message names the next step.
    #[error("{0}")]
    Unusable(String),
    #[error("interrupted")]
    Interrupted,
}

/// Where a device says what it is doing while it gets ready.
pub trait Progress {
    /// A step that is worth a line of its own.
    fn step(&self, text: &str);
    /// Passing detail, which replaces the one before.
    fn detail(&self, text: &str);
}
