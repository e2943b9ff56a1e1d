//! The light that layers of cloud should pass and send to the camera.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use super::{Expected, Highlight, Seen, opacity};
use crate::light::night::TOWN_FALLOFF_M;
use crate::light::phase::Phase;
use crate::light::quick_sky::Sight;
use crate::light::slab::{self, DIFFUSE_SINE};
use crate::scene::{Clock, CloudLayer, Scene};
use crate::table::{mix, smoothstep};

/// The optical depths at which cloud hides a disc, and at which it looks solid and white.
const HIDING_DEPTH: f64 = 4.0;
const SOLID_DEPTH: f64 = 10.0;
/// A sunlit side of thick cloud is as bright as a card of this albedo that faces the sun.
const LIT_ALBEDO: f64 = 0.62;
/// With the sun behind the camera, this share of what shows of broken cloud is such sides; overhead, less.
const LIT_SHARES: [f64; 2] = [0.6, 0.24];
/// Below this sine of the sun's altitude, clouds shade each other; but this share of them stays lit.
const SHADING_SINE: f64 = 0.27;
const LEAST_LIT_SHARE: f64 = 0.1;
/// The height of a cloud over its width, for each metre of the layer's thickness; and the most that that is.
const ASPECT_PER_M: f64 = 1.0 / 5000.0;
const MOST_ASPECT: f64 = 0.4;
/// An overcast's luminance over its mean, at the horizon and overhead (after Moon and Spencer 1942).
const OVERCAST_GRADIENT: [f64; 2] = [0.5, 1.3];
/// Droplets take about so much of their optical depth out of a beam, and spread that as a haze of this asymmetry does.
pub(super) const HALO_DEPTH_SHARE: f64 = 0.3;
pub(super) const HALO_PHASE: Phase = Phase::HenyeyGreenstein(0.72);
/// The thin fringes of broken cloud have this optical depth, and make up this share of it.
const FRINGE_DEPTH: f64 = 3.0;
const FRINGE_SHARE: f64 = 0.2;
/// No look crosses a layer at less than this sine, as its clouds have ends.
const LEAST_SINE: f64 = 0.15;

/// A layer, with the light around it.
pub(super) struct Deck {
    /// With the cover that it has overhead; and the cover that it has where nothing keeps it away.
    layer: CloudLayer,
    full_cover: f64,
    /// On its top.
    above_lux: f64,
    /// Of each source, across its beam; and the share of the layer's sides that that reaches.
    beams_lux: [f64; 2],
    lit_shares: [f64; 2],
    pub below_lux: f64,
    /// What it passes where it is cloudy.
    transmittance: f64,
}

/// What a slab of droplets at a height sends back of a town's light.
fn town_return(optical_depth: f64, height_m: f64) -> f64 {
    (1.0 - slab::transmitted_share(optical_depth, DIFFUSE_SINE, 0.0))
        * (-height_m.max(0.0) / TOWN_FALLOFF_M).exp()
}

/// A scene's layers from the lowest up, with heights above the floor and the cover that they have over the camera.
fn layers_overhead(scene: &Scene, clock: Clock) -> impl DoubleEndedIterator<Item = CloudLayer> {
    let camera_m = scene.camera.position_m;
    scene.clouds.layers.iter().map(move |layer| {
        let blur_m = layer.size_m + (layer.base_m - camera_m.z).abs();
        CloudLayer {
            base_m: scene.above_floor_m(layer.base_m),
            top_m: scene.above_floor_m(layer.top_m),
            cover: layer.cover * scene.clouds.presence(layer, camera_m.truncate(), blur_m, clock),
            ..*layer
        }
    })
}

/// What all of a scene's cloud and fog send back of a town's light.
pub(super) fn returned_share(scene: &Scene, clock: Clock) -> f64 {
    let by_layer = |layer: CloudLayer| layer.cover * town_return(layer.optical_depth, layer.base_m);
    let by_fog = scene.fog.map(|fog| town_return(fog.optical_depth(), 0.0));
    1.0 - layers_overhead(scene, clock).map(by_layer).chain(by_fog).map(|share| 1.0 - share).product::<f64>()
}

/// The share of the sky that a layer hides at a sine of altitude. Seen from the side, its clouds close ranks.
fn cover_toward(layer: &CloudLayer, sine: f64) -> f64 {
    let aspect = ((layer.top_m - layer.base_m) * ASPECT_PER_M).min(MOST_ASPECT);
    let crossings = |sine: f64| 1.0 + aspect * (1.0 - sine * sine).sqrt() / sine.hypot(0.03);
    1.0 - (1.0 - layer.cover).powf(crossings(sine) / crossings(DIFFUSE_SINE))
}

fn hiding_cover(layer: &CloudLayer) -> f64 {
    layer.cover * opacity(layer.optical_depth / HIDING_DEPTH)
}

