//! What all the reports say, in the same words.

use std::path::Path;

use serde_json::Value;

use crate::agent::NOTHING_LEFT;
use crate::events::{CrashRecord, Outcome, RunState, Status, Verdict};
use crate::text::{count, one_line, simple_name};

pub const SCRIPT: &str = "steps.yaml";

pub fn verdict(state: &RunState) -> String {
    let app = one_line(&state.start.label, 100);
    let no_crash = if state.crashes.is_empty() { "did not crash" } else { "had no new crash" };
    match state.verdict() {
        Verdict::Crashed => {
            format!("{app} crashed: {} found", count(state.count_of(Status::New), "crash", "different crashes"))
        }
        Verdict::Clean => format!("{app} {no_crash}"),
        Verdict::GateFailed => format!("{app} {no_crash}, but {}", state.failed_gates().join(", and ")),
        Verdict::CouldNotTest if state.is_blocked() => format!("{app} could not be tested: blocked at login"),
        Verdict::CouldNotTest => format!("{app} could not be tested"),
    }
}

pub fn status(status: Status) -> &'static str {
    match status {
        Status::New => "new",
        Status::Known => "known",
        Status::NeedsRealDevice => "needs a real device",
    }
}

pub fn goal(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::Done) => "done, in the model's judgement",
        Some(Outcome::Failed) => "failed, in the model's judgement",
        Some(Outcome::Abandoned) => "not finished",
        None => "not begun",
    }
}

/// Headings and figures, the more telling first.
pub fn reach(state: &RunState) -> Vec<(&'static str, String)> {
    let (reached, counted) = (state.reached.len(), state.start.counted.len());
    let activities = ("Activities", format!("{reached} of {counted} reached ({}%)", state.coverage().floor()));
    let screens = ("Screens", format!("{} seen", state.screens.len()));
    let methods = state.methods.as_ref().map(|methods| {
        let (run, all, packages) = (methods.covered, methods.counted, methods.packages.join(", "));
        ("Methods", format!("{run} of {all} run ({}%), in {packages}", run * 100 / all.max(1)))
    });
    let both = if state.leads_with_screens() { [screens, activities] } else { [activities, screens] };
    both.into_iter().chain(methods).collect()
}

pub fn effort(state: &RunState) -> String {
    format!(
        "{} in {}{} (seed {})",
        count(state.actions as usize, "action", "actions"),
        time(state.exploring_ms()),
        if state.lanes.len() > 1 { format!(" on {} devices", state.lanes.len()) } else { String::new() },
        state.start.seed
    )
}

pub fn time(millis: u64) -> String {
    match millis.div_ceil(1000) {
        seconds @ ..120 => format!("{seconds} s"),
        seconds => format!("{} min {} s", seconds / 60, seconds % 60),
    }
}

pub fn missed(state: &RunState) -> impl Iterator<Item = &String> {
    state.start.counted.iter().filter(|name| !state.reached.contains(name))
}

/// As much as is known.
pub fn why_missed(state: &RunState, activity: &str) -> String {
    let mentions = |text: &str| text.contains(&format!("{activity}}}")) || text.contains(&format!("{activity}."));
    let gap = state.gaps.iter().find(|record| record.gap.trace.as_deref().is_some_and(mentions));
    match (state.start.obstacles.get(activity), gap) {
        _ if state.launched().iter().any(|name| *name == activity) => {
            "only an intent from outside led to it".to_owned()
        }
        (Some(obstacle), _) => obstacle.clone(),
        (None, Some(record)) => format!("its code met a gap: {}", one_line(&record.gap.cause, 120)),
        _ if state.is_blocked() => "the run was blocked at login".to_owned(),
        _ if state.stopped_because() == NOTHING_LEFT => "no control that was tried led to it".to_owned(),
        _ => "the run ended with controls still to try".to_owned(),
    }
}

pub fn script_path(record: &CrashRecord) -> String {
    format!("crashes/{}/{SCRIPT}", record.crash.id)
}

/// For a POSIX shell, in the folder that the run was started from.
pub fn replay_command(state: &RunState, record: &CrashRecord, folder: &Path) -> String {
    let settings = &state.start.settings;
    let mut words =
        vec!["droidagent".to_owned(), "replay".to_owned(), folder.join(script_path(record)).display().to_string()];
    for option in ["apk", "package", "persona", "secret", "setup", "mapping"] {
        let values = settings[option].as_array().map_or(std::slice::from_ref(&settings[option]), Vec::as_slice);
        let given = values.iter().filter_map(Value::as_str).filter(|value| (option, *value) != ("persona", "jade"));
        words.extend(given.flat_map(|value| [format!("--{option}"), value.to_owned()]));
    }
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}

/// The crash's class and method, for where there is no room for their packages.
pub fn short_headline(record: &CrashRecord) -> String {
    let headline = record.crash.headline();
    let Some((what, frame)) = headline.split_once(" at ") else { return headline };
    let (method, position) = frame.split_at(frame.find('(').unwrap_or(0));
    let (class, method) = method.rsplit_once('.').unwrap_or_default();
    if class.is_empty() { headline } else { format!("{what} at {}.{method}{position}", simple_name(class)) }
}
