//! What the air is made of: the US Standard Atmosphere 1976, ozone, aerosol and ground fog.

use std::sync::LazyLock;

use super::phase::Phase;
use super::spectrum::{BANDS, Band, Spectrum};
pub use crate::constants::{AIR_TOP_M, EARTH_RADIUS_M};
use crate::table;

const SEA_LEVEL_PER_CM3: f64 = 2.5458e19;
const OZONE_UNIT_PER_CM3: f64 = 1e12;
const PROFILE_OZONE_DU: f64 = 300.0;
/// The Junge layer between eruptions, as a Gaussian in height above sea level.
const STRATOSPHERE_PEAK_M: f64 = 19_000.0;
const STRATOSPHERE_SPREAD_M: f64 = 5_000.0;
/// Optical depth across the visibility: the WMO's 5% contrast threshold, as in weather reports.
pub const VISIBILITY_DEPTH: f64 = 2.996;

/// Height in km, then the natural logarithm of air and plain ozone, both per cm³.
static PROFILE: LazyLock<Vec<(f64, f64, f64)>> = LazyLock::new(|| {
    let rows: Vec<(f64, f64, f64)> = table::rows(include_str!("../../catalog/air/profile.csv"));
    rows.into_iter().map(|(km, air, ozone)| (km, air.ln(), ozone)).collect()
});

/// Particles suspended in the air.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aerosol {
    /// Of the low layer, at 550 nm, above the ground.
    pub optical_depth: f64,
    /// Of the stratospheric layer, at 550 nm.
    pub stratospheric_depth: f64,
    /// Extinction falls as the wavelength to this power.
    pub angstrom_exponent: f64,
    /// The share of extinction that is scattering.
    pub albedo: f64,
    /// Of the low layer.
    pub scale_height_m: f64,
    /// How scattered light is spread.
    pub phase: Phase,
}

/// A cloudless atmosphere and the ground beneath it: all that its tables depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Air {
    /// The ground above sea level.
    pub elevation_m: f64,
    /// Haze and dust.
    pub aerosol: Aerosol,
    /// The ozone column from sea level.
    pub ozone_du: f64,
    /// Whether rays bend.
    pub refraction: bool,
    /// Of the surface that reaches the horizon.
    pub ground_albedo: Spectrum,
}

fn band_value(value: fn(&Band) -> f64) -> Spectrum {
    Spectrum::from_nm(|nm| table::interpolate(&BANDS, nm, |band| (band.nm, value(band))))
}

impl Air {
    /// Extinction per metre of a unit density of air, ozone and aerosol.
    pub fn extinctions_per_m(&self) -> [Spectrum; 3] {
        [
            band_value(|band| band.rayleigh_cm2 * SEA_LEVEL_PER_CM3 * 100.0),
            band_value(|band| band.ozone_cm2 * OZONE_UNIT_PER_CM3 * 100.0),
            Spectrum::from_nm(|nm| 1e-4 * (nm / 550.0).powf(-self.aerosol.angstrom_exponent)),
        ]
    }

    /// The densities of air, ozone and aerosol at a height above the ground.
    pub fn densities(&self, height_m: f64) -> [f64; 3] {
        let above_sea_m = height_m + self.elevation_m;
        let km = above_sea_m / 1000.0;
        let Aerosol { optical_depth, stratospheric_depth, scale_height_m, .. } = self.aerosol;
        let from_peak = (above_sea_m - STRATOSPHERE_PEAK_M) / STRATOSPHERE_SPREAD_M;
        let aerosol_per_m = optical_depth / scale_height_m * (-height_m / scale_height_m).exp()
            + stratospheric_depth * (-0.5 * from_peak * from_peak).exp()
                / (STRATOSPHERE_SPREAD_M * std::f64::consts::TAU.sqrt());
        let ozone_per_cm3 = table::interpolate(&PROFILE, km, |row| (row.0, row.2));
        [
            table::extrapolate(&PROFILE, km, |row| (row.0, row.1)).exp() / SEA_LEVEL_PER_CM3,
            ozone_per_cm3 / OZONE_UNIT_PER_CM3 * self.ozone_du / PROFILE_OZONE_DU,
            aerosol_per_m / 1e-4,
        ]
    }

    /// The luminous extinction that must be added at a height to give a visibility there.
    /// Negative if this air is already thicker.
    pub fn extinction_short_of_per_m(&self, visibility_m: f64, height_m: f64) -> f64 {
        VISIBILITY_DEPTH * (1.0 / visibility_m - 1.0 / self.visibility_m(height_m))
    }

    /// Along the level at a height, with no fog.
    pub fn visibility_m(&self, height_m: f64) -> f64 {
        let own = self.extinctions_per_m().into_iter().zip(self.densities(height_m));
        VISIBILITY_DEPTH / own.map(|(unit, density)| unit.luminance() * density).sum::<f64>()
    }
}

/// A level layer of droplets with a soft top. It also fills any land below the place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// Grey, at the ground.
    pub extinction_per_m: f64,
    /// The height of the ground at the place.
    pub ground_m: f64,
    /// From there to where the density has fallen by half.
    pub depth_m: f64,
}

impl Fog {
    /// The fog that brings `air` down to a visibility on ground at a height, if it needs any.
    /// Dense fog is shallow, and haze fills more of the boundary layer.
    pub fn for_visibility(air: &Air, visibility_m: f64, ground_m: f64) -> Option<Self> {
        let extinction_per_m = air.extinction_short_of_per_m(visibility_m, ground_m);
        let depth_m = 150.0 * (visibility_m / 50.0).powf(0.3);
        (extinction_per_m > 1e-9).then_some(Self { extinction_per_m, ground_m, depth_m })
    }

    /// The height at which the density has fallen by half.
    pub fn top_m(&self) -> f64 {
        self.ground_m + self.depth_m
    }

    /// Straight up from the place.
    pub fn optical_depth(&self) -> f64 {
        self.extinction_per_m * self.depth_m
    }
}

#[cfg(test)]
impl Air {
    /// The air of the reference tables, with refraction.
    pub(crate) fn standard() -> Self {
        let aerosol = Aerosol {
            optical_depth: 0.1,
            stratospheric_depth: 0.0,
            angstrom_exponent: 1.3,
            albedo: 0.95,
            scale_height_m: 1200.0,
            phase: Phase::HenyeyGreenstein(0.7),
        };
        Self {
            elevation_m: 0.0,
            aerosol,
            ozone_du: 300.0,
            refraction: true,
            ground_albedo: Spectrum::flat(0.1),
        }
    }
}
