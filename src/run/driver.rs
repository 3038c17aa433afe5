//! Carries out actions on the device, and always comes back with a screen of the app.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::{Recorder, RunError};
use crate::action::{Action, DenyRules};
use crate::agent::Choice;
use crate::crash::{self, Finding, Gap};
use crate::device::{Device, DeviceError, DeviceKind, Gesture};
use crate::events::Event;
use crate::map::Effect;
use crate::persona::Secrets;
use crate::screen::{Picture, Screen, Tree, Widget};

const LAUNCH_TRIES: usize = 2;
/// An app may start with no window, and open one a little later.
const LAUNCH_WAITS_MILLIS: [u64; 3] = [1000, 2000, 5000];
const BACKS_FROM_OUTSIDE: usize = 2;
const PROCESS_STARTS_KEPT: usize = 16;
const TRACE_LINES_QUOTED: usize = 30;
/// A long toast, with its fading.
const TOAST_TIME: Duration = Duration::from_secs(5);

pub struct Driver<'a> {
    device: &'a mut dyn Device,
    pub recorder: &'a mut Recorder,
    package: &'a str,
    secrets: Secrets,
    deny: &'a DenyRules,
    activities_seen: BTreeSet<String>,
    has_shown_a_screen: bool,
    /// Some reports name only a pid, which an earlier line explains.
    process_starts: Vec<String>,
    /// What ended the app's process since the last launch, with its trace.
    death: Option<String>,
    secret_toast_at: Option<Instant>,
}

/// What is in front.
enum Front {
    App(Screen),
    /// Another app, or an activity that is denied.
    Elsewhere,
    Nothing,
}

impl<'a> Driver<'a> {
    pub fn new(
        device: &'a mut dyn Device,
        recorder: &'a mut Recorder,
        package: &'a str,
        secrets: Secrets,
        deny: &'a DenyRules,
    ) -> Self {
        Self {
            device,
            recorder,
            package,
            secrets,
            deny,
            activities_seen: BTreeSet::new(),
            has_shown_a_screen: false,
            process_starts: Vec::new(),
            death: None,
            secret_toast_at: None,
        }
    }

    /// The first launch.
    pub fn open(&mut self, needs_fresh_app: bool) -> Result<Screen, RunError> {
        if needs_fresh_app && !self.device.began_fresh() {
            self.on_device(|device| device.clear_data())?.ok_or(RunError::DataKept)?;
        }
        self.launch(needs_fresh_app || self.device.began_fresh())?.ok_or_else(|| self.does_not_start())
    }

    /// The screen's picture, with its secrets blacked out. None if the device gives none, or a blank one.
    pub fn picture(&mut self, screen: &Screen) -> Result<Option<Picture>, RunError> {
        let picture = self.screenshot()?.and_then(|png| Picture::from_png(&png));
        if picture.as_ref().is_none_or(Picture::is_blank) {
            self.recorder
                .notify("Some screens gave no picture, or a blank one, so the model read them as text alone.")?;
            return Ok(None);
        }
        Ok(picture.map(|picture| picture.without_secrets(screen)))
    }

    fn screenshot(&mut self) -> Result<Option<Vec<u8>>, RunError> {
        if self.secret_toast_at.is_some_and(|shown| shown.elapsed() < TOAST_TIME) {
            return Ok(None);
        }
        Ok(self.on_device(|device| device.screenshot())?.flatten())
    }

    pub fn perform(&mut self, choice: Choice, screen: &Screen) -> Result<(Screen, Effect), RunError> {
        let Choice { action, reason } = choice;
        self.recorder.emit(Event::Action { action: action.clone(), reason, screen: screen.id.to_string() })?;
        if action == Action::Restart {
            self.on_device(|device| device.stop())?;
            return Ok((self.relaunch()?, Effect::Done));
        }
        let refusal = self.attempt(&action, screen)?;
        if let Some(why) = refusal.clone() {
            self.recorder.emit(Event::Refused { why })?;
        }
        let mut left = false;
        for backs in 0.. {
            match self.look()? {
                Front::App(screen) if left => return Ok((screen, Effect::Detour)),
                Front::App(screen) => return Ok((screen, refusal.map_or(Effect::Done, Effect::Refused))),
                Front::Elsewhere if backs < BACKS_FROM_OUTSIDE => {
                    _ = self.on_device(|device| device.perform(&Gesture::Back))?
                }
                Front::Elsewhere | Front::Nothing => break,
            }
            left = true;
        }
        let effect = if self.death.is_some() { Effect::Crashed } else { Effect::LeftApp };
        Ok((self.relaunch()?, effect))
    }

