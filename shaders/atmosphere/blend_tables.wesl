// The tables of one air, from those of four that lie around it. They hold logarithms.

import package::base::sampling::pass_number;

var<uniform> anchor_weights: vec4f;
var anchor_transmittance_0: texture_2d<f32>;
var anchor_transmittance_1: texture_2d<f32>;
var anchor_transmittance_2: texture_2d<f32>;
var anchor_transmittance_3: texture_2d<f32>;
var anchor_diffuse_0: texture_3d<f32>;
var anchor_diffuse_1: texture_3d<f32>;
var anchor_diffuse_2: texture_3d<f32>;
var anchor_diffuse_3: texture_3d<f32>;
var blended_transmittance_out: texture_storage_2d<rgba32float, write>;
var blended_diffuse_out: texture_storage_3d<rgba32float, write>;

@compute @workgroup_size(16, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if pass_number == 0u {
        let texels = mat4x4f(
            textureLoad(anchor_transmittance_0, id.xy, 0),
            textureLoad(anchor_transmittance_1, id.xy, 0),
            textureLoad(anchor_transmittance_2, id.xy, 0),
            textureLoad(anchor_transmittance_3, id.xy, 0),
        );
        textureStore(blended_transmittance_out, id.xy, texels * anchor_weights);
    } else if all(id < textureDimensions(blended_diffuse_out)) {
        let texels = mat4x4f(
            textureLoad(anchor_diffuse_0, id, 0),
            textureLoad(anchor_diffuse_1, id, 0),
            textureLoad(anchor_diffuse_2, id, 0),
            textureLoad(anchor_diffuse_3, id, 0),
        );
        textureStore(blended_diffuse_out, id, texels * anchor_weights);
    }
}
