//! The Planner: a task that the persona would want, its end condition, and the first action.

use serde_json::{Value, json};

use super::moves::Offer;
use super::{ModelMind, fenced, object, sentence, sentence_schema, sight, widgets};
use crate::agent::mind::{Desk, Move, Note, Plan, Purpose, Situation};
use crate::memory::{ALIKE, Content, Kind};
use crate::model::{ModelError, Template};
use crate::text::simple_name;

const PAGES_SHOWN: usize = 40;
const RESULTS_SHOWN: usize = 8;
const LESSONS_SHOWN: usize = 5;
const TRIES_FOR_A_NEW_TASK: usize = 2;

pub fn plan(mind: &mut ModelMind, situation: &Situation, desk: &mut Desk) -> Result<Option<Plan>, ModelError> {
    widgets::refresh_roles(mind, situation, desk)?;
    let mut facts = facts(mind, situation, desk);
    if let Some(goal) = mind.goals.pop_front() {
        facts["goal"] = goal.into();
        return ask(mind, situation, facts, desk);
    }
    let mut refused = None;
    for _ in 0..TRIES_FOR_A_NEW_TASK {
        let Some(plan) = ask(mind, situation, facts.clone(), desk)? else { break };
        let Some(like) = earlier_task_like(&plan.goal, mind, desk) else { return Ok(Some(plan)) };
        facts["repeated"] = fenced(&like).into();
        desk.notes.push(Note::TaskRefused { goal: plan.goal.clone(), like });
        refused = Some(plan);
    }
    Ok(refused.filter(|_| mind.plays_alone).map(|plan| with_plain_goal(plan, mind, situation, desk)))
}

fn facts(mind: &ModelMind, situation: &Situation, desk: &Desk) -> Value {
    let visits = situation.map.activity_visits();
    let visited = visits.iter().map(|(name, count)| format!("{} ({count})", simple_name(name)));
    let tasks = desk.memory.all(Kind::Task);
    let results = tasks[tasks.len().saturating_sub(RESULTS_SHOWN)..].iter().filter_map(|task| match task {
        Content::Task { goal, .. } if mind.method.no_reflector => Some(goal.clone()),
        Content::Task { goal, done, .. } => Some(format!("{goal} ({})", if *done { "done" } else { "not done" })),
        _ => None,
    });
    let lessons = match mind.method.no_knowledge {
        true => Vec::new(),
        false => desk.memory.recall(Kind::Lesson, None, &sight::query(situation), LESSONS_SHOWN),
    };
    let list =
        |items: &mut dyn Iterator<Item = String>| items.take(PAGES_SHOWN).map(|item| fenced(&item)).collect::<Vec<_>>();
    json!({
        "pages": list(&mut mind.briefing.activities.iter().map(|name| simple_name(name).to_owned())),
        "visited": list(&mut { visited }),
        "unvisited": list(&mut unvisited(mind, situation).map(str::to_owned)),
        "results": list(&mut { results }),
        // The nearest comes last, where it is the last to be cut.
        "lessons": list(&mut lessons.iter().rev().map(|hit| hit.entry.content.to_string())),
    })
}

fn unvisited<'a>(mind: &'a ModelMind, situation: &'a Situation) -> impl Iterator<Item = &'a str> {
    let visits = situation.map.activity_visits();
    mind.briefing.activities.iter().filter(|name| !visits.contains_key(*name)).map(|name| simple_name(name))
}

fn ask(mind: &mut ModelMind, situation: &Situation, facts: Value, desk: &mut Desk) -> Result<Option<Plan>, ModelError> {
    let (given, max_actions) = (facts["goal"].as_str().map(str::to_owned), mind.method.max_task_actions as usize);
    let offer =
        Offer { screen: &situation.place.screen, may_end: false, may_tap_points: mind.may_tap_points(situation) };
    let task = given.is_none().then(|| ("task", sentence_schema()));
    let fields = task.into_iter().chain([("end_condition", sentence_schema())]).chain(offer.fields());
    let question = mind.question(Template::Planner, facts, object(fields.collect()), situation, Some(&desk.memory));
    let check = |reply: &Value| {
        let Move::Do(first) = offer.read(reply)? else { return Err("a task cannot begin with end_task".to_owned()) };
        Ok(Plan {
            goal: given.clone().map_or_else(|| sentence(reply, "task"), Ok)?,
            end_condition: sentence(reply, "end_condition")?,
            purpose: if given.is_some() { Purpose::UsersGoal } else { Purpose::Own },
            first,
            max_actions,
            claim: None,
        })
    };
    mind.ask(question, check, desk)
}

fn earlier_task_like(goal: &str, mind: &ModelMind, desk: &Desk) -> Option<String> {
    if let Some(saved) = mind.client.saved() {
        return saved.last_repeats();
    }
    let nearest = (!mind.method.no_guards).then(|| desk.memory.recall(Kind::Task, None, goal, 1))?.pop()?;
    nearest.entry.content.meaning().filter(|_| nearest.likeness >= ALIKE).map(str::to_owned)
}

/// For a model that can think of nothing new. Its first action stays.
fn with_plain_goal(plan: Plan, mind: &ModelMind, situation: &Situation, desk: &Desk) -> Plan {
    let tasks = desk.memory.all(Kind::Task);
    let goals =
        unvisited(mind, situation).map(|page| (format!("Find the page {page}"), format!("{page} is on the screen")));
    let (goal, end_condition) =
        { goals }.find(|(goal, _)| tasks.iter().all(|task| task.meaning() != Some(goal))).unwrap_or_else(|| {
            (
                format!("Use the controls that have been used least (task {})", tasks.len() + 1),
                "a new screen has been seen".to_owned(),
            )
        });
    Plan { goal, end_condition, ..plan }
}
