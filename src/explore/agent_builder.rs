//! What one device's agent is made from: its memory, its model, and its share of the goals and the tokens.

use std::time::Instant;

use super::{RunError, Settings};
use crate::agent::{AgentConfig, AppFacts, Method, ModelPolicy, PromptContext, Shard, Strategy};
use crate::device::Capabilities;
use crate::events::Outcome;
use crate::interrupt::Interrupt;
use crate::memory::{self, Location, Memory};
use crate::model::{Client, Embedder, ModelError, ModelOptions};
use crate::screen::Picture;
use crate::store::Recorder;

const MEMORY_FILE: &str = "memory.sqlite";
/// Some vision models refuse a picture that is smaller than one of their patches.
const PROBE_PICTURE_SIDE: u32 = 64;

pub struct AgentBuilder {
    pub client: Option<Client>,
    memory: Memory,
    method: Method,
    /// The device's place among the run's.
    worker: Shard,
    /// No two devices, shards or resumed parts of a run make the same choices by chance.
    seed: u64,
}

pub struct AgentParts {
    pub config: AgentConfig,
    pub model: Option<ModelPolicy>,
    pub memory: Memory,
}

impl AgentBuilder {
    /// For the device of this index. It touches no device, so a wrong model option fails before one is started.
    pub fn new(
        settings: &Settings,
        index: usize,
        recorder: &Recorder,
        interrupt: &Interrupt,
    ) -> Result<Self, RunError> {
        let shard = settings.shard;
        let worker = Shard { index: index as u64, count: settings.targets.len() as u64 };
        let (actions, tokens, goals) = {
            let state = recorder.state();
            let open = state.goals().filter(|(_, outcome)| outcome.is_none_or(|outcome| outcome == Outcome::Abandoned));
            (state.actions, state.total_usage().tokens(), open.map(|(goal, _)| goal.to_owned()).collect())
        };
        let picture = settings.method.vision.then(|| Picture::blank(PROBE_PICTURE_SIDE).to_jpeg());
        let own_share = |all: &ModelOptions| ModelOptions {
            max_tokens: all.max_tokens.saturating_sub(tokens) / worker.count,
            ..all.clone()
        };
        let model = settings.model.as_ref().filter(|_| !settings.needs_model_only_for_repairs());
        let client = model.map(|all| Client::connect(own_share(all), picture, interrupt.clone()));
        let seed = settings.seed.wrapping_add(worker.index << 20 | shard.index << 30 | actions << 40);
        Ok(Self {
            client: client.transpose()?,
            memory: open_memory(settings, index == 0, recorder, interrupt)?,
            method: Method { goals: worker.share_of(goals), ..settings.method.clone() },
            worker,
            seed,
        })
    }

    pub fn build(self, settings: &Settings, device: Capabilities, deadline: Instant) -> AgentParts {
        let Self { mut client, mut memory, method, worker, seed } = self;
        if let Some(client) = &mut client {
            client.set_deadline(deadline);
        }
        memory.set_deadline(deadline);
        let Settings { app, persona, secrets, shard, .. } = settings;
        let aimed_at = settings.changes.as_ref().filter(|_| settings.aims_at_changes);
        let config = AgentConfig {
            strategy: settings.strategy,
            seed,
            persona: persona.clone(),
            shard: *shard,
            app: facts_for(worker, settings),
            changed_labels: aimed_at.map(super::changes::labels).unwrap_or_default(),
            checks: settings.checks.clone(),
            network_faults: settings.network_faults.clone(),
            configuration: settings.configuration.clone(),
            now: settings.targets[0].start_time(),
            has_guards: !method.no_guards,
            goals_only: settings.limits.goals_only,
            finds_problems: settings.finds_problems,
            data_share: if device.has_checkpoints { settings.data_share } else { 0.0 },
            tests_update: settings.base_for_update().is_some()
                && device.may_clear_data
                && worker.index + shard.index == 0,
            is_simulated: device.is_simulated,
            has_checkpoints: device.has_checkpoints,
            has_network: device.has_network,
        };
        let persona = secrets.redacted(&persona.describe());
        let prompt_context = PromptContext { app: app.label.clone(), persona, activities: app.counted() };
        let plays_every_role = settings.strategy == Strategy::Model;
        let model = client.map(|client| ModelPolicy::new(client, method, prompt_context, plays_every_role));
        AgentParts { config, model, memory }
    }
}

fn facts_for(worker: Shard, Settings { app, deny, shard, .. }: &Settings) -> AppFacts {
    let is_allowed =
        |activity: &Option<String>| activity.as_ref().and_then(|name| deny.against_activity(name)).is_none();
    let intents = app.intents().into_iter().filter(|intent| is_allowed(&intent.activity)).collect();
    let shares = app.shares().into_iter().filter(|share| is_allowed(&share.activity)).collect();
    AppFacts {
        activity_labels: app.activity_labels(),
        intents: worker.share_of(shard.share_of(intents)),
        shares: worker.share_of(shard.share_of(shares)),
        broadcasts: app.own_components().into_iter().flat_map(|component| component.actions).collect(),
        locales: app.translations.locales.clone(),
        permissions: app.permissions.clone(),
        min_sdk: app.min_sdk,
        target_sdk: app.target_sdk,
    }
}

fn open_memory(
    settings: &Settings,
    is_first: bool,
    recorder: &Recorder,
    interrupt: &Interrupt,
) -> Result<Memory, RunError> {
    let own_file = Location::File(recorder.folder().join(MEMORY_FILE));
    let mut store = settings.memory.as_ref().unwrap_or(&own_file).open()?;
    if is_first {
        store.put(&settings.inherited_memory)?;
    }
    let opened = settings
        .embeddings
        .as_ref()
        .map(|source| Embedder::open(source, interrupt, &|text| recorder.progress().step(text)));
    let embedder = match opened.transpose().map_err(|why| memory::keywords_warning(&why)) {
        Ok(embedder) => embedder,
        Err(_) if interrupt.is_set() => return Err(ModelError::Interrupted.into()),
        Err(text) if settings.strategy == Strategy::Model => return Err(ModelError::MethodChanged(text).into()),
        Err(text) => recorder.notify(&text).map(|()| None)?,
    };
    let mut memory = Memory::open(store, embedder, &settings.app.package, interrupt.clone())?;
    let held = memory.take_changes();
    if is_first && recorder.state().actions == 0 {
        recorder.append_memory(None, held)?;
    }
    Ok(memory)
}
