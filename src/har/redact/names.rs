//! Judges a value by its name. A name's last word says what it is: `sessionTitle` is a title, and `token_type` a type.

use std::sync::LazyLock;

use regex::Regex;

use super::Side;
use super::fields::{Field, Syntax};
use super::shapes::is_opaque;
use super::stand_ins::Kind;
use crate::text::words;

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

// These match a name's words, in lower case with spaces between them.
static SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    regex("( (value|hash|confirm|confirmation|again|repeat|string|str|b|base|hex|encoded|encrypted|plain|v))+$")
});
static PASSWORD: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        "(pass ?(word|wd|phrase|code)|passwort|kennwort|contraseña|senha|mot de passe|security answer)s?$\
        |(^| )(pwd|pw|psw|pswd|otp|totp|mpin|cvv|cvc|mnemonic|(seed|recovery) phrase)$\
        |^((user|new|old|current|login|card) ?)?(pass|pin)$",
    )
});
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        "(token|secret|bearer|jwt|authori[sz]ation|authentication|credential|cookie|csrf|xsrf|sessid|jsessionid)s?$\
        |(api|access|private|secret|auth|app|client|consumer|subscription|licen[cs]e|session|signing|encryption\
        |master|shared|recovery) ?keys?$\
        |(auth|authori[sz]ation|access|recovery|backup|verification|security|reset|login|otp|sms) ?codes?$\
        |(code verifier|card number|saml ?response|assertion)$",
    )
});
static POSSIBLE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        "(^| )(access|refresh|keys?|auth|session|sig|signature|ticket|nonce|hmac|sid|pass|pin)$|^(pin )?code$|(session|token) ?id$",
    )
});
static POSSIBLE_IN_REQUEST: LazyLock<Regex> = LazyLock::new(|| regex("^[pk]$|app ?id$"));
static CURSOR: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        "(page|next|prev|previous|continuation|sync|cursor|pagination|skip|delta) ?(token|key)s?$\
        |(public|sort|partition|cache|idempotency|primary|foreign|object) ?keys?$",
    )
});
static IDENTIFIER: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        "(^| )(id|uuid|guid|uid|oid|kid|sha|md|hash|blurhash|checksum|digest|etag|commit|revision|rev|ref|version\
        |cursor|after|before|slug|sku|fingerprint|address|filename)s?$",
    )
});
/// A member that holds what its object is named for.
static CONTENT: LazyLock<Regex> = LazyLock::new(|| regex("^(value|data|raw|text|string|content|plain|item|)$"));
/// A header that describes the request or the device.
static DESCRIPTIVE_HEADER: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        "^(accept|content|if|sec)( |$)|(^| )(agent|language|locale|timezone|zone|type|platform|model|name|date|time\
        |timestamp|control|range|referer|origin|host|with|build|os|device|package|region|url|location|link|modified)$",
    )
});

// These match a value.
static NO_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)^(true|false|null|nil|none|undefined|yes|no|required|optional|invalid|missing|expired|enabled|disabled|bearer|basic|\$\{\w+\})$",
    )
});
static DOCUMENT: LazyLock<Regex> = LazyLock::new(|| regex(r#"^\s*(\w+://|\{\s*"|\[\s*["{]|<\w.*>)"#));
static SENTENCE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)^[^=]*\b(is|be|must|not|your|the|too|has|was|can't|cannot|enter|forgot|invalid|password|token|pin|pass)\b[^=]*$",
    )
});
static WORDS: LazyLock<Regex> = LazyLock::new(|| regex(r"^\p{Lu}?\p{Ll}+([ ,.!?']+\p{Lu}?\p{Ll}*)*$|^\pL{1,4}$"));
/// These are everyday words too: a cookie may be "Ginger", and an authorization "pending".
const EVERYDAY_NAMES: [&str; 6] = ["tokens", "cookie", "cookies", "credentials", "authorization", "authentication"];

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Password,
    Token,
    /// A credential if the value could be one.
    Possible,
    Identifier,
    Other,
}

pub enum Verdict {
    /// One that is followed is replaced wherever else it is found.
    Credential {
        kind: Kind,
        is_followed: bool,
    },
    /// Ordinary data, even if it looks like a key.
    Identifier,
    Ordinary,
}

pub fn is_credential_name(name: &str) -> bool {
    matches!(meaning_of(&spaced(name), Side::Response), Meaning::Password | Meaning::Token | Meaning::Possible)
}

