//! One recorded exchange: decoded so that it can be searched, and written as a HAR entry.

use std::collections::HashSet;
use std::sync::LazyLock;
use std::time::SystemTime;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use regex::Regex;
use reqwest::Url;
use serde_json::{Value, json};

use super::redact::{Form, Part, Redacted, Redactor, Side, is_credential_name};
use super::{Exchange, Header, MAX_RECORDED_BODY_BYTES, body, header};
use crate::persona::Secrets;

/// The response headers that apps act on: the standard ones, and those for paging and quotas.
static NEEDED_HEADER: LazyLock<Regex> = LazyLock::new(|| {
    let standard = "content-(type|range|disposition|language)|location|set-cookie|link|retry-after|www-authenticate\
        |accept-ranges|cache-control|etag|last-modified";
    let paging = "count|total|pages?|pagination|next|cursor|offset|limit|ratelimit";
    Regex::new(&format!(r"(?i)^({standard})$|\b({paging})\b")).expect("the pattern is valid")
});

pub struct Entry {
    pub id: String,
    started: SystemTime,
    method: String,
    url: Part,
    request: Message,
    status: u16,
    response: Message,
}

struct Message {
    headers: Vec<(Header, Part)>,
    /// None if it is missing, too long, or in an encoding that hides it from the search for credentials.
    body: Option<Part>,
    /// The body as it came, if it is itself a gzip file.
    gzip_file: Option<Vec<u8>>,
}

impl Entry {
    pub fn new(exchange: &Exchange, secrets: &Secrets) -> Self {
        Self {
            id: exchange.id.clone(),
            started: SystemTime::now(),
            method: exchange.method.clone(),
            url: Part::url(&exchange.url, secrets),
            request: Message::new(Side::Request, &exchange.request_headers, Some(&exchange.request_body), secrets),
            status: exchange.status,
            response: Message::new(Side::Response, &exchange.headers, exchange.body.as_deref(), secrets),
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        [&self.url].into_iter().chain(self.request.parts()).chain(self.response.parts())
    }

    /// The values of the request's headers, without a scheme such as `Bearer`.
    pub fn sent_values(&self) -> impl Iterator<Item = &str> {
        self.request.headers.iter().map(|(header, _)| last_word(&header.value))
    }

    pub fn has_header_among(&self, sent_values: &[&str]) -> bool {
        self.response.headers.iter().any(|(header, _)| sent_values.contains(&last_word(&header.value)))
    }

    pub fn has_same_request(&self, other: &Self) -> bool {
        self.method == other.method
            && self.url.bytes() == other.url.bytes()
            && self.request.body.as_ref().map(Part::bytes) == other.request.body.as_ref().map(Part::bytes)
    }

    pub fn to_json(&self, redactor: &Redactor, sent_values: &HashSet<String>) -> String {
        let entry = json!({
            "startedDateTime": humantime::format_rfc3339_seconds(self.started).to_string(),
            "time": 0, "cache": {}, "timings": {"send": 0, "wait": 0, "receive": 0},
            "request": self.request_json(redactor),
            "response": self.response_json(redactor, sent_values),
        });
        format!("{entry:#}")
    }

    fn request_json(&self, redactor: &Redactor) -> Value {
        let Redacted { bytes, mut stand_ins } = redactor.redact(&self.url);
        let url = crate::text::without_password(&String::from_utf8_lossy(&bytes));
        let query = Url::parse(&url).map_or(Vec::new(), |url| {
            url.query_pairs().map(|(name, value)| json!({"name": name, "value": value})).collect()
        });
        let headers = self.request.redacted_headers(redactor, |header| header.is("content-type"));
        let mut request = json!({
            "method": self.method, "url": url, "httpVersion": "HTTP/1.1", "headers": headers, "cookies": [],
            "queryString": query, "headersSize": -1, "bodySize": -1,
        });
        if let Some((body, is_text)) = self.request.redacted_body(redactor).filter(|(body, _)| !body.bytes.is_empty()) {
            request["postData"] = json!({"mimeType": header(&headers, "content-type")});
            set_text(&mut request["postData"], &body.bytes, is_text, "_encoding");
            stand_ins.extend(body.stand_ins);
        }
        if !stand_ins.is_empty() {
            request["_standIns"] = stand_ins.into();
        }
        request
    }

    fn response_json(&self, redactor: &Redactor, sent_values: &HashSet<String>) -> Value {
        let headers = self.response.redacted_headers(redactor, |header| match () {
            () if header.is("content-length") => self.method == "HEAD",
            () if header.is("content-encoding") => false,
            () => {
                NEEDED_HEADER.is_match(&header.name)
                    || is_credential_name(&header.name)
                    || sent_values.contains(last_word(&header.value))
            }
        });
        let mut content = json!({"mimeType": header(&headers, "content-type"), "size": -1});
        match self.response.redacted_body(redactor) {
            Some((body, is_text)) => {
                content["size"] = body.bytes.len().into();
                set_text(&mut content, &body.bytes, is_text, "encoding");
            }
            None => {
                let limit = MAX_RECORDED_BODY_BYTES >> 20;
                content["comment"] =
                    format!("Left out: unfinished, over {limit} MiB, or in an unknown encoding").into();
            }
        }
        json!({
            "status": self.status, "statusText": "", "httpVersion": "HTTP/1.1", "headers": headers, "cookies": [],
            "content": content, "redirectURL": header(&headers, "location"), "headersSize": -1, "bodySize": -1,
        })
    }
}

impl Message {
    fn new(side: Side, headers: &[Header], base64: Option<&str>, secrets: &Secrets) -> Self {
        let unpack = |bytes: &[u8], encoding| body::unpack(bytes, encoding, MAX_RECORDED_BODY_BYTES).ok();
        let bytes = base64.and_then(|base64| BASE64.decode(base64).ok());
        let mut bytes = bytes.and_then(|bytes| unpack(&bytes, header(headers, "content-encoding")));
        let gzip_file = bytes.take_if(|bytes| bytes.starts_with(body::GZIP_MAGIC));
        let bytes = bytes.or_else(|| unpack(gzip_file.as_ref()?, "gzip"));
        let content_type = header(headers, "content-type").to_ascii_lowercase();
        let is_media = ["image/", "audio/", "video/", "font/", "application/pdf", "application/zip"]
            .iter()
            .any(|start| content_type.starts_with(start));
        let body = bytes.map(|bytes| match body::to_text(&bytes, &content_type) {
            Some(text) if !text.contains(|c| matches!(c, '\0'..='\x08' | '\x0e'..='\x1a')) => {
                Part::text(side, &text, secrets)
            }
            _ => Part::new(side, if is_media { Form::Media } else { Form::Binary }, bytes),
        });
        let headers =
            headers.iter().map(|header| (header.clone(), Part::header(side, &header.name, &header.value, secrets)));
        Self { headers: headers.collect(), body, gzip_file }
    }

