//! A sequence at a glance: small pictures of evenly spaced frames, with their numbers.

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
    count: u32,
}

impl ContactSheet {
    /// The frames that a sheet has room for. The first and the last are among them.
    pub fn choose(frames: &[u32]) -> Vec<u32> {
        let count = frames.len().min(MOST_PICTURES);
        (0..count).map(|place| frames[place * (frames.len() - 1) / (count - 1).max(1)]).collect()
    }

    /// An empty sheet for `count` frames of one size.
    pub fn new(frame_size: UVec2, count: usize) -> Self {
        let columns = (count as f32 * 0.75).sqrt().ceil() as u32;
        let room_px = (WIDTH_PX - GAP_PX) / columns - GAP_PX;
        let shrink = (room_px as f32 / frame_size.max_element() as f32).min(1.0);
        let picture_size = (frame_size.as_vec2() * shrink).round().as_uvec2().max(UVec2::ONE);
        let size = cell(picture_size) * UVec2::new(columns, (count as u32).div_ceil(columns)) + GAP_PX;
        let sheet = Still { size, pixels: vec![PAPER; size.element_product() as usize], stamp: None };
        Self { sheet, captions: Letters::default(), columns, picture_size, count: 0 }
    }

    /// Adds the next frame, averaged in linear light so that stars and glints keep their share.
    pub fn push(&mut self, number: u32, frame: &Still) {
        let corner = cell(self.picture_size)
            * UVec2::new(self.count % self.columns, self.count / self.columns)
            + GAP_PX;
        for place in
            (0..self.picture_size.y).flat_map(|y| (0..self.picture_size.x).map(move |x| UVec2::new(x, y)))
        {
            let [from, to] = [place, place + 1].map(|edge| edge * frame.size / self.picture_size);
            let rows = (from.y..to.y)
                .map(|y| &frame.pixels[(y * frame.size.x) as usize..][from.x as usize..to.x as usize]);
            let sum: Vec3 = rows.flatten().copied().map(srgb::decode).sum();
            let mean = sum / (to - from).element_product() as f32;
            let at = corner + place;
            self.sheet.pixels[(at.y * self.sheet.size.x + at.x) as usize] = srgb::encode(mean);
        }
        let baseline = corner.as_vec2() + Vec2::Y * (self.picture_size.y as f32 + 0.8 * CAPTION_PX as f32);
        self.captions.write(&number.to_string(), baseline, 0.75 * CAPTION_PX as f32);
        self.count += 1;
    }

    /// The finished sheet.
    pub fn finish(mut self) -> Still {
        let captions = letters::coverage(self.sheet.size, self.captions.path.finish());
        letters::ink(self.sheet.pixels.as_flattened_mut().iter_mut(), captions.data(), INK, 1.0);
        self.sheet
    }
}

fn cell(picture_size: UVec2) -> UVec2 {
    UVec2::new(picture_size.x.max(2 * CAPTION_PX), picture_size.y + CAPTION_PX) + GAP_PX
}
