//! A body that fills so much of the frame that the exposure must be set for it.

use super::View;
use super::lights::Moonlight;
use crate::astro::planets::PLANETS;
use crate::astro::{Body, Heavens};
use crate::light::quick_sky::QuickSky;
use crate::light::sources;
use crate::scene::Scene;
use crate::table::smoothstep;

/// A body takes over the exposure as its diameter goes between these shares of the frame's longer side.
const FILLING_SHARES: [f64; 2] = [0.015, 0.07];
/// Of the inner corona's light, which runs from thousands at the limb to tens a radius out.
const CORONA_CD_M2: f64 = 220.0;
/// No planet is a subject in a wider frame.
const PLANETARY_RAD: f64 = 0.02;

/// A face to expose for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Subject {
    /// From 0 to 1, as it comes to fill the frame.
    pub weight: f64,
    /// The mean of its lit part, through the air.
    pub luminance_cd_m2: f64,
}

/// The one that counts for most. `totality` goes to 1 as the last of the sun is hidden.
pub(super) fn find(
    scene: &Scene,
    heavens: &Heavens,
    view: &View,
    moon: &Moonlight,
    totality: f64,
) -> Subject {
    let frame_rad = f64::from(view.size.max_element()) / view.focal_length_px;
    let sky = QuickSky::new(&scene.air);
    let subject = |body: &Body, to_sun: glam::DVec3, lux: f64, least_cd_m2: f64| {
        let radius_rad = body.angular_radius_rad();
        // Refraction moves it by up to 0.01 rad.
        let outside_rad = body.direction.angle_between(view.axes.y_axis) - frame_rad / 2.0 - radius_rad;
        let refraction_rad = 0.01 * smoothstep(15.0, 0.0, body.altitude_deg()) + 0.001;
        let is_seen = smoothstep(0.2 * frame_rad + refraction_rad, refraction_rad, outside_rad)
            * smoothstep(-1.5, -0.3, body.altitude_deg());
        let lit_sr =
            std::f64::consts::PI * radius_rad.powi(2) * ((1.0 - to_sun.dot(body.direction)) / 2.0).max(0.003);
        Subject {
            weight: is_seen * smoothstep(FILLING_SHARES[0], FILLING_SHARES[1], 2.0 * radius_rad / frame_rad),
            luminance_cd_m2: (lux / lit_sr).max(least_cd_m2)
                * sky.transmittance(0.0, body.altitude_deg().max(-0.4)),
        }
    };
    let moon = (scene.sky.moon && scene.sky.moon_disc)
        .then(|| subject(&heavens.moon, heavens.moon_to_sun, moon.lux.luminance(), CORONA_CD_M2 * totality));
    let planets = PLANETS.iter().filter(|_| scene.sky.planets && frame_rad < PLANETARY_RAD).map(|kind| {
        let planet = heavens.planet(kind);
        subject(&planet.body, planet.to_sun, sources::starlight_lux(planet.magnitude), 0.0)
    });
    planets.chain(moon).max_by(|a, b| a.weight.total_cmp(&b.weight)).unwrap_or_default()
}
