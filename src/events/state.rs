//! The fold of a run's events.

use std::collections::{BTreeMap, BTreeSet};

use super::findings::control_of;
use super::history::{History, HistoryEntry, Position, RecordedStep};
use super::limits::SignInState;
use super::records::{
    ChangesRecord, CoveragePoint, DeviceRecord, GapRecord, PartRecord, ScreenRecord, TaskRecord, TaskStepRecord, Usage,
};
use super::{
    Author, BaseTrial, CodeCoverage, Ending, Event, FindingRecord, LoggedEvent, OnBase, Outcome, RunInfo, StopReason,
    TestResult,
};
use crate::apk::UnguardedCall;
use crate::crash::Gap;
use crate::device::DeviceInfo;
use crate::model::Role;
use crate::text::one_line;

/// The rules set thousands of tasks, all alike, so only the first keep their steps.
const RULES_TASKS_IN_FULL: usize = 200;

#[derive(Debug, Default)]
pub struct RunState {
    pub info: RunInfo,
    pub device: Option<DeviceInfo>,
    pub actions: u64,
    /// The explorer's actions that worked a control, without those that were refused or that a gap cut short.
    pub controls_used: u64,
    /// The explorer's actions on a control after which a gap ended the app.
    pub controls_lost_to_gaps: u64,
    pub has_found_a_control: bool,
    /// Named as in `FindingRecord::controls`.
    pub(super) controls_touched: BTreeSet<String>,
    /// The name of the first control that was touched and that speaks of signing in.
    pub sign_in_button: Option<String>,
    pub screens: BTreeMap<String, ScreenRecord>,
    /// Only counted activities, in the order reached.
    pub reached: Vec<String>,
    opened_by_intent: Vec<String>,
    pub components_run: BTreeSet<String>,
    pub unguarded_calls: Vec<UnguardedCall>,
    pub texts_reached: BTreeSet<String>,
    /// For wrong data.
    pub has_tested_list: bool,
    /// A point for each new screen and activity.
    pub progress: Vec<CoveragePoint>,
    pub tasks: Vec<TaskRecord>,
    /// The results of the user's plain-language tests, by name.
    pub(super) tests: BTreeMap<String, TestResult>,
    pub(super) findings: Vec<FindingRecord>,
    /// How often each of the user's checks was played to its end.
    pub checks_finished: BTreeMap<String, u64>,
    pub changes: Option<ChangesRecord>,
    pub gaps: Vec<GapRecord>,
    pub(super) sign_in: SignInState,
    /// The first request that failed for lack of a network while the app was signing in.
    pub(super) sign_in_gap: Option<Gap>,
    pub usage: BTreeMap<Role, Usage>,
    pub notices: Vec<String>,
    pub rules_matched: BTreeSet<String>,
    pub devices: BTreeMap<u32, DeviceRecord>,
    /// Whether the app had no data at its first launch, as when the run installed it.
    began_fresh: Option<bool>,
    pub methods: Option<CodeCoverage>,
    pub ending: Option<Ending>,
    pub ready_ms: Option<u64>,
    /// The time spent exploring before the present period, and when that began.
    explored_ms: u64,
    exploring_since: Option<u64>,
    pub elapsed_ms: u64,
    /// That of the event being folded.
    device_index: u32,
}

