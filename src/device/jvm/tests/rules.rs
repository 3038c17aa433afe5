//! Android's rules and its class library, in `tests/apps/rules`, which targets Android 16.

use super::*;
use crate::configuration::{NetworkFault, Permissions};

const APK: &str = "tests/apps/rules.apk";

#[test]
fn what_a_phone_refuses_is_refused() {
    let mut app = Checks::launch_apk(APK);
    let expected = [
        "no mutability: IllegalArgumentException",
        "mutable and implicit: IllegalArgumentException",
        "exact alarm: SecurityException",
        "inexact alarm: allowed",
        "no export flag: SecurityException",
        "system broadcast: allowed",
        "protected broadcast: SecurityException",
        "implicit to unexported: ActivityNotFoundException",
        "no scheme: ActivityNotFoundException",
        "absent app: ActivityNotFoundException",
        "browser: allowed",
        "call: SecurityException",
        "file address: FileUriExposedException",
        "large extra: TransactionTooLargeException",
        "sees mail: true",
        "sees camera: false",
        "ACCESS_COARSE_LOCATION: true",
        "WRITE_EXTERNAL_STORAGE: false",
        "WRITE_SECURE_SETTINGS: false",
        "vibrate: SecurityException",
        "wake lock: SecurityException",
        "contacts: SecurityException",
        "top of storage: FileNotFoundException",
        "own folder at the top: false",
        "downloads: allowed",
        "job in any service: IllegalArgumentException",
        "persisted job: IllegalArgumentException",
        "no icon: IllegalArgumentException",
        "received: addressed",
        "no service type: MissingForegroundServiceTypeException",
    ];
    assert_eq!(app.results_of("Refusals"), expected);

    app.tap("Lazy service").perform(minutes(1));
    let crashes = Vec::from_iter(app.log_entries().into_iter().filter_map(|entry| match entry {
        LogEntry::Crash(crash) => {
            Some((crash.trace.contains("ForegroundServiceDidNotStartInTimeException"), crash.doubt))
        }
        LogEntry::Gap(_) => None,
    }));
    assert_eq!(crashes, [(true, None)]);
}

#[test]
fn the_library_and_the_framework_are_androids() {
    on_one_device(
        APK,
        &[
            a_screenshot_has_the_apps_colours,
            the_class_library_is_androids,
            time_zones_locales_numbers_and_charsets_are_androids,
            accounts_providers_input_and_binding_are_as_on_a_phone,
        ],
    );
}

fn a_screenshot_has_the_apps_colours(app: &mut Checks) {
    let png = app.0.screenshot().unwrap().unwrap();
    let picture = image::load_from_memory(&png).unwrap().into_rgb8();
    assert_eq!(picture.get_pixel(picture.width() - 1, picture.height() - 100).0, [0x10, 0x80, 0xf0]);
}

#[test]
fn the_system_has_a_phones_answers() {
    let mut app = Checks::launch_apk(APK);
    let mut results = app.results_of("Answers");
    results.sort();
    let expected = [
        "account: added to droidagent.rules",
        "disk: 80",
        "equalizer: 1500",
        "memory: 8 GB, class 256",
        "missing services: []",
        "network: available",
        "parcel: 5",
        "parcelable: true",
        "pdf: %PDF",
        "protection: 1",
        "send: allowed",
        "sent: 7",
        "settings: com.android.settings",
        "signer: CN=Android Debug",
        "sticky: true",
        "task: .Home",
        "validated: true",
        "volume: mounted",
    ];
    assert_eq!(results, expected);
    assert_eq!(app.results_after(minutes(21)), ["job 1: at its deadline", "job 1: stopped"]);
    assert_eq!(app.results_after(minutes(11)), ["job 2: started", "job 2: stopped"]);
    assert_eq!(app.results_of("Folder"), ["folder: backup.txt 3 1"]);
    assert_eq!(app.results_of("Send a key"), ["key: F1"]);
    assert_eq!(app.results_of("terms"), ["link: opened"]);

    let denied = Configuration {
        permissions: Some(Permissions::Deny),
        network: Some(NetworkFault::Offline),
        ..Configuration::default()
    };
    app.0.configure(&denied).unwrap();
    assert!(app.results_after(minutes(1)).contains(&"network: lost".to_owned()));
    assert_eq!([app.results_of("Ask"), app.results_of("Ask")], [["rationale: true"], ["rationale: false"]]);
}

