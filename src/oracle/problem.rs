//! A finding that is not a crash.

use serde::{Deserialize, Serialize};

use super::{Cause, Control, Harm};
use crate::action::Action;
use crate::screen::{Rect, Screen};
use crate::text::{short_id, stable_hash};

/// The most serious comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ProblemKind {
    Check,
    Data,
    Functional,
    StateLoss,
    Layout,
    Accessibility,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub id: String,
    pub kind: ProblemKind,
    /// Which of its kind's rules was broken.
    pub rule: String,
    pub title: String,
    pub detail: String,
    pub activity: Option<String>,
    pub screen: String,
    /// The control, in thousandths of the screen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub area: Option<Rect>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub control: Option<Box<Control>>,
    /// If its rule has judged that. See `harm`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judged_harm: Option<Harm>,
    /// How many percent it lacks of its rule's threshold, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shortfall: Option<u8>,
    /// What it may share with its rule's other findings, the most telling first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<Cause>,
    /// For one that no oracle can see again: the steps that end its script, of which the last fails while it lasts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub test: Vec<Action>,
    /// For wrong data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
}

/// What it takes to show that a test fails for the reason that its finding gives.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// Steps from a launch to where the test begins, shortest first.
    pub leads: Vec<Vec<Action>>,
    /// The test without its cause. It must pass.
    pub control: Vec<Action>,
}

impl ProblemKind {
    /// One screen shows it, whatever led there.
    pub fn is_static(self) -> bool {
        matches!(self, Self::Layout | Self::Accessibility)
    }
}

impl Problem {
    /// `key` tells it from the rule's other findings in this activity, on any build. Ids are stored in baselines.
    pub fn new(kind: ProblemKind, rule: &str, key: &str, screen: &Screen) -> Self {
        Self {
            id: short_id(stable_hash([rule, screen.activity.as_deref().unwrap_or_default(), key])),
            kind,
            rule: rule.to_owned(),
            title: String::new(),
            detail: String::new(),
            activity: screen.activity.clone(),
            screen: screen.id.to_string(),
            area: None,
            control: None,
            judged_harm: None,
            shortfall: None,
            causes: Vec::new(),
            test: Vec::new(),
            comparison: None,
        }
    }

    pub fn harm(&self) -> Harm {
        self.judged_harm.unwrap_or(if self.kind <= ProblemKind::Data { Harm::High } else { Harm::Medium })
    }
}
