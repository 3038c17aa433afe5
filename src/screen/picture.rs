//! Screenshots: secrets blacked out, and refs marked for a model.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::io::Cursor;

use embedded_graphics::mono_font::{MonoTextStyleBuilder, ascii::FONT_9X15_BOLD};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{PrimitiveStyle, Rectangle};
use embedded_graphics::text::{Baseline, Text};
use image::{DynamicImage, ImageFormat, Rgb, RgbImage};

use super::{Rect, Screen};

const MARK_COLOURS: [Rgb888; 4] =
    [Rgb888::new(200, 0, 60), Rgb888::new(0, 90, 200), Rgb888::new(0, 120, 50), Rgb888::new(130, 40, 180)];

/// Scaling rounds a picture's sides.
const SHAPE_TOLERANCE: f64 = 0.01;
const PIXELS_PER_DIFFERENCE: usize = 2000;

#[derive(Clone)]
pub struct Picture(pub(super) RgbImage);

impl Picture {
    pub fn from_png(png: &[u8]) -> Option<Self> {
        let image = image::load_from_memory_with_format(png, ImageFormat::Png).ok()?.into_rgb8();
        (!image.is_empty()).then_some(Self(image))
    }

    pub fn blank(side: u32) -> Self {
        Self(RgbImage::new(side, side))
    }

    /// A window that forbids screenshots comes out all in one colour.
    pub fn is_blank(&self) -> bool {
        self.0.pixels().all(|pixel| pixel == self.0.get_pixel(0, 0))
    }

    /// Blacks out whatever shows a secret on the screen that this is a picture of, or all of it if that cannot be located.
    pub fn without_secrets(mut self, screen: &Screen) -> Self {
        if screen.shows_secrets() && !self.has_shape_of(screen.display) {
            self.0.fill(0);
        }
        for area in &screen.secret_areas {
            let Ok(()) = self
                .place(*area, screen)
                .offset(1)
                .into_styled(PrimitiveStyle::with_fill(Rgb888::BLACK))
                .draw(&mut self);
        }
        self
    }

    /// How many pixels of each colour this area of the screen has.
    pub fn colours_in(&self, area: Rect, screen: &Screen) -> BTreeMap<[u8; 3], usize> {
        let mut colours = BTreeMap::new();
        for at in self.place(area, screen).offset(-1).points() {
            if let Some(pixel) = self.0.get_pixel_checked(at.x.cast_unsigned(), at.y.cast_unsigned()) {
                *colours.entry(pixel.0).or_default() += 1;
            }
        }
        colours
    }

    /// Whether more than a few pixels differ, which a blinking cursor does not.
    pub fn differs_from(&self, other: &Self) -> bool {
        let different = self.0.pixels().zip(other.0.pixels()).filter(|(own, others)| own != others).count();
        self.0.dimensions() != other.0.dimensions() || different * PIXELS_PER_DIFFERENCE > self.0.pixels().len()
    }

    /// Never larger than it was.
    pub fn scaled(&self, longer_side: u32) -> Self {
        let (width, height) = self.0.dimensions();
        if width.max(height) <= longer_side {
            return self.clone();
        }
        let scale = |side: u32| (side * longer_side / width.max(height)).max(1);
        Self(image::imageops::thumbnail(&self.0, scale(width), scale(height)))
    }

    /// Draws a box around each widget, with its ref in the corner where the picture is plainest.
    pub fn marked(mut self, screen: &Screen) -> Self {
        let colours = || screen.widgets.iter().zip(MARK_COLOURS.into_iter().cycle());
        for (widget, colour) in colours() {
            let Ok(()) =
                self.place(widget.bounds, screen).into_styled(PrimitiveStyle::with_stroke(colour, 2)).draw(&mut self);
        }
        let mut labels: Vec<Rectangle> = Vec::new();
        for (widget, colour) in colours() {
            let style =
                MonoTextStyleBuilder::new().font(&FONT_9X15_BOLD).text_color(Rgb888::WHITE).background_color(colour);
            let corner = self.plainest_corner(self.place(widget.bounds, screen), widget.reference.len());
            let mut label = Text::with_baseline(&widget.reference, corner, style.build(), Baseline::Top);
            // A list and its first row share a corner.
            while let Some(other) =
                labels.iter().find(|other| !other.intersection(&label.bounding_box()).is_zero_sized())
            {
                label.position.x = other.top_left.x + other.size.width as i32;
            }
            labels.push(label.bounding_box());
            let Ok(_) = label.draw(&mut self);
        }
        self
    }

