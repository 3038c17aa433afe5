//! Which devices a command uses.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, ValueHint};
use serde::{Deserialize, Serialize};

use super::configuration::ConfigurationArgs;
use super::{Failure, bad_input, duration, warn};
use crate::cli::config::serde_as;
use crate::device::adb::{self, Adb, AdbOptions, Listed, ReaderKind};
use crate::device::jvm::JvmOptions;
use crate::device::{SeedData, Target, read_lines};
use crate::files::read_limited;
use crate::har;
use crate::interrupt::Interrupt;
use crate::persona::Secrets;
use crate::start_time::StartTime;

const ALL: &str = "all";
/// What `--device` takes besides a serial.
const KINDS: [&str; 4] = ["auto", "adb", "jvm", ALL];
const MAX_USER_CA_BYTES: u64 = 1 << 20;
const ANSWER_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Args, Clone, Serialize, Deserialize)]
pub struct DeviceArgs {
    /// Where the app runs: auto, adb, jvm, all, or a serial from `adb devices`; repeat it for a run on several
    #[arg(long, value_name = "WHICH", default_value = "auto")]
    #[serde(with = "serde_as::one_or_many")]
    pub device: Vec<String>,
    /// Where jars and a phone's earlier settings are kept [default: droidagent/ in your cache folder]
    #[arg(long, value_name = "DIR", env = "DROIDAGENT_CACHE_DIR")]
    #[serde(serialize_with = "serde_as::optional_path")]
    pub cache_dir: Option<PathBuf>,
    /// What the app starts with in place of no data: a folder with any of files, shared_prefs, databases and sdcard
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    #[serde(default, serialize_with = "serde_as::optional_path")]
    data: Option<PathBuf>,

    #[command(flatten)]
    #[serde(flatten)]
    pub configuration: ConfigurationArgs,
    /// How the screen is read
    #[arg(long, value_enum, default_value = "helper", help_heading = "Phones and emulators")]
    pub reader: ReaderKind,
    /// DroidBot's app, to install for --reader droidbot
    #[arg(long, value_name = "FILE", help_heading = "Phones and emulators")]
    #[serde(serialize_with = "serde_as::optional_path")]
    droidbot_apk: Option<PathBuf>,
    /// Uninstall the app first, which deletes its data
    #[arg(long, help_heading = "Phones and emulators")]
    pub reinstall: bool,
    /// Let the data of an app that was there before the run be cleared
    #[arg(long, help_heading = "Phones and emulators")]
    pub allow_clear_data: bool,
    /// How long the device may stay silent
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = duration, help_heading = "Phones and emulators")]
    #[serde(with = "serde_as::duration")]
    device_timeout: Duration,

    /// When the device's clock starts, in its time zone, such as 2027-03-14T01:59 [default: today at 10:00]
    #[arg(long, value_name = "TIME", help_heading = "JVM device")]
    pub now: Option<StartTime>,
    /// Let the app use the network
    #[arg(long, help_heading = "JVM device")]
    pub app_network: bool,
    /// Answer the app's HTTP requests from this HAR file, with no network
    #[arg(long, value_name = "FILE", conflicts_with = "record_network", help_heading = "JVM device")]
    #[serde(serialize_with = "serde_as::optional_path")]
    pub mock_network: Option<PathBuf>,
    /// Let the app use the network, and write its HTTP traffic to this HAR file, with credentials redacted
    #[arg(long, value_name = "FILE", help_heading = "JVM device")]
    #[serde(serialize_with = "serde_as::optional_path")]
    pub record_network: Option<PathBuf>,
    /// Also try the app offline, and with slow, failed, empty and malformed answers
    #[arg(long, help_heading = "JVM device")]
    pub network_faults: bool,
    /// Certificates to trust as if the phone's owner had installed them, where the app's network config allows that
    #[arg(long, value_name = "FILE", help_heading = "JVM device")]
    #[serde(serialize_with = "serde_as::optional_path")]
    user_ca: Option<PathBuf>,
    /// Load the app's classes again for each of its processes, which is slower
    #[arg(long, help_heading = "JVM device")]
    fresh_classes: bool,
    /// Run the app's code with all of your rights, your files and the network included
    #[arg(long, help_heading = "JVM device")]
    pub unconfined: bool,
    /// Fetch the jars from this Maven repository or folder, and not from Maven Central
    #[arg(
        long,
        value_name = "URL|DIR",
        env = "DROIDAGENT_JAR_REPOSITORY",
        hide_env_values = true,
        value_hint = ValueHint::AnyPath,
        help_heading = "JVM device"
    )]
    jar_repository: Option<String>,
}

