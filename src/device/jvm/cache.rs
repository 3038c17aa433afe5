//! The user's cache. An entry appears whole or not at all, and two runs never build the same one.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};

use super::{contents, wait_failed};
use crate::device::{DeviceError, Progress};
use crate::interrupt::{Interrupt, WaitError};
use crate::text::{short_id, stable_hash};

const LOCK_TIMEOUT: Duration = Duration::from_secs(45 * 60);
const SCRATCH: &str = "scratch";
/// The mark of a scratch folder that a resumed run will want, and how long it holds.
const KEEP: &str = "keep";
const KEEP_FOR: Duration = Duration::from_secs(7 * 24 * 3600);

/// These hold an entry for each version of droidagent, of Java or of an app.
const PRUNED: [&str; 3] = ["framework", "classes", "sets"];
const UNUSED_ENTRIES_STAY_FOR: Duration = Duration::from_secs(7 * 24 * 3600);

pub struct Cache {
    root: PathBuf,
    pub interrupt: Interrupt,
}

/// A folder that goes when it is dropped or, after a kill, when the cache is next opened. One that is kept stays.
pub struct Scratch {
    folder: PathBuf,
    holder: PathBuf,
    _in_use: File,
}

/// The scratch folder of devices that run one after another. It goes with the last clone of this.
#[derive(Clone, Default)]
pub struct SharedData(Arc<OnceLock<Arc<Scratch>>>);

impl Cache {
    pub fn open(chosen: Option<PathBuf>, interrupt: Interrupt) -> Result<Self, DeviceError> {
        let root = crate::device::cache_root(chosen)?;
        fs::create_dir_all(root.join(SCRATCH)).map_err(unwritable(&root))?;
        let cache = Self { root: dunce::canonicalize(&root).map_err(unwritable(&root))?, interrupt };
        cache.remove_unused_scratch();
        cache.prune();
        Ok(cache)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub fn scratch(&self) -> Result<Scratch, DeviceError> {
        let create = || {
            let holder = tempfile::Builder::new().prefix("run-").tempdir_in(self.path(SCRATCH))?;
            restrict_to_owner(holder.path())?;
            // Locked before it gets its name, so that no other run takes it for unused.
            let in_use = File::create(holder.path().join("new"))?;
            in_use.try_lock()?;
            fs::rename(holder.path().join("new"), holder.path().join("lock"))?;
            let folder = holder.path().join("files");
            fs::create_dir(&folder)?;
            Ok(Scratch { folder, holder: holder.keep(), _in_use: in_use })
        };
        create().map_err(unwritable(&self.root))
    }

    /// The scratch folder of this name, as an earlier process left it, if one did.
    pub fn kept(&self, name: &str) -> Result<Scratch, DeviceError> {
        let holder = self.path(SCRATCH).join(format!("kept-{}", short_id(stable_hash([name]))));
        let folder = holder.join("files");
        let marked = fs::create_dir_all(&folder)
            .and_then(|()| restrict_to_owner(&holder))
            .and_then(|()| fs::write(holder.join(KEEP), name));
        marked.map_err(unwritable(&self.root))?;
        Ok(Scratch { _in_use: self.lock_file(&holder.join("lock"), &|| {})?, folder, holder })
    }

    /// The folder of this name, which `build` fills if it is not there yet or is damaged.
    pub fn entry(
        &self,
        name: &str,
        progress: &dyn Progress,
        build: impl FnOnce(&Path) -> Result<(), DeviceError>,
    ) -> Result<PathBuf, DeviceError> {
        let entry = self.path(name);
        mark_used(&entry);
        if contents::check(&entry).is_ok() {
            return Ok(entry);
        }
        let _lock = self.lock(name, progress)?;
        // Another run may have built it in the meantime.
        let Err(damage) = contents::check(&entry) else { return Ok(entry) };
        if entry.exists() {
            progress.step(&format!("Rebuilding a damaged entry of the cache, {} ({damage})", entry.display()));
            let discarded = self.scratch()?;
            fs::rename(&entry, discarded.path().join("damaged")).map_err(unwritable(&entry))?;
        }
        let began = Instant::now();
        let draft = self.scratch()?;
        build(draft.path())?;
        contents::record(draft.path()).map_err(unwritable(&entry))?;
        fs::rename(draft.path(), &entry).map_err(unwritable(&entry))?;
        tracing::debug!(name, elapsed = ?began.elapsed(), "built a cache entry");
        Ok(entry)
    }

    /// Held until the file is dropped, or its process dies.
    pub fn lock(&self, name: &str, progress: &dyn Progress) -> Result<File, DeviceError> {
        let wait = || progress.detail("Waiting for another droidagent that is filling the cache");
        self.lock_file(&self.path(&format!("{name}.lock")), &wait)
    }

    fn lock_file(&self, path: &Path, on_wait: &dyn Fn()) -> Result<File, DeviceError> {
        let file = path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| File::create(path))
            .map_err(unwritable(path))?;
        let stuck = format!("another droidagent has held {} for too long; end it and run again", path.display());
        let began = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(fs::TryLockError::Error(error)) => return Err(unwritable(path)(error)),
                Err(_) if began.elapsed() > LOCK_TIMEOUT => return Err(wait_failed(WaitError::TimedOut, &stuck)),
                Err(_) => on_wait(),
            }
            self.interrupt.sleep(Duration::from_millis(200)).map_err(|error| wait_failed(error, &stuck))?;
        }
    }

    fn prune(&self) {
        for entry in PRUNED.iter().filter_map(|name| fs::read_dir(self.path(name)).ok()).flatten().flatten() {
            let last_used = entry.metadata().and_then(|folder| folder.modified());
            if last_used.is_ok_and(|time| time.elapsed().unwrap_or_default() > UNUSED_ENTRIES_STAY_FOR) {
                // What cannot be removed now is tried again next time.
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }

    fn remove_unused_scratch(&self) {
        for folder in fs::read_dir(self.path(SCRATCH)).into_iter().flatten().flatten() {
            if let Some(_held) = File::open(folder.path().join("lock")).ok().filter(|lock| lock.try_lock().is_ok()) {
                clear(&folder.path());
            }
        }
    }
}

impl SharedData {
    pub(super) fn folder_in(&self, cache: &Cache) -> Result<Arc<Scratch>, DeviceError> {
        if let Some(folder) = self.0.get() {
            return Ok(folder.clone());
        }
        let folder = Arc::new(cache.scratch()?);
        Ok(self.0.get_or_init(|| folder).clone())
    }
}

impl Scratch {
    pub fn path(&self) -> &Path {
        &self.folder
    }

    pub fn stop_keeping(&self) {
        // If the mark cannot be removed, it expires.
        let _ = fs::remove_file(self.holder.join(KEEP));
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        clear(&self.holder);
    }
}

/// A scratch folder holds the app's data, which may include a session of the account that it signed in to.
#[cfg(unix)]
fn restrict_to_owner(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))
}

