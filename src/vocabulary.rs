//! What a control's label or a resource's name means, in any of the languages of `resources/words.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::text::words;

/// A longer label is a sentence, which may mention paying without being a way to pay.
const MAX_LABEL_WORDS: usize = 5;
const MAX_UNSPACED_LABEL: usize = 12;
/// In a resource's name, these say only what kind of thing it is.
const NAME_FILLERS: [&str; 22] = [
    "action", "b", "bt", "btn", "button", "et", "fab", "ib", "item", "iv", "label", "lbl", "ll", "menu", "nav", "now",
    "pref", "str", "text", "title", "tv", "txt",
];

static PATTERNS: LazyLock<BTreeMap<Concept, Phrases>> = LazyLock::new(|| {
    let lists: BTreeMap<Concept, BTreeMap<String, String>> =
        toml::from_str(include_str!("../resources/words.toml")).expect("the word lists are valid");
    lists.into_iter().map(|(concept, languages)| (concept, Phrases::new(&languages))).collect()
});

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Concept {
    SignOut,
    DeleteAccount,
    Pay,
    Call,
    Message,
    Post,
    Share,
    Invite,
    CommandObject,
    Settings,
    SettingsEntry,
    Destroy,
    Delete,
    Everything,
    Edit,
    More,
    Discard,
    GoBack,
    Undo,
    Details,
    Record,
    Quit,
    Cancel,
    Submit,
    Store,
    Create,
    SignIn,
    BesideSignIn,
    Password,
    Search,
    Email,
    Username,
    Phone,
    Url,
    FirstName,
    LastName,
    PostalCode,
    City,
    Region,
    Country,
    Street,
    Company,
    Date,
    Age,
    Year,
    Time,
    Code,
    Number,
    Title,
    Name,
    LanguageName,
}

/// All are in the form that `normalized` gives.
struct Phrases {
    english: Vec<String>,
    other: Vec<String>,
    english_pattern: Regex,
    other_pattern: Regex,
}

impl Concept {
    pub fn is_in(self, text: &str) -> bool {
        let text = normalized(text);
        PATTERNS[&self].english_pattern.is_match(&text) || PATTERNS[&self].other_pattern.is_match(&text)
    }

    /// Whether a short label asks for it. English puts the verb first, and other languages may put it anywhere.
    pub fn is_asked_by(self, label: &str) -> bool {
        let label = normalized(label);
        let is_short = label.split(' ').count() <= MAX_LABEL_WORDS
            && label.chars().filter(|&c| is_unspaced(c)).count() <= MAX_UNSPACED_LABEL;
        let phrases = &PATTERNS[&self];
        is_short
            && (phrases.english_pattern.find(&label).is_some_and(|found| found.start() == 0)
                || phrases.other_pattern.is_match(&label))
    }

    /// Whether a label says this and no more, as "Call" does and "Call mom" does not.
    pub fn is_all_of(self, label: &str) -> bool {
        let label = normalized(label);
        PATTERNS[&self].english.contains(&label) || PATTERNS[&self].other.contains(&label)
    }

    /// Whether a resource's name, such as `btn_pay`, says this and no more.
    pub fn is_named_by(self, resource: &str) -> bool {
        let mut words = words(resource);
        words.retain(|word| !NAME_FILLERS.contains(&word.as_str()));
        PATTERNS[&self].english.contains(&words.join(" "))
    }
}

impl Phrases {
    fn new(languages: &BTreeMap<String, String>) -> Self {
        let of = |is_english: bool| -> Vec<String> {
            let lists = languages.iter().filter(|(language, _)| (*language == "en") == is_english);
            lists.flat_map(|(_, list)| list.split(',')).map(normalized).collect()
        };
        Self {
            english_pattern: pattern(&of(true)),
            other_pattern: pattern(&of(false)),
            english: of(true),
            other: of(false),
        }
    }
}

/// Matches whole words, except in scripts that have no spaces.
fn pattern(phrases: &[String]) -> Regex {
    let (unspaced, spaced): (Vec<_>, Vec<_>) =
        phrases.iter().map(String::as_str).partition(|phrase| phrase.contains(is_unspaced));
    let whole_words = format!("(?:^| )(?:{})(?: |$)", spaced.join("|"));
    Regex::new(&[vec![whole_words.as_str()], unspaced].concat().join("|"))
        .expect("phrases hold only letters and spaces")
}

fn normalized(text: &str) -> String {
    words(text).join(" ")
}

/// Chinese and Japanese.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_asks_for_a_concept_in_any_language_and_a_sentence_does_not() {
        for label in [
            "Pay $4",
            "立即支付",
            "Jetzt bezahlen",
            "今すぐ購入",
            "Pagar ahora",
            "ОПЛАТИТЬ",
            "अभी भुगतान करें",
            "ادفع الآن",
        ] {
            assert!(Concept::Pay.is_asked_by(label), "{label}");
        }
        for label in ["Payment history", "How to pay", "Pays", "Hier steht, wie Sie Ihre Rechnung bezahlen", ""] {
            assert!(!Concept::Pay.is_asked_by(label), "{label}");
        }
    }

    #[test]
    fn a_resource_name_must_say_nothing_else() {
        assert!(Concept::Call.is_named_by("btn_call") && Concept::SignOut.is_named_by("logoutButton"));
        assert!(!Concept::Call.is_named_by("btn_call_log") && !Concept::Call.is_named_by("button"));
    }
}
