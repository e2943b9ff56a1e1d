// How the film is shown.

struct Display {
    white_balance: mat3x3f,
    // From cd/m² to mid greys.
    gain: f32,
    // How far the eye has gone over to its rods.
    rod_share: f32,
    // Factors on the usual ones.
    contrast: f32,
    saturation: f32,
    // The side of one texel of the glare pyramid's finest level.
    glare_cell_px: u32,
    // The share of all light that the finest level spreads, and each coarser one over the last.
    glare_share: f32,
    glare_falloff: f32,
    // How many times more of a highlight is spread.
    bloom: f32,
}

var<uniform> display: Display;
// Wraps across the seam of a panorama.
var glare_sampler: sampler;
