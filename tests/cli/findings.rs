//! Findings that are not crashes, and the device's configuration, on real devices.

use std::path::Path;

use serde_json::{Value, json};

use crate::rack::Rack;
use crate::support::*;

const SCREEN_WIDTH: u32 = 600;

fn replay(path: &Path, options: &str) -> (Option<i32>, String) {
    let mut command = droidagent();
    command.arg("replay").arg(path).args(["--device", "jvm"]).args(options.split_whitespace());
    let output = finish(command);
    (output.status.code(), text(&output.stdout) + &text(&output.stderr))
}

/// The finding's own picture has a red line along the top of its control's bounds.
fn assert_is_marked(run: &Run, finding: &Value) {
    let picture = image::open(run.path(finding["picture"].as_str().unwrap())).unwrap().into_rgb8();
    let [left, top, right, _]: [u32; 4] = serde_json::from_value(finding["control"]["bounds"].clone()).unwrap();
    let in_picture = |pixels: u32| pixels * picture.width() / SCREEN_WIDTH;
    let [red, green, _] = picture.get_pixel(in_picture((left + right) / 2), in_picture(top) - 1).0;
    assert!(red > 150 && green < 100, "{finding}");
}

#[test]
fn a_fault_in_compose_is_traced_to_its_composable_and_line() {
    let run = Run::of(
        required("COMPOSE_APK", "target/compose-app.apk"),
        "--launcher .FlawsActivity --max-actions 1 --repro-time 1s",
    );
    let source = include_str!("../compose-app/src/Flaws.kt");
    let line = |mark: &str| source.lines().position(|line| line.ends_with(&format!("// {mark}"))).unwrap() + 1;
    let places = run.assert_exit(0).of_findings("where");
    for expected in [
        format!("Flaws.kt:{}, composable Flaws, in FlawsActivity", line("contrast")),
        format!("Flaws.kt:{}, composable Flaws, test tag share, in FlawsActivity", line("share")),
        format!("Flaws.kt:{}, composable Flaws, test tag remove, in FlawsActivity", line("remove")),
    ] {
        assert!(strings(&places).contains(&expected.as_str()), "{expected}: {places}");
    }
}

#[test]
fn each_planted_fault_is_found_once_and_its_script_fails_until_it_is_fixed() {
    let run = Run::of(FLAWS, "--max-actions 60 --repro-time 5m --fail-on state-loss,layout,accessibility");
    let rules = run.assert_exit(4).of_findings("rule");
    let mut rules = strings(&rules);
    rules.sort();
    assert_eq!(
        rules,
        [
            "contrast",
            "contrast",
            "control",
            "cut-text",
            "duplicate-label",
            "label",
            "overlap",
            "system-bar",
            "touch-target",
            "unreachable"
        ]
    );
    assert_eq!(run.of_findings("reproduced"), json!([3, 3, 3, 3, 3, 3, 3, 3, 3, 3]));
    let summary = run.read("summary.md");
    assert!(summary.contains("cannot be seen") && summary.lines().count() <= 20, "{summary}");
    let (titles, harms) = (run.of_findings("title"), run.of_findings("harm"));
    let place_of = |text: &str| strings(&titles).iter().position(|title| title.contains(text)).unwrap();
    assert!(place_of("cannot be seen") < place_of("too small") && harms[place_of("cannot be seen")] == "high");
    assert_is_marked(&run, &run.summary()["findings"][place_of("too small")]);
    let script_of = |rule: &str| {
        let summary = run.summary();
        let finding = summary["findings"].as_array().unwrap().iter().find(|finding| finding["rule"] == rule).unwrap();
        run.read(finding["script"].as_str().unwrap())
    };
    assert!(script_of("cut-text").ends_with("steps:\n  - configure: {font_scale: 2.0}\n"), "{}", script_of("cut-text"));
    assert!(!script_of("control").contains("configure"));
    let page = run.read("report.html");
    assert!(page.contains("font scale 2</figcaption>") && page.contains("is too small to touch"));

    // Each script gets a new JVM, so only one of each kind is played.
    let scripts = tempfile::tempdir().unwrap();
    for rule in ["contrast", "control", "unreachable"] {
        std::fs::write(scripts.path().join(format!("{rule}.yaml")), script_of(rule)).unwrap();
    }
    let (code, said) = replay(scripts.path(), &format!("--apk {FLAWS}"));
    assert!(code == Some(4) && !said.contains("no sign"), "{said}");
    let (code, said) = replay(scripts.path(), "--apk tests/apps/flaws-fixed.apk");
    assert_eq!(code, Some(0), "{said}");
}

