//! Crashes that have no Java exception: native ones, ANRs, exits, and uncaught Dart errors.

use super::{Crash, Kind, fingerprint, java, records, tidy};

const FRAMES_IN_FINGERPRINT: usize = 3;

/// From a tombstone, or from the `Fatal signal` line alone.
pub fn native(package: &str, lines: &[&str]) -> Crash {
    let signal =
        lines.iter().find_map(|line| line.split_once("(SIG")?.1.split(')').next()).map(|name| format!("SIG{name}"));
    let backtrace = lines.iter().map(|line| line.trim()).skip_while(|line| *line != "backtrace:").skip(1);
    let frames: Vec<_> = backtrace.take_while(|line| line.starts_with('#')).filter_map(native_frame).collect();
    // Whatever is not part of the system image was installed with an app.
    let own: Vec<_> = frames.iter().filter(|(path, _)| path.starts_with("/data/") && path.contains('.')).collect();
    let file = |path: &str| path.rsplit(['/', '!']).next().unwrap_or_default().to_owned();
    let significant = if own.is_empty() { frames.iter().collect() } else { own.clone() };
    let place =
        significant.iter().take(FRAMES_IN_FINGERPRINT * 3).map(|(path, symbol)| format!("{} {symbol}", file(path)));
    Crash {
        id: fingerprint::of("native", signal.as_deref().unwrap_or_default(), place),
        message: lines
            .iter()
            .find_map(|line| line.trim().strip_prefix("Abort message: "))
            .map(tidy)
            .unwrap_or_default(),
        top_app_frame: own.first().map(|(path, _)| tidy(&file(path))),
        exception: signal.as_deref().map(tidy),
        ..Crash::blank(Kind::Native, package, lines)
    }
}

/// The library's path, and the symbol without its offset.
fn native_frame(line: &str) -> Option<(&str, &str)> {
    let path = line.split_whitespace().nth(3)?;
    let symbol = line.split(" (").skip(1).find(|part| !part.starts_with("offset ") && !part.starts_with("BuildId"));
    Some((path, symbol.map_or("", |symbol| symbol.rsplit_once('+').map_or(symbol, |(name, _)| name))))
}

/// A phone's log has no stack for an ANR, so it is known by its component and the kind of timeout. The JVM device adds
/// the main thread's stack, and then it is known by that.
pub fn anr(package: &str, lines: &[&str]) -> Crash {
    let reason = lines.iter().find_map(|line| line.trim().strip_prefix("Reason: ")).unwrap_or_default();
    let component = lines.first().and_then(|line| line.split_once(" (")).map_or("", |(_, component)| component);
    let timeout = reason.split(' ').next().unwrap_or_default();
    let named_in_reason =
        reason.split(' ').filter(|word| word.contains(package) && word.contains('/') && component.is_empty());
    let stack = main_thread_stack(lines);
    let id = if stack.is_empty() {
        fingerprint::of("anr", timeout, named_in_reason.chain([component]).map(str::to_owned))
    } else {
        fingerprint::of_stack("anr", "", &stack, |frame| java::is_app_frame(package, frame))
    };
    Crash {
        id,
        top_app_frame: java::top_app_frame(package, &stack).map(tidy),
        message: tidy(reason),
        ..Crash::blank(Kind::Anr, package, lines)
    }
}

/// Only the JVM device logs the caller's stack. On a phone an exit is known by its status alone.
pub fn exit(package: &str, lines: &[&str]) -> Crash {
    let status = lines.first().and_then(|line| records::exit_status(line)).unwrap_or_default();
    let stack = exit_stack(lines);
    Crash {
        id: fingerprint::of_stack("exit", &status.to_string(), &stack, |frame| java::is_app_frame(package, frame)),
        message: format!("the app ended its own process with status {status}"),
        top_app_frame: java::top_app_frame(package, &stack).map(tidy),
        ..Crash::blank(Kind::Exit, package, lines)
    }
}

pub fn main_thread_stack<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    stack_after(lines, |line| line.trim() == "Main thread:")
}

pub fn exit_stack<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    stack_after(lines, |line| records::exit_status(line).is_some())
}

/// The frames that follow the first such heading.
fn stack_after<'a>(lines: &[&'a str], is_heading: impl Fn(&str) -> bool) -> Vec<&'a str> {
    let after_heading = lines.iter().skip_while(|line| !is_heading(line)).skip(1);
    after_heading.map_while(|line| line.trim().strip_prefix("at ")).collect()
}

pub fn flutter(package: &str, lines: &[&str]) -> Crash {
    let message =
        lines.first().and_then(|line| line.split_once("Unhandled Exception:")).map_or("", |(_, text)| text.trim());
    // Dart prints a type before the text only for some errors.
    let kind = message
        .split_once(": ")
        .map(|(kind, _)| kind)
        .filter(|kind| !kind.contains(' '))
        .unwrap_or("Unhandled Exception");
    let frames = lines.iter().filter_map(|line| Some(line.trim().strip_prefix('#')?.split_once(' ')?.1.trim()));
    let own: Vec<_> =
        frames.filter(|frame| frame.contains("(package:") && !frame.contains("(package:flutter/")).collect();
    let function = |frame: &&str| frame.split(".dart").next().unwrap_or_default().to_owned();
    Crash {
        id: fingerprint::of("flutter", kind, own.iter().take(FRAMES_IN_FINGERPRINT).map(function)),
        exception: Some(tidy(kind)),
        message: tidy(message),
        top_app_frame: own.first().copied().map(tidy),
        ..Crash::blank(Kind::Flutter, package, lines)
    }
}
