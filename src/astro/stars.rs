//! Stars, and the Bright Star Catalogue, parsed from its unaltered file.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use glam::{DVec2, DVec3};
use sofars::consts::DAS2R;

use super::{Heavens, equatorial};
use crate::table;

/// Stands in for a missing B-V.
pub const TYPICAL_COLOUR_INDEX: f64 = 0.48;
const CATALOGUE: &str = include_str!("../../catalog/stars/catalog.dat");

/// Every star of the catalogue that has a position and a magnitude.
pub static STARS: LazyLock<Vec<Star>> = LazyLock::new(|| CATALOGUE.lines().filter_map(Star::parse).collect());

/// Proper names, each with its star's number in the Henry Draper catalogue.
pub static NAMES: LazyLock<Vec<(String, u32)>> =
    LazyLock::new(|| table::rows(include_str!("../../catalog/sky/star-names.csv")));

/// One row of a catalogue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Star {
    /// Johnson V.
    pub magnitude: f64,
    /// B-V.
    pub colour_index: f64,
    /// Its direction on ICRS axes in the year 2000.
    pub j2000: DVec3,
    /// Its proper motion, on the same axes.
    pub motion_rad_per_year: DVec3,
}

/// The number in some bytes of a fixed-width line. They count from 1, as in catalogues' descriptions.
pub fn field(line: &str, bytes: RangeInclusive<usize>) -> Option<f64> {
    line.get(bytes.start() - 1..line.len().min(*bytes.end()))?.trim().parse().ok()
}

impl Star {
    /// `motion_arcsec` is per year, toward the east and the north.
    pub fn new(j2000: DVec3, motion_arcsec: DVec2, magnitude: f64, colour_index: Option<f64>) -> Self {
        let east = DVec3::Z.cross(j2000).normalize_or(DVec3::Y);
        Self {
            magnitude,
            colour_index: colour_index.unwrap_or(TYPICAL_COLOUR_INDEX),
            j2000,
            motion_rad_per_year: (east * motion_arcsec.x + j2000.cross(east) * motion_arcsec.y) * DAS2R,
        }
    }

    fn parse(line: &str) -> Option<Self> {
        let number = |bytes| field(line, bytes);
        let hours = number(76..=77)? + number(78..=79)? / 60.0 + number(80..=83)? / 3600.0;
        let degrees = number(85..=86)? + number(87..=88)? / 60.0 + number(89..=90)? / 3600.0;
        let j2000 = equatorial(hours * 15.0, if line.get(83..84)? == "-" { -degrees } else { degrees });
        Some(Self::new(
            j2000,
            DVec2::new(number(149..=154)?, number(155..=160)?),
            number(103..=107)?,
            number(110..=114),
        ))
    }

    /// The star with a proper name, in any case.
    pub fn named(name: &str) -> Option<Self> {
        let (_, number) = NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        CATALOGUE.lines().find(|line| field(line, 26..=31) == Some(f64::from(*number))).and_then(Self::parse)
    }

    /// Its direction (east, north, up), with proper motion and aberration but no refraction.
    pub fn direction(&self, sky: &Heavens) -> DVec3 {
        sky.seen(self.j2000 + self.motion_rad_per_year * sky.years_from_j2000())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_whole_catalogue_is_read() {
        assert_eq!(STARS.len(), 9096);
        assert_eq!(STARS.iter().filter(|star| star.magnitude <= 6.5).count(), 8404);
    }

    #[test]
    fn sirius_is_where_the_catalogue_says() {
        let sirius = Star::named("sirius").unwrap();
        assert_eq!((sirius.magnitude, sirius.colour_index), (-1.46, 0.0));
        assert!((sirius.j2000.y.atan2(sirius.j2000.x).to_degrees() - 101.287_083).abs() < 1e-5);
        assert!((sirius.j2000.z.asin().to_degrees() + 16.716_111).abs() < 1e-5);
    }
}
