//! The file that `--record-network` writes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde_json::json;

use super::entry::Entry;
use super::redact::Redactor;
use super::{Exchange, MAX_FILE_BYTES};
use crate::files::write_atomically;
use crate::persona::Secrets;

/// The version of what droidagent writes, in the log's `_format`.
const FORMAT: u32 = 2;
/// An app that polls would otherwise fill the file with one request.
const MAX_REPEATS: usize = 5;
/// Leaves room for the entries to grow a little when they are written again.
const MAX_ENTRIES_BYTES: usize = MAX_FILE_BYTES - (1 << 20);

/// A HAR file that is written anew after each exchange, so that it is whole and redacted however the run ends.
///
/// The exchanges as they came stay in memory only. A later request may show that a value in one is a credential.
pub struct Recording {
    path: PathBuf,
    state: Mutex<State>,
}

struct State {
    redactor: Redactor,
    /// The values of the app's request headers. A response header with one of these is needed for a replay.
    sent_values: HashSet<String>,
    written: Vec<Written>,
    is_full: bool,
}

struct Written {
    entry: Entry,
    json: String,
}

impl Recording {
    pub fn create(path: &Path, secrets: &Secrets) -> Result<Self, String> {
        if path.exists() {
            return Err(format!("{} exists; name another file with --record-network", path.display()));
        }
        let state = State {
            redactor: Redactor::new(secrets),
            sent_values: HashSet::new(),
            written: Vec::new(),
            is_full: false,
        };
        let recording = Self { path: path.to_owned(), state: Mutex::new(state) };
        recording.write(&[]).map(|()| recording)
    }

    /// The error is a notice for the user. The run can go on.
    pub fn add(&self, exchange: &Exchange) -> Result<(), String> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let (entry, was_full) = (Entry::new(exchange, state.redactor.secrets()), state.is_full);
        let has_rewritten = state.learn_from(&entry);
        let has_kept = exchange.status != 0 && state.keep(entry);
        if has_rewritten || has_kept {
            self.write(&state.written)?;
        }
        if state.is_full && !was_full {
            let (path, limit) = (self.path.display(), MAX_FILE_BYTES >> 20);
            return Err(format!(
                "{path} has reached {limit} MiB, so later requests are left out; record a shorter run"
            ));
        }
        Ok(())
    }

    fn write(&self, written: &[Written]) -> Result<(), String> {
        let creator = json!({"name": "droidagent", "version": env!("CARGO_PKG_VERSION")});
        let entries = written.iter().map(|written| written.json.as_str()).collect::<Vec<_>>().join(",\n");
        let log = format!(r#""version": "1.2", "creator": {creator}, "_format": {FORMAT}"#);
        write_atomically(&self.path, format!("{{\"log\": {{{log}, \"entries\": [\n{entries}\n]}}}}\n")).map_err(
            |error| {
                format!("{} cannot be written ({error}); name another file with --record-network", self.path.display())
            },
        )
    }
}

impl State {
    /// Redacts again the entries that hold something newly learnt. Returns whether any has changed.
    fn learn_from(&mut self, entry: &Entry) -> bool {
        let learnt = self.redactor.learn(entry.parts());
        let newly_sent: Vec<_> =
            entry.sent_values().filter(|&value| self.sent_values.insert(value.to_owned())).collect();
        let mut has_changed = false;
        for Written { entry, json } in &mut self.written {
            if entry.parts().any(|part| learnt.is_in(part)) || entry.has_header_among(&newly_sent) {
                let new = entry.to_json(&self.redactor, &self.sent_values);
                has_changed |= new != *json;
                *json = new;
            }
        }
        has_changed
    }

    /// Adds the entry, or replaces an earlier report of the same exchange. Returns false if it is left out.
    fn keep(&mut self, entry: Entry) -> bool {
        let earlier = self.written.iter().position(|written| written.entry.id == entry.id);
        let repeats = self.written.iter().filter(|written| written.entry.has_same_request(&entry)).count();
        if self.is_full || (earlier.is_none() && repeats >= MAX_REPEATS) {
            return false;
        }
        let json = entry.to_json(&self.redactor, &self.sent_values);
        let others = self.written.iter().filter(|written| written.entry.id != entry.id);
        let bytes = others.map(|written| written.json.len()).sum::<usize>() + json.len();
        self.is_full = bytes > MAX_ENTRIES_BYTES;
        match earlier {
            _ if self.is_full => return false,
            Some(index) => self.written[index] = Written { entry, json },
            None => self.written.push(Written { entry, json }),
        }
        true
    }
}
