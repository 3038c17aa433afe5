//! The real JVM device, running `tests/apps/checks`: an R8-optimised app with a button for each behaviour.

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod natives;
mod platform;
mod rules;
mod statics;
mod threads;
mod verdicts;
#[cfg(target_os = "linux")]
mod web;

use std::net::TcpListener;
use std::path::Path;

use super::*;
use crate::action::KeyCode;
use crate::apk::Intent;
use crate::crash::{GapKind, Kind, LogEntry};
use crate::device::{Device, Gesture};
use crate::screen::{Direction, Role, Screen, Widget};

const CHECKS: &str = "tests/apps/checks.apk";

pub struct Quiet;

impl Progress for Quiet {
    fn step(&self, _: &str) {}
    fn detail(&self, _: &str) {}
}

struct Checks(JvmDevice);

impl Checks {
    fn launch() -> Self {
        Self::launch_apk(CHECKS)
    }

    fn launch_apk(path: &str) -> Self {
        Self::launch_with(path, JvmOptions::default())
    }

    fn launch_with(path: &str, options: JvmOptions) -> Self {
        let app = App::open(Path::new(path)).unwrap();
        let options = JvmOptions { cache_dir: Some("target/test-cache".into()), ..options };
        let mut device =
            JvmDevice::start(&app, app.launcher().unwrap(), &options, &Interrupt::default(), &Quiet).unwrap();
        device.launch().unwrap();
        Self(device)
    }

    fn screen(&mut self) -> Screen {
        Screen::new(&self.0.snapshot().unwrap())
    }

    fn widget(&mut self, name: &str) -> Widget {
        let screen = self.screen();
        let found = screen.widgets.iter().find(|widget| widget.locator.name.eq_ignore_ascii_case(name));
        found.unwrap_or_else(|| panic!("no {name} in:\n{}", screen.to_text())).clone()
    }

    fn try_tap(&mut self, name: &str) -> Result<(), DeviceError> {
        let widget = self.widget(name);
        self.0.perform(&Gesture::Tap { node: widget.node, at: widget.touch_point.unwrap() })
    }

    fn tap(&mut self, name: &str) -> &mut Self {
        self.try_tap(name).unwrap();
        self
    }

    fn perform(&mut self, gesture: Gesture) -> &mut Self {
        self.0.perform(&gesture).unwrap();
        self
    }

    fn type_into(&mut self, name: &str, text: &str) -> &mut Self {
        let node = self.widget(name).node;
        self.perform(Gesture::SetText { node, text: text.into() })
    }

    fn open(&mut self, activity: &str) -> &mut Self {
        self.0.stop().unwrap();
        self.0.open(&Intent::to_activity(&format!("droidagent.checks.{activity}"))).unwrap();
        self
    }

    fn relaunch(&mut self) -> &mut Self {
        self.0.launch().unwrap();
        self
    }

    /// The first line on screen, where the app says what happened.
    fn status(&mut self) -> String {
        self.screen().content().next().unwrap_or_default().trim_matches('"').to_owned()
    }

    fn log_entries(&mut self) -> Vec<LogEntry> {
        self.0.drain_log();
        self.0.drain_entries().unwrap()
    }

    /// What the app has logged since the last call.
    fn results(&mut self) -> Vec<String> {
        let log = self.0.drain_log();
        log.iter().filter_map(|line| line.split_once(" Check   : ")).map(|(_, result)| result.to_owned()).collect()
    }

    fn results_of(&mut self, button: &str) -> Vec<String> {
        self.results();
        self.tap(button).results()
    }

    fn results_after(&mut self, gesture: Gesture) -> Vec<String> {
        self.perform(gesture).results()
    }
}

/// Each case starts at the app's launch with no data, as each script of a replay does. Starting a JVM takes longer than
/// most cases.
fn on_one_device(apk: &str, cases: &[fn(&mut Checks)]) {
    let mut app = Checks::launch_apk(apk);
    for (index, case) in cases.iter().enumerate() {
        if index > 0 {
            app.0.clear_data().unwrap();
            app.log_entries();
            app.relaunch();
        }
        case(&mut app);
    }
}

fn minutes(count: u64) -> Gesture {
    Gesture::Wait { millis: count * 60_000 }
}

#[test]
fn activities_services_alarms_and_gestures_work() {
    on_one_device(
        CHECKS,
        &[
            results_launch_modes_and_back_follow_the_activity_stack,
            services_start_and_bind_and_the_clock_is_virtual,
            alarms_ring_and_jobs_run_when_their_time_comes,
            a_screen_that_never_rests_is_read_all_the_same,
            converted_code_compares_the_right_way_round,
            a_restart_keeps_the_data_and_not_the_statics,
            the_helper_refuses_a_node_that_a_dialog_has_covered,
            dialogs_menus_toasts_and_every_gesture_work,
        ],
    );
}

