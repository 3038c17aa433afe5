//! One line typed into the shell.

use std::path::PathBuf;

use crate::action::{Action, LONGEST_WAIT};
use crate::screen::{Ability, Direction, Screen, THOUSANDTHS, Widget, wire_name};
use crate::text::one_line;

pub const HELP: &str = "\
tap e3             touch a control; `tap 500 250` touches a point, in thousandths of the screen
hold e3            touch it for long
type e2 TEXT       replace a field's text; ${password} and ${NAME} stand for secrets
scroll e4 down     or up, left, right
back, enter, rotate, background, restart, wait 2s
look               read the screen again
rule e3            show --deny rules that would keep a run off a control
steps              list the steps so far
undo               drop the last step from the script; the app stays as it is
save FILE          write the steps as a script, for --setup or replay
quit               leave, saving any steps that are not saved";

#[derive(Debug, PartialEq)]
pub enum Line {
    Do(Action),
    Look,
    /// Deny rules, as they would be typed.
    Rules(Vec<String>),
    Steps,
    Undo,
    Save(Option<PathBuf>),
    Help,
    Quit,
}

/// None for a blank line or a comment. The error says what to type instead.
pub fn parse(line: &str, screen: &Screen) -> Result<Option<Line>, String> {
    let (verb, rest) = first_word(line.trim_start_matches('\u{feff}'));
    let (reference, argument) = first_word(rest);
    let widget = || {
        let absent = || {
            format!(
                "there is no control {:?} here; name one of the refs in brackets, such as e1",
                one_line(reference, 20)
            )
        };
        screen.by_ref(&reference.to_lowercase()).ok_or_else(absent)
    };
    let able = |ability| {
        let widget = widget()?;
        let unable = || format!("{} cannot take {}; choose another control", widget.locator, wire_name(&ability));
        widget.can(ability).then(|| widget.locator.clone()).ok_or_else(unable)
    };
    Ok(Some(Line::Do(match verb.to_lowercase().as_str() {
        "tap" | "touch" => match (reference.parse(), argument.trim().parse()) {
            (Ok(x @ 0..=THOUSANDTHS), Ok(y @ 0..=THOUSANDTHS)) => Action::Tap { x, y },
            _ => Action::Touch { target: able(Ability::Touch)? },
        },
        "hold" | "long_touch" => Action::LongTouch { target: able(Ability::LongTouch)? },
        "type" | "set_text" => Action::SetText { target: able(Ability::SetText)?, text: argument.to_owned() },
        "scroll" => Action::Scroll { target: able(Ability::Scroll)?, direction: direction(argument.trim())? },
        "back" => Action::Back,
        "enter" => Action::Enter,
        "rotate" => Action::Rotate,
        "background" => Action::Background,
        "restart" => Action::Restart,
        "wait" => {
            let time = crate::cli::duration(rest.trim()).ok().filter(|time| *time <= LONGEST_WAIT);
            Action::Wait { millis: time.ok_or("write a time, as in `wait 2s`")?.as_millis() as u64 }
        }
        "look" => return Ok(Some(Line::Look)),
        "rule" => return Ok(Some(Line::Rules(rules_against(widget()?, screen)))),
        "steps" => return Ok(Some(Line::Steps)),
        "undo" => return Ok(Some(Line::Undo)),
        "save" => return Ok(Some(Line::Save(Some(rest.trim()).filter(|path| !path.is_empty()).map(PathBuf::from)))),
        "help" | "?" => return Ok(Some(Line::Help)),
        "quit" | "exit" => return Ok(Some(Line::Quit)),
        verb if verb.is_empty() || verb.starts_with('#') => return Ok(None),
        // It is not quoted, since it may be a password that was typed a line too early.
        _ => return Err("there is no such command; `help` lists them".to_owned()),
    })))
}

fn first_word(text: &str) -> (&str, &str) {
    text.trim_start().split_once(char::is_whitespace).unwrap_or((text.trim(), ""))
}

fn direction(word: &str) -> Result<Direction, &'static str> {
    let all = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
    let named = all.into_iter().find(|direction| direction.name() == word);
    named.or(word.is_empty().then_some(Direction::Down)).ok_or("scroll up, down, left or right")
}

fn rules_against(widget: &Widget, screen: &Screen) -> Vec<String> {
    let label = widget.labels.first().filter(|label| !label.ends_with('…'));
    let id = Some(&widget.locator.resource_id).filter(|id| !id.is_empty());
    let rules = [("text", label), ("id", id), ("activity", screen.activity.as_ref())];
    let typed = |(kind, value): (&str, Option<&String>)| {
        Some(format!("--deny {}", shlex::try_quote(&format!("{kind}:{}", value?)).ok()?))
    };
    rules.into_iter().filter_map(typed).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::screen::build::screen;

    #[test]
    fn a_line_that_cannot_be_done_says_why() {
        let screen = screen("Button 'Save'");
        for (line, expected) in [
            ("tap e9", "no control \"e9\""),
            ("type e1 x", "cannot take set_text"),
            ("wait", "wait 2s"),
            ("fly", "`help`"),
        ] {
            assert!(parse(line, &screen).unwrap_err().contains(expected), "{line}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn typed_text_keeps_every_character(text in "\\PC*") {
            let screen = screen("EditText #title");
            let expected = Action::SetText { target: screen.widgets[0].locator.clone(), text: text.clone() };
            prop_assert_eq!(parse(&format!(" type  e1 {text}"), &screen), Ok(Some(Line::Do(expected))));
        }
    }
}
