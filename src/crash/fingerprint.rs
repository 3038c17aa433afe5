//! A crash's identity: what was thrown and where, without what changes from build to build.

use std::collections::BTreeSet;

use crate::text::{short_id, stable_hash};

/// One frame would join every bug that passes through a shared helper; many would split one bug by caller.
const APP_FRAMES: usize = 2;
/// With no app frame, the framework's frames are all that tells two crashes apart.
const FOREIGN_FRAMES: usize = 4;

/// `frames` starts where the root cause was thrown.
pub fn of_java(root_cause: &str, frames: &[&str], is_apps: impl Fn(&&str) -> bool) -> String {
    let written = || frames.iter().copied().filter(|frame| !is_synthetic(frame));
    let place: BTreeSet<String> = if root_cause.ends_with("StackOverflowError") {
        // Which call of a recursion overflows the stack is chance.
        written().filter(&is_apps).take(100).map(method).collect()
    } else {
        // It tells apart the bugs within one method. Frames deeper in the platform differ between devices.
        let called =
            written().take_while(|frame| !is_apps(frame)).last().filter(|_| written().any(|frame| is_apps(&frame)));
        written().filter(&is_apps).take(APP_FRAMES).chain(called).map(method).collect()
    };
    let place = if place.is_empty() { written().take(FOREIGN_FRAMES).map(method).collect() } else { place };
    of("java", root_cause, place)
}

/// The app's innermost frames that it has source code for.
pub fn top_app_frames<'a>(frames: &[&'a str], is_apps: impl Fn(&str) -> bool) -> Vec<&'a str> {
    frames.iter().copied().filter(|frame| is_apps(frame) && !is_synthetic(frame)).take(APP_FRAMES).collect()
}

/// For a thread's stack. With no exception to tell two bugs in one method apart, lambdas keep their numbers.
pub fn of_stack(kind: &str, what: &str, frames: &[&str], is_apps: impl Fn(&str) -> bool) -> String {
    let called = frames.iter().take_while(|frame| !is_apps(frame)).last();
    let own = top_app_frames(frames, &is_apps);
    of(kind, what, own.iter().chain(called).map(|frame| frame.split('(').next().unwrap_or(frame).to_owned()))
}

/// React Native's Java frames are the same for every JavaScript error, which its message holds as `name@line:column`.
pub fn of_javascript(lines: &[&str]) -> String {
    let message: String = lines.iter().take(1).flat_map(|line| line.chars()).filter(|c| !c.is_ascii_digit()).collect();
    let functions = lines.iter().skip(1).filter_map(|line| Some(line.trim().split_once('@')?.0.to_owned()));
    of("javascript", &message, functions.take(FOREIGN_FRAMES))
}

pub fn of(kind: &str, what: &str, place: impl IntoIterator<Item = String>) -> String {
    short_id(stable_hash([kind.to_owned(), what.to_owned()].into_iter().chain(place)))
}

/// Bridges that the compiler adds, whose names depend on its version and settings.
fn is_synthetic(frame: &str) -> bool {
    let marks = ["$$ExternalSynthetic", "$$SyntheticClass", "$r8$lambda", "-$$Lambda", "-$$Nest", ".access$"];
    // Retraced, a lambda's class is a numbered one at line 0.
    marks.iter().any(|mark| frame.contains(mark)) || (frame.ends_with(":0)") && frame.contains('$'))
}

/// The class and method, without the source position or the compiler's numbering of lambdas.
fn method(frame: &str) -> String {
    let name = frame.split('(').next().unwrap_or(frame);
    let Some((before, after)) = name
        .rsplit_once('.')
        .and_then(|(class, _)| name[class.len()..].find("lambda").map(|at| name.split_at(class.len() + at)))
    else {
        return name.to_owned();
    };
    // Java's are called `lambda$method$1`, to which D8 may add the class; Kotlin's `method$lambda$1`.
    format!("{before}lambda{}", after.split('$').nth(1).filter(|_| before.ends_with('.')).unwrap_or_default())
}

pub fn is_lambda(frame: &str) -> bool {
    frame.split('(').next().and_then(|name| name.rsplit('.').next()).is_some_and(|method| method.contains("lambda"))
}

/// As `method`, and without the numbers of anonymous classes either.
pub fn without_numbers(frame: &str) -> String {
    let name = method(frame);
    Vec::from_iter(name.split('$').map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit()))).join("$")
}