    fn parts(&self) -> impl Iterator<Item = &Part> {
        self.headers.iter().map(|(_, part)| part).chain(&self.body)
    }

    fn redacted_headers(&self, redactor: &Redactor, is_kept: impl Fn(&Header) -> bool) -> Vec<Header> {
        let redacted = |(header, part): &(Header, Part)| Header {
            name: header.name.clone(),
            value: String::from_utf8_lossy(&redactor.redact(part).bytes).into_owned(),
        };
        self.headers.iter().filter(|(header, _)| is_kept(header)).map(redacted).collect()
    }

    /// The body, and whether it is text.
    fn redacted_body(&self, redactor: &Redactor) -> Option<(Redacted, bool)> {
        let part = self.body.as_ref()?;
        let mut redacted = redactor.redact(part);
        let Some(file) = &self.gzip_file else { return Some((redacted, part.is_text())) };
        let is_unchanged =
            body::unpack(file, "gzip", MAX_RECORDED_BODY_BYTES).is_ok_and(|bytes| bytes == redacted.bytes);
        redacted.bytes = if is_unchanged { file.clone() } else { body::gzip(&redacted.bytes) };
        Some((redacted, false))
    }
}

fn set_text(content: &mut Value, bytes: &[u8], is_text: bool, encoding_field: &str) {
    if is_text {
        content["text"] = String::from_utf8_lossy(bytes).into();
    } else {
        content["text"] = BASE64.encode(bytes).into();
        content[encoding_field] = "base64".into();
    }
}

fn last_word(text: &str) -> &str {
    text.rsplit(' ').next().unwrap_or(text)
}
