//! The spectrum of wind waves (Elfouhaily, Chapron, Katsaros and Vandemark 1997).

use std::f64::consts::TAU;

use crate::constants::{self, GRAVITY_M_S2};

/// How many tiles of waves there are.
pub const CASCADES: usize = constants::CASCADES as usize;
/// The side of each square tile of waves. No two share a simple ratio, so their sum does not repeat.
pub const CASCADE_SIZES_M: [f64; CASCADES] = [757.0, 127.0, 21.3, 3.57, 0.599];
/// Frequencies are rounded so that the waves repeat after this long, and phases stay exact.
pub const WAVE_PERIOD_S: f64 = 65_536.0;
/// A tile holds waves from this many to a side up to where the next tile starts.
const FEWEST_WAVES: f64 = 7.0;
const MOST_WAVES: f64 = constants::MOST_WAVES as f64;
/// Lighter airs raise no waves of their own. What is left of earlier ones has this wind's shape.
const LIGHTEST_M_S: f64 = 1.5;
/// The slowest waves, where surface tension takes over from gravity.
const SLOWEST_RAD_M: f64 = 370.0;
const SLOWEST_M_S: f64 = 0.23;

/// Of the waves within one cascade.
#[derive(Clone, Copy, Debug, Default)]
pub struct Variances {
    /// Of their height.
    pub height_m2: f64,
    /// Of their slope, along and across the wind together.
    pub slope: f64,
}

/// The waves that a wind raises over a fetch.
#[derive(Clone, Copy, Debug)]
pub struct WaveSpectrum {
    wind_m_s: f64,
    /// The wind's speed over the dominant waves': 0.84 in a fully grown sea, more in a young one.
    youth: f64,
}

impl WaveSpectrum {
    /// `fetch_m` may be infinite.
    pub fn new(wind_m_s: f64, fetch_m: f64) -> Self {
        let wind_m_s = wind_m_s.max(LIGHTEST_M_S);
        let fetch = GRAVITY_M_S2 * fetch_m / (wind_m_s * wind_m_s);
        Self { wind_m_s, youth: (0.84 * (fetch / 22_000.0).powf(0.4).tanh().powf(-0.75)).min(5.0) }
    }

    /// The angular frequency of a wave in deep water.
    pub fn frequency_rad_s(wavenumber_rad_m: f64) -> f64 {
        (GRAVITY_M_S2 * wavenumber_rad_m * (1.0 + (wavenumber_rad_m / SLOWEST_RAD_M).powi(2))).sqrt()
    }

    /// The wavenumbers that a cascade holds.
    pub fn band_rad_m(cascade: usize) -> (f64, f64) {
        let start =
            |cascade: usize| TAU / CASCADE_SIZES_M[cascade] * if cascade == 0 { 0.5 } else { FEWEST_WAVES };
        let is_last = cascade + 1 == CASCADES;
        (
            start(cascade),
            if is_last { TAU / CASCADE_SIZES_M[cascade] * MOST_WAVES } else { start(cascade + 1) },
        )
    }

    /// Slope variance per unit of log wavenumber, and how strongly it favours the wind's line.
    pub fn curvature(&self, k: f64) -> (f64, f64) {
        let Self { wind_m_s, youth } = *self;
        let peak_k = GRAVITY_M_S2 * (youth / wind_m_s).powi(2);
        let [speed, peak_speed] = [k, peak_k].map(|k| Self::frequency_rad_s(k) / k);
        let friction = (wind_m_s * (0.001 * (0.8 + 0.065 * wind_m_s)).sqrt()) / SLOWEST_M_S;
        let from_peak = (k / peak_k).sqrt() - 1.0;
        let width = 0.08 * (1.0 + 4.0 * youth.powi(-3));
        let enhancement =
            (1.7 + 6.0 * youth.log10().max(0.0)).powf((-0.5 * (from_peak / width).powi(2)).exp());
        let shape = (-1.25 * (peak_k / k).powi(2)).exp() * enhancement;
        let long = 0.003 * youth.sqrt() * peak_speed / speed * (-youth / 10_f64.sqrt() * from_peak).exp();
        let short_level = 0.005 * (1.0 + friction.ln() * if friction > 1.0 { 3.0 } else { 1.0 }).max(0.0);
        let short = short_level * SLOWEST_M_S / speed * (-0.25 * (k / SLOWEST_RAD_M - 1.0).powi(2)).exp();
        let spread = 2_f64.ln() / 4.0
            + 4.0 * (speed / peak_speed).powf(2.5)
            + 0.13 * friction * (SLOWEST_M_S / speed).powf(2.5);
        (shape * (long + short), spread.tanh())
    }

    /// By cascade.
    pub fn variances(&self) -> [Variances; CASCADES] {
        const STEPS: u32 = 48;
        std::array::from_fn(|cascade| {
            let (from, to) = Self::band_rad_m(cascade);
            let log_step = (to / from).ln() / f64::from(STEPS);
            let wavenumbers = (0..STEPS).map(|step| from * ((f64::from(step) + 0.5) * log_step).exp());
            wavenumbers.fold(Variances::default(), |sum, k| {
                let part = self.curvature(k).0 * log_step;
                Variances { height_m2: sum.height_m2 + part / (k * k), slope: sum.slope + part }
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn significant_height_m(wind_m_s: f64, fetch_m: f64) -> f64 {
        let variances = WaveSpectrum::new(wind_m_s, fetch_m).variances();
        4.0 * variances.iter().map(|cascade| cascade.height_m2).sum::<f64>().sqrt()
    }

    #[test]
    fn a_grown_sea_is_about_as_high_as_pierson_and_moskowitz_found() {
        for wind_m_s in [5.0, 10.0, 15.0] {
            let ratio = significant_height_m(wind_m_s, f64::INFINITY) / (0.0246 * wind_m_s * wind_m_s);
            assert!((ratio - 1.0).abs() < 0.15, "{wind_m_s}: {ratio}");
        }
    }

    #[test]
    fn a_short_fetch_keeps_waves_low() {
        assert!(significant_height_m(10.0, 1000.0) < 0.15 * significant_height_m(10.0, f64::INFINITY));
    }
}
