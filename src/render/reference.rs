//! The path tracer: slow ground truth over the same air, clouds and surfaces.

use super::Instant;
use super::shaders::film;
use super::shaders::reference::{Bindings, Journey, TraceKernel, Tracing};
use crate::gpu::{Buffer, GpuError, Recorder, Unused};
use crate::scene::{Quality, Scene};

/// Between two looks at whether every pixel is done.
const PASSES_PER_ROUND: u32 = 16;

#[derive(Default)]
pub(super) struct PathTracer {
    journeys: Buffer<Journey>,
}

impl PathTracer {
    /// At reference quality, traces all the paths of a tile, for the media pass to put on the film in place of its
    /// own light.
    pub fn trace(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        instant: &Instant,
        film: &film::Bindings,
    ) -> Result<Bindings, GpuError> {
        if scene.output.quality != Quality::Reference {
            return Ok(Bindings::unused());
        }
        let Instant { base, atmosphere, terrain, celestial, clouds, water, camera, .. } = instant;
        let (width, rows) = (camera.camera.size.x, film.tile.rows);
        let reference = Bindings {
            is_path_traced: true,
            tracing: Tracing { paths_per_pixel: scene.output.samples, seed: scene.seed as u32 },
            journeys: self.journeys.fit(&recorder.gpu, width * rows),
        };
        for pass in 0_u32.. {
            let unfinished = &Buffer::zeroed(&recorder.gpu, 1);
            let kernel = TraceKernel {
                base,
                atmosphere,
                terrain,
                celestial,
                clouds,
                water,
                camera,
                film,
                unfinished,
                reference: &reference,
                pass_number: pass.min(1),
            };
            recorder.run([width, rows, 1], kernel);
            recorder.submit();
            if (pass + 1) % PASSES_PER_ROUND == 0 && recorder.read(unfinished, 1).wait()?[0] == 0 {
                break;
            }
        }
        Ok(reference)
    }
}
