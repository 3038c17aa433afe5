//! A whole run and a whole replay, as functions. Each reports its progress to the caller, stops when its
//! `Interrupt` is set, and prints nothing.

mod execute;
mod failure;
pub mod folder;
mod opening;
mod replay;
mod resume;

pub use execute::{Caller, RunFolder, RunOutcome, RunRequest, run, verdict};
pub use failure::{Failure, bad_input};
pub use opening::NO_LIMIT;
pub use replay::{ReplayRequest, ScriptToPlay, replay};
