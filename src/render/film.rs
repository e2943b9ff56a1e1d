//! The film, one tile at a time, and the pass that exposes it to the media.

use std::ops::Range;

use glam::{UVec2, Vec4};

use super::Instant;
use super::shaders::expose::MediaKernel;
use super::shaders::film::{Bindings, Tile};
use super::shaders::{correction, reference};
use crate::gpu::{Buffer, Gpu, Recorder, Texture, Unused};

/// Tiles start on multiples of this, so that no cell of stars or glare lies across two.
const ROW_ALIGNMENT: u32 = 32;

impl Tile {
    pub fn of_rows(rows: &Range<u32>) -> Self {
        Self { first_row: rows.start, rows: rows.len() as u32, ..Default::default() }
    }

    pub fn for_sample(rows: &Range<u32>, first_surface_row: u32, index: usize, count: usize) -> Self {
        Self {
            first_surface_row: first_surface_row.clamp(rows.start, rows.end),
            weight: 1.0 / count as f32,
            keep: f32::from(index > 0),
            sample_index: index as u32,
            ..Self::of_rows(rows)
        }
    }
}

/// The rows of each tile.
pub(super) fn bands(size: UVec2, tile_pixels: u32) -> Vec<Range<u32>> {
    let most_rows = tile_pixels / size.x;
    let rows = if most_rows >= size.y { size.y } else { (most_rows / ROW_ALIGNMENT).max(1) * ROW_ALIGNMENT };
    (0..size.y).step_by(rows as usize).map(|first| first..(first + rows).min(size.y)).collect()
}

#[derive(Default)]
pub(super) struct Film {
    radiance: Buffer<Vec4>,
    layers: Buffer<Vec4>,
    splat_sums: Buffer<u32>,
}

impl Film {
    /// For what is finer than a pixel. Each pass that uses them leaves them clear.
    pub fn splat_sums(&mut self, gpu: &Gpu, width: u32, rows: &Range<u32>) -> Buffer<u32> {
        self.splat_sums.fit(gpu, 4 * width * rows.len() as u32)
    }

    /// Makes room for a tile.
    pub fn load(&mut self, gpu: &Gpu, width: u32, rows: &Range<u32>, has_layers: bool) -> Bindings {
        let pixels = width * rows.len() as u32;
        Bindings {
            tile: Tile::of_rows(rows),
            film: self.radiance.fit(gpu, pixels),
            film_layers: if has_layers { self.layers.fit(gpu, pixels) } else { Buffer::unused() },
            has_film_layers: has_layers,
        }
    }
}

/// Puts air, fog and cloud in front of the surface, if the tile sees any, and adds that to the film.
pub(super) fn expose(
    recorder: &mut Recorder,
    instant: &Instant,
    film: &Bindings,
    surface_layers: Option<Texture>,
    (reference, correction): (&reference::Bindings, &correction::Bindings),
) {
    let Instant { base, atmosphere, terrain, sky, celestial, clouds, media, camera, surface, .. } = instant;
    let kernel = MediaKernel {
        base,
        atmosphere,
        terrain,
        sky,
        celestial,
        clouds,
        media,
        camera,
        film,
        surface,
        reference,
        correction,
        sees_surface: surface_layers.is_some(),
        surface_layers: &surface_layers.unwrap_or_else(Texture::unused),
        is_for_rough_water: false,
        has_wide_pixels: camera.camera.aureole_samples > 1,
    };
    recorder.run([camera.camera.size.x, film.tile.rows, 1], kernel);
}
