//! `droidagent inspect`.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use serde_json::{Value, json};

use super::{Failure, bad_input, print};
use crate::apk::App;
use crate::events::Verdict;
use crate::screen::{Screen, Widget, read_saved};

const MAX_SCREEN_BYTES: u64 = 64 << 20;

#[derive(Subcommand)]
pub enum Inspect {
    /// An APK's package, launcher, activities and permissions
    Apk(Input),
    /// The widgets in a uiautomator dump, an Appium page source or a DroidBot state
    Screen(Input),
}

#[derive(Args)]
pub struct Input {
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn inspect(what: &Inspect) -> Result<Verdict, Failure> {
    let text = match what {
        Inspect::Apk(input) => {
            let app = App::open(&input.file).map_err(bad_input)?;
            if input.json { format!("{:#}", app_json(&app)) } else { app_text(&app) }
        }
        Inspect::Screen(input) => {
            let screen = read_screen(&input.file)?;
            if input.json { format!("{:#}", screen_json(&screen)) } else { screen.to_text() }
        }
    };
    print(&text);
    Ok(Verdict::Clean)
}

fn app_json(app: &App) -> Value {
    json!({
        "package": app.package,
        "label": app.label,
        "version": app.version,
        "min_sdk": app.min_sdk,
        "target_sdk": app.target_sdk,
        "launcher": app.launcher(),
        "activities": app.activities.iter().map(|activity| &activity.name).collect::<Vec<_>>(),
        "aliases": app.aliases.iter().map(|alias| json!({"name": alias.name, "target": alias.alias_of})).collect::<Vec<_>>(),
        "counted": app.counted(),
        "excluded": app.excluded(),
        "permissions": app.permissions,
        "native_libraries": app.native_libraries,
    })
}

fn app_text(app: &App) -> String {
    let heading = format!(
        "{} {}\nPackage   {}\nLauncher  {}\nAPI       {} and later, built for {}\n",
        app.label,
        app.version.as_deref().unwrap_or_default(),
        app.package,
        app.launcher().unwrap_or("none"),
        app.min_sdk,
        app.target_sdk
    );
    let alias =
        |alias: &crate::apk::Activity| format!("{} → {}", alias.name, alias.alias_of.as_deref().unwrap_or("nothing"));
    let sections = [
        ("Activities that count for coverage", app.counted()),
        (
            "Activities that do not count",
            app.excluded().iter().map(|left| format!("{}: {}", left.name, left.why)).collect(),
        ),
        ("Aliases", app.aliases.iter().map(alias).collect()),
        ("Permissions", app.permissions.clone()),
        ("Native libraries, which the JVM device cannot load", app.native_libraries.clone()),
    ];
    let filled = sections.iter().filter(|(_, items)| !items.is_empty());
    filled
        .fold(heading, |text, (title, items)| format!("{text}\n{title} ({})\n  {}\n", items.len(), items.join("\n  ")))
}

fn read_screen(path: &Path) -> Result<Screen, Failure> {
    let refuse = |why: &dyn std::fmt::Display| {
        bad_input(format!(
            "{} cannot be read as a screen: {why}; save one with `adb shell uiautomator dump`",
            path.display()
        ))
    };
    let file = path.metadata().map_err(|error| refuse(&error))?;
    if !file.is_file() || file.len() > MAX_SCREEN_BYTES {
        return Err(refuse(&"it is not a file of at most 64 MiB"));
    }
    let bytes = std::fs::read(path).map_err(|error| refuse(&error))?;
    Ok(Screen::new(&read_saved(&bytes).map_err(|error| refuse(&error))?))
}

fn screen_json(screen: &Screen) -> Value {
    let widget = |widget: &Widget| {
        json!({
            "ref": widget.reference,
            "role": widget.locator.role,
            "name": widget.locator.name,
            "nth": widget.locator.nth,
            "actions": widget.abilities,
            "states": widget.states,
            "bounds": widget.bounds,
            "class": widget.class,
            "resource_id": widget.locator.resource_id,
            "value": widget.field.as_ref().map(|field| &field.value),
        })
    };
    json!({"id": screen.id.to_string(), "widgets": screen.widgets.iter().map(widget).collect::<Vec<_>>(), "text": screen.to_text()})
}
