//! Compares the screen with a stored picture.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{LONGEST_POLL, Listener, Origin, Session, SessionError};
use crate::files::{read_limited, write_atomically};
use crate::screen::{Picture, Rect, Screen};

const MAX_PICTURE_BYTES: u64 = 32 << 20;

pub struct ScreenshotCheck {
    pub stored: PathBuf,
    /// Of the screen.
    pub area: Rect,
    /// The percentage of pixels that may differ.
    pub tolerance: f64,
    /// As in `Picture::difference_from`.
    pub color_tolerance: f64,
    /// The stored picture is replaced if it differs.
    pub updates: bool,
}

/// Why a step failed.
pub struct Mismatch {
    pub why: String,
    /// With the stored picture's path.
    pub difference: Option<(PathBuf, Picture)>,
}

impl From<String> for Mismatch {
    fn from(why: String) -> Self {
        Self { why, difference: None }
    }
}

impl ScreenshotCheck {
    /// The display without the system's bars, whose clock and icons are not the app's.
    pub fn area_of_app(screen: &Screen) -> Rect {
        screen.system_bars.iter().fold(screen.display, |area, bar| {
            if bar.1 <= 0 { Rect(area.0, bar.3, area.2, area.3) } else { Rect(area.0, area.1, area.2, bar.1) }
        })
    }

    fn compare(&self, picture: &Picture) -> Result<(), Mismatch> {
        let path = self.stored.display();
        let stored = read_limited(&self.stored, MAX_PICTURE_BYTES).and_then(|bytes| Picture::from_file(&bytes));
        let stored = stored.map_err(|why| format!("{path} cannot be read ({why}); --update-screenshots stores it"))?;
        let difference = picture.difference_from(&stored, self.color_tolerance);
        let why = match (picture.dimensions(), stored.dimensions()) {
            (own, other) if own != other => {
                format!("The picture is {} × {}, and {path} is {} × {}.", own.0, own.1, other.0, other.1)
            }
            _ if difference.percent > self.tolerance => {
                format!("{:.2}% of the pixels differ from {path}.", difference.percent.max(0.01))
            }
            _ => return Ok(()),
        };
        let why = why + " If the change is meant, pass --update-screenshots.";
        Err(Mismatch { why, difference: Some((self.stored.clone(), difference.picture)) })
    }
}

impl<L: Listener> Session<'_, L> {
    /// Waits up to the timeout for the screen to look as the stored picture does.
    pub fn check_screenshot(
        &mut self,
        check: &ScreenshotCheck,
        mut timeout: Duration,
        origin: Origin,
    ) -> Result<Result<(), Mismatch>, SessionError> {
        loop {
            let picture = match self.picture_of(check.area)? {
                Ok(picture) => picture,
                Err(why) => return Ok(Err(why.into())),
            };
            let compared = check.compare(&picture);
            if compared.is_err() && check.updates {
                let saved = save_picture(&picture, &check.stored);
                return Ok(saved
                    .map(|()| self.notify(&format!("Stored {}", check.stored.display())))
                    .map_err(Into::into));
            }
            if compared.as_ref().err().is_none_or(|mismatch| mismatch.difference.is_none()) || timeout.is_zero() {
                return Ok(compared);
            }
            let wait = timeout.min(LONGEST_POLL.max(timeout / 2));
            self.wait_until(wait, origin, |_| false)?;
            timeout -= wait;
        }
    }

    pub(super) fn picture_of(&mut self, area: Rect) -> Result<Result<Picture, String>, SessionError> {
        let picture = self.picture()?.zip(self.screen()).map(|(picture, screen)| picture.cropped(area, screen));
        Ok(picture.ok_or_else(|| "The device gave no picture, or a blank one.".to_owned()))
    }
}

pub fn save_picture(picture: &Picture, path: &Path) -> Result<(), String> {
    write_atomically(path, picture.to_png()).map_err(|error| format!("{} cannot be written ({error})", path.display()))
}
