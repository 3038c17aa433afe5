//! A view tree turned into what an agent works with: widgets, refs, locators, identity and differences.

mod builder;
mod comparison;
mod cover;
mod denied;
mod diff;
mod element;
mod entry;
mod extract;
mod formats;
mod geometry;
mod identity;
mod maestro;
mod marking;
mod normalize;
mod outline;
mod picture;
mod render;
mod source;
mod swipe;
mod tree;
mod web;
mod widget;

use crate::vocabulary::Concept;

use std::collections::BTreeSet;
use std::sync::Arc;

#[cfg(test)]
pub mod build;
#[cfg(test)]
mod tests;

pub use denied::{Denial, DeniedWidget};
pub use diff::Diff;
pub use element::{Element, MAX_MESSAGE};
pub use entry::{Entry, EntryKind, SentIntent};
pub use extract::MAX_TEXT;
pub use formats::{read_droidbot_root, read_saved};
pub use geometry::{Point, Rect};
pub use identity::ScreenId;
pub use outline::Outline;
pub use picture::Picture;
pub use source::Source;
pub use tree::{Direction, Node, Range, Tree, Unread, Window, WindowKind};
pub use widget::{Ability, Locator, Role, State, Translation, Widget, wire_name};

/// The far edge, for a point that is given as a share of the screen.
pub const THOUSANDTHS: u16 = 1000;
/// A gesture nearer to an edge than this may be taken by the system.
const EDGE_THOUSANDTHS: u16 = 30;

#[derive(Debug, Clone)]
pub struct Screen {
    pub id: ScreenId,
    /// The foreground activity's class.
    pub activity: Option<String>,
    /// What can be acted on, in the order of their refs.
    pub widgets: Vec<Widget>,
    /// Widgets and plain text, in reading order.
    lines: Vec<ScreenLine>,
    /// For each line, how many widgets it lies in.
    depths: Vec<usize>,
    pub elements: Vec<Element>,
    /// What deny rules have taken out of `widgets`.
    pub denied: Vec<DeniedWidget>,
    secret_areas: Vec<Rect>,
    pub display: Rect,
    pub density: i32,
    /// The status bar and the navigation bar, where they lie over the app.
    pub system_bars: Vec<Rect>,
    pub keyboard: Option<Rect>,
    /// Those of the app's front window.
    pub nodes: Arc<[Node]>,
    /// Those of its other windows that can be reached, as under a list of suggestions.
    pub nodes_behind: Arc<[Node]>,
    pub toasts: Vec<String>,
    /// Since the last action, apart from waits and assertions.
    pub sent_intents: Vec<SentIntent>,
    pub shows_progress: bool,
    /// Since the last reading, a picker or the camera was opened and has answered.
    pub follows_picker: bool,
    pub landscape: bool,
    /// Most of it is a web view whose content cannot be read.
    pub is_web_page: bool,
    /// Enter could do the work of a control that is denied.
    pub is_enter_denied: bool,
    /// In milliseconds.
    pub last_alarm: Option<u64>,
    /// These three are as in `Tree`.
    pub entries: Vec<Entry>,
    pub used_dates: bool,
    pub api_levels_used: Vec<u32>,
    /// "dialog", "menu" or "drawer", if one lies over the page.
    pub overlay: Option<String>,
}

#[derive(Debug, Clone)]
enum ScreenLine {
    Widget(usize),
    Text(String),
}

