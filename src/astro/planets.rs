//! The five planets that the eye can see.

use glam::DVec3;
use vsop87::vsop87a;

use super::geocentric::from_vsop_m;
use super::orbit::Orbit;
use super::time::DAY_S;
use super::{AU_M, Body, Heavens, LIGHT_SPEED_M_S, equatorial};

/// What does not change about a planet.
#[derive(Debug)]
pub struct PlanetKind {
    /// In lower case.
    pub name: &'static str,
    pub(super) orbit: Orbit,
    radius_km: f64,
    /// Its polar radius over its equatorial one.
    pub(crate) roundness: f64,
    /// Right ascension and declination.
    pole_deg: [f64; 2],
    /// B-V.
    pub(crate) colour_index: f64,
    /// V at 1 AU from the sun and the eye, from the phase angle in degrees and the sine of the rings' tilt
    /// (Mallama and Hilton 2018).
    magnitude: fn(f64, f64) -> f64,
}

fn series(x: f64, terms: &[f64]) -> f64 {
    terms.iter().rev().fold(0.0, |sum, term| sum * x + term)
}

/// From the sun outward.
pub static PLANETS: [PlanetKind; 5] = [
    PlanetKind {
        name: "mercury",
        orbit: Orbit {
            body: "mercury",
            series_m: |tt_days| from_vsop_m(vsop87a::mercury, tt_days),
            step_days: 0.25,
        },
        radius_km: 2440.53,
        roundness: 1.0,
        pole_deg: [281.01, 61.42],
        colour_index: 0.93,
        magnitude: |angle, _| {
            series(angle, &[-0.613, 6.328e-2, -1.6336e-3, 3.3644e-5, -3.4265e-7, 1.6893e-9, -3.0334e-12])
        },
    },
    PlanetKind {
        name: "venus",
        orbit: Orbit {
            body: "venus",
            series_m: |tt_days| from_vsop_m(vsop87a::venus, tt_days),
            step_days: 1.0,
        },
        radius_km: 6051.8,
        roundness: 1.0,
        pole_deg: [272.76, 67.16],
        colour_index: 0.7,
        magnitude: |angle, _| match angle {
            ..163.7 => series(angle, &[-4.384, -1.044e-3, 3.687e-4, -2.814e-6, 8.938e-9]),
            _ => series(angle, &[236.058_28, -2.819_14, 8.390_34e-3]),
        },
    },
    PlanetKind {
        name: "mars",
        orbit: Orbit {
            body: "mars",
            series_m: |tt_days| from_vsop_m(vsop87a::mars, tt_days),
            step_days: 2.0,
        },
        radius_km: 3396.19,
        roundness: 0.9941,
        pole_deg: [317.68, 52.89],
        colour_index: 1.36,
        magnitude: |angle, _| series(angle, &[-1.601, 2.267e-2, -1.302e-4]),
    },
    PlanetKind {
        name: "jupiter",
        orbit: Orbit {
            body: "jupiter",
            series_m: |tt_days| from_vsop_m(vsop87a::jupiter, tt_days),
            step_days: 16.0,
        },
        radius_km: 71_492.0,
        roundness: 0.9351,
        pole_deg: [268.06, 64.5],
        colour_index: 0.86,
        magnitude: |angle, _| series(angle, &[-9.395, -3.7e-4, 6.16e-4]),
    },
    PlanetKind {
        name: "saturn",
        orbit: Orbit {
            body: "saturn",
            series_m: |tt_days| from_vsop_m(vsop87a::saturn, tt_days),
            step_days: 32.0,
        },
        radius_km: 60_268.0,
        roundness: 0.902,
        pole_deg: [40.589, 83.537],
        colour_index: 1.07,
        magnitude: |angle, tilt| -8.914 + 0.026 * angle - tilt * (1.825 + 0.378 * (-2.25 * angle).exp()),
    },
];

/// A planet as seen from a site. Directions are east, north and up.
#[derive(Clone, Copy, Debug)]
pub struct Planet {
    /// Which it is.
    pub kind: &'static PlanetKind,
    /// Its place and size.
    pub body: Body,
    /// Its direction on ICRS axes without aberration, as a catalogue would give a star's.
    pub(crate) astrometric: DVec3,
    /// From it toward the sun.
    pub(crate) to_sun: DVec3,
    /// Its north pole.
    pub(crate) pole: DVec3,
    /// Johnson V.
    pub magnitude: f64,
}

impl Heavens {
    /// A planet, where it was when its light left it.
    pub(crate) fn planet(&self, kind: &'static PlanetKind) -> Planet {
        let before = |days: f64| kind.orbit.position_m(self.tt_days - days);
        let from_sun_m = before(before(0.0).distance(self.from_sun_m) / LIGHT_SPEED_M_S / DAY_S);
        let (astrometric, distance_m) = (from_sun_m - self.from_sun_m).normalize_and_length();
        let (outward, pole) = (from_sun_m.normalize(), equatorial(kind.pole_deg[0], kind.pole_deg[1]));
        let tilt = (pole.dot(outward).asin() * pole.dot(astrometric).asin()).max(0.0).sqrt().sin();
        let at_one_au = (kind.magnitude)(outward.angle_between(astrometric).to_degrees(), tilt);
        Planet {
            kind,
            body: Body { direction: self.seen(astrometric), distance_m, radius_m: 1000.0 * kind.radius_km },
            astrometric,
            to_sun: self.local_from_icrs * -outward,
            pole: self.local_from_icrs * pole,
            magnitude: at_one_au + 5.0 * (from_sun_m.length() * distance_m / (AU_M * AU_M)).log10(),
        }
    }
}
