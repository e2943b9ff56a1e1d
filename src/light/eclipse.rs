//! The light that is left in an eclipse.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use super::air::{Air, EARTH_RADIUS_M};
use super::spectrum::Spectrum;
use super::{refraction, sources};
use crate::astro::eclipse::{EarthShadow, SolarEclipse, hidden_area};
use crate::table;

/// Light that is scattered many times travels sideways, falling off by a factor of e over this distance.
const DIFFUSION_M: f64 = 26_000.0;
/// Cloud along the Earth's limb is taken to stop all rays that pass lower than this.
const LIMB_CLOUD_M: f64 = 3000.0;
const LIMB_TOP_M: f64 = 60_000.0;

/// The share of the sun's light that a disc leaves, in the sun's radii. The limb-darkened sun is a stack of even discs.
pub fn uncovered_share(cover: f64, apart: f64) -> f64 {
    const DISCS: u32 = 24;
    let exponent = sources::limb_darkening().0[3];
    let radii = (0..DISCS)
        .map(|disc| (1.0 - ((f64::from(disc) + 0.5) / f64::from(DISCS)).powf(2.0 / exponent)).sqrt());
    let areas: DVec2 =
        radii.map(|radius| DVec2::new(hidden_area(radius, cover, apart), PI * radius * radius)).sum();
    (1.0 - areas.x / areas.y).max(0.0)
}

/// The share of the usual diffuse light at a place in the moon's shadow: the beam's share all around it, blurred.
pub fn ambient_share(eclipse: &SolarEclipse, apart: f64, beam_share: impl Fn(f64) -> f64) -> f64 {
    let mut sum = DVec2::ZERO;
    for (ring, spoke) in (0..16).flat_map(|ring| (0..6).map(move |spoke| (ring, spoke))) {
        let reach = 0.75 * (f64::from(ring) + 0.5);
        let step =
            DVec2::from_angle(PI * (f64::from(spoke) + 0.5) / 6.0) * reach * DIFFUSION_M * eclipse.per_m;
        sum += DVec2::new(beam_share((DVec2::X * apart + step).length()), 1.0) * reach * (-reach).exp();
    }
    sum.x / sum.y
}

/// The sunlight in the Earth's shadow, from its axis to its outer edge.
#[derive(Clone, Debug)]
pub struct ShadowProfile {
    /// The outer edge.
    pub reach_rad: f64,
    /// At even steps.
    pub shares: Vec<Spectrum>,
}

impl ShadowProfile {
    /// Each thin ring of the Earth's limb shows the moon a dimmed image of whatever part of the sun it bends into view.
    pub fn new(shadow: &EarthShadow, air: &Air) -> Self {
        const NODES: u32 = 128;
        const RINGS: u32 = 160;
        let air = Air { elevation_m: 0.0, refraction: true, ..*air };
        let edge_m =
            |ring: f64| LIMB_CLOUD_M + (LIMB_TOP_M - LIMB_CLOUD_M) * (ring / f64::from(RINGS)).powi(2);
        let angle_rad = |height_m: f64| shadow.earth_rad * (1.0 + height_m / EARTH_RADIUS_M);
        let ring = |ring: u32| {
            let [low_m, middle_m, high_m] = [0.0, 0.5, 1.0].map(|within| edge_m(f64::from(ring) + within));
            let source_rad = (angle_rad(middle_m) - refraction::grazing_bend_rad(&air, middle_m)).abs();
            let solid_sr = TAU * angle_rad(middle_m) * (angle_rad(high_m) - angle_rad(low_m));
            (source_rad, limb_transmittance(&air, middle_m) * (solid_sr / (PI * shadow.sun_rad.powi(2))))
        };
        let rings: Vec<(f64, Spectrum)> = (0..RINGS).map(ring).collect();
        let reach_rad = angle_rad(LIMB_TOP_M) + shadow.sun_rad;
        let share = |node: u32| {
            let apart_rad = (reach_rad * f64::from(node) / f64::from(NODES - 1)).max(1e-9);
            let direct = uncovered_share(angle_rad(LIMB_TOP_M) / shadow.sun_rad, apart_rad / shadow.sun_rad);
            rings.iter().fold(Spectrum::flat(direct), |sum, &(source_rad, light)| {
                let cosine = (source_rad.powi(2) + apart_rad.powi(2) - shadow.sun_rad.powi(2))
                    / (2.0 * source_rad * apart_rad);
                sum + light * (cosine.clamp(-1.0, 1.0).acos() / PI)
            })
        };
        Self { reach_rad, shares: (0..NODES).map(share).collect() }
    }

