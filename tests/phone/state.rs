//! What the test phone holds, and the faults that it has been told to play.

use std::collections::BTreeMap;
use std::net::{Shutdown, TcpStream};
use std::path::PathBuf;
use std::sync::mpsc::Sender;

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::log::Log;
use super::relay::Relay;
use super::scripted::ScriptedApp;
use super::trees::{self, array};
use super::windows::Prompt;

/// What real phones do, each of which a test can switch on.
#[derive(Default)]
pub struct Quirks {
    /// A window that accessibility has no type for, as Samsung's edge panel.
    pub has_vendor_window: bool,
    pub has_picture_in_picture: bool,
    /// The warning that the app was built for an older Android, which returns when its data is cleared.
    pub warns_of_old_app: bool,
    /// The first reading after each gesture shows the screen before it.
    pub draws_late: bool,
    /// The first reading after each gesture shows only the status bar.
    pub has_slow_transitions: bool,
    /// The event that names an activity comes only with the next gesture.
    pub sends_events_late: bool,
    pub had_anr_while_locked: bool,
    /// `screencap` takes the one that is switched off, unless it is told otherwise.
    pub has_two_displays: bool,
}

impl Quirks {
    pub fn all() -> Self {
        Self {
            has_vendor_window: true,
            has_picture_in_picture: true,
            warns_of_old_app: true,
            draws_late: true,
            has_slow_transitions: false,
            sends_events_late: true,
            had_anr_while_locked: true,
            has_two_displays: true,
        }
    }
}

pub struct App {
    pub package: String,
    /// It reads the APK as it ends, and so is dropped first.
    pub runtime: Runtime,
    pub apk: NamedTempFile,
}

pub enum Runtime {
    Jvm(Relay),
    Scripted(ScriptedApp),
}

#[derive(Default)]
pub struct State {
    pub api: u32,
    pub droidagent: PathBuf,
    pub cache: PathBuf,
    /// More options for `droidagent relay-jvm`.
    pub relay_options: Vec<String>,
    /// If set, any APK installs as a scripted app with these controls.
    pub scripted_controls: Option<&'static [&'static str]>,
    pub app: Option<App>,
    pub pid: Option<u32>,
    /// The app's windows, as of its last request.
    pub app_screen: Value,
    /// By `namespace key`.
    pub settings: BTreeMap<String, String>,
    pub files: BTreeMap<String, Vec<u8>>,
    pub install_session: Vec<Vec<u8>>,
    pub has_permission: bool,
    pub prompt: Option<Prompt>,
    pub has_accepted_old_app: bool,
    /// Key events that a frozen app has not taken.
    pub waiting_keys: u32,
    /// The pid and reason of each of the app's processes that has ended.
    pub exits: Vec<(u32, u32)>,
    /// The key and text of the field that was last tapped.
    pub field: Option<(Value, String)>,
    pub log: Log,
    pub event_readers: Vec<Sender<Vec<u8>>>,
    pub links: Vec<TcpStream>,
    pub helper_socket: Option<String>,
    /// What the helper's next reading shows in place of the screen.
    pub outdated_screen: Option<Value>,
    pub window_events: Vec<Value>,
    pub late_window_events: Vec<Value>,
    pub toasts: Vec<Value>,

    /// Every service that was opened.
    pub opened: Vec<String>,
    /// Commands that it does not know.
    pub refused: Vec<String>,
    pub gestures: usize,
    /// Touches that a system window took, and no prompt of the app's.
    pub stray_touches: usize,

    pub quirks: Quirks,
    pub has_release_build: bool,
    pub stalled: bool,
    pub locked: bool,
    /// As a phone that is not charging does, after a while.
    pub sleeps_after_a_touch: bool,
    pub is_asleep: bool,
    pub shows_notification: bool,
    pub is_log_off: bool,
    pub denies_input: bool,
    /// Xiaomi's own permission prompt, on a phone that does not let adb grant any.
    pub is_xiaomi: bool,
    pub asks_to_confirm_install: bool,
    pub install_failure: Option<&'static str>,
    pub helper_failure: Option<&'static str>,
}

