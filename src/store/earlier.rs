//! What a new run or a command reads from an earlier run's folder.

use std::path::{Component, Path};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::log::read_lines;
use crate::events::{Event, LoggedEvent};
use crate::map::Change;
use crate::memory::{self, journal};
use crate::migrate;
use crate::model::SavedReplies;
use crate::text::read_text_file;

pub const MAP_FILE: &str = "map.jsonl";
const MAP_FORMAT: u32 = 2;
/// A prompt may hold pictures.
const MAX_TRANSCRIPT_BYTES: u64 = 64 << 20;

/// What one step added to the map.
#[derive(Serialize, Deserialize)]
pub struct MapLine {
    format: u32,
    changes: Vec<Change>,
}

impl MapLine {
    pub fn new(changes: Vec<Change>) -> Self {
        Self { format: MAP_FORMAT, changes }
    }
}

/// Empty for a run that kept none.
pub fn map(folder: &Path) -> Result<Vec<Change>, String> {
    let path = folder.join(MAP_FILE);
    let unusable = |why| format!("{} cannot be read ({why}); delete it to go on with an empty map", path.display());
    let lines: Vec<Value> = if path.exists() { read_lines(&path).map_err(unusable)? } else { Vec::new() };
    let mut changes = Vec::new();
    for (mut line, number) in lines.into_iter().zip(1..) {
        migrate::map::upgrade(&mut line);
        if line["format"] != MAP_FORMAT {
            return Err(unusable(format!("it has format {}", line["format"])));
        }
        let line =
            MapLine::deserialize(line).map_err(|error| unusable(format!("line {number} is damaged: {error}")))?;
        changes.extend(line.changes);
    }
    Ok(changes)
}

/// What the run itself wrote to memory. After a kill, the last entries may be missing from the store.
pub fn memory_written(folder: &Path) -> Result<Vec<memory::Entry>, String> {
    let found: std::collections::BTreeMap<_, _> =
        memory_at(folder, None)?.into_iter().map(|entry| (entry.id(), entry.seq)).collect();
    let mut entries = memory_at(folder, Some(u64::MAX))?;
    entries.retain(|entry| found.get(&entry.id()) != Some(&entry.seq));
    Ok(entries)
}

pub fn saved_replies(folder: &Path, entries: &[LoggedEvent]) -> Result<SavedReplies, String> {
    let mut replies = SavedReplies::default();
    for entry in entries {
        match &entry.event {
            Event::ModelCall(call) => {
                let is_inside =
                    Path::new(&call.transcript).components().all(|part| matches!(part, Component::Normal(_)));
                let path = folder.join(&call.transcript);
                let text = if is_inside {
                    read_text_file(&path, MAX_TRANSCRIPT_BYTES)
                } else {
                    Err("it is outside the run".into())
                };
                text.and_then(|text| replies.push(call.role, call.usable, &text).map_err(|error| error.to_string()))
                    .map_err(|why| {
                        format!("{} cannot be read ({why}); name a run whose prompts/ is whole", path.display())
                    })?;
            }
            Event::TaskRefused { like, .. } => replies.mark_last_as_repeating(like.clone()),
            _ => {}
        }
    }
    if replies.is_empty() {
        return Err(format!("the run in {} called no model; repeat it with its --seed", folder.display()));
    }
    Ok(replies)
}

/// The memory after this many actions. With no step, as it was when the run began.
pub fn memory_at(folder: &Path, step: Option<u64>) -> Result<Vec<memory::Entry>, String> {
    let path = folder.join(journal::FILE);
    let entries = read_lines(&path).and_then(|lines| journal::at_step(lines, step));
    entries.map_err(|why| format!("{} cannot be read ({why}); name a run's folder", path.display()))
}
