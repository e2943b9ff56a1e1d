//! The light of an aurora: its three lines, and roughly what it gives the ground.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::air::EARTH_RADIUS_M;
use super::spectrum::Spectrum;
use crate::constants::{ARC_WIDTH_M, AURORA_GLOW_SHARE, AURORA_GLOW_WIDTH_M, CURTAIN_WIDTH_M};

/// Of a kilorayleigh: the luminance at 557.7 nm and at 630 nm, and the blue at 427.8 nm.
const GREEN_CD_M2: f64 = 1.93e-4;
const RED_CD_M2: f64 = 4.5e-5;
const VIOLET_BLUE_CD_M2: f64 = 3.5e-4;
/// Nitrogen's rayleighs for each of the green line's.
const VIOLET_SHARE: f64 = 0.2;
/// Its light comes from about this height, give or take the second.
const HEIGHTS_M: [f64; 2] = [135e3, 60e3];
/// The mean of its patches and rays over their brightest, with the curtains on either side.
const MEAN_STRENGTH: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AuroraForm {
    Curtain,
    Arc,
    Diffuse,
}

#[derive(Clone, Copy, Debug)]
pub struct Aurora {
    /// Of the green line, straight up through the brightest part.
    pub brightness_kr: f64,
    /// The red line's rayleighs for each of those.
    pub red_share: f64,
    pub form: AuroraForm,
    /// The unit vector from the origin toward it, and how far off it stands.
    pub heading: DVec2,
    pub distance_m: f64,
}

impl Aurora {
    /// Straight up through the brightest part: the green, the red and the violet.
    pub fn lines_cd_m2(&self) -> [Spectrum; 3] {
        let violet = Spectrum::line(427.8);
        let lines = [
            Spectrum::line(557.7).at_luminance(GREEN_CD_M2),
            Spectrum::line(630.0).at_luminance(RED_CD_M2 * self.red_share),
            violet * (VIOLET_BLUE_CD_M2 * VIOLET_SHARE / violet.rgb().z),
        ];
        lines.map(|line| line * self.brightness_kr)
    }

    pub fn column_cd_m2(&self) -> Spectrum {
        self.lines_cd_m2().into_iter().fold(Spectrum::default(), |sum, line| sum + line)
    }

    /// That of an even band which has as much light. An even sheet has none.
    fn width_m(&self) -> Option<f64> {
        let sharp_m = match self.form {
            AuroraForm::Curtain => CURTAIN_WIDTH_M,
            AuroraForm::Arc => ARC_WIDTH_M,
            AuroraForm::Diffuse => return None,
        };
        Some(TAU.sqrt() * (MEAN_STRENGTH * sharp_m + AURORA_GLOW_SHARE * AURORA_GLOW_WIDTH_M))
    }

    /// Over its column: the luminance of an even sky that would give the level as much light, and its mean over the
    /// upper half of the sky. An even sheet has `of_sheet`.
    pub fn sky_means(&self, of_sheet: [f64; 2]) -> [f64; 2] {
        const THROUGH_AIR: f64 = 0.7;
        let height_m = (HEIGHTS_M[0] - self.distance_m.powi(2) / (2.0 * EARTH_RADIUS_M)).max(0.0);
        let range_m = self.distance_m.hypot(HEIGHTS_M[0]);
        let of_band = |width_m: f64| {
            [2.0 * height_m / (PI * range_m), 0.5 * (height_m / HEIGHTS_M[0]).sqrt()]
                .map(|factor| THROUGH_AIR * factor * width_m / range_m)
        };
        self.width_m().map_or(of_sheet, of_band)
    }

    /// About what a light meter sees of it.
    pub fn rough_cd_m2(&self, direction: DVec3) -> f64 {
        let Some(width_m) = self.width_m() else {
            return self.column_cd_m2().luminance() / direction.z.hypot(0.4);
        };
        let toward = direction.truncate().dot(self.heading).max(1e-3);
        let crossing_m = self.distance_m.hypot(HEIGHTS_M[1]) / toward;
        let height_m = crossing_m * (direction.z + crossing_m / (2.0 * EARTH_RADIUS_M));
        let per_m =
            (-0.5 * ((height_m - HEIGHTS_M[0]) / HEIGHTS_M[1]).powi(2)).exp() / (TAU.sqrt() * HEIGHTS_M[1]);
        self.column_cd_m2().luminance() * width_m * per_m / toward.max(0.3)
    }
}
