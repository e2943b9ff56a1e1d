// Adds the stars. A workgroup does one square of pixels that some star touches.

import package::base::spectrum::{Spectrum, grey, times, to_rgb};
import package::camera::film::{expose_beyond, is_in_tile};
import package::camera::rays::pixel_solid_angle_sr;
import package::celestial::beyond::through_air;

struct Star {
    pixel: vec2f,
    true_sine: f32,
    apparent_sine: f32,
    lux: Spectrum,
}

// The corner of a square, and its first star and the one past its last.
var<storage> star_cells: array<vec4u>;
var<storage> stars: array<Star>;

// The quadratic B-spline. Its values at any whole steps add up to 1 and keep their centroid.
fn star_kernel(offset_px: vec2f) -> vec2f {
    let far = max(1.5 - abs(offset_px), vec2f(0.0));
    return select(0.5 * far * far, 0.75 - offset_px * offset_px, abs(offset_px) < vec2f(0.5));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let cell = star_cells[group.x];
    let pixel = cell.xy + thread.xy;
    if !is_in_tile(pixel) {
        return;
    }
    var lux = grey(0.0);
    for (var index = cell.z; index < cell.w; index++) {
        let star = stars[index];
        let weights = star_kernel(vec2f(pixel) + 0.5 - star.pixel);
        let light = times(star.lux, through_air(star.apparent_sine, star.true_sine));
        lux += light * (weights.x * weights.y);
    }
    expose_beyond(pixel, to_rgb(lux) / pixel_solid_angle_sr(pixel));
}
