//! When the app's data is saved and restored.

use super::forms;
use crate::action::Action;
use crate::agent::acting::Agent;
use crate::agent::environment::Stop;

/// Holds the data that a task must give back when it ends.
const SCRATCH: u32 = 0;
/// The first milestone holds the data of the first launch, and the others are reused in turn.
const FIRST: u32 = 1;
const MAX_MILESTONES: u32 = 9;
const ACTIONS_BETWEEN_MILESTONES: u64 = 150;
/// An app that has shown only a sign-in or a blank screen for this many actions has been given a lock by the run itself.
const MAX_LOCKED_ACTIONS: u64 = 30;

#[derive(Default)]
pub struct Checkpoints {
    milestones: u32,
    last_milestone_at: u64,
    must_restore: bool,
    /// The last action after which the app showed something other than those.
    last_unlocked: Option<u64>,
}

impl Checkpoints {
    /// The action that was protected against turned out to change nothing.
    pub fn release(&mut self) {
        self.must_restore = false;
    }
}

impl Agent<'_> {
    /// Before what may destroy data, which is then given back when the task ends. Returns whether this call saved it.
    pub fn protect_data(&mut self) -> Result<bool, Stop> {
        let is_needed = self.config.has_checkpoints && !self.checkpoints.must_restore;
        if is_needed {
            self.environment.save_checkpoint(SCRATCH)?;
            self.checkpoints.must_restore = true;
        }
        Ok(is_needed)
    }

    /// Goes back to the data of the first launch until the task ends.
    pub fn visit_first_data(&mut self) -> Result<(), Stop> {
        self.visit(FIRST, "The task starts from the data of the first launch.")
    }

    /// The same for the data of any milestone.
    pub fn visit_milestone(&mut self) -> Result<(), Stop> {
        let number = self.rng.u32(FIRST..=self.checkpoints.milestones.clamp(FIRST, MAX_MILESTONES));
        self.visit(number, "The walk starts from data that the app had earlier.")
    }

    /// For a task that has protected the app's data, and may start afresh several times.
    pub fn start_from_first_data(&mut self) -> Result<(), Stop> {
        let number = if self.checkpoints.milestones > 0 { FIRST } else { SCRATCH };
        self.restore(number, "The task starts from the data of the first launch.")
    }

    /// The same, with the data that it protected.
    pub fn start_from_protected_data(&mut self) -> Result<(), Stop> {
        self.restore(SCRATCH, "The task starts from the data that the app had.")
    }

    /// Saves the data now and then, just after progress, so that tasks can start from there later.
    pub fn save_milestone(&mut self) -> Result<(), Stop> {
        let Checkpoints { milestones, last_milestone_at, .. } = self.checkpoints;
        let is_due =
            self.map.actions_since_progress == 0 && self.map.actions >= last_milestone_at + ACTIONS_BETWEEN_MILESTONES;
        if self.config.has_checkpoints && (milestones == 0 || is_due) {
            let number = if milestones == 0 { FIRST } else { FIRST + 1 + (milestones - 1) % (MAX_MILESTONES - 1) };
            self.environment.save_checkpoint(number)?;
            self.checkpoints.milestones += 1;
            self.checkpoints.last_milestone_at = self.map.actions;
        }
        Ok(())
    }

    pub fn give_data_back(&mut self) -> Result<(), Stop> {
        if std::mem::take(&mut self.checkpoints.must_restore) {
            return self.restore(SCRATCH, "The app gets its data back.");
        }
        let is_blank = self.screen().widgets.is_empty() && self.screen().plain_texts().next().is_none();
        if !is_blank && !forms::is_sign_in(self.screen()) {
            self.checkpoints.last_unlocked = Some(self.map.actions);
        }
        let is_first_screen = self.map.is_launch_view(self.place.view)
            || self.place.controls.iter().any(|control| control.is_field && self.map.is_on_launch_view(control));
        let is_locked = is_first_screen
            && self.checkpoints.last_unlocked.is_some_and(|at| self.map.actions - at >= MAX_LOCKED_ACTIONS);
        if is_locked && self.checkpoints.milestones > 0 {
            self.checkpoints.last_unlocked = None;
            return self.restore(FIRST, "The app has locked itself, so it gets its first data back.");
        }
        Ok(())
    }

    fn visit(&mut self, milestone: u32, reason: &str) -> Result<(), Stop> {
        if self.checkpoints.milestones > 0 && self.protect_data()? { self.restore(milestone, reason) } else { Ok(()) }
    }

    fn restore(&mut self, number: u32, reason: &str) -> Result<(), Stop> {
        // A run that ends here must not be left with its app stopped.
        self.synchronize(false)?;
        self.environment.restore_checkpoint(number)?;
        self.perform(Action::Restart, reason)
    }
}
