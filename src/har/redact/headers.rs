//! The named values that only a header has: its own value, cookies, and the parts of an authorization.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::fields::{Field, Syntax};
use super::names::is_credential_name;
use super::{bytes_regex, nested};

static COOKIE: LazyLock<Regex> = LazyLock::new(|| bytes_regex(r#"(?:^|;)\s*(?:([^=;]*)=)?"?([^;"]*)"#));
static SCHEME: LazyLock<Regex> = LazyLock::new(|| bytes_regex(r"^[A-Za-z][\w-]* +"));
static PIECE: LazyLock<Regex> = LazyLock::new(|| bytes_regex(r#"[^\s:;,="]+"#));

pub fn fields(name: &str, value: &[u8]) -> Vec<Field> {
    let mut fields = match name.to_ascii_lowercase().as_str() {
        "cookie" => cookies(value).collect(),
        // The rest are its attributes.
        "set-cookie" => cookies(value).take(1).collect(),
        _ => value_fields(name, value),
    };
    fields.retain(|field| !field.range.is_empty());
    fields
}

fn cookies(text: &[u8]) -> impl Iterator<Item = Field> {
    COOKIE.captures_iter(text).filter_map(|found| {
        let name = found.get(1).map_or(&b""[..], |name| name.as_bytes());
        Some(Field::new(&String::from_utf8_lossy(name), Syntax::Cookie, text, found.get(2)?.range()))
    })
}

fn value_fields(name: &str, text: &[u8]) -> Vec<Field> {
    let is_credential = is_credential_name(name);
    let start = SCHEME.find(text).filter(|_| is_credential).map_or(0, |scheme| scheme.end());
    let mut fields = vec![Field::new(name, Syntax::Header, text, start..text.len())];
    if is_credential {
        // Each piece of a value such as `id:secret` may have come in a response of its own.
        let pieces = PIECE.find_iter(text).filter(|piece| piece.start() >= start);
        fields.extend(pieces.map(|piece| Field::new("token", Syntax::Loose, text, piece.range())));
    }
    for nested in nested::texts(text).filter(|nested| nested.range == (start..text.len())) {
        // Basic authentication: a user and a password, or a key and nothing.
        let mut halves = nested.decoded.splitn(2, |&byte| byte == b':');
        if let (Some(user), Some(password)) = (halves.next(), halves.next())
            && !user.contains(&b'"')
        {
            let value = if password.is_empty() { user } else { password }.to_vec();
            fields.push(Field { value, ..Field::new("password", Syntax::Header, text, nested.range) });
        }
    }
    fields
}
