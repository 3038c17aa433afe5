//! Finds named values in any text: JSON, JavaScript, forms, URLs, XML, HTML and multipart, and each within another.
//!
//! A parser for each format would refuse a body that is cut short, mislabelled or embedded in another, and would not
//! say where a value's bytes are. So this matches the few ways in which all of them join a name to a value.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use super::bytes_regex;
use super::unescape::{self, View};

const MAX_DEPTH: usize = 6;

static PAIR: LazyLock<Regex> = LazyLock::new(|| {
    let string = r#""(?:[^"\\\n]|\\.)*""#;
    let name = r#"(?:"(?<name>[^"\\\n]+)"|'(?<js_name>[\w.-]+)'|(?<bare_name>\w(?:[\w.-]|%5[BbDd]|\[\w*\])*))"#;
    let nested = format!(r#"\s*(?::|=>?)\s*(?:(?<quoted>{string}|'(?:[^'\\\n]|\\.)*')|(?<open>[{{\[]))"#);
    let parameter = r#"=(?<parameter>[^&\s"<>#\\=][^&\s"<>#\\]*)"#;
    let loose = r#"\s*(?::[ \t]*|=[ \t]+)(?<loose>[\w+-][\w.+/~-]*)"#;
    bytes_regex(&format!(r"{name}(?:{nested}|{parameter}|{loose})|(?<item>{string})|[{{}}\[\]<]"))
});
static ELEMENT: LazyLock<Regex> = LazyLock::new(|| {
    bytes_regex(
        r"<(?<end>/)?(?<name>[A-Za-z_][\w:.-]*)(?<attributes>[^<>]*)>\s*(?:<!\[CDATA\[(?<data>(?:[^<]|<[^!])*?)\]\]>|(?<text>[^<]*[^<\s]))?",
    )
});
static LABEL: LazyLock<Regex> = LazyLock::new(|| bytes_regex(r#"\b(?:name|key)=["']([^"']+)"#));
static FORM_PART: LazyLock<Regex> = LazyLock::new(|| {
    bytes_regex(
        r#"(?i)content-disposition:[^\r\n]*?\bname="?([^"\r\n;]+)[^\r\n]*\r?\n(?:[^\r\n]+\r?\n)*\r?\n([^\r\n]+)"#,
    )
});
static URL: LazyLock<Regex> = LazyLock::new(|| {
    bytes_regex(
        r#"://(?:(?<user>[^\s/?#@:"<>\\]*)(?::(?<password>[^\s/?#"<>\\]*))?@)?[^\s/?#"<>\\]*(?<path>/[^\s?#"'<>\\]*)?"#,
    )
});

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Syntax {
    /// A string, an attribute, an element's text or a part of a form.
    Text,
    /// `name=value`.
    Parameter,
    /// A whole number without quotes.
    Number,
    /// Where the name may be only the word before the value, as in `name: value` or `/name/value`.
    Loose,
    Cookie,
    Header,
}

#[derive(Debug, Clone)]
pub struct Field {
    pub name: String,
    /// The name of the object, list or element that it is in.
    pub parent: String,
    pub syntax: Syntax,
    /// Never empty.
    pub range: Range<usize>,
    /// Without its escapes.
    pub value: Vec<u8>,
}

impl Field {
    pub fn new(name: &str, syntax: Syntax, text: &[u8], range: Range<usize>) -> Self {
        let mut field = Self { name: name.to_owned(), parent: String::new(), syntax, range, value: Vec::new() };
        field.value = field.view(text).bytes;
        field
    }

    fn view(&self, text: &[u8]) -> View {
        let view = View::of(&text[self.range.clone()]);
        view.without(if self.syntax == Syntax::Text { &unescape::IN_QUOTES } else { &unescape::IN_URL }).unwrap_or(view)
    }

    fn inside(self, parent: &str) -> Self {
        Self { parent: parent.to_owned(), ..self }
    }
}

pub fn find(text: &[u8]) -> Vec<Field> {
    find_at(text, 0)
}

fn find_at(text: &[u8], depth: usize) -> Vec<Field> {
    let mut fields = [pairs(text), elements(text), form_parts(text), url_parts(text)].concat();
    fields.retain(|field| !field.range.is_empty());
    if depth == MAX_DEPTH {
        return fields;
    }
    let find_in = |view: &View, offset: usize, parent: &str| {
        let mut inner = find_at(&view.bytes, depth + 1);
        for field in &mut inner {
            let source = view.source(field.range.clone());
            field.range = offset + source.start..offset + source.end;
            if field.parent.is_empty() {
                field.parent = parent.to_owned();
            }
        }
        inner
    };
    if fields.is_empty() {
        return View::of(text).without(&unescape::ANY).map_or(fields, |view| find_in(&view, 0, ""));
    }
    let mut inner = Vec::new();
    for field in fields.iter().filter(|field| field.value.iter().any(|byte| b"=:<%\\[".contains(byte))) {
        inner.extend(find_in(&field.view(text), field.range.start, &field.name));
    }
    [fields, inner].concat()
}

/// Members of objects, items of lists, attributes and parameters.
fn pairs(text: &[u8]) -> Vec<Field> {
    let mut fields = Vec::new();
    // The names of the open objects and lists, and whether each is a list.
    let mut open: Vec<(String, bool)> = Vec::new();
    let (mut at, mut first_sibling) = (0, 0);
    while let Some(found) = PAIR.captures_at(text, at) {
        let whole = found.get_match();
        at = whole.end();
        let name = ["name", "js_name", "bare_name"].iter().map(|group| text_of(&found, group)).collect::<String>();
        let name = percent_encoding::percent_decode_str(&name).decode_utf8_lossy();
        let (parent, is_in_list) = open.last().cloned().unwrap_or_default();
        if let Some(quoted) = found.name("quoted") {
            fields.push(Field::new(&name, Syntax::Text, text, quoted.start() + 1..quoted.end() - 1).inside(&parent));
        } else if let Some(value) = found.name("parameter") {
            let length = value.as_bytes().iter().rposition(|byte| !b"'),.;".contains(byte)).map_or(0, |last| last + 1);
            fields.push(
                Field::new(&name, Syntax::Parameter, text, value.start()..value.start() + length).inside(&parent),
            );
        } else if let Some(value) = found.name("loose") {
            let syntax = if value.as_bytes().iter().all(u8::is_ascii_digit) { Syntax::Number } else { Syntax::Loose };
            let is_json = found.name("name").is_some();
            if syntax == Syntax::Number || !is_json {
                fields.push(Field::new(&name, syntax, text, value.range()).inside(&parent));
            }
            // The value may be the next name, as in `Query: token=abc`.
            at = if is_json { at } else { value.start() };
        } else if let Some(item) = found.name("item") {
            if is_in_list || item.as_bytes().contains(&b'\\') {
                let name = if is_in_list { parent.as_str() } else { "" };
                fields.push(Field::new(name, Syntax::Text, text, item.start() + 1..item.end() - 1));
            } else {
                // It may be a quotation mark in prose, whose partner opens a real string.
                at = item.start() + 1;
            }
        } else {
            name_by_siblings(&mut fields[first_sibling..]);
            first_sibling = fields.len();
            match text[whole.end() - 1] {
                bracket @ (b'{' | b'[') => {
                    open.push((if name.is_empty() && is_in_list { parent } else { name.into() }, bracket == b'['));
                }
                b'}' | b']' => drop(open.pop()),
                _ => {}
            }
        }
    }
    name_by_siblings(&mut fields[first_sibling..]);
    fields
}

/// Names the values in `{"name": "pin", "value": "1"}`, `<input name="pin" value="1">` and `u=jade&p=1`.
fn name_by_siblings(siblings: &mut [Field]) {
    let named = |names: &[&str]| siblings.iter().find(|field| names.contains(&field.name.to_lowercase().as_str()));
    let label = ["name", "key", "property", "type"].iter().find_map(|name| named(&[name]));
    let label = label.map(|field| String::from_utf8_lossy(&field.value).into_owned());
    let has_user = named(&["u", "user", "username"]).is_some();
    for field in siblings {
        match (field.name.to_lowercase().as_str(), &label) {
            // With spaces, it is more likely a note and its title.
            ("value" | "content", Some(label)) if label == "password" || !field.value.contains(&b' ') => {
                field.parent = format!("{} {label}", field.parent)
            }
            ("p", _) if has_user && !field.value.iter().all(u8::is_ascii_digit) => field.name = "password".to_owned(),
            _ => {}
        }
    }
}

/// The text at the start of each XML or HTML element.
fn elements(text: &[u8]) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    let mut open: Vec<String> = Vec::new();
    for found in ELEMENT.captures_iter(text) {
        if found.name("end").is_some() {
            open.pop();
        } else if !found["attributes"].ends_with(b"/") {
            let label =
                LABEL.captures(&found["attributes"]).map(|label| String::from_utf8_lossy(&label[1]).into_owned());
            let name = label.unwrap_or_else(|| text_of(&found, "name"));
            if let Some(value) = found.name("data").or(found.name("text")) {
                // A property list names a value in the element before it.
                let key = fields.last().filter(|previous| previous.name == "key");
                let parent = key.map(|key| String::from_utf8_lossy(&key.value).into_owned()).or(open.last().cloned());
                fields.push(Field::new(&name, Syntax::Text, text, value.range()).inside(&parent.unwrap_or_default()));
            }
            open.push(name);
        }
    }
    fields
}

/// The first line of each part of a multipart form.
fn form_parts(text: &[u8]) -> Vec<Field> {
    let field = |found: Captures| {
        Some(Field::new(&String::from_utf8_lossy(&found[1]), Syntax::Text, text, found.get(2)?.range()))
    };
    FORM_PART.captures_iter(text).filter_map(field).collect()
}

/// The user and the password of each URL, and each segment of its path under the name of the one before.
fn url_parts(text: &[u8]) -> Vec<Field> {
    let mut fields = Vec::new();
    for found in URL.captures_iter(text) {
        match (found.name("user"), found.name("password").filter(|password| !password.is_empty())) {
            (_, Some(password)) => fields.push(Field::new("password", Syntax::Parameter, text, password.range())),
            (Some(user), None) => fields.push(Field::new("token", Syntax::Loose, text, user.range())),
            (None, None) => {}
        }
        let Some(path) = found.name("path") else { continue };
        let (mut start, mut previous) = (path.start(), &b""[..]);
        for segment in path.as_bytes().split(|&byte| byte == b'/') {
            fields.push(Field::new(
                &String::from_utf8_lossy(previous),
                Syntax::Loose,
                text,
                start..start + segment.len(),
            ));
            (start, previous) = (start + segment.len() + 1, segment);
        }
    }
    fields
}

fn text_of(found: &Captures, group: &str) -> String {
    found.name(group).map_or(String::new(), |text| String::from_utf8_lossy(text.as_bytes()).into_owned())
}
