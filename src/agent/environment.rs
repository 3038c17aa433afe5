//! All that an agent needs of the run and its device.

use super::task::AgentContext;
use crate::action::Action;
use crate::apk::ChangeIds;
use crate::map::{Effect, Map};
use crate::model::ModelError;
use crate::screen::{Picture, Screen};

pub trait Environment {
    /// Returns once the app is running again, whatever the action did to it.
    fn perform(&mut self, action: Action, reason: &str) -> Result<Feedback, Halt>;
    fn save_checkpoint(&mut self, number: u32) -> Result<(), Halt>;
    /// The next action must be a restart.
    fn restore_checkpoint(&mut self, number: u32) -> Result<(), Halt>;
    /// Installs it with no data, in place of the build under test.
    fn launch_base_build(&mut self) -> Result<Feedback, Halt>;
    /// On a device that may not clear the app's data, it only launches the app again.
    fn launch_with_no_data(&mut self) -> Result<Feedback, Halt>;
    /// Of the current screen, with its secrets blacked out.
    fn picture(&mut self) -> Option<Picture>;
    /// Takes the agent's notes, and what it has added to its map and its memory.
    fn publish(&mut self, map: &mut Map, context: &mut AgentContext) -> Result<(), Halt>;
    /// Gives it what other devices have added. An agent that `is_idle` waits here until it may have work again.
    fn receive(&mut self, map: &mut Map, context: &mut AgentContext, is_idle: bool) -> Result<Directions, Halt>;
}

/// The run has reached a limit or has failed. The environment knows which.
#[derive(Debug)]
pub struct Halt;

/// What came of an action.
pub struct Feedback {
    pub screen: Screen,
    pub effect: Effect,
    /// The app ended or showed no window, and was launched again with the run's own settings.
    pub has_stopped: bool,
    pub is_on_base_build: bool,
    pub ran_new_code: bool,
    pub has_new_finding: bool,
    /// The changed methods that newly run code was near.
    pub near_changes: Option<ChangeIds>,
    /// What the device lacked during the action.
    pub gap: Option<String>,
}

/// What is known of the whole run.
#[derive(Default, Clone)]
pub struct Directions {
    /// Those of this device.
    pub actions: u64,
    /// How many more it may take.
    pub actions_left: u64,
    /// The share of its actions or of its time that is used, whichever is greater.
    pub progress: f64,
    /// Another device is running, and may add to the map.
    pub others_are_running: bool,
    /// The changed methods that are still to be run. Empty once the run stops aiming.
    pub missed_changes: ChangeIds,
}

/// Why a task ends before its tactic is done.
#[derive(Debug)]
pub enum Stop {
    Halted,
    Model(ModelError),
    AppStopped,
    Refused,
    /// The known route did not lead to its control.
    Missed,
    /// It has looped, or has taken too many actions.
    TooLong,
}

impl Feedback {
    pub fn new(screen: Screen, effect: Effect) -> Self {
        Self {
            screen,
            has_stopped: effect == Effect::Crashed,
            effect,
            is_on_base_build: false,
            ran_new_code: false,
            has_new_finding: false,
            near_changes: None,
            gap: None,
        }
    }

    /// Counts a wait that followed as a part of the action.
    pub(super) fn followed_by(mut self, mut wait: Self) -> Self {
        self.screen.toasts.append(&mut wait.screen.toasts);
        self.screen.api_levels_used.append(&mut wait.screen.api_levels_used);
        wait.screen.toasts = self.screen.toasts;
        wait.screen.api_levels_used = self.screen.api_levels_used;
        wait.screen.used_dates |= self.screen.used_dates;
        if let Some(near) = self.near_changes {
            wait.near_changes.get_or_insert_default().extend(near);
        }
        Self {
            effect: if self.effect == Effect::Done { wait.effect } else { self.effect },
            has_stopped: self.has_stopped || wait.has_stopped,
            ran_new_code: self.ran_new_code || wait.ran_new_code,
            has_new_finding: self.has_new_finding || wait.has_new_finding,
            gap: self.gap.or(wait.gap),
            ..wait
        }
    }
}

impl From<Halt> for Stop {
    fn from(_: Halt) -> Self {
        Self::Halted
    }
}

impl From<ModelError> for Stop {
    fn from(error: ModelError) -> Self {
        Self::Model(error)
    }
}
