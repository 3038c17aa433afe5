//! The `Device` trait for the JVM device: each call becomes a request of the helper's protocol.

use base64::Engine;
use serde_json::json;

use super::{JvmDevice, runtime, storage};
use crate::action::KeyCode;
use crate::apk::{Intent, UnguardedCall};
use crate::configuration::{Configuration, NetworkFault};
use crate::crash::{GapKind, LogEntry};
use crate::device::helper::Link;
use crate::device::{Capabilities, DataVersion, Device, DeviceError, DeviceInfo, DeviceKind, Gesture, SystemEvent};
use crate::har::RequestSummary;
use crate::screen::Tree;
use crate::start_time::StartTime;

const FILE_CHUNK_BYTES: usize = 1 << 20;

impl Device for JvmDevice {
    fn info(&self) -> DeviceInfo {
        DeviceInfo { kind: DeviceKind::Jvm, api: self.api }
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            is_simulated: true,
            has_virtual_clock: true,
            has_network: self.has_network,
            may_clear_data: true,
            has_checkpoints: true,
            draws_toasts: false,
            app_can_outlive_crash: false,
        }
    }

    fn launch(&mut self) -> Result<(), DeviceError> {
        self.open(&Intent::to_activity(&self.launcher))
    }

    fn set_launcher(&mut self, activity: &str) -> bool {
        self.launcher = activity.to_owned();
        true
    }

    fn open(&mut self, intent: &Intent) -> Result<(), DeviceError> {
        // An app that is only coming back from the background must not lose its process.
        let is_returning = std::mem::take(&mut self.is_in_background) || intent.keep_running;
        let jvm = self.jvm()?;
        if !is_returning && jvm.needs_replacing() {
            let megabytes = jvm.process.resident_megabytes();
            tracing::debug!(jvm.launches, megabytes, jvm.wants_replacing, "replacing the JVM");
            self.stop()?;
            self.shut_down();
        }
        self.jvm()?.launches += u32::from(!is_returning);
        let mut request = json!(intent.or_launcher(&self.launcher));
        request["op"] = "launch".into();
        self.call(|link| link.command(request))
    }

    fn set_start(&mut self, now: StartTime, seed: u64) -> Result<bool, DeviceError> {
        if (now, seed) == (self.now, self.seed) {
            return Ok(false);
        }
        (self.now, self.seed) = (now, seed);
        let request = self.start_request();
        self.call(|link| link.command(request)).map(|()| true)
    }

    fn stop(&mut self) -> Result<(), DeviceError> {
        self.is_in_background = false;
        self.call(|link| link.command(json!({"op": "stop"})))
    }

    fn kill(&mut self) -> Result<(), DeviceError> {
        self.jvm()?.launches += 1;
        self.call(|link| link.command(json!({"op": "kill"})))
    }

    fn destroy_activities(&mut self) -> Result<(), DeviceError> {
        self.call(|link| link.command(json!({"op": "destroy_activities"})))
    }

    fn data_version(&self) -> Option<DataVersion> {
        storage::version_of(&self.folder.path().join(runtime::STORAGE))
    }

    fn save_checkpoint(&mut self, number: u32) -> Result<(), DeviceError> {
        self.call(|link| link.command(json!({"op": "save_checkpoint", "number": number, "settle": false})))
    }

    fn restore_checkpoint(&mut self, number: u32) -> Result<(), DeviceError> {
        self.change_build(false)?;
        self.close_files();
        self.call(|link| link.command(json!({"op": "restore_checkpoint", "number": number})))
    }

    fn configure(&mut self, configuration: &Configuration) -> Result<(), DeviceError> {
        if *configuration == self.configuration {
            return Ok(());
        }
        if configuration.network.is_some_and(|fault| fault != NetworkFault::Offline || self.has_network)
            && !self.toolbox.intercepts_network
        {
            return Err(DeviceError::Declined(
                "a network fault needs --mock-network, or --app-network with --network-faults".into(),
            ));
        }
        self.configuration = configuration.clone();
        let request = self.configure_request();
        self.call(|link| link.command(request))
    }

    fn change_gap(&mut self, kind: Option<GapKind>) -> Result<(), DeviceError> {
        self.changed_gap = kind;
        let request = self.configure_request();
        self.call(|link| link.command(request))
    }

    fn use_fresh_classes(&mut self, are_fresh: bool) -> Result<(), DeviceError> {
        self.has_fresh_classes = are_fresh || self.always_has_fresh_classes;
        let request = self.configure_request();
        self.call(|link| link.command(request))
    }

    fn clear_data(&mut self) -> Result<(), DeviceError> {
        self.change_build(false)?;
        self.wipe()
    }

    fn add_file(&mut self, path: &str, bytes: &[u8]) -> Result<(), DeviceError> {
        // The device writes it, since the app may have left a link to anywhere in its place.
        for start in (0..bytes.len().max(1)).step_by(FILE_CHUNK_BYTES) {
            let end = bytes.len().min(start + FILE_CHUNK_BYTES);
            let chunk = base64::engine::general_purpose::STANDARD.encode(&bytes[start..end]);
            let request = json!({"op": "add_file", "path": path, "bytes": chunk, "append": start > 0, "settle": false});
            self.call(|link| link.command(request))?;
        }
        Ok(())
    }

    fn install_base_build(&mut self) -> Result<(), DeviceError> {
        self.change_build(true)?;
        self.wipe()
    }

    fn update(&mut self) -> Result<(), DeviceError> {
        self.install_over_data()
    }

    fn cause(&mut self, event: &SystemEvent) -> Result<(), DeviceError> {
        let request = match event {
            SystemEvent::UseEntry(kind, entry) => {
                let mut request = json!(entry);
                request["op"] = "use_entry".into();
                request["do"] = kind.name().into();
                request
            }
            SystemEvent::Broadcast(action) => json!({"op": "broadcast", "action": action}),
            SystemEvent::Reboot => json!({"op": "reboot"}),
        };
        self.call(|link| link.command(request))
    }

    fn snapshot(&mut self) -> Result<Tree, DeviceError> {
        self.call(Link::snapshot)
    }

    fn perform(&mut self, gesture: &Gesture) -> Result<(), DeviceError> {
        self.is_in_background |= *gesture == Gesture::Key(KeyCode::HOME);
        if !matches!(gesture, Gesture::CancelledTap { .. }) {
            return self.call(|link| link.perform(gesture));
        }
        let cancel = |cancel: bool| json!({"op": "cancel_pickers", "cancel": cancel, "settle": false});
        self.call(|link| {
            link.command(cancel(true))?;
            let result = link.perform(gesture);
            link.command(cancel(false)).and(result)
        })
    }

    fn screenshot(&mut self) -> Result<Option<Vec<u8>>, DeviceError> {
        self.call(Link::screenshot)
    }

    fn drain_log(&mut self) -> Vec<String> {
        self.collect_reports();
        std::mem::take(&mut self.reports.log)
    }

    fn drain_entries(&mut self) -> Option<Vec<LogEntry>> {
        Some(std::mem::take(&mut self.reports.entries))
    }

    fn drain_hits(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.reports.hits)
    }

    fn drain_new_methods(&mut self) -> Vec<String> {
        std::mem::take(&mut self.reports.new_methods)
    }

    fn drain_requests(&mut self) -> Vec<RequestSummary> {
        std::mem::take(&mut self.reports.requests)
    }

    fn unguarded_calls(&mut self) -> Result<Vec<UnguardedCall>, DeviceError> {
        self.change_build(false)?;
        self.call(|link| link.command(json!({"op": "list_unguarded_calls", "settle": false})))?;
        self.collect_reports();
        Ok(std::mem::take(&mut self.reports.unguarded_calls))
    }

    fn drain_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.reports.notices)
    }

    fn began_fresh(&self) -> bool {
        self.began_fresh
    }

    fn stop_keeping_data(&mut self) {
        self.folder.stop_keeping();
    }
}