#[test]
fn back_and_the_apps_own_settings_work_as_on_android_16() {
    let mut app = Checks::launch_apk(APK);
    app.results_of("Inner");
    assert_eq!(app.results_after(Gesture::Key(KeyCode::BACK)), ["inner: destroyed"]);
    assert_eq!(app.results_after(Gesture::Key(KeyCode::BACK)), ["trim: 20"]);

    assert_eq!(app.relaunch().results_of("German"), ["home: destroyed", "created: de light"]);
    assert_eq!(app.results_of("Night"), ["home: destroyed", "created: de dark"]);
    app.0.shut_down();
    assert_eq!(app.relaunch().results(), ["created: de dark"]);
    app.0.clear_data().unwrap();
    assert_eq!(app.relaunch().results(), ["created: en_US light"]);
}

fn the_class_library_is_androids(app: &mut Checks) {
    let expected = [
        "standalone day: Mon",
        "narrow: M-J +00:00",
        "offset: true",
        "short time: 2:30 PM",
        "months: 12",
        "collation: -1",
        "lone brace: PatternSyntaxException",
        r"counted braces: [}]a{2}\p{L}\}",
        "desktop class: ClassNotFoundException",
        "loader: null",
        "last: a",
        "methods: [tryAll, tryText]",
        "temporary: true",
        "local name: feed",
        "xerces feature: ParserConfigurationException",
        "patch: allowed",
        "cleartext: Cleartext HTTP traffic to example.com not permitted",
        "shell: [a b, 36] 0",
        "su: IOException",
        "redirected: 4",
        "local host: localhost/127.0.0.1",
        "address: 2001:db8::1",
        "numeric: false true",
        "remove last in a loop: [a]",
        "remove first in a loop: ConcurrentModificationException",
        "key store: BKS",
        "core size: allowed",
        "same host: false",
        "thai calendar: gregory",
        "no locale: allowed",
    ];
    assert_eq!(app.results_of("Library"), expected);
}

fn time_zones_locales_numbers_and_charsets_are_androids(app: &mut Checks) {
    let expected = [
        "offset in 1880: 3208",
        "rules in 1880: +00:53:28",
        "unknown zone: GMT",
        "short zone: GMT+09:00",
        "parsed zone: 2026-07-01T12:00:00Z",
        "skipped hour: 2026-03-29T01:30:00Z",
        "stored zone: true",
        "french week: 2",
        "month alone: czerwca",
        "significant digits: 1200",
        "two groupings: 1,23,45,678",
        "rounded: 1.01",
        "parsed number: 1234.5",
        "collation rules: -1",
        "celtic: 175",
        "encoding: UTF-8",
        "no input: NullPointerException",
        "into itself: IllegalArgumentException",
        "locale's name: Chinese (Traditional Han,Taiwan)",
        "region's code: 419",
        "root is listed: false",
        "own currency: BTC",
        "currency: US Dollar",
        "swedish minus: 2212",
        "dutch debt: -2,00",
        "one emoji: 5",
        "collation elements: 1",
        "fraction: 1.2 1.250000",
        "parsed fraction: 1250",
        "no full stop: 1970-01-02T00:00:00Z",
        "offset after GMT: 1970-01-01T13:00:00Z",
        "zone after parsing: UTC",
        "all styles: AD",
        "scanned: 40960",
    ];
    assert_eq!(app.results_of("Texts"), expected);
}

