//! The control that a finding is about, with all that helps to find it in the app's source.

use serde::{Deserialize, Serialize};

use crate::screen::{Node, Outline, Rect, Screen, Source, Widget};
use crate::text::one_line;

const MAX_TEXT: usize = 40;
/// A text on the control's own line says more than one as near above or below.
const VERTICAL_WEIGHT: i64 = 4;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Control {
    pub class: String,
    /// In the screen's pixels.
    pub bounds: Rect,
    /// As `package:id/name`.
    pub resource_id: Option<String>,
    pub test_tag: Option<String>,
    /// The resource id or test tag of the nearest thing that it lies in.
    pub within: Option<String>,
    /// The nearest text that is not its own, on its line or just above or below.
    pub beside: Option<String>,
    pub source: Option<Source>,
}

impl Control {
    pub fn of_node(outline: &Outline, index: usize) -> Self {
        let node = &outline.nodes[index];
        // A screen gives a test tag as the resource id of a node that has none.
        let id = Some(&node.resource_id).filter(|id| !id.is_empty()).map(|id| one_line(id, 200));
        let is_resource = |id: &String| id.contains(":id/");
        let mut outer_ids = outline.ancestors(index).map(|outer| &outline.nodes[outer].resource_id);
        let within = outer_ids.find(|id| !id.is_empty()).filter(|id| *id != "android:id/content");
        Self {
            class: node.class.clone(),
            bounds: node.bounds,
            resource_id: id.clone().filter(is_resource),
            test_tag: id.filter(|id| !is_resource(id)),
            within: within.map(|id| one_line(id, 200)),
            beside: text_beside(outline, index),
            source: node.source.clone(),
        }
    }

    pub fn of_widget(widget: &Widget, screen: &Screen) -> Option<Self> {
        let is_its_node = |node: &Node| match widget.node {
            Some(key) => node.key == Some(key),
            None => node.bounds == widget.bounds && node.class == widget.class,
        };
        Some(Self::of_node(&Outline::new(&screen.nodes), screen.nodes.iter().position(is_its_node)?))
    }
}

fn text_beside(outline: &Outline, index: usize) -> Option<String> {
    let own = outline.nodes[index].bounds;
    let distance = |node: &&Node| {
        let between = own.intersection(node.bounds);
        (-between.width()).max(0) + (-between.height()).max(0) * VERTICAL_WEIGHT
    };
    let others = outline.nodes[..index].iter().chain(&outline.nodes[outline.descendants(index).end..]);
    let texts = others.filter(|node| !node.password && node.text.contains(char::is_alphabetic));
    let near = texts.filter(|node| -own.intersection(node.bounds).height() * 2 <= own.height());
    near.min_by_key(distance).map(|node| one_line(&node.text, MAX_TEXT))
}
