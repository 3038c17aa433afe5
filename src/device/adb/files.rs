//! Puts files in a phone's shared storage, and among the data of a debuggable app.

use super::AdbDevice;
use crate::device::DeviceError;

const STAGING: &str = "/data/local/tmp/droidagent-file";
const SCAN: &str = "android.intent.action.MEDIA_SCANNER_SCAN_FILE";

impl AdbDevice {
    pub(super) fn push_file(&mut self, path: &str, bytes: &[u8]) -> Result<(), DeviceError> {
        self.adb.shell(&["rm", "-f", STAGING])?;
        self.adb.push_read_only(STAGING, bytes)?;
        let complaints = self.copy_staged_file(path);
        self.adb.shell(&["rm", "-f", STAGING])?;
        match complaints?.trim() {
            "" => Ok(()),
            complaint => Err(DeviceError::Declined(format!(
                "the phone did not take {path} ({complaint}); use a debuggable build, or --device jvm"
            ))),
        }
    }

    /// Returns what the commands printed, which is nothing if they worked.
    fn copy_staged_file(&self, path: &str) -> Result<String, DeviceError> {
        if !path.starts_with("sdcard/") {
            let as_app = |command: &[&str]| self.adb.shell(&[&["run-as", &self.app.package], command].concat());
            let folder = path.rsplit_once('/').map_or(".", |(folder, _)| folder);
            let complaint = as_app(&["mkdir", "-p", folder])?;
            if !complaint.trim().is_empty() {
                return Ok(complaint);
            }
            return Ok(as_app(&["cp", STAGING, path])? + &as_app(&["chmod", "600", path])?);
        }
        let path = format!("/{path}");
        let folder = path.rsplit_once('/').unwrap_or_default().0;
        // A file of the same name may be the owner's.
        let complaints = self.adb.shell(&["mkdir", "-p", folder])? + &self.adb.shell(&["cp", "-n", STAGING, &path])?;
        self.adb.shell(&["am", "broadcast", "-a", SCAN, "-d", &format!("file://{path}")])?;
        Ok(complaints)
    }
}
