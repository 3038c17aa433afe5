//! Reading a HAR file from droidagent, a browser or a proxy.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use reqwest::Url;
use serde::Deserialize;

use super::body::{self, UnpackError};
use super::{Exchange, Header, MAX_FILE_BYTES, header};
use crate::files::read_limited;
use crate::migrate;
use crate::text::{decode, one_line};

#[derive(Deserialize)]
struct Archive {
    log: Log,
}

#[derive(Deserialize)]
struct Log {
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    request: Request,
    response: Response,
}

#[derive(Deserialize)]
struct Request {
    method: String,
    url: String,
    #[serde(default)]
    headers: Vec<Header>,
    #[serde(rename = "postData")]
    body: Option<Content>,
    #[serde(default, rename = "_standIns")]
    stand_ins: Vec<String>,
}

#[derive(Deserialize)]
struct Response {
    status: i32,
    #[serde(default)]
    headers: Vec<Header>,
    #[serde(default)]
    content: Content,
}

#[derive(Default, Deserialize)]
struct Content {
    #[serde(rename = "mimeType")]
    mime_type: Option<String>,
    size: Option<f64>,
    text: Option<String>,
    /// HAR has this field only for a response, so a request has it as a custom one.
    #[serde(alias = "_encoding")]
    encoding: Option<String>,
    params: Option<Vec<Parameter>>,
}

#[derive(Deserialize)]
struct Parameter {
    name: String,
    value: Option<String>,
}

/// The exchanges of a HAR file that can answer a request.
pub fn load(path: &Path) -> Result<Vec<Exchange>, String> {
    let bytes = read_limited(path, MAX_FILE_BYTES as u64);
    bytes.and_then(|bytes| parse(&decode(&bytes), MAX_FILE_BYTES)).map_err(|why| {
        let advice = format!(
            "name a HAR file of up to {} MiB from --record-network, a browser or a proxy",
            MAX_FILE_BYTES >> 20
        );
        format!("{} cannot be used: {}; {advice}", path.display(), one_line(&why, 300))
    })
}

/// `room` is how many bytes the bodies may have in all.
pub(super) fn parse(text: &str, mut room: usize) -> Result<Vec<Exchange>, String> {
    let archive = migrate::har::upgrade(text).map_or_else(|| serde_json::from_str(text), serde_json::from_value);
    let archive: Archive = archive.map_err(|error| error.to_string())?;
    let mut exchanges = Vec::new();
    for (entry, number) in archive.log.entries.into_iter().zip(1..) {
        exchanges.extend(entry.into_exchange(&mut room).map_err(|why| format!("entry {number} {why}"))?);
    }
    if exchanges.is_empty() {
        return Err("it holds no answered HTTP request".to_owned());
    }
    Ok(exchanges)
}

impl Entry {
    /// None for what a browser lists and no server answered in full: failures, cache hits, preflights and data URLs.
    fn into_exchange(self, room: &mut usize) -> Result<Option<Exchange>, String> {
        let Self { request, mut response } = self;
        let mut url = Url::parse(&request.url).map_err(|error| format!("has no usable URL ({error})"))?;
        if !url.scheme().starts_with("http") || !(200..600).contains(&response.status) || response.status == 304 {
            return Ok(None);
        }
        url.set_fragment(None);
        let _ = (url.set_username(""), url.set_password(None));
        let method = request.method.to_uppercase();
        response.tidy_headers();
        let body = if method != "HEAD" && response.lacks_body() { None } else { Some(response.body(room)?) };
        response.headers.retain(|header| !header.is("content-encoding"));
        Ok(Some(Exchange {
            method,
            url: url.into(),
            request_body: BASE64.encode(request.body(room)?),
            stand_ins: request.stand_ins,
            status: response.status as u16,
            headers: response.headers,
            body: body.map(|body| BASE64.encode(body)),
            ..Exchange::default()
        }))
    }
}

