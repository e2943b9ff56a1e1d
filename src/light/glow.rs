//! A small model of the sky 5 degrees above the horizon under the sun, for the exposure meter.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec2;

use super::air::{Air, EARTH_RADIUS_M};
use super::spectrum::{SUN_LUX, Spectrum};

const VIEW_DEG: f64 = 5.0;
/// The meter never looks closer to the sun than this, which leaves the aureole out.
const NEAREST_DEG: f64 = 20.0;
const AIR_SCALE_HEIGHT_M: f64 = 7500.0;
/// Light scattered more than once, as a share of Rayleigh's single scattering.
const DIFFUSE_SHARE: f64 = 0.5;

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

/// The luminance of that sky, from single scattering in exponential air.
pub fn luminance_cd_m2(air: &Air, sun_altitude_deg: f64) -> f64 {
    const STEPS: u32 = 24;
    const REACH_M: f64 = 600e3;
    let [rayleigh, _, aerosol] = air.extinctions_per_m();
    let [air_density, _, aerosol_density] = air.densities(0.0);
    let cosine = (sun_altitude_deg - VIEW_DEG).abs().max(NEAREST_DEG).to_radians().cos();
    let rayleigh_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine) * (1.0 + DIFFUSE_SHARE);
    let layers = [
        (rayleigh * air_density, AIR_SCALE_HEIGHT_M, rayleigh_phase),
        (
            aerosol * aerosol_density,
            air.aerosol.scale_height_m,
            air.aerosol.albedo * air.aerosol.phase.at(cosine),
        ),
    ];
    let [view, sun] = [VIEW_DEG, sun_altitude_deg].map(|degrees| DVec2::from_angle(degrees.to_radians()));
    let mut glow = Spectrum::default();
    for step in 0..STEPS {
        let root = (f64::from(step) + 0.5) / f64::from(STEPS);
        let length_m = 2.0 * root * REACH_M / f64::from(STEPS);
        let (up, radius_m) =
            (DVec2::Y * EARTH_RADIUS_M + view * root * root * REACH_M).normalize_and_length();
        let height_m = radius_m - EARTH_RADIUS_M;
        let (mut depth, mut scattered) = (Spectrum::default(), Spectrum::default());
        for (extinction, scale_m, phase) in layers {
            let view_m = column_m(scale_m, 0.0, view.y) - column_m(scale_m, height_m, up.dot(view));
            depth = depth + extinction * (view_m + column_m(scale_m, height_m, up.dot(sun)));
            scattered = scattered + extinction * ((-height_m / scale_m).exp() * phase * length_m);
        }
        glow = glow + scattered * depth.map(|depth| (-depth).exp());
    }
    glow.luminance() * *SUN_LUX
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::light::exposure::{eye_ev100, illuminance_lux};

    fn stops_held_back(sun_deg: f64) -> f64 {
        let lux = illuminance_lux(sun_deg, -90.0, 0.0, 1.0);
        eye_ev100(lux, luminance_cd_m2(&Air::standard(), sun_deg)) - eye_ev100(lux, 0.0)
    }

    #[test]
    fn the_cap_acts_from_a_low_sun_into_twilight() {
        assert!(stops_held_back(0.0) > 1.0 && stops_held_back(-4.0) > 1.0);
        for sun_deg in [90.0, 60.0, -25.0] {
            assert!(stops_held_back(sun_deg) < 0.05, "{sun_deg}: {}", stops_held_back(sun_deg));
        }
    }
}
