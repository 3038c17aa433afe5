//! An app as two functions: one draws its screen, and one reacts to the user.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::crash::{self, Crash, Doubt, Gap, LogEntry};

/// Scripted apps borrow the sample's manifest.
pub const PACKAGE: &str = "droidagent.notes";
const LAUNCHER: &str = "ListActivity";

#[derive(Clone)]
pub struct ScriptedApp {
    /// Those of the sample's activities that it declares.
    pub activities: Vec<&'static str>,
    /// Gives a sketch for `screen::build::tree`, in which a text `$KEY` stands for that entry of the app's data.
    pub(super) draw: Arc<dyn Fn(&AppState) -> String + Send + Sync>,
    pub(super) react: Arc<Reaction>,
}

type Reaction = dyn Fn(&mut AppState, Input) + Send + Sync;

#[derive(Clone, Copy, PartialEq)]
pub enum Input<'a> {
    Launch,
    /// On the control with this text.
    Touch(&'a str),
    Rotate,
    Kill,
    Timer,
}

#[derive(Default)]
pub struct AppState {
    /// It lasts until it is cleared.
    pub data: BTreeMap<String, String>,
    /// The back stack, which is empty when the app is not running.
    pub(super) stack: Vec<Activity>,
    /// Milliseconds until `Input::Timer`.
    pub timer: Option<u64>,
    pub toasts: Vec<String>,
    pub configuration: crate::configuration::Configuration,
    pub changed_gap: Option<crate::crash::GapKind>,
    pub(super) log: Vec<String>,
    /// What a simulated device reports beside its log.
    pub(super) entries: Vec<LogEntry>,
    /// For the next crash.
    doubt: Option<Doubt>,
}

pub(super) struct Activity {
    pub name: &'static str,
    /// What its fields hold, by their ids.
    pub fields: BTreeMap<String, String>,
}

impl ScriptedApp {
    pub fn new(
        activities: &[&'static str],
        draw: impl Fn(&AppState) -> String + Send + Sync + 'static,
        react: impl Fn(&mut AppState, Input) + Send + Sync + 'static,
    ) -> Self {
        Self { activities: activities.to_vec(), draw: Arc::new(draw), react: Arc::new(react) }
    }

    /// One activity, which always looks the same.
    pub fn one_screen(sketch: &str, react: impl Fn(&mut AppState, Input) + Send + Sync + 'static) -> Self {
        let sketch = sketch.to_owned();
        Self::new(&[LAUNCHER], move |_| sketch.clone(), react)
    }

    pub fn inert(sketch: &str) -> Self {
        Self::one_screen(sketch, |_, _| {})
    }

    /// The same app, with a reaction that follows its own.
    pub fn and(self, more: impl Fn(&mut AppState, Input) + Send + Sync + 'static) -> Self {
        let first = self.react;
        let both = move |app: &mut AppState, input: Input| {
            first(app, input);
            more(app, input);
        };
        Self { react: Arc::new(both), ..self }
    }

    pub(super) fn launch(&self, state: &mut AppState) {
        if state.stack.is_empty() {
            state.open(LAUNCHER);
            (self.react)(state, Input::Launch);
        }
    }
}

impl AppState {
    /// The one in front.
    pub fn activity(&self) -> &'static str {
        self.stack.last().map_or("", |activity| activity.name)
    }

    pub fn field(&self, id: &str) -> &str {
        self.stack.last().and_then(|activity| activity.fields.get(id)).map_or("", String::as_str)
    }

    pub fn has(&self, key: &str) -> bool {
        self.data.contains_key(key)
    }

    pub fn save(&mut self, key: &str, value: &str) {
        self.data.insert(key.to_owned(), value.to_owned());
    }

    pub fn open(&mut self, name: &'static str) {
        self.stack.push(Activity { name, fields: BTreeMap::new() });
    }

    pub fn finish(&mut self) {
        self.stack.pop();
    }

    pub fn replace_with(&mut self, name: &'static str) {
        self.finish();
        self.open(name);
    }

    /// Throws an exception of `java.lang` from this method of the activity in front.
    pub fn crash(&mut self, exception: &str, method: &str) {
        self.crash_in(self.activity(), exception, method);
    }

    pub fn crash_in(&mut self, class: &str, exception: &str, method: &str) {
        let frame = format!("{PACKAGE}.{class}.{method}({class}.java:1)");
        self.throw(&format!("java.lang.{exception}: {method} failed"), &[&frame]);
    }

    pub fn throw(&mut self, exception: &str, frames: &[&str]) {
        let heading = ["FATAL EXCEPTION: main".to_owned(), format!("Process: {PACKAGE}, PID: 7"), exception.to_owned()];
        let trace = heading.into_iter().chain(frames.iter().map(|frame| format!("\tat {frame}")));
        self.die(trace.map(|line| format!("E/AndroidRuntime(7): {line}")).collect());
    }

    pub fn exit(&mut self, status: i32) {
        self.die(vec![format!("I/{PACKAGE}(7): System.exit called, status: {status}")]);
    }

    fn die(&mut self, lines: Vec<String>) {
        for crash in crash::scan(lines.iter().map(String::as_str), Some(PACKAGE)) {
            self.entries.push(LogEntry::Crash(Crash { doubt: self.doubt.take(), ..crash }));
        }
        self.log.extend(lines);
        self.end_process();
    }

    /// As the device does when it has seen a gap reach the crash that comes next.
    pub fn suspect_gap(&mut self, kind: &str, cause: &str, link: &str) {
        self.meet_gap(kind, cause);
        self.doubt = Some(Doubt { gap: cause.to_owned(), link: Some(link.to_owned()) });
    }

    /// Meets a gap in the device, and runs on. `kind` is a `GapKind`, and then any subject.
    pub fn meet_gap(&mut self, kind: &str, cause: &str) {
        self.report_gap(kind, cause, None);
    }

    pub fn die_of_gap(&mut self, kind: &str, cause: &str) {
        self.report_gap(kind, cause, Some(format!("\tat {PACKAGE}.Engine.start(Native Method)")));
        self.end_process();
    }

    fn report_gap(&mut self, kind: &str, cause: &str, trace: Option<String>) {
        let (kind, subject) = kind.split_once(' ').map_or((kind, None), |(kind, subject)| (kind, Some(subject.into())));
        let kind = serde_json::from_value(kind.into()).unwrap();
        self.entries.push(LogEntry::Gap(Gap { kind, subject, cause: cause.to_owned(), trace }));
    }

    pub(super) fn end_process(&mut self) {
        self.stack.clear();
        self.timer = None;
    }
}
