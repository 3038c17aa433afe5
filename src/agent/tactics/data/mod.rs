//! Tests what the app keeps: it makes entries that it can recognise, changes them, and looks for them again.

mod adding;
mod checking;
mod circumstances;
mod controls;
mod deleting;
mod editing;
mod experiments;
mod fault;
mod proposed;
mod searching;
mod tester;

use std::collections::BTreeSet;

use self::experiments::Experiment;
use self::fault::Fault;
use self::tester::{FIRST, SECOND, Tester, Way, give_up};
use super::{Candidate, Tactic};
use crate::action::{Action, ScriptStep};
use crate::agent::acting::{Agent, Tally};
use crate::agent::environment::Stop;
use crate::agent::rules::is_empty;
use crate::agent::task::{Note, Outcome, Reflection};
use crate::map::Control;
use crate::oracle::{Comparison, Problem, ProblemKind};
use crate::screen::{Direction, Rect, Screen};
use crate::vocabulary::Concept;

const MAX_FORMS: usize = 12;
/// What an experiment usually takes. None starts until the tactic's share of the actions has room for it.
const ACTIONS_PER_EXPERIMENT: u32 = 16;

#[derive(Default)]
pub struct Data {
    forms: Vec<Form>,
    /// Each list that has been tested, with its form. Several controls may open one form.
    lists: BTreeSet<String>,
    actions: u32,
}

/// A form that may make entries, and what has been learned of it.
struct Form {
    /// The `activity_key` of the control that opens it, or else of its button.
    key: u64,
    has_opener: bool,
    opener_bounds: Option<Rect>,
    /// Set if the explorer has made an entry with it.
    button: Option<Control>,
    /// Those still to come, in order.
    experiments: Vec<Experiment>,
    /// A list has shown two of its entries together.
    makes_entries: bool,
    /// It cannot be reached with the data of the first launch.
    needs_data: bool,
    /// No search of its entries has failed.
    may_have_search: bool,
    /// Its list and then what that led to, until the model has been shown them.
    screens: Vec<Screen>,
    /// From a launch to the form.
    route: Vec<Action>,
    /// Those that have not failed, or else the one that has worked.
    ways_to_edit: Vec<Way>,
    ways_to_delete: Vec<Way>,
    known: Known,
}

/// What earlier experiments have shown to work, and later ones build on.
#[derive(Default)]
struct Known {
    has_editor: bool,
    keeps_details: bool,
    keeps_edits: bool,
    keeps_deletions: bool,
    offers_undo: bool,
    has_checkboxes: bool,
    has_search: bool,
}

impl Tactic for Data {
    fn candidate(&mut self, agent: &Agent) -> Option<Candidate> {
        self.note_forms(agent);
        self.next_form(agent).map(|_| Candidate::URGENT)
    }

    fn run(&mut self, agent: &mut Agent) -> Result<(), Stop> {
        agent.protect_data()?;
        while let Some(index) = self.next_form(agent) {
            self.run_experiment(index, agent)?;
        }
        // At once, so that the map never sees these entries.
        agent.give_data_back()
    }
}

