//! `report.html`: one page that needs nothing but the pictures beside it.

mod chart;
mod findings;
mod map;
mod replays;

pub use replays::replays_page;

use std::io;

use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};

use super::{ReportContext, export, goal_tests, phrases};
use crate::crash::Crash;
use crate::device::DeviceKind;
use crate::events::{Author, FindingRecord, RecordedStep, RunState, Status};
use crate::oracle::Harm;
use crate::text::{printable, simple_name};

const PAGE: &str = include_str!("../../../resources/report/page.html");
const FINDINGS: &str = include_str!("../../../resources/report/findings.html");
const STEPS: &str = include_str!("../../../resources/report/steps.html");
const STYLE: &str = include_str!("../../../resources/report/style.css");
const SCRIPT: &str = include_str!("../../../resources/report/script.js");
const STEPS_SHOWN: usize = 13;
const METHODS_SHOWN: usize = 300;
/// The steps of later tasks stay in `events.jsonl`, or the page would be slow to open.
const TASK_STEPS_SHOWN: usize = 1500;

pub fn html(state: &RunState, context: &ReportContext) -> io::Result<String> {
    render(PAGE, &facts(state, context))
}

fn render(template: &str, facts: &Value) -> io::Result<String> {
    let mut environment = Environment::new();
    // The name's ending turns escaping on.
    environment.add_template("steps.html", STEPS).map_err(io::Error::other)?;
    environment.add_template("findings.html", FINDINGS).map_err(io::Error::other)?;
    environment.add_template("page.html", template).map_err(io::Error::other)?;
    let page = environment.get_template("page.html").and_then(|page| page.render(Serde(facts)));
    page.map(|page| printable(&page)).map_err(io::Error::other)
}

fn facts(state: &RunState, context: &ReportContext) -> Value {
    use base64::Engine;
    use sha2::Digest;
    let info = &state.info;
    let activity = |name: &str, why: &str| json!({"name": name, "short": simple_name(name), "why": why});
    let device = state.device.as_ref().map(|device| match device.kind {
        DeviceKind::Jvm => format!("JVM device, API {}", device.api),
        DeviceKind::Adb => format!("Android device, API {}", device.api),
    });
    let shown_settings = context.options.iter();
    let is_set = |value: &Value| !value.is_null() && *value != json!(false) && *value != json!([]);
    json!({
        "style": STYLE,
        "script": SCRIPT,
        "script_hash": base64::engine::general_purpose::STANDARD.encode(sha2::Sha256::digest(SCRIPT)),
        "start": info,
        "device": device,
        "verdict": state.verdict(),
        "has_caveats": phrases::has_caveats(state),
        "limits": state.limited_by(),
        "headline": phrases::headline(state),
        "stopped_because": state.stopped_because(),
        "was_tested": state.was_tested(),
        "tiles": tiles(state),
        "notices": state.notices,
        "unmatched_rules": state.rules_unmatched(),
        "gates": state.gates().iter().map(|gate| json!({"name": gate.name, "shortfall": gate.shortfall})).collect::<Value>(),
        "tests": goal_tests::for_page(state, context.folder),
        "goals": state.goals().map(|(goal, outcome)| json!({"goal": goal, "outcome": outcome, "verdict": phrases::goal(outcome)})).collect::<Value>(),
        "crashes": phrases::crashes_by_status(state).into_iter().map(|(record, found)| crash(record, found, state, context)).collect::<Value>(),
        "charts": chart::charts(state),
        "findings": findings::ranked(state, context),
        "gallery": findings::gallery(state),
        "not_run": state.changes.iter().flat_map(|changes| changes.missed()).take(METHODS_SHOWN).map(phrases::changed_method).collect::<Value>(),
        "unplayed_checks": state.checks_not_finished(),
        "reached": state.reached.iter().map(|name| activity(name, "")).collect::<Value>(),
        "missed": phrases::missed(state).map(|name| activity(name, &phrases::why_missed(state, name))).collect::<Value>(),
        "excluded": info.excluded.iter().map(|left| activity(&left.name, &left.why)).collect::<Value>(),
        "map": map::layout(state),
        "model_tasks": tasks(state, Author::Model),
        "rules_tasks": tasks(state, Author::Rules),
        "gaps": state.gaps.iter().map(|record| json!({"cause": record.gap.cause, "hits": record.hits, "trace": record.gap.trace})).collect::<Value>(),
        "usage": state.usage.iter().map(|(role, usage)| json!({"role": role, "usage": usage, "each": usage.millis / usage.calls.max(1)})).collect::<Value>(),
        "settings": shown_settings.filter(|(_, value)| is_set(value)).map(|(name, value)| json!([name.replace('_', "-"), value.as_str().map_or(value.to_string(), str::to_owned)])).collect::<Value>(),
    })
}

