//! How a run's devices share what they learn, and the actions that are left.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::map::Change;
use crate::memory;

pub struct Crew {
    members: Mutex<Vec<Member>>,
    actions_left: u64,
}

#[derive(Default)]
struct Member {
    duty: Duty,
    actions: u64,
    inbox: News,
}

#[derive(Default, Clone, Copy, PartialEq)]
pub enum Duty {
    #[default]
    Working,
    Resting,
    /// It has stopped exploring, and its device can replay crashes.
    Done,
    Gone,
    /// It met a failure that ends the whole run.
    Halted,
}

#[derive(Default, Clone)]
pub struct News {
    pub map: Vec<Change>,
    pub memory: Vec<memory::Entry>,
}

impl Duty {
    fn is_exploring(self) -> bool {
        matches!(self, Self::Working | Self::Resting)
    }
}

impl Crew {
    pub fn new(size: usize, actions_left: u64) -> Self {
        Self { members: Mutex::new(std::iter::repeat_with(Member::default).take(size).collect()), actions_left }
    }

    /// `actions` are all that it has taken since the crew was formed.
    pub fn tell(&self, from: usize, actions: u64, news: &News) {
        let mut members = self.members();
        members[from].actions = actions;
        for (_, other) in members.iter_mut().enumerate().filter(|(to, other)| *to != from && other.duty.is_exploring())
        {
            other.inbox.map.extend_from_slice(&news.map);
            other.inbox.memory.extend_from_slice(&news.memory);
        }
    }

    /// The others' news, and whether none of them is at work to make more.
    pub fn listen(&self, index: usize) -> (News, bool) {
        let mut members = self.members();
        let is_alone = members.iter().enumerate().all(|(other, member)| other == index || member.duty != Duty::Working);
        (std::mem::take(&mut members[index].inbox), is_alone)
    }

    pub fn set_duty(&self, index: usize, duty: Duty) {
        self.members()[index].duty = duty;
    }

    /// An equal part of the actions, with what those that have stopped did not use.
    pub fn share(&self, index: usize) -> u64 {
        let members = self.members();
        let used: u64 = members.iter().filter(|member| !member.duty.is_exploring()).map(|member| member.actions).sum();
        let exploring = |members: &[Member]| members.iter().filter(|member| member.duty.is_exploring()).count() as u64;
        let (left, hands) = (self.actions_left.saturating_sub(used), exploring(&members).max(1));
        left / hands + u64::from(exploring(&members[..index]) < left % hands)
    }

    pub fn has(&self, duty: Duty) -> bool {
        self.members().iter().any(|member| member.duty == duty)
    }

    /// The one that replays the crashes.
    pub fn first_done(&self) -> Option<usize> {
        self.members().iter().position(|member| member.duty == Duty::Done)
    }

    fn members(&self) -> MutexGuard<'_, Vec<Member>> {
        self.members.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_lost_device_left_unused_goes_to_the_rest() {
        let crew = Crew::new(3, 100);
        assert_eq!([0, 1, 2].map(|index| crew.share(index)), [34, 33, 33]);
        crew.tell(0, 9, &News::default());
        crew.set_duty(0, Duty::Gone);
        assert_eq!([1, 2].map(|index| crew.share(index)), [46, 45]);
    }
}
