//! What happened in a run: the events, and their fold into the state that reports show.

mod findings;
mod goal_tests;
mod history;
mod known;
mod limits;
mod records;
mod state;
mod status;
mod step_log;
mod stop;
mod verdict;

pub use crate::agent::{Author, Outcome};
pub use crate::oracle::{Problem, ProblemKind};
pub use findings::{FindingRecord, OnBase};
pub use goal_tests::{TestResult, TestStatus};
pub use history::{Checkpoint, LastSteps, Position, RecordedStep};
pub use known::KnownFinding;
pub use limits::{LimitCause, Limitation};
pub use records::{CoveragePoint, TaskRecord};
pub use state::RunState;
pub use status::Status;
pub use step_log::StepLog;
pub use stop::{Ending, StopReason};
pub use verdict::Verdict;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::action::Action;
use crate::apk::{ChangedMethod, Component, Excluded, UnguardedCall};
use crate::configuration::Configuration;
use crate::crash::{Doubt, Gap};
use crate::device::DeviceInfo;
use crate::model::Role;
use crate::oracle::Finding;
use crate::screen::Rect;
use crate::start_time::StartTime;

/// Of `events.jsonl`. New events and fields do not change it.
pub const FORMAT: u32 = 1;

/// One line of `events.jsonl`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LoggedEvent {
    pub seq: u64,
    /// Which of the run's devices, from 0.
    pub device: u32,
    /// How many actions have begun.
    pub step: u64,
    pub elapsed_ms: u64,
    #[serde(flatten)]
    pub event: Event,
}

/// The log has two names for each event about a finding: one for crashes, and one for the rest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    RunStarted(Box<RunInfo>),
    /// With the options that hold from here on.
    RunResumed(Box<RunInfo>),
    DeviceReady {
        info: DeviceInfo,
        /// A serial, or `jvm`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        name: Option<String>,
    },
    /// One of several, so the run goes on.
    DeviceLost {
        name: String,
        why: String,
    },
    /// The app was opened from its icon. If `fresh`, it started with no data.
    AppLaunched {
        fresh: bool,
    },
    /// A copy of the app's data was made.
    DataSaved {
        checkpoint: u32,
    },
    /// The app has that copy again, so what was done in between no longer counts.
    DataRestored {
        checkpoint: u32,
    },
    ActivityReached {
        name: String,
    },
    /// Seen after a deep link or an explicit intent, which is not coverage.
    ActivityLaunched {
        name: String,
    },
    /// One of the app's services, receivers or providers, for the first time.
    ComponentRan {
        name: String,
    },
    /// Those in methods that a device has not run.
    UnguardedCalls {
        calls: Vec<UnguardedCall>,
    },
    /// One of `--must-reach`.
    TextReached {
        text: String,
    },
    /// A screen's first sighting. The screenshot's path is relative to the run's folder.
    ScreenFound {
        screen: String,
        activity: Option<String>,
        screenshot: Option<String>,
        /// Most of it is a web view whose content could not be read.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_web_page: bool,
    },
    /// The first screen on which the explorer could act.
    ControlFound,
    /// The explorer sent a sign-in form.
    SignInTried {
        activity: Option<String>,
        passed: bool,
    },
    TaskStarted {
        goal: String,
        end_condition: String,
        by: Author,
        /// It is one of the user's `--goal`s.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_goal: bool,
    },
    /// The Planner's task was too like an earlier one.
    TaskRefused {
        goal: String,
        like: String,
    },
    /// Logged before it is performed.
    Action {
        action: Action,
        reason: String,
        /// It is a step of the setup script.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_setup: bool,
        screen: String,
        /// The screen with just these controls on it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        view: Option<String>,
        /// The target, in thousandths of the screen.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        area: Option<Rect>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        label_index: Option<usize>,
    },
    /// A deny rule's first match.
    RuleMatched {
        rule: String,
    },
    /// The last action was not carried out.
    Refused {
        why: String,
    },
    Observation {
        text: String,
    },
    Critique {
        text: String,
    },
    /// A part of one of the user's goals.
    PartDone {
        text: String,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        only_checks: bool,
        assertion: Option<Action>,
    },
    /// One of the user's plain-language tests.
    TestEnded(TestResult),
    TaskEnded {
        outcome: Outcome,
        summary: String,
        /// What the app showed. The rest is an opinion.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        evidence: Option<String>,
        lessons: Vec<String>,
        /// The step that tests for the evidence.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        assertion: Option<Action>,
    },
    /// Every occurrence. It `needs_real_device` if it has a doubt.
    Crash {
        #[serde(flatten)]
        finding: Box<Finding>,
        needs_real_device: bool,
    },
    /// The first sighting of a finding that is not a crash.
    Finding {
        #[serde(flatten)]
        finding: Box<Finding>,
        picture: Option<String>,
    },
    /// The explorer began to play one of the user's checks.
    CheckStarted {
        name: String,
    },
    /// It got through all of that check's steps, whether or not the last one held.
    CheckFinished {
        name: String,
    },
    /// A known screen under other settings.
    ScreenVariant {
        screen: String,
        configuration: Configuration,
        screenshot: String,
    },
    /// How the app differs from the base build.
    ChangesFound {
        methods: Vec<ChangedMethod>,
        resources: Vec<String>,
    },
    ChangedMethodsRan {
        keys: Vec<String>,
    },
    /// Later events are about replays.
    ExploringEnded,
    /// A later one for the same finding replaces an earlier one.
    CrashReplayed(Box<Reproduction>),
    FindingReplayed(Box<Reproduction>),
    /// The crash's steps did not lead to it while the gap was changed.
    CrashNeededGap {
        id: String,
        #[serde(flatten)]
        doubt: Doubt,
    },
    CrashTriedOnBase(BaseTrial),
    FindingTriedOnBase(BaseTrial),
    /// The base build cannot take a finding's steps.
    NotCheckedOnBase {
        id: String,
        why: String,
    },
    /// Something other than a lack of time kept a finding from being tried on the base build.
    NotCompared {
        id: String,
        why: String,
    },
    /// The search for wrong data has made entries in a list, and looked for them again.
    ListTested {
        activity: Option<String>,
    },
    /// A finding of wrong data did not show again, or its control failed too.
    FindingDisproved {
        id: String,
    },
    /// Its id is the task's goal, and its steps include the assertions.
    TaskReplayed(Box<Reproduction>),
    /// The same steps led to a screen that looks different on the base build.
    ScreenDiffers {
        screen: String,
        screenshot: String,
        base_screenshot: String,
    },
    CodeCovered(CodeCoverage),
    DeviceGap(Gap),
    ModelCall(ModelCall),
    /// Something that the person should know.
    Notice {
        text: String,
    },
    RunEnded(Ending),
    /// From a later release.
    #[serde(other)]
    Unknown,
}

