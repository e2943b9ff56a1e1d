//! Phase functions: how particles spread the light that they scatter.

use std::f64::consts::PI;
use std::sync::LazyLock;

use super::spectrum::Spectrum;
use crate::constants::SPECTRAL_PHASE_NODES;
use crate::table;

/// Samples in a tabulated phase function. Sample `i` lies at `sqrt(sin(angle / 2)) = i / 255`,
/// which crowds them into the forward peak.
pub const SAMPLES: usize = crate::constants::PHASE_NODES as usize;
/// Multiple scattering treats the peak within this angle as unscattered light.
const PEAK_DEG: f64 = 12.0;

/// Made by `examples/mie_tables.rs`, a column for each of [`Particles`].
static MIE: LazyLock<Vec<[f64; 5]>> =
    LazyLock::new(|| table::rows(include_str!("../../catalog/phase/mie.csv")));

/// Likewise, eight columns for each. Row `i` is for an angle of `180° sin²(90° i / 511)`.
static SPECTRAL: LazyLock<Vec<Vec<f64>>> =
    LazyLock::new(|| table::rows(include_str!("../../catalog/phase/spectral.csv")));

/// A population of spheres with a tabulated Mie phase function.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Particles {
    /// Sulphates and organics, with some dust.
    Continental,
    /// Wet sea salt.
    Maritime,
    /// Sooty haze.
    Urban,
    /// Mineral dust.
    Desert,
    /// Cloud and fog.
    Droplets,
    /// Young cloud, whose droplets are nearly of one size. It has only a table by wavelength.
    EvenDroplets,
}

/// A phase function, per steradian.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    /// Henyey and Greenstein's, with its mean cosine.
    HenyeyGreenstein(f64),
    /// From Mie theory at 550 nm.
    Mie(Particles),
}

/// The cosine of the scattering angle at a position from 0 to 1 along the table.
pub fn cosine_at(position: f64) -> f64 {
    1.0 - 2.0 * position.powi(4)
}

impl Phase {
    /// Its value for light turned through the angle of this cosine.
    pub fn at(&self, cosine: f64) -> f64 {
        match *self {
            Self::HenyeyGreenstein(g) => {
                (1.0 - g * g) / (4.0 * PI * (1.0 + g * g - 2.0 * g * cosine).powf(1.5))
            }
            Self::Mie(particles) => {
                let position = ((1.0 - cosine) / 2.0).max(0.0).sqrt().sqrt() * (SAMPLES - 1) as f64;
                let lower = (position as usize).min(SAMPLES - 2);
                let [below, above] = [lower, lower + 1].map(|row| MIE[row][particles as usize]);
                below * (above / below).powf(position - lower as f64)
            }
        }
    }

    /// By wavelength, at angles that crowd toward straight on and straight back.
    pub fn spectral(&self) -> Vec<Spectrum> {
        let node = |(index, row): (usize, &Vec<f64>)| match *self {
            Self::Mie(particles) => Spectrum(row.as_chunks().0[particles as usize]),
            Self::HenyeyGreenstein(_) => {
                let share = index as f64 / f64::from(SPECTRAL_PHASE_NODES - 1);
                Spectrum::flat(self.at((PI * (PI / 2.0 * share).sin().powi(2)).cos()))
            }
        };
        SPECTRAL.iter().enumerate().map(node).collect()
    }

    /// The value at which the forward peak is cut off for multiple scattering.
    pub fn peak_floor(&self) -> f64 {
        self.at(PEAK_DEG.to_radians().cos())
    }

    /// The share of scattered light that lies in the peak, above [`Self::peak_floor`].
    pub fn peak_share(&self) -> f64 {
        let floor = self.peak_floor();
        self.integrate(|_, value| (value - floor).max(0.0))
    }

    /// The mean cosine of the scattering angle.
    #[cfg(test)]
    pub fn asymmetry(&self) -> f64 {
        self.integrate(|cosine, value| cosine * value)
    }

    /// For each of [`SAMPLES`] nodes: its value there, and the cosine within which that share of
    /// the light outside the peak is scattered.
    pub fn tabulated(&self) -> Vec<(f64, f64)> {
        let floor = self.peak_floor();
        let running = self.running_integral(|_, value| value.min(floor));
        let total = running[running.len() - 1].0;
        let node =
            |share: f64| (self.at(cosine_at(share)), table::interpolate(&running, share * total, |&row| row));
        (0..SAMPLES).map(|index| node(index as f64 / (SAMPLES - 1) as f64)).collect()
    }

    /// The integral over the sphere of a function of the cosine and the phase function's value.
    fn integrate(&self, term: impl Fn(f64, f64) -> f64) -> f64 {
        self.running_integral(term).pop().map_or(0.0, |(total, _)| total)
    }

    /// That integral from straight ahead out to each of many cosines, and the cosine.
    fn running_integral(&self, term: impl Fn(f64, f64) -> f64) -> Vec<(f64, f64)> {
        let steps = 4 * SAMPLES;
        let mut running = vec![(0.0, 1.0)];
        for step in 1..=steps {
            let ((total, inner), outer) = (running[step - 1], cosine_at(step as f64 / steps as f64));
            let middle = (inner + outer) / 2.0;
            running.push((total + 2.0 * PI * (inner - outer) * term(middle, self.at(middle)), outer));
        }
        running
    }
}

#[cfg(test)]
mod tests {
    use super::Particles::*;
    use super::*;

    #[test]
    fn phase_functions_keep_all_the_light() {
        for particles in [Continental, Maritime, Urban, Desert, Droplets] {
            assert!((Phase::Mie(particles).integrate(|_, value| value) - 1.0).abs() < 0.003, "{particles:?}");
        }
    }

    #[test]
    fn mean_cosines_are_the_known_ones() {
        assert!((Phase::HenyeyGreenstein(0.7).asymmetry() - 0.7).abs() < 1e-3);
        assert!((Phase::Mie(Droplets).asymmetry() - crate::constants::DROPLET_ASYMMETRY).abs() < 0.01);
    }

    #[test]
    fn real_aerosols_have_an_aureole() {
        for particles in [Continental, Maritime, Urban, Desert] {
            let at = |degrees: f64| Phase::Mie(particles).at(degrees.to_radians().cos());
            assert!(at(1.0) > 3.0 * at(10.0), "{particles:?}");
        }
    }
}
