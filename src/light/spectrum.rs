//! Spectra at eight wavelengths, and the film that turns them into colour.
//!
//! Light is always given relative to sunlight above the air. What is left is smooth, so eight
//! samples and cubic interpolation between them integrate it well.

use std::ops::{Add, Mul};
use std::sync::LazyLock;

use glam::{DMat3, DVec3};
use serde::Deserialize;

use crate::constants::{BLUE_LUMINANCE, GREEN_LUMINANCE, RED_LUMINANCE};
use crate::table;

/// The wavelengths at which every spectrum is sampled. They crowd where ozone absorbs.
pub const WAVELENGTHS_NM: [f64; 8] = [415.0, 460.0, 505.0, 550.0, 580.0, 610.0, 640.0, 685.0];
/// The luminance of each linear Rec. 709 primary.
pub const LUMINANCE: DVec3 = DVec3::new(RED_LUMINANCE, GREEN_LUMINANCE, BLUE_LUMINANCE);
/// Of the black body nearest in colour to the sun, which is bluer than its 5778 K would make it.
const SUN_TEMPERATURE_K: f64 = 6080.0;
const XYZ_FROM_RGB: DMat3 = DMat3::from_cols_array(&[
    0.412_391, 0.212_639, 0.019_331, 0.357_584, 0.715_169, 0.119_195, 0.180_481, 0.072_192, 0.950_532,
]);

/// A 15 nm band of the finer table that the eight samples stand in for.
#[derive(Deserialize)]
pub(super) struct Band {
    pub nm: f64,
    pub rayleigh_cm2: f64,
    pub ozone_cm2: f64,
    #[serde(rename = "sun_X_lux")]
    x: f64,
    #[serde(rename = "sun_Y_lux")]
    y: f64,
    #[serde(rename = "sun_Z_lux")]
    z: f64,
}

impl Band {
    fn sun_rgb_lux(&self) -> DVec3 {
        XYZ_FROM_RGB.inverse() * DVec3::new(self.x, self.y, self.z)
    }
}

pub(super) static BANDS: LazyLock<Vec<Band>> =
    LazyLock::new(|| table::rows(include_str!("../../catalog/air/spectrum.csv")));

/// The sun's illuminance above the air at 1 AU.
pub static SUN_LUX: LazyLock<f64> = LazyLock::new(|| BANDS.iter().map(|band| band.y).sum());

/// The linear Rec. 709 colour of each sample of a spectrum. A spectrum of ones has luminance 1.
pub static FILM: LazyLock<[DVec3; 8]> = LazyLock::new(|| {
    let mut film = [DVec3::ZERO; 8];
    for band in BANDS.iter() {
        let nm = band.nm.clamp(WAVELENGTHS_NM[0], WAVELENGTHS_NM[7]);
        let first = WAVELENGTHS_NM.partition_point(|&node| node < nm).clamp(2, 6) - 2;
        let nodes: [f64; 4] = std::array::from_fn(|i| WAVELENGTHS_NM[first + i]);
        for (sample, weight) in film[first..].iter_mut().zip(table::lagrange_weights(nodes, nm)) {
            *sample += band.sun_rgb_lux() * weight / *SUN_LUX;
        }
    }
    film
});

/// A quantity at each of [`WAVELENGTHS_NM`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spectrum(pub [f64; 8]);

impl Spectrum {
    /// The same value at every wavelength.
    pub const fn flat(value: f64) -> Self {
        Self([value; 8])
    }

    /// Samples a function of the wavelength in nanometres.
    pub fn from_nm(at: impl Fn(f64) -> f64) -> Self {
        Self(WAVELENGTHS_NM.map(at))
    }

