//! What an agent can do, and what it may not.

mod deny;
mod entry;
mod expectation;
mod key;
pub mod maestro;
mod media;
mod relation;
mod screenshot;
mod script;
mod sent_intent;
mod stroke;
mod table;

pub use deny::{DenyRules, Rule, TypedTexts};
pub use entry::{EntryTarget, EntryUse};
pub use expectation::Expectation;
pub use key::{Key, KeyCode};
pub use media::media_destination;
pub use screenshot::ScreenshotExpectation;
pub use script::{Block, Condition, Cursor, LONGEST_WAIT, MAX_ROUNDS, MatchQuality, Next, Script, ScriptStep, Values};
pub use sent_intent::IntentExpectation;
pub use stroke::Stroke;
pub use table::{ActionKind, Arguments, KINDS, ModelUse, Parameter, TouchStyle};

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::apk::{Intent, Share};
use crate::configuration::Configuration;
use crate::screen::{Ability, Direction, Locator, Rect, Screen};

/// Half the side of the square that marks a tap, in thousandths of the screen.
const TAP_MARK: i32 = 20;

/// Widgets are named by locator and secrets by placeholder, so an action can be logged and replayed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
#[expect(clippy::enum_variant_names, reason = "each is named as its step is in scripts")]
pub enum Action {
    Touch {
        target: Locator,
    },
    LongTouch {
        target: Locator,
    },
    SetText {
        target: Locator,
        text: String,
    },
    Scroll {
        target: Locator,
        direction: Direction,
    },
    /// Replaces the field's text with one key press for each character.
    TypeKeys {
        target: Locator,
        text: String,
    },
    /// Presses a key for each character, and keeps the rest of the field's text.
    InsertText {
        target: Locator,
        text: String,
    },
    /// The direction is the finger's.
    Swipe {
        target: Locator,
        direction: Direction,
    },
    SwipeScreen {
        direction: Direction,
    },
    /// Holds the widget, then moves it to a point in thousandths of the screen.
    Drag {
        target: Locator,
        x: u16,
        y: u16,
    },
    SetProgress {
        target: Locator,
        percent: u8,
    },
    /// One of the widget's own accessibility actions, by its label.
    CustomAction {
        target: Locator,
        text: String,
    },
    /// Scrolls the screen's lists until one shows this text.
    ScrollTo {
        text: String,
    },
    /// Opens a drop-down or a menu, and touches the option with this text.
    Choose {
        target: Locator,
        text: String,
    },
    /// Changes nothing, and is refused unless the screen shows this.
    Expect {
        that: Box<Expectation>,
    },
    ExpectNot {
        that: Box<Expectation>,
    },
    ExpectNotification {
        that: Box<Expectation>,
    },
    ExpectIntent(Box<IntentExpectation>),
    /// Only a replay can take it, since the stored picture belongs to a script.
    ExpectScreenshot(Box<ScreenshotExpectation>),
    Stroke(Stroke),
    /// The text is a key's name.
    Press {
        text: String,
    },
    /// Stops the app, clears its data and launches it.
    ClearData,
    /// Copies the file of this path to the device's shared storage.
    AddMedia {
        text: String,
    },
    /// On a screen with nothing to name, in thousandths of the way across and down.
    Tap {
        x: u16,
        y: u16,
    },
    Rotate,
    Wait {
        millis: u64,
    },
    /// Stops the app and launches it again, with its data.
    Restart,
    /// Goes to the home screen, and back to the app.
    Background,
    /// The same, but the activities are destroyed in between, as with "Don't keep activities".
    Recreate,
    /// The same, but the process is killed in between, and its saved state kept.
    Kill,
    /// Overrides the run's settings with these, in place of those of any earlier step.
    Configure {
        to: Configuration,
    },
    /// Opens the app as another app would, after stopping it unless the intent says otherwise.
    Open(Intent),
    /// Stops the app and shares this with it.
    Share {
        what: Share,
    },
    /// Leaves the app, kills its process, lets time pass, and comes back. Alarms and jobs start a new process.
    WaitKilled {
        millis: u64,
    },
    /// The same, but one of the system's broadcasts arrives in between. The text is its action.
    Broadcast {
        text: String,
    },
    /// Restarts the device, and launches the app.
    Reboot,
    /// Installs the build under test over the one that is there, and launches it.
    Update,
    #[serde(untagged)]
    Key(Key),
    #[serde(untagged)]
    SpecialTouch {
        #[serde(rename = "do")]
        style: TouchStyle,
        target: Locator,
    },
    /// From the home screen. The app is then brought to the front.
    #[serde(untagged)]
    UseEntry {
        #[serde(rename = "do")]
        kind: EntryUse,
        entry: EntryTarget,
    },
}

