//! Text as outlines, and ink on a picture.

use glam::Vec2;
use tiny_skia::{FillRule, Mask, Path, PathBuilder, Transform};

/// Takes in glyphs' outlines at a pen's place.
#[derive(Default)]
pub(super) struct Letters {
    pub path: PathBuilder,
    pen: Vec2,
    px_per_unit: f32,
}

fn font() -> ttf_parser::Face<'static> {
    ttf_parser::Face::parse(epaint_default_fonts::UBUNTU_LIGHT, 0).expect("the embedded font is whole")
}

impl Letters {
    pub fn width_per_height(text: &str) -> f32 {
        let mut trial = Self::default();
        trial.write(text, Vec2::ZERO, 1.0);
        trial.pen.x
    }

    /// Adds a line of text whose baseline starts at `start`.
    pub fn write(&mut self, text: &str, start: Vec2, height_px: f32) {
        let font = font();
        (self.pen, self.px_per_unit) = (start, height_px / f32::from(font.units_per_em()));
        for glyph in text.chars().filter_map(|letter| font.glyph_index(letter)) {
            font.outline_glyph(glyph, self);
            self.pen.x += f32::from(font.glyph_hor_advance(glyph).unwrap_or_default()) * self.px_per_unit;
        }
    }

    fn place(&self, x: f32, y: f32) -> Vec2 {
        self.pen + Vec2::new(x, -y) * self.px_per_unit
    }
}

impl ttf_parser::OutlineBuilder for Letters {
    fn move_to(&mut self, x: f32, y: f32) {
        let to = self.place(x, y);
        self.path.move_to(to.x, to.y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let to = self.place(x, y);
        self.path.line_to(to.x, to.y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (by, to) = (self.place(x1, y1), self.place(x, y));
        self.path.quad_to(by.x, by.y, to.x, to.y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (first, second, to) = (self.place(x1, y1), self.place(x2, y2), self.place(x, y));
        self.path.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

/// How much of each pixel the paths cover.
pub(super) fn coverage(size: glam::UVec2, paths: impl IntoIterator<Item = Path>) -> Mask {
    let mut mask = Mask::new(size.x, size.y).expect("a picture is not empty");
    for path in paths {
        mask.fill_path(&path, FillRule::Winding, true, Transform::identity());
    }
    mask
}

/// Lays ink on the red, green and blue of each pixel in turn, as far as it covers them.
pub(super) fn ink<'a>(
    codes: impl Iterator<Item = &'a mut u8>,
    coverage: &[u8],
    colour: [u8; 3],
    opacity: f32,
) {
    for (code, (ink, cover)) in codes.zip(coverage.iter().flat_map(|&cover| colour.map(|ink| (ink, cover)))) {
        let share = opacity * f32::from(cover) / 255.0;
        *code = (f32::from(*code) * (1.0 - share) + f32::from(ink) * share).round() as u8;
    }
}
