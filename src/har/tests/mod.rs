mod credentials;
mod loading;
mod recording;

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use flate2::Compression;
use flate2::read::{DeflateEncoder, ZlibEncoder};
use serde_json::Value;
use tempfile::TempDir;

use super::{Exchange, Header, Recording, body, header, load};
use crate::persona::{Persona, Secrets};

const PACKED_TEXT: &str = r#"{"token": "packed-7731", "title": "Tea Tea Tea Tea Tea Tea Tea"}"#;

/// Each `Content-Encoding`, with `PACKED_TEXT` in it.
fn packed_bodies() -> Vec<(&'static str, Vec<u8>)> {
    let text = PACKED_TEXT.as_bytes();
    let read = |encoder: &mut dyn Read| {
        let mut bytes = Vec::new();
        encoder.read_to_end(&mut bytes).unwrap();
        bytes
    };
    let brotli = "Gz8A+C0KbBvZdn8pWKyb+ODSWiRmZm+z3FCFKZ2+BBEhy7IWEdiAA5aECmwgPZ9IBZZuL6TndQFIyCw=";
    let zstd = "KLUv/QRYhQEAlAJ7InRva2VuIjogInBhY2tlZC03NzMxIiwgInRpdGxlIjogIlRlYSAifQEAv3ZPEd6+Yw==";
    vec![
        ("gzip", body::gzip(text)),
        ("deflate", read(&mut ZlibEncoder::new(text, Compression::default()))),
        ("deflate", read(&mut DeflateEncoder::new(text, Compression::default()))),
        ("br", BASE64.decode(brotli).unwrap()),
        ("zstd", BASE64.decode(zstd).unwrap()),
        ("br, GZIP", body::gzip(&BASE64.decode(brotli).unwrap())),
    ]
}

/// Builders and readers for tests.
impl Exchange {
    fn to(path: &str) -> Self {
        let url =
            if path.contains("://") && !path.starts_with('/') { path.into() } else { format!("https://a.test{path}") };
        Self { method: "POST".into(), url, status: 200, body: Some(String::new()), ..Self::default() }
    }

    fn sending(self, body: impl AsRef<[u8]>) -> Self {
        Self { request_body: BASE64.encode(body), ..self }
    }

    fn sending_header(mut self, name: &str, value: &str) -> Self {
        self.request_headers.push(Header { name: name.into(), value: value.into() });
        self
    }

    fn answered(self, body: impl AsRef<[u8]>) -> Self {
        Self { body: Some(BASE64.encode(body)), ..self }
    }

    fn answered_header(mut self, name: &str, value: &str) -> Self {
        self.headers.push(Header { name: name.into(), value: value.into() });
        self
    }

    fn bytes(&self) -> Vec<u8> {
        BASE64.decode(self.body.as_ref().unwrap()).unwrap()
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes()).into_owned()
    }

    fn json(&self) -> Value {
        serde_json::from_slice(&self.bytes()).unwrap()
    }

    fn sent_text(&self) -> String {
        String::from_utf8_lossy(&BASE64.decode(&self.request_body).unwrap()).into_owned()
    }
}

struct Recorded {
    folder: TempDir,
    recording: Recording,
    count: usize,
}

impl Recorded {
    fn new(secrets: &Secrets) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let recording = Recording::create(&folder.path().join("app.har"), secrets).unwrap();
        Self { folder, recording, count: 0 }
    }

    fn with_secret(secret: &str) -> Self {
        Self::new(&Secrets::new(&Persona::load("jade").unwrap(), &[("SECRET".into(), secret.into())]).unwrap())
    }

    fn of(exchanges: impl IntoIterator<Item = Exchange>) -> Self {
        exchanges.into_iter().fold(Self::new(&Secrets::default()), Self::then)
    }

    fn then(mut self, exchange: Exchange) -> Self {
        self.count += 1;
        let id = if exchange.id.is_empty() { self.count.to_string() } else { exchange.id.clone() };
        self.recording.add(&Exchange { id, ..exchange }).unwrap();
        self
    }

    fn file(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("app.har")).unwrap()
    }

    fn loaded(&self) -> Vec<Exchange> {
        load(&self.folder.path().join("app.har")).unwrap()
    }

    /// The file, and its bodies out of base64.
    fn everything(&self) -> String {
        let bodies = self.loaded().into_iter().filter(|exchange| exchange.body.is_some());
        self.file() + &bodies.map(|exchange| exchange.text() + &exchange.sent_text()).collect::<String>()
    }
}
