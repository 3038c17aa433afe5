//! Runs through the real adb server, on the test phone.

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::json;

use crate::phone::Phone;
use crate::phone::scripted::HARMLESS_CONTROLS;
use crate::phone::state::Quirks;
use crate::rack::{Rack, wait_until};
use crate::support::*;

fn sample(options: &str) -> String {
    format!("--apk {SAMPLE} --device adb {options}")
}

#[track_caller]
fn assert_left_as_found(phone: &Phone) {
    let (settings, refused) = {
        let state = phone.state();
        (state.settings.clone(), state.refused.clone())
    };
    assert_eq!(settings, BTreeMap::from([("global window_animation_scale".into(), "1.5".into())]));
    assert_eq!(refused, [""; 0]);
}

fn covers_the_sample(reader: &str, api: u32) {
    let (rack, phone) = Rack::with_phone(api);
    phone.state().quirks = Quirks::all();
    let run = rack.run(&sample(&format!("--reader {reader} --max-actions 90")));
    let summary = run.assert_exit(1).summary();
    assert_eq!(summary["device"], json!({"kind": "adb", "api": api}));
    assert_eq!(
        (strings(&summary["activities"]["reached"]).len(), summary["crashes"].as_array().unwrap().len()),
        (7, 3),
        "{}",
        run.stdout
    );
    assert_eq!(summary["notices"], json!(["A system dialog was dismissed: Notes"]));
    assert_eq!(summary["screens"], std::fs::read_dir(run.path("screens")).unwrap().count());
    assert_left_as_found(&phone);
}

#[test]
fn the_helper_covers_the_sample() {
    covers_the_sample("helper", 35);
}

#[test]
fn droidbots_service_covers_the_sample() {
    covers_the_sample("droidbot", 24);
}

#[test]
fn uiautomator_covers_the_sample() {
    covers_the_sample("uiautomator", 30);
}

#[test]
fn with_the_helper_an_action_opens_no_connection_while_its_window_stays() {
    let (rack, phone) = Rack::with_scripted_phone(30, &["Count"]);
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("steps.yaml");
    let [few, many] = [1, 101].map(|taps| {
        std::fs::write(&script, format!("format: 1\nsteps: [{}]", vec!["tap: {x: 500, y: 100}"; taps].join(", ")))
            .unwrap();
        let output = finish(rack.droidagent(&format!("replay {} {}", script.display(), sample("--reinstall"))));
        assert!(output.status.success(), "{}", text(&output.stderr));
        let mut state = phone.state();
        assert_eq!(state.scripted().unwrap().events.len(), taps);
        std::mem::take(&mut state.opened).len()
    });
    println!("100 more actions opened {} more connections", many - few);
    assert_eq!(few, many);
}

#[test]
fn a_tree_of_only_system_bars_is_read_again_and_the_app_is_not_relaunched() {
    let (rack, phone) = Rack::with_scripted_phone(32, HARMLESS_CONTROLS);
    phone.state().quirks.has_slow_transitions = true;
    let run = rack.run(&sample("--max-actions 4"));
    assert_eq!((run.assert_exit(0).events("action").len(), run.events("app_launched").len()), (4, 1));
    assert!(run.events("screen_found").len() > 1);
}

#[test]
fn a_debuggable_app_starts_with_seeded_data_and_takes_a_number_as_an_extra() {
    let (rack, phone) = Rack::with_phone(34);
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("steps.yaml");
    let link = "open: {uri: 'reminders://new?title=Tea', extras: {minutes: 45}}";
    let steps = format!("steps:\n- expect: Chores\n- {link}\n- expect: {{name: Minutes, value: '45'}}");
    std::fs::write(&script, steps).unwrap();
    let options = "--device adb --apk tests/apps/reminders.apk --data tests/fixtures/reminders/data --allow-clear-data";
    let replay = || finish(rack.droidagent(&format!("replay {} {options}", script.display())));
    let output = replay();
    assert!(output.status.success(), "{}{}", text(&output.stdout), text(&output.stderr));
    assert_left_as_found(&phone);

    phone.state().has_release_build = true;
    let output = replay();
    let said = text(&output.stdout) + &text(&output.stderr);
    assert!(output.status.code() == Some(3) && said.contains("use a debuggable build"), "{said}");
    assert!(!phone.state().files.contains_key("/data/local/tmp/droidagent-file"));
}

