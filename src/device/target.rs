//! A device that has been chosen, and not yet started.

use std::path::{Path, PathBuf};

use super::adb::{self, AdbDevice, AdbOptions};
use super::jvm::{self, JvmDevice, JvmOptions, SharedData};
use super::{Device, DeviceError, DeviceKind, Progress};
use crate::apk::{App, Changes};
use crate::interrupt::Interrupt;
use crate::screen::wire_name;
use crate::start_time::{StartTime, TimeZone};
use crate::text::one_line;

/// What a device needs in order to install an app and get ready.
#[derive(Clone, Copy)]
pub struct Install<'a> {
    pub app: &'a App,
    pub launcher: &'a str,
    /// An earlier build from which the app can be updated, with its launcher.
    pub base: Option<(&'a App, &'a str)>,
    pub interrupt: &'a Interrupt,
    pub progress: &'a dyn Progress,
}

pub struct MethodCount {
    pub covered: u64,
    pub counted: u64,
    /// R8 has renamed the app's classes and its libraries' alike, and there is no mapping to tell them apart.
    pub includes_libraries: bool,
}

pub trait Target: Send + Sync {
    /// As `--device` takes it.
    fn name(&self) -> &str;
    fn kind(&self) -> DeviceKind;
    fn has_network(&self) -> bool;
    /// For the lines that open a run on the devices of these names, which are all like this one.
    fn describe(&self, names: &[&str], app: &App) -> String;
    /// Returns once the app is installed.
    fn start(&self, install: Install) -> Result<Box<dyn Device>, DeviceError>;
    /// The same device, with another build in place of the app and its data.
    fn start_other_build(&self, install: Install) -> Result<Box<dyn Device>, DeviceError>;
    /// More devices like this one that the machine has room for. They have no network, and keep nothing for the run.
    fn spares(&self) -> Vec<Box<dyn Target>> {
        Vec::new()
    }
    /// Puts the app back, on a device where another build has replaced it.
    fn restore(&self, _install: Install) -> Result<(), DeviceError> {
        Ok(())
    }
    /// Names the app's data, on a device that must store it for `--resume`.
    fn keep_data_as(&mut self, _name: String) {}
    /// For a simulated device: it starts with the data that the last device with this value left.
    fn share_data(&mut self, _data: SharedData) {}
    /// None on a device whose clock cannot be set.
    fn start_time(&self) -> Option<StartTime> {
        None
    }
    /// The zone in which `start_time` is meant.
    fn set_time_zone(&mut self, _zone: Option<TimeZone>) {}
    /// For the app's own randomness, on a device that can fix it.
    fn set_seed(&mut self, _seed: u64) {}
    /// Copies the APK of an app that is on the device.
    fn fetch_installed(&self, package: &str, _to: &Path) -> Result<(), DeviceError> {
        Err(DeviceError::Unusable(format!("{package} is not installed on this device; name its file with --apk")))
    }
    /// How the app differs from an earlier build. None on a device that cannot tell which methods run.
    fn changes_since(&self, _install: Install, _base: &App) -> Result<Option<Changes>, DeviceError> {
        Ok(None)
    }

    /// Writes JaCoCo's XML report, and returns how many methods ran and how many there are. None if it counts none.
    fn count_methods(
        &self,
        _install: Install,
        _hits: &[PathBuf],
        _report: &Path,
    ) -> Result<Option<MethodCount>, DeviceError> {
        Ok(None)
    }
}

impl JvmOptions {
    fn for_replays(&self) -> Self {
        Self { code_coverage: false, keeps_data_as: None, shared_data: None, recording: None, ..self.clone() }
    }
}

impl Target for JvmOptions {
    fn name(&self) -> &str {
        "jvm"
    }

    fn kind(&self) -> DeviceKind {
        DeviceKind::Jvm
    }

    fn has_network(&self) -> bool {
        self.app_network || self.unconfined
    }

    fn describe(&self, names: &[&str], app: &App) -> String {
        let devices = match names.len() {
            1 => "the JVM device".to_owned(),
            number => format!("{number} JVM devices"),
        };
        let reach = if self.unconfined {
            "NOT confined: the app can reach your files and the network"
        } else if self.mocks.is_some() && !self.app_network {
            "confined, with a HAR file for a network"
        } else if self.app_network {
            "confined, with network"
        } else {
            "confined, with no network"
        };
        if app.native_libraries.is_empty() || jvm::runs_libraries_of(app) {
            return format!("{devices}, {reach}");
        }
        let libraries = one_line(&app.native_libraries.join(", "), 200);
        format!("{devices}, {reach}\nIt cannot load the app's native libraries: {libraries}")
    }

    fn start(&self, install: Install) -> Result<Box<dyn Device>, DeviceError> {
        let Install { app, launcher, base, interrupt, progress } = install;
        let mut device = JvmDevice::start(app, launcher, self, interrupt, progress)?;
        if let Some((base, launcher)) = base {
            device.add_base_build(base, launcher, self, progress)?;
        }
        Ok(Box::new(device))
    }

    fn start_other_build(&self, install: Install) -> Result<Box<dyn Device>, DeviceError> {
        self.for_replays().start(install)
    }

    fn spares(&self) -> Vec<Box<dyn Target>> {
        let count = if self.has_network() { 0 } else { jvm::spare_devices() };
        (0..count).map(|_| Box::new(self.for_replays()) as Box<dyn Target>).collect()
    }

    fn changes_since(&self, install: Install, base: &App) -> Result<Option<Changes>, DeviceError> {
        jvm::list_changes(install, base, self).map(Some)
    }

    fn start_time(&self) -> Option<StartTime> {
        Some(self.now)
    }

    fn set_time_zone(&mut self, zone: Option<TimeZone>) {
        self.time_zone = zone;
    }

    fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    fn keep_data_as(&mut self, name: String) {
        self.keeps_data_as = Some(name);
    }

    fn share_data(&mut self, data: SharedData) {
        self.shared_data = Some(data);
    }

    fn count_methods(
        &self,
        install: Install,
        hits: &[PathBuf],
        report: &Path,
    ) -> Result<Option<MethodCount>, DeviceError> {
        if !self.code_coverage {
            return Ok(None);
        }
        jvm::measure_coverage(install.app, self, (hits, report), install.interrupt, install.progress).map(Some)
    }
}

impl Target for AdbOptions {
    fn name(&self) -> &str {
        &self.adb.serial
    }

    fn kind(&self) -> DeviceKind {
        DeviceKind::Adb
    }

    fn has_network(&self) -> bool {
        true
    }

    fn describe(&self, names: &[&str], _: &App) -> String {
        format!("{}, read with {}", names.join(", "), wire_name(&self.reader))
    }

    fn start(&self, install: Install) -> Result<Box<dyn Device>, DeviceError> {
        let Install { app, launcher, base, interrupt, progress } = install;
        let mut device = AdbDevice::start(app, launcher, self, interrupt, progress)?;
        if let Some((base, launcher)) = base {
            device.add_base_build(base, launcher);
        }
        Ok(Box::new(device))
    }

    fn start_other_build(&self, install: Install) -> Result<Box<dyn Device>, DeviceError> {
        Self { apks: install.app.files(), reinstall: true, ..self.clone() }.start(install)
    }

    fn restore(&self, install: Install) -> Result<(), DeviceError> {
        self.start_other_build(install).map(drop)
    }

    fn fetch_installed(&self, package: &str, to: &Path) -> Result<(), DeviceError> {
        adb::fetch_installed(&self.adb, package, to)
    }
}
