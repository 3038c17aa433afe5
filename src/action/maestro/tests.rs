use std::path::Path;

use proptest::prelude::*;

use super::*;
use crate::action::{Script, Values};
use crate::screen::build::screen;

fn read_commands(commands: &str) -> Result<Script, String> {
    let mut values = Values::default();
    values.set("USER", "jade".into());
    values.declare("PIN");
    read(&format!("appId: a.b\n---\n{commands}"), Path::new("flow.yaml"), &values)
}

fn only_command(command: &str) -> CommandKind {
    read_commands(&format!("- {command}")).unwrap().flow.unwrap().commands.commands.remove(0).kind
}

/// The line of the sketch that the selector finds, from 0.
fn found(selector: &str, sketch: &str) -> Option<i32> {
    let CommandKind::Copy(selector) = only_command(&format!("copyTextFrom: {selector}")) else { unreachable!() };
    selector.find(&screen(sketch), "Tea")?.key
}

#[test]
fn a_text_is_a_pattern_for_the_whole_in_any_case_or_else_stands_for_itself() {
    let sketch = "TextView 'Green tea'\nTextView 'Total (2'\nEditText hint=Title\nTextView '1+1' #sum\nTextView 'PIN ${PIN}'\nTextView '007'";
    let cases = [
        ("green TEA", Some(0)),
        ("tea", None),
        (".*${maestro.copiedText}", Some(0)),
        ("(?-i)green tea", None),
        ("(?!Red).* tea", Some(0)),
        ("total (2", Some(1)),
        ("Title", Some(2)),
        ("1+1", Some(3)),
        (r"\Q1+\E.", Some(3)),
        ("{id: s.m}", Some(3)),
        ("{id: 'app:id/sum'}", Some(3)),
        ("{id: su}", None),
        ("pin ${PIN}.*", Some(4)),
        ("007", Some(5)),
        ("x)|(?:Green tea", None),
    ];
    for (selector, line) in cases {
        assert_eq!(found(selector, sketch), line, "{selector}");
    }
}

#[test]
fn the_deepest_and_then_a_clickable_element_is_taken_unless_there_is_an_index() {
    let sketch = "TextView 'Add'\nLinearLayout 'Add' #card\n TextView 'Add'\n CheckBox checked\nButton 'Add'\nButton 'Off' disabled";
    let cases = [
        ("Add", Some(4)),
        ("{text: Add, index: 1}", Some(2)),
        ("{text: Add, index: -3}", Some(0)),
        ("{text: Add, index: 3}", None),
        ("{text: Add, childOf: {id: card}}", Some(2)),
        ("{containsChild: {checked: true}}", Some(1)),
        ("{id: card, containsDescendants: [Add, Off]}", None),
        ("{text: Add, above: {checked: true}}", Some(0)),
        ("{enabled: false, below: Add}", Some(5)),
        ("{text: Add, height: 49, tolerance: 0}", None),
    ];
    for (selector, line) in cases {
        assert_eq!(found(selector, sketch), line, "{selector}");
    }
}

#[test]
fn a_negative_timeout_is_the_default() {
    assert_eq!(
        only_command("scrollUntilVisible: {element: Tea, timeout: -200}"),
        only_command("scrollUntilVisible: {element: Tea}")
    );
}

#[test]
fn variables_have_defaults_and_comparisons_and_a_secret_stays_a_placeholder() {
    let cases = [
        ("${USER}-${PIN}", "jade-${PIN}"),
        ("${NAME || 'Tea'} ${USER || 'Tea'}", "Tea jade"),
        (r"\${USER} ${MAESTRO_FILENAME}", "${USER} flow"),
        ("${USER == 'jade'} ${maestro.platform !== 'android'}", "true false"),
    ];
    for (written, typed) in cases {
        assert_eq!(only_command(&format!("inputText: {written}")), CommandKind::Input(typed.into()));
    }
    assert_eq!(read_commands("- inputText: ${PIN}").unwrap().typed_texts(), ["${PIN}"]);
}

#[test]
fn what_is_not_supported_is_refused_with_its_name_and_line() {
    let cases = [
        ("- back\n- evalScript: ${output.a = 1}", "line 4: the command `evalScript` is not supported"),
        ("- repeat:\n    times: 2\n    commands:\n      - assertWithAI: Fine", "line 6: the command `assertWithAI`"),
        ("- tapOn:\n    css: .save", "line 4: `css` is not supported"),
        ("- inputText: ${1 + 1}", "line 3: ${1 + 1} is JavaScript"),
        ("- assertTrue: ${PIN == '1'}", "is JavaScript"),
        ("- assertNotVisible: ${TITEL}", "pass --env TITEL=VALUE"),
        ("- runFlow: {env: {A: '${B}'}, commands: [inputText: '${A}']}", "pass --env B=VALUE"),
        ("- launchApp: c.d", "line 3: `launchApp` for another app, c.d"),
        ("- pressKey: Lock", "`Lock` is not supported"),
        ("- takeScreenshot: ../up", "a relative path"),
        ("- runFlow: absent.yaml", "line 3: in absent.yaml: No such file"),
        ("- tapOn: Save\n  optional: true", "with its options indented"),
    ];
    for (commands, expected) in cases {
        let why = read_commands(commands).unwrap_err();
        assert!(why.contains(expected), "{why}");
    }
}

#[test]
fn a_workspace_chooses_its_tests_by_path_and_by_tag() {
    let workspace = |yaml: &str| serde_saphyr::from_str::<Workspace>(yaml).unwrap();
    let paths = ["a.yaml", "cart/b.yaml", "cart/parts/c.yaml"].map(Path::new);
    let chosen = |yaml: &str| paths.map(|path| workspace(yaml).has_test_at(path));
    assert_eq!(chosen("{}"), [true, false, false]);
    assert_eq!(chosen("flows: cart/*"), [false, true, false]);
    assert_eq!(chosen("flows: ['**', '!cart/parts/**']"), [true, true, false]);
    let tags = workspace("{includeTags: [smoke], excludeTags: slow}");
    let takes = |names: &[&str]| tags.takes_tags(&Vec::from_iter(names.iter().map(ToString::to_string)));
    assert_eq!([takes(&["smoke"]), takes(&[]), takes(&["smoke", "slow"])], [true, false, false]);
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn any_text_is_read_or_refused(text in "- (tapOn|swipe|repeat|travel|inputText|launchApp): (text|times|point|commands|[ {}:,\n&*$%1'\\[\\]-]|\\PC){0,30}") {
        prop_assert!(read_commands(&text).err().is_none_or(|why| !why.is_empty() && !why.contains('\n')));
    }

    #[test]
    fn a_text_finds_itself_whatever_it_holds(text in "\\PC{1,20}") {
        let mut shown = crate::screen::build::tree("Main", "TextView");
        shown.windows[0].nodes[1].text.clone_from(&text);
        let selector = Selector { text: Some(text), ..Selector::default() };
        prop_assert!(selector.find(&crate::screen::Screen::new(&shown), "").is_some());
    }
}
