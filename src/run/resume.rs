//! Takes over the folder of a run that is being resumed.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use super::{Failure, bad_input};
use crate::events::{RunInfo, RunState};
use crate::explore::Settings;
use crate::store::{Monitor, Recorder, earlier};

pub fn open(folder: &Path, monitor: Arc<dyn Monitor>) -> Result<Recorder, Failure> {
    let shown = folder.display();
    Recorder::resume(folder, monitor).map_err(|error| match error.kind() {
        ErrorKind::WouldBlock => bad_input(format!("the run in {shown} is still going; wait for it, or stop it first")),
        _ => Failure::CouldNotTest(format!(
            "{shown} cannot be written ({error}); free some space, or check its permissions"
        )),
    })
}

/// Checks that the app and the device are the run's, and gives `info` its identity and `settings` what it had learned.
pub fn take_over(folder: &Path, state: &RunState, info: &mut RunInfo, settings: &mut Settings) -> Result<(), Failure> {
    let shown = folder.display();
    if !state.info.is_same_build(info) {
        return Err(bad_input(format!(
            "the run in {shown} tested another app or build; name that one with --apk, or start a new run"
        )));
    }
    if state.device.as_ref().is_some_and(|device| device.kind != settings.targets[0].kind()) {
        return Err(bad_input(format!(
            "the run in {shown} used another kind of device; leave out --device, or start a new run"
        )));
    }
    info.id.clone_from(&state.info.id);
    info.started_at.clone_from(&state.info.started_at);
    settings.inherited_map = earlier::map(folder).map_err(bad_input)?;
    settings.inherited_memory = earlier::memory_written(folder).map_err(bad_input)?;
    Ok(())
}
