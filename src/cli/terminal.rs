//! Progress on standard error: one live line on a terminal, and plain lines now and then elsewhere.

#[cfg(not(test))]
use std::io::stderr;
use std::io::{self, Write};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use console::style;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::device::Progress;
use crate::events::{Author, Event, ProblemKind, RunState};
use crate::report::short_headline;
use crate::store::Monitor;
#[cfg(test)]
use crate::testing::process::stderr;
use crate::text::{count, one_line, printable, simple_name};

const PLAIN_INTERVAL: Duration = Duration::from_secs(10);

/// Holds the live line, so that any output can take it away while it writes.
pub(super) static LIVE_LINES: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

pub struct Terminal {
    line: ProgressBar,
    last_plain_line: Mutex<Instant>,
}

pub fn write_above_progress(text: &[u8]) -> io::Result<()> {
    without_progress(|| stderr().write_all(text))
}

/// Takes the live line away while something else is printed.
pub fn without_progress<T>(print: impl FnOnce() -> T) -> T {
    LIVE_LINES.suspend(print)
}

impl Terminal {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let line = LIVE_LINES.add(ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear));
        line.enable_steady_tick(Duration::from_millis(120));
        Self { line, last_plain_line: Mutex::new(Instant::now()) }
    }

    pub fn say(&self, text: &str) {
        super::warn(&printable(text));
    }

    pub fn finish(&self) {
        self.line.finish_and_clear();
    }
}

impl Monitor for Terminal {
    fn show(&self, event: &Event, state: &RunState) {
        match event {
            Event::Action { action, .. } => self.detail(&format!("{} · {action}", counts(state))),
            Event::ActivityReached { name } => self.say(&format!("  reached {}", simple_name(name))),
            Event::ActivityLaunched { name } if !state.reached.contains(name) => {
                self.say(&format!("  opened  {} with an intent", simple_name(name)));
            }
            Event::TaskStarted { goal, by: Author::Model, .. } => {
                self.say(&format!("  task    {}", one_line(goal, 300)))
            }
            Event::TestEnded(result) => self.say(&format!("  test    {}: {}", result.name, result.status)),
            Event::Crash { finding, .. } if state.finding(finding.id()).is_some_and(|record| record.hits == 1) => {
                super::warn(&format!("  {}   {}", style("crash").red().bold().for_stderr(), finding.title()));
            }
            Event::DeviceGap(gap) if state.gaps.last().is_some_and(|record| record.hits == 1 && record.gap == *gap) => {
                self.say(&format!("  gap     {}", one_line(&gap.cause, 160)));
            }
            Event::CrashReplayed(reproduction) if reproduction.replays > 0 => {
                if let Some(record) = state.finding(&reproduction.id)
                    && let Some(crash) = record.finding.crash()
                {
                    let steps = count(reproduction.steps.len(), "step", "steps");
                    self.say(&format!("  replay  {}: {steps}, {}", short_headline(crash), record.replays()));
                }
            }
            // Wrong data is no finding until its replays have confirmed it.
            Event::Finding { finding, .. } if finding.comparison().is_some() => {}
            Event::Finding { finding, .. } if finding.problem_kind() <= Some(ProblemKind::Functional) => {
                self.say(&format!("  found   {}", one_line(&finding.title(), 160)))
            }
            Event::ChangesFound { methods, .. } => {
                self.say(&format!("Changed since the base build: {}", count(methods.len(), "method", "methods")))
            }
            Event::Notice { text } => self.say(text),
            Event::DeviceLost { .. } => {
                if let Some(notice) = state.notices.last() {
                    self.say(notice);
                }
            }
            _ => {}
        }
    }
}

impl Progress for Terminal {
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

pub fn counts(state: &RunState) -> String {
    let mut counts = [
        format!("{}/{} activities", state.reached.len(), state.info.counted.len()),
        count(state.screens.len(), "screen", "screens"),
        count(state.actions as usize, "action", "actions"),
        count(state.crashes().len(), "crash", "crashes"),
    ];
    if state.leads_with_screens() {
        counts.swap(0, 1);
    }
    counts.join(" · ")
}
