use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

pub const SAMPLE: &str = "resources/sample-app/notes.apk";
pub const CHECKS: &str = "tests/apps/checks.apk";
/// The sample in two parts. The split gives it another name in English.
pub const BASE: &str = "tests/apps/notes-base.apk";
pub const SPLIT: &str = "tests/apps/notes-split-en.apk";
/// Leaves the sample's first screen one control, which crashes it.
pub const ONE_CRASH: &str = "--max-actions 1 --deny more --deny new";

/// The binary, with the tests' own cache and nothing that would lead it to a real model.
pub fn droidagent() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_droidagent"));
    command.env("DROIDAGENT_CACHE_DIR", "target/test-cache").env_remove("OPENAI_API_KEY").env_remove("OPENAI_BASE_URL");
    command.env("HF_HUB_OFFLINE", "1").env_remove("GITHUB_STEP_SUMMARY");
    command
}

/// Crashes are replayed only in the tests that give a time for it.
pub fn words(options: &str) -> impl Iterator<Item = &str> {
    options.split_whitespace().chain((!options.contains("--proof-time")).then_some("--no-proof"))
}

pub fn finish(command: Command) -> Output {
    assert_cmd::Command::from_std(command).timeout(Duration::from_secs(900)).output().unwrap()
}

pub fn inspect(kind: &str, file: impl AsRef<Path>) -> Value {
    let mut command = droidagent();
    command.args(["inspect", kind, "--json"]).arg(file.as_ref());
    let output = finish(command);
    assert_eq!(output.status.code(), Some(0), "{}: {}", file.as_ref().display(), text(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub fn strings(array: &Value) -> Vec<&str> {
    array.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect()
}

/// A run and its folder.
pub struct Run {
    pub scratch: TempDir,
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(apk: impl AsRef<Path>, options: &str) -> Self {
        Self::with(apk, options, |_| {})
    }

    pub fn with(apk: impl AsRef<Path>, options: &str, adjust: impl FnOnce(&mut Command)) -> Self {
        let (scratch, mut command) = Self::prepare(apk, options);
        adjust(&mut command);
        Self::ended(scratch, finish(command))
    }

    pub fn prepare(apk: impl AsRef<Path>, options: &str) -> (TempDir, Command) {
        let scratch = tempfile::tempdir().unwrap();
        let mut command = droidagent();
        command.args(["run", "--device", "jvm", "--seed", "1", "--apk"]).arg(apk.as_ref());
        command.arg("--out").arg(scratch.path().join("run")).args(words(options));
        (scratch, command)
    }

    pub fn ended(scratch: TempDir, output: Output) -> Self {
        Self { scratch, code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join("run").join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}\n{}", self.stderr))
    }

    pub fn summary(&self) -> Value {
        serde_json::from_str(&self.read("summary.json")).unwrap()
    }

    pub fn events(&self, kind: &str) -> Vec<Value> {
        let all = self.read("events.jsonl");
        all.lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap())
            .filter(|event| event["event"] == kind)
            .collect()
    }

    #[track_caller]
    pub fn assert_exit(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{}\n{}", self.stderr, self.stdout);
        self
    }
}

/// A file or folder that is not part of the repository. Says so past the test harness's capture if it is absent.
pub fn optional(variable: &str, default: &str, test: &str) -> Option<PathBuf> {
    use std::io::Write;
    let path = PathBuf::from(std::env::var_os(variable).unwrap_or_else(|| default.into()));
    if !path.exists() {
        let notice = format!("SKIPPED {test}: {} is absent (set {variable})\n", path.display());
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    path.exists().then_some(path)
}

pub fn files_under(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = path.read_dir() else { return vec![path.to_owned()] };
    entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect()
}

/// A copy of the APK in which `change` has altered or dropped entries.
pub fn repack(apk: &str, to: &Path, change: impl Fn(&str, Vec<u8>) -> Option<Vec<u8>>) {
    use std::io::{Read, Write};
    let mut source = zip::ZipArchive::new(std::fs::File::open(apk).unwrap()).unwrap();
    let mut copy = zip::ZipWriter::new(std::fs::File::create(to).unwrap());
    for index in 0..source.len() {
        let (mut entry, mut bytes) = (source.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        let name = text(entry.name_raw());
        if let Some(bytes) = change(&name, bytes) {
            copy.start_file(name, zip::write::SimpleFileOptions::default().compression_method(entry.compression()))
                .unwrap();
            copy.write_all(&bytes).unwrap();
        }
    }
    copy.finish().unwrap();
}