impl Data {
    /// Each is a task of its own.
    fn run_experiment(&mut self, index: usize, agent: &mut Agent) -> Result<(), Stop> {
        let form = &mut self.forms[index];
        let experiment = form.experiments.remove(0);
        agent.tally = Tally::default();
        let count_ways = |form: &Form| form.ways_to_edit.len() + form.ways_to_delete.len();
        let ways = count_ways(form);
        let result = test(&experiment, form, &mut self.lists, agent);
        self.actions += agent.tally.actions;
        let was_missed = matches!(result, Err(Stop::Missed));
        match result {
            Ok(None) => form.experiments.extend(experiment.again(agent.directions.actions)),
            // The ways that were ruled out may be what spoiled it.
            Err(Stop::Refused) if count_ways(form) < ways => form.experiments.insert(0, experiment),
            _ => {}
        }
        agent.end_task(match result {
            Err(stop @ (Stop::Halted | Stop::Model(_))) => return Err(stop),
            Ok(Some(seen)) => Reflection::new(Outcome::Done, &seen),
            Ok(None) => Reflection::new(Outcome::Done, "Nothing was wrong."),
            Err(_) => Reflection::new(Outcome::Abandoned, "It could not be tried with this form."),
        });
        let mut experiments = std::mem::take(&mut form.experiments);
        if form.makes_entries {
            let first_due = experiments.iter().position(|experiment| experiment.applies_to(form));
            experiments.drain(..first_due.unwrap_or(experiments.len()));
            form.experiments = experiments;
        } else if was_missed && !std::mem::replace(&mut form.needs_data, true) {
            form.experiments = experiments_for(agent);
        }
        if form.experiments.is_empty() && !form.screens.is_empty() {
            let screens = std::mem::take(&mut form.screens);
            let checks = agent.consult(|model, _, context| model.propose_checks(&screens, [FIRST, SECOND], context))?;
            let first_play = |check| Experiment::Proposed { check, plays: 0, due_at: 0 };
            form.experiments.extend(checks.into_iter().flatten().map(first_play));
        }
        Ok(())
    }

    /// Takes in the forms that have made an entry, and one that has just been opened for a new entry.
    fn note_forms(&mut self, agent: &Agent) {
        for (&key, entry_form) in &agent.forms.entries {
            let form = self.form_for(entry_form.opener.unwrap_or(key), entry_form.opener.is_some(), agent);
            if let Some(form) = form.filter(|form| form.button.is_none()) {
                form.button = Some(entry_form.button.clone());
                if !form.makes_entries {
                    form.experiments = experiments_for(agent);
                }
            }
        }
        let opener = agent.routes.control_that_opened(agent.screen());
        let Some((opener, title)) = opener.zip(controls::title_field(agent.screen())) else { return };
        if opener.creates || (is_empty(title) && title.mentions(Concept::Title)) {
            self.form_for(opener.activity_key, true, agent);
        }
    }

    fn form_for(&mut self, key: u64, has_opener: bool, agent: &Agent) -> Option<&mut Form> {
        if self.forms.len() < MAX_FORMS && self.forms.iter().all(|form| form.key != key) {
            let ways = vec![Way::Button, Way::Menu, Way::Touch, Way::LongTouch];
            self.forms.push(Form {
                key,
                has_opener,
                opener_bounds: None,
                known: Known::default(),
                button: None,
                experiments: experiments_for(agent),
                makes_entries: false,
                needs_data: false,
                may_have_search: true,
                screens: Vec::new(),
                route: Vec::new(),
                ways_to_delete: [&ways[..], &[Direction::Left, Direction::Right].map(Way::Swipe)].concat(),
                ways_to_edit: ways,
            });
        }
        self.forms.iter_mut().find(|form| form.key == key)
    }

    /// None while the tactic has had its share. A form that is known to make entries is finished first.
    fn next_form(&self, agent: &Agent) -> Option<usize> {
        let share = agent.config.data_share * agent.directions.actions as f64;
        if f64::from(self.actions + ACTIONS_PER_EXPERIMENT) > share && !agent.is_finishing {
            return None;
        }
        let open = self
            .forms
            .iter()
            .enumerate()
            .filter(|(_, form)| form.experiments.first().is_some_and(|next| next.is_due(agent.directions.actions)));
        open.min_by_key(|(_, form)| (!form.makes_entries, form.needs_data, form.button.is_none()))
            .map(|(index, _)| index)
    }
}

fn experiments_for(agent: &Agent) -> Vec<Experiment> {
    let applies = |experiment: &Experiment| *experiment != Experiment::Update || agent.config.tests_update;
    Experiment::ALL.into_iter().filter(applies).collect()
}

