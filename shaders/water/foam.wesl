// Foam: whitecaps and what they leave, white water, and surf. Numbers with no source are set by eye.

import package::base::constants::CASCADES;
import package::base::gaussian::{normal_quantile, normal_share};
import package::base::math::{HALF_PI, along_axis, square, unit_circle};
import package::base::noise::{Fractal, fractal_at, mottle, with_fractal};
import package::base::sampling::tiled_mips;
import package::terrain::land::land;
import package::water::breakers::BREAKING_CASCADE;
import package::water::cascades::{
    cascade_level, cascade_place, cascade_steadiness, is_river, lane_count, lane_of, left_by_shutter, sea, water_waves,
    wave_axes,
};
import package::water::facets::Facets;
import package::water::march_waves::{HIGHEST_CREST, shoaling, wave_heights_of};
import package::water::outline::Stream;
import package::water::patches::{PatchBlend, water_patches};

override HAS_WHITECAPS: bool;
override HAS_FOAM: bool;

// The largest holes in its lace.
const LACE_M = 2u;
const LACE_FALLOFF = 0.86;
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
// Thin water does so in full at this speed.
const THIN_WATER_M_S = 0.45;

struct Foam {
    // The share of the water that it hides, and what the whole footprint reflects for it.
    cover: f32,
    albedo: f32,
    // From 0 to 1: the cloud of bubbles under it.
    bubbles: f32,
}

fn white_water(speed_m_s: f32, depth_m: f32) -> f32 {
    let thin = (1.0 - smoothstep(THIN_WATER_M.x, THIN_WATER_M.y, depth_m)) * smoothstep(0.0, THIN_WATER_M_S, speed_m_s);
    return max(smoothstep(WHITE_WATER_M_S.x, WHITE_WATER_M_S.y, speed_m_s), thin);
}

// The cover of broken waves, which turn to face the shore and slow as the root of the depth. Each has a white front
// and a fading wake. `turns` counts them, and the open water's waves make them uneven.
fn surf(depth_share: f32, turns: f32, on_crest: f32) -> f32 {
    const BORES = 3.0;
    // In shares of the gap between two bores: how far a crest shifts one, and where its front and its wake begin.
    const CREST_SHIFT = 0.07;
    const FRONT = 0.04;
    const WAKE = 0.1;
    const WAKE_FADING = 5.0;
    // An open shutter leaves only the mean.
    const MEAN_BORE = 0.28;
    const BORE_RAD_S = 3.0;
    // All waves have broken by this share of the depth, and high ones sooner.
    const BROKEN_DEPTH = 0.35;
    const CREST_DEEPENING = 0.12;
    // The cover between bores at the shore, and on them.
    const COVERS = vec2f(0.1, 0.99);
    let behind = fract(BORES * sqrt(depth_share) + turns + CREST_SHIFT * on_crest);
    let passing = smoothstep(0.0, FRONT, behind) * exp(-WAKE_FADING * max(behind - WAKE, 0.0));
    let bore = mix(MEAN_BORE, passing, left_by_shutter(BORE_RAD_S));
    let broken = 1.0 - smoothstep(BROKEN_DEPTH, 1.0, depth_share * (1.0 - CREST_DEEPENING * on_crest));
    return broken * (1.0 - depth_share * depth_share) * mix(COVERS.x * (1.0 - depth_share), COVERS.y, bore);
}

// The cover of white water and surf.
fn churned_share(blend: PatchBlend, facets: Facets, current_m_s: f32) -> f32 {
    // A wave breaks in water about as deep as it is high, and its swash moves the water at the edge.
    const BREAKING_CRESTS = 1.5;
    const SWASH_PER_S = 1.5;
    const FASTEST_SWASH_M_S = 1.0;
    // Over a bed more level than this, waves have long since shrunk to fit.
    const LEVEL_BED_SLOPE = 0.002;
    const SURFING_CRESTS_M = vec2f(0.03, 0.3);
    // Even a slow river carries a few flecks.
    const FLECK_COVER = 0.004;
    const FLECKING_M_S = vec2f(0.2, 1.2);
    let heights = wave_heights_of(blend);
    let depth_share = saturate(blend.depth_m / (BREAKING_CRESTS * heights.crest_m));
    let shelving = saturate(length(blend.deepening) / LEVEL_BED_SLOPE);
    let swash_m_s = min(SWASH_PER_S * heights.crest_m * (1.0 - depth_share) * shelving, FASTEST_SWASH_M_S);
    let on_crest = facets.height_m * f32(HIGHEST_CREST) / (heights.crest_m * shoaling(heights, blend.depth_m));
    let surfing = shelving * smoothstep(SURFING_CRESTS_M.x, SURFING_CRESTS_M.y, heights.crest_m);
    let breaking = surfing * surf(depth_share, water_patches[blend.top].surf_turns, on_crest);
    let flecks = FLECK_COVER * smoothstep(FLECKING_M_S.x, FLECKING_M_S.y, current_m_s);
    return max(max(white_water(max(current_m_s, swash_m_s), blend.depth_m), breaking), flecks);
}

