//! The one mapping between true and apparent altitude, for any height.
//!
//! In layered air `n r cos(altitude)` is the same all along a ray (Bouguer), so the ray's whole
//! turn is an integral over height.

use std::f64::consts::FRAC_PI_2;

use glam::DVec3;

use super::air::{AIR_TOP_M, Air, EARTH_RADIUS_M};
use crate::astro;
use crate::table;

/// The almanacs' standard air at sea level: 1010 mbar and 10 °C, at 550 nm.
const SEA_LEVEL_REFRACTIVITY: f64 = 2.82e-4;
const SEA_LEVEL_K: f64 = 283.15;
const LAPSE_K_PER_M: f64 = 0.0065;
const TROPOPAUSE_M: f64 = 11_000.0;
const TROPOPAUSE_ROUNDING_M: f64 = 600.0;
/// Gravity over the gas constant of dry air.
const HYDROSTATIC_K_PER_M: f64 = 0.034_163;

/// The refractive index less one at a height above the ground, and its fall per metre.
pub fn refractivity(air: &Air, height_m: f64) -> (f64, f64) {
    if !air.refraction {
        return (0.0, 0.0);
    }
    let above_tropopause_m = height_m + air.elevation_m - TROPOPAUSE_M;
    // A rounded corner: how far the height lies above the tropopause and below it, and their slope.
    let rounded_m = above_tropopause_m.hypot(TROPOPAUSE_ROUNDING_M);
    let (above_m, below_m) = ((rounded_m + above_tropopause_m) / 2.0, (rounded_m - above_tropopause_m) / 2.0);
    let share_above = above_m / rounded_m;
    let coldest_k = SEA_LEVEL_K - LAPSE_K_PER_M * TROPOPAUSE_M;
    let kelvin = coldest_k + LAPSE_K_PER_M * below_m;
    let log_density = (kelvin / SEA_LEVEL_K).ln() * (HYDROSTATIC_K_PER_M / LAPSE_K_PER_M - 1.0)
        - above_m * HYDROSTATIC_K_PER_M / coldest_k;
    let value = SEA_LEVEL_REFRACTIVITY * log_density.exp();
    let fall_per_m = (1.0 - share_above) * (HYDROSTATIC_K_PER_M - LAPSE_K_PER_M) / kelvin
        + share_above * HYDROSTATIC_K_PER_M / coldest_k;
    (value, value * fall_per_m)
}

/// `n r` less the Earth's radius, which keeps differences exact near the ground.
fn optical_height_m(air: &Air, height_m: f64) -> f64 {
    height_m + refractivity(air, height_m).0 * (EARTH_RADIUS_M + height_m)
}

/// The turn of a ray between two heights, given the optical height at which it runs level.
fn turn_rad(air: &Air, level_m: f64, lowest_m: f64, from_m: f64, to_m: f64) -> f64 {
    // Two-point Gauss panels in the square root of the height above the ray's lowest point,
    // which removes the pole that the integrand has where the ray runs level.
    const PANELS: usize = 6;
    const GAUSS: [f64; 2] = [0.211_324_865_405_187, 0.788_675_134_594_813];
    let between = |from_m: f64, to_m: f64| -> f64 {
        if to_m <= from_m {
            return 0.0;
        }
        let start = (from_m - lowest_m).max(0.0).sqrt();
        let width = ((to_m - lowest_m).sqrt() - start) / PANELS as f64;
        let roots = (0..PANELS).flat_map(|panel| GAUSS.map(|node| start + (panel as f64 + node) * width));
        roots
            .map(|root| {
                let height_m = lowest_m + root * root;
                let (value, fall_per_m) = refractivity(air, height_m);
                let rise_m = (height_m + value * (EARTH_RADIUS_M + height_m) - level_m).max(1e-9);
                let invariant_m = EARTH_RADIUS_M + level_m;
                let cotangent = invariant_m / (rise_m * (rise_m + 2.0 * invariant_m)).sqrt();
                fall_per_m / (1.0 + value) * cotangent * root * width
            })
            .sum()
    };
    let tropopause_m = TROPOPAUSE_M - air.elevation_m;
    between(from_m, to_m.min(tropopause_m)) + between(from_m.max(tropopause_m), to_m)
}

/// How far below its apparent altitude the source of a ray that reaches `height_m` truly lies.
fn bend_rad(air: &Air, height_m: f64, apparent_rad: f64) -> f64 {
    let here_m = optical_height_m(air, height_m);
    let level_m = here_m - (EARTH_RADIUS_M + here_m) * 2.0 * (apparent_rad / 2.0).sin().powi(2);
    // Newton's method. Below the ground the air is continued along its tangent.
    let mut lowest_m = height_m.min(level_m).max(0.0);
    for _ in 0..6 {
        let from_m = lowest_m.max(0.0);
        let slope = 1.0 - refractivity(air, from_m).1 * (EARTH_RADIUS_M + from_m);
        lowest_m = from_m - (optical_height_m(air, from_m) - level_m) / slope;
    }
    let lowest_m = lowest_m.min(height_m);
    let turn = |from_m: f64, to_m: f64| turn_rad(air, level_m, lowest_m, from_m, to_m.min(AIR_TOP_M));
    let dive_rad = if apparent_rad < 0.0 { 2.0 * turn(lowest_m, height_m) } else { 0.0 };
    dive_rad + turn(height_m, AIR_TOP_M)
}

