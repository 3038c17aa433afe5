//! One line typed into the shell.

use std::path::PathBuf;

use crate::action::{
    Action, ActionKind, Arguments, EntryTarget, Expectation, KINDS, LONGEST_WAIT, Parameter, ScriptStep,
};
use crate::apk::{Intent, Share, VIEW};
use crate::configuration::Configuration;
use crate::screen::{Direction, Screen, THOUSANDTHS, Widget, wire_name};
use crate::text::one_line;

const OTHER_COMMANDS: [(&str, &str); 6] = [
    ("look", "read the screen again"),
    ("rule e3", "show --deny rules that would keep a run away from a control"),
    ("steps", "list the steps so far"),
    ("undo", "drop the last step from the script; the app stays as it is"),
    ("save FILE", "write the steps as a script, for --setup or replay"),
    ("quit", "leave, saving any steps that are not saved"),
];

#[derive(Debug, PartialEq)]
pub enum ShellCommand {
    Do(Action),
    Look,
    /// For the widget of this ref: the deny rules that would match it, as they would be typed.
    Rules(String, Vec<String>),
    Steps,
    Undo,
    Save(Option<PathBuf>),
    Help,
    Quit,
}

pub fn help() -> String {
    let actions = KINDS.iter().map(|kind| (usage(kind), kind.help));
    let others = OTHER_COMMANDS.map(|(usage, help)| (usage.to_owned(), help));
    actions.chain(others).map(|(usage, help)| format!("{usage:<24} {help}\n")).collect()
}

fn usage(kind: &ActionKind) -> String {
    let examples = kind.parameters.iter().map(|parameter| match parameter {
        Parameter::Target(_) => "e3",
        Parameter::Fields(example) => example,
        Parameter::Text | Parameter::Expectation | Parameter::Share => "TEXT",
        Parameter::Entry => "NAME[ > CONTROL]",
        Parameter::Direction => "down",
        Parameter::Point => "500 250",
        Parameter::Percent => "80",
        Parameter::Configuration => "locale=de",
        Parameter::Duration => "2s",
        Parameter::Intent => "ACTIVITY [URI]",
    });
    Vec::from_iter(std::iter::once(kind.shell_name).chain(examples)).join(" ")
}

/// None for a blank line or a comment. The error says what to type instead.
pub fn parse(line: &str, screen: &Screen) -> Result<Option<ShellCommand>, String> {
    let (verb, rest) = first_word(line.trim_start_matches('\u{feff}'));
    let command = match verb.to_lowercase().as_str() {
        verb if verb.is_empty() || verb.starts_with('#') => return Ok(None),
        "look" => ShellCommand::Look,
        "rule" => {
            let widget = widget(first_word(rest).0, screen)?;
            ShellCommand::Rules(widget.reference.clone(), rules_against(widget, screen))
        }
        "steps" => ShellCommand::Steps,
        "undo" => ShellCommand::Undo,
        "save" => ShellCommand::Save(Some(rest.trim()).filter(|path| !path.is_empty()).map(PathBuf::from)),
        "help" | "?" => ShellCommand::Help,
        "quit" | "exit" => ShellCommand::Quit,
        verb => ShellCommand::Do(action(verb, rest, screen)?),
    };
    Ok(Some(command))
}

