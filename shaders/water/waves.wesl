// The wave field: four square tiles of ever shorter waves, on axes along and across the wind.

import package::base::math::{along_axis, heading_of, square};
import package::base::ray::{Ray, crossings_m, footprint_at, height_at, point_at, up_at};
import package::base::sampling::{cell_share, tiled, tiled_mips};

const WAVE_TEXELS = 256u;
const CASCADES = 4u;

struct Sea {
    sizes_m: vec4f,
    // Of the camera within each tile, in tiles.
    offsets_along: vec4f,
    offsets_across: vec4f,
    height_variances_m2: vec4f,
    downwind: vec2f,
    // The time within the waves' period, as a share of 2³².
    clock: u32,
    // The part of the waves' slope variance that lies along the wind.
    along_share: f32,
}

var<uniform> sea: Sea;
// Slope along and across, height, and the square of the slope. In the mips the last one keeps
// the variance that averaging takes out of the first two.
var water_waves: texture_2d_array<f32>;

struct Facets {
    // The mean slope, along and across the wind, and the variance about it.
    slope: vec2f,
    variance: vec2f,
}

fn cascade_place(point_m: vec2f, cascade: u32) -> vec2f {
    return along_axis(point_m, sea.downwind) / sea.sizes_m[cascade] + vec2f(sea.offsets_along[cascade], sea.offsets_across[cascade]);
}

fn cascade_level(footprint_m: f32, cascade: u32) -> f32 {
    return log2(max(footprint_m * f32(WAVE_TEXELS) / sea.sizes_m[cascade], 1.0));
}

// Of the two longest cascades, which hold nearly all of it.
fn wave_height_m(point_m: vec2f, footprint_m: f32, gains: vec4f) -> f32 {
    var height_m = 0.0;
    for (var cascade = 0u; cascade < 2u; cascade++) {
        height_m += gains[cascade] * textureSampleLevel(water_waves, tiled, cascade_place(point_m, cascade), cascade, cascade_level(footprint_m, cascade)).z;
    }
    return height_m;
}

// The footprint is long toward the eye, the more so the flatter the water lies to the ray.
// Each cascade is averaged along it, as stretched by the longer waves that it rides on.
fn facets_at(point_m: vec2f, width_m: f32, to_eye: vec3f, gains: vec4f) -> Facets {
    const TAPS = 3u;
    let heading = heading_of(to_eye.xy);
    let along = along_axis(heading, sea.downwind * vec2f(1.0, -1.0));
    var slope = vec2f(0.0);
    var variance = 0.0;
    for (var cascade = 0u; cascade < CASCADES; cascade++) {
        let length_m = width_m / clamp(to_eye.z - dot(slope, heading), 0.04 + 0.5 * to_eye.z, 1.0);
        let level = cascade_level(max(width_m, length_m / f32(2u * TAPS)), cascade);
        let taps = select(TAPS, 1u, cascade == 0u);
        var moments = vec4f(0.0);
        for (var tap = 0u; tap < taps; tap++) {
            let place = cascade_place(point_m + along * length_m * (cell_share(tap, taps) - 0.5), cascade);
            moments += textureSampleLevel(water_waves, tiled_mips, place, cascade, level) / f32(taps);
        }
        slope += gains[cascade] * moments.xy;
        variance += square(gains[cascade]) * max(moments.w - dot(moments.xy, moments.xy), 0.0);
    }
    return Facets(slope, variance * vec2f(sea.along_share, 1.0 - sea.along_share));
}

// Where a ray that meets the mean level at `level_t_m` meets the waves. Crests hide the troughs
// behind them. They are held below the ray's origin, so the horizon stays whole.
fn meet_waves_m(ray: Ray, level_t_m: f32, level_m: f32, gains: vec4f) -> f32 {
    const STEPS = 18u;
    // The march steps as if the water ahead rose this steeply.
    const USUAL_SLOPE = 0.05;
    let crest_m = 2.5 * sqrt(dot(sea.height_variances_m2.xy, gains.xy * gains.xy)) + 1e-6;
    let scale = min(0.8 * (ray.height_m - level_m) / crest_m, 1.0);
    let descent = max(-dot(up_at(ray, level_t_m), ray.direction), 1e-5);
    var t_m = max(crossings_m(ray, level_m + scale * crest_m).x, 0.0);
    let least_step_m = (level_t_m - t_m) / f32(STEPS);
    // Distance and height over the water: of the last point above it, and of the last below.
    var above = vec2f(t_m, 0.0);
    var below = vec2f(0.0);
    for (var index = 0u; index < STEPS; index++) {
        let clear_m = height_at(ray, t_m) - level_m - scale * wave_height_m(point_at(ray, t_m).xy, 2.0 * footprint_at(ray, t_m), gains);
        above = select(above, vec2f(t_m, clear_m), clear_m >= 0.0);
        below = select(below, vec2f(t_m, clear_m), clear_m < 0.0);
        let onward_m = t_m + max(clear_m / (descent + USUAL_SLOPE * scale), least_step_m * (0.4 + 0.08 * f32(index)));
        t_m = select(onward_m, mix(above.x, below.x, above.y / max(above.y - below.y, 1e-9)), below.y < 0.0);
    }
    // From far off, rounding in the height is larger than the waves.
    return select(level_t_m, t_m, level_t_m * descent < 1e4);
}
