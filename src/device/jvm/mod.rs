//! The JVM device: the app's own code on Android's framework classes, with no emulator.

#[cfg_attr(not(target_os = "linux"), path = "no_browser.rs")]
mod browser;
mod cache;
mod capacity;
mod changes;
mod class_archive;
mod confine;
mod contents;
mod coverage;
mod device;
mod jars;
mod java;
mod launch;
mod mirror;
mod process;
mod reports;
mod runtime;
mod storage;
mod update;

#[cfg(test)]
mod tests;

pub use cache::{SharedData, mark_used, sha256_of};
pub use capacity::spare_devices;
pub use changes::list as list_changes;
pub use coverage::measure as measure_coverage;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use self::browser::Browser;
use self::cache::{Cache, Scratch};
use self::confine::Confinement;
use self::process::Running;
use self::reports::Reports;
use self::runtime::{Image, Toolbox};
use self::update::OtherBuild;
use super::helper::{DeviceEvent, Link, LinkError};
use super::{DeviceError, Progress, SeedData};
use crate::apk::{App, Engine};
use crate::configuration::{Configuration, FontScale, Location, ScreenSize};
use crate::crash::{Gap, GapKind};
use crate::har;
use crate::interrupt::{Interrupt, WaitError};
use crate::start_time::{StartTime, TimeZone};

/// The API level and the version of the framework that `runtime/jars.tsv` pins.
const API: u32 = 36;
const ANDROID: u32 = 16;

/// What to do where the device's WebView stays blank.
pub const WEB_REMEDY: &str = if cfg!(target_os = "linux") {
    "install chromium-headless-shell, Chromium or Chrome, or use a phone or an emulator"
} else {
    "run droidagent on Linux with Chromium, or use a phone or an emulator"
};

const BOOT_TIMEOUT: Duration = Duration::from_secs(150);
/// The device notices a hung app sooner than this, even on a busy machine, so it only catches a hung JVM.
const CALL_TIMEOUT: Duration = Duration::from_secs(180);
/// What ended processes leave behind, such as bitmaps, is outside the heap's limit. Only a new JVM clears it.
const MAX_MEGABYTES: u64 = 1700;

#[derive(Clone, Default)]
pub struct JvmOptions {
    pub cache_dir: Option<PathBuf>,
    /// A Maven repository's URL, or a folder, to use instead of Maven Central.
    pub jar_repository: Option<String>,
    pub app_network: bool,
    /// Certificates that the owner of a phone would have installed.
    pub user_ca: Option<PathBuf>,
    /// The answers to the app's HTTP requests, in place of a server's.
    pub mocks: Option<Arc<[har::Exchange]>>,
    pub recording: Option<Arc<har::Recording>>,
    /// The app's requests go through the device's proxy even with no mocks and no recording.
    pub has_network_faults: bool,
    pub unconfined: bool,
    pub code_coverage: bool,
    /// No process of the app reuses an earlier one's classes.
    pub fresh_classes: bool,
    /// A name under which the app's data outlasts a run that is cut short.
    pub keeps_data_as: Option<String>,
    pub shared_data: Option<SharedData>,
    pub seed_data: SeedData,
    pub now: StartTime,
    /// The zone in which `now` is meant.
    pub time_zone: Option<TimeZone>,
    /// Of the app's own randomness.
    pub seed: u64,
}

pub struct JvmDevice {
    // First, so that the JVMs end before their folder goes.
    jvm: Option<Jvm>,
    other_build: Option<OtherBuild>,
    toolbox: Toolbox,
    image: Image,
    folder: Arc<Scratch>,
    launcher: String,
    api: u32,
    min_sdk: u32,
    began_fresh: bool,
    seed_data: SeedData,
    has_network: bool,
    is_in_background: bool,
    configuration: Configuration,
    changed_gap: Option<GapKind>,
    now: StartTime,
    time_zone: Option<TimeZone>,
    seed: u64,
    has_fresh_classes: bool,
    always_has_fresh_classes: bool,
    reports: Reports,
}

struct Jvm {
    link: Link,
    launches: u32,
    max_megabytes: u64,
    wants_replacing: bool,
    process: Running,
    _browser: Option<Browser>,
}

impl Jvm {
    fn needs_replacing(&self) -> bool {
        self.wants_replacing || (self.launches > 0 && self.process.resident_megabytes() > self.max_megabytes)
    }
}