/// A verb may stand for several kinds of action, as `tap` does. The first whose arguments fit is meant.
fn action(verb: &str, words: &str, screen: &Screen) -> Result<Action, String> {
    let shell_name = ActionKind::named(verb).map_or(verb, |kind| kind.shell_name);
    let mut first_error = None;
    for kind in KINDS.iter().filter(|kind| kind.shell_name == shell_name) {
        match arguments(kind, words, screen) {
            Ok(arguments) => return kind.build(&arguments),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    // A bare name comes last, since `tap 500 250` is a point.
    let mut named = KINDS.iter().filter(|kind| kind.shell_name == shell_name);
    let name = words.trim();
    if let Some(kind) = named.find(|kind| matches!(kind.parameters, [Parameter::Target(_)]))
        && !is_ref(name)
        && !name.is_empty()
    {
        let arguments = Arguments { target: Some(ScriptStep::bare_name(name)), ..Arguments::default() };
        return ScriptStep::in_any_role(kind.build(&arguments)?).on(screen).ok_or_else(|| no_such_control(name));
    }
    // The verb is not quoted, since it may be a password that was typed a line too early.
    Err(first_error.unwrap_or_else(|| "there is no such command; `help` lists them".to_owned()))
}

fn arguments(kind: &ActionKind, mut words: &str, screen: &Screen) -> Result<Arguments, String> {
    let malformed = || format!("write it as in `{}`", usage(kind));
    let mut arguments = Arguments::default();
    for parameter in kind.parameters {
        let (word, rest) = first_word(words);
        match *parameter {
            Parameter::Target(ability) => {
                let widget = widget(word, screen)?;
                if !widget.can(ability) {
                    return Err(format!(
                        "{} cannot take {}; choose another control",
                        widget.locator,
                        wire_name(&ability)
                    ));
                }
                arguments.target = Some(widget.locator.clone());
            }
            Parameter::Text => arguments.text = Some(words.to_owned()),
            Parameter::Fields(_) => {
                let fields = serde_saphyr::from_str(words).ok().filter(serde_json::Value::is_object);
                arguments.fields = Some(fields.ok_or_else(malformed)?);
            }
            Parameter::Configuration => {
                let pairs =
                    words.split_whitespace().map(|setting| setting.split_once('=').unwrap_or((setting, "true")));
                arguments.to = Some(Configuration::from_pairs(pairs)?);
            }
            Parameter::Expectation if word.is_empty() => return Err(malformed()),
            Parameter::Expectation if is_ref(words.trim()) => {
                arguments.that = Some(Expectation::of(widget(word, screen)?))
            }
            Parameter::Expectation => arguments.that = Some(Expectation::named(words.trim())),
            Parameter::Direction => arguments.direction = Some(direction(word)?),
            Parameter::Point => {
                let coordinate = |text: &str| text.parse().ok().filter(|&at| at <= THOUSANDTHS).ok_or_else(malformed);
                arguments.x = Some(coordinate(word)?);
                arguments.y = Some(coordinate(rest.trim())?);
            }
            Parameter::Percent => {
                arguments.percent = Some(
                    word.trim_end_matches('%').parse().ok().filter(|&percent| percent <= 100).ok_or_else(malformed)?,
                )
            }
            Parameter::Duration => {
                let time = crate::cli::duration(words.trim()).ok().filter(|time| *time <= LONGEST_WAIT);
                arguments.millis = Some(time.ok_or_else(malformed)?.as_millis() as u64);
            }
            Parameter::Intent | Parameter::Share | Parameter::Entry if word.is_empty() => return Err(malformed()),
            Parameter::Intent => {
                let uri = Some(rest.trim().to_owned()).filter(|uri| !uri.is_empty());
                let action = uri.as_ref().map(|_| VIEW.to_owned());
                arguments.intent = Some(Intent { action, uri, ..Intent::to_activity(word) });
            }
            Parameter::Share => arguments.what = Some(Share { text: Some(words.to_owned()), ..Share::default() }),
            Parameter::Entry => {
                let (name, control) = words.split_once(" > ").map_or((words, None), |(name, it)| (name, Some(it)));
                let control = control.map(|control| control.trim().to_owned());
                arguments.entry = Some(EntryTarget { control, ..EntryTarget::named(name.trim()) });
            }
        }
        words = rest;
    }
    Ok(arguments)
}

fn widget<'a>(reference: &str, screen: &'a Screen) -> Result<&'a Widget, String> {
    screen.by_ref(&reference.to_lowercase()).ok_or_else(|| no_such_control(reference))
}

fn no_such_control(name: &str) -> String {
    format!("there is no control \"{}\" here; name one of the refs in brackets, such as e1", one_line(name, 40))
}

fn is_ref(word: &str) -> bool {
    word.strip_prefix(['e', 'E']).is_some_and(|number| number.parse::<u32>().is_ok())
}

fn first_word(text: &str) -> (&str, &str) {
    text.trim_start().split_once(char::is_whitespace).unwrap_or((text.trim(), ""))
}

fn direction(word: &str) -> Result<Direction, &'static str> {
    let all = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
    let named = all.into_iter().find(|direction| direction.name() == word);
    named.or(word.is_empty().then_some(Direction::Down)).ok_or("the direction is up, down, left or right")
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

    #[test]
    fn a_name_serves_as_a_target_and_a_ref_as_an_expectation() {
        let screen = screen("Button 'New note'\nCheckBox 'Pinned' checked");
        for (line, expected) in [
            ("tap new note", "touch button \"New note\""),
            ("expect e2", "expect \"Pinned\" checked"),
            ("expect_not No notes yet", "expect no \"No notes yet\""),
        ] {
            let Ok(Some(ShellCommand::Do(action))) = parse(line, &screen) else { panic!("{line}") };
            assert_eq!(action.to_string(), expected);
        }
    }

    #[test]
    fn every_example_in_the_help_is_its_own_kind_of_action() {
        let screen = screen("Button 'A'\nButton 'B'\nEditText clickable long scrollable range action=Archive");
        for kind in KINDS {
            let Ok(Some(ShellCommand::Do(action))) = parse(&usage(kind), &screen) else { panic!("{}", usage(kind)) };
            assert_eq!(action.kind().name, kind.name);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn typed_text_keeps_every_character(text in "\\PC*") {
            let screen = screen("EditText #title");
            let expected = Action::SetText { target: screen.widgets[0].locator.clone(), text: text.clone() };
            prop_assert_eq!(parse(&format!(" type  e1 {text}"), &screen), Ok(Some(ShellCommand::Do(expected))));
        }
    }
}
