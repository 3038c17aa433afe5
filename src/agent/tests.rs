//! The rules policy against small apps made of sketches.

use super::*;
use crate::action::{Action, Key};
use crate::apk::{ActivityLabel, ChangeIds};
use crate::map::Effect;
use crate::memory::Memory;
use crate::persona::Persona;
use crate::screen::Picture;
use crate::screen::build::tree;

/// An activity's name and its sketch.
type Page = (&'static str, String);

/// An environment whose app gives the page after each action, and first with none.
struct SketchedApp<'a> {
    app: &'a mut dyn FnMut(Option<&Action>) -> Page,
    /// The actions, with the checkpoints that were saved and the tasks that began and failed, if `logs_all`.
    log: Vec<String>,
    logs_all: bool,
    actions: u64,
    max_actions: u64,
    crashes_on: Option<&'static str>,
    missed_changes: ChangeIds,
    /// What another agent has added to the map, and then what this one has.
    inbox: Vec<crate::map::Change>,
    outbox: Vec<crate::map::Change>,
}

impl<'a> SketchedApp<'a> {
    fn new(app: &'a mut dyn FnMut(Option<&Action>) -> Page) -> Self {
        Self {
            app,
            log: Vec::new(),
            logs_all: false,
            actions: 0,
            max_actions: 5000,
            crashes_on: None,
            missed_changes: ChangeIds::new(),
            inbox: Vec::new(),
            outbox: Vec::new(),
        }
    }

    /// Returns whether the agent stopped by itself.
    fn explore(&mut self, config: &AgentConfig) -> bool {
        let first = screen_of(&(self.app)(None));
        let (mut map, mut context) = (Map::default(), AgentContext::new(Memory::transient().unwrap()));
        super::explore(self, config, None, (&mut map, &mut context), first).unwrap().is_some()
    }
}

impl Environment for SketchedApp<'_> {
    fn perform(&mut self, action: Action, reason: &str) -> Result<Feedback, Halt> {
        self.actions += 1;
        self.log.push(format!("{action}{}", if reason.starts_with("Chosen at random") { " at random" } else { "" }));
        let crashes = self.crashes_on.is_some_and(|text| action.to_string().contains(text));
        Ok(Feedback::new(screen_of(&(self.app)(Some(&action))), if crashes { Effect::Crashed } else { Effect::Done }))
    }

    fn save_checkpoint(&mut self, number: u32) -> Result<(), Halt> {
        self.log.extend(self.logs_all.then(|| format!("save {number}")));
        Ok(())
    }

    fn restore_checkpoint(&mut self, _: u32) -> Result<(), Halt> {
        Ok(())
    }

    fn launch_base_build(&mut self) -> Result<Feedback, Halt> {
        Err(Halt)
    }

    fn launch_with_no_data(&mut self) -> Result<Feedback, Halt> {
        Err(Halt)
    }

    fn picture(&mut self) -> Option<Picture> {
        None
    }

    fn publish(&mut self, map: &mut Map, context: &mut AgentContext) -> Result<(), Halt> {
        self.outbox.extend(map.take_changes());
        for note in context.notes.drain(..).filter(|_| self.logs_all) {
            match note {
                Note::TaskStarted { .. } => self.log.push("task".to_owned()),
                Note::TaskEnded(end) if end.outcome == Outcome::Failed => self.log.push("failed".to_owned()),
                _ => {}
            }
        }
        Ok(())
    }

    fn receive(&mut self, map: &mut Map, _: &mut AgentContext, _: bool) -> Result<Directions, Halt> {
        map.merge(std::mem::take(&mut self.inbox));
        let directions =
            Directions { actions: self.actions, missed_changes: self.missed_changes.clone(), ..Directions::default() };
        if self.actions < self.max_actions { Ok(directions) } else { Err(Halt) }
    }
}

/// Explores until the agent stops.
fn explore(app: impl FnMut(Option<&Action>) -> Page) -> Vec<String> {
    explore_on(config(), app)
}

fn explore_on(config: AgentConfig, mut app: impl FnMut(Option<&Action>) -> Page) -> Vec<String> {
    let mut run = SketchedApp::new(&mut app);
    assert!(run.explore(&config), "it never stops: {:?}", run.log.last());
    run.log
}

