//! Turns each task that the model finished into a test: the evidence for each of its parts is an assertion, and the
//! steps between those are shortened and replayed.

use std::time::Instant;

use super::case::group_steps;
use super::replay::{Replay, ReplayOptions, ReplayOutcome};
use super::shorten::{Trial, shorten};
use super::task_script::{Part, TaskScript};
use super::{Build, REPLAYS, Reproducer, SHORT_STEP_TIMEOUT, obstacle};
use crate::action::{Action, Expectation};
use crate::events::{Event, Outcome, RecordedStep, Reproduction, RunState, TaskRecord};
use crate::screen::Screen;
use crate::session::{AppData, SessionError};
use crate::text::{has_whole_words, one_line};

const STARTS_TRIED: usize = 4;

struct TaskTest {
    goal: String,
    /// The ways to where the task began, shortest first. The last has all that made the app's data.
    beginnings: Vec<Vec<RecordedStep>>,
    parts: Vec<Part>,
}

impl TaskTest {
    fn of(task: &TaskRecord, state: &RunState) -> Option<Self> {
        let began = task.began.as_ref().filter(|_| task.outcome == Outcome::Done && task.test.is_none())?;
        let history = state.history_of(began);
        let mut parts = Vec::new();
        let mut from = began;
        for part in &task.parts {
            parts.push(Part::new(history.steps_between(from, &part.ended), part.assertion.clone()?, part.only_checks));
            from = &part.ended;
        }
        (!parts.is_empty()).then(|| Self { goal: task.goal.clone(), beginnings: history.paths_to(began), parts })
    }

    /// Whether the goal has the text that the step types or chooses, or else the name of its control.
    fn asks_for(&self, step: &RecordedStep) -> bool {
        let arguments = step.action.arguments();
        let text = arguments.text.or(arguments.target.map(|target| target.name)).unwrap_or_default();
        !text.is_empty() && has_whole_words(&self.goal.to_lowercase(), &text.to_lowercase())
    }
}