impl Action {
    fn name(&self) -> &'static str {
        match self {
            Self::Touch { .. } => "touch",
            Self::LongTouch { .. } => "long_touch",
            Self::SetText { .. } => "set_text",
            Self::Scroll { .. } => "scroll",
            Self::ScrollTo { .. } => "scroll_to",
            Self::Choose { .. } => "choose",
            Self::Expect { .. } => "expect",
            Self::ExpectNot { .. } => "expect_not",
            Self::ExpectNotification { .. } => "expect_notification",
            Self::ExpectIntent(_) => "expect_intent",
            Self::ExpectScreenshot(_) => "expect_screenshot",
            Self::Stroke(_) => "stroke",
            Self::Press { .. } => "press",
            Self::ClearData => "clear_data",
            Self::AddMedia { .. } => "add_media",
            Self::InsertText { .. } => "insert_text",
            Self::Tap { .. } => "tap",
            Self::TypeKeys { .. } => "type_keys",
            Self::Swipe { .. } => "swipe",
            Self::SwipeScreen { .. } => "swipe_screen",
            Self::Drag { .. } => "drag",
            Self::SetProgress { .. } => "set_progress",
            Self::CustomAction { .. } => "custom_action",
            Self::Recreate => "recreate",
            Self::Kill => "kill",
            Self::Configure { .. } => "configure",
            Self::SpecialTouch { style, .. } => style.name(),
            Self::Rotate => "rotate",
            Self::Wait { .. } => "wait",
            Self::Restart => "restart",
            Self::Background => "background",
            Self::Open(_) => "open",
            Self::Share { .. } => "share",
            Self::WaitKilled { .. } => "wait_killed",
            Self::Broadcast { .. } => "broadcast",
            Self::Reboot => "reboot",
            Self::Update => "update",
            Self::UseEntry { kind, .. } => kind.name(),
            Self::Key(key) => key.name(),
        }
    }

    /// The widget that it acts on, and what that widget must be able to do.
    pub fn target(&self) -> Option<(&Locator, Ability)> {
        match self {
            Self::Touch { target }
            | Self::LongTouch { target }
            | Self::SetText { target, .. }
            | Self::Choose { target, .. }
            | Self::TypeKeys { target, .. }
            | Self::InsertText { target, .. }
            | Self::Swipe { target, .. }
            | Self::Drag { target, .. }
            | Self::SetProgress { target, .. }
            | Self::CustomAction { target, .. }
            | Self::SpecialTouch { target, .. }
            | Self::Scroll { target, .. } => Some((target, self.kind().ability()?)),
            _ => None,
        }
    }

    /// The field that it types into, and the text.
    pub fn typing(&self) -> Option<(&Locator, &str)> {
        match self {
            Self::SetText { target, text } | Self::TypeKeys { target, text } | Self::InsertText { target, text } => {
                Some((target, text))
            }
            _ => None,
        }
    }

    /// The intent of another app with which it starts the app.
    pub fn intent(&self) -> Option<Intent> {
        match self {
            Self::Open(intent) => Some(intent.clone()),
            Self::Share { what } => Some(what.to_intent()),
            _ => None,
        }
    }

    /// It ends the app's task, so what it leads to does not depend on the screen.
    pub fn starts_afresh(&self) -> bool {
        match self {
            Self::Open(intent) => !intent.keep_running,
            _ => matches!(self, Self::Restart | Self::ClearData | Self::Share { .. } | Self::Reboot | Self::Update),
        }
    }

    /// Checks the arguments that a person may have written. The error continues "step 3 …".
    pub fn validate(&self) -> Result<(), String> {
        match self {
            Self::Expect { that } | Self::ExpectNot { that } => that.validate(),
            Self::ExpectNotification { that } => that.validate_for_notification(),
            Self::ExpectIntent(that) => that.validate(),
            Self::ExpectScreenshot(that) => that.validate(),
            Self::Stroke(stroke) => stroke.validate(),
            Self::Press { text } => KeyCode::named(text).map(drop),
            Self::AddMedia { text } if !std::path::Path::new(text).is_file() => {
                Err(format!("adds {}, which is not a file", crate::text::one_line(text, 200)))
            }
            Self::AddMedia { text } => media_destination(text).map(drop),
            _ => Ok(()),
        }
    }

    /// It asserts something that only the JVM device can see.
    pub fn looks_outside_app(&self) -> bool {
        matches!(self, Self::ExpectNotification { .. } | Self::ExpectIntent(_))
    }

    /// If it cannot be done, the app is not as a script says that it should be.
    pub fn is_assertion(&self) -> bool {
        self.kind().is_assertion()
    }

    /// For an expectation, the one that holds exactly where it does not.
    pub fn negation(&self) -> Option<Self> {
        match self.clone() {
            Self::Expect { that } => Some(Self::ExpectNot { that }),
            Self::ExpectNot { that } => Some(Self::Expect { that }),
            _ => None,
        }
    }

    /// False only for an expectation that this screen does not meet.
    pub fn holds_on(&self, screen: &Screen) -> bool {
        match self {
            Self::Expect { that } => that.holds_on(screen),
            Self::ExpectNot { that } => !that.holds_on(screen),
            Self::ExpectNotification { that } => that.is_met_by(that.count_notifications(screen)),
            Self::ExpectIntent(that) => that.holds_on(screen),
            Self::ExpectScreenshot(that) => that.of.as_ref().is_none_or(|part| part.holds_on(screen)),
            _ => true,
        }
    }

    /// For an expectation, how many things fit it.
    pub fn count_on(&self, screen: &Screen) -> Option<usize> {
        match self {
            Self::Expect { that } | Self::ExpectNot { that } => Some(that.count_on(screen)),
            Self::ExpectNotification { that } => Some(that.count_notifications(screen)),
            Self::ExpectIntent(that) => Some(that.count_on(screen)),
            _ => None,
        }
    }

    /// It works a control, whether by name or by position.
    pub fn uses_a_control(&self) -> bool {
        self.target().is_some() || matches!(self, Self::Tap { .. } | Self::Stroke(_))
    }

    pub fn aimed_at(&self, locator: Locator) -> Self {
        let mut action = self.clone();
        if let Self::Touch { target }
        | Self::LongTouch { target }
        | Self::SetText { target, .. }
        | Self::Choose { target, .. }
        | Self::TypeKeys { target, .. }
        | Self::InsertText { target, .. }
        | Self::Swipe { target, .. }
        | Self::Drag { target, .. }
        | Self::SetProgress { target, .. }
        | Self::CustomAction { target, .. }
        | Self::SpecialTouch { target, .. }
        | Self::Scroll { target, .. } = &mut action
        {
            *target = locator;
        }
        action
    }

    /// Where it lands, in thousandths of the screen.
    pub fn area_on(&self, screen: &Screen) -> Option<Rect> {
        if let Self::Tap { x, y } = *self {
            let (x, y) = (i32::from(x), i32::from(y));
            return Some(Rect(x - TAP_MARK, y - TAP_MARK, x + TAP_MARK, y + TAP_MARK));
        }
        screen.in_thousandths(screen.locate(self.target()?.0)?.bounds)
    }

    /// The target's place among the widgets of its role and id.
    pub fn place_on(&self, screen: &Screen) -> Option<usize> {
        let (target, _) = self.target()?;
        screen.widgets_like(target).position(|widget| widget.locator == *target)
    }

    /// See `Screen::label_index`. None if it is the target's own `nth`.
    pub fn label_index_on(&self, screen: &Screen) -> Option<usize> {
        let (target, _) = self.target()?;
        Some(screen.label_index(screen.locate(target)?)).filter(|&index| index != target.nth)
    }

    /// It types a secret into what is called a password or a PIN.
    pub fn types_password(&self) -> bool {
        let Some((target, text)) = self.typing() else { return false };
        text.contains("${") && is_for_password(target, text)
    }
}

