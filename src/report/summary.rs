//! `summary.json`. Its fields are a promise: add to them, and never rename one.

use serde_json::{Value, json};

use crate::events::{CrashRecord, RunState};

const FORMAT: u32 = 1;

pub fn of(state: &RunState) -> Value {
    let start = &state.start;
    let setup_ms = state.ready_ms.unwrap_or(state.elapsed_ms);
    let seconds = |millis: u64| millis as f64 / 1000.0;
    let mut model = json!(state.total_usage());
    model["by_role"] = json!(state.usage);
    let gaps = state.gaps.iter().map(|record| json!({"cause": record.gap.cause, "hits": record.hits}));
    json!({
        "format": FORMAT,
        "verdict": state.verdict(),
        "stopped_because": state.stopped_because,
        "seed": start.seed,
        "strategy": start.strategy,
        "settings": start.settings,
        "app": {"package": start.package, "version": start.version, "label": start.label},
        "device": state.device,
        "actions": state.actions,
        "screens": state.screens.len(),
        "seconds": {"setup": seconds(setup_ms), "exploring": seconds(state.elapsed_ms - setup_ms), "total": seconds(state.elapsed_ms)},
        "activities": {"counted": start.counted, "reached": state.reached, "launched": [], "excluded": start.excluded},
        "crashes": state.crashes.iter().map(crash).collect::<Vec<_>>(),
        "device_gaps": gaps.collect::<Vec<_>>(),
        "deny": {"matched": state.rules_matched, "never_matched": state.rules_unmatched()},
        "notices": state.notices,
        "goals": state.goals().map(|(goal, outcome)| json!({"goal": goal, "outcome": outcome})).collect::<Vec<_>>(),
        "failed_gates": state.failed_gates(),
        "model": model,
        "tasks": state.tasks,
    })
}

fn crash(record: &CrashRecord) -> Value {
    let crash = &record.crash;
    json!({
        "id": crash.id,
        "kind": crash.kind,
        "exception": crash.exception,
        "root_cause": crash.root_cause,
        "message": crash.message,
        "top_app_frame": crash.top_app_frame,
        "hits": record.hits,
        "status": if record.needs_real_device { "needs-real-device" } else { "new" },
        "steps": record.steps.len(),
        "replays": 0,
        "reproduced": 0,
        "script": null,
        "trace": format!("crashes/{}/trace.txt", crash.id),
    })
}
