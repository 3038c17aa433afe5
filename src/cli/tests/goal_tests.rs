//! Goals of several parts, and tests in plain language that run from their saved scripts.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::rig::*;
use crate::testing::AppState;

const GOAL: &str = "Add a note called Tea with the text Green.\nThen pin it.";

#[derive(Clone, Copy, PartialEq)]
enum Build {
    First,
    /// Its button Save is called Keep.
    Renamed,
    /// Its button New is in a menu.
    Moved,
    /// Save closes the editor, and keeps nothing.
    LosesNotes,
    RenamedAndLosesNotes,
    NewDoesNothing,
    CrashesOnPin,
}

fn app(build: Build) -> ScriptedApp {
    let save = if matches!(build, Build::Renamed | Build::RenamedAndLosesNotes) { "Keep" } else { "Save" };
    let draw = move |app: &AppState| match app.activity() {
        "EditorActivity" => format!("EditText #title hint=Title\nEditText #body hint=Text\nButton '{save}' #save"),
        _ if build == Build::Moved && !app.has("menu") => "Button 'Menu'".to_owned(),
        _ if app.has("pinned") => "TextView 'Pinned'\nTextView '$note'".to_owned(),
        _ if app.has("note") => "Button 'New'\nButton 'Help'\nTextView '$note'\nButton 'Pin'".to_owned(),
        _ => "Button 'New'\nButton 'Help'".to_owned(),
    };
    ScriptedApp::new(&["ListActivity", "EditorActivity"], draw, move |app, input| match input {
        Input::Touch("Menu") => app.save("menu", "open"),
        Input::Touch("New") if build != Build::NewDoesNothing => app.open("EditorActivity"),
        Input::Touch("Save" | "Keep") => {
            if !matches!(build, Build::LosesNotes | Build::RenamedAndLosesNotes) {
                app.data.insert("note".into(), app.field("title").to_owned());
            }
            app.finish();
        }
        Input::Touch("Pin") if build == Build::CrashesOnPin => app.crash("IllegalStateException", "pin"),
        Input::Touch("Pin") => app.save("pinned", "yes"),
        _ => {}
    })
}

/// It touches Help for no reason, does the goal in parts, and repairs what it can see.
fn model() -> Server {
    Server::start(|_, request| {
        let asked = if role(request).is_empty() { "" } else { user_text(request) };
        let touch = |reference| json!({"action": "touch", "ref": reference});
        let done = |evidence| json!({"summary": "Done.", "done": true, "evidence": evidence});
        let reply = match role(request) {
            "planner" if asked.contains("list its parts") => {
                let mut parts = vec![json!({"task": "Add the note Tea"}), json!({"task": "Pin Tea"})];
                parts.extend(asked.contains("Check").then(|| json!({"task": "Check Tea", "only_checks": true})));
                json!({"parts": parts, "end_condition": "c", "step": touch("e2")})
            }
            "planner" => {
                let step = if asked.contains("you: Pin Tea") { touch("e3") } else { json!({"action": "wait"}) };
                json!({"end_condition": "c", "step": step, "finishes": true})
            }
            "actor" if asked.contains("step_that_does_not_fit") => match asked.split_once("<screen").unwrap().1 {
                screen if screen.contains("Keep") => json!({"fix": "replace", "step": touch("e3")}),
                screen if screen.contains("Menu") => json!({"fix": "insert", "step": touch("e1")}),
                _ => json!({"fix": "give_up", "reason": "New opened no editor."}),
            },
            "actor" if asked.contains("textbox \"Title\" = \"\"") => {
                let fill = json!([{"ref": "e1", "text": "Tea"}, {"ref": "e2", "text": "Green"}]);
                json!({"fill": fill, "step": touch("e3"), "finishes": true})
            }
            "actor" => json!({"step": touch("e1")}),
            "reflector" if asked.contains("Task: Pin Tea") => done("Pinned"),
            "reflector" => done("Tea"),
            _ => json!({"observation": "It changed."}),
        };
        says(request, &reply)
    })
}

/// A folder with one test, whose script the model has made.
struct Suite {
    folder: tempfile::TempDir,
    script: String,
}

