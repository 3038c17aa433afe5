//! Reading files within a limit, and writing them so that a reader, or a kill, never meets half of one.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

/// Opening a named pipe waits for a writer, and none may ever come.
const PIPE_TIMEOUT: Duration = Duration::from_secs(60);

/// Reads a file that a user named, which may be a pipe or a device. The error is a clause that says what is wrong.
pub fn read_limited(path: &Path, max_bytes: u64) -> Result<Vec<u8>, String> {
    let metadata = path.metadata().map_err(|error| error.to_string())?;
    if metadata.is_file() && metadata.len() > max_bytes {
        return Err(too_large(max_bytes));
    }
    let path = path.to_owned();
    let read = move || read_to_limit(File::open(path).map_err(|error| error.to_string())?, max_bytes);
    if metadata.is_file() {
        return read();
    }
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(read()));
    let timed_out = |_| format!("it is a pipe or a device, and did not end within {} s", PIPE_TIMEOUT.as_secs());
    receiver.recv_timeout(PIPE_TIMEOUT).map_err(timed_out)?
}

/// As `read_limited`, for an input that is already open.
pub fn read_to_limit(input: impl Read, max_bytes: u64) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let length = input.take(max_bytes + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    if length as u64 > max_bytes { Err(too_large(max_bytes)) } else { Ok(bytes) }
}

/// Every limit is a whole number of MiB.
fn too_large(max_bytes: u64) -> String {
    match max_bytes >> 20 {
        mebibytes if mebibytes % 1024 == 0 => format!("it is larger than {} GiB", mebibytes / 1024),
        mebibytes => format!("it is larger than {mebibytes} MiB"),
    }
}

/// Creates the folder if need be. The file gets the permissions of any other new file.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(contents.as_ref())?;
    file.persist(path)?;
    Ok(())
}
