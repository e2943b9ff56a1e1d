//! A small model of the clear sky's luminance, for the exposure meter: single scattering in exponential air, at one
//! wavelength, with a share for the rest.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec3;

use super::air::{Air, EARTH_RADIUS_M};
use super::exposure::usno_factor;
use super::phase::Phase;
use crate::table::smoothstep;

const AIR_SCALE_HEIGHT_M: f64 = 7500.0;
/// The share of what aerosol scatters that goes on so nearly straight that it is not lost.
const AEROSOL_FORWARD: f64 = 0.6;
/// Ozone is taken to fill this shell evenly, at its density at the peak.
const OZONE_SHELL_M: [f64; 3] = [13e3, 22e3, 35e3];
/// Rays end at this height.
const HIGHEST_AIR_M: f64 = 90e3;
/// Along a long path, what is left of the light is red, and fades this much more slowly than the rest.
const REDDENING: f64 = 0.02;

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

/// The air, by its luminous extinctions at the ground.
#[derive(Clone, Copy)]
pub struct QuickSky {
    air_per_m: f64,
    ozone_per_m: f64,
    aerosol_per_m: f64,
    aerosol_scale_m: f64,
    aerosol_albedo: f64,
    phase: Phase,
}

/// A look through it.
#[derive(Clone, Copy)]
pub struct Sight {
    /// Where it starts.
    pub height_m: f64,
    /// Of its altitude.
    pub sine: f64,
}

fn decay(depth: f64) -> f64 {
    (-depth / (1.0 + REDDENING * depth.clamp(0.0, 15.0))).exp()
}

impl QuickSky {
    /// Of a cloudless atmosphere.
    pub fn new(air: &Air) -> Self {
        let [rayleigh, ozone, aerosol] = air.extinctions_per_m().map(|unit| unit.luminance());
        let [air_density, _, aerosol_density] = air.densities(0.0);
        Self {
            air_per_m: rayleigh * air_density,
            ozone_per_m: ozone * air.densities(OZONE_SHELL_M[1])[1],
            aerosol_per_m: aerosol * aerosol_density,
            aerosol_scale_m: air.aerosol.scale_height_m,
            aerosol_albedo: air.aerosol.albedo,
            phase: air.aerosol.phase,
        }
    }

    /// `aerosol_share` of the aerosol's extinction counts.
    fn depth_to_space(&self, Sight { height_m, sine }: Sight, aerosol_share: f64) -> f64 {
        self.air_per_m * column_m(AIR_SCALE_HEIGHT_M, height_m, sine)
            + aerosol_share * self.aerosol_per_m * column_m(self.aerosol_scale_m, height_m, sine)
            + self.ozone_per_m * ozone_path_m(height_m, sine)
    }

    /// What it leaves of the beam of a body at a true altitude.
    pub fn transmittance(&self, height_m: f64, altitude_deg: f64) -> f64 {
        /// What refraction adds near the horizon.
        const LIFT_DEG: f64 = 0.4;
        decay(
            self.depth_to_space(Sight { height_m, sine: (altitude_deg + LIFT_DEG).to_radians().sin() }, 1.0),
        )
    }

    /// What it leaves of something at another height, along a straight line to it.
    pub fn transmittance_between(&self, from: Sight, to_m: f64) -> f64 {
        let sine = from.sine.abs();
        let [here, there] =
            [from.height_m, to_m].map(|height_m| self.depth_to_space(Sight { height_m, sine }, 1.0));
        decay((here - there).abs())
    }

    /// The sky's luminance for each lux from a body, in a direction above the horizon. `cosine` is that of the angle
    /// between the two, and `albedo` that of all that lies below.
    pub fn luminance_per_lux(
        &self,
        height_m: f64,
        direction: DVec3,
        to_body: DVec3,
        cosine: f64,
        albedo: f64,
    ) -> f64 {
        const STEPS: u32 = 12;
        let lost = 1.0 - AEROSOL_FORWARD * self.aerosol_albedo;
        let rayleigh_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
        let aerosol_phase = self.aerosol_albedo * self.phase.at(cosine);
        let start = Sight { height_m: height_m.min(0.9 * HIGHEST_AIR_M), sine: direction.z };
        let (whole, radius_m) = (self.depth_to_space(start, lost), EARTH_RADIUS_M + start.height_m);
        let reach_m =
            ((EARTH_RADIUS_M + HIGHEST_AIR_M).powi(2) - radius_m.powi(2) * (1.0 - start.sine.powi(2))).sqrt()
                - radius_m * start.sine;
        let scattered = |step: u32| {
            let root = (f64::from(step) + 0.5) / f64::from(STEPS);
            let (up, radius_m) =
                (DVec3::Z * radius_m + direction * (root.powi(3) * reach_m)).normalize_and_length();
            let height_m = (radius_m - EARTH_RADIUS_M).max(0.0);
            let depth = (whole - self.depth_to_space(Sight { height_m, sine: up.dot(direction) }, lost))
                .max(0.0)
                + self.depth_to_space(Sight { height_m, sine: up.dot(to_body) }, lost);
            let sent_per_m = self.air_per_m * (-height_m / AIR_SCALE_HEIGHT_M).exp() * rayleigh_phase
                + self.aerosol_per_m * (-height_m / self.aerosol_scale_m).exp() * aerosol_phase;
            sent_per_m * decay(depth) * 3.0 * root * root * reach_m / f64::from(STEPS)
        };
        let once: f64 = (0..STEPS).map(scattered).sum();
        once + self.rescattered_per_lux(direction, to_body, albedo) * -(-whole).exp_m1()
    }

    /// The light of the sky and the ground, as thick air would send it on.
    fn rescattered_per_lux(&self, direction: DVec3, to_body: DVec3, albedo: f64) -> f64 {
        /// In twilight the sky's light comes from one side: this many times the mean toward it, for each unit of cosine.
        const TWILIGHT_LEAN: f64 = 0.6;
        /// It is low, too, so the ground gets little of it: the air has this many times as much, by this altitude.
        const TWILIGHT_GAIN: f64 = 13.0;
        const TWILIGHT_DEG: f64 = -14.5;
        /// As the sun sinks between these, what is left gathers above it, up to this many times as bright again.
        const AFTERGLOW_DEG: [f64; 2] = [-8.0, -17.0];
        const AFTERGLOW_GAIN: f64 = 6.0;
        const LEAST_DIFFUSE_SHARE: f64 = 0.1;
        let altitude_deg = to_body.z.clamp(-1.0, 1.0).asin().to_degrees();
        let global = usno_factor(altitude_deg);
        let beam = self.transmittance(0.0, altitude_deg.max(0.0)) * to_body.z.max(0.0);
        let twilight = smoothstep(0.0, TWILIGHT_DEG, altitude_deg);
        let lean = (twilight
            * (TWILIGHT_LEAN * direction.truncate().dot(to_body.truncate()) + TWILIGHT_GAIN.ln()))
        .exp();
        let afterglow = AFTERGLOW_GAIN
            * smoothstep(AFTERGLOW_DEG[0], AFTERGLOW_DEG[1], altitude_deg)
            * direction.dot(to_body).max(0.0).powi(5);
        ((global - beam).max(LEAST_DIFFUSE_SHARE * global) + albedo * global) / (2.0 * PI)
            * lean
            * (1.0 + afterglow)
    }
}
