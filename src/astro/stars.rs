//! The Bright Star Catalogue, parsed from its unaltered file.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use glam::DVec3;
use sofars::consts::DAS2R;

use super::Heavens;

/// Stands in for a missing B-V.
const TYPICAL_COLOUR_INDEX: f64 = 0.48;

/// Every star that has a position and a magnitude.
pub static STARS: LazyLock<Vec<Star>> = LazyLock::new(|| {
    include_str!("../../catalog/stars/catalog.dat").lines().filter_map(Star::parse).collect()
});

/// One row of the catalogue.
#[derive(Clone, Debug)]
pub struct Star {
    /// Johnson V.
    pub magnitude: f64,
    /// B-V.
    pub colour_index: f64,
    j2000: DVec3,
    motion_rad_per_year: DVec3,
}

impl Star {
    /// Byte ranges count from 1, as in the catalogue's ReadMe.
    fn parse(line: &str) -> Option<Self> {
        let text = |bytes: RangeInclusive<usize>| line.get(bytes.start() - 1..line.len().min(*bytes.end()));
        let number = |bytes| text(bytes)?.trim().parse::<f64>().ok();
        let hours = number(76..=77)? + number(78..=79)? / 60.0 + number(80..=83)? / 3600.0;
        let degrees = number(85..=86)? + number(87..=88)? / 60.0 + number(89..=90)? / 3600.0;
        let sign = if text(84..=84)? == "-" { -1.0 } else { 1.0 };
        let j2000 = DVec3::from(sofars::vm::s2c((hours * 15.0).to_radians(), (sign * degrees).to_radians()));
        let east = DVec3::Z.cross(j2000).normalize();
        let motion_arcsec = east * number(149..=154)? + j2000.cross(east) * number(155..=160)?;
        Some(Self {
            magnitude: number(103..=107)?,
            colour_index: number(110..=114).unwrap_or(TYPICAL_COLOUR_INDEX),
            j2000,
            motion_rad_per_year: motion_arcsec * DAS2R,
        })
    }

    /// Its direction (east, north, up), with proper motion and aberration but no refraction.
    pub fn direction(&self, sky: &Heavens) -> DVec3 {
        let icrs = self.j2000 + self.motion_rad_per_year * sky.years_from_j2000 + sky.aberration;
        sky.local_from_icrs * icrs.normalize()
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
        let sirius = STARS.iter().min_by(|a, b| a.magnitude.total_cmp(&b.magnitude)).unwrap();
        assert_eq!((sirius.magnitude, sirius.colour_index), (-1.46, 0.0));
        assert!((sirius.j2000.y.atan2(sirius.j2000.x).to_degrees() - 101.287_083).abs() < 1e-5);
        assert!((sirius.j2000.z.asin().to_degrees() + 16.716_111).abs() < 1e-5);
    }
}
