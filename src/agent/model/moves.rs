//! An action as the model writes it: the schema that asks for one, and the check that reads it.

use serde_json::{Value, json};

use super::{object, sentence, sentence_schema};
use crate::action::Action;
use crate::agent::mind::{Choice, Move};
use crate::screen::{Ability, Direction, Screen, Widget};

const WAIT_MILLIS: u64 = 2000;
const MAX_TYPED: usize = 500;

/// The fields `reason` and `step`. Each kind of step lists only the refs that can take it.
pub fn fields(screen: &Screen, may_end: bool) -> Vec<(&'static str, Value)> {
    let one_of = |names: Vec<&str>| json!({"type": "string", "enum": names});
    let on_widget = |name, ability, extra: Option<(&'static str, Value)>| {
        let refs: Vec<_> =
            screen.widgets.iter().filter(|widget| widget.can(ability)).map(|widget| &*widget.reference).collect();
        (!refs.is_empty())
            .then(|| object([("action", one_of(vec![name])), ("ref", one_of(refs))].into_iter().chain(extra).collect()))
    };
    let plain = ["back", "enter", "wait"].into_iter().chain(may_end.then_some("end_task")).collect();
    let steps = [
        on_widget("touch", Ability::Touch, None),
        on_widget("long_touch", Ability::LongTouch, None),
        on_widget("set_text", Ability::SetText, Some(("text", json!({"type": "string", "maxLength": MAX_TYPED})))),
        on_widget("scroll", Ability::Scroll, Some(("direction", one_of(vec!["up", "down", "left", "right"])))),
        Some(object(vec![("action", one_of(plain))])),
    ];
    vec![("reason", sentence_schema()), ("step", json!({"anyOf": steps.into_iter().flatten().collect::<Vec<_>>()}))]
}

pub fn read(reply: &Value, screen: &Screen) -> Result<Move, String> {
    // Without a schema to hold them to it, models often leave out the nesting.
    let step = if reply["step"].is_object() { &reply["step"] } else { reply };
    let target = |ability| widget(step, screen, ability).map(|widget| widget.locator.clone());
    let action = match step["action"].as_str().unwrap_or_default() {
        "touch" => Action::Touch { target: target(Ability::Touch)? },
        "long_touch" => Action::LongTouch { target: target(Ability::LongTouch)? },
        "set_text" => {
            let text = step["text"].as_str().ok_or("set_text needs \"text\"")?.chars().take(MAX_TYPED).collect();
            Action::SetText { target: target(Ability::SetText)?, text }
        }
        "scroll" => {
            let direction = serde_json::from_value::<Direction>(step["direction"].clone());
            Action::Scroll {
                target: target(Ability::Scroll)?,
                direction: direction.map_err(|_| "scroll needs a \"direction\"")?,
            }
        }
        "back" => Action::Back,
        "enter" => Action::Enter,
        "wait" => Action::Wait { millis: WAIT_MILLIS },
        "end_task" => return Ok(Move::EndTask),
        other => return Err(format!("there is no action \"{other}\"")),
    };
    Ok(Move::Do(Choice { action, reason: sentence(reply, "reason").unwrap_or_default() }))
}

fn widget<'a>(step: &Value, screen: &'a Screen, ability: Ability) -> Result<&'a Widget, String> {
    let reference = step["ref"].as_str().ok_or("this action needs a \"ref\"")?;
    let widget = screen.by_ref(reference).ok_or_else(|| format!("the screen has no {reference}"))?;
    widget.can(ability).then_some(widget).ok_or_else(|| format!("{reference} does not take that action"))
}
