//! Finds out how the app differs from the base build, and what in its interface may lead there.

use std::collections::BTreeSet;
use std::io;

use super::Settings;
use crate::apk::{ActivityLabel, Changes};
use crate::events::Event;
use crate::interrupt::Interrupt;
use crate::store::Recorder;

pub fn find(settings: &Settings, recorder: &Recorder, interrupt: &Interrupt) -> io::Result<Option<Changes>> {
    let Some(base) = &settings.base else { return Ok(None) };
    recorder.progress().detail("Comparing the two builds");
    let mut changes =
        match settings.targets[0].changes_since(settings.install(interrupt, recorder.progress()), &base.app) {
            Ok(Some(changes)) => changes,
            Ok(None) => return Ok(None),
            Err(error) => {
                return recorder.notify(&format!("The changed methods are not known, because {error}")).map(|()| None);
            }
        };
    if let Some(mapping) = &settings.mapping {
        for changed in &mut changes.methods {
            if let Some((method, file, line)) = mapping.original_of(&changed.method, changed.line) {
                changed.method = method;
                changed.file = file;
                changed.line = line;
            }
        }
    }
    let resources = changes.resources.iter().map(|resource| resource.name.clone()).collect();
    recorder.emit(Event::ChangesFound { methods: changes.methods.clone(), resources })?;
    Ok(Some(changes))
}

/// The changed classes, layouts and strings, and the ids and strings that code near them uses, as names that a control may resemble.
pub fn labels(changes: &Changes) -> Vec<ActivityLabel> {
    let classes = changes
        .methods
        .iter()
        .filter_map(|changed| Some((changed.method.rsplit_once('.')?.0.split('$').next()?, None)));
    let resources = changes
        .resources
        .iter()
        .chain(&changes.used)
        .filter_map(|resource| Some((resource.name.rsplit('/').next()?, resource.text.clone())));
    let names = BTreeSet::from_iter(classes.chain(resources));
    names.into_iter().map(|(name, label)| ActivityLabel { activity: name.to_owned(), label }).collect()
}
