//! What is taken for a credential, what is not, and what takes a credential's place.

use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use proptest::prelude::*;
use serde_json::json;

use super::*;

/// Too short to look like a key.
const VALUE: &str = "plum7731";
const KEY: &str = "q7Lm2Xv9Rt4Bn8Kd3Wz6Hy1Pc5";

/// Each letter as `a` or `A`, and each digit as `0`.
fn shape(text: &str) -> String {
    let class = |c: char| match c {
        'a'..='z' => 'a',
        'A'..='Z' => 'A',
        '0'..='9' => '0',
        other => other,
    };
    text.chars().map(class).collect()
}

#[test]
fn a_named_credential_is_replaced_in_every_format_and_nothing_else_changes() {
    for template in [
        r#"{"n": 1.10, "access_token" : "@", "big": 123456789012345678901234567890}"#,
        r#"{"refresh": "@"}"#,
        r#"{"token": {"type": "Bearer", "value": "@"}}"#,
        r#"{"credentials": {"blob": "@"}}"#,
        r#"{"session": {"id": "@", "title": "Opening talk"}}"#,
        r#"{"recoveryCodes": ["@", "@"]}"#,
        r#"[{"value": "@", "name": "password"}]"#,
        r#"{"inner": "{\"deeper\": \"{\\\"apiKey\\\": \\\"@\\\"}\"}"}"#,
        r#"{"link": "https:\/\/a.test\/x?n=1\u0026sig=@"}"#,
        r#"{"state": "%7B%22token%22%3A%22@%22%7D"}"#,
        r#"{"cut": "short", "secret": "@", "more"#,
        r#"{"query": "mutation { login(user: \"jade\", password: \"@\") { id } }"}"#,
        "event: hello\ndata: {\"jwt\": \"@\"}\n\n",
        "scope=repo&access_token=@",
        "user%5Bname%5D=jade&user%5Bpassword%5D=@",
        "next=https%3A%2F%2Fa.test%2F%3Ftoken%3D@%26n%3D1",
        "u=jade&p=@",
        "[db]\npassword = @\n",
        r#"<a href="/reset?code=@&amp;n=1">"#,
        "user: jade\npassword: @\n",
        "See ftp://jade:@@a.test/x",
        "<a><ns:authToken kind='x'>\n  @\n</ns:authToken></a>",
        "<token><![CDATA[@]]></token>",
        "<token><value>@</value></token>",
        r#"<map><string name="api_key">@</string></map>"#,
        "<dict><key>Password</key><string>@</string></dict>",
        r#"<p>A 5" nail</p><input type="hidden" value="@" name="csrf_token">"#,
        r#"<meta name="csrf-token" content="@">"#,
        r#"<div data-props="{&quot;token&quot;:&quot;@&quot;}">"#,
        "<script>window.config = {apiKey: '@'};</script>",
        "--B\r\nContent-Disposition: form-data; name=\"pwd\"\r\nContent-Length: 8\r\n\r\n@\r\n--B--",
    ] {
        // Each @ is the value, but for the second of two.
        let fill = |value: &str| template.replace('@', value).replace(&format!("{value}{value}"), &format!("{value}@"));
        let answer = Recorded::of([Exchange::to("/").answered(fill(VALUE))]).loaded()[0].text();
        let stand_in = &answer[template.find('@').unwrap()..][..VALUE.len()];
        assert!(stand_in != VALUE && shape(stand_in) == shape(VALUE), "{answer}");
        assert_eq!(answer, fill(stand_in));
        assert!(!Recorded::of([Exchange::to("/").sending(fill(VALUE))]).file().contains(VALUE), "{template}");
    }
}

