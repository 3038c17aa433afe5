//! Where memory is kept between runs.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::qdrant::QdrantStore;
use super::sqlite::SqliteStore;
use super::{Entry, Kind};

/// Entries are kept with their text, and apart from their vectors. So a run with another embedding model makes
/// vectors of its own, in its own `space`, and a run with none still reads and writes everything.
pub trait Store: Send {
    /// Replaces the entries that have the same ids.
    fn put(&mut self, entries: &[Entry]) -> Result<(), StoreError>;
    /// One app's entries, or all.
    fn list(&mut self, app: Option<&str>) -> Result<Vec<Entry>, StoreError>;
    /// With their vectors.
    fn forget(&mut self, entries: &[Entry]) -> Result<(), StoreError>;

    fn put_vectors(&mut self, space: &str, vectors: &[(Entry, Vec<f32>)]) -> Result<(), StoreError>;
    /// The ids that have a vector.
    fn embedded(&mut self, space: &str, app: &str) -> Result<BTreeSet<u64>, StoreError>;
    /// Nearest first.
    fn nearest(&mut self, space: &str, scope: &Scope, vector: &[f32], limit: usize) -> Result<Vec<Hit>, StoreError>;
}

/// The entries among which to look.
#[derive(Debug, Clone)]
pub struct Scope {
    pub app: String,
    pub kind: Kind,
    pub widget: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Hit {
    pub entry: Entry,
    /// The cosine, so 1 is the same meaning.
    pub likeness: f32,
}

/// The message names the next step.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct StoreError(pub String);

#[derive(Debug, Clone)]
pub enum Location {
    File(PathBuf),
    Qdrant { url: String, api_key: Option<String> },
}

impl Location {
    /// A store that lasts as long as it is open.
    pub fn transient() -> Self {
        Self::File(":memory:".into())
    }

    pub fn open(&self) -> Result<Box<dyn Store>, StoreError> {
        Ok(match self {
            Self::File(path) => Box::new(SqliteStore::open(path)?),
            Self::Qdrant { url, api_key } => Box::new(QdrantStore::open(url, api_key.clone())?),
        })
    }
}

impl Scope {
    pub fn holds(&self, entry: &Entry) -> bool {
        entry.content.kind() == self.kind && self.widget.as_ref().is_none_or(|widget| widget == entry.content.widget())
    }
}
