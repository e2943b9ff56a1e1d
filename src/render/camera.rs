//! Tiles of film, and the passes that expose them.

use std::ops::Range;

use glam::{Mat3, UVec2, Vec2, Vec3, Vec4};

use super::surface::Surface;
use crate::frame::View;
use crate::gpu::{Workspace, shader_constant, shader_struct};
use crate::scene::Projection;

/// Tiles start on multiples of this, so that no cell of stars or glare lies across two.
const ROW_ALIGNMENT: u32 = 32;
/// The aureole is sampled at least this finely.
const AUREOLE_STEP_RAD: f64 = 0.007;
const MOST_AUREOLE_SAMPLES: f64 = 16.0;

shader_struct!(
    struct Camera {
        axes: Mat3,
        size: UVec2,
        focal_length_px: f32,
        aureole_samples: u32,
        focal_px: Vec2,
        centre_px: Vec2,
        numerator: Vec4,
        prism: Vec4,
        tilt: Mat3,
        untilt: Mat3,
        denominator: Vec3,
        reach: f32,
        tangential: Vec2,
        rim: f32,
    }
);
shader_struct!(
    pub(super) struct Tile {
        first_row: u32,
        rows: u32,
        first_surface_row: u32,
        weight: f32,
        keep: f32,
        sample_index: u32,
    }
);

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

pub(super) fn set(workspace: &mut Workspace, view: &View) {
    let widest_rad = if view.wraps() { std::f64::consts::PI / f64::from(view.size.y) } else { 0.0 }
        .max(1.0 / view.focal_length_px);
    let aureole_samples = (widest_rad / AUREOLE_STEP_RAD).ceil().min(MOST_AUREOLE_SAMPLES) as u32;
    let aureole_samples = if view.projection == Projection::Orthographic { 1 } else { aureole_samples };
    let camera = Camera {
        axes: view.axes.as_mat3(),
        size: view.size,
        focal_length_px: view.focal_length_px as f32,
        aureole_samples,
        focal_px: view.lens.focal_px.as_vec2(),
        centre_px: view.lens.centre_px.as_vec2(),
        numerator: view.lens.numerator.as_vec4(),
        prism: view.lens.prism.as_vec4(),
        tilt: view.lens.tilt.as_mat3(),
        untilt: view.lens.tilt.inverse().as_mat3(),
        denominator: view.lens.denominator.as_vec3(),
        reach: view.lens.reach as f32,
        tangential: view.lens.tangential.as_vec2(),
        rim: view.lens.rim as f32,
    };
    workspace.set("camera", &camera);
    let projection = match view.projection {
        Projection::Perspective | Projection::Cubemap => "PINHOLE",
        Projection::Equirect => "EQUIRECT",
        Projection::Fisheye => "FISHEYE",
        Projection::Orthographic => "PARALLEL",
    };
    workspace.switch("PROJECTION", shader_constant(projection));
    workspace.switch("IS_DISTORTED", view.lens.distorts());
    workspace.switch("HAS_WIDE_PIXELS", aureole_samples > 1);
}

/// Makes room for a tile, and returns its size in bytes.
pub(super) fn load_film(workspace: &mut Workspace, width: u32, rows: &Range<u32>, has_layers: bool) -> u64 {
    let bytes = 16 * u64::from(width) * rows.len() as u64;
    workspace.buffer("film", bytes);
    workspace.switch("HAS_FILM_LAYERS", has_layers);
    if has_layers {
        workspace.buffer("film_layers", bytes);
    }
    bytes
}

/// The surface and media passes.
pub(super) fn expose(workspace: &mut Workspace, view: &View, tile: &Tile, surface: &Surface) {
    let sky_rows = tile.first_surface_row - tile.first_row;
    if sky_rows < tile.rows {
        surface.shade(workspace, view.size.x, tile.rows - sky_rows);
    }
    workspace.switch("SEES_SURFACE", sky_rows < tile.rows);
    workspace.run("camera/media", [view.size.x, tile.rows, 1]);
}
