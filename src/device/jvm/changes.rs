//! Which of the app's methods differ from those of another build.

use std::collections::BTreeMap;
use std::fs;

use super::JvmOptions;
use super::cache::{Cache, unwritable};
use super::runtime::Toolbox;
use crate::apk::{App, ChangeIds, ChangedMethod, Changes};
use crate::device::{DeviceError, Install};

pub fn list(install: Install, base: &App, options: &JvmOptions) -> Result<Changes, DeviceError> {
    let Install { app, interrupt, progress, .. } = install;
    let cache = Cache::open(options.cache_dir.clone(), interrupt.clone())?;
    let toolbox = Toolbox::assemble(&cache, options, progress)?;
    let image = toolbox.image_of(app, &cache, progress)?;
    let base_image = toolbox.image_of(base, &cache, progress)?;
    let resources = app.resources_changed_since(base);

    let scratch = cache.scratch()?;
    let ids = scratch.path().join("resources.txt");
    let lines: String = resources.iter().map(|resource| format!("{}\n", resource.id)).collect();
    fs::write(&ids, lines).map_err(unwritable(&ids))?;
    let arguments =
        [vec![ids, base_image.own_code(), base_image.apks[0].clone(), image.own_code()], image.apks.clone()].concat();
    let advice = "the two builds could not be compared";
    let output = toolbox.run_tool("ListChanges", arguments, &[&image, &base_image], scratch.path(), advice)?;

    let mut changes = Changes { resources, ..Changes::default() };
    let mut used = BTreeMap::<u32, ChangeIds>::new();
    for line in output {
        let last = changes.methods.len().checked_sub(1);
        match line.split('\t').collect::<Vec<_>>()[..] {
            ["changed", method, file, line] => changes.add(ChangedMethod::new(method, file, line.parse().ok())),
            ["near", method] => changes.callers.entry(method.to_owned()).or_default().extend(last),
            ["shows", method] => _ = changes.callers.entry(method.to_owned()).or_default(),
            ["uses", id] => id.parse().into_iter().for_each(|id| used.entry(id).or_default().extend(last)),
            _ => {}
        }
    }
    let resources = app.resources_with_ids(&used.keys().copied().collect());
    changes.used = resources.into_iter().map(|resource| (used[&resource.id].clone(), resource)).collect();
    Ok(changes)
}
