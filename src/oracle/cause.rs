//! What several findings of one rule may have in common, so that one fix mends them all.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::simple_name;

/// In each channel. Smoothing makes thin strokes paler than thick ones, and a selected row has a tint.
const COLOUR_TOLERANCE: u8 = 32;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Colours {
        text: [u8; 3],
        background: [u8; 3],
    },
    /// A file and a line.
    Line(String),
    Style(String),
    /// The row's layout file, or else its list.
    Row(String),
    /// A class and the nearest id, for a control that several activities have.
    Control(String),
    /// A class, and the shorter side in dp.
    Size(String, i64),
    Activity(String),
}

impl Cause {
    pub fn is_same_as(&self, other: &Self) -> bool {
        let is_near = |a: &[u8; 3], b: &[u8; 3]| a.iter().zip(b).all(|(a, b)| a.abs_diff(*b) <= COLOUR_TOLERANCE);
        match (self, other) {
            (Self::Colours { text, background }, Self::Colours { text: other_text, background: other_background }) => {
                // A theme uses its accent both for text and behind it.
                (is_near(text, other_text) && is_near(background, other_background))
                    || (is_near(text, other_background) && is_near(background, other_text))
            }
            _ => self == other,
        }
    }
}

/// It follows "They share".
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Colours { text, background } => {
                write!(f, "the colours #{} on #{}", hex::encode(text), hex::encode(background))
            }
            Self::Line(line) => write!(f, "the line {line}"),
            Self::Style(name) => write!(f, "the style {name}"),
            Self::Row(name) => write!(f, "a row of {name}"),
            Self::Control(name) => write!(f, "the control {name}"),
            Self::Size(class, dp) => write!(f, "the class {} and a size of {dp} dp", simple_name(class)),
            Self::Activity(name) => write!(f, "the activity {}", simple_name(name)),
        }
    }
}
