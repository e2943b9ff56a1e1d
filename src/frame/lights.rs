//! The sun and the moon as lights, and which of them matter.

use glam::DVec3;

use crate::astro::{Body, Heavens};
use crate::light::refraction::AltitudeMap;
use crate::light::sources;
use crate::light::spectrum::Spectrum;
use crate::scene::Scene;
use crate::table::smoothstep;

/// Below these altitudes a body's twilight is under a thousandth of the airglow.
const SUN_GONE_DEG: f64 = -26.0;
const MOON_GONE_DEG: f64 = -10.0;
/// Above this altitude the sun's light is over ten thousand times the full moon's.
const MOON_OUTSHONE_DEG: f64 = 3.0;
/// Below this altitude no sunbeam reaches any cloud overhead.
const LAST_SUNBEAM_DEG: f64 = -6.0;

/// A distant disc that lights the scene.
#[derive(Clone, Copy, Debug)]
pub struct Light {
    /// Where it truly is.
    pub body: Body,
    /// Where the camera sees it.
    pub apparent: DVec3,
    /// Its illuminance above the air.
    pub lux: Spectrum,
}

/// The lights of one instant.
#[derive(Clone, Debug)]
pub struct Lighting {
    /// The sun.
    pub sun: Light,
    /// The moon, dark if the scene leaves it out.
    pub moon: Light,
    /// Those that light the air. The first is the key light, whose beam clouds catch and shade.
    pub active: Vec<Light>,
    /// From 0 to 1, as the moon takes over as the key light.
    pub key_weight: f64,
}

impl Lighting {
    pub(super) fn new(scene: &Scene, heavens: &Heavens, altitudes: &AltitudeMap) -> Self {
        let light = |body: Body, lux| Light { body, apparent: altitudes.apparent(body.direction), lux };
        let sun = light(heavens.sun, sources::sunlight_lux(&heavens.sun));
        let moon = light(heavens.moon, sources::moonlight_lux(heavens) * f64::from(scene.sky.moon));
        // The ground in view reaches as far round the planet as the horizon dips.
        let reach_deg = -altitudes.horizon_rad.to_degrees();
        let sun_deg = sun.body.altitude_deg();
        let has_moon = scene.sky.moon
            && moon.body.altitude_deg() + reach_deg > MOON_GONE_DEG
            && sun_deg - reach_deg < MOON_OUTSHONE_DEG;
        let highest_sun_deg = sun_deg + reach_deg;
        let (active, key_weight) = match highest_sun_deg {
            _ if !has_moon => (vec![sun], 1.0),
            ..SUN_GONE_DEG => (vec![moon], 1.0),
            ..LAST_SUNBEAM_DEG => {
                (vec![moon, sun], smoothstep(LAST_SUNBEAM_DEG, LAST_SUNBEAM_DEG - 1.5, highest_sun_deg))
            }
            _ => (vec![sun, moon], 1.0),
        };
        Self { sun, moon, active, key_weight }
    }
}
