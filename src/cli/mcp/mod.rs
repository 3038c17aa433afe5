//! `droidagent mcp`: a coding agent opens an APK, reads its screen and acts on it.

mod act;
mod commands;
mod log;
mod refs;
mod request;
mod server;
mod steps;
mod tools;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use clap::Args;
use serde::{Deserialize, Serialize};

use self::request::{Reply, Request};
use self::tools::Call;
use super::run::DenyArgs;
use super::subject::SubjectArgs;
use super::target::DeviceArgs;
use super::{Failure, interrupt};
use crate::device::{DeviceKind, Install, Progress, SharedData};
use crate::events::Verdict;
use crate::interrupt::{Interrupt, WaitError};
use crate::run::Subject;
use crate::run::driver::Driver;
use crate::session::{Origin, SessionError};
use crate::store::PICTURE_SIZE;

/// After this, the app is closed and a phone's settings are put back. The server goes on.
const IDLE_TIMEOUT: Duration = Duration::from_secs(3600);
const NO_APP: &str = "no app is open; call open_app with the path of an APK";

#[derive(Args, Clone, Serialize, Deserialize)]
pub struct McpConfig {
    #[command(flatten)]
    #[serde(flatten)]
    subject: SubjectArgs,
    #[command(flatten, next_help_heading = "Deny rules")]
    #[serde(flatten)]
    deny: DenyArgs,
    #[command(flatten, next_help_heading = "Device")]
    #[serde(flatten)]
    device: DeviceArgs,
}

struct Worker {
    /// The app's data, by its package, for as long as an update may want it.
    data: BTreeMap<String, SharedData>,
    config: McpConfig,
    requests: Receiver<Request>,
    interrupt: Interrupt,
}

pub fn serve(config: &McpConfig) -> Result<Verdict, Failure> {
    let interrupt = interrupt()?;
    let requests = server::start(tools::all(config.is_isolated()), interrupt.clone())?;
    let mut worker = Worker { data: BTreeMap::new(), config: config.clone(), requests, interrupt };
    let mut unanswered = None;
    loop {
        unanswered = match unanswered.map_or_else(|| worker.receive(), Ok) {
            Ok(request) => worker.answer_with_no_app(request),
            Err(WaitError::TimedOut) => None,
            Err(WaitError::Closed | WaitError::Interrupted) => return Ok(Verdict::Clean),
        };
    }
}

impl McpConfig {
    fn is_isolated(&self) -> bool {
        let device = &self.device;
        device.device == ["jvm"] && !device.unconfined && !device.app_network && device.record_network.is_none()
    }
}

impl Worker {
    /// Skips the calls that were cancelled while they waited.
    fn receive(&self) -> Result<Request, WaitError> {
        loop {
            let request = self.interrupt.receive(&self.requests, Instant::now() + IDLE_TIMEOUT)?;
            if !request.interrupt.is_set() {
                request.progress.detail("Working");
                return Ok(request);
            }
        }
    }

    /// Returns a later request that had to wait for the app to be closed.
    fn answer_with_no_app(&mut self, request: Request) -> Option<Request> {
        if let Call::OpenApp { apk: Some(apk), .. } = &request.call {
            self.config.subject.apk = vec![PathBuf::from(apk)];
        }
        if !self.config.subject.names_an_app() {
            request.answer(Err(NO_APP.to_owned()));
            return None;
        }
        if let Some(reply) = commands::answer(&request, &self.config) {
            request.answer(reply);
            return None;
        }
        let mut current = request;
        match self.open(&mut current) {
            Ok(has_unanswered) => has_unanswered.then_some(current),
            Err(failure) => {
                current.answer(Err(failure.to_string()));
                None
            }
        }
    }

    /// Answers requests for as long as the app stays open, and leaves the last one in `current`. Returns whether that
    /// one is still to be answered.
    fn open(&mut self, current: &mut Request) -> Result<bool, Failure> {
        if !current.call.keeps_data() {
            self.data.clear();
        }
        let mut subject = self.config.subject.resolve(&self.config.device.first_only(), None, false)?;
        subject.targets[0].share_data(self.data.entry(subject.app.package.clone()).or_default().clone());
        let deny = self.config.deny.rules(&subject)?;
        let Subject { app, launcher, targets, .. } = &subject;
        // The device keeps this interrupt, so cancelling the call that opens the app closes it again.
        let interrupt = current.interrupt.clone();
        let install = Install { app, launcher, base: None, interrupt: &interrupt, progress: current.progress.as_ref() };
        let mut device = targets[0].start(install)?;
        let result = Driver::start(device.as_mut(), &subject, &deny, Origin::Explorer)
            .map_err(Failure::from)
            .and_then(|mut driver| self.serve(&mut driver, targets[0].kind(), current, &interrupt));
        if matches!(result, Ok(true)) && current.call.keeps_data() {
            device.stop()?;
        } else {
            self.data.clear();
        }
        result
    }

    fn serve(
        &self,
        driver: &mut Driver,
        kind: DeviceKind,
        current: &mut Request,
        interrupt: &Interrupt,
    ) -> Result<bool, Failure> {
        // A phone can serve only one command at a time.
        let needs_device = |call: &Call| commands::is_command(call) && kind != DeviceKind::Jvm;
        loop {
            let reply = match commands::answer(current, &self.config) {
                Some(reply) => reply,
                None => answer(current, driver)?,
            };
            current.answer(reply);
            let Ok(next) = self.receive() else { return Ok(false) };
            *current = next;
            if matches!(current.call, Call::OpenApp { .. }) || needs_device(&current.call) || interrupt.is_set() {
                return Ok(true);
            }
        }
    }
}

fn answer(request: &Request, driver: &mut Driver) -> Result<Result<Reply, String>, SessionError> {
    let text = match &request.call {
        Call::ReadScreen {} => {
            driver.look()?;
            Ok(screen_of(driver))
        }
        Call::Act(arguments) => match arguments.to_step() {
            Ok(step) => steps::play(&[step], driver, request)?,
            Err(why) => Err(why),
        },
        Call::PlaySteps { steps } => steps::play(steps, driver, request)?,
        Call::ListSteps {} => Ok(steps::list(driver)),
        Call::UndoSteps { count } => steps::undo(count.unwrap_or(1), driver),
        Call::Screenshot {} => {
            let picture = driver.session.picture()?.map(|picture| Reply::Jpeg(picture.scaled(PICTURE_SIZE).to_jpeg()));
            return Ok(picture.ok_or_else(|| "the device gave no picture of this screen".to_owned()));
        }
        Call::ReadLog(filter) => filter.apply(&Vec::from_iter(driver.session.listener.log.iter().map(String::as_str))),
        Call::SaveScript { path } => driver.save(Path::new(path), "mcp"),
        Call::OpenApp { .. } | Call::Explore { .. } | Call::Replay { .. } => Ok(screen_of(driver)),
    };
    Ok(text.map(Reply::Text))
}

fn screen_of(driver: &Driver) -> String {
    format!("{}\n{}", driver.page_name(), driver.screen_text())
}
