// The layout of the terrain's maps of light: squares whose texels crowd around the camera.

import package::base::math::{arcsinh, heading_of};
import package::base::world::{Light, world};
import package::terrain::grid::terrain;

// A texel at the edge is cosh of this times as wide as one in the middle.
const CROWDING = 3.0;

// The point of the terrain's circle that is nearest to the camera.
fn shade_focus_m() -> vec2f {
    return terrain.centre_m - heading_of(terrain.centre_m) * min(length(terrain.centre_m), terrain.radius_m);
}

// How far the circle reaches from there.
fn shade_reach_m() -> f32 {
    return terrain.radius_m + min(length(terrain.centre_m), terrain.radius_m);
}

// From a texture coordinate to metres from the focus.
fn shade_offset_m(place: vec2f) -> vec2f {
    return sinh((2.0 * place - 1.0) * CROWDING) * (shade_reach_m() / sinh(CROWDING));
}

fn shade_place(offset_m: vec2f) -> vec2f {
    let scaled = offset_m * (sinh(CROWDING) / shade_reach_m());
    return 0.5 + vec2f(arcsinh(scaled.x), arcsinh(scaled.y)) * (0.5 / CROWDING);
}

fn shade_texel_m(offset_m: vec2f, side: u32) -> f32 {
    return length(vec2f(shade_reach_m() / sinh(CROWDING), max(abs(offset_m.x), abs(offset_m.y))))
        * (2.0 * CROWDING / f32(side));
}

// A height as measured from the plane that touches the planet beneath the camera, over which beams are straight.
fn over_plane_m(point_m: vec2f, height_m: f32) -> f32 {
    return height_m - dot(point_m, point_m) / (2.0 * world.radius_m);
}

fn beam_gradient(light: Light) -> f32 {
    return light.direction.z / max(length(light.direction.xy), 1e-3);
}
