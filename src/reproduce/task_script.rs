//! A task's test while it is being made: the way to where the task began, then each part between its assertions.

use crate::action::Action;
use crate::events::RecordedStep;

/// Evidence such as a toast may have gone again this many steps before its part ended.
const MAX_STEPS_AFTER_EVIDENCE: usize = 4;

#[derive(Clone)]
pub struct TaskScript {
    pub beginning: Vec<RecordedStep>,
    pub parts: Vec<Part>,
}

/// Its fields are in the script's order.
#[derive(Clone)]
pub struct Part {
    /// The opposite of its assertion, which shows that its steps bring that about.
    pub guard: Option<Action>,
    pub steps: Vec<RecordedStep>,
    /// An expectation that needs its last action, if the assertion does not.
    pub sign: Option<Action>,
    assertion: Action,
    /// They lead from its evidence to where the next part began.
    later_steps: Vec<RecordedStep>,
    pub only_checks: bool,
}

impl Part {
    pub fn new(steps: Vec<RecordedStep>, assertion: Action, only_checks: bool) -> Self {
        let mut part = Self { guard: None, steps, sign: None, assertion, later_steps: Vec::new(), only_checks };
        part.guard = part.assertion.negation().filter(|_| !only_checks && !part.verifies());
        // An expectation waits by itself.
        if only_checks && part.last_action().is_none() {
            part.steps.clear();
        }
        part
    }

    /// It shows that something is still there after a restart or the like, so its assertion holds before it too.
    pub fn verifies(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.action, Action::Restart | Action::Rotate | Action::Background))
    }

    pub fn expects_absence(&self) -> bool {
        matches!(self.assertion, Action::ExpectNot { .. })
    }

    /// The index of its last step that is not a wait.
    pub fn last_action(&self) -> Option<usize> {
        self.steps.iter().rposition(|step| !matches!(step.action, Action::Wait { .. }))
    }
}

impl TaskScript {
    pub fn steps(&self) -> Vec<RecordedStep> {
        let mut steps = self.beginning.clone();
        let mut left_over: &[RecordedStep] = &[];
        for part in &self.parts {
            steps.extend_from_slice(left_over);
            let is_new = |guard: &Action| steps.last().is_none_or(|last| last.action != *guard);
            let guard = part.guard.clone().filter(is_new);
            steps.extend(guard.map(RecordedStep::new));
            steps.extend_from_slice(&part.steps);
            steps.extend(part.sign.iter().chain([&part.assertion]).cloned().map(RecordedStep::new));
            left_over = &part.later_steps;
        }
        steps
    }

    /// With no part after the one of this index.
    pub fn up_to(&self, index: usize) -> Self {
        Self { beginning: self.beginning.clone(), parts: self.parts[..=index].to_vec() }
    }

    pub fn without_guards_of_removals(mut self) -> Self {
        for part in self.parts.iter_mut().filter(|part| part.expects_absence()) {
            part.guard = None;
        }
        self
    }

    /// If the step of this index is an assertion, moves it one step earlier. If it is the guard of a removal, may drop
    /// it. Returns whether anything changed.
    pub fn adapt_to_failure(&mut self, failed: usize, may_drop_guard: bool) -> bool {
        let action = self.steps().swap_remove(failed).action;
        let ends = (0..self.parts.len()).map(|index| (index, self.up_to(index).steps().len() - 1));
        let Some((index, end)) = ends.into_iter().find(|(_, end)| *end >= failed) else { return false };
        let part = &mut self.parts[index];
        if failed < end {
            let may_drop = may_drop_guard && part.expects_absence();
            return part.guard.take_if(|guard| may_drop && *guard == action).is_some();
        }
        let can_move = part.steps.len() > 1 && part.later_steps.len() < MAX_STEPS_AFTER_EVIDENCE;
        if can_move {
            part.later_steps.splice(..0, part.steps.pop());
        }
        can_move
    }
}
