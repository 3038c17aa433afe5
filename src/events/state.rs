//! The fold of a run's events.

use std::collections::{BTreeMap, BTreeSet};

use super::records::{CrashRecord, GapRecord, Lane, Progress, ScreenRecord, TaskRecord, TaskStep, Usage};
use super::trail::{Mark, Move, Step, Trail};
use super::{Author, CodeCoverage, Entry, Event, Start};
use crate::crash::{Crash, Gap};
use crate::device::DeviceInfo;
use crate::model::Role;
use crate::text::one_line;

/// The rules set thousands of tasks, all alike.
const RULES_TASKS_IN_FULL: usize = 200;

#[derive(Debug, Default)]
pub struct RunState {
    pub start: Start,
    pub device: Option<DeviceInfo>,
    pub actions: u64,
    pub screens: BTreeMap<String, ScreenRecord>,
    /// Only counted activities, in the order reached.
    pub reached: Vec<String>,
    seen_from_outside: Vec<String>,
    pub texts_reached: BTreeSet<String>,
    /// A point for each new screen and activity.
    pub progress: Vec<Progress>,
    pub tasks: Vec<TaskRecord>,
    pub crashes: Vec<CrashRecord>,
    pub gaps: Vec<GapRecord>,
    pub usage: BTreeMap<Role, Usage>,
    pub notices: Vec<String>,
    pub rules_matched: BTreeSet<String>,
    /// By device.
    pub lanes: BTreeMap<u32, Lane>,
    pub methods: Option<CodeCoverage>,
    pub ending: Option<Ending>,
    pub ready_ms: Option<u64>,
    /// The spells of exploring that have ended, and when the present one began.
    explored_ms: u64,
    exploring_since: Option<u64>,
    pub elapsed_ms: u64,
    /// That of the event being folded.
    device_index: u32,
}

#[derive(Debug, Clone)]
pub struct Ending {
    pub why: String,
    pub could_not_test: bool,
    pub is_void: bool,
    is_blocked: bool,
}

