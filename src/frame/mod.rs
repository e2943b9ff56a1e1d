//! From a [`Scene`] and a frame number to plain data: all that the GPU needs to know.

mod lights;
mod meter;
mod sea_state;
mod stars;
mod view;
mod waves;

use std::sync::Arc;

use chrono::{DateTime, Utc};

pub use lights::{Light, Lighting};
pub use sea_state::{PatchWaves, SeaState, SwellWave, random_share, swell_waves};
pub use stars::{SeenStar, StarImage, star_images, stars_within};
pub use view::{PixelBox, View};
pub use waves::{CASCADE_SIZES_M, CASCADES, Variances, WAVE_PERIOD_S, WaveSpectrum};

use crate::astro::{Body, Epoch, Heavens, Site};
use crate::light::refraction::AltitudeMap;
use crate::scene::Scene;
use meter::Meter;

const ALTITUDE_NODES: usize = 256;

/// The world at one instant within a frame.
#[derive(Clone, Debug)]
pub struct TimeSample {
    /// The instant.
    pub utc: DateTime<Utc>,
    /// The bodies and the frame of the stars.
    pub heavens: Heavens,
    /// The camera.
    pub view: View,
    /// Refraction at the camera's height.
    pub altitudes: Arc<AltitudeMap>,
    /// The sun and the moon as lights.
    pub lighting: Lighting,
}

impl TimeSample {
    /// Seconds from 1970, by which clouds and waves move.
    pub fn seconds(&self) -> f64 {
        crate::astro::seconds_between(DateTime::UNIX_EPOCH, self.utc)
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
    /// The exposure of the displayed picture.
    pub ev100: f64,
    /// What the meter reads.
    pub illuminance_lux: f64,
    /// The luminance that the eye has adapted to.
    pub adaptation_cd_m2: f64,
}

/// A scene with what is chosen once for all its frames.
pub struct Timeline {
    /// The scene.
    pub scene: Scene,
    view: View,
    altitudes: Arc<AltitudeMap>,
    meter: Meter,
}

/// The sky from the camera at a frame's time, with the sun where the scene puts it.
fn heavens(scene: &Scene, number: u32) -> Heavens {
    let site = Site { elevation_m: scene.site.elevation_m + scene.camera.position_m.z, ..scene.site };
    let mut heavens = Heavens::at(Epoch::of(scene.time_of(number)), &site);
    heavens.sun = scene.sun_direction.map_or(heavens.sun, Body::sun_toward);
    heavens
}

impl Timeline {
    /// Aims the camera, by the middle frame's sky where the scene leaves that open.
    pub fn new(scene: Scene) -> Self {
        let height_m = scene.above_floor_m(scene.camera.position_m.z);
        let altitudes = Arc::new(AltitudeMap::new(&scene.air, height_m, ALTITUDE_NODES));
        let view =
            View::new(&scene, &heavens(&scene, scene.frame_count().div_ceil(2)), altitudes.horizon_rad);
        Self { view, altitudes, meter: Meter::new(&scene), scene }
    }

    /// A frame, which depends on nothing but the scene and its number.
    pub fn frame(&self, number: u32) -> Frame {
        let heavens = heavens(&self.scene, number);
        let sample = TimeSample {
            utc: self.scene.time_of(number),
            heavens,
            view: self.view,
            altitudes: self.altitudes.clone(),
            lighting: Lighting::new(&self.scene, &heavens, &self.altitudes),
        };
        let (ev100, illuminance_lux, adaptation_cd_m2) = self.meter.expose(&self.scene, number);
        Frame { number, samples: vec![sample], ev100, illuminance_lux, adaptation_cd_m2 }
    }

    /// A luminance that no pixel of any frame exceeds in any colour.
    pub fn peak_cd_m2(&self) -> f64 {
        const SUN_CD_M2: f64 = 3.2e9;
        const MOON_AND_TWILIGHT_CD_M2: f64 = 3e4;
        const SIRIUS_LUX: f64 = 1.5e-5;
        let out_of_sight_deg = 2.0 * self.altitudes.horizon_rad.to_degrees() - 4.0;
        if self.meter.highest_sun_deg(&self.scene) > out_of_sight_deg {
            return SUN_CD_M2;
        }
        MOON_AND_TWILIGHT_CD_M2 + SIRIUS_LUX / self.view.smallest_pixel_sr()
    }
}
