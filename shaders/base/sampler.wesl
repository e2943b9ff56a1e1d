// A stream of random numbers and directions, for the path tracer.

import package::base::math::{TAU, safe_sqrt, unit_circle};
import package::base::random::{scramble, unit_float};

var<private> rng_state: u32;

fn random() -> f32 {
    rng_state += 0x9e3779b9u;
    return unit_float(scramble(rng_state));
}

// The optical depth to the next collision.
fn sample_optical_depth() -> f32 {
    return -log(1.0 - random());
}

fn sample_gaussian_pair() -> vec2f {
    return unit_circle(TAU * random()) * sqrt(2.0 * sample_optical_depth());
}

// A direction at a given cosine from an axis.
fn sample_cone(axis: vec3f, cosine: f32) -> vec3f {
    let across = normalize(cross(axis, select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), abs(axis.z) > 0.9)));
    let turn = unit_circle(TAU * random()) * safe_sqrt(1.0 - cosine * cosine);
    return normalize(axis * cosine + across * turn.x + cross(axis, across) * turn.y);
}
