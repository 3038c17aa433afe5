//! The folder that a run, or a merge of runs, is written to.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::{Failure, bad_input};
use crate::store::{Monitor, Recorder};

const RUNS_FOLDER: &str = "droidagent-runs";

pub fn now() -> String {
    humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string()
}

/// With no `out`, a new folder that has the time and `name` in its own.
pub fn create(out: Option<&Path>, name: &str, monitor: Arc<dyn Monitor>) -> Result<Recorder, Failure> {
    let stem = format!("{}-{name}", now().replace(':', ""));
    let mut folder = out.map_or_else(|| Path::new(RUNS_FOLDER).join(&stem), Path::to_owned);
    let mut number = 1;
    loop {
        let shown = folder.display();
        match Recorder::create(&folder, Arc::clone(&monitor)) {
            Ok(recorder) => return Ok(recorder),
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
                return Err(bad_input(format!("{shown} cannot be written ({error}); name another folder with --out")));
            }
            Err(_) if out.is_some() => {
                return Err(bad_input(format!(
                    "{shown} holds an earlier run; name another folder with --out, or go on with that run with --resume"
                )));
            }
            Err(_) => number += 1,
        }
        folder = Path::new(RUNS_FOLDER).join(format!("{stem}-{number}"));
    }
}
