//! What a recording's file holds.

use serde_json::json;

use super::super::MAX_RECORDED_BODY_BYTES;
use super::*;

#[test]
fn only_the_headers_that_a_replay_needs_are_kept() {
    let sign_in = Exchange::to("/in")
        .sending_header("X-Anything", "mine")
        .answered_header("Set-Cookie", "sid=plum7731; Path=/; HttpOnly")
        .answered_header("X-Auth-Token", "pear")
        .answered_header("X-Total-Count", "31")
        .answered_header("Uid", "jade")
        .answered_header("X-Served-By", "private");
    let recorded =
        Recorded::of([sign_in, Exchange::to("/me").sending_header("Uid", "jade").sending_header("X-A", "b")]);
    assert!(
        ["plum7731", "pear", "X-Anything"].iter().all(|text| !recorded.file().contains(text)),
        "{}",
        recorded.file()
    );
    let headers = recorded.loaded().remove(0).headers;
    let names: Vec<_> = headers.iter().map(|header| header.name.as_str()).collect();
    assert_eq!(names, ["Set-Cookie", "X-Auth-Token", "X-Total-Count", "Uid"]);
    assert!(headers[0].value.starts_with("sid=") && headers[0].value.ends_with("; Path=/; HttpOnly"));
}

#[test]
fn a_body_is_unpacked_before_it_is_searched() {
    for (encoding, packed) in packed_bodies() {
        let exchange = Exchange::to("/").sending(&packed).sending_header("Content-Encoding", encoding);
        let recorded = Recorded::of([exchange.answered(&packed).answered_header("Content-Encoding", encoding)]);
        let exchange = &recorded.loaded()[0];
        assert!(
            !recorded.everything().contains("packed-7731") && exchange.text() == exchange.sent_text(),
            "{encoding}"
        );
        assert_eq!(exchange.json()["title"], "Tea Tea Tea Tea Tea Tea Tea");
    }
}

#[test]
fn a_gzip_file_is_searched_and_stays_one() {
    let [secret, plain] = [PACKED_TEXT, "Tea"].map(|text| body::gzip(text.as_bytes()));
    let exchanges = Recorded::of([Exchange::to("/a").answered(secret), Exchange::to("/b").answered(&plain)]).loaded();
    let text = String::from_utf8(body::unpack(&exchanges[0].bytes(), "gzip", 100).unwrap()).unwrap();
    assert!(text.contains("Tea") && !text.contains("packed-7731"), "{text}");
    assert_eq!(exchanges[1].bytes(), plain);
}

#[test]
fn a_body_that_cannot_be_searched_is_left_out() {
    let too_long = body::gzip(&vec![0; 1 << 20]).repeat((MAX_RECORDED_BODY_BYTES >> 20) + 1);
    for (encoding, body) in [("compress", &b"plum7731"[..]), ("gzip", b"plum7731"), ("gzip", &too_long)] {
        let exchange = Exchange::to("/").sending(body).sending_header("Content-Encoding", encoding);
        let recorded = Recorded::of([exchange.answered(body).answered_header("Content-Encoding", encoding)]);
        let exchange = &recorded.loaded()[0];
        assert!(exchange.body.is_none() && exchange.request_body.is_empty());
    }
}

#[test]
fn text_is_searched_in_its_charset_and_served_in_it_again() {
    for content_type in
        ["text/plain; charset=ISO-8859-1", "text/plain; charset=\"utf-16\"", "text/plain;charset=UTF-16BE"]
    {
        let encode = |text| body::from_text(text, content_type).unwrap();
        let exchange =
            Exchange::to("/").answered(encode("Café: crème-77")).answered_header("Content-Type", content_type);
        let recorded = Recorded::with_secret("crème-77").then(exchange);
        assert!(recorded.file().contains("Café: ${SECRET}"));
        assert_eq!(recorded.loaded()[0].bytes(), encode("Café: ${SECRET}"));
    }
}

#[test]
fn an_entry_has_the_fields_of_har_1_2() {
    let exchange = Exchange::to("/?q=a%20b").sending([0xff, 0]).answered_header("Location", "/next");
    let file: Value = serde_json::from_str(&Recorded::of([exchange]).file()).unwrap();
    let entry = &file["log"]["entries"][0];
    assert_eq!(entry["request"]["queryString"], json!([{"name": "q", "value": "a b"}]));
    assert_eq!(entry["request"]["postData"], json!({"mimeType": "", "text": "/wA=", "_encoding": "base64"}));
    assert_eq!(entry["response"]["redirectURL"], "/next");
}

#[test]
fn a_stream_is_one_entry_and_a_poll_at_most_five() {
    let stream = ["a", "ab"].map(|text| Exchange { id: "stream".into(), ..Exchange::to("/events").answered(text) });
    let exchanges = Recorded::of(stream.into_iter().chain(vec![Exchange::to("/poll"); 9])).loaded();
    assert_eq!((exchanges[0].text().as_str(), exchanges.len()), ("ab", 6));
}
