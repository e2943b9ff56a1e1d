// Foam: whitecaps and what they leave, white water, and surf.

import package::base::gaussian::{normal_quantile, normal_share};
import package::base::math::{HALF_PI, along_axis, square, unit_circle};
import package::base::noise::{Fractal, fractal_at, mottle, with_fractal};
import package::base::sampling::tiled_mips;
import package::terrain::cover::land;
import package::water::breakers::BREAKING_CASCADE;
import package::water::cascades::{
    CASCADES, cascade_level, cascade_place, cascade_steadiness, is_river, lane_count, lane_of, left_by_shutter, sea,
    water_waves, wave_axes,
};
import package::water::facets::Facets;
import package::water::march_waves::{HIGHEST_CREST, shoaling, swelling_of};
import package::water::outline::Stream;
import package::water::patches::{Wet, water_patches};

override HAS_WHITECAPS: bool;
override HAS_FOAM: bool;

// The largest holes in its lace.
const LACE_M = 2u;
// The largest streaks, along and across the wind.
const STREAK_M = vec2f(70.0, 7.0);
// Of the cover of whitecaps, this share is still breaking. With the two albedos it makes up
// Koepke's (1984) effective reflectance of 0.22.
const BREAKING_SHARE = 0.16;
const FRESH_ALBEDO = 0.7;
const OLD_ALBEDO = 0.13;
// Moving water turns white between these speeds, and as it thins between these depths.
const WHITE_WATER_M_S = vec2f(1.35, 1.65);
const THIN_WATER_M = vec2f(0.02, 0.08);

struct Foam {
    // The share of the water that it hides, and what the whole footprint reflects for it.
    cover: f32,
    albedo: f32,
    // From 0 to 1: the cloud of bubbles under it.
    bubbles: f32,
}

fn white_water(speed_m_s: f32, depth_m: f32) -> f32 {
    let thin = (1.0 - smoothstep(THIN_WATER_M.x, THIN_WATER_M.y, depth_m)) * smoothstep(0.0, 0.45, speed_m_s);
    return max(smoothstep(WHITE_WATER_M_S.x, WHITE_WATER_M_S.y, speed_m_s), thin);
}

// The cover of broken waves, which turn to face the shore and slow as the root of the depth. Each has a white front
// and a fading wake. `turns` counts them, and the open water's waves make them uneven.
fn surf(depth_share: f32, turns: f32, on_crest: f32) -> f32 {
    const BORES = 3.0;
    let behind = fract(BORES * sqrt(depth_share) + turns + 0.07 * on_crest);
    let bore = mix(0.28, smoothstep(0.0, 0.04, behind) * exp(-5.0 * max(behind - 0.1, 0.0)), left_by_shutter(3.0));
    return (1.0 - smoothstep(0.35, 1.0, depth_share - 0.12 * on_crest * depth_share)) * (1.0 - depth_share * depth_share) * mix(0.1 * (1.0 - depth_share), 0.99, bore);
}

// The lace that the water carries with it.
fn lace_at(wet: Wet, axes: Stream, footprint_m: f32) -> Fractal {
    let body = &water_patches[wet.top];
    var lace = Fractal();
    for (var which = 0u; which < lane_count(wet); which++) {
        let lane = lane_of(wet, which);
        let place = (axes.place_m + (*body).foam_origin_m - vec2f(lane.x * (*body).foam_lane_drift_m, 0.0)) / f32(LACE_M);
        // A current draws it out.
        let own = fractal_at(place * vec2f(1.0, select(1.0, 2.0, is_river(wet))), footprint_m / f32(LACE_M), 6u, 0.86, 8u * u32(lane.x));
        lace = with_fractal(lace, own, lane.y);
    }
    return lace;
}

// How much of a footprint lies where a Gaussian field of variance 1 is among its highest `share`.
fn topmost(share: f32, value: f32, lost_variance: f32, softness: f32) -> f32 {
    let threshold = normal_quantile(1.0 - share) * sqrt(1.0 + softness * softness);
    return normal_share((value - threshold) * inverseSqrt(lost_variance + softness * softness)) * f32(share > 0.0);
}