fn results_launch_modes_and_back_follow_the_activity_stack(app: &mut Checks) {
    assert_eq!(app.tap("Ask").tap("Again").status(), "second got a new intent");
    assert_eq!(app.tap("Answer").status(), "request 7 gave 42");
    assert_eq!(app.tap("Ask").perform(Gesture::Key(KeyCode::BACK)).status(), "request 7 gave nothing");
    assert_eq!(app.tap("Ask").tap("Home").status(), "home got a new intent");
    assert_eq!(app.perform(Gesture::Rotate).status(), "provider started true, recreated");
    assert_eq!(app.perform(Gesture::Key(KeyCode::BACK)).screen().activity, None);
}

fn services_start_and_bind_and_the_clock_is_virtual(app: &mut Checks) {
    assert_eq!(app.tap("Start service").status(), "the service announced its start");
    assert_eq!(app.tap("Bind service").status(), "bound after 1 start");
    assert_eq!(app.tap("Sleep an hour").status(), "asleep");
    assert_eq!(app.perform(Gesture::Wait { millis: 3_600_000 }).status(), "slept 60 minutes");
}

fn alarms_ring_and_jobs_run_when_their_time_comes(app: &mut Checks) {
    app.open("Later");
    assert_eq!(app.tap("Set alarm").tap("Clear alarm").screen().last_alarm, None);
    assert_eq!(app.tap("Schedule").tap("Pending").status(), "1 pending");
    assert_eq!(app.perform(Gesture::Wait { millis: 3_600_000 }).screen().toasts, ["job 7 ran"]);
    assert_eq!(app.tap("Pending").status(), "0 pending");
    let millis = app.tap("Set alarm").screen().last_alarm.unwrap();
    assert_eq!(app.perform(Gesture::Wait { millis: millis - 60_000 }).status(), "0 pending");
    assert_eq!(app.perform(Gesture::Wait { millis: 60_000 }).status(), "ringing");

    app.open("Later").tap("Set alarm").tap("Schedule").perform(Gesture::Key(KeyCode::HOME)).0.kill().unwrap();
    assert_eq!(app.relaunch().perform(Gesture::Wait { millis: 3_600_000 }).screen().toasts, ["job 7 ran"]);
    assert!(app.screen().last_alarm.is_some(), "an alarm outlasts a kill");
    assert_eq!(app.open("Later").screen().last_alarm, None, "but not a force-stop");
}

fn a_screen_that_never_rests_is_read_all_the_same(app: &mut Checks) {
    app.open("Later");
    let snapshot = app.tap("Flicker").0.relay(json!({"op": "snapshot"})).unwrap();
    assert_eq!(snapshot["settled"], false);
    assert_eq!(app.tap("Pending").status(), "0 pending");
}

fn converted_code_compares_the_right_way_round(app: &mut Checks) {
    assert_eq!(app.tap("Compare").status(), "true true false false true");
}

fn a_restart_keeps_the_data_and_not_the_statics(app: &mut Checks) {
    assert_eq!(app.tap("Count").tap("Count").status(), "static 2, saved 2");
    app.0.stop().unwrap();
    assert_eq!(app.relaunch().tap("Count").status(), "static 1, saved 3");
    app.0.clear_data().unwrap();
    assert_eq!(app.relaunch().tap("Count").status(), "static 1, saved 1");
}

fn dialogs_menus_toasts_and_every_gesture_work(app: &mut Checks) {
    assert_eq!(app.tap("Controls").tap("Dialog").screen().to_text(), "\"Sure?\"\n[e1] button \"YES\" id=button1");
    assert_eq!(app.tap("Yes").status(), "confirmed");
    assert_eq!(app.tap("Menu").tap("Last").status(), "chose Last");
    assert_eq!(app.tap("Menu").perform(Gesture::Key(KeyCode::BACK)).status(), "chose Last");
    assert_eq!(app.tap("Toast").screen().toasts, ["Toasted 🍞"]);
    let hold = app.widget("Hold");
    assert_eq!(app.perform(Gesture::LongTap { node: hold.node, at: hold.touch_point.unwrap() }).status(), "held");
    assert_eq!(
        app.type_into("Search", "old").type_into("Search", "чай 🍵").perform(Gesture::Key(KeyCode::ENTER)).status(),
        "searched чай 🍵"
    );

    for (forward, back, first) in
        [(Direction::Down, Direction::Up, "Row 0"), (Direction::Right, Direction::Left, "Column 0")]
    {
        let lists = app.screen().widgets.into_iter().filter(|widget| widget.locator.role == Role::List);
        let node = lists.filter(|list| list.scrolls == [forward]).find_map(|list| list.node);
        assert!(!app.perform(Gesture::Scroll { node, direction: forward }).screen().to_text().contains(first));
        assert!(app.perform(Gesture::Scroll { node, direction: back }).screen().to_text().contains(first));
    }

    assert_eq!(app.perform(Gesture::Rotate).status(), "landscape");
    let png = app.0.screenshot().unwrap().unwrap();
    assert_eq!(&png[16..24], [1320u32.to_be_bytes(), 600u32.to_be_bytes()].concat());
}

