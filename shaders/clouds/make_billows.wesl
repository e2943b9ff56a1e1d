// The repeating 3D texture that gives clouds their detail: packed round bumps at two sizes, and
// three smooth fields that bend finer bumps into wisps.

import package::base::random::{hash_cell, unit_triple};

var cloud_billows_out: texture_storage_3d<rgba16float, write>;

// Near 1 at the middle of a bump and 0 in the creases between bumps, which differ in size.
fn bumps(place: vec3f, cells: i32, salt: u32) -> f32 {
    let point = place * f32(cells);
    var nearest = 9.0;
    for (var index = 0; index < 27; index++) {
        let cell = vec3i(point) + vec3i(index % 3, index / 3 % 3, index / 9) - 1;
        let bits = hash_cell(vec3u((cell + cells) % cells), salt);
        let offset = vec3f(cell) + unit_triple(bits) - point;
        nearest = min(nearest, dot(offset, offset) + 0.2 * f32(bits >> 30u) / 3.0);
    }
    return 1.0 - nearest;
}

fn drift(place: vec3f, cells: u32, salt: u32) -> vec3f {
    let point = place * f32(cells);
    let blend = smoothstep(vec3f(0.0), vec3f(1.0), fract(point));
    var sum = vec3f(0.0);
    for (var index = 0u; index < 8u; index++) {
        let corner = vec3u(index, index >> 1u, index >> 2u) & vec3u(1u);
        let weights = mix(1.0 - blend, blend, vec3f(corner));
        sum += unit_triple(hash_cell((vec3u(point) + corner) % cells, salt)) * (weights.x * weights.y * weights.z);
    }
    return sum - 0.5;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = (vec3f(id) + 0.5) / vec3f(textureDimensions(cloud_billows_out));
    let billow = 1.5 * (bumps(place, 6, 1u) - 0.62) + 0.62 * (bumps(place, 14, 2u) - 0.62);
    textureStore(cloud_billows_out, id, vec4f(billow, drift(place, 6u, 3u) + 0.45 * drift(place, 13u, 4u)));
}
