//! The geometry of eclipses.

use std::f64::consts::PI;

use glam::DVec3;

use super::Heavens;
use super::topocentric::{MOON_RADIUS_M, SUN_RADIUS_M};

/// The Earth's equatorial radius.
const EQUATOR_M: f64 = 6_378_137.0;

/// The area that a disc of radius `cover` hides of one of radius `radius`, with their centres `apart`.
pub fn hidden_area(radius: f64, cover: f64, apart: f64) -> f64 {
    if apart <= (radius - cover).abs() {
        return PI * radius.min(cover).powi(2);
    }
    let segment = |own: f64, other: f64| {
        let half_rad =
            ((apart * apart + own * own - other * other) / (2.0 * apart * own)).clamp(-1.0, 1.0).acos();
        own * own * (half_rad - half_rad.sin() * half_rad.cos())
    };
    segment(radius, cover) + segment(cover, radius)
}

/// The moon in front of the sun, in the sun's radii.
#[derive(Clone, Copy, Debug)]
pub struct SolarEclipse {
    /// From the sun's centre to the moon's.
    pub offset: DVec3,
    /// The moon's radius.
    pub cover: f64,
    /// How much the offset changes for each metre that the eye moves across the beam.
    pub per_m: f64,
}

impl SolarEclipse {
    /// The share of the sun's area that is hidden.
    pub fn obscuration(&self) -> f64 {
        hidden_area(1.0, self.cover, self.offset.length()) / PI
    }
}

/// The Earth's shadow at the moon, as angles from the Earth's centre. They are also those of the Earth and the
/// sun as the moon sees them.
#[derive(Clone, Copy, Debug)]
pub struct EarthShadow {
    /// From its axis to the moon's centre, on the local axes.
    pub offset_rad: DVec3,
    /// The solid Earth's radius.
    pub earth_rad: f64,
    /// The sun's radius.
    pub sun_rad: f64,
    /// The moon's radius.
    pub moon_rad: f64,
}

impl EarthShadow {
    pub(super) fn new(sun_m: DVec3, moon_m: DVec3) -> Self {
        let (sun_distance_m, moon_distance_m) = (sun_m.length(), moon_m.length());
        Self {
            offset_rad: moon_m / moon_distance_m + sun_m / sun_distance_m,
            earth_rad: EQUATOR_M / moon_distance_m + EQUATOR_M / sun_distance_m,
            sun_rad: SUN_RADIUS_M / sun_distance_m,
            moon_rad: MOON_RADIUS_M / moon_distance_m,
        }
    }

    /// The Earth's radius with its air, by Danjon's rule.
    pub fn air_rad(&self) -> f64 {
        1.01 * self.earth_rad
    }

    /// How far the moon reaches into the umbra, in its diameters. It is negative outside.
    pub fn umbral_magnitude(&self) -> f64 {
        (self.air_rad() - self.sun_rad + self.moon_rad - self.offset_rad.length()) / (2.0 * self.moon_rad)
    }

    /// Whether any of the moon is in the penumbra.
    pub fn touches_moon(&self) -> bool {
        self.umbral_magnitude() > -self.sun_rad / self.moon_rad
    }
}

impl Heavens {
    /// Present while any air within `reach_m` of the site lies in the moon's penumbra.
    pub(crate) fn solar_eclipse(&self, reach_m: f64) -> Option<SolarEclipse> {
        let sun_rad = self.sun.angular_radius_rad();
        let eclipse = SolarEclipse {
            offset: (self.moon.direction - self.sun.direction) / sun_rad,
            cover: self.moon.angular_radius_rad() / sun_rad,
            per_m: 1.0 / (self.moon.distance_m * sun_rad),
        };
        (eclipse.offset.length() < 1.0 + eclipse.cover + reach_m * eclipse.per_m).then_some(eclipse)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn discs_overlap_by_the_area_of_their_lens() {
        assert_eq!((hidden_area(1.0, 1.0, 2.5), hidden_area(1.0, 0.5, 0.1)), (0.0, PI / 4.0));
        assert!((hidden_area(1.0, 1.0, 1.0) - (2.0 * PI / 3.0 - 0.75_f64.sqrt())).abs() < 1e-12);
    }
}
