//! Loads the scripts and Maestro flows that a command was given as files and folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Failure, bad_input};
use crate::action::maestro::{Workspace, is_flow};
use crate::action::{Script, Values};
use crate::text::read_small_file;

/// Enough for a run's `crashes/ID/steps.yaml` in a folder of runs.
const DEPTH: usize = 5;
/// A run writes these beside its scripts.
const EXPORT: &str = "maestro.yaml";

pub fn load_scripts(paths: &[PathBuf], values: &Values) -> Result<Vec<(PathBuf, Script)>, Failure> {
    let mut scripts = Vec::new();
    for path in paths {
        if !path.is_dir() {
            scripts.push((path.clone(), Script::load(path, values).map_err(bad_input)?));
            continue;
        }
        let found = load_folder(path, values).map_err(bad_input)?;
        if found.is_empty() {
            return Err(bad_input(format!("{} holds no script; name a folder with .yaml files", path.display())));
        }
        scripts.extend(found);
    }
    Ok(scripts)
}

fn load_folder(folder: &Path, values: &Values) -> Result<Vec<(PathBuf, Script)>, String> {
    let is_maestros = |path: &PathBuf| read_small_file(path).is_ok_and(|text| is_flow(&text));
    let (flows, mut others): (Vec<_>, Vec<_>) = files_under(folder, DEPTH).into_iter().partition(is_maestros);
    let configures_flows = |path: &mut PathBuf| {
        Workspace::is_config(path)
            && flows.iter().any(|flow| path.parent().is_some_and(|folder| flow.starts_with(folder)))
    };
    let configs = Vec::from_iter(others.extract_if(.., configures_flows));
    // Each topmost folder that has a flow or a config is what `maestro test` would be given.
    let folders = BTreeSet::from_iter(flows.iter().chain(&configs).filter_map(|path| path.parent()));
    let mut scripts = load_all_but_sub_flows(others, values)?;
    for root in folders.iter().filter(|folder| !folder.ancestors().skip(1).any(|outer| folders.contains(outer))) {
        scripts.extend(load_workspace(root, &flows, values)?);
    }
    Ok(scripts)
}

/// A sub-flow may not be usable by itself, for lack of its values.
fn load_all_but_sub_flows(files: Vec<PathBuf>, values: &Values) -> Result<Vec<(PathBuf, Script)>, String> {
    let loaded = Vec::from_iter(files.into_iter().map(|path| (Script::load(&path, values), path)));
    let scripts = loaded.iter().filter_map(|(script, _)| script.as_ref().ok());
    let sub_flows = BTreeSet::from_iter(scripts.flat_map(|script| script.sub_flows.clone()));
    let is_test = |path: &Path| !path.canonicalize().is_ok_and(|path| sub_flows.contains(&path));
    loaded.into_iter().filter(|(_, path)| is_test(path)).map(|(script, path)| Ok((path, script?))).collect()
}

fn load_workspace(root: &Path, flows: &[PathBuf], values: &Values) -> Result<Vec<(PathBuf, Script)>, String> {
    let workspace = Workspace::open(root)?;
    let mut tests = Vec::new();
    for path in flows.iter().filter(|path| path.strip_prefix(root).is_ok_and(|path| workspace.has_test_at(path))) {
        let script = Script::load(path, values)?;
        if workspace.takes_tags(&script.tags) {
            let name =
                script.name.clone().unwrap_or_else(|| path.file_stem().unwrap_or_default().display().to_string());
            tests.push((workspace.place_of(&name).unwrap_or(usize::MAX), path.clone(), script));
        }
    }
    tests.sort_by_key(|(place, ..)| *place);
    // Flows are put in order so that one can go on from another's data.
    for (_, _, script) in tests.iter_mut().skip(1).filter(|(place, ..)| *place != usize::MAX) {
        script.keep_data = true;
    }
    Ok(tests.into_iter().map(|(_, path, script)| (path, script)).collect())
}

fn files_under(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    let mut files = Vec::new();
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if name.starts_with('.') {
            continue;
        }
        if path.is_dir() && depth > 0 {
            files.extend(files_under(&path, depth - 1));
        } else if (name.ends_with(".yaml") || name.ends_with(".yml")) && name != EXPORT {
            files.push(path);
        }
    }
    files
}
