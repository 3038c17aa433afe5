//! A table of apps and variants, with the mean and spread over each one's runs.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde_json::{Map, Value};

use super::statistics;
use crate::events::{Author, Event, LoggedEvent, Outcome, RunState, Status};
use crate::text::one_line;

const MEASURES: [&str; 7] = ["coverage", "screens", "tasks", "tasks_done", "crashes", "actions", "tokens"];

/// Its first row has the headings.
pub type Table = Vec<Vec<String>>;

/// The options by which a run is compared with others.
pub struct Variant {
    /// Those that tell variants apart. A switch is shown if it is on, and any other only where the runs differ in it.
    pub options: Map<String, Value>,
    /// Those that must be equal for a fair comparison.
    pub budgets: Map<String, Value>,
}

#[derive(Clone, Copy)]
pub enum Cut {
    Actions(u64),
    Time(Duration),
}

pub struct Comparison {
    cut: Option<Cut>,
    runs: Vec<Run>,
}

struct Run {
    name: String,
    app: String,
    strategy: String,
    variant: Variant,
    measures: [f64; MEASURES.len()],
    seed: u64,
    /// The action, the milliseconds of exploring, and the activities and screens so far, each time that those grew.
    curve: Vec<[u64; 4]>,
    /// Why its figures are not like the others'.
    caveat: Option<String>,
}

struct Row<'a> {
    app: &'a str,
    variant: String,
    runs: Vec<&'a Run>,
}

impl Comparison {
    pub fn new(cut: Option<Cut>) -> Self {
        Self { cut, runs: Vec::new() }
    }

    /// `whole` is the fold of all the events.
    pub fn add(&mut self, name: &str, entries: &[LoggedEvent], whole: &RunState, variant: Variant) {
        let is_within = |entry: &&LoggedEvent| match self.cut {
            None => true,
            Some(Cut::Actions(actions)) => entry.step <= actions,
            Some(Cut::Time(time)) => {
                u128::from(entry.elapsed_ms.saturating_sub(whole.ready_ms.unwrap_or(0))) <= time.as_millis()
            }
        };
        let last_resume = entries.iter().rposition(|entry| matches!(entry.event, Event::RunResumed(_))).unwrap_or(0);
        let explored = entries[last_resume..].iter().take_while(|entry| entry.event != Event::ExploringEnded).count();
        let entries = &entries[..last_resume + explored];
        let counted = entries.iter().take_while(is_within).count();
        let state = RunState::of(&entries[..counted]);
        let got_to_cut =
            counted < entries.len() || matches!(self.cut, Some(Cut::Actions(actions)) if state.actions == actions);
        let reason = whole.stopped_because().lines().next().unwrap_or_default();
        let caveat = match (self.cut, got_to_cut) {
            (Some(_), false) => Some(format!("ended before the cut, after {} actions: {reason}", whole.actions)),
            (None, _) if !whole.was_tested() => Some(format!("did not use its budget: {reason}")),
            _ => None,
        };
        let tasks = || state.tasks.iter().filter(|task| task.by == Author::Model);
        // What its replays showed, after any cut.
        let is_apps_own =
            |id: &str| whole.finding(id).is_some_and(|record| whole.status(record) != Status::NeedsRealDevice);
        let counts = [
            state.screens.len() as u64,
            tasks().count() as u64,
            tasks().filter(|task| task.outcome == Outcome::Done).count() as u64,
            state.crashes().iter().filter(|(_, crash)| is_apps_own(&crash.id)).count() as u64,
            state.actions,
            state.total_usage().tokens(),
        ];
        let info = &state.info;
        self.runs.push(Run {
            name: name.to_owned(),
            app: one_line(&format!("{} {}", info.package, info.version.as_deref().unwrap_or_default()), 200),
            strategy: info.strategy.clone(),
            seed: info.seed,
            curve: state
                .progress
                .iter()
                .map(|point| [point.actions, point.millis, point.activities as u64, point.screens as u64])
                .collect(),
            variant,
            measures: std::array::from_fn(|index| {
                index.checked_sub(1).map_or(state.coverage(), |index| counts[index] as f64)
            }),
            caveat,
        });
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings: Vec<_> =
            self.runs.iter().filter_map(|run| Some(format!("{} {}", run.name, run.caveat.as_ref()?))).collect();
        for app in self.runs.iter().map(|run| run.app.as_str()).collect::<BTreeSet<_>>() {
            let budgets = self.unequal_budgets(app);
            if !budgets.is_empty() {
                let budgets = budgets.join("; ");
                warnings.push(format!(
                    "the runs of {app} had unequal budgets ({budgets}); cut them with --at-actions or --at-time"
                ));
            }
        }
        warnings.iter().map(|warning| one_line(warning, 500)).collect()
    }

    pub fn to_text(&self) -> String {
        let headings = ["app", "variant", "runs"].into_iter().chain(MEASURES);
        let mut table =
            vec![headings.map(|name| name.replace("coverage", "coverage %").replace('_', " ")).collect::<Vec<_>>()];
        for row in self.rows() {
            let cells = row.statistics().into_iter().map(|(mean, spread)| {
                let decimals = usize::from(mean < 1000.0);
                spread.map_or(format!("{mean:.decimals$}"), |spread| format!("{mean:.decimals$} ± {spread:.decimals$}"))
            });
            let variant = format!("{}{}", row.variant, if self.is_unequal(&row) { " (!)" } else { "" });
            table.push([row.app.to_owned(), variant, row.runs.len().to_string()].into_iter().chain(cells).collect());
        }
        aligned(&table)
    }