impl Reproducer<'_> {
    pub(super) fn replay_tasks(&mut self) -> Result<(), SessionError> {
        let tests: Vec<_> = {
            let state = self.recorder.state();
            state.tasks.iter().filter_map(|task| TaskTest::of(task, &state)).collect()
        };
        for (done, test) in tests.iter().enumerate() {
            self.recorder.progress().detail(&format!("Making a test of: {}", one_line(&test.goal, 100)));
            let share = self.deadline.saturating_duration_since(Instant::now()) / (tests.len() - done + 1) as u32;
            let script = self.shortest_test(test, Instant::now() + share)?;
            self.confirm_test(test, script.steps())?;
        }
        Ok(())
    }

    fn shortest_test(&mut self, test: &TaskTest, deadline: Instant) -> Result<TaskScript, SessionError> {
        let Some(mut script) = self.first_that_passes(test, deadline)? else {
            let beginning = test.beginnings.last().cloned().unwrap_or_default();
            return Ok(TaskScript { beginning, parts: test.parts.clone() }.without_guards_of_removals());
        };
        // With data that cannot be cleared, what an earlier replay made would stand in for the steps that are dropped.
        if self.starting_data() == AppData::Kept {
            return Ok(script);
        }
        for index in 0..script.parts.len() {
            self.require_last_action(test, &mut script, index, deadline)?;
        }
        // With fewer steps, what is to be gone might never have been made.
        let unguarded_removal = script.parts.iter().rposition(|part| part.expects_absence() && part.guard.is_none());
        if unguarded_removal.is_none() {
            script.beginning = self.shortest_beginning(&script, deadline)?;
        }
        for index in (unguarded_removal.map_or(0, |index| index + 1)..script.parts.len()).rev() {
            script.parts[index].steps = self.shortest_steps(test, &script, index, deadline)?;
        }
        Ok(script)
    }

    /// The shortest beginning after which every assertion holds. What a part removes need not be on its first screen.
    fn first_that_passes(&mut self, test: &TaskTest, deadline: Instant) -> Result<Option<TaskScript>, SessionError> {
        let has_removal = test.parts.iter().any(Part::expects_absence);
        for may_drop_guards in [false, true].into_iter().filter(|&drops| !drops || has_removal) {
            for beginning in &test.beginnings {
                let mut script = TaskScript { beginning: beginning.clone(), parts: test.parts.clone() };
                loop {
                    match self.play_test(&script.steps(), deadline)?.map(|replay| replay.outcome) {
                        Some(ReplayOutcome::NothingFound) => return Ok(Some(script)),
                        Some(ReplayOutcome::Stuck(index)) if script.adapt_to_failure(index, may_drop_guards) => {}
                        Some(_) => break,
                        None => return Ok(None),
                    }
                }
            }
        }
        Ok(None)
    }

    /// Something is also absent while a dialog asks whether to delete it, and a title may show before it is saved. If a
    /// part passes without its last action, it gets a second assertion, on something that only that action brings.
    fn require_last_action(
        &mut self,
        test: &TaskTest,
        script: &mut TaskScript,
        index: usize,
        deadline: Instant,
    ) -> Result<(), SessionError> {
        let part = &script.parts[index];
        let Some(last) = part.last_action().filter(|_| !part.only_checks && !part.verifies()) else { return Ok(()) };
        let whole = script.up_to(index);
        let mut without = whole.clone();
        let dropped = without.parts[index].steps.remove(last).action;
        let Some(before) = self.screen_after_passing(&without, deadline)? else { return Ok(()) };
        let Some(after) = self.screen_after_passing(&whole, deadline)? else { return Ok(()) };
        script.parts[index].sign = sign_of_change(&before, &after);
        if script.parts[index].sign.is_none() {
            let goal = one_line(&test.goal, 100);
            self.recorder.notify(&format!(
                "No assertion in the test of \"{goal}\" shows that this step worked: {dropped}. Add one by hand."
            ))?;
        }
        Ok(())
    }

    fn shortest_beginning(
        &mut self,
        script: &TaskScript,
        deadline: Instant,
    ) -> Result<Vec<RecordedStep>, SessionError> {
        let starting_with = |steps: &[RecordedStep]| TaskScript { beginning: steps.to_vec(), ..script.clone() };
        let mut beginning = &script.beginning[..];
        // Most tasks need none of the earlier ones, but only the first steps that lead past a welcome screen.
        let setup = beginning.iter().take_while(|step| step.is_setup).count();
        for length in (setup..beginning.len()).take(STARTS_TRIED) {
            if self.screen_after_passing(&starting_with(&beginning[..length]), deadline)?.is_some() {
                beginning = &beginning[..length];
                break;
            }
        }
        self.shorten_while_passing(beginning, |_| false, deadline, starting_with)
    }

    fn shortest_steps(
        &mut self,
        test: &TaskTest,
        script: &TaskScript,
        index: usize,
        deadline: Instant,
    ) -> Result<Vec<RecordedStep>, SessionError> {
        let part = &script.parts[index];
        // Other steps might only hide what is to be gone, or leave out the restart that it is to outlast.
        let Some(last) = part.last_action().filter(|_| !part.expects_absence() && !part.verifies()) else {
            return Ok(part.steps.clone());
        };
        // The last action stays, or any way to a screen that happens to show the evidence would do.
        let must_stay = |at: usize| at == last || test.asks_for(&part.steps[at]);
        self.shorten_while_passing(&part.steps, must_stay, deadline, |steps| {
            let mut shorter = script.clone();
            shorter.parts[index].steps = steps.to_vec();
            shorter
        })
    }

    /// `must_stay` gets a step's index.
    fn shorten_while_passing(
        &mut self,
        steps: &[RecordedStep],
        must_stay: impl Fn(usize) -> bool,
        deadline: Instant,
        script_with: impl Fn(&[RecordedStep]) -> TaskScript,
    ) -> Result<Vec<RecordedStep>, SessionError> {
        let groups = group_steps(steps);
        let start_of = |group: usize| groups[..group].iter().map(Vec::len).sum::<usize>();
        let (fixed, optional): (Vec<_>, Vec<_>) =
            (0..groups.len()).partition(|&index| (start_of(index)..start_of(index + 1)).any(&must_stay));
        let steps_with = |chosen: &[usize]| {
            let indexes = (0..groups.len()).filter(|index| fixed.contains(index) || chosen.contains(index));
            Vec::from_iter(indexes.flat_map(|index| groups[index].clone()))
        };
        let try_first = |batch: &[Vec<usize>]| -> Result<_, SessionError> {
            let replay = self.play_test(&script_with(&steps_with(&batch[0])).steps(), deadline)?;
            Ok(vec![match replay.map(|replay| replay.outcome) {
                Some(ReplayOutcome::NothingFound) => Trial::Found(batch[0].clone()),
                Some(_) => Trial::NotFound,
                None => Trial::OutOfTime,
            }])
        };
        shorten(optional, |_, _| true, try_first).map(|(chosen, _)| steps_with(&chosen))
    }

    fn screen_after_passing(&mut self, script: &TaskScript, deadline: Instant) -> Result<Option<Screen>, SessionError> {
        let replay = self.play_test(&script.steps(), deadline)?;
        let passed = replay.filter(|replay| matches!(replay.outcome, ReplayOutcome::NothingFound));
        Ok(passed.and_then(|replay| replay.last_screen))
    }

    fn confirm_test(&mut self, test: &TaskTest, steps: Vec<RecordedStep>) -> Result<(), SessionError> {
        let keeps_data = self.starting_data() == AppData::Kept;
        let mut replays = Reproduction { id: test.goal.clone(), steps, keeps_data, ..Reproduction::default() };
        while replays.replays < REPLAYS
            && let Some(replay) = self.play_test(&replays.steps, self.deadline)?
        {
            replays.replays += 1;
            match &replay.outcome {
                ReplayOutcome::NothingFound => replays.reproduced += 1,
                ReplayOutcome::Found(finding) => {
                    replays.could_not_replay = Some(format!("the app crashed: {}", finding.title()))
                }
                _ => replays.could_not_replay = obstacle(&replay, &replays.steps),
            }
        }
        if replays.replays > 0 {
            self.recorder.emit(Event::TaskReplayed(Box::new(replays)))?;
        }
        Ok(())
    }

    /// None if there is no time, or no sign-in, left for it.
    fn play_test(&mut self, steps: &[RecordedStep], deadline: Instant) -> Result<Option<Replay>, SessionError> {
        let options =
            ReplayOptions { deadline: Some(deadline), ..ReplayOptions::new(self.starting_data(), SHORT_STEP_TIMEOUT) };
        self.play_in_time(Build::Tested, steps, options)
    }
}

/// An expectation that only the second screen meets: of a text, or else of a control's state. Numbers may be times.
fn sign_of_change(before: &Screen, after: &Screen) -> Option<Action> {
    let names = after.elements.iter().flat_map(|element| &element.names).map(|name| Expectation::named(name));
    let mut candidates = names.chain(after.widgets.iter().map(Expectation::of));
    let has_number = |that: &Expectation| that.name.as_ref().is_some_and(|name| name.contains(char::is_numeric));
    let that = candidates.find(|that| !has_number(that) && that.holds_on(after) && !that.holds_on(before))?;
    Some(Action::Expect { that: Box::new(that) })
}
