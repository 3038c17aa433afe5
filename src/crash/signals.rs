//! Crashes that have no Java trace: native ones, ANRs, and uncaught Dart errors.

use super::{Crash, Kind, fingerprint};
use crate::text::one_line;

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
    let telling = if own.is_empty() { frames.iter().collect() } else { own.clone() };
    let place = telling.iter().take(FRAMES_IN_FINGERPRINT * 3).map(|(path, symbol)| format!("{} {symbol}", file(path)));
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

/// The log has no trace for an ANR, so it is known by its component and the kind of timeout.
pub fn anr(package: &str, lines: &[&str]) -> Crash {
    let reason = lines.iter().find_map(|line| line.trim().strip_prefix("Reason: ")).unwrap_or_default();
    let component = lines.first().and_then(|line| line.split_once(" (")).map_or("", |(_, component)| component);
    let timeout = reason.split(' ').next().unwrap_or_default();
    let named_in_reason =
        reason.split(' ').filter(|word| word.contains(package) && word.contains('/') && component.is_empty());
    Crash {
        id: fingerprint::of("anr", timeout, named_in_reason.chain([component]).map(str::to_owned)),
        message: tidy(reason),
        ..Crash::blank(Kind::Anr, package, lines)
    }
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

fn tidy(text: &str) -> String {
    one_line(text, 300)
}
