//! Collects what the device logs during a step: lines, crashes, gaps and notices.

use super::{Listener, Session, SessionError};
use crate::action::Action;
use crate::crash::{self, Crash, Gap, GapKind, Kind, LogEntry};
use crate::device::{Device, DeviceError};
use crate::map::Effect;
use crate::text::one_line;
use crate::vocabulary::Concept;

const PROCESS_STARTS_KEPT: usize = 16;
const MISSING_API_ERRORS: [&str; 3] =
    ["java.lang.NoSuchMethodError", "java.lang.NoSuchFieldError", "java.lang.NoClassDefFoundError"];

impl<L: Listener> Session<'_, L> {
    /// None if the call failed in a way that the session can go on from.
    pub(super) fn call<T>(
        &mut self,
        call: impl FnOnce(&mut dyn Device) -> Result<T, DeviceError>,
    ) -> Result<Option<T>, SessionError> {
        let result = call(self.device);
        self.process_log(result)
    }

    /// The same, and the step's action is refused if the device declines.
    pub(super) fn call_or_refuse<T>(
        &mut self,
        call: impl FnOnce(&mut dyn Device) -> Result<T, DeviceError>,
    ) -> Result<Option<T>, SessionError> {
        let result = call(self.device);
        if let Err(DeviceError::Declined(why)) = &result {
            self.step.effect = Effect::Refused(self.config.secrets.redacted(why));
        }
        self.process_log(result)
    }

    /// Adds the log that came with a call's result to the step.
    pub(super) fn process_log<T>(&mut self, result: Result<T, DeviceError>) -> Result<Option<T>, SessionError> {
        let secrets = self.config.secrets;
        let lines = self.device.drain_log();
        self.step.log.lines.extend(lines.iter().map(|line| secrets.redacted(line)));
        self.step.log.requests.extend(self.device.drain_requests().iter().map(|request| request.redacted(secrets)));
        self.step.log.coverage.extend(self.device.drain_hits());
        self.step.new_methods.extend(self.device.drain_new_methods());
        // The lines are scanned as they came, since a secret may be a pid or a part of the package's name.
        for entry in self.device.drain_entries().unwrap_or_else(|| self.scan(lines)) {
            self.add_entry(entry);
        }
        for notice in self.device.drain_notices() {
            self.notify(&notice);
        }
        match result {
            Ok(value) => Ok(Some(value)),
            Err(DeviceError::Stale | DeviceError::Declined(_)) => Ok(None),
            Err(DeviceError::Restarted(why)) => {
                tracing::debug!(%why, "the device failed and is back");
                if self.death.is_none() && self.capabilities().is_simulated {
                    let cause = one_line(secrets.redacted(&why).lines().next().unwrap_or_default(), 300);
                    self.add_entry(LogEntry::Gap(Gap { kind: GapKind::Other, subject: None, cause, trace: Some(why) }));
                }
                Ok(None)
            }
            Err(DeviceError::Unusable(why)) => Err(DeviceError::Unusable(secrets.redacted(&why)).into()),
            Err(error) => Err(error.into()),
        }
    }

    /// The listener gets it with the step that is under way, or else with the next.
    pub(super) fn notify(&mut self, text: &str) {
        self.step.log.notices.push(self.config.secrets.redacted(text));
    }

    fn scan(&mut self, lines: Vec<String>) -> Vec<LogEntry> {
        if lines.is_empty() {
            return Vec::new();
        }
        let package = self.config.package;
        let starts = &mut self.process_starts;
        let crashes = crash::scan(starts.iter().chain(&lines).map(String::as_str), Some(package));
        starts.extend(lines.into_iter().filter(|line| line.contains("Start proc ") && line.contains(package)));
        starts.drain(..starts.len().saturating_sub(PROCESS_STARTS_KEPT));
        crashes.into_iter().map(LogEntry::Crash).collect()
    }

    /// The control said that it would end or restart the app, so the status that it exits with means nothing.
    fn is_requested_exit(&self, crash: &Crash) -> bool {
        let touched = self.step.action.as_ref().and_then(Action::target);
        crash.kind == Kind::Exit && touched.is_some_and(|(control, _)| Concept::Quit.is_asked_by(&control.name))
    }

    fn add_entry(&mut self, mut entry: LogEntry) {
        if let (LogEntry::Crash(crash), Some(mapping)) = (&mut entry, self.config.mapping) {
            *crash = mapping.retrace(crash.clone());
        }
        for text in entry.texts_mut() {
            self.config.secrets.redact(text);
        }
        match &entry {
            LogEntry::Crash(crash) if crash.package != self.config.package || self.is_requested_exit(crash) => return,
            LogEntry::Crash(crash) if self.has_older_api_level && !is_missing_api(crash) => {
                let cause = "the app failed in a way that may come of showing it an older API level".to_owned();
                let trace = Some(crash.trace.clone());
                return self.add_entry(LogEntry::Gap(Gap { kind: GapKind::Other, subject: None, cause, trace }));
            }
            LogEntry::Crash(crash) if crash.kind == Kind::JavaScript => {}
            LogEntry::Crash(crash) => self.death = Some(crash.trace.clone()),
            LogEntry::Gap(Gap { cause, trace: Some(trace), .. }) => {
                self.death = Some(format!("Device gap: {cause}\n{trace}"));
            }
            LogEntry::Gap(_) => {}
        }
        self.step.log.entries.push(entry);
    }
}

fn is_missing_api(crash: &Crash) -> bool {
    crash.root_cause.as_deref().is_some_and(|class| MISSING_API_ERRORS.contains(&class))
}
