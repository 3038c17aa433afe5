//! What kept a run from testing more of the app.

use serde::Serialize;

use super::RunState;
use crate::action::Action;
use crate::crash::{Gap, GapKind};
use crate::text::{count, one_line, simple_name};
use crate::vocabulary::Concept;

/// Web content limits a run if at least one screen in this many is a web page.
const SCREENS_PER_WEB_PAGE: usize = 3;
/// With no more screens than this, a blank web view or a sign-in may have hidden the whole app.
const FEW_SCREENS: usize = 2;
const CAUSES_NAMED: usize = 3;

#[derive(Debug, Clone, Serialize)]
pub struct Limitation {
    pub cause: LimitCause,
    pub detail: String,
    /// The hosts, the hardware or the framework that it is about. The one that mattered most comes first.
    pub subjects: Vec<String>,
    /// The kind of the gap that was met most, if it is about gaps.
    #[serde(skip)]
    pub gap: Option<GapKind>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum LimitCause {
    Network,
    SignIn,
    Webview,
    NativeCode,
    Hardware,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum SignInState {
    #[default]
    NotTried,
    /// In this activity.
    Refused(Option<String>),
    Passed,
}

impl RunState {
    /// What mattered most comes first.
    pub fn limited_by(&self) -> Vec<Limitation> {
        let framework = self.info.framework.as_ref();
        let native_code = self.native_calls();
        // An app that its framework cannot draw gets no further with a network.
        if let Some(limit) = native_code.as_ref().filter(|_| framework.is_some_and(|framework| !framework.is_web)) {
            return vec![limit.clone()];
        }
        let limit = |cause, subjects| move |detail| Limitation { cause, detail, subjects, gap: None };
        let web_framework = Vec::from_iter(framework.filter(|found| found.is_web).map(|found| found.name.clone()));
        let sign_in_host = Vec::from_iter(self.sign_in_gap.as_ref().map(host_of));
        let found = [
            native_code,
            self.unread_web_content().map(limit(LimitCause::Webview, web_framework)),
            self.sign_in_not_passed().map(limit(LimitCause::SignIn, sign_in_host)),
            self.missing_hardware(),
            self.refused_connections(),
        ];
        found.into_iter().flatten().collect()
    }

    /// The host that a sign-in needed and could not reach.
    pub fn sign_in_host(&self) -> Option<String> {
        self.sign_in_gap.as_ref().filter(|_| self.sign_in != SignInState::Passed).map(host_of)
    }

    /// Follows whether the device's last action asked to be signed in: with a button that says so, or after a password.
    pub(super) fn note_sign_in(&mut self, action: &Action, screen: &str) {
        let button = match action {
            Action::Wait { .. } => return,
            Action::Touch { target } if Concept::SignIn.is_in(&target.name) => Some(target.name.clone()),
            _ => None,
        };
        let device = self.own_device();
        device.password_screen.take_if(|typed_on| typed_on != screen);
        if action.types_password() {
            device.password_screen = Some(screen.to_owned());
        }
        device.is_signing_in = button.is_some() || (device.password_screen.is_some() && action.typing().is_none());
        self.sign_in_button = self.sign_in_button.take().or(button);
    }

    fn refused_connections(&self) -> Option<Limitation> {
        let is_needed = |gap: &Gap| gap.is_needed_network() || gap.kind == GapKind::Udp;
        self.limit_of_gaps(LimitCause::Network, "the app could not reach the network", is_needed)
    }

    fn missing_hardware(&self) -> Option<Limitation> {
        let is_hardware = |gap: &Gap| matches!(gap.kind, GapKind::Camera | GapKind::Hardware) && gap.subject.is_some();
        self.limit_of_gaps(LimitCause::Hardware, "the app asked for missing hardware", is_hardware)
    }

    fn native_calls(&self) -> Option<Limitation> {
        let is_fatal_call = |gap: &Gap| gap.kind == GapKind::NativeCode && gap.trace.is_some();
        let stops = self.limit_of_gaps(LimitCause::NativeCode, "native code stopped the app", is_fatal_call);
        let is_simulated = self.device.as_ref().is_some_and(|device| device.is_simulated());
        let Some(framework) = self.info.framework.as_ref().filter(|found| !found.is_web && is_simulated) else {
            return stops;
        };
        let detail = format!("the app is built with {}, which the JVM device cannot run", framework.name);
        let is_in_use = stops.is_some() || self.screens.len() <= FEW_SCREENS;
        is_in_use.then(|| Limitation {
            cause: LimitCause::NativeCode,
            detail,
            subjects: vec![framework.name.clone()],
            gap: None,
        })
    }

    fn sign_in_not_passed(&self) -> Option<String> {
        let detail = self.sign_in_outcome()?;
        Some(
            self.sign_in_host()
                .map_or(detail.clone(), |host| format!("{detail}, for lack of a network to reach {host}")),
        )
    }

    fn sign_in_outcome(&self) -> Option<String> {
        match &self.sign_in {
            SignInState::Refused(Some(activity)) => {
                Some(format!("the sign-in in {} was never passed", simple_name(activity)))
            }
            SignInState::Refused(None) => Some("the sign-in was never passed".to_owned()),
            _ if self.is_blocked() => Some("the sign-in was never passed".to_owned()),
            // With no form to fill, as when it goes through a browser.
            SignInState::NotTried if self.screens.len() <= FEW_SCREENS => {
                self.sign_in_button.as_ref().map(|name| format!("\"{}\" never led into the app", one_line(name, 60)))
            }
            _ => None,
        }
    }

    fn unread_web_content(&self) -> Option<String> {
        let screens = self.screens.len();
        let web_pages = self.screens.values().filter(|screen| screen.is_web_page).count();
        if web_pages > 0 && web_pages * SCREENS_PER_WEB_PAGE >= screens {
            return Some(format!(
                "{web_pages} of {} showed web content that could not be read",
                count(screens, "screen", "screens")
            ));
        }
        let has_blank_web_view = self.gaps.iter().any(|record| record.gap.kind == GapKind::Webview);
        (has_blank_web_view && screens <= FEW_SCREENS).then(|| "the app's web view stayed blank".to_owned())
    }

    /// Says how often these gaps were met, and names those that were met most.
    fn limit_of_gaps(&self, cause: LimitCause, what: &str, is_one: impl Fn(&Gap) -> bool) -> Option<Limitation> {
        let mut records: Vec<_> = self.gaps.iter().filter(|record| is_one(&record.gap)).collect();
        records.sort_by_key(|record| std::cmp::Reverse(record.hits));
        let hits: u64 = records.iter().map(|record| record.hits).sum();
        let causes: Vec<_> = records.iter().take(CAUSES_NAMED).map(|record| one_line(&record.gap.cause, 120)).collect();
        let mut subjects = Vec::new();
        for subject in records.iter().filter_map(|record| record.gap.subject.as_ref()) {
            if !subjects.contains(subject) {
                subjects.push(subject.clone());
            }
        }
        let detail = format!("{what} {}: {}", count(hits as usize, "time", "times"), causes.join("; "));
        records.first().map(|most| Limitation { cause, detail, subjects, gap: Some(most.gap.kind) })
    }
}

fn host_of(gap: &Gap) -> String {
    gap.subject.clone().unwrap_or_else(|| "its server".to_owned())
}
