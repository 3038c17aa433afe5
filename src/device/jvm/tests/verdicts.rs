//! Whose fault each way of failing is, with `tests/apps/faults`.

use std::collections::BTreeSet;

use super::*;
use crate::crash::{Crash, Gap};

const APK: &str = "tests/apps/faults.apk";

struct Faults<'a> {
    app: &'a mut Checks,
    activity: &'static str,
    /// What the app tries to connect to. It is outside the sandbox.
    server: TcpListener,
}

impl<'a> Faults<'a> {
    fn on(app: &'a mut Checks, activity: &'static str) -> Self {
        Self { app, activity, server: TcpListener::bind("127.0.0.1:0").unwrap() }
    }

    /// In a new process.
    fn open(&mut self) -> &mut Checks {
        self.app.0.stop().unwrap();
        let activity = format!("droidagent.faults.{}", self.activity);
        let uri = Some(format!("http://{}/", self.server.local_addr().unwrap()));
        self.app
            .0
            .open(&Intent { action: Some("android.intent.action.VIEW".into()), uri, ..Intent::to_activity(&activity) })
            .unwrap();
        self.app
    }

    fn entries_of(&mut self, button: &str) -> Vec<LogEntry> {
        let result = self.open().try_tap(button);
        assert!(matches!(result, Ok(()) | Err(DeviceError::Restarted(_))), "{button}: {result:?}");
        let log = self.app.0.drain_log().join("\n");
        let entries = self.app.log_entries();
        // The log that a person reads has them too.
        for entry in &entries {
            match entry {
                LogEntry::Crash(crash) => {
                    let logged = crate::crash::scan(log.lines(), Some(&crash.package));
                    assert!(logged.contains(&Crash { doubt: None, ..crash.clone() }), "{button}: {log}");
                }
                LogEntry::Gap(_) => assert!(log.contains("DeviceGap: GAP "), "{button}: {log}"),
            }
        }
        entries
    }

    fn crash_of(&mut self, button: &str) -> Crash {
        let entries = self.entries_of(button);
        let [.., LogEntry::Crash(crash)] = &entries[..] else { panic!("{button}: {entries:#?}") };
        crash.clone()
    }

    /// A crash that the device has no doubt about.
    fn own_crash_of(&mut self, button: &str) -> Crash {
        let crash = self.crash_of(button);
        assert_eq!(crash.doubt, None, "{button}: {}", crash.trace);
        assert!(crash.top_app_frame.is_some(), "{button}: {}", crash.trace);
        crash
    }

    fn fatal_gap_of(&mut self, button: &str) -> GapKind {
        let entries = self.entries_of(button);
        let [LogEntry::Gap(Gap { kind, trace: Some(_), .. })] = &entries[..] else { panic!("{button}: {entries:#?}") };
        *kind
    }
}

#[test]
fn freezes_are_told_from_waits() {
    on_one_device(
        APK,
        &[
            a_main_thread_that_the_app_holds_up_is_an_anr_with_an_id_of_its_own,
            short_waits_polling_and_the_devices_own_delays_are_not_the_apps_anr,
        ],
    );
}

fn a_main_thread_that_the_app_holds_up_is_an_anr_with_an_id_of_its_own(app: &mut Checks) {
    let mut faults = Faults::on(app, "Freezes");
    let mut ids = BTreeSet::new();
    for button in ["Wait", "Latch", "Semaphore", "Long sleep", "Join", "Watch the clock", "Spin"] {
        let crash = faults.own_crash_of(button);
        assert_eq!(crash.kind, Kind::Anr, "{button}");
        assert!(faults.app.0.jvm.is_some(), "{button} needed a new JVM");
        if button == "Spin" {
            assert!(crash.headline().contains("Freezes.spin("), "{}", crash.trace);
        } else {
            assert_eq!(faults.own_crash_of(button).id, crash.id, "{button}");
        }
        assert!(ids.insert(crash.id), "{button}");
    }
    let deadlock = faults.own_crash_of("Deadlock");
    assert!(deadlock.headline().contains("Freezes.deadlock("), "{}", deadlock.trace);
    assert!(deadlock.trace.contains("held by \"worker\""), "{}", deadlock.trace);
    assert_eq!(faults.open().status(), "ready");
}

fn short_waits_polling_and_the_devices_own_delays_are_not_the_apps_anr(app: &mut Checks) {
    let mut faults = Faults::on(app, "Freezes");
    assert_eq!(faults.entries_of("Short waits"), []);
    assert_eq!(faults.app.status(), "waited 4 s");
    assert_eq!(faults.entries_of("Poll"), []);
    assert_eq!(faults.app.status(), "ready");
    assert!(faults.crash_of("Locate").doubt.unwrap().gap.contains("LocationManager"));
    assert_eq!(faults.fatal_gap_of("Read a pipe"), GapKind::Hang);
}

