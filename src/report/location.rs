//! Where in the app's source to look for a finding.

use std::fmt;

use crate::crash::Crash;
use crate::events::{Problem, RunState};
use crate::text::simple_name;

/// One hint, such as a resource id.
#[derive(serde::Serialize)]
pub struct Hint {
    /// Such as "test tag", or empty.
    pub words: &'static str,
    /// What to search the source or the screen for.
    pub name: String,
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(format!("{} {}", self.words, self.name).trim_start())
    }
}

/// The most exact first. What lies around the control is left out where it has a line or a name of its own.
pub fn hints(problem: &Problem) -> Vec<Hint> {
    let mut hints = Vec::new();
    let mut add = |words, name: Option<String>| hints.extend(name.map(|name| Hint { words, name }));
    if let Some(control) = &problem.control {
        let source = control.source.as_ref();
        add("", source.map(ToString::to_string));
        add("composable", source.and_then(|source| source.composable.clone()));
        add("", control.resource_id.as_deref().map(as_in_layout));
        add("test tag", control.test_tag.clone());
        if control.resource_id.is_none()
            && control.test_tag.is_none()
            && source.is_none_or(|source| source.line.is_none())
        {
            add("beside", control.beside.as_ref().map(|text| format!("\"{text}\"")));
            add("within", control.within.as_deref().map(as_in_layout));
        }
    }
    add("in", problem.activity.as_deref().map(|activity| simple_name(activity).to_owned()));
    hints
}

pub fn in_words(problem: &Problem) -> String {
    hints(problem).iter().map(Hint::to_string).collect::<Vec<_>>().join(", ")
}

/// A test tag stays as it is.
fn as_in_layout(id: &str) -> String {
    match id.split_once(":id/") {
        Some(("android", _)) => format!("@{id}"),
        Some((_, name)) => format!("@id/{name}"),
        None => id.to_owned(),
    }
}

/// The file and line of the app's innermost frame, and of the innermost that the change has touched, if that is another.
pub fn of_crash(crash: &Crash, state: &RunState) -> Vec<Hint> {
    let is_changed = |frame: &&str| {
        let mut methods = state.changes.iter().flat_map(|changes| &changes.methods);
        frame.split_once('(').is_some_and(|(method, _)| methods.any(|changed| changed.method == method))
    };
    let own = crash.top_app_frame.as_deref().map(position_of);
    let mut frames = crash.trace.lines().filter_map(|line| line.trim_start().strip_prefix("at "));
    let changed = frames.find(is_changed).map(position_of).filter(|changed| Some(changed) != own.as_ref());
    let hint = |(words, name): (&'static str, Option<String>)| Some(Hint { words, name: name? });
    [("", own), ("by way of the changed", changed)].into_iter().filter_map(hint).collect()
}

/// The class and method, where the build has kept no file's name.
fn position_of(frame: &str) -> String {
    let Some((method, position)) = frame.trim_end_matches(')').split_once('(') else { return frame.to_owned() };
    match method.rsplit_once('.') {
        Some((class, name)) if !position.contains('.') => format!("{}.{name}", simple_name(class)),
        _ => position.to_owned(),
    }
}
