use proptest::prelude::*;

use super::*;
use crate::screen::build::screen;
use crate::screen::{Denial, Locator, Role, Widget};

/// The position of the widget that the step finds.
fn found(step: &str, sketch: &str) -> Option<usize> {
    let (script, screen) = (Script::parse(&format!("steps:\n- {step}")).unwrap(), screen(sketch));
    let action = script.steps.last()?.on(&screen)?;
    screen.widgets.iter().position(|widget| widget.locator == *action.target().unwrap().0)
}

#[test]
fn a_target_is_found_across_themes_days_and_readers_but_not_in_another_dialog() {
    assert_eq!(found("touch: {name: No}", "Button 'Yes'\nButton 'NO'"), Some(1));
    assert_eq!(
        found("touch: {role: button, name: Add, nth: 1}", "Button 'Add'\nCheckBox 'Add'\nButton 'Add'"),
        Some(2)
    );
    assert_eq!(found("touch: {role: button, name: Add, nth: 1}", "Button 'Add'"), None);
    assert_eq!(found("touch: {role: button, name: Add, resource_id: b}", "Button 'Add' #a\nButton 'Add' #b"), Some(1));
    assert_eq!(found("touch: {role: button, name: '10:30'}", "Button 'Set'\nButton '11:45'"), Some(1));
    assert_eq!(found("touch: {resource_id: save}", "Button 'Keep'\nButton 'Speichern' #save"), Some(1));
    assert_eq!(found("set_text: {role: textbox, name: Email, resource_id: e, text: 007}", "EditText #e"), Some(0));
    assert_eq!(found("touch: {role: button, name: OK, resource_id: button1}", "Button 'Delete' #button1"), None);
}

#[test]
fn a_row_of_data_can_be_replaced_by_a_similar_one_and_a_menus_row_cannot() {
    let list = screen("ListView\n TextView 'Open file'\n TextView 'Tea, added 9 May, 2 cups'");
    let substitute = |name: &str| {
        let script = Script::parse(&format!("steps:\n- touch: {{role: row, name: '{name}'}}")).unwrap();
        script.steps[0].on_similar_row(&list).map(|action| action.to_string())
    };
    assert_eq!(substitute("Coffee, added 1 May, 3 cups").unwrap(), "touch row \"Tea, added 9 May, 2 cups\"");
    assert_eq!(substitute("Delete file"), None);
}

#[test]
fn a_faulty_script_says_what_is_wrong() {
    let cases = [
        ("format: 4\nstages: []", "format 4"),
        ("steps:\n- touch: {name: Save, ignore: case}", "digits"),
        ("steps:\n- expect: {checked: true}", "step 1 describes nothing"),
        ("steps:\n- expect: {matches: '('}", "regular expression"),
        ("steps:\n- expect: {nmae: Tea}", "nmae"),
        ("steps:\n- touch: [a, b]", "not a list"),
        ("let: {title: prose}\nsteps: []", "`let: title` needs word"),
        ("steps:\n- back\n- set_text: {name: Title}", "step 2 needs a text"),
        ("steps:\n- touch: {text: Save}", "is its name"),
        ("steps:\n- touch: {nmae: Save}", "nmae"),
        ("steps:\n- shake", "shake"),
        ("steps:\n- wait: 2", "such as 2s"),
        ("steps:\n- touch: {name: Skip, optional: true}", "`optional` on a line of its own"),
        ("steps:\n- touch: Skip\n  back:", "one action"),
        ("steps:\n- steps: [back]\n  optional: true", "use `if`"),
        ("steps:\n- touch: {role: row, in: {matches: '('}}", "regular expression"),
        ("steps:\n- expect_notification: {role: row}", "takes a name, matches or count"),
        ("steps:\n- expect_intent: {acton: SEND}", "acton"),
        ("steps:\n- expect_screenshot: ../up", "needs a name of"),
        ("steps:\n- press: any", "one of the keys"),
        ("step: []", "step"),
        ("# nothing yet\n", "it has no steps"),
    ];
    for (yaml, expected) in cases {
        assert!(Script::parse(yaml).unwrap_err().contains(expected), "{:?}", Script::parse(yaml));
    }
}

