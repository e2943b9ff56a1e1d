// The light meter's probe, from the paths that have been traced through it.

import package::reference::sums::traced_means;

var probe_out: texture_storage_2d_array<rgba32float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    textureStore(probe_out, id.xy, 0, traced_means(id.y * textureDimensions(probe_out).x + id.x));
}
