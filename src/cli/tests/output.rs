//! Snapshots of what the terminal shows. After a deliberate change, run the tests with `INSTA_UPDATE=always`.

use clap::CommandFactory;

use super::rig::*;
use crate::cli::Cli;

fn assert_help(command: &mut clap::Command, name: &str) {
    let help = command.render_long_help().to_string();
    // A variable's present value is shown after its name.
    insta::with_settings!({filters => vec![(r"(\[env:\s+\w+)=[^\]]*", "$1="), (r" +\n", "\n")], omit_expression => true}, {
        insta::assert_snapshot!(name, help);
    });
    for inner in command.get_subcommands_mut().filter(|inner| !inner.is_hide_set() && inner.get_name() != "help") {
        let name = format!("{name}_{}", inner.get_name());
        assert_help(inner, &name);
    }
}

#[test]
fn the_help_of_every_command() {
    let mut command = Cli::command().term_width(100);
    command.build();
    assert_help(&mut command, "help");
}

#[test]
fn the_closing_summary_of_each_kind_of_run() {
    let cases = [
        ("crashed", notes()),
        ("clean", fixed_notes()),
        ("doubtful", calendar()),
        ("limited", feed()),
        ("untested", ScriptedApp::inert("ProgressBar")),
    ];
    // These depend on the machine's speed, and on which actions the rules try.
    let filters =
        vec![(r"\d+ actions? in [\d min]+ s", "N actions in T s"), (r"network \d+ times?", "network N times")];
    for (name, app) in cases {
        // The editor drops a draft, which is a finding.
        let run = Run::of(app, if name == "clean" { "--crashes-only" } else { "--repro-time 5m" });
        let error = run.stderr.lines().find(|line| line.starts_with("error:")).unwrap_or_default();
        let shown = format!("{}{error}\n[exit {}]", run.stdout, run.code.unwrap()).replace(&run.folder(), "RUN/");
        insta::with_settings!({filters => filters.clone(), omit_expression => true}, {
            insta::assert_snapshot!(format!("summary_{name}"), shown);
        });
    }
}
