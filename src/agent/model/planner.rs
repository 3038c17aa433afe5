//! The Planner: a task that the persona would want, its end condition, and the first action.

use serde_json::{Value, json};

use super::parts::{self, OpenGoal};
use super::schema::{escaped, object, sentence, sentence_schema};
use super::state::ModelPolicy;
use super::{screen_prompt, widgets};
use crate::agent::task::{AgentContext, Note, Plan, Purpose, Situation};
use crate::memory::{Content, DUPLICATE_SIMILARITY, Kind};
use crate::model::{ModelError, Role, Template};
use crate::text::simple_name;

const MAX_LIST_ITEMS: usize = 40;
const RESULTS_SHOWN: usize = 8;
const LESSONS_SHOWN: usize = 5;
const TRIES_FOR_A_NEW_TASK: usize = 2;

pub fn plan(
    policy: &mut ModelPolicy,
    situation: &Situation,
    context: &mut AgentContext,
) -> Result<Option<Plan>, ModelError> {
    if policy.should_call(Role::Summarizer, !policy.has_goals()) {
        widgets::refresh_roles(policy, situation, context)?;
    }
    let mut facts = facts(policy, situation, context);
    if let Some(goal) = policy.goals.pop_front() {
        facts["goal"] = goal.as_str().into();
        facts["wants_parts"] = true.into();
        let plan = ask(policy, situation, facts, context)?;
        if plan.is_none() {
            context.notes.push(Note::Notice(format!(
                "The model gave no usable plan for the goal \"{goal}\"; its replies are in prompts/."
            )));
        }
        return Ok(plan);
    }
    let mut refused = None;
    for _ in 0..TRIES_FOR_A_NEW_TASK {
        let Some(plan) = ask(policy, situation, facts.clone(), context)? else { break };
        let Some(like) = earlier_task_like(&plan.goal, policy, context) else { return Ok(Some(plan)) };
        facts["repeated"] = escaped(&like).into();
        context.notes.push(Note::TaskRefused { goal: plan.goal.clone(), like });
        refused = Some(plan);
    }
    Ok(refused.filter(|_| policy.plays_every_role).map(|plan| with_fallback_goal(plan, policy, situation, context)))
}

/// For the open part of a goal, after its first.
pub fn plan_part(
    policy: &mut ModelPolicy,
    goal: &OpenGoal,
    situation: &Situation,
    context: &mut AgentContext,
) -> Result<Option<Plan>, ModelError> {
    let Some(part) = goal.open_part() else { return Ok(None) };
    let mut facts = facts(policy, situation, context);
    facts["goal"] = escaped(&part.text).into();
    facts["only_checks"] = part.only_checks.into();
    ask(policy, situation, facts, context)
}

fn facts(policy: &ModelPolicy, situation: &Situation, context: &AgentContext) -> Value {
    let visits = situation.map.activity_visits();
    let visited = visits.iter().map(|(name, count)| format!("{} ({count})", simple_name(name)));
    let tasks = context.memory.all(Kind::Task);
    let results = tasks[tasks.len().saturating_sub(RESULTS_SHOWN)..].iter().filter_map(|task| match task {
        Content::Task { goal, .. } if policy.method.no_reflector => Some(goal.clone()),
        Content::Task { goal, done, .. } => Some(format!("{goal} ({})", if *done { "done" } else { "not done" })),
        _ => None,
    });

    json!({
           "pages": prompt_list(policy.prompt_context.activities.iter().map(|name| simple_name(name).to_owned())),
           "visited": prompt_list(visited),
           "unvisited": prompt_list(unvisited(policy, situation).map(str::to_owned)),
           "results": prompt_list(results),
           "lessons": lessons(policy, situation, context, LESSONS_SHOWN), "handover": policy.handover,
    "recent": prompt_list(context.recent.iter().filter(|_| policy.handover.is_some()).cloned()),
       })
}

/// The nearest comes last, since a list that is too long loses its first items.
pub fn lessons(policy: &ModelPolicy, situation: &Situation, context: &AgentContext, limit: usize) -> Vec<String> {
    if policy.method.no_knowledge {
        return Vec::new();
    }
    let hits = context.memory.recall(Kind::Lesson, None, &screen_prompt::query(situation), limit);
    prompt_list(hits.iter().rev().map(|hit| hit.entry.content.to_string()))
}

fn prompt_list(items: impl Iterator<Item = String>) -> Vec<String> {
    items.take(MAX_LIST_ITEMS).map(|item| escaped(&item)).collect()
}

fn unvisited<'a>(policy: &'a ModelPolicy, situation: &'a Situation) -> impl Iterator<Item = &'a str> {
    let visits = situation.map.activity_visits();
    policy.prompt_context.activities.iter().filter(|name| !visits.contains_key(*name)).map(|name| simple_name(name))
}

fn ask(
    policy: &mut ModelPolicy,
    situation: &Situation,
    facts: Value,
    context: &mut AgentContext,
) -> Result<Option<Plan>, ModelError> {
    let users_goal = facts["goal"].as_str().map(str::to_owned);
    let goal_to_split = users_goal.as_deref().filter(|_| facts["wants_parts"] == true);
    let max_actions = policy.method.max_task_actions as usize;
    let offer = policy.offer(situation, false);
    let mut fields = Vec::new();
    if users_goal.is_none() {
        fields.push(("task", sentence_schema()));
    }
    fields.extend(goal_to_split.map(|_| ("parts", parts::schema())));
    fields.push(("end_condition", sentence_schema()));
    fields.extend(offer.fields());
    let question = policy.question(Template::Planner, facts, object(fields), situation, Some(&context.memory));
    let check = |reply: &Value| {
        let moves = offer.read(reply)?;
        let goal = users_goal.clone().map_or_else(|| sentence(reply, "task"), Ok)?;
        let in_parts = goal_to_split.map(|goal| OpenGoal::read(goal, reply)).transpose()?;
        Ok((moves, goal, in_parts, sentence(reply, "end_condition")?))
    };
    let Some((moves, goal, in_parts, end_condition)) = policy.ask(question, check, context)? else { return Ok(None) };
    policy.open_goal = in_parts;
    let purpose = if users_goal.is_some() { Purpose::UsersGoal } else { Purpose::Own };
    Ok(policy.begin(moves).map(|first| Plan { goal, end_condition, purpose, first, max_actions }))
}

fn earlier_task_like(goal: &str, policy: &ModelPolicy, context: &AgentContext) -> Option<String> {
    if let Some(saved) = policy.client.saved() {
        return saved.last_repeats();
    }
    if policy.method.no_guards {
        return None;
    }
    let nearest = context.memory.recall(Kind::Task, None, goal, 1).pop()?;
    nearest.entry.content.meaning().filter(|_| nearest.likeness >= DUPLICATE_SIMILARITY).map(str::to_owned)
}

/// Replaces the goal of a model that only repeats earlier tasks. Its first action is kept.
fn with_fallback_goal(plan: Plan, policy: &ModelPolicy, situation: &Situation, context: &AgentContext) -> Plan {
    let tasks = context.memory.all(Kind::Task);
    for page in unvisited(policy, situation) {
        let goal = format!("Find the page {page}");
        if tasks.iter().all(|task| task.meaning() != Some(&goal)) {
            return Plan { goal, end_condition: format!("{page} is on the screen"), ..plan };
        }
    }
    Plan {
        goal: format!("Use the controls that have been used least (task {})", tasks.len() + 1),
        end_condition: "a new screen has been seen".to_owned(),
        ..plan
    }
}
