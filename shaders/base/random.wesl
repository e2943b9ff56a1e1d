// Noise from integer hashes, the same on every adapter.

fn scramble(value: u32) -> u32 {
    var x = value;
    x = (x ^ (x >> 16u)) * 0x7feb352du;
    x = (x ^ (x >> 15u)) * 0x846ca68bu;
    return x ^ (x >> 16u);
}

fn hash_cell(cell: vec3u, salt: u32) -> u32 {
    return scramble(cell.x * 0x9e3779b1u + cell.y * 0x85ebca77u + cell.z * 0xc2b2ae3du + salt);
}

// From 0 to just under 1.
fn unit_float(bits: u32) -> f32 {
    return f32(bits >> 8u) / 16777216.0;
}

// Three coarse numbers from 0 to 1.
fn unit_triple(bits: u32) -> vec3f {
    return vec3f(vec3u(bits, bits >> 10u, bits >> 20u) & vec3u(1023u)) / 1023.0;
}

// The R2 sequence: points that fill the unit square evenly at any count.
fn even_pair(index: u32) -> vec2f {
    return vec2f(unit_float(index * 0xc13fa9a9u), unit_float(index * 0x91e10da6u));
}

// From 0 to 1, and unlike its neighbours' values: noise that the eye averages away.
fn pixel_noise(pixel: vec2u) -> f32 {
    return unit_float(pixel.x * 0xc13fa9a9u + pixel.y * 0x91e10da6u);
}
