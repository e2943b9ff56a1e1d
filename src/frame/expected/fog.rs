//! The light that fog should send to the camera.

use std::f64::consts::PI;

use glam::DVec3;

use super::cloud::{HALO_DEPTH_SHARE, HALO_PHASE};
use super::{Expected, Seen, Source, opacity};
use crate::light::air::EARTH_RADIUS_M;
use crate::table::{mix, smoothstep};

/// The optical depth at which fog has spread the sun's light over the whole sky.
const DIFFUSING_DEPTH: f64 = 3.0;
/// Over black ground, fog at the horizon is as bright as a card of these albedos: in the sun, and in diffuse light.
const HORIZON_ALBEDOS: [f64; 2] = [0.12, 0.5];
/// Thick fog's is this much more overhead.
const ZENITH_ALBEDO_GAIN: f64 = 0.6;

impl Expected<'_> {
    /// Puts the fog that lies toward `direction` in front of what is seen.
    pub(super) fn add_fog(&self, seen: &mut Seen, direction: DVec3, cosines: [f64; 2]) {
        let Some(fog) = self.scene.fog else { return };
        let across_m = match direction.z > 0.0 {
            true => (fog.top_m() - self.height_m).max(0.0),
            false => (self.height_m.min(fog.top_m()) - fog.ground_m).max(0.0),
        };
        let least_sine = (fog.depth_m / EARTH_RADIUS_M).sqrt();
        let share = opacity(fog.extinction_per_m * across_m / direction.z.hypot(least_sine));
        let thickness = opacity(fog.optical_depth() / DIFFUSING_DEPTH);
        let top_lux = self.decks.last().map_or(self.clear_lux, |deck| deck.below_lux);
        let (mut halo_cd_m2, mut level_beam_lux) = (0.0, 0.0);
        for (Source { body, lux, beam_share, .. }, cosine) in self.sources.into_iter().zip(cosines) {
            let sine = body.direction.z.max(least_sine);
            let beam_lux = lux
                * beam_share
                * self.open_share()
                * self.sky.transmittance(fog.top_m(), body.altitude_deg())
                * (-HALO_DEPTH_SHARE * fog.optical_depth() / sine).exp();
            halo_cd_m2 += beam_lux * HALO_PHASE.at(cosine);
            level_beam_lux += beam_lux * sine;
        }
        let diffuse_share = (1.0 - level_beam_lux / self.ground_lux).max(0.0);
        let albedo = mix(HORIZON_ALBEDOS[0], HORIZON_ALBEDOS[1], diffuse_share)
            + ZENITH_ALBEDO_GAIN * direction.z.max(0.0) * thickness;
        let inside_lux = self.ground_lux * mix(albedo, 1.0, self.albedo());
        let sent_up_lux = top_lux - self.ground_lux * (1.0 - self.albedo());
        let is_above = smoothstep(0.8, 1.2, (self.height_m - fog.ground_m) / fog.depth_m);
        let fog_cd_m2 = mix(inside_lux, sent_up_lux, is_above * thickness) / PI + self.town_lux / PI;
        // Thin fog passes on, a little turned, much of what it scatters from the sky behind it.
        let kept = (1.0 - share).powf(mix(HALO_DEPTH_SHARE, 1.0, thickness));
        seen.parts
            .iter_mut()
            .for_each(|part| part.1 = mix(fog_cd_m2, part.1, kept) + share * halo_cd_m2 / 2.0);
        seen.highlight.cd_m2 *= 1.0 - share;
        seen.fog_share = share * thickness;
    }
}
