//! The findings that are not crashes, by kind and screen, and the gallery of screens.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{mark, step};
use crate::events::{FindingRecord, Problem, ProblemKind, RunState, Status};
use crate::report::{ReportContext, phrases};
use crate::text::simple_name;

/// The last steps before a finding, which show what the user had.
const PICTURES_SHOWN: usize = 4;
const SCREENS_IN_GALLERY: usize = 200;

type Found<'a> = (&'a FindingRecord, &'a Problem);

pub fn by_kind(state: &RunState, context: &ReportContext) -> Value {
    let records = state.problems();
    let group = |same: &[Found]| {
        let kind = same[0].1.kind;
        let mut screens: BTreeMap<_, Vec<Found>> = BTreeMap::new();
        for (index, &(record, problem)) in same.iter().enumerate() {
            // Those that one picture shows are marked on it together.
            let first = same
                .iter()
                .position(|(other, _)| kind.is_static() && record.picture.is_some() && other.picture == record.picture);
            screens.entry(first.unwrap_or(index)).or_default().push((record, problem));
        }
        json!({"heading": heading(kind), "count": same.len(), "screens": screens.values().map(|records| screen(records, state, context)).collect::<Value>()})
    };
    records.chunk_by(|(_, a), (_, b)| a.kind == b.kind).map(group).collect()
}

fn heading(kind: ProblemKind) -> &'static str {
    match kind {
        ProblemKind::Check => "Failed checks",
        ProblemKind::Data => "Wrong data",
        ProblemKind::Functional => "Wrong behaviour, in the model's opinion",
        ProblemKind::StateLoss => "Lost state",
        ProblemKind::Layout => "Layout",
        ProblemKind::Accessibility => "Accessibility",
    }
}

fn screen(records: &[Found], state: &RunState, context: &ReportContext) -> Value {
    let (first, problem) = records[0];
    let mut before = state.steps_to(first);
    before.retain(|step| step.screenshot.is_some() && !problem.kind.is_static());
    let replayed = first.reproduction.as_ref().and_then(|replays| replays.last_screenshot.as_ref());
    json!({
        "activity": simple_name(problem.activity.as_deref().unwrap_or_default()),
        "before": before[before.len().saturating_sub(PICTURES_SHOWN)..].iter().map(step).collect::<Value>(),
        "picture": replayed.filter(|_| !before.is_empty()).or(first.picture.as_ref()),
        "findings": records.iter().map(|&found| finding(found, state, context)).collect::<Value>(),
    })
}

fn finding((record, problem): Found, state: &RunState, context: &ReportContext) -> Value {
    let (status, why) = state.explained_status(record);
    json!({
        "id": problem.id,
        "title": problem.title,
        "detail": problem.detail,
        "mark": problem.area.map(mark),
        "tone": if state.fails_run(record) { "failed" } else if status == Status::Known { "known" } else { "missed" },
        "status": if state.fails_run(record) { "fails the run" } else { phrases::status(status) },
        "why": why,
        "on_base": phrases::on_base(record),
        "replays": record.replays(),
        "steps": phrases::finding_steps(record, state).iter().map(|step| step.action.to_string()).collect::<Value>(),
        "command": phrases::replay_command(&phrases::script_path(record), context),
    })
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
