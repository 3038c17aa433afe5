//! What the device's JVMs have reported, until it is drained.

use std::collections::HashSet;
use std::sync::Arc;

use crate::apk::UnguardedCall;
use crate::crash::LogEntry;
use crate::device::helper::{DeviceEvent, Link};
use crate::har::{Recording, RequestSummary};

#[derive(Default)]
pub struct Reports {
    pub log: Vec<String>,
    pub entries: Vec<LogEntry>,
    pub hits: Vec<u8>,
    pub new_methods: Vec<String>,
    pub requests: Vec<RequestSummary>,
    pub notices: Vec<String>,
    /// Those whose methods have not run.
    pub unguarded_calls: Vec<UnguardedCall>,
    /// False while the base build is installed, whose methods have the same names.
    pub counts_methods: bool,
    /// Every method that has run, in any of the JVMs.
    methods_run: HashSet<String>,
    recording: Option<Arc<Recording>>,
}

impl Reports {
    /// The app's requests go straight to `recording`.
    pub fn new(recording: Option<Arc<Recording>>) -> Self {
        Self { recording, counts_methods: true, ..Self::default() }
    }

    /// Takes the link's log and events. Returns whether its JVM has asked to be replaced.
    pub fn collect(&mut self, link: &mut Link) -> bool {
        self.log.extend(link.drain_log());
        let mut wants_replacing = false;
        for event in link.drain_events() {
            match event {
                DeviceEvent::Crash(report) => self.entries.push(LogEntry::Crash(report.into())),
                DeviceEvent::Gap(gap) => self.entries.push(LogEntry::Gap(gap.tidied())),
                DeviceEvent::Methods(_) | DeviceEvent::Probes(_) if !self.counts_methods => {}
                DeviceEvent::Methods(mut methods) => {
                    methods.retain(|method| self.methods_run.insert(method.clone()));
                    self.new_methods.extend(methods);
                }
                DeviceEvent::UnguardedCall(call) if self.methods_run.contains(&call.method) => {}
                DeviceEvent::UnguardedCall(call) => self.unguarded_calls.push(call),
                DeviceEvent::Probes(hits) => self.hits.extend(hits),
                DeviceEvent::Request(request) => self.requests.push(request),
                DeviceEvent::Exchange(exchange) => {
                    self.notices.extend(self.recording.as_ref().and_then(|recording| recording.add(&exchange).err()));
                }
                DeviceEvent::ReplaceJvm => wants_replacing = true,
            }
        }
        wants_replacing
    }
}