impl Event {
    pub fn found(finding: Finding, picture: Option<String>) -> Self {
        let finding = Box::new(finding);
        if finding.is_crash() {
            Self::Crash { needs_real_device: finding.doubt.is_some(), finding }
        } else {
            Self::Finding { finding, picture }
        }
    }

    pub fn replayed(finding: &Finding, reproduction: Reproduction) -> Self {
        let event = if finding.is_crash() { Self::CrashReplayed } else { Self::FindingReplayed };
        event(Box::new(reproduction))
    }

    pub fn tried_on_base(finding: &Finding, result: OnBase) -> Option<Self> {
        let id = finding.id().to_owned();
        let tried = if finding.is_crash() { Self::CrashTriedOnBase } else { Self::FindingTriedOnBase };
        match result {
            OnBase::Happened => Some(tried(BaseTrial { id, happened: true, met_gap: false })),
            OnBase::DidNotHappen { met_gap } => Some(tried(BaseTrial { id, happened: false, met_gap })),
            OnBase::StepsNotTaken(why) => Some(Self::NotCheckedOnBase { id, why }),
            OnBase::NotTried(why) => why.map(|why| Self::NotCompared { id, why }),
        }
    }

    /// The id of the finding that it is about.
    pub fn finding_id_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Crash { finding, .. } | Self::Finding { finding, .. } => Some(finding.id_mut()),
            Self::CrashReplayed(reproduction) | Self::FindingReplayed(reproduction) => Some(&mut reproduction.id),
            Self::CrashTriedOnBase(trial) | Self::FindingTriedOnBase(trial) => Some(&mut trial.id),
            Self::CrashNeededGap { id, .. }
            | Self::NotCheckedOnBase { id, .. }
            | Self::NotCompared { id, .. }
            | Self::FindingDisproved { id } => Some(id),
            _ => None,
        }
    }
}