fn the_helper_refuses_a_node_that_a_dialog_has_covered(app: &mut Checks) {
    let hold = app.tap("Controls").widget("Hold");
    app.tap("Dialog");
    let tap = app.0.perform(&Gesture::Tap { node: hold.node, at: hold.touch_point.unwrap() });
    assert!(matches!(tap, Err(DeviceError::Stale)));
    assert_eq!(app.status(), "Sure?");
}

#[test]
fn the_device_goes_on_after_the_app_fails() {
    on_one_device(CHECKS, &[crashes_gaps_and_exits_are_told_apart, a_frozen_app_is_ended_and_keeps_its_data]);
}

fn crashes_gaps_and_exits_are_told_apart(app: &mut Checks) {
    // The second transaction would fail on a lock, or on the table, if the first were left open.
    for button in ["Crash in a thread", "Crash in a transaction", "Crash in a transaction"] {
        let entries = app.tap("Failures").tap(button).log_entries();
        let [LogEntry::Crash(crash)] = &entries[..] else { panic!("{button}: {entries:?}") };
        assert_eq!(crash.root_cause.as_deref(), Some("java.lang.UnsupportedOperationException"));
        app.relaunch();
    }
    let entries = app.tap("Failures").tap("Native call").log_entries();
    assert!(matches!(&entries[..], [LogEntry::Gap(gap)] if gap.kind == GapKind::NativeCode), "{entries:?}");
    let entries = app.relaunch().tap("Failures").tap("Give up").log_entries();
    assert!(matches!(&entries[..], [LogEntry::Crash(crash)] if crash.kind == Kind::Exit), "{entries:?}");
    assert_eq!(app.screen().activity, None);
    assert_eq!(app.relaunch().status(), "provider started true");
}

fn a_frozen_app_is_ended_and_keeps_its_data(app: &mut Checks) {
    let entries = app.tap("Count").tap("Failures").tap("Hang").log_entries();
    assert!(matches!(&entries[..], [LogEntry::Crash(crash)] if crash.kind == Kind::Anr), "{entries:?}");
    assert_eq!(app.relaunch().tap("Count").status(), "static 1, saved 2");
}

/// What the app manages when it goes for a file, a port and a variable of the test's.
fn escapes(app: &mut Checks, confinement: Confinement, network: bool) -> [String; 4] {
    let outside = tempfile::tempdir().unwrap();
    let file = outside.path().join("diary.txt");
    std::fs::write(&file, "private").unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port().to_string();

    app.0.shut_down();
    (app.0.toolbox.confinement, app.0.toolbox.network) = (confinement, network);
    app.relaunch().tap("Escapes");
    let path = file.to_str().unwrap();
    let results = [("Read", path), ("Delete", path), ("Connect", &port), ("Variable", "CARGO_MANIFEST_DIR")]
        .map(|(attempt, target)| app.type_into("Target", target).tap(attempt).status());
    assert_eq!(file.exists(), results[1] == "Delete gave false");
    results
}

#[test]
fn each_kind_of_confinement_keeps_the_app_from_the_files_ports_and_variables_that_it_reaches_with_none() {
    let app = &mut Checks::launch();
    let kinds = Confinement::candidates();
    assert!(!kinds.is_empty());
    for kind in kinds {
        let expected = ["Read was refused", "Delete gave false", "Connect was refused", "Variable gave null"];
        assert_eq!(escapes(app, kind.clone(), false), expected, "{kind:?}");
        assert_eq!(
            escapes(app, kind.clone(), true)[..3],
            [expected[0], expected[1], "Connect gave true"],
            "{kind:?} with a network"
        );
    }
    assert_eq!(
        escapes(app, Confinement::None, false)[..3],
        ["Read gave private", "Delete gave true", "Connect gave true"]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_jvm_that_has_grown_large_is_replaced_at_the_next_launch() {
    let mut checks = Checks::launch();
    assert_eq!(checks.relaunch().0.jvm().unwrap().launches, 2);
    checks.0.jvm().unwrap().max_megabytes = 100;
    assert_eq!(checks.relaunch().0.jvm().unwrap().launches, 1);
    assert!(!checks.screen().widgets.is_empty());
}
