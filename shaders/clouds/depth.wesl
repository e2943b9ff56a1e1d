// Optical depths along straight lines through a layer.

import package::base::constants::EARTH_RADIUS_M;
import package::base::ray::{NO_HIT_M, Ray};
import package::base::world::{key_light, world};
import package::clouds::layer::{CloudLayer, layer_stretch_m, place_on_ray};
import package::clouds::shape::{
    COARSE_FOOTPRINT_M, blurred_share, cloud_body, density_share, detailed_excess, layer_on_ray,
};

// What is found for the whole sky or the whole ground takes steps of this many billows, and from so few to so many.
const MAP_STEP_BILLOWS = 0.6;
const MAP_STEPS = vec2f(16.0, 96.0);

// The distance along a pace from a height to the layer's base or top. The planet's curve ends even a level line.
fn to_layer_edge_m(layer: CloudLayer, height: f32, pace: vec3f) -> f32 {
    let level_m = sqrt(2.0 * EARTH_RADIUS_M * layer.thickness_m * saturate(1.0 - height));
    return min(max(select(height, 1.0 - height, pace.z > 0.0), 0.0) / max(abs(pace.z), 1e-12), level_m);
}

// Between two distances from a place, in steps that grow in proportion to the distance plus `near_m`.
// Only the bodies of clouds are seen.
fn blurred_depth(
    layer: CloudLayer,
    index: u32,
    place: vec3f,
    pace: vec3f,
    span_m: vec2f,
    near_m: f32,
    steps: u32,
) -> f32 {
    let growth = pow((span_m.y + near_m) / (span_m.x + near_m), 1.0 / f32(steps));
    var reached_m = span_m.x + near_m;
    var column_m = 0.0;
    for (var count = 0u; count < steps; count++) {
        let step_m = reached_m * (growth - 1.0);
        let body = cloud_body(layer, index, place + pace * (reached_m + 0.45 * step_m - near_m));
        column_m += blurred_share(layer, body) * step_m;
        reached_m += step_m;
    }
    return column_m * layer.extinction_per_m;
}

// Likewise, but in steps that are about half as long as a cloud is wide, so that a low beam misses few. Only the last
// is
// cut short, so the depth has no jumps from pixel to pixel.
fn distant_depth(layer: CloudLayer, index: u32, place: vec3f, pace: vec3f, span_m: vec2f) -> f32 {
    const STEP_WIDTHS = 0.45;
    const GROWTH = 0.14;
    const MOST_STEPS = 20u;
    var reached_m = span_m.x;
    var column_m = 0.0;
    var count = 0u;
    while reached_m < span_m.y && count < MOST_STEPS {
        let next_m = min(reached_m + max(STEP_WIDTHS * layer.widths_m.x, GROWTH * reached_m), span_m.y);
        let body = cloud_body(layer, index, place + pace * (0.5 * (reached_m + next_m)));
        column_m += blurred_share(layer, body) * (next_m - reached_m);
        reached_m = next_m;
        count++;
    }
    return column_m * layer.extinction_per_m;
}

fn apart_m(layer: CloudLayer, start: vec3f, end: vec3f) -> f32 {
    return length((end - start) * vec3f(layer.map_m, layer.map_m, layer.thickness_m));
}

// The metres of full density between two places, with the detail that a footprint shows. The last step may be a part.
fn cloud_column_m(layer: CloudLayer, index: u32, start: vec3f, end: vec3f, footprint_m: f32, steps: f32) -> f32 {
    var shares = 0.0;
    var taken = 0.0;
    while taken < steps {
        let part = saturate(steps - taken);
        let body = cloud_body(layer, index, mix(start, end, (taken + 0.5 * part) / steps));
        shares += part * density_share(layer, body, detailed_excess(layer, body, footprint_m));
        taken += 1.0;
    }
    return shares * apart_m(layer, start, end) / steps;
}

// The optical depth between two places, in steps of so many billows, as far as that takes from `steps.x` to `steps.y`.
fn depth_between(layer: CloudLayer, index: u32, start: vec3f, end: vec3f, billows: f32, steps: vec2f) -> f32 {
    let count = clamp(apart_m(layer, start, end) / (billows * layer.widths_m.y), steps.x, steps.y);
    return layer.extinction_per_m * cloud_column_m(layer, index, start, end, COARSE_FOOTPRINT_M, count);
}

// A light that is below the level is taken to graze it.
fn ray_to_light(point_m: vec3f, height_m: f32) -> Ray {
    let light = key_light().direction;
    let rise = dot(light, normalize(point_m + vec3f(0.0, 0.0, world.radius_m)));
    return Ray(point_m, light, height_m, max(rise, 0.0), world.radius_m, 0.0, 0.0);
}

// The optical depth of a layer along a part of a ray.
fn depth_along(index: u32, ray: Ray, from_m: f32, to_m: f32, billows: f32, steps: vec2f) -> f32 {
    let layer = layer_on_ray(index, ray);
    let span_m = layer_stretch_m(layer, ray, from_m, to_m);
    let start = place_on_ray(layer, ray, span_m.x);
    let end = place_on_ray(layer, ray, max(span_m.y, span_m.x));
    return depth_between(layer, index, start, end, billows, steps);
}

// From a point of the floor.
fn ray_upward(point_m: vec3f) -> Ray {
    return Ray(point_m, normalize(point_m + vec3f(0.0, 0.0, world.radius_m)), 0.0, 1.0, world.radius_m, 0.0, 0.0);
}

fn depth_overhead(index: u32, upward: Ray) -> f32 {
    return depth_along(index, upward, 0.0, NO_HIT_M, 1.0, vec2f(6.0, 12.0));
}
