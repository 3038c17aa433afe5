//! What one use of the device came to, and who is told about it.

use std::io;

use crate::action::Action;
use crate::configuration::Configuration;
use crate::crash::LogEntry;
use crate::map::Effect;
use crate::screen::Screen;

/// Who asked for an action. Deny rules apply only to the explorer's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A line in the shell, or a step of a script that is being replayed.
    User,
    Setup,
    Explorer,
}

/// An action with its outcome. A launch or a new reading of the screen is a step too, with no action.
///
/// All of its text has been redacted.
#[derive(Debug)]
pub struct Step {
    pub before: Option<Screen>,
    pub action: Option<Action>,
    /// None if the app has died, or shows no window.
    pub after: Option<Screen>,
    pub effect: Effect,
    /// Set if the app was started, or brought back to the front.
    pub launch: Option<Launch>,
    /// The app's activities that were opened or were in front, except denied ones.
    pub activities: Vec<String>,
    /// The app was last started by an `open` action, so what it shows is not coverage.
    pub follows_intent: bool,
    /// The settings of the latest `configure` step, which override the run's own.
    pub config_override: Configuration,
    /// It ended on the base build, whose crashes, gaps and coverage are left out.
    pub is_on_base_build: bool,
    pub rules_matched: Vec<String>,
    /// The rule that denies an activity which the step opened, and which was left at once.
    pub left_by_rule: Option<String>,
    /// A PNG of `after`, if the listener wanted one. Its secrets are not yet blacked out.
    pub screenshot: Option<Vec<u8>>,
    pub log: DeviceLog,
    /// The app's methods that ran for the first time, as `package/Class.name(descriptor)`. Always empty on a phone.
    pub new_methods: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Launch {
    /// With no data.
    pub fresh: bool,
}

/// What the device reported during a step.
#[derive(Debug, Default)]
pub struct DeviceLog {
    pub lines: Vec<String>,
    /// A line for each of the app's requests.
    pub requests: Vec<String>,
    /// The app's crashes and the device's gaps, in order.
    pub entries: Vec<LogEntry>,
    /// The code that ran, in JaCoCo's format.
    pub coverage: Vec<u8>,
    pub notices: Vec<String>,
}

/// Is told of every step, those of recovery and setup included.
pub trait Listener {
    /// Called before the device is touched, so that a killed run has logged its last action.
    fn before_action(&mut self, _action: &Action, _origin: Origin, _screen: &Screen) -> io::Result<()> {
        Ok(())
    }

    fn wants_screenshot(&self, _screen: &Screen) -> bool {
        false
    }

    /// Also called for a step that an error cut short.
    fn after_step(&mut self, step: &Step) -> io::Result<()>;
}

impl Default for Step {
    fn default() -> Self {
        Self {
            before: None,
            action: None,
            after: None,
            effect: Effect::Done,
            launch: None,
            activities: Vec::new(),
            follows_intent: false,
            config_override: Configuration::default(),
            is_on_base_build: false,
            rules_matched: Vec::new(),
            left_by_rule: None,
            screenshot: None,
            log: DeviceLog::default(),
            new_methods: Vec::new(),
        }
    }
}

impl Step {
    /// If it was a touch that led from one page to another: the first page, the touch and the second.
    pub fn opening(&self) -> Option<(&Screen, &Action, &Screen)> {
        let (before, after) = self.before.as_ref().zip(self.after.as_ref())?;
        let touch = self.action.as_ref().filter(|action| matches!(action, Action::Touch { .. }))?;
        (before.id != after.id && before.overlay.is_none()).then_some((before, touch, after))
    }

    pub fn was_refused(&self) -> bool {
        matches!(self.effect, Effect::Refused(_))
    }
}
