//! The order and the groups of findings, and what `summary.md` has room for.

use serde_json::json;

use super::rig::*;

/// Two buttons with one label, a row with two unlabelled icons, and a lone one beside a text.
const PAGE: &str = "Button 'Edit' #first\nButton 'Edit' #second\nRecyclerView #notes\n LinearLayout\n  \
    ImageButton #star clickable\n  ImageButton #pin clickable\nTextView 'Total'\nImageButton #share clickable";

#[test]
fn the_worst_comes_first_in_every_report_and_a_rows_faults_are_one_group() {
    let run = Run::of(ScriptedApp::inert(PAGE), "--max-actions 5");
    assert_eq!(run.assert_exit(0).of_findings("harm"), json!(["medium", "medium", "medium", "low"]));
    let (ids, row) = (run.of_findings("id"), "a row of notes in ListActivity");
    assert_eq!(run.of_findings("group"), json!([ids[0], ids[0], ids[2], ids[3]]));
    assert_eq!(run.of_findings("cause"), json!([row, row, null, null]));
    let control = &run.of_findings("control")[2];
    assert_eq!((&control["beside"], &control["bounds"]), (&json!("Total"), &json!([0, 350, 400, 400])));
    for report in [run.stdout.clone(), run.read("summary.md"), run.read("report.html")] {
        let at = |text: &str| report.find(text).unwrap_or_else(|| panic!("{text}: {report}"));
        assert!(at("2 places share a row") < at("share has no label") && at("share has no label") < at("Several"));
    }
}

#[test]
fn the_summary_of_many_findings_fits_one_screen_and_counts_the_rest() {
    let icons: Vec<_> = ('a'..='z').map(|letter| format!("ImageButton #{letter} clickable")).collect();
    let summary = Run::of(ScriptedApp::inert(&icons.join("\n")), "--max-actions 5").read("summary.md");
    assert!(summary.lines().count() <= 20 && summary.contains("20 findings of medium harm"), "{summary}");
}

#[test]
fn the_summary_of_a_change_leads_with_what_it_brought_by_file_and_line() {
    let crashing = |buttons: &'static [&str]| {
        ScriptedApp::one_screen("Button 'Copy'\nButton 'Print'\nImageButton #share clickable", move |app, input| {
            for button in buttons.iter().filter(|button| input == Input::Touch(button)) {
                app.crash("IllegalStateException", &button.to_lowercase());
            }
        })
    };
    let against_base = |app| {
        let target = ScriptedTarget { base: Some(crashing(&["Copy"])), ..ScriptedTarget::from(app) };
        Run::of(target, &format!("--base-apk {FIXED} --repro-time 5m")).read("summary.md")
    };
    let summary = against_base(crashing(&["Copy", "Print"]));
    let lines: Vec<_> = summary.lines().collect();
    assert_eq!(lines[2], "**What this change brought**", "{summary}");
    assert!(lines[6].starts_with("| crash | `ListActivity.java:1` |") && lines[6].contains("Print"), "{summary}");
    assert!(!summary.contains("Copy") && summary.contains("1 known crash and 1 known finding"), "{summary}");
    assert!(against_base(crashing(&["Copy"])).contains("Nothing was found that this change brought."));
}
