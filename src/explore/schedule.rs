//! Which detour is due between two of the agent's tasks.

use std::collections::{BTreeMap, BTreeSet};

use super::Settings;
use crate::action::{Action, Script};
use crate::agent::Strategy;
use crate::configuration::{Configuration, FontScale, Locale, Permissions, ScreenSize};
use crate::screen::{Ability, Screen, ScreenId, Widget};
use crate::session::Step;
use crate::vocabulary::Concept;

/// In percent of the run's actions. A screen's first detour may go beyond the share of the later ones.
const STATE_SHARE: u64 = 12;
const CONFIGURATION_SHARE: u64 = 8;
/// For what the user has asked for: checks and network faults.
const REQUESTED_SHARE: u64 = 35;
/// So that a short run gets some too.
const HEAD_START: u64 = 30;
/// The agent has the first actions to itself, since nearly each of them shows something new.
const WARM_UP: u64 = 20;
/// Each play of a check adds this many actions to the wait for the next.
const CHECK_BACKOFF: u64 = 8;
/// One writes decimals with a comma, and the other from right to left with digits of its own.
const TELLING_LOCALES: [&str; 2] = ["de-DE", "ar-EG"];
const TRANSLATIONS_TRIED: usize = 3;
const OLDEST_SDK_THAT_ASKS: u32 = 23;

#[derive(Debug, Clone, PartialEq)]
pub enum Detour {
    /// The user's check of this index.
    Check(usize),
    /// Fills the screen's fields, rotates it, kills its process and leaves it, for the state-loss oracle.
    TestState,
    /// Shows the screen under these settings, and sets them back.
    Look(Configuration),
    /// Uses the screen's controls under these settings.
    Walk(Configuration),
}

pub struct Schedule<'a> {
    settings: &'a Settings,
    /// What each screen gets, in this order.
    detours: Vec<Detour>,
    /// By screen and index into `detours`.
    done: BTreeSet<(ScreenId, usize)>,
    /// The controls that walks have touched, each under a kind of setting.
    touched: BTreeSet<String>,
    /// By the screen that it led to, the last touch that did, and the screen that it was on.
    openers: BTreeMap<ScreenId, (ScreenId, Action)>,
    /// By check: how often it has been played, and the action from which it is due again.
    checks: BTreeMap<usize, (u64, u64)>,
    spent: u64,
    spent_on_request: u64,
}

impl<'a> Schedule<'a> {
    /// A phone is slow to reconfigure and is somebody's, so only a simulated device's settings are varied.
    pub fn new(settings: &'a Settings, is_simulated: bool) -> Self {
        let fault = |&fault| Detour::Walk(Configuration { network: Some(fault), ..Configuration::default() });
        let mut detours: Vec<_> = settings.network_faults.iter().map(fault).collect();
        // A baseline or an experiment must choose all of its own actions.
        if settings.finds_problems && matches!(settings.strategy, Strategy::Rules | Strategy::Hybrid) {
            detours.push(Detour::TestState);
            if is_simulated {
                detours.extend(configuration_detours(settings));
            }
        }
        Self {
            settings,
            detours,
            done: BTreeSet::new(),
            touched: BTreeSet::new(),
            openers: BTreeMap::new(),
            checks: BTreeMap::new(),
            spent: 0,
            spent_on_request: 0,
        }
    }

    /// A busy agent is interrupted only for what the user has asked for.
    pub fn due(&self, screen: &Screen, actions: u64, is_agent_busy: bool) -> Option<Detour> {
        let is_within = |spent: u64, share: u64| spent <= HEAD_START + actions * share / 100;
        let may_spend_on_request = is_within(self.spent_on_request, REQUESTED_SHARE);
        let is_due = |&index: &usize| {
            self.checks.get(&index).is_none_or(|&(_, from)| actions >= from)
                && applies(&self.settings.checks[index].script, screen)
        };
        let least_played = (0..self.settings.checks.len()).filter(is_due).min_by_key(|index| self.checks.get(index));
        if let Some(index) = least_played.filter(|_| may_spend_on_request) {
            return Some(Detour::Check(index));
        }
        if screen.landscape || screen.looks_busy() || screen.overlay.as_deref() == Some("menu") {
            return None;
        }
        let is_affordable = |detour: &Detour| match detour {
            _ if detour.is_requested() => may_spend_on_request,
            _ if is_agent_busy || actions < WARM_UP => false,
            Detour::TestState => is_within(self.spent, STATE_SHARE),
            // A dialog seldom outlasts the change, which the first detour has shown.
            _ => is_within(self.spent, CONFIGURATION_SHARE) && screen.overlay.is_none(),
        };
        let is_undone = |(index, detour): &(usize, &Detour)| {
            let has_use = !matches!(detour, Detour::Walk(config_override) if config_override.locale.is_none() && self.untouched(screen, config_override).is_none());
            !self.done.contains(&(screen.id, *index)) && has_use && is_affordable(detour)
        };
        self.detours.iter().enumerate().find(is_undone).map(|(_, detour)| detour.clone())
    }

