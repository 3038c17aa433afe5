//! The files that `add_media` puts on the device.

use std::path::Path;

/// Each folder of the shared storage, and the extensions of the files that go there.
const FOLDERS: [(&str, &[&str]); 3] = [
    ("Pictures", &["png", "jpg", "jpeg", "gif", "webp"]),
    ("Movies", &["mp4", "webm"]),
    ("Music", &["mp3", "m4a", "ogg", "wav"]),
];

/// Where the file goes, in the form that `Device::add_file` takes. The error continues "step 3 …".
pub fn media_destination(file: &str) -> Result<String, String> {
    let name = Path::new(file).file_name().unwrap_or_default().to_string_lossy();
    let extension = name.rsplit_once('.').unwrap_or_default().1.to_lowercase();
    match FOLDERS.iter().find(|(_, extensions)| extensions.contains(&extension.as_str())) {
        Some((folder, _)) => Ok(format!("sdcard/{folder}/{name}")),
        None => Err(format!("needs a file of one of the types {}", FOLDERS.map(|(_, all)| all).concat().join(", "))),
    }
}
