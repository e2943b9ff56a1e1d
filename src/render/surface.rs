//! The passes that find and shade the land and water in a tile.

use std::f64::consts::FRAC_PI_2;

use super::Instant;
use super::shaders::surface::{
    Bindings, FindCornersKernel, MIRRORED_LAYER, MirrorBeyondKernel, MirrorKernel, Reflection,
    ShadePixelsKernel,
};
use super::shaders::{celestial, film, terrain, water};
use crate::frame::{View, World};
use crate::gpu::{Buffer, Recorder, Shape, Texture, Unused};
use crate::scene::Quality;

/// Which of those passes an instant needs.
pub(super) fn prepare(
    terrain: &terrain::Bindings,
    celestial: &celestial::Bindings,
    water: &water::Bindings,
) -> Bindings {
    Bindings {
        has_relief: terrain.has_terrain || (water.has_crests && water.has_sea),
        has_mirror_pass: water.has_water
            && (water.has_calm_water || celestial.has_mirrored_stars || terrain.has_terrain),
    }
}

/// The rows above this one see only sky. `crests_rad` is the greatest altitude at which waves are seen.
pub(super) fn first_row(view: &View, terrain: &terrain::Bindings, crests_rad: f64) -> u32 {
    let is_overlooked = terrain.has_terrain && f64::from(terrain.terrain.top_m) > view.position_m.z;
    view.first_row_below(if is_overlooked { FRAC_PI_2 } else { crests_rad })
}

/// The memory that these passes keep from tile to tile.
#[derive(Default)]
pub(super) struct Surface {
    corners: Buffer<f32>,
    reflections: Buffer<Reflection>,
    layers: Texture,
}

impl Surface {
    /// The surface in each pixel, from the first row that may see any. None if the tile sees only sky.
    pub fn shade(
        &mut self,
        recorder: &mut Recorder,
        world: &World,
        instant: &Instant,
        film: &film::Bindings,
    ) -> Option<Texture> {
        let Instant {
            base, atmosphere, terrain, sky, celestial, clouds, media, water, camera, surface, ..
        } = instant;
        let (width, rows) =
            (camera.camera.size.x, film.tile.first_row + film.tile.rows - film.tile.first_surface_row);
        if rows == 0 {
            return None;
        }
        let (gpu, shape) = (&recorder.gpu, Shape::flat(width, rows));
        let surface_reflections =
            &if surface.has_mirror_pass { self.reflections.fit(gpu, width * rows) } else { Buffer::unused() };
        let surface_out =
            &self.layers.fit(gpu, shape.stacked(MIRRORED_LAYER + u32::from(surface.has_mirror_pass)));
        let surface_corners = &if surface.has_relief {
            self.corners.fit(gpu, (width + 1) * (rows + 1))
        } else {
            Buffer::unused()
        };
        if surface.has_relief {
            recorder.run(
                [width + 1, rows + 1, 1],
                FindCornersKernel { base, terrain, water, camera, film, surface_corners },
            );
        }
        let shade = ShadePixelsKernel {
            base,
            atmosphere,
            terrain,
            sky,
            clouds,
            media,
            water,
            camera,
            film,
            surface,
            surface_corners,
            surface_reflections,
            surface_out,
            // One crest against another shows less than one ridge against another.
            edge_samples: if world.film.quality == Quality::Draft || !terrain.has_terrain { 2 } else { 4 },
        };
        recorder.run(shape.size, shade);
        if water.has_calm_water || celestial.has_mirrored_stars {
            let beyond =
                MirrorBeyondKernel { base, atmosphere, celestial, water, camera, film, surface_reflections };
            recorder.run(shape.size, beyond);
        }
        if surface.has_mirror_pass {
            let mirror = MirrorKernel {
                base,
                atmosphere,
                terrain,
                sky,
                celestial,
                clouds,
                media,
                water,
                camera,
                film,
                surface_reflections,
                surface_out,
                is_for_rough_water: false,
            };
            recorder.run(shape.size, mirror);
        }
        Some(surface_out.clone())
    }
}