    /// `actions` is the run's count after the detour, which took `cost` of them.
    pub fn record(&mut self, detour: &Detour, screen: &Screen, cost: u64, actions: u64) {
        *if detour.is_requested() { &mut self.spent_on_request } else { &mut self.spent } += cost;
        if let Detour::Check(index) = detour {
            let (plays, due_from) = self.checks.entry(*index).or_default();
            *plays += 1;
            *due_from = (*due_from).max(actions + *plays * CHECK_BACKOFF);
        }
        self.done.extend(self.detours.iter().position(|known| known == detour).map(|index| (screen.id, index)));
    }

    pub fn record_opening(&mut self, step: &Step) {
        if let Some((before, action, after)) = step.opening() {
            self.openers.insert(after.id, (before.id, action.clone()));
        }
    }

    pub fn opener_of(&self, screen: &Screen) -> Option<(ScreenId, Action)> {
        self.openers.get(&screen.id).cloned()
    }

    /// A check that has failed is not played again.
    pub fn retire_check(&mut self, index: usize) {
        self.checks.entry(index).or_default().1 = u64::MAX;
    }

    /// A harmless control that no walk has touched under these settings.
    pub fn untouched<'s>(&self, screen: &'s Screen, config_override: &Configuration) -> Option<&'s Widget> {
        screen.widgets.iter().find(|widget| {
            let is_risky = widget.mentions(Concept::Destroy) || Concept::LanguageName.is_asked_by(&widget.locator.name);
            let is_button = widget.can(Ability::Touch) && widget.field.is_none() && widget.touch_point.is_some();
            is_button && !self.touched.contains(&touch_key(widget, screen, config_override)) && !is_risky
        })
    }

    pub fn record_touch(&mut self, widget: &Widget, screen: &Screen, config_override: &Configuration) {
        self.touched.insert(touch_key(widget, screen, config_override));
    }
}

impl Detour {
    fn is_requested(&self) -> bool {
        matches!(self, Self::Check(_) | Self::Walk(Configuration { network: Some(_), .. }))
    }
}

/// The rows of a list count as one control.
fn touch_key(widget: &Widget, screen: &Screen, config_override: &Configuration) -> String {
    let control = if widget.in_list { widget.shape.to_string() } else { widget.locator.to_string() };
    format!("{config_override} {} {control}", screen.activity.as_deref().unwrap_or_default())
}

/// With no `when`, a check applies wherever its first step can be taken.
fn applies(script: &Script, screen: &Screen) -> bool {
    match &script.when {
        Some(when) => when.holds_on(screen),
        None => script.steps.first().is_some_and(|step| step.action.is_assertion() || step.on(screen).is_some()),
    }
}

/// A setting that the user has chosen stays as it is.
fn configuration_detours(settings: &Settings) -> Vec<Detour> {
    let Settings { app, configuration: chosen, .. } = settings;
    let usual = Configuration::default;
    let mut locales: Vec<Locale> = TELLING_LOCALES.iter().filter_map(|tag| tag.parse().ok()).collect();
    let translated = app
        .translations
        .locales
        .iter()
        .filter(|locale| locales.iter().all(|other| other.language() != locale.language()));
    locales.extend(Vec::from_iter(translated.take(TRANSLATIONS_TRIED).cloned()));
    let mut walks = locales
        .into_iter()
        .filter(|_| chosen.locale.is_none())
        .map(|locale| Detour::Walk(Configuration { locale: Some(locale), ..usual() }));

    let mut detours = Vec::from_iter(walks.next());
    let looks = [
        (chosen.font_scale.is_none(), Configuration { font_scale: Some(FontScale::LARGEST), ..usual() }),
        (chosen.dark.is_none(), Configuration { dark: Some(true), ..usual() }),
        (chosen.screen.is_none(), Configuration { screen: Some(ScreenSize::SMALL), ..usual() }),
    ];
    detours.extend(
        looks.into_iter().filter(|(is_free, _)| *is_free).map(|(_, config_override)| Detour::Look(config_override)),
    );
    let asks_for_permissions =
        app.target_sdk >= OLDEST_SDK_THAT_ASKS && app.permissions.iter().any(|name| is_asked_for(name));
    if chosen.permissions.is_none() && asks_for_permissions {
        detours.push(Detour::Walk(Configuration { permissions: Some(Permissions::Deny), ..usual() }));
    }
    detours.extend(walks);
    detours
}

fn is_asked_for(permission: &str) -> bool {
    let groups = [
        "LOCATION",
        "CAMERA",
        "CONTACTS",
        "CALENDAR",
        "RECORD_AUDIO",
        "READ_MEDIA",
        "STORAGE",
        "SMS",
        "CALL_LOG",
        "NOTIFICATIONS",
    ];
    groups.iter().any(|group| permission.contains(group))
}
