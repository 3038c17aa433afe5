//! An app that is driven one action at a time, by a person in the shell or by a coding agent, and the steps so far.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::subject::Subject;
use crate::action::{Action, DenyRules, Script, ScriptStep};
use crate::apk::Intent;
use crate::device::Device;
use crate::map::Effect;
use crate::oracle::{Collector, Evidence};
use crate::persona::Secrets;
use crate::screen::{Rect, Screen, State, Widget};
use crate::session::{Origin, Session, SessionError, Setup};
use crate::text::{count, printable, simple_name};

pub struct Driver<'a> {
    subject: &'a Subject,
    origin: Origin,
    pub session: Session<'a, Collector>,
    pub screen: Screen,
    /// Each with the step that it was given as, if the script is to have that instead.
    steps: Vec<(Action, Option<ScriptStep>)>,
    /// The files that may be written over, since this driver made them.
    own_files: Vec<PathBuf>,
}

/// What came of an action that was well formed.
pub enum Outcome {
    Done,
    LeftApp,
    /// The app has been launched again.
    Stopped {
        cause: String,
        trace: String,
    },
    Refused(String),
}

/// How the script names a step's control.
#[derive(Clone, Copy, PartialEq)]
pub enum Wording {
    AsGiven,
    /// By the role, name and id that it turned out to have.
    AsFound,
}

impl<'a> Driver<'a> {
    /// Launches the app and plays the setup script.
    pub fn start(
        device: &'a mut dyn Device,
        subject: &'a Subject,
        deny: &'a DenyRules,
        origin: Origin,
    ) -> Result<Self, SessionError> {
        let collector = Collector::new(false);
        let mut session = Session::new(device, subject.session_config(deny), collector);
        session.launch(false, origin)?;
        let screen = Setup::new(subject.setup.as_ref()).play_if_needed(&mut session, origin)?;
        Ok(Self { subject, origin, session, screen, steps: Vec::new(), own_files: Vec::new() })
    }

    pub fn look(&mut self) -> Result<(), SessionError> {
        self.session.refresh(self.origin)?;
        self.screen = self.session.recover(self.origin)?;
        Ok(())
    }

    /// The action with its activity's full name, and placeholders for any secrets. The error is the user's to fix.
    pub fn checked(&self, mut action: Action) -> Result<Action, String> {
        let Subject { app, secrets, .. } = self.subject;
        match &mut action {
            Action::Open(Intent { activity: Some(name), .. }) => {
                let activity = app.find_enabled(name);
                *name = activity.ok_or("the app has no such activity; `droidagent inspect apk` lists them")?.to_owned();
            }
            Action::UseEntry { .. } => {
                let missing = "the app shows no such thing outside itself; the end of its screen lists what it does";
                action = ScriptStep::from(action).on(&self.screen).ok_or(missing)?;
            }
            Action::SetText { text, .. } | Action::TypeKeys { text, .. } | Action::InsertText { text, .. } => {
                secrets.redact(text);
                secrets.check(text)?;
            }
            Action::Expect { that } | Action::ExpectNot { that } | Action::ExpectNotification { that } => {
                for text in [&mut that.name, &mut that.value].into_iter().flatten() {
                    secrets.redact(text);
                }
            }
            _ => {}
        }
        action
            .validate()
            .map_err(|why| format!("the {} {why}", if action.is_assertion() { "expectation" } else { "step" }))?;
        Ok(action)
    }

    pub fn exposes_password(&self, action: &Action) -> bool {
        let is_password = |field| self.screen.locate(field).is_some_and(|field| field.is(State::Password));
        action.typing().is_some_and(|(field, text)| !text.contains("${") && is_password(field))
    }

    pub fn act(&mut self, action: Action) -> Result<Outcome, SessionError> {
        let earlier_findings = self.session.listener.findings.len();
        let step = self.session.perform(action.clone(), self.origin)?;
        let effect = match step.left_by_rule.filter(|_| step.effect != Effect::Crashed) {
            Some(rule) => Effect::Refused(format!("it opens an activity that is denied by the rule \"{rule}\"")),
            None => step.effect,
        };
        self.screen = self.session.recover(self.origin)?;
        if !matches!(effect, Effect::Refused(_)) {
            self.steps.push((action, None));
        }
        Ok(match effect {
            Effect::Done => Outcome::Done,
            Effect::Detour | Effect::LeftApp => Outcome::LeftApp,
            Effect::Refused(why) => Outcome::Refused(why),
            Effect::Crashed => self.death(earlier_findings),
        })
    }