impl Request {
    fn body(&self, room: &mut usize) -> Result<Vec<u8>, String> {
        let Some(content) = &self.body else { return Ok(Vec::new()) };
        if let Some(bytes) = content.binary(&self.headers, room)? {
            return Ok(bytes);
        }
        if !content.text().is_empty() {
            return Ok(content.text().into());
        }
        let parameters = content.params.iter().flatten();
        let pairs = parameters.map(|parameter| (&parameter.name, parameter.value.as_deref().unwrap_or_default()));
        Ok(form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish().into())
    }
}

impl Response {
    /// Leaves headers that HTTP/1.1 can carry. Browsers list HTTP/2's own too, and join repeated ones with newlines.
    fn tidy_headers(&mut self) {
        if let Some(value) = self.content.mime_type.clone().filter(|_| header(&self.headers, "content-type").is_empty())
        {
            self.headers.push(Header { name: "Content-Type".to_owned(), value });
        }
        let mut headers = Vec::new();
        for Header { name, value } in &self.headers {
            if !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_graphic() && byte != b':') {
                let lines = value.split(['\r', '\n']).filter(|line| !line.is_empty());
                headers.extend(lines.map(|line| Header { name: name.clone(), value: line.to_owned() }));
            }
        }
        self.headers = headers;
    }

    /// Whether the server sent a body that the file does not have. Nothing reads a redirect's.
    fn lacks_body(&self) -> bool {
        let is_packed = !header(&self.headers, "content-encoding").is_empty();
        let has_length = header(&self.headers, "content-length").parse().is_ok_and(|length: u64| length > 0);
        let had_body = self.content.size.is_some_and(|size| size != 0.0)
            || (has_length && (!is_packed || self.content.text.is_none()));
        had_body && self.content.text().is_empty() && !matches!(self.status, 204 | 205 | 300..400)
    }

    fn body(&mut self, room: &mut usize) -> Result<Vec<u8>, String> {
        if let Some(bytes) = self.content.binary(&self.headers, room)? {
            return Ok(bytes);
        }
        let content_type = header(&self.headers, "content-type");
        if let Some(bytes) = body::from_text(self.content.text(), content_type) {
            return take_room(bytes, room);
        }
        let value = format!("{}; charset=utf-8", content_type.split(';').next().unwrap_or_default());
        self.headers.retain(|header| !header.is("content-type"));
        self.headers.push(Header { name: "Content-Type".to_owned(), value });
        take_room(self.content.text().into(), room)
    }
}

impl Content {
    fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    /// The unpacked body, if it is in base64.
    fn binary(&self, headers: &[Header], room: &mut usize) -> Result<Option<Vec<u8>>, String> {
        if !self.encoding.as_deref().is_some_and(|encoding| encoding.eq_ignore_ascii_case("base64")) {
            return Ok(None);
        }
        let text: String = self.text().split_whitespace().collect();
        let bytes = BASE64.decode(text).map_err(|error| format!("has a body that is not base64 ({error})"))?;
        let encoding = header(headers, "content-encoding");
        let bytes = match body::unpack(&bytes, encoding, *room) {
            Ok(unpacked) => unpacked,
            Err(UnpackError::TooLarge) => return Err(no_room()),
            Err(UnpackError::Unreadable) if encoding == "gzip" && bytes.starts_with(body::GZIP_MAGIC) => {
                return Err("has a gzip body that is damaged".to_owned());
            }
            // As HAR asks, most tools save the body unpacked and leave the header as it came.
            Err(UnpackError::Unreadable) => bytes,
        };
        take_room(bytes, room).map(Some)
    }
}

fn take_room(bytes: Vec<u8>, room: &mut usize) -> Result<Vec<u8>, String> {
    *room = room.checked_sub(bytes.len()).ok_or_else(no_room)?;
    Ok(bytes)
}

fn no_room() -> String {
    format!("takes the unpacked bodies past {} MiB", MAX_FILE_BYTES >> 20)
}
