//! Decides which nodes are widgets, and what each is called.

use std::collections::BTreeMap;

use super::cover::Cover;
use super::element::{self, MAX_MESSAGE};
use super::outline::Outline;
use super::widget::Field;
use super::{
    Ability, Direction, Locator, Node, Point, Rect, Role, Screen, ScreenId, ScreenLine, State, Tree, Widget,
    WindowKind, identity, normalize,
};
use crate::text::{one_line, simple_name};

/// A longer name is cut short.
pub const MAX_TEXT: usize = 100;

const PICKERS: [&str; 3] = ["DatePicker", "TimePicker", "CalendarView"];

/// By the end of the class name, most specific first.
const ROLES: [(&str, Role); 10] = [
    ("RadioButton", Role::Radio),
    ("ToggleButton", Role::Switch),
    ("Switch", Role::Switch),
    ("SwitchCompat", Role::Switch),
    ("CheckBox", Role::Checkbox),
    ("Spinner", Role::Dropdown),
    ("SeekBar", Role::Slider),
    ("RatingBar", Role::Slider),
    ("Tab", Role::Tab),
    ("Button", Role::Button),
];

impl Screen {
    pub fn new(tree: &Tree) -> Self {
        let mut normal = tree.clone();
        normalize::apply(&mut normal);
        let activity = tree.activity.as_deref().and_then(Tree::split_component).map(|(_, class)| class);
        let mut screen = Self::read(identity::of(activity.as_deref(), &normal, tree), activity, &normal);
        let mut windows = normal.windows.into_iter().filter(|window| window.kind == WindowKind::Application);
        screen.nodes = windows.next().map(|front| front.nodes).unwrap_or_default().into();
        screen.nodes_behind = windows.flat_map(|window| window.nodes).collect();
        screen
    }

    fn read(id: ScreenId, activity: Option<String>, tree: &Tree) -> Self {
        let mut screen = Self {
            id,
            overlay: normalize::overlay(tree),
            activity,
            widgets: Vec::new(),
            lines: Vec::new(),
            depths: Vec::new(),
            elements: Vec::new(),
            denied: Vec::new(),
            secret_areas: tree.secret_areas.clone(),
            display: Rect(0, 0, tree.width, tree.height),
            density: tree.density,
            system_bars: tree.system_bars(),
            nodes: Default::default(),
            nodes_behind: Default::default(),
            sent_intents: tree.sent_intents.clone(),
            toasts: tree.toasts.iter().map(|toast| one_line(toast, MAX_MESSAGE)).collect(),
            shows_progress: false,
            follows_picker: tree
                .opened
                .iter()
                .any(|opened| Tree::split_component(opened).map(|(package, _)| package) != tree.front_package()),
            last_alarm: tree.last_alarm,
            entries: tree.entries.clone(),
            used_dates: tree.used_dates,
            api_levels_used: tree.api_levels_used.clone(),
            keyboard: tree.keyboard(),
            is_enter_denied: false,
            is_web_page: super::web::is_unread_web_page(tree),
            landscape: tree.width > tree.height,
        };
        let display = Some(screen.display).filter(|display| !display.is_empty());
        let mut higher_windows = Vec::new();
        for window in &tree.windows {
            if window.kind == WindowKind::Application {
                WindowReader::new(&window.nodes, display).add_to(&mut screen, &higher_windows);
            }
            higher_windows.push(window.bounds);
        }
        let mut duplicates = BTreeMap::new();
        for Widget { locator, .. } in &mut screen.widgets {
            let count = duplicates.entry((locator.role, locator.name.clone())).or_insert(0);
            locator.nth = *count;
            *count += 1;
        }
        screen
    }
}

struct WindowReader<'a> {
    outline: Outline<'a>,
    bounds: Vec<Rect>,
    abilities: Vec<Vec<Ability>>,
    short_ids: Vec<String>,
}

impl<'a> WindowReader<'a> {
    fn new(nodes: &'a [Node], display: Option<Rect>) -> Self {
        let outline = Outline::new(nodes);
        let all = || 0..nodes.len();
        let bounds: Vec<_> = all().map(|index| outline.visible_bounds(index, display)).collect();
        let abilities: Vec<_> =
            all().map(|index| if bounds[index].is_empty() { Vec::new() } else { abilities(&outline, index) }).collect();
        Self { outline, bounds, abilities, short_ids: nodes.iter().map(short_id).collect() }
    }

