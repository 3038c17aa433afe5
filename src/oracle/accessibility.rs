//! Accessibility rules, with the thresholds and exemptions of Google's Accessibility Test Framework.

use std::collections::BTreeMap;

use super::harm::shortfall;
use super::view::View;
use super::{Cause, Harm, Problem, ProblemKind};
use crate::screen::{Picture, Rect};
use crate::text::one_line;

const KIND: ProblemKind = ProblemKind::Accessibility;
const MIN_TARGET_DP: i64 = 48;
/// A finger that overshoots still hits a control at the screen's edge.
const MIN_TARGET_AT_EDGE_DP: i64 = 32;
const MIN_CONTRAST: f64 = 4.5;
const MIN_CONTRAST_OF_LARGE_TEXT: f64 = 3.0;
/// A tree gives no text size, but large text cannot fit a lower view.
const LARGE_TEXT_DP: i64 = 19;
/// With less, the picture shows no text there.
const LEAST_VISIBLE_CONTRAST: f64 = 1.1;
/// With less, hardly anyone can read it.
const LEAST_READABLE_CONTRAST: f64 = 1.5;

fn whole_controls<'a>(view: &'a View) -> impl Iterator<Item = usize> + 'a {
    view.controls().filter(|&index| !view.meets_system_bar(index))
}

pub fn missing_labels(view: &View) -> Vec<Problem> {
    let lacks_label = |&index: &usize| {
        let node = view.node(index);
        let holds_controls = view.outline.descendants(index).any(|inner| view.node(inner).clickable);
        // A row is read out as a whole, and an empty drop-down has nothing to say yet.
        let is_part_of_control =
            view.with_ancestors(index).skip(1).any(|outer| outer.clickable && outer.bounds == node.bounds);
        let is_exempt = node.labeled || holds_controls || is_part_of_control || node.class.ends_with("Spinner");
        view.spoken(index).is_empty() && !is_exempt && (node.editable || !node.class.ends_with("TextView"))
    };
    let problem = |index: usize| Problem {
        title: format!("{} has no label", view.describe(index)),
        detail: "A screen reader cannot name it. Give it a content description, or a field a hint.".to_owned(),
        // The app gives the labels, even of the platform's widgets.
        judged_harm: Some(Harm::Medium),
        shortfall: Some(100),
        ..view.problem(KIND, "label", &view.key(index), index, Harm::Medium)
    };
    whole_controls(view).filter(lacks_label).map(problem).collect()
}

pub fn small_targets(view: &View) -> Vec<Problem> {
    // The side that lacks the most: how many percent, and its length.
    let worst_side = |bounds: Rect| {
        let Rect(_, _, right, bottom) = view.screen.display;
        let least = |is_at_edge: bool| if is_at_edge { MIN_TARGET_AT_EDGE_DP } else { MIN_TARGET_DP };
        let short_side = |pixels: i64, least: i64| {
            view.in_dp(pixels).filter(|dp| *dp < least).map(|dp| (shortfall(dp as f64, least as f64), dp))
        };
        short_side(bounds.width(), least(bounds.0 <= 0 || bounds.2 >= right))
            .max(short_side(bounds.height(), least(bounds.1 <= 0 || bounds.3 >= bottom)))
    };
    let is_too_small = |bounds: Rect| worst_side(bounds).is_some();
    let is_fault = |&index: &usize| {
        let node = view.node(index);
        let mut ancestors = view.outline.ancestors(index);
        let has_larger_target = ancestors.any(|at| {
            let outer = view.node(at);
            outer.delegates_touches || ((outer.clickable || view.outline.is_row(at)) && !is_too_small(outer.bounds))
        });
        is_too_small(node.bounds) && !has_larger_target && !node.resource_id.starts_with("android:")
    };
    let problem = |index: usize| {
        let bounds = view.node(index).bounds;
        let [width, height] = [bounds.width(), bounds.height()].map(|pixels| view.in_dp(pixels).unwrap_or_default());
        let (percent, side) = worst_side(bounds).unwrap_or_default();
        let size = Cause::Size(view.node(index).class.clone(), side);
        Problem {
            title: format!("{} is too small to touch", view.describe(index)),
            detail: format!("It is {width} × {height} dp, and should be at least {MIN_TARGET_DP} dp each way."),
            shortfall: Some(percent),
            causes: view.causes_of_size(index).into_iter().chain([size]).collect(),
            ..view.problem(KIND, "touch-target", &view.key(index), index, Harm::of_shortfall(percent))
        }
    };
    whole_controls(view).filter(is_fault).map(problem).collect()
}

