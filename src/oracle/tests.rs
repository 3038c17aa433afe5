use super::*;
use crate::action::{Action, Key};
use crate::screen::build::screen;

/// What the state-loss oracle says of these actions, each with the sketch of the screen after it.
fn losses(first: &str, steps: &[(Action, &str)]) -> Vec<String> {
    let mut oracle = StateLossOracle::default();
    let mut before = screen(first);
    oracle.check(&Step { after: Some(before.clone()), ..Step::default() });
    let mut titles = Vec::new();
    for (action, sketch) in steps {
        let after = screen(sketch);
        let step =
            Step { before: Some(before), action: Some(action.clone()), after: Some(after.clone()), ..Step::default() };
        titles.extend(oracle.check(&step).iter().map(Finding::title));
        before = after;
    }
    titles
}

fn typing(sketch: &str) -> Action {
    Action::SetText { target: screen(sketch).widgets[0].locator.clone(), text: "Tea".into() }
}

fn touching(sketch: &str) -> Action {
    Action::Touch { target: screen(sketch).widgets[0].locator.clone() }
}

const EMPTY: &str = "EditText #title";
const FILLED: &str = "EditText 'Tea' #title";

#[test]
fn text_that_the_user_typed_must_come_back() {
    assert_eq!(
        losses(EMPTY, &[(typing(EMPTY), FILLED), (Action::Kill, EMPTY)]),
        ["Typed text is lost after process death"]
    );
    assert!(losses(EMPTY, &[(typing(EMPTY), FILLED), (Action::Kill, "EditText 'tea.' #title")]).is_empty());
}

#[test]
fn a_field_that_changes_by_itself_or_holds_a_password_has_lost_nothing() {
    assert!(losses(FILLED, &[(Action::Background, "EditText 'Coffee' #title")]).is_empty());
    let secret = "EditText #pin password";
    assert!(losses(secret, &[(typing(secret), "EditText '1234' #pin password"), (Action::Kill, secret)]).is_empty());
}

#[test]
fn a_box_that_the_user_checked_must_stay_checked() {
    let unchecked = "CheckBox 'Milk'";
    let steps = [(touching(unchecked), "CheckBox 'Milk' checked"), (Action::Recreate, unchecked)];
    assert_eq!(losses(unchecked, &steps), ["A checked state is lost after its activity is recreated"]);
}

#[test]
fn a_return_to_an_earlier_page_is_a_loss_and_a_splash_screen_that_moves_on_is_none() {
    let (first, second) = ("Button 'Next' #next", "Button 'Finish' #finish");
    assert_eq!(
        losses(first, &[(touching(first), second), (Action::Kill, first)]),
        ["The open page is lost after process death"]
    );
    assert!(losses(first, &[(Action::Background, second)]).is_empty());
}

#[test]
fn a_lost_state_has_one_id_whatever_else_the_screen_showed() {
    let unchecked = "CheckBox 'Milk'\nButton 'Save' #save";
    let id_after = |checked: &str| {
        let mut oracle = StateLossOracle::default();
        let step = |before, action, after| Step {
            before: Some(screen(before)),
            action: Some(action),
            after: Some(screen(after)),
            ..Step::default()
        };
        oracle.check(&step(unchecked, touching(unchecked), checked));
        oracle.check(&step(checked, Action::Kill, unchecked)).remove(0).id().to_owned()
    };
    assert_eq!(
        id_after("CheckBox 'Milk' checked\nButton 'Save' #save"),
        id_after("CheckBox 'Milk' checked\nButton 'Save' #save\nButton 'Top' #top")
    );
}

#[test]
fn a_filled_form_that_back_drops_is_lost_unless_the_app_saves_it_or_asks() {
    let (list, empty) = ("Button 'New' #new", "EditText #title\nEditText #body");
    let (half, full) = ("EditText 'Tea' #title\nEditText #body", "EditText 'Tea' #title\nEditText 'Tea' #body");
    let after_back = |typed: &str, shown: &str| {
        let steps = [
            (touching(list), empty),
            (typing(empty), half),
            (typing("EditText #body"), typed),
            (Action::Key(Key::Back), shown),
            (touching(shown), empty),
        ];
        losses(list, &steps)
    };
    assert_eq!(after_back(full, list), ["Typed text is lost after Back, with no warning"]);
    assert!(after_back(half, list).is_empty());
    assert!(after_back(full, "Button 'New' #new\nTextView 'Tea'").is_empty());
    assert!(after_back(full, "Button 'Discard' #discard").is_empty());
}

#[test]
fn a_search_that_closes_is_not_a_lost_page() {
    let (list, searching) = ("Button 'Find' #find", "EditText #search_src_text\nButton 'Clear' #clear");
    assert!(losses(list, &[(touching(list), searching), (Action::Kill, list)]).is_empty());
}

#[test]
fn a_rows_fault_has_one_id_for_the_list() {
    let list = screen(
        "RecyclerView #notes\n LinearLayout\n  ImageButton #star clickable\n LinearLayout\n  ImageButton #star clickable",
    );
    let problems = accessibility::missing_labels(&view::View::of(&list));
    assert_eq!(problems.len(), 2);
    assert_eq!(problems[0].id, problems[1].id);
}

#[test]
fn a_control_that_slides_under_a_system_bar_is_not_judged() {
    let mut page = screen("ImageButton #star clickable");
    assert_eq!(accessibility::missing_labels(&view::View::of(&page)).len(), 1);
    page.system_bars = vec![page.widgets[0].bounds];
    assert!(accessibility::missing_labels(&view::View::of(&page)).is_empty());
}

/// The finding for a button of this size in dp, away from the screen's edges.
fn small_button(id: &str, side: i32) -> Problem {
    let mut tree = crate::screen::build::tree("Main", &format!("Button 'Go' #{id}"));
    tree.density = 160;
    tree.windows[0].nodes[1].bounds = crate::screen::Rect(10, 10, 10 + side, 10 + side);
    accessibility::small_targets(&view::View::of(&Screen::new(&tree))).remove(0)
}

#[test]
fn a_small_controls_harm_grows_with_its_shortfall_unless_it_is_the_platforms() {
    assert_eq!(
        [45, 40, 36, 24].map(|side| small_button("go", side).harm()),
        [Harm::NearMiss, Harm::NearMiss, Harm::Low, Harm::Medium]
    );
    assert_eq!(small_button("search_close_btn", 24).harm(), Harm::Platform);
    assert!(Finding::from(small_button("go", 16)).rank() < Finding::from(small_button("go", 24)).rank());
}

#[test]
fn colours_that_smoothing_has_made_paler_are_one_cause() {
    let grey = |level| Cause::Colours { text: [level; 3], background: [255; 3] };
    assert!(grey(0x9e).is_same_as(&grey(0xa8)) && !grey(0x9e).is_same_as(&grey(0xdd)));
}
