//! What the persona would type into a field, from what the field says about itself.

use crate::persona::{PASSWORD_PLACEHOLDER, Persona};
use crate::screen::{State, Widget};
use crate::text::{has_phrase, words};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Meaning {
    Password,
    FirstName,
    LastName,
    FullName,
    /// A field of the persona, and what to type if it has none.
    Fact(&'static str, &'static str),
    Fixed(&'static str),
    Search,
    Topic,
}

const EMAIL: Meaning = Meaning::Fact("email", "someone@example.com");
const PHONE: Meaning = Meaning::Fact("phone", "2025550100");
const WEBSITE: Meaning = Meaning::Fact("website", "https://example.com");
const NUMBER: Meaning = Meaning::Fixed("12");
const TIME: Meaning = Meaning::Fixed("10:30");
const DATE: Meaning = Meaning::Fact("birthday", "1990-01-15");

/// The first match wins, so "email address" is an email and "user name" is not a name.
const BY_WORDS: &[(&[&str], Meaning)] = &[
    (&["password", "passphrase", "passwd", "pwd"], Meaning::Password),
    (&["search", "query", "filter", "find"], Meaning::Search),
    (&["email", "e mail", "mail"], EMAIL),
    (&["username", "user name", "user", "login", "nickname"], Meaning::Fact("username", "tester")),
    (&["phone", "mobile", "telephone", "tel"], PHONE),
    (&["url", "uri", "website", "link", "server", "host"], WEBSITE),
    (&["first name", "firstname", "given name", "forename"], Meaning::FirstName),
    (&["last name", "lastname", "family name", "surname"], Meaning::LastName),
    (&["zip", "postal", "postcode"], Meaning::Fact("postal_code", "10001")),
    (&["city", "town", "place", "location"], Meaning::Fact("city", "Springfield")),
    (&["state", "region", "province"], Meaning::Fact("region", "Oregon")),
    (&["country"], Meaning::Fact("country", "United States")),
    (&["address", "street"], Meaning::Fact("street", "1 Main Street")),
    (&["company", "organization", "organisation", "employer"], Meaning::Fact("company", "Example Ltd")),
    (&["birthday", "birth", "dob", "date"], DATE),
    (&["age"], Meaning::Fact("age", "30")),
    (&["year"], Meaning::Fixed("2020")),
    (&["time"], TIME),
    (&["pin", "code", "otp"], Meaning::Fixed("123456")),
    (&["amount", "price", "quantity", "number", "count", "minutes", "hours", "days", "weight"], NUMBER),
    (&["title", "subject", "file", "folder", "list", "task", "project"], Meaning::Topic),
    (&["name"], Meaning::FullName),
];

// From android.text.InputType.
pub const CLASS_MASK: u32 = 0xF;
const CLASS_AND_VARIATION_MASK: u32 = 0xFFF;
pub const CLASS_NUMBER: u32 = 2;

pub fn is_search(widget: &Widget) -> bool {
    meaning(widget) == Meaning::Search
}

pub fn text_for(widget: &Widget, persona: &Persona) -> String {
    let meaning = meaning(widget);
    let topic = persona.list("interests").first().map_or("Plans", String::as_str);
    let name = words(&widget.locator.name);
    // A field of the user's own making, such as `member_number`, goes to the field that is called so.
    let own = persona.keys().filter(|key| words(key) == name).find_map(|key| persona.fact(key));
    let text = match (meaning, own) {
        // A secret may be a number, whatever its placeholder looks like.
        (_, Some(fact)) if fact.starts_with("${") => return fact.to_owned(),
        (Meaning::Password, _) if persona.password.is_some() => return PASSWORD_PLACEHOLDER.to_owned(),
        (Meaning::Password, _) => "Not-a-secret-1",
        (_, Some(fact)) => fact,
        (Meaning::FirstName, _) => persona.fact("first_name").or(persona.name.split(' ').next()).unwrap_or_default(),
        (Meaning::LastName, _) => persona.fact("last_name").or(persona.name.rsplit(' ').next()).unwrap_or_default(),
        (Meaning::FullName, _) => &persona.name,
        (Meaning::Fact(key, otherwise), _) => persona.fact(key).unwrap_or(otherwise),
        (Meaning::Fixed(text), _) => text,
        (Meaning::Search, _) => topic.split(' ').next().unwrap_or_default(),
        (Meaning::Topic, _) => topic,
    };
    // Setting text skips the keyboard, which would let nothing but digits into such a field.
    let takes_only_digits = input_type(widget) & CLASS_MASK == CLASS_NUMBER;
    // Typos in what signs in would only keep the run out.
    let is_prose = own.is_none() && matches!(meaning, Meaning::Topic | Meaning::Search | Meaning::FullName);
    match takes_only_digits {
        true if !text.bytes().all(|byte| byte.is_ascii_digit()) => "12".to_owned(),
        false if is_prose && persona.types_carelessly() && !text.contains("${") => with_typos(text),
        _ => text.to_owned(),
    }
}

/// Two letters swapped, no capitals, and stray spaces.
fn with_typos(text: &str) -> String {
    let mut letters: Vec<_> = text.to_lowercase().replacen(' ', "  ", 1).chars().collect();
    if letters.len() > 2 {
        letters.swap(1, 2);
    }
    format!(" {} ", String::from_iter(letters))
}

fn meaning(widget: &Widget) -> Meaning {
    let by_type = match input_type(widget) & CLASS_AND_VARIATION_MASK {
        0x12 => Some(Meaning::Fixed("123456")),
        _ if widget.is(State::Password) => Some(Meaning::Password),
        0x21 | 0xD1 => Some(EMAIL),
        0x11 => Some(WEBSITE),
        0x03 => Some(PHONE),
        0x04 | 0x14 => Some(DATE),
        0x24 => Some(TIME),
        _ => None,
    };
    let caption = widget.field.as_ref().map_or("", |field| &field.caption);
    let by_words = |text: &str| {
        let words = words(text);
        BY_WORDS
            .iter()
            .find(|(phrases, _)| phrases.iter().any(|phrase| has_phrase(&words, phrase)))
            .map(|(_, meaning)| *meaning)
    };
    by_type
        .or_else(|| [&widget.locator.name, &widget.locator.resource_id, caption].into_iter().find_map(by_words))
        .unwrap_or(Meaning::Topic)
}

pub fn input_type(widget: &Widget) -> u32 {
    widget.field.as_ref().map_or(0, |field| field.input_type)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::build::screen;

    #[test]
    fn a_careless_typist_spoils_prose_and_never_credentials() {
        let typed = |sketch, name| text_for(&screen(sketch).widgets[0], &Persona::load(name).unwrap());
        assert_eq!(typed("EditText hint=Title", "dash"), " tmoorrow's  deliveries ");
        assert_eq!(typed("EditText hint=Email", "dash"), "dash+phone@example.com");
        assert_eq!(typed("EditText hint=Surname", "haruto"), "森川");
    }

    #[test]
    fn fields_are_filled_by_their_meaning() {
        let jade = Persona::load("jade").unwrap();
        let cases = [
            ("EditText hint=EmailAddress", "jade@example.com"),
            ("EditText type=33", "jade@example.com"),
            ("EditText #inputUserName", "jademarlow"),
            ("EditText password", "${password}"),
            ("TextView 'Last name'\nEditText #field2", "Marlow"),
            ("EditText hint=ZIP type=2", "97205"),
            ("EditText hint=Title type=8194", "12"),
            ("EditText #message", "Garden plans"),
        ];
        for (sketch, expected) in cases {
            assert_eq!(text_for(&screen(sketch).widgets[0], &jade), expected, "{sketch}");
        }
    }
}
