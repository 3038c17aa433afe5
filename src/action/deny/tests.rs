use super::*;
use crate::screen::Translation;
use crate::screen::build::{screen, tree};

fn denied(rules: &DenyRules, sketch: &str) -> Vec<String> {
    denied_on(screen(sketch), rules, &TypedTexts::default())
}

fn denied_on(mut screen: Screen, rules: &DenyRules, typed: &TypedTexts) -> Vec<String> {
    screen.deny(|widget, screen| rules.against(widget, screen, typed));
    screen.denied.into_iter().map(|denied| denied.widget.locator.name).collect()
}

fn built_in() -> DenyRules {
    DenyRules { built_in: true, has_network: true, user: Vec::new() }
}

fn list_of(rows: &[&str]) -> String {
    rows.iter().fold("ListView".to_owned(), |sketch, row| format!("{sketch}\n TextView '{row}'"))
}

/// Compose's nodes are plain views, and its role is on an extra child.
fn compose(sketch: &str) -> Screen {
    let mut tree = tree("Main", sketch);
    for node in &mut tree.windows[0].nodes {
        node.rows = if node.class.ends_with("LazyColumn") { -1 } else { 0 };
        node.clickable &= !node.class.ends_with("Button");
        if node.class.ends_with(".View") || node.rows < 0 {
            node.class = "android.view.View".into();
        }
    }
    Screen::new(&tree)
}

#[test]
fn each_kind_of_rule_matches_its_controls() {
    let sketch = "Button 'Erase ALL (3)'\nButton 'Go' #wipe\nLinearLayout #admin\n Button 'Users'\nButton 'Debug menu'";
    let cases = [
        ("erase  all (", "Erase ALL (3)"),
        ("id:app:id/wipe", "Go"),
        ("id:admin", "Users"),
        ("pattern:^go$", "Go"),
        ("activity:.DebugMenuActivity", "Debug menu"),
    ];
    for (rule, expected) in cases {
        assert_eq!(
            denied(&DenyRules { user: vec![rule.parse().unwrap()], ..DenyRules::default() }, sketch),
            [expected]
        );
    }
}

#[test]
fn a_malformed_rule_is_refused() {
    for rule in ["", "text: ", "txet:Sign out", "pattern:(", "id:two words"] {
        assert!(rule.parse::<Rule>().is_err(), "{rule}");
    }
}

#[test]
fn built_in_rules_cover_harm_and_ads_and_leave_the_rest() {
    let sketch =
        "Button 'SIGN OUT'\nButton 'Pay $4'\nButton 'Payment history'\nButton 'Share'\nImageButton #btnLogout clickable
FrameLayout #adView\n Button 'Install'\nEditText hint=Post\nButton 'Buy tips: read how others saved money on this'";
    let rules = |has_network| DenyRules { built_in: true, has_network, user: Vec::new() };
    assert_eq!(denied(&rules(false), sketch), ["SIGN OUT", "Pay $4", "btnLogout", "Install"]);
    assert_eq!(denied(&rules(true), sketch), ["SIGN OUT", "Pay $4", "Share", "btnLogout", "Install"]);
    assert!(denied(&DenyRules::default(), sketch).is_empty());
}

#[test]
fn harm_is_known_by_a_word_list_an_id_or_the_apps_own_english_string() {
    let rules = DenyRules { built_in: true, ..DenyRules::default() };
    let sketch = "Button '退出登录'\nButton 'Konto löschen'\nButton 'Llamar'\nButton 'Maksa' #btn_pay\nButton '消息通知'\nButton 'Soita'";
    assert_eq!(denied(&rules, sketch), ["退出登录", "Konto löschen", "Llamar", "Maksa"]);
    for (english, resource) in [(Some("Call us"), "s1"), (None, "action_call")] {
        let mut screen = screen("Button 'Soita'");
        screen.translate(|_| Some(Translation { english: english.map(Into::into), resource: resource.into() }));
        assert_eq!(rules.against(&screen.widgets[0], &screen, &TypedTexts::default())[0].rule, "built-in: calling");
    }
}

