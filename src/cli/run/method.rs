//! The options that say how the model works.

use clap::Args;
use serde::{Deserialize, Serialize};

use super::RunConfig;
use crate::agent::Method;

#[derive(Args, Clone, Serialize, Deserialize)]
pub struct MethodArgs {
    /// A task for the model to do first, or a file or a folder of tests in plain language; repeatable
    #[arg(long, value_name = "TEXT|FILE|DIR", conflicts_with = "actor_only")]
    pub goal: Vec<String>,
    /// Send marked screenshots as well as text
    #[arg(long)]
    pub vision: bool,
    /// With --vision, how many earlier screenshots go with each
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u64).range(..=20))]
    pub history_screenshots: u64,
    /// Actions between the Actor's critiques
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u64).range(1..))]
    pub critique_every: u64,
    /// The most actions that a task may take
    #[arg(long, value_name = "N", default_value_t = 13, value_parser = clap::value_parser!(u64).range(1..))]
    pub max_task_actions: u64,
}

#[derive(Args, Clone, Serialize, Deserialize)]
pub struct AblationArgs {
    /// Read no lessons and no widget roles
    #[arg(long)]
    pub no_knowledge: bool,
    /// Ask for no critiques
    #[arg(long)]
    pub no_critique: bool,
    /// Give the Actor the plain difference between screens
    #[arg(long)]
    pub no_observer: bool,
    /// Judge no task, and learn no lessons
    #[arg(long)]
    pub no_reflector: bool,
    /// One growing chat, with no persona or tasks
    #[arg(long)]
    pub actor_only: bool,
    /// No loop warnings or scroll hints, and no checks for repeated tasks or false success
    #[arg(long)]
    pub no_guards: bool,
}

/// Without the goals of any tests.
pub fn method_of(config: &RunConfig) -> Method {
    let RunConfig { method, ablations, .. } = config;
    Method {
        goals: config.text_goals(),
        test_goals: Vec::new(),
        vision: method.vision,
        history_screenshots: method.history_screenshots,
        critique_every: method.critique_every,
        max_task_actions: method.max_task_actions,
        no_knowledge: ablations.no_knowledge,
        no_critique: ablations.no_critique,
        no_observer: ablations.no_observer,
        no_reflector: ablations.no_reflector,
        actor_only: ablations.actor_only,
        no_guards: ablations.no_guards,
    }
}
