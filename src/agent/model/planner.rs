//! The Planner: a task that the persona would want, its end condition, and the first action.

use serde_json::{Value, json};

use super::{ModelMind, moves, screen_text, sentence, sentence_schema};
use crate::agent::mind::{Move, Note, Plan, Situation};
use crate::model::{ModelError, Role};
use crate::text::simple_name;

const MAX_ACTIONS: usize = 13;
const PAGES_SHOWN: usize = 40;
const RESULTS_SHOWN: usize = 8;
const LESSONS_SHOWN: usize = 6;

pub fn plan(mind: &mut ModelMind, situation: &Situation, notes: &mut Vec<Note>) -> Result<Option<Plan>, ModelError> {
    let visits = situation.map.activity_visits();
    let visited = visits.iter().map(|(name, count)| format!("{} ({count})", simple_name(name)));
    let unvisited = mind.activities.iter().filter(|name| !visits.contains_key(*name)).map(|name| simple_name(name));
    let latest = |all: &[String], count: usize| all[all.len().saturating_sub(count)..].to_vec();
    let facts = json!({
        "visited": visited.take(PAGES_SHOWN).collect::<Vec<_>>(),
        "unvisited": unvisited.take(PAGES_SHOWN).collect::<Vec<_>>(),
        "results": latest(&mind.results, RESULTS_SHOWN),
        "lessons": latest(&mind.lessons, LESSONS_SHOWN),
        "screen": screen_text(situation),
    });
    let screen = &situation.place.screen;
    let fields =
        [vec![("task", sentence_schema()), ("end_condition", sentence_schema())], moves::fields(screen, false)]
            .concat();
    let check = |reply: &Value| {
        let Move::Do(first) = moves::read(reply, screen)? else {
            return Err("a task cannot begin with end_task".to_owned());
        };
        Ok(Plan {
            goal: sentence(reply, "task")?,
            end_condition: sentence(reply, "end_condition")?,
            first,
            max_actions: MAX_ACTIONS,
        })
    };
    mind.ask(Role::Planner, facts, fields, check, notes)
}
