//! The findings that are not crashes, and the gallery of screens.

use serde_json::{Value, json};

use super::step;
use crate::action::Action;
use crate::events::{RunState, Status};
use crate::oracle::Harm;
use crate::report::groups::{self, Found, Group};
use crate::report::{ReportContext, location, phrases};
use crate::text::simple_name;

/// The last steps before a finding, which show what the user had.
const PICTURES_SHOWN: usize = 3;
const SCREENS_IN_GALLERY: usize = 200;

/// None if there is no finding. Known and minor ones are folded away.
pub fn ranked(state: &RunState, context: &ReportContext) -> Option<Value> {
    let (listed, rest): (Vec<_>, Vec<_>) = groups::ranked(state).into_iter().partition(|group| group.is_listed(state));
    let cards = |groups: &[Group]| groups.iter().map(|group| card(group, state, context)).collect::<Value>();
    let heading = |group: &Group| match (group.status, group.harm()) {
        (Status::Known, _) => "Known",
        (_, Harm::Platform) => "In the platform's own widgets",
        _ => "Near misses",
    };
    let folded = rest.chunk_by(|a, b| heading(a) == heading(b)).map(|same| {
        let count: usize = same.iter().map(|group| group.members.len()).sum();
        json!({"heading": heading(&same[0]), "count": count, "groups": cards(same)})
    });
    (listed.len() + rest.len() > 0).then(|| json!({"listed": cards(&listed), "folded": folded.collect::<Value>()}))
}

fn card(group: &Group, state: &RunState, context: &ReportContext) -> Value {
    let harm = phrases::harm(group.harm());
    let is_compared = state.info.has_base_build || !state.info.baseline.is_empty();
    json!({
        "harm": group.harm(),
        "harm_text": if group.harm().is_minor() { harm.to_owned() } else { format!("{harm} harm") },
        "kind": phrases::finding_kind(group.worst().0),
        "tone": if group.fails_run { json!("failed") } else { json!(group.status) },
        "status": if group.fails_run { Some("fails the run") } else { is_compared.then(|| phrases::status(group.status)) },
        "sharing": group.sharing(),
        "findings": group.members.iter().map(|&found| finding(found, state, context)).collect::<Value>(),
    })
}

fn finding((record, problem): Found, state: &RunState, context: &ReportContext) -> Value {
    let mut before = state.steps_to(record);
    let of_test = record.reproduction.iter().flat_map(|replays| &replays.test_steps);
    before.extend(of_test.filter(|step| shows_a_change(&step.action)).cloned());
    before.retain(|step| step.screenshot.is_some() && !problem.kind.is_static());
    let replayed = record.reproduction.as_ref().and_then(|replays| replays.last_screenshot.as_ref());
    json!({
        "id": problem.id,
        "title": problem.title,
        "detail": problem.detail,
        "hints": location::hints(problem),
        "area": problem.area,
        "before": before[before.len().saturating_sub(PICTURES_SHOWN)..].iter().map(step).collect::<Value>(),
        "picture": replayed.filter(|_| !before.is_empty()).or(record.picture.as_ref()),
        "why": state.explained_status(record).1,
        "on_base": phrases::on_base(record),
        "replays": record.replays(),
        "steps": phrases::finding_steps(record, state).iter().map(|step| step.action.to_string()).collect::<Value>(),
        "command": phrases::replay_command(&phrases::script_path(record), context),
    })
}

fn shows_a_change(action: &Action) -> bool {
    !action.is_assertion() && !matches!(action, Action::Wait { .. } | Action::Background)
}

/// Screens that differ from the base build come first.
pub fn gallery(state: &RunState) -> Value {
    let mut screens: Vec<_> = state.screens.values().filter(|screen| screen.screenshot.is_some()).collect();
    screens.sort_by_key(|screen| (screen.difference.is_none(), screen.variants.is_empty(), screen.order));
    let entries = screens.into_iter().take(SCREENS_IN_GALLERY).map(|screen| {
        let mut pictures = match &screen.difference {
            Some([new, base]) => vec![json!(["This build", new]), json!(["The base build", base])],
            None => vec![json!(["As found", screen.screenshot])],
        };
        pictures
            .extend(screen.variants.iter().map(|(configuration, picture)| json!([configuration.to_string(), picture])));
        json!({
            "name": simple_name(screen.activity.as_deref().unwrap_or("Screen")),
            "differs": screen.difference.is_some(),
            "pictures": pictures,
        })
    });
    entries.collect()
}
