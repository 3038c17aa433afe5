//! Classes that outlast a process, with `tests/apps/statics`.

use super::*;

const IN_EVERY_PROCESS: &str = "\
order = [Parent, inherited 1, Child, Named, constant 4, Other named]
counters = 1 41 first
failing 1 = ExceptionInInitializerError
failing 2 = NoClassDefFoundError
from another thread = ready
field = fence!
modifiers = static final
members = [NAME, height] [paint]
forName = true true
annotation = true true
enum = true true
property = null
time zone = UTC
cookies = null
provider = 1
log handlers = 0
main thread = main 5 false
inherited = once";

impl Checks {
    /// Whether the new process loaded the app's classes, and what it saw of its statics.
    fn read_start(&mut self) -> (bool, String) {
        let log = self.0.drain_log();
        let seen = Vec::from_iter(log.iter().filter_map(|line| Some(line.split_once(" Statics : ")?.1)));
        (log.iter().any(|line| line.contains("Loading the app's classes")), seen.join("\n"))
    }

    pub(super) fn restart(&mut self) -> &mut Self {
        self.0.stop().unwrap();
        self.relaunch()
    }

    /// The frames of the one crash in the log, down to the framework's.
    fn crash_frames(&mut self) -> Vec<String> {
        let log = self.0.drain_log();
        let trace = log.iter().filter_map(|line| Some(line.split_once("AndroidRuntime: ")?.1.trim().to_owned()));
        trace.filter(|line| !line.starts_with("Process:") && !line.starts_with("...")).collect()
    }
}

#[test]
fn kept_classes_start_each_process_as_fresh_ones_do() {
    let mut app = Checks::launch_apk("tests/apps/statics.apk");
    assert_eq!(app.read_start(), (true, IN_EVERY_PROCESS.into()));
    assert_eq!(app.restart().read_start(), (false, IN_EVERY_PROCESS.into()));
    let with_kept_classes = app.tap("Broken").crash_frames();
    assert!(with_kept_classes.iter().any(|frame| frame.contains("Broken.<clinit>(")), "{with_kept_classes:#?}");
    assert_eq!(app.relaunch().read_start(), (false, IN_EVERY_PROCESS.into()));

    assert!(app.tap("Profile").screen().to_text().contains("jade"));
    app.perform(Gesture::Key(KeyCode::HOME)).0.kill().unwrap();
    let after_kill = app.relaunch().crash_frames().join("\n");
    assert!(
        after_kill.contains("NullPointerException") && after_kill.contains("ProfileActivity.onCreate"),
        "{after_kill}"
    );

    app.0.use_fresh_classes(true).unwrap();
    for _ in 0..2 {
        assert_eq!(app.restart().read_start(), (true, IN_EVERY_PROCESS.into()));
    }
    assert_eq!(app.tap("Broken").crash_frames(), with_kept_classes);
}
