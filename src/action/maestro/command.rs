//! The commands of a flow, with its variables and its sub-flows in their places.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use super::{RandomText, Selector};
use crate::action::Action;
use crate::apk::Extra;
use crate::configuration::{Configuration, Location};
use crate::screen::{Direction, Point, Rect};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Flow {
    pub commands: Group,
    /// The placeholders of the secrets that it uses.
    pub secrets: BTreeSet<String>,
    pub compares_screenshots: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Group {
    pub commands: Vec<Command>,
    /// They are played even after a failure.
    pub on_complete: Vec<Command>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Command {
    /// Its label or what it says, and where it stands.
    pub description: String,
    pub is_optional: bool,
    pub kind: CommandKind,
}

#[derive(Debug, Clone, PartialEq)]
pub enum CommandKind {
    Launch(Launch),
    Stop,
    Kill,
    ClearState,
    /// Only its permissions are set.
    SetPermissions(Configuration),
    Tap(Box<Tap>),
    Assert(Condition, Option<Duration>),
    Input(String),
    InputRandom(RandomText),
    Erase(usize),
    Back,
    Home,
    HideKeyboard,
    /// It has an action of ours that does the same.
    Perform(Vec<Action>),
    Swipe(Box<Swipe>),
    ScrollUntilVisible(Box<ScrollUntilVisible>),
    OpenLink(String),
    Copy(Box<Selector>),
    SetClipboard(String),
    SetLandscape(bool),
    /// None to toggle.
    SetDarkMode(Option<bool>),
    AssertDarkMode(bool),
    /// None to toggle.
    SetAirplaneMode(Option<bool>),
    /// Each place, with the time that it takes to get there.
    Travel(Vec<(Location, Duration)>),
    WaitForAnimation(Duration),
    TakeScreenshot {
        /// Relative to the folder of the results.
        path: PathBuf,
        crop: Option<Box<Selector>>,
    },
    AssertScreenshot {
        /// As the flow gives it, and beside the flow.
        paths: [PathBuf; 2],
        crop: Option<Box<Selector>>,
        /// The percentage of pixels that may differ.
        tolerance: f64,
    },
    Run(Condition, Group),
    Repeat {
        times: Option<u32>,
        condition: Condition,
        group: Group,
    },
    Retry(u32, Group),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Launch {
    pub clears_state: bool,
    pub stops_app: bool,
    /// None for whatever the command line says.
    pub permissions: Option<Configuration>,
    pub arguments: BTreeMap<String, Extra>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Tap {
    pub selector: Option<Selector>,
    /// Within the element, or with no selector within the screen.
    pub point: Option<Position>,
    pub is_long: bool,
    pub times: u32,
    pub delay_millis: u32,
    pub retries_if_no_change: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Swipe {
    Between {
        from: Position,
        to: Position,
        millis: u32,
    },
    /// To the screen's edge, from an element or from where Maestro starts on the screen.
    Toward {
        direction: Direction,
        from: Option<(Selector, Option<Position>)>,
        millis: u32,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct ScrollUntilVisible {
    pub selector: Selector,
    /// The finger's.
    pub direction: Direction,
    pub timeout: Duration,
    pub swipe_millis: u32,
    pub visible_percent: i64,
    pub centers: bool,
}

/// What can only be told from the screen. The rest of a condition is decided as the flow is read.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Condition {
    pub is_never_met: bool,
    pub visible: Option<Box<Selector>>,
    pub not_visible: Option<Box<Selector>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Position {
    Percent(i32, i32),
    Pixels(i32, i32),
}

impl Position {
    pub const CENTER: Self = Self::Percent(50, 50);

    pub fn within(self, area: Rect) -> Point {
        let share = |length: i64, percent: i32| (length * i64::from(percent) / 100) as i32;
        let (x, y) = match self {
            Self::Percent(x, y) => (share(area.width(), x), share(area.height(), y)),
            Self::Pixels(x, y) => (x, y),
        };
        Point { x: area.0.saturating_add(x), y: area.1.saturating_add(y) }
    }
}

impl CommandKind {
    pub fn is_assertion(&self) -> bool {
        matches!(
            self,
            Self::Assert(..) | Self::AssertDarkMode(_) | Self::AssertScreenshot { .. } | Self::ScrollUntilVisible(_)
        )
    }

    pub fn has_commands(&self) -> bool {
        matches!(self, Self::Run(..) | Self::Repeat { .. } | Self::Retry(..))
    }
}
