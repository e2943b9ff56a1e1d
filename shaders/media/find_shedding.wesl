// Fills the map of what the clouds shed. Most comes from the thickest parts of the thickest.

import package::base::constants::{
    AMPLE_DEPTH, INTO_CLOUD_SHARE, LEAST_SHEDDING_DEPTH, MOST_INTO_CLOUD_M, SHEDDING_SHARE, SOAKING_DEPTH,
};
import package::base::ray::{NO_HIT_M, Ray};
import package::clouds::depth::{depth_overhead, ray_upward};
import package::clouds::layer::{cloud_layer, cloudscape, is_placed, next_cloud};
import package::clouds::shadow_map::{shadow_map_fading, shadow_map_point_m};
import package::media::precipitation::rainfall;

var shedding_out: texture_storage_2d_array<rgba32float, write>;

// In shares of its own optical depth, those over which a cloud starts to shed: a broken layer, a closed one, and a
// placed cloud.
const BROKEN_ONSET = vec2f(0.75, 1.7);
const CLOSED_ONSET = vec2f(0.05, 0.5);
const PLACED_ONSET = vec2f(0.3, 0.85);
// What falls from a cloud that is too thin would dry up this many times over on its way down.
const THIN_DRYING = 2.4;
// A report is taken to hold for this far around its station.
const STATION_REACH_M = 4500.0;

// As the map holds it.
fn shed_by(index: u32, upward: Ray) -> vec3f {
    // Its thicker parts shed more by this much for each usual depth, up to a limit.
    const GROWTH = 0.3;
    const MOST_SHARE = 1.4;
    let layer = cloud_layer(index);
    let own = layer.optical_depth;
    let onset =
        select(mix(BROKEN_ONSET, CLOSED_ONSET, smoothstep(0.6, 1.0, layer.cover)), PLACED_ONSET, is_placed(layer));
    let ratio = depth_overhead(index, upward) / own;
    let is_ample = smoothstep(1.0, 1.8, own / min(AMPLE_DEPTH, SHEDDING_SHARE * rainfall.thickest_depth))
        * smoothstep(1.0, 2.0, own / LEAST_SHEDDING_DEPTH);
    let share = is_ample * smoothstep(onset.x, onset.y, ratio) * min(1.0 + GROWTH * (ratio - 1.0), MOST_SHARE);
    let top_m = layer.base_m + min(INTO_CLOUD_SHARE * layer.thickness_m, MOST_INTO_CLOUD_M);
    return share * vec3f(1.0, top_m, drying_from(own));
}

fn drying_from(optical_depth: f32) -> f32 {
    return THIN_DRYING * (1.0 - smoothstep(LEAST_SHEDDING_DEPTH, SOAKING_DEPTH, optical_depth));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let coordinates = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(shedding_out));
    let upward = ray_upward(shadow_map_point_m(coordinates));
    let whole_m = vec2f(0.0, NO_HIT_M);
    var sum = vec3f(0.0);
    var most = 0.0;
    var index = next_cloud(0u, upward, whole_m);
    while index < cloudscape.count {
        let own = shed_by(index, upward);
        sum += own;
        most = max(most, own.x);
        index = next_cloud(index + 1u, upward, whole_m);
    }
    // The scene's rate is that of all its clouds together.
    let shed = sum * (most / max(sum.x, 1e-9));
    let nearness = 1.0 - smoothstep(0.3, 1.0, distance(upward.origin_m.xy, rainfall.place_m.xy) / STATION_REACH_M);
    let reported = vec3f(1.0, rainfall.top_m, drying_from(rainfall.thickest_depth)) * f32(rainfall.at_place > 0.0);
    let held = mix(shed, reported, nearness * abs(rainfall.at_place)) * (1.0 - shadow_map_fading(coordinates));
    textureStore(shedding_out, id.xy, 0, vec4f(held, 0.0));
}
