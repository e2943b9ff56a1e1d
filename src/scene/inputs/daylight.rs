//! The haze and cloud that give the light which a weather file has measured.
//!
//! A file holds an hour's mean, in which the sun may have been out for only some of the time. So that no frame is
//! far from it, and nothing flickers, thick cloud keeps off a sun that shone, and a thin veil dims it to that mean.

use crate::light::air::{Air, Fog};
use crate::light::slab::{self, ClearSky, DIFFUSE_SINE};
use crate::light::spectrum::LUMINANCE;
use crate::scene::values::cloud_layer::{CloudKind, CloudLayer};
use crate::table::{mix, smoothstep, solve_rising};

/// The sun comes out as its beam rises between these shares of that through clean air.
const SUNSHINE_SHARES: [f64; 2] = [0.005, 0.04];
/// The aerosol's optical depth stays between these. Where the file has no cover, more than the third is cloud.
const HAZES: [f64; 2] = [0.01, 0.6];
const USUAL_MOST_HAZE: f64 = 0.25;
/// Haze alone dims the sun of a sky with no cloud, and none of it from this cover up.
const CLOUDY_COVER: f64 = 0.3;
/// Fog under a bright sun is made shallower, to this share of its depth at least.
const SHALLOWEST_FOG: f64 = 0.1;
/// An hour with no sun has this much cloud at least. One of full sun has this much clear sky.
const LEAST_SUNLESS_COVER: f64 = 0.6;
const LEAST_SUNNY_SKY: f64 = 0.7;
const OPTICAL_DEPTHS: [f64; 2] = [5.0, 300.0];
const LEAST_VEIL_COVER: f64 = 0.15;
/// Of what the veil takes from the beam: the share that goes on downward, and of that the share from near the sun.
const VEIL_DOWNWARD: f64 = 0.8;
const VEIL_NEAR_SUN: f64 = 0.5;
/// The height of broken cloud over its width, and the share of what it turns back that leaves its sides downward.
const CLOUD_ASPECT: f64 = 0.5;
const SIDE_LEAK: f64 = 0.3;

/// The light at one time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Light {
    /// Of the sun's altitude.
    pub sine: f64,
    /// The beam, over what it would be in air with no aerosol.
    pub beam_share: f64,
    /// The sky's light, over the sun's on the level above the air.
    pub diffuse_share: f64,
}

impl Light {
    /// The cover that the loss of sunshine suggests.
    pub fn implied_cover(self) -> f64 {
        (1.0 - self.beam_share * (USUAL_MOST_HAZE * slab::air_mass(self.sine)).exp()).max(0.0)
    }

    pub fn sunshine(self) -> f64 {
        smoothstep(SUNSHINE_SHARES[0], SUNSHINE_SHARES[1], self.beam_share)
    }

    /// Straight up, of all that dims the sun but the air itself.
    fn optical_depth(self) -> f64 {
        -self.beam_share.clamp(SUNSHINE_SHARES[0], 1.0).ln() / slab::air_mass(self.sine)
    }
}

/// What a weather file says of the sky at one time.
#[derive(Clone, Copy, Debug)]
pub struct Daylight {
    pub opaque_cover: f64,
    pub total_cover: f64,
    pub light: Light,
    /// From 1 down to 0, as the sun sets or the readings stop.
    pub weight: f64,
}

fn haze_depth(air: &Air) -> f64 {
    air.aerosol.optical_depth + air.aerosol.stratospheric_depth
}

fn fog_depth(fog: Option<Fog>) -> f64 {
    fog.map_or(0.0, |fog| fog.optical_depth())
}

impl Daylight {
    /// Thins fog and aerosol that would let too little sun through, and thickens the aerosol of a dim, cloudless sky.
    pub fn fit_haze(self, air: &mut Air, fog: &mut Option<Fog>, is_aerosol_given: bool) {
        let missing = self.light.optical_depth() - haze_depth(air) - fog_depth(*fog);
        let mut change = missing * self.light.sunshine() * self.weight;
        if let Some(fog) = fog.as_mut().filter(|_| change < 0.0) {
            let taken = (-change).min((1.0 - SHALLOWEST_FOG) * fog.optical_depth());
            fog.depth_m -= taken / fog.extinction_per_m;
            change += taken;
        }
        if !is_aerosol_given {
            let depth = &mut air.aerosol.optical_depth;
            let most = mix(HAZES[1], *depth, smoothstep(0.0, CLOUDY_COVER, self.total_cover)).max(*depth);
            *depth = (*depth + change).clamp(HAZES[0].min(*depth), most);
        }
    }