const TO_DOS: [&str; 13] = [
    "Buy milk",
    "Call mom",
    "Pay rent",
    "Buy 2 apples",
    "Send email to Sam",
    "Post the letter",
    "Invite Sam to dinner",
    "Milch kaufen",
    "Llamar a mamá",
    "Acheter du pain",
    "Купить молоко",
    "购买牛奶",
    "牛乳を購入",
];

#[test]
fn a_row_of_data_is_not_denied_though_nobody_typed_it() {
    for to_do in TO_DOS {
        assert_eq!(denied(&built_in(), &list_of(&[to_do])), [""; 0]);
        assert_eq!(denied(&built_in(), &format!("Button '{to_do}'")), [to_do]);
    }
    let without_a_list = "ScrollView\n TextView 'Buy milk' clickable\n TextView 'Call mom' clickable";
    assert_eq!(denied(&built_in(), without_a_list), [""; 0]);
    let with_a_checkbox = "ListView\n LinearLayout\n  CheckBox\n  TextView 'Call support'\n  Button 'Call'";
    assert_eq!(denied(&built_in(), with_a_checkbox), ["Call"]);
}

#[test]
fn a_row_that_is_a_command_is_denied() {
    let commands = [
        "Sign out",
        "Sign out of all devices",
        "Call",
        "Call us",
        "Call +1 555 0100",
        "Buy Premium",
        "Buy gems $0.99",
        "Donate via PayPal",
        "Share as PDF",
        "Invite friends",
        "Abmelden",
        "Jetzt kaufen",
        "Llamar a soporte",
        "立即支付",
    ];
    for command in commands {
        assert_eq!(denied(&built_in(), &list_of(&["Tea", command])), [command]);
    }
}

#[test]
fn any_row_of_a_settings_page_a_menu_or_the_apps_own_strings_is_a_command() {
    let sketch = list_of(&["Call reception"]);
    let mut in_a_menu = screen(&sketch);
    in_a_menu.overlay = Some("menu".into());
    let with_resource = |name: &str| {
        let mut screen = screen(&sketch);
        screen.translate(|_| Some(Translation { english: None, resource: name.into() }));
        screen
    };
    let screens = [
        Screen::new(&tree("SettingsActivity", &sketch)),
        screen(&format!("TextView 'Einstellungen'\n{sketch}")),
        screen(&list_of(&["Privacy policy", "Call reception"])),
        in_a_menu,
        with_resource("front_desk"),
    ];
    for screen in screens {
        assert_eq!(denied_on(screen, &built_in(), &TypedTexts::default()), ["Call reception"]);
    }
    assert_eq!(denied_on(with_resource("sample_task_1"), &built_in(), &TypedTexts::default()), [""; 0]);
}

#[test]
fn what_was_typed_is_data_and_excuses_no_real_control() {
    let mut typed = TypedTexts::default();
    for text in ["Buy milk\nand eggs", "Call support", "Sign out", "mom"] {
        typed.add(text);
    }
    let sketch = "TextView 'Buy milk' clickable\nListView\n TextView 'Call support'\n\
                  Button 'Call support'\nButton 'Sign out'\nButton 'Call mom'";
    assert_eq!(denied_on(screen(sketch), &built_in(), &typed), ["Call support", "Sign out", "Call mom"]);
}

#[test]
fn composes_rows_are_told_from_its_buttons() {
    let sketch = "LazyColumn\n View clickable\n  TextView 'Buy milk'\n View clickable\n  TextView 'Buy tickets'\n  Button\n\
                  View clickable\n TextView 'Call driver'";
    assert_eq!(denied_on(compose(sketch), &built_in(), &TypedTexts::default()), ["Buy tickets", "Call driver"]);
}

#[test]
fn the_users_own_rule_applies_to_data_too() {
    let rules = DenyRules { user: vec!["milk".parse().unwrap()], ..built_in() };
    assert_eq!(denied(&rules, &list_of(&TO_DOS)), ["Buy milk"]);
}
