//! The path tracer: slow ground truth over the same air, clouds and surfaces.

use super::Instant;
use super::shaders::film;
use super::shaders::reference::{
    Bindings, CLOUD_EXAMPLES, PathState, SampleCloudKernel, TraceKernel, Tracing,
};
use crate::frame::World;
use crate::gpu::{Buffer, GpuError, Mapped, Recorder, Shape, Texture, Unused};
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
        until_finished(recorder, |recorder, pass_number, unfinished_out| {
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
                pass_number,
            };
            recorder.run([width, rows, 1], kernel);
        })?;
        Ok(reference)
    }
}

/// Runs a kernel until it leaves no path unfinished. Its pass is 0 at first, and 1 from then on.
fn until_finished(
    recorder: &mut Recorder,
    run: impl Fn(&mut Recorder, u32, &Texture),
) -> Result<(), GpuError> {
    for pass in 0_u32.. {
        let unfinished = &Texture::zeroed(&recorder.gpu, Shape::flat(SHORTEST_READ_TEXELS, 1).scalar());
        run(recorder, pass.min(1), unfinished);
        recorder.submit();
        if (pass + 1) % PASSES_PER_ROUND == 0
            && recorder.read_texture(unfinished).wait()?.texels()[0][0] == 0.0
        {
            break;
        }
    }
    Ok(())
}

/// Examples of the light in an instant's one layer of cloud, as `shaders/reference/sample_cloud.wesl` lays them out.
pub(super) fn sample_cloud(recorder: &mut Recorder, instant: &Instant) -> Result<Mapped, GpuError> {
    let Instant { base, atmosphere, clouds, media, .. } = instant;
    let cloud_examples = &Buffer::zeroed(&recorder.gpu, CLOUD_EXAMPLES);
    let example_paths = &Buffer::zeroed(&recorder.gpu, CLOUD_EXAMPLES);
    until_finished(recorder, |recorder, pass_number, unfinished_out| {
        let kernel = SampleCloudKernel {
            base,
            atmosphere,
            clouds,
            media,
            cloud_examples,
            example_paths,
            unfinished_out,
            pass_number,
            is_for_rough_water: false,
        };
        recorder.run([CLOUD_EXAMPLES, 1, 1], kernel);
    })?;
    recorder.read(cloud_examples, CLOUD_EXAMPLES).wait()
}
