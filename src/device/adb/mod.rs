//! A phone or an emulator, through the user's adb server.

mod channel;
mod client;
mod configure;
mod exits;
mod files;
mod health;
mod hints;
mod logcat;
mod packages;
mod readers;
mod reading;
mod ready;
mod replies;
mod screencap;
mod server;
mod settings;
mod system;
mod unread;
mod update;

pub use client::Adb;
pub use packages::fetch as fetch_installed;
pub use readers::ReaderKind;
pub use server::{Listed, devices};

use std::path::PathBuf;
use std::time::Duration;

use self::client::AdbError;
use self::exits::Exits;
use self::logcat::Logcat;
use self::readers::Reader;
use self::reading::History;
use self::screencap::Screencap;
use self::settings::Settings;
use super::{Capabilities, Device, DeviceError, DeviceInfo, DeviceKind, Gesture, Progress};
use crate::apk::{App, Intent};
use crate::configuration::Configuration;
use crate::interrupt::Interrupt;
use crate::screen::Tree;

/// In multiples of a call's deadline.
const BOOT_WAIT: u32 = 4;
const RECONNECT_WAIT: u32 = 2;
/// A device that comes back only to fail again is lost too.
const MAX_RECOVERIES_WITHOUT_AN_ACTION: u32 = 4;
/// A longer wait would outlast a call to the helper.
const LONG_WAIT: Duration = Duration::from_secs(10);
/// A script from the JVM device may wait for days, since there that costs nothing.
const LONGEST_WAIT: Duration = Duration::from_secs(3600);

const KILL_TRIES: u32 = 4;
const KILL_PAUSE: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct AdbOptions {
    pub seed_data: super::SeedData,
    pub adb: Adb,
    /// Empty for an app that is installed already.
    pub apks: Vec<PathBuf>,
    pub reinstall: bool,
    /// Even if the app was there before the run.
    pub may_clear_data: bool,
    pub reader: ReaderKind,
    pub droidbot_apk: Option<PathBuf>,
    pub cache_dir: Option<PathBuf>,
}

pub struct AdbDevice {
    seed_data: super::SeedData,
    // First, so that the helper ends before the settings are put back.
    reader: Option<Box<dyn Reader>>,
    pub reader_kind: ReaderKind,
    logcat: Logcat,
    settings: Settings,
    adb: Adb,
    api: u32,
    app: App,
    launcher: String,
    base: Option<update::BaseBuild>,
    /// The app was not there before this run, so its data is nobody else's.
    is_ours: bool,
    may_clear_data: bool,
    has_turned: bool,
    configuration: Configuration,
    history: History,
    /// None before Android 11.
    exits: Option<Exits>,
    is_log_incomplete: bool,
    screencap: Screencap,
    recoveries: u32,
    log: Vec<String>,
    notices: Vec<String>,
}

impl From<AdbError> for DeviceError {
    fn from(error: AdbError) -> Self {
        match error {
            AdbError::Interrupted => Self::Interrupted,
            AdbError::Unquotable(_) => Self::Declined(error.to_string()),
            broken => Self::Restarted(broken.to_string()),
        }
    }
}

impl AdbDevice {
    pub fn start(
        app: &App,
        launcher: &str,
        options: &AdbOptions,
        interrupt: &Interrupt,
        progress: &dyn Progress,
    ) -> Result<Self, DeviceError> {
        let adb = Adb { interrupt: interrupt.clone(), ..options.adb.clone() };
        Self::prepare(app, launcher, &AdbOptions { adb, ..options.clone() }, progress).map_err(|error| match error {
            DeviceError::Restarted(why) => {
                DeviceError::Unusable(format!("the device was lost ({why}); check `adb devices`"))
            }
            other => other,
        })
    }

    fn prepare(app: &App, launcher: &str, options: &AdbOptions, progress: &dyn Progress) -> Result<Self, DeviceError> {
        let adb = options.adb.clone();
        progress.detail(&format!("Waiting for {}", adb.serial));
        let api = ready::wait(&adb, adb.timeout * BOOT_WAIT)?;
        ready::log_description(&adb, api)?;
        let mut settings = Settings::open(&adb, &super::cache_root(options.cache_dir.clone())?.join("undo"))?;
        ready::check_input_rights(&adb)?;
        let is_ours = Self::install(app, options, api, progress)?;
        let mut notices = Vec::new();
        match settings.prepare_for_run() {
            Err(DeviceError::Declined(why)) => notices.push(format!("Animations may stay on, because {why}")),
            other => other?,
        }
        let logcat = Logcat::start(&adb, &app.package)?;
        adb.shell(&["am", "force-stop", &app.package])?;
        let exits = if api >= exits::OLDEST_API { Some(Exits::start(&adb, &app.package)?) } else { None };
        let mut device = Self {
            seed_data: options.seed_data.clone(),
            reader: None,
            reader_kind: options.reader,
            logcat,
            settings,
            adb,
            api,
            app: app.clone(),
            launcher: format!("{}/{launcher}", app.package),
            base: None,
            is_ours,
            may_clear_data: is_ours || options.may_clear_data,
            has_turned: false,
            configuration: Configuration::default(),
            history: History::default(),
            exits,
            is_log_incomplete: false,
            screencap: Screencap::default(),
            recoveries: 0,
            log: Vec::new(),
            notices,
        };
        if is_ours {
            device.write_seed_data()?;
        } else if !options.seed_data.is_empty() {
            device.clear_data().map_err(|error| match error {
                DeviceError::Declined(why) => {
                    DeviceError::Unusable(format!("--data replaces the app's data, and {why}; pass --allow-clear-data"))
                }
                other => other,
            })?;
        }
        // A part of the system outlives being stopped.
        device.logcat.add_processes(&device.app_pids()?);
        // Before the launch, since some toolkits build their tree only once a reader is there.
        device.reader()?;
        Ok(device)
    }