#[test]
fn the_fixed_build_has_no_finding() {
    let run = Run::of("tests/apps/flaws-fixed.apk", "--max-actions 80 --deny activity:Device");
    assert_eq!(run.assert_exit(0).of_findings("title"), json!([]));
    assert!(run.events("screen_variant").len() >= 4);
}

#[test]
fn the_app_gets_each_setting_and_is_refused_what_a_phone_refuses() {
    let folder = tempfile::tempdir().unwrap();
    let scripts = [
        (
            "1-settings",
            "[expect: de-DE de, expect: dark, configure: {locale: ar, dark: false, font_scale: 2, screen: tablet}, expect: right to left, \
             expect: light, expect: font 2.0, expect: width 800, kill, expect: ar ar, configure: {}, expect: de-DE de, expect: width 400]",
        ),
        (
            "2-asking",
            "[expect: granted, configure: {permissions: ask}, expect: denied, touch: Ask, expect: granted, touch: Read]",
        ),
        ("3-denied", "[configure: {permissions: deny}, touch: Ask, expect: denied, touch: Read]"),
        ("4-network", "[touch: Fetch]"),
    ];
    for (name, steps) in scripts {
        std::fs::write(folder.path().join(format!("{name}.yaml")), format!("steps: {steps}")).unwrap();
    }
    let (code, said) = replay(folder.path(), &format!("--apk {FLAWS} --launcher .Device --locale de-DE --dark"));
    assert_eq!(code, Some(1), "{said}");
    for expected in [
        "settings.yaml: no crash",
        "asking.yaml: no crash",
        "SecurityException: Permission Denial",
        "NetworkOnMainThreadException",
    ] {
        assert!(said.contains(expected), "{expected}: {said}");
    }
    assert!(!said.contains("needs a real device"), "{said}");
}

#[test]
fn a_touch_does_its_work_though_it_is_interrupted() {
    let folder = tempfile::tempdir().unwrap();
    for style in ["touch_and_leave", "touch_and_rotate", "touch_and_cancel", "double_touch"] {
        let steps = format!("steps: [configure: {{permissions: ask}}, expect: denied, {style}: Ask, expect: granted]");
        std::fs::write(folder.path().join(format!("{style}.yaml")), steps).unwrap();
    }
    let (code, said) = replay(folder.path(), &format!("--apk {FLAWS} --launcher .Device"));
    assert_eq!((code, said.matches("no crash").count()), (Some(0), 4), "{said}");
}

#[test]
fn counting_methods_adds_no_field_to_the_apps_classes() {
    let run = Run::with(FLAWS, "--launcher .Device --code-coverage --max-actions 1", |command| {
        command.args(["--must-reach", "fields 1"]);
    });
    assert!(run.assert_exit(0).summary()["methods"]["covered"].as_u64() > Some(0));
}

#[test]
fn a_phones_settings_are_changed_for_the_run_and_put_back() {
    let (rack, phone) = Rack::with_phone(35);
    let before = phone.state().settings.clone();
    let options = "--locale de-DE --dark --font-scale 2 --screen small";
    let (scratch, command) = rack.prepare(&format!("--device adb --apk {FIXED} --max-actions 10 {options}"));
    let running = std::thread::spawn(move || finish(command));
    crate::rack::wait_until("the last setting", || {
        phone.state().settings.contains_key("size") || running.is_finished()
    });
    let during = phone.state().settings.clone();
    Run::ended(scratch, running.join().unwrap()).assert_exit(0);
    assert_eq!(
        ["locales", "night", "system font_scale", "size"].map(|name| during.get(name).map_or("", String::as_str)),
        ["de-DE", "yes", "2", "480x852"]
    );
    assert_eq!(phone.state().settings, before);

    let (rack, _phone) = Rack::with_phone(30);
    let run = rack.run(&format!("--device adb --apk {FIXED} --locale de-DE"));
    assert!(run.assert_exit(3).stderr.contains("before Android 13"), "{}", run.stderr);
}