impl RunState {
    pub fn of<'a>(events: impl IntoIterator<Item = &'a LoggedEvent>) -> Self {
        let mut state = Self::default();
        for event in events {
            state.apply(event);
        }
        state
    }

    pub fn apply(&mut self, logged: &LoggedEvent) {
        self.elapsed_ms = logged.elapsed_ms;
        self.device_index = logged.device;
        match logged.event.clone() {
            Event::RunStarted(info) => self.info = *info,
            Event::RunResumed(info) => {
                self.end_exploring();
                self.info = *info;
                self.ending = None;
            }
            Event::DeviceReady { info, name } => {
                self.device = Some(info);
                self.ready_ms.get_or_insert(logged.elapsed_ms);
                self.exploring_since.get_or_insert(logged.elapsed_ms);
                self.own_device().note_ready(name);
            }
            Event::DeviceLost { name, why } => {
                self.notices.push(format!("Device {} ({name}) dropped out: {}", logged.device, one_line(&why, 300)));
                let device = self.own_device();
                device.name = Some(name);
                device.lost = Some(why);
            }
            Event::AppLaunched { fresh } => {
                self.began_fresh.get_or_insert(fresh);
                self.own_device().history.note_launch(fresh);
            }
            Event::ActivityReached { name } if self.info.counted.contains(&name) && !self.reached.contains(&name) => {
                self.reached.push(name);
                self.note_progress();
            }
            Event::ActivityLaunched { name } if !self.opened_by_intent.contains(&name) => {
                self.opened_by_intent.push(name);
            }
            Event::ComponentRan { name } => _ = self.components_run.insert(name),
            Event::UnguardedCalls { calls } if self.unguarded_calls.is_empty() => self.unguarded_calls = calls,
            // One device may have run what another has not.
            Event::UnguardedCalls { calls } => self.unguarded_calls.retain(|call| calls.contains(call)),
            Event::TextReached { text } => _ = self.texts_reached.insert(text),
            Event::DataSaved { checkpoint } => self.own_device().history.note_save(checkpoint),
            Event::DataRestored { checkpoint } => self.own_device().history.note_restore(checkpoint),
            Event::ControlFound => self.has_found_a_control = true,
            Event::ScreenFound { screen, activity, screenshot, is_web_page } => {
                self.add_screen(screen, activity, screenshot, is_web_page);
            }
            Event::SignInTried { passed: true, .. } => self.sign_in = SignInState::Passed,
            Event::SignInTried { activity, .. } if self.sign_in == SignInState::NotTried => {
                self.sign_in = SignInState::Refused(activity);
            }
            Event::TaskStarted { goal, end_condition, by, is_goal } => {
                let began = self.position();
                self.own_device().open_task = Some(self.tasks.len());
                self.tasks.push(TaskRecord::new(goal, end_condition, by, is_goal, began));
            }
            Event::Action { action, reason, is_setup, screen, view, area, label_index } => {
                let screenshot = self.screens.get(&screen).and_then(|record| record.screenshot.clone());
                let step = RecordedStep { is_setup, area, label_index, screenshot, ..RecordedStep::new(action) };
                self.add_action(step, reason, screen, view);
            }
            Event::RuleMatched { rule } => _ = self.rules_matched.insert(rule),
            Event::Refused { .. } => {
                self.discount_last_action();
                self.own_device().history.undo();
            }
            Event::Observation { text } => {
                if let Some(step) = self.open_task().and_then(|task| task.steps.last_mut()) {
                    step.observation = Some(text);
                }
            }
            Event::Critique { text } => self.own_device().critique = Some(text),
            Event::PartDone { text, only_checks, assertion } => {
                let ended = self.position();
                if let Some(task) = self.open_task() {
                    task.parts.push(PartRecord { text, only_checks, assertion, ended });
                }
            }
            Event::TestEnded(result) => _ = self.tests.insert(result.name.clone(), result),
            Event::TaskEnded { outcome, summary, evidence, lessons, assertion } => {
                let ended = self.position();
                if let Some(task) = self.open_task() {
                    task.outcome = outcome;
                    task.summary = summary;
                    task.evidence = evidence;
                    task.lessons = lessons;
                    task.assertion = assertion.clone();
                    if task.by == Author::Model && outcome == Outcome::Done && task.parts.is_empty() {
                        task.parts.push(PartRecord { text: task.goal.clone(), only_checks: false, assertion, ended });
                    }
                }
                self.own_device().close_task();
            }
            Event::Crash { finding, .. } => self.add_finding(*finding, None),
            Event::Finding { finding, picture } => self.add_finding(*finding, picture),
            Event::CrashReplayed(reproduction) | Event::FindingReplayed(reproduction) => {
                self.update_finding(&reproduction.id.clone(), |record| record.reproduction = Some(*reproduction));
            }
            Event::CrashNeededGap { id, doubt } => self.update_finding(&id, |record| record.needed_gap = Some(doubt)),
            Event::CrashTriedOnBase(trial) | Event::FindingTriedOnBase(trial) => {
                let BaseTrial { id, happened, met_gap } = trial;
                self.add_base_result(&id, if happened { OnBase::Happened } else { OnBase::DidNotHappen { met_gap } });
            }
            Event::NotCheckedOnBase { id, why } => self.add_base_result(&id, OnBase::StepsNotTaken(why)),
            Event::NotCompared { id, why } => self.add_base_result(&id, OnBase::NotTried(Some(why))),
            Event::ListTested { .. } => self.has_tested_list = true,
            Event::FindingDisproved { id } => self.update_finding(&id, |record| record.failed_confirmation = true),
            Event::TaskReplayed(test) => {
                if let Some(task) =
                    self.tasks.iter_mut().rfind(|task| task.goal == test.id && task.outcome == Outcome::Done)
                {
                    task.test = Some(*test);
                }
            }
            Event::CheckStarted { .. } => self.own_device().check_began = Some(self.position()),
            Event::CheckFinished { name } => *self.checks_finished.entry(name).or_default() += 1,
            Event::ScreenVariant { screen, configuration, screenshot } => {
                if let Some(record) = self.screens.get_mut(&screen) {
                    record.variants.push((configuration, screenshot));
                }
            }
            Event::ScreenDiffers { screen, screenshot, base_screenshot } => {
                if let Some(record) = self.screens.get_mut(&screen) {
                    record.difference = Some([screenshot, base_screenshot]);
                }
            }
            Event::ChangesFound { methods, resources } => {
                let changes = self.changes.get_or_insert_default();
                changes.methods = methods;
                changes.resources = resources;
            }
            Event::ChangedMethodsRan { keys } => self.changes.get_or_insert_default().ran.extend(keys),
            Event::DeviceGap(gap) => self.add_gap(gap),
            Event::ModelCall(call) => self.usage.entry(call.role).or_default().add(Usage::of(&call)),
            Event::Notice { text } if !self.notices.contains(&text) => self.notices.push(text),
            Event::ExploringEnded => self.end_exploring(),
            Event::CodeCovered(methods) => self.methods = Some(methods),
            Event::RunEnded(ending) => self.ending = Some(ending),
            Event::ActivityReached { .. } | Event::ActivityLaunched { .. } | Event::SignInTried { .. } => {}
            Event::Notice { .. } | Event::TaskRefused { .. } | Event::Unknown => {}
        }
    }

    /// A login that was never passed kept the run out of the app.
    pub fn is_blocked(&self) -> bool {
        self.ending.as_ref().is_some_and(|ending| ending.is_blocked)
    }

    /// The run installed the app on its one phone, so the app's data there is the run's own.
    pub fn installed_app_on_phone(&self) -> bool {
        let is_phone = self.device.as_ref().is_some_and(|device| !device.is_simulated());
        is_phone && self.devices.len() == 1 && self.began_fresh == Some(true)
    }

    pub fn is_exploring(&self) -> bool {
        self.exploring_since.is_some()
    }

    pub fn history_of(&self, position: &Position) -> &History {
        &self.devices[&position.device].history
    }

    /// None if the run was killed, or is still going.
    pub fn stop_reason(&self) -> Option<StopReason> {
        self.ending.as_ref().map(|ending| ending.reason)
    }

    pub fn stopped_because(&self) -> &str {
        self.ending.as_ref().map_or("the run was killed, or is still going", |ending| &ending.message)
    }

    /// The percentage of the counted activities that were reached.
    pub fn coverage(&self) -> f64 {
        match self.info.counted.len() {
            0 => 100.0,
            counted => self.reached.len() as f64 * 100.0 / counted as f64,
        }
    }

    /// The counted activities that only a deep link or an explicit intent led to.
    pub fn launched(&self) -> Vec<&String> {
        let is_missed = |name: &&String| self.info.counted.contains(name) && !self.reached.contains(name);
        self.opened_by_intent.iter().filter(is_missed).collect()
    }

    /// With so few activities, their coverage says little.
    pub fn leads_with_screens(&self) -> bool {
        self.info.counted.len() <= 2
    }

    pub fn exploring_ms(&self) -> u64 {
        self.explored_ms + self.exploring_since.map_or(0, |since| self.elapsed_ms.saturating_sub(since))
    }

    /// The user's deny rules that never matched, which may be misspelt.
    pub fn rules_unmatched(&self) -> Vec<&str> {
        self.info.deny.iter().filter(|rule| !self.rules_matched.contains(*rule)).map(String::as_str).collect()
    }

    pub fn total_usage(&self) -> Usage {
        let mut total = Usage::default();
        for usage in self.usage.values() {
            total.add(*usage);
        }
        total
    }

    /// How often a gap in the device ended the app's process.
    pub fn fatal_gap_count(&self) -> u64 {
        self.gaps.iter().filter(|record| record.gap.trace.is_some()).map(|record| record.hits).sum()
    }

    pub(super) fn open_task(&mut self) -> Option<&mut TaskRecord> {
        self.own_device().open_task.and_then(|index| self.tasks.get_mut(index))
    }

    pub(super) fn own_device(&mut self) -> &mut DeviceRecord {
        self.devices.entry(self.device_index).or_default()
    }

    pub(super) fn position(&mut self) -> Position {
        let device = self.device_index;
        self.own_device().history.position(device)
    }

    fn end_exploring(&mut self) {
        self.explored_ms = self.exploring_ms();
        self.exploring_since = None;
    }

    fn note_progress(&mut self) {
        let millis = self.exploring_ms();
        self.progress.push(CoveragePoint {
            actions: self.actions,
            millis,
            activities: self.reached.len(),
            screens: self.screens.len(),
        });
    }

    fn add_screen(&mut self, id: String, activity: Option<String>, screenshot: Option<String>, is_web_page: bool) {
        let last = self.own_device().history.entries.last().filter(|last| last.screen != id);
        let found_by = last.map(|last| (last.screen.clone(), last.step.action.clone()));
        let record = ScreenRecord {
            activity,
            screenshot,
            is_web_page,
            found_by,
            order: self.screens.len(),
            position: self.position(),
            variants: Vec::new(),
            difference: None,
        };
        self.screens.entry(id).or_insert(record);
        self.note_progress();
    }

    fn add_action(&mut self, step: RecordedStep, reason: String, screen: String, view: Option<String>) {
        let uses_a_control = step.action.uses_a_control() && !step.is_setup;
        self.actions += 1;
        self.controls_used += u64::from(uses_a_control);
        self.has_found_a_control |= uses_a_control;
        self.controls_touched.extend(control_of(&step.action));
        self.note_sign_in(&step.action, &screen);
        let critique = self.own_device().critique.take();
        let is_early = self.tasks.len() <= RULES_TASKS_IN_FULL;
        if let Some(task) = self.open_task() {
            task.actions += 1;
            if is_early || task.by == Author::Model {
                task.steps.push(TaskStepRecord {
                    action: step.action.to_string(),
                    reason,
                    critique,
                    observation: None,
                });
            }
        }
        let view = view.unwrap_or_else(|| screen.clone());
        let device = self.own_device();
        device.actions += 1;
        device.last_action_used_a_control = uses_a_control;
        device.history.entries.push(HistoryEntry { step, view, screen, ended_in_launch: false });
    }

    /// Returns whether that action had counted as the use of a control.
    fn discount_last_action(&mut self) -> bool {
        let had_counted = std::mem::take(&mut self.own_device().last_action_used_a_control);
        self.controls_used -= u64::from(had_counted);
        had_counted
    }

    fn add_gap(&mut self, gap: Gap) {
        if gap.is_needed_network() && self.own_device().is_signing_in {
            self.sign_in_gap.get_or_insert_with(|| gap.clone());
        }
        if gap.trace.is_some() {
            self.controls_lost_to_gaps += u64::from(self.discount_last_action());
            self.own_device().history.note_death();
        }
        match self.gaps.iter_mut().find(|known| known.gap.cause == gap.cause) {
            Some(known) => known.hits += 1,
            None => self.gaps.push(GapRecord { gap, hits: 1 }),
        }
    }
}
