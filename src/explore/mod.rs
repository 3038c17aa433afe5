//! A whole run: agents explore the app on each device, and then one device reproduces what they found.

mod agent_builder;
mod aim;
mod builds;
mod changes;
mod checkpoints;
mod coordinator;
mod discoveries;
mod ending;
mod explorer;
mod goal_tests;
mod listener;
mod notes;
mod settings;
mod sign_in;
mod worker;

#[cfg(test)]
mod benchmark;

pub use settings::{Limits, Settings};
#[cfg(test)]
pub use {coordinator::Coordinator, listener::RunListener};

use std::io;

use self::ending::{RunError, ending_of};
use crate::device::MethodCount;
use crate::events::{CodeCoverage, Event, StopReason};
use crate::interrupt::Interrupt;
use crate::store::Recorder;

/// Runs to the end, whatever happens, and logs how it ended.
pub fn execute(settings: &mut Settings, recorder: &Recorder, interrupt: &Interrupt) -> io::Result<()> {
    settings.changes = changes::find(settings, recorder, interrupt)?;
    let result = worker::run_all(settings, recorder, interrupt);
    goal_tests::save_new_scripts(settings, recorder)?;
    let ending = ending_of(result, &recorder.state(), interrupt);
    tracing::debug!(reason = ?ending.reason, message = ending.message, "the run ended");
    let can_count = !interrupt.is_set() && ending.reason != StopReason::FolderUnwritable;
    let counted = if can_count { count_methods(settings, recorder, interrupt) } else { Ok(()) };
    recorder.emit(Event::RunEnded(ending)).and(counted)
}

fn count_methods(settings: &Settings, recorder: &Recorder, interrupt: &Interrupt) -> io::Result<()> {
    if recorder.state().device.is_none() {
        return Ok(());
    }
    let install = settings.install(interrupt, recorder.progress());
    let report = recorder.folder().join("coverage.xml");
    match settings.targets[0].count_methods(install, &recorder.coverage_files(), &report) {
        Ok(None) => Ok(()),
        Ok(Some(MethodCount { covered, counted, includes_libraries })) => {
            recorder.emit(Event::CodeCovered(CodeCoverage {
                covered,
                counted,
                packages: settings.app.own_packages(),
                includes_libraries,
            }))
        }
        Err(error) => recorder.notify(&format!("No methods were counted, because {error}")),
    }
}
