// Fills the shadow maps.

import package::base::math::{GOLDEN_RAD, unit_circle};
import package::base::ray::{NO_HIT_M, Ray, crossings_m, height_at};
import package::base::sampling::cell_share;
import package::clouds::column::{diffuse_shares, underside_of, vertical_depth};
import package::clouds::depth::{MAP_STEPS, MAP_STEP_BILLOWS, depth_along, depth_overhead, ray_to_light, ray_upward};
import package::clouds::extent::{HAS_BOUNDED_LAYERS, is_bounded, presence_of};
import package::clouds::gaps::{cloud_gaps, gap_at};
import package::clouds::layer::{
    CLOUD_LAYERS, HAS_PLACED_CLOUDS, cloud_beam, cloud_layer, cloudscape, layer_place, layer_stretch_m, next_cloud,
    place_on_ray,
};
import package::clouds::shadow_map::{
    PLACED_SHADOW_MAP, PLACED_UNDERSIDE_MAP, UNDERSIDE_MAP, shadow_map_fading, shadow_map_point_m,
};

var cloud_shadow_maps_out: texture_storage_2d_array<rgba32float, write>;

fn mean_shadow(index: u32, ray: Ray) -> vec2f {
    let layer = cloud_layer(index);
    var presence = 1.0;
    if HAS_BOUNDED_LAYERS {
        presence = presence_of(layer, place_on_ray(layer, ray, crossings_m(ray, layer.base_m).y).xy);
    }
    return mix(vec2f(1.0), cloud_gaps[index].layer_beam, presence);
}

// Half of a point's light comes from within as far to the side as the clouds are above.
fn presence_overhead(point_m: vec3f) -> f32 {
    const TAPS = 12u;
    var sum = vec2f(1e-9);
    for (var index = 0u; index < CLOUD_LAYERS; index++) {
        let layer = cloud_layer(index);
        let weight = f32(is_bounded(layer)) * layer.cover * (1.0 - cloud_beam(layer, layer.optical_depth).y);
        let place = layer_place(layer, point_m, 0.0).xy;
        for (var tap = 0u; tap < TAPS; tap++) {
            let slope = sqrt(1.0 / (1.0 - cell_share(tap, TAPS)) - 1.0);
            let aside = unit_circle(GOLDEN_RAD * f32(tap)) * (slope * layer.base_m / layer.map_m);
            sum += weight * vec2f(presence_of(layer, place + aside), 1.0);
        }
    }
    return sum.x / sum.y;
}

// Each cloud is cut into slabs along the beam, so that an anvil catches it higher than a tower's foot does.
fn placed_shadow_texel(ray: Ray) -> vec4f {
    const SLABS = 6u;
    let whole_m = vec2f(0.0, NO_HIT_M);
    var passed = vec2f(1.0);
    var heights_m = vec2f(0.0, 1e-9);
    var index = next_cloud(CLOUD_LAYERS, ray, whole_m);
    while index < cloudscape.count {
        let span_m = layer_stretch_m(cloud_layer(index), ray, 0.0, NO_HIT_M);
        var own = vec2f(1.0);
        for (var slab = 0u; slab < SLABS && span_m.y > span_m.x; slab++) {
            let ends_m = span_m.y + (span_m.x - span_m.y) * (f32(slab) + vec2f(1.0, 0.0)) / f32(SLABS);
            let beam =
                cloud_beam(cloud_layer(index), depth_along(index, ray, ends_m.x, ends_m.y, 1.0, vec2f(2.0, 6.0)));
            heights_m += vec2f(height_at(ray, 0.5 * (ends_m.x + ends_m.y)), 1.0) * (own.y * (1.0 - beam.y));
            own *= beam;
        }
        passed *= own;
        index = next_cloud(index + 1u, ray, whole_m);
    }
    return vec4f(1.0 - passed, (1.0 - passed.y) * heights_m.x / heights_m.y, 0.0);
}

fn placed_underside_texel(point_m: vec3f) -> vec4f {
    let ray = ray_upward(point_m);
    let whole_m = vec2f(0.0, NO_HIT_M);
    var depths_m = vec2f(0.0, 1e-9);
    var index = next_cloud(CLOUD_LAYERS, ray, whole_m);
    while index < cloudscape.count {
        let layer = cloud_layer(index);
        depths_m += vec2f(layer.base_m + 0.5 * layer.thickness_m, 1.0) * depth_overhead(index, ray);
        index = next_cloud(index + 1u, ray, whole_m);
    }
    let layer = cloud_layer(CLOUD_LAYERS);
    let diffuse = diffuse_shares(layer, depths_m.y);
    let caught = 1.0 - diffuse.x;
    return vec4f(underside_of(layer, depths_m.y).x, caught, diffuse.y, caught * depths_m.x / depths_m.y);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let coordinates = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(cloud_shadow_maps_out));
    let point_m = shadow_map_point_m(coordinates);
    let ray = ray_to_light(point_m, 0.0);
    var held = vec4f(0.0);
    var mean = vec4f(0.0);
    if CLOUD_LAYERS > 0u && id.z < CLOUD_LAYERS {
        held = vec4f(
            cloud_beam(cloud_layer(id.z), depth_along(id.z, ray, 0.0, NO_HIT_M, MAP_STEP_BILLOWS, MAP_STEPS)), 0.0, 0.0,
        );
        mean = vec4f(mean_shadow(id.z, ray), 0.0, 0.0);
    } else if CLOUD_LAYERS > 0u && id.z == CLOUD_LAYERS + UNDERSIDE_MAP {
        let layer = cloud_layer(0u);
        var presence = 1.0;
        if HAS_BOUNDED_LAYERS {
            presence = presence_overhead(point_m);
        }
        held =
            vec4f(underside_of(layer, vertical_depth(layer, 0u, layer_place(layer, point_m, 0.0).xy)), presence, 0.0);
        mean = vec4f(gap_at(0u, presence).underside, presence, 0.0);
    } else if HAS_PLACED_CLOUDS && id.z == CLOUD_LAYERS + PLACED_SHADOW_MAP {
        held = placed_shadow_texel(ray);
    } else if HAS_PLACED_CLOUDS && id.z == CLOUD_LAYERS + PLACED_UNDERSIDE_MAP {
        held = placed_underside_texel(point_m);
    }
    textureStore(cloud_shadow_maps_out, id.xy, id.z, mix(held, mean, shadow_map_fading(coordinates)));
}
