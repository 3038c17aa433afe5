//! The installed app, running on the JVM device.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::Value;
use tempfile::NamedTempFile;

pub struct App {
    pub package: String,
    pub apk: NamedTempFile,
    relay: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl App {
    /// None if the bytes are not an app.
    pub fn install(droidagent: &Path, cache: &Path, bytes: &[u8]) -> Option<Self> {
        let apk = NamedTempFile::with_suffix(".apk").unwrap();
        std::fs::write(&apk, bytes).unwrap();
        let mut command = Command::new(droidagent);
        command.arg("relay-jvm").arg(apk.path()).arg("--cache-dir").arg(cache);
        let mut relay = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(relay.stdout.take().unwrap()).lines();
        let mut app = Self { package: String::new(), apk, relay, lines };
        app.package = app.reply(&mut Vec::new())["package"].as_str()?.to_owned();
        Some(app)
    }

    pub fn call(&mut self, request: &Value, log: &mut Vec<String>) -> Value {
        writeln!(self.relay.stdin.as_mut().unwrap(), "{request}").unwrap();
        self.reply(log)
    }

    fn reply(&mut self, log: &mut Vec<String>) -> Value {
        for line in self.lines.by_ref().map_while(Result::ok) {
            match line.starts_with("{\"id\":") {
                true => return serde_json::from_str(&line).unwrap(),
                false => log.push(line),
            }
        }
        Value::Null
    }
}

impl Drop for App {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.relay.wait();
    }
}
