//! A Java or Kotlin stack trace.

use super::{Crash, Kind, fingerprint};
use crate::text::one_line;

/// Code that is not the app's own: the platform, the JVM device, and the libraries that most apps bundle.
const NOT_THE_APP: &[&str] = &[
    "android.",
    "androidx.",
    "com.android.",
    "dalvik.",
    "libcore.",
    "java.",
    "javax.",
    "jdk.",
    "sun.",
    "j$.",
    "kotlin.",
    "kotlinx.",
    "com.google.android.material.",
    "com.google.android.gms.",
    "com.google.common.",
    "com.google.gson.",
    "com.google.firebase.",
    "com.squareup.",
    "com.facebook.react.",
    "okhttp3.",
    "okio.",
    "retrofit2.",
    "io.reactivex.",
    "rx.",
    "dagger.",
    "org.json.",
    "org.apache.",
    "org.xmlpull.",
    "org.robolectric.",
    "droidagent.device.",
    "droidagent.helper.",
];

/// One exception in a chain of causes.
#[derive(Default)]
struct Link<'a> {
    class: &'a str,
    message: &'a str,
    frames: Vec<&'a str>,
}

pub fn parse(package: &str, lines: &[&str]) -> Crash {
    // Empty when a cause is an UnknownHostException, for which Android logs no trace at all.
    let chain = chain(lines);
    let root = chain.last();
    let own = format!("{package}.");
    let is_apps = |frame: &&str| frame.starts_with(&own) || !NOT_THE_APP.iter().any(|prefix| frame.starts_with(prefix));
    let innermost_first: Vec<_> = chain.iter().rev().flat_map(|link| link.frames.iter().copied()).collect();
    let printed = || chain.iter().flat_map(|link| link.frames.iter().copied()).filter(is_apps);
    // No list of libraries is complete, so a frame under the maker's own name comes first.
    let maker: String = own.split_inclusive('.').take(2).collect();
    let root_class = root.map_or("", |root| root.class);
    let tidy = |text: &str| one_line(text, 300);
    Crash {
        id: match root_class.ends_with(".JavascriptException") {
            true => fingerprint::of_javascript(lines),
            false => fingerprint::of_java(root_class, &innermost_first, is_apps),
        },
        exception: chain.first().map(|outermost| tidy(outermost.class)),
        root_cause: root.map(|root| tidy(root.class)),
        message: root.map(|root| tidy(root.message)).unwrap_or_default(),
        top_app_frame: printed().find(|frame| frame.starts_with(&maker)).or_else(|| printed().next()).map(tidy),
        ..Crash::blank(Kind::Java, package, lines)
    }
}

/// Outermost first. Suppressed exceptions and remote traces are no part of it.
fn chain<'a>(lines: &[&'a str]) -> Vec<Link<'a>> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let margin = lines.first().map_or(0, |line| indent(line));
    let mut chain: Vec<Link> = Vec::new();
    let mut aside = false;
    for line in lines {
        let text = line.trim();
        let cause = text.strip_prefix("Caused by: ").filter(|_| !aside || indent(line) <= margin);
        if let Some(header) = cause.or(chain.is_empty().then_some(text)) {
            let (class, message) = header.split_once(':').unwrap_or((header, ""));
            aside = message.contains("Remote stack trace");
            if !aside {
                chain.push(Link { class, message, frames: Vec::new() });
            }
        } else if text.starts_with("Suppressed: ") {
            aside = true;
        } else if let (Some(frame), Some(link), false) = (text.strip_prefix("at "), chain.last_mut(), aside) {
            link.frames.push(frame);
        }
    }
    chain
}