    /// Its mean over the moon's disc.
    pub fn over_moon(&self, shadow: &EarthShadow) -> Spectrum {
        const POINTS: u32 = 512;
        let step_rad = self.reach_rad / (self.shares.len() - 1) as f64;
        let rows: Vec<(f64, &Spectrum)> =
            (0..).map(|node| f64::from(node) * step_rad).zip(&self.shares).collect();
        let at = |point: u32| {
            // A sunflower's seeds.
            let on_disc = DVec2::from_angle(2.399_963 * f64::from(point))
                * ((f64::from(point) + 0.5) / f64::from(POINTS)).sqrt();
            let apart_rad = (DVec2::X * shadow.offset_rad.length() + on_disc * shadow.moon_rad).length();
            Spectrum(std::array::from_fn(|band| {
                table::interpolate(&rows, apart_rad, |row| (row.0, row.1.0[band]))
            }))
        };
        (0..POINTS).map(at).fold(Spectrum::default(), |sum, share| sum + share) * (1.0 / f64::from(POINTS))
    }
}

/// Along a whole ray that grazes a height.
fn limb_transmittance(air: &Air, lowest_m: f64) -> Spectrum {
    const STEP_M: f64 = 25_000.0;
    let extinctions = air.extinctions_per_m();
    let depth = (0..40).fold(Spectrum::default(), |depth, step| {
        let height_m = lowest_m + ((f64::from(step) + 0.5) * STEP_M).powi(2) / (2.0 * EARTH_RADIUS_M);
        let layers = extinctions.into_iter().zip(air.densities(height_m));
        layers.fold(depth, |depth, (unit, density)| depth + unit * (density * 2.0 * STEP_M))
    });
    depth.map(|depth| (-depth).exp())
}

/// The moon's shadow in the air, by the root of the distance from its axis.
pub struct ShadowTable {
    /// Of the last row, in the sun's radii.
    pub reach: f64,
    /// What is left of the beam, and of diffuse light.
    pub shares: Vec<DVec2>,
}

impl ShadowTable {
    pub fn new(shadow: &SolarEclipse) -> Self {
        use crate::constants::ECLIPSE_NODES as NODES;
        /// A little past the penumbra, for the blur of diffuse light.
        const PAST_MOON: f64 = 1.2;
        let reach = PAST_MOON + shadow.cover;
        let aparts = (0..NODES).map(|node| reach * (f64::from(node) / f64::from(NODES - 1)).powi(2));
        let beams: Vec<_> = aparts.map(|apart| (apart, uncovered_share(shadow.cover, apart))).collect();
        let ambient =
            |apart| ambient_share(shadow, apart, |near| table::interpolate(&beams, near, |&row| row));
        Self { reach, shares: beams.iter().map(|&(apart, beam)| DVec2::new(beam, ambient(apart))).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_suns_light_starts_to_fail_with_no_step_and_its_limb_is_dim() {
        let lost = |apart: f64| 1.0 - uncovered_share(1.0, apart);
        assert!(lost(2.0) == 0.0 && lost(1.99) < 2e-4);
        assert!(lost(1.8) < 0.85 * hidden_area(1.0, 1.0, 1.8) / PI);
        assert_eq!(uncovered_share(1.05, 0.04), 0.0);
    }

    #[test]
    fn the_umbra_is_copper_and_ten_magnitudes_down() {
        let shadow = EarthShadow {
            offset_rad: glam::DVec3::X * 0.006,
            earth_rad: 0.0166,
            sun_rad: 0.00465,
            moon_rad: 0.0045,
        };
        let profile = ShadowProfile::new(&shadow, &Air::standard());
        let light = profile.over_moon(&shadow);
        assert!(
            (2e-5..1e-3).contains(&light.luminance()) && light.rgb().x > 2.0 * light.rgb().y,
            "{light:?}"
        );
        assert_eq!(profile.shares.last(), Some(&Spectrum::flat(1.0)));
    }
}
