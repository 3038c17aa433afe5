//! Values that are typed into the app and shown nowhere else.

mod matcher;

use std::cmp::Reverse;

use self::matcher::Matcher;
use super::{PASSWORD_PLACEHOLDER, Persona};

#[derive(Default, Clone)]
pub struct Secrets {
    /// Placeholder and value.
    known: Vec<(String, String)>,
    /// Placeholder and what finds its value.
    matchers: Vec<(String, Matcher)>,
}

impl Secrets {
    /// `named` are the names and values of `--secret`. The error names a placeholder that stands for none of them.
    pub fn new(persona: &Persona, named: &[(String, String)]) -> Result<Self, String> {
        let mut secrets = Self::default();
        for (name, value) in named {
            secrets.add(format!("${{{name}}}"), value.clone())?;
        }
        if let Some(password) = &persona.password {
            // A password may hold a dollar and braces, unless that is all that it is.
            let is_reference = placeholders(password).eq([password.as_str()]);
            if is_reference {
                secrets.check(password)?;
            }
            secrets.add(PASSWORD_PLACEHOLDER.to_owned(), secrets.reveal(password))?;
        }
        secrets.check(&persona.describe())?;
        Ok(secrets)
    }

    /// Fails on a placeholder that would be typed as it stands.
    pub fn check(&self, text: &str) -> Result<(), String> {
        match placeholders(text).find(|used| self.known.iter().all(|(placeholder, _)| placeholder != used)) {
            Some(PASSWORD_PLACEHOLDER) => {
                Err(format!("{PASSWORD_PLACEHOLDER} is used, and the persona has none; give it a password"))
            }
            Some(used) => {
                let name = &used[2..used.len() - 1];
                Err(format!("{used} stands for no secret; set that environment variable and pass --secret {name}"))
            }
            None => Ok(()),
        }
    }

    /// The secrets themselves, for a search in bytes that are not text.
    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.known.iter().map(|(_, value)| value.as_str())
    }

    /// The text to type.
    pub fn reveal(&self, text: &str) -> String {
        replace_all(text, &self.known)
    }

    /// Puts placeholders back into text that came from the device. Returns whether it held a secret.
    pub fn redact(&self, text: &mut String) -> bool {
        let mut found = Vec::new();
        for (placeholder, matcher) in &self.matchers {
            found.extend(matcher.find_all(text).into_iter().map(|range| (range, placeholder)));
        }
        if found.is_empty() {
            return false;
        }
        // A placeholder stands for itself, so that a secret which is part of one does not break it up.
        for (placeholder, _) in &self.known {
            let places = text.match_indices(placeholder);
            found.extend(places.map(|(start, _)| (start..start + placeholder.len(), placeholder)));
        }
        found.sort_by_key(|(range, _)| (range.start, Reverse(range.end)));
        let mut redacted = String::new();
        let mut done = 0;
        for (range, placeholder) in found {
            if range.end > done {
                redacted += &text[done..range.start.max(done)];
                redacted += placeholder;
                done = range.end;
            }
        }
        redacted += &text[done..];
        let has_changed = redacted != *text;
        *text = redacted;
        has_changed
    }

    pub fn redacted(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.redact(&mut text);
        text
    }

    fn add(&mut self, placeholder: String, value: String) -> Result<(), String> {
        if !value.is_empty() {
            // The library's error would quote the secret.
            let too_long = |_| format!("{placeholder} is too long to be kept out of reports; use a shorter secret");
            self.matchers.push((placeholder.clone(), Matcher::new(&value).map_err(too_long)?));
        }
        self.known.push((placeholder, value));
        Ok(())
    }
}

/// Each `${NAME}` in the text.
fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices("${").filter_map(|(start, _)| {
        let length = text[start + 2..].find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?;
        text.get(start..start + length + 3).filter(|found| length > 0 && found.ends_with('}'))
    })
}

