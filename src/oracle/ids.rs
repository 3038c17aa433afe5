//! Gives each bug of a run an id of its own.

use std::collections::BTreeMap;

use super::Finding;

/// By site. The bugs of one method may come with one id, and then all but the first are known by their sites.
#[derive(Default)]
pub struct FindingIds(BTreeMap<String, String>);

impl FindingIds {
    pub fn contains(&self, finding: &Finding) -> bool {
        self.0.contains_key(&finding.site())
    }

    /// The id that this run has for the finding, from now on if it had none.
    pub fn id_for(&mut self, finding: &Finding) -> String {
        let site = finding.site();
        let is_taken = self.0.values().any(|id| id == finding.id());
        let id = if is_taken { site.clone() } else { finding.id().to_owned() };
        self.0.entry(site).or_insert(id).clone()
    }
}
