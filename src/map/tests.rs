use std::collections::BTreeSet;

use serde_json::json;

use super::{Change, controls};
use crate::screen::Screen;
use crate::screen::build::tree;
use crate::text::stable_hash;

/// Has a widget of every role, and a control of every kind.
fn screen_with_everything() -> Screen {
    let sketch = "Button 'Save 3' #save long\nCheckBox 'Sync'\nSpinner 'Red' clickable\nImageView #logo clickable\n\
                  RadioButton 'One' clickable\nSeekBar clickable\nSwitch 'Dark' clickable\nTab 'All' clickable\n\
                  TextView 'Help' clickable\nEditText hint=Title\nListView #items scrollable\n TextView 'First'\n\
                  HorizontalScrollView #chips scrollable";
    Screen::new(&tree("Main", sketch))
}

/// The values are those of release 0.1.0. Run folders and memory stores hold such keys.
#[test]
fn stored_keys_never_change() {
    let screen = screen_with_everything();
    let roles: BTreeSet<_> = screen.widgets.iter().map(|widget| widget.locator.role).collect();
    assert_eq!(roles.len(), 12);

    let (view, controls) = controls::of(&screen);
    assert_eq!(view, 4753920394924484046);
    let is_released = |control: &&controls::Control| {
        use crate::map::ControlKind::*;
        matches!(control.kind, Touch | LongTouch | Type | Submit | Scroll(_) | Back | Rotate | Background)
    };
    let keys = controls
        .iter()
        .filter(is_released)
        .flat_map(|control| [control.key, control.activity_key, control.group_key, control.list]);
    assert_eq!(stable_hash(keys.map(u64::to_be_bytes)), 1435732379019664042);
}

#[test]
fn every_change_of_format_1_is_read_with_its_values() {
    let mut line = json!({"format": 1, "changes": [
        {"change": "view", "key": 1, "screen": 2, "came_from": null, "controls": [{
            "kind": "touch", "label": "touch button", "widget": 0, "key": 3, "kin": 4, "family": u64::MAX, "list": 0,
            "is_destructive": false, "is_field": false, "is_hearsay": true,
        }]},
        {"change": "try", "control": [3, 4, 5], "led_to": 1, "novelty": "new_view", "went_astray": true},
        {"change": "list", "id": 6, "state": {"position": 1, "bottom_reached": false, "still_moving": true, "fruitless_scrolls": 12}},
        {"change": "withdrawal", "control": 3},
    ]});
    crate::migrate::map::upgrade(&mut line);
    let changes: Vec<Change> = serde_json::from_value(line["changes"].take()).unwrap();
    let [
        Change::View { controls, .. },
        Change::Try { crashed_or_left: true, .. },
        Change::List { state, .. },
        Change::Exclusion { control: 3 },
    ] = &changes[..]
    else {
        panic!("{changes:?}")
    };
    assert_eq!((controls[0].activity_key, controls[0].group_key, controls[0].is_remembered), (4, u64::MAX, true));
    assert!(state.is_capped());
}