pub fn duplicate_labels(view: &View) -> Vec<Problem> {
    let mut by_label: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for index in view.controls() {
        let node = view.node(index);
        // What a row, a field or a drop-down says is the user's data, which may repeat.
        let is_named_by_app = !node.description.is_empty() || node.class.ends_with("Button");
        let label = view.spoken(index);
        if is_named_by_app && !node.editable && !node.checkable && label.contains(char::is_alphabetic) {
            let same = by_label.entry(label.to_lowercase()).or_default();
            if same.iter().all(|&other| !view.outline.descendants(other).contains(&index)) {
                same.push(index);
            }
        }
    }
    let problem = |same: Vec<usize>| Problem {
        title: format!("Several controls are labelled \"{}\"", one_line(&view.spoken(same[0]), 40)),
        detail: format!(
            "A screen reader says the same for {} controls, so that they cannot be told apart.",
            same.len()
        ),
        ..view.problem(KIND, "duplicate-label", &view.key(same[0]), same[1], Harm::Low)
    };
    by_label.into_values().filter(|same| same.len() > 1).map(problem).collect()
}

/// One for each pair of colours.
pub fn low_contrast(view: &View, picture: &Picture) -> Vec<Problem> {
    let problem = |index: usize| {
        let node = view.node(index);
        let (text, background) = colours_of_text(&picture.colours_in(node.bounds, view.screen))?;
        let is_unseen = |text| contrast(text, background) <= LEAST_VISIBLE_CONTRAST;
        // Only the view can tell text in its background's colour from text that is not drawn at all.
        let text = if is_unseen(text) { node.text_color.filter(|colour| is_unseen(*colour))? } else { text };
        let is_small = view.in_dp(node.bounds.height()).is_some_and(|dp| dp <= LARGE_TEXT_DP);
        let least = if is_small { MIN_CONTRAST } else { MIN_CONTRAST_OF_LARGE_TEXT };
        let ratio = contrast(text, background);
        let key = format!("{} {}", hex::encode(text.map(|channel| channel >> 4)), hex::encode(background));
        let percent = shortfall(ratio, least);
        let harm = if ratio < LEAST_READABLE_CONTRAST { Harm::High } else { Harm::of_shortfall(percent) };
        // Smoothing makes thin strokes a little paler than their colour.
        (ratio < least - 0.1).then(|| Problem {
            title: format!(
                "{} {}",
                view.describe(index),
                if is_unseen(text) { "cannot be seen" } else { "has low contrast" }
            ),
            detail: format!(
                "#{} on #{} has a ratio of {ratio:.1}, and needs {least:.1}.",
                hex::encode(text),
                hex::encode(background)
            ),
            // Text that cannot be seen lacks everything, though no ratio is under 1.
            shortfall: Some(if is_unseen(text) { 100 } else { percent }),
            // The app's theme gives the colours, even of the platform's widgets.
            judged_harm: Some(harm),
            causes: vec![Cause::Colours { text, background }],
            ..view.problem(KIND, "contrast", &key, index, harm)
        })
    };
    let has_plain_text = |&index: &usize| {
        let node = view.node(index);
        let is_leaf = view.outline.descendants(index).is_empty();
        is_leaf && !node.password && node.text.contains(char::is_alphanumeric) && view.covers_of(index).next().is_none()
    };
    view.own_nodes().filter(has_plain_text).filter_map(problem).collect()
}

/// The commonest colour is the background, and the one furthest from it the text. None over a picture or a gradient.
fn colours_of_text(colours: &BTreeMap<[u8; 3], usize>) -> Option<([u8; 3], [u8; 3])> {
    let (&background, &pixels) = colours.iter().max_by_key(|(_, pixels)| **pixels)?;
    let text = colours.keys().copied().max_by(|a, b| contrast(*a, background).total_cmp(&contrast(*b, background)))?;
    (pixels * 2 > colours.values().sum()).then_some((text, background))
}

/// As WCAG 2 defines it, from 1 to 21.
fn contrast(a: [u8; 3], b: [u8; 3]) -> f64 {
    let (a, b) = (luminance(a), luminance(b));
    (a.max(b) + 0.05) / (a.min(b) + 0.05)
}

fn luminance(colour: [u8; 3]) -> f64 {
    let [red, green, blue] = colour.map(|channel| match f64::from(channel) / 255.0 {
        dark if dark <= 0.04045 => dark / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    });
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contrast_has_wcags_values() {
        let ratio = |grey: u8| (contrast([grey; 3], [255; 3]) * 100.0).round() / 100.0;
        assert_eq!([ratio(0), ratio(0x76), ratio(255)], [21.0, 4.54, 1.0]);
    }
}
