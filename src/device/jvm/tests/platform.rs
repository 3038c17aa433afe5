//! Android's own library, saved state, checkpoints, and the gestures beyond a touch.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use super::*;
use crate::screen::Picture;

#[test]
fn androids_library_saved_state_and_checkpoints_work() {
    on_one_device(
        CHECKS,
        &[
            androids_library_works_where_the_jdks_differs,
            a_killed_app_comes_back_with_its_saved_state_and_a_checkpoint_gives_its_data_back,
        ],
    );
}

fn androids_library_works_where_the_jdks_differs(app: &mut Checks) {
    app.open("Platform");
    let expected = [
        ("Time zone", "9"),
        ("Key store", "tea"),
        ("Regex", "true"),
        ("Hardware", "sensor true, location true, sdcard true"),
        ("Loopback", "true"),
        ("Blur", "drawn"),
        ("Font", "true"),
        ("Web", "true"),
        ("Parcel", "true"),
        ("Cache", "true"),
        ("Contacts", "[Corner Shop] [+12025550177], then [] of 3"),
    ];
    assert_eq!(expected.map(|(button, _)| app.tap(button).status()), expected.map(|(_, status)| status));
    assert_eq!(app.tap("Park").perform(Gesture::Wait { millis: 2000 }).status(), "2");
    assert!(!Picture::from_png(&app.0.screenshot().unwrap().unwrap()).unwrap().is_blank());

    let node = app.widget("Volume").node;
    assert_eq!(app.perform(Gesture::SetProgress { node, value: 80.0 }).widget("Volume").range.unwrap().2, 80.0);
    let node = app.widget("Address").node;
    let typed = app.perform(Gesture::TypeKeys { node, text: "Tea 4 (u)?".into() }).widget("Address");
    assert_eq!(typed.field.unwrap().value, "Tea 4 (u)?");
}

#[test]
fn https_reaches_the_host_as_on_an_emulator_and_trusts_the_users_authority() {
    let folder = tempfile::tempdir().unwrap();
    let openssl = |arguments: &str| {
        let mut command = Command::new("openssl");
        command.current_dir(folder.path()).args(arguments.split(' ')).stdout(Stdio::piped()).stderr(Stdio::null());
        command
    };
    let certificate = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out ca.pem -subj /CN=host -addext subjectAltName=IP:10.0.2.2";
    assert!(openssl(certificate).status().unwrap().success());
    let mut server = openssl("s_server -www -accept 127.0.0.1:0 -cert ca.pem -key key.pem").spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let port = lines.find_map(|line| line.unwrap().strip_prefix("ACCEPT 127.0.0.1:").map(str::to_owned)).unwrap();

    let results = [Some(folder.path().join("ca.pem")), None].map(|user_ca| {
        let mut app = Checks::launch_with(CHECKS, JvmOptions { app_network: true, user_ca, ..JvmOptions::default() });
        app.open("Platform").type_into("Address", &format!("https://10.0.2.2:{port}/")).tap("Fetch").status()
    });
    server.kill().unwrap();
    server.wait().unwrap();
    assert_eq!(results[0], "200");
    assert!(results[1].starts_with("javax.net.ssl.SSL"), "{}", results[1]);
}

fn a_killed_app_comes_back_with_its_saved_state_and_a_checkpoint_gives_its_data_back(app: &mut Checks) {
    app.tap("Count").0.save_checkpoint(1).unwrap();
    app.tap("Count").perform(Gesture::Key(KeyCode::HOME)).0.destroy_activities().unwrap();
    assert_eq!(app.relaunch().status(), "provider started true, recreated");
    assert_eq!(app.tap("Count").status(), "static 3, saved 3");

    app.perform(Gesture::Key(KeyCode::HOME)).0.kill().unwrap();
    assert_eq!(app.relaunch().status(), "provider started true, recreated");
    assert_eq!(app.tap("Count").status(), "static 1, saved 4");

    app.0.restore_checkpoint(1).unwrap();
    assert_eq!(app.relaunch().tap("Count").status(), "static 1, saved 2");
    assert!(matches!(app.0.restore_checkpoint(2), Err(DeviceError::Declined(_))));
}

#[test]
fn an_edge_to_edge_app_has_system_bars_and_an_activity_in_a_tab_is_read() {
    let mut app = Checks::launch_apk("tests/apps/flaws.apk");
    let screen = app.screen();
    assert_eq!(screen.system_bars.iter().map(|bar| bar.3 - bar.1).collect::<Vec<_>>(), [36, 72]);
    assert_eq!(app.widget("Help").bounds.3, screen.display.3);
    assert_eq!(app.widget("Help").touch_point.filter(|point| point.y >= screen.system_bars[1].1), None);

    app.0.stop().unwrap();
    app.0.open(&Intent::to_activity("droidagent.flaws.Tabs")).unwrap();
    assert!(app.widget("Fetch").touch_point.is_some());
}

#[test]
fn a_phones_full_paths_work_with_and_without_confinement() {
    for unconfined in [false, true] {
        let mut app = Checks::launch_with(CHECKS, JvmOptions { unconfined, ..JvmOptions::default() });
        assert_eq!(app.open("Platform").tap("Paths").status(), "database 7, shared 3, other /sdcard2", "{unconfined}");
    }
}

#[test]
fn classes_and_links_are_resolved_as_on_android() {
    on_one_device(
        "tests/apps/linking.apk",
        &[classes_load_link_and_fail_as_on_art, a_link_with_no_action_reaches_its_activity],
    );
}

fn classes_load_link_and_fail_as_on_art(app: &mut Checks) {
    let screen = app.screen();
    let lines = Vec::from_iter(screen.content().map(|line| line.trim_matches('"').to_owned()));
    let expected = [
        "method: 1",
        "annotation: true",
        "field: adapter",
        "all methods: NoClassDefFoundError",
        "all fields: NoClassDefFoundError",
        "subclass: ClassNotFoundException",
        "frames: Home$Traced.<clinit>(Home.java) Home.frames(Home.java)",
        "reflected: java.lang.reflect.Method",
        "index: length=3; index=7",
        "no field: No field size in class Ldroidagent/linking/Adapter;",
        "characters: ArrayIndexOutOfBoundsException",
        "sign: true",
        "wait: IllegalArgumentException",
        "listed: true",
        "from file: 0",
        "from memory: 0",
        "not in memory: ClassNotFoundException",
        "into no loader: 0",
        "from parent: 1",
    ];
    for line in expected {
        assert!(lines.iter().any(|shown| shown == line), "no {line} in {lines:#?}");
    }
}

fn a_link_with_no_action_reaches_its_activity(app: &mut Checks) {
    app.0.stop().unwrap();
    let activity = "droidagent.linking.Home".to_owned();
    app.0.open(&Intent { activity: Some(activity), uri: Some("notes://7".into()), ..Intent::default() }).unwrap();
    assert!(app.screen().content().any(|line| line.contains("link: notes://7")));
}