// The lace that the water carries with it.
fn lace_at(blend: PatchBlend, axes: Stream, footprint_m: f32) -> Fractal {
    let body = &water_patches[blend.top];
    var lace = Fractal();
    for (var which = 0u; which < lane_count(blend); which++) {
        let lane = lane_of(blend, which);
        let place_m = axes.place_m + (*body).foam_origin_m - vec2f(lane.number * (*body).foam_lane_drift_m, 0.0);
        // A current draws it out.
        let place = place_m / f32(LACE_M) * vec2f(1.0, select(1.0, 2.0, is_river(blend)));
        let own = fractal_at(place, footprint_m / f32(LACE_M), 6u, LACE_FALLOFF, 8u * u32(lane.number));
        lace = with_fractal(lace, own, lane.weight);
    }
    return lace;
}

// How much of a footprint lies where a Gaussian field of variance 1 is among its highest `share`.
fn topmost(share: f32, value: f32, lost_variance: f32, softness: f32) -> f32 {
    let threshold = normal_quantile(1.0 - share) * sqrt(1.0 + softness * softness);
    return normal_share((value - threshold) * inverseSqrt(lost_variance + softness * softness)) * f32(share > 0.0);
}

// Each has a value for now and one for lately.
struct Breakers {
    // How near the water is to breaking, in standard deviations.
    nearness: vec2f,
    // What the footprint takes out of that.
    lost_variance: vec2f,
}

// The two fields of `keep_foam`, with other fields mixed in.
fn breakers_at(blend: PatchBlend, axes: Stream, facets: Facets, footprint_m: f32) -> Breakers {
    // Shares of variance: of the breakers, the long waves that they ride, and the streaks and gusts.
    const NOW = vec3f(0.6, 0.3, 0.1);
    const LATELY = vec3f(0.72, 0.1, 0.18);
    const LATELY_IN_GALE = vec3f(0.45, 0.1, 0.45);
    const STREAK_FALLOFF = 0.8;
    // The long waves count as they grow between these shares of the breakers' height, and blur between these
    // footprints.
    const RIDDEN_HEIGHTS = vec2f(0.3, 1.5);
    const LONG_BLUR_M = vec2f(5.0, 150.0);
    let lately = mix(LATELY, LATELY_IN_GALE, sea.streakiness);
    let whole = textureLoad(water_waves, vec2u(0u), CASCADES, textureNumLevels(water_waves) - 1u);
    let variance = max(whole.zw - whole.xy * whole.xy, vec2f(1e-12));
    let place = cascade_place(blend, axes.place_m, BREAKING_CASCADE, 0.0);
    let level = cascade_level(footprint_m, BREAKING_CASCADE);
    let here = textureSampleLevel(water_waves, tiled_mips, place, CASCADES, level);
    let own = (here.xy - whole.xy) * inverseSqrt(variance);
    let own_lost = max(here.zw - here.xy * here.xy, vec2f(0.0)) / variance;

    let streak_place = (axes.place_m + along_axis(land.camera_m, sea.downwind)) / STREAK_M;
    // In a moderate wind they matter only where waves are close to breaking.
    let has_streaks = sea.streakiness > 0.0 || max(own.x, own.y) > 1.0;
    let streak_footprint = select(1.0, 0.5 * footprint_m / STREAK_M.y, has_streaks);
    let streaks = fractal_at(streak_place, streak_footprint, 3u, STREAK_FALLOFF, land.seed);
    // With no long waves, their share goes to noise of their size.
    let long_height = sea.cascades[0].height_deviation_m / sea.cascades[BREAKING_CASCADE].height_deviation_m;
    let ridden = smoothstep(RIDDEN_HEIGHTS.x, RIDDEN_HEIGHTS.y, long_height);
    let long = dot(unit_circle(HALF_PI * ridden), vec2f(facets.gust, facets.crests.x));
    let long_lost = max(smoothstep(LONG_BLUR_M.x, LONG_BLUR_M.y, footprint_m), 1.0 - square(cascade_steadiness(0u)));
    return Breakers(
        vec2f(dot(sqrt(NOW), vec3f(own.x, long, streaks.other)), dot(sqrt(lately), vec3f(own.y, long, streaks.value))),
        vec2f(
            dot(NOW, vec3f(own_lost.x, long_lost, streaks.lost_variance)),
            dot(lately, vec3f(own_lost.y, long_lost, streaks.lost_variance)),
        ),
    );
}

