//! A folder of flows, and the `config.yaml` that says which of them are tests.

use std::path::Path;

use glob::{MatchOptions, Pattern};
use serde::Deserialize;

use crate::text::{one_line, read_small_file, yaml_fault};

const CONFIG_FILES: [&str; 2] = ["config.yaml", "config.yml"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Workspace {
    flows: Option<Texts>,
    include_tags: Texts,
    exclude_tags: Texts,
    execution_order: ExecutionOrder,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ExecutionOrder {
    flows_order: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a text or a list of texts")]
enum Texts {
    One(String),
    Many(Vec<String>),
}

impl Default for Texts {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl Texts {
    fn all(&self) -> &[String] {
        match self {
            Self::One(text) => std::slice::from_ref(text),
            Self::Many(texts) => texts,
        }
    }
}

impl Workspace {
    pub fn is_config(path: &Path) -> bool {
        path.file_name().is_some_and(|name| CONFIG_FILES.iter().any(|known| name == *known))
    }

    pub fn open(folder: &Path) -> Result<Self, String> {
        let Some(path) = CONFIG_FILES.iter().map(|name| folder.join(name)).find(|path| path.is_file()) else {
            return Ok(Self::default());
        };
        let read = || {
            let config: Option<Self> = serde_saphyr::from_str(&read_small_file(&path)?).map_err(yaml_fault)?;
            let config = config.unwrap_or_default();
            config.patterns().map(|_| config)
        };
        read().map_err(|why: String| format!("{} cannot be used: {why}", path.display()))
    }

    /// By the flow's path within the folder. With no `flows`, only those at the top are tests.
    pub fn has_test_at(&self, path: &Path) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let patterns = self.patterns().unwrap_or_default();
        let mut matching = patterns.iter().filter(|(pattern, _)| pattern.matches_path_with(path, options)).peekable();
        matching.peek().is_some() && matching.all(|(_, is_excluded)| !is_excluded)
    }

    pub fn takes_tags(&self, tags: &[String]) -> bool {
        let has_any = |wanted: &Texts| wanted.all().iter().any(|tag| tags.contains(tag));
        (self.include_tags.all().is_empty() || has_any(&self.include_tags)) && !has_any(&self.exclude_tags)
    }

    /// Where the flow of this name comes among those that are played in order.
    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.execution_order.flows_order.iter().position(|ordered| ordered == name)
    }

    /// Each with whether it excludes what it matches.
    fn patterns(&self) -> Result<Vec<(Pattern, bool)>, String> {
        let top = ["*".to_owned()];
        let compile = |text: &String| {
            let glob = text.strip_prefix('!').unwrap_or(text).trim_start_matches("./");
            // At its end, Java's ** takes in files too.
            let glob = glob.strip_suffix("**").map_or(glob.to_owned(), |start| format!("{start}**/*"));
            let faulty = |error: glob::PatternError| format!("in `{}`, {}", one_line(text, 100), error.msg);
            Ok((Pattern::new(&glob).map_err(faulty)?, text.starts_with('!')))
        };
        self.flows.as_ref().map_or(&top[..], Texts::all).iter().map(compile).collect()
    }
}
