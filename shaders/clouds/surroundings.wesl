// What lies around a point in a cloud: all that its light is estimated from.

import package::base::math::heading_of;
import package::clouds::depth::{blurred_depth, distant_depth, to_layer_edge_m};
import package::clouds::extent::{HAS_BOUNDED_LAYERS, presence_of};
import package::clouds::layer::{CloudLayer, HAS_PLACED_CLOUDS, is_placed, layer_pace};
import package::clouds::shape::{cloud_body, detail_reach, detailed_excess, mean_share};

// Of the light, in the examples that the network was fitted to. It knows nothing of lower ones.
const LOWEST_FITTED_SINE = -0.07;

struct Surroundings {
    // The optical depth toward the light.
    to_light: f32,
    // For `fitted_light`. Optical depths are squashed by a logarithm.
    measures: array<vec4f, 5>,
}

// Optical depths close by and in detail: of the first two steps, and of the rest.
fn close_depths(
    layer: CloudLayer,
    index: u32,
    place: vec3f,
    pace: vec3f,
    reach_m: f32,
    footprint_m: f32,
    steps: u32,
) -> vec2f {
    const GROWTH = 2.6;
    var step_m = reach_m * (GROWTH - 1.0) / (pow(GROWTH, f32(steps)) - 1.0);
    var t_m = 0.0;
    var columns_m = vec2f(0.0);
    for (var count = 0u; count < steps; count++) {
        let body = cloud_body(layer, index, place + pace * (t_m + 0.5 * step_m));
        let excess = detailed_excess(layer, body, max(footprint_m, 0.5 * step_m));
        // A step is as long as the edge that it may hold is wide.
        let blur = min(0.1 * step_m / layer.skip_m.y, 0.4 * detail_reach(layer, body));
        columns_m +=
            vec2f(f32(count < 2u), f32(count >= 2u)) * mean_share(layer, body, excess + vec2f(-blur, blur), 0.0)
                * step_m;
        t_m += step_m;
        step_m *= GROWTH;
    }
    return columns_m * layer.extinction_per_m;
}

// `view` is the ray's direction and `light` is toward the light, both as they are at the place.
fn surroundings_at(
    layer: CloudLayer, index: u32, place: vec3f, view: vec3f, light: vec3f, depth_in_front: f32, footprint_m: f32,
) -> Surroundings {
    // In widths of the second scale of noise, how far detail casts shadows. Likewise, how far a cloud's own body does.
    const CLOSE_WIDTHS = 1.3;
    const OWN_WIDTHS = 7.0;
    // In thicknesses.
    const FARTHEST_SHADOW = 12.0;
    let beam = layer_pace(layer, light);
    var edge_m = min(to_layer_edge_m(layer, place.z, beam), FARTHEST_SHADOW * layer.thickness_m);
    if HAS_PLACED_CLOUDS && is_placed(layer) {
        let ahead = layer.reach_maps - sign(beam.xy) * (place.xy - layer.center);
        let exits_m = max(ahead, vec2f(0.0)) / max(abs(beam.xy), vec2f(1e-20));
        edge_m = min(edge_m, min(exits_m.x, exits_m.y));
    }
    let close_m = min(CLOSE_WIDTHS * layer.widths_m.y, edge_m);
    let own_m = min(OWN_WIDTHS * layer.widths_m.y, edge_m);
    let near_m = layer.widths_m.y;
    let close = close_depths(layer, index, place, beam, close_m, footprint_m, 4u);
    let own = blurred_depth(layer, index, place, beam, vec2f(close_m, own_m), near_m, 3u);
    let far = distant_depth(layer, index, place, beam, vec2f(own_m, edge_m));

    let side = vec3f(heading_of(light.xy).yx * vec2f(-1.0, 1.0), 0.0);
    // Up, down, away from the light and ahead; then to each side.
    var around = mat2x4f();
    for (var probe = 0u; probe < 6u; probe++) {
        let level = select(select(-light, view, probe == 3u), side * (9.0 - 2.0 * f32(probe)), probe >= 4u);
        let pace = layer_pace(layer, select(level, vec3f(0.0, 0.0, 1.0 - 2.0 * f32(probe)), probe < 2u));
        let farthest_m = select(select(1.0, 0.35, probe >= 4u), 9.0, probe < 2u) * layer.thickness_m;
        let reach_m = min(to_layer_edge_m(layer, place.z, pace), farthest_m);
        let steps = 1u + u32(probe < 4u) + u32(probe == 0u);
        let depth = blurred_depth(layer, index, place, pace, vec2f(0.0, reach_m), near_m, steps);
        let is_own = vec4u(0u, 1u, 2u, 3u) == vec4u(probe % 4u);
        around += mat2x4f(vec4f(is_own) * f32(probe < 4u), vec4f(is_own) * f32(probe >= 4u)) * log(1.0 + 0.3 * depth);
    }
    let to_light = close.x + close.y + own + far;
    let lit = log(1.0 + 0.3 * vec4f(close.x, close.x + close.y, to_light - far, to_light));
    let chord = distance(view, light);
    let sides = vec2f(around[1].x + around[1].y, (around[1].x - around[1].y) * dot(view, side));
    // Whether the point is on a bump or in a crease, and what hangs over it.
    let body = cloud_body(layer, index, place);
    let overhang =
        close_depths(layer, index, place, layer_pace(layer, vec3f(0.0, 0.0, 1.0)), 0.5 * near_m, footprint_m, 2u);
    let local = vec2f(body.water * layer.extinction_per_m * near_m, overhang.x);
    var cover = layer.cover;
    if HAS_BOUNDED_LAYERS {
        cover *= presence_of(layer, place.xy);
    }
    return Surroundings(
        to_light,
        array(
            lit,
            around[0],
            vec4f(sides, log(1.0 + depth_in_front), cover),
            vec4f(log(0.2 + chord), view.z, max(light.z, LOWEST_FITTED_SINE), layer.ice),
            vec4f(
                log(1.0 + 0.3 * local),
                tanh(clamp(body.excess / (detail_reach(layer, body) + 0.1), -4.0, 4.0)),
                saturate(place.z),
            ),
        ),
    );
}