    /// Where in the box a label of this many characters hides the least.
    fn plainest_corner(&self, area: Rectangle, characters: usize) -> Point {
        let size = FONT_9X15_BOLD.character_size.component_mul(Size::new(characters as u32, 1));
        let room = area.size.saturating_sub(size);
        let corners = [Size::zero(), room.x_axis(), room.y_axis(), room].map(|offset| area.top_left + offset);
        let edges = |corner: &Point| {
            let inside = Rectangle::new(*corner, size).offset(-2);
            let pixels: Vec<_> = inside
                .points()
                .map(|at| self.0.get_pixel_checked(at.x.cast_unsigned(), at.y.cast_unsigned()))
                .collect();
            pixels.windows(2).filter(|pair| pair[0] != pair[1]).count()
        };
        corners.into_iter().min_by_key(edges).unwrap_or(area.top_left)
    }

    pub fn to_png(&self) -> Vec<u8> {
        self.encode(ImageFormat::Png)
    }

    pub fn to_jpeg(&self) -> Vec<u8> {
        self.encode(ImageFormat::Jpeg)
    }

    fn encode(&self, format: ImageFormat) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        // Writing RGB to memory cannot fail.
        let _ = DynamicImage::from(self.0.clone()).write_to(&mut bytes, format);
        bytes.into_inner()
    }

    /// False if the display's size is not known, or it has turned since the screen was read.
    fn has_shape_of(&self, display: Rect) -> bool {
        let ratio = f64::from(self.0.width()) / f64::from(self.0.height());
        let display_ratio = f64::from(display.2) / f64::from(display.3);
        (ratio / display_ratio - 1.0).abs() < SHAPE_TOLERANCE
    }

    /// An area of the screen, in this picture's pixels.
    pub(super) fn place(&self, area: Rect, screen: &Screen) -> Rectangle {
        let scale = |at: i32, of: i32, to: u32| {
            (i64::from(at.clamp(0, of.max(1))) * i64::from(to) / i64::from(of.max(1))) as i32
        };
        let corner =
            |x, y| Point::new(scale(x, screen.display.2, self.0.width()), scale(y, screen.display.3, self.0.height()));
        Rectangle::with_corners(corner(area.0, area.1), corner(area.2, area.3))
    }
}

impl OriginDimensions for Picture {
    fn size(&self) -> Size {
        Size::new(self.0.width(), self.0.height())
    }
}

impl DrawTarget for Picture {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        for Pixel(at, colour) in pixels {
            if let Some(pixel) = self.0.get_pixel_mut_checked(at.x.cast_unsigned(), at.y.cast_unsigned()) {
                *pixel = Rgb([colour.r(), colour.g(), colour.b()]);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::{Node, Tree, Window};

    /// Which of the pixels at the top and at the bottom of a white picture stay white.
    fn stays_white(width: i32, height: i32) -> [bool; 2] {
        let node = Node { text: "secret".into(), bounds: Rect(0, 0, 100, 20), ..Node::default() };
        let background = vec![Window { nodes: vec![node], ..Window::default() }];
        let mut tree = Tree { background, width, height, ..Tree::default() };
        tree.redact(|text| text == "secret");
        let picture = Picture(RgbImage::from_pixel(50, 100, Rgb([255; 3]))).without_secrets(&Screen::new(&tree));
        [5, 95].map(|y| picture.0.get_pixel(25, y).0 == [255; 3])
    }

    #[test]
    fn a_secret_behind_a_dialog_is_blacked_out() {
        assert_eq!(stays_white(100, 200), [false, true]);
    }

    #[test]
    fn all_is_blacked_out_when_a_secret_cannot_be_located() {
        assert_eq!(stays_white(0, 0), [false, false]);
        assert_eq!(stays_white(200, 100), [false, false]);
    }
}