    fn write_seed_data(&mut self) -> Result<(), DeviceError> {
        self.seed_data.clone().write_to(self)
    }

    /// Removes the app, if this run brought it.
    pub fn uninstall(&mut self) -> Result<(), DeviceError> {
        if self.is_ours {
            self.adb.shell(&["pm", "uninstall", &self.app.package])?;
        }
        Ok(())
    }

    /// Returns whether the app is new to the device.
    fn install(app: &App, options: &AdbOptions, api: u32, progress: &dyn Progress) -> Result<bool, DeviceError> {
        let adb = &options.adb;
        if let Some(apk) = options.droidbot_apk.clone().filter(|_| options.reader == ReaderKind::Droidbot) {
            packages::install(adb, &[apk], api, progress)?;
        }
        if options.apks.is_empty() {
            return Ok(false);
        }
        progress.step(&format!("Installing {} on {}", app.label, adb.serial));
        if options.reinstall {
            adb.shell(&["pm", "uninstall", &app.package])?;
        }
        let is_new = packages::base_path(adb, &app.package)?.is_none();
        packages::install(adb, &options.apks, api, progress).map(|()| is_new)
    }

    fn reader(&mut self) -> Result<&mut dyn Reader, DeviceError> {
        let reader = match self.reader.take() {
            Some(reader) => reader,
            None => self.start_reader()?,
        };
        Ok(self.reader.insert(reader).as_mut())
    }

    fn start_reader(&mut self) -> Result<Box<dyn Reader>, DeviceError> {
        tracing::debug!(serial = %self.adb.serial, reader = ?self.reader_kind, "starting the reader");
        match self.reader_kind.start(&self.adb, self.api, &mut self.settings) {
            Err(DeviceError::Declined(why)) if self.reader_kind == ReaderKind::Helper => {
                self.notices.push(format!("The screen is read with uiautomator, which is slower, because {why}"));
                self.reader_kind = ReaderKind::Uiautomator;
                self.start_reader()
            }
            Err(DeviceError::Declined(why)) => Err(DeviceError::Unusable(why)),
            started => started,
        }
    }

    /// After a broken link, waits for the device to come back. The call is not repeated.
    fn with_recovery<T>(&mut self, call: impl FnOnce(&mut Self) -> Result<T, DeviceError>) -> Result<T, DeviceError> {
        let why = match call(self) {
            Err(DeviceError::Restarted(why)) => why,
            result => return result,
        };
        self.reader = None;
        self.recoveries += 1;
        tracing::debug!(serial = %self.adb.serial, attempt = self.recoveries, "reconnecting, because {why}");
        let lost = |detail: &dyn std::fmt::Display| {
            DeviceError::Unusable(format!(
                "the device was lost ({why}): {detail}. Its settings are put back now or by the next run on it"
            ))
        };
        if self.recoveries > MAX_RECOVERIES_WITHOUT_AN_ACTION {
            return Err(lost(&"it fails again each time that it is back; reboot it"));
        }
        match ready::wait(&self.adb, self.adb.timeout * RECONNECT_WAIT) {
            Err(DeviceError::Unusable(detail)) => return Err(lost(&detail)),
            waited => waited?,
        };
        self.log.extend(self.logcat.drain());
        self.logcat.has_ended = true;
        self.notices.push(format!("The device was reconnected after a failure: {why}"));
        Err(DeviceError::Restarted(why))
    }

    /// Returns Android's complaint, if it did not start the activity.
    fn start_activity(&mut self, intent: &[&str]) -> Result<Option<String>, DeviceError> {
        self.reader()?;
        let output = self.adb.shell(&[&["am", "start", "-W"], intent].concat())?;
        if let Some(error) = replies::start_error(&output) {
            return Ok(Some(error.to_owned()));
        }
        self.reader()?.perform(&Gesture::Wait { millis: 0 })?;
        self.check_log()?;
        Ok(None)
    }

    fn wait(&mut self, time: Duration) -> Result<(), DeviceError> {
        if time > LONGEST_WAIT {
            let time = humantime::format_duration(time);
            return Err(DeviceError::Declined(format!("only the JVM device can skip {time}; use --device jvm")));
        }
        self.adb.sleep(time)?;
        self.reader()?.perform(&Gesture::Wait { millis: 0 })
    }
}

