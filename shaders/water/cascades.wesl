// The wind's waves: square tiles of ever shorter ones, on axes along and across the wind.

import package::base::constants::{CASCADES, GRAVITY_M_S2};
import package::base::math::{HALF_PI, TAU, along_axis, square, unit_circle};
import package::base::world::IS_SMEARED;
import package::water::outline::Stream;
import package::water::patches::{HAS_OUTLINES, HAS_RIVERS, PatchBlend, water_patches};

const WAVE_TEXELS = 256u;
// The tiles are bent out of their lattice by a warp that repeats after this many.
const WARP_TILES = 64u;
// A river's water moves in lanes of 0 to this many times the slowest speed.
const LANES = 4u;

struct Cascade {
    size_m: f32,
    height_deviation_m: f32,
    slope_variance: f32,
    // A footprint this wide averages out all of it.
    blind_m: f32,
}

struct Sea {
    cascades: array<Cascade, CASCADES>,
    downwind: vec2f,
    // Along and across the wind: the slope variance of ripples too fine for any cascade.
    ripple_variance: vec2f,
    // The camera's place among the gusts, in metres along and across the wind.
    gust_origin_m: vec2f,
    // The deviation of the logarithm of the short waves' slope variance.
    gustiness: f32,
    // From 0 to 1, as the wind draws foam out into streaks.
    streakiness: f32,
    // The time within the waves' period, as a share of 2³².
    clock: u32,
    // The part of the waves' slope variance that lies along the wind.
    along_share: f32,
    // How long the sample stands for, and how far the gusts go in that time.
    span_s: f32,
    gust_smear_m: f32,
}

var<uniform> sea: Sea;
// Slope along and across, height, and the square of the slope. In the mips the last one keeps
// the variance that averaging takes out of the first two. The layer after the cascades is for foam.
var water_waves: texture_2d_array<f32>;

override HAS_WAVES: bool;

// What is left of a swing at this frequency, once it is averaged over the sample's span.
fn left_by_shutter(frequency_rad_s: f32) -> f32 {
    return select(1.0, exp(-square(frequency_rad_s * sea.span_s) / 24.0), IS_SMEARED);
}

// Likewise for a cascade's longer waves.
fn cascade_steadiness(cascade: u32) -> f32 {
    const WAVES_PER_TILE = 12.0;
    return left_by_shutter(sqrt(GRAVITY_M_S2 * TAU * WAVES_PER_TILE / sea.cascades[cascade].size_m));
}

fn is_river(blend: PatchBlend) -> bool {
    return HAS_RIVERS && blend.speed_share > 0.0;
}

// The axes that the tiles lie on: the wind's, or a river's own.
fn wave_axes(blend: PatchBlend, point_m: vec2f) -> Stream {
    if is_river(blend) {
        return blend.stream;
    }
    return Stream(along_axis(point_m, sea.downwind), sea.downwind);
}

// Each lane of a river slides along whole, so nothing stretches or restarts. A point lies between two.
struct Lane {
    number: f32,
    // The squares of the two weights add up to 1.
    weight: f32,
}

fn lane_of(blend: PatchBlend, which: u32) -> Lane {
    // The part of the way between two lanes over which one gives way to the other.
    const CROSSFADE = vec2f(0.1, 0.9);
    if !is_river(blend) {
        return Lane(0.0, 1.0);
    }
    let lane = min(blend.speed_share * f32(LANES), f32(LANES) - 1e-3);
    let weights = unit_circle(HALF_PI * smoothstep(CROSSFADE.x, CROSSFADE.y, fract(lane)));
    return Lane(floor(lane) + f32(which), weights[which]);
}

fn lane_count(blend: PatchBlend) -> u32 {
    return 1u + u32(is_river(blend));
}

fn train_gain(blend: PatchBlend, cascade: u32) -> f32 {
    if !HAS_OUTLINES {
        return water_patches[0].trains[cascade].gain;
    }
    let under = water_patches[blend.under].trains[cascade].gain;
    return mix(under, water_patches[blend.top].trains[cascade].gain, blend.top_share);
}

fn cascade_place(blend: PatchBlend, place_m: vec2f, cascade: u32, lane: f32) -> vec2f {
    // Two sines on each axis: their wavenumbers in radians per tile, and their heights in tiles.
    const FINE_WARP = TAU / f32(WARP_TILES) * vec2f(11.0, 13.0);
    const COARSE_WARP = TAU / f32(WARP_TILES) * vec2f(4.0, 5.0);
    const WARP_HEIGHTS = vec2f(0.16, 0.3);
    // Each lane has other waves.
    const TILES_PER_LANE = 0.37;
    let train = water_patches[select(0u, blend.top, HAS_OUTLINES)].trains[cascade];
    let place =
        place_m / sea.cascades[cascade].size_m + (train.origin + lane * vec2f(-train.lane_drift, TILES_PER_LANE));
    // A shear, which changes no wave's speed along the wind.
    return place + WARP_HEIGHTS.x * sin(place.yx * FINE_WARP) + WARP_HEIGHTS.y * sin(place.yx * COARSE_WARP);
}

fn cascade_level(footprint_m: f32, cascade: u32) -> f32 {
    return log2(max(footprint_m * f32(WAVE_TEXELS) / sea.cascades[cascade].size_m, 1.0));
}
