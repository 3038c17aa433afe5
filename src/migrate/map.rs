//! A run's `map.jsonl` of format 1, which had other names for some fields and for one kind of change.

use serde_json::Value;

const RENAMED_FIELDS: [(&str, &str); 5] = [
    ("kin", "activity_key"),
    ("family", "group_key"),
    ("is_hearsay", "is_remembered"),
    ("went_astray", "crashed_or_left"),
    ("fruitless_scrolls", "scrolls_since_new_screen"),
];

/// Brings one line up to format 2. A line of any other format is left as it is.
pub fn upgrade(line: &mut Value) {
    if line["format"] == 1 {
        line["format"] = 2.into();
        rename(line);
    }
}

fn rename(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(rename),
        Value::Object(fields) => {
            for (old, new) in RENAMED_FIELDS {
                if let Some(field) = fields.remove(old) {
                    fields.insert(new.to_owned(), field);
                }
            }
            if let Some(kind) = fields.get_mut("change").filter(|kind| *kind == "withdrawal") {
                *kind = "exclusion".into();
            }
            fields.values_mut().for_each(rename);
        }
        _ => {}
    }
}
