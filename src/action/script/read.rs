//! Parses a script's YAML, and that of its sub-flows.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::short_form::{Form, Written};
use super::step::{Body, ControlFields, OPTIONS, Run, WrittenAction, WrittenStep, duration, expectation};
use super::values::Source;
use super::{Block, Condition, LATEST_FORMAT, MAX_ROUNDS, Script, Values};
use crate::action::{Action, Expectation, maestro};
use crate::migrate;
use crate::start_time::StartTime;
use crate::text::{one_line, read_small_file, yaml_fault};

const MAX_SUB_FLOW_DEPTH: usize = 10;
const MAX_SUB_FLOWS: usize = 2000;
/// With those of its sub-flows.
const MAX_STEPS: usize = 100_000;

#[derive(Deserialize)]
struct Version {
    format: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScriptFile {
    format: Option<u32>,
    name: Option<String>,
    #[serde(default)]
    tags: Vec<String>,
    app: Option<String>,
    launcher: Option<String>,
    now: Option<StartTime>,
    seed: Option<u64>,
    #[serde(default)]
    keep_data: bool,
    #[serde(default)]
    includes_setup: bool,
    finding: Option<String>,
    when: Option<Written<Expectation>>,
    #[serde(default, rename = "let")]
    values: BTreeMap<String, Written<Expectation>>,
    steps: Vec<WrittenStep>,
}

/// The file whose steps are being read.
#[derive(Clone, Copy)]
struct Scope<'a> {
    yaml: &'a str,
    path: &'a Path,
    values: &'a Values,
    is_sub_flow: bool,
    /// Set if the file's format implies an `ignore`, which it does only in a script that is no test.
    loose_format: Option<Option<u32>>,
    /// Of the step that these lie in.
    timeout: Option<Duration>,
}

/// Opens the files that a script or a flow runs, within limits.
#[derive(Default)]
pub struct SubFlows {
    /// Those that are being read, outermost first.
    chain: Vec<PathBuf>,
    pub opened: Vec<PathBuf>,
}

impl SubFlows {
    /// Returns the file's text. `leave` must follow.
    pub fn enter(&mut self, path: &Path) -> Result<String, String> {
        let text = read_small_file(path)?;
        let canonical = path.canonicalize().map_err(|error| error.to_string())?;
        if self.chain.contains(&canonical) {
            return Err("it runs itself".to_owned());
        }
        if self.chain.len() == MAX_SUB_FLOW_DEPTH || self.opened.len() == MAX_SUB_FLOWS {
            return Err(format!("sub-flows may be {MAX_SUB_FLOW_DEPTH} deep, and {MAX_SUB_FLOWS} in all"));
        }
        self.chain.push(canonical.clone());
        self.opened.push(canonical);
        Ok(text)
    }

    pub fn leave(&mut self) {
        self.chain.pop();
    }
}

struct Reader {
    script: Script,
    sub_flows: SubFlows,
}

impl Script {
    /// For one that has no file of its own.
    pub fn parse(yaml: &str) -> Result<Self, String> {
        Self::read(yaml, Path::new(""), &Values::default())
    }

    pub(super) fn read(yaml: &str, path: &Path, values: &Values) -> Result<Self, String> {
        let file = parse_file(yaml)?;
        let is_plain_action = |step: &WrittenStep| matches!(&step.body, Body::Action(it) if !it.kind.is_assertion());
        let loose_format = file.steps.iter().all(is_plain_action).then_some(file.format);
        let when = file.when.map(|when| checked_expectation(when.form(yaml))).transpose();
        let script = Self {
            name: file.name,
            tags: file.tags,
            app: file.app,
            launcher: file.launcher,
            now: file.now,
            seed: file.seed,
            keep_data: file.keep_data,
            includes_setup: file.includes_setup,
            finding: file.finding,
            when: when.map_err(|why| format!("`when` {why}"))?,
            ..Self::default()
        };
        let mut reader = Reader { script, sub_flows: SubFlows::default() };
        let values = &reader.add_values(file.values, yaml, values.clone())?;
        reader.add_steps(file.steps, Scope { yaml, path, values, is_sub_flow: false, loose_format, timeout: None })?;
        if reader.script.steps.iter().filter(|step| step.action == Action::Update).count() > 1 {
            return Err("it has `update` twice, and there is only one base build".to_owned());
        }
        Ok(Self { sub_flows: reader.sub_flows.opened, ..reader.script })
    }
}

