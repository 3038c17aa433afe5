//! The rules policy against small apps made of sketches.

use super::*;
use crate::persona::Persona;
use crate::screen::build::tree;

/// An activity's name and its sketch.
type Page = (&'static str, String);

/// Explores until the agent stops. `app` gives the page after each action, and first with none.
fn explore(mut app: impl FnMut(Option<&Action>) -> Page) -> Vec<String> {
    explore_on(config(), &mut app)
}

fn config() -> AgentConfig {
    AgentConfig {
        seed: 1,
        persona: Persona::load("jade").unwrap(),
        intents: Vec::new(),
        changed_labels: Vec::new(),
        activity_labels: Vec::new(),
        shard: Shard::default(),
        is_state_tested: false,
        has_checkpoints: false,
        has_network: false,
    }
}

fn agent(config: AgentConfig) -> Agent {
    Agent::new(Policies::new(Strategy::Rules, config, Method::default(), None), Memory::transient())
}

/// The page that is named Dialog lies over another.
fn screen_of((activity, sketch): &Page) -> Screen {
    let mut screen = Screen::new(&tree(activity, sketch));
    screen.overlay = (*activity == "Dialog").then(|| "dialog".to_owned());
    screen
}

fn explore_on(config: AgentConfig, mut app: impl FnMut(Option<&Action>) -> Page) -> Vec<String> {
    let mut agent = agent(config);
    let mut page = app(None);
    let mut actions = Vec::new();
    let mut taken = 0;
    while let Decision::Do(choice) =
        agent.next(screen_of(&page), Effect::Done.into(), &Directions::default(), &|_| None).unwrap()
    {
        let is_random = choice.reason.starts_with("Chosen at random");
        actions.push(format!("{}{}", choice.action, if is_random { " at random" } else { "" }));
        taken += 1;
        assert!(taken < 5000, "it never stops: {}", choice.action);
        page = app(Some(&choice.action));
    }
    actions
}

fn touched(action: Option<&Action>) -> &str {
    if let Some(Action::Touch { target }) = action { &target.name } else { "" }
}

fn position(actions: &[String], wanted: &str) -> usize {
    actions.iter().position(|action| action == wanted).unwrap_or_else(|| panic!("no {wanted} in {actions:?}"))
}

#[test]
fn menus_that_look_alike_are_all_walked_by_routes() {
    let mut path = String::new();
    let actions = explore(|action| {
        match action {
            Some(Action::Key(Key::Back)) => _ = path.pop(),
            Some(Action::Restart) => path.clear(),
            _ if path.len() < 2 && !touched(action).is_empty() => path = touched(action).to_owned(),
            _ => {}
        }
        ("Menu", format!("ListView\n TextView '{path}a'\n TextView '{path}b'"))
    });
    for leaf in ["aaa", "aab", "aba", "abb", "baa", "bab", "bba", "bbb"] {
        let touch = format!("touch row \"{leaf}\"");
        assert!(actions[..40].iter().any(|action| action.starts_with(&touch)), "{leaf}: {actions:?}");
    }
}

#[test]
fn a_control_that_is_named_like_an_unseen_activity_comes_first() {
    let first_touch = |activity: &str, label: Option<&str>| {
        let activity_labels =
            vec![crate::apk::ActivityLabel { activity: activity.into(), label: label.map(Into::into) }];
        let sketch = "Button 'Alpha'\nButton 'Beta'\nButton 'Settings'\nButton 'Your orders'";
        explore_on(AgentConfig { activity_labels, ..config() }, |_| ("Main", sketch.to_owned())).remove(0)
    };
    assert_eq!(first_touch("app.PreferencesActivity", None), "touch button \"Settings\"");
    assert_eq!(first_touch("app.a", Some("Shop/Orders")), "touch button \"Your orders\"");
}

#[test]
fn enter_is_not_pressed_again_for_a_field_that_never_gets_the_focus() {
    let actions = explore(|_| ("Main", "EditText 'a' hint=One focused\nEditText 'b' hint=Two".to_owned()));
    let enter = Action::Key(Key::Enter).to_string();
    assert!(actions.contains(&enter), "{actions:?}");
    assert!(!actions.windows(4).any(|run| run.iter().all(|action| *action == enter)), "{actions:?}");
}

#[test]
fn an_agent_leaves_alone_what_another_has_tried_or_claimed() {
    let screen = Screen::new(&tree("Main", "Button 'One'\nButton 'Two'\nButton 'Three'\nButton 'Four'"));
    let mut agents = [agent(config()), agent(config())];
    let mut touches = std::collections::BTreeSet::new();
    for turn in [0, 1, 0, 1] {
        let Ok(Decision::Do(choice)) =
            agents[turn].next(screen.clone(), Effect::Done.into(), &Directions::default(), &|_| None)
        else {
            panic!()
        };
        touches.insert(touched(Some(&choice.action)).to_owned());
        let changes = serde_json::to_string(&agents[turn].map().take_changes()).unwrap();
        agents[1 - turn].map().merge(serde_json::from_str(&changes).unwrap());
    }
    assert_eq!(Vec::from_iter(touches), ["Four", "One", "Three", "Two"]);
}

#[test]
fn a_form_is_filled_before_its_button_and_deleting_comes_last() {
    let mut typed = [String::new(), String::new()];
    let actions = explore(|action| {
        if let Some(Action::SetText { target, text }) = action {
            typed[usize::from(target.name == "secret")].clone_from(text);
        }
        let [email, secret] = &typed;
        (
            "Form",
            format!(
                "Button 'Delete'\nButton 'Send'\nEditText '{email}' hint=Email\nEditText '{secret}' #secret password"
            ),
        )
    });
    let expected = [
        "type \"jade@example.com\" into textbox \"Email\"",
        "type \"${password}\" into textbox \"secret\"",
        "touch button \"Send\"",
    ];
    assert_eq!(actions[..3], expected);
    assert!(position(&actions, "touch button \"Delete\"") > position(&actions, "press Back"));
}

#[test]
fn a_form_gets_edge_case_values_after_valid_ones_and_a_sign_in_never_does() {
    let sent = |button: &str, more: &str| {
        let mut fields = [String::new(), String::new()];
        let mut sent = Vec::new();
        explore(|action| {
            if let Some(Action::SetText { target, text }) = action.filter(|action| !action.types_password()) {
                fields[usize::from(target.name == "Count")] = text.replace('\'', "");
            }
            if touched(action) == button {
                sent.push(fields.clone().map(|text| text.chars().take(4).collect::<String>()).join("|"));
            }
            let [title, count] = &fields;
            (
                "Form",
                format!("EditText '{title}' hint=Title\nEditText '{count}' hint=Count type=2\nButton '{button}'{more}"),
            )
        });
        sent
    };
    let saved = sent("Save", "");
    assert_eq!(saved[0], "Gard|12");
    for varied in ["|", "Gard|9999", "|12", "Gard|"] {
        assert!(position(&saved, varied) < 12, "{saved:?}");
    }
    assert!(sent("Sign in", "\nEditText #secret password").iter().all(|values| values == "Gard|12"));
}

#[test]
fn a_list_is_scrolled_to_the_control_at_its_bottom() {
    let mut page = 0;
    let actions = explore(|action| {
        if let Some(Action::Scroll { direction, .. }) = action {
            page = if direction.is_forward() { 5.min(page + 1) } else { 0.max(page - 1) };
        }
        let last = if page == 5 { "\n Button 'Accept'" } else { "" };
        ("Terms", format!("ScrollView #terms scrollable\n TextView 'Clause {page}'{last}"))
    });
    position(&actions, "touch button \"Accept\"");
}

#[test]
fn an_endless_feed_is_left_after_a_bounded_effort() {
    let mut story = String::new();
    let actions = explore(|action| {
        if matches!(action, Some(Action::Scroll { .. })) {
            story.push('x');
        }
        ("Feed", format!("ListView #feed scrollable\n TextView 'a{story}'\n TextView 'b{story}'"))
    });
    let scrolls =
        actions.iter().filter(|action| action.starts_with("scroll") && !action.ends_with("at random")).count();
    assert!((5..=30).contains(&scrolls), "{scrolls} scrolls");
}

#[test]
fn a_loading_screen_is_waited_out_and_a_lasting_spinner_only_once() {
    let mut waits = 0;
    let actions = explore(|action| {
        waits += usize::from(matches!(action, Some(Action::Wait { .. })));
        ("Main", if waits < 2 { "ProgressBar\nButton 'Cancel'" } else { "Button 'Ready'" }.to_owned())
    });
    assert_eq!(actions[..3], ["wait 1 s", "wait 2 s", "touch button \"Ready\""]);

    let actions = explore(|_| ("Main", "ProgressBar\nButton 'Go'".to_owned()));
    assert_eq!(actions.iter().filter(|action| action.starts_with("wait")).count(), 3);
}

#[test]
fn a_route_that_has_stopped_working_is_given_up() {
    let mut inside = false;
    let mut locked = false;
    let actions = explore(|action| {
        locked |= inside;
        inside = !locked && touched(action) == "Door";
        if inside { ("Room", "Button 'One'\nButton 'Two'".to_owned()) } else { ("Hall", "Button 'Door'".to_owned()) }
    });
    assert!(actions.iter().filter(|action| *action == "touch button \"Door\"").count() <= 6, "{actions:?}");
}

#[test]
fn a_small_apps_buttons_are_touched_several_times_and_its_menu_is_opened() {
    let actions = explore(|action| match action {
        Some(Action::Key(Key::Menu)) => ("Main", "ListView\n TextView 'Preferences'".to_owned()),
        _ => ("Main", "Button 'One'\nButton 'Two'".to_owned()),
    });
    assert!(actions.iter().filter(|action| action.starts_with("touch button \"Two\"")).count() >= 5, "{actions:?}");
    assert!(position(&actions, "touch row \"Preferences\"") > position(&actions, "press the menu key"));
}

#[test]
fn a_field_that_crashes_the_app_is_left_out_of_later_fillings() {
    let form = Screen::new(&tree("Main", "EditText '' #trap\nEditText '' #city\nButton 'Save'"));
    let mut agent = agent(config());
    let mut effect = Effect::Done;
    let mut actions = Vec::new();
    while actions.len() < 20
        && let Decision::Do(choice) =
            agent.next(form.clone(), effect.into(), &Directions::default(), &|_| None).unwrap()
    {
        actions.push(choice.action.to_string());
        effect = if choice.action.to_string().contains("trap") { Effect::Crashed } else { Effect::Done };
    }
    let typed_into = |field: &str| actions.iter().filter(|it| it.starts_with("type") && it.contains(field)).count();
    assert!(typed_into("trap") == 1 && typed_into("city") > 1, "{actions:?}");
}

#[test]
fn a_date_picker_is_confirmed_with_another_month_and_day() {
    let sketch = "DatePicker\n Button 'Previous' #prev\n Button 'Next' #next\n Button '1' selected\n Button '2'\n\
                  Button 'OK' #button1";
    let actions = explore(|_| ("Main", sketch.to_owned()));
    let confirmed = position(&actions, "touch button \"OK\"");
    assert!(["Previous", "Next"].iter().any(|arrow| actions[confirmed - 2].contains(arrow)), "{actions:?}");
    assert_eq!(actions[confirmed - 1], "touch button \"2\"");
}

/// The actions that follow each touch which turned the row's setting on.
fn after_turning_on(settings_button: &str) -> Vec<Vec<String>> {
    let (mut is_in_settings, mut is_on) = (false, false);
    let actions = explore(|action| {
        match (action, touched(action)) {
            (Some(Action::Key(Key::Back) | Action::Restart), _) | (_, "OK") => is_in_settings = false,
            (_, "Settings") => is_in_settings = true,
            (_, name) => is_on ^= name.starts_with("Sound"),
        }
        let value = if is_on { "on" } else { "off" };
        match is_in_settings {
            true => ("Settings", format!("ListView\n TextView 'Sound, {value}'\n{settings_button}")),
            false => ("Main", "Button 'Settings'\nListView\n TextView 'Tea'\n TextView 'Coffee'".to_owned()),
        }
    });
    let windows = actions.windows(4).filter(|window| window[0] == "touch row \"Sound, off\"");
    windows.map(|window| window[1..].to_vec()).collect()
}

#[test]
fn a_changed_setting_is_confirmed_and_then_used_after_an_interruption() {
    for (button, leaving) in [("", "press Back"), ("Button 'OK'", "touch button \"OK\"")] {
        let expected = [leaving.to_owned(), Action::Background.to_string()];
        let followed = after_turning_on(button);
        assert!(followed.iter().any(|after| after[..2] == expected && after[2].starts_with("touch")), "{followed:?}");
    }
}

#[test]
fn an_edited_setting_is_used_by_the_button_beside_it() {
    let (mut is_editing, mut server, mut refreshed_with) = (false, "https://a.example".to_owned(), Vec::new());
    let actions = explore(|action| {
        match (action, touched(action)) {
            (Some(Action::SetText { text, .. }), _) => server = text.replace('\'', ""),
            (Some(Action::Key(Key::Back) | Action::Restart), _) | (_, "OK") => is_editing = false,
            (_, "Server") => is_editing = true,
            (_, "Refresh") => refreshed_with.push(server.clone()),
            _ => {}
        }
        match is_editing {
            true => ("Dialog", format!("EditText '{server}' hint=URL\nButton 'OK' #button1")),
            false => ("Main", "Button 'Refresh'\nListView\n TextView 'Server'".to_owned()),
        }
    });
    let edited = actions.iter().position(|action| action.contains("not an address")).unwrap();
    assert_eq!(actions[edited + 1..=edited + 2], ["touch button \"OK\"", "touch button \"Refresh\""]);
    assert!(refreshed_with.contains(&"not an address".to_owned()));
}

#[test]
fn with_checkpoints_a_row_that_only_mentions_deleting_is_not_put_off() {
    let activity_labels = vec![crate::apk::ActivityLabel { activity: "app.ArchiveActivity".into(), label: None }];
    let config = AgentConfig { activity_labels, has_checkpoints: true, ..config() };
    let actions = explore_on(config, |_| ("Main", "Button 'Help'\nButton 'Archive, remove and undo'".to_owned()));
    assert_eq!(actions[0], "touch button \"Archive, remove and undo\"");
}

#[test]
fn a_row_that_mentions_deleting_but_opens_a_page_stops_costing_a_restore() {
    let mut agent = agent(AgentConfig { has_checkpoints: true, ..config() });
    let (mut is_open, mut openings, mut protected_openings) = (false, 0, 0);
    loop {
        let page = match is_open {
            true => ("Sample", "Button 'One'\nButton 'Two'".to_owned()),
            false => ("Main", "Button 'Select, remove and undo'".to_owned()),
        };
        let Decision::Do(choice) =
            agent.next(screen_of(&page), Effect::Done.into(), &Directions::default(), &|_| None).unwrap()
        else {
            break;
        };
        if matches!(choice.action, Action::Key(Key::Back) | Action::Restart) {
            is_open = false;
        } else if touched(Some(&choice.action)).starts_with("Select") {
            is_open = true;
            openings += 1;
            protected_openings += u32::from(choice.checkpoints.save == Some(0));
        }
    }
    assert!(openings > 3, "{openings}");
    assert_eq!(protected_openings, 1);
}

#[test]
fn a_control_that_names_the_change_by_its_title_or_its_id_is_used_first() {
    let changed_labels =
        vec![(crate::apk::ActivityLabel { activity: "app.BackUpActivity".into(), label: None }, [0].into())];
    for (line, name) in [("'Backup, to a file of your choice on this phone'", "Backup"), ("'Go' #back_up", "Go")] {
        let config = AgentConfig { changed_labels: changed_labels.clone(), ..config() };
        let actions = explore_on(config, |_| ("Main", format!("Button 'Help'\nButton {line}\nButton 'About'")));
        assert!(actions[0].starts_with(&format!("touch button \"{name}")), "{actions:?}");
    }
}

#[test]
fn a_change_that_has_run_gives_way_to_one_that_has_not() {
    let label = |name: &str, id| (crate::apk::ActivityLabel { activity: name.into(), label: None }, [id].into());
    for (missed, name) in [(0, "Backup"), (1, "Export")] {
        let mut agent = agent(AgentConfig { changed_labels: vec![label("Backup", 0), label("Export", 1)], ..config() });
        let directions = Directions { missed_changes: [missed].into(), ..Directions::default() };
        let page = ("Main", "Button 'Help'\nButton 'Backup'\nButton 'Export'".to_owned());
        let decision = agent.next(screen_of(&page), Effect::Done.into(), &directions, &|_| None).unwrap();
        assert!(matches!(decision, Decision::Do(choice) if touched(Some(&choice.action)) == name));
    }
}

#[test]
fn a_route_that_comes_no_closer_is_given_up() {
    let buttons = |name: &str| Vec::from_iter(('a'..='t').map(|letter| format!("Button '{name} {letter}'"))).join("\n");
    let mut agent = agent(config());
    let (mut opened, mut is_open) = (std::collections::BTreeSet::new(), false);
    let (mut steps, mut longest_failure) = (0, 0);
    for _ in 0..300 {
        let page = if is_open { ("Offer", buttons("Take")) } else { ("Main", buttons("Open")) };
        let Decision::Do(choice) =
            agent.next(screen_of(&page), Effect::Done.into(), &Directions::default(), &|_| None).unwrap()
        else {
            break;
        };
        for note in agent.take_notes() {
            match note {
                Note::TaskEnded(end) if end.outcome == Outcome::Failed => longest_failure = steps.max(longest_failure),
                Note::TaskStarted { .. } => steps = 0,
                _ => {}
            }
        }
        steps += 1;
        // Each button opens the offer only once.
        is_open =
            !is_open && touched(Some(&choice.action)).starts_with("Open") && opened.insert(choice.action.to_string());
    }
    assert!((1..=8).contains(&longest_failure), "{longest_failure}");
}

#[test]
fn a_screens_settings_are_toggled_in_one_trip() {
    let mut checked = [false; 2];
    let actions = explore(|action| {
        if let Some(index) = ["Sound", "Sync"].iter().position(|name| *name == touched(action)) {
            checked[index] ^= true;
        }
        let [sound, sync] = checked.map(|is_checked| if is_checked { "checked" } else { "" });
        ("Main", format!("CheckBox 'Sound' {sound}\nCheckBox 'Sync' {sync}"))
    });
    let is_toggle = |action: &String| action.starts_with("touch checkbox") && !action.ends_with("at random");
    let trips =
        actions.windows(3).filter(|trip| trip[..2].iter().all(is_toggle) && trip[2] == "leave the app and come back");
    assert!(trips.count() >= 2, "{actions:?}");
}