fn is_for_password(field: &Locator, text: &str) -> bool {
    let words = crate::text::words(&format!("{text} {} {}", field.name, field.resource_id));
    words.iter().any(|word| word.starts_with("pass") || word == "pin" || word == "pwd")
}

fn time_of(millis: u64) -> String {
    match millis {
        120_000.. => humantime::format_duration(std::time::Duration::from_secs(millis / 1000)).to_string(),
        _ => format!("{} s", millis as f64 / 1000.0),
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Touch { target } => write!(f, "touch {target}"),
            Self::LongTouch { target } => write!(f, "long-touch {target}"),
            Self::SetText { target, text } => write!(f, "type \"{}\" into {target}", crate::text::one_line(text, 60)),
            Self::Scroll { target, direction } => write!(f, "scroll {target} {}", direction.name()),
            Self::ScrollTo { text } => write!(f, "scroll to {}", Expectation::named(text)),
            Self::Choose { target, text } => write!(f, "choose {} in {target}", Expectation::named(text)),
            Self::Configure { to } => write!(f, "switch to {to}"),
            Self::Expect { that } => write!(f, "expect {that}"),
            Self::ExpectNot { that } => write!(f, "expect no {that}"),
            Self::ExpectNotification { that } => {
                let texts = Expectation { count: None, ..(**that).clone() };
                let how_many = match that.count {
                    None => "a notification".to_owned(),
                    Some(0) => "no notification".to_owned(),
                    Some(count) => crate::text::count(count, "notification", "notifications"),
                };
                write!(f, "expect {how_many}{}{texts}", if texts == Expectation::default() { "" } else { " with " })
            }
            Self::ExpectIntent(that) => write!(f, "expect {that}"),
            Self::ExpectScreenshot(that) => write!(f, "expect the screenshot {}", Expectation::named(&that.name)),
            Self::Stroke(stroke) => stroke.fmt(f),
            Self::Press { text } => write!(f, "press the key {}", crate::text::one_line(text, 60)),
            Self::AddMedia { text } => write!(f, "put {} on the device", crate::text::one_line(text, 200)),
            Self::InsertText { target, text } => {
                write!(f, "type \"{}\" at the cursor of {target}", crate::text::one_line(text, 60))
            }
            Self::Tap { x, y } => write!(f, "tap {}% across and {}% down", f64::from(*x) / 10.0, f64::from(*y) / 10.0),
            Self::Wait { millis } => write!(f, "wait {}", time_of(*millis)),
            Self::WaitKilled { millis } => write!(f, "wait {} with the app's process killed", time_of(*millis)),
            Self::Broadcast { text } => {
                write!(f, "let Android broadcast {} with the app's process killed", crate::text::one_line(text, 100))
            }
            Self::UseEntry { kind, entry } => f.write_str(&kind.describe(entry)),
            Self::TypeKeys { target, text } => {
                write!(f, "type \"{}\" key by key into {target}", crate::text::one_line(text, 60))
            }
            Self::Swipe { target, direction } => write!(f, "swipe {target} {}", direction.name()),
            Self::SwipeScreen { direction } => write!(f, "swipe {}", direction.name()),
            Self::Drag { target, x, y } => write!(f, "drag {target} to {}% across and {}% down", x / 10, y / 10),
            Self::SetProgress { target, percent } => write!(f, "set {target} to {percent}%"),
            Self::CustomAction { target, text } => write!(f, "use the action {} of {target}", Expectation::named(text)),
            Self::SpecialTouch { style, target } => match style {
                TouchStyle::DoubleTouch => write!(f, "touch {target} twice, quickly"),
                TouchStyle::TouchWithNext => write!(f, "touch {target} and the next control at once"),
                TouchStyle::TouchAndCancel => write!(f, "touch {target} and cancel what it opens"),
                TouchStyle::TouchAndRotate => write!(f, "touch {target} and rotate at once"),
                TouchStyle::TouchAndLeave => write!(f, "touch {target}, leave at once and come back"),
            },
            Self::Key(_)
            | Self::Rotate
            | Self::Restart
            | Self::ClearData
            | Self::Background
            | Self::Recreate
            | Self::Kill
            | Self::Reboot
            | Self::Update => f.write_str(self.kind().help),
            Self::Open(intent) => write!(f, "open {intent}"),
            Self::Share { what } => write!(f, "share {what} with the app"),
        }
    }
}
