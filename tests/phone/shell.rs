//! The shell commands that the test phone knows, in the wording of its API level.

use base64::Engine;
use serde_json::json;

use super::dumpsys::{self, ACTIVE_DISPLAY};
use super::log::now;
use super::packages::{self, APK_PATH};
use super::state::State;
use super::{activities, input, scripted, trees};

const ZONE: &str = "Europe/Berlin";

/// Standard output, or else standard error.
type Output = Result<Vec<u8>, String>;

pub fn run(phone: &mut State, words: &[&str]) -> Output {
    let text = match *words {
        ["getprop", "sys.boot_completed"] => Some("1".into()),
        ["getprop", "ro.build.version.sdk"] => Some(phone.api.to_string()),
        ["getprop", "ro.product.model"] => Some("Test phone".into()),
        ["getprop", "ro.build.fingerprint"] => Some(format!("droidagent/test/phone:{}/user/test-keys", phone.api)),
        ["getprop", "ro.product.cpu.abilist"] => Some("arm64-v8a".into()),
        ["getprop", "ro.build.version.release"] => Some((phone.api - 20).to_string()),
        ["getprop", "ro.sf.lcd_density"] => Some("240".into()),
        ["getprop", "ro.secure"] => Some("1".into()),
        ["getprop", "ro.debuggable"] => Some("0".into()),
        ["getprop", "persist.sys.timezone"] => Some(phone.settings.get("zone").map_or(ZONE, String::as_str).into()),
        ["cmd", "alarm", "set-timezone", zone] => Some(set_unless_default(phone, "zone", zone, ZONE)),
        ["ps"] => Some(processes(phone)),
        ["ime", verb, service] => ime(verb, service),
        ["am", "broadcast", "-a", "DROIDBOT_INPUT_TEXT", "--es", "text", text, "--ei", "mode", mode] => {
            input::commit_text(phone, &text.replace("--", " "), mode == "1");
            Some("Broadcast completed: result=0".into())
        }
        ["date", "+%s.%N"] if phone.api < 28 => Some(format!("{}.N", now() as u64)),
        ["date", "+%s.%N"] => Some(format!("{:.9}", now())),
        ["pidof", _] => Some(phone.pid.map(|pid| pid.to_string()).unwrap_or_default()),
        ["wm", "dismiss-keyguard"] => {
            phone.is_asleep = false;
            Some(String::new())
        }
        ["dumpsys", ref rest @ ..] => dumpsys::dump(phone, rest),
        ["settings", ref rest @ ..] => settings(phone, rest),
        ["input", ..] if phone.denies_input => {
            return Err(
                "java.lang.SecurityException: Injecting input events requires the INJECT_EVENTS permission".into()
            );
        }
        ["input", ref rest @ ..] => input::run(phone, rest).map(|()| String::new()),
        // Android 7.0 prints this success to the system server's own output.
        ["cmd", "package", "install-commit", _] if phone.api == 24 => {
            Some(packages::commit(phone).replace("Success", ""))
        }
        ["pm", ref rest @ ..] | ["cmd", "package", ref rest @ ..] => packages::run(phone, rest),
        ["am", "force-stop", package] => {
            if phone.has(package) {
                phone.perform(&json!({"op": "stop"}));
            }
            Some(String::new())
        }
        ["am", "kill", package] => {
            if phone.has(package) {
                phone.perform(&json!({"op": "kill"}));
            }
            Some(String::new())
        }
        ["cmd", "uimode", "night"] => {
            Some(format!("Night mode: {}", phone.settings.get("night").map_or("auto", String::as_str)))
        }
        ["cmd", "uimode", "night", mode] => Some(set_unless_default(phone, "night", mode, "auto")),
        ["cmd", "locale", "get-app-locales", package] if phone.api >= 33 => Some(format!(
            "Locales for {package} for user 0 are [{}]",
            phone.settings.get("locales").map_or("", String::as_str)
        )),
        ["cmd", "locale", "set-app-locales", _, "--locales", tags] if phone.api >= 33 => {
            Some(set_unless_default(phone, "locales", tags, ""))
        }
        ["wm", "density"] => Some("Physical density: 240".into()),
        ["wm", "size"] => Some(format!(
            "Physical size: 600x1320{}",
            phone.settings.get("size").map_or(String::new(), |size| format!("\nOverride size: {size}"))
        )),
        ["wm", "size", size] => Some(set_unless_default(phone, "size", size, "reset")),
        ["am", "start", ref options @ ..] => activities::start(phone, options),
        ["screencap", "-p"] if phone.quirks.has_two_displays => {
            let warning = b"[Warning] Multiple displays were found, but no display id was specified!\n";
            return Ok([&warning[..], &scripted::png(&image::RgbImage::new(90, 90))].concat());
        }
        ["screencap", "-p"] | ["screencap", "-p", "-d", ACTIVE_DISPLAY] => {
            let reply = phone.call_app(&json!({"op": "screenshot"}));
            let png = reply["png"].as_str().unwrap_or_default();
            return Ok(base64::engine::general_purpose::STANDARD.decode(png).unwrap());
        }
        ["uiautomator", "dump", path] => {
            let xml = trees::xml(&phone.screen()).ok_or("ERROR: null root node returned by UiTestAutomationBridge.")?;
            phone.files.insert(path.into(), xml.into());
            Some(format!("UI hierchary dumped to: {path}"))
        }
        ["rm", "-f", path] => {
            phone.files.remove(path);
            Some(String::new())
        }
        ["run-as", package, ..] if phone.has_release_build => {
            return Err(format!("run-as: package not debuggable: {package}"));
        }
        ["run-as", package, ref command @ ..] if phone.has(package) => as_app(phone, command),
        ["cat", APK_PATH] if phone.app.is_some() => return Ok(std::fs::read(&phone.app.as_ref().unwrap().apk).unwrap()),
        ["cat", path] => {
            return phone.files.get(path).cloned().ok_or(format!("cat: {path}: No such file or directory"));
        }
        _ => None,
    };
    let Some(text) = text else {
        phone.refused.push(words.join(" "));
        return Err(format!("/system/bin/sh: {}: inaccessible or not found", words.join(" ")));
    };
    Ok(if text.is_empty() { text } else { text + "\n" }.into())
}

