//! Finds the element that one of Maestro's selectors means, by the rules of its filters.

use std::sync::LazyLock;

use fancy_regex::Regex;

use super::COPIED_TEXT;
use crate::screen::{Node, Outline, Rect, Screen};

const LONG_TEXT: usize = 200;
const SQUARE_TOLERANCE: f64 = 0.03;

/// What stands for itself in a pattern: Java's `\Q…\E`, and the placeholder that the screen has for a secret.
static QUOTED: LazyLock<regex::Regex> =
    LazyLock::new(|| regex::Regex::new(r"(?s)\\Q(.*?)(?:\\E|$)|(\$\{\w+\})|\\.").expect("the pattern is valid"));

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Selector {
    /// This and `id` are patterns for the whole of it, in any case.
    pub text: Option<String>,
    pub id: Option<String>,
    pub width: Option<i64>,
    pub height: Option<i64>,
    pub tolerance: i64,
    pub traits: Vec<Trait>,
    pub enabled: Option<bool>,
    pub selected: Option<bool>,
    pub checked: Option<bool>,
    pub focused: Option<bool>,
    pub relations: Vec<(Relation, Selector)>,
    pub child_of: Option<Box<Selector>>,
    /// From the top left, or if it is negative from the end.
    pub index: Option<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Trait {
    Text,
    Square,
    LongText,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Relation {
    Below,
    Above,
    LeftOf,
    RightOf,
    ContainsChild,
    ContainsDescendant,
}

struct Search<'a> {
    outline: Outline<'a>,
    copied_text: &'a str,
}

struct Pattern {
    source: String,
    /// None if the source is no regular expression, and so stands for itself.
    regex: Option<Regex>,
}

impl Selector {
    pub fn find(&self, screen: &Screen, copied_text: &str) -> Option<Node> {
        let toast = |text: &String| Node { text: text.clone(), ..Node::default() };
        let on_display =
            |node: &&Node| screen.display.is_empty() || !node.bounds.intersection(screen.display).is_empty();
        let nodes = screen.nodes.iter().chain(screen.nodes_behind.iter()).filter(on_display).cloned();
        let nodes = Vec::from_iter(nodes.chain(screen.toasts.iter().map(toast)));
        let search = Search { outline: Outline::new(&nodes), copied_text };
        search.first(self).map(|index| nodes[index].clone())
    }

    fn has_own_conditions(&self) -> bool {
        *self
            != Self {
                relations: self.relations.clone(),
                child_of: self.child_of.clone(),
                index: self.index,
                ..Self::default()
            }
    }
}

impl Search<'_> {
    fn first(&self, selector: &Selector) -> Option<usize> {
        let within = match &selector.child_of {
            Some(parent) => self.first(parent).map(|parent| parent..self.outline.descendants(parent).end)?,
            None => 0..self.outline.nodes.len(),
        };
        self.all(selector, &Vec::from_iter(within)).first().copied()
    }

    /// Clickable ones first, and otherwise in the order of the tree.
    fn all(&self, selector: &Selector, among: &[usize]) -> Vec<usize> {
        let nodes = self.outline.nodes;
        let mut found = if selector.has_own_conditions() { self.deepest(selector, among) } else { among.to_vec() };
        for (relation, other) in &selector.relations {
            let others = self.all(other, among);
            found.retain(|&index| others.iter().any(|&other| self.is_related(index, *relation, other)));
        }
        let Some(index) = selector.index else {
            found.sort_by_key(|&index| !nodes[index].clickable);
            return found;
        };
        found.sort_by_key(|&index| (nodes[index].bounds.1, nodes[index].bounds.0));
        let place = usize::try_from(if index < 0 { index + found.len() as i64 } else { index });
        Vec::from_iter(place.ok().and_then(|place| found.get(place).copied()))
    }

    /// Those that meet the selector's own conditions, and have no descendant that does.
    fn deepest(&self, selector: &Selector, among: &[usize]) -> Vec<usize> {
        let [text, id] =
            [&selector.text, &selector.id].map(|source| Some(Pattern::new(source.as_ref()?, self.copied_text)));
        let fits = |node: &Node| {
            let is_near =
                |wanted: Option<i64>, length: i64| wanted.is_none_or(|it| (it - length).abs() <= selector.tolerance);
            let states = [
                (selector.enabled, !node.disabled),
                (selector.selected, node.selected),
                (selector.checked, node.checked),
                (selector.focused, node.focused),
            ];
            let short_id = node.resource_id.rsplit('/').next().unwrap_or_default();
            text.as_ref().is_none_or(|text| texts_of(node).any(|shown| text.fits_text(shown)))
                && id.as_ref().is_none_or(|id| id.matches(&node.resource_id) || id.matches(short_id))
                && is_near(selector.width, node.bounds.width())
                && is_near(selector.height, node.bounds.height())
                && states.iter().all(|(wanted, state)| wanted.is_none_or(|wanted| wanted == *state))
                && selector.traits.iter().all(|wanted| wanted.is_of(node))
        };
        let fitting = Vec::from_iter(among.iter().copied().filter(|&index| fits(&self.outline.nodes[index])));
        let next_ones = fitting.iter().skip(1).map(Some).chain([None]);
        let is_deepest = |&(&index, next): &(&usize, Option<&usize>)| {
            next.is_none_or(|next| !self.outline.descendants(index).contains(next))
        };
        fitting.iter().zip(next_ones).filter(is_deepest).map(|(&index, _)| index).collect()
    }

    /// Maestro compares only the top left corners.
    fn is_related(&self, index: usize, relation: Relation, other: usize) -> bool {
        let [Rect(left, top, ..), Rect(other_left, other_top, ..)] =
            [index, other].map(|at| self.outline.nodes[at].bounds);
        match relation {
            Relation::Below => top > other_top,
            Relation::Above => top < other_top,
            Relation::LeftOf => left < other_left,
            Relation::RightOf => left > other_left,
            Relation::ContainsChild => self.outline.parent(other) == Some(index),
            Relation::ContainsDescendant => self.outline.descendants(index).contains(&other),
        }
    }
}

