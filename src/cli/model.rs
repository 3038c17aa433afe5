//! Which model server a command uses.

use clap::Args;

use super::{Failure, bad_input};
use crate::model::ModelOptions;

const DEFAULT_MODEL: &str = "gpt-4o-mini";
const DEFAULT_BASE_URL: &str = "https://api.openai.com/v1";

#[derive(Args)]
pub struct ModelArgs {
    /// The model's name; its key is read from OPENAI_API_KEY [default: gpt-4o-mini]
    #[arg(long, value_name = "NAME", help_heading = "Model")]
    model: Option<String>,
    /// Any OpenAI-compatible server [default: OPENAI_BASE_URL, or OpenAI's]
    #[arg(long, value_name = "URL", help_heading = "Model")]
    base_url: Option<String>,
}

impl ModelArgs {
    pub fn is_configured(&self) -> bool {
        self.model.is_some() || self.base_url.is_some() || variable("OPENAI_API_KEY").is_some()
    }

    pub fn options(&self, max_tokens: u64) -> Result<ModelOptions, Failure> {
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
        let model = self.model.clone().unwrap_or_else(|| DEFAULT_MODEL.to_owned());
        Ok(ModelOptions { model, base_url, api_key, max_tokens })
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
