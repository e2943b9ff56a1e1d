// Smooths the cells' residuals at four widths. A narrower mean counts for as much as it stands out of its own noise.

import package::base::math::{PI, square};
import package::base::spectrum::LUMINANCE;
import package::correction::cells::{cell_grid, cell_within, likeness};

var residuals: texture_2d_array<f32>;
var corrections_out: texture_storage_2d_array<rgba32float, write>;

// In cells: how far it looks, and the deviations of the Gaussians.
const SMOOTHING_REACH = 12;
const SMOOTHING_CELLS = vec4f(0.7, 1.4, 2.8, 5.6);
// From one width to the next, the true gain differs by about this share of the picture's own contrast there, up to a
// limit. So where the picture is smooth, and blotches would show, the widest mean is kept.
const DETAIL_PER_CONTRAST = 0.22;
const MOST_DETAIL = 0.05;
// Detail that is this many times its noise is taken as it is.
const SURE_DEVIATIONS = 3.5;
// Only a picture that is all but black could need more.
const MOST_GAIN = 16.0;

// From the wider mean toward the narrower, by Wiener's rule.
fn sharpened(wider: f32, narrower: f32, variance: f32, usual_detail: f32) -> f32 {
    let detail = square(usual_detail * wider) + max(square(narrower - wider) - square(SURE_DEVIATIONS) * variance, 0.0);
    return mix(wider, narrower, detail / (detail + variance + 1e-20));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= cell_grid.cells) {
        return;
    }
    let own = textureLoad(residuals, id.xy, 1, 0);
    // Toward its poles, a panorama's cells narrow.
    var stride = 1.0;
    if cell_grid.wraps == 1u {
        let widest = max(cell_grid.extent.x / f32(2 * SMOOTHING_REACH + 1), 1.0);
        stride = min(1.0 / max(sin(PI * (f32(id.y) + 0.5) / cell_grid.extent.y), 1e-3), widest);
    }
    var totals = vec4f(1e-30);
    var squares = vec4f(0.0);
    var sums = vec4f(0.0);
    // These are over the widest, or nearly.
    var colour = vec3f(0.0, 0.0, 1e-30);
    var noise = 0.0;
    var contrast = 0.0;
    for (var row = -SMOOTHING_REACH; row <= SMOOTHING_REACH; row++) {
        for (var column = -SMOOTHING_REACH; column <= SMOOTHING_REACH; column++) {
            let wanted = vec2i(id.xy) + vec2i(i32(round(f32(column) * stride)), row);
            let cell = cell_within(wanted);
            let is_there = cell.y == wanted.y && (cell.x == wanted.x || cell_grid.wraps == 1u);
            let theirs = textureLoad(residuals, cell, 1, 0);
            let residual = textureLoad(residuals, cell, 0, 0);
            let nearness = exp(-0.5 * f32(row * row + column * column) / (SMOOTHING_CELLS * SMOOTHING_CELLS));
            let weights = nearness * (likeness(own.xyz, theirs.xyz) * theirs.w * f32(is_there));
            totals += weights;
            squares += weights * weights;
            sums += weights * residual.z;
            colour += residual.xyz * weights.w;
            contrast += weights.z * min(square(theirs.z - own.z), 0.1);
            noise += weights.w * square(residual.a);
        }
    }
    let gains = sums / totals;
    let variances = (noise / totals.w) * squares / max(totals * totals, vec4f(1e-30));
    let usual_detail = min(DETAIL_PER_CONTRAST * sqrt(contrast / totals.z), MOST_DETAIL);
    var gain = gains.w;
    for (var width = 2; width >= 0; width--) {
        gain = sharpened(gain, gains[width], variances[width], usual_detail);
    }
    gain = min(gain, MOST_GAIN);
    let tint = clamp(colour.xy / colour.z, vec2f(-1.0), vec2f(1.0));
    textureStore(corrections_out, id.xy, 0, vec4f(tint.x, -dot(tint, LUMINANCE.rb) / LUMINANCE.g, tint.y, gain));
    textureStore(corrections_out, id.xy, 1, own);
}
