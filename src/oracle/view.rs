//! The front window's nodes, with the questions that the accessibility and layout rules ask of them.

use super::{Cause, Control, Harm, Problem, ProblemKind};
use crate::screen::{Direction, Node, Outline, Rect, Screen};
use crate::text::{one_line, simple_name, without_digits};

const MEDIUM_DENSITY: i64 = 160;
/// An app cannot change what is inside these.
const FOREIGN_CLASSES: [&str; 5] = ["WebView", "DatePicker", "TimePicker", "NumberPicker", "CalendarView"];
/// The starts of the ids in the layouts of AppCompat, Material and Media3.
const LIBRARY_IDS: [&str; 14] = [
    "abc_",
    "design_",
    "exo_",
    "material_",
    "mtrl_",
    "search_button",
    "search_close_btn",
    "search_go_btn",
    "search_src_text",
    "search_voice_btn",
    "snackbar_action",
    "snackbar_text",
    "text_input_end_icon",
    "text_input_start_icon",
];

pub struct View<'a> {
    pub screen: &'a Screen,
    pub outline: Outline<'a>,
    /// For each node, how many get a touch before it does.
    depth_order: Vec<usize>,
}

impl<'a> View<'a> {
    pub fn of(screen: &'a Screen) -> Self {
        let outline = Outline::new(&screen.nodes);
        let mut depth_order = vec![0; screen.nodes.len()];
        for (place, index) in outline.front_to_back().into_iter().enumerate() {
            depth_order[index] = place;
        }
        Self { screen, outline, depth_order }
    }

