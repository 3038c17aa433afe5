//! Checks a `RunConfig`, loads its files and chooses its devices.

use super::gates::FailOn;
use super::goals::add_goals_of_tests;
use super::method::method_of;
use super::{DenyArgs, RunConfig};
use crate::action::{DenyRules, Rule};
use crate::agent::{Method, Strategy};
use crate::cli::{Failure, bad_input, memory};
use crate::configuration::NetworkFault;
use crate::explore::{Limits, Settings};
use crate::memory::Location;
use crate::model::{Fallback, ModelOptions, Source};
use crate::run::{RunFolder, RunRequest, Subject};
use crate::store::{self, earlier};

/// Of the actions, at most this share goes to testing what the app keeps.
const DATA_SHARE: f64 = 0.1;
/// The same with `--fail-on data`.
const GATED_DATA_SHARE: f64 = 0.6;

impl RunConfig {
    /// The strategy, and why it is used.
    pub fn chosen_strategy(&self) -> (Strategy, &'static str) {
        match self.strategy {
            Some(strategy) => (strategy, "as asked"),
            None if method_of(self).is_ablated() => (Strategy::Model, "since an ablation was asked for"),
            None if self.model.is_configured(&self.server) => (Strategy::Hybrid, "since a model is configured"),
            None => (Strategy::Rules, "since no model is configured"),
        }
    }

    pub fn request(&self) -> Result<RunRequest, Failure> {
        Ok(RunRequest {
            baseline: self.gates.known_findings()?,
            settings: self.settings()?,
            strategy_reason: self.chosen_strategy().1,
            folder: self.resume.clone().map_or_else(|| RunFolder::New(self.out.clone()), RunFolder::Resumed),
            gates: self.gates.gates(),
        })
    }

    fn settings(&self) -> Result<Settings, Failure> {
        let (strategy, _) = self.chosen_strategy();
        let mut method = method_of(self);
        check_method(&method, strategy)?;
        let model = strategy.needs_model().then(|| self.model.options(self.reply_source()?, self.budget.max_tokens));
        let model = model.transpose()?;
        let recalls = strategy.needs_model() && method.needs_embeddings() && self.replay_model.is_none();
        let embeddings = if recalls { self.server.embeddings(self.device.cache_dir.clone())? } else { None };

        let subject = self.subject.resolve(&self.device.within(self.deadline), self.jobs, self.code_coverage)?;
        let deny = self.deny.rules(&subject)?;
        let tests = self.goal_tests(&subject)?;
        let checks = self.findings.checks(&subject, &self.subject.values())?;
        let Subject { app, launcher, mapping, persona, secrets, setup, configuration, mut targets, apk_sha256 } =
            subject;
        // Small enough to type, and for any JSON reader to keep exact.
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
        targets.iter_mut().for_each(|target| target.set_seed(seed));
        self.gates.check_device(targets[0].kind())?;
        if self.replay_model.is_some() && targets.len() > 1 {
            return Err(bad_input("saved replies fit only one order of actions; repeat the run on one device"));
        }

        let shard = self.shard.unwrap_or_default();
        // An earlier run's goals are its share already.
        if self.resume.is_none() && self.replay_model.is_none() {
            method.goals = shard.share_of(method.goals);
        }
        for goal in &mut method.goals {
            secrets.check(goal).map_err(|why| bad_input(format!("in a --goal, {why}")))?;
            secrets.redact(goal);
        }
        add_goals_of_tests(&mut method, &tests, strategy)?;
        // A run of saved tests asks nothing of a server until one of them needs a repair.
        let fallback = if self.budget.goals_only { Fallback::Never } else { self.fallback(&method) };
        let model = model.map(|model| ModelOptions { fallback, ..model });
        let embeddings = embeddings.filter(|_| !self.budget.goals_only || !method.goals.is_empty());
        let memory = self.memory.as_deref().map(memory::location).transpose().map_err(bad_input)?;
        if let Some(file @ Location::File(_)) = &memory {
            file.open().map_err(bad_input)?;
        }
        let inherited_memory = self.replay_model.as_ref().map(|folder| earlier::memory_at(folder, None));
        Ok(Settings {
            seed,
            limits: Limits {
                max_time: self.budget.max_time,
                max_actions: self.budget.max_actions,
                until_covered: self.budget.until_covered,
                goals_only: self.budget.goals_only,
                repro_time: (!self.no_repro).then_some(self.repro_time),
            },
            memory,
            inherited_memory: inherited_memory.transpose().map_err(bad_input)?.unwrap_or_default(),
            inherited_map: Vec::new(),
            needs_fresh_app: self.preset.is_some(),
            tests_update: !self.gates.no_update,
            base: self.gates.base((&app, &apk_sha256), &launcher, mapping.as_ref(), self.device.cache_dir.clone())?,
            setup,
            configuration,
            checks,
            finds_problems: !self.findings.crashes_only,
            data_share: self.data_share(targets[0].has_network()),
            network_faults: self.network_faults(targets[0].has_network()),
            changes: None,
            aims_at_changes: !self.findings.no_aim,
            shard,
            mapping,
            app,
            apk_sha256,
            launcher,
            persona,
            secrets,
            deny,
            strategy,
            method,
            tests,
            model,
            embeddings,
            targets,
        })
    }

