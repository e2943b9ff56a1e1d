//! A small model of the sky 5 degrees above the horizon under the sun, for the exposure meter.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec2;

use super::air::{Air, EARTH_RADIUS_M, Fog};
use super::phase::{DROPLET_ASYMMETRY, Phase};
use super::spectrum::{SUN_LUX, Spectrum};

const VIEW_DEG: f64 = 5.0;
/// The meter never looks closer to the sun than this, which leaves the aureole out.
const NEAREST_DEG: f64 = 20.0;
const AIR_SCALE_HEIGHT_M: f64 = 7500.0;
/// Light scattered more than once, as a share of Rayleigh's single scattering.
const DIFFUSE_SHARE: f64 = 0.5;
/// The share of what aerosol scatters that goes on so nearly straight that it is not lost.
const AEROSOL_FORWARD: f64 = 0.6;
/// Ozone is taken to fill this shell evenly, at its density at the peak.
const OZONE_SHELL_M: [f64; 3] = [13e3, 22e3, 35e3];

/// The column toward space through an exponential layer, over its density at the ground:
/// an approximation to Chapman's function.
fn column_m(scale_m: f64, height_m: f64, sine: f64) -> f64 {
    let radius_m = EARTH_RADIUS_M + height_m;
    let level = (FRAC_PI_2 * radius_m / scale_m).sqrt();
    let upward_m = scale_m * (-height_m / scale_m).exp() * level / ((level - 1.0) * sine.abs() + 1.0);
    if sine >= 0.0 {
        return upward_m;
    }
    let lowest_m = radius_m * (1.0 - sine * sine).sqrt() - EARTH_RADIUS_M;
    2.0 * scale_m * level * (-lowest_m / scale_m).min(50.0).exp() - upward_m
}

/// The length of a ray toward space that lies in the ozone shell.
fn ozone_path_m(height_m: f64, sine: f64) -> f64 {
    let radius_m = EARTH_RADIUS_M + height_m;
    let within_m = |top_m: f64| {
        let half_chord_m =
            ((EARTH_RADIUS_M + top_m).powi(2) - radius_m * radius_m * (1.0 - sine * sine)).max(0.0).sqrt();
        (half_chord_m - radius_m * sine).clamp(0.0, 2.0 * half_chord_m)
    };
    within_m(OZONE_SHELL_M[2]) - within_m(OZONE_SHELL_M[0])
}

/// Roughly what the air leaves of a body's light at a true altitude.
pub fn transmittance(air: &Air, altitude_deg: f64) -> f64 {
    /// What refraction adds near the horizon.
    const LIFT_DEG: f64 = 0.4;
    let sine = (altitude_deg + LIFT_DEG).max(0.0).to_radians().sin();
    let ([rayleigh, ozone, aerosol], densities) = (air.extinctions_per_m(), air.densities(0.0));
    let depth = rayleigh * (densities[0] * column_m(AIR_SCALE_HEIGHT_M, 0.0, sine))
        + aerosol * (densities[2] * column_m(air.aerosol.scale_height_m, 0.0, sine))
        + ozone * (air.densities(OZONE_SHELL_M[1])[1] * ozone_path_m(0.0, sine));
    depth.map(|depth| (-depth).exp()).luminance().max(0.0)
}

/// The luminance of that sky, from single scattering in exponential air, seen through any fog.
pub fn luminance_cd_m2(air: &Air, fog: Option<Fog>, sun_altitude_deg: f64) -> f64 {
    const STEPS: u32 = 24;
    const REACH_M: f64 = 600e3;
    let [rayleigh, ozone, aerosol] = air.extinctions_per_m();
    let [air_density, _, aerosol_density] = air.densities(0.0);
    let ozone = ozone * air.densities(OZONE_SHELL_M[1])[1];
    let cosine = (sun_altitude_deg - VIEW_DEG).abs().max(NEAREST_DEG).to_radians().cos();
    let rayleigh_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine) * (1.0 + DIFFUSE_SHARE);
    let lost = 1.0 - AEROSOL_FORWARD * air.aerosol.albedo;
    // Each layer's extinction, scale height, and light sent to the meter per unit of extinction.
    let layers = [
        (rayleigh * air_density, AIR_SCALE_HEIGHT_M, rayleigh_phase),
        (
            aerosol * (aerosol_density * lost),
            air.aerosol.scale_height_m,
            air.aerosol.albedo * air.aerosol.phase.at(cosine) / lost.sqrt(),
        ),
    ];
    let depth_to_space = |height_m: f64, sine: f64| {
        let scatterers =
            layers.iter().map(|&(extinction, scale_m, _)| extinction * column_m(scale_m, height_m, sine));
        scatterers.fold(ozone * ozone_path_m(height_m, sine), |sum, depth| sum + depth)
    };
    let [view, sun] = [VIEW_DEG, sun_altitude_deg].map(|degrees| DVec2::from_angle(degrees.to_radians()));
    let mut glow = Spectrum::default();
    for step in 0..STEPS {
        let root = (f64::from(step) + 0.5) / f64::from(STEPS);
        let length_m = 2.0 * root * REACH_M / f64::from(STEPS);
        let (up, radius_m) =
            (DVec2::Y * EARTH_RADIUS_M + view * root * root * REACH_M).normalize_and_length();
        let height_m = radius_m - EARTH_RADIUS_M;
        let depth = depth_to_space(0.0, view.y)
            + depth_to_space(height_m, up.dot(view)) * -1.0
            + depth_to_space(height_m, up.dot(sun));
        for (extinction, scale_m, sent) in layers {
            glow = glow
                + extinction
                    * depth.map(|depth| (-depth).exp())
                    * ((-height_m / scale_m).exp() * sent * length_m);
        }
    }

    // Fog dims that sky, and adds a halo of the beam that it has scattered forward.
    let fog_depth = fog.map_or(0.0, |fog| fog.optical_depth());
    let softly = |sine: f64| (-(1.0 - DROPLET_ASYMMETRY) * fog_depth / sine).exp();
    let sun_sine = sun.y.max(0.01);
    let halo = (softly(sun_sine) - (-fog_depth / sun_sine).exp()) * Phase::HenyeyGreenstein(0.75).at(cosine);
    let beam = depth_to_space(0.0, sun.y).map(|depth| (-depth).exp());
    (glow * softly(view.y) + beam * halo).luminance() * *SUN_LUX
}

/// What that model leaves out: once the air in view is in shadow, light scattered more than once fades at a steady rate.
pub fn afterglow_cd_m2(sun_altitude_deg: f64) -> f64 {
    const START_DEG: f64 = -10.0;
    const START_CD_M2: f64 = 1.2;
    const DECADES_PER_DEG: f64 = 0.4;
    START_CD_M2 * 10_f64.powf(DECADES_PER_DEG * (sun_altitude_deg - START_DEG).min(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::light::exposure::{ev100, eye_white_cd_m2, illuminance_lux};

    fn stops_held_back(sun_deg: f64) -> f64 {
        let white = eye_white_cd_m2(illuminance_lux(sun_deg, 1.0, -90.0, 0.0, 1.0));
        ev100(white, luminance_cd_m2(&Air::standard(), None, sun_deg)) - ev100(white, 0.0)
    }

    #[test]
    fn the_cap_acts_from_a_low_sun_into_twilight() {
        assert!(stops_held_back(0.0) > 1.0 && stops_held_back(-4.0) > 1.0);
        for sun_deg in [90.0, 60.0, -25.0] {
            assert!(stops_held_back(sun_deg) < 0.05, "{sun_deg}: {}", stops_held_back(sun_deg));
        }
    }
}