/// The whole turn of a ray from space to space whose lowest point is at a height.
pub fn grazing_bend_rad(air: &Air, lowest_m: f64) -> f64 {
    2.0 * bend_rad(air, lowest_m, 0.0)
}

/// The apparent altitude of the horizon, negative from any height above the ground.
pub fn horizon_rad(air: &Air, height_m: f64) -> f64 {
    let here_m = optical_height_m(air, height_m);
    let versine = (here_m - optical_height_m(air, 0.0)) / (EARTH_RADIUS_M + here_m);
    -2.0 * (versine / 2.0).sqrt().asin()
}

/// The true altitude of what is seen on the horizon.
pub fn true_horizon_rad(air: &Air, height_m: f64) -> f64 {
    let apparent_rad = horizon_rad(air, height_m);
    apparent_rad - bend_rad(air, height_m, apparent_rad)
}

/// The radius of a planet on which straight rays have the same horizon as bent ones have on ours.
pub fn effective_radius_m(air: &Air, height_m: f64) -> f64 {
    let height_m = height_m.max(0.01);
    let dip_rad = horizon_rad(air, height_m);
    height_m * dip_rad.cos() / (2.0 * (dip_rad / 2.0).sin().powi(2))
}

/// True and apparent altitudes from one height. Below the horizon the bend stays the horizon's.
#[derive(Clone, Debug)]
pub struct AltitudeMap {
    /// The apparent altitude of the horizon.
    pub horizon_rad: f64,
    /// Apparent altitude and bend. Node `i` of `n` lies `(i / (n - 1))³` of the way from the
    /// horizon to the zenith.
    pub nodes: Vec<(f64, f64)>,
}

impl AltitudeMap {
    /// Traces `count` rays from a height above the ground.
    pub fn new(air: &Air, height_m: f64, count: usize) -> Self {
        let horizon_rad = horizon_rad(air, height_m);
        let node = |i: usize| {
            let share = (i as f64 / (count - 1) as f64).powi(3);
            let apparent_rad = horizon_rad + (FRAC_PI_2 - horizon_rad) * share;
            (apparent_rad, if air.refraction { bend_rad(air, height_m, apparent_rad) } else { 0.0 })
        };
        Self { horizon_rad, nodes: (0..count).map(node).collect() }
    }

    /// Where a body at a true altitude is seen.
    pub fn apparent_rad(&self, true_rad: f64) -> f64 {
        true_rad + table::interpolate(&self.nodes, true_rad, |&(apparent, bend)| (apparent - bend, bend))
    }

    /// Where a body in a true direction is seen.
    pub fn apparent(&self, direction: DVec3) -> DVec3 {
        let (up, level) = self.apparent_rad(astro::altitude_rad(direction)).sin_cos();
        (direction.truncate().normalize_or_zero() * level).extend(up)
    }

    /// The solid angle of a small body's image over its true one: the flattening of a low sun.
    pub fn magnification(&self, true_rad: f64) -> f64 {
        const STEP_RAD: f64 = 1e-3;
        let low_rad = true_rad.min(FRAC_PI_2 - 2.0 * STEP_RAD);
        let rise = |map: &dyn Fn(f64) -> f64| map(low_rad + STEP_RAD).sin() - map(low_rad).sin();
        rise(&|altitude| self.apparent_rad(altitude)) / rise(&|altitude| altitude)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refraction_follows_saemundsson() {
        let map = AltitudeMap::new(&Air::standard(), 0.0, 256);
        for true_deg in [-0.5_f64, 0.0, 1.0, 5.0, 10.0, 45.0] {
            let formula_arcmin = 1.02 / (true_deg + 10.3 / (true_deg + 5.11)).to_radians().tan();
            let arcmin = (map.apparent_rad(true_deg.to_radians()).to_degrees() - true_deg) * 60.0;
            assert!(
                (arcmin / formula_arcmin - 1.0).abs() < 0.05,
                "{true_deg}: {arcmin} for {formula_arcmin}"
            );
        }
    }

    #[test]
    fn the_horizon_lies_34_arcminutes_down_as_almanacs_assume() {
        let arcmin = true_horizon_rad(&Air::standard(), 0.0).to_degrees() * 60.0;
        assert!((arcmin + 34.0).abs() < 0.5, "{arcmin}");
    }

    #[test]
    fn a_ray_that_grazes_the_ground_from_orbit_bends_twice() {
        let air = Air::standard();
        let twice = bend_rad(&air, 400e3, horizon_rad(&air, 400e3)) / bend_rad(&air, 0.0, 0.0);
        assert!((twice - 2.0).abs() < 0.002, "{twice}");
    }

    #[test]
    fn higher_things_always_appear_higher() {
        for height_m in [0.0, 2.0, 3000.0, 11_000.0, 30e3, 400e3, 36e6] {
            let map = AltitudeMap::new(&Air::standard(), height_m, 256);
            assert!(map.nodes.is_sorted_by(|a, b| a.0 - a.1 < b.0 - b.1), "{height_m}");
        }
    }

    #[test]
    fn the_dip_is_the_navigators() {
        let arcmin = horizon_rad(&Air::standard(), 100.0).to_degrees() * 60.0;
        assert!((arcmin + 1.76 * 10.0).abs() < 0.15, "{arcmin}");
    }
}