impl JvmDevice {
    /// Gets whatever is not in the cache yet, then boots with the app installed.
    pub fn start(
        app: &App,
        launcher: &str,
        options: &JvmOptions,
        interrupt: &Interrupt,
        progress: &dyn Progress,
    ) -> Result<Self, DeviceError> {
        if app.min_sdk > API {
            return Err(DeviceError::Unusable(format!(
                "this app needs API {}, and the JVM device is Android {ANDROID} (API {API}); attach a newer phone or emulator",
                app.min_sdk
            )));
        }
        let cache = Cache::open(options.cache_dir.clone(), interrupt.clone())?;
        let toolbox = Toolbox::assemble(&cache, options, progress)?;
        let mut image = toolbox.image_of(app, &cache, progress)?;
        image.class_archive = class_archive::obtain(&toolbox, &image.framework, &cache, progress)?;
        let folder = match (&options.keeps_data_as, &options.shared_data) {
            (Some(name), _) => Arc::new(cache.kept(name)?),
            (None, data) => data.clone().unwrap_or_default().folder_in(&cache)?,
        };
        let mut device = Self {
            began_fresh: !folder.path().join(runtime::STORAGE).exists(),
            has_network: options.app_network || options.unconfined,
            seed_data: options.seed_data.clone(),
            jvm: None,
            other_build: None,
            toolbox,
            image,
            folder,
            launcher: launcher.to_owned(),
            api: 0,
            min_sdk: app.min_sdk,
            is_in_background: false,
            configuration: Configuration::default(),
            changed_gap: None,
            now: options.now,
            time_zone: options.time_zone.clone(),
            seed: options.seed,
            has_fresh_classes: options.fresh_classes,
            always_has_fresh_classes: options.fresh_classes,
            reports: Reports::new(options.recording.clone()),
        };
        progress.detail("Starting the JVM device");
        device.jvm()?;
        if device.began_fresh {
            options.seed_data.write_to(&mut device)?;
        }
        Ok(device)
    }

    /// Any request of the protocol, and its reply.
    pub fn relay(&mut self, request: Value) -> Result<Value, DeviceError> {
        self.call(|link| link.call(request))
    }

    /// Boots a JVM if there is none.
    fn jvm(&mut self) -> Result<&mut Jvm, DeviceError> {
        let jvm = match self.jvm.take() {
            Some(jvm) => jvm,
            None => self.boot()?,
        };
        Ok(self.jvm.insert(jvm))
    }

    fn boot(&mut self) -> Result<Jvm, DeviceError> {
        let began = Instant::now();
        let now = format!("-Ddroidagent.now={}", self.now.unix_millis(self.time_zone.as_ref()));
        let seed = format!("-Ddroidagent.seed={}", self.seed.cast_signed());
        if self.other_build.as_ref().is_none_or(|other| !other.is_running()) {
            runtime::prepare_folder(self.folder.path(), &self.image)?;
        }
        let browser = self.toolbox.prepare_browser(&self.image)?;
        let web = match &browser {
            Some(browser) => launch::property("droidagent.browser", browser.folder()),
            None => format!("-Ddroidagent.webRemedy={WEB_REMEDY}").into(),
        };
        let (process, replies, requests) =
            self.toolbox.spawn_device(&[now.into(), seed.into(), web], &self.image, self.folder.path())?;
        let mut link = Link::new(replies, requests, CALL_TIMEOUT, self.toolbox.interrupt.clone());
        self.api = link.greeting(BOOT_TIMEOUT).map_err(|error| match error {
            LinkError::Interrupted => DeviceError::Interrupted,
            error => DeviceError::Unusable(format!(
                "the JVM device did not start ({error}); attach a phone or an emulator to test this app. It said:\n{}",
                why_it_ended(&mut link)
            )),
        })?;
        if !self.configuration.is_default() || self.changed_gap.is_some() || self.has_fresh_classes {
            let configured = link.command(self.configure_request());
            configured
                .map_err(|error| DeviceError::Unusable(format!("the JVM device could not be configured ({error})")))?;
        }
        tracing::debug!(elapsed = ?began.elapsed(), api = self.api, "the JVM device booted");
        Ok(Jvm { link, launches: 0, max_megabytes: MAX_MEGABYTES, wants_replacing: false, process, _browser: browser })
    }

    fn configure_request(&self) -> Value {
        let configuration = &self.configuration;
        let size = configuration.screen.unwrap_or(ScreenSize::PHONE);
        let zone = configuration.time_zone.as_ref();
        let mut request = json!({
            "op": "configure",
            "locale": configuration.locale.clone().unwrap_or_default(),
            "dark": configuration.dark.unwrap_or_default(),
            "font_scale": configuration.font_scale.unwrap_or(FontScale::NORMAL),
            "width": size.width,
            "height": size.height,
            "permissions": configuration.permissions.unwrap_or_default(),
            "permission": configuration.permission,
            "location": configuration.location.map(Location::degrees),
            "network": configuration.network.map_or(json!(""), |fault| json!(fault)),
            "changed_gap": self.changed_gap.map_or(json!(""), |kind| json!(kind)),
            "fresh_classes": self.has_fresh_classes,
            "time_zone": zone,
            "time_format": configuration.time_format,
            "now": configuration.now.map(|now| now.unix_millis(zone)),
            "keyboard": configuration.keyboard,
            // No phone that is older than the app's minSdk would install it.
            "api_level": configuration.api_level.map(|level| self.min_sdk.max(level.into())),
        });
        if let Some(fields) = request.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        request
    }

