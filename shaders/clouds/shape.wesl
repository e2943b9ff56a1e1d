// The shape of a cloud, as a rough signed distance to its surface.

import package::base::math::{edge_coverage, square};
import package::base::sampling::tiled;
import package::clouds::layer::CloudLayer;

// How strongly the air rises, in standard deviations; the base's unevenness; the broad rise alone.
var cloud_weather: texture_2d_array<f32>;
var cloud_billows: texture_3d<f32>;

// The weather map's usual slope, in standard deviations across a typical cloud.
const USUAL_MAP_SLOPE = 4.0;
// The height of the finer billows, over that of the largest.
const FINE_BILLOWS = vec2f(0.24, 0.055);
// The billow texture stays below this.
const TALLEST_BILLOW = 0.7;

struct CloudShape {
    // Positive inside. Far outside it is only a safe distance to skip.
    inside_m: f32,
    // From about -1 in a crease to 1 on a bump.
    bump: f32,
}

fn smooth_min(a: f32, b: f32, width: f32) -> f32 {
    return min(a, b) - 0.25 * square(max(width - abs(a - b), 0.0)) / width;
}

// The distances within a cloud's dome and above its base, before any billows.
fn envelope_m(layer: CloudLayer, index: u32, place: vec3f) -> vec2f {
    let trailed = place.xy + vec2f(layer.shear * square(1.0 - place.z), 0.0);
    let weather = textureSampleLevel(cloud_weather, tiled, trailed, index, 0.0);
    let excess = weather.x - layer.threshold;
    let map_slope_per_m = USUAL_MAP_SLOPE * layer.cells / layer.tile_m;
    let weakness = 0.5 - 0.5 * weather.x * inverseSqrt(1.0 + weather.x * weather.x);
    let room_m = (layer.thickness_m - TALLEST_BILLOW * layer.billow_m) * (1.0 - layer.relief * weakness);
    let unfilled = exp(-layer.steepness * max(excess, 0.0));
    let top_m = room_m * (1.0 - unfilled + layer.steepness * min(excess, 0.0));
    let top_slope = room_m * layer.steepness * unfilled * map_slope_per_m;
    // With no variation, only the layer's own limits cut a cloud off.
    let slack_m = 2.0 * square(1.0 - layer.variation) * layer.thickness_m;
    let height_m = place.z * layer.thickness_m;
    var dome_m = min((top_m - height_m) * inverseSqrt(1.0 + top_slope * top_slope) + slack_m, excess / map_slope_per_m + 0.5 * layer.billow_m);
    if HAS_ANVILS {
        dome_m = max(dome_m, anvil_m(layer, index, place));
    }
    let base_m = layer.base_relief * layer.thickness_m * saturate(weakness + 0.12 * weather.y + 0.1);
    return vec2f(dome_m, height_m - base_m + slack_m);
}

override HAS_ANVILS: bool;

// The strongest towers spread under the tropopause, into a lens that streams downwind.
fn anvil_m(layer: CloudLayer, index: u32, place: vec3f) -> f32 {
    let broad = textureSampleLevel(cloud_weather, tiled, place.xy - vec2f(0.1 / layer.cells, 0.0), index, 0.0).z;
    let spread = broad - max(layer.threshold, 0.0) * 0.8 - 0.2;
    let underside = 0.86 - 0.2 * spread * abs(spread) - 0.08 * spread;
    let lens = min(place.z - underside, 0.88 + 0.02 * spread - place.z);
    return select(-1e9, lens * layer.thickness_m * 0.8, layer.anvil > 0.0);
}

fn billows_at(layer: CloudLayer, place: vec3f, scale: u32, bend: vec3f) -> vec4f {
    let in_tiles = vec3f(place.xy, place.z * layer.thickness_m / layer.tile_m);
    return textureSampleLevel(cloud_billows, tiled, in_tiles * layer.billow_repeats[scale] + bend - vec3f(0.0, 0.0, layer.billow_rise[scale]), 0.0);
}

// Billows smaller than `footprint_m` are left out.
fn cloud_shape(layer: CloudLayer, index: u32, place: vec3f, footprint_m: f32) -> CloudShape {
    let envelope = envelope_m(layer, index, place);
    let reach_m = TALLEST_BILLOW * layer.billow_m;
    if envelope.x < -1.6 * reach_m {
        return CloudShape(envelope.x + 1.3 * reach_m, 0.0);
    }
    var billow_m = layer.billow_m;
    if HAS_ANVILS {
        // Ice does not boil.
        billow_m *= 1.0 - 0.8 * layer.anvil * smoothstep(0.62, 0.8, place.z);
    }
    let large = billows_at(layer, place, 0u, vec3f(0.0));
    var dome_m = envelope.x + billow_m * large.x;
    var fine_m = 0.0;
    let shown = FINE_BILLOWS * saturate(layer.tile_m / (layer.billow_repeats.yz * 8.0 * footprint_m) - 0.7);
    let near_m = FINE_BILLOWS.x * reach_m;
    if dome_m < -1.6 * near_m {
        return CloudShape(dome_m + 1.3 * near_m, 0.0);
    }
    // Low on a cloud the air sinks and tears it, so billows there are bent into wisps.
    let torn = 0.04 + 0.3 * exp(-max(envelope.y, 0.0) / (1.2 * layer.billow_m + 1.0));
    if shown.x > 0.0 {
        let small = billows_at(layer, place, 1u, large.yzw * torn);
        fine_m = billow_m * shown.x * small.x;
        if shown.y > 0.0 {
            fine_m += billow_m * shown.y * billows_at(layer, place, 2u, small.yzw * torn).x;
        }
    }
    let floor_m = envelope.y + 0.5 * fine_m + billow_m * (0.08 * large.x + 0.2 * large.y);
    let inside_m = smooth_min(dome_m + fine_m, floor_m, 0.6 * layer.billow_m + 1.0);
    return CloudShape(inside_m, large.x + 4.0 * fine_m / (billow_m + 1e-3));
}

fn edge_softness_m(layer: CloudLayer, height: f32) -> f32 {
    return mix(layer.softness_m.y, layer.softness_m.x, exp(-7.0 * max(height, 0.0)));
}

// The share of a cell or footprint that is cloud.
fn cloud_fill(layer: CloudLayer, height: f32, inside_m: f32, blur_m: f32) -> f32 {
    let softness_m = edge_softness_m(layer, height);
    return edge_coverage(inside_m - 0.5 * softness_m, max(softness_m, blur_m));
}

// The mean of `cloud_fill` along a step between two distances. A sharp edge then needs no
// small steps, and leaves no noise.
fn mean_fill(layer: CloudLayer, height: f32, inside_m: vec2f, blur_m: f32) -> f32 {
    let softness_m = edge_softness_m(layer, height);
    let ramp = 0.5 + (inside_m - 0.5 * softness_m) / max(softness_m, blur_m);
    let integral = 0.5 * saturate(ramp) * saturate(ramp) + max(ramp - 1.0, vec2f(0.0));
    return select((integral.y - integral.x) / (ramp.y - ramp.x), saturate(ramp.x), abs(ramp.y - ramp.x) < 0.02);
}
