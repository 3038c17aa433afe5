//! Each visible node as an expectation sees it, whether or not it can be acted on.

use super::outline::Outline;
use super::{Rect, Role, State, Widget};
use crate::text::one_line;

/// Long enough for a whole error message.
pub const MAX_MESSAGE: usize = 400;

#[derive(Debug, Clone, Default)]
pub struct Element {
    /// Its text and description, and its name if it is a widget. A field has its hint and error here, and not its value.
    pub names: Vec<String>,
    pub resource_id: String,
    /// Of the widget that it is, or is a part of.
    pub role: Option<Role>,
    pub value: Option<String>,
    pub bounds: Rect,
    /// The row, card or control that it is or lies in, if the tree shows one.
    pub row: Option<Rect>,
    pub checked: bool,
    pub enabled: bool,
    /// The parts of one widget share it, so that they are counted once.
    pub group: usize,
}

/// A list's child comes before a control within that. What takes up over half of the window is a page.
fn row_of(outline: &Outline, index: usize, widgets: &[Option<&Widget>]) -> Option<Rect> {
    let bounds = |at: usize| outline.nodes[at].bounds;
    let has_children = !outline.descendants(index).is_empty();
    let containers = || {
        let all = has_children.then_some(index).into_iter().chain(outline.ancestors(index));
        all.filter(|&at| at == index || 2 * bounds(at).height() <= bounds(0).height())
    };
    let in_list = containers().find(|&at| outline.parent(at).is_some_and(|parent| outline.is_list(parent)));
    let control =
        || containers().find(|&at| at == index || widgets[at].is_some_and(|it| it.locator.role != Role::List));
    in_list.or_else(control).map(bounds)
}

/// Adds a window's visible nodes. `widgets` has, for each node, the widget that it is.
pub(super) fn add_all(
    elements: &mut Vec<Element>,
    outline: &Outline,
    visible: impl Iterator<Item = usize>,
    widgets: &[Option<&Widget>],
) {
    let first_group = elements.iter().map(|element| element.group + 1).max().unwrap_or(0);
    for index in visible {
        let node = &outline.nodes[index];
        let with_ancestors = || std::iter::once(index).chain(outline.ancestors(index));
        let owner = with_ancestors().find_map(|at| Some((at, widgets[at]?)));
        let owner = owner.filter(|(at, widget)| *at == index || widget.locator.role != Role::List);
        let text = if node.editable || node.password { &node.hint } else { &node.text };
        let name = widgets[index].map(|widget| &widget.locator.name);
        let names = [text, &node.description, &node.error].into_iter().chain(name);
        let value = match &node.text {
            text if *text == node.hint || text.is_empty() => String::new(),
            _ if node.password => "••••".to_owned(),
            text => one_line(text, MAX_MESSAGE),
        };
        let element = Element {
            names: names.map(|name| one_line(name, MAX_MESSAGE)).filter(|name| !name.is_empty()).collect(),
            resource_id: node.resource_id.rsplit('/').next().unwrap_or_default().to_owned(),
            role: owner.map(|(_, widget)| widget.locator.role),
            value: node.editable.then_some(value),
            bounds: node.bounds,
            row: row_of(outline, index, widgets),
            checked: node.checked || owner.is_some_and(|(_, widget)| widget.is(State::Checked)),
            enabled: !with_ancestors()
                .any(|at| outline.nodes[at].disabled && (at == index || outline.nodes[at].clickable)),
            group: first_group + owner.map_or(index, |(at, _)| at),
        };
        if !element.names.is_empty() || !element.resource_id.is_empty() || widgets[index].is_some() || node.editable {
            elements.push(element);
        }
    }
}