#[test]
fn timers_exits_gaps_and_crashes_are_told_apart() {
    on_one_device(
        APK,
        &[
            the_jdks_timers_and_timed_waits_follow_the_virtual_clock,
            an_exit_after_arranging_a_restart_or_closing_the_app_is_no_crash,
            what_the_device_lacks_is_a_gap_or_a_doubt_of_its_kind,
            what_would_fail_on_a_phone_too_is_the_apps_crash,
        ],
    );
}

fn what_would_fail_on_a_phone_too_is_the_apps_crash(app: &mut Checks) {
    let mut faults = Faults::on(app, "Throws");
    for (button, class) in [
        ("Method", "NoSuchMethodError"),
        ("Field", "NoSuchFieldError"),
        ("Class", "ClassNotFoundException"),
        ("Cipher", "NoSuchAlgorithmException"),
        ("Digest", "NoSuchAlgorithmException"),
        ("Root", "IOException"),
        ("Leak", "OutOfMemoryError"),
    ] {
        let crash = faults.own_crash_of(button);
        assert!(crash.root_cause.unwrap().ends_with(class), "{button}: {}", crash.trace);
    }
    assert_eq!(faults.own_crash_of("Halt").kind, Kind::Exit);
    assert!(faults.crash_of("Play services").doubt.unwrap().gap.contains("Play services"));
    assert_eq!(faults.entries_of("Quit"), []);
    assert_eq!(faults.entries_of("Log lookalikes"), []);
    assert_eq!(faults.app.status(), "logged");
}

fn an_exit_after_arranging_a_restart_or_closing_the_app_is_no_crash(app: &mut Checks) {
    let mut faults = Faults::on(app, "Exits");
    for button in ["New task", "Alarm", "Finish"] {
        assert_eq!(faults.entries_of(button), [], "{button}");
    }
    assert_eq!(faults.own_crash_of("Fail").kind, Kind::Exit);
}

fn what_the_device_lacks_is_a_gap_or_a_doubt_of_its_kind(app: &mut Checks) {
    let mut faults = Faults::on(app, "Throws");
    assert_eq!(faults.fatal_gap_of("Provider"), GapKind::Platform);
    assert!(faults.crash_of("Packages").doubt.unwrap().gap.contains("the program pm is missing"));
    assert!(faults.crash_of("Icon").doubt.unwrap().gap.contains("WebViewProvider.getFavicon"));
    assert!(faults.crash_of("Connect").doubt.unwrap().gap.contains("no network"));

    let refused = |host: &str| {
        LogEntry::Gap(Gap {
            kind: GapKind::Network,
            subject: Some(host.to_owned()),
            cause: format!("there is no network to reach {host}"),
            trace: None,
        })
    };
    faults.open().perform(Gesture::Wait { millis: 1000 });
    assert_eq!(faults.entries_of("Try to connect"), [refused("backend..invalid"), refused("127.0.0.1")]);

    let is_about = |entries: Vec<LogEntry>, kind, subject: &str| {
        let gaps = entries.iter().filter_map(|entry| if let LogEntry::Gap(gap) = entry { Some(gap) } else { None });
        assert!(
            gaps.into_iter().any(|gap| gap.kind == kind && gap.subject.as_deref() == Some(subject)),
            "{entries:#?}"
        );
    };
    is_about(faults.entries_of("Broadcast"), GapKind::Udp, "UDP");
    is_about(faults.entries_of("Tag"), GapKind::Hardware, "NFC");
    assert!(faults.crash_of("Tag").doubt.unwrap().gap.contains("NfcAdapter.getDefaultAdapter"));
    faults.own_crash_of("Other null");
    assert_eq!(faults.own_crash_of("Destroyed instance").headline(), "RangeError at formatDate");

    let tree = faults.open().tap("Web view").0.relay(json!({"op": "snapshot"})).unwrap();
    assert!(tree.to_string().contains("android.webkit.WebView"), "{tree}");
}

fn the_jdks_timers_and_timed_waits_follow_the_virtual_clock(app: &mut Checks) {
    let mut faults = Faults::on(app, "Timers");
    for button in ["Timer", "Executor", "Park", "Monitor"] {
        let app = faults.open().tap(button);
        assert_eq!(app.perform(Gesture::Wait { millis: 25_000 }).status(), "ready", "{button}");
        assert_eq!(app.perform(Gesture::Wait { millis: 5000 }).status(), button);
    }
    // Two timers tick each second, and do not make up for the day that is skipped.
    let app = faults.open().tap("Tick").perform(Gesture::Wait { millis: 10_000 });
    let ticks: u32 = app.perform(Gesture::Wait { millis: 86_400_000 }).tap("Count").status().parse().unwrap();
    assert!((22..40).contains(&ticks), "{ticks}");
}
