//! Each instant's table of the light that the air scatters toward the camera.

use super::shaders::sky::{Bindings, MakeTableKernel, SKY_AZIMUTHS, SKY_BLOCKS, SKY_ROWS};
use super::shaders::{atmosphere, base, media, terrain};
use crate::frame::World;
use crate::gpu::{Recorder, Shape, Texture};

/// Slices of distance in the table, when media or hills stand part of the way along its rays.
const SLICES: u32 = 32;

#[derive(Default)]
pub(super) struct Sky {
    table: Texture,
}

impl Sky {
    pub fn prepare(
        &mut self,
        recorder: &mut Recorder,
        world: &World,
        base: &base::Bindings,
        atmosphere: &atmosphere::Bindings,
        terrain: &terrain::Bindings,
        media: &media::Bindings,
    ) -> Bindings {
        let has_path_slices = !world.clouds.is_empty() || terrain.has_terrain || media.has_scattering_media;
        let width = SKY_AZIMUTHS * (base.light_count + u32::from(base.is_eclipsed));
        let height = SKY_ROWS * (1 + u32::from(base.has_water_viewpoint));
        let slices = 1 + if has_path_slices { SLICES } else { 1 };
        let sky_table = self.table.fit(&recorder.gpu, Shape::flat(width, height).deep(slices * SKY_BLOCKS));
        let sky = Bindings { sky_table, has_path_slices };
        recorder.run(
            [width, height, 1],
            MakeTableKernel { base, atmosphere, terrain, sky: &sky, sky_table_out: &sky.sky_table },
        );
        sky
    }
}
