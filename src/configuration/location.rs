//! Where the device is.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

const UNITS_PER_DEGREE: f64 = 1e7;
const EARTH_RADIUS_METERS: f64 = 6_371_000.0;

/// Latitude and longitude, in ten-millionths of a degree.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Location([i32; 2]);

impl Location {
    fn of_degrees(degrees: [f64; 2]) -> Self {
        Self(degrees.map(|part| (part * UNITS_PER_DEGREE).round() as i32))
    }

    pub fn degrees(self) -> [f64; 2] {
        self.0.map(|part| f64::from(part) / UNITS_PER_DEGREE)
    }

    /// By the haversine formula.
    pub fn meters_to(self, other: Self) -> f64 {
        let [from, to] = [self, other].map(|location| location.degrees().map(f64::to_radians));
        let haversine = |part: usize| ((to[part] - from[part]) / 2.0).sin().powi(2);
        2.0 * EARTH_RADIUS_METERS * (haversine(0) + from[0].cos() * to[0].cos() * haversine(1)).sqrt().min(1.0).asin()
    }

    /// This share of the way there.
    pub fn toward(self, other: Self, share: f64) -> Self {
        let [from, to] = [self, other].map(Self::degrees);
        Self::of_degrees([0, 1].map(|part| from[part] + (to[part] - from[part]) * share))
    }
}

impl FromStr for Location {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let degrees = |text: &str, most: f64| text.trim().parse().ok().filter(|degrees: &f64| degrees.abs() <= most);
        let both = text.split_once(',').and_then(|(north, east)| Some([degrees(north, 90.0)?, degrees(east, 180.0)?]));
        both.map(Self::of_degrees)
            .ok_or_else(|| "write a location as latitude and longitude, such as \"48.86,2.29\"".to_owned())
    }
}

impl TryFrom<String> for Location {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Location> for String {
    fn from(location: Location) -> Self {
        let [latitude, longitude] = location.degrees();
        format!("{latitude},{longitude}")
    }
}
