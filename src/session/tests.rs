//! Recovery, against a device that plays back what it is told to.

use std::collections::VecDeque;

use super::*;
use crate::action::Key;
use crate::crash::LogEntry;
use crate::device::{DeviceInfo, DeviceKind};
use crate::persona::Persona;
use crate::screen::Tree;
use crate::screen::build::tree;

#[derive(Default)]
struct Scripted {
    trees: VecDeque<Tree>,
    stale_once: bool,
    log: Vec<String>,
    /// One of these comes with each call.
    later_logs: VecDeque<String>,
    calls: Vec<String>,
}

impl Scripted {
    fn note(&mut self, call: &str) -> Result<(), DeviceError> {
        self.calls.push(call.to_owned());
        Ok(())
    }
}

impl Device for Scripted {
    fn info(&self) -> DeviceInfo {
        DeviceInfo { kind: DeviceKind::Jvm, api: 35 }
    }
    fn capabilities(&self) -> Capabilities {
        let is_simulated = self.info().kind == DeviceKind::Jvm;
        Capabilities {
            is_simulated,
            has_virtual_clock: is_simulated,
            has_network: true,
            may_clear_data: true,
            has_checkpoints: false,
            draws_toasts: !is_simulated,
            app_can_outlive_crash: !is_simulated,
        }
    }
    fn launch(&mut self) -> Result<(), DeviceError> {
        self.note("launch")
    }
    fn stop(&mut self) -> Result<(), DeviceError> {
        self.note("stop")
    }
    fn kill(&mut self) -> Result<(), DeviceError> {
        self.stop()
    }

    fn configure(&mut self, _: &crate::configuration::Configuration) -> Result<(), DeviceError> {
        Ok(())
    }

    fn clear_data(&mut self) -> Result<(), DeviceError> {
        self.note("clear")
    }
    fn snapshot(&mut self) -> Result<Tree, DeviceError> {
        Ok(self.trees.pop_front().unwrap_or_default())
    }
    fn perform(&mut self, gesture: &Gesture) -> Result<(), DeviceError> {
        if std::mem::take(&mut self.stale_once) {
            return Err(DeviceError::Stale);
        }
        match gesture {
            Gesture::Tap { node, .. } => self.note(&format!("tap {}", node.unwrap())),
            Gesture::SetText { text, .. } => {
                self.log.push(format!("the app logs {text}"));
                self.note(&format!("type {text}"))
            }
            Gesture::Wait { .. } => Ok(()),
            Gesture::Key(KeyCode::BACK) => self.note("Back"),
            other => self.note(&format!("{other:?}")),
        }
    }
    fn screenshot(&mut self) -> Result<Option<Vec<u8>>, DeviceError> {
        Ok(None)
    }
    fn drain_log(&mut self) -> Vec<String> {
        self.log.extend(self.later_logs.pop_front());
        std::mem::take(&mut self.log)
    }
}

/// All that the listener was told.
#[derive(Default)]
struct Transcript {
    text: String,
    activities: Vec<String>,
    crashes: Vec<String>,
}

impl Listener for Transcript {
    fn after_step(&mut self, step: &Step) -> io::Result<()> {
        self.text += &format!("{step:?}\n");
        self.activities.extend(step.activities.clone());
        for entry in &step.log.entries {
            if let LogEntry::Crash(crash) = entry {
                self.crashes.push(crash.headline());
            }
        }
        Ok(())
    }
}

struct Outcome {
    calls: Vec<String>,
    effect: Effect,
    transcript: Transcript,
}

/// Launches, performs the action that `choose` picks for the first screen, and recovers.
fn perform_as(origin: Origin, mut device: Scripted, choose: impl FnOnce(&Screen) -> Action) -> Outcome {
    let rules = ["activity:Vault", "text:Wipe"].map(|rule| rule.parse().unwrap());
    let deny = DenyRules { user: rules.into(), built_in: true, has_network: false };
    let secrets = Secrets::new(&Persona::load("jade").unwrap(), &[]).unwrap();
    let config = SessionConfig {
        package: "app",
        secrets: &secrets,
        deny: &deny,
        mapping: None,
        configuration: &Default::default(),
        translations: &Default::default(),
    };
    let mut session = Session::new(&mut device, config, Transcript::default());
    let screen = session.launch(false, origin).unwrap();
    let effect = session.perform(choose(&screen), origin).unwrap().effect;
    session.recover(origin).unwrap();
    let transcript = session.listener;
    Outcome { calls: device.calls.split_off(1), effect, transcript }
}

/// Works the first widget: a field gets the password, and anything else a touch.
fn one_action(trees: impl IntoIterator<Item = Tree>, stale_once: bool) -> Outcome {
    let device = Scripted { trees: trees.into_iter().collect(), stale_once, ..Scripted::default() };
    perform_as(Origin::Explorer, device, |screen| {
        let target = screen.widgets[0].locator.clone();
        match screen.widgets[0].field {
            Some(_) => Action::SetText { target, text: "${password}".into() },
            None => Action::Touch { target },
        }
    })
}

fn ours(sketch: &str) -> Tree {
    tree("Main", sketch)
}