    fn add_to(&self, screen: &mut Screen, higher_windows: &[Rect]) {
        let touch_points = self.touch_points(higher_windows);
        let mut used_as_name = vec![false; self.outline.nodes.len()];
        let mut widget_of = vec![None; self.outline.nodes.len()];
        for (index, node) in self.outline.nodes.iter().enumerate() {
            if self.bounds[index].is_empty() {
                continue;
            }
            screen.shows_progress |= node.class.ends_with("ProgressBar");
            if !self.abilities[index].is_empty() {
                let caption = match screen.lines.last() {
                    Some(ScreenLine::Text(text)) => one_line(text, MAX_TEXT),
                    _ => String::new(),
                };
                let mut widget = self.widget(index, caption, touch_points[index], &mut used_as_name);
                widget.reference = format!("e{}", screen.widgets.len() + 1);
                screen.lines.push(ScreenLine::Widget(screen.widgets.len()));
                widget_of[index] = Some(screen.widgets.len());
                screen.widgets.push(widget);
            } else if !used_as_name[index] && !label(node).is_empty() {
                let note = if node.disabled && (node.clickable || node.editable) { " (disabled)" } else { "" };
                screen.lines.push(ScreenLine::Text(label_up_to(node, MAX_MESSAGE) + note));
            }
            let depth = self.outline.ancestors(index).filter(|&ancestor| widget_of[ancestor].is_some()).count();
            screen.depths.resize(screen.lines.len(), depth);
        }
        let widgets: Vec<_> = widget_of.iter().map(|at| at.map(|at| &screen.widgets[at])).collect();
        let visible = (0..self.bounds.len()).filter(|&index| !self.bounds[index].is_empty());
        element::add_all(&mut screen.elements, &self.outline, visible, &widgets);
    }

    fn widget(&self, index: usize, caption: String, touch_point: Option<Point>, used_as_name: &mut [bool]) -> Widget {
        let node = &self.outline.nodes[index];
        let role = self.role(index);
        let resource_id = self.short_ids[index].clone();
        // What a field holds, and what a list shows, change as they are used, so neither names it.
        let mut name = match role {
            Role::Textbox if !node.hint.is_empty() => one_line(&node.hint, MAX_TEXT),
            Role::Textbox | Role::List => one_line(&node.description, MAX_TEXT),
            _ => label(node),
        };
        if name.is_empty() && role != Role::List {
            name = self.name_from_descendants(index, used_as_name);
        } else if role != Role::List {
            // React Native gives a button's title to the button and to the text within it.
            for inner in self.passive_descendants(index) {
                used_as_name[inner] |= label(&self.outline.nodes[inner]) == name;
            }
        }
        if name.is_empty() {
            name = if resource_id.is_empty() && node.editable { caption.clone() } else { resource_id.clone() };
        }
        let containers = self.outline.ancestors(index).map(|ancestor| &self.short_ids[ancestor]);
        let flags = [
            (node.focused, State::Focused),
            (
                node.checked || self.passive_descendants(index).any(|inner| self.outline.nodes[inner].checked),
                State::Checked,
            ),
            (node.selected, State::Selected),
            (node.password, State::Password),
        ];
        Widget {
            reference: String::new(),
            locator: Locator { role, name, nth: 0, resource_id },
            class: one_line(simple_name(&node.class), MAX_TEXT),
            labels: self.labels(index, role),
            container_ids: containers.filter(|id| !id.is_empty()).cloned().collect(),
            abilities: self.abilities[index].clone(),
            states: flags.into_iter().filter_map(|(set, state)| set.then_some(state)).collect(),
            bounds: self.bounds[index],
            touch_point,
            node: node.key,
            has_borrowed_label: node.has_borrowed_label,
            range: node.range,
            custom_actions: node.custom_actions.iter().map(|(id, label)| (*id, one_line(label, MAX_TEXT))).collect(),
            state_description: if node.checkable || node.selected || node.editable {
                String::new()
            } else {
                one_line(&node.state, MAX_TEXT)
            },
            translations: Vec::new(),
            translated_labels: Vec::new(),
            field: node.editable.then(|| field(node, caption)),
            scrolls: scrolls(node),
            in_list: self.outline.ancestors(index).any(|ancestor| self.outline.is_list(ancestor)),
            in_picker: self
                .outline
                .ancestors(index)
                .any(|ancestor| PICKERS.iter().any(|picker| self.outline.nodes[ancestor].class.ends_with(picker))),
            shape: identity::shape(&self.outline, index),
        }
    }

    fn labels(&self, index: usize, role: Role) -> Vec<String> {
        let parts = std::iter::once(index).chain(self.passive_descendants(index).filter(|_| role != Role::List));
        let nodes = parts.map(|part| &self.outline.nodes[part]);
        let texts = nodes.flat_map(|node| [if node.editable { &node.hint } else { &node.text }, &node.description]);
        texts.filter(|text| !text.is_empty()).map(|text| one_line(text, MAX_TEXT)).collect()
    }

