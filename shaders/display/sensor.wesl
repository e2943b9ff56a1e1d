// What a real camera adds: darker corners, a ghost of bright lights, and noise.

import package::base::math::{TAU, square, unit_circle};
import package::base::random::{hash_cell, unit_float};
import package::base::spectrum::LUMINANCE;

struct Sensor {
    // What a lens's coating reflects into its ghost, as a share of the glare.
    ghost_share: vec3f,
    // The squared tangent of the corners' angle, for the cos⁴ law. It is 0 with no lens.
    vignetting: f32,
    // In one pixel at mid grey; and the noise of reading it.
    grey_electrons: f32,
    read_electrons: f32,
    seed: u32,
}

var<uniform> sensor: Sensor;

override HAS_SENSOR: bool;

// A camera smooths the noise in colour, down to this share.
const COLOUR_NOISE_KEPT = 0.45;

// `offset` is from the lens's axis, with the corners at 1.
fn vignetting_at(offset: vec2f) -> f32 {
    return 1.0 / square(1.0 + sensor.vignetting * dot(offset, offset));
}

// By Box and Muller's transform.
fn normal_pair(pixel: vec2u, stream: u32) -> vec2f {
    let size = unit_float(hash_cell(vec3u(pixel, 2u * stream), sensor.seed));
    let turn = unit_float(hash_cell(vec3u(pixel, 2u * stream + 1u), sensor.seed));
    return sqrt(-2.0 * log(1.0 - size)) * unit_circle(TAU * (turn - 0.5));
}

// Shot noise, whose variance is the count of electrons, and read noise. Light is in mid greys.
fn with_noise(greys: vec3f, pixel: vec2u) -> vec3f {
    let variances = max(greys, vec3f(0.0)) * sensor.grey_electrons + square(sensor.read_electrons);
    let normals = vec3f(normal_pair(pixel, 0u), normal_pair(pixel, 1u).x);
    let noise = normals * sqrt(variances) / sensor.grey_electrons;
    return greys + mix(vec3f(dot(noise, LUMINANCE)), noise, COLOUR_NOISE_KEPT);
}
