//! The part of a control's name that a step allows to differ.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::screen::{Locator, Role};

/// In lower case: times of day, dates in figures, and English dates and ages.
static DATE_OR_TIME: LazyLock<Regex> = LazyLock::new(|| {
    let month = r"(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)";
    let weekday = r"((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?";
    let forms = [
        r"[0-9]{1,2}:[0-9]{2}(:[0-9]{2})?( ?[ap]m)?".to_owned(),
        format!(
            r"{weekday}([0-9]{{4}}[-/.][0-9]{{1,2}}[-/.][0-9]{{1,2}}|[0-9]{{1,2}}[-/.][0-9]{{1,2}}[-/.][0-9]{{4}})"
        ),
        format!(r"{weekday}[0-9]{{1,2}}/[0-9]{{1,2}}/[0-9]{{2}}"),
        format!(r"{weekday}([0-9]{{1,2}} {month}|{month} [0-9]{{1,2}})(,? [0-9]{{4}})?"),
        r"[0-9]+ (second|sec|minute|min|hour|day)s?\.? ago".to_owned(),
    ];
    Regex::new(&format!(r"(?-u:\b)({})(?-u:\b)", forms.join("|"))).expect("the pattern is valid")
});

/// It applies only if no control has the step's very name. Each allows what those before it do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ignore {
    /// Dates and times of day.
    Dates,
    Digits,
    /// The control is found by its role and id.
    Name,
}

impl Ignore {
    /// What may be different when a recorded step is played on another day or device.
    pub fn for_replay(target: &Locator) -> Option<Self> {
        // A drop-down is named for its choice, and some readers see no hint in a field.
        let name_varies = matches!(target.role, Role::Dropdown | Role::Textbox | Role::List);
        if name_varies && !target.resource_id.is_empty() && !target.name.is_empty() {
            Some(Self::Name)
        } else {
            target.name.contains(char::is_numeric).then_some(Self::Digits)
        }
    }

    /// The same for a step of a test, which must not pass on another control.
    pub fn for_test(target: &Locator) -> Option<Self> {
        DATE_OR_TIME.is_match(&target.name.to_lowercase()).then_some(Self::Dates)
    }
}

/// In lower case, with one mark in the place of each date or time.
pub fn without_dates(name: &str) -> String {
    DATE_OR_TIME.replace_all(&name.to_lowercase(), "\u{fffc}").into_owned()
}

pub fn lower_case_without_digits(name: &str) -> String {
    crate::text::without_digits(name).to_lowercase()
}
