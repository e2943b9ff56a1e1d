// What hides a disc, on a square of directions a little wider than it.
// A disc of few pixels and its lamp both read this, so they agree with each other at any size of picture.

import package::base::sampling::clamped;
import package::celestial::disc::{drawn_disc, face_axes};

const SCREEN_TEXELS = 64u;
const SCREEN_RADII = 2.3;

@argument var disc_screen: texture_2d<f32>;

fn screen_side_rad() -> f32 {
    return SCREEN_RADII * drawn_disc.radius_rad;
}

fn screen_direction(texel: vec2u) -> vec3f {
    let offset = screen_side_rad() * ((vec2f(texel) + 0.5) / f32(SCREEN_TEXELS) - 0.5);
    return normalize(drawn_disc.apparent_direction + face_axes(drawn_disc.apparent_direction) * offset);
}

fn screen_toward(direction: vec3f) -> f32 {
    let offset = (direction - drawn_disc.apparent_direction) * face_axes(drawn_disc.apparent_direction);
    return textureSampleLevel(disc_screen, clamped, offset / screen_side_rad() + 0.5, 0.0).x;
}
