//! A body's compression and character set.

use std::io::Read;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use flate2::read::{DeflateDecoder, GzEncoder, MultiGzDecoder, ZlibDecoder};

pub const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

#[derive(Debug, PartialEq)]
pub enum UnpackError {
    TooLarge,
    /// The bytes are not in that encoding, or it is an unknown one.
    Unreadable,
}

/// Undoes the encodings that a `Content-Encoding` header lists, giving at most `limit` bytes.
pub fn unpack(bytes: &[u8], content_encoding: &str, limit: usize) -> Result<Vec<u8>, UnpackError> {
    let mut bytes = bytes.to_vec();
    for encoding in content_encoding.to_ascii_lowercase().rsplit(',').map(str::trim) {
        let packed = &bytes[..];
        bytes = match encoding {
            _ if packed.is_empty() => break,
            "" | "identity" => continue,
            "gzip" | "x-gzip" => read(MultiGzDecoder::new(packed), limit),
            // HTTP asks for zlib's header here, and some servers leave it out.
            "deflate" => match read(ZlibDecoder::new(packed), limit) {
                Err(UnpackError::Unreadable) => read(DeflateDecoder::new(packed), limit),
                result => result,
            },
            "br" => read(brotli_decompressor::Decompressor::new(packed, 4096), limit),
            "zstd" => read(ruzstd::decoding::StreamingDecoder::new(packed).or(Err(UnpackError::Unreadable))?, limit),
            _ => Err(UnpackError::Unreadable),
        }?;
    }
    if bytes.len() > limit { Err(UnpackError::TooLarge) } else { Ok(bytes) }
}

fn read(decoder: impl Read, limit: usize) -> Result<Vec<u8>, UnpackError> {
    let mut bytes = Vec::new();
    decoder.take(limit as u64 + 1).read_to_end(&mut bytes).or(Err(UnpackError::Unreadable))?;
    if bytes.len() > limit { Err(UnpackError::TooLarge) } else { Ok(bytes) }
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    read(GzEncoder::new(bytes, flate2::Compression::default()), usize::MAX - 1).expect("memory can be read")
}

/// The body as text, unless it is not valid in the charset that its `Content-Type` names.
pub fn to_text(bytes: &[u8], content_type: &str) -> Option<String> {
    let (encoding, bytes) = match (encoding_of(content_type), Encoding::for_bom(bytes)) {
        (named, Some((marked, length))) if is_utf_16(named) => (marked, &bytes[length..]),
        (named, _) => (named, bytes),
    };
    encoding.decode_without_bom_handling_and_without_replacement(bytes).map(String::from)
}

/// The text in the charset that its `Content-Type` names, unless that lacks some of its characters.
pub fn from_text(text: &str, content_type: &str) -> Option<Vec<u8>> {
    let encoding = encoding_of(content_type);
    if !is_utf_16(encoding) {
        let (bytes, _, lacks_characters) = encoding.encode(text);
        return (!lacks_characters).then(|| bytes.into_owned());
    }
    // The library only decodes UTF-16. Where the charset names no byte order, a mark must.
    let mark = charset(content_type).filter(|name| name.eq_ignore_ascii_case("utf-16")).map(|_| 0xfeff);
    let to_bytes = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
    Some(mark.into_iter().chain(text.encode_utf16()).flat_map(to_bytes).collect())
}

fn is_utf_16(encoding: &Encoding) -> bool {
    encoding == UTF_16LE || encoding == UTF_16BE
}

fn encoding_of(content_type: &str) -> &'static Encoding {
    charset(content_type).and_then(|name| Encoding::for_label_no_replacement(name.as_bytes())).unwrap_or(UTF_8)
}

fn charset(content_type: &str) -> Option<&str> {
    let mut parameters = content_type.split(';').filter_map(|parameter| parameter.split_once('='));
    parameters
        .find(|(name, _)| name.trim().eq_ignore_ascii_case("charset"))
        .map(|(_, name)| name.trim_matches(['"', ' ']))
}
