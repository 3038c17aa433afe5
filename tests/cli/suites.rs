//! A team's own tests on the JVM device: scripts with sub-flows, seeded data, screenshots, and Maestro's flows.

use std::path::Path;
use std::time::Duration;

use crate::support::*;

const FIXTURES: &str = "tests/fixtures/reminders";

/// The exit code, and all that was printed.
fn replay(scripts: &Path, options: &[&str]) -> (Option<i32>, String) {
    let mut command = droidagent();
    command.arg("replay").arg(scripts).args(["--device", "jvm", "--apk", "tests/apps/reminders.apk"]).args(options);
    let output = assert_cmd::Command::from_std(command).timeout(Duration::from_secs(900)).output().unwrap();
    (output.status.code(), text(&output.stdout) + &text(&output.stderr))
}

#[test]
fn a_suite_of_scripts_and_flows_passes_and_its_sub_flows_are_not_played_alone() {
    let (code, said) = replay(Path::new(FIXTURES), &[]);
    assert!(code == Some(0) && said.contains("12 scripts in ") && said.contains(" s: 12 passed\n"), "{said}");
    assert!(said.contains("fires.yaml (A reminder fires): no crash") && !said.contains("add.yaml: "), "{said}");
}

#[test]
fn seeded_data_is_there_for_each_play_and_what_differs_is_shown() {
    let folder = tempfile::tempdir().unwrap();
    let [data, scripts, out] = ["data", "scripts", "out"].map(|name| folder.path().join(name));
    for name in ["files/motto.txt", "shared_prefs/settings.xml", "databases/reminders.db"] {
        std::fs::create_dir_all(data.join(name).parent().unwrap()).unwrap();
        _ = std::fs::copy(Path::new(FIXTURES).join("data").join(name), data.join(name));
    }
    let rows = "CREATE TABLE reminders (title, due, done); INSERT INTO reminders VALUES ('Sweep', 0, 0)";
    rusqlite::Connection::open(data.join("databases/reminders.db")).unwrap().execute_batch(rows).unwrap();
    std::fs::create_dir(&scripts).unwrap();
    let write = |name: &str, yaml: &str| std::fs::write(scripts.join(name), yaml).unwrap();
    let seeded = "- expect: Chores\n- expect_screenshot: list\n- touch: {name: Delete, in: Sweep}\n- touch: Probe";
    write("list.yaml", &format!("steps:\n{seeded}\n- expect: Motto of 10 bytes"));
    write("coin.yaml", "steps: [touch: Probe, {expect: Heads, timeout: 1ms}]");
    write("silent.yaml", "steps: [{expect_notification: Sweep, timeout: 1ms}]");
    let data = ["--data", data.to_str().unwrap()];

    let (code, said) = replay(&scripts, &[&data[..], &["--update-screenshots", "--repeat", "5"]].concat());
    assert!(code == Some(4) && said.contains(" s: 1 passed, 1 failed, 1 flaky\n"), "{said}");
    assert!(said.contains("coin.yaml: flaky, passed ") && said.contains("and failed all 5 times"), "{said}");
    assert!(scripts.join("screenshots/list/list.png").is_file());

    write("list.yaml", &format!("steps:\n- touch: Done\n{seeded}"));
    let options = [&data[..], &["--step-timeout", "1ms", "--out", out.to_str().unwrap()]].concat();
    let (code, said) = replay(&scripts.join("list.yaml"), &options);
    assert!(code == Some(4) && said.contains("step 3 failed") && said.contains("of the pixels differ"), "{said}");
    let difference = image::open(out.join("failure-1-difference.png")).unwrap().into_rgb8();
    let marked = Vec::from_iter(difference.enumerate_pixels().filter(|(_, _, pixel)| pixel.0 == [230, 0, 120]));
    let checkbox = difference.width() * 2 / 3..difference.width() * 3 / 4;
    assert!(!marked.is_empty() && marked.iter().all(|(x, ..)| checkbox.contains(x)));
}
