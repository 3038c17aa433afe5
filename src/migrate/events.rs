//! `events.jsonl` of earlier releases.

use serde_json::{Value, json};

use super::baseline;
use crate::text::stable_hash;

/// In place of the gap that was once assumed behind any crash at launch.
const GAP_AT_LAUNCH: &str = "an unnamed one, since the crash came before the app's first screen";
const RENAMED_OPTIONS: [(&str, &str); 2] = [("proof_time", "repro_time"), ("no_proof", "no_repro")];

/// Fills in what one line lacks. A line of today's is left as it is.
pub fn upgrade(line: &mut Value) {
    match line["event"].as_str() {
        Some("run_started" | "run_resumed") => upgrade_start(line),
        Some("run_ended") if line["reason"].is_null() => line["reason"] = stop_reason(line).into(),
        Some("crash") if line["needs_real_device"] == true && line["follows_gap"].is_null() => {
            line["follows_gap"] = GAP_AT_LAUNCH.into();
        }
        Some("crash_replayed") if line["is_doubtful"] == true && line["follows_gap"].is_null() => {
            line["follows_gap"] = GAP_AT_LAUNCH.into();
        }
        Some("device_gap") => upgrade_gap(line),
        _ => {}
    }
}

fn upgrade_start(start: &mut Value) {
    // The id names the app's data in the cache, so it need only differ from that of other runs.
    if start["id"].as_str().is_none_or(str::is_empty) {
        start["id"] = format!("{:016x}", stable_hash([start.to_string()])).into();
    }
    if start["baseline"].is_null() {
        let ids = start["known_crashes"].as_array().into_iter().flatten();
        start["baseline"] = ids.map(|id| baseline::upgraded_entry(&json!({"id": id}))).collect();
    }
    let Some(settings) = start.get_mut("settings").and_then(Value::as_object_mut) else { return };
    for (old, new) in RENAMED_OPTIONS {
        if let Some(value) = settings.shift_remove(old) {
            settings.entry(new).or_insert(value);
        }
    }
}

/// f88a833 stored only the sentence.
fn stop_reason(ending: &Value) -> &'static str {
    match ending["stopped_because"].as_str() {
        Some("nothing was left to try") => "nothing-left",
        Some("every activity was reached") => "all-activities-reached",
        Some("the action limit was reached") => "action-limit",
        Some("the time limit was reached") => "time-limit",
        Some("the token limit was reached") => "token-limit",
        _ if ending["is_blocked"] == true => "blocked-at-login",
        _ => "other",
    }
}

/// f88a833 stored no kind, and ce30b93 had the host only in the sentence.
fn upgrade_gap(gap: &mut Value) {
    if gap["kind"].is_null() {
        gap["kind"] = "other".into();
    }
    let host = gap["cause"].as_str().and_then(|cause| cause.strip_prefix("there is no network to reach "));
    if let Some(host) = host.filter(|_| gap["subject"].is_null()).map(str::to_owned) {
        gap["subject"] = host.into();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn upgraded(mut line: Value) -> Value {
        upgrade(&mut line);
        line
    }

    #[test]
    fn a_crash_that_was_doubted_for_coming_at_launch_stays_so() {
        assert_eq!(upgraded(json!({"event": "crash", "needs_real_device": true}))["follows_gap"], GAP_AT_LAUNCH);
        assert_eq!(upgraded(json!({"event": "crash", "needs_real_device": false}))["follows_gap"], Value::Null);
    }

    #[test]
    fn a_gap_gains_its_kind_and_its_host() {
        let gap = upgraded(json!({"event": "device_gap", "cause": "there is no network to reach a.test"}));
        assert_eq!((&gap["kind"], &gap["subject"]), (&json!("other"), &json!("a.test")));
    }

    #[test]
    fn options_get_todays_names() {
        let start = upgraded(json!({"event": "run_started", "settings": {"proof_time": "1m", "no_proof": true}}));
        assert_eq!(start["settings"], json!({"repro_time": "1m", "no_repro": true}));
    }

    #[test]
    fn a_line_that_is_no_event_is_left_for_the_reader_to_refuse() {
        for line in [json!(7), json!([]), json!({"event": 1})] {
            assert_eq!(upgraded(line.clone()), line);
        }
    }
}
