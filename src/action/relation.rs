//! Where one thing on the screen is in relation to another, as in "the checkbox in this row".

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};

use super::Expectation;
use crate::screen::{Element, Rect};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Relation {
    In,
    Below,
    Above,
    LeftOf,
    RightOf,
}

impl Relation {
    pub fn word(self) -> &'static str {
        match self {
            Self::In => "in",
            Self::Below => "below",
            Self::Above => "above",
            Self::LeftOf => "left of",
            Self::RightOf => "right of",
        }
    }

    /// How far the bounds are from the anchor. None unless they are in this relation to it.
    pub fn distance(self, bounds: Rect, anchor: &Element) -> Option<i64> {
        let (middle, other) = (bounds.at_tenths(5, 5), anchor.bounds);
        let is_on_its_line = bounds.1 < other.3 && other.1 < bounds.3;
        let holds = match self {
            Self::In => match anchor.row {
                Some(row) => row.contains(middle) && bounds.area() <= row.area(),
                None => is_on_its_line,
            },
            Self::Below => middle.y > other.3,
            Self::Above => middle.y < other.1,
            Self::LeftOf => is_on_its_line && middle.x < other.0,
            Self::RightOf => is_on_its_line && middle.x > other.2,
        };
        let gap = |from: i32, to: i32| (i64::from(to) - i64::from(from)).max(0);
        let across = gap(other.2, bounds.0) + gap(bounds.2, other.0);
        let down = gap(other.3, bounds.1) + gap(bounds.3, other.1);
        holds.then_some(across + down)
    }
}

/// Reads what a relation refers to, which is a name or an expectation in full.
pub fn anchor<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Box<Expectation>>, D::Error> {
    deserializer.deserialize_any(AnchorVisitor).map(|anchor| Some(Box::new(anchor)))
}

struct AnchorVisitor;

impl<'de> Visitor<'de> for AnchorVisitor {
    type Value = Expectation;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a name in quotes, or a map such as {matches: ^Tea}")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Expectation, E> {
        Ok(Expectation::named(name))
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Expectation, A::Error> {
        Expectation::deserialize(MapAccessDeserializer::new(fields))
    }
}