fn foam_albedo(fresh: f32, old: f32, lace: Fractal) -> f32 {
    const FRESH_WEIGHTS = vec2f(0.6, 0.8);
    const FRESH_CONTRAST = 0.13;
    const OLD_CONTRAST = 0.5;
    return FRESH_ALBEDO * fresh * mottle(dot(FRESH_WEIGHTS, vec2f(lace.value, lace.net)), lace, FRESH_CONTRAST)
        + OLD_ALBEDO * old * mottle(lace.net, lace, OLD_CONTRAST);
}

fn bubbles_under(near_caps: f32, churned: f32) -> f32 {
    const UNDER_CAPS = 0.7;
    // Flecks have none.
    const BUBBLING_COVERS = vec2f(0.02, 0.3);
    let under_churned = sqrt(churned) * smoothstep(BUBBLING_COVERS.x, BUBBLING_COVERS.y, churned);
    return max(UNDER_CAPS * near_caps * near_caps * near_caps, under_churned);
}

fn foam_at(blend: PatchBlend, point_m: vec2f, facets: Facets, footprint_m: f32) -> Foam {
    // The lace's share of the variance of fresh foam, and of old.
    const LACED = vec2f(0.1, 0.36);
    // In standard deviations: the edges of fresh whitecaps, of old ones, of churned water and of the bubbles.
    const FRESH_SOFTNESS = 0.13;
    const OLD_SOFTNESS = 0.22;
    const CHURNED_SOFTNESS = 0.3;
    const BUBBLE_SOFTNESS = 0.5;
    const FAR_FROM_BREAKING = -9.0;
    // Lace is worked out only where whitecaps are this likely. Even on still water it moves this fast.
    const LEAST_NEAR_CAPS = 3e-4;
    const LACE_M_S = 0.2;
    if !HAS_FOAM {
        return Foam();
    }
    let axes = wave_axes(blend, point_m);
    let flow_m_s = mix(water_patches[blend.under].flow_m_s, water_patches[blend.top].flow_m_s, blend.top_share);
    let current_m_s = flow_m_s * select(1.0, blend.speed_share, is_river(blend));
    let churned = churned_share(blend, facets, current_m_s);

    var cover = 0.0;
    var breakers = Breakers(vec2f(FAR_FROM_BREAKING), vec2f(0.0));
    if HAS_WHITECAPS && !is_river(blend) {
        cover =
            mix(water_patches[blend.under].whitecap_cover, water_patches[blend.top].whitecap_cover, blend.top_share);
        breakers = breakers_at(blend, axes, facets, footprint_m);
    }
    let nearest = max(breakers.nearness.x, breakers.nearness.y);
    let near_caps = topmost(min(2.0 * cover, 0.5), nearest, breakers.lost_variance.y, BUBBLE_SOFTNESS);
    let smeared_m = footprint_m + (LACE_M_S + current_m_s) * sea.span_s;
    let lace = lace_at(blend, axes, select(1e9, smeared_m, churned > 0.0 || near_caps > LEAST_NEAR_CAPS));
    let fields = sqrt(1.0 - LACED) * breakers.nearness + sqrt(LACED) * lace.net;
    let lost = (1.0 - LACED) * breakers.lost_variance + LACED * lace.lost_variance;
    let capped = topmost(BREAKING_SHARE * cover, fields.x, lost.x, FRESH_SOFTNESS);
    let fresh = max(capped, topmost(churned, lace.net, lace.lost_variance, CHURNED_SOFTNESS));
    let lingering = topmost(cover, fields.y, lost.y, OLD_SOFTNESS) - BREAKING_SHARE * cover * saturate(lost.y);
    let old = max(lingering, 0.0) * (1.0 - fresh);
    return Foam(min(fresh + OLD_ALBEDO * old, 1.0), foam_albedo(fresh, old, lace), bubbles_under(near_caps, churned));
}
