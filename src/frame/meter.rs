//! A scene's exposure, frame by frame.

use std::sync::OnceLock;

use rayon::prelude::*;

use crate::astro::Body;
use crate::light::spectrum::SUN_LUX;
use crate::light::{exposure, glow, refraction, sources};
use crate::scene::{CloudLayer, Scene};

/// Fog lies low and thin, so it takes less from the meter than a cloud of its depth.
const FOG_COVER: f64 = 0.9;
/// The moon's glow is held this much lower than the sun's, so that night stays dark.
const MOON_GLOW_WEIGHT: f64 = 7.0;

#[derive(Clone, Copy)]
struct Reading {
    ev100: f64,
    illuminance_lux: f64,
    sun_altitude_deg: f64,
}

/// Takes each frame's reading when it is first needed.
pub(super) struct Meter {
    readings: Vec<OnceLock<Reading>>,
    lag_weights: Vec<f64>,
}

/// Hills hide the brightest of the glow beneath a body. This is about what shows above them.
fn over_skyline(scene: &Scene, body: &Body) -> f64 {
    const HALVING_DEG: f64 = 7.0;
    let heading = body.direction.truncate().normalize_or_zero();
    let terrain = scene.ground.terrain.as_ref();
    let skyline_deg =
        terrain.map_or(0.0, |terrain| terrain.skyline_rad(scene.camera.position_m, heading).to_degrees());
    1.0 / (1.0 + (skyline_deg / HALVING_DEG).powi(2))
}

fn read(scene: &Scene, number: u32) -> Reading {
    let heavens = super::heavens(scene, number);
    // From high up the sun sets later, by the horizon's dip.
    let dip_deg =
        -refraction::horizon_rad(&scene.air, scene.above_floor_m(scene.camera.position_m.z)).to_degrees();
    let sun_altitude_deg = heavens.sun.altitude_deg();
    let seen_sun_deg = (sun_altitude_deg + dip_deg).min(90.0);
    let overhead = || scene.clouds.iter().filter(|layer| layer.top_m > scene.camera.position_m.z);
    // Within a layer the light comes from all round, and is dim only near the base.
    let share_overhead = |layer: &CloudLayer| {
        ((layer.top_m - scene.camera.position_m.z) / (layer.top_m - layer.base_m)).min(1.0)
    };
    let fog = scene.fog.filter(|fog| fog.top_m > scene.above_floor_m(scene.camera.position_m.z));
    let fog_depth = fog.map_or(0.0, |fog| fog.optical_depth());
    let passed =
        overhead().map(|layer| layer.metered_share.powf(share_overhead(layer).powi(2))).product::<f64>()
            * exposure::layer_factor(FOG_COVER, fog_depth);
    let moon_lux = if scene.sky.moon { sources::moonlight_lux(&heavens).luminance() } else { 0.0 };
    let illuminance_lux =
        exposure::illuminance_lux(seen_sun_deg, heavens.moon.altitude_deg(), moon_lux, passed);

    let open_sky: f64 =
        overhead().map(|layer| 1.0 - layer.cover.powi(3) * -(-layer.optical_depth / 4.0).exp_m1()).product();
    let glow_per_lux = |altitude_deg: f64, body: &Body| {
        glow::luminance_cd_m2(&scene.air, fog, altitude_deg) * open_sky * over_skyline(scene, body) / *SUN_LUX
    };
    let glow_cd_m2 = glow_per_lux(seen_sun_deg, &heavens.sun) * *SUN_LUX
        + glow_per_lux(heavens.moon.altitude_deg(), &heavens.moon) * moon_lux * MOON_GLOW_WEIGHT;
    Reading { ev100: exposure::eye_ev100(illuminance_lux, glow_cd_m2), illuminance_lux, sun_altitude_deg }
}

impl Meter {
    pub fn new(scene: &Scene) -> Self {
        Self {
            readings: vec![OnceLock::new(); scene.frame_count() as usize],
            lag_weights: scene
                .sequence
                .as_ref()
                .map_or(vec![1.0], |sequence| exposure::lag_weights(sequence.fps)),
        }
    }

    fn reading(&self, scene: &Scene, number: u32) -> Reading {
        *self.readings[number as usize - 1].get_or_init(|| read(scene, number))
    }

    /// EV100, the metered illuminance and the adaptation luminance.
    /// Before frame 1, the light is taken to have been frame 1's.
    pub fn expose(&self, scene: &Scene, number: u32) -> (f64, f64, f64) {
        let trailing = |value: fn(Reading) -> f64| -> f64 {
            let aged = (0..).zip(&self.lag_weights);
            aged.map(|(age, weight)| weight * value(self.reading(scene, number.saturating_sub(age).max(1))))
                .sum()
        };
        let ev100 = scene.exposure.manual_ev100.unwrap_or_else(|| trailing(|reading| reading.ev100));
        let adapted_lux = trailing(|reading| reading.illuminance_lux.ln()).exp();
        let illuminance_lux = self.reading(scene, number).illuminance_lux;
        (ev100 - scene.exposure.compensation_ev, illuminance_lux, exposure::adaptation_cd_m2(adapted_lux))
    }

    pub fn highest_sun_deg(&self, scene: &Scene) -> f64 {
        let altitudes = (1..=scene.frame_count())
            .into_par_iter()
            .map(|number| self.reading(scene, number).sun_altitude_deg);
        altitudes.reduce(|| -90.0, f64::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ev100(extra: &str, number: u32) -> f64 {
        let scene = Scene::example(extra);
        Meter::new(&scene).expose(&scene, number).0
    }

    #[test]
    fn a_sequence_trails_the_falling_light() {
        let dusk = "sequence = { frames = 600, interval = '1m' }";
        assert!((ev100(dusk, 1) - ev100("", 1)).abs() < 1e-9);
        assert!(ev100(dusk, 520) > read(&Scene::example(dusk), 520).ev100 + 2.0);
    }

    #[test]
    fn overcast_has_no_glow_to_cap() {
        let reading =
            read(&Scene::example("sun = { altitude_deg = 0, azimuth_deg = 0 }\nweather.cloud_cover = 1"), 1);
        assert!((reading.ev100 - exposure::eye_ev100(reading.illuminance_lux, 0.0)).abs() < 0.01);
    }

    #[test]
    fn the_meter_reads_more_the_higher_it_is_in_a_deck() {
        let at = |height_m: u32| {
            ev100(&format!("weather.cloud_cover = 1\ncamera.position_m = [0, 0, {height_m}]"), 1)
        };
        assert!(at(1600) > at(900) + 1.0 && at(2500) > at(1600));
    }

    #[test]
    fn compensation_brightens() {
        assert!((ev100("exposure.compensation_ev = 1", 1) - ev100("", 1) + 1.0).abs() < 1e-9);
    }
}
