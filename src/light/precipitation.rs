//! Rates of rain and snow, and how much they dim light.

use glam::DVec2;

use super::air::VISIBILITY_DEPTH;
use crate::constants::{
    DROPLET_ASYMMETRY, RAIN_ASYMMETRY, RAIN_EXPONENT, RAIN_EXTINCTION_PER_M, SNOW_ASYMMETRY, SNOW_EXPONENT,
    SNOW_EXTINCTION_PER_M,
};
use crate::table::solve_rising;

/// Through usual air, with nothing falling.
const USUAL_VISIBILITY_M: f64 = 30_000.0;

/// Rates, as water.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Precipitation {
    pub rain_mm_h: f64,
    pub snow_mm_h: f64,
}

impl Precipitation {
    pub fn is_dry(self) -> bool {
        self == Self::default()
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { rain_mm_h: self.rain_mm_h * factor, snow_mm_h: self.snow_mm_h * factor }
    }

    /// Of the rain, and of the snow.
    pub fn extinctions_per_m(self) -> DVec2 {
        DVec2::new(
            RAIN_EXTINCTION_PER_M * self.rain_mm_h.powf(RAIN_EXPONENT),
            SNOW_EXTINCTION_PER_M * self.snow_mm_h.powf(SNOW_EXPONENT),
        )
    }

    pub fn extinction_per_m(self) -> f64 {
        self.extinctions_per_m().element_sum()
    }

    /// That of a fog which would send back as much light.
    pub fn like_fog_per_m(self) -> f64 {
        self.extinctions_per_m().dot(1.0 - DVec2::new(RAIN_ASYMMETRY, SNOW_ASYMMETRY))
            / (1.0 - DROPLET_ASYMMETRY)
    }

    /// Through this and air of a visibility.
    pub fn visibility_m(self, dry_m: f64) -> f64 {
        dry_m / (1.0 + dry_m * self.extinction_per_m() / VISIBILITY_DEPTH)
    }

    /// The inverse. Rain never makes the air clearer than is usual, so the total may be out of reach.
    pub fn dry_visibility_m(self, total_m: f64) -> f64 {
        let left = 1.0 - total_m * self.extinction_per_m() / VISIBILITY_DEPTH;
        total_m / left.max((total_m / USUAL_VISIBILITY_M).min(1.0))
    }

    /// Lightened as far as it must be to leave a visibility.
    pub fn within(self, visibility_m: f64) -> Self {
        let shortfall_m = |factor: f64| visibility_m - self.scaled(factor).visibility_m(USUAL_VISIBILITY_M);
        match shortfall_m(1.0) > 0.0 {
            true => self.scaled(solve_rising([0.0, 1.0], 0.0, shortfall_m)),
            false => self,
        }
    }
}