/// Calls `fault` with the run's pid once it is exploring.
fn disturbed(rack: &Rack, phone: &Phone, options: &str, fault: impl FnOnce(u32)) -> Run {
    let (scratch, mut command) = rack.prepare(&sample(options));
    let output = |name: &str| scratch.path().join(name);
    command.stdout(std::fs::File::create(output("out")).unwrap()).stderr(std::fs::File::create(output("err")).unwrap());
    let child = std::cell::RefCell::new(command.spawn().unwrap());
    let ended = || child.borrow_mut().try_wait().unwrap();
    wait_until("the first actions", || phone.state().gestures > 10 || ended().is_some());
    let pid = child.borrow().id();
    fault(pid);
    wait_until("the run's end", || ended().is_some());
    let read = |name| std::fs::read_to_string(output(name)).unwrap();
    Run { code: ended().unwrap().code(), stdout: read("out"), stderr: read("err"), scratch }
}

fn signal(name: &str, pid: u32) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {pid}")]).status().unwrap().success());
}

fn recovers_from(reader: &str, fault: impl FnOnce(&Phone)) {
    let (rack, phone) = Rack::with_scripted_phone(31, HARMLESS_CONTROLS);
    let run = disturbed(&rack, &phone, &format!("--max-actions 40 --reader {reader}"), |_| fault(&phone));
    let summary = run.summary();
    assert_eq!(summary["stopped_because"], "the action limit was reached", "{}", run.stderr);
    assert!(strings(&summary["notices"])[0].starts_with("The device was reconnected"));
    assert_left_as_found(&phone);
}

#[test]
fn a_dropped_link_is_reconnected() {
    for reader in ["helper", "droidbot", "uiautomator"] {
        recovers_from(reader, |phone| phone.state().drop_link());
    }
}

#[test]
fn a_killed_helper_is_started_again() {
    recovers_from("helper", |phone| phone.state().kill_helper());
}

#[test]
fn ctrl_c_writes_the_report_and_restores_the_settings() {
    let (rack, phone) = Rack::with_scripted_phone(34, HARMLESS_CONTROLS);
    let run = disturbed(&rack, &phone, "", |pid| signal("INT", pid));
    assert_eq!(run.assert_exit(3).summary()["stopped_because"], "interrupted");
    assert_left_as_found(&phone);
}

#[test]
fn a_stalled_device_ends_the_run_and_resuming_it_restores_its_settings() {
    let (rack, phone) = Rack::with_scripted_phone(28, HARMLESS_CONTROLS);
    let run = disturbed(&rack, &phone, "--device-timeout 8s", |_| phone.state().stalled = true);
    let summary = run.assert_exit(3).summary();
    assert!(summary["stopped_because"].as_str().unwrap().starts_with("the device was lost"), "{summary}");
    assert!(summary["actions"].as_u64() > Some(0) && run.stderr.contains("the next run on it"));
    phone.state().stalled = false;
    let actions = summary["actions"].as_u64().unwrap() + 3;
    finish(rack.droidagent(&format!("run --max-actions {actions} --resume {}", run.path("").display())));
    assert_eq!((&run.summary()["actions"], &run.summary()["verdict"]), (&actions.into(), &"clean".into()));
    assert_left_as_found(&phone);
}

#[test]
fn after_a_kill_the_next_run_restores_the_settings() {
    let (rack, phone) = Rack::with_scripted_phone(29, HARMLESS_CONTROLS);
    disturbed(&rack, &phone, "", |pid| signal("KILL", pid));
    let left = phone.state().settings["global window_animation_scale"].clone();
    assert_eq!(left, "0");
    assert_eq!(rack.run("--package droidagent.notes --device adb --max-actions 3").summary()["actions"], 3);
    assert_left_as_found(&phone);
}

#[test]
fn a_refused_install_names_its_remedy_and_uninstalls_nothing() {
    let (rack, phone) = Rack::with_scripted_phone(26, HARMLESS_CONTROLS);
    phone.state().install_failure = Some("INSTALL_FAILED_UPDATE_INCOMPATIBLE");
    assert!(rack.run(&sample("")).assert_exit(3).stderr.contains("signed with another key; pass --reinstall"));
    let uninstalls = || phone.state().opened.iter().filter(|service| service.contains("uninstall")).count();
    assert_eq!(uninstalls(), 0);
    rack.run(&format!("--device adb --reinstall --apk {BASE} --apk {SPLIT}")).assert_exit(3);
    let parts = phone.state().opened.iter().filter(|service| service.contains("install-write")).count();
    assert_eq!((uninstalls(), parts), (1, 3));
    assert!(rack.run("--package com.absent --device adb").assert_exit(3).stderr.contains("is not installed"));
    assert_left_as_found(&phone);
}

#[test]
fn a_helper_that_cannot_start_gives_way_to_uiautomator_with_the_reason() {
    let (rack, phone) = Rack::with_scripted_phone(36, HARMLESS_CONTROLS);
    phone.state().helper_failure = Some("java.lang.NoSuchMethodException: connect");
    let summary = rack.run(&sample("--max-actions 5")).assert_exit(0).summary();
    let notice = strings(&summary["notices"])[0];
    assert!(notice.contains("read with uiautomator") && notice.contains("NoSuchMethodException"), "{notice}");
    assert_eq!(summary["actions"], 5);
}

