//! What a run says of itself as it begins: to the person, and in its first event.

use super::{RunFolder, RunRequest, folder};
use crate::action::Rule;
use crate::apk::Activity;
use crate::device::DeviceKind;
use crate::events::{self, Framework, RunInfo, RunState};
use crate::explore::Settings;
use crate::model::{ModelOptions, Source};
use crate::screen::wire_name;
use crate::text::{count, simple_name};

/// The largest whole number that every JSON reader keeps exact.
pub const NO_LIMIT: u64 = (1 << 53) - 1;

/// `earlier` is what the run has done, if it is being resumed.
pub fn lines(request: &RunRequest, earlier: &RunState) -> String {
    let RunRequest { settings, strategy_reason, .. } = request;
    let Settings { app, persona, launcher, seed, targets, shard, .. } = settings;
    let mut lines = vec![
        format!("Testing {} ({}) as {}, from {launcher}", app.label, app.package, persona.name),
        format!("Strategy: {}, {strategy_reason}. Seed: {seed}", wire_name(&settings.strategy)),
    ];
    if let Some(model) = &settings.model {
        let line = where_screens_go(model, settings.method.vision);
        lines.push(if settings.needs_model_only_for_repairs() {
            format!("{line}, if a test needs a repair")
        } else {
            line
        });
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
    if matches!(request.folder, RunFolder::Resumed(_)) {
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

/// Without the stored options, which the caller gives.
pub fn run_info(request: &RunRequest) -> RunInfo {
    let settings = &request.settings;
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
        now: settings.targets[0].start_time(),
        strategy: wire_name(&settings.strategy),
        settings: serde_json::Value::Null,
        package: app.package.clone(),
        label: app.label.clone(),
        version: app.version.clone(),
        apk_sha256: Some(settings.apk_sha256.clone()),
        counted: app.counted(),
        excluded: app.excluded(),
        components: if settings.targets[0].kind() == DeviceKind::Jvm { app.own_components() } else { Vec::new() },
        deny: settings.deny.user.iter().map(|rule| rule.source.clone()).collect(),
        goals: settings.method.goals.clone(),
        tests: settings.tests.iter().map(|test| test.name.clone()).collect(),
        gates: request.gates.clone(),
        known_crashes: request.baseline.iter().map(|entry| entry.id.clone()).collect(),
        baseline: request.baseline.clone(),
        has_base_build: settings.base.is_some(),
        framework: app
            .needs()
            .engine
            .filter(|engine| engine.is_web || crate::device::jvm::why_engine_cannot_run(app).is_some())
            .map(|engine| Framework { name: engine.name.to_owned(), is_web: engine.is_web }),
        checks: settings.checks.iter().map(|check| check.name.clone()).collect(),
        obstacles: app
            .activities
            .iter()
            .filter_map(|activity| Some((activity.name.clone(), obstacle(activity, &settings.deny.user)?)))
            .collect(),
        other_launcher: Some(settings.launcher.clone()).filter(|launcher| app.launcher() != Some(launcher)),
    }
}

fn obstacle(activity: &Activity, rules: &[Rule]) -> Option<String> {
    let denial = rules.iter().find(|rule| rule.denies_activity(&activity.name));
    let actions: Vec<_> = activity.actions.iter().take(3).map(|action| simple_name(action)).collect();
    match denial {
        Some(rule) => Some(format!("--deny {} keeps the run out", rule.source)),
        None if activity.is_launcher || activity.is_entry => Some("it is another entry point of the app".to_owned()),
        None => {
            (!actions.is_empty()).then(|| format!("it may be meant for other apps to open ({})", actions.join(", ")))
        }
    }
}