impl RunState {
    pub fn of<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let mut state = Self::default();
        entries.into_iter().for_each(|entry| state.apply(entry));
        state
    }

    pub fn apply(&mut self, entry: &Entry) {
        (self.elapsed_ms, self.device_index) = (entry.elapsed_ms, entry.device);
        match entry.event.clone() {
            Event::RunStarted(start) => self.start = *start,
            Event::RunResumed(start) => {
                self.end_exploring();
                (self.start, self.ending) = (*start, None);
            }
            Event::DeviceReady { info, name } => {
                self.device = Some(info);
                self.ready_ms.get_or_insert(entry.elapsed_ms);
                self.exploring_since.get_or_insert(entry.elapsed_ms);
                let lane = self.lane();
                (lane.name, lane.lost, lane.open_task, lane.critique) = (name, None, None, None);
                // If the run is being resumed, the device's last action may never have been carried out.
                lane.trail.note_death();
            }
            Event::DeviceLost { name, why } => {
                self.notices.push(format!("Device {} ({name}) dropped out: {}", entry.device, one_line(&why, 300)));
                let lane = self.lane();
                (lane.name, lane.lost) = (Some(name), Some(why));
            }
            Event::AppLaunched { fresh } => self.lane().trail.note_launch(fresh),
            Event::ActivityReached { name } if self.start.counted.contains(&name) && !self.reached.contains(&name) => {
                self.reached.push(name);
                self.note_progress();
            }
            Event::ActivityLaunched { name } if !self.seen_from_outside.contains(&name) => {
                self.seen_from_outside.push(name)
            }
            Event::TextReached { text } => _ = self.texts_reached.insert(text),
            Event::ScreenFound { screen, activity, screenshot } => self.add_screen(screen, activity, screenshot),
            Event::TaskStarted { goal, end_condition, by, is_goal } => {
                let began = self.mark();
                self.lane().open_task = Some(self.tasks.len());
                self.tasks.push(TaskRecord::new(goal, end_condition, by, is_goal, began));
            }
            Event::Action { action, reason, screen, view, area } => {
                let screenshot = self.screens.get(&screen).and_then(|record| record.screenshot.clone());
                self.add_move(Step { action, area, screenshot }, reason, screen, view);
            }
            Event::RuleMatched { rule } => _ = self.rules_matched.insert(rule),
            Event::Refused { .. } => self.lane().trail.undo(),
            Event::Observation { text } => self
                .open_task()
                .and_then(|task| task.steps.last_mut())
                .into_iter()
                .for_each(|step| step.observation = Some(text.clone())),
            Event::Critique { text } => self.lane().critique = Some(text),
            Event::TaskEnded { outcome, summary, evidence, lessons } => {
                let ended = self.mark();
                if let Some(task) = self.open_task() {
                    (task.outcome, task.summary, task.evidence, task.lessons) = (outcome, summary, evidence, lessons);
                    task.ended = (task.by == Author::Model).then_some(ended);
                }
                let lane = self.lane();
                (lane.open_task, lane.critique) = (None, None);
            }
            Event::Crash { crash, needs_real_device, follows_gap } => {
                self.add_crash(crash, needs_real_device, follows_gap)
            }
            Event::CrashReplayed(proof) => {
                self.crash_mut(&proof.id).into_iter().for_each(|record| record.proof = Some((*proof).clone()))
            }
            Event::CrashTriedOnBase { id, happened } => {
                self.crash_mut(&id).into_iter().for_each(|record| record.on_base = Some(happened))
            }
            Event::DeviceGap(gap) => self.add_gap(gap),
            Event::ModelCall(call) => self.usage.entry(call.role).or_default().add(Usage::of(&call)),
            Event::Notice { text } if !self.notices.contains(&text) => self.notices.push(text),
            Event::ExploringEnded => self.end_exploring(),
            Event::CodeCovered(methods) => self.methods = Some(methods),
            Event::RunEnded { stopped_because, could_not_test, is_void, is_blocked } => {
                self.ending = Some(Ending { why: stopped_because, could_not_test, is_void, is_blocked });
            }
            Event::ActivityReached { .. } | Event::ActivityLaunched { .. } => {}
            Event::Notice { .. } | Event::TaskRefused { .. } | Event::Unknown => {}
        }
    }

    /// A login that was never passed kept the run out of the app.
    pub fn is_blocked(&self) -> bool {
        self.ending.as_ref().is_some_and(|ending| ending.is_blocked)
    }

    pub fn is_exploring(&self) -> bool {
        self.exploring_since.is_some()
    }

    pub fn trail_of(&self, mark: &Mark) -> &Trail {
        &self.lanes[&mark.device].trail
    }

    pub fn stopped_because(&self) -> &str {
        self.ending.as_ref().map_or("the run was killed, or is still going", |ending| &ending.why)
    }

    /// The percentage of the counted activities that were reached.
    pub fn coverage(&self) -> f64 {
        match self.start.counted.len() {
            0 => 100.0,
            counted => self.reached.len() as f64 * 100.0 / counted as f64,
        }
    }

    /// The counted activities that only an intent from outside led to.
    pub fn launched(&self) -> Vec<&String> {
        self.seen_from_outside
            .iter()
            .filter(|name| self.start.counted.contains(name) && !self.reached.contains(name))
            .collect()
    }

    /// With so few activities, their coverage says little.
    pub fn leads_with_screens(&self) -> bool {
        self.start.counted.len() <= 2
    }

    pub fn exploring_ms(&self) -> u64 {
        self.explored_ms + self.exploring_since.map_or(0, |since| self.elapsed_ms.saturating_sub(since))
    }

    /// The user's deny rules that never matched, which may be misspelt.
    pub fn rules_unmatched(&self) -> Vec<&str> {
        self.start.deny.iter().filter(|rule| !self.rules_matched.contains(*rule)).map(String::as_str).collect()
    }

    pub fn total_usage(&self) -> Usage {
        let mut total = Usage::default();
        self.usage.values().for_each(|usage| total.add(*usage));
        total
    }

    /// The best steps known: those that were replayed, or else those since the app was launched.
    pub fn steps_to(&self, record: &CrashRecord) -> Vec<Step> {
        record
            .proof
            .as_ref()
            .map_or_else(|| self.trail_of(&record.mark).way_since_launch(&record.mark), |proof| proof.steps.clone())
    }

    fn open_task(&mut self) -> Option<&mut TaskRecord> {
        self.lane().open_task.and_then(|index| self.tasks.get_mut(index))
    }

    fn lane(&mut self) -> &mut Lane {
        self.lanes.entry(self.device_index).or_default()
    }

    fn mark(&mut self) -> Mark {
        let device = self.device_index;
        self.lane().trail.mark(device)
    }

    fn end_exploring(&mut self) {
        (self.explored_ms, self.exploring_since) = (self.exploring_ms(), None);
    }

    fn crash_mut(&mut self, id: &str) -> Option<&mut CrashRecord> {
        self.crashes.iter_mut().find(|record| record.crash.id == id)
    }

    fn note_progress(&mut self) {
        self.progress.push(Progress {
            millis: self.exploring_ms(),
            activities: self.reached.len(),
            screens: self.screens.len(),
        });
    }

    fn add_screen(&mut self, id: String, activity: Option<String>, screenshot: Option<String>) {
        let last = self.lane().trail.moves.last().filter(|last| last.screen != id);
        let found_by = last.map(|last| (last.screen.clone(), last.step.action.clone()));
        let record = ScreenRecord { activity, screenshot, found_by, order: self.screens.len() };
        self.screens.entry(id).or_insert(record);
        self.note_progress();
    }

    fn add_move(&mut self, step: Step, reason: String, screen: String, view: Option<String>) {
        self.actions += 1;
        self.lane().actions += 1;
        let (critique, is_early) = (self.lane().critique.take(), self.tasks.len() <= RULES_TASKS_IN_FULL);
        if let Some(task) = self.open_task() {
            task.actions += 1;
            if is_early || task.by == Author::Model {
                task.steps.push(TaskStep { action: step.action.to_string(), reason, critique, observation: None });
            }
        }
        self.lane().trail.moves.push(Move {
            step,
            view: view.unwrap_or_else(|| screen.clone()),
            screen,
            ended_in_launch: false,
        });
    }

    fn add_crash(&mut self, crash: Crash, needs_real_device: bool, follows_gap: Option<String>) {
        let (mark, millis) = (self.mark(), self.exploring_ms());
        let screen = self.lane().trail.moves.last().map(|last| last.screen.clone());
        self.lane().trail.note_death();
        match self.crash_mut(&crash.id) {
            Some(known) => {
                known.hits += 1;
                known.is_doubtful &= needs_real_device;
            }
            None => self.crashes.push(CrashRecord {
                crash,
                hits: 1,
                millis,
                screen,
                is_doubtful: needs_real_device,
                follows_gap,
                mark,
                proof: None,
                on_base: None,
            }),
        }
    }

    fn add_gap(&mut self, gap: Gap) {
        if gap.trace.is_some() {
            self.lane().trail.note_death();
        }
        match self.gaps.iter_mut().find(|known| known.gap.cause == gap.cause) {
            Some(known) => known.hits += 1,
            None => self.gaps.push(GapRecord { gap, hits: 1 }),
        }
    }
}
