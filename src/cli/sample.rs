//! The sample app that the binary carries, for `demo` and `doctor`.

use std::io::Write;
use std::path::PathBuf;

use super::Failure;
use crate::device::cache_root;
use crate::text::{short_id, stable_hash};

const APK: &[u8] = include_bytes!("../../resources/sample-app/notes.apk");

/// It stays in the cache, so that the replay commands which a run prints go on working.
pub fn unpack(cache_dir: Option<PathBuf>) -> Result<PathBuf, Failure> {
    let folder = cache_root(cache_dir)?.join("sample").join(short_id(stable_hash([APK])));
    let path = folder.join("notes.apk");
    let write = || {
        std::fs::create_dir_all(&folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(&folder)?;
        draft.write_all(APK)?;
        draft.persist(&path).map(drop).map_err(|error| error.error)
    };
    if !path.exists() {
        write().map_err(|error| {
            Failure::CouldNotTest(format!("{} cannot be written ({error}); name another --cache-dir", path.display()))
        })?;
    }
    Ok(path)
}
