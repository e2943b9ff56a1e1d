// Fills the shadow maps.

import package::clouds::column::{underside_of, vertical_depth};
import package::clouds::depth::depth_to_light;
import package::clouds::layer::{CLOUD_LAYERS, cloud_beam, cloud_layer, layer_place};
import package::clouds::shadow_map::shadow_map_point_m;

var cloud_shadow_maps_out: texture_storage_2d_array<rgba32float, write>;

const SHADOW_MAP_STEPS = 32u;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let point_m = shadow_map_point_m((vec2f(id.xy) + 0.5) / vec2f(textureDimensions(cloud_shadow_maps_out)));
    var held: vec2f;
    if id.z < CLOUD_LAYERS {
        held = cloud_beam(cloud_layer(id.z), depth_to_light(id.z, point_m, 0.0, SHADOW_MAP_STEPS));
    } else {
        let layer = cloud_layer(0u);
        held = underside_of(layer, vertical_depth(layer, 0u, layer_place(layer, point_m, 0.0).xy));
    }
    textureStore(cloud_shadow_maps_out, id.xy, id.z, vec4f(held, 0.0, 0.0));
}
