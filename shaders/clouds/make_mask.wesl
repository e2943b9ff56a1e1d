// Makes a layer's mask from its map and the clearings. Distances count east and north from the mask's middle.

import package::base::math::{GOLDEN_RAD, unit_circle};
import package::base::random::unit_float;
import package::base::sampling::{cell_share, clamped};
import package::clouds::extent::{STEEPEST_EDGE, clearing_rise, edge_rise};
import package::clouds::layer::{CloudLayer, cloud_layer};
import package::clouds::textures::noise_of_scale;

struct MaskPlan {
    size_m: vec2f,
    // Of the map.
    center_m: vec2f,
    map_size_m: vec2f,
    beyond: f32,
    // The map is blurred over this radius, and bent by up to as much, so that none of its pixels shows.
    blur_m: f32,
    layer: u32,
    clearings: u32,
}

var<uniform> mask_plan: MaskPlan;
// The middle of each, and its radius.
var<storage> clearings_m: array<vec4f>;
var cloud_map: texture_2d<f32>;
var cloud_mask_out: texture_storage_2d_array<rgba16float, write>;

override HAS_CLOUD_MAP: bool;

// The rise of the threshold that leaves a share of the cover, along a logistic curve through what the survey found.
fn rise_for_share(layer: CloudLayer, share: f32) -> f32 {
    // Blacks that are this far from 0, as in a JPEG file, are still clear.
    const BLACK = 0.02;
    let steepness = log(9.0) / max(layer.tenth_threshold - layer.half_threshold, 0.3);
    let past_half = layer.threshold - layer.half_threshold;
    let odds = (1.0 + exp(steepness * past_half)) / max(share - BLACK * (1.0 - share), 1e-9) - 1.0;
    return clamp(log(max(odds, 1e-20)) / steepness - past_half, 0.0, clearing_rise(layer));
}

fn mapped(layer: CloudLayer, point_m: vec2f) -> vec2f {
    const TAPS = 32u;
    const BEND_REPEAT_BLURS = 25.0;
    const BEND_BLURS = 0.3;
    let place = vec3f((point_m - mask_plan.center_m) / (BEND_REPEAT_BLURS * mask_plan.blur_m), unit_float(layer.seed));
    let bend = clamp(BEND_BLURS * noise_of_scale(vec4f(1.0), place, vec2f(0.0)).yz, vec2f(-1.0), vec2f(1.0));
    var sum = vec2f(0.0);
    for (var tap = 0u; tap < TAPS; tap++) {
        let offset = bend + unit_circle(GOLDEN_RAD * f32(tap)) * sqrt(cell_share(tap, TAPS));
        let sides = (point_m + offset * mask_plan.blur_m - mask_plan.center_m) / mask_plan.map_size_m;
        let grey = textureSampleLevel(cloud_map, clamped, 0.5 + sides * vec2f(1.0, -1.0), 0.0).x;
        let share = select(grey, mask_plan.beyond, any(abs(sides) > vec2f(0.5)));
        sum += vec2f(rise_for_share(layer, share), share);
    }
    return sum / f32(TAPS);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let layer = cloud_layer(mask_plan.layer);
    let point_m = ((vec2f(id.xy) + 0.5) / vec2f(textureDimensions(cloud_mask_out)) - 0.5) * mask_plan.size_m;
    var mask = vec2f(0.0, 1.0);
    if HAS_CLOUD_MAP {
        mask = mapped(layer, point_m);
    }
    for (var index = 0u; index < mask_plan.clearings; index++) {
        let clearing_m = clearings_m[index];
        // A small one has steeper walls, or it would never open.
        let wall_m = min(layer.widths_m.x, 1.5 * clearing_m.z);
        let within = (clearing_m.z - distance(point_m, clearing_m.xy)) / wall_m;
        let rise = clamp(edge_rise(layer) + STEEPEST_EDGE * within, 0.0, clearing_rise(layer));
        mask = vec2f(max(mask.x, rise), mask.y * saturate(0.5 - within));
    }
    textureStore(cloud_mask_out, id.xy, layer.mask_slice, vec4f(mask, 0.0, 0.0));
}
