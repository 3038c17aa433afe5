//! Recording an app's traffic, answering from the recording, and network faults.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Value, json};
use tiny_http::{Header, Request, Response};

use crate::support::*;

const FEED: &str = "tests/apps/feed.apk";
const CLIENT: &str = "tests/apps/client.apk";
const PASSWORD: &str = "Tr0ub4dor &3/é";
const GRANT: &str = "3f2a9c1b-7d4e-4a6b-9c8d-0e1f2a3b4c5d";

/// OpenSSL's web server, which serves the files in its folder over TLS.
struct TlsServer {
    process: Child,
    port: u16,
}

impl TlsServer {
    fn start(folder: &Path) -> Self {
        let openssl = |arguments: &str| {
            let mut command = Command::new("openssl");
            command.current_dir(folder).args(arguments.split(' '));
            command
        };
        let certificate =
            "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost -addext subjectAltName=DNS:localhost";
        assert!(finish(openssl(&format!("{certificate} -keyout key.pem -out ca.pem"))).status.success());
        let mut server = openssl("s_server -accept 127.0.0.1:0 -key key.pem -cert ca.pem -HTTP");
        let mut process = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines.find_map(|line| line.strip_prefix("ACCEPT 127.0.0.1:")?.parse().ok()).unwrap();
        Self { process, port }
    }
}