#[test]
fn every_kind_of_action_is_written_on_one_line_and_read_back() {
    let steps = crate::action::table::tests::examples().into_iter().map(ScriptStep::from).collect();
    let script = Script { app: Some("a.b".into()), steps, ..Script::default() };
    let yaml = script.to_yaml(&["A comment.".to_owned()]);
    insta::assert_snapshot!(yaml);
    assert_eq!(Script::parse(&yaml), Ok(script));
    assert_eq!(Script::parse(&Script::default().to_yaml(&[])), Ok(Script::default()));
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn whatever_an_app_says_a_script_reads_back_the_same(name in "(?s).*", text in "(?s).*", nth in 0..3_usize, millis in 0..99_000_u64) {
        let target = Locator { role: Role::Textbox, name: name.clone(), nth, resource_id: text.clone() };
        let that = Box::new(Expectation { value: Some(text.clone()), ..Expectation::default() });
        let actions = [Action::Expect { that }, Action::ScrollTo { text: text.clone() }, Action::SetText { target, text }, Action::Wait { millis }, Action::Tap { x: 1, y: 1000 }, Action::Restart];
        let script = Script { app: Some("a.b".into()), keep_data: true, steps: actions.map(ScriptStep::from).into(), ..Script::default() };
        prop_assert_eq!(Script::parse(&script.to_yaml(&[name])), Ok(script));
    }

    #[test]
    fn any_text_is_read_or_refused(yaml in "(steps:\n- )?(touch|[ {}:,\n&*a-]|\\PC){0,30}") {
        prop_assert!(Script::parse(&yaml).err().is_none_or(|why| !why.is_empty() && !why.contains('\n')));
    }
}

#[test]
fn a_comment_ends_at_a_lone_carriage_return() {
    assert_eq!(Script::parse("# Old line ends\rsteps:\r  - back\r").unwrap().steps.len(), 1);
}

#[test]
fn a_bare_name_is_taken_as_it_is_written_and_may_be_one_of_a_rows_texts() {
    let sketch = "Button 'Yes'\nButton 'No'\nButton '7'\nButton '007'\nButton '1.50'\nListView\n LinearLayout\n  TextView 'Tea'\n  TextView 'May'";
    for (name, position) in [("Yes", 0), ("No # é", 1), ("7", 2), ("007", 3), ("1.50", 4), ("Tea", 5)] {
        assert_eq!(found(&format!("wait: 1s # 茶\n- touch: {name}"), sketch), Some(position), "{name}");
    }
}

/// The name of the widget that the script's first step finds.
fn found_by(yaml: &str, screen: &Screen) -> Option<String> {
    Some(Script::parse(yaml).unwrap().steps[0].on(screen)?.target()?.0.to_string())
}

#[test]
fn a_script_with_an_assertion_finds_no_control_of_another_name() {
    let screen = screen(
        "ListView\n TextView 'Invoice 2' #row\nButton '11:45'\nEditText #edit hint=Amount\nSpinner 'Blue' #colour clickable",
    );
    let steps = [
        "touch: Invoice 1",
        "long_touch: {role: row, name: Invoice 1, resource_id: row}",
        "touch: '10:30'",
        "set_text: {role: textbox, name: Title, resource_id: edit, text: a}",
        "touch: {role: dropdown, name: Red, resource_id: colour}",
    ];
    for step in steps {
        for format in ["", "format: 1", "format: 2", "format: 3"] {
            for assertion in ["expect: Paid", "expect_not: Paid", "scroll_to: Paid"] {
                assert_eq!(found_by(&format!("{format}\nsteps:\n- {step}\n- {assertion}"), &screen), None, "{step}");
            }
        }
        assert_eq!(found_by(&format!("format: 3\nsteps:\n- {step}"), &screen), None, "{step}");
    }
}

#[test]
fn a_step_ignores_only_what_it_says() {
    let screen = screen("CheckBox\nButton 'Invoice 2, Tue, Jun 3, 2027 9:05 AM' #open");
    let finds = |name: &str, ignore: &str| {
        let yaml = format!("format: 3\nsteps:\n- touch: {{name: '{name}', ignore: {ignore}}}\n- expect: Paid");
        found_by(&yaml, &screen).is_some()
    };
    assert!(finds("Invoice 2, Mon, May 31, 2027 11:45 PM", "dates"));
    assert!(!finds("Invoice 1, Tue, Jun 3, 2027 9:05 AM", "dates"));
    assert!(finds("Invoice 1, Tue, Jun 3, 2027 9:05 AM", "digits"));
    assert!(!finds("Receipt 2, Tue, Jun 3, 2027 9:05 AM", "digits"));
    assert!(!finds("42", "digits"));
}

