//! The view tree as a device reports it. This is also the shape of the helper's snapshot.

use serde::{Deserialize, Deserializer, Serialize};

use super::{Entry, Rect, SentIntent, Source};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Tree {
    /// Topmost first.
    pub windows: Vec<Window>,
    /// Windows that are painted but cannot be reached, as behind a dialog. They matter only for their secrets.
    pub background: Vec<Window>,
    #[serde(skip)]
    pub unread: Unread,
    pub width: i32,
    pub height: i32,
    /// Dots per inch, or 0 if the reader does not say.
    pub density: i32,
    /// The foreground activity, as `package/class`.
    pub activity: Option<String>,
    /// Activities opened since the last reading, in the same form.
    pub opened: Vec<String>,
    pub toasts: Vec<String>,
    /// Milliseconds until the app's last alarm or job of the coming week, on a device that can skip to it.
    pub last_alarm: Option<u64>,
    /// Only the JVM device gives this and the next three.
    pub entries: Vec<Entry>,
    /// Since the last reading.
    pub sent_intents: Vec<SentIntent>,
    /// Since the last reading, the app has called a class for dates or time zones.
    pub used_dates: bool,
    /// Since then, the app's own code has used APIs of these levels in places where it had not before.
    pub api_levels_used: Vec<u32>,
    /// It was too deep or too large to be read whole.
    pub cut: bool,
    /// Where a secret shows, once the tree has been redacted.
    #[serde(skip)]
    pub secret_areas: Vec<Rect>,
}

/// The parts of the display whose content the device could not read.
#[derive(Debug, Clone, Default)]
pub struct Unread {
    pub areas: Vec<Rect>,
    /// What the app was given or has shown, and so may be showing there.
    pub possible_texts: Vec<String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Window {
    /// The same for as long as the window lives, where the reader knows it.
    pub id: Option<i32>,
    #[serde(rename = "type")]
    pub kind: WindowKind,
    pub bounds: Rect,
    pub package: String,
    /// It gets the keys, where the reader knows.
    pub focused: bool,
    /// Depth first, so a node's descendants are the deeper nodes that follow it.
    pub nodes: Vec<Node>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "i32")]
pub enum WindowKind {
    #[default]
    Application,
    Keyboard,
    System,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Node {
    pub depth: usize,
    /// Its description was taken from the text beside it.
    #[serde(skip)]
    pub has_borrowed_label: bool,
    /// Names the node to the helper for as long as it stays on the screen.
    pub key: Option<i32>,
    /// Among siblings, a higher one is drawn later.
    pub order: i32,
    pub class: String,
    pub resource_id: String,
    pub text: String,
    pub description: String,
    pub hint: String,
    pub error: String,
    /// Android's `InputType` bits.
    #[serde(deserialize_with = "bits_of_java_int")]
    pub input_type: u32,
    pub bounds: Rect,
    pub disabled: bool,
    pub clickable: bool,
    pub long_clickable: bool,
    pub checkable: bool,
    pub checked: bool,
    pub editable: bool,
    pub focused: bool,
    pub selected: bool,
    pub password: bool,
    pub scrollable: bool,
    /// TalkBack passes over it.
    pub unimportant: bool,
    /// A field that another node is the label of.
    pub labeled: bool,
    /// It takes touches on behalf of a smaller descendant.
    pub delegates_touches: bool,
    /// A text of a web page that lies under something else. It matters only for its secrets.
    pub covered: bool,
    /// Its text does not fit it, where the device can tell.
    pub text_cut: bool,
    /// Red, green and blue, where the device can tell.
    pub text_color: Option<[u8; 3]>,
    /// These two are given for controls and texts, on the JVM device.
    pub source: Option<Source>,
    /// Android or a common library has laid it out.
    pub from_library: bool,
    /// The ways in which it can scroll from here, where the reader knows.
    pub scrolls: Option<Vec<Direction>>,
    /// The ids of the accessibility actions that it offers, where the reader knows.
    pub actions: Vec<i32>,
    /// The size of a list or grid.
    pub rows: i32,
    pub columns: i32,
    /// The title of a part of the window that acts like one of its own, such as a drawer.
    pub pane: String,
    /// Its state description.
    pub state: String,
    /// Its role description, such as "Tab".
    pub role: String,
    /// Compose's test tag.
    pub tag: String,
    /// For a WebView on the JVM device, a hash of its page's route and structure, whatever part of it is in view.
    pub page: String,
    pub range: Option<Range>,
    pub custom_actions: Vec<(i32, String)>,
}

/// Least, greatest and current value.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
pub struct Range(pub f32, pub f32, pub f32);

impl Range {
    pub fn value_at(self, percent: u8) -> f32 {
        self.0 + (self.1 - self.0) * f32::from(percent) / 100.0
    }
}

/// Where a scroll looks: `Down` reveals what is below.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    pub fn is_forward(self) -> bool {
        matches!(self, Self::Down | Self::Right)
    }

    pub fn name(self) -> &'static str {
        ["up", "down", "left", "right"][self as usize]
    }
}

