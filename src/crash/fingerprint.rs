//! A crash's identity: what was thrown and where, without what changes from build to build.

use std::collections::BTreeSet;

use crate::text::{short_id, stable_hash};

/// One frame would join every bug that passes through a shared helper; many would split one bug by caller.
const APP_FRAMES: usize = 2;
/// With no app frame, the framework's frames are all that tells two crashes apart.
const FOREIGN_FRAMES: usize = 4;

/// `frames` starts where the root cause was thrown.
pub fn of_java(root_cause: &str, message: &str, frames: &[&str], is_apps: impl Fn(&&str) -> bool) -> String {
    let written = || frames.iter().copied().filter(|frame| !is_synthetic(frame));
    let place: BTreeSet<String> = if root_cause.ends_with("StackOverflowError") {
        // Where in its circle a recursion runs out of stack is chance.
        written().filter(&is_apps).take(100).map(method).collect()
    } else {
        // These two tell apart the bugs within one method.
        let called = written().take_while(|frame| !is_apps(frame)).last().map(method);
        let null_member = null_member(message).filter(|_| root_cause.ends_with("NullPointerException"));
        let own: Vec<_> = written().filter(&is_apps).take(APP_FRAMES).map(method).collect();
        let details = called.into_iter().chain(null_member).filter(|_| !own.is_empty());
        own.iter().cloned().chain(details).collect()
    };
    let place = if place.is_empty() { written().take(FOREIGN_FRAMES).map(method).collect() } else { place };
    of("java", root_cause, place)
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

/// The method or field that was wanted of a null, as Android's runtime and the JVM each name it.
fn null_member(message: &str) -> Option<String> {
    let quoted = match message.split(' ').next()? {
        "Attempt" => message.split('\'').nth(1)?,
        "Cannot" => message.split(" because ").next()?.split('"').nth(1)?,
        _ => return None,
    };
    let member = quoted.split('(').next()?.rsplit('.').next()?;
    // R8's names change from build to build, and it calls getClass only to check for a null.
    (member.len() > 3 && member != "getClass").then(|| member.to_owned())
}

/// Bridges that the compiler adds, whose names depend on its version and settings.
fn is_synthetic(frame: &str) -> bool {
    ["$$ExternalSynthetic", "$r8$lambda", "-$$Lambda", "-$$Nest", ".access$"].iter().any(|mark| frame.contains(mark))
}

/// The class and method, without the source position or the compiler's numbering of lambdas.
fn method(frame: &str) -> String {
    let name = frame.split('(').next().unwrap_or(frame);
    let numbered = name.contains("lambda");
    name.trim_end_matches(|c: char| numbered && (c.is_ascii_digit() || c == '$')).to_owned()
}
