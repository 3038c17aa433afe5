//! The options that `--resume` takes from the run that it goes on with.

use std::path::Path;

use super::RunConfig;
use crate::cli::config::{self, Options};
use crate::cli::{Failure, bad_input};
use crate::events::RunState;
use crate::store;

/// The run's options, to go under the command line's. Those that say how it began conflict with `--resume`, and
/// are dropped there.
pub fn options(folder: &Path) -> Result<Options, Failure> {
    let state = RunState::of(&store::read_run(folder).map_err(bad_input)?);
    let mut stored: RunConfig = config::from_record(&state.info.settings)?;
    if !state.info.merged_from.is_empty() || stored.replay_model.is_some() {
        return Err(bad_input(format!("{} was made from other runs; resume one of those", folder.display())));
    }
    // Only one that the user chose is kept, so that a wrong --apk is refused as such.
    stored.subject.launcher.clone_from(&state.info.other_launcher);
    // `auto` might choose another device today.
    if let Some(name) = state.devices.values().find_map(|device| device.name.clone())
        && (stored.device.device == ["auto"] || stored.device.device == ["adb"])
    {
        stored.device.device = vec![name];
    }
    // The earlier part's recording is not written over.
    stored.device.app_network |= stored.device.record_network.take().is_some();
    stored.device.allow_clear_data |= state.installed_app_on_phone();
    let mut options = config::to_options(&stored);
    let working_folder = Path::new(&state.info.working_folder);
    if std::env::current_dir().is_ok_and(|here| here != working_folder) {
        config::resolve_paths::<RunConfig>(&mut options, working_folder);
    }
    Ok(options)
}
