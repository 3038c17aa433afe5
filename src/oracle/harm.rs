//! How much a finding hurts the app's users.

use serde::{Deserialize, Serialize};

/// The worst comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Harm {
    /// Work is lost, or something cannot be seen or used at all.
    High,
    Medium,
    Low,
    /// It falls only a little short of a threshold.
    NearMiss,
    /// The control is laid out by Android or by a common library, and not by the app.
    Platform,
}

impl Harm {
    /// For a measure that lacks this many percent of its threshold. A control of 40 dp is a near miss.
    pub fn of_shortfall(percent: u8) -> Self {
        match percent {
            ..=17 => Self::NearMiss,
            18..=33 => Self::Low,
            34.. => Self::Medium,
        }
    }

    /// Summaries only count these.
    pub fn is_minor(self) -> bool {
        self >= Self::NearMiss
    }
}

/// How many percent of what is needed the measure lacks.
pub fn shortfall(measure: f64, needed: f64) -> u8 {
    ((needed - measure) / needed * 100.0).round() as u8
}
