// The wind's waves: square tiles of ever shorter ones, on axes along and across the wind.

import package::base::math::{HALF_PI, TAU, along_axis, square, unit_circle};
import package::base::world::IS_SMEARED;
import package::water::outline::Stream;
import package::water::patches::{HAS_OUTLINES, HAS_RIVERS, Wet, water_patches};

const WAVE_TEXELS = 256u;
const CASCADES = 5u;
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
    return left_by_shutter(sqrt(9.81 * TAU * 12.0 / sea.cascades[cascade].size_m));
}

fn is_river(wet: Wet) -> bool {
    return HAS_RIVERS && wet.speed_share > 0.0;
}

// The axes that the tiles lie on: the wind's, or a river's own.
fn wave_axes(wet: Wet, point_m: vec2f) -> Stream {
    if is_river(wet) {
        return wet.stream;
    }
    return Stream(along_axis(point_m, sea.downwind), sea.downwind);
}

// Each lane of a river slides along whole, so nothing stretches or restarts. A point lies between two.
// Returns one of them, and its weight; the squares of the weights add up to 1.
fn lane_of(wet: Wet, which: u32) -> vec2f {
    if !is_river(wet) {
        return vec2f(0.0, 1.0);
    }
    let lane = min(wet.speed_share * f32(LANES), f32(LANES) - 1e-3);
    return vec2f(floor(lane) + f32(which), unit_circle(HALF_PI * smoothstep(0.1, 0.9, fract(lane)))[which]);
}

fn lane_count(wet: Wet) -> u32 {
    return 1u + u32(is_river(wet));
}

fn train_gain(wet: Wet, cascade: u32) -> f32 {
    if !HAS_OUTLINES {
        return water_patches[0].trains[cascade].gain;
    }
    return mix(water_patches[wet.under].trains[cascade].gain, water_patches[wet.top].trains[cascade].gain, wet.top_share);
}

fn cascade_place(wet: Wet, place_m: vec2f, cascade: u32, lane: f32) -> vec2f {
    const WARP_RAD = TAU / f32(WARP_TILES);
    let train = water_patches[select(0u, wet.top, HAS_OUTLINES)].trains[cascade];
    let place = place_m / sea.cascades[cascade].size_m + (train.origin + lane * vec2f(-train.lane_drift, 0.37));
    // A shear, which changes no wave's speed along the wind.
    return place + 0.16 * sin(place.yx * (WARP_RAD * vec2f(11.0, 13.0))) + 0.3 * sin(place.yx * (WARP_RAD * vec2f(4.0, 5.0)));
}

fn cascade_level(footprint_m: f32, cascade: u32) -> f32 {
    return log2(max(footprint_m * f32(WAVE_TEXELS) / sea.cascades[cascade].size_m, 1.0));
}