fn as_app(phone: &mut State, command: &[&str]) -> Option<String> {
    match *command {
        ["mkdir", "-p", _] | ["chmod", "600", _] => {}
        ["cp", source, path] => {
            let bytes = base64::engine::general_purpose::STANDARD.encode(phone.files.get(source)?);
            phone.call_app(&json!({"op": "add_file", "path": path, "bytes": bytes, "append": false, "settle": false}));
        }
        _ => return None,
    }
    Some(String::new())
}

/// Kept among the settings, so that a test sees whether it is put back.
fn set_unless_default(phone: &mut State, name: &str, value: &str, default: &str) -> String {
    phone.settings.insert(name.to_owned(), value.to_owned());
    if value == default {
        phone.settings.remove(name);
    }
    String::new()
}

fn processes(phone: &State) -> String {
    let app = phone.pid.zip(phone.app.as_ref());
    let app = app.map(|(pid, app)| format!("\nu0_a100 {pid} 1 0 0 0 0 S {}", app.package)).unwrap_or_default();
    format!("USER PID PPID VSZ RSS WCHAN ADDR S NAME\nroot 1 0 0 0 0 0 S init{app}")
}

fn ime(verb: &str, service: &str) -> Option<String> {
    match verb {
        "enable" | "disable" => Some(format!("Input method {service}: now {verb}d for user #0")),
        "set" => Some(format!("Input method {service} selected for user #0")),
        _ => None,
    }
}

fn settings(phone: &mut State, words: &[&str]) -> Option<String> {
    let [verb, namespace, key, ref value @ ..] = *words else { return None };
    let is_turned = phone.app_screen["width"].as_i64() > phone.app_screen["height"].as_i64();
    let name = format!("{namespace} {key}");
    match (verb, value) {
        ("get", []) => return Some(phone.settings.get(&name).cloned().unwrap_or("null".into())),
        ("put", [value]) => phone.settings.insert(name, value.to_string()),
        ("delete", []) => phone.settings.remove(&name),
        _ => return None,
    };
    if key == "user_rotation" && is_turned != (value == ["1"]) {
        phone.perform(&json!({"op": "rotate"}));
    }
    Some(String::new())
}
