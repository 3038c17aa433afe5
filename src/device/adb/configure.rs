//! Changes a phone's configuration, in ways that `Settings` undoes.

use super::AdbDevice;
use crate::configuration::{Configuration, Permissions};
use crate::device::DeviceError;

/// Android 13 brought a language for each app, which adb may set.
const OLDEST_API_WITH_APP_LOCALES: u32 = 33;
const MEDIUM_DENSITY: u32 = 160;

impl AdbDevice {
    pub(super) fn apply_configuration(&mut self, wanted: &Configuration) -> Result<(), DeviceError> {
        if wanted.network.is_some() {
            return Err(DeviceError::Declined("network faults work only on the JVM device".into()));
        }
        if wanted.now.is_some() || wanted.api_level.is_some() || wanted.keyboard.is_some() || wanted.location.is_some()
        {
            return Err(DeviceError::Declined(
                "now, api_level, keyboard and location work only on the JVM device".into(),
            ));
        }
        let current = self.configuration.clone();
        if wanted.time_zone != current.time_zone {
            let before = self.adb.shell(&["getprop", "persist.sys.timezone"])?;
            let before = Some(before.trim()).filter(|zone| !zone.is_empty());
            let zone = wanted.time_zone.as_ref().map(ToString::to_string);
            let before = before.ok_or_else(|| declined("change the time zone"))?;
            self.settings.change(&["cmd", "alarm", "set-timezone"], before, zone.as_deref())?;
        }
        if wanted.time_format != current.time_format {
            let before = self.settings.remember("system", "time_12_24")?;
            match wanted.time_format.map(|format| u8::from(format).to_string()).or(before) {
                Some(hours) => self.settings.put("system", "time_12_24", &hours)?,
                None => _ = self.adb.shell(&["settings", "delete", "system", "time_12_24"])?,
            }
        }
        if wanted.locale != current.locale {
            self.set_locale(wanted)?;
        }
        if wanted.dark != current.dark {
            let before = self.adb.shell(&["cmd", "uimode", "night"])?;
            let before = before.trim().strip_prefix("Night mode: ").ok_or_else(|| declined("switch to dark mode"))?;
            let mode = wanted.dark.map(|dark| if dark { "yes" } else { "no" });
            self.settings.change(&["cmd", "uimode", "night"], before, mode)?;
        }
        if wanted.font_scale != current.font_scale {
            let before = self.settings.remember("system", "font_scale")?.unwrap_or_else(|| "1.0".to_owned());
            let scale = wanted.font_scale.map_or(before, |scale| f64::from(scale).to_string());
            self.settings.put("system", "font_scale", &scale)?;
        }
        if wanted.screen != current.screen {
            self.set_screen(wanted)?;
        }
        if !wanted.has_permissions_of(&current) {
            self.set_permissions(wanted)?;
        }
        self.configuration = wanted.clone();
        Ok(())
    }

    fn set_locale(&mut self, wanted: &Configuration) -> Result<(), DeviceError> {
        if self.api < OLDEST_API_WITH_APP_LOCALES {
            return Err(declined("change the language before Android 13"));
        }
        let package = self.app.package.clone();
        let printed = self.adb.shell(&["cmd", "locale", "get-app-locales", &package])?;
        let before = printed.trim().rsplit_once('[').and_then(|(_, list)| list.strip_suffix(']'));
        let before = before.ok_or_else(|| declined("change the app's language"))?;
        let tag = wanted.locale.as_ref().map(ToString::to_string);
        self.settings.change(&["cmd", "locale", "set-app-locales", &package, "--locales"], before, tag.as_deref())
    }

    fn set_screen(&mut self, wanted: &Configuration) -> Result<(), DeviceError> {
        let last_value = |printed: &str| printed.split_whitespace().next_back().map(str::to_owned);
        let density = last_value(&self.adb.shell(&["wm", "density"])?).and_then(|density| density.parse::<u32>().ok());
        let density = density.ok_or_else(|| declined("change the screen's size"))?;
        let printed = self.adb.shell(&["wm", "size"])?;
        let before =
            last_value(&printed).filter(|_| printed.contains("Override")).unwrap_or_else(|| "reset".to_owned());
        let pixels = |dp: u16| u32::from(dp) * density / MEDIUM_DENSITY;
        let size = wanted.screen.map(|size| format!("{}x{}", pixels(size.width), pixels(size.height)));
        self.settings.change(&["wm", "size"], &before, size.as_deref())
    }

    /// `pm` refuses the permissions that the user is not asked for, which is as it should be.
    fn set_permissions(&mut self, wanted: &Configuration) -> Result<(), DeviceError> {
        if !self.may_clear_data {
            return Err(DeviceError::Declined("the app's permissions are its owner's; pass --allow-clear-data".into()));
        }
        let package = &self.app.package;
        for permission in &self.app.permissions {
            let permissions = wanted.permission.get(permission).copied().or(wanted.permissions).unwrap_or_default();
            self.adb.shell(&[
                "pm",
                if permissions == Permissions::Grant { "grant" } else { "revoke" },
                package,
                permission,
            ])?;
            // With the flag, Android refuses without asking.
            let flags =
                if permissions == Permissions::Deny { "set-permission-flags" } else { "clear-permission-flags" };
            self.adb.shell(&["pm", flags, package, permission, "user-fixed"])?;
        }
        Ok(())
    }

    /// Clearing an app's data also resets its permissions and its language.
    pub(super) fn reapply_configuration(&mut self) -> Result<(), DeviceError> {
        let wanted = self.configuration.clone();
        self.configuration.permissions = None;
        self.configuration.permission.clear();
        self.configuration.locale = None;
        self.apply_configuration(&wanted)
    }
}

fn declined(what: &str) -> DeviceError {
    DeviceError::Declined(format!("the phone does not let adb {what}"))
}