#[test]
fn a_recorded_script_says_where_it_matches_loosely() {
    let screen =
        screen("Button 'Invoice 1'\nButton 'Tea, 2027-03-14'\nButton 'Save'\nEditText #title hint=Title clickable");
    let touches = || screen.widgets.iter().map(|widget| Action::Touch { target: widget.locator.clone() });
    let ignored = |steps| {
        let yaml = Script { steps, ..Script::default() }.to_yaml(&[]);
        assert!(yaml.starts_with("format: 3\n"));
        let touches = yaml.lines().filter(|line| line.contains("touch:"));
        Vec::from_iter(touches.map(|line| line.split_once("ignore: ").map_or("", |(_, rest)| rest).replace('}', "")))
    };
    assert_eq!(ignored(ScriptStep::recorded(touches())), ["digits", "digits", "", "name"]);
    let expect = Action::Expect { that: Box::new(Expectation::named("Paid")) };
    assert_eq!(ignored(ScriptStep::recorded(touches().chain([expect]))), ["", "dates", "", ""]);
}

#[test]
fn format_1_finds_controls_that_have_since_been_named_for_the_text_beside_them() {
    let mut tree = crate::screen::build::tree(
        "Main",
        "TextView 'Sync'\nCheckBox\nTextView 'Dark'\nCheckBox #night\nEditText\n TextView 'Title'\n TextView '0/20'",
    );
    let nodes = &mut tree.windows[0].nodes;
    (nodes[1].bounds, nodes[3].bounds) = (nodes[2].bounds, nodes[4].bounds);
    let screen = Screen::new(&tree);
    for (step, expected) in [
        ("touch: {role: checkbox}", "checkbox \"Sync\""),
        ("touch: {role: checkbox, name: night, resource_id: night}", "checkbox \"Dark\""),
        ("set_text: {role: textbox, name: 'Title, 0/20', text: a}", "textbox \"Title\""),
    ] {
        assert_eq!(found_by(&format!("format: 1\nsteps:\n- {step}"), &screen).as_deref(), Some(expected));
        assert_eq!(found_by(&format!("format: 3\nsteps:\n- {step}"), &screen), None);
    }
}

#[test]
fn no_other_control_stands_in_for_a_denied_one() {
    let mut screen = screen(
        "ListView\n LinearLayout\n  CheckBox 'Tea'\n  TextView 'Tea'\n  TextView 'Today'\nButton 'Item 1'\nButton 'Item 2'\nButton 'Go' #a\nButton 'Go' #b",
    );
    screen.deny(|Widget { locator, .. }, _| {
        let is_denied = ["Tea, Today", "Item 1"].contains(&locator.name.as_str()) || locator.resource_id == "a";
        Vec::from_iter(is_denied.then(|| Denial { rule: "a rule".into(), covers_enter: true }))
    });
    for (step, expected) in [
        ("Tea", "row \"Tea, Today\""),
        ("Item 1", "button \"Item 1\""),
        ("Go", "button \"Go\""),
        ("{role: button, name: Go, nth: 1}", "button \"Go\" #2"),
        ("{role: checkbox, name: Tea}", "checkbox \"Tea\""),
    ] {
        assert_eq!(found_by(&format!("steps:\n- touch: {step}"), &screen).as_deref(), Some(expected));
    }
}

#[test]
fn each_play_gets_its_own_values_and_later_steps_name_them() {
    let yaml = "format: 3\nlet: {a: text, b: {resource_id: title}, c: ['1.0']}\nsteps:\n- set_text: {name: T, text: '${a}${PIN}'}\n\
                - expect: {matches: '^${c}', name: '${a}'}\n- touch: ${b}";
    let (script, shown) = (Script::parse(yaml).unwrap(), screen("TextView 'Tea' #title"));
    let mut rng = fastrand::Rng::with_seed(1);
    let steps = script.with_values(&shown, &mut rng).unwrap().steps;
    let that = steps[1].action.arguments().that.unwrap();
    assert_eq!(steps[0].action.arguments().text.unwrap(), that.name.unwrap() + "${PIN}");
    assert_eq!((that.matches.unwrap().as_str(), &steps[2]), (r"^1\.0", &ScriptStep::touching("Tea")));
    assert_ne!(script.with_values(&shown, &mut rng).unwrap().steps, steps);
    assert_eq!(script.with_values(&screen("Button 'A'"), &mut rng), None);
}

