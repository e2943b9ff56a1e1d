// What clouds do to the beam of the key light.

import package::base::math::{edge_coverage, square};
import package::base::ray::{NO_HIT_M, Ray};
import package::base::world::{key_light, true_up};
import package::clouds::column::diffuse_shares;
import package::clouds::depth::{depth_along, ray_to_light};
import package::clouds::layer::{
    CLOUD_LAYERS, CloudLayer, HAS_PLACED_CLOUDS, NO_LAYER, cloud_beam, cloud_layer, cloudscape, layer_stretch_m,
    next_cloud, share_of_height,
};
import package::clouds::shadow_map::{PLACED_SHADOW_MAP, shadow_map_at};

// 1 in standard quality. Final quality takes more steps, as its correction cannot mend a shadow's edge.
override SHADOW_FINENESS: u32;

// The optical depth of a cloud on the way to the key light from a point that is seen close.
fn close_depth(index: u32, ray: Ray) -> f32 {
    const STEP_BILLOWS = 1.4;
    const STEPS = vec2f(8.0, 24.0);
    let fineness = f32(SHADOW_FINENESS);
    return depth_along(index, ray, 0.0, NO_HIT_M, STEP_BILLOWS / fineness, STEPS * fineness);
}

// A beam that reaches a layer from below has already come down through it, far beyond the horizon.
fn passed_beyond_horizon(layer: CloudLayer) -> f32 {
    return 1.0 - square(square(layer.horizon_cover)) * (1.0 - exp(-layer.optical_depth));
}

fn open_horizon(layer: CloudLayer, to_light: vec3f) -> f32 {
    return mix(passed_beyond_horizon(layer), 1.0, smoothstep(0.0, 0.01, to_light.z));
}

// Where the beam through a point meets the ground.
fn shaded_ground_m(point_m: vec3f, height_m: f32) -> vec2f {
    let light = key_light().direction;
    return point_m.xy - light.xy * (height_m / max(dot(light, true_up(point_m)), 0.02));
}

// The share of the key light that one layer passes to a point: sharply, and softly.
// A point that is seen close has a march of its own. Any other reads the map, blurred over `blur_m`.
fn layer_shadow(index: u32, point_m: vec3f, height_m: f32, blur_m: f32, is_seen_close: bool) -> vec2f {
    // The shares of the thickness between which a beam is caught, in a layer with gaps and in one with none.
    // A low beam finds few gaps.
    const CAUGHT_BROKEN = vec2f(0.05, 0.6);
    const CAUGHT_CLOSED = vec2f(0.55, 1.0);
    let layer = cloud_layer(index);
    let height = share_of_height(layer, height_m);
    if height == 1.0 {
        return vec2f(1.0);
    }
    let light = key_light().direction;
    var shadow: vec2f;
    if is_seen_close {
        shadow =
            cloud_beam(layer, close_depth(index, ray_to_light(point_m, height_m)));
    } else {
        let caught = mix(
            CAUGHT_BROKEN,
            CAUGHT_CLOSED,
            square(layer.cover / (layer.cover + (1.0 - layer.cover) * saturate(2.0 * light.z + 0.1))),
        );
        let passed = shadow_map_at(index, shaded_ground_m(point_m, height_m), blur_m).xy;
        shadow = mix(passed, vec2f(1.0), smoothstep(caught.x, caught.y, height));
    }
    shadow *= open_horizon(layer, light);
    // Under the layer, that far crossing takes over as the beam sinks. Surfaces keep to what hides the disc for longer.
    let is_near = smoothstep(0.0, select(0.03, 0.005, is_seen_close), light.z);
    return mix(vec2f(passed_beyond_horizon(layer)), shadow, select(is_near, 1.0, height > 0.0));
}

fn marched_placed_shadow(point_m: vec3f, height_m: f32, skipped: u32) -> vec2f {
    let ray = ray_to_light(point_m, height_m);
    let whole_m = vec2f(0.0, NO_HIT_M);
    var passed = vec2f(1.0);
    var index = next_cloud(CLOUD_LAYERS, ray, whole_m);
    while index < cloudscape.count {
        let span_m = layer_stretch_m(cloud_layer(index), ray, 0.0, NO_HIT_M);
        if index != skipped && span_m.y > span_m.x {
            let layer = cloud_layer(index);
            let depth = close_depth(index, ray);
            // A cloud that is close to another takes the light that comes diffusely through that too.
            let nearness = f32(skipped != NO_LAYER) / (1.0 + square(span_m.x / layer.widths_m.x));
            let through = vec2f(0.0, nearness * (1.0 - diffuse_shares(layer, depth).y));
            passed *= max(cloud_beam(layer, depth), through);
        }
        index = next_cloud(index + 1u, ray, whole_m);
    }
    return passed;
}

fn mapped_placed_shadow(point_m: vec3f, height_m: f32, blur_m: f32) -> vec2f {
    // A shadow sets in over this share of the height at which the beam is caught.
    const ONSET = 0.25;
    let held = shadow_map_at(CLOUD_LAYERS + PLACED_SHADOW_MAP, shaded_ground_m(point_m, height_m), blur_m);
    let is_under = edge_coverage(held.z - height_m * held.y, ONSET * held.z);
    return 1.0 - held.xy * (is_under * smoothstep(0.0, 0.03, key_light().direction.z));
}

// Likewise for all the clouds but one, which is that of the point itself.
fn cloud_shadow(point_m: vec3f, height_m: f32, blur_m: f32, skipped: u32, is_seen_close: bool) -> vec2f {
    var passed = vec2f(1.0);
    for (var index = 0u; index < CLOUD_LAYERS; index++) {
        if index != skipped {
            passed *= layer_shadow(index, point_m, height_m, blur_m, is_seen_close);
        }
    }
    if HAS_PLACED_CLOUDS && (is_seen_close || skipped != NO_LAYER) {
        passed *= marched_placed_shadow(point_m, height_m, skipped);
    } else if HAS_PLACED_CLOUDS {
        passed *= mapped_placed_shadow(point_m, height_m, blur_m);
    }
    return passed;
}