    pub fn node(&self, index: usize) -> &'a Node {
        &self.screen.nodes[index]
    }

    /// The enabled nodes that the app has made, and that lie wholly in view.
    pub fn own_nodes(&self) -> impl Iterator<Item = usize> {
        (0..self.screen.nodes.len()).filter(|&index| {
            let is_foreign = |node: &Node| FOREIGN_CLASSES.iter().any(|class| node.class.ends_with(class));
            let is_excluded = self.with_ancestors(index).any(|node| node.disabled || is_foreign(node));
            !is_excluded
                && !self.node(index).unimportant
                && !self.node(index).bounds.is_empty()
                && !self.may_be_clipped(index)
        })
    }

    /// Those that take a touch, without lists and the backdrops that only catch one.
    pub fn controls(&self) -> impl Iterator<Item = usize> {
        self.own_nodes().filter(|&index| {
            let node = self.node(index);
            let is_list = node.scrollable || self.outline.is_list(index);
            node.clickable && !is_list && node.bounds.area() * 4 < self.screen.display.area() && !self.is_hidden(index)
        })
    }

    /// Its label or a part of it may be sliding out of the window.
    pub fn meets_system_bar(&self, index: usize) -> bool {
        self.screen.system_bars.iter().any(|bar| !bar.intersection(self.node(index).bounds).is_empty())
    }

    pub fn with_ancestors(&self, index: usize) -> impl Iterator<Item = &'a Node> {
        std::iter::once(index).chain(self.outline.ancestors(index)).map(|at| self.node(at))
    }

    /// The clickable nodes in front of it, other than its own parts.
    pub fn covers_of(&self, index: usize) -> impl Iterator<Item = &'a Node> {
        let bounds = self.node(index).bounds;
        let is_in_front = move |other: &usize| {
            self.depth_order[*other] < self.depth_order[index] && !self.outline.descendants(index).contains(other)
        };
        let in_front = (0..self.screen.nodes.len()).filter(is_in_front).map(|other| self.node(other));
        in_front.filter(move |node| node.clickable && !node.bounds.intersection(bounds).is_empty())
    }

    /// What TalkBack would say of it.
    pub fn spoken(&self, index: usize) -> String {
        let own = |node: &'a Node| {
            [&node.description, &node.text, &node.hint].into_iter().find(|text| !text.trim().is_empty())
        };
        let inner = || {
            self.outline
                .descendants(index)
                .filter_map(|inner| own(self.node(inner)))
                .map(String::as_str)
                .collect::<Vec<_>>()
                .join(", ")
        };
        own(self.node(index)).cloned().unwrap_or_else(inner)
    }

    pub fn is_in_list(&self, index: usize) -> bool {
        self.outline.ancestors(index).any(|ancestor| self.outline.is_list(ancestor))
    }

    /// None if the reader gave no density.
    pub fn in_dp(&self, pixels: i64) -> Option<i64> {
        let density = i64::from(self.screen.density);
        (density > 0).then(|| (pixels * MEDIUM_DENSITY + density / 2) / density)
    }

    /// For people.
    pub fn describe(&self, index: usize) -> String {
        let node = self.node(index);
        let class = simple_name(&node.class);
        let label = if node.editable { node.hint.clone() } else { self.spoken(index) };
        match id_name(node) {
            _ if !label.is_empty() => format!("{class} \"{}\"", one_line(&label, 40)),
            id if id.is_empty() || id == class => class.to_owned(),
            id => format!("{class} {}", one_line(id, 60)),
        }
    }

    /// The same for each row of a list, and in every language where the app gives ids.
    pub fn key(&self, index: usize) -> String {
        let node = self.node(index);
        let nearest_id = self.with_ancestors(index).map(|node| node.resource_id.as_str()).find(|id| !id.is_empty());
        let nearest_id: String = nearest_id.unwrap_or_default().chars().filter(|c| !c.is_ascii_digit()).collect();
        let label = if node.resource_id.is_empty() && !self.is_in_list(index) && !node.editable {
            without_digits(&self.spoken(index))
        } else {
            String::new()
        };
        format!("{} {nearest_id} {label} {}", node.class, self.is_in_list(index))
    }

    /// In a widget of the platform's, only high harm stands, which comes of where the app has put it.
    pub fn problem(&self, kind: ProblemKind, rule: &str, key: &str, index: usize, harm: Harm) -> Problem {
        Problem {
            area: self.screen.in_thousandths(self.node(index).bounds),
            control: Some(Box::new(Control::of_node(&self.outline, index))),
            judged_harm: Some(if harm != Harm::High && self.is_platforms(index) { Harm::Platform } else { harm }),
            causes: self.causes(index),
            ..Problem::new(kind, rule, key, self.screen)
        }
    }

    /// As `causes`, for a fault of its size.
    pub fn causes_of_size(&self, index: usize) -> Vec<Cause> {
        let style = self.node(index).source.as_ref().and_then(|source| source.style.clone());
        self.causes(index).into_iter().chain(style.map(Cause::Style)).collect()
    }

    fn causes(&self, index: usize) -> Vec<Cause> {
        let node = self.node(index);
        let class = simple_name(&node.class);
        let line = node.source.as_ref().filter(|source| source.line.is_some()).map(ToString::to_string);
        // Two layouts may each have a control of one id.
        let control = match self.with_ancestors(index).find(|outer| !outer.resource_id.is_empty()) {
            Some(outer) if line.is_some() || outer.resource_id == "android:id/content" => None,
            Some(outer) if !node.resource_id.is_empty() => Some(format!("{class} {}", id_name(outer))),
            Some(outer) => Some(format!("{class} in {}", id_name(outer))),
            None => None,
        };
        [line.map(Cause::Line), self.row_name(index).map(Cause::Row), control.map(Cause::Control)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// None outside a list, and in one that nothing tells from the app's other lists.
    fn row_name(&self, index: usize) -> Option<String> {
        let list = self.node(self.outline.ancestors(index).find(|&outer| self.outline.is_list(outer))?);
        let layout = self.node(index).source.as_ref().filter(|source| source.file.ends_with(".xml"));
        let activity = simple_name(self.screen.activity.as_deref().unwrap_or_default());
        match (layout, &list.source) {
            (Some(layout), _) => Some(layout.file_name().to_owned()),
            (None, Some(source)) => Some(format!("the list at {source}")),
            (None, None) => (!list.resource_id.is_empty()).then(|| format!("{} in {activity}", id_name(list))),
        }
    }

    fn is_platforms(&self, index: usize) -> bool {
        let node = self.node(index);
        let has_its_id = node.resource_id.starts_with("android:")
            || LIBRARY_IDS.iter().any(|start| id_name(node).starts_with(start));
        node.from_library || (node.source.is_none() && has_its_id)
    }

    fn is_hidden(&self, index: usize) -> bool {
        let bounds = self.node(index).bounds;
        self.covers_of(index).any(|cover| cover.bounds.intersection(bounds) == bounds && cover.bounds != bounds)
    }

    /// Android reports only the visible part of what is being scrolled out of view.
    fn may_be_clipped(&self, index: usize) -> bool {
        let Rect(left, top, right, bottom) = self.node(index).bounds;
        let mut scrollers =
            self.outline.ancestors(index).map(|ancestor| self.node(ancestor)).filter(|node| node.scrollable);
        scrollers.any(|scroller| {
            let Rect(from_x, from_y, to_x, to_y) = scroller.bounds;
            let goes_sideways =
                scroller.scrolls.iter().flatten().any(|way| matches!(way, Direction::Left | Direction::Right));
            top <= from_y || bottom >= to_y || (goes_sideways && (left <= from_x || right >= to_x))
        })
    }
}

fn id_name(node: &Node) -> &str {
    node.resource_id.rsplit('/').next().unwrap_or_default()
}
