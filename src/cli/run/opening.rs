//! What a run says of itself as it begins: to the person, and in its first event.

use std::path::Path;

use serde_json::{Value, json};

use super::RunArgs;
use super::options::NO_LIMIT;
use crate::apk::Activity;
use crate::cli::layers::Options;
use crate::device::Target;
use crate::events::{self, Start};
use crate::model::{ModelOptions, Source};
use crate::run::Settings;
use crate::screen::wire_name;
use crate::text::{one_line, simple_name};

pub fn lines(arguments: &RunArgs, settings: &Settings) -> String {
    let Settings { app, persona, launcher, seed, .. } = settings;
    let (strategy, why) = arguments.strategy();
    let mut lines = vec![
        format!("Testing {} ({}) as {}, from {launcher}", app.label, app.package, persona.name),
        format!("Strategy: {}, {why}. Seed: {seed}", wire_name(&strategy)),
    ];
    lines.extend(settings.model.iter().map(|model| where_screens_go(model, settings.method.vision)));
    lines.push(match &settings.target {
        Target::Adb(options) => format!("Device: {}, read with {}", options.adb.serial, wire_name(&options.reader)),
        Target::Jvm(options) if options.unconfined => {
            "Device: the JVM device, NOT confined: the app can reach your files and the network".to_owned()
        }
        Target::Jvm(options) => {
            format!(
                "Device: the JVM device, confined, {} network",
                if options.app_network { "with" } else { "with no" }
            )
        }
    });
    if !settings.deny.built_in {
        lines.push("The built-in deny rules are off, so it may sign out, pay, call or post".to_owned());
    }
    if matches!(settings.target, Target::Jvm(_)) && !app.native_libraries.is_empty() {
        lines.push(format!(
            "It cannot load the app's native libraries: {}",
            one_line(&app.native_libraries.join(", "), 200)
        ));
    }
    lines.join("\n")
}

fn where_screens_go(model: &ModelOptions, vision: bool) -> String {
    let Source::Server(server) = &model.source else {
        return "The model's replies come from the saved run, and nothing is sent".to_owned();
    };
    format!(
        "Screens{} will be sent to {} at {}, {}",
        if vision { " and screenshots" } else { "" },
        Vec::from_iter(model.models()).join(", "),
        server.shown_url(),
        match model.max_tokens {
            NO_LIMIT => "with no limit on tokens".to_owned(),
            limit => format!("for up to {limit} tokens"),
        }
    )
}

pub fn start(arguments: &RunArgs, options: Options, settings: &Settings, folder: &Path) -> Start {
    let (app, mut options) = (&settings.app, Value::from(options));
    let server = settings.model.as_ref().and_then(|model| match &model.source {
        Source::Server(server) => Some(server.shown_url()),
        Source::Saved(_) => None,
    });
    let worked_out = [
        ("launcher", json!(settings.launcher)),
        ("out", json!(folder.to_string_lossy())),
        ("seed", json!(settings.seed)),
        ("strategy", json!(settings.strategy)),
        ("goal", json!(settings.method.goals)),
        ("model", json!(settings.model.as_ref().map(|model| &model.model))),
        ("base_url", json!(server)),
    ];
    for (name, value) in worked_out {
        options[name] = value;
    }
    Start {
        format: events::FORMAT,
        droidagent: env!("CARGO_PKG_VERSION").to_owned(),
        started_at: super::now(),
        seed: settings.seed,
        strategy: wire_name(&settings.strategy),
        settings: options,
        package: app.package.clone(),
        label: app.label.clone(),
        version: app.version.clone(),
        counted: app.counted(),
        excluded: app.excluded(),
        deny: arguments.deny.iter().map(|rule| rule.source.clone()).collect(),
        goals: settings.method.goals.clone(),
        gates: arguments.gates.gates(),
        known_crashes: Vec::new(),
        obstacles: app
            .activities
            .iter()
            .filter_map(|activity| Some((activity.name.clone(), obstacle(activity, arguments)?)))
            .collect(),
        other_launcher: Some(settings.launcher.clone()).filter(|launcher| app.launcher() != Some(launcher)),
    }
}

fn obstacle(activity: &Activity, arguments: &RunArgs) -> Option<String> {
    let denial = arguments.deny.iter().find(|rule| rule.denies_activity(&activity.name));
    let actions: Vec<_> = activity.actions.iter().take(3).map(|action| simple_name(action)).collect();
    match denial {
        Some(rule) => Some(format!("--deny {} keeps the run out", rule.source)),
        None if activity.is_launcher || activity.is_entry => Some("it is another way into the app".to_owned()),
        None => {
            (!actions.is_empty()).then(|| format!("it may be meant for other apps to open ({})", actions.join(", ")))
        }
    }
}
