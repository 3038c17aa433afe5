//! What all the reports say, in the same words.

use super::ReportContext;
use crate::apk::ChangedMethod;
use crate::crash::{Crash, GapKind};
use crate::device::jvm;
use crate::events::{
    FindingRecord, LimitCause, Limitation, OnBase, Outcome, ProblemKind, RecordedStep, Reproduction, RunState, Status,
    StopReason, TaskRecord, Verdict,
};
use crate::oracle::Harm;
use crate::screen::wire_name;
use crate::text::{count, one_line, simple_name};

pub const SCRIPT: &str = "steps.yaml";

/// The verdict, with whatever makes it less than certain.
pub fn headline(state: &RunState) -> String {
    let app = one_line(&state.info.label, 100);
    let suspected = state.count_crashes(Status::NeedsRealDevice);
    let mut headline = match state.verdict() {
        Verdict::Crashed => {
            let found = count(state.count_crashes(Status::New), "crash", "different crashes");
            let when = if state.stop_reason() == Some(StopReason::AppDoesNotStart) { " as it started" } else { "" };
            match suspected {
                0 => format!("{app} crashed{when}: {found} found"),
                _ => format!("{app} crashed{when}: {found} found, and {suspected} more to confirm on a real device"),
            }
        }
        Verdict::Clean | Verdict::GateFailed => without_new_crash(&app, state),
        Verdict::CouldNotTest if state.was_tested() && state.count_not_compared() == 0 => {
            format!("{app} could not be judged: {}", state.why_undecided().unwrap_or_default().0)
        }
        Verdict::CouldNotTest if state.was_tested() => {
            let findings = count(state.count_not_compared(), "finding was", "findings were");
            format!("{app} could not be judged: {findings} not compared with the base build")
        }
        Verdict::CouldNotTest => {
            let reason = match state.stop_reason() {
                _ if state.is_blocked() => ": blocked at login",
                Some(StopReason::NoControlFound) => ": it showed no control",
                Some(StopReason::AppDoesNotStart) => ": it does not start",
                _ => "",
            };
            match suspected {
                0 => format!("{app} could not be tested{reason}"),
                _ => format!("{app} could not be tested{reason}, and {}", needing_a_device(suspected)),
            }
        }
    };
    let mut limits = state.limited_by();
    // A sign-in that lacks a network names its own remedy, and at a login that blocked the run nothing else mattered.
    let is_sign_in_offline = limits.iter().any(|limit| limit.cause == LimitCause::SignIn && !limit.subjects.is_empty());
    limits.retain(|limit| match limit.cause {
        LimitCause::SignIn => !state.is_blocked() || is_sign_in_offline,
        LimitCause::Network => !state.is_blocked() && !is_sign_in_offline,
        _ => !state.is_blocked(),
    });
    if !limits.is_empty() {
        let limits = Vec::from_iter(limits.iter().map(|limit| limit_with_remedy(limit, state)));
        headline += &format!(". Testing was limited by {}", limits.join(" and "));
    }
    headline
}

fn without_new_crash(app: &str, state: &RunState) -> String {
    let suspected = state.count_crashes(Status::NeedsRealDevice);
    let mut caveats = state.failed_gates();
    // As a gate, it is among those already.
    if suspected > 0 && !state.info.gates.no_suspected_crash {
        caveats.push(needing_a_device(suspected));
    }
    if let unplayed @ 1.. = state.checks_not_finished().len() {
        caveats.push(format!("{} never played to the end", count(unplayed, "check was", "checks were")));
    }
    if has_untested_data(state) {
        caveats.push("no list of entries could be tested for wrong data".to_owned());
    }
    if let stops @ 1.. = state.fatal_gap_count() {
        caveats.push(format!("the JVM device stopped it {}", count(stops as usize, "time", "times")));
    }
    let outcome = if suspected > 0 {
        "had no confirmed new crash"
    } else if !state.crashes().is_empty() || state.fatal_gap_count() > 0 {
        "had no new crash"
    } else {
        "did not crash"
    };
    if caveats.is_empty() {
        format!("{app} {outcome}")
    } else {
        format!("{app} {outcome}, but {}", caveats.join(", and "))
    }
}

fn needing_a_device(crashes: usize) -> String {
    format!("{} a real device to confirm", count(crashes, "crash needs", "crashes need"))
}

