//! The map of screens as a tree: each hangs under the one from which it was first found.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::events::RunState;
use crate::report::phrases;
use crate::text::simple_name;

/// In CSS pixels. The card's size is also in the style sheet.
const CARD: (f64, f64) = (104.0, 250.0);
const PITCH: (f64, f64) = (128.0, 306.0);
const EXITS_SHOWN: usize = 12;

pub fn layout(state: &RunState) -> Value {
    let mut screens: Vec<_> = state.screens.iter().collect();
    screens.sort_by_key(|(_, record)| record.order);
    let index: BTreeMap<&str, usize> =
        screens.iter().enumerate().map(|(index, (id, _))| (id.as_str(), index)).collect();
    // A parent was found before its child, so one pass each way does for the whole tree.
    let parent = |child: usize| {
        index.get(screens[child].1.found_by.as_ref()?.0.as_str()).copied().filter(|&parent| parent < child)
    };
    let mut spans = vec![0.0_f64; screens.len()];
    for child in (0..screens.len()).rev() {
        spans[child] = spans[child].max(1.0);
        if let Some(parent) = parent(child) {
            spans[parent] += spans[child];
        }
    }
    let mut places: Vec<(f64, f64)> = Vec::new();
    let mut next_free = Vec::new();
    let mut width = 0.0;
    for (child, span) in spans.iter().enumerate() {
        let free = parent(child).map_or(&mut width, |parent| &mut next_free[parent]);
        let left = std::mem::replace(free, *free + span);
        next_free.push(left);
        places.push((
            (left + (span - 1.0) / 2.0) * PITCH.0,
            parent(child).map_or(0.0, |parent| places[parent].1 + PITCH.1),
        ));
    }
    let links = (0..screens.len()).filter_map(|child| {
        let (from, to, middle) = (places[parent(child)?], places[child], CARD.0 / 2.0);
        Some(format!(
            "M{},{}V{}H{}V{}",
            from.0 + middle,
            from.1 + CARD.1,
            (from.1 + CARD.1 + to.1) / 2.0,
            to.0 + middle,
            to.1
        ))
    });
    let exits = exits(state);
    let cards = screens.iter().zip(&places).map(|((id, record), (x, y))| {
        let crashes = state.crashes().into_iter().filter(|(record, _)| record.screen.as_ref() == Some(*id));
        json!({
            "id": id,
            "x": x,
            "y": y,
            "activity": record.activity,
            "name": simple_name(record.activity.as_deref().unwrap_or("Screen")),
            "picture": record.screenshot,
            "found_by": record.found_by.as_ref().map(|(screen, action)| json!({"screen": screen, "action": action.to_string()})),
            "exits": exits.get(id.as_str()).cloned().unwrap_or_default(),
            "crashes": crashes.map(|(_, crash)| json!({"id": crash.id, "name": phrases::short_headline(crash)})).collect::<Value>(),
        })
    });
    let height = places.iter().map(|place| place.1).fold(0.0, f64::max) + CARD.1;
    json!({"cards": cards.collect::<Value>(), "links": links.collect::<String>(), "width": (width - 1.0) * PITCH.0 + CARD.0, "height": height})
}

/// For each screen, the first action that led to each other one.
fn exits(state: &RunState) -> BTreeMap<&str, Vec<Value>> {
    let mut exits: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut seen = BTreeSet::new();
    for [from, to] in state.devices.values().flat_map(|device| device.history.entries.array_windows()) {
        if !from.ended_in_launch && from.screen != to.screen && seen.insert((&from.screen, &to.screen)) {
            let known = exits.entry(from.screen.as_str()).or_default();
            if known.len() < EXITS_SHOWN {
                known.push(json!({"screen": to.screen, "action": from.step.action.to_string()}));
            }
        }
    }
    exits
}
