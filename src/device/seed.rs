//! The files of `--data`, which the app finds whenever it starts with no data of its own.

use std::path::Path;
use std::sync::Arc;

use walkdir::WalkDir;

use super::{Device, DeviceError};
use crate::files::read_limited;

/// For one file, and for all of them.
pub const MAX_SEED_BYTES: u64 = 64 << 20;
const MAX_FILES: usize = 1000;
/// The app's own folders, and the shared storage. Android gives any other folder of the app's the prefix `app_`.
const FOLDERS: [&str; 7] = ["files", "databases", "shared_prefs", "cache", "no_backup", "code_cache", "sdcard"];

/// Each file's path, in the form that `Device::add_file` takes, and its bytes.
#[derive(Clone, Default)]
pub struct SeedData(Arc<[(String, Vec<u8>)]>);

impl SeedData {
    /// The error is a clause that says what is wrong.
    pub fn load(folder: &Path) -> Result<Self, String> {
        let mut files = Vec::new();
        let mut total = 0;
        let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
        // Finder and git leave hidden files about.
        for entry in
            walk.filter_entry(|entry| entry.depth() > 1 || !entry.file_name().as_encoded_bytes().starts_with(b"."))
        {
            let entry = entry.map_err(|error| error.to_string())?;
            let parts =
                Vec::from_iter(entry.path().strip_prefix(folder).into_iter().flatten().map(|it| it.to_string_lossy()));
            let is_known = FOLDERS.contains(&&*parts[0]) || parts[0].starts_with("app_");
            if entry.depth() == 1 && !(is_known && entry.file_type().is_dir()) {
                return Err(format!(
                    "it has {}, and may have only the folders {} and app_…",
                    parts[0],
                    FOLDERS.join(", ")
                ));
            }
            if !entry.file_type().is_file() || entry.file_name() == ".DS_Store" {
                continue;
            }
            let path = parts.join("/");
            let bytes = read_limited(entry.path(), MAX_SEED_BYTES)
                .map_err(|why| format!("{path} cannot be read, since {why}"))?;
            total += bytes.len() as u64;
            files.push((path, bytes));
            if total > MAX_SEED_BYTES || files.len() > MAX_FILES {
                return Err(format!("it may hold {MAX_FILES} files and {} MiB", MAX_SEED_BYTES >> 20));
            }
        }
        if files.is_empty() { Err("it is not a folder with files in it".to_owned()) } else { Ok(Self(files.into())) }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Call while the app is not running.
    pub(super) fn write_to(&self, device: &mut dyn Device) -> Result<(), DeviceError> {
        self.0.iter().try_for_each(|(path, bytes)| match device.add_file(path, bytes) {
            Err(DeviceError::Declined(why)) => {
                Err(DeviceError::Unusable(format!("--data cannot be put in place: {why}")))
            }
            result => result,
        })
    }
}