impl Suite {
    fn new() -> Self {
        let mut suite = Self { folder: tempfile::tempdir().unwrap(), script: String::new() };
        fs::write(suite.path("pin.txt"), GOAL).unwrap();
        assert_eq!(statuses(suite.run(Build::First, &model().options("")).assert_exit(0)), ["written"]);
        suite.script = suite.saved();
        suite
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn saved(&self) -> String {
        fs::read_to_string(self.path("pin.yaml")).unwrap()
    }

    fn run(&self, build: Build, options: &str) -> Run {
        let folder = self.folder.path().display();
        Run::of(app(build), &format!("--goal {folder} --goals-only --crashes-only --repro-time 5m {options}"))
    }

    fn accept(&self, run: &Run) {
        fs::copy(run.path(result(run)["offer"].as_str().unwrap()), self.path("pin.yaml")).unwrap();
    }
}

fn statuses(run: &Run) -> Vec<Value> {
    run.summary()["tests"].as_array().unwrap().iter().map(|test| test["status"].clone()).collect()
}

fn result(run: &Run) -> Value {
    run.summary()["tests"][0].clone()
}

/// The lines that the offered diff takes out and puts in.
fn changes(run: &Run) -> Vec<String> {
    let diff = run.read(&result(run)["offer"].as_str().unwrap().replace(".yaml", ".diff"));
    diff.lines().skip(2).filter(|line| line.starts_with(['-', '+'])).map(str::to_owned).collect()
}

#[test]
fn each_part_has_an_assertion_and_the_test_fails_without_either_parts_step() {
    let suite = Suite::new();
    assert!(suite.script.starts_with("# Goal: Add a note called Tea with the text Green.\n# Goal: Then pin it.\n"));
    assert_eq!(
        Vec::from_iter(suite.script.split_once("steps:\n").unwrap().1.lines().map(str::trim)),
        [
            r#"- expect_not: {name: "Tea"}"#,
            r#"- touch: {role: button, name: "New"}"#,
            r#"- set_text: {role: textbox, name: "Title", resource_id: "title", text: "Tea"}"#,
            r#"- set_text: {role: textbox, name: "Text", resource_id: "body", text: "Green"}"#,
            r#"- touch: {role: button, name: "Save", resource_id: "save"}"#,
            r#"- expect: {name: "Tea"}"#,
            r#"- expect_not: {name: "Pinned"}"#,
            r#"- touch: {role: button, name: "Pin"}"#,
            r#"- expect: {name: "Pinned"}"#,
        ]
    );
    for decisive in ["\"Save\"", "\"Pin\""] {
        let without: String = suite.script.split_inclusive('\n').filter(|line| !line.contains(decisive)).collect();
        fs::write(suite.path("pin.yaml"), without).unwrap();
        assert_eq!(statuses(suite.run(Build::First, "").assert_exit(4)), ["failed"]);
    }
}

#[test]
fn a_goal_is_not_done_while_a_part_is_not_and_keeps_every_assertion_unshortened() {
    let server = model();
    let run = |build| Run::of(app(build), &server.options("--goal Both --goals-only --crashes-only"));
    assert_eq!(run(Build::First).read("tasks/1/steps.yaml").matches("- expect:").count(), 2);
    let ended = &run(Build::LosesNotes).events("task_ended")[0];
    assert!(ended["outcome"] == "failed" && ended["summary"].as_str().unwrap().starts_with("Part 1 of 2"), "{ended}");
}

#[test]
fn saved_scripts_need_no_model_and_ask_none() {
    let (suite, server) = (Suite::new(), model());
    for options in [String::new(), server.options("")] {
        let run = suite.run(Build::First, &options);
        assert_eq!(statuses(run.assert_exit(0)), ["passed"]);
        assert!(run.stdout.contains("1 passed") && run.read("junit.xml").contains("pin.txt\""));
    }
    assert_eq!(server.requests(), Vec::<Value>::new());
}

#[test]
fn after_a_button_is_renamed_or_moved_one_repair_gives_a_script_that_passes_with_no_model() {
    let cases: [(Build, &[&str]); 2] = [
        (
            Build::Renamed,
            &[
                r#"-  - touch: {role: button, name: "Save", resource_id: "save"}"#,
                r#"+  - touch: {role: button, name: "Keep", resource_id: "save"}"#,
            ],
        ),
        (Build::Moved, &[r#"+  - touch: {role: button, name: "Menu"}"#]),
    ];
    for (build, expected) in cases {
        let (suite, server) = (Suite::new(), model());
        let unaided = suite.run(build, "");
        assert_eq!(statuses(unaided.assert_exit(3)), ["not-tested"]);
        assert!(unaided.read("junit.xml").contains("<error message=\"step "));

        let run = suite.run(build, &server.options(""));
        assert_eq!(statuses(run.assert_exit(4)), ["repaired"]);
        assert_eq!(
            (changes(&run), suite.saved()),
            (expected.iter().map(|&line| line.into()).collect(), suite.script.clone())
        );
        assert_eq!(run.summary()["model"]["calls"], 1);
        for report in [run.stdout.clone(), run.read("junit.xml"), run.read("report.html")] {
            assert!(report.contains("+  - touch") && report.contains("To accept it: cp "), "{report}");
        }
        suite.accept(&run);
        assert_eq!(statuses(suite.run(build, "").assert_exit(0)), ["passed"]);
    }
}

#[test]
fn after_a_planted_bug_the_test_fails_and_is_not_repaired() {
    let suite = Suite::new();
    let cases = [
        (Build::LosesNotes, 4, 0, "step 6 failed: expect \"Tea\""),
        (Build::RenamedAndLosesNotes, 4, 1, "step 6 failed, after a repair of step 5"),
        (Build::NewDoesNothing, 4, 1, "the model found no repair: New opened no editor."),
        (Build::CrashesOnPin, 1, 0, "the app stopped"),
    ];
    for (build, exit_code, calls, message) in cases {
        let server = model();
        let run = suite.run(build, &server.options(""));
        let result = result(run.assert_exit(exit_code));
        assert!(result["status"] == "failed" && result["message"].as_str().unwrap().contains(message), "{result}");
        assert!(result["offer"].is_null() && !run.path("tests").exists() && suite.saved() == suite.script);
        assert_eq!(server.requests_to("actor").len(), calls);
        assert!(run.read("junit.xml").contains("type=\"failed\""));
    }
}

#[test]
fn a_repair_may_not_drop_what_the_test_types() {
    let server = Server::start(|_, request| says(request, &json!({"fix": "drop", "reason": "It is gone."})));
    let run = Suite::new().run(Build::NewDoesNothing, &server.options(""));
    assert!(result(run.assert_exit(3))["offer"].is_null() && server.all_text().contains("must still type"));
}

#[test]
fn a_changed_text_gets_a_new_script_as_a_diff_and_other_tests_still_run() {
    let suite = Suite::new();
    fs::write(suite.path("pin.txt"), format!("{GOAL} Check that it is listed.")).unwrap();
    assert!(suite.run(Build::First, "").assert_exit(2).stderr.contains("no script for its present text"));
    fs::write(suite.path("same.txt"), GOAL.replace('\n', "\r\n\r\n")).unwrap();
    fs::write(suite.path("same.yaml"), &suite.script).unwrap();
    assert_eq!(statuses(suite.run(Build::First, "").assert_exit(3)), ["not-tested", "passed"]);

    let run = suite.run(Build::First, &model().options(""));
    assert_eq!(statuses(run.assert_exit(4)), ["rewritten", "passed"]);
    assert!(changes(&run).ends_with(&[r#"+  - expect: {name: "Tea"}"#.to_owned()]) && suite.saved() == suite.script);
    suite.accept(&run);
    assert_eq!(statuses(suite.run(Build::First, "").assert_exit(0)), ["passed", "passed"]);
}

#[test]
fn each_new_test_starts_with_no_data_and_shards_share_the_tests() {
    let suite = Suite::new();
    fs::write(suite.path("more.md"), format!("# One\n{GOAL} Once.\n# Two\n{GOAL} Again.")).unwrap();
    assert_eq!(
        statuses(suite.run(Build::First, &model().options("")).assert_exit(0)),
        ["written", "written", "passed"]
    );
    assert!(suite.path("more.two.yaml").exists());

    let shards = ["1/2", "2/2"].map(|shard| suite.run(Build::First, &format!("--shard {shard}")));
    assert_eq!(shards.each_ref().map(|shard| statuses(shard).len()), [2, 1]);
    let merged = Run::without_device(&format!("report {} {} --out {{out}}", shards[0].folder(), shards[1].folder()));
    assert_eq!(statuses(merged.assert_exit(0)), ["passed"; 3]);
}

#[test]
fn a_test_that_a_failing_server_left_open_is_repaired_when_the_run_is_resumed() {
    let (suite, broken) = (Suite::new(), Server::start(|_, _| (401, json!({"error": {"message": "Wrong key"}}))));
    fs::write(suite.path("droidagent.toml"), "goal = 'pin.txt'").unwrap();
    let options = format!("--config {} --goals-only", suite.path("droidagent.toml").display());
    let run = Run::of(app(Build::Renamed), &broken.options(&options));
    assert!(result(run.assert_exit(3))["message"].as_str().unwrap().contains("Wrong key"), "{}", run.stdout);
    let resumed = run.resume(app(Build::Renamed), &format!("--base-url {}", model().url));
    assert_eq!(statuses(resumed.assert_exit(4)), ["repaired"]);
}

#[test]
fn a_secret_in_a_saved_script_reaches_neither_the_model_nor_the_runs_folder() {
    let (suite, server) = (Suite::new(), model());
    set_variable("TOKEN", "hunter2-hunter2");
    fs::write(suite.path("pin.yaml"), suite.script.replace("\"Green\"", "\"hunter2-hunter2\"")).unwrap();
    let run = suite.run(Build::Renamed, &server.options("--secret TOKEN"));
    let offer = run.read(result(run.assert_exit(4))["offer"].as_str().unwrap());
    for text in [offer, run.read("events.jsonl"), run.stdout.clone(), server.all_text()] {
        assert!(text.contains("${TOKEN}") && !text.contains("hunter2"), "{text}");
    }
}
