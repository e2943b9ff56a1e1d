//! The moon's rotation, and its orbit: the ELP/MPP02 series (Chapront and Francou 2003), cut at 0.003".

use std::f64::consts::FRAC_PI_2;
use std::sync::LazyLock;

use glam::{DMat3, DVec3};
use serde::Deserialize;
use sofars::consts::DAS2R;

use super::time::J2000_JD;
use crate::table;

/// `amplitude * t^power * sin(phase(t))`, in longitude (0), latitude (1) or distance (2).
#[derive(Deserialize)]
struct Term(usize, i32, f64, [f64; 5]);

static TERMS: LazyLock<Vec<Term>> =
    LazyLock::new(|| table::rows(include_str!("../../catalog/moon/elp-mpp02.csv")));

const MEAN_LONGITUDE_RAD: [f64; 5] = [
    3.810_343_920_321_909,
    8_399.684_730_207_433,
    -3.319_199_297_527_46e-5,
    3.201_709_550_047_375e-8,
    -1.536_374_555_436_12e-10,
];
/// General precession in longitude, IAU 2006: from the series' fixed origin to the equinox of date.
const PRECESSION_ARCSEC: [f64; 5] = [0.0, 5_028.796_195, 1.105_434_8, 7.964e-5, -2.385_7e-5];

fn polynomial(coefficients: &[f64; 5], t: f64) -> f64 {
    coefficients.iter().rev().fold(0.0, |sum, c| sum * t + c)
}

/// The moon's geometric position from the Earth's centre, on ICRS axes.
pub(super) fn position_m(tt_days: f64) -> DVec3 {
    let centuries = tt_days / 36_525.0;
    let mut sums = [0.0; 3];
    for Term(coordinate, power, amplitude, phase) in TERMS.iter() {
        sums[*coordinate] += amplitude * centuries.powi(*power) * polynomial(phase, centuries).sin();
    }
    let [longitude_arcsec, latitude_arcsec, distance_km] = sums;
    let longitude_rad = polynomial(&MEAN_LONGITUDE_RAD, centuries)
        + (longitude_arcsec + polynomial(&PRECESSION_ARCSEC, centuries)) * DAS2R;
    let of_date = DVec3::from(sofars::vm::s2c(longitude_rad, latitude_arcsec * DAS2R));
    // SOFA's matrices are row-major, so reading one by columns inverts it.
    let icrs_from_ecliptic = DMat3::from_cols_array_2d(&sofars::coords::ecm06(J2000_JD, tt_days));
    icrs_from_ecliptic * of_date * distance_km * 1000.0
}

/// The IAU's model of the moon's rotation (Archinal et al. 2011). Each row is an argument's degrees at J2000 and
/// per day; then its terms in the pole's right ascension and declination, and in the prime meridian.
const LIBRATIONS_DEG: [[f64; 5]; 7] = [
    [125.045, -0.052_992_1, -3.8787, 1.5419, 3.561],
    [250.089, -0.105_984_2, -0.1204, 0.0239, 0.1208],
    [260.008, 13.012_000_9, 0.07, -0.0278, -0.0642],
    [176.625, 13.340_715_4, -0.0172, 0.0068, 0.0158],
    [357.529, 0.985_600_3, 0.0, 0.0, 0.0252],
    [311.589, 26.405_708_4, 0.0072, -0.0029, -0.0066],
    [134.963, 13.064_993, 0.0, 0.0009, -0.0047],
];

/// Its columns are the moon's prime meridian, 90 degrees east and north pole, on ICRS axes.
pub(super) fn axes(tt_days: f64) -> DMat3 {
    let centuries = tt_days / 36_525.0;
    let mean_deg = DVec3::new(
        269.9949 + 0.0031 * centuries,
        66.5392 + 0.013 * centuries,
        38.3213 + 13.176_358_15 * tt_days,
    );
    let wobble_deg = |[start, rate, ascension, declination, meridian]: [f64; 5]| {
        let (sine, cosine) = (start + rate * tt_days).to_radians().sin_cos();
        DVec3::new(ascension * sine, declination * cosine, meridian * sine)
    };
    let angles_rad = (mean_deg + LIBRATIONS_DEG.map(wobble_deg).iter().sum::<DVec3>()).map(f64::to_radians);
    DMat3::from_rotation_z(angles_rad.x + FRAC_PI_2)
        * DMat3::from_rotation_x(FRAC_PI_2 - angles_rad.y)
        * DMat3::from_rotation_z(angles_rad.z)
}
