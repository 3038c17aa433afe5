//! `summary.json`. Its fields are a promise: add to them, and never rename one.

use serde_json::{Value, json};

use super::groups::{self, Group};
use super::{components, export, location, phrases};
use crate::events::{Author, FindingRecord, OnBase, RunState, Status, TaskRecord};
use crate::oracle::Evidence;

const FORMAT: u32 = 1;

pub fn of(state: &RunState) -> Value {
    let info = &state.info;
    let setup_ms = state.ready_ms.unwrap_or(state.elapsed_ms);
    let seconds = |millis: u64| millis as f64 / 1000.0;
    let mut model = json!(state.total_usage());
    model["by_role"] = json!(state.usage);
    let gaps = state.gaps.iter().map(|record| json!({"cause": record.gap.cause, "hits": record.hits}));
    let missed = phrases::missed(state).map(|name| json!({"name": name, "why": phrases::why_missed(state, name)}));
    let checks =
        info.checks.iter().map(|name| json!({"name": name, "played": state.checks_finished.get(name).unwrap_or(&0)}));
    json!({
        "format": FORMAT,
        "verdict": state.verdict(),
        "headline": phrases::headline(state),
        "stop_reason": state.stop_reason(),
        "stopped_because": state.stopped_because(),
        "seed": info.seed,
        "strategy": info.strategy,
        "settings": info.settings,
        "app": {"package": info.package, "version": info.version, "label": info.label, "sha256": info.apk_sha256},
        "device": state.device,
        "devices": state.devices.values().map(|device| json!({"name": device.name, "actions": device.actions, "lost": device.lost})).collect::<Value>(),
        "blocked_at_login": state.is_blocked(),
        "limited_by": state.limited_by(),
        "methods": state.methods,
        "actions": state.actions,
        "screens": state.screens.len(),
        "seconds": {
            "setup": seconds(setup_ms),
            "exploring": seconds(state.exploring_ms()),
            "replaying": seconds(state.elapsed_ms.saturating_sub(setup_ms + state.exploring_ms())),
            "total": seconds(state.elapsed_ms),
        },
        "activities": {
            "counted": info.counted,
            "reached": state.reached,
            "launched": state.launched(),
            "missed": missed.collect::<Vec<_>>(),
            "excluded": info.excluded,
        },
        "components": components::to_json(state),
        "unguarded_calls": state.unguarded_calls,
        "crashes": state.crashes().into_iter().map(|(record, _)| finding(record, state)).collect::<Vec<_>>(),
        "findings": groups::ranked(state).iter().flat_map(|group| members(group, state)).collect::<Vec<_>>(),
        "checks": checks.collect::<Vec<_>>(),
        "changed_methods": changed_methods(state),
        "device_gaps": gaps.collect::<Vec<_>>(),
        "deny": {"matched": state.rules_matched, "never_matched": state.rules_unmatched()},
        "notices": state.notices,
        "goals": state.goals().map(|(goal, outcome)| json!({"goal": goal, "outcome": outcome})).collect::<Vec<_>>(),
        "tests": state.test_results(),
        "failed_gates": state.failed_gates(),
        "model": model,
        "tasks": state.tasks.iter().enumerate().map(task).collect::<Vec<_>>(),
    })
}

fn members(group: &Group, state: &RunState) -> Vec<Value> {
    let member = |record: &FindingRecord| {
        let mut fields = finding(record, state);
        fields["group"] = json!(group.worst().0.id());
        fields["cause"] = json!(group.cause.map(ToString::to_string));
        fields
    };
    group.members.iter().map(|(record, _)| member(record)).collect()
}

fn finding(record: &FindingRecord, state: &RunState) -> Value {
    let reproduction = record.reproduction.clone().unwrap_or_default();
    let mut fields = match &record.finding.evidence {
        Evidence::Crash(crash) => json!({
            "id": crash.id,
            "kind": crash.kind,
            "headline": crash.headline(),
            "exception": crash.exception,
            "root_cause": crash.root_cause,
            "message": crash.message,
            "top_app_frame": crash.top_app_frame,
            "hits": record.hits,
            "trace": format!("{}/trace.txt", record.finding.folder()),
        }),
        Evidence::Problem(problem) => json!({
            "id": problem.id,
            "kind": problem.kind,
            "rule": problem.rule,
            "title": problem.title,
            "detail": problem.detail,
            "activity": problem.activity,
            "by": if record.is_models_opinion() { Author::Model } else { Author::Rules },
            "picture": record.picture,
            "harm": problem.harm(),
            "where": location::in_words(problem),
            "control": problem.control,
            "area": problem.area,
        }),
    };
    let (status, why) = state.explained_status(record);
    fields["status"] = json!(status);
    fields["status_because"] = json!(why);
    fields["steps"] = json!(phrases::finding_steps(record, state).len());
    fields["is_shortest"] = json!(reproduction.is_shortest);
    fields["replays"] = json!(reproduction.replays);
    fields["reproduced"] = json!(reproduction.reproduced);
    fields["could_not_replay"] = json!(reproduction.could_not_replay);
    fields["on_base"] = json!(record.on_base.happened());
    fields["not_checked_on_base"] = match &record.on_base {
        OnBase::StepsNotTaken(why) => json!(why),
        OnBase::NotTried(_) => json!(why.filter(|_| status == Status::NotCompared)),
        OnBase::DidNotHappen { .. } | OnBase::Happened => Value::Null,
    };
    fields["script"] = json!(phrases::script_path(record));
    fields
}

fn changed_methods(state: &RunState) -> Option<Value> {
    let changes = state.changes.as_ref()?;
    let missed =
        changes.missed().map(|changed| json!({"method": changed.method, "file": changed.file, "line": changed.line}));
    Some(json!({
        "covered": changes.covered(),
        "counted": changes.methods.len(),
        "missed": missed.collect::<Vec<_>>(),
        "resources": changes.resources,
    }))
}

fn task((index, task): (usize, &TaskRecord)) -> Value {
    let mut fields = json!({"goal": task.goal, "outcome": task.outcome, "by": task.by, "actions": task.actions});
    if let Some(evidence) = &task.evidence {
        fields["evidence"] = evidence.as_str().into();
    }
    if let Some(test) = &task.test {
        let script = export::task_folder(task, index).map(|folder| format!("{folder}/{}", phrases::SCRIPT));
        fields["test"] =
            json!({"script": script, "steps": test.steps.len(), "replays": test.replays, "passed": test.reproduced});
    }
    fields
}
