//! `droidagent.toml`, the environment, and what a new user types first.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

fn summary_in(folder: &Path) -> Value {
    serde_json::from_str(&std::fs::read_to_string(folder.join("summary.json")).unwrap()).unwrap()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn flags_win_then_the_environment_then_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let team = folder.path().join("équipe a");
    std::fs::create_dir(&team).unwrap();
    std::fs::copy(SAMPLE, team.join("my app.apk")).unwrap();
    std::fs::write(team.join("me.yaml"), utf16("name: Zoë\nphone: 0049301234\nbirthday: 1990-01-02")).unwrap();
    let file = "apk = 'my app.apk'\npersona = 'me.yaml'\ndevice = 'jvm'\nseed = 1\nmax-actions = 1\nmax_time = 50\n\
                no_repro = true\nuntil_covered = true\nbaseline = 'known.json'";
    std::fs::write(team.join("droidagent.toml"), utf16(file)).unwrap();

    let mut command = droidagent_in(folder.path(), "run --out one --seed 3 --update-baseline");
    command.arg("--config").arg(team.join("droidagent.toml"));
    command.envs([("DROIDAGENT_SEED", "2"), ("DROIDAGENT_MAX_ACTIONS", "2"), ("DROIDAGENT_UNTIL_COVERED", "false")]);
    let said = text(&finish(command).stderr);
    assert!(said.contains("as Zoë") && team.join("known.json").exists(), "{said}");
    let settings = &summary_in(&folder.path().join("one"))["settings"];
    let found = ["seed", "max_actions", "max_time", "until_covered", "no_repro"].map(|name| settings[name].clone());
    assert_eq!(json!(found), json!([3, 2, "50s", false, true]));

    assert!(
        text(&finish(droidagent_in(&team, "run --out two")).stderr).starts_with("Reading options from droidagent.toml")
    );
    assert_eq!(summary_in(&team.join("two"))["actions"], 1);
    std::fs::write(team.join("steps.yaml"), "steps: [rotate]").unwrap();
    assert_eq!(finish(droidagent_in(&team, "replay steps.yaml")).status.code(), Some(0));
}

#[test]
fn a_bad_file_or_variable_is_exit_2_and_says_where() {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        (
            "max_actoins = 5",
            "droidagent.toml cannot be used: there is no option max_actoins; the nearest is max_actions",
        ),
        ("max_time = 'soon'", "in droidagent.toml, invalid value 'soon'"),
        ("update_baseline = true", "--baseline"),
        ("seed = 1", "in a DROIDAGENT_ variable, invalid value 'many'"),
    ];
    for (file, expected) in cases {
        std::fs::write(folder.path().join("droidagent.toml"), file).unwrap();
        let mut command = droidagent_in(folder.path(), "run --apk absent.apk");
        command.env("DROIDAGENT_JOBS", if file == "seed = 1" { "many" } else { "" });
        let output = finish(command);
        assert!(output.status.code() == Some(2) && text(&output.stderr).contains(expected), "{file}: {output:?}");
    }
    let example = finish(droidagent_in(Path::new("docs/examples"), "run"));
    assert!(text(&example.stderr).contains("app-debug.apk does not exist"), "{example:?}");
}

#[test]
fn the_demo_runs_from_any_folder_in_plain_lines_and_counts_methods() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("droidagent.toml"), "package = 'com.example.mine'").unwrap();
    let mut command = droidagent_in(
        folder.path(),
        "demo --device jvm --seed 1 --no-repro --code-coverage --max-actions 150 --out run",
    );
    command.env("NO_COLOR", "1").env("CLICOLOR_FORCE", "1");
    let run = Run::ended(folder, finish(command));
    let methods = &run.assert_exit(1).summary()["methods"];
    assert!(!format!("{}{}", run.stdout, run.stderr).contains(['\x1b', '\r']));
    let (covered, counted) = (methods["covered"].as_u64().unwrap(), methods["counted"].as_u64().unwrap());
    // Signing out is denied, so its listener never runs.
    assert!(
        covered < counted && covered * 10 > counted * 8 && methods["packages"] == json!(["droidagent.notes"]),
        "{methods}"
    );
    assert!(run.stdout.contains(&format!("{covered} of {counted} run")));
    let report = run.read("coverage.xml");
    assert!(report.contains("<class name=\"droidagent/notes/Notebook\"") && !report.contains("notes/R$"));
}

#[test]
fn completions_know_the_commands() {
    let print = |arguments| text(&finish(droidagent_in(Path::new("."), arguments)).stdout);
    for shell in ["completions bash", "completions zsh", "completions fish", "completions powershell"] {
        assert!(["replay", "max-actions"].iter().all(|word| print(shell).contains(word)), "{shell}");
    }
}
