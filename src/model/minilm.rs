//! all-MiniLM-L6-v2: fetched once from the Hugging Face hub, and run on the CPU.

use std::fs;
use std::path::{Path, PathBuf};

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use sha2::{Digest, Sha256};
use tokenizers::{Tokenizer, TruncationParams};

use super::bert::Bert;
use crate::download::{self, CopyError};
use crate::files::read_limited;
use crate::interrupt::Interrupt;
use crate::text::{short_id, stable_hash, variable};

const NAME: &str = "all-MiniLM-L6-v2";
const HUB: &str = "https://huggingface.co";
/// With their SHA-256. The hub's own client has neither pins nor a deadline for a stalled download.
const FILES: [(&str, &str); 3] = [
    ("config.json", "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
    ("tokenizer.json", "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
    ("model.safetensors", "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
];
/// The weights of a large BERT model take 1.3 GB.
const MAX_FILE_BYTES: u64 = 2 << 30;
const MAX_TOKENS: usize = 128;
/// Enough of the weights to tell two models apart.
const WEIGHT_BYTES_HASHED: usize = 1 << 20;

type BoxError = Box<dyn std::error::Error + Send + Sync>;

pub struct MiniLm {
    /// A hash of the weights, so it is the same in any folder.
    pub name: String,
    model: Bert,
    tokenizer: Tokenizer,
}

impl MiniLm {
    pub fn load(folder: &Path) -> Result<Self, String> {
        let load = || -> Result<Self, BoxError> {
            let read =
                |name: &str| read_limited(&folder.join(name), MAX_FILE_BYTES).map_err(|why| format!("{name}: {why}"));
            let config = serde_json::from_slice(&read("config.json")?)?;
            let mut tokenizer = Tokenizer::from_bytes(read("tokenizer.json")?)?;
            let truncation = TruncationParams { max_length: MAX_TOKENS, ..TruncationParams::default() };
            tokenizer.with_padding(None).with_truncation(Some(truncation))?;
            let weights = read("model.safetensors")?;
            let name = format!("bert-{}", short_id(stable_hash(weights.chunks(WEIGHT_BYTES_HASHED).take(1))));
            let model =
                Bert::load(&VarBuilder::from_buffered_safetensors(weights, DType::F32, &Device::Cpu)?, &config)?;
            Ok(Self { name, model, tokenizer })
        };
        load().map_err(|error| format!("the model in {} cannot be loaded ({error})", folder.display()))
    }

    /// The mean of the tokens' vectors, which is how the model was trained.
    pub fn embed(&self, text: &str) -> Result<Vec<f32>, String> {
        let embed = || -> Result<Vec<f32>, BoxError> {
            let tokens = Tensor::new(self.tokenizer.encode(text, true)?.get_ids(), &Device::Cpu)?;
            Ok(self.model.forward(&tokens)?.mean(0)?.to_vec1()?)
        };
        embed().map_err(|error| format!("the embedding model failed ({error})"))
    }
}

/// The model's folder in the cache. A file appears there whole and checked, or not at all.
pub fn fetch(cache: &Path, interrupt: &Interrupt, notify: &dyn Fn(&str)) -> Result<PathBuf, String> {
    let folder = cache.join("models").join(NAME);
    let missing: Vec<_> = FILES.iter().filter(|(name, _)| !folder.join(name).exists()).collect();
    if missing.is_empty() {
        return Ok(folder);
    }
    if variable("HF_HUB_OFFLINE").is_some_and(|value| ["1", "true", "yes", "on"].contains(&&*value.to_lowercase())) {
        return Err(format!("{NAME} is not in the cache, and HF_HUB_OFFLINE is set"));
    }
    notify(&format!("Fetching the embedding model {NAME} (90 MB, once)"));
    let hub = variable("HF_ENDPOINT").unwrap_or_else(|| HUB.to_owned());
    for (name, sha256) in missing {
        let url = format!("{}/sentence-transformers/{NAME}/resolve/main/{name}", hub.trim_end_matches('/'));
        download(&url, sha256, &folder, name, interrupt)
            .map_err(|error| format!("{name} of {NAME} could not be fetched ({error})"))?;
    }
    Ok(folder)
}

fn download(url: &str, sha256: &str, folder: &Path, name: &str, interrupt: &Interrupt) -> Result<(), BoxError> {
    let source = download::open(url, interrupt)?;
    fs::create_dir_all(folder)?;
    let mut temporary = tempfile::NamedTempFile::new_in(folder)?;
    let mut hasher = Sha256::new();
    match download::copy(source, &mut temporary, interrupt, |chunk| hasher.update(chunk)) {
        Ok(()) => {}
        Err(CopyError::Interrupted) => return Err("interrupted".into()),
        Err(CopyError::Read(error) | CopyError::Write(error)) => return Err(error.into()),
    }
    if hex::encode(hasher.finalize()) != sha256 {
        return Err("its SHA-256 is not the one that this release expects".into());
    }
    temporary.persist(folder.join(name))?;
    Ok(())
}
