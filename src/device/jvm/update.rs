//! Changes between the build under test and the base build. Each has a JVM of its own, and both use one disk.

use serde_json::json;

use super::cache::Cache;
use super::runtime::Image;
use super::{Jvm, JvmDevice, JvmOptions};
use crate::apk::App;
use crate::device::{Device, DeviceError, Progress};

/// The build that is not installed now. Its JVM is kept, since replays change builds often.
pub struct OtherBuild {
    jvm: Option<Jvm>,
    image: Image,
    launcher: String,
    is_base: bool,
}

impl OtherBuild {
    pub fn is_running(&self) -> bool {
        self.jvm.is_some()
    }
}

impl JvmDevice {
    pub fn add_base_build(
        &mut self,
        base: &App,
        launcher: &str,
        options: &JvmOptions,
        progress: &dyn Progress,
    ) -> Result<(), DeviceError> {
        let cache = Cache::open(options.cache_dir.clone(), self.toolbox.interrupt.clone())?;
        let mut image = self.toolbox.image_of(base, &cache, progress)?;
        image.class_archive.clone_from(&self.image.class_archive);
        self.other_build = Some(OtherBuild { jvm: None, image, launcher: launcher.to_owned(), is_base: true });
        Ok(())
    }

    /// Does nothing if that build is installed, or if there is no base build.
    pub(super) fn change_build(&mut self, to_base: bool) -> Result<(), DeviceError> {
        if self.other_build.as_ref().is_none_or(|other| other.is_base != to_base) {
            return Ok(());
        }
        self.stop()?;
        self.collect_reports();
        self.close_files();
        self.reports.counts_methods = !to_base;
        if let Some(other) = &mut self.other_build {
            std::mem::swap(&mut other.jvm, &mut self.jvm);
            std::mem::swap(&mut other.image, &mut self.image);
            std::mem::swap(&mut other.launcher, &mut self.launcher);
            other.is_base = !to_base;
        }
        for request in [self.start_request(), self.configure_request()] {
            self.call(|link| link.command(request))?;
        }
        Ok(())
    }

    pub(super) fn install_over_data(&mut self) -> Result<(), DeviceError> {
        self.change_build(false)?;
        self.stop()?;
        self.call(|link| link.command(json!({"op": "updated"})))
    }

    pub(super) fn wipe(&mut self) -> Result<(), DeviceError> {
        self.close_files();
        let clear = json!({"op": "clear_data"});
        match self.call(|link| link.command(clear.clone())) {
            // What the app left behind has broken the JVM, and a new one has none of that.
            Err(DeviceError::Restarted(_)) => self.call(|link| link.command(clear)),
            result => result,
        }?;
        self.seed_data.clone().write_to(self)
    }
}
