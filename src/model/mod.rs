//! Talking to an OpenAI-compatible server: prompts in, checked replies out, within a budget.

mod client;
mod prompt;
mod reply;
mod transport;

pub use client::{Client, Exchange, ModelOptions};
pub use prompt::Role;

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("the model server at {url} could not be used: {why}; check --base-url, --model and OPENAI_API_KEY")]
    Server { url: String, why: String },
    #[error("the model gave no usable reply in several tries; choose a more capable one with --model")]
    NoUsableReply,
    #[error("the token limit was reached")]
    BudgetSpent,
    #[error("the time limit was reached")]
    OutOfTime,
    #[error("the {0} prompt is broken: {1}")]
    Template(Role, String),
    #[error("interrupted")]
    Interrupted,
}