    /// Returns why the action was not carried out, if it was not.
    fn attempt(&mut self, action: &Action, screen: &Screen) -> Result<Option<String>, RunError> {
        let mut screen = screen.clone();
        let mut widget = action.target().and_then(|(target, _)| screen.locate(target)).cloned();
        // First the node as it was read, which the helper checks; then once more, found on a fresh reading.
        for _ in 0..2 {
            let Some(gesture) = self.gesture(action, widget.as_ref(), &screen) else { break };
            match self.device.perform(&gesture) {
                Err(DeviceError::Stale) => {}
                Err(DeviceError::Declined(why)) => return Ok(Some(why)),
                other => return self.settle_accounts(other).map(|_| None),
            }
            let Front::App(fresh) = self.look()? else { break };
            widget = widget.and_then(|earlier| fresh.find_again(&earlier).cloned());
            screen = fresh;
        }
        Ok(Some("its target is no longer on the screen".to_owned()))
    }

    /// None if the action needs a widget that is not there, or that cannot take it.
    fn gesture(&self, action: &Action, widget: Option<&Widget>, screen: &Screen) -> Option<Gesture> {
        let widget = widget.filter(|widget| action.target().is_some_and(|(_, ability)| widget.can(ability)));
        let node = widget.and_then(|widget| widget.node);
        let at = widget.and_then(|widget| screen.aim(widget));
        Some(match action {
            Action::Touch { .. } => Gesture::Tap { node, at: at? },
            Action::LongTouch { .. } => Gesture::LongTap { node, at: at? },
            Action::SetText { text, .. } => Gesture::SetText { node: widget?.node, text: self.secrets.reveal(text) },
            Action::Scroll { direction, .. } => Gesture::Scroll { node: widget?.node, direction: *direction },
            Action::Tap { x, y } => Gesture::Tap { node: None, at: screen.point_at(*x, *y)? },
            Action::Back => Gesture::Back,
            Action::Enter => Gesture::Enter,
            Action::Rotate => Gesture::Rotate,
            Action::Wait { millis } => Gesture::Wait { millis: *millis },
            Action::Restart => return None,
        })
    }

    fn relaunch(&mut self) -> Result<Screen, RunError> {
        // On a phone, an app can outlive its ANR or its Dart error.
        if self.death.is_some() && !self.is_stand_in() {
            self.on_device(|device| device.stop())?;
        }
        for _ in 0..LAUNCH_TRIES {
            if let Some(screen) = self.launch(false)? {
                return Ok(screen);
            }
            self.on_device(|device| device.stop())?;
        }
        if self.on_device(|device| device.clear_data())?.is_none() {
            return Err(self.does_not_start());
        }
        self.recorder.emit(Event::Notice {
            text: "The app no longer started with the data that it had saved, so that was cleared.".into(),
        })?;
        self.launch(true)?.ok_or_else(|| self.does_not_start())
    }

    fn launch(&mut self, fresh: bool) -> Result<Option<Screen>, RunError> {
        self.death = None;
        self.recorder.emit(Event::AppLaunched { fresh })?;
        self.on_device(|device| device.launch())?;
        let mut waits = LAUNCH_WAITS_MILLIS.into_iter();
        while self.death.is_none() {
            if let Front::App(screen) = self.look()? {
                return Ok(Some(screen));
            }
            let Some(millis) = waits.next() else { break };
            self.on_device(|device| device.perform(&Gesture::Wait { millis }))?;
        }
        Ok(None)
    }

    fn does_not_start(&self) -> RunError {
        let cause = self.death.as_deref().unwrap_or("It opened no window, or closed it at once.");
        let quoted: Vec<_> = cause.lines().take(TRACE_LINES_QUOTED).collect();
        let advice = match self.is_stand_in() {
            true => "on the JVM device; attach a phone or an emulator to test it",
            false => "on this device; open it by hand to see why, or name another activity with --launcher",
        };
        RunError::AppDoesNotStart(format!("the app does not start {advice}.\n{}", quoted.join("\n")))
    }

    fn is_stand_in(&self) -> bool {
        self.device.info().kind == DeviceKind::Jvm
    }

    fn look(&mut self) -> Result<Front, RunError> {
        let Some(mut tree) = self.on_device(|device| device.snapshot())? else { return Ok(Front::Nothing) };
        // The JVM device draws no toasts.
        if tree.redact(|text| self.secrets.redact(text)) && !self.is_stand_in() {
            self.secret_toast_at = Some(Instant::now());
        }
        for (package, name) in
            tree.opened.iter().chain(&tree.activity).filter_map(|component| Tree::split_component(component))
        {
            if package == self.package && self.activities_seen.insert(name.clone()) {
                self.recorder.emit(Event::ActivityReached { name })?;
            }
        }
        match tree.front_package() {
            _ if self.death.is_some() => Ok(Front::Nothing),
            None => Ok(Front::Nothing),
            Some(package) if package != self.package => Ok(Front::Elsewhere),
            Some(_) => {
                let mut screen = Screen::new(&tree);
                self.has_shown_a_screen = true;
                if !self.apply_deny_rules(&mut screen)? {
                    return Ok(Front::Elsewhere);
                }
                self.record_if_new(&screen)?;
                // Drawing for the screenshot runs the app's code too.
                Ok(if self.death.is_some() { Front::Nothing } else { Front::App(screen) })
            }
        }
    }

