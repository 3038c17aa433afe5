//! Replays a run's crashes on an earlier build, to tell which the change under test brought.

use std::time::Instant;

use super::driver::Stage;
use super::explore::Shift;
use super::player::{Data, Manner, Outcome};
use super::proof::{PATIENCE, REPLAYS, SignIns};
use super::{Recorder, RunError};
use crate::apk::App;
use crate::crash::Mapping;
use crate::device::Progress;
use crate::events::{Event, Status};

pub struct Base {
    pub app: App,
    pub launcher: String,
    pub mapping: Option<Mapping>,
}

/// The device of the build under test must have been let go.
pub fn try_crashes(
    base: &Base,
    Shift { settings, index, interrupt, .. }: Shift,
    recorder: &mut Recorder,
    (mut sign_ins, deadline): (SignIns, Instant),
) -> Result<(), RunError> {
    let cases: Vec<_> = {
        let state = recorder.state();
        let new = state.crashes.iter().filter(|record| state.status(record).0 == Status::New);
        new.map(|record| (record.clone(), state.steps_to(record))).collect()
    };
    recorder.live().step("Replaying the crashes on the base build");
    let target = settings.targets[index].replacing_app(&base.app.files());
    let mut device = target.start(&base.app, &base.launcher, interrupt, recorder.live())?;
    let stage = Stage { mapping: base.mapping.as_ref(), ..settings.stage() };
    for (record, steps) in cases {
        let last_wait = record.crash.delay();
        // The earlier build may lack a step, such as a new introduction, and still have the bug.
        let seeks = Some(record.crash.id.as_str());
        let manner = Manner {
            data: Data::Cleared,
            patience: PATIENCE,
            last_wait,
            seeks,
            setup: None,
            takes_pictures: false,
            deadline: Some(deadline),
        };
        let is_steady = record.proof.as_ref().is_some_and(|proof| proof.reproduced == REPLAYS);
        let mut happened = None;
        for _ in 0..if is_steady { 1 } else { REPLAYS } {
            match sign_ins.play(device.as_mut(), stage, &steps, manner, 0)?.map(|played| played.outcome) {
                None | Some(Outcome::OutOfTime) => {}
                Some(outcome) => happened = Some(matches!(outcome, Outcome::Crashed(_))),
            }
            if happened == Some(true) {
                break;
            }
        }
        match happened {
            Some(happened) => recorder.emit(Event::CrashTriedOnBase { id: record.crash.id, happened })?,
            None => recorder.notify("Some crashes were not tried on the base build, for want of time or sign-ins.")?,
        }
    }
    drop(device);
    Ok(settings.targets[index].reinstall(&settings.app, &settings.launcher, interrupt, recorder.live())?)
}
