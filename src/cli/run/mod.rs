//! `droidagent run`.

mod gates;
mod opening;
mod options;

pub use options::RunArgs;

use std::io;
use std::path::Path;

use super::baseline::Baseline;
use super::{Failure, bad_input, interrupt, print, report};
use crate::apk::App;
use crate::events::{Event, Start, Verdict};
use crate::run::{Recorder, RunError};

const RUNS_FOLDER: &str = "droidagent-runs";

pub fn run() -> Result<Verdict, Failure> {
    let (arguments, options) = RunArgs::gather()?;
    let known_crashes = arguments.gates.known_crashes()?;
    let settings = arguments.resolve()?;
    let interrupt = interrupt()?.expiring(arguments.deadline);
    let mut recorder = create_recorder(arguments.out.as_deref(), &settings.app)?;
    recorder.live().say(&opening::lines(&arguments, &settings));
    let start = Start { known_crashes, ..opening::start(&arguments, options, &settings, recorder.folder()) };
    let logged = recorder
        .emit(Event::RunStarted(Box::new(start)))
        .and_then(|()| crate::run::execute(&settings, &mut recorder, &interrupt));
    let written = report::publish(recorder.state(), recorder.folder());
    logged.and(written).map_err(|error| Failure::CouldNotTest(RunError::Folder(error).to_string()))?;
    if let Some(path) = arguments.gates.baseline_to_update() {
        let added = Baseline::update(path, recorder.state()).map_err(Failure::CouldNotTest)?;
        print(&format!("Added {} to {}", crate::text::count(added, "crash", "crashes"), path.display()));
    }
    report::verdict(recorder.state())
}

fn now() -> String {
    humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string()
}

fn create_recorder(out: Option<&Path>, app: &App) -> Result<Recorder, Failure> {
    let stem = format!("{}-{}", now().replace(':', ""), app.package);
    let mut folder = out.map_or_else(|| Path::new(RUNS_FOLDER).join(&stem), Path::to_owned);
    let mut number = 1;
    loop {
        match Recorder::create(&folder) {
            Ok(recorder) => return Ok(recorder),
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
                return Err(bad_input(format!(
                    "{} cannot be written ({error}); name another folder with --out",
                    folder.display()
                )));
            }
            Err(_) if out.is_some() => {
                return Err(bad_input(format!(
                    "{} holds an earlier run; name another folder with --out",
                    folder.display()
                )));
            }
            Err(_) => number += 1,
        }
        folder = Path::new(RUNS_FOLDER).join(format!("{stem}-{number}"));
    }
}
