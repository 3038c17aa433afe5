//! Maestro's flows, read as its own parser reads them. `session` plays them.

mod command;
mod keys;
mod random;
mod read;
mod selector;
mod variables;
mod workspace;
mod yaml;

#[cfg(test)]
mod tests;

pub use command::{Command, CommandKind, Condition, Flow, Group, Launch, Position, ScrollUntilVisible, Swipe, Tap};
pub use random::RandomText;
pub(super) use read::read;
pub use selector::Selector;
pub use variables::COPIED_TEXT;
pub use workspace::Workspace;

/// Its header names an app, as no script of ours does with these keys.
pub fn is_flow(yaml: &str) -> bool {
    let key_of = |line: &str| Some(line.split_once(':')?.0.trim_end().trim_matches(['"', '\'']).to_owned());
    yaml.split(['\n', '\r']).filter_map(key_of).any(|key| key == "appId" || key == "url")
}
