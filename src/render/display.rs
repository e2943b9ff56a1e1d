//! From film to the displayed picture: glare, night vision, tone curve and dither.

use std::ops::Range;

use glam::{Mat3, UVec2, Vec3};

use crate::frame::Frame;
use crate::gpu::{Readback, Shape, Workspace, shader_struct};
use crate::scene::{Projection, Scene};

/// The glare pyramid's finest level is at most this many texels on a side.
const GLARE_TEXELS: u32 = 512;
/// The share of all light that is spread over the finest level, at 512 texels.
const GLARE_SHARE: f64 = 0.004;
/// Each doubling of the angle holds this much of the last one's light, as behind a clean lens.
const GLARE_FALLOFF: f64 = 0.6;
/// The coarsest level's texels are no wider than this.
const WIDEST_GLARE_RAD: f64 = 0.16;
/// A wide pupil spreads more light, which is what makes a bright star look large. By day, only highlights spread as much.
const NIGHT_GLARE: f64 = 5.0;

shader_struct!(
    struct Display {
        white_balance: Mat3,
        gain: f32,
        rod_share: f32,
        contrast: f32,
        saturation: f32,
        glare_cell_px: u32,
        glare_share: f32,
        glare_falloff: f32,
        bloom: f32,
    }
);

shader_struct!(
    struct Sensor {
        ghost_share: Vec3,
        vignetting: f32,
        grey_electrons: f32,
        read_electrons: f32,
        seed: u32,
    }
);

/// One frame's glare pyramid.
pub(super) struct Glare {
    shape: Shape,
    cell_px: u32,
}

impl Glare {
    pub fn begin(workspace: &mut Workspace, scene: &Scene, frame: &Frame) -> Self {
        let view = &frame.samples[0].view;
        let cell_px = view.size.max_element().div_ceil(GLARE_TEXELS).next_power_of_two();
        let size: UVec2 = (view.size + cell_px - 1) / cell_px;
        let widest_texels = (WIDEST_GLARE_RAD * view.focal_length_px / f64::from(cell_px))
            .min(f64::from(size.max_element()) / 4.0);
        let shape = Shape::flat(size.x, size.y).mipped(widest_texels.max(1.0).log2() as u32 + 1);
        workspace.texture("glare_down", shape);
        workspace.texture("glare_up", shape);
        workspace.alias("glare_sampler", if view.wraps() { "wrapped" } else { "clamped" });

        // A small picture's finest level stands where a coarser one would in a large picture.
        let skipped_levels = (f64::from(GLARE_TEXELS) / f64::from(size.max_element())).log2();
        let development = &frame.development;
        let (night, flare) =
            (development.night, development.blemishes.map_or(1.0, |blemishes| blemishes.flare));
        // Glare would end at a cube's edges.
        let has_glare = f64::from(scene.camera.projection != Projection::Cubemap);
        let display = Display {
            white_balance: development.white_balance.as_mat3(),
            gain: development.grey_cd_m2.recip() as f32,
            rod_share: development.rod_share as f32,
            contrast: development.contrast as f32,
            saturation: development.saturation as f32,
            glare_cell_px: cell_px,
            glare_share: (has_glare
                * flare
                * GLARE_SHARE
                * NIGHT_GLARE.powf(night)
                * GLARE_FALLOFF.powf(skipped_levels)) as f32,
            glare_falloff: GLARE_FALLOFF as f32,
            bloom: (NIGHT_GLARE.powf(1.0 - night) - 1.0) as f32,
        };
        workspace.set("display", &display);
        let sensor = development.blemishes.map(|blemishes| Sensor {
            ghost_share: blemishes.ghost_share.as_vec3(),
            vignetting: (blemishes.corner_share.powf(-0.5) - 1.0) as f32,
            grey_electrons: blemishes.grey_electrons as f32,
            read_electrons: blemishes.read_electrons as f32,
            seed: blemishes.seed,
        });
        workspace.switch("HAS_SENSOR", sensor.is_some());
        workspace.set("sensor", &sensor.unwrap_or_default());
        Self { shape, cell_px }
    }

    /// Takes in the tile that is on the film.
    pub fn gather(&self, workspace: &mut Workspace, rows: &Range<u32>) {
        workspace.name_level("glare_target", "glare_down", 0);
        workspace
            .run("display/reduce_film", [self.shape.size.x, (rows.len() as u32).div_ceil(self.cell_px), 1]);
    }

    /// Blurs the whole frame, once all its tiles are in.
    pub fn spread(&self, workspace: &mut Workspace) {
        let coarsest = self.shape.levels - 1;
        workspace.switch("IS_GOING_UP", false);
        for level in 1..=coarsest {
            workspace.name_level("glare_source", "glare_down", level - 1);
            workspace.alias("glare_own_level", "glare_source");
            let size = workspace.name_level("glare_target", "glare_down", level);
            workspace.run("display/blur_glare", size);
        }
        workspace.switch("IS_GOING_UP", true);
        workspace.name_level("glare", "glare_down", coarsest);
        for level in (0..coarsest).rev() {
            workspace.alias("glare_source", "glare");
            workspace.name_level("glare_own_level", "glare_down", level);
            let size = workspace.name_level("glare_target", "glare_up", level);
            workspace.run("display/blur_glare", size);
            workspace.alias("glare", "glare_target");
        }
    }
}

/// Develops the tile that is on the film.
pub(super) fn develop(
    workspace: &mut Workspace,
    width: u32,
    rows: &Range<u32>,
    sample_bytes: u32,
) -> Readback {
    let groups = (width * rows.len() as u32).div_ceil(4);
    let bytes = u64::from(12 * sample_bytes) * u64::from(groups);
    workspace.buffer("picture", bytes);
    workspace.switch("HAS_16_BITS", sample_bytes == 2);
    workspace.run("display/develop", [groups, 1, 1]);
    workspace.read("picture", bytes)
}
