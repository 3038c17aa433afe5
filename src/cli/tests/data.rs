//! Wrong data, in an app that has one fault at a time.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use super::rig::*;
use crate::device::DeviceKind;
use crate::testing::AppState;

const OPTIONS: &str = "--fail-on data --max-actions 400 --repro-time 5m";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Fault {
    None,
    StoresNothing,
    LoadsTwice,
    DropsNotes,
    KeepsCancelledEdit,
    SearchesByCase,
    DoesNotStoreEdit,
    IgnoresEdit,
    HidesEdit,
    EditsLastEntry,
    DoesNotStoreDeletion,
    DoesNotStoreEmptyList,
    HidesDeletion,
    DeletesLastEntry,
    DeletesByTitle,
    DoublesQuotes,
    SavesOnRotation,
    /// An app may mean these three.
    DropsQuotes,
    PinningDeletes,
    /// The title with quotes begins with this letter, and so does the plain one of its control.
    LosesTitlesWithQ,
}

type Entries = Vec<(String, String)>;

/// The app's data has `stored`, and `shown` stands for its memory.
fn entries(app: &AppState, key: &str) -> Entries {
    app.data.get(key).map_or_else(Vec::new, |text| serde_json::from_str(text).unwrap())
}

fn put(app: &mut AppState, key: &str, entries: &Entries) {
    app.save(key, &json!(entries).to_string());
    for (index, (title, _)) in entries.iter().enumerate().filter(|_| key == "shown") {
        app.save(&format!("row{index}"), title);
    }
}

fn draw(app: &AppState, fault: Fault) -> String {
    if app.activity() == "EditorActivity" {
        let of_entry = if app.field("index").is_empty() { "" } else { "Button 'Delete'\nButton 'Pin'" };
        return format!("EditText hint=Title #title\nEditText hint=Notes #notes\nButton 'Save'\nButton 'Cancel'\n{of_entry}");
    }
    let folded = |text: &str| if fault == Fault::SearchesByCase { text.to_owned() } else { text.to_lowercase() };
    let shown = entries(app, "shown").into_iter().enumerate();
    let found = shown.filter(|(_, (title, _))| folded(title).contains(&folded(app.field("search"))));
    let rows: String = found.map(|(index, _)| format!(" TextView '$row{index}' clickable\n")).collect();
    format!("Button 'Add'\nEditText hint=Search #search\nListView\n{rows}")
}

fn launch(app: &mut AppState, fault: Fault) {
    let mut all = entries(app, "stored");
    match fault {
        Fault::StoresNothing => all.clear(),
        Fault::LoadsTwice => all.extend(all.clone()),
        Fault::DropsNotes => all.iter_mut().for_each(|(_, notes)| notes.clear()),
        Fault::DoublesQuotes => all.iter_mut().for_each(|(title, _)| *title = title.replace('\'', "''")),
        Fault::LosesTitlesWithQ => all.retain(|(title, _)| !title.starts_with('Q')),
        _ => {}
    }
    put(app, "shown", &all);
}

fn press_in_editor(app: &mut AppState, button: &str, fault: Fault) {
    let mut all = entries(app, "shown");
    let mut typed = (app.field("title").to_owned(), app.field("notes").to_owned());
    typed.0.retain(|letter| letter != '"' || fault != Fault::DropsQuotes);
    let index = app.field("index").parse::<usize>().ok();
    match (button, index, fault) {
        ("Save", None, _) => all.push(typed),
        ("Save", Some(_), Fault::IgnoresEdit) => {}
        ("Save", Some(_), Fault::EditsLastEntry) => *all.last_mut().unwrap() = typed,
        ("Save", Some(index), _) | ("Cancel", Some(index), Fault::KeepsCancelledEdit) => all[index] = typed,
        ("Delete", _, Fault::DeletesLastEntry) => _ = all.pop(),
        ("Delete", _, Fault::DeletesByTitle) => all.retain(|(title, _)| *title != typed.0),
        ("Delete", Some(index), _) | ("Pin", Some(index), Fault::PinningDeletes) => _ = all.remove(index),
        ("Cancel" | "Pin", ..) => {}
        _ => return,
    }
    let is_hit = |of_edit, of_deletion| match button {
        "Save" => index.is_some() && fault == of_edit,
        _ => fault == of_deletion,
    };
    let skips_empty = all.is_empty() && fault == Fault::DoesNotStoreEmptyList;
    if !is_hit(Fault::DoesNotStoreEdit, Fault::DoesNotStoreDeletion) && !skips_empty {
        put(app, "stored", &all);
    }
    if !is_hit(Fault::HidesEdit, Fault::HidesDeletion) {
        put(app, "shown", &all);
    }
    app.finish();
}

