//! How a run's devices share what they learn, and the actions that are left.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::discoveries::Discoveries;
use crate::map::Change;
use crate::memory;

pub struct Coordinator {
    workers: Mutex<Vec<WorkerRecord>>,
    discoveries: Mutex<Discoveries>,
    actions_left: u64,
}

#[derive(Default)]
struct WorkerRecord {
    state: WorkerState,
    actions: u64,
    inbox: SharedUpdates,
}

#[derive(Default, Clone, Copy, PartialEq)]
pub enum WorkerState {
    #[default]
    Working,
    Idle,
    /// It has stopped exploring, and its device can replay crashes.
    Done,
    Lost,
    /// It met a failure that ends the whole run.
    Halted,
}

#[derive(Default, Clone)]
pub struct SharedUpdates {
    pub map: Vec<Change>,
    pub memory: Vec<memory::Entry>,
}

impl WorkerState {
    fn is_exploring(self) -> bool {
        matches!(self, Self::Working | Self::Idle)
    }
}

impl Coordinator {
    pub fn new(size: usize, actions_left: u64) -> Self {
        Self {
            workers: Mutex::new(std::iter::repeat_with(WorkerRecord::default).take(size).collect()),
            discoveries: Mutex::default(),
            actions_left,
        }
    }

    /// Every device waits while this is held.
    pub fn discoveries(&self) -> MutexGuard<'_, Discoveries> {
        self.discoveries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `actions` are all that it has taken since the run was started or resumed.
    pub fn publish(&self, from: usize, actions: u64, updates: &SharedUpdates) {
        let mut workers = self.workers();
        workers[from].actions = actions;
        for (_, other) in workers.iter_mut().enumerate().filter(|(to, other)| *to != from && other.state.is_exploring())
        {
            other.inbox.map.extend_from_slice(&updates.map);
            other.inbox.memory.extend_from_slice(&updates.memory);
        }
    }

    /// The others' updates, and whether none of them is working and so may make more.
    pub fn receive(&self, index: usize) -> (SharedUpdates, bool) {
        let mut workers = self.workers();
        let is_alone =
            workers.iter().enumerate().all(|(other, worker)| other == index || worker.state != WorkerState::Working);
        (std::mem::take(&mut workers[index].inbox), is_alone)
    }

    pub fn set_state(&self, index: usize, state: WorkerState) {
        self.workers()[index].state = state;
    }

    /// An equal part of the actions, with what those that have stopped did not use.
    pub fn share(&self, index: usize) -> u64 {
        let workers = self.workers();
        let used: u64 = workers.iter().filter(|worker| !worker.state.is_exploring()).map(|worker| worker.actions).sum();
        let exploring =
            |workers: &[WorkerRecord]| workers.iter().filter(|worker| worker.state.is_exploring()).count() as u64;
        let left = self.actions_left.saturating_sub(used);
        let sharers = exploring(&workers).max(1);
        left / sharers + u64::from(exploring(&workers[..index]) < left % sharers)
    }

    pub fn has(&self, state: WorkerState) -> bool {
        self.workers().iter().any(|worker| worker.state == state)
    }

    pub fn is_any_exploring(&self) -> bool {
        self.workers().iter().any(|worker| worker.state.is_exploring())
    }

    /// The one that replays the crashes.
    pub fn first_done(&self) -> Option<usize> {
        self.workers().iter().position(|worker| worker.state == WorkerState::Done)
    }

    fn workers(&self) -> MutexGuard<'_, Vec<WorkerRecord>> {
        self.workers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_lost_device_left_unused_goes_to_the_rest() {
        let coordinator = Coordinator::new(3, 100);
        assert_eq!([0, 1, 2].map(|index| coordinator.share(index)), [34, 33, 33]);
        coordinator.publish(0, 9, &SharedUpdates::default());
        coordinator.set_state(0, WorkerState::Lost);
        assert_eq!([1, 2].map(|index| coordinator.share(index)), [46, 45]);
    }
}