fn parse_file(yaml: &str) -> Result<ScriptFile, String> {
    if !yaml.split(['\n', '\r']).any(|line| line.trim_start().starts_with(|c| c != '#')) {
        return Err("it has no steps".to_owned());
    }
    let version: Version = serde_saphyr::from_str(yaml).map_err(yaml_fault)?;
    if let Some(format) = version.format.filter(|format| !(1..=LATEST_FORMAT).contains(format)) {
        return Err(format!("it has format {format}, and this droidagent reads formats up to {LATEST_FORMAT}"));
    }
    serde_saphyr::from_str(yaml).map_err(yaml_fault).map_err(|why| {
        match OPTIONS.iter().find(|option| why.contains(&format!("unknown field `{option}`"))) {
            Some(option) => format!("{why}; write `{option}` on a line of its own, under the step's action"),
            None => why,
        }
    })
}

fn checked_expectation(form: Form<Expectation>) -> Result<Expectation, String> {
    let expectation = expectation(form)?;
    expectation.validate().map(|()| expectation)
}

fn source(form: Form<Expectation>) -> Result<Source, String> {
    const SOURCES: &str = "needs word, text, number, a list of choices, or what to read, such as {resource_id: title}";
    match form {
        Form::Bare(name) => Source::generator(&name).ok_or_else(|| SOURCES.to_owned()),
        Form::List(choices) if choices.is_empty() => Err(SOURCES.to_owned()),
        Form::List(choices) => Ok(Source::OneOf(choices)),
        shown @ Form::Full(_) => Ok(Source::Shown(Box::new(checked_expectation(shown)?))),
    }
}

impl Reader {
    /// Adds a file's `let`, apart from the names that have been given values, and returns the values of its steps.
    fn add_values(
        &mut self,
        written: BTreeMap<String, Written<Expectation>>,
        yaml: &str,
        mut values: Values,
    ) -> Result<Values, String> {
        for (name, written) in written {
            let source = source(written.form(yaml)).map_err(|why| format!("`let: {}` {why}", one_line(&name, 40)))?;
            let is_declared_outside = values.get(&name) == Some(&format!("${{{name}}}"));
            if values.get(&name).is_none() || is_declared_outside {
                values.declare(&name);
                self.script.values.entry(name).or_insert(source);
            }
        }
        Ok(values)
    }

    fn add_steps(&mut self, steps: Vec<WrittenStep>, scope: Scope) -> Result<(), String> {
        for (step, number) in steps.into_iter().zip(1..) {
            self.add_step(step, scope).map_err(|why| format!("step {number} {why}"))?;
        }
        Ok(())
    }

