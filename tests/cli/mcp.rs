//! `droidagent mcp`, through the official Python client.

#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::processes::{descendants, eventually, is_running};
use crate::support::*;

#[test]
fn a_coding_agent_makes_a_note_meets_a_crash_replays_its_script_and_cancels_a_run() {
    let folder = tempfile::tempdir().unwrap();
    let printed = folder.path().join("results.json");
    let mut command = Command::new(required("MCP_PYTHON", "target/venv/bin/python"));
    isolate(&mut command);
    command
        .args(["tests/readers/mcp_client.py", env!("CARGO_BIN_EXE_droidagent"), SAMPLE])
        .arg(folder.path())
        .env("PIN", "zq-4711");
    let mut client = command.stdout(std::fs::File::create(&printed).unwrap()).stderr(Stdio::inherit()).spawn().unwrap();
    let mut started = BTreeSet::new();
    for _ in 0..6000 {
        if client.try_wait().unwrap().is_some() {
            break;
        }
        started.extend(descendants(client.id()));
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    assert!(client.try_wait().unwrap().is_some_and(|status| status.success()));
    assert!(started.len() > 2);
    eventually("the end of the server and its JVMs", || !started.iter().any(|&pid| is_running(pid)));

    let output = std::fs::read_to_string(&printed).unwrap();
    let results: Value = serde_json::from_str(&output).unwrap();
    let tools = results["tools"].as_object().unwrap();
    assert_eq!(tools.len(), 11);
    for (name, tool) in tools {
        let only_reads = ["read_screen", "screenshot", "read_log", "list_steps"].contains(&name.as_str());
        assert_eq!(tool["annotations"]["readOnlyHint"], only_reads, "{name}");
        assert!(tool["annotations"]["destructiveHint"] != true && tool["description"].as_str().unwrap().len() < 1024);
    }
    assert_eq!(results["no tool"]["code"], -32602);
    let expected = [
        ("no app", true, "call open_app"),
        ("no file", true, "absent.apk"),
        ("open", false, "ListActivity"),
        ("no ref", true, "no control \"e99\""),
        ("denied", true, "it is denied"),
        ("bad step", true, "nothing was done"),
        ("stuck", true, "Step 4 of 5, `touch control \"Fly\"`, failed"),
        ("undo too many", true, "a list of 3 steps"),
        ("undo", false, "There are no steps"),
        ("count", true, "the screen has 1 match"),
        ("steps", false, "\n5. touch control with id new_note\n6. rotate"),
        ("bad update", true, "absent.apk"),
        ("expect", false, "row \"Tea ${PIN}\""),
        ("crash", false, "ClassCastException"),
        ("log", false, "FATAL EXCEPTION"),
        ("script", false, "Saved 6 steps"),
        ("replay", false, "after 6 of 6 steps\njava.lang."),
        ("explore", false, "Explored"),
        ("intent", false, "AboutActivity\n"),
        ("update", false, "row \"Tea ${PIN}\""),
        ("reload", false, "No notes yet"),
        ("after cancelling", false, "No notes yet"),
    ];
    for (label, is_error, shown) in expected {
        let result = &results[label];
        assert!(
            result["isError"] == is_error && result["content"][0]["text"].as_str().unwrap().contains(shown),
            "{label}: {result}"
        );
    }
    let filtered = results["filtered log"]["content"][0]["text"].as_str().unwrap();
    assert!(filtered.lines().count() == 1 && filtered.contains("FATAL EXCEPTION"), "{filtered}");
    assert_eq!(results["picture"]["content"][0]["mimeType"], "image/jpeg");
    assert!(!output.contains("zq-4711"));

    let read = |path: &str| std::fs::read_to_string(folder.path().join(path)).unwrap();
    let cancelled: Value = serde_json::from_str(&read("cancelled/summary.json")).unwrap();
    assert_eq!(cancelled["stopped_because"], "interrupted");
    let seconds = Vec::from_iter(results["progress"].as_array().unwrap().iter().map(|update| update[0].as_f64()));
    assert!(!seconds.is_empty() && seconds.is_sorted_by(|earlier, later| earlier < later), "{seconds:?}");
    assert_eq!(read("run/debug.log").matches("starting the run").count(), 1);
}

#[test]
fn a_control_with_no_name_has_a_position_and_nothing_outlives_a_killed_server() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = droidagent();
    command.args(["mcp", "--device", "jvm", "--apk", FLAWS]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut server = command.stderr(Stdio::null()).spawn().unwrap();
    let (mut input, output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    let mut replies = output.lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let mut send = |mut message: Value| {
        message["jsonrpc"] = "2.0".into();
        writeln!(input, "{message}").unwrap();
    };
    let client =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    send(json!({"id": 1, "method": "initialize", "params": client}));
    replies.next().unwrap();
    send(json!({"method": "notifications/initialized"}));
    send(json!({"id": 2, "method": "tools/call", "params": {"name": "open_app"}}));
    let screen = replies.next().unwrap()["result"]["content"][0]["text"].as_str().unwrap().to_owned();
    let placed = Vec::from_iter(screen.lines().filter(|line| line.contains(" x=") && line.contains(" y=")));
    assert!(!placed.is_empty() && placed.len() < screen.matches("[e").count(), "{screen}");
    let data = std::fs::read_link(format!("/proc/{}/cwd", descendants(server.id())[0])).unwrap();

    let arguments = json!({"seconds": 600, "out": folder.path().join("run")});
    let explore = json!({"name": "explore", "arguments": arguments, "_meta": {"progressToken": 1}});
    send(json!({"id": 3, "method": "tools/call", "params": explore}));
    assert!(replies.any(|reply| reply["params"]["message"].as_str().unwrap().contains(" action")));
    let started = descendants(server.id());
    assert!(data.join("storage").exists());
    server.kill().and_then(|()| server.wait()).unwrap();
    eventually("the end of both JVMs", || !started.iter().any(|&pid| is_running(pid)));
    assert!(!data.with_file_name("keep").exists(), "the next command would not delete the app's data");
}
