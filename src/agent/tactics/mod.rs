//! The kinds of task, each in a file of its own, and the table of their priors.

mod alarms;
mod broadcasts;
mod checks;
mod data;
mod dates;
mod discover;
mod entries;
mod frontier;
mod hints;
mod intents;
mod keyboard;
mod model;
mod notifications;
mod older_android;
mod random;
mod settings;
mod shortcuts;
mod state;
mod stress;
mod update;
mod walk;
mod widgets;

use super::acting::Agent;
use super::config::AgentConfig;
use super::environment::Stop;
use super::strategy::Strategy;
use crate::action::Action;

const DISCOVER_PRIOR: f64 = 60.0;
const ENTRIES_PRIOR: f64 = 80.0;

pub trait Tactic {
    /// The best task that it has now. It is asked again before each task.
    fn candidate(&mut self, agent: &Agent) -> Option<Candidate>;
    /// Carries out the task that it has just offered.
    fn run(&mut self, agent: &mut Agent) -> Result<(), Stop>;
}

#[derive(Clone, Copy)]
pub struct Candidate {
    /// The actions that it takes to get to where the task begins.
    pub distance: u32,
    /// How much more it promises than the tactic's usual task.
    pub weight: f64,
    /// The tactic would never run out of such tasks.
    pub is_endless: bool,
}

impl Candidate {
    const HERE: Self = Self { distance: 0, weight: 1.0, is_endless: false };
    /// For the first try of a setting, which shows most of what there is to find under it.
    const FIRST_OF_ITS_KIND: Self = Self { weight: 5.0, ..Self::HERE };
    const URGENT: Self = Self { weight: f64::INFINITY, ..Self::HERE };

    fn at(distance: u32) -> Self {
        Self { distance, ..Self::HERE }
    }
}

/// Each with its prior: the reward that it is taken to have earned before the run.
pub fn all(config: &AgentConfig) -> Vec<(f64, Box<dyn Tactic>)> {
    fn entry(is_used: bool, prior: f64, tactic: impl Tactic + 'static) -> Option<(f64, Box<dyn Tactic>)> {
        is_used.then(|| (prior, Box::new(tactic) as Box<dyn Tactic>))
    }
    let explores = !config.goals_only;
    let has_rules = config.explores_by_rules();
    let is_simulated = has_rules && config.is_simulated;
    let table = [
        entry(true, 100.0, model::Model::new()),
        entry(explores && config.strategy == Strategy::Random, 100.0, random::Random),
        entry(explores, 110.0, checks::Checks::default()),
        entry(explores, 110.0, settings::Settings::network_faults(config)),
        entry(has_rules && config.tests_update, 1.0, update::Update::default()),
        entry(has_rules && config.data_share > 0.0, 1.0, data::Data::default()),
        entry(has_rules, DISCOVER_PRIOR, discover::Discover::new(config)),
        entry(has_rules, ENTRIES_PRIOR, entries::Entries::default()),
        entry(has_rules, 20.0, notifications::Notifications::default()),
        entry(has_rules, 40.0, stress::Stress::new(config)),
        entry(has_rules, 15.0, widgets::Widgets::default()),
        entry(has_rules && config.finds_problems, 30.0, state::State::default()),
        entry(has_rules, 20.0, alarms::Alarms::default()),
        entry(has_rules, 12.0, shortcuts::Shortcuts::default()),
        entry(has_rules, 10.0, intents::Intents::new(config)),
        entry(is_simulated, 10.0, broadcasts::Broadcasts::new(config)),
        entry(is_simulated && config.finds_problems, 20.0, settings::Settings::device_settings(config)),
        entry(has_rules, 7.0, walk::Walk),
        entry(is_simulated, 6.0, older_android::OlderAndroid::default()),
        entry(is_simulated, 6.0, dates::Dates::new(config)),
        entry(is_simulated && config.finds_problems, 6.0, keyboard::Keyboard::default()),
    ];
    table.into_iter().flatten().collect()
}

/// For the base build, which is there only to get data and changed settings.
fn for_making_data(config: &AgentConfig) -> Vec<(f64, Box<dyn Tactic>)> {
    vec![
        (DISCOVER_PRIOR, Box::new(discover::Discover::new(config))),
        (ENTRIES_PRIOR, Box::new(entries::Entries::default())),
    ]
}

/// Spaces out something that is worth repeating as the app gets more data, by doubling the actions between its turns.
struct Backoff {
    due_at: u64,
    gap: u64,
}

impl Default for Backoff {
    fn default() -> Self {
        Self { due_at: 0, gap: 40 }
    }
}

impl Backoff {
    fn is_due(&self, agent: &Agent) -> bool {
        agent.directions.actions >= self.due_at
    }

    fn count_turn(&mut self, agent: &Agent) {
        self.due_at = agent.directions.actions + self.gap;
        self.gap *= 2;
    }
}

impl Agent<'_> {
    /// A task of one action.
    fn try_once(&mut self, action: Action, reason: &str) -> Result<(), Stop> {
        self.begin_task(format!("Try: {action}"));
        self.perform(action, reason)
    }
}