#[test]
fn ordinary_data_is_kept_byte_for_byte() {
    for body in [
        r#"{"sessionTitle": "Day 1", "token_type": "Bearer", "nextPageToken": "CAoQAA12", "appId": "7", "key": "size"}"#,
        r#"{"price": 2.50, "total_tokens": 1234567, "pin": 1, "access": "read-only", "code": "SAVE20", "token": "ETH"}"#,
        r#"{"errors": {"password": ["is too short"]}, "password": "Password", "forgot_password": "Forgot your password?"}"#,
        r#"{"sessions": [{"id": "talk12a", "start": "2027-03-14T09:00:00Z"}], "session": "2027-03-14T09:00:00Z"}"#,
        r#"{"owner": "3f2a9c1b-7d4e-4a6b-9c8d-0e1f2a3b4c5d", "parent": "507f1f77bcf86cd799439011", "key": "TEA-123"}"#,
        r#"{"sha": "2fd4e1c67a2d28fced849ee1bb76e7391b93eb12", "url": "https://a.test/c/2fd4e1c67a2d28fced849ee1bb76e7391b93eb12"}"#,
        r#"{"avatar": "https://a.test/i/9e107d9d372bb6826bd81d3542a419d6.png", "post": "/why-tea-is-good-3f2a9c1b7d4e"}"#,
        r#"{"handler": "getUserByIdAndName2Times", "photo": "IMG_2027-03-14_09-00-00_v2", "token": null, "auth": true}"#,
        r#"{"icon": "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ"}"#,
        r#"[{"name": "Secret", "content": "Meet at 10"}, {"authorization": "pending", "credentials": ["Professor"]}]"#,
        "<p>Password: choose a long one. Grüße!</p><code>let x = 1</code>",
    ] {
        assert_eq!(Recorded::of([Exchange::to("/").answered(body)]).loaded()[0].text(), body);
    }
    let url = "https://a.test/search?q=green+tea&p=2&key=colour&pageToken=p2x99z";
    assert_eq!(Recorded::of([Exchange::to(url)]).loaded()[0].url, url);
}

#[test]
fn what_looks_like_a_key_is_replaced_whatever_its_name() {
    let private_key = format!("-----BEGIN {0}-----\nMIIEvQ{KEY}\nAB==\n-----END {0}-----\n", "PRIVATE KEY");
    let prefixed = format!("{}_{}", "ghp", "abcdefghijklmnop");
    for key in [KEY, "9e107d9d372bb6826bd81d3542a419d6", "wJ4lrX/Utn7FEMI+K7MDE2NG/bPx9RfiCY", &prefixed, &private_key]
    {
        let answer = Recorded::of([Exchange::to("/").answered(json!({"x": key}).to_string())]).loaded()[0].json();
        let stand_in = answer["x"].as_str().unwrap();
        assert!(shape(stand_in) == shape(key) && !stand_in.contains(&key[key.len() / 2 - 4..][..8]), "{stand_in}");
        assert_eq!(stand_in.starts_with("-----BEGIN "), key == private_key);
    }
}

#[test]
fn nearly_every_random_key_is_known_by_its_shape() {
    let mut random = fastrand::Rng::with_seed(1);
    let base64 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_".as_bytes();
    for (alphabet, length) in [(16, 32), (36, 40), (62, 24), (62, 32), (64, 43)] {
        let mut key = || (0..length).map(|_| char::from(base64[random.usize(..alphabet)])).collect::<String>();
        let keys: Vec<_> = (0..200).map(|_| key()).collect();
        let file = Recorded::of([Exchange::to("/").answered(keys.join(" "))]).file();
        let missed: Vec<_> = keys.iter().filter(|key| file.contains(*key)).collect();
        assert!(missed.len() <= 2, "{missed:?}");
    }
}

#[test]
fn a_url_loses_its_credentials_and_lists_their_stand_ins() {
    let url = format!("https://jade:pear-1@a.test/v1/{KEY}/token/{VALUE}?page=2&api_key=fig-2");
    let location = "app://done#access_token=lime-3&state=1";
    let recorded = Recorded::of([Exchange::to(&url).answered_header("Location", location)]);
    assert!([KEY, VALUE, "pear-1", "fig-2", "lime-3"].iter().all(|value| !recorded.file().contains(value)));
    let exchange = &recorded.loaded()[0];
    assert_eq!(shape(&exchange.url), shape(&url.replace("jade:pear-1@", "")));
    assert_eq!(shape(header(&exchange.headers, "location")), shape(location));
    assert!(exchange.stand_ins.contains(&exchange.url.split('/').nth(4).unwrap().to_owned()));
}

