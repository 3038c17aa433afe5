//! Tests what the app keeps: it makes entries that it can recognise, changes them, and looks for them again.

mod controls;
mod experiments;
mod tester;

use std::collections::BTreeSet;

use self::experiments::{Experiment, Fault};
use self::tester::{Tester, Way, give_up};
use super::{Candidate, Tactic};
use crate::action::Action;
use crate::agent::acting::Agent;
use crate::agent::environment::Stop;
use crate::agent::task::Note;
use crate::map::Control;
use crate::oracle::{Comparison, Problem, ProblemKind};
use crate::screen::Direction;

const MAX_FORMS: usize = 8;
/// What an experiment usually takes. None starts until the tactic's share of the actions has room for it.
const ACTIONS_PER_EXPERIMENT: u32 = 20;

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
    /// Set if the explorer has made an entry with it.
    button: Option<Control>,
    /// Those still to come, in order.
    experiments: Vec<Experiment>,
    /// A list has shown two of its entries together.
    makes_entries: bool,
    /// It cannot be reached with the data of the first launch.
    needs_data: bool,
    has_own_page: bool,
    /// From a launch to the form.
    route: Vec<Action>,
    /// Those that have not failed, or else the one that has worked.
    ways_to_edit: Vec<Way>,
    ways_to_delete: Vec<Way>,
}

impl Tactic for Data {
    fn candidate(&mut self, agent: &Agent) -> Option<Candidate> {
        self.note_forms(agent);
        let share = agent.config.data_share * agent.directions.actions as f64;
        let has_room = f64::from(self.actions + ACTIONS_PER_EXPERIMENT) <= share;
        self.next_form().filter(|_| has_room || agent.is_finishing).map(|_| Candidate::URGENT)
    }

    fn run(&mut self, agent: &mut Agent) -> Result<(), Stop> {
        let Some(index) = self.next_form() else { return Ok(()) };
        let form = &mut self.forms[index];
        let experiment = form.experiments.remove(0);
        let result = test(experiment, form, &mut self.lists, agent);
        if !form.makes_entries {
            form.experiments.clear();
            if matches!(result, Err(Stop::Missed)) && !std::mem::replace(&mut form.needs_data, true) {
                form.experiments = experiments_for(agent);
            }
        }
        self.actions += agent.tally.actions + 1;
        if matches!(result, Err(Stop::Halted | Stop::Model(_))) {
            return result;
        }
        // At once, so that the map never sees these entries.
        agent.give_data_back().and(result)
    }
}

impl Data {
    /// Takes in the forms that have made an entry, and one that a control for adding has just opened.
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
        if let Some(opener) = opener.filter(|opener| opener.creates && controls::title_field(agent.screen()).is_some())
        {
            self.form_for(opener.activity_key, true, agent);
        }
    }

    fn form_for(&mut self, key: u64, has_opener: bool, agent: &Agent) -> Option<&mut Form> {
        if self.forms.len() < MAX_FORMS && self.forms.iter().all(|form| form.key != key) {
            let ways = vec![Way::Button, Way::Menu, Way::Touch, Way::LongTouch];
            self.forms.push(Form {
                key,
                has_opener,
                button: None,
                experiments: experiments_for(agent),
                makes_entries: false,
                needs_data: false,
                has_own_page: false,
                route: Vec::new(),
                ways_to_delete: [&ways[..], &[Direction::Left, Direction::Right].map(Way::Swipe)].concat(),
                ways_to_edit: ways,
            });
        }
        self.forms.iter_mut().find(|form| form.key == key)
    }

    /// A form that is known to make entries is finished first.
    fn next_form(&self) -> Option<usize> {
        let open = self.forms.iter().enumerate().filter(|(_, form)| !form.experiments.is_empty());
        open.min_by_key(|(_, form)| (!form.makes_entries, form.needs_data, form.button.is_none()))
            .map(|(index, _)| index)
    }
}

fn experiments_for(agent: &Agent) -> Vec<Experiment> {
    let applies = |experiment: &Experiment| *experiment != Experiment::Update || agent.config.tests_update;
    Experiment::ALL.into_iter().filter(applies).collect()
}

fn test(experiment: Experiment, form: &mut Form, lists: &mut BTreeSet<String>, agent: &mut Agent) -> Result<(), Stop> {
    if experiment == Experiment::Update {
        agent.visit_base_build()?;
    } else if form.needs_data {
        agent.protect_data()?;
        agent.perform(Action::Restart, "What the app keeps is tested from its first screen.")?;
    } else {
        agent.visit_first_data()?;
    }
    agent.begin_task(experiment.goal().to_owned());
    let start = agent.tally.steps.len();
    if experiment == Experiment::Update {
        open_by_route(form, agent)?;
    } else {
        open(form, agent)?;
        form.route = agent.tally.steps[start..].to_vec();
    }
    agent.tally.has_met_gap = false;
    agent.tally.has_left_app = false;
    let page = agent.screen().id;
    let (mut tester, first) = Tester::start(agent, form, start)?;
    tester.form.has_own_page =
        tester.list.id != page && tester.list.widgets.iter().all(|widget| widget.field.is_none());
    let list = format!("{:?} {}", tester.list.activity, tester.form_name());
    if !tester.form.makes_entries && lists.contains(&list) {
        return give_up("another control has opened the same form");
    }
    let fault = experiment.run(&mut tester, first);
    lists.extend(tester.form.makes_entries.then_some(list));
    // What followed from a gap in the device says nothing about the app.
    if let Some(fault) = fault?.inspect(|fault| {
        tracing::debug!(
            fault.title,
            fault.detail,
            fault.is_certain,
            gap = tester.agent.tally.has_met_gap,
            "a fault of data"
        )
    }) && fault.is_certain
        && !tester.agent.tally.has_met_gap
    {
        let problem = problem_of(fault, &tester);
        agent.context.notes.push(Note::WrongData(Box::new(problem)));
        agent.tally.new_findings += 1;
    }
    Ok(())
}

fn open(form: &Form, agent: &mut Agent) -> Result<(), Stop> {
    let target = agent.find_target(|control| (control.activity_key == form.key).then_some(0)).ok_or(Stop::Missed)?;
    let control = agent.follow_route(&target.control).map_err(|stop| match stop {
        Stop::Halted | Stop::Model(_) => stop,
        _ => Stop::Missed,
    })?;
    if form.has_opener {
        agent.perform(control.action(agent.screen(), |_| String::new()), "It opens the form.")?;
    }
    Ok(())
}

/// The map knows nothing of the base build, which may lack some of the steps.
fn open_by_route(form: &Form, agent: &mut Agent) -> Result<(), Stop> {
    for step in &form.route {
        if let Some(step) = crate::action::ScriptStep::from(step.clone()).on(agent.screen()) {
            agent.try_step(step, "It is on the way to the form.")?;
        }
    }
    Ok(())
}

fn problem_of(fault: Fault, tester: &Tester) -> Problem {
    let mut leads = vec![[&tester.lead_in[..], &fault.preparation].concat(), tester.steps_before(fault.mark)];
    leads.dedup();
    let key = format!("{} {}", fault.title, tester.form_name());
    Problem {
        title: fault.title.to_owned(),
        detail: fault.detail,
        test: fault.test,
        comparison: Some(Comparison { leads, control: fault.control }),
        ..Problem::new(ProblemKind::Data, fault.rule, &key, &tester.list)
    }
}
