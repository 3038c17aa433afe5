use std::io::Write;

use crate::support::*;

fn zip_of(name: &str, bytes: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(bytes).unwrap();
    zip.finish().unwrap().into_inner()
}

/// Makes the only entry claim, in both of its headers, that it unpacks to 100 bytes.
fn understate(mut zip: Vec<u8>) -> Vec<u8> {
    let directory = zip.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    for size in [22, directory + 24] {
        zip[size..size + 4].copy_from_slice(&100u32.to_le_bytes());
    }
    zip
}

#[test]
fn a_bad_apk_gets_one_sentence_and_exit_2() {
    let sample = std::fs::read(SAMPLE).unwrap();
    let bomb = zip_of("AndroidManifest.xml", &vec![0; 100 << 20]);
    let cases = [
        (None, "does not exist"),
        (Some(Vec::new()), "is empty"),
        (Some(sample[..sample.len() / 2].to_vec()), "is cut short"),
        (Some(b"<html>404</html>".to_vec()), "not a zip"),
        (Some(zip_of("BundleConfig.pb", b"")), "bundletool"),
        (Some(zip_of("readme.txt", b"")), "no AndroidManifest.xml"),
        (Some(zip_of("AndroidManifest.xml", b"<manifest/>")), "manifest that cannot be read"),
        (Some(bomb.clone()), "zip bomb"),
        (Some(understate(bomb)), "damaged"),
    ];
    for (bytes, complaint) in cases {
        let folder = tempfile::tempdir().unwrap();
        let apk = folder.path().join("app.apk");
        if let Some(bytes) = bytes {
            std::fs::write(&apk, bytes).unwrap();
        }
        let run = Run::of(&apk, "");
        run.assert_exit(2);
        assert!(run.stderr.contains(complaint) && run.stderr.contains("app.apk"), "{complaint}: {}", run.stderr);
        assert_eq!(run.stderr.lines().count(), 1);
        assert!(!run.path("").exists());
    }
}

#[test]
fn a_bad_option_names_the_next_step() {
    let cases = [
        ("--persona nobody", "use jade"),
        ("--launcher .Nowhere", "inspect apk"),
        ("--deny txet:Pay", "text:Sign out"),
        ("--deny activity:Setings", "names no activity"),
        ("--max-time soon", "like 90s"),
        ("--strategy model", "set OPENAI_API_KEY"),
        ("--base-url localhost:1", "http://"),
    ];
    for (options, advice) in cases {
        let run = Run::of(SAMPLE, options);
        assert!(run.assert_exit(2).stderr.contains(advice), "{options}: {}", run.stderr);
    }
}

#[test]
fn a_persona_in_windows_1252_is_refused_and_not_garbled() {
    let persona = tempfile::NamedTempFile::with_suffix(".yaml").unwrap();
    std::fs::write(&persona, b"name: Zo\xeb\npassword: caf\xe9-42").unwrap();
    let run = Run::of(SAMPLE, &format!("--persona {}", persona.path().display()));
    assert!(run.assert_exit(2).stderr.contains("UTF-8") && !run.stderr.contains("-42"), "{}", run.stderr);
}

#[test]
fn a_file_past_its_limit_is_refused_and_so_is_a_device_that_never_ends() {
    let sparse = tempfile::NamedTempFile::new().unwrap();
    sparse.as_file().set_len(64 << 30).unwrap();
    let huge = sparse.path().display();
    let cases = [
        (format!("--mapping {huge}"), "larger than 1 GiB"),
        (format!("--repro-time 1s --base-apk {SAMPLE} --base-mapping {huge}"), "larger than 1 GiB"),
        (format!("--setup {huge}"), "larger than 1 MiB"),
        ("--setup /dev/zero".to_owned(), "larger than 1 MiB"),
    ];
    for (options, complaint) in cases {
        let run = Run::of(SAMPLE, &options);
        assert!(run.assert_exit(2).stderr.contains(complaint), "{options}: {}", run.stderr);
    }
}

#[test]
fn a_mapping_can_come_from_a_pipe() {
    let mut log = tempfile::NamedTempFile::new().unwrap();
    log.write_all(b"java.lang.IllegalStateException\n\tat a.b.c(SourceFile:1)\n").unwrap();
    let mut command = droidagent();
    command.args(["inspect", "log", "--mapping", "/dev/stdin"]).arg(log.path());
    let mapping = "com.app.Pot -> a.b:\n    1:1:void pour():4:4 -> c\n";
    let output = assert_cmd::Command::from_std(command).write_stdin(mapping).output().unwrap();
    assert!(text(&output.stdout).contains("com.app.Pot.pour"), "{output:?}");
}

#[test]
fn an_earlier_run_is_never_overwritten() {
    let (scratch, command) = Run::prepare(SAMPLE, "");
    std::fs::create_dir(scratch.path().join("run")).unwrap();
    std::fs::write(scratch.path().join("run/events.jsonl"), "earlier").unwrap();
    let run = Run::ended(scratch, finish(command));
    assert!(run.assert_exit(2).stderr.contains("holds an earlier run"));
    assert_eq!(run.read("events.jsonl"), "earlier");
}
