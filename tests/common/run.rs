//! The test apps, and what a command left behind.

use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

pub const SAMPLE: &str = "resources/sample-app/notes.apk";
pub const CHECKS: &str = "tests/apps/checks.apk";
/// One fault of each kind that does not crash.
pub const FLAWS: &str = "tests/apps/flaws.apk";
/// The sample with its bugs fixed.
pub const FIXED: &str = "tests/apps/notes-fixed.apk";
/// The sample, obfuscated by R8.
pub const RELEASE: &str = "tests/apps/notes-release.apk";
pub const MAPPING: &str = "tests/apps/notes-release.mapping";
/// The sample in two parts. The split gives it another name in English.
pub const BASE: &str = "tests/apps/notes-base.apk";
pub const SPLIT: &str = "tests/apps/notes-split-en.apk";
/// Leaves the sample's first screen one control, which crashes it.
pub const ONE_CRASH: &str = "--max-actions 1 --deny more --deny new";

/// Crashes are replayed only in the tests that give a time for it.
pub fn words(options: &str) -> impl Iterator<Item = &str> {
    let replays = options.contains("--repro-time");
    options.split_whitespace().chain((!replays).then_some("--no-repro"))
}

pub fn files_under(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = path.read_dir() else { return vec![path.to_owned()] };
    entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect()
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

    /// One field of each crash in `summary.json`, in the order in which they were found.
    pub fn of_crashes(&self, field: &str) -> Value {
        self.summary()["crashes"].as_array().unwrap().iter().map(|crash| crash[field].clone()).collect()
    }

    /// One field of each finding in `summary.json`.
    pub fn of_findings(&self, field: &str) -> Value {
        self.summary()["findings"].as_array().unwrap().iter().map(|finding| finding[field].clone()).collect()
    }

    /// Each touch of a control that the rules had not tried, with the view that it was in.
    pub fn first_tries(&self) -> Vec<String> {
        let mut actions = self.events("action");
        actions.retain(|event| event["reason"] == "It has not been tried." && event["action"]["do"] == "touch");
        actions.iter().map(|event| format!("{} {}", event["view"], event["action"])).collect()
    }

    /// The first line of the closing summary.
    pub fn headline(&self) -> &str {
        self.stdout.trim_start().lines().next().unwrap_or_default()
    }

    /// The replay command that the closing summary gives for its first crash.
    pub fn replay_command(&self) -> &str {
        let mut lines = self.stdout.lines().map(str::trim);
        lines.find(|line| line.starts_with("droidagent replay ")).expect(&self.stdout)
    }
}
