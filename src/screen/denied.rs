//! The widgets that deny rules keep the explorer from, and the parts of the screen that they cover.

use super::{Point, Screen, ScreenLine, Widget};

/// A rule that forbids acting on a widget.
#[derive(Debug, Clone)]
pub struct Denial {
    pub rule: String,
    /// The widget may be a form's button, whose work Enter in one of the form's fields would do too.
    pub covers_enter: bool,
}

#[derive(Debug, Clone)]
pub struct DeniedWidget {
    pub widget: Widget,
    /// One or more.
    pub denials: Vec<Denial>,
    /// Its index among all of the screen's widgets, denied or not.
    position: usize,
}

impl DeniedWidget {
    pub fn rule(&self) -> &str {
        &self.denials[0].rule
    }
}

impl Screen {
    /// Turns each widget that has a denial into plain text, so that no policy can choose it. The rest get new refs.
    pub fn deny(&mut self, denials_of: impl Fn(&Widget, &Self) -> Vec<Denial>) {
        let denials: Vec<_> = self.widgets.iter().map(|widget| denials_of(widget, self)).collect();
        let lines = self.lines.iter_mut().filter(|line| matches!(line, ScreenLine::Widget(_)));
        let judged = std::mem::take(&mut self.widgets).into_iter().zip(denials).enumerate();
        for (line, (position, (mut widget, denials))) in lines.zip(judged) {
            if denials.is_empty() {
                *line = ScreenLine::Widget(self.widgets.len());
                widget.reference = format!("e{}", self.widgets.len() + 1);
                self.widgets.push(widget);
            } else {
                *line = ScreenLine::Text(format!("{} (not allowed)", widget.locator.name));
                self.denied.push(DeniedWidget { widget, denials, position });
            }
        }
        self.is_enter_denied = self.rule_against_enter().is_some();
    }

    /// The widgets in reading order, with the denied ones among them.
    pub fn all_widgets(&self) -> Vec<&Widget> {
        let mut all: Vec<_> = self.widgets.iter().collect();
        for denied in &self.denied {
            all.insert(denied.position, &denied.widget);
        }
        all
    }

    pub fn rule_against_enter(&self) -> Option<&str> {
        let mut denials = self.denied.iter().flat_map(|denied| &denied.denials);
        denials.find(|denial| denial.covers_enter).map(|denial| denial.rule.as_str())
    }

    pub fn denied_at(&self, point: Point) -> Option<&DeniedWidget> {
        self.denied.iter().find(|denied| denied.widget.bounds.contains(point))
    }

    /// Where to touch the widget. One that is covered is touched in the middle, unless a denied widget is there.
    pub fn aim(&self, widget: &Widget) -> Option<Point> {
        widget.touch_point.or_else(|| widget.bounds.probes().find(|&point| self.denied_at(point).is_none()))
    }
}
