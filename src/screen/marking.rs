//! Marks a finding's control on its picture.

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{PrimitiveStyle, Rectangle};

use super::{Picture, Rect, THOUSANDTHS};

const COLOUR: Rgb888 = Rgb888::new(240, 30, 60);
const STROKE: u32 = 3;

impl Picture {
    /// Draws a box just outside this area, which is in thousandths, so that all that is in it can still be seen.
    pub fn outlined(mut self, area: Option<Rect>) -> Self {
        let Some(Rect(left, top, right, bottom)) = area else { return self };
        let size = self.size();
        let at = |x: i32, y: i32| Point::new(x * size.width as i32, y * size.height as i32) / i32::from(THOUSANDTHS);
        let outline = Rectangle::with_corners(at(left, top), at(right, bottom)).offset(1);
        let Ok(()) = outline.into_styled(PrimitiveStyle::with_stroke(COLOUR, STROKE)).draw(&mut self);
        self
    }
}