pub fn judge(field: &Field, side: Side) -> Verdict {
    let name = spaced(&field.name);
    let meaning = match (meaning_of(&name, side), meaning_of(&spaced(&field.parent), Side::Response)) {
        (Meaning::Other, parent) if CONTENT.is_match(&name) => parent,
        (Meaning::Other, Meaning::Password | Meaning::Token) => Meaning::Possible,
        (Meaning::Possible, Meaning::Token) if name == "access" || name == "refresh" => Meaning::Token,
        (Meaning::Identifier, Meaning::Token | Meaning::Possible) if name == "id" || name == "hash" => {
            Meaning::Possible
        }
        (own, _) => own,
    };
    let value = String::from_utf8_lossy(&field.value);
    let is_credential = match (field.syntax, meaning) {
        (Syntax::Cookie, Meaning::Other | Meaning::Identifier) => value.len() > 5,
        (Syntax::Header, Meaning::Other) => {
            side == Side::Request && !DESCRIPTIVE_HEADER.is_match(&name) && could_be_sent_as_token(&value)
        }
        (_, Meaning::Identifier) if side == Side::Response => return Verdict::Identifier,
        (_, Meaning::Other | Meaning::Identifier) => false,
        (Syntax::Cookie | Syntax::Header, _) => true,
        _ if value.bytes().all(|byte| byte.is_ascii_digit()) => is_secret_number(field, &name, meaning, side),
        (Syntax::Loose, _) => is_opaque(&field.value),
        // Catalogues have keys and codes too, which are shorter.
        (_, Meaning::Possible)
            if side == Side::Response && field.syntax == Syntax::Text && (name == "key" || name == "code") =>
        {
            value.len() >= 10 && is_opaque(&field.value)
        }
        (_, Meaning::Possible) => is_opaque(&field.value),
        (_, Meaning::Password) if side == Side::Request => true,
        _ => !DOCUMENT.is_match(&value) && (side == Side::Request || !is_wording(field, &name, &value)),
    };
    if !is_credential || NO_VALUE.is_match(&value) {
        return Verdict::Ordinary;
    }
    let is_followed = match (field.syntax, meaning) {
        (Syntax::Cookie, Meaning::Identifier) => is_opaque(&field.value),
        (Syntax::Cookie, Meaning::Other) => could_be_sent_as_token(&value),
        _ => true,
    };
    Verdict::Credential { kind: if meaning == Meaning::Password { Kind::Password } else { Kind::Token }, is_followed }
}

fn spaced(name: &str) -> String {
    words(name).join(" ")
}

fn meaning_of(name: &str, side: Side) -> Meaning {
    let stem = SUFFIX.replace(name, "");
    if CURSOR.is_match(name) {
        Meaning::Identifier
    } else if PASSWORD.is_match(&stem) {
        Meaning::Password
    } else if TOKEN.is_match(&stem) {
        Meaning::Token
    } else if POSSIBLE.is_match(&stem) || (side == Side::Request && POSSIBLE_IN_REQUEST.is_match(name)) {
        Meaning::Possible
    } else if IDENTIFIER.is_match(name) {
        Meaning::Identifier
    } else {
        Meaning::Other
    }
}

/// For a cookie or a header of the app's own, whose name says nothing.
fn could_be_sent_as_token(value: &str) -> bool {
    let is_long = value.len() >= 16 || (value.len() >= 8 && value.contains(|c: char| c.is_ascii_digit()));
    is_opaque(value.as_bytes()) || (is_long && !value.contains([' ', '/']))
}

/// Not a flag, an id or a count such as `total_tokens`.
fn is_secret_number(field: &Field, name: &str, meaning: Meaning, side: Side) -> bool {
    let digits = field.value.len();
    match meaning {
        _ if field.syntax == Syntax::Number && name.ends_with("tokens") => false,
        Meaning::Password => digits >= 4 || (side == Side::Request && field.syntax != Syntax::Number && digits == 3),
        Meaning::Token => digits >= 6 || (digits >= 4 && field.syntax != Syntax::Number),
        _ => side == Side::Request && name.ends_with("code") && digits >= 4 && field.syntax != Syntax::Loose,
    }
}

/// A label, an error message, a plain word or a script's code, as in `"password": "is too short"`.
fn is_wording(field: &Field, name: &str, value: &str) -> bool {
    let is_label = value.chars().all(|c| c.is_alphabetic() || c == ' ') && name.ends_with(&spaced(value));
    let is_everyday = EVERYDAY_NAMES.contains(&name) || (name == "token" && value.len() <= 4);
    is_label
        || (value.contains(' ') && SENTENCE.is_match(value))
        || (is_everyday && WORDS.is_match(value) && !value.starts_with("Bearer "))
        || (field.syntax == Syntax::Parameter && value.contains('('))
}