impl From<i32> for WindowKind {
    fn from(accessibility_window_type: i32) -> Self {
        match accessibility_window_type {
            1 => Self::Application,
            2 => Self::Keyboard,
            _ => Self::System,
        }
    }
}

fn bits_of_java_int<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    i32::deserialize(deserializer).map(i32::cast_unsigned)
}

impl Node {
    /// Its text and description, less what a running timer or counter changes.
    pub fn label_without_digits(&self) -> String {
        self.text.chars().chain(self.description.chars()).filter(|c| !c.is_numeric()).collect()
    }
}

/// A system bar takes at most one of this many parts of the screen's height.
const MOST_BAR_PART: i32 = 12;

impl Tree {
    /// Splits `package/class`, where the class may start with a dot.
    pub fn split_component(component: &str) -> Option<(&str, String)> {
        let (package, class) = component.split_once('/')?;
        Some((package, if class.starts_with('.') { format!("{package}{class}") } else { class.to_owned() }))
    }

    /// The package that owns the topmost application window.
    pub fn front_package(&self) -> Option<&str> {
        let front =
            self.windows.iter().find(|window| window.kind == WindowKind::Application && !window.nodes.is_empty());
        front.map(|window| window.package.as_str())
    }

    /// The system's windows above the app that span the top or the bottom edge, and are too low to be a notification.
    pub fn system_bars(&self) -> Vec<Rect> {
        let is_bar = |&Rect(left, top, right, bottom): &Rect| {
            let spans_an_edge = left <= 0 && right >= self.width && (top <= 0 || bottom >= self.height);
            spans_an_edge && bottom.saturating_sub(top) <= self.height / MOST_BAR_PART
        };
        let above_app = self.windows.iter().take_while(|window| window.kind != WindowKind::Application);
        above_app
            .filter(|window| window.kind == WindowKind::System)
            .map(|window| window.bounds)
            .filter(is_bar)
            .collect()
    }

    pub fn keyboard(&self) -> Option<Rect> {
        self.windows.iter().find(|window| window.kind == WindowKind::Keyboard).map(|window| window.bounds)
    }

    /// This reading, with the passing events of one that it replaces.
    pub fn after(self, earlier: Self) -> Self {
        Self { opened: [earlier.opened, self.opened].concat(), toasts: [earlier.toasts, self.toasts].concat(), ..self }
    }

    /// Passes all of the app's text through `redact`, which says whether it found a secret. Returns whether a toast
    /// held one, since no node says where a toast is.
    pub fn redact(&mut self, redact: impl Fn(&mut String) -> bool) -> bool {
        for node in self.windows.iter_mut().chain(&mut self.background).flat_map(|window| &mut window.nodes) {
            let found = [&mut node.text, &mut node.description, &mut node.hint, &mut node.error].map(&redact);
            for unseen in [&mut node.pane, &mut node.state, &mut node.tag]
                .into_iter()
                .chain(node.custom_actions.iter_mut().map(|(_, label)| label))
            {
                redact(unseen);
            }
            // A password field shows the last character typed, and the length.
            if found.contains(&true) || (node.password && !node.text.is_empty() && node.text != node.hint) {
                self.secret_areas.push(node.bounds);
            }
        }
        for entry in &mut self.entries {
            redact(&mut entry.name);
            entry.controls.iter_mut().for_each(|control| _ = redact(&mut control.name));
            entry.texts.iter_mut().for_each(|text| _ = redact(text));
        }
        for intent in &mut self.sent_intents {
            intent.extras.values_mut().chain([&mut intent.uri]).for_each(|text| _ = redact(text));
        }
        let mut unread = std::mem::take(&mut self.unread);
        if unread.possible_texts.iter_mut().any(&redact) {
            self.secret_areas.extend(unread.areas);
        }
        self.toasts.iter_mut().map(&redact).filter(|&found| found).count() > 0
    }
}
