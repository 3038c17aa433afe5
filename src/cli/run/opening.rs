//! What a run says of itself as it begins: to the person, and in its first event.

use std::path::Path;

use serde_json::{Value, json};

use super::RunArgs;
use super::options::NO_LIMIT;
use crate::apk::Activity;
use crate::cli::layers::Options;
use crate::device::Target;
use crate::events::{self, RunState, Start};
use crate::model::{ModelOptions, Source};
use crate::run::Settings;
use crate::screen::wire_name;
use crate::text::{count, one_line, simple_name};

/// `earlier` is what the run has done, if it is being resumed.
pub fn lines(arguments: &RunArgs, settings: &Settings, earlier: &RunState) -> String {
    let Settings { app, persona, launcher, seed, targets, shard, .. } = settings;
    let (strategy, why) = arguments.strategy();
    let mut lines = vec![
        format!("Testing {} ({}) as {}, from {launcher}", app.label, app.package, persona.name),
        format!("Strategy: {}, {why}. Seed: {seed}", wire_name(&strategy)),
    ];
    lines.extend(settings.model.iter().map(|model| where_screens_go(model, settings.method.vision)));
    let (heading, jvm) = match targets.len() {
        1 => ("Device", "the JVM device".to_owned()),
        number => ("Devices", format!("{number} JVM devices")),
    };
    lines.push(match &targets[0] {
        Target::Adb(options) => {
            let serials = Vec::from_iter(targets.iter().map(Target::name)).join(", ");
            format!("{heading}: {serials}, read with {}", wire_name(&options.reader))
        }
        Target::Jvm(options) if options.unconfined => {
            format!("{heading}: {jvm}, NOT confined: the app can reach your files and the network")
        }
        Target::Jvm(options) => {
            format!("{heading}: {jvm}, confined, {} network", if options.app_network { "with" } else { "with no" })
        }
    });
    if shard.count > 1 {
        lines.push(format!(
            "Shard {} of {}: coverage gates are judged when the shards are merged",
            shard.index + 1,
            shard.count
        ));
    }
    if arguments.resume.is_some() {
        let (actions, seconds) = (count(earlier.actions as usize, "action", "actions"), earlier.exploring_ms() / 1000);
        lines.push(format!("Going on after {actions} and {seconds} s of exploring"));
    }
    if !settings.deny.built_in {
        lines.push("The built-in deny rules are off, so it may sign out, pay, call or post".to_owned());
    }
    if matches!(targets[0], Target::Jvm(_)) && !app.native_libraries.is_empty() {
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
    // Programs read one device as a text, and not as a list.
    if let Some([only]) = options["device"].as_array().map(Vec::as_slice) {
        options["device"] = only.clone();
    }
    Start {
        format: events::FORMAT,
        droidagent: env!("CARGO_PKG_VERSION").to_owned(),
        started_at: super::folder::now(),
        id: format!("{:016x}", fastrand::u64(..)),
        working_folder: std::env::current_dir().unwrap_or_default().to_string_lossy().into_owned(),
        is_shard: settings.shard.count > 1,
        merged_from: Vec::new(),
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
