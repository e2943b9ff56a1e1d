// The shape of a cloud, as a rough signed distance to its surface.

import package::base::math::square;
import package::base::ray::{Ray, crossings_m, point_at};
import package::base::sampling::tiled;
import package::clouds::layer::{CloudLayer, MAP_BEND, cloud_layer};

// How strongly the air rises, in standard deviations; the map's bend; the outflow of nearby towers.
var cloud_weather: texture_2d_array<f32>;
var cloud_billows: texture_3d<f32>;

override HAS_ANVILS: bool;
override HAS_WEATHER_SYSTEMS: bool;

// The height of the finer billows, over that of the largest.
const FINE_BILLOWS = vec2f(0.3, 0.085);
// The billow texture stays below this.
const TALLEST_BILLOW = 0.7;

// The distances are rough, so a ray skips only so much of one: far from a cloud, among its large billows, and among the
// fine.
const SAFE_SKIPS = vec3f(0.5, 0.35, 0.4);
const BLUR_OUTWARD = 0.3;

struct CloudShape {
    // Positive inside.
    inside_m: f32,
    // Outside, how far a ray may go without meeting cloud.
    skip_m: f32,
    // How far inside the full density is reached.
    softness_m: f32,
    // From about -1 in a crease to 1 on a bump.
    bump: f32,
}

// A layer as a ray meets it. From high up, a far coarser copy of the map makes weather systems
// out of the distant tiles.
fn layer_on_ray(index: u32, ray: Ray) -> CloudLayer {
    var layer = cloud_layer(index);
    if HAS_WEATHER_SYSTEMS {
        let entry_m = point_at(ray, max(crossings_m(ray, layer.base_m + layer.thickness_m).x, 0.0)).xy;
        let tiles = entry_m / layer.tile_m + layer.camera_tiles;
        let system = textureSampleLevel(cloud_weather, tiled, tiles / (9.3 * layer.cells), index, 0.0).x;
        layer.threshold += layer.patchiness * system * smoothstep(1.5, 6.0, length(tiles));
    }
    return layer;
}

fn smooth_min(a: f32, b: f32, width: f32) -> f32 {
    return min(a, b) - 0.25 * square(max(width - abs(a - b), 0.0)) / width;
}

// Before any billows: the distances within a cloud's dome and above its base, how strongly
// the air rises there, and how far the map is bent.
fn envelope_m(layer: CloudLayer, index: u32, place: vec3f) -> vec4f {
    let trailed = place.xy + vec2f(layer.shear * square(1.0 - place.z), 0.0);
    let weather = textureSampleLevel(cloud_weather, tiled, trailed, index, 0.0);
    let excess = weather.x - layer.threshold;
    let weakness = 0.5 - 0.5 * weather.x * inverseSqrt(1.0 + weather.x * weather.x);
    let room_m =
        (layer.thickness_m - TALLEST_BILLOW * layer.billow_m * (1.0 - layer.anvil)) * (1.0 - layer.relief * weakness);
    let unfilled = exp(-layer.steepness * max(excess, 0.0));
    let top_m = room_m * (1.0 - unfilled + layer.steepness * min(excess, 0.0));
    let top_slope = room_m * layer.steepness * unfilled * layer.map_slope_per_m;
    // With no variation, only the layer's own limits cut a cloud off.
    let slack_m = 2.0 * square(1.0 - layer.variation) * layer.thickness_m;
    let height_m = place.z * layer.thickness_m;
    var dome_m = min(
        (top_m - height_m) * inverseSqrt(1.0 + top_slope * top_slope) + slack_m,
        excess / layer.map_slope_per_m + 0.5 * layer.billow_m,
    );
    if HAS_ANVILS {
        dome_m = max(dome_m, anvil_m(layer, place.z, excess, weather.z - layer.threshold));
    }
    // Scud hangs below the base, and must not reach the layer's limit.
    let base_m =
        0.22 * layer.billow_m + layer.base_relief * layer.thickness_m * saturate(weakness + 0.12 * weather.y + 0.1);
    return vec4f(dome_m, height_m - base_m + slack_m, excess, weather.y);
}

// The strongest towers spread under the tropopause, into a lens that streams downwind.
fn anvil_m(layer: CloudLayer, height: f32, excess: f32, outflow: f32) -> f32 {
    let spread = outflow - 0.85;
    let underside =
        0.9 - 0.24 * min(spread, 0.3 + 0.3 * spread) - 0.2 * saturate(2.0 * spread) * smoothstep(-0.8, 1.0, excess);
    let lens = min(height - underside, 0.92 + 0.03 * spread - height);
    return select(-1e9, lens * layer.thickness_m * 0.8, layer.anvil > 0.0);
}

fn billows_at(layer: CloudLayer, place: vec3f, scale: u32, bend: vec3f) -> vec4f {
    let in_tiles = vec3f(place.xy, place.z * layer.thickness_m / layer.tile_m);
    let repeats =
        vec3f(layer.billow_repeats_along[scale], layer.billow_repeats[scale] * vec2f(1.0, layer.billow_squash));
    return textureSampleLevel(
        cloud_billows, tiled, in_tiles * repeats + bend - vec3f(0.0, 0.0, layer.billow_rise[scale]), 0.0,
    );
}

