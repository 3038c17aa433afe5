//! Trees from `uiautomator dump`, which waits for the screen to settle by itself.

use super::input::TreeSource;
use crate::device::DeviceError;
use crate::device::adb::client::Adb;
use crate::screen::{Tree, read_saved};

const FILE: &str = "/data/local/tmp/droidagent-dump.xml";

pub struct Dump(pub Adb);

impl TreeSource for Dump {
    fn tree(&mut self) -> Result<Tree, DeviceError> {
        // A failed dump exits with 0 and leaves any old file in place.
        let output = self.0.script(&format!("rm -f {FILE}; uiautomator dump {FILE}; cat {FILE}; rm -f {FILE}"))?;
        Ok(read_saved(&output.stdout).unwrap_or_default())
    }
}
