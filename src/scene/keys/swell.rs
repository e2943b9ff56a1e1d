//! `swell`: long waves from a far storm.

use std::f64::consts::TAU;

use glam::DVec2;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::astro;
use crate::light::water::GRAVITY_M_S2;
use crate::random::random_share;
use crate::scene::values::{Checked, Clock, Section, Wind};

const USUAL_PERIOD_S: f64 = 11.0;
/// Each wave's offset in frequency, as a share of it, and in heading, in degrees. They are close enough to come
/// in groups with long crests.
const SPREAD: [(f64, f64); 8] = [
    (0.0, 1.0),
    (-0.118, -5.0),
    (-0.071, 9.0),
    (-0.029, -13.0),
    (0.017, 15.0),
    (0.041, -7.5),
    (0.067, 4.0),
    (0.107, -3.0),
];

/// Eight plain waves of equal height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Swell {
    /// The significant height: four standard deviations of the surface.
    pub height_m: f64,
    /// Of its main waves.
    pub period_s: f64,
    /// The azimuth that it comes from.
    pub from_deg: f64,
    /// What each wave's phase has gained by having been otherwise in earlier frames.
    pub leads_rad: [f64; 8],
    /// Likewise for the count of its breakers.
    pub surf_lead_turns: f64,
}

/// One of a swell's waves.
#[derive(Clone, Copy)]
pub struct SwellWave {
    /// East and north.
    pub wavenumber_rad_m: DVec2,
    /// As it passes a fixed point, in a current.
    pub frequency_rad_s: f64,
}

impl Swell {
    /// In water of a depth, which flows east and north.
    pub fn waves(&self, depth_m: f64, flow_m_s: DVec2) -> [SwellWave; 8] {
        SPREAD.map(|(faster, turn_deg)| {
            let frequency_rad_s = TAU / self.period_s * (1.0 + faster);
            let deep_rad_m = frequency_rad_s.powi(2) / GRAVITY_M_S2;
            // Fenton and McKee's (1990) inverse of the dispersion relation, good to 1.5%.
            let length_rad_m = deep_rad_m / (deep_rad_m * depth_m.max(1.0)).powf(0.75).tanh().powf(2.0 / 3.0);
            let wavenumber_rad_m = -astro::direction(0.0, self.from_deg + turn_deg).truncate() * length_rad_m;
            SwellWave { wavenumber_rad_m, frequency_rad_s: frequency_rad_s + wavenumber_rad_m.dot(flow_m_s) }
        })
    }

    /// Of each of its waves at a point. It is 0 on a crest.
    pub fn phases_rad(&self, waves: &[SwellWave; 8], point_m: DVec2, clock: Clock, seed: u64) -> [f64; 8] {
        std::array::from_fn(|index| {
            let usual_hz = (1.0 + SPREAD[index].0) / USUAL_PERIOD_S;
            let start_turns = random_share(seed, u32::MAX - index as u32) - usual_hz * clock.start_s;
            let wave = waves[index];
            let moved_rad = wave.wavenumber_rad_m.dot(point_m) - wave.frequency_rad_s * clock.elapsed_s;
            (TAU * start_turns.fract() + moved_rad + self.leads_rad[index]).rem_euclid(TAU)
        })
    }

    /// How many of its waves have broken on a shore.
    pub fn surf_turns(&self, clock: Clock) -> f64 {
        clock.start_s / USUAL_PERIOD_S + clock.elapsed_s / self.period_s + self.surf_lead_turns
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Written {
    /// The significant height; by default 1.5.
    height_m: Option<f64>,
    /// By default 11.
    period_s: Option<f64>,
    /// By default the wind's direction.
    from_deg: Option<f64>,
}

impl Written {
    pub fn resolve(&self, section: &Section, wind: Wind) -> Checked<Swell> {
        /// In m/s²: a wave in deep water breaks when it is a seventh as high as it is long.
        const STEEPEST: f64 = GRAVITY_M_S2 / TAU / 7.0;
        let period_s = section.number("swell.period_s", self.period_s, USUAL_PERIOD_S, 1.0..=30.0)?;
        let height_m = section.number("swell.height_m", self.height_m, 1.5, 0.0..=30.0)?;
        if height_m > STEEPEST * period_s * period_s {
            return Err(section
                .problem("swell", format!("waves of {period_s} s break before they are {height_m} m high")));
        }
        let from_deg = section.angle_deg("swell.from_deg", self.from_deg, wind.from_deg)?;
        Ok(Swell { height_m, period_s, from_deg, leads_rad: [0.0; 8], surf_lead_turns: 0.0 })
    }
}