/// How sure it is that a share of a layer's depth hides a disc.
fn closed_share(layer: &CloudLayer, depth_share: f64) -> f64 {
    layer.cover.powi(3) * opacity(depth_share * layer.optical_depth / HIDING_DEPTH)
}

/// What a slant path of droplets scatters once toward the camera, over its phase function.
fn halo(slant_depth: f64) -> f64 {
    opacity(slant_depth) * (-0.5 * HALO_DEPTH_SHARE * slant_depth).exp()
}

impl Expected<'_> {
    /// Follows the light down through the layers. Each is lit from below too, by what the rest send back.
    pub(super) fn light_the_decks(&mut self) {
        let layers: Vec<CloudLayer> = layers_overhead(self.scene, self.clock).rev().collect();
        let mut fog_depth = self.scene.fog.map_or(0.0, |fog| fog.optical_depth());
        // Rain and snow overhead dim the light as so much fog would.
        let (rainfall, camera_m) = (&self.scene.media.rainfall, self.scene.camera.position_m.truncate());
        let closed = layers.iter().map(|layer| closed_share(layer, 1.0)).fold(0.0, f64::max);
        let showers = rainfall.showers_at(camera_m - self.scene.wind.carried_m(self.clock));
        fog_depth += closed * rainfall.rates.like_fog_per_m() * rainfall.top_m
            + showers
                .map(|shower| shower.rates.like_fog_per_m() * shower.top_m.min(shower.radius_m))
                .sum::<f64>();
        let sines = self.sources.map(|source| source.body.direction.z);
        // The light of a low sun comes mostly from the sky.
        let mut sine = mix(DIFFUSE_SINE, sines[0], smoothstep(0.0, 1.0, sines[0]));
        // Under broken cloud the sun may well be out, and a picture bears too little light better than too much.
        let mut reached_share = 1.0;
        let under = |albedo: f64, depth: f64| {
            1.0 - (1.0 - albedo) * slab::transmitted_share(depth, DIFFUSE_SINE, albedo)
        };
        for (place, &layer) in layers.iter().enumerate() {
            let albedo =
                layers[place + 1..].iter().rev().fold(under(self.albedo(), fog_depth), |albedo, lower| {
                    mix(albedo, under(albedo, lower.optical_depth), lower.cover)
                });
            let beams_lux = self.sources.map(|source| {
                let middle_m = (layer.base_m + layer.top_m) / 2.0;
                let through = self.sky.transmittance(middle_m, source.body.altitude_deg());
                source.lux * source.beam_share * through * reached_share
            });
            let lit_shares = sines.map(|sine| {
                let shading = hiding_cover(&layer).sqrt() * (SHADING_SINE / sine.hypot(0.03)).powi(2);
                mix(LEAST_LIT_SHARE, 1.0, 1.0 / (1.0 + shading))
            });
            let (above_lux, transmittance) =
                (self.ground_lux, slab::transmitted_share(layer.optical_depth, sine, albedo));
            // Light leaks from the sides of broken cloud, so the ground loses less than its cover (Kasten and
            // Czeplak 1980).
            self.ground_lux *= mix(1.0, transmittance, layer.cover.powi(2));
            reached_share *= 1.0 - closed_share(&layer, 1.0);
            sine = mix(sine, DIFFUSE_SINE, hiding_cover(&layer));
            let below_lux = self.ground_lux;
            let full_cover = self.scene.clouds.layers[layers.len() - 1 - place].cover;
            self.decks.push(Deck {
                layer,
                full_cover,
                above_lux,
                beams_lux,
                lit_shares,
                below_lux,
                transmittance,
            });
        }
        self.ground_lux *= slab::transmitted_share(fog_depth, sine, self.albedo());
    }

    fn share_overhead(&self, layer: &CloudLayer) -> f64 {
        ((layer.top_m - self.height_m) / (layer.top_m - layer.base_m)).clamp(0.0, 1.0)
    }

    /// What the cloud above the camera leaves of the light.
    pub(super) fn share_passed_overhead(&self) -> f64 {
        let passed =
            |deck: &Deck| (deck.below_lux / deck.above_lux).powf(self.share_overhead(&deck.layer).powi(2));
        self.decks.iter().map(passed).product()
    }

    /// How much of the sky overhead lets a disc through.
    pub fn open_share(&self) -> f64 {
        let open = |deck: &Deck| 1.0 - closed_share(&deck.layer, self.share_overhead(&deck.layer));
        self.decks.iter().map(open).product()
    }

    /// A layer's mean luminance where it is cloudy, and that of its sunlit sides.
    fn cloud_cd_m2(&self, deck: &Deck, sine: f64, cosines: [f64; 2]) -> (f64, f64) {
        let (layer, sine) = (&deck.layer, sine.abs());
        let solidity = opacity(layer.optical_depth / SOLID_DEPTH);
        let is_below = smoothstep(0.0, 1.0, self.share_overhead(layer));
        let top_albedo = 1.0 - deck.transmittance * (1.0 - self.albedo());
        let gradient = mix(mix(OVERCAST_GRADIENT[0], OVERCAST_GRADIENT[1], sine), 1.0, self.albedo());
        let diffuse_cd_m2 =
            deck.above_lux / PI * solidity * mix(top_albedo, deck.transmittance * gradient, is_below);
        let brokenness = 1.0 - layer.cover.powi(3);
        let side_share = mix(LIT_SHARES[0], LIT_SHARES[1], sine)
            * mix(1.0, 1.0 - layer.cover * sine.sqrt(), is_below)
            * brokenness
            * solidity;
        let halo_share = halo(layer.optical_depth / sine.max(LEAST_SINE))
            + FRINGE_SHARE * brokenness * solidity * halo(FRINGE_DEPTH);
        let town_cd_m2 = self.town_lux / PI * town_return(layer.optical_depth, layer.base_m) * is_below;
        let (mut mean_cd_m2, mut peak_cd_m2) = (diffuse_cd_m2 + town_cd_m2, diffuse_cd_m2 / 3.0);
        for ((beam_lux, lit_share), cosine) in deck.beams_lux.into_iter().zip(deck.lit_shares).zip(cosines) {
            let (facing_cd_m2, facing_share) = (LIT_ALBEDO * beam_lux / PI, (1.0 - cosine) / 2.0);
            mean_cd_m2 += lit_share
                * (facing_cd_m2 * side_share * facing_share + beam_lux * HALO_PHASE.at(cosine) * halo_share);
            peak_cd_m2 += facing_cd_m2 * (solidity * lit_share).sqrt();
        }
        (mean_cd_m2, peak_cd_m2 * brokenness.sqrt())
    }

    /// A layer with the cover that it has where a look crosses it.
    fn layer_toward(&self, Deck { layer, full_cover, .. }: &Deck, direction: DVec3) -> CloudLayer {
        let distance_m = ((layer.base_m + layer.top_m) / 2.0 - self.height_m).abs() / direction.z.hypot(0.03);
        let point_m = (self.scene.camera.position_m + direction * distance_m).truncate();
        let presence =
            self.scene.clouds.presence(layer, point_m, layer.size_m + 0.4 * distance_m, self.clock);
        CloudLayer { cover: full_cover * presence, ..*layer }
    }

    /// Puts the layers that lie toward `direction` in front of what is seen.
    pub(super) fn add_clouds(&self, seen: &mut Seen, direction: DVec3, cosines: [f64; 2], air_cd_m2: f64) {
        let is_up = direction.z > self.horizon_rad.sin();
        let last = self.decks.len().saturating_sub(1);
        for place in 0..self.decks.len() {
            let deck = &self.decks[if is_up { place } else { last - place }];
            let (layer, overhead) = (&self.layer_toward(deck, direction), self.share_overhead(&deck.layer));
            let ahead = if is_up { overhead } else { 1.0 - overhead };
            let cover = cover_toward(layer, direction.z) * smoothstep(0.0, 0.3, ahead);
            let (mean_cd_m2, peak_cd_m2) = self.cloud_cd_m2(deck, direction.z, cosines);
            let sight = Sight { height_m: self.height_m, sine: direction.z };
            let through =
                self.sky.transmittance_between(sight, self.height_m.clamp(layer.base_m, layer.top_m));
            // The air in front of a layer lies in its shade.
            let shaded = (1.0 - (1.0 - hiding_cover(layer)) * deck.lit_shares[0]) * f64::from(is_up);
            let veil_cd_m2 = (1.0 - through) * mix(air_cd_m2, (deck.below_lux + self.town_lux) / TAU, shaded);
            let passed = (-HALO_DEPTH_SHARE * layer.optical_depth / direction.z.abs().max(LEAST_SINE)).exp();
            let cloudy_cd_m2 = mix(veil_cd_m2, seen.mean_cd_m2(), passed) + mean_cd_m2 * through;
            seen.parts.iter_mut().for_each(|part| part.0 *= 1.0 - cover);
            seen.parts.push((cover, cloudy_cd_m2));

            let behind = seen.highlight.likelihood * (1.0 - cover * (1.0 - passed));
            let own = smoothstep(0.0, 0.25, cover);
            let likelihood = mix(behind, 1.0, own);
            let weighted_cd_m2 =
                (behind * seen.highlight.cd_m2).hypot(own * (peak_cd_m2 * through + veil_cd_m2));
            seen.highlight = Highlight { likelihood, cd_m2: weighted_cd_m2 / likelihood.max(1e-9) };
        }
    }
}
