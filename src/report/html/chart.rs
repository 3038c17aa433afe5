//! Coverage over time, as the paths of step charts in a box 100 wide and 100 high.

use serde_json::{Value, json};

use crate::events::{CoveragePoint, RunState};
use crate::report::phrases;

pub fn charts(state: &RunState) -> Value {
    let mut charts = [
        chart(state, "Activities reached", state.info.counted.len(), |point| point.activities),
        chart(state, "Screens seen", state.screens.len(), |point| point.screens),
    ];
    charts.rotate_left(usize::from(state.leads_with_screens()));
    json!(charts)
}

fn chart(state: &RunState, title: &str, top: usize, measure: impl Fn(&CoveragePoint) -> usize) -> Value {
    let across = |millis: u64| (millis as f64 * 100.0 / state.exploring_ms().max(1) as f64).min(100.0);
    let (mut line, mut height) = ("M0,100".to_owned(), 0);
    for point in &state.progress {
        if std::mem::replace(&mut height, measure(point)) != height {
            line += &format!("H{:.2}V{:.2}", across(point.millis), 100.0 - height as f64 * 100.0 / top.max(1) as f64);
        }
    }
    let crashes = state.crashes().into_iter().map(|(record, crash)| {
        json!({"id": crash.id, "at": format!("{:.2}", across(record.millis)), "name": phrases::short_headline(crash)})
    });
    json!({
        "title": title,
        "top": top,
        "last": height,
        "line": line + "H100",
        "time": phrases::time(state.exploring_ms()),
        "crashes": crashes.collect::<Value>(),
    })
}
