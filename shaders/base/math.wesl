// Small functions of numbers.

const PI = 3.14159265;
const TAU = 6.28318531;
const HALF_PI = 1.57079633;
// Steps of this share of a turn never line up.
const GOLDEN_SHARE = 0.618034;
const GOLDEN_RAD = TAU * (1.0 - GOLDEN_SHARE);

fn square(x: f32) -> f32 {
    return x * x;
}

fn safe_sqrt(x: f32) -> f32 {
    return sqrt(max(x, 0.0));
}

// The built-in cancels badly for large negative x on some drivers.
fn arcsinh(x: f32) -> f32 {
    return sign(x) * log(abs(x) + sqrt(x * x + 1.0));
}

fn softplus(x: f32) -> f32 {
    return max(x, 0.0) + log(1.0 + exp(-abs(x)));
}

// The angle whose sine is x. The built-in is only good to 1e-4 on some drivers.
fn arcsine(x: f32) -> f32 {
    return atan2(x, safe_sqrt(1.0 - x * x));
}

fn unit_circle(angle_rad: f32) -> vec2f {
    return vec2f(cos(angle_rad), sin(angle_rad));
}

// The unit vector along v, or east if v is too short to have a direction.
fn heading_of(v: vec2f) -> vec2f {
    return normalize(v + vec2f(1e-15, 0.0));
}

// v on the axes whose first is the unit vector `axis`.
fn along_axis(v: vec2f, axis: vec2f) -> vec2f {
    return vec2f(dot(v, axis), v.y * axis.x - v.x * axis.y);
}

// The inverse, which is also the product of two complex numbers.
fn off_axis(v: vec2f, axis: vec2f) -> vec2f {
    return along_axis(v, axis * vec2f(1.0, -1.0));
}

// A point from 0 to 1 on a ramp that rises over `width`, centred on 0.
fn edge_coverage(distance: f32, width: f32) -> f32 {
    return saturate(0.5 + distance / max(width, 1e-20));
}
