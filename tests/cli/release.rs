//! What each release stored still opens whole. The README of its folder in `tests/fixtures/` says how it was made.

use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::*;

const FIRST: &str = "tests/fixtures/f88a833";
const SECOND: &str = "tests/fixtures/ce30b93";
const CRASH_IDS: [&str; 3] = ["f7e252d95fda", "ffa70e0842d6", "e7a9cb49633f"];

/// A copy of the fixture, as if its runs had been made there.
fn project(fixture: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for from in files_under(Path::new(fixture)) {
        let to = folder.path().join(from.strip_prefix(fixture).unwrap());
        std::fs::create_dir_all(to.parent().unwrap()).unwrap();
        std::fs::copy(&from, &to).unwrap();
        if to.ends_with("events.jsonl") {
            let events = std::fs::read_to_string(&to).unwrap();
            assert!(events.contains("\"working_folder\":\"/project\""));
            std::fs::write(&to, events.replace("\"/project\"", &json!(folder.path()).to_string())).unwrap();
        }
    }
    folder
}

/// Returns the standard output.
#[track_caller]
fn run_in(project: &TempDir, arguments: &str, code: i32) -> String {
    let output = finish(droidagent_in(project.path(), arguments));
    assert_eq!(output.status.code(), Some(code), "{arguments}: {}{}", text(&output.stdout), text(&output.stderr));
    text(&output.stdout)
}

fn read_json(project: &TempDir, name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(project.path().join(name)).unwrap()).unwrap()
}