impl Device for AdbDevice {
    fn info(&self) -> DeviceInfo {
        DeviceInfo { kind: DeviceKind::Adb, api: self.api }
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            is_simulated: false,
            has_virtual_clock: false,
            has_network: true,
            may_clear_data: self.may_clear_data,
            has_checkpoints: false,
            draws_toasts: true,
            app_can_outlive_crash: true,
        }
    }

    fn launch(&mut self) -> Result<(), DeviceError> {
        let base = self.base.as_ref().filter(|base| base.is_installed);
        let launcher = base.map_or(&self.launcher, |base| &base.launcher).clone();
        let intent = ["-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER", "-n", &launcher];
        match self.with_recovery(|device| device.start_activity(&intent))? {
            Some(error) => Err(DeviceError::Unusable(format!(
                "the app was not started ({error}); name an exported activity with --launcher"
            ))),
            None => Ok(()),
        }
    }

    fn open(&mut self, intent: &Intent) -> Result<(), DeviceError> {
        if intent.with_file {
            return Err(DeviceError::Declined("only the JVM device has files to hand over; use --device jvm".into()));
        }
        let launcher = self.launcher.rsplit('/').next().unwrap_or_default();
        let options = intent.or_launcher(launcher).to_am_options(&self.app.package);
        let intent: Vec<_> = options.iter().map(String::as_str).collect();
        match self.with_recovery(|device| device.start_activity(&intent))? {
            Some(error) => Err(DeviceError::Declined(error)),
            None => Ok(()),
        }
    }

    fn stop(&mut self) -> Result<(), DeviceError> {
        self.with_recovery(|device| {
            device.adb.shell(&["am", "force-stop", &device.app.package])?;
            if std::mem::take(&mut device.has_turned) {
                device.adb.shell(&["settings", "put", "system", "user_rotation", "0"])?;
            }
            Ok(())
        })
    }

    fn kill(&mut self) -> Result<(), DeviceError> {
        self.with_recovery(|device| {
            // `am kill` spares a process until its activities have stopped.
            for _ in 0..KILL_TRIES {
                device.adb.shell(&["am", "kill", &device.app.package])?;
                if device.app_pids()?.is_empty() {
                    break;
                }
                device.adb.sleep(KILL_PAUSE)?;
            }
            Ok(())
        })
    }

    fn configure(&mut self, configuration: &Configuration) -> Result<(), DeviceError> {
        if *configuration == self.configuration {
            return Ok(());
        }
        self.with_recovery(|device| {
            device.apply_configuration(configuration)?;
            device.reader()?.perform(&Gesture::Wait { millis: 0 })
        })
    }

    fn clear_data(&mut self) -> Result<(), DeviceError> {
        if !self.may_clear_data {
            return Err(DeviceError::Declined("the app's data is not this run's to clear".into()));
        }
        self.with_recovery(|device| {
            if device.is_on_base_build() {
                return device.reinstall(false);
            }
            packages::clear(&device.adb, &device.app.package)?;
            device.reapply_configuration()
        })?;
        self.write_seed_data()
    }

    fn add_file(&mut self, path: &str, bytes: &[u8]) -> Result<(), DeviceError> {
        self.with_recovery(|device| device.push_file(path, bytes))
    }

    fn install_base_build(&mut self) -> Result<(), DeviceError> {
        if self.base.is_none() || !self.may_clear_data {
            return self.clear_data();
        }
        self.with_recovery(|device| device.reinstall(true).map_err(update::as_declined))?;
        self.write_seed_data()
    }

    fn update(&mut self) -> Result<(), DeviceError> {
        self.stop()?;
        self.with_recovery(|device| device.install_build(false).map_err(update::as_declined))
    }

    fn snapshot(&mut self) -> Result<Tree, DeviceError> {
        self.with_recovery(|device| {
            if device.logcat.has_ended {
                device.logcat.reconnect(&device.adb)?;
            }
            device.read_screen()
        })
    }

    fn perform(&mut self, gesture: &Gesture) -> Result<(), DeviceError> {
        self.has_turned |= *gesture == Gesture::Rotate;
        if let Gesture::SetText { text, .. } | Gesture::TypeKeys { text, .. } | Gesture::InsertText { text, .. } =
            gesture
        {
            self.history.texts.add_typed(text);
        }
        self.with_recovery(|device| match *gesture {
            Gesture::Wait { millis } if Duration::from_millis(millis) >= LONG_WAIT => {
                device.wait(Duration::from_millis(millis))
            }
            _ => device.reader()?.perform(gesture),
        })?;
        self.recoveries = 0;
        Ok(())
    }

    fn screenshot(&mut self) -> Result<Option<Vec<u8>>, DeviceError> {
        self.with_recovery(|device| Ok(device.screencap.take(&device.adb)?))
    }

    fn drain_log(&mut self) -> Vec<String> {
        self.log.extend(self.logcat.drain());
        std::mem::take(&mut self.log)
    }

    fn began_fresh(&self) -> bool {
        self.is_ours
    }

    fn drain_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }
}