/// On Windows a folder inherits the rights of the user's profile, which are its owner's only.
#[cfg(not(unix))]
fn restrict_to_owner(_: &Path) -> io::Result<()> {
    Ok(())
}

/// What cannot be removed now is tried again next time.
fn clear(holder: &Path) {
    let marked_at = holder.join(KEEP).metadata().and_then(|mark| mark.modified());
    let is_kept = marked_at.is_ok_and(|time| time.elapsed().unwrap_or_default() < KEEP_FOR);
    let _ = fs::remove_dir_all(if is_kept { holder.join("files/tmp") } else { holder.to_owned() });
}

/// Keeps an entry from being pruned. One that cannot be marked is at worst built again.
pub fn mark_used(entry: &Path) {
    let _ = File::open(entry).and_then(|folder| folder.set_modified(std::time::SystemTime::now()));
}

pub fn unwritable(path: &Path) -> impl Fn(io::Error) -> DeviceError {
    move |error| {
        DeviceError::Unusable(format!(
            "the cache cannot be written at {} ({error}); free some space, or name another with --cache-dir",
            path.display()
        ))
    }
}

pub fn sha256_of(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; 1 << 20]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            read => hasher.update(&buffer[..read]),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    #[derive(Default)]
    struct Steps(Mutex<Vec<String>>);

    impl Progress for Steps {
        fn step(&self, text: &str) {
            self.0.lock().unwrap().push(text.to_owned());
        }
        fn detail(&self, _: &str) {}
    }

    #[test]
    #[cfg(unix)]
    fn only_the_owner_can_enter_a_scratch_folder() {
        use std::os::unix::fs::PermissionsExt;
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::open(Some(root.path().to_owned()), Interrupt::default()).unwrap();
        for scratch in [cache.scratch().unwrap(), cache.kept("a run").unwrap()] {
            assert_eq!(scratch.holder.metadata().unwrap().permissions().mode() & 0o777, 0o700);
        }
    }

    #[test]
    fn a_damaged_entry_is_rebuilt_and_one_with_only_new_times_is_not() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::open(Some(root.path().to_owned()), Interrupt::default()).unwrap();
        let file = cache.path("sets/one/inner/classes.jar");
        let open = || {
            let steps = Steps::default();
            let build = |folder: &Path| {
                crate::files::write_atomically(&folder.join("inner/classes.jar"), "whole").map_err(unwritable(folder))
            };
            cache.entry("sets/one", &steps, build).unwrap();
            assert_eq!(fs::read_to_string(&file).unwrap(), "whole");
            steps.0.into_inner().unwrap().concat()
        };
        let overwrite = |text: &str| {
            fs::write(&file, text).unwrap();
            File::options().write(true).open(&file).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        };
        assert_eq!(open(), "");
        for damaged in ["who", "whale"] {
            overwrite(damaged);
            assert!(open().ends_with("classes.jar has changed)"));
        }
        fs::remove_file(&file).unwrap();
        assert!(open().ends_with("classes.jar is missing)"));
        overwrite("whole");
        assert_eq!(open(), "");
    }
}
