//! The user's plain-language tests. Saved scripts are played before exploring, and new ones are saved after it.

mod new_scripts;
mod player;
mod runner;

pub use new_scripts::save_new_scripts;
pub use runner::play_saved_scripts;

use std::io;

use crate::events::{Event, TestResult};
use crate::files::write_atomically;
use crate::goals::GoalTest;
use crate::persona::Secrets;
use crate::store::Recorder;

/// Puts the script and its diff in the run's folder. The user's own file stays as it is.
fn with_offer(
    result: TestResult,
    test: &GoalTest,
    yaml: &str,
    secrets: &Secrets,
    recorder: &Recorder,
) -> io::Result<TestResult> {
    let (offer, diff) = (test.offer_path("yaml"), secrets.redacted(&test.diff_to(yaml)));
    write_atomically(&recorder.folder().join(&offer), secrets.redacted(yaml))?;
    write_atomically(&recorder.folder().join(test.offer_path("diff")), &diff)?;
    Ok(TestResult { detail: diff, offer: Some(offer), ..result })
}

fn record(mut result: TestResult, test: &GoalTest, secrets: &Secrets, recorder: &Recorder) -> io::Result<()> {
    secrets.redact(&mut result.message);
    secrets.redact(&mut result.detail);
    result.script = test.script_path.display().to_string();
    recorder.emit(Event::TestEnded(result))
}