fn config() -> AgentConfig {
    AgentConfig {
        strategy: Strategy::Rules,
        seed: 1,
        persona: Persona::load("jade").unwrap(),
        shard: Shard::default(),
        app: AppFacts::default(),
        changed_labels: Vec::new(),
        checks: Vec::new(),
        network_faults: Vec::new(),
        configuration: Default::default(),
        now: None,
        has_guards: true,
        goals_only: false,
        finds_problems: false,
        tests_update: false,
        is_simulated: false,
        has_checkpoints: false,
        has_network: false,
        data_share: 0.0,
    }
}

fn with_activity(activity: &str, label: Option<&str>) -> AgentConfig {
    let activity_labels = vec![ActivityLabel { activity: activity.into(), label: label.map(Into::into) }];
    AgentConfig { app: AppFacts { activity_labels, ..AppFacts::default() }, ..config() }
}

/// The page that is named Dialog lies over another.
fn screen_of((activity, sketch): &Page) -> Screen {
    let mut screen = Screen::new(&tree(activity, sketch));
    screen.overlay = (*activity == "Dialog").then(|| "dialog".to_owned());
    screen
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
        let sketch = "Button 'Alpha'\nButton 'Beta'\nButton 'Settings'\nButton 'Your orders'";
        explore_on(with_activity(activity, label), |_| ("Main", sketch.to_owned())).remove(0)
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
    let mut app = |_: Option<&Action>| ("Main", "Button 'One'\nButton 'Two'\nButton 'Three'\nButton 'Four'".to_owned());
    let (mut touches, mut shared) = (std::collections::BTreeSet::new(), Vec::new());
    for turn in 0..4 {
        let inbox = serde_json::from_value(serde_json::json!(shared)).unwrap();
        let mut run = SketchedApp { inbox, max_actions: 1, ..SketchedApp::new(&mut app) };
        run.explore(&config());
        touches.extend(run.log);
        // Every other agent has only claimed its control, and has not yet said what came of it.
        let is_told = |change: &crate::map::Change| turn % 2 == 0 || !matches!(change, crate::map::Change::Try { .. });
        shared.extend(run.outbox.into_iter().filter(is_told));
    }
    assert_eq!(Vec::from_iter(touches), ["Four", "One", "Three", "Two"].map(|name| format!("touch button \"{name}\"")));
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
fn each_settings_dialog_gets_edge_case_values_though_all_have_the_same_field() {
    let (mut open, mut value, mut saved) = (None, String::new(), Vec::new());
    explore(|action| {
        match (action, touched(action)) {
            (Some(Action::SetText { text, .. }), _) => value = text.replace('\'', ""),
            (Some(Action::Key(Key::Back) | Action::Restart), _) => open = None,
            (_, name @ ("Port" | "Period" | "Distance")) => (open, value) = (Some(name.to_owned()), "5".to_owned()),
            (_, "OK") => saved.extend(open.take().map(|name| format!("{name}={value}"))),
            _ => {}
        }
        match &open {
            Some(name) => {
                ("Dialog", format!("TextView '{name}'\nEditText '{value}' hint=Value type=2\nButton 'OK' #button1"))
            }
            None => ("Settings", "Button 'Port'\nButton 'Period'\nButton 'Distance'".to_owned()),
        }
    });
    for name in ["Port", "Period", "Distance"] {
        assert!(saved.contains(&format!("{name}=")), "{saved:?}");
    }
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
    let mut form = |_: Option<&Action>| ("Main", "EditText '' #trap\nEditText '' #city\nButton 'Save'".to_owned());
    let mut run = SketchedApp { crashes_on: Some("trap"), max_actions: 20, ..SketchedApp::new(&mut form) };
    run.explore(&config());
    let actions = run.log;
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
    let is_used = |steps: &[String]| {
        steps[0].contains("not an address") && steps[1..] == ["touch button \"OK\"", "touch button \"Refresh\""]
    };
    assert!(actions.windows(3).any(is_used), "{actions:?}");
    assert!(refreshed_with.contains(&"not an address".to_owned()));
}

#[test]
fn with_checkpoints_a_row_that_only_mentions_deleting_is_not_put_off() {
    let config = AgentConfig { has_checkpoints: true, ..with_activity("app.ArchiveActivity", None) };
    let actions = explore_on(config, |_| ("Main", "Button 'Help'\nButton 'Archive, remove and undo'".to_owned()));
    assert_eq!(actions[0], "touch button \"Archive, remove and undo\"");
}

#[test]
fn a_row_that_mentions_deleting_but_opens_a_page_stops_costing_a_restore() {
    let mut is_open = false;
    let mut app = |action: Option<&Action>| {
        is_open = !matches!(action, Some(Action::Key(Key::Back) | Action::Restart))
            && (is_open || touched(action).starts_with("Select"));
        match is_open {
            true => ("Sample", "Button 'One'\nButton 'Two'".to_owned()),
            false => ("Main", "Button 'Select, remove and undo'".to_owned()),
        }
    };
    let mut run = SketchedApp { logs_all: true, ..SketchedApp::new(&mut app) };
    assert!(run.explore(&AgentConfig { has_checkpoints: true, ..config() }));
    run.log.retain(|line| line != "task");
    let opens = |line: &String| line.trim_end_matches(" at random") == "touch button \"Select, remove and undo\"";
    let openings = run.log.iter().filter(|line| opens(line)).count();
    let protected_openings = run.log.windows(2).filter(|pair| pair[0] == "save 0" && opens(&pair[1])).count();
    assert!(openings > 3, "{openings}");
    assert_eq!(protected_openings, 1);
}

#[test]
fn a_control_that_names_the_change_by_its_title_or_its_id_is_used_first() {
    let changed_labels = vec![(ActivityLabel { activity: "app.BackUpActivity".into(), label: None }, [0].into())];
    for (line, name) in [("'Backup, to a file of your choice on this phone'", "Backup"), ("'Go' #back_up", "Go")] {
        let config = AgentConfig { changed_labels: changed_labels.clone(), ..config() };
        let actions = explore_on(config, |_| ("Main", format!("Button 'Help'\nButton {line}\nButton 'About'")));
        assert!(actions[0].starts_with(&format!("touch button \"{name}")), "{actions:?}");
    }
}

#[test]
fn a_change_that_has_run_gives_way_to_one_that_has_not() {
    let label = |name: &str, id| (ActivityLabel { activity: name.into(), label: None }, [id].into());
    for (missed, name) in [(0, "Backup"), (1, "Export")] {
        let mut page = |_: Option<&Action>| ("Main", "Button 'Help'\nButton 'Backup'\nButton 'Export'".to_owned());
        let mut run = SketchedApp { missed_changes: [missed].into(), max_actions: 1, ..SketchedApp::new(&mut page) };
        run.explore(&AgentConfig { changed_labels: vec![label("Backup", 0), label("Export", 1)], ..config() });
        assert_eq!(run.log, [format!("touch button \"{name}\"")]);
    }
}

#[test]
fn a_route_that_comes_no_closer_is_given_up() {
    let buttons = |name: &str| Vec::from_iter(('a'..='t').map(|letter| format!("Button '{name} {letter}'"))).join("\n");
    let (mut opened, mut is_open) = (std::collections::BTreeSet::new(), false);
    let mut app = |action: Option<&Action>| {
        // Each button opens the offer only once.
        is_open = !is_open && touched(action).starts_with("Open") && opened.insert(touched(action).to_owned());
        if is_open { ("Offer", buttons("Take")) } else { ("Main", buttons("Open")) }
    };
    let mut run = SketchedApp { logs_all: true, max_actions: 300, ..SketchedApp::new(&mut app) };
    run.explore(&config());
    let tasks = run.log.split(|line| line == "task");
    let longest_failure = tasks.filter_map(|task| task.iter().position(|line| line == "failed")).max().unwrap_or(0);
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

#[test]
fn a_form_that_has_made_an_entry_makes_two_more_with_other_titles() {
    let (mut is_editing, mut title, mut entries) = (false, String::new(), Vec::new());
    let mut app = |action: Option<&Action>| {
        match (action, touched(action)) {
            (Some(Action::SetText { text, .. }), _) => title = text.replace('\'', ""),
            (Some(Action::Key(Key::Back) | Action::Restart), _) => is_editing = false,
            (_, "Add") => (is_editing, title) = (true, String::new()),
            (_, "Save") => {
                entries.push(title.clone());
                is_editing = false;
            }
            _ => {}
        }
        let rows: String = entries.iter().map(|entry| format!("\n TextView '{entry}'")).collect();
        match is_editing {
            true => ("Editor", format!("EditText '{title}' hint=Title\nButton 'Save'")),
            false => ("Main", format!("Button 'Help'\nButton 'About'\nButton 'Add'\nListView{rows}")),
        }
    };
    let mut run = SketchedApp { max_actions: 20, ..SketchedApp::new(&mut app) };
    run.explore(&config());
    assert_eq!(run.log[0], "touch button \"Add\"");
    assert_eq!(entries[..3], ["Garden plans", "Garden plans 2", "Garden plans 3"]);
}
