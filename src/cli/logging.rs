//! Diagnostics through `tracing`: to standard error when asked for, and always to a run's `debug.log`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{EnvFilter, Layer, fmt};

use super::{Failure, bad_input, variable};
use crate::persona::Secrets;
use crate::text::printable;

const FILE: &str = "debug.log";
const FILTER_VARIABLE: &str = "DROIDAGENT_LOG";
const MAX_BYTES: usize = 8 << 20;
const CUT_MARK: &[u8] = b"[Lines were dropped here, to limit this file's size.]\n";

static SECRETS: Mutex<Option<Secrets>> = Mutex::new(None);
static DEBUG_LOG: Mutex<DebugLog> = Mutex::new(DebugLog::Buffered(Vec::new()));

enum DebugLog {
    /// The run has no folder yet.
    Buffered(Vec<u8>),
    Open(CappedFile),
}

/// When it is full it keeps its beginning, which describes the device, and its latest lines.
struct CappedFile {
    path: PathBuf,
    file: File,
    length: usize,
    max_bytes: usize,
}

/// Redacts each event, which `tracing` writes in one call, and passes it on.
struct Redacting(fn(&[u8]));

/// `verbosity` counts the `-v` flags.
pub fn init(verbosity: u8) -> Result<(), Failure> {
    let directives = match verbosity {
        0 => variable(FILTER_VARIABLE).unwrap_or_else(|| "off".to_owned()),
        1 => "droidagent=debug".to_owned(),
        _ => "droidagent=trace".to_owned(),
    };
    let filter = EnvFilter::builder().parse(&directives).map_err(|error| {
        bad_input(format!(
            "{FILTER_VARIABLE} cannot be read ({error}); write it like debug or droidagent::device=trace"
        ))
    })?;
    let to_stderr = fmt::layer().with_timer(fmt::time::uptime()).with_writer(|| Redacting(write_to_stderr));
    let to_file = fmt::layer().with_thread_names(true).with_writer(|| Redacting(write_to_debug_log));
    // Only a second call fails, and the first one's subscriber then stays.
    let _ = tracing_subscriber::registry()
        .with(to_stderr.with_filter(filter))
        .with(to_file.with_filter(EnvFilter::new("droidagent=debug")))
        .try_init();
    let (os, arch) = (std::env::consts::OS, std::env::consts::ARCH);
    tracing::debug!("droidagent {} on {os} {arch}", env!("CARGO_PKG_VERSION"));
    Ok(())
}

/// From here on, these appear in no diagnostic.
pub fn redact(secrets: &Secrets) {
    *lock(&SECRETS) = Some(secrets.clone());
}

/// Adds what has been logged so far, and all that follows, to the folder's `debug.log`.
pub fn write_to_folder(folder: &Path) {
    let mut log = lock(&DEBUG_LOG);
    match CappedFile::open(folder.join(FILE), MAX_BYTES) {
        Ok(mut file) => {
            if let DebugLog::Buffered(lines) = &*log {
                let _ = file.append(redacted(lines).as_bytes());
            }
            *log = DebugLog::Open(file);
        }
        Err(error) => super::warn(&format!("warning: {FILE} cannot be written ({error})")),
    }
}

/// Closes any `debug.log` and drops what is buffered, for a process that makes several runs.
pub fn reset() {
    *lock(&DEBUG_LOG) = DebugLog::Buffered(Vec::new());
}

/// What has been logged so far, by a command that has no run's folder.
pub fn buffered() -> String {
    match &*lock(&DEBUG_LOG) {
        DebugLog::Buffered(lines) => redacted(lines),
        DebugLog::Open(_) => String::new(),
    }
}

fn write_to_stderr(line: &[u8]) {
    let _ = super::terminal::write_above_progress(line);
}

/// A run does not stop for its diagnostics. If the disk is full, its next event says so.
fn write_to_debug_log(line: &[u8]) {
    match &mut *lock(&DEBUG_LOG) {
        DebugLog::Buffered(lines) if lines.len() < MAX_BYTES => lines.extend(line),
        DebugLog::Buffered(_) => {}
        DebugLog::Open(file) => _ = file.append(line),
    }
}

fn redacted(bytes: &[u8]) -> String {
    let mut text = String::from_utf8_lossy(bytes).into_owned();
    if let Some(secrets) = &*lock(&SECRETS) {
        secrets.redact(&mut text);
    }
    printable(&text)
}

impl Write for Redacting {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        self.0(redacted(event).as_bytes());
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl CappedFile {
    fn open(path: PathBuf, max_bytes: usize) -> io::Result<Self> {
        let file = File::options().create(true).append(true).open(&path)?;
        Ok(Self { length: file.metadata()?.len() as usize, path, file, max_bytes })
    }

    fn append(&mut self, line: &[u8]) -> io::Result<()> {
        let line = &line[..line.len().min(self.max_bytes / 4)];
        if self.length + line.len() > self.max_bytes {
            self.drop_middle()?;
        }
        self.length += line.len();
        self.file.write_all(line)
    }

    fn drop_middle(&mut self) -> io::Result<()> {
        let all = std::fs::read(&self.path)?;
        let is_line_end = |&byte: &u8| byte == b'\n';
        let head = &all[..all.len().min(self.max_bytes / 8)];
        let head = &head[..head.iter().rposition(is_line_end).map_or(0, |at| at + 1)];
        let tail = &all[all.len().saturating_sub(self.max_bytes / 2).max(head.len())..];
        let tail = &tail[tail.iter().position(is_line_end).map_or(tail.len(), |at| at + 1)..];
        let kept = [head, CUT_MARK, tail].concat();
        self.file.set_len(0)?;
        self.length = kept.len();
        self.file.write_all(&kept)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_log_keeps_its_first_and_its_latest_lines_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(FILE);
        let mut file = CappedFile::open(path.clone(), 2000).unwrap();
        for number in 0..1000 {
            file.append(format!("line {number}\n").as_bytes()).unwrap();
        }
        let kept = std::fs::read_to_string(path).unwrap();
        assert!(kept.len() <= 2000 && kept.starts_with("line 0\nline 1\n") && kept.ends_with("line 998\nline 999\n"));
        assert_eq!(kept.lines().filter(|line| !line.starts_with("line ")).count(), 1, "{kept}");
    }
}
