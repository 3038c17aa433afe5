//! Apps that come in several files, or as Gradle's output.

use std::io::Write;
use std::path::Path;

use serde_json::json;

use crate::support::*;

fn set_of(path: &Path, entries: &[(&str, &str)]) {
    let mut set = zip::ZipWriter::new(std::fs::File::create(path).unwrap());
    for (name, file) in entries {
        set.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        set.write_all(&std::fs::read(file).unwrap()).unwrap();
    }
    set.finish().unwrap();
}

#[test]
fn a_splits_resources_are_used_whether_it_is_named_or_in_a_set() {
    let folder = tempfile::tempdir().unwrap();
    let set = folder.path().join("ملاحظات 2.apks");
    let entries = [
        ("toc.pb", "Cargo.toml"),
        ("__MACOSX/splits/._base-master.apk", "Cargo.toml"),
        ("standalones/standalone-x86.apk", CHECKS),
        ("splits/base-en.apk", SPLIT),
        ("splits/base-master.apk", BASE),
        ("splits/../../base-master_2.apk", BASE),
    ];
    set_of(&set, &entries);
    let shows_english = |apks: &[&Path]| {
        let run = Run::with(apks[0], "--max-actions 1 --deny Sync --must-reach English", |command| {
            for apk in &apks[1..] {
                command.arg("--apk").arg(apk);
            }
        });
        assert!(matches!(run.code, Some(0 | 4)), "{}", run.stderr);
        run.code == Some(0)
    };
    assert!(!shows_english(&[BASE.as_ref()]));
    assert!(shows_english(&[SPLIT.as_ref(), BASE.as_ref()]) && shows_english(&[&set]));
    assert_eq!(inspect("apk", &set)["package"], "droidagent.notes");
}

#[test]
fn parts_that_make_no_app_are_refused() {
    assert!(Run::of(SPLIT, "").assert_exit(2).stderr.contains("is a split without its base"));
    for others in [CHECKS.to_owned(), format!("{SPLIT} --apk {SPLIT}")] {
        assert!(Run::of(BASE, &format!("--apk {others}")).assert_exit(2).stderr.contains("is not one more split of"));
    }
}

#[test]
fn an_apk_past_the_limit_is_refused_before_it_is_read() {
    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len(5 << 30).unwrap();
    assert!(Run::of(huge.path(), "").assert_exit(2).stderr.contains("is larger than 4 GiB"));
}

/// Writes one variant as the Android Gradle plugin does. Each APK comes with its ABI, or with "universal".
fn build_variant(folder: &Path, apks: &[(&str, &str)]) {
    std::fs::create_dir_all(folder).unwrap();
    let element = |(abi, apk): &(&str, &str)| {
        let name = format!("app-{abi}.apk");
        std::fs::copy(apk, folder.join(&name)).unwrap();
        let filters = Vec::from_iter((*abi != "universal").then(|| json!({"filterType": "ABI", "value": abi})));
        json!({"filters": filters, "attributes": [], "versionCode": 1, "outputFile": name})
    };
    let elements = Vec::from_iter(apks.iter().map(element));
    let metadata = json!({"version": 3, "artifactType": {"type": "APK", "kind": "Directory"}, "elements": elements});
    std::fs::write(folder.join("output-metadata.json"), metadata.to_string()).unwrap();
}

#[test]
fn gradles_output_stands_for_its_apk() {
    let module = tempfile::tempdir().unwrap();
    let output = module.path().join("build/outputs/apk");
    let variant = output.join("free/debug");
    build_variant(&variant, &[("x86_64", CHECKS), ("universal", SAMPLE), ("arm64-v8a", CHECKS)]);
    build_variant(&output.join("androidTest/free/debug"), &[("universal", CHECKS)]);
    std::fs::copy(CHECKS, variant.join("left-over.apk")).unwrap();
    for path in [module.path(), &output, &variant, &variant.join("output-metadata.json")] {
        assert_eq!(inspect("apk", path)["package"], "droidagent.notes", "{}", path.display());
    }

    let artifact = tempfile::tempdir().unwrap();
    std::fs::create_dir(artifact.path().join("build")).unwrap();
    std::fs::copy(FIXED, artifact.path().join("app.apk")).unwrap();
    let run = Run::with(&output, "--max-actions 1 --deny Sync --repro-time 1m --crashes-only", |command| {
        command.arg("--base-apk").arg(artifact.path());
    });
    assert!(run.assert_exit(0).stderr.contains("free/debug/app-universal.apk"), "{}", run.stderr);
    assert!(run.summary()["changed_methods"]["counted"].as_u64() > Some(0));
}

#[test]
fn gradles_output_is_refused_unless_it_has_exactly_one_build() {
    let output = tempfile::tempdir().unwrap();
    let error = |path: &Path| Run::of(path, "").assert_exit(2).stderr.clone();
    assert!(error(output.path()).contains("is a folder with no APK; build the app"));

    let [free, paid] = ["free/debug", "paid/debug"].map(|variant| output.path().join(variant));
    build_variant(&free, &[("universal", SAMPLE)]);
    build_variant(&paid, &[("universal", SAMPLE)]);
    let choice = format!("name one of these:\n  {}\n  {}\n", free.display(), paid.display());
    assert!(error(output.path()).contains(&choice));

    std::fs::remove_file(free.join("app-universal.apk")).unwrap();
    assert!(error(&free).contains("app-universal.apk does not exist"));
    std::fs::write(paid.join("output-metadata.json"), "{}").unwrap();
    assert!(error(&paid).contains("is not the output-metadata.json of an APK (missing field `elements`"));
}
