//! Probes of the whole sky, from the same shaders as the picture: for light meters, and for rough water to reflect.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DVec3, UVec2, Vec4};

use super::Instant;
use super::mips::make_mips;
use super::reference::{Cells, PathTracer};
use super::shaders::celestial::{Disc, SCREEN_TEXELS};
use super::shaders::probe::{DiscKernel, ScreenKernel, SkyKernel, TracedSkyKernel};
use crate::frame::{FilmStock, Light, TimeSample, World};
use crate::gpu::{Buffer, Gpu, GpuError, Mapped, Readback, Recorder, Shape, Texture};
use crate::light::spectrum::LUMINANCE;
use crate::scene::Quality;

const AZIMUTHS: u32 = 256;
const ALTITUDES: u32 = 96;
/// The horizon's colour is the mean of the sky below this altitude.
const HORIZON_BAND_RAD: f64 = 0.035;

/// A distant lamp that stands in for a disc.
#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    /// Toward it, as the camera sees it.
    pub direction: DVec3,
    /// On a surface that faces it, in linear Rec. 709.
    pub illuminance_rgb_lux: DVec3,
    /// Its true size.
    pub angular_diameter_deg: f64,
}

/// The light at the camera.
#[derive(Clone, Copy, Debug)]
pub struct Metered {
    /// From the sky and clouds on a level surface, without the discs.
    pub diffuse_horizontal_lux: f64,
    /// In cd/m².
    pub zenith_rgb: DVec3,
    /// In cd/m², the mean all round of the lowest two degrees.
    pub horizon_rgb: DVec3,
    /// The sun's disc.
    pub sun: Lamp,
    /// The moon's disc.
    pub moon: Lamp,
}

impl Metered {
    /// From the sun's disc, on a surface that faces it.
    pub fn direct_normal_lux(&self) -> f64 {
        self.sun.illuminance_rgb_lux.dot(LUMINANCE)
    }
}

pub(super) struct PendingLight {
    sky: Readback,
    discs: [(Light, Readback); 2],
}

fn probe_sky(recorder: &mut Recorder, instant: &Instant, probe_out: &Texture, is_for_rough_water: bool) {
    let Instant { base, atmosphere, terrain, sky, celestial, clouds, media, .. } = instant;
    let kernel =
        SkyKernel { base, atmosphere, terrain, sky, celestial, clouds, media, probe_out, is_for_rough_water };
    recorder.run(probe_out.size(), kernel);
}

/// Fills the probe that rough water reflects.
pub(super) fn fill_for_water(recorder: &mut Recorder, instant: &Instant) {
    probe_sky(recorder, instant, &instant.water.water_probe.level(0), true);
    make_mips(recorder, &instant.water.water_probe);
}

/// How much of each part of a disc gets past the terrain and through the clouds.
pub(super) fn screen(recorder: &mut Recorder, instant: &Instant, drawn_disc: Disc) -> Texture {
    let Instant { base, atmosphere, terrain, sky, clouds, media, .. } = instant;
    let screen = Texture::zeroed(&recorder.gpu, Shape::flat(SCREEN_TEXELS, SCREEN_TEXELS).scalar());
    let kernel = ScreenKernel {
        base,
        atmosphere,
        terrain,
        sky,
        clouds,
        media,
        drawn_disc,
        disc_screen_out: &screen,
        is_for_rough_water: false,
    };
    recorder.run(screen.size(), kernel);
    screen
}

/// In each texel of the light meter's probe. It is 0 where the light is not traced.
fn paths_per_texel(gpu: &Gpu, stock: &FilmStock) -> u32 {
    /// On a GPU, and on a software adapter. Under broken cloud they leave about 0.5% and 1.5% of noise in the lux.
    const PATHS: [u32; 2] = [32, 4];
    let usual = PATHS[usize::from(gpu.is_software())];
    stock.paths_per_pixel.map_or(usual, |paths| paths.min(PATHS[0]))
        * u32::from(stock.quality >= Quality::Final)
}

