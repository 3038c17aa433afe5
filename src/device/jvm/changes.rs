//! Which of the app's methods differ from those of another build.

use std::collections::BTreeSet;
use std::fs;

use super::JvmOptions;
use super::cache::{Cache, unwritable};
use super::runtime::Toolbox;
use crate::apk::{App, ChangedMethod, Changes};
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
    let mut used = BTreeSet::new();
    for line in output {
        match line.split('\t').collect::<Vec<_>>()[..] {
            ["changed", method, file, line] => {
                changes.methods.push(ChangedMethod::new(method, file, line.parse().ok()))
            }
            ["near", method] => _ = changes.near.insert(method.to_owned()),
            ["uses", id] => used.extend(id.parse::<u32>()),
            _ => {}
        }
    }
    changes.used = app.resources_with_ids(&used);
    Ok(changes)
}
