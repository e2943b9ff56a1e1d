// One mip level from the level above it.

import package::base::sampling::clamped;

var mip_source: texture_2d_array<f32>;
var mip_target_out: texture_storage_2d_array<rgba32float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(mip_target_out);
    if all(id.xy < size) {
        let mean = textureSampleLevel(mip_source, clamped, (vec2f(id.xy) + 0.5) / vec2f(size), id.z, 0.0);
        textureStore(mip_target_out, id.xy, id.z, mean);
    }
}