#[test]
fn a_value_is_replaced_in_earlier_entries_once_the_app_sends_it_as_a_credential() {
    let basic = format!("Basic {}", BASE64.encode(format!("jade:{VALUE}")));
    let unanswered = Exchange { status: 0, body: None, ..Exchange::to("/") };
    for later in [
        unanswered.sending_header("Authorization", &format!("Bearer {VALUE}")),
        Exchange::to("/").sending_header("Authorization", &basic),
        Exchange::to("/").sending_header("Authorization", &format!("Key jade:{VALUE}")),
        Exchange::to("/").sending_header("Cookie", &format!("theme=dark; x={VALUE}")),
        Exchange::to("/").sending_header("X-Acme", VALUE),
        Exchange::to(&format!("/?token={VALUE}")),
        Exchange::to("/").sending(json!({"refresh_token": VALUE}).to_string()),
    ] {
        let first = Exchange::to("/in").answered(json!({"x": VALUE, "theme": "dark"}).to_string());
        let recorded = Recorded::of([first.answered_header("X-Acme", VALUE)]);
        assert!(recorded.file().contains(VALUE));
        let recorded = recorded.then(later);
        assert!(!recorded.file().contains(VALUE), "{}", recorded.file());
        assert_eq!(recorded.loaded()[0].json()["theme"], "dark");
    }
}

#[test]
fn a_jwt_keeps_its_claims_and_loses_its_signature_and_inner_credentials() {
    let claims = json!({"name": "Jade", "exp": 1900000000, "refresh_token": VALUE});
    let [head, payload] = [json!({"alg": "HS256"}), claims].map(|part| URL_SAFE_NO_PAD.encode(part.to_string()));
    let jwt = format!("{head}.{payload}.signed");
    let exchanges = Recorded::of([
        Exchange::to("/in").answered(json!({"x": jwt}).to_string()),
        Exchange::to(&format!("/me?token={jwt}")),
    ])
    .loaded();
    let stand_in = exchanges[0].json()["x"].as_str().unwrap().to_owned();
    let [new_head, payload, signature] = stand_in.split('.').collect::<Vec<_>>()[..] else { panic!("{stand_in}") };
    let claims: Value = serde_json::from_slice(&URL_SAFE_NO_PAD.decode(payload).unwrap()).unwrap();
    assert_eq!((new_head, &claims["name"], &claims["exp"]), (head.as_str(), &json!("Jade"), &json!(1900000000)));
    assert!(signature != "signed" && claims["refresh_token"] != VALUE && exchanges[1].url.ends_with(&stand_in));
}

#[test]
fn a_secret_becomes_its_placeholder_in_text_and_a_stand_in_elsewhere() {
    let secret = "Tr0ub4dor &3/é";
    let wrapped = BASE64.encode(json!({"said": secret}).to_string());
    let binary = [b"\x0a\x0f", secret.as_bytes(), b"2\x01\xff"].concat();
    let recorded = Recorded::with_secret(secret)
        .then(Exchange::to("/?said=Tr0ub4dor+%263%2F%C3%A9").answered(format!("Hello {secret}")))
        .then(Exchange::to("/").answered(&wrapped))
        .then(Exchange::to("/").answered(&binary))
        .then(Exchange::to("/").answered(format!("{} {}", BASE64.encode(&binary), hex::encode(secret))));
    let exchanges = recorded.loaded();
    assert!(!recorded.everything().contains("ub4dor"));
    assert_eq!([&exchanges[0].url, &exchanges[0].text()], ["https://a.test/?said=${SECRET}", "Hello ${SECRET}"]);
    let unwrapped: Value = serde_json::from_slice(&BASE64.decode(exchanges[1].text()).unwrap()).unwrap();
    assert!(unwrapped["said"].as_str().unwrap().chars().all(|c| c.is_ascii_alphanumeric()));
    assert!(exchanges[2].bytes().len() == binary.len() && exchanges[2].bytes().ends_with(b"2\x01\xff"));
    assert!(!exchanges[3].text().contains(&BASE64.encode(&binary)[4..16]) && !exchanges[3].text().contains("54723075"));
}