#[test]
fn urls_files_streams_and_security_classes_are_androids() {
    let expected = [
        "dots: https://example.com/c/d",
        "new query: https://example.com/list/all?page=2",
        "no slash: https://example.com/feed",
        "no authority: file:///sdcard/a",
        "signed port: MalformedURLException",
        "above the root: https://example.com/b",
        "relative: c",
        "proxy: IllegalArgumentException",
        "left to deflate: 9 read, 0",
        "left in an entry: 0",
        "long comment: IllegalArgumentException",
        "inflater: IOException",
        "fields of a frame: 4",
        "first column: 0",
        "array of a list: Object[]",
        "part of a part: IllegalArgumentException",
        "pkcs12: BC",
        r"name: CN=a\>b",
        "old certificate: CN=Android Debug",
        "permission: true",
        "resource: true",
        "class in java: hello",
        "type of a file: application/vnd.android.package-archive",
        "log handler: OwnHandler",
        "shell input: a",
        "library: Dalvik Core Library",
        "versions: 2.1.0 and 0",
        "kernel: Linux",
        "empty parent: a",
        "absent file: open failed: ENOENT (No such file or directory)",
        "written and read: 9 of 8, open false",
        "after a borrowed stream: 1",
        "after a parcel: 1",
        "linked: numbers true 8",
        "copied: 8",
        "mapped: true",
        "page: 4096",
        "variable: tea teapot",
        "watched: ENTRY_DELETE",
        "underscore: my_host.example.com",
        "cookie's name: IllegalArgumentException",
        "cookie's domain: true",
        "type of a folder: text/html",
        "null header: allowed",
        "IPv6 name: ::1",
        "small packets: 80",
        "interrupted pipe: true",
        "channel that does not block: IllegalBlockingModeException",
        "number in one read: 257",
        "stop: UnsupportedOperationException",
        "finalization: allowed",
        "changed a fixed property: false",
        "vector: [a, a]",
        "observer: told",
        "file permission: null",
        "key with no password: true",
        "certificates by BC: CertificateException",
        "notation: viewer",
        "datatypes: DatatypeConfigurationException",
        "cause in XML: null",
        "server's name: example.com",
        "by address: example.com",
        "handshake: SocketTimeoutException",
        "handshake on a socket: SocketTimeoutException",
    ];
    let mut app = Checks::launch_apk(APK);
    let mut results = app.results_of("Streams");
    // A watch service hears from the host's kernel in real time, and its reader rests until then.
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(30);
    while results.len() < expected.len() && std::time::Instant::now() < deadline {
        results.extend(app.results_after(Gesture::Wait { millis: 100 }));
    }
    assert_eq!(results, expected);
}

fn accounts_providers_input_and_binding_are_as_on_a_phone(app: &mut Checks) {
    let expected = [
        "foreign account: SecurityException",
        "own account: true",
        "accounts: 1",
        "no such request: AuthenticatorException",
        "renamed: secret",
        "removed: true",
        "accounts: 1",
        "accounts: 0",
        "region: true false",
        "velocity: -1000",
        "mirror: ]",
        "key label: Q",
        "own icon: true",
        "type of pictures: vnd.android.cursor.dir/image",
        "no grant: -1",
        "removed sticky: null",
        "touch mode after a key: false",
        "recorded by path: true",
        "recorded by file: true",
        "recorded by descriptor: true",
        "last fridays: [Work 2027-03-26T08:00:00Z, Work 2027-04-30T07:00:00Z]",
        "event with no zone: IllegalArgumentException",
        "secure setting: SecurityException",
        "system setting: SecurityException",
        "sync: true 3600",
        "picks pictures: true",
        "blob: 42",
        "grey frame: ff808080",
        "has a compass: true",
        "set the clock: false",
        "highest priority: allowed",
        "service: bound",
        "peeked: true",
        "service: unbound",
        "service: bound again",
        "service: unbound",
        "service: destroyed",
    ];
    assert_eq!(app.results_of("Framework"), expected);
}

#[test]
fn an_app_for_a_newer_android_is_refused_in_a_sentence() {
    let mut app = App::open(Path::new(APK)).unwrap();
    app.min_sdk = API + 1;
    let refusal = JvmDevice::start(&app, "", &JvmOptions::default(), &Interrupt::default(), &Quiet).err().unwrap();
    assert!(refusal.to_string().starts_with("this app needs API 37, and the JVM device is Android 16"), "{refusal}");
}
