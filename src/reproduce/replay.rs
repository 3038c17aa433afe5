//! How steps are to be replayed, and what came of them.

use std::time::{Duration, Instant};

use crate::action::Script;
use crate::crash::{Crash, Gap};
use crate::events::{RecordedStep, StepLog};
use crate::oracle::Finding;
use crate::screen::{Picture, Screen};
use crate::session::AppData;

/// For a crash that follows the last step by a little.
pub const LAST_WAIT: Duration = Duration::from_secs(3);

/// For each step, the screen before it, if there is a picture of that. Only the last steps of a long replay keep one.
pub type StepPictures = Vec<Option<Picture>>;

#[derive(Clone, Copy)]
pub struct ReplayOptions<'a> {
    pub data: AppData,
    /// How long to wait for each step's control.
    pub step_timeout: Duration,
    pub last_wait: Duration,
    /// While a finding is sought, a missing row is replaced by a similar one, other missing steps are
    /// skipped, and the app is launched again after other crashes.
    pub seeks: Option<Sought<'a>>,
    /// The id of a finding other than a crash, which ends the replay as a crash does.
    pub problem: Option<&'a str>,
    /// This many steps at the end are never skipped.
    pub strict_steps: usize,
    pub takes_last_picture: bool,
    /// Played first.
    pub setup: Option<&'a Script>,
    /// Keeps each step's picture, log lines and requests.
    pub takes_pictures: bool,
    pub deadline: Option<Instant>,
}

#[derive(Clone, Copy)]
pub struct Sought<'a> {
    pub finding: &'a Finding,
    pub is_on_other_build: bool,
}

pub struct Replay {
    /// What was really done.
    pub taken: Vec<RecordedStep>,
    pub pictures: StepPictures,
    /// Up to the first step, if pictures were taken.
    pub launch_log: StepLog,
    /// The index of the first step that was skipped, and the screen that lacked its control.
    pub first_skipped: Option<(usize, Screen)>,
    pub last_screen: Option<Screen>,
    pub last_picture: Option<Picture>,
    /// The ids of all the findings that showed.
    pub seen: Vec<String>,
    /// Those that the app ran on from, in the order first met.
    pub gaps: Vec<Gap>,
    pub outcome: ReplayOutcome,
    pub sign_ins_refused: u32,
}

pub enum ReplayOutcome {
    NothingFound,
    Found(Box<Finding>),
    /// The JVM device ended the app, for this reason.
    Gap(String),
    /// The step of this index could not be taken.
    Stuck(usize),
    DidNotStart(String),
    /// The script is a check that is meant for another screen.
    DoesNotApply(String),
    OutOfTime,
}

impl Sought<'_> {
    /// On another build a crash that only resembles it may be another control's, unless the same last step led to it.
    pub fn is(self, found: &Finding, follows_last_step: bool) -> bool {
        let is_at_same_site = found.site() == self.finding.site();
        if !self.is_on_other_build {
            return is_at_same_site;
        }
        let is_in_listener = self.finding.crash().is_some_and(Crash::is_in_listener);
        found.resembles(self.finding) && (follows_last_step || (is_at_same_site && !is_in_listener))
    }
}

impl ReplayOptions<'_> {
    pub fn new(data: AppData, step_timeout: Duration) -> Self {
        Self {
            data,
            step_timeout,
            last_wait: LAST_WAIT,
            seeks: None,
            problem: None,
            strict_steps: 0,
            takes_last_picture: false,
            setup: None,
            takes_pictures: false,
            deadline: None,
        }
    }
}
