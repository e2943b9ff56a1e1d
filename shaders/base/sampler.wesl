// A stream of random numbers and directions, for the path tracer.

import package::base::math::{TAU, safe_sqrt, unit_circle};
import package::base::random::{scramble, unit_float};

var<private> rng_state: u32;

// A path's first numbers can be spread evenly over all the paths of its pixel. These say which path and pixel it is,
// and how many such numbers are left.
var<private> even_path: u32;
var<private> even_seed: u32;
var<private> even_draws: u32;

// The fractions of the square roots of primes, as shares of 2³². Their multiples fill a cube evenly (Richtmyer 1951).
const EVEN_DRAWS = 12u;
const EVEN_STEPS = array(
    0x6a09e667u, 0xbb67ae85u, 0x3c6ef372u, 0xa54ff53au, 0x510e527fu, 0x9b05688cu,
    0x1f83d9abu, 0x5be0cd19u, 0xcbbb9d5du, 0x629a292au, 0x9159015au, 0x152fecd8u,
);

fn random() -> f32 {
    if even_draws > 0u {
        even_draws--;
        return unit_float(scramble(even_seed + even_draws) + even_path * EVEN_STEPS[EVEN_DRAWS - 1u - even_draws]);
    }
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