#[test]
fn a_secret_that_is_a_number_or_a_server_leaves_the_file_usable() {
    let answer =
        Recorded::with_secret("4711").then(Exchange::to("/").answered(r#"{"n": 4711, "id": 947112}"#)).loaded();
    assert!(answer[0].json()["n"].as_u64().is_some_and(|n| n != 4711) && answer[0].json()["id"] == 947112);
    let recorded = Recorded::with_secret("https://a.test").then(Exchange::to("/items"));
    assert_eq!(recorded.loaded()[0].url, "https://${secret}/items");
}

#[test]
fn a_protocol_buffer_keeps_its_framing_and_an_image_its_bytes() {
    let key = KEY.repeat(2);
    let message = [&[0x0a, key.len() as u8], key.as_bytes(), b"8\x01"].concat();
    let exchanges = Recorded::of([
        Exchange::to("/").answered(&message),
        Exchange::to("/").answered(&message).answered_header("Content-Type", "image/png"),
    ])
    .loaded();
    let redacted = exchanges[0].bytes();
    assert!(redacted.starts_with(&message[..2]) && redacted.ends_with(b"8\x01") && !exchanges[0].text().contains(KEY));
    assert_eq!(exchanges[1].bytes(), message);
}

fn json_values() -> impl Strategy<Value = Value> {
    let name = prop::sample::select(vec!["token", "password", "pin", "key", "id", "value", "name", "title"]);
    let text = r#"([a-zA-Z0-9]{1,12}|[\\"'%=:&<>/{}\[\] é\n]|%22|\\u00e9|&quot;|token=){0,8}"#;
    let leaf =
        prop_oneof![any::<i64>().prop_map(Value::from), any::<f32>().prop_map(Value::from), text.prop_map(Value::from)];
    leaf.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((name.clone(), inner.clone()), 0..4).prop_map(Value::from_iter),
            inner.prop_map(|value| value.to_string().into()),
        ]
    })
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn json_stays_json_of_the_same_length(value in json_values()) {
        let text = value.to_string();
        let exchange = Recorded::of([Exchange::to("/").sending(&text).answered(&text)]).loaded().remove(0);
        for redacted in [exchange.text(), exchange.sent_text()] {
            prop_assert!(serde_json::from_str::<Value>(&redacted).is_ok() && redacted.len() == text.len(), "{}", redacted);
        }
    }

    #[test]
    fn a_token_has_one_stand_in_however_it_is_escaped(token in "[a-z]{4}[0-9]{2}[A-Za-z0-9+/=_.~-]{0,30}[a-z]") {
        let in_url = utf8_percent_encode(&token, NON_ALPHANUMERIC).to_string();
        let recorded = Recorded::of([
            Exchange::to("/in").answered(json!({"x": token}).to_string().replace('/', r"\/").replace('=', r"\u003d")),
            Exchange::to(&format!("/me?x={in_url}")).sending_header("Authorization", &format!("Bearer {token}")),
        ]);
        let exchanges = recorded.loaded();
        let sent = reqwest::Url::parse(&exchanges[1].url).unwrap().query_pairs().next().unwrap().1.into_owned();
        prop_assert!(!recorded.file().contains(&token[..6]) && shape(&sent) == shape(&token));
        prop_assert_eq!(&exchanges[0].json()["x"], &sent);
    }

    #[test]
    fn a_password_is_followed_into_a_page_that_repeats_it(password in "[a-z]{3}[ -~é]{4,20}[0-9]") {
        let form = form_urlencoded::Serializer::new(String::new()).append_pair("password", &password).finish();
        let page = format!("<b>{}</b>", quick_xml::escape::escape(&password));
        let exchange = Recorded::of([Exchange::to("/").sending(&form).answered(&page)]).loaded().remove(0);
        let stand_in = exchange.text().replace("<b>", "").replace("</b>", "");
        prop_assert!(exchange.sent_text() != form && exchange.text() != page && stand_in.chars().all(char::is_alphanumeric));
    }

    #[test]
    fn any_bytes_can_be_recorded(bytes in prop::collection::vec(any::<u8>(), 3..200), value in "\\PC{0,30}") {
        let exchange = Exchange::to("/").sending_header("Authorization", &value).answered_header("Set-Cookie", &value);
        prop_assert_eq!(Recorded::of([exchange.sending(&bytes).answered(&bytes)]).loaded()[0].bytes().len(), bytes.len());
    }
}
