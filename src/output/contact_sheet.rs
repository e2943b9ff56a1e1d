//! Many pictures at a glance, each with a caption.

use glam::{UVec2, Vec2, Vec3};

use super::Still;
use super::letters::{self, Letters};
use crate::light::srgb;

const MOST_PICTURES: usize = 48;
const WIDTH_PX: u32 = 1920;
const GAP_PX: u32 = 6;
const CAPTION_PX: u32 = 20;
const PAPER: [u8; 3] = [32; 3];
const INK: [u8; 3] = [235; 3];

/// A grid of pictures, filled one by one.
pub struct ContactSheet {
    sheet: Still,
    captions: Letters,
    columns: u32,
    picture_size: UVec2,
    /// With its caption and a gap.
    cell_size: UVec2,
    count: u32,
}

impl ContactSheet {
    /// The frames that a sheet has room for. The first and the last are among them.
    pub fn choose(frames: &[u32]) -> Vec<u32> {
        let count = frames.len().min(MOST_PICTURES);
        (0..count).map(|place| frames[place * (frames.len() - 1) / (count - 1).max(1)]).collect()
    }

    /// An empty sheet for `count` frames of about one size, with so many lines under each.
    pub fn new(frame_size: UVec2, count: usize, columns: Option<usize>, lines: usize) -> Self {
        let columns = columns.map_or((count as f32 * 0.75).sqrt().ceil() as u32, |columns| columns as u32);
        let picture_size = fitted(frame_size, UVec2::splat((WIDTH_PX - GAP_PX) / columns - GAP_PX));
        let cell_size =
            UVec2::new(picture_size.x.max(2 * CAPTION_PX), picture_size.y + CAPTION_PX * lines as u32)
                + GAP_PX;
        let size = cell_size * UVec2::new(columns, (count as u32).div_ceil(columns)) + GAP_PX;
        let sheet = Still { size, pixels: vec![PAPER; size.element_product() as usize], stamp: None };
        Self { sheet, captions: Letters::default(), columns, picture_size, cell_size, count: 0 }
    }

    /// The smallest size that has just the shape of a frame, and fills a picture of the sheet.
    pub fn sufficient_size(&self, frame_size: UVec2) -> UVec2 {
        let most = (frame_size / fitted(frame_size, self.picture_size)).min_element();
        frame_size / (1..=most).rfind(|&divisor| frame_size % divisor == UVec2::ZERO).unwrap_or(1)
    }

    /// Adds the next frame, averaged in linear light so that stars and glints keep their share.
    pub fn push(&mut self, caption: &[String], frame: &Still) {
        let corner =
            self.cell_size * UVec2::new(self.count % self.columns, self.count / self.columns) + GAP_PX;
        let size = fitted(frame.size, self.picture_size);
        for place in (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y))) {
            let [from, to] = [place, place + 1].map(|edge| edge * frame.size / size);
            let rows = (from.y..to.y)
                .map(|y| &frame.pixels[(y * frame.size.x) as usize..][from.x as usize..to.x as usize]);
            let sum: Vec3 = rows.flatten().copied().map(srgb::decode).sum();
            let mean = sum / (to - from).element_product() as f32;
            let at = corner + place;
            self.sheet.pixels[(at.y * self.sheet.size.x + at.x) as usize] = srgb::encode(mean);
        }
        for (line, text) in caption.iter().enumerate() {
            let below_px = self.picture_size.y as f32 + (0.8 + line as f32) * CAPTION_PX as f32;
            let fitting_px = (self.cell_size.x - GAP_PX) as f32 / Letters::width_per_height(text);
            self.captions.write(
                text,
                corner.as_vec2() + Vec2::Y * below_px,
                fitting_px.min(0.75 * CAPTION_PX as f32),
            );
        }
        self.count += 1;
    }

    /// The finished sheet.
    pub fn finish(mut self) -> Still {
        let captions = letters::coverage(self.sheet.size, self.captions.path.finish());
        letters::ink(self.sheet.pixels.as_flattened_mut().iter_mut(), captions.data(), INK, 1.0);
        self.sheet
    }
}

/// Shrunk, if need be, to fit in `room`.
fn fitted(size: UVec2, room: UVec2) -> UVec2 {
    let shrink = (room.as_vec2() / size.as_vec2()).min_element().min(1.0);
    (size.as_vec2() * shrink).round().as_uvec2().max(UVec2::ONE)
}
