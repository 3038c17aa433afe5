//! Reads each command that has no commands of its own.

use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use super::{Reader, Scope};
use crate::action::Action;
use crate::action::maestro::yaml::{Fields, Value};
use crate::action::maestro::{
    COPIED_TEXT, CommandKind, Condition, Launch, Position, RandomText, ScrollUntilVisible, Selector, Swipe, Tap, keys,
};
use crate::action::{LONGEST_WAIT, MAX_ROUNDS};
use crate::configuration::Location;
use crate::screen::Direction;
use crate::text::one_line;

// Maestro's defaults.
const ERASED_CHARACTERS: usize = 50;
const RANDOM_LENGTH: u16 = 8;
const TAP_DELAY_MILLIS: u16 = 100;
const SWIPE_MILLIS: u16 = 400;
const SCROLL_SPEED: u8 = 40;
const SCROLL_TIMEOUT: Duration = Duration::from_secs(20);
const ANIMATION_TIMEOUT: Duration = Duration::from_secs(15);
const MATCHING_PERCENT: f64 = 95.0;
const METERS_PER_SECOND: f64 = 4.0;
const STEPS_PER_LEG: u32 = 50;

/// The key for which a command's bare value stands.
pub fn short_form_of(command: &str) -> &'static str {
    match command {
        "launchApp" | "stopApp" | "killApp" | "clearState" => "appId",
        "runFlow" => "file",
        "assertTrue" => "condition",
        "eraseText" => "charactersToErase",
        "pressKey" => "key",
        "openLink" | "openBrowser" => "link",
        "setOrientation" => "orientation",
        "setDarkMode" | "setAirplaneMode" => "value",
        "takeScreenshot" | "assertScreenshot" => "path",
        "addMedia" => "files",
        "inputRandomText" | "inputRandomNumber" => "length",
        _ => "text",
    }
}