/// A finding's steps on the base build.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BaseTrial {
    pub id: String,
    pub happened: bool,
    /// The base build met the gap that the crash is blamed on, and ran on.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub met_gap: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RunInfo {
    pub format: u32,
    pub droidagent: String,
    pub started_at: String,
    pub seed: u64,
    /// When the device's clock started. None on a phone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub now: Option<StartTime>,
    pub strategy: String,
    /// Every effective option.
    pub settings: serde_json::Value,
    pub package: String,
    pub label: String,
    pub version: Option<String>,
    /// Of the APK. For a set of splits, of the parts' sorted hashes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub apk_sha256: Option<String>,
    pub counted: Vec<String>,
    pub excluded: Vec<Excluded>,
    /// The app's own, other than its activities. Empty if the device cannot tell which run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub components: Vec<Component>,
    /// The user's own rules.
    pub deny: Vec<String>,
    #[serde(default)]
    pub goals: Vec<String>,
    /// The names of the user's plain-language tests.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<String>,
    #[serde(default)]
    pub gates: Gates,
    /// The ids in the baseline.
    #[serde(default)]
    pub known_crashes: Vec<String>,
    #[serde(default)]
    pub baseline: Vec<KnownFinding>,
    /// A finding is new only once it has been tried on that build.
    #[serde(default)]
    pub has_base_build: bool,
    /// The names of the user's checks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<String>,
    /// What draws the whole app in place of Android's views.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub framework: Option<Framework>,
    /// What is known beforehand of why an activity may be missed.
    #[serde(default)]
    pub obstacles: BTreeMap<String, String>,
    /// The activity that the run started from, if that is not the app's own launcher.
    #[serde(default)]
    pub other_launcher: Option<String>,
    /// Tells this run from every other.
    #[serde(default)]
    pub id: String,
    /// What the relative paths in `settings` start from.
    #[serde(default)]
    pub working_folder: String,
    /// It has a part of the work, so coverage is judged only once the parts are merged.
    #[serde(default)]
    pub is_shard: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub merged_from: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Framework {
    pub name: String,
    /// It draws in a web view. Any other is native code that the JVM device cannot run.
    pub is_web: bool,
}

impl RunInfo {
    /// The hashes are compared only if both runs recorded one.
    pub fn is_same_build(&self, other: &Self) -> bool {
        let hashes = self.apk_sha256.as_ref().zip(other.apk_sha256.as_ref());
        self.package == other.package
            && self.version == other.version
            && self.counted == other.counted
            && hashes.is_none_or(|(own, others)| own == others)
    }
}

/// In methods, of the Java packages named.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CodeCoverage {
    pub covered: u64,
    pub counted: u64,
    pub packages: Vec<String>,
    /// The build is obfuscated and came with no mapping, so all code that cannot be told from a library is counted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub includes_libraries: bool,
}

/// A finding's steps, and how their replays went.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Reproduction {
    pub id: String,
    pub steps: Vec<RecordedStep>,
    /// Those of the finding's own test that followed them, with their pictures.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub test_steps: Vec<RecordedStep>,
    pub keeps_data: bool,
    /// No one step can be dropped.
    pub is_shortest: bool,
    pub replays: u32,
    pub reproduced: u32,
    /// How often it happened while its steps were being sought and shortened, before those replays.
    #[serde(default)]
    pub sightings: u32,
    /// Why none of the replays got through its steps, if none did. That says nothing about the crash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub could_not_replay: Option<String>,
    /// Each replay that showed it had a doubt, of which `doubt` is the last.
    pub is_doubtful: bool,
    #[serde(flatten)]
    pub doubt: Option<Doubt>,
    /// Of the screen after the last step, for a finding that is not a crash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_screenshot: Option<String>,
    /// Up to the first step.
    #[serde(default, skip_serializing_if = "StepLog::is_empty")]
    pub launch_log: StepLog,
}

/// What the user asked of a run, besides no crash.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Gates {
    pub goals_done: bool,
    pub no_suspected_crash: bool,
    pub fail_under: Option<f64>,
    pub min_screens: Option<u64>,
    pub must_reach: Vec<String>,
    /// The kinds of finding that fail the run, besides checks.
    pub fail_on: Vec<ProblemKind>,
    pub fail_under_changed: Option<f64>,
}

impl Gates {
    /// Whether the finding fails the run if it is new.
    pub fn apply_to(&self, finding: &Finding) -> bool {
        finding.problem_kind().is_none_or(|kind| kind == ProblemKind::Check || self.fail_on.contains(&kind))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ModelCall {
    pub role: Role,
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
    pub millis: u64,
    pub usable: bool,
    /// The prompt and reply, relative to the run's folder.
    pub transcript: String,
}