/// Returns what was wrong, if anything.
fn test(
    experiment: &Experiment,
    form: &mut Form,
    lists: &mut BTreeSet<String>,
    agent: &mut Agent,
) -> Result<Option<String>, Stop> {
    let is_on_base_build = *experiment == Experiment::Update;
    if is_on_base_build {
        agent.visit_base_build()?;
    } else if form.needs_data || experiment.needs_later_data() {
        agent.start_from_protected_data()?;
    } else {
        agent.start_from_first_data()?;
    }
    agent.begin_task(experiment.goal());
    let start = agent.tally.steps.len();
    if is_on_base_build {
        open_by_route(form, agent)?;
    } else {
        open(form, agent)?;
        form.route = agent.tally.steps[start..].to_vec();
    }
    agent.tally.has_met_gap = false;
    agent.tally.has_left_app = false;
    let (mut tester, first) = Tester::start(agent, form, start)?;
    let list = format!("{:?} {}", tester.list.activity, tester.form_name());
    if !tester.form.makes_entries && lists.contains(&list) {
        return give_up("another control has opened the same form");
    }
    let outcome = experiment.run(&mut tester, first);
    if tester.form.makes_entries && lists.insert(list) {
        tester.agent.context.notes.push(Note::ListTested(tester.list.activity.clone()));
    }
    outcome?.map(|fault| report(fault, &mut tester)).transpose()
}

/// Passes the fault on to the run if it is certain, or if the model takes it for a bug. Returns what was seen.
fn report(mut fault: Fault, tester: &mut Tester) -> Result<String, Stop> {
    // What followed from a gap in the device says nothing about the app.
    if tester.agent.tally.has_met_gap {
        return Ok(format!("{} That may be due to a gap in the device.", fault.detail));
    }
    if !fault.is_certain {
        let steps = [&tester.lead_in[..], &fault.preparation, &fault.test].concat();
        let verdict =
            tester.agent.consult(|model, screen, context| model.judge_data(&steps, &fault.detail, screen, context))?;
        let Some(reason) = verdict.flatten() else { return Ok(format!("{} The app may mean that.", fault.detail)) };
        fault.detail = format!("{} In the model's opinion: {reason}", fault.detail);
    }
    let seen = fault.detail.clone();
    let problem = problem_of(fault, tester);
    tester.agent.context.notes.push(Note::WrongData(Box::new(problem)));
    Ok(seen)
}

fn open(form: &mut Form, agent: &mut Agent) -> Result<(), Stop> {
    let target = agent.find_target(|control| (control.activity_key == form.key).then_some(0)).ok_or(Stop::Missed)?;
    let control = agent.follow_route(&target.control).map_err(|stop| match stop {
        Stop::Halted | Stop::Model(_) => stop,
        _ => Stop::Missed,
    })?;
    if form.has_opener {
        form.opener_bounds = agent.place.widget_of(&control).map(|widget| widget.bounds);
        agent.perform(control.action(agent.screen(), |_| String::new()), "It opens the form.")?;
    }
    Ok(())
}

/// The map knows nothing of the base build, which may lack some of the steps.
fn open_by_route(form: &Form, agent: &mut Agent) -> Result<(), Stop> {
    for step in &form.route {
        if let Some(step) = ScriptStep::from(step.clone()).on(agent.screen()) {
            agent.try_step(step, "It is on the way to the form.")?;
        }
    }
    Ok(())
}

fn problem_of(fault: Fault, tester: &Tester) -> Problem {
    let mut leads = vec![[&tester.lead_in[..], &fault.preparation].concat(), tester.steps_before(fault.mark)];
    leads.dedup();
    let key = format!("{} {}", fault.title, tester.form_name());
    // Were shortening to drop an entry, a step that knows its row by its place would take another's. The test would then
    // fail on a correct app too.
    let mut test = tester.expect_entries_of(fault.mark);
    test.retain(|entry| !fault.test.iter().take_while(|step| step.is_assertion()).any(|step| step == entry));
    test.extend(fault.test);
    Problem {
        title: fault.title,
        detail: fault.detail,
        test,
        comparison: Some(Comparison { leads, control: fault.control }),
        ..Problem::new(ProblemKind::Data, fault.rule, &key, &tester.list)
    }
}
