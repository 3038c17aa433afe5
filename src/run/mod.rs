//! A run, a replay and an app that is driven by hand, for any caller. Each stops when its `Interrupt` is set, and
//! reports its progress without printing.

pub mod driver;
mod execute;
mod failure;
pub mod folder;
mod opening;
mod replay;
mod resume;
mod script_result;
mod subject;

pub use execute::{Caller, RunFolder, RunOutcome, RunRequest, run, verdict};
pub use failure::{Failure, bad_input};
pub use opening::NO_LIMIT;
pub use replay::{ReplayNews, ReplayRequest, ScriptToPlay, replay};
pub use subject::Subject;
