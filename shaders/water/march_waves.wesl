// Where a ray meets the waves. Crests hide the troughs behind them.

import package::base::math::{along_axis, square};
import package::base::ray::{NO_HIT_M, Ray, crossings_m, footprint_at, height_at, point_at};
import package::base::sampling::tiled;
import package::terrain::grid::{HAS_TERRAIN, terrain_height_m};
import package::water::cascades::{cascade_level, cascade_place, sea, train_gain, water_waves};
import package::water::patches::{PatchBlend, water_patches};
import package::water::swell::{Swell, swell_at, swell_of};

override HAS_CRESTS: bool;
// The longest cascades hold nearly all the height. The host leaves out those that are empty.
override FIRST_TALL_CASCADE: u32;
override TALL_CASCADES: u32;

// In standard deviations.
const HIGHEST_CREST = 3u;
// Around a camera lower than the crests, waves are held under a cone that rises this steeply.
const CLEARING_SLOPE = 0.06;
// Beneath the camera, they reach this share of its height.
const CLEARING_SHARE = 0.7;

struct WaveHeights {
    gains: vec3f,
    swell: Swell,
    // The height that few crests pass.
    crest_m: f32,
}

fn wave_heights_of(blend: PatchBlend) -> WaveHeights {
    var heights = WaveHeights(vec3f(0.0), swell_of(blend), 0.0);
    var variance_m2 = square(heights.swell.deviation_m);
    for (var index = 0u; index < TALL_CASCADES; index++) {
        heights.gains[index] = train_gain(blend, FIRST_TALL_CASCADE + index);
        variance_m2 += square(heights.gains[index] * sea.cascades[FIRST_TALL_CASCADE + index].height_deviation_m);
    }
    heights.crest_m = f32(HIGHEST_CREST) * sqrt(variance_m2) + 1e-6;
    return heights;
}

// Waves cannot stand much taller than the water is deep. A little is left to lap the shore.
fn shoaling(heights: WaveHeights, depth_m: f32) -> f32 {
    const LAPPING_SHARE = 0.12;
    const CREST_PER_DEPTH = 0.6;
    return clamp(LAPPING_SHARE + CREST_PER_DEPTH * depth_m / heights.crest_m, LAPPING_SHARE, 1.0);
}

fn wave_height_m(blend: PatchBlend, heights: WaveHeights, point_m: vec2f, footprint_m: f32) -> f32 {
    var height_m = swell_at(heights.swell, point_m, footprint_m).height_m;
    for (var index = 0u; index < TALL_CASCADES; index++) {
        let cascade = FIRST_TALL_CASCADE + index;
        let place = cascade_place(blend, along_axis(point_m, sea.downwind), cascade, 0.0);
        let level = cascade_level(footprint_m, cascade);
        height_m += heights.gains[index] * textureSampleLevel(water_waves, tiled, place, cascade, level).z;
    }
    return height_m;
}

// NO_HIT_M if the ray meets none between `from_m` and `to_m`.
fn march_waves_m(ray: Ray, blend: PatchBlend, from_m: f32, to_m: f32) -> f32 {
    const MOST_STEPS = 64u;
    const REFINEMENTS = 2u;
    // The march steps as if the water ahead rose this steeply.
    const USUAL_SLOPE = 0.07;
    const OVERSTEP = 1.1;
    const BLUR_FOOTPRINTS = 1.5;
    // The least step is a share of the distance, which grows with each step taken. It sinks by at most so many crests.
    const LEAST_STEP = 0.004;
    const STEP_GROWTH = 0.0012;
    const MOST_SINKING = 0.3;
    let level_m = water_patches[blend.top].level_m;
    let heights = wave_heights_of(blend);
    let among_crests_m = crossings_m(ray, level_m + heights.crest_m);
    let end_m = min(among_crests_m.y, to_m);
    var t_m = max(max(among_crests_m.x, from_m), 0.0);
    // Distance and height over the water: of the last point above it, and of the last below.
    var above = vec2f(t_m, 0.0);
    var below = vec2f(NO_HIT_M, 0.0);
    var steps_left = select(0u, MOST_STEPS, t_m < end_m);
    while steps_left > 0u {
        let point_m = point_at(ray, t_m).xy;
        var depth_m = blend.depth_m;
        if HAS_TERRAIN {
            depth_m = level_m - terrain_height_m(point_m);
        }
        let cone_m = CLEARING_SHARE * abs(ray.height_m - level_m) + CLEARING_SLOPE * distance(point_m, ray.origin_m.xy);
        let scale = min(cone_m / heights.crest_m, shoaling(heights, depth_m));
        let wave_m = wave_height_m(blend, heights, point_m, BLUR_FOOTPRINTS * footprint_at(ray, t_m));
        let clear_m = height_at(ray, t_m) - level_m - scale * wave_m;
        if clear_m < 0.0 {
            below = vec2f(t_m, clear_m);
            steps_left = min(steps_left, REFINEMENTS + 1u);
        } else {
            above = vec2f(t_m, clear_m);
        }
        steps_left = select(steps_left - 1u, 0u, t_m >= end_m && below.x == NO_HIT_M);
        let descent = max(-ray.rise - t_m / ray.planet_radius_m, 0.0);
        let grown_m = t_m * (LEAST_STEP + STEP_GROWTH * f32(MOST_STEPS - steps_left));
        let least_m = min(grown_m, MOST_SINKING * heights.crest_m / (descent + 1e-6)) + footprint_at(ray, t_m);
        let onward_m = min(t_m + max(OVERSTEP * clear_m / (descent + USUAL_SLOPE), least_m), end_m);
        t_m = select(mix(above.x, below.x, above.y / max(above.y - below.y, 1e-9)), onward_m, below.x == NO_HIT_M);
    }
    return select(t_m, NO_HIT_M, below.x == NO_HIT_M);
}