fn recipes(fault: Fault) -> ScriptedApp {
    let react = move |app: &mut AppState, input: Input| match (input, app.activity()) {
        (Input::Launch, _) => launch(app, fault),
        (Input::Touch(button), "EditorActivity") => press_in_editor(app, button, fault),
        (Input::Rotate, "EditorActivity") if fault == Fault::SavesOnRotation => {
            let all = [entries(app, "shown"), vec![(app.field("title").to_owned(), String::new())]].concat();
            put(app, "shown", &all);
        }
        (Input::Touch("Add"), _) => app.open("EditorActivity"),
        (Input::Touch(row), _) => {
            let all = entries(app, "shown");
            let Some(index) = all.iter().position(|(title, _)| title == row) else { return };
            app.open("EditorActivity");
            app.set_field("index", &index.to_string());
            app.set_field("title", &all[index].0);
            app.set_field("notes", &all[index].1);
        }
        _ => {}
    };
    ScriptedApp::new(&["ListActivity", "EditorActivity"], move |app| draw(app, fault), react)
}

fn data_findings(run: &Run) -> Vec<Value> {
    let summary = run.summary();
    summary["findings"].as_array().unwrap().iter().filter(|finding| finding["kind"] == "data").cloned().collect()
}

fn titles(run: &Run) -> Vec<String> {
    data_findings(run).iter().map(|finding| finding["title"].as_str().unwrap().to_owned()).collect()
}

/// The fault's first finding has this rule and title, and a script that fails until the fault is gone.
fn assert_found(fault: Fault, rule: &str, title: &str) {
    let run = Run::of(recipes(fault), OPTIONS);
    let findings = data_findings(run.assert_exit(4));
    let found = &findings[0];
    assert_eq!((&found["rule"], &found["title"], &found["reproduced"]), (&json!(rule), &json!(title), &json!(3)));
    let script = run.path(found["script"].as_str().unwrap());
    let replay = |fault| Run::command(recipes(fault), &format!("replay {} --device jvm --apk {SAMPLE}", script.display()));
    assert_eq!((replay(fault).code, replay(Fault::None).code), (Some(4), Some(0)), "{fault:?}");
}

#[test]
fn faults_of_adding_are_found() {
    assert_found(Fault::StoresNothing, "lost-entry", "A saved entry is gone after a restart");
    assert_found(Fault::LoadsTwice, "duplicate", "Each entry is listed twice after a restart");
    assert_found(Fault::DropsNotes, "lost-field", "A saved field is gone from its entry");
    assert_found(Fault::DoublesQuotes, "changed-text", "Text with quotes and emoji comes back changed");
    assert_found(Fault::SavesOnRotation, "duplicate", "Rotating a form saves its entry more than once");
    assert_found(Fault::SearchesByCase, "search", "A search in lower case misses an entry");
}

#[test]
fn faults_of_editing_are_found() {
    assert_found(Fault::KeepsCancelledEdit, "cancelled-edit", "A cancelled edit is kept");
    assert_found(Fault::DoesNotStoreEdit, "lost-edit", "A saved edit is gone after a restart");
    assert_found(Fault::IgnoresEdit, "lost-edit", "A saved edit is not kept");
    assert_found(Fault::HidesEdit, "stale-list", "The list does not show an edit");
    assert_found(Fault::EditsLastEntry, "other-entry", "An edit changes another entry");
}

#[test]
fn faults_of_deleting_are_found() {
    assert_found(Fault::DoesNotStoreDeletion, "deleted-entry", "A deleted entry comes back after a restart");
    assert_found(Fault::DoesNotStoreEmptyList, "deleted-entry", "A deleted entry comes back after a restart");
    assert_found(Fault::HidesDeletion, "stale-list", "The list still shows a deleted entry");
    assert_found(Fault::DeletesLastEntry, "other-entry", "A deletion removes another entry");
    assert_found(Fault::DeletesByTitle, "other-entry", "Deleting an entry removes another of the same title");
}

#[test]
fn an_app_with_no_fault_passes_every_experiment() {
    let run = Run::of(recipes(Fault::None), OPTIONS);
    assert_eq!(titles(run.assert_exit(0)), [""; 0]);
    let passed = run.events("task_ended").into_iter().filter(|task| task["summary"] == "Nothing was wrong.");
    assert_eq!(passed.count(), 7);
}

