//! The path tracer: slow ground truth over the same air, clouds and surfaces.

use glam::Vec3;

use super::camera::Tile;
use super::world::Packed;
use crate::gpu::{GpuError, Workspace, shader_struct};
use crate::scene::Scene;

/// Between two looks at whether every pixel is done.
const PASSES_PER_ROUND: u32 = 16;

shader_struct!(
    struct Tracing {
        paths_per_pixel: u32,
        seed: u32,
    }
);
shader_struct!(
    struct Journey {
        weight: Packed,
        origin_m: Vec3,
        height_m: f32,
        direction: Vec3,
        dice: u32,
        radiance: Vec3,
        paths: u32,
        bounces: u32,
    }
);

/// Gives the uniforms that only switched-off code names a value of the right size.
pub(super) fn set_unused(workspace: &mut Workspace) {
    workspace.set("tracing", &Tracing::default());
}

/// Traces all the paths of a tile, for the media pass to put on the film in place of its own light.
pub(super) fn trace(workspace: &mut Workspace, scene: &Scene, tile: &Tile) -> Result<(), GpuError> {
    let width = scene.output.size.x;
    workspace.set("tracing", &Tracing { paths_per_pixel: scene.output.samples, seed: scene.seed as u32 });
    workspace.buffer(
        "journeys",
        <Journey as encase::ShaderSize>::SHADER_SIZE.get() * u64::from(width * tile.rows),
    );
    let mut has_begun = false;
    loop {
        for _ in 0..PASSES_PER_ROUND {
            workspace.set("unfinished", &0_u32);
            workspace.run_pass("reference/trace", [width, tile.rows, 1], u32::from(has_begun));
            workspace.submit();
            has_begun = true;
        }
        if workspace.read("unfinished", 4).wait()?[0] == 0 {
            return Ok(());
        }
    }
}
