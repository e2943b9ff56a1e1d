// Where a layer is. Fronts, maps and clearings raise its threshold, so their edges are those of its own clouds.

import package::base::math::{edge_coverage, off_axis};
import package::base::sampling::clamped;
import package::clouds::layer::{CloudLayer, cloud_layer};
import package::clouds::textures::cloud_weather;

// Whether any layer has a front or a mask, and whether any has a mask.
override HAS_BOUNDED_LAYERS: bool;
override HAS_CLOUD_MASKS: bool;

// The threshold rises by at most this in the width of the largest shapes.
const STEEPEST_EDGE = 6.0;

fn is_bounded(layer: CloudLayer) -> bool {
    return layer.front_m.w > 0.0 || layer.mask.x > 0.0;
}

// As if it lay all around the planet.
fn unbounded_layer(index: u32) -> CloudLayer {
    var layer = cloud_layer(index);
    layer.front_m = vec4f(0.0);
    layer.mask = vec4f(0.0);
    return layer;
}

// The rise of the threshold that leaves about half of the cloud.
fn edge_rise(layer: CloudLayer) -> f32 {
    return max(layer.half_threshold + 0.3 - layer.threshold, 0.7);
}

// The rise that leaves none. Storms stand well above the rest of their map.
fn clearing_rise(layer: CloudLayer) -> f32 {
    return edge_rise(layer) + select(4.0, 6.0, layer.anvil > 0.0);
}

// The rise, and the share of the cover that is left. `maps` counts from the camera.
fn mask_at(layer: CloudLayer, maps: vec2f) -> vec2f {
    let coordinates = off_axis(maps, layer.axis) * layer.mask.xy + layer.mask.zw;
    let held = textureSampleLevel(cloud_weather, clamped, coordinates, layer.mask_slice, 0.0).xy;
    return select(vec2f(0.0, 1.0), held, layer.mask.x > 0.0);
}

fn past_front_m(layer: CloudLayer, maps: vec2f) -> f32 {
    return dot(maps, layer.front_m.xy) + layer.front_m.z;
}

fn threshold_at(layer: CloudLayer, place: vec2f) -> f32 {
    var rise = 0.0;
    if HAS_BOUNDED_LAYERS && layer.front_m.w > 0.0 {
        // It goes on rising ahead of the front, so that rays cross the clear sky in a few steps.
        let slope = min(clearing_rise(layer) / layer.front_m.w, STEEPEST_EDGE / layer.widths_m.x);
        rise = max(edge_rise(layer) - slope * past_front_m(layer, place - layer.offset), 0.0);
    }
    if HAS_CLOUD_MASKS {
        rise = max(rise, mask_at(layer, place - layer.offset).x);
    }
    return layer.threshold + rise;
}

// About the share of its cover that a layer has at a place.
fn presence_of(layer: CloudLayer, place: vec2f) -> f32 {
    let by_front = edge_coverage(past_front_m(layer, place - layer.offset), 0.5 * layer.front_m.w + layer.widths_m.x);
    var presence = select(1.0, by_front, layer.front_m.w > 0.0);
    if HAS_CLOUD_MASKS {
        presence *= mask_at(layer, place - layer.offset).y;
    }
    return presence;
}
