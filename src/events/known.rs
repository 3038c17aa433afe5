//! An entry of a baseline, and the findings that it stands for.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{FindingRecord, RunState};
use crate::crash::Crash;

/// Only the id is required. The rest tells the crashes of one method apart, and is as in `Crash` and `FindingRecord`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct KnownFinding {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signature: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub site: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub controls: BTreeSet<String>,
}

impl KnownFinding {
    pub fn of(record: &FindingRecord) -> Self {
        let crash = record.finding.crash();
        Self {
            id: record.id().to_owned(),
            signature: crash.map(Crash::signature),
            site: crash.map(Crash::site),
            subject: crash.and_then(Crash::subject),
            controls: record.controls.clone(),
        }
    }

    pub fn covers(&self, record: &FindingRecord, state: &RunState) -> bool {
        if self.site.is_none() && self.id == record.id() {
            return true;
        }
        let Some((crash, signature)) = record.finding.crash().zip(self.signature.as_ref()) else { return false };
        let is_on_other_control =
            !self.controls.is_empty() && !record.controls.is_empty() && self.controls.is_disjoint(&record.controls);
        // Several controls may share a listener, and this run may not have got to the entry's own.
        let may_share_listener = self.site == Some(crash.site()) && self.controls.is_disjoint(&state.controls_touched);
        *signature == crash.signature()
            && crash.may_have_subject(self.subject.as_deref())
            && (!is_on_other_control || may_share_listener)
    }
}