    fn start_request(&self) -> Value {
        let now = self.now.unix_millis(self.time_zone.as_ref());
        json!({"op": "set_start", "now": now, "seed": self.seed.cast_signed(), "settle": false})
    }

    fn collect_reports(&mut self) {
        if let Some(jvm) = &mut self.jvm {
            jvm.wants_replacing |= self.reports.collect(&mut jvm.link);
        }
    }

    fn shut_down(&mut self) {
        self.collect_reports();
        self.jvm = None;
    }

    /// Windows cannot delete a file that is open, and one that the app left open closes only with the JVM.
    fn close_files(&mut self) {
        if cfg!(windows) {
            self.shut_down();
        }
    }

    fn call<T>(&mut self, request: impl FnOnce(&mut Link) -> Result<T, LinkError>) -> Result<T, DeviceError> {
        request(&mut self.jvm()?.link).map_err(|error| match error {
            LinkError::Stale => DeviceError::Stale,
            LinkError::Declined(why) => DeviceError::Declined(why),
            LinkError::Interrupted => DeviceError::Interrupted,
            LinkError::Failed(_) | LinkError::TimedOut(_) | LinkError::Closed => {
                tracing::debug!(%error, "the JVM will be restarted");
                self.shut_down();
                DeviceError::Restarted(format!("the device's JVM was restarted: {error}"))
            }
        })
    }
}

impl Drop for JvmDevice {
    /// The app may have made requests since the log was last read.
    fn drop(&mut self) {
        self.shut_down();
    }
}

/// The JDK that a run would use.
pub fn describe_java(interrupt: &Interrupt) -> Result<String, DeviceError> {
    Ok(java::Java::find(interrupt)?.home.display().to_string())
}

/// The confinement that a run would use, once it has been tried.
pub fn describe_confinement(options: &JvmOptions, interrupt: &Interrupt) -> Result<String, DeviceError> {
    if options.unconfined {
        return Ok("none, as asked".into());
    }
    let cache = Cache::open(options.cache_dir.clone(), interrupt.clone())?;
    Ok(Confinement::find(&java::Java::find(interrupt)?, &cache)?.name().to_owned())
}

/// The browser that a run's WebView would use, once it has been started.
pub fn describe_browser(options: &JvmOptions, interrupt: &Interrupt) -> Result<String, DeviceError> {
    let unusable = |why: String| DeviceError::Unusable(format!("{why}, so web content stays blank; {WEB_REMEDY}"));
    let program = browser::find().ok_or_else(|| unusable("no browser was found".into()))?;
    let cache = Cache::open(options.cache_dir.clone(), interrupt.clone())?;
    let confinement = Confinement::choose(options, &java::Java::find(interrupt)?, &cache)?;
    let folder = cache.scratch()?;
    let browser = Browser::prepare(&program, &confinement, folder.path(), folder.path());
    let version = browser.ok().and_then(|browser| browser.version(interrupt));
    let name = program.display();
    version.map(|version| format!("{version}, at {name}")).ok_or_else(|| unusable(format!("{name} did not start")))
}

pub fn runs_libraries_of(app: &App) -> bool {
    app.has_x86_64_libraries && !runtime::LOADER.is_empty()
}

/// Why the framework that draws the whole app will not, with the next step.
pub fn why_engine_cannot_run(app: &App) -> Option<String> {
    const PHONE: &str = "attach a phone or an emulator";
    let engine = app.needs().engine?;
    let why = match engine {
        _ if engine.is_web => browser::find().is_none().then(|| format!("needs a browser here; {WEB_REMEDY}"))?,
        Engine::REACT_NATIVE if runtime::LOADER.is_empty() => {
            format!("the JVM device runs only on Linux on x86-64; run droidagent there, or {PHONE}")
        }
        Engine::REACT_NATIVE if !app.has_x86_64_libraries => {
            "the JVM device runs only with x86_64 libraries; add x86_64 to reactNativeArchitectures in gradle.properties".into()
        }
        Engine::REACT_NATIVE => return None,
        _ => format!("the JVM device cannot run; {PHONE}"),
    };
    Some(format!("this app uses {}, which {why}", engine.name))
}

/// Why a JVM ended: the gap that it reported, or else the end of what it printed.
fn why_it_ended(link: &mut Link) -> String {
    for event in link.drain_events() {
        if let DeviceEvent::Gap(Gap { cause, trace: Some(trace), .. }) = event {
            return format!("{cause}\n{trace}");
        }
    }
    process::last_lines(&link.drain_log())
}

/// For a wait during set-up: `what` says what did not finish in time, and the next step.
fn wait_failed(error: WaitError, what: &str) -> DeviceError {
    match error {
        WaitError::Interrupted => DeviceError::Interrupted,
        WaitError::TimedOut | WaitError::Closed => DeviceError::Unusable(what.to_owned()),
    }
}
