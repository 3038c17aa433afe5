//! Threads, clocks and randomness, in `tests/apps/threads`.

use super::*;

const APK: &str = "tests/apps/threads.apk";
const LISTENING: &str = "0 left over, bound and locked, 12 idle";

impl Checks {
    fn wait(&mut self, seconds: u64) -> &mut Self {
        self.perform(Gesture::Wait { millis: seconds * 1000 })
    }

    fn log_lines_with(&mut self, text: &str) -> Vec<String> {
        self.0.drain_log().into_iter().filter(|line| line.contains(text)).collect()
    }

    fn random_numbers(&mut self) -> Vec<String> {
        self.tap("Random").status().split(' ').map(str::to_owned).collect()
    }
}

#[test]
fn threads_that_wait_for_input_rest_and_end_with_their_process() {
    let mut app = Checks::launch_apk(APK);
    assert_eq!(app.tap("Listen at each launch").status(), LISTENING);
    for _ in 0..2 {
        assert_eq!(app.tap("Talk").status(), "11 21 31");
        assert_eq!(app.tap("Delay").wait(15).status(), "working");
        assert_eq!(app.wait(5).status(), "after 20 s");
        assert_eq!(app.restart().status(), LISTENING);
    }
    assert_eq!(app.tap("Time out").wait(50).status(), "timed out after 50 s");
    assert_eq!(app.tap("Spin").status(), "the other thread ran");
    assert_eq!(app.log_lines_with("time goes on without it"), [""; 0]);

    // A looper that the framework keeps in a static outlasts each crash on it.
    for _ in 0..2 {
        assert_eq!(app.tap("Query").status(), "answered");
        assert_eq!(app.tap("Query with no address").log_lines_with("FATAL EXCEPTION: AsyncQueryWorker").len(), 1);
        assert_eq!(app.relaunch().status(), LISTENING);
    }
    assert_eq!(app.tap("Query").status(), "answered");
}

#[test]
fn the_clocks_and_the_random_numbers_follow_from_the_start_and_the_apps_data() {
    let clocks = |time: &str| format!("{time}:00Z, others {{}}, nanoTime moves true");
    let options = JvmOptions { now: "2031-03-14T01:59".parse().unwrap(), seed: 7, ..JvmOptions::default() };
    let mut app = Checks::launch_with(APK, options);
    let first = app.random_numbers();
    assert_eq!(app.tap("Clocks").status(), clocks("2031-03-14T01:59"));
    assert_eq!(app.tap("Race").status(), "012031425345");

    app.wait(24 * 3600).0.save_checkpoint(1).unwrap();
    let second = app.restart().random_numbers();
    let are_same = Vec::from_iter(first.iter().zip(&second).map(|(first, second)| first == second));
    assert_eq!(are_same, [[false; 9].as_slice(), &[true; 2]].concat());

    app.wait(3600).0.restore_checkpoint(1).unwrap();
    app.0.shut_down();
    assert_eq!(app.relaunch().random_numbers(), second, "in a new JVM");
    assert_eq!(app.tap("Clocks").status(), clocks("2031-03-15T01:59"));

    app.0.clear_data().unwrap();
    assert_eq!(app.relaunch().random_numbers(), first, "with kept classes");
    assert_eq!(app.tap("Clocks").status(), clocks("2031-03-14T01:59"));

    assert!(app.0.set_start("1999-12-31T23:30".parse().unwrap(), 8).unwrap());
    app.0.clear_data().unwrap();
    assert_ne!(app.relaunch().random_numbers()[..9], first[..9]);
    assert_eq!(app.tap("Clocks").status(), clocks("1999-12-31T23:30"));
}
