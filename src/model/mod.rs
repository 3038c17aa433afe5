//! Talking to an OpenAI-compatible server: prompts in, checked replies out, within a budget.

mod api_error;
#[cfg(feature = "local-embeddings")]
mod bert;
mod chat;
mod client;
mod embedding;
mod error;
#[cfg(feature = "local-embeddings")]
mod minilm;
#[cfg(not(feature = "local-embeddings"))]
#[path = "no_minilm.rs"]
mod minilm;
mod options;
mod probe;
mod prompt;
mod question;
mod reply;
mod saved;
mod server;

pub use client::{Client, ClientEvent, Exchange};
pub use embedding::{Embedder, Embeddings};
pub use error::ModelError;
pub use options::{Fallback, ModelOptions, Source};
pub use prompt::{Prompts, Role, Template};
pub use question::Question;
pub use saved::SavedReplies;
pub use server::Server;
