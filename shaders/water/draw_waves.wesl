// Gives each wave of each cascade its expected height and a random phase.

import package::base::constants::CASCADES;
import package::base::math::{TAU, safe_sqrt, unit_circle};
import package::base::random::{hash_cell, unit_float};
import package::water::cascades::sea;
import package::water::spectrum::{Wave, wave_index, wavenumber_rad_m};

// Nodes across a cascade's band, even in the logarithm of the wavenumber.
const SPECTRUM_NODES = 96u;

struct Spectra {
    // Each cascade's least and greatest wavenumber.
    bands_rad_m: array<vec2f, CASCADES>,
    // By cascade and node: the slope variance per unit of log wavenumber, and how strongly it favours the wind's line.
    curvatures: array<vec2f, CASCADES * SPECTRUM_NODES>,
    // On the tiles' axes.
    downwind: vec2f,
    seed: u32,
}

var<storage> water_spectra: Spectra;
var<storage, read_write> water_spectrum_out: array<Wave>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let wavenumber = wavenumber_rad_m(id.xy, id.z);
    let k = max(length(wavenumber), 1e-9);
    let band = water_spectra.bands_rad_m[id.z];
    let node = saturate(log(k / band.x) / log(band.y / band.x)) * (f32(SPECTRUM_NODES) - 1.001);
    let first = id.z * SPECTRUM_NODES + u32(node);
    let curvature = mix(water_spectra.curvatures[first], water_spectra.curvatures[first + 1u], fract(node));
    let cosine = dot(wavenumber, water_spectra.downwind) / k;
    // Few waves run upwind.
    const DOWNWIND_BIAS = 0.9;
    const BIAS_SHARPNESS = 3.0;
    let by_sense = 1.0 + DOWNWIND_BIAS * tanh(BIAS_SHARPNESS * cosine);
    let by_heading = (1.0 + curvature.y * (2.0 * cosine * cosine - 1.0)) * by_sense / TAU;
    // The margin settles the waves that lie just on the edge of a band.
    let is_in_band = k > 0.9999 * band.x && k < 0.9999 * band.y;
    let height_m = safe_sqrt(0.5 * curvature.x * by_heading) * TAU / (sea.cascades[id.z].size_m * k * k);
    let phase = unit_circle(TAU * unit_float(hash_cell(id, water_spectra.seed)));
    water_spectrum_out[wave_index(id.xy, id.z)].height_m = select(vec2f(0.0), phase * height_m, is_in_band);
}
