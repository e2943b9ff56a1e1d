//! The diffuse light of the night: airglow, starlight, zodiacal light and towns.

use std::sync::LazyLock;

use glam::DVec2;

use super::air::Air;
use super::spectrum::Spectrum;
use crate::table;

/// One star of magnitude 10 to the square degree.
pub const S10_CD_M2: f64 = 8.35e-7;
/// The airglow layer, seen straight through, at an average time in the sun's cycle.
pub const AIRGLOW_CD_M2: f64 = 1.15e-4;
/// The mean of the Milky Way's map over the whole sky.
pub const MILKY_WAY_MEAN_CD_M2: f64 = 86.0 * S10_CD_M2;
/// Likewise for the built-in catalogue's stars.
pub const STARS_MEAN_CD_M2: f64 = 20.0 * S10_CD_M2;
/// The mean of the zodiacal light over the half of the sky that is away from the sun.
pub const ZODIACAL_MEAN_CD_M2: f64 = 100.0 * S10_CD_M2;
/// A town's glow on the ground under a clear sky, over that at the zenith.
pub const TOWN_GLOW_SR: f64 = 2.1 * std::f64::consts::PI;
/// A town is only so wide, so its light falls off by a factor of e over this height.
pub const TOWN_FALLOFF_M: f64 = 5000.0;
/// Aerosol scatters forward, so straight back down it sends this share less of that light than the mean.
pub const TOWN_LEAN: f64 = 0.8;
/// The zenith of a usual moonless night with no towns, in magnitudes per square arcsecond.
pub const NATURAL_ZENITH_MAG: f64 = 21.75;

/// A surface brightness in V magnitudes per square arcsecond, as a luminance.
pub fn luminance_cd_m2(mag_arcsec2: f64) -> f64 {
    1.08e5 * 10_f64.powf(-0.4 * mag_arcsec2)
}

/// The zenith's usual brightness in a class of Bortle's scale.
pub fn bortle_zenith_mag(class: f64) -> f64 {
    const ZENITHS_MAG: [f64; 9] = [NATURAL_ZENITH_MAG, 21.67, 21.5, 20.9, 20.0, 19.2, 18.6, 18.1, 17.5];
    let rows: Vec<(f64, f64)> = (1..).map(f64::from).zip(ZENITHS_MAG).collect();
    table::interpolate(&rows, class, |&row| row)
}

/// The airglow's spectrum: a continuum with the green line of oxygen.
pub fn airglow() -> Spectrum {
    Spectrum([0.8, 0.8, 0.87, 1.15, 1.05, 1.0, 1.0, 1.0]).at_luminance(1.0)
}

/// The mean colour of faint stars, reddened by dust.
pub fn starlight() -> Spectrum {
    Spectrum::black_body(4900.0)
}

/// Sunlight, a little reddened by the dust that scatters it.
pub fn zodiacal() -> Spectrum {
    Spectrum::from_nm(|nm| 1.0 + 0.0007 * (nm - 550.0)).at_luminance(1.0)
}

/// Light sent upward by a town whose air adds a luminance to the zenith.
/// Its lamps are a rough mix of sodium and white LEDs.
pub fn town_lux(air: &Air, zenith_cd_m2: f64) -> Spectrum {
    const STEP_M: f64 = 100.0;
    if zenith_cd_m2 == 0.0 {
        return Spectrum::default();
    }
    let lamps = Spectrum([0.1, 0.48, 0.5, 0.88, 1.7, 1.6, 0.95, 0.45]);
    let [rayleigh, _, aerosol] = air.extinctions_per_m();
    let peak = air.aerosol.albedo * air.aerosol.phase.peak_share();
    let (mut depth, mut per_lux) = (Spectrum::default(), Spectrum::default());
    for height_m in (0..400).map(|step| (f64::from(step) + 0.5) * STEP_M) {
        let [molecules, _, particles] = air.densities(height_m).map(|density| density * STEP_M);
        let scattered =
            rayleigh * molecules + aerosol * (particles * (air.aerosol.albedo - peak) * (1.0 - TOWN_LEAN));
        let reaching = (-height_m / TOWN_FALLOFF_M).exp() / std::f64::consts::TAU;
        per_lux = per_lux + scattered * depth.map(|depth| (-depth).exp()) * reaching;
        depth = depth + rayleigh * molecules + aerosol * (particles * (1.0 - peak));
    }
    lamps * (zenith_cd_m2 / (lamps * per_lux).luminance())
}

/// Ecliptic longitude from the sun, latitude, and radiance at 500 nm (Leinert et al. 1998, table 17).
static ZODIACAL_TABLE: LazyLock<Vec<(f64, f64, f64)>> =
    LazyLock::new(|| table::rows(include_str!("../../catalog/sky/zodiacal-light.csv")));

/// The zodiacal light at an ecliptic longitude from the sun and a latitude, both positive.
pub fn zodiacal_cd_m2(place_deg: DVec2) -> f64 {
    const TABLE_UNITS_PER_S10: f64 = 1.28;
    /// Nearer the sun than the first in both, the table is carried inward by a power law, up to where the corona takes over.
    const INNER_DEG: [f64; 2] = [15.0, 2.0];
    let inward = (INNER_DEG[0] / place_deg.max_element().max(1e-6)).max(1.0);
    let place_deg = (place_deg + 1e-6) * inward;
    let meridians: Vec<&[(f64, f64, f64)]> = ZODIACAL_TABLE.chunk_by(|a, b| a.0 == b.0).collect();
    let along = |meridian: &&[(f64, f64, f64)]| {
        (meridian[0].0, table::interpolate(meridian, place_deg.y, |row| (row.1, row.2.ln())))
    };
    let tabulated = table::interpolate(&meridians, place_deg.x, along).exp();
    tabulated * inward.min(INNER_DEG[0] / INNER_DEG[1]).powf(2.3) * S10_CD_M2 / TABLE_UNITS_PER_S10
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_zodiacal_light_is_leinerts() {
        for (place_deg, s10) in
            [([90.0, 0.0], 202.0), ([40.0, 90.0], 60.0), ([180.0, 0.0], 180.0), ([15.0, 0.0], 9000.0)]
        {
            assert!((zodiacal_cd_m2(place_deg.into()) / S10_CD_M2 / s10 - 1.0).abs() < 0.04, "{place_deg:?}");
        }
    }
}
