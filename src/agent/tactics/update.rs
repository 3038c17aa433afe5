//! Uses the base build until it has data and changed settings, and installs the build under test over it.

use super::{Candidate, Tactic};
use crate::action::Action;
use crate::agent::acting::Agent;
use crate::agent::config::{AgentConfig, AppFacts};
use crate::agent::environment::{Directions, Environment, Feedback, Halt, Stop};
use crate::agent::queue::Queue;
use crate::agent::strategy::Strategy;
use crate::agent::task::{AgentContext, Note};
use crate::map::Map;
use crate::memory::Memory;
use crate::screen::Picture;

/// The update comes after half of the run or after this many actions, whichever is sooner.
const LATEST_ACTION: u64 = 300;
const MAX_ACTIONS_ON_BASE: u64 = 100;
/// Of the actions that are left, the base build gets at most one in this many.
const BASE_PART: u64 = 3;

#[derive(Default)]
pub struct Update {
    is_done: bool,
}

/// The run, as the agent that uses the base build sees it. What that agent learns is thrown away.
struct OnBaseBuild<'a, 'b> {
    agent: &'a mut Agent<'b>,
    last_action: u64,
    /// Otherwise the run has had to give it up.
    is_installed: bool,
    is_halted: bool,
}

impl Tactic for Update {
    fn candidate(&mut self, Agent { directions, is_finishing, .. }: &Agent) -> Option<Candidate> {
        let is_due = *is_finishing || directions.progress >= 0.5 || directions.actions >= LATEST_ACTION;
        (is_due && !self.is_done && directions.actions_left > 0).then_some(Candidate::URGENT)
    }

    fn run(&mut self, agent: &mut Agent) -> Result<(), Stop> {
        self.is_done = true;
        let Directions { actions, actions_left, .. } = agent.directions;
        let config = AgentConfig {
            strategy: Strategy::Rules,
            app: AppFacts { activity_labels: agent.config.app.activity_labels.clone(), ..AppFacts::default() },
            changed_labels: Vec::new(),
            has_checkpoints: false,
            ..agent.config.clone()
        };
        let memory = match Memory::transient() {
            Ok(memory) => memory,
            Err(error) => {
                agent.context.notes.push(Note::Notice(format!("No update was tested, because {error}")));
                return Ok(());
            }
        };
        let launch = agent.environment.launch_base_build()?;
        let last_action = actions + MAX_ACTIONS_ON_BASE.min(actions_left / BASE_PART);
        let mut run = OnBaseBuild { agent, last_action, is_installed: launch.is_on_base_build, is_halted: false };
        let (mut map, mut context) = (Map::default(), AgentContext::new(memory));
        let mut user = Agent::new(&mut run, &config, &mut map, &mut context, launch.screen);
        // It ends when `run` halts it, or sooner in a small app.
        let _ = Queue::new(super::for_making_data(&config)).run(&mut user);
        if run.is_halted {
            return Err(Stop::Halted);
        }
        if !run.is_installed {
            return agent.perform(Action::Restart, "Going back to a known place.");
        }
        agent.map.start_round();
        agent.is_finishing = false;
        agent.try_once(Action::Update, "People update an app that has their data.")
    }
}

impl Environment for OnBaseBuild<'_, '_> {
    fn perform(&mut self, action: Action, reason: &str) -> Result<Feedback, Halt> {
        let result = self.agent.environment.perform(action, &format!("On the base build: {reason}"));
        self.is_halted = result.is_err();
        self.is_installed = result.as_ref().is_ok_and(|feedback| feedback.is_on_base_build);
        result
    }

    fn save_checkpoint(&mut self, _: u32) -> Result<(), Halt> {
        Err(Halt)
    }

    fn restore_checkpoint(&mut self, _: u32) -> Result<(), Halt> {
        Err(Halt)
    }

    fn launch_base_build(&mut self) -> Result<Feedback, Halt> {
        Err(Halt)
    }

    fn launch_with_no_data(&mut self) -> Result<Feedback, Halt> {
        Err(Halt)
    }

    fn picture(&mut self) -> Option<Picture> {
        None
    }

    fn publish(&mut self, _: &mut Map, _: &mut AgentContext) -> Result<(), Halt> {
        Ok(())
    }

    fn receive(&mut self, _: &mut Map, _: &mut AgentContext, _: bool) -> Result<Directions, Halt> {
        self.is_halted = self.agent.synchronize(false).is_err();
        let Directions { actions, progress, .. } = self.agent.directions;
        // Time must be left for the build under test too.
        let is_over = self.is_halted || !self.is_installed || actions >= self.last_action || progress >= 0.75;
        if is_over { Err(Halt) } else { Ok(Directions { actions, ..Directions::default() }) }
    }
}
