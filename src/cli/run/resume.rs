//! What `--resume` takes from the run that it goes on with.

use std::io::ErrorKind;
use std::path::Path;

use serde_json::Value;

use crate::cli::layers::Options;
use crate::cli::{Failure, bad_input, config};
use crate::device::DeviceKind;
use crate::events::{self, Event, RunState, Start};
use crate::run::{Recorder, Settings, earlier};

/// These say how the run began, and must not be done to it again.
const ONCE: [&str; 5] = ["out", "resume", "config", "reinstall", "preset"];

/// The run's options, to go under the command line's.
pub fn options(folder: &Path) -> Result<Options, Failure> {
    let entries = events::read_run(folder).map_err(bad_input)?;
    let state = RunState::of(&entries);
    let mut options = state.start.settings.as_object().cloned().unwrap_or_default();
    if !state.start.merged_from.is_empty() || options.get("replay_model").is_some_and(Value::is_string) {
        return Err(bad_input(format!("{} was made from other runs; resume one of those", folder.display())));
    }
    options.retain(|name, _| !ONCE.contains(&name.as_str()));
    // Unless it was chosen, so that a wrong --apk is refused as such.
    if state.start.other_launcher.is_none() {
        options.remove("launcher");
    }
    if std::env::current_dir().is_ok_and(|here| here != Path::new(&state.start.working_folder)) {
        config::start_paths_from(Path::new(&state.start.working_folder), &mut options);
    }
    // `auto` might choose another device today.
    let names = Vec::from_iter(state.lanes.values().filter_map(|lane| lane.name.as_deref()));
    if let [only, ..] = names[..]
        && options.get("device").is_some_and(|device| device == "auto" || device == "adb")
    {
        options["device"] = only.into();
    }
    // The run installed the app, so its data is the run's own.
    let first_launch = entries.iter().find(|entry| matches!(entry.event, Event::AppLaunched { .. }));
    if first_launch.is_some_and(|entry| entry.event == Event::AppLaunched { fresh: true })
        && state.lanes.len() == 1
        && names != ["jvm"]
    {
        options.insert("allow_clear_data".into(), true.into());
    }
    Ok(options)
}

/// Takes over the folder, and gives the settings what the run had learned. Returns how the run began.
pub fn take_over(folder: &Path, settings: &mut Settings) -> Result<(Recorder, Start), Failure> {
    let shown = folder.display();
    let recorder = Recorder::resume(folder).map_err(|error| match error.kind() {
        ErrorKind::WouldBlock => bad_input(format!("the run in {shown} is still going; wait for it, or stop it first")),
        _ => Failure::CouldNotTest(format!(
            "{shown} cannot be written ({error}); free some space, or check its permissions"
        )),
    })?;
    let (start, kind) = {
        let state = recorder.state();
        (state.start.clone(), state.device.as_ref().map(|device| device.kind))
    };
    let app = &settings.app;
    if (&start.package, &start.version, &start.counted) != (&app.package, &app.version, &app.counted()) {
        return Err(bad_input(format!(
            "the run in {shown} tested another app or build; name that one with --apk, or start a new run"
        )));
    }
    if kind.is_some_and(|kind| (kind == DeviceKind::Jvm) != (settings.targets[0].name() == "jvm")) {
        return Err(bad_input(format!(
            "the run in {shown} used another kind of device; leave out --device, or start a new run"
        )));
    }
    settings.inherited_map = earlier::map(folder).map_err(bad_input)?;
    settings.inherited_memory = earlier::memory_written(folder).map_err(bad_input)?;
    Ok((recorder, start))
}
