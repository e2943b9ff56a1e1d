// Random numbers and directions for the path tracer.

import package::atmosphere::medium::phase_nodes_at;
import package::base::math::{TAU, safe_sqrt, square, unit_circle};
import package::base::random::{scramble, unit_float};

var<private> dice: u32;

fn roll() -> f32 {
    dice += 0x9e3779b9u;
    return unit_float(scramble(dice));
}

// The optical depth to the next collision.
fn roll_depth() -> f32 {
    return -log(1.0 - roll());
}

fn roll_gaussian_pair() -> vec2f {
    return unit_circle(TAU * roll()) * sqrt(2.0 * roll_depth());
}

// A direction at a given cosine from an axis.
fn roll_around(axis: vec3f, cosine: f32) -> vec3f {
    let across = normalize(cross(axis, select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), abs(axis.z) > 0.9)));
    let turn = unit_circle(TAU * roll()) * safe_sqrt(1.0 - cosine * cosine);
    return normalize(axis * cosine + across * turn.x + cross(axis, across) * turn.y);
}

fn roll_henyey_greenstein(g: f32) -> f32 {
    return (1.0 + g * g - square((1.0 - g * g) / (1.0 - g + 2.0 * g * roll()))) / (2.0 * g);
}

// A mixture of an even sphere and the squared cosine.
fn roll_rayleigh() -> f32 {
    let even = 2.0 * roll() - 1.0;
    return select(sign(even) * pow(abs(even) + 1e-12, 1.0 / 3.0), even, roll() < 1.0279 * 1.5 / 2.0279);
}

// For aerosol and for droplets, without their forward peaks.
fn roll_particles() -> vec2f {
    return phase_nodes_at(roll()).zw;
}
