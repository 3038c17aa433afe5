//! Guesses, from the manifest's names and labels, at which control opens which activity.

use std::cell::RefCell;
use std::collections::BTreeMap;

use crate::apk::Signpost;
use crate::map::{Control, Kind, Map};
use crate::text::{simple_name, words};

/// In a class's name, these say nothing of what it shows.
const FILLERS: [&str; 5] = ["activity", "screen", "page", "view", "main"];
const SETTINGS: [&str; 5] = ["preference", "pref", "option", "config", "configuration"];

pub struct Hints {
    /// Each activity, with the sets of words that would announce it.
    signs: Vec<(String, Vec<Vec<String>>)>,
    /// Indexes into `signs`, by a control's kin.
    matches: RefCell<BTreeMap<u64, Vec<usize>>>,
}

impl Hints {
    pub fn new(signposts: &[Signpost]) -> Self {
        let signs_of = |Signpost { activity, label }: &Signpost| {
            let mut name = stems(simple_name(activity).rsplit('$').next().unwrap_or_default());
            name.retain(|word| !FILLERS.contains(&word.as_str()));
            // A label may be a path through the app's menus.
            let label = stems(label.as_deref().unwrap_or_default().rsplit('/').next().unwrap_or_default());
            (activity.clone(), [name, label].into_iter().filter(|sign| !sign.is_empty()).collect())
        };
        Self { signs: signposts.iter().map(signs_of).collect(), matches: RefCell::default() }
    }

    /// Whether the control is named like an activity that has not been seen.
    pub fn promises(&self, control: &Control, map: &Map) -> bool {
        if control.kind != Kind::Touch || control.is_field {
            return false;
        }
        let mut matches = self.matches.borrow_mut();
        let activities = matches.entry(control.kin).or_insert_with(|| {
            let name = stems(control.label.split_once('"').map_or("", |(_, name)| name));
            let is_named =
                |sign: &Vec<String>| name.len() <= sign.len() + 2 && sign.iter().all(|word| name.contains(word));
            (0..self.signs.len()).filter(|&index| self.signs[index].1.iter().any(is_named)).collect()
        });
        activities.iter().any(|&index| !map.activity_visits().contains_key(&self.signs[index].0))
    }
}

fn stems(text: &str) -> Vec<String> {
    let stem = |word: &String| match word.trim_end_matches('s') {
        stem if SETTINGS.contains(&stem) => "setting".to_owned(),
        stem => stem.to_owned(),
    };
    words(text).iter().map(stem).collect()
}
