//! The light of the sun, the moon, the stars and the airglow, above the air.

use std::f64::consts::{FRAC_PI_2, PI};

use super::spectrum::{SUN_LUX, Spectrum};
use crate::astro::{AU_M, Body, Heavens};

const MEAN_MOON_DISTANCE_M: f64 = 384_400e3;
const FULL_MOON_LUX: f64 = 0.313;
/// The luminance of the airglow layer, seen straight through.
pub const AIRGLOW_CD_M2: f64 = 1.7e-4;

/// The sun's illuminance.
pub fn sunlight_lux(sun: &Body) -> Spectrum {
    Spectrum::flat(*SUN_LUX * (AU_M / sun.distance_m).powi(2))
}

/// The exponent of the cosine in the sun's limb darkening (Hestroffer and Magnan 1998).
pub fn limb_darkening() -> Spectrum {
    Spectrum::from_nm(|nm| -0.023 + 292.0 / nm)
}

/// The light of a Lommel-Seeliger sphere at a phase angle, over that at full.
pub fn lommel_seeliger_phase(angle_rad: f64) -> f64 {
    let half = angle_rad.clamp(1e-6, PI - 1e-3) / 2.0;
    1.0 + half.sin() * half.tan() * (half / 2.0).tan().ln()
}

/// The moon's light over that at full (Krisciunas and Schaefer 1991). That fit never reaches
/// zero, so a thin crescent is held to the surface brightness that the quarter moon has.
fn moon_phase_law(angle_rad: f64) -> f64 {
    let fit = |degrees: f64| 10_f64.powf(-0.4 * (0.026 * degrees + 4e-9 * degrees.powi(4)));
    let as_quarter = fit(90.0) * lommel_seeliger_phase(angle_rad) / lommel_seeliger_phase(FRAC_PI_2);
    let fitted = fit(angle_rad.to_degrees());
    if angle_rad > FRAC_PI_2 { fitted.min(as_quarter) } else { fitted }
}

/// The moon's illuminance. Its soil reflects red better than blue.
pub fn moonlight_lux(sky: &Heavens) -> Spectrum {
    let nearness = MEAN_MOON_DISTANCE_M / sky.moon.distance_m * AU_M / sky.sun.distance_m;
    let lux = FULL_MOON_LUX * moon_phase_law(sky.moon_phase_angle_rad()) * nearness * nearness;
    Spectrum::from_nm(|nm| 1.0 + 0.0018 * (nm - 550.0)).at_luminance(lux)
}

/// The airglow's spectrum: a continuum with the green line of oxygen.
pub fn airglow_cd_m2() -> Spectrum {
    Spectrum([0.8, 0.8, 0.87, 1.15, 1.05, 1.0, 1.0, 1.0]).at_luminance(AIRGLOW_CD_M2)
}

/// The illuminance of a star of magnitude V.
pub fn starlight_lux(magnitude: f64) -> f64 {
    10_f64.powf(-0.4 * (magnitude + 13.99))
}

/// A star's temperature from its B-V (Ballesteros 2012).
pub fn star_temperature_k(colour_index: f64) -> f64 {
    let scaled = 0.92 * colour_index.clamp(-0.4, 4.0);
    4600.0 * (1.0 / (scaled + 1.7) + 1.0 / (scaled + 0.62))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stars_have_their_reference_light_and_temperature() {
        for (magnitude, lux) in [(0.0, 2.5351e-6), (-1.46, 9.7275e-6), (6.5, 6.368e-9)] {
            assert!((starlight_lux(magnitude) / lux - 1.0).abs() < 1e-4);
        }
        for (index, kelvin) in [(0.0, 10_125.2), (0.65, 5778.4), (1.5, 3793.5)] {
            assert!((star_temperature_k(index) - kelvin).abs() < 0.1);
        }
    }

    #[test]
    fn the_moon_fades_with_its_phase_to_nothing() {
        for (degrees, share) in [(0.0_f64, 1.0), (30.0, 0.486), (90.0, 0.091), (150.0, 0.0043)] {
            assert!((moon_phase_law(degrees.to_radians()) / share - 1.0).abs() < 0.01, "{degrees}");
        }
        assert!(moon_phase_law(PI) < 1e-6);
    }
}
