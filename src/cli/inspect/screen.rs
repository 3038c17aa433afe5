//! `droidagent inspect screen`.

use std::path::Path;

use serde_json::{Value, json};

use super::input;
use crate::cli::{Failure, bad_input, print};
use crate::events::Verdict;
use crate::files::read_to_limit;
use crate::screen::{Screen, Widget, read_saved};

const MAX_BYTES: u64 = 64 << 20;

pub fn inspect(path: &Path, as_json: bool) -> Result<Verdict, Failure> {
    let screen = read_screen(path).map_err(|why| {
        let name = input::name(path);
        bad_input(format!("{name} cannot be read as a screen: {why}; save one with `adb shell uiautomator dump`"))
    })?;
    if as_json {
        print(&format!("{:#}", screen_json(&screen)));
    } else if screen.is_opaque() {
        print("No widget and no text: the app may draw this screen itself, as a game or a web view does");
    } else {
        print(&screen.to_text());
    }
    Ok(Verdict::Clean)
}

fn read_screen(path: &Path) -> Result<Screen, String> {
    let bytes = read_to_limit(input::open(path).map_err(|error| error.to_string())?, MAX_BYTES)?;
    let tree = read_saved(&bytes).map_err(|error| error.to_string())?;
    if tree.windows.iter().flat_map(|window| &window.nodes).all(|node| node.bounds.is_empty()) {
        return Err("it has no visible view".to_owned());
    }
    Ok(Screen::new(&tree))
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