fn tiles(state: &RunState) -> Value {
    let tile =
        |heading: &str, figure: String, note: String| json!({"heading": heading, "figure": figure, "note": note});
    let others = [Status::NotCompared, Status::Known, Status::NeedsRealDevice]
        .map(|status| (state.count_crashes(status), phrases::status(status)));
    let others: Vec<_> =
        others.iter().filter(|(number, _)| *number > 0).map(|(number, what)| format!("{number} {what}")).collect();
    let confirmed = state
        .crashes()
        .iter()
        .filter(|(record, _)| record.reproduction.as_ref().is_some_and(|reproduction| reproduction.reproduced > 0))
        .count();
    let crash_note = if others.is_empty() { format!("{confirmed} reproduced") } else { others.join(", ") };
    let reached = format!("{} of {}", state.reached.len(), state.info.counted.len());
    let activities = match state.info.counted.len() {
        ..=1 => tile("Activities", reached, "reached".to_owned()),
        _ => tile("Activities", format!("{}%", state.coverage().floor()), format!("{reached} reached")),
    };
    let mut reach =
        [activities, tile("Screens", state.screens.len().to_string(), "told apart by structure".to_owned())];
    reach.rotate_left(usize::from(state.leads_with_screens()));
    let usage = state.total_usage();
    let crashes = tile("New crashes", state.count_crashes(Status::New).to_string(), crash_note);
    let actions = tile("Actions", state.actions.to_string(), format!("in {}", phrases::time(state.exploring_ms())));
    let tokens =
        (usage.calls > 0).then(|| tile("Tokens", usage.tokens().to_string(), format!("in {} calls", usage.calls)));
    let methods = state.methods.as_ref().map(|methods| {
        let (run, all) = (methods.covered, methods.counted);
        tile("Methods", format!("{}%", run * 100 / all.max(1)), format!("{run} of {all} run"))
    });
    let records = state.problems();
    let failing = records.iter().filter(|(record, _)| state.fails_run(record)).count();
    let high = records.iter().filter(|(_, problem)| problem.harm() == Harm::High).count();
    let note = if failing > 0 { format!("{failing} of them fail the run") } else { format!("{high} of high harm") };
    let findings = (!records.is_empty()).then(|| tile("Findings", records.len().to_string(), note));
    let changed = state.changes.as_ref().map(|changes| {
        tile("Changed methods", format!("{} of {}", changes.covered(), changes.methods.len()), "run".to_owned())
    });
    [crashes]
        .into_iter()
        .chain(findings)
        .chain(changed)
        .chain(reach)
        .chain(methods)
        .chain([actions])
        .chain(tokens)
        .collect()
}

fn crash(record: &FindingRecord, crash: &Crash, state: &RunState, context: &ReportContext) -> Value {
    let steps = state.steps_to(record);
    let (status, why) = state.explained_status(record);
    let skipped = steps.len().saturating_sub(STEPS_SHOWN);
    let own = format!("at {}", state.info.package.split_inclusive('.').take(2).collect::<String>());
    json!({
        "id": crash.id,
        "what": phrases::crash_name(crash),
        "wrapper": crash.wrapper.as_ref().map(|wrapper| json!({"what": simple_name(&wrapper.class), "message": wrapper.message})),
        "place": phrases::short_frame(crash),
        "could_not_replay": record.could_not_replay(),
        "message": crash.message,
        "status": status,
        "status_text": phrases::status(status),
        "why": why,
        "replays": record.replays(),
        "hits": record.hits,
        "reproduction": record.reproduction.as_ref().map(|reproduction| json!({"is_shortest": reproduction.is_shortest, "keeps_data": reproduction.keeps_data})),
        "on_base": phrases::on_base(record),
        "skipped": skipped,
        "launch_log": record.reproduction.as_ref().map(|reproduction| &reproduction.launch_log).filter(|_| skipped == 0),
        "steps": steps[skipped..].iter().map(step).collect::<Value>(),
        "command": phrases::replay_command(&phrases::script_path(record), context),
        "trace": crash.trace.lines().map(|line| json!({"text": line, "is_own": line.trim_start().starts_with(&own)})).collect::<Value>(),
    })
}

fn step(step: &RecordedStep) -> Value {
    json!({"text": step.action.to_string(), "picture": step.screenshot, "area": step.area, "log": step.log})
}

fn tasks(state: &RunState, by: Author) -> Value {
    let all = || state.tasks.iter().enumerate().filter(|(_, task)| task.by == by);
    let mut steps_shown = 0;
    let shown = all().filter(|(_, task)| !task.steps.is_empty()).map(|(index, task)| {
        steps_shown += task.steps.len();
        json!({
            "goal": task.goal,
            "end_condition": task.end_condition,
            "outcome": task.outcome,
            "summary": task.summary,
            "evidence": task.evidence,
            "lessons": task.lessons,
            "actions": task.actions,
            "steps": (steps_shown <= TASK_STEPS_SHOWN).then_some(&task.steps),
            "folder": export::task_folder(task, index),
            "test": task.test.as_ref().map(|_| phrases::task_test(task)),
            "number": index + 1,
        })
    });
    json!({"shown": shown.collect::<Value>(), "count": all().count()})
}