    /// A row for each run.
    pub fn runs(&self) -> Table {
        let headings = ["app", "variant", "seed"].into_iter().chain(MEASURES).chain(["folder"]);
        let row = |run: &Run| {
            let figures = run.measures.iter().map(|figure| ((figure * 100.0).round() / 100.0).to_string());
            [run.app.clone(), self.label(run), run.seed.to_string()]
                .into_iter()
                .chain(figures)
                .chain([one_line(&run.name, 500)])
                .collect()
        };
        std::iter::once(headings.map(str::to_owned).collect()).chain(self.runs.iter().map(row)).collect()
    }

    /// A row for each point at which a run's coverage grew.
    pub fn curves(&self) -> Table {
        let mut table =
            vec![["app", "variant", "seed", "action", "millis", "activities", "screens"].map(str::to_owned).to_vec()];
        for run in &self.runs {
            let names = [run.app.clone(), self.label(run), run.seed.to_string()];
            table.extend(
                run.curve
                    .iter()
                    .map(|point| [names.to_vec(), point.map(|figure| figure.to_string()).to_vec()].concat()),
            );
        }
        table
    }

    /// A row for each measure and each pair of an app's variants.
    pub fn tests(&self) -> Table {
        let mut table = vec![["app", "variant", "against", "measure", "a12", "p"].map(str::to_owned).to_vec()];
        let rows = self.rows();
        for (place, first) in rows.iter().enumerate() {
            for second in rows[place + 1..].iter().filter(|second| second.app == first.app) {
                for (index, measure) in MEASURES.iter().enumerate() {
                    let [a, b] =
                        [first, second].map(|row| Vec::from_iter(row.runs.iter().map(|run| run.measures[index])));
                    let p = statistics::p_value(&a, &b).map_or(String::new(), |p| format!("{p:.4}"));
                    table.push(vec![
                        first.app.to_owned(),
                        first.variant.clone(),
                        second.variant.clone(),
                        (*measure).to_owned(),
                        format!("{:.2}", statistics::effect_size(&a, &b)),
                        p,
                    ]);
                }
            }
        }
        table
    }

    pub fn to_csv(&self) -> String {
        let mut headings = ["app", "variant", "runs", "unequal_budget"].map(str::to_owned).to_vec();
        headings.extend(MEASURES.iter().flat_map(|name| [format!("{name}_mean"), format!("{name}_sd")]));
        let records = self.rows().into_iter().map(|row| {
            let mut cells = vec![
                row.app.to_owned(),
                row.variant.clone(),
                row.runs.len().to_string(),
                self.is_unequal(&row).to_string(),
            ];
            let figures = row.statistics().into_iter().flat_map(|(mean, spread)| [Some(mean), spread]);
            cells.extend(figures.map(|figure| figure.map_or(String::new(), |figure| format!("{figure:.2}"))));
            cells
        });
        csv(&Vec::from_iter(std::iter::once(headings).chain(records)))
    }

    fn rows(&self) -> Vec<Row<'_>> {
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for run in &self.runs {
            groups.entry((run.app.as_str(), self.label(run))).or_default().push(run);
        }
        groups.into_iter().map(|((app, variant), runs)| Row { app, variant, runs }).collect()
    }

    fn label(&self, run: &Run) -> String {
        let options = &run.variant.options;
        let mut parts = vec![run.strategy.clone()];
        parts.extend(options.iter().filter(|(_, value)| **value == true).map(|(name, _)| name.replace('_', "-")));
        for (name, value) in options.iter().filter(|(_, value)| !value.is_boolean() && !value.is_null()) {
            let mut peers = self.runs.iter().filter(|other| other.strategy == run.strategy);
            if peers.any(|other| other.variant.options.get(name) != Some(value)) {
                parts.push(format!("{name}={}", shown(value)));
            }
        }
        one_line(&parts.join(" "), 300)
    }

    fn unequal_budgets(&self, app: &str) -> Vec<String> {
        if self.cut.is_some() {
            return Vec::new();
        }
        let mut values: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
        for (name, value) in self.runs.iter().filter(|run| run.app == app).flat_map(|run| &run.variant.budgets) {
            values.entry(name).or_default().insert(shown(value));
        }
        let unequal = values.into_iter().filter(|(_, values)| values.len() > 1);
        unequal
            .map(|(name, values)| format!("--{} {}", name.replace('_', "-"), Vec::from_iter(values).join(", ")))
            .collect()
    }

    fn is_unequal(&self, row: &Row) -> bool {
        !self.unequal_budgets(row.app).is_empty() || row.runs.iter().any(|run| run.caveat.is_some())
    }
}

impl Row<'_> {
    /// Each measure's mean and, given two runs, its sample standard deviation.
    fn statistics(&self) -> [(f64, Option<f64>); MEASURES.len()] {
        let size = self.runs.len() as f64;
        std::array::from_fn(|index| {
            let values = || self.runs.iter().map(|run| run.measures[index]);
            let mean = values().sum::<f64>() / size;
            (
                mean,
                (size > 1.0).then(|| (values().map(|value| (value - mean).powi(2)).sum::<f64>() / (size - 1.0)).sqrt()),
            )
        })
    }
}

/// The first two columns are names, and the rest figures.
pub fn aligned(table: &[Vec<String>]) -> String {
    let width = |column: usize| table.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..table[0].len()).map(width).collect();
    let pad = |(column, cell): (usize, &String)| match (column, widths[column]) {
        (0 | 1, width) => format!("{cell:<width$}"),
        (_, width) => format!("{cell:>width$}"),
    };
    table.iter().map(|cells| cells.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ") + "\n").collect()
}

pub fn csv(table: &[Vec<String>]) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Writing records of one length to memory cannot fail.
    for record in table {
        let _ = writer.write_record(record.iter().map(|cell| escaped_text(cell)));
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

fn shown(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A spreadsheet would run a cell that starts like a formula.
fn escaped_text(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.to_owned() }
}