#[test]
fn a_phone_that_cannot_be_driven_says_what_to_do() {
    let (rack, phone) = Rack::with_scripted_phone(27, HARMLESS_CONTROLS);
    phone.state().locked = true;
    assert!(rack.run(&sample("--device-timeout 3s")).assert_exit(3).stderr.contains("its screen is locked; unlock it"));
    phone.state().locked = false;
    phone.state().denies_input = true;
    assert!(rack.run(&sample("")).assert_exit(3).stderr.contains("USB debugging (Security settings)"));
    phone.state().denies_input = false;
    phone.state().helper_failure = Some("java.lang.IllegalStateException: UiAutomationService already registered!");
    assert!(rack.run(&sample("")).assert_exit(3).stderr.contains("another automation tool holds the device"));
    assert_left_as_found(&phone);
}

#[test]
fn a_device_is_never_guessed() {
    let mut rack = Rack::new();
    let with = |rack: &Rack, device: &str| {
        rack.run(&format!("--apk {SAMPLE} --max-actions 1 --deny sync --deny new --device {device}"))
    };
    assert!(with(&rack, "adb").assert_exit(3).stderr.contains("no device is attached"));
    assert!(with(&rack, "auto").assert_exit(0).stderr.contains("Using the JVM device, because no phone"));
    let (first, serial) = rack.attach(35);
    assert!(with(&rack, "auto").assert_exit(2).stderr.contains(&format!("pass --device {serial}")));
    let (second, other) = rack.attach(30);
    second.state().scripted_controls = Some(HARMLESS_CONTROLS);
    let refusal = with(&rack, "adb");
    assert!(refusal.assert_exit(2).stderr.contains(&serial) && refusal.stderr.contains(&other));
    assert!(with(&rack, "typo").assert_exit(3).stderr.contains("no device called typo"));
    assert_eq!(with(&rack, &other).assert_exit(0).summary()["device"]["api"], 30);
    let touched = first.state().opened.len();
    assert_eq!(touched, 0);
}

#[test]
fn doctor_tests_a_phone_and_leaves_nothing_on_it() {
    let (rack, phone) = Rack::with_phone(35);
    let output = finish(rack.droidagent("doctor --device adb"));
    let report = text(&output.stdout);
    println!("{report}");
    assert_eq!(output.status.code(), Some(0), "{}", text(&output.stderr));
    let setup = ["adb", "cache", "Java", "confinement", "device", "input rights", "reader"];
    for row in setup.into_iter().chain(["self-test", "typing", "dialog", "rotation", "crash"]) {
        assert!(report.contains(&format!("ok   {row}")), "{row}");
    }
    assert_eq!(rack.adb(&["shell", "pm", "path", "droidagent.notes"]), "");
    assert_left_as_found(&phone);

    phone.state().is_log_off = true;
    let output = finish(rack.droidagent("doctor --device adb --device-timeout 12s"));
    assert!(output.status.code() == Some(3) && text(&output.stdout).contains("FAIL crash"), "{}", text(&output.stdout));
}

#[test]
fn doctor_says_what_failed_and_offers_a_file_without_the_serial_or_the_home_folder() {
    let mut rack = Rack::new();
    let (phone, serial) = rack.attach(35);
    phone.state().install_failure = Some("INSTALL_FAILED_USER_RESTRICTED");
    let home = tempfile::tempdir().unwrap();
    let cache = home.path().join("cache");
    let mut command = rack.droidagent("doctor --device adb");
    command.env("HOME", home.path()).env("DROIDAGENT_CACHE_DIR", &cache);
    let output = finish(command);
    assert_eq!(output.status.code(), Some(3));
    assert!(text(&output.stdout).contains("FAIL self-test") && text(&output.stdout).contains("Install via USB"));

    let file = cache.join("doctor.txt");
    assert!(text(&output.stdout).contains(&format!("attach {}", file.display())));
    let attachment = std::fs::read_to_string(file).unwrap();
    for expected in ["FAIL self-test", "droidagent/test/phone:35", "install-commit", "<serial>", "~/cache"] {
        assert!(attachment.contains(expected), "{expected}: {attachment}");
    }
    assert!(!attachment.contains(&serial) && !attachment.contains(home.path().to_str().unwrap()), "{attachment}");
}

#[test]
fn doctor_tests_the_jvm_device_when_nothing_is_attached() {
    let output = finish(Rack::new().droidagent("doctor"));
    assert!(output.status.success() && text(&output.stdout).contains("a tap took effect"), "{}", text(&output.stdout));
}