fn of_each(items: &Value, field: &str) -> Value {
    items.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// Objects may have gained fields.
fn assert_keeps(old: &Value, new: &Value, path: &str) {
    match (old, new) {
        (Value::Object(fields), Value::Object(kept)) => {
            for (name, value) in fields {
                let path = format!("{path}.{name}");
                assert_keeps(value, kept.get(name).expect(&path), &path);
            }
        }
        (Value::Array(items), Value::Array(kept)) if items.len() == kept.len() => {
            for (item, kept) in items.iter().zip(kept) {
                assert_keeps(item, kept, path);
            }
        }
        _ => assert_eq!(new, old, "{path}"),
    }
}

/// The old one has today's names for its options, as CHANGELOG.md gives them.
fn old_and_new_summary(project: &TempDir, run: &str, code: i32) -> [Value; 2] {
    let summary = format!("{run}/summary.json");
    let mut old = read_json(project, &summary);
    for (removed, name) in [("proof_time", "repro_time"), ("no_proof", "no_repro")] {
        old["settings"][name] = old["settings"].as_object_mut().unwrap().remove(removed).unwrap();
    }
    std::fs::remove_file(project.path().join(&summary)).unwrap();
    run_in(project, &format!("report {run}"), code);
    [old, read_json(project, &summary)].map(with_findings_by_id)
}

/// Their order has changed, as CHANGELOG.md says.
fn with_findings_by_id(mut summary: Value) -> Value {
    if let Some(findings) = summary.get_mut("findings").and_then(Value::as_array_mut) {
        findings.sort_by_key(|finding| finding["id"].to_string());
    }
    summary
}

#[test]
fn a_released_run_is_reported_and_compared_with_every_field_as_it_was() {
    let project = project(FIRST);
    for (run, code) in [("run", 1), ("model-run", 0)] {
        let [old, new] = old_and_new_summary(&project, run, code);
        assert_keeps(&old, &new, run);
    }
    assert_eq!(of_each(&read_json(&project, "run/summary.json")["crashes"], "id"), json!(CRASH_IDS));

    let table = run_in(&project, "compare run model-run --csv", 0);
    assert!(
        table.contains(",rules,1,true,100.00,,10.00,,0.00,,0.00,,3.00,,90.00,,0.00,")
            && table.contains(",model,1,true,28.57,"),
        "{table}"
    );
}

#[test]
fn a_released_memory_has_the_entries_that_its_run_wrote() {
    let list = |project: &TempDir, place: &str| {
        let listed: Value = serde_json::from_str(&run_in(project, &format!("memory list {place} --json"), 0)).unwrap();
        listed["entries"].clone()
    };
    let projects = [FIRST, SECOND].map(project);
    for project in &projects {
        let old = read_json(project, "memory-list.json")["entries"].clone();
        assert!(old.as_array().unwrap().len() > 20);
        assert_keeps(&old, &list(project, "--memory memory.sqlite"), "memory.sqlite");
        assert_keeps(&old, &list(project, "--run run"), "run");
    }
    assert_eq!(of_each(&list(&projects[0], "--run model-run --kind lesson"), "text"), json!(["A note needs a title."]));
}

#[test]
fn released_scripts_and_runs_meet_the_same_crashes_on_todays_device() {
    let project = project(FIRST);
    let scripts = CRASH_IDS.map(|id| format!("run/crashes/{id}/steps.yaml")).join(" ");
    let said = run_in(&project, &format!("replay {scripts} --apk notes.apk --device jvm"), 1);
    assert!(CRASH_IDS.iter().all(|id| said.contains(&format!("{id}/steps.yaml: crash {id}"))), "{said}");

    // The run put its crashes in its baseline, so they are known when it goes on.
    let baseline = read_json(&project, "baseline.json");
    run_in(&project, "run --resume run --max-actions 100", 0);
    let summary = read_json(&project, "run/summary.json");
    assert_eq!((&summary["actions"], of_each(&summary["crashes"], "id")), (&json!(100), json!(CRASH_IDS)));
    assert_eq!(of_each(&summary["crashes"], "status"), json!(["known", "known", "known"]));
    assert_eq!(read_json(&project, "baseline.json"), baseline);

    run_in(&project, "run --replay-model model-run --device jvm --out repeated", 0);
    let tasks = |run: &str| read_json(&project, &format!("{run}/summary.json"))["tasks"].clone();
    for field in ["goal", "outcome", "by", "actions"] {
        assert_eq!(of_each(&tasks("repeated"), field), of_each(&tasks("model-run"), field));
    }
}

#[test]
fn the_second_releases_findings_keep_their_statuses_and_every_field() {
    let project = project(SECOND);
    for (run, code) in [("run", 1), ("findings-run", 4)] {
        let [old, new] = old_and_new_summary(&project, run, code);
        assert_keeps(&old, &new, run);
    }
    let [mut old, new] = old_and_new_summary(&project, "gaps-run", 0);
    // Today's headline names the host as well.
    old["headline"] = old["headline"].as_str().unwrap().replace("a network", "a network to reach 127.0.0.1").into();
    assert_keeps(&old, &new, "gaps-run");
    assert_eq!(of_each(&new["crashes"], "status"), json!(vec!["needs-real-device"; 5]));
}

#[test]
fn the_second_releases_scripts_replay_and_its_runs_resume_with_their_baseline() {
    let project = project(SECOND);
    let said = run_in(&project, "replay run/crashes --apk notes.apk --device jvm", 1);
    assert!(CRASH_IDS[..2].iter().all(|id| said.contains(&format!("{id}/steps.yaml: crash {id}"))), "{said}");
    let script = read_json(&project, "findings-run/summary.json")["findings"][0]["script"].clone();
    run_in(&project, &format!("replay findings-run/{} --apk flaws.apk --device jvm", script.as_str().unwrap()), 4);

    let earlier = with_findings_by_id(read_json(&project, "findings-run/summary.json"))["findings"].clone();
    run_in(&project, "run --resume findings-run --max-actions 4 --no-repro", 0);
    let summary = with_findings_by_id(read_json(&project, "findings-run/summary.json"));
    assert_eq!((&summary["actions"], of_each(&summary["findings"], "id")), (&json!(4), of_each(&earlier, "id")));
    assert!(strings(&of_each(&summary["findings"], "status")).iter().all(|status| *status == "known"));
}

#[test]
fn a_baseline_entry_from_when_listeners_shared_an_id_still_covers_each_of_them() {
    let options =
        format!("--launcher Listeners --crashes-only --max-actions 6 --baseline {SECOND}/listeners-baseline.json");
    let run = Run::of("tests/apps/faults.apk", &options);
    assert_eq!(run.assert_exit(0).of_crashes("status"), json!(["known", "known"]));
}