fn browser() -> Tree {
    let mut tree = ours("Button 'Buy'");
    tree.windows[0].package = "browser".into();
    tree
}

#[test]
fn a_target_that_moved_is_found_again() {
    let moved = || ours("Button 'Delete' key=1\nButton 'Save' key=2");
    let outcome = one_action([ours("Button 'Save' key=1"), moved(), moved()], true);
    assert_eq!((outcome.calls, outcome.effect), (vec!["tap 2".to_owned()], Effect::Done));
}

#[test]
fn a_target_that_is_gone_is_refused() {
    let replaced = || ours("Button 'Delete' key=1");
    let outcome = one_action([ours("Button 'Save' key=1"), replaced(), replaced()], true);
    assert!(outcome.calls.is_empty());
    assert!(matches!(outcome.effect, Effect::Refused(_)));
}

#[test]
fn from_another_app_it_goes_back_and_then_relaunches() {
    let home = || ours("Button 'Help'");
    let outcome = one_action([home(), browser(), home()], false);
    assert_eq!((outcome.calls.join(" "), outcome.effect), ("tap 0 Back".to_owned(), Effect::Detour));
    let outcome = one_action([home(), browser(), browser(), browser(), home()], false);
    assert_eq!((outcome.calls.join(" "), outcome.effect), ("tap 0 Back Back launch".to_owned(), Effect::LeftApp));
}

#[test]
fn enter_is_refused_only_to_the_explorer_and_only_beside_a_denied_control_that_could_send_a_form() {
    let presses_enter = |origin, button: &str| {
        let trees = vec![ours(&format!("EditText focused\nButton '{button}'")); 2].into();
        !perform_as(origin, Scripted { trees, ..Scripted::default() }, |_| Action::Key(Key::Enter)).calls.is_empty()
    };
    assert!(!presses_enter(Origin::Explorer, "Wipe") && !presses_enter(Origin::Explorer, "Pay now"));
    assert!(presses_enter(Origin::Explorer, "Search") && presses_enter(Origin::Explorer, "Sign out"));
    assert!(presses_enter(Origin::Setup, "Wipe") && presses_enter(Origin::User, "Wipe"));
}

#[test]
fn a_refusal_names_its_rule_and_touches_nothing() {
    let sketch = "Button 'Wipe'\nEditText focused";
    let target = Screen::new(&ours(sketch)).widgets[0].locator.clone();
    let mut short = ours(sketch);
    short.height = 100;
    for action in [Action::Touch { target }, Action::Tap { x: 500, y: 250 }, Action::Key(Key::Enter)] {
        let device = Scripted { trees: vec![short.clone(); 2].into(), ..Scripted::default() };
        let outcome = perform_as(Origin::Explorer, device, |_| action);
        let Effect::Refused(why) = outcome.effect else { panic!("{:?}", outcome.calls) };
        assert!(why.ends_with("denied by the rule \"text:Wipe\"") && outcome.calls.is_empty(), "{why}");
    }
}

#[test]
fn a_denied_activity_is_left_at_once_and_is_not_coverage() {
    let home = || ours("Button 'Open'");
    let outcome = one_action([home(), tree("Vault", "Button 'Burn'"), home()], false);
    assert_eq!(outcome.transcript.activities, ["app.Main", "app.Main"]);
    assert_eq!((outcome.calls.join(" "), outcome.effect), ("tap 0 Back".to_owned(), Effect::Detour));
}

#[test]
fn an_app_that_no_longer_starts_has_its_data_cleared_and_says_so() {
    let nothing = std::iter::repeat_n(Tree::default(), 13);
    let outcome =
        one_action([ours("Button 'Break'")].into_iter().chain(nothing).chain([ours("Button 'Break'")]), false);
    assert_eq!(outcome.calls.join(" "), "tap 0 launch stop launch stop launch clear launch");
    assert!(outcome.transcript.text.contains("so that was cleared"));
}

#[test]
fn a_dart_error_is_tied_to_a_process_that_started_earlier() {
    let logs =
        ["I/ActivityManager(5): Start proc 77:app/u0a1", "E/flutter(77): Unhandled Exception: FormatException: x"];
    let mut device = Scripted { later_logs: logs.map(str::to_owned).into(), ..Scripted::default() };
    let config = SessionConfig {
        package: "app",
        secrets: &Secrets::default(),
        deny: &DenyRules::default(),
        mapping: None,
        configuration: &Default::default(),
        translations: &Default::default(),
    };
    let mut session = Session::new(&mut device, config, Transcript::default());
    assert!(session.launch(false, Origin::Explorer).is_err());
    assert_eq!(session.listener.crashes, ["FormatException"]);
}

#[test]
fn the_password_reaches_the_field_and_nothing_else() {
    let outcome = one_action([ours("EditText password"), ours("TextView 'You typed Tea-and-maps-42'")], false);
    assert_eq!(outcome.calls, ["type Tea-and-maps-42"]);
    assert!(
        outcome.transcript.text.contains("You typed ${password}")
            && outcome.transcript.text.contains("the app logs ${password}")
    );
    assert!(!outcome.transcript.text.contains("Tea-and-maps-42"));
}
