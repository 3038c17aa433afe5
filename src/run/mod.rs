//! Drives the agent and a device: limits, recovery, and the run's folder.

mod driver;
mod recorder;

#[cfg(test)]
mod host_work;
#[cfg(test)]
mod tests;

pub use recorder::Recorder;

use std::io;
use std::time::{Duration, Instant};

use self::driver::Driver;
use crate::action::DenyRules;
use crate::agent::{Agent, Decision, Minds, Strategy};
use crate::apk::App;
use crate::device::{Device, DeviceError, Target};
use crate::events::{Event, RunState};
use crate::interrupt::Interrupt;
use crate::map::Effect;
use crate::model::{Client, ModelError, ModelOptions};
use crate::persona::{Persona, Secrets};

/// Everything that a run needs, checked.
pub struct Settings {
    pub app: App,
    pub launcher: String,
    pub persona: Persona,
    pub deny: DenyRules,
    pub strategy: Strategy,
    pub seed: u64,
    pub limits: Limits,
    pub model: Option<ModelOptions>,
    pub target: Target,
}

pub struct Limits {
    pub max_time: Duration,
    pub max_actions: u64,
    pub until_covered: bool,
}

/// Why a run ended before its time.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Device(#[from] DeviceError),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error("the run's folder cannot be written ({0}); free some space, or name another with --out")]
    Folder(#[from] io::Error),
    #[error("{0}")]
    AppDoesNotStart(String),
}

/// Runs to the end, whatever happens, and logs how it ended.
pub fn execute(settings: &Settings, recorder: &mut Recorder, interrupt: &Interrupt) -> io::Result<()> {
    let (stopped_because, could_not_test) = match prepare_and_explore(settings, recorder, interrupt) {
        Ok(why) => (why.to_owned(), false),
        Err(RunError::Model(limit @ (ModelError::BudgetSpent | ModelError::OutOfTime))) => (limit.to_string(), false),
        Err(error) => (error.to_string(), true),
    };
    recorder.emit(Event::RunEnded { stopped_because, could_not_test })
}

fn prepare_and_explore(
    settings: &Settings,
    recorder: &mut Recorder,
    interrupt: &Interrupt,
) -> Result<&'static str, RunError> {
    let client = settings.model.clone().map(|options| Client::connect(options, interrupt.clone())).transpose()?;
    let mut device = settings.target.start(&settings.app, &settings.launcher, interrupt, recorder.live())?;
    explore(settings, device.as_mut(), client, recorder)
}

fn explore(
    settings: &Settings,
    device: &mut dyn Device,
    mut client: Option<Client>,
    recorder: &mut Recorder,
) -> Result<&'static str, RunError> {
    recorder.emit(Event::DeviceReady { info: device.info() })?;
    let deadline = Instant::now() + settings.limits.max_time;
    if let Some(client) = &mut client {
        client.set_deadline(deadline);
    }
    let mut agent = Agent::new(Minds::new(settings.strategy, settings.seed, &settings.persona, &settings.app, client));
    let mut driver =
        Driver::new(device, recorder, &settings.app.package, Secrets::of(&settings.persona), &settings.deny);
    let ending = take_turns(&mut agent, &mut driver, &settings.limits, deadline);
    agent.abandon_task("The run ended.");
    recorder.note_all(agent.take_notes())?;
    ending
}

fn take_turns(
    agent: &mut Agent,
    driver: &mut Driver,
    limits: &Limits,
    deadline: Instant,
) -> Result<&'static str, RunError> {
    let (mut screen, mut effect) = (driver.open()?, Effect::Done);
    loop {
        if let Some(why) = limits.reached(driver.recorder.state(), deadline) {
            return Ok(why);
        }
        let decision = agent.next(screen.clone(), effect);
        driver.recorder.note_all(agent.take_notes())?;
        match decision? {
            Decision::Do(choice) => (screen, effect) = driver.perform(choice, &screen)?,
            Decision::Stop(why) => return Ok(why),
        }
    }
}

impl Limits {
    fn reached(&self, state: &RunState, deadline: Instant) -> Option<&'static str> {
        let limits = [
            (self.until_covered && state.reached.len() == state.start.counted.len(), "every activity was reached"),
            (state.actions >= self.max_actions, "the action limit was reached"),
            // A run that took no action tested nothing, however long the launch took.
            (state.actions > 0 && Instant::now() >= deadline, "the time limit was reached"),
        ];
        limits.into_iter().find_map(|(reached, why)| reached.then_some(why))
    }
}