    /// Applies a function to each sample.
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self(self.0.map(function))
    }

    /// A coefficient given for red, green and blue light.
    pub fn from_bands(rgb: DVec3) -> Self {
        Self::from_nm(|nm| {
            let (blue, red) = (table::smoothstep(520.0, 470.0, nm), table::smoothstep(560.0, 610.0, nm));
            rgb.dot(DVec3::new(red, 1.0 - red - blue, blue))
        })
    }

    /// A reflectance that multiplies the colour of sunlight by `rgb`. It is linear, and may leave 0..1.
    pub fn from_reflectance(rgb: DVec3) -> Self {
        let [red, green, blue] = DVec3::AXES.map(|axis| Self::from_bands(axis).rgb());
        Self::from_bands(DMat3::from_cols(red, green, blue).inverse() * (rgb * Self::flat(1.0).rgb()))
    }

    /// Likewise, as far as a reflectance in 0..1 can.
    pub fn from_albedo(rgb: DVec3) -> Self {
        Self::from_reflectance(rgb).map(|value| value.clamp(0.0, 1.0))
    }

    /// Light of one wavelength, shared between the samples on either side. The shares add up to 1.
    pub fn line(line_nm: f64) -> Self {
        Self::from_nm(|own_nm| {
            table::interpolate(&WAVELENGTHS_NM, line_nm, |&nm| (nm, f64::from(nm == own_nm)))
        })
    }

    /// A black body's light, at luminance 1.
    pub fn black_body(temperature_k: f64) -> Self {
        const HC_OVER_K_NM_K: f64 = 1.438_777e7;
        let occupancy = |nm: f64, kelvin: f64| 1.0 / (HC_OVER_K_NM_K / (nm * kelvin)).exp_m1();
        Self::from_nm(|nm| occupancy(nm, temperature_k) / occupancy(nm, SUN_TEMPERATURE_K)).at_luminance(1.0)
    }

    /// Its colour in linear Rec. 709.
    pub fn rgb(&self) -> DVec3 {
        FILM.iter().zip(self.0).map(|(colour, value)| colour * value).sum()
    }

    /// What it does to the colour of sunlight, as a filter.
    pub fn tint(&self) -> DVec3 {
        self.rgb() / Self::flat(1.0).rgb()
    }

    /// Its CIE Y.
    pub fn luminance(&self) -> f64 {
        self.rgb().dot(LUMINANCE)
    }

    /// The same shape, scaled to a luminance.
    pub fn at_luminance(self, luminance: f64) -> Self {
        self * (luminance / self.luminance())
    }
}

impl Add for Spectrum {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] + other.0[i]))
    }
}

impl Mul for Spectrum {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] * other.0[i]))
    }
}

impl Mul<f64> for Spectrum {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        self.map(|value| value * factor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eight_samples_stand_in_for_the_fine_table() {
        assert!((*SUN_LUX - 133_377.0).abs() < 5.0);
        for (air_masses, ozone_masses) in [(0.0, 0.0), (3.0, 3.0), (20.0, 10.0), (10.0, 45.0)] {
            let through = |band: &Band| {
                (-band.rayleigh_cm2 * 2.15e25 * air_masses - band.ozone_cm2 * 8.07e18 * ozone_masses).exp()
            };
            let fine: DVec3 = BANDS.iter().map(|band| band.sun_rgb_lux() * through(band)).sum();
            let coarse = Spectrum::from_nm(|nm| through(BANDS.iter().find(|band| band.nm == nm).unwrap()));
            let ratio = coarse.luminance() * *SUN_LUX / fine.dot(LUMINANCE);
            assert!((ratio - 1.0).abs() < 0.015, "{air_masses}: {ratio}");
        }
    }

    #[test]
    fn black_bodies_have_their_known_colours() {
        for (kelvin, rgb) in [
            (5778.0, [1.111, 0.976, 0.914]),
            (10_125.0, [0.869, 0.995, 1.441]),
            (3794.0, [1.471, 0.912, 0.481]),
        ] {
            let found = Spectrum::black_body(kelvin).rgb();
            assert!(found.abs_diff_eq(rgb.into(), 0.02), "{kelvin}: {found}");
        }
    }

    #[test]
    fn an_albedo_keeps_its_colour_in_sunlight() {
        let albedo = DVec3::new(0.3, 0.22, 0.12);
        let found = Spectrum::from_albedo(albedo).tint();
        assert!(found.abs_diff_eq(albedo, 1e-9));
    }
}
