use proptest::prelude::*;

use super::*;

fn logged(pid: u32, tag: &str, text: &str) -> Vec<String> {
    text.lines().map(|line| format!("12-25 10:00:00.000  {pid}  {pid} E {tag}: {line}")).collect()
}

fn fatal(pid: u32, process: &str, trace: &str) -> Vec<String> {
    logged(pid, "AndroidRuntime", &format!("FATAL EXCEPTION: main\nProcess: {process}, PID: {pid}\n{trace}"))
}

fn crashes(lines: &[String]) -> Vec<Crash> {
    let findings = scan(lines.iter().map(String::as_str), "com.app").into_iter();
    findings.filter_map(|finding| if let Finding::Crash(crash) = finding { Some(crash) } else { None }).collect()
}

fn id(trace: &str) -> String {
    crashes(&fatal(1, "com.app", trace)).remove(0).id
}

#[test]
fn the_root_cause_is_the_last_cause_that_is_not_suppressed() {
    let trace = "java.lang.RuntimeException: Unable to start
\tat android.app.ActivityThread.launch(ActivityThread.java:1)
\tSuppressed: java.io.IOException: close
\t\tat com.app.Other.close(Other.java:2)
\tCaused by: java.io.EOFException
Caused by: java.lang.NullPointerException: no: name
\tat com.app.Main.onCreate(Main.java:12)
\t... 9 more";
    let crash = crashes(&fatal(1, "com.app", trace)).remove(0);
    assert_eq!(crash.exception, "java.lang.RuntimeException");
    assert_eq!((crash.root_cause.as_str(), crash.message.as_str()), ("java.lang.NullPointerException", "no: name"));
    assert_eq!(crash.top_app_frame.as_deref(), Some("com.app.Main.onCreate(Main.java:12)"));
}

#[test]
fn a_fingerprint_ignores_lines_messages_and_lambda_numbers_but_not_the_place() {
    let first = id("a.Oops: id 1\n\tat com.app.A.lambda$go$0(A.java:1)");
    assert_eq!(
        first,
        id("a.Oops: id 2\n\tat com.app.A.lambda$go$3(A.java:70)\n\tat com.app.A$$ExternalSyntheticLambda3.run(S:0)")
    );
    assert_ne!(first, id("a.Oops: id 1\n\tat com.app.A.stop(A.java:1)"));
    assert_ne!(first, id("a.Other: id 1\n\tat com.app.A.lambda$go$0(A.java:1)"));
}

#[test]
fn c2_only_a_fatal_record_of_the_app_is_a_crash() {
    let trace = "a.Oops\n\tat com.app.A.go(A.java:1)";
    assert!(crashes(&fatal(1, "com.app.debug", trace)).is_empty());
    assert!(crashes(&logged(1, "System.err", trace)).is_empty());
    assert_eq!(crashes(&fatal(1, "com.app:sync", trace)).len(), 1);
}

#[test]
fn interleaved_processes_keep_their_own_traces() {
    let ours = fatal(1, "com.app", "a.Ours\n\tat com.app.A.go(A.java:1)");
    let theirs = fatal(2, "com.other", "b.Theirs\n\tat com.other.B.go(B.java:1)");
    let mixed: Vec<_> = ours.into_iter().zip(theirs).flat_map(|(a, b)| [a, b]).collect();
    assert_eq!(
        crashes(&mixed).iter().map(|crash| &crash.trace).collect::<Vec<_>>(),
        ["a.Ours\n\tat com.app.A.go(A.java:1)"]
    );
}

#[test]
fn a_gap_is_not_a_crash() {
    let lines = logged(1, "DeviceGap", "GAP: no camera\nGAP: native code\nan.Error\n\tat com.app.A.go(Native Method)");
    let fatal = Gap { cause: "native code".into(), trace: Some("an.Error\n\tat com.app.A.go(Native Method)".into()) };
    let noted = Gap { cause: "no camera".into(), trace: None };
    assert_eq!(scan(lines.iter().map(String::as_str), "com.app"), [Finding::Gap(noted), Finding::Gap(fatal)]);
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn any_trace_after_the_header_is_one_crash(trace in "(Caused by: |\tat |\tSuppressed: |\n|[a-c.:($é ]{1,6}){0,20}", noise: String) {
        let mut lines = fatal(1, "com.app", &trace);
        lines.push(noise);
        prop_assert_eq!(crashes(&lines).len(), 1);
    }
}