    fn fallback(&self, method: &Method) -> Fallback {
        let needs_model = self.model.is_named()
            || self.chosen_strategy().0 == Strategy::Model
            || !self.text_goals().is_empty()
            || option_that_needs_model(method).is_some()
            || self.gates.fail_on.contains(&FailOn::Functional);
        if needs_model {
            Fallback::Never
        } else if self.strategy.is_some() || self.server.base_url.is_some() {
            Fallback::IfModelIsMissing
        } else {
            Fallback::OnAnyFailure
        }
    }

    /// A server's data outlasts a checkpoint and a HAR file's never changes, so neither can be tested.
    fn data_share(&self, has_network: bool) -> f64 {
        if self.findings.crashes_only || self.no_repro || has_network || self.device.mock_network.is_some() {
            0.0
        } else if self.gates.fail_on.contains(&FailOn::Data) {
            GATED_DATA_SHARE
        } else {
            DATA_SHARE
        }
    }

    /// With no server and no HAR file there are no answers to spoil.
    fn network_faults(&self, has_network: bool) -> Vec<NetworkFault> {
        let has_answers = has_network || self.device.mock_network.is_some();
        NetworkFault::ALL
            .into_iter()
            .filter(|fault| self.device.network_faults && (has_answers || *fault == NetworkFault::Offline))
            .collect()
    }

    fn reply_source(&self) -> Result<Source, Failure> {
        let Some(folder) = &self.replay_model else { return self.server.resolve().map(Source::Server) };
        let replies = store::read_run(folder).and_then(|events| earlier::saved_replies(folder, &events));
        replies.map(Source::Saved).map_err(bad_input)
    }
}

impl DenyArgs {
    pub fn rules(&self, Subject { app, targets, .. }: &Subject) -> Result<DenyRules, Failure> {
        let is_unknown = |rule: &&Rule| {
            rule.is_about_activities() && !app.activities.iter().any(|activity| rule.denies_activity(&activity.name))
        };
        if let Some(rule) = self.deny.iter().find(is_unknown) {
            return Err(bad_input(format!(
                "--deny {} names no activity of the app; `droidagent inspect apk` lists them",
                rule.source
            )));
        }
        Ok(DenyRules {
            user: self.deny.clone(),
            built_in: !self.no_default_deny,
            has_network: targets[0].has_network(),
        })
    }
}

fn option_that_needs_model(method: &Method) -> Option<&'static str> {
    let asked =
        [(!method.goals.is_empty(), "--goal"), (method.vision, "--vision"), (method.is_ablated(), "an ablation")];
    asked.into_iter().find_map(|(is_asked, what)| is_asked.then_some(what))
}

fn check_method(method: &Method, strategy: Strategy) -> Result<(), Failure> {
    if let Some(what) = option_that_needs_model(method).filter(|_| !strategy.needs_model()) {
        return Err(bad_input(format!(
            "{what} needs a model; set OPENAI_API_KEY or --base-url, and use --strategy hybrid or model"
        )));
    }
    if method.goals.iter().any(|goal| goal.trim().is_empty()) {
        return Err(bad_input("there is no goal to try; write one as in --goal \"Add a note\""));
    }
    Ok(())
}