#[test]
fn nothing_is_reported_that_is_not_confirmed() {
    let suspects = |run: &Run| run.events("finding").iter().any(|event| event.to_string().contains("comparison"));
    let assert_dropped = |run: Run| {
        assert!(suspects(&run) && titles(run.assert_exit(0)).is_empty(), "{}", run.stdout);
        run
    };
    assert_dropped(Run::of(recipes(Fault::LosesTitlesWithQ), OPTIONS));

    let has_lost = AtomicBool::new(false);
    let loses_once = recipes(Fault::None).and(move |app, input| {
        let has_both = entries(app, "shown").iter().any(|(title, _)| title == "Loquat");
        if input == Input::Launch && has_both && !has_lost.swap(true, Ordering::Relaxed) {
            put(app, "shown", &Vec::new());
        }
    });
    assert_dropped(Run::of(loses_once, OPTIONS));
}

#[test]
fn what_follows_a_gap_in_the_device_is_not_reported() {
    let app = recipes(Fault::StoresNothing).and(|app, input| {
        if input == Input::Touch("Save") {
            app.meet_gap("network example.org", "there is no network to reach example.org");
        }
    });
    assert_eq!(titles(Run::of(app, OPTIONS).assert_exit(0)), [""; 0]);
}

#[test]
fn without_the_gate_it_gets_a_tenth_of_the_actions_and_does_not_fail_the_run() {
    let tasks = |run: &Run| {
        run.events("task_started").iter().filter(|task| task["goal"].as_str().unwrap().starts_with("See that")).count()
    };
    assert_eq!(tasks(&Run::of(recipes(Fault::StoresNothing), "--max-actions 150 --repro-time 5m")), 0);
    let run = Run::of(recipes(Fault::StoresNothing), "--max-actions 250 --repro-time 5m");
    assert_eq!(titles(run.assert_exit(0)), ["A saved entry is gone after a restart"]);
}

#[test]
fn a_gate_that_could_find_nothing_is_refused() {
    let app = || recipes(Fault::None);
    assert!(Run::of(app(), "--fail-on data").assert_exit(2).stderr.contains("leave out --no-repro"));
    assert!(Run::of(app(), &format!("{OPTIONS} --app-network")).assert_exit(2).stderr.contains("what a server keeps"));
    assert!(Run::of(app(), &format!("{OPTIONS} --strategy random")).assert_exit(2).stderr.contains("--strategy rules"));
    let phone = ScriptedTarget { kind: DeviceKind::Adb, ..app().into() };
    assert!(Run::of(phone, OPTIONS).assert_exit(2).stderr.contains("only on the JVM device"));
}

/// A model that proposes to pin an entry, and gives this verdict on whatever it is asked.
fn model(is_bug: bool) -> Server {
    Server::start(move |number, request| {
        let fields = &request["response_format"]["json_schema"]["schema"]["properties"];
        if fields["is_bug"].is_object() {
            says(request, &json!({"reason": "Nobody would want that.", "is_bug": is_bug}))
        } else if fields["checks"].is_object() {
            let steps = ["Damson", "Pin"].map(|name| json!({"action": "touch", "name": name}));
            says(request, &json!({"checks": [{"claim": "Pinning keeps it.", "steps": steps, "entry_is_shown": true}]}))
        } else {
            obeys_schema(number, request)
        }
    })
}

#[test]
fn a_suspicion_is_reported_only_if_the_model_agrees() {
    assert_eq!(titles(Run::of(recipes(Fault::DropsQuotes), OPTIONS).assert_exit(0)), [""; 0]);
    let judged = |is_bug| Run::of(recipes(Fault::DropsQuotes), &model(is_bug).options(OPTIONS));
    assert_eq!(titles(judged(false).assert_exit(0)), [""; 0]);
    let findings = data_findings(judged(true).assert_exit(4));
    assert_eq!(findings[0]["rule"], "changed-text");
    assert!(findings[0]["detail"].as_str().unwrap().ends_with("In the model's opinion: Nobody would want that."));
}

#[test]
fn a_proposed_check_is_played_again_with_no_more_calls() {
    let server = model(true);
    let run = Run::of(recipes(Fault::None), &server.options("--fail-on data --max-actions 600 --repro-time 5m"));
    let plays = run.assert_exit(0).events("task_started").into_iter().filter(|task| task.to_string().contains("Pinning"));
    let calls = server.requests().into_iter().filter(|request| request.to_string().contains("entry_is_shown"));
    assert!(plays.count() > 1 && calls.count() == 1);

    let run = Run::of(recipes(Fault::PinningDeletes), &server.options(OPTIONS));
    assert_eq!(titles(run.assert_exit(4)), ["An entry is gone that should be kept"]);
}