    /// The opaque layer and the veil, with heights above the station.
    pub fn layers(self, air: &Air, fog: Option<Fog>) -> Vec<CloudLayer> {
        let (sunshine, air_mass) = (self.light.sunshine(), slab::air_mass(self.light.sine));
        let veil_depth = (self.light.optical_depth() - haze_depth(air) - fog_depth(fog)).max(0.0);
        let most = 1.0 - LEAST_SUNNY_SKY * sunshine * (-veil_depth * air_mass).exp();
        let least = LEAST_SUNLESS_COVER * (1.0 - sunshine) * (-fog_depth(fog)).exp();
        let cover = mix(self.opaque_cover, self.opaque_cover.max(least).min(most), self.weight);

        let (cirrus, thin_cover) =
            (CloudLayer::typical(CloudKind::Cirrus), (self.total_cover - self.opaque_cover).max(0.0));
        let veiling = sunshine * smoothstep(0.0, 0.02, veil_depth);
        let veil = CloudLayer { at_sun: self.weight * veiling, is_sun_veil: true, ..cirrus }.with_amount(
            mix(thin_cover, thin_cover.max(LEAST_VEIL_COVER) * veiling, self.weight),
            mix(cirrus.optical_depth, veil_depth, self.weight).max(0.01),
        );

        let usual = CloudLayer::for_cover(cover);
        let diffuse_under = |log_depth: f64| -self.diffuse_share(air, fog, &veil, cover, log_depth.exp());
        let log_depth = solve_rising(OPTICAL_DEPTHS.map(f64::ln), -self.light.diffuse_share, diffuse_under);
        // A few small clouds say too little of their depth.
        let trust = self.weight * smoothstep(0.0, CLOUDY_COVER, cover);
        let opaque = CloudLayer { at_sun: self.weight * (1.0 - 2.0 * sunshine), ..usual }
            .with_amount(cover, mix(usual.optical_depth.ln(), log_depth, trust).exp());
        vec![opaque, veil]
    }

    /// About what the renderer gives under an opaque layer of a cover and a depth.
    fn diffuse_share(self, air: &Air, fog: Option<Fog>, veil: &CloudLayer, cover: f64, depth: f64) -> f64 {
        /// What the air under low cloud sends back up to it.
        const AIR_ALBEDO: f64 = 0.04;
        let (sine, albedo) = (self.light.sine, air.ground_albedo.tint().dot(LUMINANCE));
        let sky = ClearSky { elevation_m: air.elevation_m, sine, haze: haze_depth(air) };
        let (beam, air_mass) = (sky.beam_share(), slab::air_mass(sine));
        let veiled = beam * -(-veil.optical_depth * air_mass).exp_m1();
        let from_veil = veiled * VEIL_DOWNWARD * mix(veil.cover, veil.at_sun, VEIL_NEAR_SUN);
        let beneath = mix(albedo, 1.0, AIR_ALBEDO);
        let passed =
            |sine| mix(slab::transmitted_share(depth, sine, beneath), 1.0, SIDE_LEAK * (1.0 - cover));
        let caught = 1.0 - (1.0 - cover).powf(1.0 + CLOUD_ASPECT * (1.0 - sine * sine).sqrt() / sine);
        let diffuse = (sky.global_share() - beam + from_veil) * mix(1.0, passed(DIFFUSE_SINE), cover)
            + beam * caught * passed(sine);
        let sunlight = (beam - veiled) * self.light.sunshine();
        let from_fog = sunlight
            * (slab::transmitted_share(fog_depth(fog), sine, albedo) - (-fog_depth(fog) * air_mass).exp());
        diffuse * slab::transmitted_share(fog_depth(fog), DIFFUSE_SINE, albedo) + from_fog
    }
}
