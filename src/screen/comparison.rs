//! Compares a screenshot with a stored one, and draws the difference.

use image::{Rgb, RgbImage, imageops};

use super::{Picture, Rect, Screen};

const DIFFERENT: Rgb<u8> = Rgb([230, 0, 120]);
const GAP: u32 = 12;

pub struct Difference {
    /// The percentage of pixels that differ.
    pub percent: f64,
    /// The stored picture, the new one, and the differing pixels, side by side.
    pub picture: Picture,
}

impl Picture {
    /// A PNG or a JPEG.
    pub fn from_file(bytes: &[u8]) -> Result<Self, String> {
        image::load_from_memory(bytes).map(|image| Self(image.into_rgb8())).map_err(|error| error.to_string())
    }

    pub fn dimensions(&self) -> (u32, u32) {
        self.0.dimensions()
    }

    /// An area of the screen that this is a picture of.
    pub fn cropped(&self, area: Rect, screen: &Screen) -> Self {
        let area = self.place(area, screen);
        let (x, y) = (area.top_left.x.cast_unsigned(), area.top_left.y.cast_unsigned());
        // A place takes in the pixels of its far edges, which a screen's area does not.
        let [width, height] = [area.size.width, area.size.height].map(|side| side.saturating_sub(1).max(1));
        Self(imageops::crop_imm(&self.0, x, y, width, height).to_image())
    }

    /// Two pixels are alike if their colours are within this share of the distance from black to white.
    pub fn difference_from(&self, stored: &Self, color_tolerance: f64) -> Difference {
        let (width, height) = (self.0.width().max(stored.0.width()), self.0.height().max(stored.0.height()));
        let most = (color_tolerance * 255.0).powi(2) * 3.0;
        let mut different = 0_u32;
        let marked = RgbImage::from_fn(width, height, |x, y| {
            let pixels = self.0.get_pixel_checked(x, y).zip(stored.0.get_pixel_checked(x, y));
            let distance = |own: &Rgb<u8>, other: &Rgb<u8>| {
                own.0.iter().zip(other.0).map(|(own, other)| f64::from(own.abs_diff(other)).powi(2)).sum::<f64>()
            };
            match pixels {
                Some((own, other)) if own == other || distance(own, other) <= most => {
                    Rgb(own.0.map(|part| 191 + part / 4))
                }
                _ => {
                    different += 1;
                    DIFFERENT
                }
            }
        });
        let mut all = RgbImage::from_pixel(3 * width + 2 * GAP, height, Rgb([128; 3]));
        for (part, index) in [&stored.0, &self.0, &marked].into_iter().zip(0..) {
            imageops::replace(&mut all, part, i64::from(index * (width + GAP)), 0);
        }
        Difference {
            percent: 100.0 * f64::from(different) / (f64::from(width) * f64::from(height)),
            picture: Self(all),
        }
    }
}