/// How many the light meter takes in all.
pub(super) fn traced_paths(gpu: &Gpu, stock: &FilmStock) -> u64 {
    u64::from(AZIMUTHS * ALTITUDES * paths_per_texel(gpu, stock))
}

/// The memory that light meters keep from frame to frame.
#[derive(Default)]
pub(super) struct LightMeter {
    probe: Texture,
    lamp_parts: Buffer<Vec4>,
}

impl LightMeter {
    pub fn measure(
        &mut self,
        recorder: &mut Recorder,
        (world, sample): (&World, &TimeSample),
        instant: &Instant,
        tracer: &mut PathTracer,
    ) -> Result<PendingLight, GpuError> {
        let probe = self.probe.fit(&recorder.gpu, Shape::flat(AZIMUTHS, ALTITUDES).stacked(1));
        let paths = paths_per_texel(&recorder.gpu, &world.film);
        if paths > 0 {
            let cells =
                Cells { count: UVec2::new(AZIMUTHS, ALTITUDES), side_px: 1, first_row_px: 0, is_probe: true };
            let sums = &cells.empty_sums(&recorder.gpu, paths);
            tracer.trace(recorder, (world, instant), cells, 0..paths, sums)?;
            recorder.run(probe.size(), TracedSkyKernel { reference: sums, probe_out: &probe });
        } else {
            probe_sky(recorder, instant, &probe, false);
        }
        let probed = recorder.read_texture(&probe);

        let Instant { base, atmosphere, celestial, .. } = instant;
        let lamp_parts = &self.lamp_parts.fit(&recorder.gpu, SCREEN_TEXELS.pow(2));
        let (sun, moon) = (sample.lighting.sun, sample.lighting.moon);
        let discs =
            [(sun, Disc::sun(sample)), (moon, Disc::plain(&moon, sample))].map(|(light, drawn_disc)| {
                let disc_screen = &screen(recorder, instant, drawn_disc);
                let kernel = DiscKernel { base, atmosphere, celestial, drawn_disc, disc_screen, lamp_parts };
                recorder.run(disc_screen.size(), kernel);
                (light, recorder.read(lamp_parts, SCREEN_TEXELS.pow(2)))
            });
        Ok(PendingLight { sky: probed, discs })
    }
}

fn sum(texels: &[[f32; 4]]) -> DVec3 {
    texels.iter().map(|&texel| Vec4::from(texel).truncate().as_dvec3()).sum()
}

/// The mean colour of the probe, each ring weighted by the change in `weight` of the altitude across it.
fn weighted_mean(probe: &Mapped, weight: impl Fn(f64) -> f64) -> DVec3 {
    let edge = |ring: u32| weight(FRAC_PI_2 * (f64::from(ring) / f64::from(ALTITUDES)).powi(2));
    let rings = (0..).zip(probe.texels().chunks(AZIMUTHS as usize));
    let total: DVec3 = rings.map(|(ring, texels)| sum(texels) * (edge(ring + 1) - edge(ring))).sum();
    total / (f64::from(AZIMUTHS) * (edge(ALTITUDES) - edge(0)))
}

impl PendingLight {
    pub fn wait(self) -> Result<Metered, GpuError> {
        let sky = self.sky.wait()?;
        let [sun, moon] = self.discs.map(|(light, parts)| {
            Ok::<_, GpuError>(Lamp {
                direction: light.apparent,
                illuminance_rgb_lux: sum(parts.wait()?.texels()),
                angular_diameter_deg: 2.0 * light.body.angular_radius_rad().to_degrees(),
            })
        });
        Ok(Metered {
            diffuse_horizontal_lux: PI
                * weighted_mean(&sky, |altitude_rad| altitude_rad.sin().powi(2)).dot(LUMINANCE),
            zenith_rgb: weighted_mean(&sky, |altitude_rad| altitude_rad.max(FRAC_PI_2 - 0.01)),
            horizon_rgb: weighted_mean(&sky, |altitude_rad| altitude_rad.min(HORIZON_BAND_RAD)),
            sun: sun?,
            moon: moon?,
        })
    }
}