    fn add_step(&mut self, WrittenStep { body, options }: WrittenStep, scope: Scope) -> Result<(), String> {
        let timeout = options.timeout.as_deref().map(duration).transpose().map_err(|why| format!("`timeout` {why}"))?;
        let scope = Scope { timeout: timeout.or(scope.timeout), ..scope };
        if options.repeat.is_some_and(|times| times > MAX_ROUNDS) {
            return Err(format!("can be repeated up to {MAX_ROUNDS} times"));
        }
        let (first_step, first_block) = (self.script.steps.len(), self.script.blocks.len());
        let mut loop_condition = None;
        for (key, written) in options.conditions {
            let that = scope.values.fill(&expectation(written.form(scope.yaml))?);
            self.check_texts(&that, scope)?;
            self.script.sample_values().fill(&that).validate().map_err(|why| format!("`{key}` {why}"))?;
            let is_wanted = key == "if" || key == "while";
            let condition = Condition { that, is_wanted, timeout: timeout.unwrap_or_default() };
            if key == "if" || key == "unless" {
                self.script.blocks.push(Block { steps: 0..0, condition: Some(condition), rounds: Some(1) });
            } else if loop_condition.replace(condition).is_some() {
                return Err("has both `while` and `until`; keep one".to_owned());
            }
        }
        if loop_condition.is_some() || options.repeat.is_some() {
            self.script.blocks.push(Block { steps: 0..0, condition: loop_condition, rounds: options.repeat });
        }
        let own_blocks = first_block..self.script.blocks.len();
        match body {
            Body::Action(action) => self.add_action(*action, options.is_optional, scope)?,
            _ if options.is_optional => return Err("has several steps, so it cannot be optional; use `if`".to_owned()),
            Body::Steps(steps) => self.add_steps(steps, scope).map_err(|why| format!("has steps whose {why}"))?,
            Body::Run(run) => {
                let run = run.form(scope.yaml).or_bare(|file| Run { file: file.into(), with: BTreeMap::new() })?;
                let name = one_line(&run.file.to_string_lossy(), 200);
                self.add_sub_flow(run, scope).map_err(|why| format!("runs {name}, and there: {why}"))?;
            }
        }
        let steps = first_step..self.script.steps.len();
        if steps.is_empty() {
            return Err("has no steps".to_owned());
        }
        self.script.blocks[own_blocks].iter_mut().for_each(|block| block.steps = steps.clone());
        Ok(())
    }

    fn add_action(&mut self, action: WrittenAction, is_optional: bool, scope: Scope) -> Result<(), String> {
        if self.script.steps.len() == MAX_STEPS {
            return Err(format!("is past the {MAX_STEPS} steps that a script may have"));
        }
        let implied_ignore = |control: &ControlFields| {
            let ignore = migrate::script::ignore_of(&json!(control), scope.loose_format?)?;
            serde_json::from_value(ignore.into()).ok()
        };
        let mut step = scope.values.fill_step(&action.into_step(scope.yaml, implied_ignore)?);
        (step.is_optional, step.timeout) = (is_optional, scope.timeout);
        if scope.is_sub_flow {
            step.source = scope.path.file_name().map(|name| name.to_string_lossy().into_owned());
        }
        if let Action::AddMedia { text } = &mut step.action {
            *text = scope.path.with_file_name(&*text).to_string_lossy().into_owned();
        }
        self.check_texts(&(&step.action, &step.filter), scope)?;
        let sample = self.script.sample_values().fill_step(&step);
        sample.action.validate()?;
        sample.filter.map_or(Ok(()), |filter| filter.validate_conditions())?;
        self.script.steps.push(step);
        Ok(())
    }

    /// A misspelt value could make an `expect_not` pass. Outside a sub-flow, the app's own text may look like one.
    fn check_texts(&self, texts: &impl serde::Serialize, scope: Scope) -> Result<(), String> {
        match scope.values.missing_in(texts).filter(|_| scope.is_sub_flow) {
            Some(name) => Err(format!(
                "uses ${{{}}}, which has no value; give it one with `with`, `let`, --env or --secret",
                one_line(&name, 40)
            )),
            None => Ok(()),
        }
    }

    fn add_sub_flow(&mut self, run: Run, outer: Scope) -> Result<(), String> {
        let path = &outer.path.with_file_name(&run.file);
        let yaml = &self.sub_flows.enter(path)?;
        if maestro::is_flow(yaml) {
            return Err("it is a Maestro flow, which only another flow can run; pass it as --setup".to_owned());
        }
        let file = parse_file(yaml)?;
        let mut values = outer.values.clone();
        for (name, value) in &run.with {
            self.check_texts(value, Scope { is_sub_flow: true, ..outer }).map_err(|why| format!("`with` {why}"))?;
            values.set(name, outer.values.fill(value));
        }
        let values = &self.add_values(file.values, yaml, values)?;
        self.add_steps(file.steps, Scope { yaml, path, values, is_sub_flow: true, loose_format: None, ..outer })?;
        self.sub_flows.leave();
        Ok(())
    }
}
