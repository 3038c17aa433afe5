//! How the model is used: its goals, what it sees, and the parts that an experiment turns off.

#[derive(Debug, Clone, Default)]
pub struct Method {
    /// The user's tasks, which the model does before any of its own.
    pub goals: Vec<String>,
    /// Those of the goals that are to become saved tests, and so start with no data.
    pub test_goals: Vec<String>,
    /// Prompts have annotated screenshots as well as text.
    pub vision: bool,
    /// How many earlier screenshots go with the current one.
    pub history_screenshots: u64,
    /// The number of actions between the Actor's critiques.
    pub critique_every: u64,
    pub max_task_actions: u64,

    /// Prompts have no lessons and no widget roles.
    pub no_knowledge: bool,
    /// The Actor is not asked for critiques.
    pub no_critique: bool,
    /// The Actor gets the plain difference between screens in place of the Observer's sentence.
    pub no_observer: bool,
    /// Tasks are not judged, so no lessons are learned.
    pub no_reflector: bool,
    /// The Actor runs alone in one growing chat, with no persona or tasks.
    pub actor_only: bool,
    /// No loop warnings or scroll hints, and no checks for repeated tasks or false success.
    pub no_guards: bool,
}

impl Method {
    pub fn is_ablated(&self) -> bool {
        self.no_knowledge
            || self.no_critique
            || self.no_observer
            || self.no_reflector
            || self.actor_only
            || self.no_guards
    }

    /// Whether memory is ever searched by meaning.
    pub fn needs_embeddings(&self) -> bool {
        !(self.actor_only || (self.no_knowledge && self.no_guards))
    }
}