/// Its text, hint and description, less one that was only taken from the text beside it.
fn texts_of(node: &Node) -> impl Iterator<Item = &String> {
    [&node.text, &node.hint].into_iter().chain((!node.has_borrowed_label).then_some(&node.description))
}

impl Trait {
    fn is_of(self, node: &Node) -> bool {
        match self {
            Self::Text => !node.text.is_empty(),
            Self::LongText => node.text.chars().count() > LONG_TEXT,
            Self::Square => (1.0 - node.bounds.width() as f64 / node.bounds.height() as f64).abs() < SQUARE_TOLERANCE,
        }
    }
}

impl Pattern {
    fn new(source: &str, copied_text: &str) -> Self {
        let source = source.replace(COPIED_TEXT, copied_text);
        let plain = QUOTED.replace_all(&source, |found: &regex::Captures| match found.get(1).or(found.get(2)) {
            Some(quoted) => regex::escape(quoted.as_str()),
            None => found[0].to_owned(),
        });
        // Brackets that are unbalanced in the source could be balanced by those around it.
        let is_valid = fancy_regex::Expr::parse_tree(&plain).is_ok();
        let regex = is_valid.then(|| Regex::new(&format!(r"(?ism)\A(?:{plain})\z")).ok()).flatten();
        Self { source, regex }
    }

    fn matches(&self, text: &str) -> bool {
        match &self.regex {
            Some(regex) => regex.is_match(text).unwrap_or_default(),
            None => text.to_lowercase() == self.source.to_lowercase(),
        }
    }

    fn fits_text(&self, text: &str) -> bool {
        [text, &text.replace('\n', " ")].into_iter().any(|text| text == self.source || self.matches(text))
    }
}
