//! From film to the displayed picture: glare, night vision, tone curve and dither.

use glam::UVec2;

use super::shaders::display::{Bindings, BlurGlareKernel, DevelopKernel, Display, ReduceFilmKernel, Sensor};
use super::shaders::{camera, film};
use crate::frame::Frame;
use crate::gpu::{Buffer, Gpu, Readback, Recorder, Sampler, Shape, Texture};
use crate::scene::Projection;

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

/// The memory that these passes keep from frame to frame.
#[derive(Default)]
pub(super) struct Darkroom {
    pyramids: [Texture; 2],
    picture: Buffer<u32>,
}

/// One frame on its way to the display.
pub(super) struct Developing {
    display: Bindings,
    /// The glare pyramid: as it is reduced, and as it is spread again.
    down: Texture,
    up: Texture,
    sample_bytes: u32,
}

impl Darkroom {
    pub fn begin(&mut self, gpu: &Gpu, frame: &Frame) -> Developing {
        let view = &frame.samples[0].view;
        let cell_px = view.size.max_element().div_ceil(GLARE_TEXELS).next_power_of_two();
        let size: UVec2 = (view.size + cell_px - 1) / cell_px;
        let widest_texels = (WIDEST_GLARE_RAD * view.focal_length_px / f64::from(cell_px))
            .min(f64::from(size.max_element()) / 4.0);
        let shape = Shape::flat(size.x, size.y).mipped(widest_texels.max(1.0).log2() as u32 + 1);
        let [down, up] = self.pyramids.each_mut().map(|pyramid| pyramid.fit(gpu, shape));

        // A small picture's finest level stands where a coarser one would in a large picture.
        let skipped_levels = (f64::from(GLARE_TEXELS) / f64::from(size.max_element())).log2();
        let development = &frame.development;
        let (night, flare) =
            (development.night, development.blemishes.map_or(1.0, |blemishes| blemishes.flare));
        // Glare would end at a cube's edges.
        let has_glare = f64::from(frame.world.film.projection != Projection::Cubemap);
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
        let sensor = development.blemishes.map(|blemishes| Sensor {
            ghost_share: blemishes.ghost_share.as_vec3(),
            vignetting: (blemishes.corner_share.powf(-0.5) - 1.0) as f32,
            grey_electrons: blemishes.grey_electrons as f32,
            read_electrons: blemishes.read_electrons as f32,
            seed: blemishes.seed,
        });
        let display = Bindings {
            display,
            glare_sampler: if view.wraps() { Sampler::Wrapped } else { Sampler::Clamped },
            has_sensor: sensor.is_some(),
            sensor: sensor.unwrap_or_default(),
        };
        Developing { display, down, up, sample_bytes: frame.world.film.sample_bytes }
    }

    /// Of the tile that is on the film.
    pub fn develop(
        &mut self,
        recorder: &mut Recorder,
        developing: &Developing,
        glare: &Texture,
        camera: &camera::Bindings,
        film: &film::Bindings,
    ) -> Readback {
        // Four pixels fill a whole number of words.
        let groups = (camera.camera.size.x * film.tile.rows).div_ceil(4);
        let words = 3 * developing.sample_bytes * groups;
        let (display, picture) = (&developing.display, &self.picture.fit(&recorder.gpu, words));
        let has_16_bits = developing.sample_bytes == 2;
        recorder.run([groups, 1, 1], DevelopKernel { camera, film, display, glare, picture, has_16_bits });
        recorder.read(picture, words)
    }
}

impl Developing {
    /// Takes the tile that is on the film into the glare.
    pub fn gather(&self, recorder: &mut Recorder, camera: &camera::Bindings, film: &film::Bindings) {
        recorder.run(
            [self.down.size().x, film.tile.rows.div_ceil(self.display.display.glare_cell_px), 1],
            ReduceFilmKernel { camera, film, display: &self.display, glare_target_out: &self.down.level(0) },
        );
    }

    /// The glare of the whole frame, once all its tiles are in.
    pub fn spread(&self, recorder: &mut Recorder) -> Texture {
        let mut blur =
            |glare_source: &Texture, glare_own_level: &Texture, target: Texture, is_going_up: bool| {
                let display = &self.display;
                recorder.run(
                    target.size(),
                    BlurGlareKernel {
                        display,
                        glare_source,
                        glare_own_level,
                        glare_target_out: &target,
                        is_going_up,
                    },
                );
                target
            };
        let levels = self.down.level_count();
        let coarsest = (1..levels)
            .fold(self.down.level(0), |finer, level| blur(&finer, &finer, self.down.level(level), false));
        (0..levels - 1).rev().fold(coarsest, |coarser, level| {
            blur(&coarser, &self.down.level(level), self.up.level(level), true)
        })
    }
}
