// The waves of each cascade, by wavenumber.

import package::base::math::TAU;
import package::water::cascades::{WAVE_TEXELS, sea};

// A wave's complex height at time 0, and its turns per period.
struct Wave {
    height_m: vec2f,
    turns: u32,
}

fn wave_index(cell: vec2u, layer: u32) -> u32 {
    return (layer * WAVE_TEXELS + cell.y % WAVE_TEXELS) * WAVE_TEXELS + cell.x % WAVE_TEXELS;
}

fn wavenumber_rad_m(cell: vec2u, cascade: u32) -> vec2f {
    return (vec2f((cell + WAVE_TEXELS / 2u) % WAVE_TEXELS) - f32(WAVE_TEXELS / 2u))
        * (TAU / sea.cascades[cascade].size_m);
}
