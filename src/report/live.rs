//! Progress on standard error: one live line on a terminal, and plain lines now and then elsewhere.

use std::io::Write;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use console::style;
use indicatif::{ProgressBar, ProgressStyle};

use crate::device::Progress;
use crate::events::{Event, RunState};
use crate::text::{count, one_line, printable, simple_name};

const PLAIN_INTERVAL: Duration = Duration::from_secs(10);

pub struct Live {
    line: ProgressBar,
    last_plain_line: Mutex<Instant>,
    is_silent: bool,
}

impl Live {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let line = ProgressBar::new_spinner().with_style(style).with_finish(indicatif::ProgressFinish::AndClear);
        line.enable_steady_tick(Duration::from_millis(120));
        Self { line, last_plain_line: Mutex::new(Instant::now()), is_silent: false }
    }

    pub fn silent() -> Self {
        Self { line: ProgressBar::hidden(), last_plain_line: Mutex::new(Instant::now()), is_silent: true }
    }

    pub fn say(&self, text: &str) {
        self.write(&printable(text));
    }

    /// Takes the live line away while something else is printed.
    pub fn pause(&self, print: impl FnOnce()) {
        self.line.suspend(print);
    }

    fn write(&self, styled: &str) {
        if !self.is_silent {
            // A closed standard error is no reason to lose the run.
            self.pause(|| _ = writeln!(std::io::stderr(), "{styled}"));
        }
    }

    /// `state` already includes the event.
    pub fn show(&self, event: &Event, state: &RunState) {
        match event {
            Event::Action { action, .. } => self.detail(&format!(
                "{}/{} activities · {} · {} · {} · {action}",
                state.reached.len(),
                state.start.counted.len(),
                count(state.screens.len(), "screen", "screens"),
                count(state.actions as usize, "action", "actions"),
                count(state.crashes.len(), "crash", "crashes"),
            )),
            Event::ActivityReached { name } => self.say(&format!("  reached {}", simple_name(name))),
            Event::ActivityLaunched { name } if !state.reached.contains(name) => {
                self.say(&format!("  opened  {} from outside", simple_name(name)));
            }
            Event::TaskStarted { goal, by: crate::events::Author::Model, .. } => self.say(&format!("  task    {goal}")),
            Event::Crash { crash, .. } => {
                if let Some(record) =
                    state.crashes.last().filter(|record| record.hits == 1 && record.crash.id == crash.id)
                {
                    self.write(&format!(
                        "  {}   {}",
                        style("crash").red().bold().for_stderr(),
                        record.crash.headline()
                    ));
                }
            }
            Event::DeviceGap(gap) if state.gaps.last().is_some_and(|record| record.hits == 1 && record.gap == *gap) => {
                self.say(&format!("  gap     {}", one_line(&gap.cause, 160)));
            }
            Event::CrashReplayed(proof) => {
                if let Some(record) = state.crashes.iter().find(|record| record.crash.id == proof.id) {
                    let (headline, steps) =
                        (super::phrases::short_headline(record), count(proof.steps.len(), "step", "steps"));
                    self.say(&format!("  replay  {headline}: {steps}, {}", record.replays()));
                }
            }
            Event::Notice { text } => self.say(text),
            Event::DeviceLost { .. } => state.notices.last().into_iter().for_each(|notice| self.say(notice)),
            Event::RunEnded { .. } => self.line.finish_and_clear(),
            _ => {}
        }
    }
}

impl Progress for Live {
    fn step(&self, text: &str) {
        self.say(text);
        self.line.set_message("Working");
    }

    fn detail(&self, text: &str) {
        if !self.line.is_hidden() {
            self.line.set_message(text.to_owned());
        } else if let Some(mut last) = self.last_plain_line.lock().ok().filter(|last| last.elapsed() >= PLAIN_INTERVAL)
        {
            *last = Instant::now();
            self.say(text);
        }
    }
}
