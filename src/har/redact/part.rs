//! A URL, a header's value or a body, ready to be searched.

use reqwest::Url;
use serde::de::IgnoredAny;

use super::fields::{self, Field};
use super::headers;
use super::unescape::{self, View};
use crate::persona::Secrets;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Side {
    Request,
    Response,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Form {
    Text,
    /// Such as a protocol buffer, whose strings are readable.
    Binary,
    /// Such as an image, which a changed byte may break. It is searched only for known credentials.
    Media,
}

pub struct Part {
    pub(super) side: Side,
    pub(super) form: Form,
    bytes: Vec<u8>,
    fields: Vec<Field>,
    /// The bytes with none, some and all of their escapes undone, for a quick search after each later exchange.
    pub(super) searchable: Vec<u8>,
}

impl Part {
    pub fn new(side: Side, form: Form, bytes: Vec<u8>) -> Self {
        let fields = if form == Form::Media { Vec::new() } else { fields::find(&bytes) };
        let searchable =
            unescape::layers(&bytes).iter().flat_map(|view| unescape::plus_as_space(&view.bytes)).collect();
        Self { side, form, bytes, fields, searchable }
    }

    /// The user's secrets become placeholders, as they do on the screen, so that a script's expectations still hold.
    /// JSON that a placeholder would break gets stand-ins instead.
    pub fn text(side: Side, text: &str, secrets: &Secrets) -> Self {
        let is_json = |text: &str| serde_json::from_str::<IgnoredAny>(text).is_ok();
        let redacted = secrets.redacted(text);
        let breaks_json = redacted != text && is_json(text) && !is_json(&redacted);
        Self::new(side, Form::Text, if breaks_json { text.into() } else { redacted.into() })
    }

    pub fn url(url: &str, secrets: &Secrets) -> Self {
        let mut redacted = secrets.redacted(url);
        if Url::parse(&redacted).is_err() {
            // A secret holds the scheme or the port, so its placeholder takes the place of the whole host.
            let (scheme, _) = url.split_once("://").unwrap_or_default();
            let rest = redacted.strip_prefix(&format!("{scheme}://")).unwrap_or(&redacted);
            let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            redacted = format!("{scheme}://{}{path}", &host[host.find("${").unwrap_or(0)..]);
        }
        Self::new(Side::Request, Form::Text, redacted.into())
    }

    pub fn header(side: Side, name: &str, value: &str, secrets: &Secrets) -> Self {
        let mut part = Self::text(side, value, secrets);
        part.fields.extend(headers::fields(name, &part.bytes));
        part
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn is_text(&self) -> bool {
        self.form == Form::Text
    }

    pub(super) fn fields(&self) -> &[Field] {
        &self.fields
    }

    pub(super) fn unescaped(&self) -> View {
        unescape::layers(&self.bytes).pop().expect("the bytes themselves are a layer")
    }
}