fn limit_with_remedy(limit: &Limitation, state: &RunState) -> String {
    const NETWORK: &str = "pass --app-network or --mock-network";
    const PHONE: &str = "use a phone or an emulator";
    let is_simulated = state.device.as_ref().is_some_and(|device| device.is_simulated());
    let web_remedy = if is_simulated { jvm::WEB_REMEDY } else { "use a model with --vision" };
    match (limit.cause, limit.subjects.first().map(|subject| one_line(subject, 100))) {
        (LimitCause::Network, _) if limit.gap == Some(GapKind::Udp) => {
            "the lack of a network for UDP (pass --app-network)".to_owned()
        }
        (LimitCause::Network, Some(host)) => format!("the lack of a network to reach {host} ({NETWORK})"),
        (LimitCause::Network, None) => format!("the lack of a network ({NETWORK})"),
        (LimitCause::SignIn, Some(host)) => format!("a sign-in that needs a network to reach {host} ({NETWORK})"),
        (LimitCause::SignIn, None) => "a sign-in that was never passed (use --secret or --setup)".to_owned(),
        (LimitCause::Webview, Some(framework)) => format!("the web content of {framework} ({web_remedy})"),
        (LimitCause::Webview, None) => format!("web content ({web_remedy})"),
        (LimitCause::NativeCode, Some(framework)) => format!("{framework}, which the JVM device cannot run ({PHONE})"),
        (LimitCause::NativeCode, None) => format!("native code ({PHONE})"),
        (LimitCause::Hardware, _) => {
            format!("the lack of {} (use a phone)", one_line(&limit.subjects.join(" and "), 100))
        }
    }
}

/// A run that passes, but of which the headline has something more to say.
pub fn has_caveats(state: &RunState) -> bool {
    state.count_crashes(Status::NeedsRealDevice) > 0
        || state.fatal_gap_count() > 0
        || !state.limited_by().is_empty()
        || !state.checks_not_finished().is_empty()
        || has_untested_data(state)
}

/// Another shard may have tested it.
fn has_untested_data(state: &RunState) -> bool {
    state.info.gates.fail_on.contains(&ProblemKind::Data) && !state.has_tested_list && !state.info.is_shard
}

pub fn status(status: Status) -> &'static str {
    match status {
        Status::New => "new",
        Status::NotCompared => "not compared",
        Status::Known => "known",
        Status::NeedsRealDevice => "needs a real device",
    }
}

pub fn harm(harm: Harm) -> &'static str {
    match harm {
        Harm::High => "high",
        Harm::Medium => "medium",
        Harm::Low => "low",
        Harm::NearMiss => "near miss",
        Harm::Platform => "platform",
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
    let activities = ("Activities", activities_reached(state));
    let screens = ("Screens", format!("{} seen", state.screens.len()));
    let methods = state.methods.as_ref().map(|methods| {
        let (run, all) = (methods.covered, methods.counted);
        let scope = if methods.includes_libraries {
            "all the code that R8 renamed, libraries included (pass --mapping to count only the app's)".to_owned()
        } else {
            methods.packages.join(", ")
        };
        ("Methods", format!("{run} of {all} run ({}%), in {scope}", run * 100 / all.max(1)))
    });
    let both = if state.leads_with_screens() { [screens, activities] } else { [activities, screens] };
    both.into_iter()
        .chain(super::components::figure(state).map(|text| ("Components", text)))
        .chain(methods)
        .chain(super::components::unguarded_calls(state).map(|text| ("Newer APIs", text)))
        .chain(changed_methods(state).map(|text| ("Changed", text)))
        .chain(finding_counts(state).map(|text| ("Findings", text)))
        .collect()
}

pub fn changed_methods(state: &RunState) -> Option<String> {
    let changes = state.changes.as_ref()?;
    Some(match changes.methods.len() {
        0 => "no method differs from the base build".to_owned(),
        counted => format!(
            "ran {} of the {} that differ from the base build",
            changes.covered(),
            count(counted, "method", "methods")
        ),
    })
}

fn finding_counts(state: &RunState) -> Option<String> {
    let mut problems = state.problems();
    problems.sort_by_key(|(_, problem)| problem.kind);
    let kinds = problems.chunk_by(|(_, a), (_, b)| a.kind == b.kind);
    let counts: Vec<_> = kinds.map(|same| format!("{} {}", same.len(), wire_name(&same[0].1.kind))).collect();
    (!counts.is_empty()).then(|| counts.join(", "))
}

/// What came of trying a finding on the base build, unless its status says so.
pub fn on_base(record: &FindingRecord) -> Option<String> {
    match &record.on_base {
        OnBase::DidNotHappen { met_gap: false } => Some("It did not happen on the base build.".to_owned()),
        OnBase::DidNotHappen { met_gap: true } => {
            let gap = record.doubt().map_or(String::new(), |doubt| format!(" ({})", one_line(&doubt.gap, 200)));
            Some(format!("The base build meets the same gap{gap}, and does not crash."))
        }
        OnBase::StepsNotTaken(why) => {
            Some(format!("It could not be checked on the base build: {}.", one_line(why, 200)))
        }
        OnBase::NotTried(_) | OnBase::Happened => None,
    }
}

/// With who says so, for the model's findings.
pub fn finding_kind(record: &FindingRecord) -> String {
    let kind = record.finding.problem_kind().map_or("crash".to_owned(), |kind| wire_name(&kind));
    kind + if record.is_models_opinion() { ", the model's opinion" } else { "" }
}

/// Its path, and then any test of its own.
pub fn finding_steps(record: &FindingRecord, state: &RunState) -> Vec<RecordedStep> {
    state.steps_to(record).into_iter().chain(record.finding.test().iter().cloned().map(RecordedStep::new)).collect()
}

