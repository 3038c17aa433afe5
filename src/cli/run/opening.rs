//! What a run says of itself as it begins: to the person, and in its first event.

use std::path::Path;

use super::RunConfig;
use super::config::NO_LIMIT;
use crate::apk::Activity;
use crate::cli::{config, folder};
use crate::events::{self, RunInfo, RunState};
use crate::explore::Settings;
use crate::model::{ModelOptions, Source};
use crate::screen::wire_name;
use crate::text::{count, simple_name};

/// `earlier` is what the run has done, if it is being resumed.
pub fn lines(config: &RunConfig, settings: &Settings, earlier: &RunState) -> String {
    let Settings { app, persona, launcher, seed, targets, shard, .. } = settings;
    let (chosen, why) = config.chosen_strategy();
    let why = if chosen == settings.strategy { why } else { "since the default model cannot be used" };
    let mut lines = vec![
        format!("Testing {} ({}) as {}, from {launcher}", app.label, app.package, persona.name),
        format!("Strategy: {}, {why}. Seed: {seed}", wire_name(&settings.strategy)),
    ];
    if let Some(model) = &settings.model {
        lines.push(where_screens_go(model, settings.method.vision));
    }
    let names: Vec<_> = targets.iter().map(|target| target.name()).collect();
    let heading = if names.len() == 1 { "Device" } else { "Devices" };
    lines.push(format!("{heading}: {}", targets[0].describe(&names, app)));
    if !settings.configuration.is_default() {
        lines.push(format!("Configuration: {}", settings.configuration));
    }
    if shard.count > 1 {
        let number = shard.index + 1;
        lines.push(format!("Shard {number} of {}: coverage gates are judged when the shards are merged", shard.count));
    }
    if config.resume.is_some() {
        let actions = count(earlier.actions as usize, "action", "actions");
        lines.push(format!("Going on after {actions} and {} s of exploring", earlier.exploring_ms() / 1000));
    }
    if !settings.deny.built_in {
        lines.push("The built-in deny rules are off, so it may sign out, pay, call or post".to_owned());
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

/// The options with the choices that were made for the user, so that the run can be resumed and repeated.
fn effective_config(given: &RunConfig, settings: &Settings, folder: &Path) -> RunConfig {
    let mut config = given.clone();
    config.subject.launcher = Some(settings.launcher.clone());
    config.out = Some(folder.to_owned());
    config.seed = Some(settings.seed);
    config.strategy = Some(settings.strategy);
    config.method.goal.clone_from(&settings.method.goals);
    config.model.model = settings.model.as_ref().map(|model| model.model.clone());
    config.server.base_url = settings.model.as_ref().and_then(|model| match &model.source {
        Source::Server(server) => Some(server.shown_url()),
        Source::Saved(_) => None,
    });
    config
}

pub fn run_info(config: &RunConfig, settings: &Settings, folder: &Path) -> RunInfo {
    let app = &settings.app;
    RunInfo {
        format: events::FORMAT,
        droidagent: env!("CARGO_PKG_VERSION").to_owned(),
        started_at: folder::now(),
        id: format!("{:016x}", fastrand::u64(..)),
        working_folder: std::env::current_dir().unwrap_or_default().to_string_lossy().into_owned(),
        is_shard: settings.shard.count > 1,
        merged_from: Vec::new(),
        seed: settings.seed,
        strategy: wire_name(&settings.strategy),
        settings: config::to_record(&effective_config(config, settings, folder)),
        package: app.package.clone(),
        label: app.label.clone(),
        version: app.version.clone(),
        apk_sha256: Some(settings.apk_sha256.clone()),
        counted: app.counted(),
        excluded: app.excluded(),
        deny: config.deny.deny.iter().map(|rule| rule.source.clone()).collect(),
        goals: settings.method.goals.clone(),
        gates: config.gates.gates(),
        known_crashes: Vec::new(),
        checks: settings.checks.iter().map(|check| check.name.clone()).collect(),
        obstacles: app
            .activities
            .iter()
            .filter_map(|activity| Some((activity.name.clone(), obstacle(activity, config)?)))
            .collect(),
        other_launcher: Some(settings.launcher.clone()).filter(|launcher| app.launcher() != Some(launcher)),
    }
}

fn obstacle(activity: &Activity, config: &RunConfig) -> Option<String> {
    let denial = config.deny.deny.iter().find(|rule| rule.denies_activity(&activity.name));
    let actions: Vec<_> = activity.actions.iter().take(3).map(|action| simple_name(action)).collect();
    match denial {
        Some(rule) => Some(format!("--deny {} keeps the run out", rule.source)),
        None if activity.is_launcher || activity.is_entry => Some("it is another entry point of the app".to_owned()),
        None => {
            (!actions.is_empty()).then(|| format!("it may be meant for other apps to open ({})", actions.join(", ")))
        }
    }
}
