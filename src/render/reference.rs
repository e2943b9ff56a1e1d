//! The path tracer: slow ground truth over the same air, clouds and surfaces.

use super::Instant;
use super::shaders::film;
use super::shaders::reference::{Bindings, PathState, TraceKernel, Tracing};
use crate::frame::World;
use crate::gpu::{Buffer, GpuError, Recorder, Shape, Texture, Unused};
use crate::scene::Quality;

/// Between two looks at whether every pixel is done.
const PASSES_PER_ROUND: u32 = 16;
/// A row that is read back is a multiple of 256 bytes.
const SHORTEST_READ_TEXELS: u32 = 64;

#[derive(Default)]
pub(super) struct PathTracer {
    path_states: Buffer<PathState>,
}

impl PathTracer {
    /// At reference quality, traces all the paths of a tile, for the media pass to put on the film in place of its
    /// own light.
    pub fn trace(
        &mut self,
        recorder: &mut Recorder,
        world: &World,
        instant: &Instant,
        film: &film::Bindings,
    ) -> Result<Bindings, GpuError> {
        if world.film.quality != Quality::Reference {
            return Ok(Bindings::unused());
        }
        let Instant { base, atmosphere, terrain, celestial, clouds, media, water, camera, .. } = instant;
        let (width, rows) = (camera.camera.size.x, film.tile.rows);
        let reference = Bindings {
            is_path_traced: true,
            tracing: Tracing { paths_per_pixel: world.film.paths_per_pixel, seed: world.seed as u32 },
            path_states: self.path_states.fit(&recorder.gpu, width * rows),
        };
        for pass in 0_u32.. {
            let unfinished_out =
                &Texture::zeroed(&recorder.gpu, Shape::flat(SHORTEST_READ_TEXELS, 1).scalar());
            let kernel = TraceKernel {
                base,
                atmosphere,
                terrain,
                celestial,
                clouds,
                media,
                water,
                camera,
                film,
                unfinished_out,
                reference: &reference,
                pass_number: pass.min(1),
            };
            recorder.run([width, rows, 1], kernel);
            recorder.submit();
            if (pass + 1) % PASSES_PER_ROUND == 0
                && recorder.read_texture(unfinished_out).wait()?.texels()[0][0] == 0.0
            {
                break;
            }
        }
        Ok(reference)
    }
}
