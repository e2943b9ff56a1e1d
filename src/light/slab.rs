//! Quick estimates of the daylight under level layers of air and cloud, for what is worked out with no device.
//! Shares are of the sun's light on the level above the air.

use crate::constants::DROPLET_ASYMMETRY;

/// Luminous optical depths of the standard air at sea level.
const RAYLEIGH_DEPTH: f64 = 0.092;
const OZONE_DEPTH: f64 = 0.027;
const PRESSURE_SCALE_M: f64 = 8400.0;
/// Of what usual aerosol takes from a beam, the shares that it absorbs, and that it sends upward.
const AEROSOL_ABSORBED: f64 = 0.05;
const AEROSOL_UPWARD: f64 = 0.16;
/// Light from a whole sky crosses a layer as a beam does whose altitude has this sine.
pub const DIFFUSE_SINE: f64 = 2.0 / 3.0;

/// The path through the air over that toward the zenith (Kasten and Young 1989).
pub fn air_mass(sine: f64) -> f64 {
    1.0 / (sine + 0.50572 * (sine.asin().to_degrees() + 6.07995).powf(-1.6364))
}

/// A cloudless sky.
#[derive(Clone, Copy)]
pub struct ClearSky {
    /// Of the ground.
    pub elevation_m: f64,
    /// Of the sun's altitude.
    pub sine: f64,
    /// The aerosol's optical depth.
    pub haze: f64,
}

impl ClearSky {
    fn rayleigh_depth(self) -> f64 {
        RAYLEIGH_DEPTH * (-self.elevation_m / PRESSURE_SCALE_M).exp()
    }

    /// What is left in the beam.
    pub fn beam_share(self) -> f64 {
        (-(self.rayleigh_depth() + OZONE_DEPTH + self.haze) * air_mass(self.sine)).exp()
    }

    /// What reaches the ground in all.
    pub fn global_share(self) -> f64 {
        let air_mass = air_mass(self.sine);
        let upward = 0.5 * self.rayleigh_depth() + AEROSOL_UPWARD * self.haze;
        (-(OZONE_DEPTH + AEROSOL_ABSORBED * self.haze) * air_mass).exp() / (1.0 + upward * air_mass)
    }
}

/// What a slab of droplets passes of a beam, scattered or not, over ground of an albedo: Eddington's solution
/// for a layer that absorbs nothing.
pub fn transmitted_share(optical_depth: f64, sine: f64, albedo: f64) -> f64 {
    let depth = (1.0 - DROPLET_ASYMMETRY) * optical_depth;
    let unturned = (-depth / sine).exp();
    (2.0 / 3.0 + sine + (2.0 / 3.0 - sine) * unturned) / (4.0 / 3.0 + (1.0 - albedo) * depth)
}