impl Drop for TlsServer {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn an_app_is_recorded_over_tls_and_then_explored_with_faults_and_no_server() {
    let folder = tempfile::tempdir().unwrap();
    let body = r#"[{"id": 1, "title": "Tea", "token": "token-9012"}]"#;
    let response =
        format!("HTTP/1.0 200 OK\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    std::fs::write(folder.path().join("items?api_key=key-1234"), response).unwrap();
    let server = TlsServer::start(folder.path());
    let host = format!("localhost:{}", server.port);
    let steps = format!("steps: [set_text: {{name: Server, text: '{host}'}}, touch: Load, expect: 'First: Tea']");
    std::fs::write(folder.path().join("load.yaml"), steps).unwrap();
    let replay = |options: &str| {
        let mut command = droidagent_in(folder.path(), &format!("replay load.yaml --device jvm {options} --apk"));
        command.arg(std::path::absolute(FEED).unwrap());
        let output = finish(command);
        assert_eq!(output.status.code(), Some(0), "{}{}", text(&output.stdout), text(&output.stderr));
    };
    replay("--user-ca ca.pem --record-network feed.har");
    drop(server);
    replay("--mock-network feed.har");

    let har = folder.path().join("feed.har");
    let recorded = std::fs::read_to_string(&har).unwrap();
    assert!(["key-1234", "token-5678", "token-9012"].iter().all(|secret| !recorded.contains(secret)), "{recorded}");
    // The explorer does not know the port, and the app then asks this host.
    std::fs::write(&har, recorded.replace(&host, "feed.test")).unwrap();
    let run = Run::of(
        FEED,
        &format!("--mock-network {} --network-faults --max-actions 60 --repro-time 5m --crashes-only", har.display()),
    );
    assert_eq!(
        run.assert_exit(1).of_crashes("root_cause"),
        json!(["java.lang.IllegalStateException", "java.lang.NullPointerException"])
    );
    assert_eq!((run.of_crashes("reproduced"), run.of_crashes("status")), (json!([3, 3]), json!(["new", "new"])));
    for (script, fault) in strings(&run.of_crashes("script")).into_iter().zip(["server-error", "missing-field"]) {
        assert!(run.read(script).contains(&format!("configure: {{network: {fault}}}")), "{}", run.read(script));
    }
    assert!(run.replay_command().contains("--mock-network"));
    let page = run.read("report.html").replace("&#x2f;", "/");
    assert!(page.contains("<code>GET https://feed.test/items: 200</code>") && !page.contains("key-1234"));

    std::fs::write(&har, recorded).unwrap();
    let unanswered = Run::of(FEED, &format!("--mock-network {} --max-actions 5 --crashes-only", har.display()));
    assert!(
        unanswered.assert_exit(0).stdout.contains("no answer for GET https://feed.test/items"),
        "{}",
        unanswered.stdout
    );
}

#[test]
fn a_malformed_har_file_is_bad_input() {
    assert!(Run::of(FEED, "--mock-network Cargo.toml").assert_exit(2).stderr.contains("name a HAR file"));
}

/// Steps that fill in the client's fields, touch one of its buttons, and expect a result that matches.
fn call(button: &str, address: &str, body: &str, result: &str) -> [Value; 4] {
    let fill = |name, text| json!({"set_text": {"name": name, "text": text}});
    [fill("Address", address), fill("Body", body), json!({"touch": button}), json!({"expect": {"matches": result}})]
}

/// Returns what the replay printed.
fn replay_on_client(folder: &Path, steps: &[Value], options: &str) -> String {
    std::fs::write(folder.join("calls.yaml"), json!({"format": 2, "steps": steps}).to_string()).unwrap();
    let mut command =
        droidagent_in(folder, &format!("replay calls.yaml --device jvm --secret PASSWORD {options} --apk"));
    command.arg(std::path::absolute(CLIENT).unwrap()).env("PASSWORD", PASSWORD);
    let output = finish(command);
    let printed = text(&output.stdout) + &text(&output.stderr);
    assert_eq!(output.status.code(), Some(0), "{printed}");
    printed
}

/// A loopback server for the client app. Returns its address.
fn start_mail_server() -> String {
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let address = format!("http://{}", server.server_addr());
    std::thread::spawn(move || {
        let mut open_streams = Vec::new();
        for mut request in server.incoming_requests() {
            if request.url() == "/events" {
                let mut stream = request.into_writer();
                stream
                    .write_all(
                        b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n",
                    )
                    .unwrap();
                stream.write_all(b"b\r\ndata: tea\n\n\r\n").and_then(|()| stream.flush()).unwrap();
                open_streams.push(stream);
            } else {
                let (status, body) = mail_answer(&mut request);
                let cookie = Header::from_bytes("Set-Cookie", "visit=crumb-4471; Path=/").unwrap();
                request.respond(Response::from_string(body).with_status_code(status).with_header(cookie)).unwrap();
            }
        }
    });
    address
}

fn mail_answer(request: &mut Request) -> (u16, String) {
    let has_header = |request: &Request, line: &str| request.headers().iter().any(|header| header.to_string() == line);
    let mut body = String::new();
    if has_header(request, "Content-Encoding: gzip") {
        flate2::read::GzDecoder::new(request.as_reader()).read_to_string(&mut body).unwrap();
    } else {
        request.as_reader().read_to_string(&mut body).unwrap();
    }
    match request.url() {
        "/login" if serde_json::from_str::<Value>(&body).unwrap()["password"] == PASSWORD => {
            let parts = [r#"{"alg":"HS256"}"#, r#"{"name":"Jade"}"#].map(|part| URL_SAFE_NO_PAD.encode(part));
            let jwt = format!("{}.signed-9902", parts.join("."));
            (200, json!({"id_token": jwt, "token_type": "Bearer", "grant": GRANT}).to_string())
        }
        "/login" => (401, String::new()),
        url if url.ends_with("/inbox") && has_header(request, &format!("Authorization: Bearer {GRANT}")) => {
            (200, "2 letters".to_owned())
        }
        url => (200, format!("{url} {body}")),
    }
}

#[test]
fn a_recorded_sign_in_holds_no_credential_and_replays_with_the_real_password() {
    let (folder, server) = (tempfile::tempdir().unwrap(), start_mail_server());
    let refused = call("Enter", &server, "mistyped-1", "Got refused");
    let accepted = [
        call("Enter", &server, "${PASSWORD}", "Got Jade with visit: 2 letters"),
        call("Zip", &format!("{server}/echo"), "said ${PASSWORD}", "Got /echo said .+PASSWORD"),
        call("Send", &format!("{server}/find?q={{a|b}}^"), "", "Got /find.q=%7Ba%7Cb%7D%5E"),
        call("Measure", &format!("{server}/size"), "", "Got 6 bytes"),
        call("Listen", &format!("{server}/events"), "", "Got data: tea"),
    ]
    .concat();
    replay_on_client(folder.path(), &[&refused[..], &accepted].concat(), "--record-network mail.har");
    let recorded = std::fs::read_to_string(folder.path().join("mail.har")).unwrap();
    for credential in ["ub4dor", "mistyped", GRANT, "signed-9902", "crumb-4471", "q7Lm2Xv9", "H4sI"] {
        assert!(!recorded.contains(credential), "{credential} is in {recorded}");
    }
    // In another order than they were recorded in.
    replay_on_client(folder.path(), &[&accepted[..], &refused].concat(), "--mock-network mail.har");
}

#[test]
fn the_most_alike_entry_answers_and_a_request_with_none_fails_as_on_an_offline_phone() {
    let entry = |path: &str, body: Value, content: Value| {
        let request = json!({"method": "POST", "url": format!("https://api.test/{path}"), "postData": body});
        json!({"request": request, "response": {"status": 200, "content": content}})
    };
    let operation = |name: &str, id: u32| json!({"operationName": name, "variables": {"id": id}}).to_string();
    let form = |kind: &str| json!({"params": [{"name": "kind", "value": kind}, {"name": "at", "value": "1"}]});
    let entries = [
        entry("graphql", json!({"text": operation("Tea", 7)}), json!({"text": "tea"})),
        entry("graphql", json!({"text": operation("Cake", 3)}), json!({"text": "cake"})),
        entry("graphql", json!({"text": operation("Jam", 3)}), json!({"size": 900})),
        entry("order", form("green"), json!({"text": "green"})),
        entry("order", form("black"), json!({"text": "black"})),
    ];
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("shop.har"), json!({"log": {"entries": entries}}).to_string()).unwrap();
    let unknown_host = r#"UnknownHostException: Unable to resolve host "api.test""#;
    let steps = [
        &call("Send", "https://api.test/graphql", &operation("Cake", 7), "Got cake")[..],
        &call("Send", "https://api.test/graphql", &operation("Jam", 3), unknown_host),
        &call("Send", "https://api.test/graphql", &operation("Milk", 7), unknown_host),
        &call("Fetch", "https://api.test/other", "", unknown_host),
        &call("Fetch", "http://10.0.2.2/other", "", "ConnectException"),
        &call("Send", "https://api.test/order", "kind=black&at=2", "Got black"),
        &[json!({"configure": {"network": "offline"}})],
        &call("Send", "https://api.test/order", "kind=black&at=2", unknown_host),
    ];
    replay_on_client(folder.path(), &steps.concat(), "--mock-network shop.har");
}

#[test]
fn a_recording_of_the_release_ce30b93_replays() {
    let folder = Path::new("tests/fixtures/ce30b93/network");
    let mut command =
        droidagent_in(folder, "replay calls.yaml --device jvm --mock-network calls.har --secret PASSWORD --apk");
    command.arg(std::path::absolute(CLIENT).unwrap()).env("PASSWORD", "another-one");
    let output = finish(command);
    assert_eq!(output.status.code(), Some(0), "{}{}", text(&output.stdout), text(&output.stderr));
}
