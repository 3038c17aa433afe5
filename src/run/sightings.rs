//! Records what the app is seen to show: activities, screens, their pictures, and the texts that gates ask for.

use std::time::Duration;

use super::RunError;
use super::driver::Driver;
use crate::events::Event;
use crate::screen::{Picture, Screen, Tree};
use crate::text::simple_name;

/// A long toast, with its fading.
const TOAST_TIME: Duration = Duration::from_secs(5);
/// A larger screenshot, as a phone's is, is kept as a smaller JPEG.
const MAX_PNG_BYTES: usize = 100_000;
pub const KEPT_SIZE: u32 = 880;

impl Driver<'_> {
    /// The screen's picture, with its secrets blacked out. None if the device gives none, or a blank one.
    pub fn picture(&mut self, screen: &Screen) -> Result<Option<Picture>, RunError> {
        let picture = self.screenshot()?.and_then(|png| Picture::from_png(&png));
        if picture.as_ref().is_none_or(Picture::is_blank) {
            self.recorder.notify("Some screens gave no picture, or a blank one.")?;
            return Ok(None);
        }
        Ok(picture.map(|picture| picture.without_secrets(screen)))
    }

    pub(super) fn record_activities(&mut self, tree: &Tree) -> Result<(), RunError> {
        for (package, name) in
            tree.opened.iter().chain(&tree.activity).filter_map(|component| Tree::split_component(component))
        {
            if package == self.stage.package && self.activities_seen.insert((name.clone(), self.came_from_outside)) {
                if self.came_from_outside {
                    self.recorder.emit(Event::ActivityLaunched { name })?;
                    continue;
                }
                self.record_texts(|wanted| wanted == name || wanted.trim_start_matches('.') == simple_name(&name))?;
                // Another device may have been there, or this one before the run was resumed.
                if !self.recorder.state().reached.contains(&name) {
                    self.recorder.emit(Event::ActivityReached { name })?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn record_screen(&mut self, screen: &Screen) -> Result<(), RunError> {
        self.record_texts(|wanted| screen.says(wanted))?;
        let id = screen.id.to_string();
        if self.recorder.state().screens.contains_key(&id) {
            return Ok(());
        }
        let png = if self.recorder.keeps_pictures() { self.screenshot()? } else { None };
        let file = png.and_then(|png| match (png.len() > MAX_PNG_BYTES, screen.shows_secrets()) {
            (false, false) => Some(("png", png)),
            (false, true) => Some(("png", Picture::from_png(&png)?.without_secrets(screen).to_png())),
            (true, _) => Some(("jpg", Picture::from_png(&png)?.without_secrets(screen).scaled(KEPT_SIZE).to_jpeg())),
        });
        let saved = file.map(|(kind, bytes)| self.recorder.save_picture("screens", &format!("{id}.{kind}"), &bytes));
        let screenshot = saved.transpose()?.flatten();
        self.recorder.emit(Event::ScreenFound { screen: id, activity: screen.activity.clone(), screenshot })?;
        if screen.is_opaque() && !screen.shows_progress {
            let name = screen.activity.as_deref().map_or("the app", simple_name);
            self.recorder.notify(&format!("A screen of {name} showed no text and no control that could be read."))?;
        }
        Ok(())
    }

    fn record_texts(&mut self, is_there: impl Fn(&str) -> bool) -> Result<(), RunError> {
        let found: Vec<_> = {
            let state = self.recorder.state();
            let awaited = state.start.gates.must_reach.iter().filter(|text| !state.texts_reached.contains(*text));
            awaited.filter(|text| !self.came_from_outside && is_there(text)).cloned().collect()
        };
        Ok(found.into_iter().try_for_each(|text| self.recorder.emit(Event::TextReached { text }))?)
    }

    fn screenshot(&mut self) -> Result<Option<Vec<u8>>, RunError> {
        if self.secret_toast_at.is_some_and(|shown| shown.elapsed() < TOAST_TIME) {
            return Ok(None);
        }
        Ok(self.on_device(|device| device.screenshot())?.flatten())
    }
}