// The two fields of `keep_foam` in standard deviations, with other fields mixed in; then the variance
// that the footprint takes out of each.
fn breakers_at(wet: Wet, axes: Stream, facets: Facets, footprint_m: f32) -> vec4f {
    // Shares of variance: of the breakers, the long waves that they ride, and the streaks and gusts.
    const NOW = vec3f(0.6, 0.3, 0.1);
    let lately = mix(vec3f(0.72, 0.1, 0.18), vec3f(0.45, 0.1, 0.45), sea.streakiness);
    let whole = textureLoad(water_waves, vec2u(0u), CASCADES, textureNumLevels(water_waves) - 1u);
    let variance = max(whole.zw - whole.xy * whole.xy, vec2f(1e-12));
    let place = cascade_place(wet, axes.place_m, BREAKING_CASCADE, 0.0);
    let here = textureSampleLevel(water_waves, tiled_mips, place, CASCADES, cascade_level(footprint_m, BREAKING_CASCADE));
    let own = (here.xy - whole.xy) * inverseSqrt(variance);
    let own_lost = max(here.zw - here.xy * here.xy, vec2f(0.0)) / variance;

    let streak_place = (axes.place_m + along_axis(land.camera_m, sea.downwind)) / STREAK_M;
    // In a moderate wind they matter only where waves are close to breaking.
    let streaks = fractal_at(streak_place, select(1.0, 0.5 * footprint_m / STREAK_M.y, sea.streakiness > 0.0 || max(own.x, own.y) > 1.0), 3u, 0.8, land.seed);
    // With no long waves, their share goes to noise of their size.
    let ridden = smoothstep(0.3, 1.5, sea.cascades[0].height_deviation_m / sea.cascades[BREAKING_CASCADE].height_deviation_m);
    let long = dot(unit_circle(HALF_PI * ridden), vec2f(facets.gust, facets.crests.x));
    let long_lost = max(smoothstep(5.0, 150.0, footprint_m), 1.0 - square(cascade_steadiness(0u)));
    return vec4f(
        dot(sqrt(NOW), vec3f(own.x, long, streaks.other)),
        dot(sqrt(lately), vec3f(own.y, long, streaks.value)),
        dot(NOW, vec3f(own_lost.x, long_lost, streaks.lost_variance)),
        dot(lately, vec3f(own_lost.y, long_lost, streaks.lost_variance)),
    );
}

fn foam_at(wet: Wet, point_m: vec2f, facets: Facets, footprint_m: f32) -> Foam {
    // The lace's share of the variance of fresh foam, and of old.
    const LACED = vec2f(0.1, 0.36);
    if !HAS_FOAM {
        return Foam();
    }
    let axes = wave_axes(wet, point_m);
    let swelling = swelling_of(wet);
    let current_m_s = mix(water_patches[wet.under].flow_m_s, water_patches[wet.top].flow_m_s, wet.top_share) * select(1.0, wet.speed_share, is_river(wet));
    // A wave breaks in water about as deep as it is high, and its swash moves the water at the edge.
    let depth_share = saturate(wet.depth_m / (1.5 * swelling.crest_m));
    // Over a level bed, waves have long since shrunk to fit.
    let shelving = saturate(length(wet.deepening) / 0.002);
    let swash_m_s = 1.5 * swelling.crest_m * (1.0 - depth_share) * shelving;
    let on_crest = facets.height_m * f32(HIGHEST_CREST) / (swelling.crest_m * shoaling(swelling, wet.depth_m));
    let breaking = shelving * smoothstep(0.03, 0.3, swelling.crest_m) * surf(depth_share, water_patches[wet.top].surf_turns, on_crest);
    // Even a slow river carries a few flecks.
    let flecks = 0.004 * smoothstep(0.2, 1.2, current_m_s);
    let churned = max(max(white_water(max(current_m_s, min(swash_m_s, 1.0)), wet.depth_m), breaking), flecks);

    var cover = 0.0;
    var breakers = vec4f(-9.0, -9.0, 0.0, 0.0);
    if HAS_WHITECAPS && !is_river(wet) {
        cover = mix(water_patches[wet.under].whitecap_cover, water_patches[wet.top].whitecap_cover, wet.top_share);
        breakers = breakers_at(wet, axes, facets, footprint_m);
    }
    let near_caps = topmost(min(2.0 * cover, 0.5), max(breakers.x, breakers.y), breakers.w, 0.5);
    let lace = lace_at(wet, axes, select(1e9, footprint_m + (0.2 + current_m_s) * sea.span_s, churned > 0.0 || near_caps > 3e-4));
    let fields = sqrt(1.0 - LACED) * breakers.xy + sqrt(LACED) * lace.net;
    let lost = (1.0 - LACED) * breakers.zw + LACED * lace.lost_variance;
    let fresh = max(topmost(BREAKING_SHARE * cover, fields.x, lost.x, 0.13), topmost(churned, lace.net, lace.lost_variance, 0.3));
    let old = max(topmost(cover, fields.y, lost.y, 0.22) - BREAKING_SHARE * cover * saturate(lost.y), 0.0) * (1.0 - fresh);
    let albedo = FRESH_ALBEDO * fresh * mottle(0.6 * lace.value + 0.8 * lace.net, lace, 0.13) + OLD_ALBEDO * old * mottle(lace.net, lace, 0.5);
    return Foam(min(fresh + OLD_ALBEDO * old, 1.0), albedo, max(0.7 * near_caps * near_caps * near_caps, sqrt(churned) * smoothstep(0.02, 0.3, churned)));
}
