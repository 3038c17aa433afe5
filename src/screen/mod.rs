//! A view tree turned into what an agent works with: widgets, refs, locators, identity and differences.

mod diff;
mod extract;
mod formats;
mod geometry;
mod identity;
mod outline;
mod render;
mod tree;
mod widget;

#[cfg(test)]
pub mod build;
#[cfg(test)]
mod tests;

pub use diff::Diff;
pub use formats::{read_droidbot_root, read_saved};
pub use geometry::{Point, Rect};
pub use identity::ScreenId;
pub use tree::{Direction, Node, Tree, Window, WindowKind};
pub use widget::{Ability, Locator, Role, State, Widget, wire_name};

#[derive(Debug, Clone)]
pub struct Screen {
    pub id: ScreenId,
    /// The foreground activity's class.
    pub activity: Option<String>,
    /// What can be acted on, in the order of their refs.
    pub widgets: Vec<Widget>,
    /// Widgets and plain text, in reading order.
    lines: Vec<Line>,
    forbidden_areas: Vec<Rect>,
    pub toasts: Vec<String>,
    pub shows_progress: bool,
    pub landscape: bool,
}

#[derive(Debug, Clone)]
enum Line {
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

    /// Turns widgets into plain text, so that no mind can choose them. The rest get new refs.
    pub fn forbid(&mut self, mut is_forbidden: impl FnMut(&Widget) -> bool) {
        let mut all: Vec<_> = std::mem::take(&mut self.widgets).into_iter().map(Some).collect();
        for line in &mut self.lines {
            let Line::Widget(index) = *line else { continue };
            let Some(mut widget) = all[index].take() else { continue };
            if is_forbidden(&widget) {
                *line = Line::Text(format!("{} (not allowed)", widget.locator.name));
                self.forbidden_areas.push(widget.bounds);
            } else {
                *line = Line::Widget(self.widgets.len());
                widget.reference = format!("e{}", self.widgets.len() + 1);
                self.widgets.push(widget);
            }
        }
    }

    /// Where to touch the widget. One that is covered is touched in the middle, unless that is forbidden ground.
    pub fn aim(&self, widget: &Widget) -> Option<Point> {
        widget.touch_point.or_else(|| widget.bounds.uncovered_point(&self.forbidden_areas))
    }

    /// There is nothing to do here yet, or little beside a spinner.
    pub fn looks_busy(&self) -> bool {
        self.widgets.is_empty() || (self.shows_progress && self.widgets.len() <= 3)
    }
}
