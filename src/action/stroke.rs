//! One finger's movement, by position and with its own timing.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::screen::THOUSANDTHS;

const LONGEST_MILLIS: u32 = 30_000;
const MAX_TIMES: u32 = 1000;

/// Its points are in thousandths of the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a stroke, such as {from: [500, 800], to: [500, 200], millis: 400}")]
pub struct Stroke {
    pub from: [u16; 2],
    /// Without it, the finger stays where it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<[u16; 2]>,
    pub millis: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub times: Option<u32>,
    /// Between one time and the next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pause_millis: Option<u32>,
}

impl Stroke {
    pub(super) fn validate(&self) -> Result<(), String> {
        if self.from.iter().chain(self.to.iter().flatten()).any(|&at| at > THOUSANDTHS) {
            return Err("needs points from 0 to 1000".to_owned());
        }
        if self.millis.max(self.pause_millis.unwrap_or_default()) > LONGEST_MILLIS {
            return Err(format!("needs times of up to {LONGEST_MILLIS} ms"));
        }
        if self.times.is_some_and(|times| !(1..=MAX_TIMES).contains(&times)) {
            return Err(format!("can be made 1 to {MAX_TIMES} times"));
        }
        Ok(())
    }
}

impl fmt::Display for Stroke {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = |[x, y]: [u16; 2]| format!("{}% across and {}% down", x / 10, y / 10);
        match self.to {
            Some(to) => write!(f, "move a finger from {} to {} in {} ms", place(self.from), place(to), self.millis)?,
            None => write!(f, "touch {} for {} ms", place(self.from), self.millis)?,
        }
        self.times.filter(|&times| times > 1).map_or(Ok(()), |times| write!(f, ", {times} times"))
    }
}
