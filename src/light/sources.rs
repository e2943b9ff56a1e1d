//! The light of the sun, the moon and the stars, above the air.

use std::f64::consts::{FRAC_PI_2, PI};

use super::spectrum::{SUN_LUX, Spectrum};
use crate::astro::{AU_M, Body, Heavens};

const MEAN_MOON_DISTANCE_M: f64 = 384_400e3;
const FULL_MOON_LUX: f64 = 0.313;
/// The Earth's geometric albedo, and its radius over the moon's distance.
const EARTH_ALBEDO: f64 = 0.39;
const EARTH_FROM_MOON_RAD: f64 = 0.016_57;

/// The sun's illuminance.
pub fn sunlight_lux(sun: &Body) -> Spectrum {
    Spectrum::flat(*SUN_LUX * (AU_M / sun.distance_m).powi(2))
}

/// The exponent of the cosine in the sun's limb darkening (Hestroffer and Magnan 1998).
pub fn limb_darkening() -> Spectrum {
    Spectrum::from_nm(|nm| -0.023 + 292.0 / nm)
}

/// The light of a Lommel-Seeliger sphere at a phase angle, over that at full.
fn lommel_seeliger_phase(angle_rad: f64) -> f64 {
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

/// Within a few degrees of full, grains hide their own shadows, and the moon is brighter than that fit.
fn opposition_surge(angle_rad: f64) -> f64 {
    1.0 + 0.35 * (-angle_rad.to_degrees() / 2.5).exp()
}

/// The light of the whole disc, at the fit's full moon. Its soil reflects red better than blue.
fn full_moon_lux(sky: &Heavens) -> Spectrum {
    let nearness = MEAN_MOON_DISTANCE_M / sky.moon.distance_m * AU_M / sky.sun.distance_m;
    Spectrum::from_nm(|nm| 1.0 + 0.0018 * (nm - 550.0)).at_luminance(FULL_MOON_LUX * nearness * nearness)
}

/// The illuminance of the moon's sunlit part.
pub fn moonlight_lux(sky: &Heavens) -> Spectrum {
    let angle_rad = sky.moon_phase_angle_rad();
    full_moon_lux(sky) * (moon_phase_law(angle_rad) * opposition_surge(angle_rad))
}

/// The illuminance of the moon by the light of the Earth, taken as a bluish Lambert sphere.
pub fn earthshine_lux(sky: &Heavens) -> Spectrum {
    let angle_rad = PI - sky.moon_phase_angle_rad();
    let phase = (angle_rad.sin() + (PI - angle_rad) * angle_rad.cos()).max(0.0) / PI;
    let over_sunlight = EARTH_ALBEDO * EARTH_FROM_MOON_RAD.powi(2) * phase * opposition_surge(0.0);
    full_moon_lux(sky) * Spectrum::from_nm(|nm| (nm / 550.0).powf(-1.6)) * over_sunlight
}

/// The illuminance of a star of magnitude V.
pub fn starlight_lux(magnitude: f64) -> f64 {
    10_f64.powf(-0.4 * (magnitude + 13.99))
}

/// The light of a star or a planet with a magnitude V and a colour B-V.
pub fn point_source_lux(magnitude: f64, colour_index: f64) -> Spectrum {
    Spectrum::black_body(star_temperature_k(colour_index)) * starlight_lux(magnitude)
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
