//! Why the model could not be used.

#[derive(Debug, Clone, thiserror::Error)]
pub enum ModelError {
    #[error("the model server at {url} could not be used: {why}; {}", cause.advice())]
    Server { url: String, why: String, cause: Cause },
    #[error("the model gave no usable reply in several tries; choose a more capable one with --model")]
    NoUsableReply,
    #[error("the token limit was reached")]
    BudgetSpent,
    #[error("the time limit was reached")]
    OutOfTime,
    #[error("the {0} prompt is broken ({1}); fix it, or leave out --prompts")]
    Template(&'static str, String),
    /// Under the other strategies this is only a warning.
    #[error("{0} An experiment must not change its method, so --strategy model stops here; hybrid would continue")]
    MethodChanged(String),
    #[error("the saved replies were used up")]
    RepliesUsedUp,
    #[error("this run has left the path of the saved one at {0}; give it the same APK, device and options")]
    Diverged(String),
    #[error("interrupted")]
    Interrupted,
}

/// What the user has to put right before a server can be used.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cause {
    MissingModel,
    /// A 404 that does not mention the model.
    WrongPath,
    RefusedKey,
    SpentQuota,
    Unreachable,
    Unknown,
}

impl Cause {
    fn advice(self) -> &'static str {
        match self {
            Self::MissingModel => "name a model that it has with --model",
            Self::WrongPath => "check the base URL, which usually ends in /v1",
            Self::RefusedKey => "set OPENAI_API_KEY to a key that it accepts",
            Self::SpentQuota => "check the plan and the billing of the key's account",
            Self::Unreachable => "check the network and the base URL",
            Self::Unknown => "check --base-url, --model and OPENAI_API_KEY",
        }
    }
}
