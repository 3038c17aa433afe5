//! Which models a command uses, and where they are.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{Failure, bad_input, duration, variable};
use crate::cli::config::serde_as;
use crate::model::{Embeddings, Fallback, ModelOptions, Prompts, Role, Server, Source};

const DEFAULT_MODEL: &str = "gpt-6.1-terra";
const DEFAULT_BASE_URL: &str = "https://api.openai.com/v1";
const NO_EMBEDDINGS: &str = "none";

#[derive(Args, Clone, Serialize, Deserialize)]
pub struct ModelArgs {
    /// The model's name; its key is read from OPENAI_API_KEY [default: gpt-6.1-terra]
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// Another model for the Planner
    #[arg(long, value_name = "NAME")]
    planner_model: Option<String>,
    /// Another model for the Observer, which also sums up widgets
    #[arg(long, value_name = "NAME")]
    observer_model: Option<String>,
    /// Another model for the Actor
    #[arg(long, value_name = "NAME")]
    actor_model: Option<String>,
    /// Another model for the Reflector
    #[arg(long, value_name = "NAME")]
    reflector_model: Option<String>,
    /// From 0 to 2 [default: the server's]
    #[arg(long, value_name = "T", value_parser = temperature)]
    temperature: Option<f64>,
    /// How long a reasoning model thinks, such as low, medium or high [default: the server's]
    #[arg(long, value_name = "LEVEL")]
    reasoning_effort: Option<String>,
    /// The most tokens that one prompt may take
    #[arg(long, value_name = "N", default_value_t = 12_000, value_parser = clap::value_parser!(u64).range(500..))]
    context_tokens: u64,
    /// A folder of prompt templates to use in place of the built-in ones
    #[arg(long, value_name = "DIR")]
    #[serde(serialize_with = "serde_as::optional_path")]
    prompts: Option<PathBuf>,
}

#[derive(Args, Clone, Serialize, Deserialize)]
pub struct ServerArgs {
    /// Any OpenAI-compatible server [default: OPENAI_BASE_URL, or OpenAI's]
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// How long one reply may take
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = duration)]
    #[serde(with = "serde_as::duration")]
    model_timeout: Duration,
    /// The server's embedding model, or `none` to search memory by keywords [default: all-MiniLM-L6-v2, run here]
    #[arg(long, value_name = "NAME")]
    pub embedding_model: Option<String>,
    /// A copy of all-MiniLM-L6-v2, or another BERT model, to use in place of the hub's
    #[arg(long, value_name = "DIR", conflicts_with = "embedding_model")]
    #[serde(serialize_with = "serde_as::optional_path")]
    embedding_dir: Option<PathBuf>,
}

impl ModelArgs {
    pub fn is_named(&self) -> bool {
        let names = [&self.model, &self.planner_model, &self.observer_model, &self.actor_model, &self.reflector_model];
        names.iter().any(|name| name.is_some())
    }

    pub fn is_configured(&self, server: &ServerArgs) -> bool {
        self.is_named() || server.base_url.is_some() || variable("OPENAI_API_KEY").is_some()
    }

    pub fn options(&self, source: Source, max_tokens: u64) -> Result<ModelOptions, Failure> {
        let own = [
            (Role::Planner, &self.planner_model),
            (Role::Observer, &self.observer_model),
            (Role::Summarizer, &self.observer_model),
            (Role::Actor, &self.actor_model),
            (Role::Reflector, &self.reflector_model),
        ];
        Ok(ModelOptions {
            model: self.model.clone().unwrap_or_else(|| DEFAULT_MODEL.to_owned()),
            role_models: own.into_iter().filter_map(|(role, name)| Some((role, name.clone()?))).collect(),
            source,
            prompts: Prompts::load(self.prompts.as_deref()).map_err(bad_input)?,
            temperature: self.temperature,
            reasoning_effort: self.reasoning_effort.clone(),
            max_tokens,
            context_tokens: self.context_tokens,
            fallback: Fallback::Never,
            probe: None,
        })
    }
}

impl ServerArgs {
    pub fn resolve(&self) -> Result<Server, Failure> {
        let api_key = variable("OPENAI_API_KEY");
        let base_url = match self.base_url.clone().or_else(|| variable("OPENAI_BASE_URL")) {
            Some(url) if reqwest::Url::parse(&url).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) => url,
            Some(_) => {
                return Err(bad_input(
                    "the model's base URL is not an http(s) URL; write it like http://localhost:11434/v1",
                ));
            }
            None if api_key.is_some() => DEFAULT_BASE_URL.to_owned(),
            None => return Err(bad_input("a model needs a server; set OPENAI_API_KEY, or name one with --base-url")),
        };
        Ok(Server { base_url, api_key, timeout: self.model_timeout })
    }

    /// None if the user asked for keywords.
    pub fn embeddings(&self, cache_dir: Option<PathBuf>) -> Result<Option<Embeddings>, Failure> {
        Ok(Some(match (self.embedding_model.as_deref(), &self.embedding_dir) {
            (Some(NO_EMBEDDINGS), _) => return Ok(None),
            (Some(model), _) => Embeddings::Server { server: self.resolve()?, model: model.to_owned() },
            (None, Some(folder)) if folder.is_dir() => Embeddings::Folder(folder.clone()),
            (None, Some(absent)) => {
                return Err(bad_input(format!("{} is not a folder; check its path", absent.display())));
            }
            (None, None) => Embeddings::Hub { cache: crate::device::cache_root(cache_dir)? },
        }))
    }
}

fn temperature(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|value| (0.0..=2.0).contains(value)).ok_or_else(|| "write a number from 0 to 2".to_owned())
}