/// In one line, with at most this many of the last steps.
pub fn path(steps: &[RecordedStep], shown: usize) -> String {
    let (earlier, last) = steps.split_at(steps.len().saturating_sub(shown));
    let opening =
        if earlier.is_empty() { "launch".to_owned() } else { format!("… {}", count(earlier.len(), "step", "steps")) };
    last.iter().fold(opening, |path, step| format!("{path} → {}", step.action))
}

pub fn script_path(record: &FindingRecord) -> String {
    format!("{}/{SCRIPT}", record.finding.folder())
}

/// Those that fail the run come first.
pub fn crashes_by_status(state: &RunState) -> Vec<(&FindingRecord, &Crash)> {
    let mut crashes = state.crashes();
    crashes.sort_by_key(|(record, _)| state.status(record));
    crashes
}

pub fn changed_method(changed: &ChangedMethod) -> String {
    match (&changed.file, changed.line) {
        (Some(file), Some(line)) => format!("{} ({file}:{line})", changed.method),
        (Some(file), None) => format!("{} ({file})", changed.method),
        (None, _) => changed.method.clone(),
    }
}

/// What became of the test of a task that the model finished.
pub fn task_test(task: &TaskRecord) -> String {
    match &task.test {
        None => "It has not been replayed.".to_owned(),
        Some(Reproduction { replays, reproduced, could_not_replay: None, .. }) => {
            format!("Its test passed {reproduced} of {replays} replays.")
        }
        Some(Reproduction { could_not_replay: Some(why), .. }) => {
            format!("No test is offered, because in a replay {}.", one_line(why, 200))
        }
    }
}

/// A percentage of one activity would only mislead.
fn activities_reached(state: &RunState) -> String {
    let reached = state.reached.len();
    match state.info.counted.len() {
        counted @ ..=1 => format!("{reached} of {counted} reached"),
        counted => format!("{reached} of {counted} reached ({}%)", state.coverage().floor()),
    }
}

pub fn effort(state: &RunState) -> String {
    format!(
        "{} in {}{} (seed {})",
        count(state.actions as usize, "action", "actions"),
        time(state.exploring_ms()),
        if state.devices.len() > 1 { format!(" on {} devices", state.devices.len()) } else { String::new() },
        state.info.seed
    )
}

pub fn time(millis: u64) -> String {
    match millis.div_ceil(1000) {
        seconds @ ..120 => format!("{seconds} s"),
        seconds => format!("{} min {} s", seconds / 60, seconds % 60),
    }
}

pub fn missed(state: &RunState) -> impl Iterator<Item = &String> {
    state.info.counted.iter().filter(|name| !state.reached.contains(name))
}

/// As much as is known.
pub fn why_missed(state: &RunState, activity: &str) -> String {
    let mentions = |text: &str| text.contains(&format!("{activity}}}")) || text.contains(&format!("{activity}."));
    let gap = state.gaps.iter().find(|record| record.gap.trace.as_deref().is_some_and(mentions));
    match (state.info.obstacles.get(activity), gap) {
        _ if state.launched().iter().any(|name| *name == activity) => {
            "only a deep link or an explicit intent led to it".to_owned()
        }
        (Some(obstacle), _) => obstacle.clone(),
        (None, Some(record)) => format!("its code met a gap: {}", one_line(&record.gap.cause, 120)),
        _ if state.is_blocked() => "the run was blocked at login".to_owned(),
        _ if state.stop_reason() == Some(StopReason::NothingLeft) => "no control that was tried led to it".to_owned(),
        _ => "the run ended with controls still to try".to_owned(),
    }
}

/// For a POSIX shell, in the folder that the run was started from.
pub fn replay_command(script: &str, context: &ReportContext) -> String {
    let script = context.folder.join(script).display().to_string();
    let words = ["droidagent", "replay", &script].into_iter().chain(context.replay_flags.iter().map(String::as_str));
    shlex::try_join(words).unwrap_or_default()
}

/// With the crash's class and method, for where there is no room for their package.
pub fn short_headline(crash: &Crash) -> String {
    Crash { top_app_frame: short_frame(crash), ..crash.clone() }.headline()
}

/// The root cause's class, or the kind of crash if there is none.
pub fn crash_name(crash: &Crash) -> String {
    Crash { top_app_frame: None, ..crash.clone() }.headline()
}

pub fn short_frame(crash: &Crash) -> Option<String> {
    let frame = crash.top_app_frame.as_ref()?;
    let (method, position) = frame.split_at(frame.find('(').unwrap_or(0));
    Some(match method.rsplit_once('.') {
        Some((class, method)) => format!("{}.{method}{position}", simple_name(class)),
        None => frame.clone(),
    })
}

/// How a finding's replays went, with what stopped them if something did.
pub fn replays(record: &FindingRecord) -> String {
    match record.could_not_replay() {
        Some(why) => format!("{}: {}", record.replays(), one_line(why, 200)),
        None => record.replays(),
    }
}
