//! An APK's package, label, launcher, activities and permissions.

mod app;
mod archive;
mod changes;
mod components;
mod coverage;
mod filters;
mod gradle;
mod intents;
mod libraries;
mod manifest;
mod needs;
mod splits;
mod translations;
mod unguarded;

pub use app::{Activity, App};
pub use changes::{ChangeIds, ChangedMethod, Changes};
pub use components::{Component, ComponentKind};
pub use coverage::{ActivityLabel, Excluded};
pub use gradle::find_apk;
pub use intents::{Extra, Intent, Share, VIEW};
pub use needs::Engine;
pub use translations::Translations;
pub use unguarded::UnguardedCall;

/// The sample app, Notes.
pub const SAMPLE: &[u8] = include_bytes!("../../resources/sample-app/notes.apk");
