//! The roles and their prompt templates.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use minijinja::Environment;
use minijinja::value::Serde;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ModelError;
use crate::text::{read_small_file, yaml_fault};

const FORMAT: u32 = 1;
const TEMPLATE_HELP: &str = "a template is YAML with `system` and `user`, each a text in Jinja's syntax";
/// How to read a screen and name an action, which several templates share.
const ACTIONS: (&str, &str) = ("actions.txt", include_str!("../../prompts/actions.txt"));
const TEMPLATES: [(Template, &str, &str); 9] = [
    (Template::Planner, "planner.yaml", include_str!("../../prompts/planner.yaml")),
    (Template::Observer, "observer.yaml", include_str!("../../prompts/observer.yaml")),
    (Template::Actor, "actor.yaml", include_str!("../../prompts/actor.yaml")),
    (Template::Reflector, "reflector.yaml", include_str!("../../prompts/reflector.yaml")),
    (Template::Widgets, "widgets.yaml", include_str!("../../prompts/widgets.yaml")),
    (Template::ActorOnly, "actor-only.yaml", include_str!("../../prompts/actor-only.yaml")),
    (Template::Repair, "repair.yaml", include_str!("../../prompts/repair.yaml")),
    (Template::DataVerdict, "data-verdict.yaml", include_str!("../../prompts/data-verdict.yaml")),
    (Template::DataChecks, "data-checks.yaml", include_str!("../../prompts/data-checks.yaml")),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Planner,
    Observer,
    Actor,
    Reflector,
    /// Summarizes what widgets do, for the widget memory.
    Summarizer,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Template {
    Planner,
    Observer,
    Actor,
    Reflector,
    Widgets,
    ActorOnly,
    Repair,
    DataVerdict,
    DataChecks,
}

#[derive(Clone)]
pub struct Prompts {
    templates: BTreeMap<Template, Prompt>,
    actions: String,
}

/// What does not change goes in `system`, so that a server can cache it.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prompt {
    format: Option<u32>,
    pub system: String,
    pub user: String,
}

impl Role {
    pub(super) const ALL: [Self; 5] = [Self::Planner, Self::Observer, Self::Actor, Self::Reflector, Self::Summarizer];

    pub fn sees_pictures(self) -> bool {
        matches!(self, Self::Planner | Self::Actor | Self::Reflector)
    }
}

impl Template {
    pub fn role(self) -> Role {
        match self {
            Self::Planner | Self::DataChecks => Role::Planner,
            Self::Observer => Role::Observer,
            Self::Actor | Self::ActorOnly | Self::Repair => Role::Actor,
            Self::Reflector | Self::DataVerdict => Role::Reflector,
            Self::Widgets => Role::Summarizer,
        }
    }
}

impl Prompts {
    /// The built-in templates, each replaced by the folder's file of the same name if there is one.
    pub fn load(folder: Option<&Path>) -> Result<Self, String> {
        if let Some(folder) = folder {
            check_names(folder)?;
        }
        let custom = |name: &str| folder.map(|folder| folder.join(name)).filter(|path| path.exists());
        let mut templates = BTreeMap::new();
        for (template, name, text) in TEMPLATES {
            let built_in = Prompt::parse(text)?;
            let replacement = custom(name).map(|path| {
                let prompt = read_small_file(&path).and_then(|text| Prompt::parse(&text)?.check_variables(&built_in));
                prompt.map_err(|why| format!("{} cannot be used: {why}; {TEMPLATE_HELP}", path.display()))
            });
            templates.insert(template, replacement.transpose()?.unwrap_or(built_in));
        }
        let actions = custom(ACTIONS.0).map(|path| {
            read_small_file(&path)
                .map_err(|why| format!("{} cannot be used: {why}; it must be a plain text file", path.display()))
        });
        let actions = actions.transpose()?.unwrap_or_else(|| ACTIONS.1.to_owned());
        Ok(Self { templates, actions: actions.replace("\r\n", "\n").trim_end().to_owned() })
    }

    pub fn render(&self, template: Template, facts: &Value) -> Result<Prompt, ModelError> {
        let mut environment = Environment::new();
        environment.add_global("actions", self.actions.clone());
        let render = |source: &str| {
            // A line that holds only a tag leaves no blank line behind.
            let text = environment.render_str(&source.replace("%}\n", "%}"), Serde(facts));
            let broken =
                |error: minijinja::Error| ModelError::Template(TEMPLATES[template as usize].1, error.to_string());
            text.map(|text| text.trim().to_owned()).map_err(broken)
        };
        let prompt = &self.templates[&template];
        Ok(Prompt { format: None, system: render(&prompt.system)?, user: render(&prompt.user)? })
    }
}

impl Prompt {
    fn parse(yaml: &str) -> Result<Self, String> {
        let prompt: Self = serde_saphyr::from_str(yaml).map_err(yaml_fault)?;
        match prompt.format {
            None | Some(FORMAT) => Ok(prompt),
            Some(format) => Err(format!("it has format {format}, and this droidagent reads format {FORMAT}")),
        }
    }

    /// A misspelt variable would render as nothing, and silently change an experiment.
    fn check_variables(self, built_in: &Self) -> Result<Self, String> {
        let mut known = built_in.variables()?;
        known.extend(["app", "persona", "actions"].map(str::to_owned));
        let environment = Environment::new();
        let builtins: BTreeSet<_> = environment.globals().map(|(name, _)| name).collect();
        match self.variables()?.difference(&known).find(|name| !builtins.contains(name.as_str())) {
            Some(unknown) => Err(format!(
                "this role has no variable called {unknown} (it has {})",
                Vec::from_iter(known.clone()).join(", ")
            )),
            None => Ok(self),
        }
    }

    fn variables(&self) -> Result<BTreeSet<String>, String> {
        let environment = Environment::new();
        let mut names = BTreeSet::new();
        for source in [&self.system, &self.user] {
            names.extend(
                environment.template_from_str(source).map_err(|error| error.to_string())?.undeclared_variables(false),
            );
        }
        Ok(names)
    }
}

fn check_names(folder: &Path) -> Result<(), String> {
    let known: Vec<_> = TEMPLATES.iter().map(|(_, name, _)| *name).chain([ACTIONS.0]).collect();
    let advice = format!("--prompts takes a folder with any of {}", known.join(", "));
    let entries =
        folder.read_dir().map_err(|error| format!("{} cannot be read ({error}); {advice}", folder.display()))?;
    let names: Vec<_> = entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    let is_unknown =
        |name: &&String| (name.ends_with(".yaml") || name.ends_with(".yml")) && !known.contains(&name.as_str());
    match names.iter().find(is_unknown) {
        Some(unknown) => Err(format!("no role reads {unknown}; {advice}")),
        None if !names.iter().any(|name| known.contains(&name.as_str())) => {
            Err(format!("{} holds no template; {advice}", folder.display()))
        }
        None => Ok(()),
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["planner", "observer", "actor", "reflector", "summarizer"][*self as usize])
    }
}