// Billows smaller than `footprint_m` are left out.
fn cloud_shape(layer: CloudLayer, index: u32, place: vec3f, footprint_m: f32) -> CloudShape {
    let envelope = envelope_m(layer, index, place);
    let reach_m = TALLEST_BILLOW * layer.billow_m;
    if envelope.x < -2.0 * reach_m {
        let outside_m = -envelope.x - 1.5 * reach_m;
        return CloudShape(-outside_m, SAFE_SKIPS.x * outside_m, layer.softness_m.y, 0.0);
    }
    var billow_m = layer.billow_m;
    var frozen = 0.0;
    if HAS_ANVILS {
        // Ice does not boil, and has soft edges.
        frozen = layer.anvil * smoothstep(0.6, 0.82, place.z);
        billow_m *= 1.0 - 0.88 * frozen;
    }
    // Fibres follow the bends of the map.
    let combed = place + vec3f(0.0, layer.ice * envelope.w * MAP_BEND / layer.cells, 0.0);
    let large = billows_at(layer, combed, 0u, vec3f(0.0));
    // Where the air sinks or only weakly rises, it tears the cloud into thin wisps.
    let low = exp(-max(envelope.y, 0.0) / (0.6 * layer.billow_m + 1.0));
    let torn = saturate(
        frozen + layer.tearing + 0.85 * low + 0.6 * saturate(0.45 - 2.0 * envelope.z) + 1.3 * large.w - 0.6 * large.x
            - 0.15,
    );
    let softness_m = mix(layer.softness_m.y, layer.softness_m.x, torn * torn) * (1.0 + 4.0 * frozen);
    let dome_m = envelope.x + billow_m * large.x + 0.3 * softness_m * torn;
    let roughness_m = billow_m * (1.0 + 0.7 * torn);
    let near_m = FINE_BILLOWS.x * TALLEST_BILLOW * roughness_m;
    if dome_m < -1.7 * near_m {
        let outside_m = -dome_m - 0.9 * near_m;
        // Billows are steep, so the true distance is about half that.
        return CloudShape(-0.5 * outside_m, SAFE_SKIPS.y * outside_m, softness_m, 0.0);
    }
    let shown = FINE_BILLOWS * saturate(layer.tile_m / (layer.billow_repeats.yz * 14.0 * footprint_m) - 0.6);
    var fine = 0.0;
    if shown.x > 0.0 {
        let small = billows_at(layer, combed, 1u, large.yzw * (0.03 + 0.12 * torn));
        fine = shown.x * mix(small.x, 0.5 * small.x + 1.5 * small.y, torn);
        if shown.y > 0.0 {
            let least = billows_at(layer, combed, 2u, small.yzw * (0.02 + 0.1 * torn));
            fine += shown.y * mix(least.x, 0.4 * least.x + 1.5 * least.z, torn);
        }
    }
    let floor_m = envelope.y + 0.55 * roughness_m * fine + billow_m * (0.1 * large.x + 0.2 * large.y);
    let inside_m = smooth_min(dome_m + roughness_m * fine, 1.6 * floor_m, 0.25 * layer.billow_m + 1.0);
    return CloudShape(inside_m, -SAFE_SKIPS.z * inside_m, softness_m, large.x + 3.0 * fine);
}

// From 0 at the cloud's edge, widened by `blur_m`, to 1 where its density is full. The blur lies
// mostly inward, since a little of a dense cloud is enough to hide what is behind it.
fn edge_ramp(shape: CloudShape, blur_m: f32) -> f32 {
    return (shape.inside_m + BLUR_OUTWARD * blur_m) / (shape.softness_m + blur_m);
}

// The density, as a share of the full one. It starts slowly, so thin edges are veils.
fn cloud_fill(shape: CloudShape, blur_m: f32) -> f32 {
    return square(saturate(edge_ramp(shape, blur_m)));
}

// The mean of `cloud_fill` along a step. A sharp edge then needs no small steps, and leaves no noise.
fn mean_fill(start: CloudShape, end: CloudShape, blur_m: f32) -> f32 {
    let softness_m = select(start.softness_m, 0.5 * (start.softness_m + end.softness_m), end.inside_m > 0.0);
    let shared_m = select(end.softness_m, softness_m, start.inside_m > 0.0);
    let ramp = vec2f(
        edge_ramp(CloudShape(start.inside_m, 0.0, shared_m, 0.0), blur_m),
        edge_ramp(CloudShape(end.inside_m, 0.0, shared_m, 0.0), blur_m),
    );
    let rising = saturate(ramp);
    let integral = rising * rising * rising / 3.0 + max(ramp - 1.0, vec2f(0.0));
    return select((integral.y - integral.x) / (ramp.y - ramp.x), rising.x * rising.y, abs(ramp.y - ramp.x) < 0.02);
}
