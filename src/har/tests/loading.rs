//! Files from browsers and proxies.

use proptest::prelude::*;
use serde_json::json;

use super::super::MAX_FILE_BYTES;
use super::*;

fn parse(entries: &[Value]) -> Result<Vec<Exchange>, String> {
    load::parse(&json!({"log": {"entries": entries}}).to_string(), 1000)
}

fn entry(url: &str, status: i32, content: Value) -> Value {
    json!({"request": {"method": "get", "url": url}, "response": {"status": status, "content": content}})
}

fn with_header(name: &str, value: &str, content: Value) -> Value {
    let mut entry = entry("https://a.test/", 200, content);
    entry["response"]["headers"] = json!([{"name": name, "value": value}]);
    entry
}

fn packed(encoding: &str, bytes: &[u8]) -> Value {
    with_header("content-encoding", encoding, json!({"text": BASE64.encode(bytes), "encoding": "base64"}))
}

#[test]
fn a_browsers_file_gives_only_what_a_server_answered() {
    let exchanges = parse(&[
        entry("https://a.test:443/x#top", 200, json!({"text": "aGk=", "encoding": "base64", "mimeType": "text/plain"})),
        entry("https://a.test/blocked", 0, json!({})),
        entry("https://a.test/cached", 304, json!({})),
        entry("data:text/plain,hi", 200, json!({})),
    ])
    .unwrap();
    let [only] = &exchanges[..] else { panic!("{exchanges:?}") };
    assert_eq!(
        [&only.method, &only.url, &only.text(), &only.headers[0].value],
        ["GET", "https://a.test/x", "hi", "text/plain"]
    );
}

#[test]
fn a_body_that_was_not_saved_is_told_from_an_empty_one() {
    for (entry, has_body) in [
        (entry("https://a.test/", 200, json!({"size": 900})), false),
        (entry("https://a.test/", 200, json!({"size": 900, "text": ""})), false),
        (entry("https://a.test/", 200, json!({"size": -1})), false),
        (with_header("Content-Length", "900", json!({"size": 0})), false),
        (entry("https://a.test/", 200, json!({"size": 0})), true),
        (entry("https://a.test/", 302, json!({"size": 900})), true),
        (entry("https://a.test/", 204, json!({})), true),
    ] {
        assert_eq!(parse(std::slice::from_ref(&entry)).unwrap()[0].body.is_some(), has_body, "{entry}");
    }
}

#[test]
fn a_body_is_served_unpacked_whether_or_not_it_was_saved_so() {
    for (encoding, bytes) in packed_bodies() {
        for exchange in parse(&[packed(encoding, &bytes), packed(encoding, PACKED_TEXT.as_bytes())]).unwrap() {
            assert!(exchange.text() == PACKED_TEXT && exchange.headers.is_empty(), "{encoding}");
        }
    }
}

#[test]
fn text_is_served_in_its_charset_or_else_labelled_as_utf_8() {
    let latin = |text| with_header("Content-Type", "text/plain; charset=iso-8859-1", json!({"text": text}));
    let exchanges = parse(&[latin("café"), latin("чай")]).unwrap();
    assert_eq!(exchanges[0].bytes(), b"caf\xe9");
    assert_eq!([&exchanges[1].text(), &exchanges[1].headers[0].value], ["чай", "text/plain; charset=utf-8"]);
}

#[test]
fn a_form_may_be_given_as_its_parameters() {
    let mut entry = with_header("Set-Cookie", "a=1\nb=2", json!({}));
    entry["request"]["postData"] = json!({"params": [{"name": "q", "value": "a&b"}, {"name": "file"}]});
    let exchange = &parse(&[entry]).unwrap()[0];
    assert_eq!((exchange.sent_text().as_str(), exchange.headers.len()), ("q=a%26b&file=", 2));
}

#[test]
fn a_malformed_file_names_its_fault() {
    assert!(load::parse("{}", 0).unwrap_err().contains("missing field `log`"));
    let zeros = body::gzip(&[0; 600]);
    for (entries, fault) in [
        (vec![], "no answered"),
        (vec![entry("/x", 200, json!({}))], "entry 1 has no usable URL"),
        (vec![entry("https://a.test/", 200, json!({"text": "%", "encoding": "base64"}))], "not base64"),
        (vec![packed("gzip", &zeros[..15])], "damaged"),
        (vec![packed("gzip", &zeros), packed("gzip", &zeros)], "entry 2 takes the unpacked bodies past"),
    ] {
        assert!(parse(&entries).unwrap_err().contains(fault), "{fault}");
    }
}

#[test]
fn a_huge_file_is_refused_with_the_limit() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_FILE_BYTES as u64 + 1).unwrap();
    assert!(load(file.path()).unwrap_err().contains("larger than 100 MiB"));
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn any_body_comes_back_as_it_was_written(text in "\\PC*", status in 200..300) {
        prop_assert_eq!(parse(&[entry("http://a.test/", status, json!({"text": text}))]).unwrap()[0].text(), text);
    }

    #[test]
    fn a_damaged_body_is_refused_or_stays_within_the_limit(which in 0..6usize, at: prop::sample::Index, byte: u8) {
        let (encoding, mut bytes) = packed_bodies().swap_remove(which);
        *at.get_mut(&mut bytes) = byte;
        match parse(&[packed(encoding, &bytes)]) {
            Ok(exchanges) => prop_assert!(exchanges[0].bytes().len() <= 1000),
            Err(why) => prop_assert!(why.starts_with("entry 1 ")),
        }
    }
}