impl Screen {
    /// It has neither a widget nor text, as a game or a web view may.
    pub fn is_opaque(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn by_ref(&self, reference: &str) -> Option<&Widget> {
        self.widgets.iter().find(|widget| widget.reference == reference)
    }

    pub fn locate(&self, locator: &Locator) -> Option<&Widget> {
        self.widgets.iter().find(|widget| widget.locator.same_place(locator))
    }

    /// Finds a widget of an earlier reading: the same node if it still is that widget, else by locator.
    pub fn find_again(&self, earlier: &Widget) -> Option<&Widget> {
        let same_node = |widget: &&Widget| widget.node.is_some() && widget.node == earlier.node;
        let remembered =
            self.widgets.iter().find(same_node).filter(|widget| widget.locator.same_name(&earlier.locator));
        remembered.or_else(|| self.locate(&earlier.locator))
    }

    /// The pixel at these thousandths.
    pub fn point_at(&self, x: u16, y: u16) -> Point {
        let pixel = |at: u16, of: i32| {
            (i64::from(at.clamp(EDGE_THOUSANDTHS, THOUSANDTHS - EDGE_THOUSANDTHS)) * i64::from(of)
                / i64::from(THOUSANDTHS)) as i32
        };
        Point { x: pixel(x, self.display.2), y: pixel(y, self.display.3) }
    }

    /// The nearest that `point_at` can come to this pixel.
    pub fn thousandths_at(&self, point: Point) -> [u16; 2] {
        let share = |at: i32, of: i32| (f64::from(at) * f64::from(THOUSANDTHS) / f64::from(of.max(1))).ceil() as u16;
        [share(point.x, self.display.2), share(point.y, self.display.3)].map(|share| share.min(THOUSANDTHS))
    }

    /// A line for each toast, notification, widget and shortcut, and for each intent that was sent.
    pub fn lines_outside(&self) -> impl Iterator<Item = String> {
        let toasts = self.toasts.iter().map(|toast| format!("(toast) {toast}"));
        toasts.chain(self.entries.iter().map(Entry::to_text)).chain(self.sent_intents.iter().map(SentIntent::to_text))
    }

    /// The texts that belong to no widget.
    pub fn plain_texts(&self) -> impl Iterator<Item = &String> {
        self.lines.iter().filter_map(|line| if let ScreenLine::Text(text) = line { Some(text) } else { None })
    }

    pub fn translate(&mut self, translation_of: impl Fn(&str) -> Option<Translation>) {
        for widget in &mut self.widgets {
            let caption = widget.field.iter().map(|field| &field.caption);
            let labels = widget.labels.iter().chain(caption);
            (widget.translated_labels, widget.translations) = labels
                .filter_map(|label| translation_of(label).map(|translation| (label.clone(), translation)))
                .unzip();
        }
    }

    /// Those of this role and id, whatever their names.
    pub fn widgets_like<'a>(&'a self, wanted: &'a Locator) -> impl Iterator<Item = &'a Widget> {
        let is_alike = |found: &Locator| found.role == wanted.role && found.resource_id == wanted.resource_id;
        self.widgets.iter().filter(move |widget| is_alike(&widget.locator))
    }

    /// How many other things with the widget's label come before it, from the top. Tools that see plain nodes count
    /// these. Where they must go by its id, it counts the things with that id.
    pub fn label_index(&self, widget: &Widget) -> usize {
        let Locator { name, resource_id, .. } = &widget.locator;
        let label = name.split(", ").next().unwrap_or_default();
        let is_alike = |element: &&Element| {
            if widget.locator.is_known_by_id() {
                element.resource_id == *resource_id
            } else {
                element.names.iter().any(|name| name.eq_ignore_ascii_case(label))
            }
        };
        let is_earlier = |element: &&Element| {
            element.bounds.intersection(widget.bounds).is_empty()
                && (element.bounds.1, element.bounds.0) < (widget.bounds.1, widget.bounds.0)
        };
        let earlier = self.elements.iter().filter(is_alike).filter(is_earlier);
        earlier.map(|element| element.group).collect::<BTreeSet<_>>().len()
    }

    /// None if the reader did not say how large the display is.
    pub fn in_thousandths(&self, area: Rect) -> Option<Rect> {
        let share = |at: i32, of: i32| (i64::from(at.clamp(0, of)) * i64::from(THOUSANDTHS) / i64::from(of)) as i32;
        let Rect(_, _, width, height) = Some(self.display).filter(|display| !display.is_empty())?;
        Some(Rect(share(area.0, width), share(area.1, height), share(area.2, width), share(area.3, height)))
    }

    /// Whether the app shows this text, in any case. What was typed into a field does not count.
    pub fn says(&self, text: &str) -> bool {
        let wanted = crate::text::one_line(text, usize::MAX).to_lowercase();
        let labels = self.widgets.iter().flat_map(|widget| &widget.labels);
        self.plain_texts().chain(labels).chain(&self.toasts).any(|shown| shown.to_lowercase().contains(&wanted))
    }

    /// Whether a text or a control on it does, in any language.
    pub fn mentions(&self, concept: Concept) -> bool {
        self.plain_texts().chain(self.widgets.iter().flat_map(Widget::texts)).any(|text| concept.is_in(text))
    }

    /// Whether it has a password field.
    pub fn has_password(&self) -> bool {
        self.widgets.iter().any(|widget| widget.is(State::Password))
    }

    pub fn shows_secrets(&self) -> bool {
        !self.secret_areas.is_empty()
    }

    /// Names a widget across screens, runs and builds.
    pub fn signature(&self, widget: &Widget) -> String {
        let Locator { role, resource_id, .. } = &widget.locator;
        let name = widget.locator.stable_name();
        let nth = if widget.locator.name.is_empty() { widget.locator.nth } else { 0 };
        let page = crate::text::simple_name(self.activity.as_deref().unwrap_or_default());
        let id = if resource_id.is_empty() { String::new() } else { format!(" id={resource_id}") };
        format!("{page} {}{id}", Locator { role: *role, name, nth, resource_id: String::new() })
    }

    /// It is upright and loaded, and has no menu open.
    pub fn is_at_rest(&self) -> bool {
        !self.landscape && !self.looks_busy() && self.overlay.as_deref() != Some("menu")
    }

    /// There is nothing to do here yet, or little beside a spinner.
    pub fn looks_busy(&self) -> bool {
        self.widgets.is_empty() || (self.shows_progress && self.widgets.len() <= 3)
    }
}