impl State {
    pub fn drop_link(&mut self) {
        for link in self.links.drain(..) {
            let _ = link.shutdown(Shutdown::Both);
        }
    }

    pub fn kill_helper(&mut self) {
        self.helper_socket = None;
    }

    pub fn has(&self, package: &str) -> bool {
        self.app.as_ref().is_some_and(|app| app.package == package)
    }

    pub fn scripted(&mut self) -> Option<&mut ScriptedApp> {
        match &mut self.app.as_mut()?.runtime {
            Runtime::Scripted(app) => Some(app),
            Runtime::Jvm(_) => None,
        }
    }

    pub fn answer_helper(&mut self, request: &Value) -> Value {
        let mut reply = json!({"id": request["id"]});
        let answer = match request["op"].as_str() {
            Some("snapshot") => {
                let mut screen = self.outdated_screen.take().unwrap_or_else(|| self.screen());
                screen["opened"] = std::mem::take(&mut self.window_events).into();
                screen["toasts"] = std::mem::take(&mut self.toasts).into();
                screen
            }
            Some("wait") if request["millis"].as_u64() < Some(250) => json!({}),
            _ => self.perform(request),
        };
        for (name, value) in answer.as_object().unwrap().iter().filter(|(name, _)| *name != "id") {
            reply[name] = value.clone();
        }
        reply
    }

    /// A request of the helper's protocol that acts. Logcat and DroidBot's service hear of what follows.
    pub fn perform(&mut self, request: &Value) -> Value {
        self.gestures += 1;
        self.window_events.append(&mut self.late_window_events);
        if self.quirks.draws_late {
            self.outdated_screen = Some(self.screen());
        } else if self.quirks.has_slow_transitions {
            self.outdated_screen = Some(json!({"windows": [super::windows::status_bar()]}));
        }
        let reply = if self.system_takes(request) { json!({}) } else { self.send_to_app(request) };
        if request["op"] == "pointers" && std::mem::take(&mut self.sleeps_after_a_touch) {
            self.is_asleep = true;
        }
        self.send_event();
        reply
    }

    pub fn call_app(&mut self, request: &Value) -> Value {
        let mut request = request.clone();
        request["id"] = 0.into();
        let mut lines = Vec::new();
        let reply = match self.app.as_mut().map(|app| &mut app.runtime) {
            Some(Runtime::Jvm(relay)) => relay.call(&request, &mut lines),
            Some(Runtime::Scripted(app)) => app.call(&request, &mut lines),
            None => json!({}),
        };
        let started =
            lines.iter().rev().find_map(|line| line.split_once("Start proc ")?.1.split(':').next()?.parse().ok());
        self.pid = started.or(self.pid);
        if !self.is_log_off {
            self.log.write(lines);
        }
        reply
    }

    pub fn send_to_app(&mut self, request: &Value) -> Value {
        let reply = self.call_app(request);
        let screen = self.call_app(&json!({"op": "snapshot"}));
        let mut events = array(&screen["opened"]).to_vec();
        if screen["activity"].is_string() && screen["activity"] != self.app_screen["activity"] {
            events.push(screen["activity"].clone());
        }
        if self.quirks.sends_events_late {
            self.late_window_events.extend(events);
        } else {
            self.window_events.extend(events);
        }
        self.toasts.extend_from_slice(array(&screen["toasts"]));
        self.app_screen = screen;
        if let (Some(pid), Some(reason)) = (self.pid, reply["exit_reason"].as_u64()) {
            self.exits.push((pid, reason as u32));
        }
        if reply["exit_reason"].is_u64() || matches!(request["op"].as_str(), Some("stop" | "kill" | "clear_data")) {
            self.pid = None;
            self.prompt = None;
        }
        self.show_prompt_for(request, &reply);
        reply
    }

    pub fn send_event(&mut self) {
        if !self.event_readers.is_empty() {
            let frame = trees::droidbot_frame(&self.screen(), self.gestures);
            self.event_readers.retain(|reader| reader.send(frame.clone()).is_ok());
        }
    }
}
