//! Baselines of earlier releases.

use serde_json::Value;

/// A crash's id used to be its signature, and so an entry that has only that covers each crash with that signature.
pub fn upgraded_entry(entry: &Value) -> Value {
    let mut entry = entry.clone();
    if let Some(fields) = entry.as_object_mut()
        && let Some(id) = fields.get("id").cloned()
    {
        fields.entry("signature").or_insert(id);
    }
    entry
}