#[test]
fn a_control_is_found_by_its_row_or_its_neighbour_and_never_in_another_row() {
    let sketch = "ListView\n LinearLayout\n  TextView 'Tea'\n  CheckBox\n LinearLayout\n  TextView 'Bread 2'\n  CheckBox\n LinearLayout\n  TextView 'Milk'\nButton 'Save'";
    let cases = [
        ("{role: checkbox, in: Tea}", Some(1)),
        ("{role: checkbox, in: {matches: ^Bread}}", Some(3)),
        ("{role: checkbox, in: Milk}", None),
        ("{role: checkbox, in: Coffee}", None),
        ("{role: checkbox, above: Milk}", Some(3)),
        ("{role: checkbox, above: Milk, nth: 1}", Some(1)),
        ("{role: checkbox, below: Milk}", None),
        ("{role: checkbox, right_of: Tea}", None),
        (r"{role: row, matches: '\d$'}", Some(2)),
        ("{name: Save, below: {role: checkbox, in: Tea}}", Some(5)),
    ];
    for (control, position) in cases {
        assert_eq!(found(&format!("touch: {control}"), sketch), position, "{control}");
    }
}

#[test]
fn a_steps_own_options_are_written_and_read_back() {
    let yaml = "format: 3\nname: Tea\ntags: [a]\nsteps:\n- touch: {role: row, matches: ^T, in: {name: 'No', below: '7'}}\n  timeout: 90s\n- back:\n  optional: true";
    let script = Script::parse(yaml).unwrap();
    assert_eq!((script.steps[0].timeout, script.steps[1].is_optional), (Some(Duration::from_secs(90)), true));
    assert_eq!(Script::parse(&script.to_yaml(&[])), Ok(script));
}

/// The numbers of the steps that are come to, if each look at a condition gives the next of these answers.
fn order(steps: &str, answers: &str) -> String {
    let script = Script::parse(&format!("steps: {steps}")).unwrap();
    let (mut cursor, mut answers) = (script.cursor(), answers.chars().cycle());
    let mut order = String::new();
    loop {
        match cursor.advance(|_| Ok::<_, ()>(answers.next() == Some('y'))).unwrap() {
            Next::Step(index) => order += &(index + 1).to_string(),
            Next::Endless(_) => return format!("endless after {}", order.len()),
            Next::End => return order,
        }
    }
}

#[test]
fn conditions_and_loops_nest() {
    assert_eq!(order("[{repeat: 2, steps: [{back: , repeat: 2}, menu]}, enter]", ""), "1121123");
    assert_eq!(order("[{if: A, steps: [{back: , if: B}, menu]}, {enter: , unless: C}]", "ny"), "3");
    assert_eq!(order("[{while: A, steps: [back, {menu: , if: B}]}, enter]", "ynyyn"), "1123");
    assert_eq!(order("[{back: , if: A, repeat: 3}, {menu: , repeat: 0}]", "y"), "111");
    assert_eq!(order("[{back: , until: A, repeat: 2}]", "y"), "11");
    assert_eq!(order("[{back: , while: A}]", "y"), "endless after 1000");
}

#[test]
fn a_sub_flow_gets_its_values_and_a_faulty_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let load = |files: &[(&str, &str)]| {
        files.iter().for_each(|(name, yaml)| std::fs::write(folder.path().join(name), yaml).unwrap());
        Script::load(&folder.path().join("test.yaml"), &Values::default())
    };
    let inner = ("inner.yaml", "steps: [touch: Invoice 1, expect_not: {matches: '^${text}$'}]");
    let outer = ("outer.yaml", "steps: [run: {file: inner.yaml, with: {text: '${title} (2)'}}]");
    let script = load(&[inner, outer, ("test.yaml", "steps: [run: {file: outer.yaml, with: {title: 1.50}}]")]).unwrap();
    assert_eq!(script.steps[1].to_string(), r#"expect no text matching "^1\.50 \(2\)$" (inner.yaml)"#);
    assert_eq!(script.steps[0].on(&screen("Button 'Invoice 2'")), None);

    let fault = |steps: &str| load(&[("test.yaml", &format!("steps: [back, {steps}]"))]).unwrap_err();
    assert!(
        fault("run: inner.yaml").contains("step 2 runs inner.yaml, and there: step 2 uses ${text}, which has no value")
    );
    assert!(fault("run: outer.yaml").contains("uses ${title}"));
    assert!(fault("run: test.yaml").contains("it runs itself"));
    assert!(fault("run: absent.yaml").contains("runs absent.yaml, and there: No such file"));
}