/// In one pass, so that no replacement is itself replaced.
fn replace_all(mut text: &str, pairs: &[(String, String)]) -> String {
    let mut result = String::new();
    while let Some(next) = text.chars().next() {
        let (from, to) = match pairs.iter().find(|(from, _)| !from.is_empty() && text.starts_with(from)) {
            Some((from, to)) => (from.as_str(), to.as_str()),
            None => (&text[..next.len_utf8()], &text[..next.len_utf8()]),
        };
        result += to;
        text = &text[from.len()..];
    }
    result
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn secrets(password: &str, token: &str) -> Result<Secrets, String> {
        let persona = Persona { password: Some(password.to_owned()), ..Persona::load("jade").unwrap() };
        Secrets::new(&persona, &[("TOKEN".to_owned(), token.to_owned())])
    }

    #[test]
    fn a_secret_is_known_in_the_forms_that_apps_give_it() {
        let secrets = secrets("pass", "Top \"secret\"/1").unwrap();
        for echo in ["TOP \"SECRET\"/1", r#"Top \"secret\"/1"#, "Top%20%22secret%22%2F1", "Top+%22secret%22%2F1"] {
            assert_eq!(secrets.redacted(&format!("<{echo}>")), "<${TOKEN}>");
        }
        assert_eq!(secrets.redacted("was Top \"sec…"), "was ${TOKEN}…");
        assert_eq!(secrets.redacted("pass, PASS and ${password}"), "${password}, PASS and ${password}");
    }

    #[test]
    fn androids_encodings_of_a_secret_are_redacted() {
        let secrets = secrets("pass", "Tr0ub4dor!&3/x'  <é🍞").unwrap();
        for (encoder, echo) in [
            ("Uri.encode", "Tr0ub4dor!%263%2Fx'%20%20%3C%C3%A9%F0%9F%8D%9E"),
            ("URLEncoder", "Tr0ub4dor%21%263%2Fx%27++%3C%C3%A9%F0%9F%8D%9E"),
            ("hex in both cases", "tR0UB4dor%21%263%2fX%27++%3c%C3%a9%f0%9F%8d%9E"),
            ("upper case, then a URL", "TR0UB4DOR!%263%2FX'%20%20%3C%C3%89%F0%9F%8D%9E"),
            ("org.json", r"Tr0ub4dor!&3\/x'  <é🍞"),
            ("Gson", r"Tr0ub4dor!\u00263/x\u0027  \u003cé🍞"),
            ("ASCII JSON", r"Tr0ub4dor!&3/x'  <\u00E9\ud83c\udf5e"),
            ("TextUtils.htmlEncode", "Tr0ub4dor!&amp;3/x&#39;  &lt;é🍞"),
            ("Html.escapeHtml", "Tr0ub4dor!&amp;3/x'&nbsp; &lt;&#233;&#127838;"),
            ("JSON in JSON", r"Tr0ub4dor!&3\\\/x'  <é🍞"),
            ("JSON in a URL", "Tr0ub4dor!%263%5C%2Fx'%20%20%3C%C3%A9%F0%9F%8D%9E"),
            ("HTML in Gson", r"Tr0ub4dor!\u0026amp;3/x\u0026#39;  \u0026lt;é🍞"),
        ] {
            assert_eq!(secrets.redacted(&format!("a={echo}&b")), "a=${TOKEN}&b", "{encoder}");
        }
        assert_eq!(secrets.redacted("GET Tr0ub4dor%21%2… took 3 ms"), "GET ${TOKEN}… took 3 ms");
        assert_eq!(secrets.redacted("Tr0ub4dors sing…"), "Tr0ub4dors sing…");
    }

    #[test]
    fn a_long_key_is_found_whole_and_by_its_lines() {
        let mut random = fastrand::Rng::with_seed(1);
        let lines: Vec<String> =
            (0..26).map(|_| (0..62).map(|_| random.alphanumeric()).chain(['+', '/']).collect()).collect();
        let secrets = secrets("pass", &lines.join("\n")).unwrap();
        assert_eq!(secrets.redacted(&lines.join("\\n")), "${TOKEN}");
        assert_eq!(secrets.redacted(&format!("I key: {}", lines[7])), "I key: ${TOKEN}");
    }

    #[test]
    fn a_password_may_name_a_secret_that_exists() {
        assert_eq!(secrets("${TOKEN}", "abc").unwrap().reveal("${password}"), "abc");
        assert!(secrets("${OTHER}", "abc").err().unwrap().contains("--secret OTHER"));
        assert_eq!(secrets("a${b}", "abc").unwrap().reveal("${password}"), "a${b}");
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn redacting_and_revealing_undo_each_other(token in "[#%é€]\\PC{0,4}", before in "[a-z ]*", after in "[a-z ]*") {
            let (secrets, text) = (secrets("Tea-42", &token).unwrap(), format!("{before}{token}{after}"));
            prop_assert_eq!(secrets.redacted(&text), format!("{before}${{TOKEN}}{after}"));
            prop_assert_eq!(secrets.reveal(&secrets.redacted(&text)), text);
        }
    }
}
