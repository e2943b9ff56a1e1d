//! The optics of natural waters.

use std::sync::LazyLock;

use glam::DVec3;

use super::spectrum::Spectrum;
pub use crate::constants::GRAVITY_M_S2;
use crate::table;

/// The share of the light scattered by particles in the sea that goes backward (Petzold 1972).
const PARTICLE_BACKSCATTER: f64 = 0.018;

/// Type, wavelength in nm, absorption and scattering per metre.
type Row = (String, f64, f64, f64);

static JERLOV: LazyLock<Vec<Row>> =
    LazyLock::new(|| table::rows(include_str!("../../catalog/water/jerlov.csv")));

/// How a body of water absorbs and scatters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clarity {
    /// Absorption.
    pub absorption_per_m: Spectrum,
    /// Scattering in all directions.
    pub scattering_per_m: Spectrum,
    /// An absorption for each of red, green and blue, which then fade each by itself.
    pub colour_absorption_per_m: Option<DVec3>,
}

impl Clarity {
    /// The water of one of Jerlov's ten types.
    pub fn jerlov(name: &str) -> Self {
        let rows: Vec<&Row> = JERLOV.iter().filter(|row| row.0 == name).collect();
        let column = |value: fn(&Row) -> f64| {
            Spectrum::from_nm(|nm| table::interpolate(&rows, nm, |row| (row.1, value(row))))
        };
        Self {
            absorption_per_m: column(|row| row.2),
            scattering_per_m: column(|row| row.3),
            colour_absorption_per_m: None,
        }
    }

    /// Scattering into the backward half. Water's own molecules (Morel 1974) send half of theirs
    /// there, and particles very little.
    pub fn backscatter_per_m(&self) -> Spectrum {
        let molecular = Spectrum::from_nm(|nm| 0.002_88 * (nm / 500.0).powf(-4.32));
        Spectrum(std::array::from_fn(|i| {
            let total = self.scattering_per_m.0[i];
            let own = molecular.0[i].min(total);
            0.5 * own + PARTICLE_BACKSCATTER * (total - own)
        }))
    }
}

/// Cox and Munk's (1954) slope variance along and across the wind, fading to a mirror in a calm.
pub fn slope_variance(wind_m_s: f64) -> [f64; 2] {
    let ruffled = table::smoothstep(0.0, 1.0, wind_m_s).powi(2);
    [0.003_16 * wind_m_s * ruffled, (0.003 + 0.001_92 * wind_m_s) * ruffled]
}

/// Monahan and O'Muircheartaigh's (1980) share of the sea that is white, from a gentle breeze up.
pub fn whitecap_cover(wind_m_s: f64) -> f64 {
    (3.84e-6 * wind_m_s.powf(3.41)).min(0.7) * table::smoothstep(4.0, 5.0, wind_m_s)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rms_slopes_are_cox_and_munks() {
        for (wind_m_s, rms) in [(0.0, 0.0), (4.0, 0.153), (10.0, 0.233)] {
            assert!((slope_variance(wind_m_s).iter().sum::<f64>().sqrt() - rms).abs() < 0.002);
        }
    }
}
