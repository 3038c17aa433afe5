//! What a new run or a command reads from an earlier run's folder.

use std::path::{Component, Path};

use crate::events::{self, Entry, Event};
use crate::memory::{self, journal};
use crate::model::SavedReplies;

pub fn saved_replies(folder: &Path, entries: &[Entry]) -> Result<SavedReplies, String> {
    let mut replies = SavedReplies::default();
    for entry in entries {
        match &entry.event {
            Event::ModelCall(call) => {
                let is_inside =
                    Path::new(&call.transcript).components().all(|part| matches!(part, Component::Normal(_)));
                let path = folder.join(&call.transcript);
                let text = if is_inside {
                    std::fs::read_to_string(&path).map_err(|error| error.to_string())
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
    match replies.is_empty() {
        true => Err(format!("the run in {} called no model; repeat it with its --seed", folder.display())),
        false => Ok(replies),
    }
}

/// For None, as the run found it.
pub fn memory_at(folder: &Path, step: Option<u64>) -> Result<Vec<memory::Entry>, String> {
    let path = folder.join(journal::FILE);
    let entries = events::read_lines(&path).and_then(|lines| journal::at_step(lines, step));
    entries.map_err(|why| format!("{} cannot be read ({why}); name a run's folder", path.display()))
}
