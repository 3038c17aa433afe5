//! What the persona would type into a field, from what the field says about itself.

use crate::persona::{PASSWORD_PLACEHOLDER, Persona};
use crate::screen::{State, Widget};
use crate::text::words;
use crate::vocabulary::Concept;

const MAX_NUMBER_LENGTH: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq)]
enum FieldKind {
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

const EMAIL: FieldKind = FieldKind::Fact("email", "someone@example.com");
const PHONE: FieldKind = FieldKind::Fact("phone", "2025550100");
const WEBSITE: FieldKind = FieldKind::Fact("website", "https://example.com");
const NUMBER: FieldKind = FieldKind::Fixed("12");
const TIME: FieldKind = FieldKind::Fixed("10:30");
const DATE: FieldKind = FieldKind::Fact("birthday", "1990-01-15");

/// The first match wins, so "email address" is an email and "user name" is not a name.
const BY_CONCEPT: [(Concept, FieldKind); 22] = [
    (Concept::Password, FieldKind::Password),
    (Concept::Search, FieldKind::Search),
    (Concept::PostalCode, FieldKind::Fact("postal_code", "10001")),
    (Concept::Email, EMAIL),
    (Concept::Username, FieldKind::Fact("username", "tester")),
    (Concept::Phone, PHONE),
    (Concept::Url, WEBSITE),
    (Concept::FirstName, FieldKind::FirstName),
    (Concept::LastName, FieldKind::LastName),
    (Concept::City, FieldKind::Fact("city", "Springfield")),
    (Concept::Region, FieldKind::Fact("region", "Oregon")),
    (Concept::Country, FieldKind::Fact("country", "United States")),
    (Concept::Street, FieldKind::Fact("street", "1 Main Street")),
    (Concept::Company, FieldKind::Fact("company", "Example Ltd")),
    (Concept::Date, DATE),
    (Concept::Age, FieldKind::Fact("age", "30")),
    (Concept::Year, FieldKind::Fixed("2020")),
    (Concept::Time, TIME),
    (Concept::Code, FieldKind::Fixed("123456")),
    (Concept::Number, NUMBER),
    (Concept::Title, FieldKind::Topic),
    (Concept::Name, FieldKind::FullName),
];

// From android.text.InputType.
pub const CLASS_MASK: u32 = 0xF;
const CLASS_AND_VARIATION_MASK: u32 = 0xFFF;
pub const CLASS_TEXT: u32 = 1;
pub const CLASS_NUMBER: u32 = 2;
const CLASS_PHONE: u32 = 3;
const CLASS_DATETIME: u32 = 4;
const TEXT_URI: u32 = 0x11;
const TEXT_EMAIL: u32 = 0x21;
const TEXT_WEB_EMAIL: u32 = 0xD1;
const NUMBER_PASSWORD: u32 = 0x12;
const DATETIME_DATE: u32 = 0x14;
const DATETIME_TIME: u32 = 0x24;

pub fn is_search(widget: &Widget) -> bool {
    meaning(widget) == FieldKind::Search
}

pub fn takes_title(widget: &Widget) -> bool {
    matches!(meaning(widget), FieldKind::Topic) && input_type(widget) & CLASS_MASK != CLASS_NUMBER
}

/// Any word will do for it.
pub fn takes_prose(widget: &Widget) -> bool {
    let kinds = [FieldKind::Topic, FieldKind::FullName, FieldKind::FirstName, FieldKind::LastName];
    let names_link = meaning(widget) == WEBSITE && widget.mentions(Concept::Title);
    (kinds.contains(&meaning(widget)) || names_link) && input_type(widget) & CLASS_MASK <= CLASS_TEXT
}

pub fn takes_number(widget: &Widget) -> bool {
    let value = widget.field.as_ref().map_or("", |field| &field.value);
    input_type(widget) & CLASS_MASK == CLASS_NUMBER || meaning(widget) == NUMBER || value.parse::<f64>().is_ok()
}

pub fn takes_url(widget: &Widget) -> bool {
    meaning(widget) == WEBSITE
}

pub fn text_for(widget: &Widget, persona: &Persona) -> String {
    let meaning = meaning(widget);
    let topic = persona.list("interests").first().map_or("Plans", String::as_str);
    let name = words(&widget.locator.name);
    // A custom key of the persona, such as `member_number`, goes into the field with that name.
    let custom = persona.keys().filter(|key| words(key) == name).find_map(|key| persona.fact(key));
    let text = match (meaning, custom) {
        // A secret may be a number, whatever its placeholder looks like.
        (_, Some(fact)) if fact.starts_with("${") => return fact.to_owned(),
        (FieldKind::Password, _) if persona.password.is_some() => return PASSWORD_PLACEHOLDER.to_owned(),
        (FieldKind::Password, _) => "Not-a-secret-1",
        (_, Some(fact)) => fact,
        (FieldKind::FirstName, _) => persona.fact("first_name").or(persona.name.split(' ').next()).unwrap_or_default(),
        (FieldKind::LastName, _) => persona.fact("last_name").or(persona.name.rsplit(' ').next()).unwrap_or_default(),
        (FieldKind::FullName, _) => &persona.name,
        (FieldKind::Fact(key, otherwise), _) => persona.fact(key).unwrap_or(otherwise),
        (FieldKind::Fixed(text), _) => text,
        (FieldKind::Search, _) => topic.split(' ').next().unwrap_or_default(),
        (FieldKind::Topic, _) => topic,
    };
    // Setting text skips the keyboard, which would let nothing but digits into such a field.
    let takes_only_digits = input_type(widget) & CLASS_MASK == CLASS_NUMBER;
    // Credentials get no typos, since the run could then not sign in.
    let is_prose = custom.is_none() && matches!(meaning, FieldKind::Topic | FieldKind::Search | FieldKind::FullName);
    if takes_only_digits && !text.bytes().all(|byte| byte.is_ascii_digit()) {
        "12".to_owned()
    } else if !takes_only_digits && is_prose && persona.types_carelessly() && !text.contains("${") {
        with_typos(text)
    } else {
        text.to_owned()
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

fn meaning(widget: &Widget) -> FieldKind {
    let by_type = match input_type(widget) & CLASS_AND_VARIATION_MASK {
        NUMBER_PASSWORD => Some(FieldKind::Fixed("123456")),
        _ if widget.is(State::Password) => Some(FieldKind::Password),
        TEXT_EMAIL | TEXT_WEB_EMAIL => Some(EMAIL),
        TEXT_URI => Some(WEBSITE),
        CLASS_PHONE => Some(PHONE),
        CLASS_DATETIME | DATETIME_DATE => Some(DATE),
        DATETIME_TIME => Some(TIME),
        _ => None,
    };
    let caption = widget.field.as_ref().map_or("", |field| &field.caption);
    let by_words = |text: &str| BY_CONCEPT.iter().find(|(concept, _)| concept.is_in(text)).map(|(_, meaning)| *meaning);
    let translated =
        widget.translations.iter().flat_map(|translation| translation.english.iter().chain([&translation.resource]));
    let mut texts =
        [&widget.locator.name, &widget.locator.resource_id, caption].into_iter().chain(translated.map(String::as_str));

    let value = widget.field.as_ref().map_or("", |field| &field.value);
    let by_value = if value.len() < MAX_NUMBER_LENGTH && value.parse::<f64>().is_ok() {
        Some(NUMBER)
    } else {
        value.starts_with("http").then_some(WEBSITE)
    };
    by_type.or_else(|| texts.find_map(by_words)).or(by_value).unwrap_or(FieldKind::Topic)
}

pub fn input_type(widget: &Widget) -> u32 {
    widget.field.as_ref().map_or(0, |field| field.input_type)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::build::screen;

    #[test]
    fn a_careless_typist_makes_typos_in_prose_but_not_in_credentials() {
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
            ("EditText hint=FamilyName", "Marlow"),
            ("EditText #message", "Garden plans"),
            ("EditText hint=邮箱", "jade@example.com"),
            ("EditText hint=Postleitzahl", "97205"),
            ("EditText hint=Usuario", "jademarlow"),
        ];
        for (sketch, expected) in cases {
            assert_eq!(text_for(&screen(sketch).widgets[0], &jade), expected, "{sketch}");
        }
    }
}