impl DeviceArgs {
    /// So that no wait for a device outlasts the command's deadline.
    pub fn within(&self, deadline: Option<Duration>) -> Self {
        Self {
            device_timeout: self.device_timeout.min(deadline.map_or(Duration::MAX, |time| time / 2)),
            ..self.clone()
        }
    }

    /// For a command that drives one device.
    pub fn first_only(&self) -> Self {
        let names = if self.device == [ALL] { self.all_attached().ok() } else { None };
        let mut device = names.unwrap_or_else(|| self.device.clone());
        if device.len() > 1 {
            warn(&format!("Using only the first device, {}", device[0]));
        }
        device.truncate(1);
        Self { device, ..self.clone() }
    }

    /// `apks` is empty for an app that is installed already. `jobs` is a number of JVM devices.
    pub fn choose(
        &self,
        apks: &[PathBuf],
        jobs: Option<u64>,
        code_coverage: bool,
        secrets: &Secrets,
    ) -> Result<Vec<Box<dyn Target>>, Failure> {
        if let Some(absent) = self.droidbot_apk.iter().chain(&self.user_ca).find(|path| !Path::is_file(path)) {
            return Err(bad_input(format!("{} is not a file; check its path", absent.display())));
        }
        if let Some(path) = &self.user_ca {
            let unusable = |why| bad_input(format!("--user-ca {}: {why}; name a file of certificates", path.display()));
            read_limited(path, MAX_USER_CA_BYTES).map_err(unusable)?;
        }
        let is_only = |name: &str| self.device.iter().all(|device| device == name);
        let names = match jobs {
            Some(jobs @ 2..) if is_only("jvm") || is_only("auto") => vec!["jvm".to_owned(); jobs as usize],
            Some(2..) => {
                return Err(bad_input("--jobs is for JVM devices; for phones, repeat --device or pass --device all"));
            }
            _ if is_only(ALL) => self.all_attached()?,
            _ => self.device.clone(),
        };
        let is_distinct_serial =
            |(index, name): (usize, &String)| !KINDS.contains(&name.as_str()) && !names[..index].contains(name);
        if names.len() > 1
            && names.iter().any(|name| name != "jvm")
            && !names.iter().enumerate().all(is_distinct_serial)
        {
            return Err(bad_input(
                "name each phone once by its serial, or pass --device all, or --jobs N for JVM devices",
            ));
        }
        let mocks = self.mock_network.as_deref().map(har::load).transpose().map_err(bad_input)?;
        let seed_data = self.seed_data()?;
        let mut jvm = JvmOptions {
            code_coverage,
            mocks: mocks.map(Into::into),
            seed_data: seed_data.clone(),
            ..self.jvm_options()
        };
        let intercepts = self.mock_network.is_some() || self.record_network.is_some() || self.network_faults;
        let target = |name: &String| match self.attached(name)? {
            Some(_) if intercepts => Err(bad_input(
                "--mock-network, --record-network and --network-faults work only on the JVM device; pass --device jvm",
            )),
            Some(_) if self.now.is_some() => {
                Err(bad_input("--now works only on the JVM device; pass --device jvm, or leave it out"))
            }
            Some(_) if code_coverage => {
                Err(bad_input("--code-coverage works only on the JVM device; pass --device jvm, or leave it out"))
            }
            Some(adb) => {
                Ok(Box::new(AdbOptions { seed_data: seed_data.clone(), ..self.adb_options(adb, apks) })
                    as Box<dyn Target>)
            }
            None if apks.is_empty() => {
                Err(bad_input("the JVM device needs --apk; for --package, attach a phone or an emulator"))
            }
            None if self.reader != ReaderKind::Helper => {
                Err(bad_input("the JVM device has only the helper; leave out --reader, or attach a phone"))
            }
            None => {
                if let Some(path) = self.record_network.as_ref().filter(|_| jvm.recording.is_none()) {
                    jvm.recording = Some(har::Recording::create(path, secrets).map_err(bad_input)?.into());
                }
                Ok(Box::new(jvm.clone()) as Box<dyn Target>)
            }
        };
        names.iter().map(target).collect()
    }

