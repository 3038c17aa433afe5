//! Wrong data in the lists of a test app, each of which has other faults.

use serde_json::{Value, json};

use crate::server::*;
use crate::support::*;

const FAULTY: &str = "tests/apps/recipes.apk";
const MENDED: &str = "tests/apps/recipes-fixed.apk";
const GATE: &str = "--fail-on data --repro-time 5m";

fn data_findings(run: &Run) -> Vec<Value> {
    let mut findings = run.summary()["findings"].as_array().unwrap().clone();
    findings.retain(|finding| finding["kind"] == "data");
    findings
}

fn rules(run: &Run) -> Vec<String> {
    let mut rules = Vec::from_iter(data_findings(run).iter().map(|it| it["rule"].as_str().unwrap().to_owned()));
    rules.sort();
    rules
}

fn task_summaries(run: &Run) -> String {
    json!(Vec::from_iter(run.events("task_ended").iter().map(|event| &event["summary"]))).to_string()
}

#[test]
fn each_fault_is_found_once_and_its_script_fails_until_it_is_fixed() {
    let run = Run::of(FAULTY, &format!("{GATE} --max-actions 220"));
    let expected = ["cancelled-edit", "changed-text", "deleted-entry", "lost-edit", "other-entry"];
    assert_eq!(rules(run.assert_exit(4)), expected, "{}", task_summaries(&run));
    let scripts = Vec::from_iter(data_findings(&run).iter().map(|it| run.path(it["script"].as_str().unwrap())));
    for (apk, totals) in [(FAULTY, ": 5 failed\n"), (MENDED, ": 5 passed\n")] {
        let mut command = droidagent();
        command.arg("replay").args(&scripts).args(["--device", "jvm", "--step-timeout", "1ms", "--apk", apk]);
        let said = text(&finish(command).stdout);
        assert!(said.ends_with(totals), "{said}");
    }
}

#[test]
fn an_app_that_keeps_its_data_passes_every_experiment() {
    let run = Run::of(MENDED, &format!("{GATE} --launcher .TaskList --max-actions 500"));
    assert_eq!(rules(run.assert_exit(0)), [""; 0]);
    let summaries = task_summaries(&run);
    assert_eq!(summaries.matches("Nothing was wrong.").count(), 17, "{summaries}");
    assert_eq!(run.headline(), "Recipes did not crash");
}

#[test]
fn faults_that_need_a_search_an_undo_a_checkbox_or_process_death_are_found() {
    let run = Run::of(FAULTY, &format!("{GATE} --launcher .TaskList --max-actions 500"));
    let titles = Vec::from_iter(data_findings(run.assert_exit(4)).iter().map(|finding| finding["title"].clone()));
    let expected = [
        "A checked entry is unchecked after a restart",
        "An entry is gone although its deletion was undone",
        "A row opens another entry after a search",
        "An edit makes a second entry after process death in its editor",
        "An edit that the list shows is not saved",
    ];
    assert_eq!(titles, expected, "{}", task_summaries(&run));
}

#[test]
fn a_list_that_shows_a_new_entry_only_after_a_restart_is_stale() {
    let run = Run::of(FAULTY, &format!("{GATE} --launcher .Sauces --max-actions 60"));
    assert_eq!(rules(run.assert_exit(4)), ["stale-list"], "{}", task_summaries(&run));
}

#[test]
fn a_gate_that_tested_no_list_says_so() {
    let run = Run::of(MENDED, "--fail-on data --repro-time 1ms --max-actions 1");
    assert!(run.assert_exit(0).headline().contains("no list of entries could be tested"), "{}", run.stdout);
}

#[test]
fn what_an_update_loses_is_found_with_the_base_build() {
    let run = Run::of(FAULTY, &format!("{GATE} --launcher .Menus --base-apk {MENDED} --max-actions 260"));
    assert_eq!(rules(run.assert_exit(4)), ["lost-entry", "lost-field", "other-entry"], "{}", task_summaries(&run));
    assert!(run.stdout.contains("A saved entry is gone after the update"), "{}", run.stdout);

    let of_edit = data_findings(&run).into_iter().find(|finding| finding["rule"] == "other-entry").unwrap();
    let script = std::fs::read_to_string(run.path(of_edit["script"].as_str().unwrap())).unwrap();
    let before_edit = script.split_once("- touch: {role: row").unwrap().0;
    assert!(
        ["Damson", "Loquat"].iter().all(|title| before_edit.contains(&format!("expect: {{name: \"{title}\"}}"))),
        "{script}"
    );
    let report = std::fs::read_to_string(run.path("report.html")).unwrap();
    let mut captions = report.split("<p title=\"").skip(1).filter_map(|rest| rest.split_once('>'));
    assert!(captions.any(|(caption, _)| caption.contains("Medlar")), "no picture shows the edit");
}

#[test]
fn a_sign_that_there_is_no_time_to_confirm_does_not_pass_the_gate() {
    let run = Run::of(FAULTY, "--fail-on data --repro-time 1ms --max-actions 50");
    assert_eq!(rules(run.assert_exit(3)), [""; 0]);
    assert!(run.stderr.contains("not replayed in time; allow more with"), "{}", run.stderr);
}

/// A model that gives this verdict, and proposes that a long touch keeps an entry.
fn judge(is_bug: bool) -> Server {
    Server::start(move |number, request| {
        let fields = &request["response_format"]["json_schema"]["schema"]["properties"];
        let step = json!({"action": "long_touch", "name": "Damson"});
        let check = json!({"claim": "Moving an entry keeps it.", "steps": [step], "entry_is_shown": true});
        match (&fields["is_bug"], &fields["checks"]) {
            (Value::Object(_), _) => says(request, &json!({"reason": "People expect it.", "is_bug": is_bug})),
            (_, Value::Object(_)) => says(request, &json!({"checks": [check]})),
            _ => obeys_schema(number, request),
        }
    })
}

#[test]
fn what_the_rules_only_suspect_is_reported_if_the_model_takes_it_for_a_bug() {
    let options = format!("{GATE} --launcher .Pantry --max-actions 50");
    let excused = judge(false).run_on(FAULTY, &options);
    assert!(task_summaries(excused.assert_exit(0)).contains("The app may mean that."));

    let judged = judge(true).run_on(FAULTY, &options);
    assert_eq!(rules(judged.assert_exit(4)), ["lost-entry"]);
    assert!(judged.stdout.contains("In the model's opinion: People expect it."), "{}", judged.stdout);
}

#[test]
fn the_rules_play_a_check_that_the_model_proposes() {
    let run = judge(true).run_on(FAULTY, &format!("{GATE} --launcher .Drinks --max-actions 520"));
    assert_eq!(rules(run.assert_exit(4)), ["lost-field", "proposed-check", "search"], "{}", task_summaries(&run));
}
