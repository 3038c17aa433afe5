//! `droidagent shell`: a person drives the app, and what they did becomes a script.

mod line;

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use console::style;
use serde::{Deserialize, Serialize};

use self::line::ShellCommand;
use super::subject::SubjectArgs;
use super::target::DeviceArgs;
use super::terminal::Terminal;
use super::{Failure, bad_input, interrupt, print, warn};
use crate::action::{Action, DenyRules};
use crate::cli::config::serde_as;
use crate::device::{Install, read_lines};
use crate::events::Verdict;
use crate::interrupt::Interrupt;

use crate::run::Subject;
use crate::run::driver::{Driver, Outcome};
use crate::session::{Origin, SessionError};
use crate::text::printable;

/// A phone is not left altered overnight.
const IDLE_TIMEOUT: Duration = Duration::from_secs(3600);

#[derive(Args, Clone, Serialize, Deserialize)]
pub struct ShellConfig {
    #[command(flatten)]
    #[serde(flatten)]
    subject: SubjectArgs,
    /// Where the steps go [default: a new droidagent-steps.yaml]
    #[arg(long, value_name = "FILE")]
    #[serde(serialize_with = "serde_as::optional_path")]
    save: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Device")]
    #[serde(flatten)]
    device: DeviceArgs,
}

struct Shell<'a> {
    driver: Driver<'a>,
    is_saved: bool,
    has_failed_assertion: bool,
    default_file: Option<PathBuf>,
}

pub fn shell(config: &ShellConfig) -> Result<Verdict, Failure> {
    if let Some(path) = config.save.as_ref().filter(|path| path.exists()) {
        return Err(bad_input(format!("{} exists; name another file with --save", path.display())));
    }
    let subject = config.subject.resolve(&config.device.first_only(), None, false)?;
    let interrupt = interrupt()?;
    let Subject { app, launcher, targets, setup, .. } = &subject;
    let mut device =
        targets[0].start(Install { app, launcher, base: None, interrupt: &interrupt, progress: &Terminal::new() })?;
    let no_rules = DenyRules::default();
    let driver = Driver::start(device.as_mut(), &subject, &no_rules, Origin::User)?;
    warn(if setup.is_some() {
        "The setup script has been played. `help` lists the commands."
    } else {
        "`help` lists the commands."
    });
    let default_file = config.save.clone();
    let mut shell = Shell { driver, is_saved: true, has_failed_assertion: false, default_file };
    let ending = shell.read_commands(&interrupt);
    if !shell.is_saved && shell.driver.step_count() > 0 {
        shell.save(None).map_err(|why| {
            print(&shell.driver.script().to_yaml(&[]));
            Failure::CouldNotTest(format!("{why}. The steps are printed above"))
        })?;
    }
    ending
}

impl Shell<'_> {
    fn read_commands(&mut self, interrupt: &Interrupt) -> Result<Verdict, Failure> {
        let lines = read_lines(std::io::stdin());
        let is_typed = std::io::stdin().is_terminal();
        self.show();
        for number in 1.. {
            if is_typed {
                let _ = write!(std::io::stderr(), "> ");
            }
            let Ok(text) = interrupt.receive(&lines, Instant::now() + IDLE_TIMEOUT) else { break };
            let done = match line::parse(&text, &self.driver.screen) {
                Ok(Some(ShellCommand::Quit)) => break,
                Ok(Some(line)) => self.execute(line)?,
                other => other.map(drop),
            };
            match done {
                Err(why) if is_typed => warn(&printable(&why)),
                Err(why) if self.has_failed_assertion && self.driver.session.listener.findings.is_empty() => {
                    warn(&printable(&format!("In line {number}, {why}")));
                    return Ok(Verdict::GateFailed);
                }
                // The lines that follow were written for another screen.
                Err(why) => return Err(bad_input(format!("in line {number}, {why}"))),
                Ok(()) => {}
            }
        }
        Ok(if self.driver.session.listener.findings.is_empty() { Verdict::Clean } else { Verdict::Crashed })
    }

    /// The inner error is the user's to fix.
    fn execute(&mut self, line: ShellCommand) -> Result<Result<(), String>, SessionError> {
        match line {
            ShellCommand::Do(action) => return self.act(action),
            ShellCommand::Save(path) => return Ok(self.save(path)),
            ShellCommand::Look => {
                self.driver.look()?;
                self.show();
            }
            ShellCommand::Rules(reference, rules) => {
                print(&printable(&rules.join("\n")));
                let widget = self.driver.screen.by_ref(&reference);
                for rule in widget.into_iter().flat_map(|widget| self.driver.built_in_rules_against(widget)) {
                    print(&format!("By default it is denied by the rule \"{rule}\"."));
                }
            }
            ShellCommand::Steps => {
                for line in self.driver.numbered_steps() {
                    print(&line);
                }
            }
            ShellCommand::Undo => {
                let Some(step) = self.driver.undo() else { return Ok(Err("there is no step to drop".into())) };
                self.is_saved = false;
                print(&format!("Dropped: {step}"));
            }
            ShellCommand::Help | ShellCommand::Quit => print(&line::help()),
        }
        Ok(Ok(()))
    }

    fn act(&mut self, action: Action) -> Result<Result<(), String>, SessionError> {
        let action = match self.driver.checked(action) {
            Ok(action) => action,
            Err(why) => return Ok(Err(why)),
        };
        if self.driver.exposes_password(&action) {
            warn("warning: this password will be in the script; to keep it out, pass --secret NAME and type ${NAME}");
        }
        match self.driver.act(action.clone())? {
            Outcome::Refused(why) if action.is_assertion() => {
                self.has_failed_assertion = true;
                return Ok(Err(format!("`{action}` failed: {why}")));
            }
            Outcome::Refused(why) => {
                self.show();
                return Ok(Err(format!("that was not done, because {why}")));
            }
            Outcome::Stopped { cause, .. } => {
                print(&style(format!("The app stopped, and has been launched again: {cause}")).red().to_string())
            }
            Outcome::LeftApp => print("That left the app, which has been brought back."),
            Outcome::Done => {}
        }
        self.is_saved = false;
        self.show();
        Ok(Ok(()))
    }

    fn show(&self) {
        print(&format!("\n{}\n{}", style(self.driver.page_name()).bold(), self.driver.screen_text()));
    }

    fn save(&mut self, named: Option<PathBuf>) -> Result<(), String> {
        let path = named.or(self.driver.last_saved_to()).or(self.default_file.clone()).unwrap_or_else(unused_file);
        print(&self.driver.save(&path, "shell")?);
        self.is_saved = true;
        Ok(())
    }
}

fn unused_file() -> PathBuf {
    let name = |number| {
        if number == 1 { "droidagent-steps.yaml".to_owned() } else { format!("droidagent-steps-{number}.yaml") }
    };
    (1..).map(name).find(|name| !Path::new(name).exists()).unwrap_or_default().into()
}
