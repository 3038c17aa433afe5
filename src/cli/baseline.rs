//! The file of known crashes and findings.

use std::path::Path;

use serde_json::{Value, json};

use crate::events::{FindingRecord, KnownFinding, RunState, Status};
use crate::files::write_atomically;
use crate::migrate;
use crate::oracle::Evidence;
use crate::text::read_text_file;

const FORMAT: u64 = 1;
const MAX_BYTES: u64 = 16 << 20;
const LISTS: [&str; 2] = ["crashes", "findings"];
const EXAMPLE: &str = r#"write it like {"format": 1, "crashes": [{"id": "1c8b4c0da9f5"}]}"#;

pub struct Baseline {
    pub entries: Vec<KnownFinding>,
    /// As JSON, so that whatever people add to it is kept.
    file: Value,
}

impl Baseline {
    pub fn load(path: &Path, may_be_absent: bool) -> Result<Self, String> {
        let unusable = |why: &str| format!("the baseline {} cannot be used: {why}", path.display());
        if !path.exists() {
            let blank = Self { entries: Vec::new(), file: json!({"format": FORMAT, "crashes": []}) };
            return may_be_absent
                .then_some(blank)
                .ok_or_else(|| unusable("there is no such file; --update-baseline makes it"));
        }
        let malformed = |why: &dyn std::fmt::Display| unusable(&format!("{why}; {EXAMPLE}"));
        let text = read_text_file(path, MAX_BYTES).map_err(|why| malformed(&why))?;
        let file: Value = serde_json::from_str(&text).map_err(|error| malformed(&error))?;
        match file["format"].as_u64() {
            Some(FORMAT) if file["crashes"].is_array() => {}
            Some(format @ 2..) => {
                return Err(unusable(&format!("it has format {format}; read it with a later droidagent")));
            }
            _ => return Err(malformed(&"it needs a format and a list of crashes")),
        }
        let entries = LISTS.into_iter().filter_map(|list| file[list].as_array()).flatten();
        let entries = entries.map(|entry| serde_json::from_value(migrate::baseline::upgraded_entry(entry)));
        let entries =
            entries.collect::<Result<_, _>>().map_err(|error| malformed(&format!("an entry is wrong: {error}")))?;
        Ok(Self { entries, file })
    }

    /// Returns how many crashes and other findings were added. The file is read again, since another run may have added to it.
    pub fn update(path: &Path, state: &RunState) -> Result<[usize; 2], String> {
        let unwritable = |error: std::io::Error| {
            format!("the baseline {} cannot be written ({error}); name another", path.display())
        };
        let real_path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = real_path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder).map_err(unwritable)?;
        let _lock = lock_folder(folder);
        let Self { entries, mut file } = Self::load(path, true)?;
        let mut records = state.findings();
        // One that may be the JVM device's fault must still fail a run on a phone.
        records.retain(|record| state.status(record) != Status::NeedsRealDevice);
        records.retain(|record| !entries.iter().any(|entry| entry.covers(record, state)));
        if records.is_empty() && path.exists() {
            return Ok([0, 0]);
        }
        let (crashes, others): (Vec<_>, Vec<_>) = records.into_iter().partition(|record| record.finding.is_crash());
        for (list, added) in LISTS.into_iter().zip([&crashes, &others]).filter(|(_, added)| !added.is_empty()) {
            let earlier = file[list].as_array().into_iter().flatten().cloned();
            file[list] = earlier.chain(added.iter().map(|record| entry_for(record, state))).collect();
        }
        write_atomically(&real_path, format!("{file:#}\n")).map_err(unwritable)?;
        Ok([crashes.len(), others.len()])
    }
}

/// With the fields that are only for people.
fn entry_for(record: &FindingRecord, state: &RunState) -> Value {
    let mut entry = json!(KnownFinding::of(record));
    entry["app"] = json!(state.info.package);
    match &record.finding.evidence {
        Evidence::Crash(crash) => entry["crash"] = json!(crash.headline()),
        Evidence::Problem(problem) => {
            entry["kind"] = json!(problem.kind);
            entry["finding"] = json!(problem.title);
        }
    }
    entry["added"] = json!(state.info.started_at);
    entry
}

/// A lock on the folder, where the system has such a thing. Another run holds it only for one small write.
fn lock_folder(folder: &Path) -> Option<std::fs::File> {
    let handle = std::fs::File::open(folder).ok()?;
    for _ in 0..100 {
        match handle.try_lock() {
            Err(std::fs::TryLockError::WouldBlock) => std::thread::sleep(std::time::Duration::from_millis(20)),
            locked => return locked.ok().map(|()| handle),
        }
    }
    None
}