    fn role(&self, index: usize) -> Role {
        let node = &self.outline.nodes[index];
        let known = ROLES.iter().find(|(ending, _)| node.class.ends_with(ending));
        match known {
            _ if node.editable => Role::Textbox,
            Some(&(_, role)) => role,
            None if node.scrollable || self.outline.is_list(index) => Role::List,
            None if self.outline.is_row(index)
                || self.outline.parent(index).is_some_and(|parent| self.outline.is_lazy_list(parent)) =>
            {
                Role::Row
            }
            None if node.checkable => Role::Checkbox,
            None if node.class.ends_with("ImageView") => Role::Image,
            None if node.class.ends_with("TextView") && node.description.is_empty() => Role::Text,
            None => Role::Button,
        }
    }

    /// Descendants that are not widgets, nor inside one.
    fn passive_descendants(&self, index: usize) -> impl Iterator<Item = usize> {
        let mut rest = self.outline.descendants(index);
        std::iter::from_fn(move || {
            loop {
                let inner = rest.next()?;
                if self.abilities[inner].is_empty() {
                    return Some(inner);
                }
                rest.start = self.outline.descendants(inner).end;
            }
        })
    }

    fn name_from_descendants(&self, index: usize, used_as_name: &mut [bool]) -> String {
        let mut name = String::new();
        for inner in self.passive_descendants(index) {
            let label = label(&self.outline.nodes[inner]);
            if !label.is_empty() && name.chars().count() < MAX_TEXT {
                used_as_name[inner] = true;
                name = if name.is_empty() || name == label { label } else { format!("{name}, {label}") };
            }
        }
        if name.is_empty() && !self.outline.nodes[index].editable {
            let labels =
                self.outline.descendants(index).map(|inner| &self.outline.nodes[inner]).filter(|node| !node.editable);
            name = labels.map(label).find(|label| !label.is_empty()).unwrap_or_default();
        }
        one_line(&name, MAX_TEXT)
    }

    /// For each widget, where a touch reaches it and no window or node in front of it.
    fn touch_points(&self, higher_windows: &[Rect]) -> Vec<Option<Point>> {
        let mut widgets = self.outline.front_to_back();
        widgets.retain(|&index| !self.abilities[index].is_empty());
        let mut cover = Cover::for_points_in(&widgets.iter().map(|&index| self.bounds[index]).collect::<Vec<_>>());
        for &window in higher_windows {
            cover.add(window);
        }
        let mut points = vec![None; self.bounds.len()];
        for index in widgets {
            points[index] = cover.uncovered_point(self.bounds[index]);
            // Only these keep a touch from what lies under them.
            if self.outline.nodes[index].clickable || self.outline.is_row(index) {
                cover.add(self.bounds[index]);
            }
        }
        points
    }
}

fn abilities(outline: &Outline, index: usize) -> Vec<Ability> {
    let node = &outline.nodes[index];
    if node.disabled {
        return Vec::new();
    }
    let is_row = outline.is_row(index) && !node.scrollable;
    // A list's long-click listener is for its rows.
    let held_as_row = is_row && outline.parent(index).is_some_and(|list| outline.nodes[list].long_clickable);
    let offered = [
        (node.clickable || node.checkable || is_row, Ability::Touch),
        (node.long_clickable || held_as_row, Ability::LongTouch),
        (node.editable, Ability::SetText),
        (node.scrollable, Ability::Scroll),
        (node.actions.contains(&normalize::SET_PROGRESS) && node.range.is_some(), Ability::SetProgress),
        (!node.custom_actions.is_empty(), Ability::CustomAction),
    ];
    offered.into_iter().filter_map(|(able, ability)| able.then_some(ability)).collect()
}

fn short_id(node: &Node) -> String {
    one_line(node.resource_id.rsplit('/').next().unwrap_or_default(), MAX_TEXT)
}

fn label(node: &Node) -> String {
    label_up_to(node, MAX_TEXT)
}

fn label_up_to(node: &Node, limit: usize) -> String {
    let text = if node.password { String::new() } else { one_line(&node.text, limit) };
    if text.is_empty() { one_line(&node.description, limit) } else { text }
}

fn field(node: &Node, caption: String) -> Field {
    let value = match node.text.as_str() {
        // Before Android 8, and in dumps, an empty field gives its hint as its text.
        text if text.is_empty() || text == node.hint => String::new(),
        _ if node.password => "••••".to_owned(),
        text => one_line(text, MAX_TEXT),
    };
    Field { value, caption, error: one_line(&node.error, MAX_MESSAGE), input_type: node.input_type }
}

fn scrolls(node: &Node) -> Vec<Direction> {
    match &node.scrolls {
        _ if !node.scrollable => Vec::new(),
        Some(known) if !known.is_empty() => known.clone(),
        _ if node.class.contains("Horizontal") || node.class.contains("Pager") => {
            vec![Direction::Left, Direction::Right]
        }
        _ => vec![Direction::Up, Direction::Down],
    }
}
