//! Talking to an OpenAI-compatible server: prompts in, checked replies out, within a budget.

mod chat;
mod client;
mod complaint;
mod embedding;
mod minilm;
mod prompt;
mod question;
mod reply;
mod saved;
mod server;

pub use client::{Client, Exchange, ModelOptions, Remark, Source};
pub use embedding::{Embedder, Embeddings};
pub use prompt::{Prompts, Role, Template};
pub use question::Question;
pub use saved::SavedReplies;
pub use server::Server;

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
    #[error("the {0} prompt is broken ({1}); mend it, or leave out --prompts")]
    Template(&'static str, String),
    /// What is only a warning under the other strategies.
    #[error("{0} An experiment must not change its method, so --strategy model stops here; hybrid would go on")]
    MethodChanged(String),
    #[error("the saved replies were used up")]
    RepliesUsedUp,
    #[error("this run has left the path of the saved one at {0}; give it the same APK, device and options")]
    Diverged(String),
    #[error("interrupted")]
    Interrupted,
}
