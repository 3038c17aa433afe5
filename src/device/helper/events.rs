//! What the JVM device reports of its own accord, between its replies.

use base64::Engine;
use serde::{Deserialize, Deserializer};

use crate::apk::UnguardedCall;
use crate::crash::{CrashReport, Gap};
use crate::har::{Exchange, RequestSummary};

/// No line of the log starts so, since each has logcat's header.
pub const EVENT_START: &str = "{\"event\":";

#[derive(Debug, Deserialize)]
#[serde(tag = "event", content = "data", rename_all = "snake_case")]
pub enum DeviceEvent {
    Crash(CrashReport),
    Gap(Gap),
    /// The app's methods that this JVM has run for the first time.
    Methods(Vec<String>),
    UnguardedCall(UnguardedCall),
    /// New hits, in JaCoCo's format.
    Probes(#[serde(deserialize_with = "from_base64")] Vec<u8>),
    Request(RequestSummary),
    /// A request of the app's, with as much of its response as has come.
    Exchange(Box<Exchange>),
    /// What ended processes left in the heap cuts into the app's share of it, or native code may have damaged the JVM.
    ReplaceJvm,
}

fn from_base64<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    base64::engine::general_purpose::STANDARD
        .decode(String::deserialize(deserializer)?)
        .map_err(serde::de::Error::custom)
}