    /// Takes the denied widgets off the screen. False if its whole activity is denied.
    fn apply_deny_rules(&mut self, screen: &mut Screen) -> Result<bool, RunError> {
        let against_activity = screen.activity.as_deref().and_then(|activity| self.deny.against_activity(activity));
        let mut matched: Vec<_> = against_activity.into_iter().map(str::to_owned).collect();
        screen.forbid(|widget| {
            let before = matched.len();
            matched.extend(self.deny.against(widget));
            matched.len() > before
        });
        for rule in matched {
            if !self.recorder.state().rules_matched.contains(&rule) {
                self.recorder.emit(Event::RuleMatched { rule })?;
            }
        }
        Ok(against_activity.is_none())
    }

    fn record_if_new(&mut self, screen: &Screen) -> Result<(), RunError> {
        let id = screen.id.to_string();
        if !self.recorder.state().screens.contains(&id) {
            let png = self.screenshot()?.and_then(|png| match screen.shows_secrets() {
                true => Some(Picture::from_png(&png)?.without_secrets(screen).to_png()),
                false => Some(png),
            });
            let screenshot = png.map(|png| self.recorder.save("screens", &format!("{id}.png"), &png)).transpose()?;
            self.recorder.emit(Event::ScreenFound { screen: id, activity: screen.activity.clone(), screenshot })?;
            if screen.is_opaque() && !screen.shows_progress {
                let name = screen.activity.as_deref().map_or("the app", crate::text::simple_name);
                let text = format!(
                    "A screen of {name} showed no text and no control that could be read, so it was not explored."
                );
                self.recorder.emit(Event::Notice { text })?;
            }
        }
        Ok(())
    }

    /// None if the call came to nothing in a way that the run can go on from.
    fn on_device<T>(
        &mut self,
        call: impl FnOnce(&mut dyn Device) -> Result<T, DeviceError>,
    ) -> Result<Option<T>, RunError> {
        let result = call(self.device);
        self.settle_accounts(result)
    }

    /// Takes in the log that came with a call's result.
    fn settle_accounts<T>(&mut self, result: Result<T, DeviceError>) -> Result<Option<T>, RunError> {
        let lines = self.device.drain_log();
        self.recorder.append_logcat(&lines.iter().map(|line| self.secrets.redacted(line)).collect::<Vec<_>>())?;
        // Scanned as they came, since a secret may be a pid or a part of the package's name.
        for finding in self.scan(lines) {
            self.record(finding)?;
        }
        for mut text in self.device.drain_notices() {
            self.secrets.redact(&mut text);
            self.recorder.emit(Event::Notice { text })?;
        }
        match result {
            Ok(value) => Ok(Some(value)),
            Err(DeviceError::Stale | DeviceError::Declined(_)) => Ok(None),
            Err(DeviceError::Restarted(why)) => {
                if self.death.is_none() && self.is_stand_in() {
                    let cause = crate::text::one_line(why.lines().next().unwrap_or_default(), 300);
                    self.record(Finding::Gap(Gap { cause, trace: Some(why) }))?;
                }
                Ok(None)
            }
            Err(error) => Err(error.into()),
        }
    }

    fn scan(&mut self, lines: Vec<String>) -> Vec<Finding> {
        if lines.is_empty() {
            return Vec::new();
        }
        let findings = crash::scan(self.process_starts.iter().chain(&lines).map(String::as_str), Some(self.package));
        self.process_starts
            .extend(lines.into_iter().filter(|line| line.contains("Start proc ") && line.contains(self.package)));
        self.process_starts.drain(..self.process_starts.len().saturating_sub(PROCESS_STARTS_KEPT));
        findings
    }

    fn record(&mut self, mut finding: Finding) -> Result<(), RunError> {
        finding.texts_mut().into_iter().for_each(|text| _ = self.secrets.redact(text));
        let event = match finding {
            Finding::Crash(crash) if crash.package != self.package => return Ok(()),
            Finding::Crash(crash) => {
                self.death = Some(crash.trace.clone());
                // An app that dies before its first screen has more likely met the stand-in than a bug of its own.
                Event::Crash { crash, needs_real_device: self.is_stand_in() && !self.has_shown_a_screen }
            }
            Finding::Gap(gap) => {
                if let Some(trace) = &gap.trace {
                    self.death = Some(format!("Device gap: {}\n{trace}", gap.cause));
                }
                Event::DeviceGap(gap)
            }
        };
        Ok(self.recorder.emit(event)?)
    }
}