impl Reader {
    pub(super) fn read_plain_command(
        &mut self,
        name: &str,
        fields: &mut Fields,
        is_optional: &mut bool,
        scope: &Scope,
    ) -> Result<CommandKind, String> {
        if ["launchApp", "stopApp", "killApp", "clearState", "setPermissions"].contains(&name) {
            self.check_app(name, fields, scope)?;
        }
        Ok(match name {
            "launchApp" => CommandKind::Launch(self.read_launch(fields, scope)?),
            "stopApp" => CommandKind::Stop,
            "killApp" => CommandKind::Kill,
            "clearState" => CommandKind::ClearState,
            "setPermissions" => CommandKind::SetPermissions(self.permissions(fields.require("permissions")?, scope)?),
            "tapOn" | "doubleTapOn" | "longPressOn" => CommandKind::Tap(Box::new(self.read_tap(name, fields, scope)?)),
            "assertVisible" | "assertNotVisible" => {
                let selector = Some(Box::new(self.selector(fields, scope)?));
                let (visible, not_visible) = if name == "assertVisible" { (selector, None) } else { (None, selector) };
                CommandKind::Assert(Condition { is_never_met: false, visible, not_visible }, None)
            }
            "extendedWaitUntil" => {
                let condition = self.read_visibility(fields, scope)?;
                if condition == Condition::default() {
                    return Err(fields.fault("`visible` or `notVisible` is missing"));
                }
                CommandKind::Assert(condition, self.timeout(fields, scope)?)
            }
            "assertTrue" => {
                let is_never_met = !self.is_true(&fields.require("condition")?, scope)?;
                CommandKind::Assert(Condition { is_never_met, ..Condition::default() }, None)
            }
            "inputText" => CommandKind::Input(self.text(&fields.require("text")?, scope)?),
            "pasteText" => CommandKind::Input(COPIED_TEXT.to_owned()),
            "copyTextFrom" => CommandKind::Copy(Box::new(self.selector(fields, scope)?)),
            "setClipboard" => CommandKind::SetClipboard(self.text(&fields.require("text")?, scope)?),
            "inputRandomText" | "inputRandomNumber" => {
                let length = self.number(fields.take("length"), scope)?.filter(|&length| length > 0);
                let kind = if name == "inputRandomText" { RandomText::Letters } else { RandomText::Number };
                CommandKind::InputRandom(kind(length.unwrap_or(RANDOM_LENGTH).into()))
            }
            "inputRandomEmail" => CommandKind::InputRandom(RandomText::Email),
            "inputRandomPersonName" => CommandKind::InputRandom(RandomText::PersonName),
            "inputRandomCityName" => CommandKind::InputRandom(RandomText::City),
            "inputRandomCountryName" => CommandKind::InputRandom(RandomText::Country),
            "inputRandomColorName" => CommandKind::InputRandom(RandomText::Color),
            "eraseText" => {
                CommandKind::Erase(self.number(fields.take("charactersToErase"), scope)?.unwrap_or(ERASED_CHARACTERS))
            }
            "back" => CommandKind::Back,
            "hideKeyboard" | "hide keyboard" => CommandKind::HideKeyboard,
            // Maestro does nothing for it on Android.
            "clearKeychain" => CommandKind::Perform(Vec::new()),
            "pressKey" => self.required(fields, "key", scope, "a key such as Enter, Backspace or Home", keys::press)?,
            "scroll" => CommandKind::Swipe(Box::new(Swipe::Toward {
                direction: Direction::Up,
                from: None,
                millis: SWIPE_MILLIS.into(),
            })),
            "swipe" => CommandKind::Swipe(Box::new(self.read_swipe(fields, is_optional, scope)?)),
            "scrollUntilVisible" => {
                CommandKind::ScrollUntilVisible(Box::new(self.read_scroll(fields, is_optional, scope)?))
            }
            "openLink" | "openBrowser" => {
                fields.take("autoVerify");
                if self.flag(fields.take("browser"), scope)? == Some(true) {
                    return Err(
                        fields.fault("`openLink` with `browser` is not supported, since only the app is driven")
                    );
                }
                CommandKind::OpenLink(self.text(&fields.require("link")?, scope)?)
            }
            "setOrientation" => {
                let is_landscape = |name: &str| match name.to_lowercase().replace('_', "").as_str() {
                    "portrait" => Some(false),
                    "landscapeleft" | "landscaperight" => Some(true),
                    _ => None,
                };
                let wanted = "PORTRAIT, LANDSCAPE_LEFT or LANDSCAPE_RIGHT after setOrientation";
                CommandKind::SetLandscape(self.required(fields, "orientation", scope, wanted, is_landscape)?)
            }
            "setDarkMode" => CommandKind::SetDarkMode(Some(self.read_switch(fields, scope)?)),
            "toggleDarkMode" => CommandKind::SetDarkMode(None),
            "assertDarkMode" => CommandKind::AssertDarkMode(true),
            "assertLightMode" => CommandKind::AssertDarkMode(false),
            "setAirplaneMode" => CommandKind::SetAirplaneMode(Some(self.read_switch(fields, scope)?)),
            "toggleAirplaneMode" => CommandKind::SetAirplaneMode(None),
            "setLocation" => {
                let [latitude, longitude] =
                    ["latitude", "longitude"].map(|key| self.text(&fields.require(key)?, scope));
                let location = format!("{},{}", latitude?, longitude?).parse().map_err(|why| fields.fault(why))?;
                CommandKind::Travel(vec![(location, Duration::ZERO)])
            }
            "travel" => CommandKind::Travel(self.read_route(fields, scope)?),
            "waitForAnimationToEnd" => {
                CommandKind::WaitForAnimation(self.timeout(fields, scope)?.unwrap_or(ANIMATION_TIMEOUT))
            }
            "addMedia" => CommandKind::Perform(self.read_media(fields, scope)?),
            "takeScreenshot" => {
                let is_within =
                    |path: &PathBuf| path.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir));
                let png = |name: &str| Some(PathBuf::from(format!("{name}.png"))).filter(is_within);
                let path = self.required(fields, "path", scope, "a relative path with no ..", png)?;
                CommandKind::TakeScreenshot { path, crop: self.optional_selector(fields.take("cropOn"), scope)? }
            }
            "assertScreenshot" => self.read_screenshot(fields, scope)?,
            _ => return Err(fields.fault(format!("the command `{}` is not supported; remove it", one_line(name, 40)))),
        })
    }

    fn check_app(&mut self, command: &str, fields: &mut Fields, scope: &Scope) -> Result<(), String> {
        let named = fields.take("appId").map_or(Ok(scope.app.clone()), |id| self.value_or_none(&id, scope))?;
        match (named, &self.app) {
            (Some(other), Some(app)) if other != *app => {
                let other = one_line(&other, 100);
                Err(fields.fault(format!("`{command}` for another app, {other}, is not supported; remove it")))
            }
            (named, None) => {
                self.app = named;
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn read_launch(&mut self, fields: &mut Fields, scope: &Scope) -> Result<Launch, String> {
        fields.take("clearKeychain");
        Ok(Launch {
            clears_state: self.flag(fields.take("clearState"), scope)?.unwrap_or(false),
            stops_app: self.flag(fields.take("stopApp"), scope)?.unwrap_or(true),
            permissions: fields.take("permissions").map(|yaml| self.permissions(yaml, scope)).transpose()?,
            arguments: self.extras(fields.take("arguments"), scope)?,
        })
    }

    fn read_tap(&mut self, name: &str, fields: &mut Fields, scope: &Scope) -> Result<Tap, String> {
        let point = self.position(fields.take("point"), scope)?;
        let times = self.number::<u32>(fields.take("repeat"), scope)?.unwrap_or(1).max(1);
        if times > MAX_ROUNDS {
            return Err(fields.fault(format!("a tap can be repeated up to {MAX_ROUNDS} times")));
        }
        let delay_millis = self.number(fields.take("delay"), scope)?.unwrap_or(TAP_DELAY_MILLIS).into();
        let retries_if_no_change = self.flag(fields.take("retryTapIfNoChange"), scope)?.unwrap_or_default();
        let selector = Some(self.selector(fields, scope)?).filter(|it| *it != Selector::default() || point.is_none());
        let times = if name == "doubleTapOn" { 2 } else { times };
        Ok(Tap { selector, point, is_long: name == "longPressOn", times, delay_millis, retries_if_no_change })
    }

    fn read_swipe(&mut self, fields: &mut Fields, is_optional: &mut bool, scope: &Scope) -> Result<Swipe, String> {
        fields.take("waitToSettleTimeoutMs");
        let millis = self.number(fields.take("duration"), scope)?.unwrap_or(SWIPE_MILLIS).into();
        let ends = self.position(fields.take("start"), scope)?.zip(self.position(fields.take("end"), scope)?);
        match (ends, self.direction(fields.take("direction"), scope)?) {
            (Some((from, to)), None) => Ok(Swipe::Between { from, to, millis }),
            (None, Some(direction)) => {
                let from =
                    fields.take("from").map(|from| self.read_element(from.into_fields("text"), is_optional, scope));
                Ok(Swipe::Toward { direction, from: from.transpose()?, millis })
            }
            _ => Err(fields.fault("a swipe needs either `direction`, or `start` and `end`")),
        }
    }

    /// A selector within a command, whose `optional` counts for the command, with its point.
    fn read_element(
        &mut self,
        mut fields: Fields,
        is_optional: &mut bool,
        scope: &Scope,
    ) -> Result<(Selector, Option<Position>), String> {
        *is_optional |= self.flag(fields.take("optional"), scope)?.unwrap_or_default();
        let point = self.position(fields.take("point"), scope)?;
        Ok((self.whole_selector(fields, scope)?, point))
    }

    fn read_scroll(
        &mut self,
        fields: &mut Fields,
        is_optional: &mut bool,
        scope: &Scope,
    ) -> Result<ScrollUntilVisible, String> {
        fields.take("waitToSettleTimeoutMs");
        let speed = self.number(fields.take("speed"), scope)?.unwrap_or(SCROLL_SPEED).min(100);
        Ok(ScrollUntilVisible {
            selector: self.read_element(fields.require("element")?.into_fields("text"), is_optional, scope)?.0,
            direction: match self.direction(fields.take("direction"), scope)?.unwrap_or(Direction::Down) {
                Direction::Down => Direction::Up,
                Direction::Up => Direction::Down,
                Direction::Right => Direction::Left,
                Direction::Left => Direction::Right,
            },
            timeout: self.timeout(fields, scope)?.unwrap_or(SCROLL_TIMEOUT),
            swipe_millis: u32::from(100 - speed) * 10 + 1,
            visible_percent: self
                .number::<i64>(fields.take("visibilityPercentage"), scope)?
                .unwrap_or(100)
                .clamp(0, 100),
            centers: self.flag(fields.take("centerElement"), scope)?.unwrap_or_default(),
        })
    }

    fn read_switch(&mut self, fields: &mut Fields, scope: &Scope) -> Result<bool, String> {
        let is_on =
            |word: &str| ["disabled", "enabled"].iter().position(|known| *known == word).map(|index| index == 1);
        self.required(fields, "value", scope, "enabled or disabled", is_on)
    }

    fn read_route(&mut self, fields: &mut Fields, scope: &Scope) -> Result<Vec<(Location, Duration)>, String> {
        let speed = self.number(fields.take("speed"), scope)?.unwrap_or(METERS_PER_SECOND);
        let mut route: Vec<(Location, Duration)> = Vec::new();
        for point in fields.require("points")?.into_list()? {
            let to: Location = self.text(&point, scope)?.parse().map_err(|why| point.fault(why))?;
            let Some(&(from, _)) = route.last() else {
                route.push((to, Duration::ZERO));
                continue;
            };
            let time =
                Duration::try_from_secs_f64(from.meters_to(to) / speed).ok().filter(|time| *time <= LONGEST_WAIT);
            let time = time.ok_or_else(|| point.fault("it takes over 8 days to get here; raise the speed"))?;
            let place = |step| from.toward(to, f64::from(step) / f64::from(STEPS_PER_LEG));
            route.extend((1..=STEPS_PER_LEG).map(|step| (place(step), time / STEPS_PER_LEG)));
        }
        Ok(route)
    }

    fn read_media(&mut self, fields: &mut Fields, scope: &Scope) -> Result<Vec<Action>, String> {
        let files = fields.require("files")?;
        let files = if matches!(files.value, Value::List(_)) { files.into_list()? } else { vec![files] };
        let mut actions = Vec::new();
        for file in files {
            let text = scope.path.with_file_name(self.text(&file, scope)?).to_string_lossy().into_owned();
            let action = Action::AddMedia { text };
            action.validate().map_err(|why| file.fault(format!("`addMedia` {why}")))?;
            actions.push(action);
        }
        Ok(actions)
    }

    fn read_screenshot(&mut self, fields: &mut Fields, scope: &Scope) -> Result<CommandKind, String> {
        let with_extension = |name: &str| match Path::new(name)
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
            .as_str()
        {
            "png" | "jpg" | "jpeg" => Some(PathBuf::from(name)),
            "gif" | "bmp" | "tiff" | "wbmp" | "heic" | "heif" => None,
            _ => Some(PathBuf::from(format!("{name}.png"))),
        };
        let path = self.required(fields, "path", scope, "a PNG or a JPEG after assertScreenshot", with_extension)?;
        let percent = |text: &str| text.parse().ok().filter(|percent| (0.0..=100.0).contains(percent));
        let matching = self.parsed(fields.take("thresholdPercentage"), scope, "a number up to 100", percent)?;
        self.flow.compares_screenshots = true;
        Ok(CommandKind::AssertScreenshot {
            paths: [path.clone(), scope.path.with_file_name(path)],
            crop: self.optional_selector(fields.take("cropOn"), scope)?,
            tolerance: 100.0 - matching.unwrap_or(MATCHING_PERCENT),
        })
    }
}
