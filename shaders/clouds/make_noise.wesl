// The repeating 3D noise that gives clouds their shapes: packed round billows, wisps, a smooth field,
// and the first two without their finer octaves.

import package::base::random::{hash_cell, scramble, unit_triple};

var cloud_noise_out: texture_storage_3d<rgba16float, write>;

// Along one side, in the coarsest of its three octaves.
const NOISE_FIELD_CELLS = 5u;

// Highest at the middle of a bump and lowest in the creases between bumps, which differ in size. Its variance is 1.
fn bumps(place: vec3f, cells: u32, salt: u32) -> f32 {
    const MEAN = 0.385;
    const DEVIATION = 0.195;
    let point = fract(place) * f32(cells);
    var nearest = 9.0;
    for (var index = 0u; index < 27u; index++) {
        let cell = vec3u(point) + vec3u(index % 3u, index / 3u % 3u, index / 9u);
        let bits = hash_cell(cell % cells, salt);
        let offset = vec3f(cell) - 1.0 + unit_triple(bits) - point;
        nearest = min(nearest, dot(offset, offset) + 0.2 * f32(bits >> 30u) / 3.0);
    }
    return (MEAN - nearest) / DEVIATION;
}

// Three independent fields of gradient noise, each with variance 1.
fn eddies(place: vec3f, cells: u32, salt: u32) -> vec3f {
    const DEVIATION = 0.235;
    const NODE_WEIGHT = 0.45;
    let point = fract(place + unit_triple(scramble(salt))) * f32(cells);
    let blend = smoothstep(vec3f(0.0), vec3f(1.0), fract(point));
    var sum = vec3f(0.0);
    for (var index = 0u; index < 8u; index++) {
        let corner = vec3u(index, index >> 1u, index >> 2u) & vec3u(1u);
        let weights = mix(1.0 - blend, blend, vec3f(corner));
        let bits = hash_cell((vec3u(point) + corner) % cells, salt);
        let drawn = mat3x3f(
            unit_triple(bits) - 0.5, unit_triple(scramble(bits + 1u)) - 0.5, unit_triple(scramble(bits + 2u)) - 0.5,
        );
        let values = (fract(point) - vec3f(corner)) * drawn + NODE_WEIGHT * (unit_triple(scramble(bits + 3u)) - 0.5);
        sum += 2.0 * values * (weights.x * weights.y * weights.z);
    }
    return sum / DEVIATION;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    const BILLOW_OCTAVES = vec3f(0.8, 0.52, 0.3);
    const WISP_OCTAVES = vec3f(0.75, 0.53, 0.39);
    // Each octave of wisps is carried by the eddies of the one before, by this share of its own cells.
    const CARRIED = 0.2;
    const USUAL_CELLULARITY = 0.7;
    const CELLS = NOISE_FIELD_CELLS * vec3u(1u, 2u, 4u) - vec3u(0u, 0u, 1u);
    let place = (vec3f(id) + 0.5) / vec3f(textureDimensions(cloud_noise_out));
    let flow = eddies(place, CELLS.x, 1u);
    let large = eddies(place + flow * (0.6 * CARRIED / f32(CELLS.x)), CELLS.x, 2u);
    let middling = eddies(place + large * (CARRIED / f32(CELLS.y)), CELLS.y, 3u);
    let small = eddies(place + large * (CARRIED / f32(CELLS.y)) + middling * (CARRIED / f32(CELLS.z)), CELLS.z, 4u);
    let uneven = place + middling * (0.2 * CARRIED / f32(CELLS.y));
    let billows = vec3f(bumps(uneven, CELLS.x, 5u), bumps(uneven, CELLS.y, 6u), bumps(place, CELLS.z, 7u));
    let wisps = dot(WISP_OCTAVES, vec3f(large.x, middling.x, small.x));
    let coarsest = mix(WISP_OCTAVES.x * large.x, BILLOW_OCTAVES.x * billows.x, USUAL_CELLULARITY);
    textureStore(
        cloud_noise_out, id, vec4f(dot(BILLOW_OCTAVES, billows), wisps, 0.9 * flow.y + 0.44 * middling.y, coarsest),
    );
}
