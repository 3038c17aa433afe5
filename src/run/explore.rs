//! The agent and the device take turns until a limit is reached.

use std::cell::RefCell;
use std::time::Instant;

use super::driver::Driver;
use super::{Limits, Recorder, RunError, Settings};
use crate::agent::{Agent, Briefing, Decision, Minds};
use crate::device::Device;
use crate::events::{Event, RunState};
use crate::map::Effect;
use crate::memory::Memory;
use crate::model::Client;
use crate::screen::Screen;

pub fn explore(
    settings: &Settings,
    device: &mut dyn Device,
    mut client: Option<Client>,
    mut memory: Memory,
    recorder: &mut Recorder,
    deadline: Instant,
) -> Result<&'static str, RunError> {
    recorder.emit(Event::DeviceReady { info: device.info() })?;
    client.iter_mut().for_each(|client| client.set_deadline(deadline));
    memory.set_deadline(deadline);
    let Settings { app, persona, secrets, .. } = settings;
    let briefing =
        Briefing { app: app.label.clone(), persona: secrets.redacted(&persona.describe()), activities: app.counted() };
    let mut entrances = app.entrances();
    entrances.retain(|entrance| settings.deny.against_activity(&entrance.activity).is_none());
    let model = client.map(|client| (client, briefing));
    let mut agent = Agent::new(
        Minds::new(
            settings.strategy,
            crate::agent::Ground {
                seed: settings.seed,
                persona: persona.clone(),
                entrances,
                signposts: app.signposts(),
                shard: Default::default(),
            },
            settings.method.clone(),
            model,
        ),
        memory,
    );
    let mut driver = Driver::new(device, recorder, settings.stage());
    let ending = take_turns(&mut agent, &mut driver, settings, deadline);
    agent.abandon_task("The run ended.");
    let unsaved = agent.memory().flush();
    take_notes(&mut agent, recorder)?;
    unsaved.map(|text| recorder.emit(Event::Notice { text })).transpose()?;
    ending
}

fn take_turns(
    agent: &mut Agent,
    driver: &mut Driver,
    settings: &Settings,
    deadline: Instant,
) -> Result<&'static str, RunError> {
    let (mut screen, mut effect) = (driver.open(settings.needs_fresh_app)?, Effect::Done);
    loop {
        if let Some(why) = settings.limits.reached(driver.recorder.state(), agent.has_goals(), deadline) {
            return Ok(why);
        }
        let (lent, mishap) = (RefCell::new(&mut *driver), RefCell::new(Ok(())));
        let camera = |screen: &Screen| {
            lent.borrow_mut().picture(screen).unwrap_or_else(|error| {
                *mishap.borrow_mut() = Err(error);
                None
            })
        };
        let decision = agent.next(screen.clone(), effect.clone(), &camera);
        take_notes(agent, driver.recorder)?;
        mishap.into_inner()?;
        match decision? {
            Decision::Do(choice) => (screen, effect) = driver.perform(choice, &screen)?,
            Decision::Stop(why) => return Ok(why),
            Decision::Rest => {}
        }
    }
}

fn take_notes(agent: &mut Agent, recorder: &mut Recorder) -> std::io::Result<()> {
    recorder.note_all(agent.take_notes())?;
    agent.map().take_changes();
    recorder.journal(Some(recorder.state().actions), agent.memory().take_changes())
}

impl Limits {
    fn reached(&self, state: &RunState, has_goals: bool, deadline: Instant) -> Option<&'static str> {
        let is_covered = state.reached.len() == state.start.counted.len();
        let limits = [
            (self.until_covered && is_covered && !has_goals, "every activity was reached"),
            (state.actions >= self.max_actions, "the action limit was reached"),
            // A run that took no action tested nothing, however long the launch took.
            (state.actions > 0 && Instant::now() >= deadline, "the time limit was reached"),
        ];
        limits.into_iter().find_map(|(reached, why)| reached.then_some(why))
    }
}
