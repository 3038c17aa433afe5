//! What the stand-in phone holds, and the faults that it has been told to play.

use std::collections::BTreeMap;
use std::net::{Shutdown, TcpStream};
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::time::SystemTime;

use serde_json::{Value, json};

use super::app::App;
use super::trees;

#[derive(Default)]
pub struct State {
    pub api: u32,
    pub droidagent: PathBuf,
    pub cache: PathBuf,
    pub app: Option<App>,
    /// By `namespace key`.
    pub settings: BTreeMap<String, String>,
    pub files: BTreeMap<String, Vec<u8>>,
    pub install_session: Vec<Vec<u8>>,
    /// The key and text of the field that was last tapped.
    pub field: Option<(Value, String)>,
    pub log: Vec<String>,
    pub log_readers: Vec<Sender<String>>,
    pub event_readers: Vec<Sender<Vec<u8>>>,
    pub links: Vec<TcpStream>,
    pub helper_socket: Option<String>,

    /// Every service that was opened.
    pub opened: Vec<String>,
    /// Commands that it does not know.
    pub refused: Vec<String>,
    pub gestures: usize,

    pub stalled: bool,
    /// The first reading after each gesture shows only the status bar.
    pub has_slow_transitions: bool,
    pub is_between_screens: bool,
    pub locked: bool,
    pub denies_input: bool,
    pub install_failure: Option<&'static str>,
    pub helper_failure: Option<&'static str>,
}

impl State {
    pub fn drop_link(&mut self) {
        self.links.drain(..).for_each(|link| _ = link.shutdown(Shutdown::Both));
    }

    pub fn kill_helper(&mut self) {
        self.helper_socket = None;
    }

    /// A request of the helper's protocol. Logcat and DroidBot's service hear of what follows.
    pub fn call(&mut self, mut request: Value) -> Value {
        request["id"] = request["id"].as_u64().unwrap_or(0).into();
        if request["op"] == "snapshot" && std::mem::take(&mut self.is_between_screens) {
            let bar = json!({"type": 3, "package": "com.android.systemui", "nodes": [{"text": "10:00"}]});
            return json!({"id": request["id"], "windows": [bar]});
        }
        let mut logged = Vec::new();
        let reply = self.app.as_mut().map_or(json!({"id": request["id"]}), |app| app.call(&request, &mut logged));
        // The JVM device's clock is virtual, so its two time columns give way to this phone's.
        for line in logged.iter().filter_map(|line| line.splitn(3, ' ').nth(2)) {
            let line = format!("{:.3} {line}", now());
            self.log_readers.retain(|reader| reader.send(line.clone()).is_ok());
            self.log.push(line);
        }
        if request["op"] != "snapshot" && request["op"] != "screenshot" {
            self.gestures += 1;
            self.is_between_screens = self.has_slow_transitions;
            self.send_event();
        }
        reply
    }

    pub fn snapshot(&mut self) -> Value {
        self.call(json!({"op": "snapshot"}))
    }

    pub fn send_event(&mut self) {
        if !self.event_readers.is_empty() {
            let frame = trees::droidbot_frame(&self.snapshot(), self.gestures);
            self.event_readers.retain(|reader| reader.send(frame.clone()).is_ok());
        }
    }

    pub fn has(&self, package: &str) -> bool {
        self.app.as_ref().is_some_and(|app| app.package == package)
    }
}

pub fn now() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs_f64()
}
