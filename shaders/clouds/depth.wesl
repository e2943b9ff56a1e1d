// Optical depths along straight lines through a layer.

import package::base::constants::EARTH_RADIUS_M;
import package::base::ray::Ray;
import package::base::sampling::cell_share;
import package::base::world::{key_light, world};
import package::clouds::layer::{CloudLayer, layer_stretch_m, place_on_ray};
import package::clouds::shape::{
    COARSE_FOOTPRINT_M, blurred_share, cloud_body, density_share, detailed_excess, layer_on_ray,
};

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

// The metres of full density between two places, in even steps, with the detail that a footprint shows.
fn cloud_column_m(layer: CloudLayer, index: u32, start: vec3f, end: vec3f, footprint_m: f32, steps: u32) -> f32 {
    var shares = 0.0;
    for (var count = 0u; count < steps; count++) {
        let body = cloud_body(layer, index, mix(start, end, cell_share(count, steps)));
        shares += density_share(layer, body, detailed_excess(layer, body, footprint_m));
    }
    return shares * length((end - start) * vec3f(layer.map_m, layer.map_m, layer.thickness_m)) / f32(steps);
}

// A light that is below the level is taken to graze it.
fn ray_to_light(point_m: vec3f, height_m: f32) -> Ray {
    let light = key_light().direction;
    let rise = dot(light, normalize(point_m + vec3f(0.0, 0.0, world.radius_m)));
    return Ray(point_m, light, height_m, max(rise, 0.0), world.radius_m, 0.0, 0.0);
}

// The optical depth of a layer along a part of a ray.
fn depth_along(index: u32, ray: Ray, from_m: f32, to_m: f32, steps: u32) -> f32 {
    let layer = layer_on_ray(index, ray);
    let span_m = layer_stretch_m(layer, ray, from_m, to_m);
    let start = place_on_ray(layer, ray, span_m.x);
    let end = place_on_ray(layer, ray, max(span_m.y, span_m.x));
    return layer.extinction_per_m * cloud_column_m(layer, index, start, end, COARSE_FOOTPRINT_M, steps);
}
