//! The sun and the moon as lights, their eclipses, and which of them matter.

use std::sync::Arc;

use glam::DVec3;

use crate::astro::eclipse::SolarEclipse;
use crate::astro::{Body, Heavens};
use crate::light::eclipse::ShadowProfile;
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
/// The air that a camera on the ground sees lies within this distance.
const SEEN_AIR_M: f64 = 1e6;

/// A distant disc that lights the scene.
#[derive(Clone, Copy, Debug)]
pub struct Light {
    /// Where it truly is.
    pub body: Body,
    /// Where the camera sees it.
    pub apparent: DVec3,
    /// Its illuminance above the air. The sun's is as if the moon were not in the way.
    pub lux: Spectrum,
}

/// The parts of the moon's light.
#[derive(Clone, Debug, Default)]
pub struct Moonlight {
    /// From the sun, as if the Earth were not in the way.
    pub sunlit_lux: Spectrum,
    /// From the Earth.
    pub earthlit_lux: Spectrum,
    /// Present while the moon is in the Earth's shadow.
    pub shadow: Option<Arc<ShadowProfile>>,
    /// What that leaves of both.
    pub lux: Spectrum,
}

impl Moonlight {
    /// It is dark if the scene leaves the moon out.
    pub(super) fn new(scene: &Scene, heavens: &Heavens) -> Self {
        if !scene.sky.moon {
            return Self::default();
        }
        let (sunlit_lux, earthlit_lux) = (sources::moonlight_lux(heavens), sources::earthshine_lux(heavens));
        let earth = &heavens.earth_shadow;
        let shadow = earth.touches_moon().then(|| Arc::new(ShadowProfile::new(earth, &scene.air)));
        let share = shadow.as_ref().map_or(Spectrum::flat(1.0), |shadow| shadow.over_moon(earth));
        Self { sunlit_lux, earthlit_lux, shadow, lux: sunlit_lux * share + earthlit_lux }
    }
}

/// The lights of one instant.
#[derive(Clone, Debug)]
pub struct Lighting {
    /// The sun.
    pub sun: Light,
    /// The moon.
    pub moon: Light,
    /// What its light is made of.
    pub moonlight: Moonlight,
    /// Present while the moon shades any of the air in view. The sun is then the only active light.
    pub eclipse: Option<SolarEclipse>,
    /// Those that light the air. The first is the key light, whose beam clouds catch and shade.
    pub active: Vec<Light>,
    /// From 0 to 1, as the moon takes over as the key light.
    pub key_weight: f64,
}

pub(super) fn solar_eclipse(scene: &Scene, heavens: &Heavens) -> Option<SolarEclipse> {
    heavens.solar_eclipse(SEEN_AIR_M + scene.camera.position_m.z.abs()).filter(|_| scene.sky.moon)
}

impl Lighting {
    pub(super) fn new(scene: &Scene, heavens: &Heavens, altitudes: &AltitudeMap) -> Self {
        let light = |body: Body, lux| Light { body, apparent: altitudes.apparent(body.direction), lux };
        let (moonlight, eclipse) = (Moonlight::new(scene, heavens), solar_eclipse(scene, heavens));
        let (sun, moon) =
            (light(heavens.sun, sources::sunlight_lux(&heavens.sun)), light(heavens.moon, moonlight.lux));
        // The ground in view reaches as far round the planet as the horizon dips.
        let reach_deg = -altitudes.horizon_rad.to_degrees();
        let sun_deg = sun.body.altitude_deg();
        let has_moon = scene.sky.moon
            && eclipse.is_none()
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
        Self { sun, moon, moonlight, eclipse, active, key_weight }
    }

    /// With nothing shining.
    pub(super) fn put_out(&self) -> Self {
        let [sun, moon] = [self.sun, self.moon].map(|light| Light { lux: Spectrum::default(), ..light });
        Self { sun, moon, moonlight: Moonlight::default(), eclipse: None, active: vec![sun], key_weight: 1.0 }
    }

    /// Whether the sun is down by some degrees, or as good as hidden.
    pub fn is_dark(&self, sun_down_deg: f64) -> bool {
        self.sun.body.altitude_deg() < -sun_down_deg
            || self.eclipse.is_some_and(|eclipse| eclipse.obscuration() > 0.97)
    }
}
