//! Text turned into vectors, by the server or on this machine.

use std::path::PathBuf;
use std::time::Instant;

use serde_json::json;

use super::minilm::{self, MiniLm};
use super::server::{RequestError, Transport};
use super::{ModelError, Server};
use crate::interrupt::Interrupt;

/// Well within the 512 tokens past which llama.cpp answers with a 500, in any script.
const MAX_INPUT_BYTES: usize = 480;

/// Where embeddings come from.
#[derive(Clone)]
pub enum Embeddings {
    Server {
        server: Server,
        model: String,
    },
    /// A BERT model's three files.
    Folder(PathBuf),
    /// all-MiniLM-L6-v2, fetched into this cache on first use.
    Hub {
        cache: PathBuf,
    },
}

pub struct Embedder {
    engine: Engine,
    /// The model and its dimension. Vectors can be compared only within one space.
    pub space: String,
    pub dimension: usize,
}

enum Engine {
    Server { transport: Transport, model: String },
    Local(Box<MiniLm>),
}

impl Embedder {
    /// Fetches and loads what it needs, and tries it. The error is a clause that says what went wrong.
    pub fn open(source: &Embeddings, interrupt: &Interrupt, notify: &dyn Fn(&str)) -> Result<Self, String> {
        let local =
            |folder: PathBuf| MiniLm::load(&folder).map(|model| (model.name.clone(), Engine::Local(Box::new(model))));
        let (name, engine) = match source {
            Embeddings::Server { server, model } => {
                let transport = Transport::new(server.clone(), interrupt.clone()).map_err(describe)?;
                (model.clone(), Engine::Server { transport, model: model.clone() })
            }
            Embeddings::Folder(folder) => local(folder.clone())?,
            Embeddings::Hub { cache } => local(minilm::fetch(cache, interrupt, notify)?)?,
        };
        let dimension = engine.embed(&["OK"])?.first().map_or(0, Vec::len);
        if dimension == 0 {
            return Err(format!("{name} gave an empty embedding"));
        }
        Ok(Self { engine, space: format!("{name}/{dimension}"), dimension })
    }

    pub fn set_deadline(&mut self, deadline: Instant) {
        if let Engine::Server { transport, .. } = &mut self.engine {
            transport.deadline = Some(deadline);
        }
    }

    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, String> {
        let capped: Vec<_> = texts.iter().map(|text| &text[..text.floor_char_boundary(MAX_INPUT_BYTES)]).collect();
        // OpenAI rejects an empty input.
        let inputs: Vec<_> = capped.into_iter().map(|text| if text.is_empty() { "-" } else { text }).collect();
        let started = Instant::now();
        let vectors = self.engine.embed(&inputs)?;
        tracing::debug!(space = self.space, texts = texts.len(), millis = started.elapsed().as_millis(), "embedded");
        let is_valid = |vector: &Vec<f32>| vector.len() == self.dimension && vector.iter().all(|x| x.is_finite());
        if vectors.len() != texts.len() || !vectors.iter().all(is_valid) {
            return Err(format!("{} did not give one vector of that size for each text", self.space));
        }
        Ok(vectors)
    }
}

impl Engine {
    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, String> {
        let (transport, model) = match self {
            Self::Local(model) => return texts.iter().map(|text| model.embed(text)).collect(),
            Self::Server { transport, model } => (transport, model),
        };
        let body = transport.post("embeddings", &json!({"model": model, "input": texts}), "data");
        let body = body.map_err(|failure| match failure {
            RequestError::Rejected(error) => describe(transport.server.failure(model, &error)),
            RequestError::Fatal(error) => describe(error),
        })?;
        let mut results: Vec<_> = body["data"].as_array().into_iter().flatten().collect();
        results.sort_by_key(|result| result["index"].as_u64());
        let vectors = results.into_iter().map(|result| serde_json::from_value(result["embedding"].clone()));
        vectors.collect::<Result<_, _>>().map_err(|_| format!("{model} gave something other than lists of numbers"))
    }
}

fn describe(error: ModelError) -> String {
    match error {
        ModelError::Server { url, why, .. } => format!("the server at {url} gave no embedding: {why}"),
        other => other.to_string(),
    }
}
