//! What the `inputRandom…` commands type.

use fastrand::Rng;

const CITIES: [&str; 6] = ["Lisbon", "Osaka", "Nairobi", "Quito", "Tallinn", "Perth"];
const COUNTRIES: [&str; 6] = ["Portugal", "Japan", "Kenya", "Ecuador", "Estonia", "Australia"];
const COLORS: [&str; 6] = ["red", "teal", "olive", "indigo", "silver", "orange"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RandomText {
    /// Of this length, as is a number.
    Letters(usize),
    Number(usize),
    Email,
    PersonName,
    City,
    Country,
    Color,
}

impl RandomText {
    pub fn draw(self, rng: &mut Rng) -> String {
        let mut letters = |length| String::from_iter((0..length).map(|_| rng.lowercase()));
        let names = match self {
            Self::Letters(length) => return letters(length),
            Self::Email => return letters(10) + "@example.com",
            Self::PersonName => {
                let mut name = || letters(1).to_uppercase() + &letters(5);
                return format!("{} {}", name(), name());
            }
            Self::Number(length) => {
                return (0..length).map(|at| rng.char(if at == 0 { '1' } else { '0' }..='9')).collect();
            }
            Self::City => CITIES,
            Self::Country => COUNTRIES,
            Self::Color => COLORS,
        };
        names[rng.usize(..names.len())].to_owned()
    }
}
