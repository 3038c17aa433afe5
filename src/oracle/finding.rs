//! One occurrence of a fault, as oracles give it and as the event log keeps it.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{Comparison, Problem, ProblemKind};
use crate::action::Action;
use crate::crash::{Crash, Doubt};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    #[serde(flatten)]
    pub evidence: Evidence,
    #[serde(flatten)]
    pub doubt: Option<Doubt>,
}

/// What was seen, for each kind of finding.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// An uncaught exception, a native crash, an ANR or an exit with a failure status.
    Crash(Crash),
    Problem(Problem),
}

impl Finding {
    pub fn id(&self) -> &str {
        match &self.evidence {
            Evidence::Crash(crash) => &crash.id,
            Evidence::Problem(problem) => &problem.id,
        }
    }

    pub fn id_mut(&mut self) -> &mut String {
        match &mut self.evidence {
            Evidence::Crash(crash) => &mut crash.id,
            Evidence::Problem(problem) => &mut problem.id,
        }
    }

    /// What is wrong and where, in one line.
    pub fn title(&self) -> String {
        match &self.evidence {
            Evidence::Crash(crash) => crash.headline(),
            Evidence::Problem(problem) => problem.title.clone(),
        }
    }

    pub fn crash(&self) -> Option<&Crash> {
        match &self.evidence {
            Evidence::Crash(crash) => Some(crash),
            Evidence::Problem(_) => None,
        }
    }

    pub fn problem(&self) -> Option<&Problem> {
        match &self.evidence {
            Evidence::Crash(_) => None,
            Evidence::Problem(problem) => Some(problem),
        }
    }

    pub fn is_crash(&self) -> bool {
        self.crash().is_some()
    }

    /// None for a crash.
    pub fn problem_kind(&self) -> Option<ProblemKind> {
        self.problem().map(|problem| problem.kind)
    }

    /// The worst sorts first: crashes, and then the other findings by their harm.
    pub fn rank(&self) -> impl Ord + use<> {
        self.problem().map(|problem| (problem.harm(), problem.kind, Reverse(problem.shortfall)))
    }

    /// One screen shows it, whatever led there.
    pub fn is_static(&self) -> bool {
        self.problem_kind().is_some_and(ProblemKind::is_static)
    }

    /// The steps that end its script, if no oracle can see it again.
    pub fn test(&self) -> &[Action] {
        self.problem().map_or(&[], |problem| &problem.test)
    }

    pub fn comparison(&self) -> Option<&Comparison> {
        self.problem()?.comparison.as_ref()
    }

    /// Within the run's folder.
    pub fn folder(&self) -> String {
        format!("{}/{}", if self.is_crash() { "crashes" } else { "findings" }, self.id())
    }

    /// The same for two findings of one build only if they are one bug.
    pub fn site(&self) -> String {
        self.crash().map_or_else(|| self.id().to_owned(), Crash::site)
    }

    /// Whether this, of another build, could be the same bug.
    pub fn resembles(&self, other: &Self) -> bool {
        self.crash().zip(other.crash()).map_or(self.id() == other.id(), |(own, other)| own.resembles(other))
    }
}

impl From<Problem> for Finding {
    fn from(problem: Problem) -> Self {
        Self { evidence: Evidence::Problem(problem), doubt: None }
    }
}