    /// Waits for the step's control or expectation as `replay` does, and acts.
    pub fn take(&mut self, step: &ScriptStep, wording: Wording, timeout: Duration) -> Result<Outcome, SessionError> {
        let earlier_findings = self.session.listener.findings.len();
        let last = self.session.wait_until(timeout, self.origin, |screen| step.on(screen).is_some())?;
        self.screen = self.session.recover(self.origin)?;
        if last.is_none() {
            self.steps.push((Action::Wait { millis: timeout.as_millis() as u64 }, None));
            return Ok(self.death(earlier_findings));
        }
        let action = match step.on(&self.screen) {
            Some(action) => action,
            None if step.action.target().is_some() => {
                return Ok(Outcome::Refused("no such control here can take it".to_owned()));
            }
            // The session says why it cannot be done.
            None => step.action.clone(),
        };
        let keeps_wording =
            (wording == Wording::AsGiven && action.target().is_some()) || step.is_optional || step.timeout.is_some();
        let earlier_steps = self.steps.len();
        let outcome = match self.checked(action) {
            Ok(action) => self.act(action)?,
            Err(why) => Outcome::Refused(why),
        };
        if let Some((_, given)) = self.steps.get_mut(earlier_steps).filter(|_| keeps_wording) {
            *given = Some(step.clone());
        }
        Ok(outcome)
    }

    /// Drops the last step from the script, and leaves the app as it is.
    pub fn undo(&mut self) -> Option<Action> {
        self.steps.pop().map(|(action, _)| action)
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    pub fn numbered_steps(&self) -> Vec<String> {
        self.script().steps.iter().zip(1..).map(|(step, number)| format!("{number}. {step}")).collect()
    }

    pub fn secrets(&self) -> &Secrets {
        &self.subject.secrets
    }

    /// The built-in rules that keep a run with a network away from the widget.
    pub fn built_in_rules_against(&self, widget: &Widget) -> Vec<String> {
        let rules = DenyRules { user: Vec::new(), built_in: true, has_network: true };
        rules.against(widget, &self.screen, self.session.typed()).into_iter().map(|denial| denial.rule).collect()
    }

    pub fn page_name(&self) -> String {
        printable(simple_name(self.screen.activity.as_deref().unwrap_or(&self.subject.app.label)))
    }

    pub fn screen_text(&self) -> String {
        let lines = self.screen.lines_with(|widget| position_if_unnamed(widget, &self.screen).unwrap_or_default());
        printable(&Vec::from_iter(lines.into_iter().chain(self.screen.lines_outside())).join("\n"))
    }

    pub fn script(&self) -> Script {
        let Subject { app, launcher, targets, .. } = self.subject;
        let launcher = Some(launcher.clone()).filter(|launcher| app.launcher() != Some(launcher));
        let found = ScriptStep::recorded(self.steps.iter().map(|(action, _)| action.clone()));
        let steps =
            found.into_iter().zip(&self.steps).map(|(found, (_, given))| given.clone().unwrap_or(found)).collect();
        Script { app: Some(app.package.clone()), launcher, now: targets[0].start_time(), steps, ..Script::default() }
    }

    /// Returns what to tell the user. `command` is the one that recorded the steps.
    pub fn save(&mut self, path: &Path, command: &str) -> Result<String, String> {
        let is_own = self.own_files.iter().any(|own| own == path);
        let file = File::options().write(true).create(is_own).truncate(is_own).create_new(!is_own).open(path);
        let yaml = self.script().to_yaml(&[format!("Recorded with `droidagent {command}`.")]);
        let written = file.and_then(|mut file| file.write_all(yaml.as_bytes()));
        written.map_err(|error| format!("{} cannot be written ({error}); name another file", path.display()))?;
        self.own_files.push(path.to_owned());
        Ok(format!("Saved {} to {}", count(self.steps.len(), "step", "steps"), path.display()))
    }

    pub fn last_saved_to(&self) -> Option<PathBuf> {
        self.own_files.last().cloned()
    }

    fn death(&self, earlier_findings: usize) -> Outcome {
        let Collector { findings, fatal_gaps, .. } = &self.session.listener;
        let (cause, trace) = match (findings.get(earlier_findings).map(|finding| &finding.evidence), fatal_gaps.last())
        {
            (Some(Evidence::Crash(crash)), _) => (crash.headline(), crash.trace.clone()),
            (_, Some(gap)) => (format!("a gap in the device, {}", gap.cause), gap.trace.clone().unwrap_or_default()),
            _ => Default::default(),
        };
        Outcome::Stopped { cause: printable(&cause), trace: printable(&trace) }
    }
}

/// Its centre, as `tap` takes a point. A control that is named only by its id counts as unnamed.
fn position_if_unnamed(widget: &Widget, screen: &Screen) -> Option<String> {
    let is_unnamed = widget.locator.name.is_empty() || widget.locator.name == widget.locator.resource_id;
    let Rect(left, top, right, bottom) = screen.in_thousandths(widget.bounds).filter(|_| is_unnamed)?;
    Some(format!(" x={} y={}", left.midpoint(right), top.midpoint(bottom)))
}