    fn seed_data(&self) -> Result<SeedData, Failure> {
        let Some(folder) = &self.data else { return Ok(SeedData::default()) };
        let advice = "lay it out as the app's own folder is, with files, shared_prefs and databases";
        SeedData::load(folder)
            .map_err(|why| bad_input(format!("--data {} cannot be used: {why}; {advice}", folder.display())))
    }

    fn all_attached(&self) -> Result<Vec<String>, Failure> {
        let (ready, others): (Vec<_>, Vec<_>) =
            self.list().map_err(Failure::CouldNotTest)?.1.into_iter().partition(|device| device.state == "device");
        for device in others {
            warn(&format!("warning: {} is {}, so it is left out", device.serial, device.state));
        }
        if ready.is_empty() {
            return Err(Failure::CouldNotTest(
                "adb lists no device that is ready; attach one, or use --device jvm".into(),
            ));
        }
        Ok(ready.into_iter().map(|device| device.serial).collect())
    }

    pub fn adb_options(&self, adb: Adb, apks: &[PathBuf]) -> AdbOptions {
        AdbOptions {
            seed_data: SeedData::default(),
            adb,
            apks: apks.to_vec(),
            reinstall: self.reinstall,
            may_clear_data: self.allow_clear_data,
            reader: self.reader,
            droidbot_apk: self.droidbot_apk.clone(),
            cache_dir: self.cache_dir.clone(),
        }
    }

    pub fn jvm_options(&self) -> JvmOptions {
        JvmOptions {
            cache_dir: self.cache_dir.clone(),
            jar_repository: self.jar_repository.clone(),
            app_network: self.app_network || self.record_network.is_some(),
            has_network_faults: self.network_faults,
            user_ca: self.user_ca.clone(),
            unconfined: self.unconfined,
            now: self.now.unwrap_or_default(),
            fresh_classes: self.fresh_classes,
            ..JvmOptions::default()
        }
    }

    pub fn list(&self) -> Result<(Adb, Vec<Listed>), String> {
        adb::devices(self.device_timeout, &Interrupt::default())
    }

    /// None stands for the JVM device.
    pub fn attached(&self, name: &str) -> Result<Option<Adb>, Failure> {
        let named = match name {
            "jvm" => return Ok(None),
            "auto" | "adb" => super::variable("ANDROID_SERIAL"),
            ALL => None,
            serial => Some(serial.to_owned()),
        };
        let is_auto = name == "auto" && named.is_none();
        let (server, listed) = match self.list() {
            Err(why) if is_auto => return Ok(falling_back(&why)),
            listing => listing.map_err(Failure::CouldNotTest)?,
        };
        let all: Vec<_> = listed.iter().map(|device| format!("{} ({})", device.serial, device.state)).collect();
        let all = if all.is_empty() { "nothing".to_owned() } else { all.join(", ") };
        let candidates: Vec<_> =
            listed.iter().filter(|device| named.as_ref().is_none_or(|serial| *serial == device.serial)).collect();
        match candidates[..] {
            [] if is_auto => Ok(falling_back("no phone or emulator is attached")),
            [] => Err(Failure::CouldNotTest(format!(
                "{} is attached, and adb lists {all}; attach one, name another with --device, or use --device jvm",
                named.map_or("no device".to_owned(), |serial| format!("no device called {serial}"))
            ))),
            [one] if is_auto && !one.is_emulator() && !agrees_to(&one.serial) => Err(bad_input(format!(
                "{0} may be somebody's own phone; pass --device {0} to use it, or --device jvm",
                one.serial
            ))),
            [one] => Ok(Some(Adb { serial: one.serial.clone(), ..server })),
            _ => Err(bad_input(format!("adb lists {all}; choose one with --device SERIAL, or pass --device all"))),
        }
    }
}

fn falling_back(why: &str) -> Option<Adb> {
    warn(&format!("Using the JVM device, because {why}"));
    None
}

fn agrees_to(serial: &str) -> bool {
    if !std::io::stdin().is_terminal() || !std::io::stderr().is_terminal() {
        return false;
    }
    warn(&format!("Install the app on {serial} and tap through it, with that phone's accounts and network? [y/N]"));
    let answer = Interrupt::default().receive(&read_lines(std::io::stdin()), Instant::now() + ANSWER_TIMEOUT);
    answer.is_ok_and(|answer| ["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}
