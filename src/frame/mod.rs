//! From a [`Scene`] and a frame number to plain data: all that the GPU needs to know.

mod lights;
mod meter;
mod sea_state;
mod shutter;
mod subject;
mod view;
mod waves;

use std::sync::Arc;

use chrono::{DateTime, Utc};

pub use lights::{Light, Lighting};
pub use meter::Exposed;
pub use sea_state::{PatchWaves, SeaState, SwellWave, swell_waves};
pub use view::{PixelBox, View};
pub use waves::{CASCADE_SIZES_M, CASCADES, Variances, WAVE_PERIOD_S, WaveSpectrum};

use crate::astro::planets::{PLANETS, Planet};
use crate::astro::{self, Body, Epoch, Heavens, Site};
use crate::light::refraction::AltitudeMap;
use crate::scene::Scene;
use meter::Meter;

const ALTITUDE_NODES: usize = 256;

/// The world at one instant within a frame, which stands for a span of time from then on.
#[derive(Clone, Debug)]
pub struct TimeSample {
    /// The instant.
    pub utc: DateTime<Utc>,
    /// The bodies and the frame of the stars.
    pub heavens: Heavens,
    /// None if the scene leaves them out.
    pub planets: Vec<Planet>,
    /// The camera.
    pub view: View,
    /// Refraction at the camera's height.
    pub altitudes: Arc<AltitudeMap>,
    /// The sun and the moon as lights.
    pub lighting: Lighting,
    /// Its share of the time that the shutter is open.
    pub span_s: f64,
    /// The sky and the camera at the end of that.
    pub end: (Heavens, View),
}

impl TimeSample {
    /// Seconds from 1970, by which clouds and waves move.
    pub fn seconds(&self) -> f64 {
        astro::seconds_between(DateTime::UNIX_EPOCH, self.utc)
    }

    /// Whether there is water, and it is dark enough for stars or planets to show in it.
    pub fn mirrors_stars(&self, scene: &Scene) -> bool {
        !scene.water.is_empty() && (scene.sky.stars || scene.sky.planets) && self.lighting.is_dark(2.0)
    }

    /// The time within a period, as a share of 2³². Whole multiples of it wrap around exactly.
    pub fn clock(&self, period_s: f64) -> u32 {
        ((self.seconds() / period_s).rem_euclid(1.0) * 2_f64.powi(32)) as u32
    }
}

/// One picture's worth of the scene.
#[derive(Clone, Debug)]
pub struct Frame {
    /// Counted from 1.
    pub number: u32,
    /// Averaged with equal weights. The first is at the frame's own time.
    pub samples: Vec<TimeSample>,
    /// How the displayed picture is exposed.
    pub exposure: Exposed,
}

/// A scene with what is chosen once for all its frames.
pub struct Timeline {
    /// The scene.
    pub scene: Scene,
    view: View,
    altitudes: Arc<AltitudeMap>,
    meter: Meter,
}

/// The sky from the camera, with the sun where the scene puts it.
fn heavens(scene: &Scene, utc: DateTime<Utc>) -> Heavens {
    let site = Site { elevation_m: scene.site.elevation_m + scene.camera.position_m.z, ..scene.site };
    let mut heavens = Heavens::at(Epoch::of(utc), &site);
    heavens.sun = scene.sun_direction.map_or(heavens.sun, Body::sun_toward);
    heavens
}

impl Timeline {
    /// Aims the camera, by the middle frame's sky where the scene leaves that open.
    pub fn new(scene: Scene) -> Self {
        let height_m = scene.above_floor_m(scene.camera.position_m.z);
        let altitudes = Arc::new(AltitudeMap::new(&scene.air, height_m, ALTITUDE_NODES));
        let middle = heavens(&scene, scene.time_of(scene.frame_count().div_ceil(2)));
        Self {
            view: View::new(&scene, &middle, altitudes.horizon_rad),
            altitudes,
            meter: Meter::new(&scene),
            scene,
        }
    }

    /// The sky and the camera at an instant.
    fn at(&self, utc: DateTime<Utc>) -> (Heavens, View) {
        let heavens = heavens(&self.scene, utc);
        (heavens, self.view.tracking(&self.scene.camera, &heavens, &self.altitudes))
    }

    /// A frame, which depends on nothing but the scene and its number.
    pub fn frame(&self, number: u32) -> Frame {
        let (scene, opening) = (&self.scene, self.scene.time_of(number));
        let mut start = self.at(opening);
        let count = shutter::sample_count(scene, &start.1);
        let span_s = scene.exposure.shutter_s / f64::from(count);
        let time = |index: u32| astro::seconds_after(opening, span_s * f64::from(index));
        let sample = |index: u32| {
            let end = if span_s > 0.0 { self.at(time(index + 1)) } else { start };
            let (heavens, view) = std::mem::replace(&mut start, end);
            TimeSample {
                utc: time(index),
                planets: PLANETS
                    .iter()
                    .filter(|_| scene.sky.planets)
                    .map(|kind| heavens.planet(kind))
                    .collect(),
                lighting: Lighting::new(scene, &heavens, &self.altitudes),
                altitudes: self.altitudes.clone(),
                heavens,
                view,
                span_s,
                end,
            }
        };
        Frame { number, samples: (0..count).map(sample).collect(), exposure: self.meter.expose(self, number) }
    }

    /// A luminance that no pixel of any frame exceeds in any colour.
    pub fn peak_cd_m2(&self) -> f64 {
        const SUN_CD_M2: f64 = 3.2e9;
        const MOON_AND_TWILIGHT_CD_M2: f64 = 3e4;
        const VENUS_LUX: f64 = 2.5e-4;
        let out_of_sight_deg = 2.0 * self.altitudes.horizon_rad.to_degrees() - 4.0;
        if self.meter.highest_sun_deg(self) > out_of_sight_deg {
            return SUN_CD_M2;
        }
        MOON_AND_TWILIGHT_CD_M2 + VENUS_LUX / self.view.smallest_pixel_sr()
    }
}
